//! Sizes, places and draws a legend. Lengths here are in ems of its text.

use kurbo::{Line, Point, Rect, Shape, Size, Vec2};

use crate::artists::{self, markers};
use crate::canvas::Canvas;
use crate::color::Color;
use crate::scale::View;
use crate::scene::{Artist, Dash, Horizontal, Legend, Stroke, Text, Vertical};
use crate::text::Label;

const BORDER: f64 = 0.4;
const INSET: f64 = 0.5;
const ROW_GAP: f64 = 0.5;
const COLUMN_GAP: f64 = 2.0;
const KEY_LENGTH: f64 = 2.0;
const KEY_GAP: f64 = 0.8;
/// The places that an automatic legend tries, in order of preference.
const PLACES: [[f64; 2]; 9] =
    [[1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.5], [0.0, 0.5], [0.5, 1.0], [0.5, 0.0], [0.5, 0.5]];

pub struct PlacedLegend<'a> {
    pub rect: Rect,
    legend: &'a Legend,
    /// One for each entry, and then the title.
    labels: Vec<Label>,
}

impl<'a> PlacedLegend<'a> {
    pub fn new(legend: &'a Legend, artists: &[Artist], view: &View) -> Self {
        let (mut labels, size) = typeset(legend);
        let holder = match legend.anchor {
            Some([x, y]) => Rect::from_origin_size(view.fractional([true; 2]).project(x, y), Size::ZERO),
            None => view.rect,
        };
        let inset = INSET * legend.size;
        let free = holder.size() - size - Size::new(2.0 * inset, 2.0 * inset);
        let at = |[x, y]: [f64; 2]| {
            Rect::from_origin_size(holder.origin() + Vec2::new(inset + x * free.width, inset + y * free.height), size)
        };
        let rect = at(legend.place.unwrap_or_else(|| {
            let hidden = artists::hidden_by(PLACES.map(at), artists, view);
            PLACES[(0..PLACES.len()).min_by_key(|&place| hidden[place]).unwrap_or(0)]
        }));
        labels.iter_mut().for_each(|label| label.shift(rect.origin().to_vec2()));
        Self { rect, legend, labels }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let em = self.legend.size;
        if self.legend.framed {
            let edge = Stroke { color: Color([204; 4]), width: 1.0, dash: Dash::Solid };
            canvas.path(&self.rect.to_rounded_rect(0.2 * em).to_path(0.1), Color([255, 255, 255, 204]), Some(edge));
        }
        for (entry, label) in self.legend.entries.iter().zip(&self.labels) {
            let middle =
                Point::new(label.bounds.x0 - (KEY_GAP + KEY_LENGTH / 2.0) * em, label.bounds.center().y - 0.08 * em);
            let half = Vec2::new(KEY_LENGTH / 2.0 * em, 0.0);
            if let Some(face) = entry.patch {
                canvas.path(
                    &Rect::from_center_size(middle, (KEY_LENGTH * em, 0.7 * em)).to_path(0.0),
                    face,
                    entry.stroke,
                );
            } else if entry.stroke.is_some() {
                canvas.path(&Line::new(middle - half, middle + half).to_path(0.0), Color::CLEAR, entry.stroke);
            }
            if let Some(marker) = &entry.marker {
                markers::draw_one(canvas, middle, marker);
            }
        }
        self.labels.iter().for_each(|label| canvas.text(label));
    }
}

/// The labels, relative to the legend's top left corner, and its size.
fn typeset(legend: &Legend) -> (Vec<Label>, Size) {
    let em = legend.size;
    let label = |text: &String, at: Point| {
        Label::new(Text { text: text.clone(), size: em, ..Text::default() }, "", at, Horizontal::Left, Vertical::Top)
    };
    let corner = Point::new(BORDER * em, BORDER * em);
    let title = legend.title.as_ref().map(|text| label(text, corner));
    let top = title.as_ref().map_or(corner.y, |title| title.bounds.y1 + ROW_GAP * em);
    let mut filled = Rect::from_origin_size(corner, Size::ZERO);
    let mut labels = Vec::new();
    let mut left = corner.x;
    for column in legend.entries.chunks(legend.entries.len().div_ceil(legend.columns.max(1)).max(1)) {
        let mut at = Point::new(left + (KEY_LENGTH + KEY_GAP) * em, top);
        for entry in column {
            let placed = label(&entry.label, at);
            at.y = placed.bounds.y1 + ROW_GAP * em;
            filled = filled.union(placed.bounds);
            labels.push(placed);
        }
        left = filled.x1 + COLUMN_GAP * em;
    }
    if let Some(mut title) = title {
        filled = filled.union(title.bounds);
        title.shift(Vec2::new((filled.width() - title.bounds.width()) / 2.0, 0.0));
        labels.push(title);
    }
    (labels, filled.inflate(BORDER * em, BORDER * em).size())
}
