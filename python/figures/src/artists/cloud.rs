//! Paints a great many markers of one shape into pixels, by stamping.

use std::collections::HashMap;

use kurbo::{Affine, BezPath, ParamCurveNearest, PathEl, Point, Rect, Shape};

use super::markers::{outline, reach};
use crate::canvas::Pixels;
use crate::color::Color;
use crate::scene::Marker;

const PIXELS_PER_POINT: f64 = 2.0;
/// The resolution drops where the axes would need more pixels than this on a side.
const LONGEST_SIDE: f64 = 2048.0;

/// One pixel of a stamp: its offset from the middle, and how much of it the face and the edge cover.
struct Dot {
    offset: [i64; 2],
    cover: [f32; 2],
}

fn stamp(marker: &Marker, zoom: f64) -> Vec<Dot> {
    let curved = Affine::scale(zoom) * outline(marker);
    let mut path = BezPath::new();
    kurbo::flatten(&curved, 0.05, |element| path.push(element));
    let closed = path.elements().last() == Some(&PathEl::ClosePath);
    let radius = (reach(marker) * zoom).ceil().min(LONGEST_SIDE) as i64;
    let width = marker.edge.width * zoom;
    let mut dots = Vec::new();
    for y in -radius..=radius {
        for x in -radius..=radius {
            let at = Point::new(x as f64, y as f64);
            let distance =
                path.segments().map(|side| side.nearest(at, 0.1).distance_sq).fold(f64::MAX, f64::min).sqrt();
            let depth = if path.contains(at) { distance } else { -distance };
            let face = if closed { (0.5 + depth).clamp(0.0, 1.0) } else { 0.0 };
            let edge = (0.5 + width / 2.0 - distance).min(width).clamp(0.0, 1.0);
            if face + edge > 0.0 {
                dots.push(Dot { offset: [x, y], cover: [face as f32, edge as f32] });
            }
        }
    }
    dots
}

/// The pixels that cover `rect`.
pub fn paint(markers: impl Iterator<Item = (Point, Marker)>, rect: Rect) -> Pixels {
    let zoom = PIXELS_PER_POINT.min(LONGEST_SIDE / rect.size().max_side());
    let [width, height] = [rect.width(), rect.height()].map(|side| (side * zoom).ceil().max(1.0) as i64);
    // Premultiplied, in 0..=1.
    let mut sheet = vec![[0f32; 4]; (width * height) as usize];
    let mut stamps = HashMap::new();
    for (at, marker) in markers {
        let half_pixels = (marker.size * zoom * 2.0).round() as u64;
        let dots = stamps.entry(half_pixels).or_insert_with(|| stamp(&marker, zoom));
        let column = ((at.x - rect.x0) / rect.width() * width as f64).floor() as i64;
        let row = ((at.y - rect.y0) / rect.height() * height as f64).floor() as i64;
        let inks = [marker.face, marker.edge.color].map(|color| {
            let [red, green, blue, alpha] = color.0.map(|channel| f32::from(channel) / 255.0);
            ([red, green, blue, 1.0], alpha)
        });
        for dot in dots.iter() {
            let (x, y) = (column.saturating_add(dot.offset[0]), row.saturating_add(dot.offset[1]));
            if (0..width).contains(&x) && (0..height).contains(&y) {
                let pixel = &mut sheet[(y * width + x) as usize];
                for ((ink, alpha), cover) in inks.iter().zip(dot.cover) {
                    *pixel =
                        std::array::from_fn(|channel| pixel[channel] + (ink[channel] - pixel[channel]) * alpha * cover);
                }
            }
        }
    }
    let straight = |pixel: &[f32; 4]| {
        let [red, green, blue, alpha] = pixel.map(f64::from);
        Color::from_unit([red / alpha, green / alpha, blue / alpha, alpha])
    };
    Pixels { width: width as u32, height: height as u32, colors: sheet.iter().map(straight).collect() }
}
