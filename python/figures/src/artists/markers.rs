//! The shapes of markers, and drawing them.

use std::f64::consts::{SQRT_2, TAU};

use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape as _, Vec2};

use super::cloud;
use crate::canvas::Canvas;
use crate::scene::{Marker, Shape};

/// More markers than this are painted into an image, which stays small and quick to show.
const MOST_SHAPES: usize = 5000;

/// A marker's outline about the origin.
pub fn outline(marker: &Marker) -> BezPath {
    let unit = match marker.shape {
        Shape::Point => Circle::new(Point::ZERO, 0.25).to_path(0.01),
        Shape::Circle => Circle::new(Point::ZERO, 0.5).to_path(0.01),
        Shape::Square => Rect::new(-0.5, -0.5, 0.5, 0.5).to_path(0.0),
        Shape::Diamond => radial(4, &[SQRT_2 / 2.0]),
        Shape::ThinDiamond => radial(4, &[SQRT_2 / 2.0, 0.3 * SQRT_2]),
        Shape::Up => triangle(0.0),
        Shape::Right => triangle(0.25),
        Shape::Down => triangle(0.5),
        Shape::Left => triangle(0.75),
        Shape::Pentagon => radial(5, &[0.5]),
        Shape::Hexagon => radial(6, &[0.5]),
        Shape::Star => radial(10, &[0.5, 0.19]),
        Shape::Plus => spokes(&[(0.5, 0.0), (0.0, 0.5)]),
        Shape::Cross => spokes(&[(0.5, 0.5), (0.5, -0.5)]),
        Shape::Upright => spokes(&[(0.0, 0.5)]),
        Shape::Level => spokes(&[(0.5, 0.0)]),
    };
    Affine::scale(marker.size) * unit
}

fn polygon(mut corners: impl Iterator<Item = Point>) -> BezPath {
    let mut path = BezPath::new();
    path.move_to(corners.next().unwrap_or_default());
    corners.for_each(|corner| path.line_to(corner));
    path.close_path();
    path
}

/// Corners at equal angles from the top, taking the radii in turn.
fn radial(corners: u32, radii: &[f64]) -> BezPath {
    let angles = (0..corners).map(|corner| TAU * (f64::from(corner) / f64::from(corners) - 0.25));
    polygon(angles.zip(radii.iter().cycle()).map(|(angle, &radius)| (Vec2::from_angle(angle) * radius).to_point()))
}

fn triangle(turns: f64) -> BezPath {
    Affine::rotate(turns * TAU) * polygon([(0.0, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(Point::from).into_iter())
}

/// Lines through the origin.
fn spokes(tips: &[(f64, f64)]) -> BezPath {
    let mut path = BezPath::new();
    for &(x, y) in tips {
        path.move_to((-x, -y));
        path.line_to((x, y));
    }
    path
}

/// How far from its middle a marker can leave ink, in x or in y.
pub fn reach(marker: &Marker) -> f64 {
    marker.size * SQRT_2 / 2.0 + marker.edge.width / 2.0
}

pub fn draw_one(canvas: &mut Canvas, at: Point, marker: &Marker) {
    canvas.path(&(Affine::translate(at.to_vec2()) * outline(marker)), marker.face, Some(marker.edge));
}

/// Draws the markers that show in `rect`.
pub fn draw_all(canvas: &mut Canvas, markers: impl Iterator<Item = (Point, Marker)>, rect: Rect) -> Result<(), String> {
    let mut shown = markers.filter(|(at, marker)| {
        marker.size > 0.0 && marker.size.is_finite() && rect.inflate(reach(marker), reach(marker)).contains(*at)
    });
    let first: Vec<_> = shown.by_ref().take(MOST_SHAPES + 1).collect();
    if first.len() > MOST_SHAPES {
        let pixels = cloud::paint(first.into_iter().chain(shown), rect);
        return canvas.image(&pixels, rect.origin(), Point::new(rect.x1, rect.y1), true);
    }
    first.iter().for_each(|(at, marker)| draw_one(canvas, *at, marker));
    Ok(())
}
