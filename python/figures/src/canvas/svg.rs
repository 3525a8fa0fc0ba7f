//! Writes shapes, text and pixels as SVG. All markup goes through the XML writer, which escapes it.

use std::hash::BuildHasher;

use base64::prelude::*;
use kurbo::{Affine, BezPath, PathEl, Point, Rect};
use quick_xml::Writer;
use quick_xml::events::{BytesEnd, BytesStart, BytesText, Event};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Canvas, Pixels, hatch};
use crate::color::Color;
use crate::scene::{Cap, Family, Horizontal, Paint, Text};
use crate::text::{Row, Run};

/// Verdana is nearly as wide as DejaVu Sans, and the usual fallbacks are narrower, so measured text fits.
const SANS: &str = "'DejaVu Sans', Verdana, sans-serif";
const SERIF: &str = "'DejaVu Serif', Georgia, serif";
const MONOSPACE: &str = "'DejaVu Sans Mono', Menlo, monospace";

pub struct Svg {
    writer: Writer<Vec<u8>>,
    bounds: Rect,
    clip: Option<Rect>,
    defined: FxHashSet<u64>,
}

type Attributes = Vec<(&'static str, String)>;

/// Appends a length to a hundredth of a point. Formatting it as a float would take most of a figure's time.
fn push_short(text: &mut String, length: f64) {
    let hundredths = (length * 100.0).round() as i64;
    let (mut digits, mut start, mut rest) = ([b'0'; 20], 20, hundredths.unsigned_abs());
    while rest > 0 || start > 17 {
        start -= 1;
        digits[start] += (rest % 10) as u8;
        rest /= 10;
    }
    let decimals = digits[18..].iter().rposition(|digit| *digit != b'0').map_or(0, |last| last + 1);
    let point: &[u8] = if decimals > 0 { b"." } else { b"" };
    let sign: &[u8] = if hundredths < 0 { b"-" } else { b"" };
    text.extend(
        [sign, &digits[start..18], point, &digits[18..18 + decimals]]
            .into_iter()
            .flatten()
            .map(|&byte| char::from(byte)),
    );
}

fn short(length: f64) -> String {
    spaced([length])
}

fn spaced(lengths: impl IntoIterator<Item = f64>) -> String {
    let mut text = String::new();
    for length in lengths {
        push_short(&mut text, length);
        text.push(' ');
    }
    text.pop();
    text
}

fn placed(rect: Rect) -> Attributes {
    vec![("x", short(rect.x0)), ("y", short(rect.y0)), ("width", short(rect.width())), ("height", short(rect.height()))]
}

fn ink(attributes: &mut Attributes, [name, opacity]: [&'static str; 2], color: Color) {
    attributes.push((name, if color.is_clear() { "none".into() } else { color.rgb_hex() }));
    if !color.is_clear() && color.alpha() < 1.0 {
        attributes.push((opacity, format!("{:.3}", color.alpha())));
    }
}

const FILL: [&str; 2] = ["fill", "fill-opacity"];
const STROKE: [&str; 2] = ["stroke", "stroke-opacity"];

fn painted(mut attributes: Attributes, paint: &Paint) -> Attributes {
    ink(&mut attributes, FILL, paint.face);
    attributes.extend(paint.crisp.then(|| ("shape-rendering", "crispEdges".into())));
    let edge = &paint.edge;
    if edge.shows() {
        ink(&mut attributes, STROKE, edge.color);
        attributes.push(("stroke-width", short(edge.width)));
        if !edge.dashes.is_empty() {
            attributes.push(("stroke-dasharray", spaced(edge.dashes.iter().map(|length| length * edge.width))));
            attributes.extend((edge.phase != 0.0).then(|| ("stroke-dashoffset", short(edge.phase * edge.width))));
        }
        if edge.cap != Cap::Butt {
            attributes.push(("stroke-linecap", if edge.cap == Cap::Round { "round" } else { "square" }.into()));
        }
        attributes.extend(edge.sharp.then(|| ("stroke-linejoin", "miter".into())));
    }
    attributes
}

fn path_data(path: &BezPath) -> String {
    let mut data = String::new();
    for element in path.elements() {
        let (command, points): (char, &[Point]) = match *element {
            PathEl::MoveTo(to) => ('M', &[to]),
            PathEl::LineTo(to) => ('L', &[to]),
            PathEl::QuadTo(control, to) => ('Q', &[control, to]),
            PathEl::CurveTo(first, second, to) => ('C', &[first, second, to]),
            PathEl::ClosePath => ('Z', &[]),
        };
        data.push(command);
        for length in points.iter().flat_map(|point| [point.x, point.y]) {
            push_short(&mut data, length);
            data.push(' ');
        }
    }
    data
}

fn styled(attributes: &mut Attributes, run: &Run) {
    attributes.push(("font-size", short(run.size)));
    attributes.extend(run.bold.then(|| ("font-weight", "bold".into())));
    attributes.extend(run.italic.then(|| ("font-style", "italic".into())));
}

impl Svg {
    pub fn new(bounds: Rect) -> Self {
        let mut canvas = Self { writer: Writer::new(Vec::new()), bounds, clip: None, defined: FxHashSet::default() };
        let root = vec![
            ("xmlns", "http://www.w3.org/2000/svg".into()),
            ("width", short(bounds.width()) + "pt"),
            ("height", short(bounds.height()) + "pt"),
            ("viewBox", spaced([bounds.x0, bounds.y0, bounds.width(), bounds.height()])),
            ("font-family", SANS.into()),
            ("stroke-linejoin", "round".into()),
            ("fill-rule", "evenodd".into()),
        ];
        canvas.open("svg", &root);
        canvas
    }

    pub fn finish(mut self) -> String {
        self.clip(None);
        self.close("svg");
        String::from_utf8(self.writer.into_inner()).expect("only strings were written")
    }

    /// The id of a `container` with one `element`, which is written on first use. Figures inlined in one page share
    /// their ids, so an id is a hash of the content.
    fn define(&mut self, container: &str, mut outer: Attributes, element: &str, mut inner: Attributes) -> String {
        let hash = FxBuildHasher.hash_one((container, &inner));
        let id = format!("g{hash:x}");
        if self.defined.insert(hash) {
            if container == "defs" { &mut inner } else { &mut outer }.push(("id", id.clone()));
            self.open(container, &outer);
            self.leaf(element, &inner);
            self.close(container);
        }
        id
    }

    fn characters(&mut self, text: &str) {
        let outside_xml =
            |character: char| (character < ' ' && character != '\t') || matches!(character, '\u{fffe}' | '\u{ffff}');
        self.write(Event::Text(BytesText::new(&text.replace(outside_xml, "\u{fffd}"))));
    }

    fn open(&mut self, name: &str, attributes: &Attributes) {
        self.write(Event::Start(tag(name, attributes)));
    }

    fn leaf(&mut self, name: &str, attributes: &Attributes) {
        self.write(Event::Empty(tag(name, attributes)));
    }

    fn close(&mut self, name: &str) {
        self.write(Event::End(BytesEnd::new(name)));
    }

    fn write(&mut self, event: Event) {
        self.writer.write_event(event).expect("a Vec accepts any write");
    }
}

fn tag<'a>(name: &'a str, attributes: &Attributes) -> BytesStart<'a> {
    BytesStart::new(name).with_attributes(attributes.iter().map(|(key, value)| (*key, value.as_str())))
}

