//! One placed axes: its spines, ticks, grid, labels and title, around its artists.

use kurbo::{BezPath, Point, Rect, Shape, Vec2};

use crate::artists;
use crate::canvas::Canvas;
use crate::color::Color;
use crate::legend::PlacedLegend;
use crate::scale::View;
use crate::scene::{Axes, Axis, Dash, Horizontal, Ruler, Stroke, Text, Vertical};
use crate::text::Label;
use crate::ticks::{self, Ticks};

const SPINE: Stroke = Stroke { color: Color::BLACK, width: 0.8, dash: Dash::Solid };
const MAJOR_LENGTH: f64 = 3.5;
const MINOR_LENGTH: f64 = 2.0;
/// From a spine to its tick labels, from those to the axis's label, and from the top to the title's baseline.
const TICK_PAD: f64 = 7.0;
const LABEL_PAD: f64 = 4.0;
const TITLE_PAD: f64 = 6.0;
/// A title shrinks, at most by this factor, to stay clear of its neighbours.
const SMALLEST_TITLE: f64 = 0.5;

pub struct Frame<'a> {
    pub axes: &'a Axes,
    /// What the layout must make room for. It leaves out the lengths of the title and the axis labels, which a
    /// smaller axes would not help.
    pub bulk: Rect,
    view: View,
    edges: Vec<(Edge<'a>, Ticks)>,
    labels: Vec<Label>,
}

/// The side of the box that an axis runs along.
#[derive(Clone, Copy)]
struct Edge<'a> {
    axis: &'a Axis,
    way: usize,
    view: View,
}

impl Edge<'_> {
    fn outward(&self) -> Vec2 {
        [Vec2::new(0.0, 1.0), Vec2::new(-1.0, 0.0)][self.way] * if self.axis.opposite { -1.0 } else { 1.0 }
    }

    /// The point at `fraction` along the box, level with this side of `outer`.
    fn beside(&self, outer: Rect, fraction: f64) -> Point {
        let rect = self.view.rect;
        match self.way {
            0 => Point::new(rect.x0 + fraction * rect.width(), if self.axis.opposite { outer.y0 } else { outer.y1 }),
            _ => Point::new(if self.axis.opposite { outer.x1 } else { outer.x0 }, rect.y1 - fraction * rect.height()),
        }
    }

    fn at(&self, value: f64) -> Point {
        self.beside(self.view.rect, self.view.scales[self.way].fraction(value))
    }

    /// Text that starts `pad` outwards of `point`.
    fn label(&self, text: Text, exponent: &str, point: Point, pad: f64) -> Label {
        let (ha, va) = match (self.way, self.axis.opposite) {
            (0, false) => (Horizontal::Center, Vertical::Top),
            (0, true) => (Horizontal::Center, Vertical::Bottom),
            (_, false) => (Horizontal::Right, Vertical::Center),
            (_, true) => (Horizontal::Left, Vertical::Center),
        };
        Label::new(text, exponent, point + self.outward() * pad, ha, va)
    }

    fn tick_labels(&self, ticks: &Ticks, style: &Text) -> Vec<Label> {
        let named = ticks.marks.iter().filter(|tick| !tick.label.is_empty());
        let text = |label: &String| Text { text: label.clone(), ..style.clone() };
        named.map(|tick| self.label(text(&tick.label), &tick.exponent, self.at(tick.value), TICK_PAD)).collect()
    }

    /// Ticks with labels that do not touch. Automatic ticks get fewer; given ones are turned, and then thinned.
    fn ticks(&self, ruler: &Ruler) -> (Ticks, Vec<Label>) {
        let scale = &self.view.scales[self.way];
        let size = self.axis.tick_text.as_ref().map_or(10.0, |style| style.size);
        let room = [self.view.rect.width() / 3.0, self.view.rect.height() / 2.0][self.way];
        let mut intervals = ((room / size) as u32).clamp(1, 9);
        let mut ticks = ticks::choose(ruler, scale, intervals);
        let Some(style) = &self.axis.tick_text else { return (ticks, Vec::new()) };
        let mut labels = self.tick_labels(&ticks, style);
        while ruler.ticks.is_none() && intervals > 1 && labels.windows(2).any(|pair| touch(&pair[0], &pair[1])) {
            intervals -= 1;
            ticks = ticks::choose(ruler, scale, intervals);
            labels = self.tick_labels(&ticks, style);
        }
        if self.way == 0 && style.rotation.is_none() && labels.windows(2).any(|pair| touch(&pair[0], &pair[1])) {
            labels = self.tick_labels(&ticks, &Text { rotation: Some(90.0), ..style.clone() });
        }
        labels.dedup_by(|next, kept| touch(kept, next));
        if !ticks.shared.is_empty() {
            let text = Text { text: ticks.shared.clone(), size, color: style.color, ..Text::default() };
            let corner = self.beside(self.view.rect, 1.0);
            labels.push(match (self.way, self.axis.opposite) {
                (0, _) => self.label(Text { ha: Some(Horizontal::Right), ..text }, "", corner, TICK_PAD + size + 3.0),
                (_, false) => Label::new(text, "", corner - Vec2::new(0.0, 3.0), Horizontal::Left, Vertical::Baseline),
                (_, true) => Label::new(text, "", corner - Vec2::new(0.0, 3.0), Horizontal::Right, Vertical::Baseline),
            });
        }
        (ticks, labels)
    }

    /// A line `length` outwards from each of the major or the minor ticks.
    fn rays(&self, ticks: &Ticks, minor: bool, length: f64) -> BezPath {
        let mut path = BezPath::new();
        for tick in ticks.marks.iter().filter(|tick| tick.minor == minor) {
            path.move_to(self.at(tick.value));
            path.line_to(self.at(tick.value) + self.outward() * length);
        }
        path
    }
}

