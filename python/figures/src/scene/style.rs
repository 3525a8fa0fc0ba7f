//! How lines, shapes, markers and text look.

use serde::Deserialize;

use crate::color::Color;

#[derive(Deserialize, Clone, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Stroke {
    pub color: Color,
    pub width: f64,
    /// Lengths that are on and off in turn, in widths of the line.
    pub dashes: Vec<f64>,
    /// How far into those the line starts.
    pub phase: f64,
    pub cap: Cap,
    /// Corners are mitred, not rounded.
    pub sharp: bool,
}

#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Cap {
    #[default]
    Butt,
    Round,
    Projecting,
}

impl Stroke {
    pub fn shows(&self) -> bool {
        self.width > 0.0 && self.width.is_finite() && !self.color.is_clear()
    }
}

#[derive(Deserialize, Clone, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub struct Paint {
    pub face: Color,
    pub edge: Stroke,
    /// matplotlib's characters for a pattern, and its colour.
    pub hatch: Option<(String, Color)>,
    /// Not smoothed, so that no seam shows between neighbours.
    pub crisp: bool,
}

impl From<&Stroke> for Paint {
    fn from(edge: &Stroke) -> Self {
        Self { edge: edge.clone(), ..Self::default() }
    }
}

impl From<Color> for Paint {
    fn from(face: Color) -> Self {
        Self { face, ..Self::default() }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    pub shape: Outline,
    pub size: f64,
    pub paint: Paint,
}

/// A marker of size 1 about the origin, with y upwards.
#[derive(Deserialize, Default)]
#[serde(rename_all = "snake_case")]
pub enum Outline {
    #[default]
    None,
    /// With this radius.
    Circle(f64),
    Polygon(Vec<[f64; 2]>),
    /// Lines from the origin.
    Spokes(Vec<[f64; 2]>),
}

#[derive(Deserialize, Clone, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Text {
    pub text: String,
    /// Dollar signs are only dollar signs.
    pub verbatim: bool,
    pub size: f64,
    pub color: Color,
    pub family: Family,
    pub bold: bool,
    pub italic: bool,
    /// Degrees anticlockwise. This and the alignments default to what suits the text's role.
    pub rotation: Option<f64>,
    pub ha: Option<Horizontal>,
    pub va: Option<Vertical>,
    /// Aligned first and turned afterwards.
    pub anchored: bool,
    /// How lines are aligned with each other, if not by `ha`.
    pub lines: Option<Horizontal>,
    pub line_spacing: Option<f64>,
    pub backdrop: Option<Box<Backdrop>>,
}

#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    #[default]
    Sans,
    Serif,
    Monospace,
}

/// A box behind text. Its lengths are in ems.
#[derive(Deserialize, Clone)]
#[serde(deny_unknown_fields)]
pub struct Backdrop {
    pub paint: Paint,
    pub pad: f64,
    pub rounding: f64,
    pub circle: bool,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Horizontal {
    Left,
    Center,
    Right,
}

impl Horizontal {
    /// The part of a width that lies left of the point that it is aligned to.
    pub fn share(self) -> f64 {
        f64::from(self as u8) / 2.0
    }
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Vertical {
    Top,
    Center,
    CenterBaseline,
    Baseline,
    Bottom,
}
