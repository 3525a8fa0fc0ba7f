//! Colours, and matplotlib's ways of spelling them.

use std::str::FromStr;

use serde::Deserialize;

/// Red, green, blue and straight alpha.
#[derive(Deserialize, Clone, Copy, PartialEq, Debug)]
#[serde(try_from = "String")]
pub struct Color(pub [u8; 4]);

const CYCLE_NAMES: [&str; 10] = ["blue", "orange", "green", "red", "purple", "brown", "pink", "gray", "olive", "cyan"];

impl Color {
    pub const BLACK: Self = Self([0, 0, 0, 255]);
    pub const CLEAR: Self = Self([0; 4]);

    /// From channels in 0..=1, which are clipped to that range.
    pub fn from_unit(channels: [f64; 4]) -> Self {
        Self(channels.map(|channel| (channel * 255.0).round() as u8))
    }

    pub fn alpha(self) -> f64 {
        f64::from(self.0[3]) / 255.0
    }

    pub fn faded(mut self, factor: f64) -> Self {
        self.0[3] = (f64::from(self.0[3]) * factor).round() as u8;
        self
    }

    pub fn rgb_hex(self) -> String {
        let [red, green, blue, _] = self.0;
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::BLACK
    }
}

impl From<colorous::Color> for Color {
    fn from(color: colorous::Color) -> Self {
        Self([color.r, color.g, color.b, 255])
    }
}

impl FromStr for Color {
    type Err = String;

    fn from_str(spec: &str) -> Result<Self, String> {
        let in_cycle = match spec.strip_prefix("tab:") {
            Some(name) => CYCLE_NAMES.iter().position(|known| *known == name.replace("grey", "gray")),
            None => spec.strip_prefix('C').and_then(|index| index.parse().ok()),
        };
        if let Some(index) = in_cycle {
            return Ok(colorous::CATEGORY10[index % CYCLE_NAMES.len()].into());
        }
        if let Ok(level @ 0.0..=1.0) = spec.parse() {
            return Ok(Self::from_unit([level, level, level, 1.0]));
        }
        let css = match spec {
            "b" => "blue",
            "g" => "green",
            "r" => "red",
            "c" => "#00bfbf",
            "m" => "#bf00bf",
            "y" => "#bfbf00",
            "k" => "black",
            "w" => "white",
            "none" | "None" => "transparent",
            other => other,
        };
        let parsed = ::color::parse_color(css).map_err(|_| format!("{spec:?} is not a colour"))?;
        Ok(Self(parsed.to_alpha_color::<::color::Srgb>().to_rgba8().to_u8_array()))
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(spec: String) -> Result<Self, String> {
        spec.parse()
    }
}
