//! Paints a great many markers, or a very long line, into pixels by stamping.
//!
//! Stamps go from front to back, so that those which would land on covered pixels can be skipped.

use kurbo::Point;
use rustc_hash::FxHashMap;

use super::markers::Mark;
use super::polyline;
use crate::canvas::{self, Canvas, Pixels};
use crate::color::Color;
use crate::scene::{Outline, Stroke};

/// A pixel with this much ink hides what is behind it.
const COVERED: f32 = 0.996;
/// The side of the squares in which covered pixels are counted.
const TILE: usize = 4;
/// In pixels. A larger marker is cut off.
const LARGEST_RADIUS: f64 = 1024.0;
const WHITE: Color = Color([255; 4]);

/// The pixels of a marker, each with its offset from the middle and how much of it the edge and the face cover.
struct Stamp {
    dots: Vec<([i32; 2], [f32; 2])>,
    radius: i32,
}

impl Stamp {
    fn new(outline: &Outline, mark: Mark, zoom: f64) -> Self {
        let radius = (mark.reach() * zoom).ceil().min(LARGEST_RADIUS) as i32;
        let path = outline.path(mark.size);
        let [edge, face] = [(WHITE, Color::CLEAR), (Color::CLEAR, WHITE)].map(|(edge, face)| {
            canvas::coverage(&path, &Mark { edge, face, ..mark }.paint(outline), zoom, radius as u32)
        });
        let offsets = (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| [x, y]));
        let covers = edge.into_iter().zip(face).map(|(edge, face)| [edge, face].map(|cover| f32::from(cover) / 255.0));
        let dots: Vec<_> = offsets.zip(covers).filter(|(_, cover)| *cover != [0.0; 2]).collect();
        Self { radius: dots.iter().map(|([x, y], _)| x.abs().max(y.abs())).max().unwrap_or(0), dots }
    }
}

struct Sheet {
    width: usize,
    height: usize,
    /// Premultiplied, from 0 to 1.
    pixels: Vec<[f32; 4]>,
    /// How many pixels of each tile are covered.
    tiles: Vec<u8>,
    /// For each pixel, a stamp that is known to change nothing there, counted from 1.
    spent: Vec<u32>,
}

impl Sheet {
    fn is_covered(&self, [x, y]: [i32; 2], radius: i32) -> bool {
        let tiles = |middle: i32, side: usize| {
            let tile = |at: i32| at.clamp(0, side as i32 - 1) as usize / TILE;
            tile(middle - radius)..=tile(middle + radius)
        };
        let rows = self.tiles.chunks(self.width.div_ceil(TILE));
        let (across, down) = (tiles(x, self.width), tiles(y, self.height));
        let full = |row: &[u8]| row[across.clone()].iter().all(|count| usize::from(*count) == TILE * TILE);
        rows.skip(*down.start()).take(down.count()).all(full)
    }

    fn index(&self, [x, y]: [i32; 2]) -> Option<usize> {
        ((x as usize) < self.width && (y as usize) < self.height).then(|| y as usize * self.width + x as usize)
    }

    /// Whether it changed anything.
    fn press(&mut self, stamp: &Stamp, middle: [i32; 2], colors: [Color; 2]) -> bool {
        let inks = colors.map(|color| color.0.map(|channel| f32::from(channel) / 255.0));
        let mut changed = false;
        for (offset, covers) in &stamp.dots {
            let at = [middle[0] + offset[0], middle[1] + offset[1]];
            let Some(index) = self.index(at).filter(|index| self.pixels[*index][3] < COVERED) else { continue };
            let pixel = &mut self.pixels[index];
            for ([red, green, blue, alpha], cover) in inks.into_iter().zip(covers) {
                let share = (1.0 - pixel[3]) * alpha * cover;
                *pixel = [pixel[0] + red * share, pixel[1] + green * share, pixel[2] + blue * share, pixel[3] + share];
            }
            changed = true;
            let tile = at[1] as usize / TILE * self.width.div_ceil(TILE) + at[0] as usize / TILE;
            self.tiles[tile] += u8::from(pixel[3] >= COVERED);
        }
        changed
    }
}

