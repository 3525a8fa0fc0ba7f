//! An axis of a 2-D axes.

use kurbo::{Point, Rect, Vec2};

use super::{Frame, around, segments};
use crate::scale::{View, within};
use crate::scene::{Axis, Horizontal, Space, SpinePosition, Text, Vertical};
use crate::text::Label;
use crate::ticks::{self, Ticks};

/// One of the two sides of the box that an axis runs along.
#[derive(Clone, Copy)]
struct Edge<'a> {
    axis: &'a Axis,
    way: usize,
    /// 0 for the left or the bottom, and 1 for the other.
    side: usize,
    view: &'a View,
}

impl Edge<'_> {
    fn outward(&self) -> Vec2 {
        [Vec2::new(0.0, 1.0), Vec2::new(-1.0, 0.0)][self.way] * [1.0, -1.0][self.side]
    }

    fn point(&self, along: f64, across: f64) -> Point {
        if self.way == 0 { Point::new(along, across) } else { Point::new(across, along) }
    }

    /// The point level with this side of `outer`, at a fraction of the axes.
    fn beside(&self, outer: Rect, fraction: f64) -> Point {
        let across = [[outer.y1, outer.y0], [outer.x0, outer.x1]][self.way][self.side];
        self.point(self.view.along(self.way, Space::Axes, fraction), across)
    }

    /// A point on the spine.
    fn at(&self, space: Space, value: f64) -> Point {
        let across = |space, level| self.view.along(1 - self.way, space, level);
        let edge = across(Space::Axes, self.side as f64);
        let (level, outward) = match self.axis.spines[self.side].position {
            SpinePosition::Edge => (edge, 0.0),
            SpinePosition::Outward(points) => (edge, points),
            SpinePosition::Axes(fraction) => (across(Space::Axes, fraction), 0.0),
            SpinePosition::Data(value) => {
                (across(Space::Axes, self.view.scales[1 - self.way].fraction(value).clamp(-1.0, 2.0)), 0.0)
            }
        };
        self.point(self.view.along(self.way, space, value), level) + self.outward() * outward
    }

    /// Text that starts `pad` outwards of `point`.
    fn label(&self, text: Text, point: Point, pad: f64) -> Label {
        let (ha, va) = match (self.way, self.side) {
            (0, 0) => (Horizontal::Center, Vertical::Top),
            (0, _) => (Horizontal::Center, Vertical::Bottom),
            (_, 0) => (Horizontal::Right, Vertical::CenterBaseline),
            (_, _) => (Horizontal::Left, Vertical::CenterBaseline),
        };
        Label::new(text, point + self.outward() * pad, ha, va)
    }

    /// The labels of the major (0) or the minor (1) ticks.
    fn tick_labels(&self, ticks: &Ticks, kind: usize, turned: bool) -> Vec<Label> {
        let set = &self.axis.ticks[kind];
        let shown = |value| set.labelled[self.side] && !self.axis.hidden && self.view.scales[self.way].shows(value);
        let place = |(value, text): (f64, Text)| {
            let text = Text { rotation: text.rotation.or(turned.then_some(90.0)), ..text };
            self.label(text, self.at(Space::Data, value), set.reach[1] + set.pad)
        };
        set.texts(&ticks.sets[kind], shown).into_iter().map(place).collect()
    }

    fn is_crowded(&self, ticks: &Ticks) -> bool {
        self.tick_labels(ticks, 0, false).windows(2).any(|pair| touch(&pair[0], &pair[1]))
    }

    /// All tick labels, turned and then thinned where they would touch, and the factor that they share.
    fn labels(&self, ticks: &Ticks) -> Vec<Label> {
        let mut labels = self.tick_labels(ticks, 0, self.way == 0 && self.is_crowded(ticks));
        labels.dedup_by(|next, kept| touch(kept, next));
        let major = labels.len();
        for minor in self.tick_labels(ticks, 1, false) {
            if !labels[..major].iter().chain(labels.last()).any(|kept| touch(kept, &minor)) {
                labels.push(minor);
            }
        }
        if let Some(style) = labels.first().map(|label| &label.style).filter(|_| !ticks.shared.is_empty()) {
            let text = Text { text: ticks.shared.clone(), size: style.size, color: style.color, ..Text::default() };
            let above = self.beside(self.view.rect, 1.0) - Vec2::new(0.0, 3.0);
            labels.push(match (self.way, self.side) {
                (0, _) => {
                    let corner = self.beside(around(self.view.rect, &labels), 1.0);
                    self.label(Text { ha: Some(Horizontal::Right), ..text }, corner, 3.0)
                }
                (_, 0) => Label::new(text, above, Horizontal::Left, Vertical::Baseline),
                (_, _) => Label::new(text, above, Horizontal::Right, Vertical::Baseline),
            });
        }
        labels
    }
}

