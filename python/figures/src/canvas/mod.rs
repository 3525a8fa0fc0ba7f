//! What figures are drawn on: an SVG or PDF document, or pixels.

mod glyphs;
mod hatch;
mod pdf;
mod raster;
mod svg;

pub use glyphs::FontSource;
use kurbo::{Affine, BezPath, Point, Rect};
pub use pdf::Pdf;
pub use raster::{Raster, coverage};
pub use svg::Svg;

use crate::color::Color;
use crate::scene::{Horizontal, Paint, Text};
use crate::text::Row;

/// Shapes are filled by the even-odd rule.
pub trait Canvas {
    fn path(&mut self, path: &BezPath, paint: &Paint);

    /// Draws one path, moved to each of the places.
    fn repeat(&mut self, path: &BezPath, paint: &Paint, places: &[Point]) {
        places.iter().for_each(|at| self.path(&(Affine::translate(at.to_vec2()) * path), paint));
    }

    /// Draws a row so that `align` of its baseline is at the origin of `transform`.
    fn text(&mut self, row: &Row, style: &Text, transform: Affine, align: Horizontal);

    /// Stretches pixels over a box.
    fn image(&mut self, pixels: &Pixels, rect: Rect, smooth: bool) -> Result<(), String>;

    /// Cuts off what follows at a box, or stops doing so.
    fn clip(&mut self, rect: Option<Rect>);

    /// All that can be seen, after clipping.
    fn window(&self) -> Rect;

    /// Pixels to a point, if it has pixels.
    fn zoom(&self) -> Option<f64>;
}

/// Pixels to a point for what a vector canvas embeds as an image, which suits dense screens.
const EMBEDDED_ZOOM: f64 = 2.0;
/// That drops where an image would need more pixels than this on a side.
const LONGEST_SIDE: f64 = 2048.0;

/// The box and the zoom for an image of all that a canvas shows. On pixels, it lines up with them.
pub fn backing(canvas: &dyn Canvas) -> (Rect, f64) {
    let window = canvas.window();
    (window, canvas.zoom().unwrap_or(EMBEDDED_ZOOM.min(LONGEST_SIDE / window.size().max_side())))
}

/// Rows of colours, from the top.
pub struct Pixels {
    pub width: u32,
    pub height: u32,
    pub colors: Vec<Color>,
}

impl Pixels {
    pub fn to_png(&self, dpi: Option<f64>) -> Result<Vec<u8>, String> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        let per_metre = dpi.map(|dpi| (dpi / 0.0254).round() as u32);
        encoder.set_pixel_dims(per_metre.map(|dots| png::PixelDimensions {
            xppu: dots,
            yppu: dots,
            unit: png::Unit::Meter,
        }));
        let bytes: Vec<[u8; 4]> = self.colors.iter().map(|color| color.0).collect();
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(bytes.as_flattened()).and_then(|()| writer.finish()));
        written.map_err(|error| format!("cannot encode an image: {error}"))?;
        Ok(file)
    }
}
