//! Places a figure's axes on their grids, leaving room for their labels.

use kurbo::{Rect, Shape, Size, Vec2};

use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::color::Color;
use crate::frame::Frame;
use crate::scale::{Scale, View, part_of, within};
use crate::scene::{Axes, Bounds, Cell, Figure, Horizontal, Side, Spacing, Span, Vertical};
use crate::text::Label;

/// The least room between the labels of neighbours, or between a label and the figure's edge.
const CLEARANCE: f64 = 3.0;
/// Moving an axes changes its ticks, and so the room that it needs; this many rounds settle that.
const ROUNDS: usize = 4;

pub struct Page<'a> {
    pub bounds: Rect,
    pub frames: Vec<Frame<'a>>,
    face: Color,
    captions: Vec<Label>,
}

impl Page<'_> {
    pub fn draw(&self, canvas: &mut dyn Canvas) -> Result<(), String> {
        canvas.path(&self.bounds.to_path(0.0), &self.face.into());
        self.frames.iter().try_for_each(|frame| frame.draw(canvas))?;
        self.captions.iter().for_each(|caption| caption.draw(canvas));
        Ok(())
    }
}

/// How the figure's width or height is divided, from the left or the top.
#[derive(Clone, Copy, PartialEq)]
struct Tracks {
    length: f64,
    /// Before the first track and after the last.
    margins: [f64; 2],
    gap: f64,
    /// The room that labels leave free at each end, and between neighbours. None where they may use any.
    clear: [Option<f64>; 3],
}

impl Tracks {
    /// The division that the user asked for, into `count` tracks. Captions take up `reserved` at each end.
    fn asked(figure: &Figure, way: usize, count: f64, reserved: [f64; 2]) -> Self {
        let length = figure.size[way];
        match figure.spacing {
            Spacing::Tight { pad, gaps, bounds: [left, bottom, width, height] } => {
                let outside = [[left, 1.0 - left - width], [1.0 - bottom - height, bottom]][way];
                let margins = [0, 1].map(|end| (outside[end] * length).max(reserved[end]) + pad);
                Self { length, margins, gap: gaps[way], clear: [Some(margins[0]), Some(margins[1]), Some(gaps[way])] }
            }
            Spacing::Fractions { left, right, bottom, top, wspace, hspace } => {
                let (start, end, space) = [(left, right, wspace), (1.0 - top, 1.0 - bottom, hspace)][way];
                let margins = [length * start, length * (1.0 - end)];
                // A cropped page grows to hold its labels, and whoever asks for no room at all means it.
                let kept =
                    |end: usize| (figure.crop.is_none() && margins[end] > 0.0).then_some(reserved[end] + CLEARANCE);
                let gap = space * length * (end - start) / (count + space * (count - 1.0));
                Self { length, margins, gap, clear: [kept(0), kept(1), (gap > 0.0).then_some(CLEARANCE)] }
            }
        }
    }

    fn ends(&self, span: Span) -> (f64, f64) {
        let tracks = self.length - self.margins[0] - self.margins[1] - self.gap * f64::from(span.count - 1);
        let at = |share: f64, gaps: u32| self.margins[0] + tracks * share + self.gap * f64::from(gaps);
        let start = at(span.shares[0], span.start);
        (start, at(span.shares[1], span.end - 1).max(start + 1.0))
    }

    /// Widens the margins and the gap for what each frame draws outside its cell.
    fn widened(&self, frames: &[Frame], way: usize) -> Self {
        let (mut wider, mut inner, mut count) = (*self, [0f64; 2], 1);
        for (frame, cell) in frames.iter().filter_map(|frame| Some((frame, frame.axes.place.cell?))) {
            let (span, (start, end)) = (cell[way], self.ends(cell[way]));
            let [drawn, room] = [frame.bulk, frame.room].map(|rect| [(rect.x0, rect.x1), (rect.y0, rect.y1)][way]);
            let beyond = [start - drawn.0, drawn.1 - end];
            for (side, outermost) in [span.start == 0, span.end == span.count].into_iter().enumerate() {
                if !outermost {
                    // A cell that shrank with its neighbours has its gaps shrunk too.
                    let shrunk = (room.1 - room.0) / (end - start);
                    inner[side] = inner[side].max([room.0 - drawn.0, drawn.1 - room.1][side] / shrunk);
                } else if let Some(clear) = self.clear[side] {
                    wider.margins[side] = wider.margins[side].max(beyond[side] + clear);
                }
            }
            count = count.max(span.count);
        }
        if let Some(clear) = self.clear[2].filter(|_| inner[0] + inner[1] > 0.01) {
            wider.gap = wider.gap.max(inner[0] + inner[1] + clear);
        }
        // However long the labels are, the axes keep a quarter of the figure.
        let taken = |tracks: &Self| tracks.margins[0] + tracks.margins[1] + tracks.gap * f64::from(count - 1);
        let keep = ((0.75 * self.length).max(taken(self)) / taken(&wider)).min(1.0);
        Self { margins: wider.margins.map(|margin| margin * keep), gap: wider.gap * keep, ..wider }
    }
}

