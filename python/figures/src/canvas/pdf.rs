//! Writes shapes, text and pixels as a PDF of one page. Text becomes outlines, so the file needs no fonts.

use std::collections::BTreeSet;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use kurbo::{Affine, BezPath, PathEl, Point, QuadBez, Rect, Shape};
use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Filter, Name, Ref};

use super::{Canvas, FontSource, Pixels, glyphs, hatch};
use crate::color::Color;
use crate::scene::{Cap, Horizontal, Paint, Stroke, Text};
use crate::text::Row;

/// The catalogue, the tree of pages, the page and its content. Each image then takes two numbers, for it and its mask.
const FIXED_OBJECTS: i32 = 4;

pub struct Pdf<'a> {
    file: pdf_writer::Pdf,
    content: Content,
    bounds: Rect,
    clip: Option<Rect>,
    /// The pairs of a fill's and a stroke's alpha that are in use.
    alphas: BTreeSet<[u8; 2]>,
    images: Vec<Ref>,
    fonts: FontSource<'a>,
    failure: Option<String>,
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a Vec accepts any write")
}

fn alphas_name([fill, stroke]: [u8; 2]) -> String {
    format!("A{fill}_{stroke}")
}

fn unit(channel: u8) -> f32 {
    f32::from(channel) / 255.0
}

impl<'a> Pdf<'a> {
    pub fn new(bounds: Rect, fonts: FontSource<'a>) -> Self {
        let mut content = Content::new();
        content.transform([1.0, 0.0, 0.0, -1.0, -bounds.x0 as f32, bounds.y1 as f32]);
        let (clip, alphas, images, failure) = Default::default();
        Self { file: pdf_writer::Pdf::new(), content, bounds, clip, alphas, images, fonts, failure }
    }

    pub fn finish(mut self) -> Result<Vec<u8>, String> {
        self.clip(None);
        let [catalog, pages, page, content] = [1, 2, 3, FIXED_OBJECTS].map(Ref::new);
        self.file.catalog(catalog).pages(pages);
        self.file.pages(pages).kids([page]).count(1);
        {
            let sheet = pdf_writer::Rect::new(0.0, 0.0, self.bounds.width() as f32, self.bounds.height() as f32);
            let mut page = self.file.page(page);
            let mut resources = page.parent(pages).media_box(sheet).contents(content).resources();
            let mut states = resources.ext_g_states();
            for &alphas in &self.alphas {
                let mut state = states.insert(Name(alphas_name(alphas).as_bytes())).dict();
                state.pair(Name(b"ca"), unit(alphas[0])).pair(Name(b"CA"), unit(alphas[1]));
            }
            drop(states);
            let mut objects = resources.x_objects();
            for image in &self.images {
                objects.pair(Name(format!("I{}", image.get()).as_bytes()), *image);
            }
        }
        self.file.stream(content, &deflated(&self.content.finish())).filter(Filter::FlateDecode);
        self.failure.map_or(Ok(self.file.finish()), Err)
    }

    fn inks(&mut self, Color(fill): Color, Color(stroke): Color) {
        let alphas = [fill[3], stroke[3]];
        self.alphas.insert(alphas);
        self.content.set_parameters(Name(alphas_name(alphas).as_bytes()));
        self.content.set_fill_rgb(unit(fill[0]), unit(fill[1]), unit(fill[2]));
        self.content.set_stroke_rgb(unit(stroke[0]), unit(stroke[1]), unit(stroke[2]));
    }

    fn trace(&mut self, path: &BezPath) {
        let short = |at: Point| [at.x, at.y].map(|length| (length * 100.0).round() as f32 / 100.0);
        let mut last = Point::ZERO;
        for element in path.elements() {
            let mut curve = |points: [Point; 3]| {
                let [[x1, y1], [x2, y2], [x, y]] = points.map(short);
                self.content.cubic_to(x1, y1, x2, y2, x, y);
            };
            match *element {
                PathEl::CurveTo(first, second, to) => curve([first, second, to]),
                PathEl::QuadTo(control, to) => {
                    let cubic = QuadBez::new(last, control, to).raise();
                    curve([cubic.p1, cubic.p2, to]);
                }
                PathEl::MoveTo(to) => _ = self.content.move_to(short(to)[0], short(to)[1]),
                PathEl::LineTo(to) => _ = self.content.line_to(short(to)[0], short(to)[1]),
                PathEl::ClosePath => _ = self.content.close_path(),
            }
            last = element.end_point().unwrap_or(last);
        }
    }

