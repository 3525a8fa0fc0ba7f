//! Sets of paths: bars, polygons, patches, segments, meshes, contours and surfaces.

use std::ops::Range;

use kurbo::{BezPath, PathEl, Point, Rect};

use super::{OVERSCAN, notes, polyline};
use crate::canvas::Canvas;
use crate::scale::View;
use crate::scene::Paths;
use crate::text::Label;

/// How far straight pieces may stray from a curve, in points.
const FLATNESS: f64 = 0.02;

/// The numbers of each path's points.
pub fn ranges(paths: &Paths) -> impl Iterator<Item = Range<usize>> {
    paths.ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end as usize)..end as usize))
}

pub fn draw(canvas: &mut dyn Canvas, paths: &Paths, view: &View) {
    let window = canvas.window().inflate(OVERSCAN, OVERSCAN);
    let depth = |range: &Range<usize>| match view.camera {
        Some(_) => range.clone().map(|index| view.locate(&paths.points, index).1).sum::<f64>() / range.len() as f64,
        None => 0.0,
    };
    let mut order: Vec<_> = ranges(paths).enumerate().map(|(number, range)| (depth(&range), number, range)).collect();
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    let gaps: Vec<Label> = paths.gaps.iter().filter_map(|note| notes::label(note, view)).collect();
    for (_, number, range) in order {
        let paint = paths.inks.paint(number);
        let filled = !paint.face.is_clear() || paint.hatch.is_some();
        let points = range.clone().map(|index| view.locate(&paths.points, index).0);
        let mut path = BezPath::new();
        if paths.codes.is_empty() {
            add_run(&mut path, polyline::thin(points), paths.closed, filled, window);
        } else {
            for (mut run, mut closed) in runs(points, &paths.codes[range], window) {
                if !gaps.is_empty() && !filled {
                    run.extend(std::mem::take(&mut closed).then_some(run[0]));
                    run = gaps.iter().fold(run, |run, gap| broken(&run, gap));
                }
                add_run(&mut path, polyline::thin(run.into_iter()), closed, filled, window);
            }
        }
        canvas.path(&path, &paint);
    }
}

/// The points of a line, with a break where it passes under a label.
fn broken(points: &[Point], label: &Label) -> Vec<Point> {
    let (onto, covered) = (label.transform.inverse(), label.level.inflate(notes::PAD, 0.0));
    let mut kept = points[..points.len().min(1)].to_vec();
    for ends in points.windows(2) {
        if let Some((enter, leave)) = polyline::clip(onto * ends[0], onto * ends[1], covered) {
            kept.extend([label.transform * enter, Point::new(f64::NAN, f64::NAN), label.transform * leave]);
        }
        kept.push(ends[1]);
    }
    kept.iter()
        .map(|&at| if covered.inflate(-1e-6, -1e-6).contains(onto * at) { Point::new(f64::NAN, f64::NAN) } else { at })
        .collect()
}

fn add_run(path: &mut BezPath, points: Vec<Point>, closed: bool, filled: bool, window: Rect) {
    if !closed && !filled {
        return path.extend(polyline::trace(&points, window));
    }
    let mut outline = polyline::polygon(&polyline::clip_polygon(points, window));
    if !closed {
        outline.pop();
    }
    path.extend(outline);
}

/// The straightened pieces of a path with matplotlib's codes, and whether each is closed.
fn runs(points: impl Iterator<Item = Point>, codes: &[f64], window: Rect) -> Vec<(Vec<Point>, bool)> {
    let mut runs: Vec<(Vec<Point>, bool)> = Vec::new();
    let mut controls = Vec::new();
    for (at, code) in points.zip(codes.iter().map(|code| *code as u8)) {
        match (code, runs.last_mut()) {
            (0, _) => break,
            (79, Some((_, closed))) => *closed = true,
            (2, Some((run, false))) => run.push(at),
            (3 | 4, Some((run, false))) => {
                let from = run[run.len() - 1];
                let curve = match (code, &controls[..]) {
                    (3, &[control]) => PathEl::QuadTo(control, at),
                    (4, &[first, second]) => PathEl::CurveTo(first, second, at),
                    _ => {
                        controls.push(at);
                        continue;
                    }
                };
                // A curve far larger than the window gets no more pieces than one that fits it.
                let size: f64 = controls.drain(..).chain([at]).map(|point| point.distance(from)).sum();
                if size.is_finite() {
                    let flatness = FLATNESS * (size / window.size().max_side() / 100.0).max(1.0);
                    kurbo::flatten([PathEl::MoveTo(from), curve], flatness, |piece| run.extend(piece.end_point()));
                }
            }
            _ => runs.push((vec![at], false)),
        }
    }
    runs
}
