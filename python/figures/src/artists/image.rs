//! Colours and places an array shown as an image.

use crate::canvas::{Canvas, Pixels};
use crate::color::Color;
use crate::scale::View;
use crate::scene::Image;

/// Unless told otherwise, cells at least this many points wide are drawn as crisp squares.
const CRISP_CELL: f64 = 1.0;

pub fn draw(canvas: &mut Canvas, image: &Image, view: &View) -> Result<(), String> {
    if view.scales.iter().any(|scale| scale.log) {
        return Err("an image on a logarithmic axis is not supported".into());
    }
    let [height, width, channels] = image.shape;
    let direct = |pixel: &[f64]| {
        if pixel.iter().any(|channel| channel.is_nan()) {
            return Color::CLEAR;
        }
        let unit = std::array::from_fn(|channel| pixel.get(channel).map_or(1.0, |value| value / image.full));
        Color::from_unit(unit).faded(image.alpha)
    };
    let colors = match channels {
        1 => image.norm.apply(&image.values, image.alpha),
        _ => image.values.chunks(channels as usize).map(direct).collect(),
    };
    let [first, last] = [0, 1].map(|end| view.project(image.edges[0][end], image.edges[1][end]));
    let cell = ((last.x - first.x).abs() / f64::from(width)).max((last.y - first.y).abs() / f64::from(height));
    canvas.image(&Pixels { width, height, colors }, first, last, image.smooth.unwrap_or(cell < CRISP_CELL))
}
