//! An axis of a 3-D axes, with its wall and its grid. Positions are fractions of the box.

use kurbo::{BezPath, Point};

use super::{Frame, around, segments};
use crate::artists::notes::upright;
use crate::camera::Camera;
use crate::scene::{Axis, Horizontal, Text, Vertical};
use crate::text::Label;
use crate::ticks;

/// The walls stand this far outside the limits.
const CLEARANCE: f64 = 1.0 / 48.0;
/// A tick mark reaches this far out and in.
const MARK: [f64; 2] = [0.1 / 12.0, -0.2 / 12.0];
/// Points that are added to the pads of tick labels and of the axis's label.
const TICK_PAD: f64 = 8.0;
const LABEL_PAD: f64 = 21.0;

impl Frame<'_> {
    pub(super) fn add_solid_axis(&mut self, way: usize, axis: &Axis, camera: &Camera) {
        let (rect, scale, set) = (self.view.rect, self.view.scales[way], &axis.ticks[0]);
        let ticks = ticks::choose(axis, &scale, set.intervals(rect.width(), 3.0));
        let far = camera.far_ends();
        // The other two directions. The axis runs along the near end of the first, and the far end of the second.
        let [first, second] = [[1, 2], [0, 2], [0, 1]][way];
        let at = |along: f64, ends: [f64; 2], outward: [f64; 2]| -> Point {
            let mut fractions = [along; 3];
            for (side, other) in [first, second].into_iter().enumerate() {
                fractions[other] = ends[side] + (2.0 * ends[side] - 1.0) * (CLEARANCE + outward[side]);
            }
            camera.project(fractions).0
        };
        let (back, near) = ([far[first], far[second]], [1.0 - far[first], 1.0 - far[second]]);
        let edge = [near[0], back[1]];
        let run = |along: f64, corners: &[[f64; 2]]| -> BezPath {
            let mut path = BezPath::new();
            path.move_to(at(along, corners[0], [0.0; 2]));
            corners[1..].iter().for_each(|corner| path.line_to(at(along, *corner, [0.0; 2])));
            path
        };
        if !axis.hidden {
            let mut wall = run(far[way] + (2.0 * far[way] - 1.0) * CLEARANCE, &[edge, back, [back[0], near[1]], near]);
            wall.close_path();
            self.grid.insert(0, (wall, axis.pane.clone()));
            let in_view = || ticks.sets[0].iter().filter(|tick| scale.shows(tick.0)).map(|tick| scale.fraction(tick.0));
            if let Some(stroke) = &set.grid {
                let lines = in_view().flat_map(|along| run(along, &[edge, back, [back[0], near[1]]]));
                self.grid.push((lines.collect(), stroke.into()));
            }
            let ends = (at(-CLEARANCE, edge, [0.0; 2]), at(1.0 + CLEARANCE, edge, [0.0; 2]));
            self.lines.extend(axis.spines[0].stroke.as_ref().map(|stroke| (segments([ends]), stroke.into())));
            let marks =
                in_view().filter(|_| set.marked[0]).map(|along| MARK.map(|reach| at(along, edge, [reach, 0.0])).into());
            self.lines.push((segments(marks), (&set.stroke).into()));

            // Pads are turned into fractions of the box as matplotlib turns them.
            let outside = |along: f64, pad: f64| at(along, edge, [pad * 4.0 / (rect.width() + rect.height()); 2]);
            let start = self.labels.len();
            for (value, text) in set.texts(&ticks.sets[0], |value| set.labelled[0] && scale.shows(value)) {
                let place = outside(scale.fraction(value), set.pad + TICK_PAD);
                self.labels.push(Label::new(text, place, Horizontal::Center, Vertical::Top));
            }
            let shared = set.texts.first().filter(|_| set.labelled[0] && !ticks.shared.is_empty());
            let shared = shared.map(|style| (Text { text: ticks.shared.clone(), ..style.clone() }, 1.0));
            for (text, along) in axis.label.clone().map(|text| (text, 0.5)).into_iter().chain(shared) {
                let slope = (text.text.chars().count() > 4).then(|| upright((ends.1 - ends.0).atan2()));
                let text = Text { rotation: text.rotation.or(slope), ..text };
                self.labels.push(Label::new(
                    text,
                    outside(along, axis.label_pad + LABEL_PAD),
                    Horizontal::Center,
                    Vertical::Center,
                ));
            }
            self.bulk = around(self.bulk, self.labels[start..].iter().filter(|label| label.bounds.is_finite()));
        }
        self.ticks.push(ticks);
    }
}
