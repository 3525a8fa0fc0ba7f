//! What a figure holds, as the face sends it. A pair indexed by direction has x first.

use base64::prelude::*;
use serde::Deserialize;

use crate::color::Color;
use crate::colormap::Colormap;

/// Numbers sent as base64 of little-endian float64: JSON has no NaN, and Python need not visit each one.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Samples(Vec<f64>);

impl TryFrom<String> for Samples {
    type Error = String;

    fn try_from(encoded: String) -> Result<Self, String> {
        let bytes = BASE64_STANDARD.decode(encoded).map_err(|error| error.to_string())?;
        Self::from_bytes(&bytes)
    }
}

impl Samples {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        match bytes.as_chunks() {
            (words, []) => Ok(Self(words.iter().copied().map(f64::from_le_bytes).collect())),
            _ => Err(format!("{} bytes are not a whole number of float64 values", bytes.len())),
        }
    }
}

impl std::ops::Deref for Samples {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Figure {
    pub size: [f64; 2],
    pub face: Color,
    pub title: Option<Text>,
    pub spacing: Spacing,
    /// Trim the page to what is drawn on it.
    pub crop: bool,
    pub rulers: Vec<Ruler>,
    pub axes: Vec<Axes>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Spacing {
    /// As little as the labels need, plus this many points.
    Tight(f64),
    /// Edges as fractions of the figure and gaps as fractions of an axes, widened where labels need it.
    Fractions { left: f64, right: f64, bottom: f64, top: f64, wspace: f64, hspace: f64 },
}

/// The limits and ticks of an axis. Shared axes name the same ruler.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Ruler {
    pub log: bool,
    /// Fitted to the data when absent.
    pub limits: Option<[f64; 2]>,
    /// Whether fitted limits run from high to low.
    pub inverted: bool,
    pub ticks: Option<Vec<f64>>,
    pub labels: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Axes {
    /// The columns and the rows that it covers.
    pub cell: [Span; 2],
    pub axis: [Axis; 2],
    pub title: Option<Text>,
    pub face: Color,
    /// False hides the face, spines, ticks, grid and axis labels.
    pub framed: bool,
    /// Left, top, right, bottom.
    pub spines: [bool; 4],
    /// The length of a unit of y over that of a unit of x.
    pub aspect: Option<f64>,
    /// In drawing order.
    pub artists: Vec<Artist>,
    /// How many of the artists lie under the grid.
    pub under_grid: usize,
    pub legend: Option<Legend>,
}

/// Tracks `start..end` of a grid that has `count` of them.
#[derive(Deserialize, Clone, Copy)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    pub count: u32,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Axis {
    pub ruler: usize,
    pub hidden: bool,
    /// Drawn on the right or the top.
    pub opposite: bool,
    pub label: Option<Text>,
    /// The style of tick labels, which are left out when it is absent.
    pub tick_text: Option<Text>,
    pub major_grid: Option<Stroke>,
    pub minor_grid: Option<Stroke>,
}

#[derive(Deserialize, Clone, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Text {
    pub text: String,
    pub size: f64,
    pub color: Color,
    pub bold: bool,
    pub italic: bool,
    /// Degrees anticlockwise. This and the alignments default to what suits the text's role.
    pub rotation: Option<f64>,
    pub ha: Option<Horizontal>,
    pub va: Option<Vertical>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Horizontal {
    Left,
    Center,
    Right,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Vertical {
    Top,
    Center,
    Baseline,
    Bottom,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    pub color: Color,
    pub width: f64,
    #[serde(default)]
    pub dash: Dash,
}

#[derive(Deserialize, Clone, Copy, Default)]
#[serde(rename_all = "snake_case")]
pub enum Dash {
    #[default]
    Solid,
    Dashed,
    Dashdot,
    Dotted,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    pub shape: Shape,
    pub size: f64,
    pub face: Color,
    pub edge: Stroke,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Point,
    Circle,
    Square,
    Diamond,
    ThinDiamond,
    Up,
    Down,
    Left,
    Right,
    Pentagon,
    Hexagon,
    Star,
    Plus,
    Cross,
    Upright,
    Level,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Artist {
    Line(Line),
    Scatter(Scatter),
    Bars(Bars),
    Image(Image),
    Note(Note),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    pub points: [Samples; 2],
    /// Whether each coordinate is a fraction of the axes instead of data.
    pub fractional: [bool; 2],
    pub stroke: Option<Stroke>,
    pub marker: Option<Marker>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scatter {
    pub points: [Samples; 2],
    pub shape: Shape,
    /// In square points: one for all, or one each.
    pub areas: Samples,
    pub faces: Fills,
    /// The face's colour when absent.
    pub edge: Option<Color>,
    pub edge_width: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Fills {
    /// Repeated as often as needed.
    Listed(Vec<Color>),
    Mapped {
        values: Samples,
        norm: Norm,
        alpha: f64,
    },
}

/// How numbers become colours. A missing end comes from the data.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Norm {
    pub colormap: Colormap,
    pub vmin: Option<f64>,
    pub vmax: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bars {
    /// Each bar's low and high edge across its length.
    pub sides: [Samples; 2],
    pub bases: Samples,
    pub tips: Samples,
    pub horizontal: bool,
    pub faces: Fills,
    pub edge: Option<Stroke>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Image {
    pub values: Samples,
    /// Rows, columns and channels (1, 3 or 4).
    pub shape: [u32; 3],
    /// For one channel.
    pub norm: Norm,
    /// For three or four channels: the value of full intensity.
    pub full: f64,
    /// The outer edges of the first and last column, and of the first and last row.
    pub edges: [[f64; 2]; 2],
    /// Decided by the magnification when absent.
    pub smooth: Option<bool>,
    pub alpha: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub at: [Samples; 2],
    pub fractional: bool,
    pub text: Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Legend {
    pub entries: Vec<LegendEntry>,
    pub title: Option<String>,
    pub size: f64,
    pub columns: usize,
    pub framed: bool,
    /// Fractions of the free room, from the top left. When absent, the place that hides least.
    pub place: Option<[f64; 2]>,
    /// A point to hang from instead of the axes' box, in fractions of the axes from the bottom left.
    pub anchor: Option<[f64; 2]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LegendEntry {
    pub label: String,
    pub stroke: Option<Stroke>,
    pub marker: Option<Marker>,
    /// A filled swatch, which the stroke then outlines.
    pub patch: Option<Color>,
}

/// matplotlib's own bound, 2^16 dots at 72 to the inch.
const LARGEST_SIDE: f64 = 65536.0;

impl Figure {
    /// Reads a scene and checks what drawing relies on.
    pub fn parse(json: &str) -> Result<Self, String> {
        let figure: Self = serde_json::from_str(json).map_err(|error| format!("invalid figure: {error}"))?;
        if !figure.size.iter().all(|side| *side > 0.0 && *side <= LARGEST_SIDE) {
            return Err(format!("a figure's sides must be above 0 and at most {LARGEST_SIDE} points"));
        }
        for axes in &figure.axes {
            if axes.axis.iter().any(|axis| axis.ruler >= figure.rulers.len()) {
                return Err("an axis names a ruler that the figure lacks".into());
            }
            if axes.cell.iter().any(|span| span.start >= span.end || span.end > span.count) {
                return Err("an axes lies outside its grid".into());
            }
            axes.artists.iter().try_for_each(Artist::check)?;
        }
        Ok(figure)
    }
}

impl Artist {
    fn check(&self) -> Result<(), String> {
        match self {
            Self::Line(Line { points: [x, y], .. })
            | Self::Scatter(Scatter { points: [x, y], .. })
            | Self::Note(Note { at: [x, y], .. })
                if x.len() != y.len() =>
            {
                Err(format!("x and y must have the same length, but have {} and {}", x.len(), y.len()))
            }
            Self::Bars(Bars { sides: [low, high], bases, tips, .. })
                if [low, high, bases].iter().any(|edges| edges.len() != tips.len()) =>
            {
                Err("every bar needs four edges".into())
            }
            Self::Image(Image { values, shape, .. })
                if !matches!(shape[2], 1 | 3 | 4)
                    || values.is_empty()
                    || shape.iter().map(|&side| u128::from(side)).product::<u128>() != values.len() as u128 =>
            {
                Err(format!("{} values do not make an image of shape {shape:?}", values.len()))
            }
            _ => Ok(()),
        }
    }
}