fn sides(canvas: &dyn Canvas) -> [usize; 2] {
    let (window, zoom) = canvas::backing(canvas);
    [window.width(), window.height()].map(|side| (side * zoom).round().max(1.0) as usize)
}

/// Draws markers, given from front to back, and then fades the whole by `opacity`.
pub fn stamp(
    canvas: &mut dyn Canvas,
    outline: &Outline,
    marks: &mut dyn Iterator<Item = Mark>,
    opacity: f64,
) -> Result<(), String> {
    let ((window, zoom), [width, height]) = (canvas::backing(canvas), sides(canvas));
    let tiles = vec![0; width.div_ceil(TILE) * height.div_ceil(TILE)];
    let mut sheet =
        Sheet { width, height, pixels: vec![[0.0; 4]; width * height], tiles, spent: vec![0; width * height] };
    let mut stamps = FxHashMap::default();
    for mark in marks {
        // Sizes are told apart to a quarter of a pixel, or to a few percent.
        let key = [mark.size, mark.width].map(|length| ((length * zoom * 4.0) as f32).round().to_bits() >> 17);
        let number = stamps.len() as u32 + 1;
        let (number, stamp) = stamps.entry(key).or_insert_with(|| (number, Stamp::new(outline, mark, zoom)));
        let from_corner = mark.at - window.origin();
        let middle = [(from_corner.x / window.width(), width), (from_corner.y / window.height(), height)]
            .map(|(fraction, side)| (fraction * side as f64).floor() as i32);
        let index = sheet.index(middle);
        if index.is_some_and(|index| sheet.spent[index] == *number) {
            continue;
        }
        let opaque = mark.face.0[3] == 255 && (mark.edge.0[3] == 255 || mark.width == 0.0);
        let changed = !sheet.is_covered(middle, stamp.radius) && sheet.press(stamp, middle, [mark.edge, mark.face]);
        if let Some(index) = index.filter(|_| opaque || !changed) {
            sheet.spent[index] = *number;
        }
    }
    let straight = |pixel: &[f32; 4]| {
        let [red, green, blue, alpha] = pixel.map(f64::from);
        let whole = if alpha >= COVERED.into() { 1.0 } else { alpha };
        if alpha > 0.0 {
            Color::from([red / alpha, green / alpha, blue / alpha, whole * opacity])
        } else {
            Color::CLEAR
        }
    };
    let colors = sheet.pixels.iter().map(straight).collect();
    canvas.image(&Pixels { width: width as u32, height: height as u32, colors }, window, true)
}

/// Draws a solid line as a round dot on each pixel that it passes through.
pub fn scribble(canvas: &mut dyn Canvas, points: &[Point], stroke: &Stroke) -> Result<(), String> {
    let (window, [width, height]) = (canvas.window(), sides(canvas));
    let pitch = [window.width() / width as f64, window.height() / height as f64];
    let mut passed = vec![false; width * height];
    for (from, to) in points.windows(2).filter_map(|ends| polyline::clip(ends[0], ends[1], window)) {
        // In 65536ths of a pixel.
        let fixed = |at: Point| {
            let within = |level: f64, side: usize| ((level * 65536.0) as i64).clamp(0, ((side as i64) << 16) - 1);
            [within((at.x - window.x0) / pitch[0], width), within((at.y - window.y0) / pitch[1], height)]
        };
        let ([x, y], [end_x, end_y]) = (fixed(from), fixed(to));
        let steps = ((end_x - x).abs().max((end_y - y).abs()) >> 16) + 1;
        let (across, down) = ((end_x - x) / steps, (end_y - y) / steps);
        for step in 0..=steps {
            passed[((y + down * step) >> 16) as usize * width + ((x + across * step) >> 16) as usize] = true;
        }
    }
    let mut face = stroke.color;
    face.0[3] = 255;
    let mut dots = passed.iter().enumerate().filter(|(_, passed)| **passed).map(|(index, _)| {
        let [column, row] = [index % width, index / width].map(|count| count as f64 + 0.5);
        let at = Point::new(window.x0 + column * pitch[0], window.y0 + row * pitch[1]);
        Mark { at, size: stroke.width.max(1.25 * pitch[0]), face, edge: Color::CLEAR, width: 0.0 }
    });
    stamp(canvas, &Outline::Circle(0.5), &mut dots, stroke.color.alpha())
}
