//! Colour maps, under matplotlib's names.
//!
//! The colours come from the colorous crate: viridis and its kin are by Stéfan van der Walt, Nathaniel Smith and
//! Eric Firing, and the ColorBrewer schemes are by Cynthia Brewer.

use serde::Deserialize;

use crate::color::Color;
use crate::scale::Extent;
use crate::scene::{Fills, Norm};

enum Source {
    Gradient(colorous::Gradient),
    Listed(&'static [colorous::Color]),
    /// Red, green and blue at a position in 0..=1; they are clipped afterwards.
    Formula(fn(f64) -> [f64; 3]),
}

use Source::{Formula, Gradient, Listed};

const SOURCES: &[(&str, Source)] = &[
    ("viridis", Gradient(colorous::VIRIDIS)),
    ("plasma", Gradient(colorous::PLASMA)),
    ("inferno", Gradient(colorous::INFERNO)),
    ("magma", Gradient(colorous::MAGMA)),
    ("cividis", Gradient(colorous::CIVIDIS)),
    ("turbo", Gradient(colorous::TURBO)),
    ("gray", Formula(|t| [t; 3])),
    ("grey", Formula(|t| [t; 3])),
    ("binary", Formula(|t| [1.0 - t; 3])),
    ("hot", Formula(|t| [t / 0.365, (t - 0.365) / 0.381, (t - 0.746) / 0.254])),
    ("bwr", Formula(|t| [2.0 * t, 1.0 - (2.0 * t - 1.0).abs(), 2.0 - 2.0 * t])),
    ("Greys", Gradient(colorous::GREYS)),
    ("Reds", Gradient(colorous::REDS)),
    ("Blues", Gradient(colorous::BLUES)),
    ("Greens", Gradient(colorous::GREENS)),
    ("Oranges", Gradient(colorous::ORANGES)),
    ("Purples", Gradient(colorous::PURPLES)),
    ("YlGnBu", Gradient(colorous::YELLOW_GREEN_BLUE)),
    ("YlOrRd", Gradient(colorous::YELLOW_ORANGE_RED)),
    ("RdBu", Gradient(colorous::RED_BLUE)),
    ("RdYlBu", Gradient(colorous::RED_YELLOW_BLUE)),
    ("RdYlGn", Gradient(colorous::RED_YELLOW_GREEN)),
    ("Spectral", Gradient(colorous::SPECTRAL)),
    ("tab10", Listed(&colorous::CATEGORY10)),
    ("Set1", Listed(&colorous::SET1)),
    ("Set2", Listed(&colorous::SET2)),
    ("Paired", Listed(&colorous::PAIRED)),
];

/// A table of colours, each for an equal part of 0..=1.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Colormap(Vec<Color>);

/// A name's source, and whether it is reversed.
fn find(name: &str) -> Result<(&'static Source, bool), String> {
    let base = name.strip_suffix("_r").unwrap_or(name);
    let (_, source) = SOURCES.iter().find(|(known, _)| *known == base).ok_or_else(|| {
        let names: Vec<_> = SOURCES.iter().map(|(known, _)| *known).collect();
        format!("the colour map {name:?} is not supported; choose from {}, or add _r to one", names.join(", "))
    })?;
    Ok((source, base != name))
}

/// Fails, listing the colour maps, unless `name` is one.
pub fn check_colormap(name: &str) -> Result<(), String> {
    find(name).map(|_| ())
}

impl TryFrom<String> for Colormap {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let (source, reversed) = find(&name)?;
        let positions = (0..=255).map(|level| f64::from(level) / 255.0);
        let mut table: Vec<Color> = match source {
            Gradient(gradient) => positions.map(|t| gradient.eval_continuous(t).into()).collect(),
            Listed(colors) => colors.iter().map(|&color| color.into()).collect(),
            Formula(rgb) => positions.map(rgb).map(|[r, g, b]| Color::from_unit([r, g, b, 1.0])).collect(),
        };
        if reversed {
            table.reverse();
        }
        Ok(Self(table))
    }
}

impl Norm {
    /// A colour for each value; clear where it is not finite.
    pub fn apply(&self, values: &[f64], alpha: f64) -> Vec<Color> {
        let extent: Extent = values.iter().copied().collect();
        let (low, high) = (self.vmin.unwrap_or(extent.low), self.vmax.unwrap_or(extent.high));
        let table = &self.colormap.0;
        let pick = |value: &f64| {
            let position = if high > low { (value - low) / (high - low) } else { 0.0 };
            let index = ((position * table.len() as f64) as usize).min(table.len() - 1);
            if value.is_finite() { table[index].faded(alpha) } else { Color::CLEAR }
        };
        values.iter().map(pick).collect()
    }
}

impl Fills {
    /// The colours of successive shapes, repeating.
    pub fn colors(&self) -> impl Iterator<Item = Color> {
        let colors = match self {
            Self::Listed(colors) => colors.clone(),
            Self::Mapped { values, norm, alpha } => norm.apply(values, *alpha),
        };
        colors.into_iter().cycle()
    }
}
