//! Lays out and draws the figures of the matplotlib face.
//!
//! The face describes a figure as a JSON scene. `scale` finds each axis's limits, `layout` places the axes, `frame`,
//! `artists` and `legend` turn them into shapes, and `canvas`, which alone knows SVG, writes those.
//! Lengths are in points, and y grows downwards.

mod artists;
mod canvas;
mod color;
mod colormap;
mod frame;
mod histogram;
mod layout;
mod legend;
mod scale;
mod scene;
mod text;
mod ticks;

pub use colormap::check_colormap;
pub use histogram::{bin_counts, bin_edges};

use canvas::Canvas;
use scene::Figure;

/// Draws a scene as an SVG document.
pub fn render_svg(scene_json: &str) -> Result<String, String> {
    let figure = Figure::parse(scene_json)?;
    let page = layout::arrange(&figure);
    let mut canvas = Canvas::new(page.bounds, figure.face);
    for frame in &page.frames {
        frame.draw(&mut canvas)?;
    }
    if let Some(title) = &page.title {
        canvas.text(title);
    }
    Ok(canvas.finish())
}

/// The limits that each of a scene's rulers is drawn with, left or bottom first.
pub fn view_limits(scene_json: &str) -> Result<Vec<(f64, f64)>, String> {
    Ok(scale::fit_all(&Figure::parse(scene_json)?).iter().map(|scale| (scale.start, scale.end)).collect())
}

/// Turns a colour, spelled in any of matplotlib's ways, into `#rrggbbaa`.
pub fn parse_color(spec: &str) -> Result<String, String> {
    let color: color::Color = spec.parse()?;
    Ok(format!("{}{:02x}", color.rgb_hex(), color.0[3]))
}
