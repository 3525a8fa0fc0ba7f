//! The kernel's answer to `variables`, and the colours of an array's heat map.

use serde::Deserialize;

#[derive(Deserialize, Default)]
pub struct Variables {
    pub variables: Vec<Variable>,
    pub memory: Memory,
}

#[derive(Deserialize, Default)]
pub struct Memory {
    pub bytes_in_use: u64,
    pub bytes_pooled: u64,
}

#[derive(Deserialize)]
pub struct Variable {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub summary: String,
    pub shape: Option<Vec<i64>>,
    pub dtype: Option<String>,
    pub device: Option<String>,
    pub heat: Option<Heat>,
}

impl Variable {
    /// Whether the heat map, and so its range, leaves values out.
    pub fn is_sampled(&self) -> bool {
        let size: f64 = self.shape.iter().flatten().map(|length| *length as f64).product();
        self.heat.as_ref().is_some_and(|heat| (heat.values.len() as f64) < size)
    }

    /// For an array its shape, dtype and device, and for anything else its summary.
    pub fn details(&self) -> String {
        let Some(shape) = &self.shape else { return self.summary.clone() };
        let sizes: Vec<String> = shape.iter().map(i64::to_string).collect();
        let shape = format!("({}{})", sizes.join(", "), if sizes.len() == 1 { "," } else { "" });
        [Some(shape), self.dtype.clone(), self.device.clone()].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

/// JSON has no NaN or infinity, so those arrive as null.
#[derive(Deserialize)]
pub struct Heat {
    pub rows: u32,
    pub columns: u32,
    values: Vec<Option<f64>>,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

type Colour = [u8; 3];
const ZERO: Colour = [243, 245, 249];
const POSITIVE: Colour = [31, 79, 196];
const NEGATIVE: Colour = [212, 82, 24];
const NOT_FINITE: Colour = [20, 20, 20];

impl Heat {
    /// RGBA pixels. Values of both signs are coloured by sign, around zero.
    pub fn pixels(&self) -> Vec<u8> {
        let (min, max) = (self.min.unwrap_or(0.0), self.max.unwrap_or(0.0));
        let (origin, span) = if min < 0.0 || min == max { (0.0, max.abs().max(min.abs())) } else { (min, max - min) };
        let colour = |value: f64| -> Colour {
            let share = if span > 0.0 { ((value - origin) / span).clamp(-1.0, 1.0) } else { 0.0 };
            let end = if share < 0.0 { NEGATIVE } else { POSITIVE };
            let mix = |from: u8, to: u8| f64::from(from) + (f64::from(to) - f64::from(from)) * share.abs();
            std::array::from_fn(|channel| mix(ZERO[channel], end[channel]).round() as u8)
        };
        self.values.iter().flat_map(|value| value.map_or(NOT_FINITE, colour).into_iter().chain([255])).collect()
    }
}

/// About three significant digits.
pub fn short_number(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e6 {
        format!("{value:.0}")
    } else if (1e-3..1e6).contains(&value.abs()) {
        format!("{value:.*}", (2.0 - value.abs().log10().floor()).max(0.0) as usize)
    } else {
        format!("{value:.2e}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heat_map_shows_sign_size_and_gaps() {
        let values = vec![Some(-2.0), Some(0.0), Some(2.0), None];
        let pixels = Heat { rows: 1, columns: 4, values, min: Some(-2.0), max: Some(2.0) }.pixels();
        let colours: Vec<&[u8]> = pixels.chunks(4).map(|pixel| &pixel[..3]).collect();
        assert_eq!(colours, [NEGATIVE, ZERO, POSITIVE, NOT_FINITE]);
    }

    #[test]
    fn numbers_are_short() {
        assert_eq!([255.0, -0.012345, 12.345, 1.5e-7].map(short_number), ["255", "-0.0123", "12.3", "1.50e-7"]);
    }
}