    fn hatch(&mut self, path: &BezPath, pattern: &str, color: Color) {
        let (covered, tile) = (path.bounding_box().intersect(self.window()), hatch::tile(pattern));
        let tiles = |low: f64, high: f64| (low / hatch::TILE).floor() as i32..(high / hatch::TILE).ceil() as i32;
        self.content.save_state();
        self.trace(path);
        self.content.clip_even_odd().end_path();
        for row in tiles(covered.y0, covered.y1) {
            for column in tiles(covered.x0, covered.x1) {
                let ([x, y], side) = ([column, row].map(|count| count as f32 * hatch::TILE as f32), hatch::TILE as f32);
                self.content.save_state().transform([1.0, 0.0, 0.0, 1.0, x, y]);
                self.content.rect(0.0, 0.0, side, side).clip_nonzero().end_path();
                self.path(&tile, &(&Stroke { color, width: 1.0, ..Stroke::default() }).into());
                self.content.restore_state();
            }
        }
        self.content.restore_state();
    }
}

impl Canvas for Pdf<'_> {
    fn path(&mut self, path: &BezPath, paint: &Paint) {
        if path.elements().is_empty() || !path.is_finite() {
            return;
        }
        let edge = &paint.edge;
        self.inks(paint.face, edge.color);
        if edge.shows() {
            let cap = match edge.cap {
                Cap::Butt => LineCapStyle::ButtCap,
                Cap::Round => LineCapStyle::RoundCap,
                Cap::Projecting => LineCapStyle::ProjectingSquareCap,
            };
            let join = if edge.sharp { LineJoinStyle::MiterJoin } else { LineJoinStyle::RoundJoin };
            let dashes = edge.dashes.iter().map(|length| (length * edge.width) as f32);
            self.content.set_line_width(edge.width as f32).set_line_cap(cap).set_line_join(join);
            self.content.set_dash_pattern(dashes, (edge.phase * edge.width) as f32);
        }
        self.trace(path);
        match (paint.face.is_clear(), edge.shows()) {
            (false, true) => self.content.fill_even_odd_and_stroke(),
            (false, false) => self.content.fill_even_odd(),
            (true, true) => self.content.stroke(),
            (true, false) => self.content.end_path(),
        };
        if let Some((pattern, color)) = &paint.hatch {
            self.hatch(path, pattern, *color);
        }
    }

    fn text(&mut self, row: &Row, style: &Text, transform: Affine, align: Horizontal) {
        match glyphs::outlines(row, style.family, align, self.fonts) {
            Ok(outlines) if outlines.elements().is_empty() => {}
            Ok(outlines) => {
                self.inks(style.color, style.color);
                self.trace(&(transform * outlines));
                self.content.fill_nonzero();
            }
            Err(message) => self.failure = Some(message),
        }
    }

    fn image(&mut self, pixels: &Pixels, rect: Rect, smooth: bool) -> Result<(), String> {
        let [image, mask] = [1, 2].map(|step| Ref::new(FIXED_OBJECTS + 2 * self.images.len() as i32 + step));
        for (id, channels, space) in [(image, 0..3, "DeviceRGB"), (mask, 3..4, "DeviceGray")] {
            let levels: Vec<u8> = pixels.colors.iter().flat_map(|color| &color.0[channels.clone()]).copied().collect();
            let packed = deflated(&levels);
            let mut object = self.file.image_xobject(id, &packed);
            object.width(pixels.width as i32).height(pixels.height as i32).bits_per_component(8).interpolate(smooth);
            object.color_space_name(Name(space.as_bytes())).filter(Filter::FlateDecode);
            if id == image {
                object.s_mask(mask);
            }
        }
        self.images.push(image);
        self.inks(Color([255; 4]), Color([255; 4]));
        let placement = [rect.width(), 0.0, 0.0, -rect.height(), rect.x0, rect.y1].map(|entry| entry as f32);
        self.content.save_state().transform(placement).x_object(Name(format!("I{}", image.get()).as_bytes()));
        self.content.restore_state();
        Ok(())
    }

    fn clip(&mut self, rect: Option<Rect>) {
        if std::mem::replace(&mut self.clip, rect).is_some() {
            self.content.restore_state();
        }
        if let Some(rect) = rect {
            self.content.save_state();
            self.trace(&rect.to_path(0.0));
            self.content.clip_nonzero().end_path();
        }
    }

    fn window(&self) -> Rect {
        self.clip.map_or(self.bounds, |clip| clip.intersect(self.bounds))
    }

    fn zoom(&self) -> Option<f64> {
        None
    }
}
