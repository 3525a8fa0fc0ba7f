//! Paints shapes, text and images into pixels, with tiny-skia.

use kurbo::{Affine, BezPath, PathEl, Point, Rect, Vec2};
use tiny_skia::{self as skia, FillRule, FilterQuality, IntRect, Pixmap, PixmapPaint, Transform};

use super::{Canvas, FontSource, Pixels, glyphs, hatch};
use crate::color::Color;
use crate::scene::{Cap, Horizontal, Paint, Stroke, Text};
use crate::text::Row;

/// A gibibyte of pixels.
const MOST_PIXELS: f64 = (1 << 28) as f64;
/// Longer paths are not moved onto the grid of pixels.
const LONGEST_SNAPPED: usize = 1024;

pub struct Raster<'a> {
    /// While clipping, only the part that is left open.
    pixmap: Pixmap,
    /// While clipping, the whole, and where the open part belongs in it.
    whole: Option<(Pixmap, IntRect)>,
    clip: Option<Rect>,
    /// The box that is left open has no pixels.
    shut: bool,
    bounds: Rect,
    zoom: f64,
    fonts: Option<FontSource<'a>>,
    failure: Option<String>,
}

fn converted(path: &BezPath, place: impl Fn(Point) -> Point) -> Option<skia::Path> {
    let mut builder = skia::PathBuilder::with_capacity(path.elements().len(), path.elements().len());
    let at = |point: Point| {
        let Point { x, y } = place(point);
        (x as f32, y as f32)
    };
    for element in path.elements() {
        match *element {
            PathEl::MoveTo(to) => builder.move_to(at(to).0, at(to).1),
            PathEl::LineTo(to) => builder.line_to(at(to).0, at(to).1),
            PathEl::QuadTo(control, to) => builder.quad_to(at(control).0, at(control).1, at(to).0, at(to).1),
            PathEl::CurveTo(a, b, to) => builder.cubic_to(at(a).0, at(a).1, at(b).0, at(b).1, at(to).0, at(to).1),
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish()
}

fn solid(Color([red, green, blue, alpha]): Color, smooth: bool) -> skia::Paint<'static> {
    let mut paint = skia::Paint { anti_alias: smooth, ..skia::Paint::default() };
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

fn pen(stroke: &Stroke, zoom: f64) -> skia::Stroke {
    let width = stroke.width * zoom;
    skia::Stroke {
        width: width as f32,
        line_cap: match stroke.cap {
            Cap::Butt => skia::LineCap::Butt,
            Cap::Round => skia::LineCap::Round,
            Cap::Projecting => skia::LineCap::Square,
        },
        line_join: if stroke.sharp { skia::LineJoin::Miter } else { skia::LineJoin::Round },
        dash: skia::StrokeDash::new(
            stroke.dashes.iter().map(|length| (length * width) as f32).collect(),
            (stroke.phase * width) as f32,
        ),
        ..skia::Stroke::default()
    }
}

fn paint_path(pixmap: &mut Pixmap, path: &skia::Path, paint: &Paint, zoom: f64) {
    if !paint.face.is_clear() && path.bounds().width() > 0.0 && path.bounds().height() > 0.0 {
        pixmap.fill_path(path, &solid(paint.face, !paint.crisp), FillRule::EvenOdd, Transform::identity(), None);
    }
    if paint.edge.shows() {
        pixmap.stroke_path(path, &solid(paint.edge.color, true), &pen(&paint.edge, zoom), Transform::identity(), None);
    }
}

/// How much of each pixel a path covers when it is painted about the middle of a square, `2 * radius + 1` wide.
pub fn coverage(path: &BezPath, paint: &Paint, zoom: f64, radius: u32) -> Vec<u8> {
    let Some(mut pixmap) = Pixmap::new(2 * radius + 1, 2 * radius + 1) else { return Vec::new() };
    let middle = Vec2::new(1.0, 1.0) * (f64::from(radius) + 0.5);
    if let Some(path) = converted(path, |point| (point.to_vec2() * zoom + middle).to_point()) {
        paint_path(&mut pixmap, &path, paint, zoom);
    }
    pixmap.pixels().iter().map(|pixel| pixel.alpha()).collect()
}

/// Whether a path has only level and upright lines, which look best on the grid of pixels.
fn is_rectilinear(path: &BezPath) -> bool {
    let straight = |segment| matches!(segment, kurbo::PathSeg::Line(line) if (line.p0.x - line.p1.x).abs().min((line.p0.y - line.p1.y).abs()) < 1e-4);
    path.elements().len() <= LONGEST_SNAPPED && path.segments().all(straight)
}

impl<'a> Raster<'a> {
    pub fn new(bounds: Rect, zoom: f64, fonts: Option<FontSource<'a>>) -> Result<Self, String> {
        let [width, height] = [bounds.width(), bounds.height()].map(|side| (side * zoom + 1e-6).floor().max(1.0));
        let pixmap = (width * height <= MOST_PIXELS).then(|| Pixmap::new(width as u32, height as u32)).flatten();
        let pixmap = pixmap
            .ok_or_else(|| format!("an image of {width} x {height} pixels is too large; the most is 2^28 in all"))?;
        Ok(Self { pixmap, whole: None, clip: None, shut: false, bounds, zoom, fonts, failure: None })
    }

    pub fn finish(mut self) -> Result<Pixels, String> {
        self.clip(None);
        let straight = |pixel: &skia::PremultipliedColorU8| {
            let color = pixel.demultiply();
            Color([color.red(), color.green(), color.blue(), color.alpha()])
        };
        let colors = self.pixmap.pixels().iter().map(straight).collect();
        self.failure.map_or(Ok(Pixels { width: self.pixmap.width(), height: self.pixmap.height(), colors }), Err)
    }

    /// From the page to the pixels that are being painted.
    fn onto_pixels(&self) -> Affine {
        let corner = self.whole.as_ref().map_or(Vec2::ZERO, |(_, open)| Vec2::new(open.x().into(), open.y().into()));
        Affine::translate(-self.bounds.origin().to_vec2()).then_scale(self.zoom).then_translate(-corner)
    }

    fn hatch(&mut self, path: &skia::Path, pattern: &str, color: Color) -> Option<()> {
        let side = (hatch::TILE * self.zoom).round().clamp(1.0, 2048.0);
        let mut tile = Pixmap::new(side as u32, side as u32)?;
        let lines = converted(&hatch::tile(pattern), |point| Affine::scale(side / hatch::TILE) * point)?;
        paint_path(&mut tile, &lines, &(&Stroke { color, width: 1.0, ..Stroke::default() }).into(), self.zoom);
        let shader = skia::Pattern::new(
            tile.as_ref(),
            skia::SpreadMode::Repeat,
            FilterQuality::Nearest,
            1.0,
            Transform::identity(),
        );
        let paint = skia::Paint { shader, ..skia::Paint::default() };
        self.pixmap.fill_path(path, &paint, FillRule::EvenOdd, Transform::identity(), None);
        Some(())
    }
}

impl Canvas for Raster<'_> {
    fn path(&mut self, path: &BezPath, paint: &Paint) {
        let (onto, snapped) = (self.onto_pixels(), is_rectilinear(path));
        // A line with an odd width is sharpest along the middles of pixels.
        let odd = paint.edge.shows() && (paint.edge.width * self.zoom).round().max(1.0) % 2.0 == 1.0;
        let nudge = Vec2::new(1.0, 1.0) * if odd { 0.5 } else { 0.0 };
        let place = |point: Point| if snapped { (onto * point).round() + nudge } else { onto * point };
        let Some(path) = converted(path, place).filter(|_| !self.shut) else { return };
        paint_path(&mut self.pixmap, &path, paint, self.zoom);
        if let Some((pattern, color)) = &paint.hatch {
            self.hatch(&path, pattern, *color);
        }
    }

    fn text(&mut self, row: &Row, style: &Text, transform: Affine, align: Horizontal) {
        let Some(fonts) = self.fonts.filter(|_| !self.shut && self.failure.is_none()) else { return };
        // A baseline between two rows of pixels would blur.
        let onto = self.onto_pixels() * transform;
        let onto = onto.with_translation(onto.translation().round());
        match glyphs::outlines(row, style.family, align, fonts).map(|path| converted(&path, |point| onto * point)) {
            Ok(Some(path)) => {
                self.pixmap.fill_path(&path, &solid(style.color, true), FillRule::Winding, Transform::identity(), None)
            }
            Ok(None) => {}
            Err(message) => self.failure = Some(message),
        }
    }

    fn image(&mut self, pixels: &Pixels, rect: Rect, smooth: bool) -> Result<(), String> {
        let Some(mut source) = Pixmap::new(pixels.width, pixels.height).filter(|_| !self.shut) else { return Ok(()) };
        for (pixel, Color([red, green, blue, alpha])) in source.pixels_mut().iter_mut().zip(&pixels.colors) {
            *pixel = skia::ColorU8::from_rgba(*red, *green, *blue, *alpha).premultiply();
        }
        let rect = self.onto_pixels().transform_rect_bbox(rect).round();
        let [across, down] = [rect.width() / f64::from(pixels.width), rect.height() / f64::from(pixels.height)];
        let transform = Transform::from_row(across as f32, 0.0, 0.0, down as f32, rect.x0 as f32, rect.y0 as f32);
        let quality = if smooth { FilterQuality::Bilinear } else { FilterQuality::Nearest };
        self.pixmap.draw_pixmap(
            0,
            0,
            source.as_ref(),
            &PixmapPaint { quality, ..PixmapPaint::default() },
            transform,
            None,
        );
        Ok(())
    }

    /// Works on a copy of the open part, which is quicker than masking every stroke.
    fn clip(&mut self, rect: Option<Rect>) {
        if std::mem::replace(&mut self.clip, rect) == rect {
            return;
        }
        if let Some((mut whole, open)) = self.whole.take() {
            let (width, left) = (whole.width() as usize, open.x() as usize);
            let rows = whole.pixels_mut().chunks_mut(width).skip(open.y() as usize);
            for (row, part) in rows.zip(self.pixmap.pixels().chunks(open.width() as usize)) {
                row[left..left + part.len()].copy_from_slice(part);
            }
            self.pixmap = whole;
        }
        let all = Rect::new(0.0, 0.0, self.pixmap.width().into(), self.pixmap.height().into());
        let open = rect.map(|rect| self.onto_pixels().transform_rect_bbox(rect).round().intersect(all));
        let open =
            open.and_then(|open| IntRect::from_ltrb(open.x0 as i32, open.y0 as i32, open.x1 as i32, open.y1 as i32));
        if let Some((open, part)) = open.and_then(|open| Some((open, self.pixmap.clone_rect(open)?))) {
            self.whole = Some((std::mem::replace(&mut self.pixmap, part), open));
        }
        self.shut = rect.is_some() && self.whole.is_none();
    }

    fn window(&self) -> Rect {
        let all = Rect::new(0.0, 0.0, self.pixmap.width().into(), self.pixmap.height().into());
        self.onto_pixels().inverse().transform_rect_bbox(all)
    }

    fn zoom(&self) -> Option<f64> {
        Some(self.zoom)
    }
}
