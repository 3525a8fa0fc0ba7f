//! Fields of arrows, sized as matplotlib's `quiver` sizes them.

use kurbo::{Point, Vec2};

use super::{OVERSCAN, polyline};
use crate::canvas::Canvas;
use crate::scale::View;
use crate::scene::{Arrows, Unit};

/// In points.
fn length_of(unit: Unit, view: &View) -> f64 {
    let (size, spans) = (view.rect.size().to_vec2(), Vec2::new(view.scales[0].span, view.scales[1].span));
    match unit {
        Unit::Width => size.x,
        Unit::Height => size.y,
        Unit::Inches => 72.0,
        Unit::Dots => 72.0 / view.dpi,
        Unit::X => size.x / spans.x.abs(),
        Unit::Y => size.y / spans.y.abs(),
        Unit::Xy => size.hypot() / spans.hypot(),
    }
}

pub fn draw(canvas: &mut dyn Canvas, arrows: &Arrows, view: &View) {
    let Arrows { points, u, v, .. } = arrows;
    let root = (u.len() as f64).sqrt();
    let width = match arrows.width {
        Some(width) => width * length_of(arrows.width_unit, view),
        None => 0.06 * view.rect.width() / root.clamp(8.0, 25.0),
    };
    let unit = length_of(arrows.length_unit, view);
    // Each arrow on the page, at a scale of 1.
    let vectors: Vec<Vec2> = (0..u.len())
        .map(|index| {
            let plain = Vec2::new(u[index], -v[index]) * unit;
            let tip = view.project(points.space, points.x[index] + u[index], points.y[index] + v[index]);
            match tip - view.locate(points, index).0 {
                in_data if arrows.follows_data && arrows.length_unit == Unit::Xy => in_data,
                in_data if arrows.follows_data && plain != Vec2::ZERO => in_data.normalize() * plain.hypot(),
                _ => plain,
            }
        })
        .collect();
    let lengths = || vectors.iter().map(|vector| vector.hypot()).filter(|length| length.is_finite());
    let mean = lengths().sum::<f64>() / lengths().count() as f64;
    let scale = arrows.scale.unwrap_or((1.8 * mean * root.max(10.0) / view.rect.width()).max(f64::MIN_POSITIVE));
    let window = canvas.window().inflate(OVERSCAN, OVERSCAN);
    for (index, (at, vector)) in
        view.all(points).zip(&vectors).enumerate().filter(|(_, (_, vector))| vector.is_finite())
    {
        let (length, along) = (vector.hypot() / scale / width, Vec2::from_angle(vector.atan2()) * width);
        let place = |(x, y): (f64, f64)| at + along * (x - arrows.pivot * length) + along.turn_90() * y;
        let corners: Vec<Point> = outline(length, arrows.head).into_iter().map(place).collect();
        canvas.path(&polyline::polygon(&polyline::clip_polygon(corners, window)), &arrows.inks.paint(index));
    }
}

/// An arrow along x, in widths of its shaft. A short one shrinks as a whole, and a tiny one is a dot.
fn outline(length: f64, [head_width, head_length, neck]: [f64; 3]) -> Vec<(f64, f64)> {
    if length < 1.0 {
        return (0..6)
            .map(|corner| (Vec2::from_angle(f64::from(corner) * std::f64::consts::FRAC_PI_3) / 2.0).into())
            .collect();
    }
    let (shrink, full) = ((length / head_length).min(1.0), length.max(head_length));
    let half = [(0.0, 0.5), (full - neck, 0.5), (full - head_length, head_width / 2.0), (full, 0.0)];
    let back = half[..3].iter().rev().map(|&(x, y)| (x, -y));
    half.into_iter().chain(back).map(|(x, y)| (x * shrink, y * shrink)).collect()
}
