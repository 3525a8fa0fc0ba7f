//! Projects the box of a 3-D axes onto the page.

use kurbo::{Point, Rect};

use crate::scale::within;
use crate::scene::Viewpoint;

/// The projected coordinates at the edges of the axes, which are matplotlib's.
const WINDOW: [f64; 2] = [-0.095, 0.09];

#[derive(Clone, Copy)]
pub struct Camera {
    /// Rightwards, upwards and towards the eye, each scaled by the box's sides.
    basis: [[f64; 3]; 3],
    viewpoint: Viewpoint,
    rect: Rect,
}

impl Camera {
    pub fn new(viewpoint: Viewpoint, rect: Rect) -> Self {
        let [(sin_e, cos_e), (sin_a, cos_a), (sin_r, cos_r)] =
            [viewpoint.elevation, viewpoint.azimuth, viewpoint.roll].map(|angle| angle.to_radians().sin_cos());
        let (right, up) = ([-sin_a, cos_a, 0.0], [-sin_e * cos_a, -sin_e * sin_a, cos_e]);
        let mix = |a: f64, b: f64| [0, 1, 2].map(|way| a * right[way] + b * up[way]);
        let basis = [mix(cos_r, -sin_r), mix(sin_r, cos_r), [cos_e * cos_a, cos_e * sin_a, sin_e]];
        Self { basis: basis.map(|row| [0, 1, 2].map(|way| row[way] * viewpoint.sides[way])), viewpoint, rect }
    }

    /// The place of a point given in fractions of the box, and its distance. Behind the eye, the place is NaN.
    pub fn project(&self, fractions: [f64; 3]) -> (Point, f64) {
        let [x, y, nearness] = self.basis.map(|row| (0..3).map(|way| row[way] * (fractions[way] - 0.5)).sum::<f64>());
        let depth = self.viewpoint.distance - nearness;
        let divisor = match self.viewpoint.perspective {
            true if depth > 1e-3 => depth,
            true => f64::NAN,
            false => self.viewpoint.distance,
        };
        let fraction = |level: f64| (level / divisor - WINDOW[0]) / (WINDOW[1] - WINDOW[0]);
        (within(self.rect, fraction(x), fraction(y)), depth)
    }

    /// For each direction, the end of the box (0 or 1) that is farther from the eye.
    pub fn far_ends(&self) -> [f64; 3] {
        self.basis[2].map(|towards| if towards < -1e-9 { 1.0 } else { 0.0 })
    }
}
