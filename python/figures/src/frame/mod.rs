//! One placed axes: its spines, ticks, grid, labels and titles, around its artists.

mod flat;
mod solid;

use kurbo::{BezPath, Point, Rect, Shape, Vec2};

use crate::canvas::Canvas;
use crate::legend::PlacedLegend;
use crate::scale::{View, within};
use crate::scene::{Axes, Horizontal, Paint, Text, TickSet, Vertical};
use crate::text::Label;
use crate::ticks::Ticks;
use crate::{Placed, PlacedAxis, artists};

/// A title shrinks, at most by this factor, to stay clear of its neighbours.
const SMALLEST_TITLE: f64 = 0.5;

pub struct Frame<'a> {
    pub axes: &'a Axes,
    /// What the layout must make room for. It leaves out the lengths of the title and the axis labels, which a
    /// smaller axes would not help.
    pub bulk: Rect,
    /// Its cell, after any squeeze that it shares with its neighbours.
    pub room: Rect,
    pub view: View,
    ticks: Vec<Ticks>,
    grid: Vec<(BezPath, Paint)>,
    /// Spines and tick marks.
    lines: Vec<(BezPath, Paint)>,
    labels: Vec<Label>,
}

fn around<'a>(rect: Rect, labels: impl IntoIterator<Item = &'a Label>) -> Rect {
    labels.into_iter().fold(rect, |rect, label| rect.union(label.bounds))
}

fn segments(ends: impl IntoIterator<Item = (Point, Point)>) -> BezPath {
    ends.into_iter().flat_map(|(from, to)| kurbo::Line::new(from, to).path_elements(0.0)).collect()
}

impl TickSet {
    /// How many intervals fit a length, when each takes this many ems.
    fn intervals(&self, length: f64, ems: f64) -> u32 {
        ((length / ems / self.texts.first().map_or(10.0, |style| style.size)) as u32).clamp(1, 9)
    }

    /// The labels of the ticks that `shows`, each with its value.
    fn texts(&self, ticks: &[(f64, String)], shows: impl Fn(f64) -> bool) -> Vec<(f64, Text)> {
        let named = ticks.iter().enumerate().filter(|(_, (value, label))| !label.is_empty() && shows(*value));
        let styled = |(index, (value, label)): (usize, &(f64, String))| {
            Some((*value, Text { text: label.clone(), ..self.texts.get(index).or(self.texts.first())?.clone() }))
        };
        named.filter_map(styled).collect()
    }
}

impl<'a> Frame<'a> {
    pub fn new(axes: &'a Axes, view: View, room: Rect, title_room: f64) -> Self {
        let (ticks, grid, lines, labels) = Default::default();
        let mut frame = Self { axes, bulk: view.rect, room, view, ticks, grid, lines, labels };
        for (way, axis) in axes.axis.iter().enumerate() {
            match view.camera {
                Some(camera) => frame.add_solid_axis(way, axis, &camera),
                None => frame.add_flat_axis(way, axis),
            }
        }
        for (text, [x, y], pad) in &axes.titles {
            frame.add_title(text, within(view.rect, *x, *y) - Vec2::new(0.0, *pad), title_room);
        }
        for legend in axes.legends.iter().filter(|legend| legend.holder.is_some()) {
            frame.bulk = frame.bulk.union(PlacedLegend::new(legend, &[], &view).rect);
        }
        frame
    }

    fn add_title(&mut self, text: &Text, at: Point, room: f64) {
        let sized = |size| Label::new(Text { size, ..text.clone() }, at, Horizontal::Center, Vertical::Baseline);
        let mut title = sized(text.size * (room / sized(text.size).bounds.width()).clamp(SMALLEST_TITLE, 1.0));
        let above = self.labels.iter().filter(|label| label.bounds.y1 < self.view.rect.y0);
        let beneath = above.filter(|label| label.bounds.x0 < title.bounds.x1 && label.bounds.x1 > title.bounds.x0);
        let top = around(self.view.rect, beneath).y0;
        if top < self.view.rect.y0 {
            title.shift(Vec2::new(0.0, (top - 3.0 - title.bounds.y1).min(0.0)));
        }
        self.bulk = self.bulk.union(Rect { x0: at.x, x1: at.x, ..title.bounds });
        self.labels.push(title);
    }

    /// All that it draws, if anything.
    pub fn bounds(&self) -> Option<Rect> {
        let Axes { layers, legends, axis, .. } = self.axes;
        // A note far outside the limits would otherwise shrink the rest of a cropped figure to nothing.
        let near = self.view.page.inflate(self.view.page.width(), self.view.page.height());
        let loose =
            artists::unclipped(layers, &self.view).filter(|rect| rect.overlaps(near)).map(|rect| rect.intersect(near));
        let legends = legends.iter().map(|legend| PlacedLegend::new(legend, &[], &self.view).rect);
        let own = (!axis.is_empty()).then(|| around(self.bulk, &self.labels));
        own.into_iter().chain(loose).chain(legends).filter(Rect::is_finite).reduce(|a, b| a.union(b))
    }

    pub fn placed(&self) -> Placed {
        let View { rect, page, scales, .. } = self.view;
        let axis = self
            .ticks
            .iter()
            .zip(scales)
            .map(|(ticks, scale)| PlacedAxis { limits: (scale.start, scale.end), ticks: ticks.sets.clone() });
        let bounds = [rect.x0 / page.x1, 1.0 - rect.y1 / page.y1, rect.width() / page.x1, rect.height() / page.y1];
        Placed { bounds, axis: axis.collect() }
    }

    pub fn draw(&self, canvas: &mut dyn Canvas) -> Result<(), String> {
        let (layers, view) = (&self.axes.layers, &self.view);
        canvas.path(&view.rect.to_path(0.0), &self.axes.face.into());
        let [grid, spines] = self.axes.under.map(|count| count.min(layers.len()));
        artists::draw(canvas, &layers[..grid], view)?;
        self.grid.iter().for_each(|(path, paint)| canvas.path(path, paint));
        artists::draw(canvas, &layers[grid..spines.max(grid)], view)?;
        self.lines.iter().for_each(|(path, paint)| canvas.path(path, paint));
        self.labels.iter().for_each(|label| label.draw(canvas));
        artists::draw(canvas, &layers[spines.max(grid)..], view)?;
        self.axes.legends.iter().for_each(|legend| PlacedLegend::new(legend, layers, view).draw(canvas));
        Ok(())
    }
}
