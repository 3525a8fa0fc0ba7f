//! Lays out and draws the figures of the matplotlib face.
//!
//! The face describes a figure as a `scene`. `layout` places the axes, `frame`, `artists` and `legend` turn them into
//! shapes and text, and a `canvas` writes those as SVG or PDF, or paints them. Lengths are in points, and y grows
//! downwards.

mod artists;
mod camera;
mod canvas;
mod color;
mod contour;
mod frame;
mod layout;
mod legend;
mod limits;
mod scale;
mod scene;
mod schemes;
mod text;
mod ticks;

pub use canvas::FontSource;
pub use color::parse_color;
pub use contour::{Contours, Field};
pub use limits::Reach;
pub use scene::Figure;
pub use schemes::{scheme, scheme_names};
pub use ticks::Rounding;

use canvas::{Pdf, Raster, Svg};

/// Where an axes ended up, and the ticks that it got.
pub struct Placed {
    /// Left, bottom, width and height, as fractions of the figure.
    pub bounds: [f64; 4],
    pub axis: Vec<PlacedAxis>,
}

pub struct PlacedAxis {
    pub limits: (f64, f64),
    /// The major and the minor ticks with their labels. Some lie just out of view.
    pub ticks: [Vec<(f64, String)>; 2],
}

impl Figure {
    pub fn to_svg(&self) -> Result<String, String> {
        let page = layout::arrange(self)?;
        let mut canvas = Svg::new(page.bounds);
        page.draw(&mut canvas)?;
        Ok(canvas.finish())
    }

    pub fn to_png(&self, fonts: FontSource) -> Result<Vec<u8>, String> {
        let page = layout::arrange(self)?;
        let mut canvas = Raster::new(page.bounds, self.dpi / 72.0, Some(fonts))?;
        page.draw(&mut canvas)?;
        canvas.finish()?.to_png(Some(self.dpi))
    }

    pub fn to_pdf(&self, fonts: FontSource) -> Result<Vec<u8>, String> {
        let page = layout::arrange(self)?;
        let mut canvas = Pdf::new(page.bounds, fonts);
        page.draw(&mut canvas)?;
        canvas.finish()
    }

    /// Lays the figure out without drawing it.
    pub fn measure(&self) -> Result<Vec<Placed>, String> {
        Ok(layout::arrange(self)?.frames.iter().map(frame::Frame::placed).collect())
    }
}
