//! The few kinds of things that every plot is made of. Lists of colours and sizes repeat as often as needed.

use serde::Deserialize;

use super::{Colors, Marker, Outline, Paint, Samples, Stroke, Text};

#[derive(Deserialize)]
pub struct Layer {
    pub artist: Artist,
    /// Cut off at the axes' box.
    pub clipped: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Artist {
    Line(Line),
    Scatter(Scatter),
    Paths(Paths),
    Arrows(Arrows),
    Image(Image),
    Note(Box<Note>),
}

/// What a coordinate measures.
#[derive(Deserialize, Clone, Copy, Default, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Space {
    #[default]
    Data,
    /// Fractions of the axes.
    Axes,
    /// Fractions of the figure.
    Figure,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Points {
    pub x: Samples,
    pub y: Samples,
    pub z: Samples,
    pub space: [Space; 2],
    /// Points to the right and upwards.
    pub shift: [f64; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    pub points: Points,
    pub stroke: Option<Stroke>,
    pub marker: Option<Marker>,
    /// It goes on for ever in both directions.
    #[serde(default)]
    pub endless: bool,
}

/// The colours and widths of many shapes, with what they share in `paint`.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Inks {
    pub faces: Colors,
    pub edges: Colors,
    pub widths: Samples,
    pub paint: Paint,
}

impl Inks {
    pub fn paint(&self, index: usize) -> Paint {
        let mut paint = self.paint.clone();
        paint.face = self.faces.cycled(index);
        (paint.edge.color, paint.edge.width) = (self.edges.cycled(index), self.widths.cycled(index));
        paint
    }
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Scatter {
    pub points: Points,
    pub shape: Outline,
    /// In square points.
    pub areas: Samples,
    pub inks: Inks,
    /// In three dimensions, farther markers are fainter.
    pub fades: bool,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Paths {
    pub points: Points,
    /// Where each path's points end.
    pub ends: Samples,
    /// matplotlib's code for each point, if the paths are more than runs of straight lines.
    pub codes: Samples,
    pub closed: bool,
    /// Lines break where these notes lie across them.
    pub gaps: Vec<Note>,
    pub inks: Inks,
}

/// A field of arrows. Lengths of heads are in widths of the shaft.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Arrows {
    pub points: Points,
    pub u: Samples,
    pub v: Samples,
    /// An arrow points from (x, y) to (x + u, y + v) in the data, and not at the angle of (u, v) on the page.
    pub follows_data: bool,
    /// The size of (u, v) that makes one `length_unit`. Chosen to suit the data when absent.
    pub scale: Option<f64>,
    pub length_unit: Unit,
    pub width: Option<f64>,
    pub width_unit: Unit,
    /// The head's width, its length, and its length along the shaft.
    pub head: [f64; 3],
    /// The part of an arrow that lies behind its point.
    pub pivot: f64,
    pub inks: Inks,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Width,
    Height,
    Inches,
    Dots,
    X,
    Y,
    Xy,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Image {
    pub colors: Colors,
    /// Columns and rows.
    pub size: [u32; 2],
    /// The edges of every column and row, or only the outer two if they are evenly spaced.
    pub edges: [Samples; 2],
    /// Decided by the magnification when absent.
    pub smooth: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub at: Points,
    pub text: Text,
    /// The point that it is about. The note is left out when that is not in view.
    pub subject: Option<Points>,
    pub pointer: Option<Pointer>,

    /// Turn the text to lie along the direction to this point.
    pub towards: Option<Points>,
}

/// An arrow from a note.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pointer {
    pub to: Points,
    pub paint: Paint,
    /// At the note, and at the target.
    pub heads: [Head; 2],
    /// The length of a head, and half its width.
    pub head: [f64; 2],
    /// Drawn as one outline with a shaft this wide, not as a line.
    pub body: Option<f64>,
    /// What is left off each end: points, and a fraction of the length.
    pub gaps: [f64; 2],
    pub shrink: f64,
    /// How far the middle bulges, as a fraction of the length.
    pub bend: f64,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Head {
    None,
    Open,
    Filled,
    Bar,
}

impl Points {
    fn check(&self) -> Result<(), String> {
        let (x, y, z) = (self.x.len(), self.y.len(), self.z.len());
        if x != y || (z != 0 && z != x) {
            return Err(format!("x and y must have the same length, but have {x} and {y}"));
        }
        Ok(())
    }
}

impl Artist {
    pub(super) fn check(&self) -> Result<(), String> {
        match self {
            Self::Line(Line { points, .. }) | Self::Scatter(Scatter { points, .. }) => points.check(),
            Self::Paths(Paths { points, ends, codes, gaps, .. }) => {
                gaps.iter().try_for_each(Note::check)?;
                let count = points.x.len();
                if !ends.is_sorted() || ends.last().is_some_and(|&end| end > count as f64) {
                    return Err("paths must end in order, within their points".into());
                }
                if !codes.is_empty() && codes.len() != count {
                    return Err(format!("a path has {count} points but {} codes", codes.len()));
                }
                points.check()
            }
            Self::Arrows(Arrows { points, u, v, .. }) if u.len() != points.x.len() || v.len() != u.len() => {
                Err("every arrow needs x, y, u and v".into())
            }
            Self::Arrows(arrows) => arrows.points.check(),
            Self::Image(Image { colors, size, edges, .. }) => {
                let edged = |way: usize| [2, size[way] as usize + 1].contains(&edges[way].len());
                let whole = !colors.is_empty() && u64::from(size[0]) * u64::from(size[1]) == colors.len() as u64;
                if whole && edged(0) && edged(1) { Ok(()) } else { Err("an image's parts differ in size".into()) }
            }
            Self::Note(note) => note.check(),
        }
    }
}

impl Note {
    fn check(&self) -> Result<(), String> {
        let others = self.subject.iter().chain(&self.towards).chain(self.pointer.iter().map(|arrow| &arrow.to));
        others.chain([&self.at]).try_for_each(Points::check)
    }
}
