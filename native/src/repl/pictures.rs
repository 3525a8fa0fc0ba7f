//! Draws a picture in a terminal, by kitty's protocol or iTerm2's.

use std::borrow::Cow;
use std::env;
use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use gradbook_python::Bundle;
use resvg::{tiny_skia, usvg};

/// Pixels for each of the SVG's units: a compromise, since the screen's density is unknown.
const SCALE: f32 = 1.5;
const LONGEST_SIDE: f32 = 4096.0;
/// The most that kitty takes in one escape sequence.
const KITTY_CHUNK: usize = 4096;
const SANS_SERIF: [&str; 6] = ["DejaVu Sans", "Helvetica", "Arial", "Liberation Sans", "Noto Sans", "Segoe UI"];

pub struct Picture {
    pub extension: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Kitty,
    Iterm,
}

impl Picture {
    pub fn find(data: &Bundle) -> io::Result<Option<Self>> {
        for (mime, extension) in [("image/png", "png"), ("image/svg+xml", "svg"), ("image/jpeg", "jpg")] {
            let Some(text) = data.get(mime).and_then(|value| value.as_str()) else { continue };
            let decode = || BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).map_err(io::Error::other);
            return Ok(Some(Self { extension, bytes: if extension == "svg" { text.into() } else { decode()? } }));
        }
        Ok(None)
    }

    fn raster(&self) -> io::Result<Cow<'_, [u8]>> {
        static OPTIONS: LazyLock<usvg::Options<'static>> = LazyLock::new(options_with_fonts);
        if self.extension != "svg" {
            return Ok(Cow::Borrowed(&self.bytes));
        }
        let tree = usvg::Tree::from_data(&self.bytes, &OPTIONS).map_err(io::Error::other)?;
        let (width, height) = (tree.size().width(), tree.size().height());
        let scale = SCALE.min(LONGEST_SIDE / width.max(height));
        let pixmap = tiny_skia::Pixmap::new((width * scale).ceil() as u32, (height * scale).ceil() as u32);
        let mut pixmap = pixmap.ok_or_else(|| io::Error::other("the figure has no area"))?;
        pixmap.fill(tiny_skia::Color::WHITE);
        resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
        Ok(pixmap.encode_png().map_err(io::Error::other)?.into())
    }
}

fn options_with_fonts() -> usvg::Options<'static> {
    let mut options = usvg::Options::default();
    let fonts = options.fontdb_mut();
    fonts.load_system_fonts();
    let installed: Vec<String> = fonts.faces().filter_map(|face| Some(face.families.first()?.0.clone())).collect();
    let preferred = SANS_SERIF.map(String::from).into_iter().find(|family| installed.contains(family));
    if let Some(family) = preferred.or(installed.into_iter().next()) {
        fonts.set_sans_serif_family(family);
    }
    options
}

impl Protocol {
    pub fn of_this_terminal() -> Option<Self> {
        let variable = |name| env::var(name).unwrap_or_default();
        let (term, program) = (variable("TERM"), variable("TERM_PROGRAM"));
        // Multiplexers inherit the outer terminal's variables, and pass no pictures on.
        if !io::stdout().is_terminal() || term.starts_with("tmux") || term.starts_with("screen") {
            None
        } else if ["xterm-kitty", "xterm-ghostty"].contains(&&*term) {
            Some(Self::Kitty)
        } else {
            (["iTerm.app", "WezTerm"].contains(&&*program) || variable("LC_TERMINAL") == "iTerm2")
                .then_some(Self::Iterm)
        }
    }

    pub fn shows(self, picture: &Picture) -> bool {
        self == Self::Iterm || picture.extension != "jpg"
    }

    pub fn draw(self, picture: &Picture) -> io::Result<()> {
        let raster = picture.raster()?;
        let encoded = BASE64_STANDARD.encode(&raster);
        let mut stdout = io::stdout().lock();
        match self {
            Self::Iterm => write!(stdout, "\x1b]1337;File=inline=1;size={}:{encoded}\x07", raster.len())?,
            Self::Kitty => {
                for start in (0..encoded.len()).step_by(KITTY_CHUNK) {
                    let end = encoded.len().min(start + KITTY_CHUNK);
                    // Transmit and show, a PNG, with no answer; `m` says whether more follows.
                    let keys = if start == 0 { "a=T,f=100,q=2," } else { "" };
                    write!(stdout, "\x1b_G{keys}m={};{}\x1b\\", u8::from(end < encoded.len()), &encoded[start..end])?;
                }
            }
        }
        writeln!(stdout)
    }
}