fn touch(first: &Label, second: &Label) -> bool {
    let size = first.style.size;
    if first.rotation % 180.0 == 0.0 {
        return first.bounds.inflate(0.2 * size, -0.1 * size).overlaps(second.bounds);
    }
    // The boxes of slanted labels overlap long before their text does, so compare baselines.
    let along = Vec2::from_angle(-first.rotation.to_radians());
    first.bounds.overlaps(second.bounds) && along.cross(second.origin - first.origin).abs() < 0.8 * size
}

fn around<'a>(rect: Rect, labels: impl IntoIterator<Item = &'a Label>) -> Rect {
    labels.into_iter().fold(rect, |rect, label| rect.union(label.bounds))
}

impl<'a> Frame<'a> {
    pub fn new(axes: &'a Axes, rulers: &[Ruler], view: View, title_room: f64) -> Self {
        let rect = view.rect;
        let mut frame = Self { axes, bulk: rect, view, edges: Vec::new(), labels: Vec::new() };
        for (way, axis) in axes.axis.iter().enumerate().filter(|(_, axis)| axes.framed && !axis.hidden) {
            frame.add_axis(Edge { axis, way, view }, &rulers[axis.ruler]);
        }
        if let Some(text) = &axes.title {
            frame.add_title(text, title_room);
        }
        if let Some(legend) = axes.legend.as_ref().filter(|legend| legend.anchor.is_some()) {
            frame.bulk = frame.bulk.union(PlacedLegend::new(legend, &[], &view).rect);
        }
        frame
    }

    fn add_axis(&mut self, edge: Edge<'a>, ruler: &Ruler) {
        let rect = self.view.rect;
        let (ticks, labels) = edge.ticks(ruler);
        let reach = if ticks.marks.is_empty() { 0.0 } else { MAJOR_LENGTH };
        let mut outer = around(rect.union_pt(edge.beside(rect, 0.5) + edge.outward() * reach), &labels);
        self.labels.extend(labels);
        if let Some(text) = &edge.axis.label {
            let text = Text { rotation: text.rotation.or(Some([0.0, 90.0][edge.way])), ..text.clone() };
            let label = edge.label(text, "", edge.beside(outer, 0.5), LABEL_PAD);
            outer = outer.union_pt(edge.beside(label.bounds, 0.5));
            self.labels.push(label);
        }
        self.bulk = self.bulk.union(outer);
        self.edges.push((edge, ticks));
    }

