//! Contour lines and filled bands of a function on a grid, by marching squares.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::scene::Samples;

const MOVE: f64 = 1.0;
const LINE: f64 = 2.0;
const CLOSE: f64 = 79.0;

/// Heights at the points of a grid, in rows. A cell with a corner that is not finite is left out.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Field {
    x: Samples,
    y: Samples,
    z: Samples,
    columns: usize,
}

/// Paths as a scene holds them, with one end for each level or band.
#[derive(Default)]
pub struct Contours {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub codes: Vec<f64>,
    pub ends: Vec<f64>,
}

/// The grid's points that a contour passes between, the higher first; or one point twice.
type Node = [usize; 2];

impl Field {
    pub fn new(x: Vec<f64>, y: Vec<f64>, z: Vec<f64>, columns: usize) -> Self {
        Self { x: Samples::from(x), y: Samples::from(y), z: Samples::from(z), columns }
    }

    /// A path for each level, or if `filled` for each band between two. A band is filled by the even-odd rule.
    pub fn contours(&self, levels: &[f64], filled: bool) -> Result<Contours, String> {
        let count = self.z.len();
        if self.columns < 2 || !count.is_multiple_of(self.columns) || self.x.len() != count || self.y.len() != count {
            return Err("a contour plot needs x, y and z of one shape, with at least 2 columns".into());
        }
        let mut segments = vec![Vec::new(); levels.len()];
        for first in (0..count.saturating_sub(self.columns)).filter(|first| self.has_cell(*first)) {
            self.march(first, levels, filled, &mut segments);
        }
        let mut contours = Contours::default();
        for band in 0..levels.len().saturating_sub(usize::from(filled)) {
            for level in band..=band + usize::from(filled) {
                self.link(&segments[level], levels[level], &mut contours);
            }
            contours.ends.push(contours.x.len() as f64);
        }
        Ok(contours)
    }

    fn corners(&self, first: usize) -> [usize; 4] {
        [first, first + 1, first + 1 + self.columns, first + self.columns]
    }

    fn has_cell(&self, first: usize) -> bool {
        let finite = |corner: &usize| self.z.get(*corner).is_some_and(|height| height.is_finite());
        first < self.z.len() && first % self.columns != self.columns - 1 && self.corners(first).iter().all(finite)
    }

    /// Adds one cell's part of the outline of all that is above each level. Outlines keep that on their left.
    fn march(&self, first: usize, levels: &[f64], filled: bool, segments: &mut [Vec<[Node; 2]>]) {
        let corners = self.corners(first);
        let heights = corners.map(|corner| self.z[corner]);
        let neighbours = [first.wrapping_sub(self.columns), first + 1, first + self.columns, first.wrapping_sub(1)];
        let open = neighbours.map(|neighbour| filled && !self.has_cell(neighbour));
        let (low, high) = heights.iter().fold((f64::MAX, f64::MIN), |(low, high), z| (low.min(*z), high.max(*z)));
        let from = if open.contains(&true) { 0 } else { levels.partition_point(|level| *level < low) };
        for index in from..levels.partition_point(|level| *level < high) {
            let above = heights.map(|height| height > levels[index]);
            let crossing = |side: usize| {
                let ends = [corners[side], corners[(side + 1) % 4]];
                if above[side] { ends } else { [ends[1], ends[0]] }
            };
            // At a saddle, the middle of the cell decides which corners are joined.
            let order = if heights.iter().sum::<f64>() / 4.0 > levels[index] { [1, 2, 3] } else { [3, 2, 1] };
            for side in 0..4 {
                let next = (side + 1) % 4;
                if above[side] && !above[next] {
                    let mut others = order.iter().map(|step| (side + step) % 4);
                    let entry = others.find(|&other| !above[other] && above[(other + 1) % 4]);
                    segments[index].extend(entry.map(|entry| [crossing(side), crossing(entry)]));
                }
                if open[side] && (above[side] || above[next]) {
                    let end = |corner: usize| if above[corner] { [corners[corner]; 2] } else { crossing(side) };
                    segments[index].push([end(side), end(next)]);
                }
            }
        }
    }

    /// Joins segments into runs: first those that have loose ends, then the loops.
    fn link(&self, segments: &[[Node; 2]], level: f64, contours: &mut Contours) {
        // Two segments leave one node only where cells touch at a corner.
        let mut leaving: FxHashMap<Node, [Option<Node>; 2]> = FxHashMap::default();
        for &[from, to] in segments {
            let exits = leaving.entry(from).or_default();
            *exits = [Some(to), exits[0]];
        }
        let reached: rustc_hash::FxHashSet<Node> = segments.iter().map(|segment| segment[1]).collect();
        let starts = segments.iter().map(|segment| segment[0]);
        for start in starts.clone().filter(|start| !reached.contains(start)).chain(starts) {
            let mut step = |from: Node| leaving.get_mut(&from)?.iter_mut().find_map(Option::take);
            let mut next = step(start);
            if next.is_some() {
                self.add(start, level, MOVE, contours);
            }
            while let Some(node) = next {
                self.add(node, level, if node == start { CLOSE } else { LINE }, contours);
                next = if node == start { None } else { step(node) };
            }
        }
    }

    fn add(&self, [high, low]: Node, level: f64, code: f64, contours: &mut Contours) {
        let share = if high == low { 0.0 } else { (self.z[high] - level) / (self.z[high] - self.z[low]) };
        contours.x.push(self.x[high] + share * (self.x[low] - self.x[high]));
        contours.y.push(self.y[high] + share * (self.y[low] - self.y[high]));
        contours.codes.push(code);
    }
}
