//! Colours, and their names in CSS.

use serde::Deserialize;

/// Red, green, blue and straight alpha. A scene gives each from 0 to 1.
#[derive(Deserialize, Clone, Copy, PartialEq, Default, Debug)]
#[serde(from = "[f64; 4]")]
pub struct Color(pub [u8; 4]);

impl From<[f64; 4]> for Color {
    fn from(channels: [f64; 4]) -> Self {
        Self(channels.map(|channel| (channel * 255.0).round() as u8))
    }
}

impl Color {
    pub const CLEAR: Self = Self([0; 4]);

    pub fn alpha(self) -> f64 {
        f64::from(self.0[3]) / 255.0
    }

    pub fn is_clear(self) -> bool {
        self.0[3] == 0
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

/// The channels of a CSS colour, such as `steelblue` or `#f008`.
pub fn parse_color(spec: &str) -> Option<[u8; 4]> {
    Some(::color::parse_color(spec).ok()?.to_alpha_color::<::color::Srgb>().to_rgba8().to_u8_array())
}