fn touch(first: &Label, second: &Label) -> bool {
    let size = first.style.size;
    if first.rotation % 180.0 == 0.0 {
        return first.bounds.inflate(0.1 * size, -0.2 * size).overlaps(second.bounds);
    }
    // The boxes of slanted labels overlap long before their text does, so compare baselines.
    let along = Vec2::from_angle(-first.rotation.to_radians());
    let apart = second.transform.translation() - first.transform.translation();
    first.bounds.overlaps(second.bounds) && along.cross(apart).abs() < 0.8 * size
}

impl Frame<'_> {
    pub(super) fn add_flat_axis(&mut self, way: usize, axis: &Axis) {
        let (view, rect) = (self.view, self.view.rect);
        let edges = [0, 1].map(|side| Edge { axis, way, side, view: &view });
        let scale = &view.scales[way];
        let mut intervals = axis.ticks[0].intervals([rect.width(), rect.height()][way], [3.0, 2.0][way]);
        let mut ticks = ticks::choose(axis, scale, intervals);
        while axis.ticks[0].values.is_none() && intervals > 1 && edges.iter().any(|edge| edge.is_crowded(&ticks)) {
            intervals -= 1;
            ticks = ticks::choose(axis, scale, intervals);
        }
        let in_view = |kind: usize| {
            ticks.sets[kind].iter().map(|tick| tick.0).filter(|value| !axis.hidden && scale.shows(*value))
        };
        for kind in [1, 0] {
            let Some(stroke) = &axis.ticks[kind].grid else { continue };
            let end = |side: usize, value| edges[side].beside(rect, scale.fraction(value));
            self.grid.push((segments(in_view(kind).map(|value| (end(0, value), end(1, value)))), stroke.into()));
        }
        for edge in edges {
            let ends = (edge.at(Space::Axes, 0.0), edge.at(Space::Axes, 1.0));
            self.lines.extend(axis.spines[edge.side].stroke.as_ref().map(|stroke| (segments([ends]), stroke.into())));
            let mut outer = rect.union_pt(ends.0);
            for (kind, set) in axis.ticks.iter().enumerate().filter(|(_, set)| set.marked[edge.side]) {
                let [inwards, outwards] = set.reach.map(|length| edge.outward() * length);
                let marks: Vec<_> = in_view(kind)
                    .map(|value| edge.at(Space::Data, value))
                    .map(|at| (at - inwards, at + outwards))
                    .collect();
                outer = marks.first().map_or(outer, |mark| outer.union_pt(mark.1));
                self.lines.push((segments(marks), (&set.stroke).into()));
            }
            let labels = edge.labels(&ticks);
            outer = around(outer, &labels);
            self.labels.extend(labels);
            if let Some(text) =
                axis.label.clone().filter(|_| !axis.hidden && edge.side == usize::from(axis.label_opposite))
            {
                let along = text.ha.filter(|_| way == 0).map_or(0.5, Horizontal::share);
                let va = text.va.or((way == 1).then_some(Vertical::Center));
                let text = Text { rotation: text.rotation.or(Some([0.0, 90.0][way])), va, ..text };
                // The label of y is always set clear of the ticks, however its lines are aligned.
                let text = if way == 1 {
                    Text { lines: text.ha.or(Some(Horizontal::Center)), ha: None, ..text }
                } else {
                    text
                };
                let label = match axis.label_at {
                    Some([x, y]) => edge.label(text, within(rect, x, y), 0.0),
                    None => edge.label(text, edge.beside(outer, along), axis.label_pad),
                };
                outer = outer.union_pt(edge.beside(label.bounds, 0.5));
                self.labels.push(label);
            }
            self.bulk = self.bulk.union(outer);
        }
        self.ticks.push(ticks);
    }
}