pub fn arrange(figure: &Figure) -> Result<Page<'_>, String> {
    figure.check()?;
    let page = Size::new(figure.size[0], figure.size[1]).to_rect();
    let mut reserved = [[0f64; 2]; 2];
    let mut captions = Vec::new();
    for caption in &figure.captions {
        let at = within(page, caption.at[0], caption.at[1]);
        let label = Label::new(caption.text.clone(), at, Horizontal::Center, Vertical::Top);
        match caption.side {
            Side::Left => reserved[0][0] = label.bounds.x1,
            Side::Top => reserved[1][0] = label.bounds.y1,
            Side::Bottom => reserved[1][1] = page.y1 - label.bounds.y0,
        }
        captions.push(label);
    }

    let cells = || figure.axes.iter().filter_map(|axes| axes.place.cell);
    let finest = |way: usize| f64::from(cells().map(|cell| cell[way].count).max().unwrap_or(1));
    let mut tracks = [0, 1].map(|way| Tracks::asked(figure, way, finest(way), reserved[way]));
    let place_all = |tracks| {
        figure.axes.iter().fold(Vec::new(), |mut frames, axes| {
            frames.push(place(figure, axes, &frames, tracks));
            frames
        })
    };
    let mut frames = place_all(tracks);
    for _ in 0..ROUNDS {
        let widened = [0, 1].map(|way| tracks[way].widened(&frames, way));
        if widened == tracks {
            break;
        }
        tracks = widened;
        frames = place_all(tracks);
    }

    let mut bounds = page;
    if let Some(border) = figure.crop {
        if let Some(bulk) =
            frames.iter().filter(|frame| !frame.axes.axis.is_empty()).map(|frame| frame.bulk).reduce(|a, b| a.union(b))
        {
            for (label, caption) in captions.iter_mut().zip(&figure.captions) {
                let near = label.bounds.inflate(CLEARANCE, CLEARANCE);
                label.shift(match caption.side {
                    Side::Left => Vec2::new((bulk.x0 - near.x1).min(0.0), 0.0),
                    Side::Top => Vec2::new(0.0, (bulk.y0 - near.y1).min(0.0)),
                    Side::Bottom => Vec2::new(0.0, (bulk.y1 - near.y0).max(0.0)),
                });
            }
        }
        let drawn = frames.iter().filter_map(Frame::bounds).chain(captions.iter().map(|label| label.bounds));
        bounds = drawn.reduce(|a, b| a.union(b)).map_or(page, |drawn| drawn.inflate(border, border));
    }
    Ok(Page { bounds, frames, face: figure.face, captions })
}

fn place<'a>(figure: &Figure, axes: &'a Axes, earlier: &[Frame], tracks: [Tracks; 2]) -> Frame<'a> {
    let (place, page) = (&axes.place, Size::new(figure.size[0], figure.size[1]).to_rect());
    let rect_of = |cell: Cell| {
        let [(x0, x1), (y0, y1)] = [0, 1].map(|way| tracks[way].ends(cell[way]));
        Rect::new(x0, y0, x1, y1)
    };
    let start = place.inside.map(|parent| earlier[parent].view.rect).or(place.cell.map(rect_of)).unwrap_or(page);
    let squeezed = |rect: Rect, (cell, bounds): &(Option<Cell>, Bounds)| {
        let whole = cell.map_or(start, rect_of);
        let [x, y] = [(rect.x0 - whole.x0) / whole.width(), (whole.y1 - rect.y1) / whole.height()];
        part_of(part_of(whole, *bounds), [x, y, rect.width() / whole.width(), rect.height() / whole.height()])
    };
    let mut rect = place.squeezes.iter().fold(start, squeezed);
    let room = place.squeezes.iter().filter(|(cell, _)| cell.is_some()).fold(start, squeezed);
    let mut scales =
        [0, 1, 2].map(|way| axes.axis.get(way).map_or(Scale::UNIT, |axis| Scale::new(axis.limits, axis.mapping)));
    let of_data = place.aspect.map(|aspect| (aspect * scales[1].span / scales[0].span).abs().clamp(1e-4, 1e4));
    if let Some(tallness) = place.box_aspect.or(of_data.filter(|_| !place.stretches)) {
        let width = rect.width().min(rect.height() / tallness);
        let share = [width / rect.width(), width * tallness / rect.height()];
        rect =
            part_of(rect, [place.anchor[0] * (1.0 - share[0]), place.anchor[1] * (1.0 - share[1]), share[0], share[1]]);
    }
    if let Some(excess) = of_data.filter(|_| place.stretches).map(|tallness| tallness * rect.width() / rect.height()) {
        let way = usize::from(excess < 1.0);
        scales[way] = scales[way].stretched(excess.max(1.0 / excess));
    }
    let shares_row = place.cell.is_some_and(|[columns, _]| columns.end - columns.start < columns.count);
    let title_room = if shares_row { start.width() + tracks[0].gap - CLEARANCE } else { f64::INFINITY };
    let camera = axes.camera.map(|viewpoint| Camera::new(viewpoint, rect));
    Frame::new(axes, View { rect, page, dpi: figure.dpi, scales, camera }, room, title_room)
}
