//! Turns text into outlines, for canvases that cannot leave fonts to a viewer.

use kurbo::{Affine, BezPath, Vec2};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::scene::{Family, Horizontal};
use crate::text::Row;

/// Gives the TrueType file of `sans`, `serif` or `monospace`, with `-bold` after the name for that weight.
pub type FontSource<'a> = &'a dyn Fn(&str) -> Result<&'static [u8], String>;

/// How far oblique letters lean, as DejaVu's own do.
const SLANT: f64 = 0.194;

struct Pen {
    path: BezPath,
    transform: Affine,
}

impl Pen {
    fn at(&self, x: f32, y: f32) -> kurbo::Point {
        self.transform * kurbo::Point::new(x.into(), y.into())
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.at(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.at(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.at(x1, y1), self.at(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.curve_to(self.at(x1, y1), self.at(x2, y2), self.at(x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}

/// A row's outlines, to fill by the non-zero rule, with `align` of its baseline at the origin.
pub fn outlines(row: &Row, family: Family, align: Horizontal, fonts: FontSource) -> Result<BezPath, String> {
    let mut pen = Pen { path: BezPath::new(), transform: Affine::IDENTITY };
    let mut end = 0.0;
    for run in &row.runs {
        let name = ["sans", "serif", "monospace"][family as usize].to_owned() + if run.bold { "-bold" } else { "" };
        let face = Face::parse(fonts(&name)?, 0).map_err(|error| format!("cannot read the font {name}: {error}"))?;
        let unit = run.size / f64::from(face.units_per_em());
        let shape = Affine::new([unit, 0.0, if run.italic { SLANT * unit } else { 0.0 }, -unit, 0.0, 0.0]);
        let kerning = face.tables().kern.and_then(|table| table.subtables.into_iter().next());
        let mut previous = None;
        end = run.at.x;
        for glyph in run.text.chars().map(|character| face.glyph_index(character).unwrap_or(GlyphId(0))) {
            let closer = kerning
                .as_ref()
                .zip(previous.replace(glyph))
                .and_then(|(table, left)| table.glyphs_kerning(left, glyph));
            end += f64::from(closer.unwrap_or(0)) * unit;
            pen.transform = shape.then_translate(Vec2::new(end, run.at.y));
            face.outline_glyph(glyph, &mut pen);
            end += f64::from(face.glyph_hor_advance(glyph).unwrap_or(0)) * unit;
        }
    }
    let width = if row.only_run().is_some() { end } else { row.width };
    Ok(Affine::translate((-align.share() * width, 0.0)) * pen.path)
}
