//! Writes shapes, text and pixels as SVG. All markup goes through the XML writer, which escapes it.

use std::fmt::{self, Display, Write};

use base64::prelude::*;
use kurbo::{BezPath, PathEl, Point, Rect};
use quick_xml::Writer;
use quick_xml::events::{BytesEnd, BytesStart, BytesText, Event};

use crate::color::Color;
use crate::scene::{Dash, Horizontal, Stroke};
use crate::text::{EXPONENT_SIZE, FONT_FAMILY, LINE_PITCH, Label};

pub struct Canvas {
    writer: Writer<Vec<u8>>,
}

/// Rows of colours, from the top.
pub struct Pixels {
    pub width: u32,
    pub height: u32,
    pub colors: Vec<Color>,
}

/// A length to a hundredth of a point.
struct Short(f64);

impl Display for Short {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        ((self.0 * 100.0).round() / 100.0).fmt(formatter)
    }
}

type Attributes = Vec<(&'static str, String)>;

fn short(length: f64) -> String {
    Short(length).to_string()
}

fn placed(rect: Rect) -> Attributes {
    vec![("x", short(rect.x0)), ("y", short(rect.y0)), ("width", short(rect.width())), ("height", short(rect.height()))]
}

fn paint(attributes: &mut Attributes, [name, opacity]: [&'static str; 2], color: Color) {
    attributes.push((name, if color.alpha() == 0.0 { "none".into() } else { color.rgb_hex() }));
    if color.alpha() > 0.0 && color.alpha() < 1.0 {
        attributes.push((opacity, format!("{:.3}", color.alpha())));
    }
}

const FILL: [&str; 2] = ["fill", "fill-opacity"];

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
        for point in points {
            write!(data, "{} {} ", Short(point.x), Short(point.y)).expect("a String accepts any write");
        }
    }
    data
}

impl Canvas {
    pub fn new(bounds: Rect, face: Color) -> Self {
        let mut canvas = Self { writer: Writer::new(Vec::new()) };
        let [x, y, width, height] = [bounds.x0, bounds.y0, bounds.width(), bounds.height()].map(Short);
        let root = vec![
            ("xmlns", "http://www.w3.org/2000/svg".into()),
            ("width", format!("{width}pt")),
            ("height", format!("{height}pt")),
            ("viewBox", format!("{x} {y} {width} {height}")),
            ("font-family", FONT_FAMILY.into()),
            ("stroke-linejoin", "round".into()),
        ];
        canvas.open("svg", &root);
        let mut background = placed(bounds);
        paint(&mut background, FILL, face);
        canvas.leaf("rect", &background);
        canvas
    }

    pub fn finish(mut self) -> String {
        self.close("svg");
        String::from_utf8(self.writer.into_inner()).expect("only strings were written")
    }

    pub fn path(&mut self, path: &BezPath, fill: Color, stroke: Option<Stroke>) {
        if path.elements().is_empty() {
            return;
        }
        let mut attributes = vec![("d", path_data(path))];
        paint(&mut attributes, FILL, fill);
        if let Some(Stroke { color, width, dash }) = stroke {
            paint(&mut attributes, ["stroke", "stroke-opacity"], color);
            attributes.push(("stroke-width", short(width)));
            let pattern: &[f64] = match dash {
                Dash::Solid => &[],
                Dash::Dashed => &[3.7, 1.6],
                Dash::Dashdot => &[6.4, 1.6, 1.0, 1.6],
                Dash::Dotted => &[1.0, 1.65],
            };
            if !pattern.is_empty() {
                let lengths: Vec<_> = pattern.iter().map(|length| short(length * width)).collect();
                attributes.push(("stroke-dasharray", lengths.join(" ")));
            }
        }
        self.leaf("path", &attributes);
    }

    pub fn text(&mut self, label: &Label) {
        let Label { style, origin, .. } = label;
        let anchor = match label.align {
            Horizontal::Left => "start",
            Horizontal::Center => "middle",
            Horizontal::Right => "end",
        };
        let mut shared = vec![("font-size", short(style.size)), ("text-anchor", anchor.into())];
        paint(&mut shared, FILL, style.color);
        shared.extend(style.bold.then(|| ("font-weight", "bold".into())));
        shared.extend(style.italic.then(|| ("font-style", "italic".into())));
        shared.extend(style.text.contains("  ").then(|| ("xml:space", "preserve".into())));
        if label.rotation != 0.0 {
            shared.push((
                "transform",
                format!("rotate({} {} {})", Short(-label.rotation), Short(origin.x), Short(origin.y)),
            ));
        }
        for (index, line) in style.text.split('\n').enumerate().filter(|(_, line)| !line.is_empty()) {
            let mut attributes =
                vec![("x", short(origin.x)), ("y", short(origin.y + index as f64 * LINE_PITCH * style.size))];
            attributes.extend_from_slice(&shared);
            self.open("text", &attributes);
            self.characters(line);
            if !label.exponent.is_empty() {
                self.open(
                    "tspan",
                    &vec![("dy", short(-0.38 * style.size)), ("font-size", short(EXPONENT_SIZE * style.size))],
                );
                self.characters(&label.exponent);
                self.close("tspan");
            }
            self.close("text");
        }
    }

    /// Stretches pixels from the corner of the first to the corner of the last, which may mirror them.
    pub fn image(&mut self, pixels: &Pixels, first: Point, last: Point, smooth: bool) -> Result<(), String> {
        let png = encode_png(pixels).map_err(|error| format!("cannot encode an image: {error}"))?;
        let size = last - first;
        let mut attributes = placed(Rect::new(0.0, 0.0, size.x.abs(), size.y.abs()));
        attributes.extend([
            (
                "transform",
                format!("matrix({} 0 0 {} {} {})", size.x.signum(), size.y.signum(), Short(first.x), Short(first.y)),
            ),
            ("preserveAspectRatio", "none".into()),
            ("href", format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))),
        ]);
        if !smooth {
            // Browsers know the style, and other viewers the older attribute.
            attributes
                .extend([("image-rendering", "optimizeSpeed".into()), ("style", "image-rendering:pixelated".into())]);
        }
        self.leaf("image", &attributes);
        Ok(())
    }

    pub fn clipped<T>(&mut self, rect: Rect, draw: impl FnOnce(&mut Self) -> T) -> T {
        // Figures inlined in one page share their ids, so an id spells out its rectangle.
        let id = format!("clip_{}_{}_{}_{}", Short(rect.x0), Short(rect.y0), Short(rect.x1), Short(rect.y1));
        self.open("clipPath", &vec![("id", id.clone())]);
        self.leaf("rect", &placed(rect));
        self.close("clipPath");
        self.open("g", &vec![("clip-path", format!("url(#{id})"))]);
        let result = draw(self);
        self.close("g");
        result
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

fn encode_png(pixels: &Pixels) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixels.width, pixels.height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.colors.iter().flat_map(|color| color.0).collect::<Vec<_>>())?;
    writer.finish()?;
    Ok(file)
}
