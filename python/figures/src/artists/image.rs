//! Places a grid of colours, keeping only as much of it as can be seen.

use std::ops::Range;

use kurbo::Rect;

use crate::canvas::{self, Canvas, Pixels};
use crate::color::Color;
use crate::scale::{Mapping, View};
use crate::scene::{Image, Space};

/// Unless told otherwise, cells at least this many points wide are drawn as crisp squares.
const CRISP_CELL: f64 = 1.0;

/// How the columns or the rows of an image become those that are drawn.
struct Sampling {
    /// The cells that each drawn one is the mean of, from the left or the top.
    sources: Vec<Range<usize>>,
    ends: [f64; 2],
}

impl Sampling {
    fn new(image: &Image, way: usize, view: &View, window: [f64; 2], zoom: f64) -> Option<Self> {
        let (given, count) = (&image.edges[way], image.size[way] as usize);
        let even = given.len() == 2;
        let edge = |index: usize| {
            if even { given[0] + (given[1] - given[0]) * index as f64 / count as f64 } else { given[index] }
        };
        let mut edges: Vec<f64> = (0..=count).map(|index| view.along(way, Space::Data, edge(index))).collect();
        let reversed = edges[0] > edges[count];
        if reversed {
            edges.reverse();
        }
        let [low, high] = [edges[0].max(window[0]), edges[count].min(window[1])];
        if !edges.is_sorted() || low >= high {
            return None;
        }
        let cell = |at: f64| edges.partition_point(|edge| *edge <= at).clamp(1, count) - 1;
        let (first, last) = (cell(low), cell(high));
        let room = ((high - low) * zoom).round().max(1.0) as usize;
        let near = edges[last + 1] - edges[first] < 100.0 * (window[1] - window[0]);
        let (sources, ends): (Vec<Range<usize>>, _) =
            if even && near && view.scales[way].mapping == Mapping::Linear && last - first < room {
                ((first..=last).map(|cell| cell..cell + 1).collect(), [edges[first], edges[last + 1]])
            } else {
                let at = |pixel: f64| cell(low + (high - low) * (pixel + 1e-6) / room as f64);
                let source = |pixel: f64| match at(pixel)..at(pixel + 1.0) {
                    several if several.len() > 1 && image.smooth != Some(false) => several,
                    _ => at(pixel + 0.5)..at(pixel + 0.5) + 1,
                };
                ((0..room).map(|pixel| source(pixel as f64)).collect(), [low, high])
            };
        let mirrored = |range: Range<usize>| if reversed { count - range.end..count - range.start } else { range };
        Some(Self { sources: sources.into_iter().map(mirrored).collect(), ends })
    }
}

/// The mean of a block of cells, in which fainter ones count for less.
fn mean(image: &Image, columns: &Range<usize>, rows: &Range<usize>) -> Color {
    let width = image.size[0] as usize;
    if columns.len() * rows.len() == 1 {
        return image.colors[rows.start * width + columns.start];
    }
    let mut sums = [0u64; 4];
    for color in rows.clone().flat_map(|row| &image.colors[row * width..][columns.clone()]) {
        let [red, green, blue, alpha] = color.0.map(u64::from);
        sums = [sums[0] + red * alpha, sums[1] + green * alpha, sums[2] + blue * alpha, sums[3] + alpha];
    }
    let divisors = [sums[3], sums[3], sums[3], (columns.len() * rows.len()) as u64];
    Color(std::array::from_fn(|channel| {
        (sums[channel] + divisors[channel] / 2).checked_div(divisors[channel]).unwrap_or(0) as u8
    }))
}

pub fn draw(canvas: &mut dyn Canvas, image: &Image, view: &View) -> Result<(), String> {
    let (window, zoom) = canvas::backing(canvas);
    let across = Sampling::new(image, 0, view, [window.x0, window.x1], zoom);
    let Some((across, down)) = across.zip(Sampling::new(image, 1, view, [window.y0, window.y1], zoom)) else {
        return Ok(());
    };
    let colors =
        down.sources.iter().flat_map(|rows| across.sources.iter().map(move |columns| mean(image, columns, rows)));
    let pixels =
        Pixels { width: across.sources.len() as u32, height: down.sources.len() as u32, colors: colors.collect() };
    let rect = Rect::new(across.ends[0], down.ends[0], across.ends[1], down.ends[1]);
    let cell = (rect.width() / f64::from(pixels.width)).max(rect.height() / f64::from(pixels.height));
    canvas.image(&pixels, rect, image.smooth.unwrap_or(cell < CRISP_CELL))
}