impl Canvas for Svg {
    fn path(&mut self, path: &BezPath, paint: &Paint) {
        if path.elements().is_empty() {
            return;
        }
        if !paint.face.is_clear() || paint.edge.shows() {
            self.leaf("path", &painted(vec![("d", path_data(path))], paint));
        }
        if let Some((pattern, color)) = &paint.hatch {
            let mut lines = vec![("d", path_data(&hatch::tile(pattern))), ("fill", "none".into())];
            ink(&mut lines, STROKE, *color);
            let mut tile = placed(Rect::new(0.0, 0.0, hatch::TILE, hatch::TILE));
            tile.push(("patternUnits", "userSpaceOnUse".into()));
            let id = self.define("pattern", tile, "path", lines);
            self.leaf("path", &vec![("d", path_data(path)), ("fill", format!("url(#{id})"))]);
        }
    }

    fn repeat(&mut self, path: &BezPath, paint: &Paint, places: &[Point]) {
        let id = self.define("defs", Vec::new(), "path", vec![("d", path_data(path))]);
        self.open("g", &painted(Vec::new(), paint));
        for at in places {
            self.leaf("use", &vec![("href", format!("#{id}")), ("x", short(at.x)), ("y", short(at.y))]);
        }
        self.close("g");
    }

    fn text(&mut self, row: &Row, style: &Text, transform: Affine, align: Horizontal) {
        let origin = transform * Point::ZERO;
        let mut attributes = vec![("x", short(origin.x)), ("y", short(origin.y))];
        ink(&mut attributes, FILL, style.color);
        let [cos, sin, ..] = transform.as_coeffs();
        if cos < 1.0 {
            attributes
                .push(("transform", format!("rotate({})", spaced([sin.atan2(cos).to_degrees(), origin.x, origin.y]))));
        }
        match style.family {
            Family::Sans => {}
            Family::Serif => attributes.push(("font-family", SERIF.into())),
            Family::Monospace => attributes.push(("font-family", MONOSPACE.into())),
        }
        if row.runs.iter().any(|run| run.text.contains("  ") || run.text.trim() != run.text) {
            attributes.push(("xml:space", "preserve".into()));
        }
        if let Some(run) = row.only_run() {
            styled(&mut attributes, run);
            attributes.push(("text-anchor", ["start", "middle", "end"][align as usize].into()));
            self.open("text", &attributes);
            self.characters(&run.text);
        } else {
            self.open("text", &attributes);
            for run in &row.runs {
                let at = origin + run.at;
                let mut span = vec![("x", short(at.x - align.share() * row.width)), ("y", short(at.y))];
                styled(&mut span, run);
                self.open("tspan", &span);
                self.characters(&run.text);
                self.close("tspan");
            }
        }
        self.close("text");
    }

    fn image(&mut self, pixels: &Pixels, rect: Rect, smooth: bool) -> Result<(), String> {
        let mut attributes = placed(rect);
        let address = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(pixels.to_png(None)?));
        attributes.extend([("preserveAspectRatio", "none".into()), ("href", address)]);
        if !smooth {
            // Browsers know the style, and other viewers the older attribute.
            attributes
                .extend([("image-rendering", "optimizeSpeed".into()), ("style", "image-rendering:pixelated".into())]);
        }
        self.leaf("image", &attributes);
        Ok(())
    }

    fn clip(&mut self, rect: Option<Rect>) {
        if self.clip == rect {
            return;
        }
        if std::mem::replace(&mut self.clip, rect).is_some() {
            self.close("g");
        }
        if let Some(rect) = rect {
            let id = self.define("clipPath", Vec::new(), "rect", placed(rect));
            self.open("g", &vec![("clip-path", format!("url(#{id})"))]);
        }
    }

    fn window(&self) -> Rect {
        self.clip.map_or(self.bounds, |clip| clip.intersect(self.bounds))
    }

    fn zoom(&self) -> Option<f64> {
        None
    }
}