    fn add_title(&mut self, text: &Text, room: f64) {
        let rect = self.view.rect;
        let x = match text.ha {
            Some(Horizontal::Left) => rect.x0,
            Some(Horizontal::Right) => rect.x1,
            _ => rect.center().x,
        };
        let at = Point::new(x, rect.y0 - TITLE_PAD);
        let sized = |size| Label::new(Text { size, ..text.clone() }, "", at, Horizontal::Center, Vertical::Baseline);
        let mut title = sized(text.size * (room / sized(text.size).bounds.width()).clamp(SMALLEST_TITLE, 1.0));
        for label in &self.labels {
            if label.bounds.y1 < rect.y0 && label.bounds.overlaps(title.bounds) {
                title.shift(Vec2::new(0.0, label.bounds.y0 - title.bounds.y1));
            }
        }
        self.bulk.y0 = self.bulk.y0.min(title.bounds.y0);
        self.labels.push(title);
    }

    /// Everything that it draws.
    pub fn bounds(&self) -> Rect {
        // A note far outside the limits would otherwise shrink the rest of a cropped figure to nothing.
        let near = self.bulk.inflate(self.bulk.width(), self.bulk.height());
        let notes: Vec<Label> = artists::notes(&self.axes.artists, &self.view).collect();
        around(self.bulk, self.labels.iter().chain(notes.iter().filter(|note| note.bounds.overlaps(near))))
    }

    pub fn draw(&self, canvas: &mut Canvas) -> Result<(), String> {
        let (axes, view, rect) = (self.axes, &self.view, self.view.rect);
        if axes.framed {
            canvas.path(&rect.to_path(0.0), axes.face, None);
        }
        let (under, over) = axes.artists.split_at(axes.under_grid.min(axes.artists.len()));
        canvas.clipped(rect, |canvas| {
            artists::draw(canvas, under, view)?;
            self.draw_grid(canvas);
            artists::draw(canvas, over, view)
        })?;
        if axes.framed {
            self.draw_spines(canvas);
        }
        self.labels.iter().for_each(|label| canvas.text(label));
        artists::notes(&axes.artists, view).for_each(|note| canvas.text(&note));
        if let Some(legend) = &axes.legend {
            PlacedLegend::new(legend, &axes.artists, view).draw(canvas);
        }
        Ok(())
    }

    fn draw_grid(&self, canvas: &mut Canvas) {
        for (edge, ticks) in &self.edges {
            let across = [self.view.rect.height(), self.view.rect.width()][edge.way];
            for (minor, stroke) in [(true, edge.axis.minor_grid), (false, edge.axis.major_grid)] {
                if stroke.is_some() {
                    canvas.path(&edge.rays(ticks, minor, -across), Color::CLEAR, stroke);
                }
            }
        }
    }

    fn draw_spines(&self, canvas: &mut Canvas) {
        let Rect { x0, y0, x1, y1 } = self.view.rect;
        let corners = [(x0, y1), (x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from);
        let mut lines = BezPath::new();
        for (ends, _) in corners.windows(2).zip(self.axes.spines).filter(|(_, shown)| *shown) {
            let overshoot = (ends[1] - ends[0]).normalize() * SPINE.width / 2.0;
            lines.move_to(ends[0] - overshoot);
            lines.line_to(ends[1] + overshoot);
        }
        for (edge, ticks) in &self.edges {
            lines.extend(edge.rays(ticks, false, MAJOR_LENGTH));
            canvas.path(&edge.rays(ticks, true, MINOR_LENGTH), Color::CLEAR, Some(Stroke { width: 0.6, ..SPINE }));
        }
        canvas.path(&lines, Color::CLEAR, Some(SPINE));
    }
}
