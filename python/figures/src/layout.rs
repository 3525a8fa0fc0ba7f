//! Places a figure's axes on their grids, leaving room for their labels.

use kurbo::{Point, Rect, Vec2};

use crate::frame::Frame;
use crate::scale::{self, Scale, View};
use crate::scene::{Axes, Figure, Horizontal, Spacing, Span, Vertical};
use crate::text::Label;

/// The least room between the labels of neighbours, or between a label and the figure's edge.
const CLEARANCE: f64 = 3.0;
/// The border of a cropped figure: a tenth of an inch.
const CROP_BORDER: f64 = 7.2;
/// Moving an axes changes its ticks, and so the room that it needs; this many rounds settle that.
const ROUNDS: usize = 4;

pub struct Page<'a> {
    pub bounds: Rect,
    pub title: Option<Label>,
    pub frames: Vec<Frame<'a>>,
}

/// How the figure's width or height is divided.
#[derive(Clone, Copy, PartialEq)]
struct Tracks {
    length: f64,
    before: f64,
    after: f64,
    gap: f64,
    /// Labels may pass the figure's edges, because the page is cut to fit afterwards.
    open: bool,
}

impl Tracks {
    /// The division that the user asked for, into `count` tracks.
    fn asked(figure: &Figure, way: usize, count: f64) -> Self {
        let length = figure.size[way];
        match figure.spacing {
            Spacing::Tight(pad) => Self { length, before: pad, after: pad, gap: pad, open: false },
            Spacing::Fractions { left, right, bottom, top, wspace, hspace } => {
                let (start, end, space) = [(left, right, wspace), (1.0 - top, 1.0 - bottom, hspace)][way];
                let track = length * (end - start) / (count + space * (count - 1.0));
                Self {
                    length,
                    before: length * start,
                    after: length * (1.0 - end),
                    gap: track * space,
                    open: figure.crop,
                }
            }
        }
    }

    /// From the start of one track to the start of the next.
    fn pitch(&self, span: Span) -> f64 {
        (self.length - self.before - self.after + self.gap) / f64::from(span.count)
    }

    fn ends(&self, span: Span) -> (f64, f64) {
        let start = self.before + self.pitch(span) * f64::from(span.start);
        (start, (self.before + self.pitch(span) * f64::from(span.end) - self.gap).max(start + 1.0))
    }

    /// Widens the margins and the gap for what each frame draws outside its cell.
    fn widened(mut self, frames: &[Frame], way: usize, pad: f64, reserved: f64) -> Self {
        let (before, after, gap) = (self.before, self.after, self.gap);
        let (mut leading, mut trailing, mut count) = (0f64, 0f64, 1);
        for frame in frames {
            let span = frame.axes.cell[way];
            let (start, end) = Self { before, after, gap, ..self }.ends(span);
            let (low, high) = [(frame.bulk.x0, frame.bulk.x1), (frame.bulk.y0, frame.bulk.y1)][way];
            match span.start {
                0 if self.open => {}
                0 => self.before = self.before.max(start - low + pad + reserved),
                _ => leading = leading.max(start - low),
            }
            match span.count - span.end {
                0 if self.open => {}
                0 => self.after = self.after.max(high - end + pad),
                _ => trailing = trailing.max(high - end),
            }
            count = count.max(span.count);
        }
        if leading + trailing > 0.01 {
            self.gap = self.gap.max(leading + trailing + pad);
        }
        // However long the labels are, the axes keep a quarter of the figure.
        let taken = self.before + self.after + self.gap * f64::from(count - 1);
        let keep = (0.75 * self.length).max(before + after + gap * f64::from(count - 1)) / taken;
        if keep < 1.0 {
            return Self { before: self.before * keep, after: self.after * keep, gap: self.gap * keep, ..self };
        }
        self
    }
}

pub fn arrange(figure: &Figure) -> Page<'_> {
    let scales = scale::fit_all(figure);
    let [width, height] = figure.size;
    let top = Point::new(width / 2.0, 0.02 * height);
    let mut title = figure.title.clone().map(|text| Label::new(text, "", top, Horizontal::Center, Vertical::Top));
    let reserved = [0.0, title.as_ref().map_or(0.0, |title| title.bounds.y1)];
    let pad = if let Spacing::Tight(pad) = figure.spacing { pad } else { CLEARANCE };

    let finest = |way: usize| figure.axes.iter().map(|axes| axes.cell[way].count).max().unwrap_or(1);
    let mut tracks = [0, 1].map(|way| Tracks::asked(figure, way, f64::from(finest(way))));
    let place_all = |tracks| figure.axes.iter().map(|axes| place(figure, axes, &scales, tracks)).collect();
    let mut frames: Vec<Frame> = place_all(tracks);
    for _ in 0..ROUNDS {
        let widened = [0, 1].map(|way| tracks[way].widened(&frames, way, pad, reserved[way]));
        if widened == tracks {
            break;
        }
        tracks = widened;
        frames = place_all(tracks);
    }

    if let Some(title) = title.as_mut().filter(|_| figure.crop) {
        let overlap = frames.iter().map(|frame| title.bounds.y1 + pad - frame.bulk.y0).fold(0.0, f64::max);
        title.shift(Vec2::new(0.0, -overlap));
    }
    let drawn =
        frames.iter().map(Frame::bounds).chain(title.iter().map(|title| title.bounds)).reduce(|a, b| a.union(b));
    let bounds = match drawn {
        Some(drawn) if figure.crop => drawn.inflate(CROP_BORDER, CROP_BORDER),
        _ => Rect::new(0.0, 0.0, width, height),
    };
    Page { bounds, title, frames }
}

fn place<'a>(figure: &'a Figure, axes: &'a Axes, scales: &[Scale], tracks: [Tracks; 2]) -> Frame<'a> {
    let [(x0, x1), (y0, y1)] = [0, 1].map(|way| tracks[way].ends(axes.cell[way]));
    let mut rect = Rect::new(x0, y0, x1, y1);
    let scales = [0, 1].map(|way| scales[axes.axis[way].ruler]);
    if let Some(aspect) = axes.aspect {
        let tallness = (aspect * scales[1].span() / scales[0].span()).abs().clamp(1e-4, 1e4);
        let width = rect.width().min(rect.height() / tallness);
        rect = Rect::from_center_size(rect.center(), (width, width * tallness));
    }
    let columns = axes.cell[0];
    let title_room =
        if columns.end - columns.start < columns.count { x1 - x0 + tracks[0].gap - CLEARANCE } else { f64::INFINITY };
    Frame::new(axes, &figure.rulers, View { rect, scales }, title_room)
}
