//! What a figure holds, as the face sends it. A list indexed by direction has x first, and one indexed by side has
//! the left or bottom first.

mod artists;
mod packed;
mod style;

pub use artists::*;
pub use packed::*;
use serde::Deserialize;
pub use style::*;

use crate::color::Color;
use crate::scale::Mapping;

/// Left, bottom, width and height, as fractions of another box.
pub type Bounds = [f64; 4];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    pub(crate) size: [f64; 2],
    pub(crate) dpi: f64,
    pub(crate) face: Color,
    pub(crate) captions: Vec<Caption>,
    pub(crate) spacing: Spacing,
    /// Trim the page to what is drawn on it, plus this border.
    pub(crate) crop: Option<f64>,
    pub(crate) axes: Vec<Axes>,
}

/// Text along the figure's edge, which the axes keep clear of.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Caption {
    pub text: Text,
    /// In fractions of the figure.
    pub at: [f64; 2],
    pub side: Side,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Left,
    Top,
    Bottom,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Spacing {
    /// As little as the labels need, plus `pad` around and `gaps` between, inside `bounds`.
    Tight { pad: f64, gaps: [f64; 2], bounds: Bounds },
    /// Edges as fractions of the figure and gaps as fractions of an axes, widened where labels need it.
    Fractions { left: f64, right: f64, bottom: f64, top: f64, wspace: f64, hspace: f64 },
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Axes {
    pub place: Place,
    /// Two, or three with a camera. None for the layer that holds a figure's own text and legends.
    pub axis: Vec<Axis>,
    pub camera: Option<Viewpoint>,
    /// Each with its place in fractions of the axes, and how many points above that it is.
    pub titles: Vec<(Text, [f64; 2], f64)>,
    pub face: Color,
    /// In drawing order.
    pub layers: Vec<Layer>,
    /// How many of the layers lie under the grid, and how many under the spines.
    pub under: [usize; 2],
    pub legends: Vec<Legend>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Place {
    /// The whole figure when absent.
    pub cell: Option<Cell>,
    /// An earlier axes whose box it starts from instead.
    pub inside: Option<usize>,
    /// In turn, each moves the box as if a cell (or else the starting box) shrank to a part of itself.
    pub squeezes: Vec<(Option<Cell>, Bounds)>,
    /// The length of a unit of y over that of a unit of x.
    pub aspect: Option<f64>,
    /// Whether the limits widen to give that aspect. Otherwise the box shrinks.
    pub stretches: bool,
    /// Height over width.
    pub box_aspect: Option<f64>,
    /// Where a shrunken box sits in its room, in fractions from the bottom left.
    pub anchor: [f64; 2],
}

/// The columns, and the rows from the top.
pub type Cell = [Span; 2];

/// Tracks `start..end` of a grid that has `count` of them.
#[derive(Deserialize, Clone, Copy)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    pub count: u32,
    /// The share of the tracks' total length that lies before `start`, and before `end`.
    pub shares: [f64; 2],
}

/// How a 3-D axes is seen. Angles are in degrees.
#[derive(Deserialize, Clone, Copy)]
#[serde(deny_unknown_fields)]
pub struct Viewpoint {
    pub elevation: f64,
    pub azimuth: f64,
    pub roll: f64,
    pub distance: f64,
    pub perspective: bool,
    /// The lengths of the box's sides.
    pub sides: [f64; 3],
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Axis {
    pub mapping: Mapping,
    pub limits: [f64; 2],
    pub hidden: bool,
    pub label: Option<Text>,
    pub label_pad: f64,
    /// A place for the label, in fractions of the axes, instead of beside the ticks.
    pub label_at: Option<[f64; 2]>,
    /// The label goes on the right or the top.
    pub label_opposite: bool,
    /// The major and the minor.
    pub ticks: [TickSet; 2],
    pub notation: Notation,
    /// The two that run along this axis.
    pub spines: [Spine; 2],
    /// In three dimensions, the wall that this axis points through.
    pub pane: Paint,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct TickSet {
    /// Chosen to suit the limits when absent.
    pub values: Option<Samples>,
    /// Written to suit the values when absent.
    pub labels: Option<Vec<String>>,
    /// For minor ticks on a linear axis: the parts to cut each interval into, or 0 for a round number of them.
    pub parts: Option<u32>,
    pub marked: [bool; 2],
    pub labelled: [bool; 2],
    pub stroke: Stroke,
    /// How far a tick reaches inwards and outwards.
    pub reach: [f64; 2],
    pub pad: f64,
    /// The style of each label. The first serves for those that have none.
    pub texts: Vec<Text>,
    pub grid: Option<Stroke>,
}

/// When tick labels share a factor or an offset.
#[derive(Deserialize, Clone, Copy, Default)]
pub struct Notation {
    /// Powers of ten between these two are written out.
    pub powers: [f64; 2],
    pub offset: bool,
    /// A minus is written as a hyphen.
    pub hyphen: bool,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Spine {
    pub stroke: Option<Stroke>,
    pub position: SpinePosition,
}

#[derive(Deserialize, Clone, Copy, Default)]
#[serde(rename_all = "snake_case")]
pub enum SpinePosition {
    #[default]
    Edge,
    Outward(f64),
    Axes(f64),
    Data(f64),
}

/// Lengths are in ems of `text`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Legend {
    pub entries: Vec<LegendEntry>,
    pub title: Option<Text>,
    pub em: f64,
    pub columns: usize,
    pub frame: Paint,
    pub rounded: bool,
    pub shadow: bool,
    /// Spread the columns over the holder's width.
    pub expands: bool,
    /// Fractions of the free room, from the top left. When absent, the place that hides least.
    pub place: Option<[f64; 2]>,
    /// The box that it is placed in, if not the axes'.
    pub holder: Option<(Space, Bounds)>,
    pub border: f64,
    pub inset: f64,
    pub row_gap: f64,
    pub column_gap: f64,
    pub key_length: f64,
    pub key_gap: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LegendEntry {
    pub text: Text,
    pub keys: Vec<Key>,
}

/// A part of what stands for an artist in a legend.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Line(Stroke),
    Upright(Stroke),
    Marker(Marker),
    Swatch(Paint),
}

/// matplotlib's own bound, 2^16 dots at 72 to the inch.
const LARGEST_SIDE: f64 = 65536.0;

impl Figure {
    /// Checks what drawing relies on.
    pub(crate) fn check(&self) -> Result<(), String> {
        if !self.size.iter().all(|side| *side > 0.0 && *side <= LARGEST_SIDE) {
            return Err(format!("a figure's sides must be above 0 and at most {LARGEST_SIDE} points"));
        }
        for (index, axes) in self.axes.iter().enumerate() {
            if axes.axis.len() != 2 + usize::from(axes.camera.is_some()) && !axes.axis.is_empty() {
                return Err("an axes needs an axis for each direction".into());
            }
            if axes.place.cell.iter().flatten().any(|span| span.start >= span.end || span.end > span.count)
                || axes.place.inside.is_some_and(|parent| parent >= index)
            {
                return Err("an axes lies outside its grid".into());
            }
            axes.layers.iter().try_for_each(|layer| layer.artist.check())?;
        }
        Ok(())
    }
}
