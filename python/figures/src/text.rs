//! Measures and places text without reading a font.

use kurbo::{Affine, Point, Rect, Vec2};

use crate::scene::{Horizontal, Text, Vertical};

/// Verdana is nearly as wide as DejaVu Sans, and the usual fallbacks are narrower, so measured text fits.
pub const FONT_FAMILY: &str = "'DejaVu Sans', Verdana, sans-serif";
/// These four are in ems.
pub const ASCENT: f64 = 0.76;
pub const DESCENT: f64 = 0.21;
pub const LINE_PITCH: f64 = 1.2;
pub const EXPONENT_SIZE: f64 = 0.7;

/// The advances of printable ASCII in DejaVu Sans, in hundredths of an em.
const ADVANCES: [u8; 95] = [
    32, 40, 46, 84, 64, 95, 78, 27, 39, 39, 50, 84, 32, 36, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 34, 34, 84,
    84, 84, 53, 100, 68, 69, 70, 77, 63, 58, 77, 75, 29, 29, 66, 56, 86, 75, 79, 60, 79, 69, 63, 61, 73, 68, 99, 69,
    61, 69, 39, 34, 39, 84, 50, 50, 61, 63, 55, 63, 62, 35, 63, 63, 28, 28, 58, 28, 97, 63, 61, 63, 63, 41, 52, 39, 63,
    59, 82, 59, 59, 52, 64, 34, 64, 84,
];

/// The width of a line of text, in ems.
pub fn width(line: &str) -> f64 {
    let advance = |character: char| match character {
        ' '..='~' => f64::from(ADVANCES[character as usize - 32]) / 100.0,
        '−' | '×' => 0.84,
        '\u{2e80}'.. => 1.0,
        _ => 0.66,
    };
    line.chars().map(advance).sum()
}

/// Text with its place on the page.
pub struct Label {
    pub style: Text,
    /// Raised after the text.
    pub exponent: String,
    /// The point on the first baseline that lines are aligned to, and turned about.
    pub origin: Point,
    pub align: Horizontal,
    pub rotation: f64,
    pub bounds: Rect,
}

impl Label {
    /// Aligns the box around the turned text with `at`. The text's own alignments win over those given.
    pub fn new(style: Text, exponent: &str, at: Point, ha: Horizontal, va: Vertical) -> Self {
        let (align, rotation) = (style.ha.unwrap_or(ha), style.rotation.unwrap_or(0.0));
        let widest = style.text.split('\n').map(width).fold(0.0, f64::max) + width(exponent) * EXPONENT_SIZE;
        let length = widest * style.size * if style.bold { 1.13 } else { 1.0 };
        let last_baseline = style.text.matches('\n').count() as f64 * LINE_PITCH * style.size;
        let share = match align {
            Horizontal::Left => 0.0,
            Horizontal::Center => 0.5,
            Horizontal::Right => 1.0,
        };
        let ascent = if exponent.is_empty() { ASCENT } else { ASCENT + 0.15 } * style.size;
        let level = Rect::new(-share * length, -ascent, (1.0 - share) * length, last_baseline + DESCENT * style.size);
        let turned = Affine::rotate(-rotation.to_radians()).transform_rect_bbox(level);
        let y = match style.va.unwrap_or(va) {
            Vertical::Top => turned.y0,
            Vertical::Center => turned.center().y,
            Vertical::Baseline => turned.y1 - DESCENT * style.size * rotation.to_radians().cos().abs(),
            Vertical::Bottom => turned.y1,
        };
        let origin = at - Vec2::new(turned.x0 + share * turned.width(), y);
        Self { style, exponent: exponent.to_owned(), origin, align, rotation, bounds: turned + origin.to_vec2() }
    }

    pub fn shift(&mut self, by: Vec2) {
        self.origin += by;
        self.bounds = self.bounds + by;
    }
}
