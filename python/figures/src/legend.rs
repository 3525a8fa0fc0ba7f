//! Sizes, places and draws a legend.

use kurbo::{Line, Point, Rect, Shape, Size, Vec2};

use crate::artists::{self, markers};
use crate::canvas::Canvas;
use crate::color::Color;
use crate::scale::{View, part_of};
use crate::scene::{Horizontal, Key, Layer, Legend, Space, Vertical};
use crate::text::Label;

/// The places that an automatic legend tries, in order of preference.
const PLACES: [[f64; 2]; 9] =
    [[1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.5], [0.0, 0.5], [0.5, 1.0], [0.5, 0.0], [0.5, 0.5]];
const SHADOW: Color = Color([77, 77, 77, 128]);

pub struct PlacedLegend<'a> {
    pub rect: Rect,
    legend: &'a Legend,
    /// One for each entry, and then the title.
    labels: Vec<Label>,
}

impl<'a> PlacedLegend<'a> {
    pub fn new(legend: &'a Legend, layers: &[Layer], view: &View) -> Self {
        let holder = match legend.holder {
            Some((Space::Data, [x, y, width, height])) => Rect::from_points(
                view.project([Space::Data; 2], x, y),
                view.project([Space::Data; 2], x + width, y + height),
            ),
            Some((space, bounds)) => part_of(if space == Space::Figure { view.page } else { view.rect }, bounds),
            None => view.rect,
        };
        let inset = legend.inset * legend.em;
        let (mut labels, mut size) = typeset(legend, 0.0);
        if legend.expands {
            let spare = holder.width() - 2.0 * inset - size.width;
            (labels, _) = typeset(legend, spare / (legend.columns.min(legend.entries.len()).max(2) - 1) as f64);
            size.width += spare;
        }
        let free = holder.size() - size - Size::new(2.0 * inset, 2.0 * inset);
        let at = |[x, y]: [f64; 2]| {
            Rect::from_origin_size(holder.origin() + Vec2::new(inset + x * free.width, inset + y * free.height), size)
        };
        let rect = at(legend.place.unwrap_or_else(|| {
            let hidden = artists::hidden_by(PLACES.map(at), layers, view);
            PLACES[(0..PLACES.len()).min_by_key(|&place| hidden[place]).unwrap_or(0)]
        }));
        labels.iter_mut().for_each(|label| label.shift(rect.origin().to_vec2()));
        Self { rect, legend, labels }
    }

    pub fn draw(&self, canvas: &mut dyn Canvas) {
        let Legend { em, key_length, key_gap, .. } = *self.legend;
        let outline = |rect: Rect| rect.to_rounded_rect(if self.legend.rounded { 0.2 * em } else { 0.0 }).to_path(0.1);
        if self.legend.shadow {
            canvas.path(&outline(self.rect + Vec2::new(2.0, 2.0)), &SHADOW.into());
        }
        canvas.path(&outline(self.rect), &self.legend.frame);
        for (entry, label) in self.legend.entries.iter().zip(&self.labels) {
            let middle =
                Point::new(label.bounds.x0 - (key_gap + key_length / 2.0) * em, label.bounds.center().y - 0.08 * em);
            let through = |half: Vec2| Line::new(middle - half * em, middle + half * em).to_path(0.0);
            for key in &entry.keys {
                match key {
                    Key::Line(stroke) => canvas.path(&through(Vec2::new(key_length / 2.0, 0.0)), &stroke.into()),
                    Key::Upright(stroke) => canvas.path(&through(Vec2::new(0.0, 0.5)), &stroke.into()),
                    Key::Marker(marker) => markers::one(canvas, marker, middle),
                    Key::Swatch(paint) => {
                        canvas.path(&Rect::from_center_size(middle, (key_length * em, 0.7 * em)).to_path(0.0), paint)
                    }
                }
            }
        }
        self.labels.iter().for_each(|label| label.draw(canvas));
    }
}

/// The labels, relative to the legend's top left corner, and its size. Columns get `spread` more between them.
fn typeset(legend: &Legend, spread: f64) -> (Vec<Label>, Size) {
    let Legend { em, border, row_gap, .. } = *legend;
    let corner = Point::new(border * em, border * em);
    let title = legend.title.clone().map(|text| Label::new(text, corner, Horizontal::Left, Vertical::Top));
    let top = title.as_ref().map_or(corner.y, |title| title.bounds.y1 + row_gap * em);
    let mut filled = Rect::from_origin_size(corner, Size::ZERO);
    let (mut labels, mut left) = (Vec::new(), corner.x);
    for columns_left in (1..=legend.columns.min(legend.entries.len())).rev() {
        let waiting = &legend.entries[labels.len()..];
        let mut at = Point::new(left + (legend.key_length + legend.key_gap) * em, top);
        for entry in &waiting[..waiting.len().div_ceil(columns_left)] {
            let placed = Label::new(entry.text.clone(), at, Horizontal::Left, Vertical::Top);
            at.y = placed.bounds.y1 + row_gap * em;
            filled = filled.union(placed.bounds);
            labels.push(placed);
        }
        left = filled.x1 + legend.column_gap * em + spread;
    }
    if let Some(mut title) = title {
        let spare = (filled.width() - title.bounds.width()) / 2.0;
        filled = filled.union(title.bounds);
        labels.iter_mut().for_each(|label| label.shift(Vec2::new((-spare).max(0.0), 0.0)));
        title.shift(Vec2::new(spare.max(0.0), 0.0));
        labels.push(title);
    }
    (labels, filled.inflate(border * em, border * em).size())
}
