//! Measures and places text without reading a font.

mod math;
mod symbols;

use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape, Vec2};

use crate::canvas::Canvas;
use crate::scene::{Family, Horizontal, Stroke, Text, Vertical};

/// These two are in ems.
const ASCENT: f64 = 0.76;
const DESCENT: f64 = 0.21;
const LINE_SPACING: f64 = 1.2;

/// The advances of printable ASCII in DejaVu Sans, in hundredths of an em.
const ADVANCES: [u8; 95] = [
    32, 40, 46, 84, 64, 95, 78, 27, 39, 39, 50, 84, 32, 36, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64, 64, 64, 34, 34, 84,
    84, 84, 53, 100, 68, 69, 70, 77, 63, 58, 77, 75, 29, 29, 66, 56, 86, 75, 79, 60, 79, 69, 63, 61, 73, 68, 99, 69,
    61, 69, 39, 34, 39, 84, 50, 50, 61, 63, 55, 63, 62, 35, 63, 63, 28, 28, 58, 28, 97, 63, 61, 63, 63, 41, 52, 39, 63,
    59, 82, 59, 59, 52, 64, 34, 64, 84,
];

/// The width of a line of text, in ems.
fn width(line: &str, family: Family, bold: bool) -> f64 {
    let advance = |character: char| match character {
        '\u{300}'..='\u{36f}' | '\u{20d0}'..='\u{20ff}' => 0.0,
        '\u{1d400}'..='\u{1d7ff}' => 0.75,
        '\u{2e80}'.. => 1.0,
        _ if family == Family::Monospace => 0.602,
        ' '..='~' => f64::from(ADVANCES[character as usize - 32]) / 100.0,
        'ι' | '·' | '⋅' | '′' | '⟨' | '⟩' => 0.33,
        '°' | '‖' | '∂' | '∫' | 'ε' | 'ϵ' | 'ζ' | 'ξ' | 'ν' | 'ℓ' => 0.52,
        '±' | '×' | '÷' | 'ω' | '\u{2190}'..='\u{22ff}' => 0.84,
        '…' | '—' => 1.0,
        'Α'..='Ω' => 0.73,
        _ => 0.63,
    };
    let widening = match family {
        Family::Monospace => 1.0,
        _ if bold => 1.13,
        Family::Serif => 1.03,
        Family::Sans => 1.0,
    };
    line.chars().map(advance).sum::<f64>() * widening
}

/// Characters of one size and style.
#[derive(Clone)]
pub struct Run {
    pub text: String,
    /// Where its baseline starts, from the start of the row's.
    pub at: Vec2,
    pub size: f64,
    pub italic: bool,
    pub bold: bool,
}

/// One typeset line.
#[derive(Default)]
pub struct Row {
    pub runs: Vec<Run>,
    /// The bars of fractions and roots.
    rules: BezPath,
    pub width: f64,
    ascent: f64,
    descent: f64,
}

impl Row {
    fn of(text: &str, size: f64, family: Family, italic: bool, bold: bool) -> Self {
        let runs = vec![Run { text: text.into(), at: Vec2::ZERO, size, italic, bold }];
        let width = width(text, family, bold) * size;
        Self { runs, rules: BezPath::new(), width, ascent: ASCENT * size, descent: DESCENT * size }
    }

    /// The run of a row that is plain text, which a canvas may align by its own measure.
    pub fn only_run(&self) -> Option<&Run> {
        self.runs.first().filter(|run| self.runs.len() == 1 && run.at == Vec2::ZERO)
    }

    /// Takes in another row, with the start of its baseline at `at`.
    fn place(&mut self, other: Self, at: Vec2) {
        self.runs.extend(other.runs.into_iter().map(|run| Run { at: run.at + at, ..run }));
        self.rules.extend(Affine::translate(at) * other.rules);
        self.width = self.width.max(at.x + other.width);
        self.ascent = self.ascent.max(other.ascent - at.y);
        self.descent = self.descent.max(other.descent + at.y);
    }

    fn append(&mut self, other: Self) {
        self.place(other, Vec2::new(self.width, 0.0));
    }

