//! The mapping from data to the page.

use kurbo::{Point, Rect, Vec2};
use serde::Deserialize;

use crate::camera::Camera;
use crate::scene::{Bounds, Points, Space};

/// Limits stay within this size, and differ by more than its reciprocal, so that arithmetic on them is finite.
const HUGE: f64 = 1e300;
/// A range that is smaller than this fraction of its ends counts as a single value.
const RESOLUTION: f64 = 1e-13;
/// A single value is shown with this fraction of itself on each side.
const ROOM: f64 = 0.05;
/// Points are kept within this many axes' lengths, where clipping is still exact to a fraction of a point.
const FAR: f64 = 1e10;

/// The least and greatest finite value; `low > high` when there is none.
#[derive(Clone, Copy)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
}

impl FromIterator<f64> for Extent {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let none = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };
        let finite = values.into_iter().filter(|value| value.is_finite());
        finite.fold(none, |extent, value| Self { low: extent.low.min(value), high: extent.high.max(value) })
    }
}

/// What is evenly spaced along an axis.
#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Mapping {
    #[default]
    Linear,
    /// With this base.
    Log(f64),
    /// Linear up to the first number, over a length of the second, and in decades beyond.
    Symlog(f64, f64),
    Logit,
}

impl Mapping {
    pub fn forward(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log(_) => value.max(0.0).log10(),
            Self::Symlog(edge, length) if value.abs() <= edge => value / edge * length,
            Self::Symlog(edge, length) => (length + (value.abs() / edge).log10()).copysign(value),
            Self::Logit => value.clamp(0.0, 1.0).log10() - (1.0 - value).clamp(0.0, 1.0).log10(),
        }
    }

    pub fn inverse(self, level: f64) -> f64 {
        match self {
            Self::Linear => level,
            Self::Log(_) => 10f64.powf(level),
            Self::Symlog(edge, length) if level.abs() <= length => level / length * edge,
            Self::Symlog(edge, length) => (edge * 10f64.powf(level.abs() - length)).copysign(level),
            Self::Logit => 1.0 / (1.0 + 10f64.powf(-level)),
        }
    }

    /// The values that an axis can end at.
    pub fn domain(self) -> [f64; 2] {
        match self {
            Self::Log(_) => [1.0 / HUGE, HUGE],
            Self::Logit => [1.0 / HUGE, 1.0 - 1e-15],
            _ => [-HUGE, HUGE],
        }
    }

    /// Two ends inside the domain, moved apart if they cannot be told apart.
    pub fn separate(self, ends: [f64; 2]) -> [f64; 2] {
        let [least, most] = self.domain();
        let [start, end] = ends.map(|end| if end.is_nan() { most } else { end.clamp(least, most) });
        let size = start.abs().max(end.abs());
        match self {
            _ if least < 0.0 && size < 1.0 / (HUGE * RESOLUTION) => [-ROOM, ROOM],
            _ if (end - start).abs() > size * RESOLUTION => [start, end],
            Self::Log(_) => [10f64.powf(size.log10().ceil() - 1.0), 10f64.powf(size.log10().floor() + 1.0)],
            Self::Logit => [start / 10.0, 1.0 - (1.0 - start) / 10.0],
            _ => [start - size * ROOM, start + size * ROOM],
        }
    }
}

/// An axis's limits, left or bottom first. They are finite and distinct.
#[derive(Clone, Copy)]
pub struct Scale {
    pub start: f64,
    pub end: f64,
    pub mapping: Mapping,
    /// The range after mapping; negative if inverted.
    pub span: f64,
    origin: f64,
}

impl Scale {
    pub const UNIT: Self = Self { start: 0.0, end: 1.0, mapping: Mapping::Linear, span: 1.0, origin: 0.0 };

    pub fn new(limits: [f64; 2], mapping: Mapping) -> Self {
        let [start, end] = mapping.separate(limits);
        let origin = mapping.forward(start);
        Self { start, end, mapping, span: mapping.forward(end) - origin, origin }
    }

    /// How far along the axis a value lies: 0 at the start, 1 at the end, and NaN if it is not finite.
    pub fn fraction(&self, value: f64) -> f64 {
        if !value.is_finite() {
            return f64::NAN;
        }
        ((self.mapping.forward(value) - self.origin) / self.span).clamp(-FAR, FAR)
    }

    /// The same axis with a range `factor` times as long, about its middle.
    pub fn stretched(&self, factor: f64) -> Self {
        let ends = [0.5 - factor / 2.0, 0.5 + factor / 2.0];
        Self::new(ends.map(|fraction| self.mapping.inverse(self.origin + fraction * self.span)), self.mapping)
    }

    pub fn shows(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.fraction(value))
    }

    pub fn extent(&self) -> Extent {
        [self.start, self.end].into_iter().collect()
    }
}

/// The point at fractions of a box, from its bottom left.
pub fn within(rect: Rect, x: f64, y: f64) -> Point {
    Point::new(rect.x0 + x * rect.width(), rect.y1 - y * rect.height())
}

pub fn part_of(rect: Rect, [left, bottom, width, height]: Bounds) -> Rect {
    Rect::from_points(within(rect, left, bottom), within(rect, left + width, bottom + height))
}

/// The box of an axes, with its scales.
#[derive(Clone, Copy)]
pub struct View {
    pub rect: Rect,
    pub page: Rect,
    pub dpi: f64,
    pub scales: [Scale; 3],
    pub camera: Option<Camera>,
}

impl View {
    /// A coordinate's place on the page.
    pub fn along(&self, way: usize, space: Space, value: f64) -> f64 {
        let rect = if space == Space::Figure { self.page } else { self.rect };
        let fraction = if space == Space::Data { &self.scales[way] } else { &Scale::UNIT }.fraction(value);
        if way == 0 { rect.x0 + fraction * rect.width() } else { rect.y1 - fraction * rect.height() }
    }

    pub fn project(&self, space: [Space; 2], x: f64, y: f64) -> Point {
        Point::new(self.along(0, space[0], x), self.along(1, space[1], y))
    }

    /// Where one of the points is on the page, and how far it is from the camera.
    pub fn locate(&self, points: &Points, index: usize) -> (Point, f64) {
        let (x, y) = (points.x[index], points.y[index]);
        let (at, depth) = match self.camera {
            Some(camera) if points.space == [Space::Data; 2] => {
                let data = [x, y, points.z.get(index).copied().unwrap_or(0.0)];
                camera.project([0, 1, 2].map(|way| self.scales[way].fraction(data[way])))
            }
            _ => (self.project(points.space, x, y), 0.0),
        };
        (at + Vec2::new(points.shift[0], -points.shift[1]), depth)
    }

    pub fn all<'a>(&'a self, points: &'a Points) -> impl ExactSizeIterator<Item = Point> + Clone + 'a {
        (0..points.x.len()).map(|index| self.locate(points, index).0)
    }

    /// The first of the points, if it is finite.
    pub fn first(&self, points: &Points) -> Option<Point> {
        self.all(points).next().filter(|at| at.is_finite())
    }
}