    /// A line with mathematics between dollar signs is typeset, unless that holds something unknown.
    fn typeset(line: &str, style: &Text) -> Self {
        let plain = |text: &str| Self::of(text, style.size, style.family, style.italic, style.bold);
        if style.verbatim || !line.contains('$') {
            return plain(line);
        }
        math::typeset(line, style).unwrap_or_else(|| plain(&line.replace("\\$", "$")))
    }
}

/// Text with its place on the page.
pub struct Label {
    pub style: Text,
    /// Each with the height of its baseline.
    rows: Vec<(Row, f64)>,
    /// The box before it is turned, with its top left at the origin.
    pub level: Rect,
    /// From that box to the page.
    pub transform: Affine,
    align: Horizontal,
    pub rotation: f64,
    pub bounds: Rect,
}

impl Label {
    /// Aligns text with `at`. The text's own alignments win over those given.
    pub fn new(style: Text, at: Point, ha: Horizontal, va: Vertical) -> Self {
        let (ha, rotation) = (style.ha.unwrap_or(ha), style.rotation.unwrap_or(0.0));
        let (mut rows, mut level) = (Vec::new(), Rect::ZERO);
        for line in style.text.split('\n') {
            let row = Row::typeset(line, &style);
            let spacing = if rows.is_empty() { 1.0 } else { style.line_spacing.unwrap_or(LINE_SPACING) };
            let baseline = level.y1 + row.ascent * spacing;
            level = Rect::new(0.0, 0.0, level.x1.max(row.width), baseline + row.descent);
            rows.push((row, baseline));
        }
        let descent = rows.last().map_or(0.0, |(row, _)| row.descent);
        let turn = Affine::rotate(-rotation.to_radians());
        let aligned = if style.anchored { level } else { turn.transform_rect_bbox(level) };
        let y = match style.va.unwrap_or(va) {
            Vertical::Top => aligned.y0,
            Vertical::Center => aligned.center().y,
            Vertical::CenterBaseline => aligned.center().y - descent / 2.0,
            Vertical::Baseline => aligned.y1 - descent,
            Vertical::Bottom => aligned.y1,
        };
        let align = Affine::translate((-aligned.x0 - ha.share() * aligned.width(), -y));
        let transform = Affine::translate(at.to_vec2()) * if style.anchored { turn * align } else { align * turn };
        let bounds = transform.transform_rect_bbox(level);
        Self { align: style.lines.unwrap_or(ha), style, rows, level, transform, rotation, bounds }
    }

    pub fn shift(&mut self, by: Vec2) {
        self.transform = self.transform.then_translate(by);
        self.bounds = self.bounds + by;
    }

    /// The outline of its backdrop, or else of the text with `pad` around it.
    pub fn outline(&self, pad: f64) -> BezPath {
        let em = self.style.size;
        self.transform
            * match self.style.backdrop.as_deref() {
                Some(backdrop) if backdrop.circle => {
                    Circle::new(self.level.center(), self.level.size().max_side() / 2.0 + backdrop.pad * em)
                        .to_path(0.05)
                }
                Some(backdrop) => {
                    let padded = self.level.inflate(backdrop.pad * em, backdrop.pad * em);
                    if backdrop.rounding > 0.0 {
                        padded.to_rounded_rect(backdrop.rounding * em).to_path(0.05)
                    } else {
                        padded.to_path(0.0)
                    }
                }
                None => self.level.inflate(pad, pad).to_path(0.0),
            }
    }

    pub fn draw(&self, canvas: &mut dyn Canvas) {
        if self.style.text.is_empty() || !self.bounds.is_finite() {
            return;
        }
        if let Some(backdrop) = &self.style.backdrop {
            canvas.path(&self.outline(0.0), &backdrop.paint);
        }
        for (row, baseline) in self.rows.iter().filter(|(row, _)| row.width > 0.0) {
            let share = self.align.share();
            let transform = self.transform.pre_translate(Vec2::new(share * self.level.width(), *baseline));
            canvas.text(row, &self.style, transform, self.align);
            if !row.rules.elements().is_empty() {
                let stroke = Stroke { color: self.style.color, width: self.style.size / 16.0, ..Stroke::default() };
                canvas.path(
                    &(transform.pre_translate(Vec2::new(-share * row.width, 0.0)) * &row.rules),
                    &(&stroke).into(),
                );
            }
        }
    }
}
