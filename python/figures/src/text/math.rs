//! Typesets the TeX between dollar signs: symbols, scripts, fractions, roots, accents and fonts.

use kurbo::Vec2;

use super::{Row, symbols};
use crate::scene::{Family, Text};

const SCRIPT_SIZE: f64 = 0.7;
/// Deeper groups are drawn as typed, which bounds the recursion.
const DEEPEST: usize = 32;

#[derive(Clone, Copy)]
struct Font {
    size: f64,
    family: Family,
    /// Whether letters lean.
    italic: bool,
    bold: bool,
    /// Letters come from this alphabet, from A to Z.
    alphabet: Option<&'static str>,
    /// Operators get no room around them, as in scripts.
    tight: bool,
    depth: usize,
}

impl Font {
    fn row(self, text: &str, italic: bool) -> Row {
        Row::of(text, self.size, self.family, italic, self.bold)
    }

    fn space(self, ems: f64) -> Row {
        Row { width: ems * self.size, ..Row::default() }
    }

    fn smaller(self) -> Self {
        Self { size: self.size * SCRIPT_SIZE, tight: true, ..self }
    }
}

/// None if the dollar signs do not pair up, or the mathematics is not understood.
pub fn typeset(line: &str, style: &Text) -> Option<Row> {
    let Text { size, family, bold, .. } = *style;
    let font = Font { size, family, italic: true, bold, alphabet: None, tight: false, depth: 0 };
    let (mut row, mut rest) = (font.row("", false), line);
    loop {
        let opening = rest.match_indices('$').map(|(at, _)| at).find(|at| !rest[..*at].ends_with('\\'));
        row.append(font.row(&rest[..opening.unwrap_or(rest.len())].replace("\\$", "$"), style.italic));
        let Some(opening) = opening else { break };
        let mut reader = Reader { rest: &rest[opening + 1..] };
        row.append(reader.list(font, '$')?);
        rest = reader.rest;
    }
    row.runs.retain(|run| !run.text.is_empty());
    // Neighbours of one style are joined, so that numbers and words stay whole in the SVG.
    let mut end = f64::NAN;
    let mut joined: Vec<super::Run> = Vec::new();
    for run in row.runs {
        let follows = (run.at.x - end).abs() < 1e-6;
        end = run.at.x + super::width(&run.text, family, run.bold) * run.size;
        let look = |run: &super::Run| (run.at.y, run.size, run.italic, run.bold);
        match joined.last_mut() {
            Some(last) if follows && look(last) == look(&run) => last.text += &run.text,
            _ => joined.push(run),
        }
    }
    Some(Row { runs: joined, ..row })
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let character = characters.next()?;
        self.rest = characters.as_str();
        Some(character)
    }

    fn take(&mut self, wanted: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    /// Items with their scripts, up to `closing`.
    fn list(&mut self, mut font: Font, closing: char) -> Option<Row> {
        let mut row = Row::default();
        let mut after_operand = false;
        while !self.take(closing) {
            let base = if self.rest.starts_with(['^', '_']) { Row::default() } else { self.item(&mut font)? };
            let alone = |kinds: &str| matches!(&base.runs[..], [run] if run.text.chars().count() == 1 && kinds.contains(&run.text));
            let spaced = alone(symbols::RELATIONS) || (after_operand && alone(symbols::OPERATORS));
            let pause = alone(",;");
            if !base.runs.is_empty() {
                after_operand = !spaced && !pause && !alone("([{");
            }
            let room = if spaced && !font.tight { 0.19 } else { 0.0 };
            row.append(font.space(room));
            row.append(self.scripted(base, font)?);
            row.append(font.space(if pause && !font.tight { 0.19 } else { room }));
        }
        Some(row)
    }

    fn scripted(&mut self, mut base: Row, font: Font) -> Option<Row> {
        let (x, tall) = (base.width + 0.01 * font.size, (base.ascent - super::ASCENT * font.size).max(0.0));
        loop {
            let y = match () {
                () if self.take('^') => -0.38 * font.size - tall,
                () if self.take('_') => 0.17 * font.size,
                () => return Some(base),
            };
            let script = self.item(&mut font.smaller())?;
            base.place(script, Vec2::new(x, y));
            base.width += 0.03 * font.size;
        }
    }

    /// A character, a group or a command. One that switches fonts changes `font`.
    fn item(&mut self, font: &mut Font) -> Option<Row> {
        self.rest = self.rest.trim_start();
        let inner = Font { depth: font.depth + 1, ..*font };
        match self.next().filter(|_| font.depth < DEEPEST)? {
            '{' => self.list(inner, '}'),
            '\\' => self.command(font, inner),
            '$' | '}' | '^' | '_' => None,
            '~' => Some(font.space(0.33)),
            '-' => Some(font.row("−", false)),
            '\'' => Some(font.row("′", false)),
            character => Some(character_row(character, *font)),
        }
    }

    fn command(&mut self, font: &mut Font, mut inner: Font) -> Option<Row> {
        let letters = self.rest.find(|character: char| !character.is_ascii_alphabetic()).unwrap_or(self.rest.len());
        let name: &'a str;
        (name, self.rest) = self.rest.split_at(letters.max(self.rest.chars().next()?.len_utf8()));
        let upright = Font { italic: false, ..inner };
        match name {
            "," | ":" | ">" | ";" | " " | "!" | "quad" | "qquad" => Some(font.space(match name {
                "!" => -0.17,
                "," => 0.17,
                "quad" => 1.0,
                "qquad" => 2.0,
                _ => 0.3,
            })),
            "{" | "}" | "$" | "%" | "_" | "#" | "&" => Some(font.row(name, false)),
            "left" | "right" if self.take('.') => Some(Row::default()),
            "left" | "right" | "big" | "Big" | "bigg" | "Bigg" => self.item(&mut inner),
            "displaystyle" | "limits" => Some(Row::default()),
            "rm" | "sf" | "tt" | "it" | "bf" | "cal" => {
                (font.italic, font.bold) = (matches!(name, "it" | "cal"), name == "bf");
                font.alphabet = (name == "cal").then_some(symbols::SCRIPT);
                Some(Row::default())
            }
            "text" | "textrm" | "textbf" | "textit" | "mbox" if self.take('{') => {
                let text;
                (text, self.rest) = self.rest.split_once('}')?;
                Some(Font { bold: name == "textbf", ..inner }.row(text, name == "textit"))
            }
            "mathrm" | "mathsf" | "mathtt" | "mathdefault" | "mathregular" | "operatorname" => {
                self.item(&mut { upright })
            }
            "mathit" => self.item(&mut Font { italic: true, ..inner }),
            "mathbf" => self.item(&mut Font { bold: true, ..upright }),
            "boldsymbol" | "bm" | "mathbfit" => self.item(&mut Font { bold: true, ..inner }),
            "mathbb" => self.item(&mut Font { alphabet: Some(symbols::DOUBLE_STRUCK), ..inner }),
            "mathcal" | "mathscr" => self.item(&mut Font { alphabet: Some(symbols::SCRIPT), ..inner }),
            "frac" | "tfrac" | "dfrac" => {
                let part = if name == "dfrac" { inner } else { inner.smaller() };
                Some(fraction(self.item(&mut { part })?, self.item(&mut { part })?, font.size))
            }
            "sqrt" => {
                let degree = if self.take('[') { self.list(inner.smaller().smaller(), ']')? } else { Row::default() };
                Some(root(self.item(&mut inner)?, degree, font.size))
            }
            "overline" => Some(barred(self.item(&mut inner)?, font.size)),
            _ if symbols::FUNCTIONS.split(' ').any(|function| function == name) => {
                let mut row = font.row(name, false);
                if !self.rest.trim_start().starts_with(['(', '[', '^', '_']) {
                    row.append(font.space(0.17));
                }
                Some(row)
            }
            _ => match symbols::accent(name) {
                Some(mark) => Some(accented(self.item(&mut inner)?, mark, *font)),
                None => Some(character_row(symbols::named(name)?, *font)),
            },
        }
    }
}

fn character_row(character: char, font: Font) -> Row {
    let restyled = font.alphabet.filter(|_| character.is_ascii_uppercase());
    let shown = restyled.and_then(|alphabet| alphabet.chars().nth(character as usize - 65)).unwrap_or(character);
    font.row(
        shown.encode_utf8(&mut [0; 4]),
        font.italic && (shown.is_ascii_alphabetic() || ('α'..='ϵ').contains(&shown)),
    )
}

fn fraction(top: Row, bottom: Row, em: f64) -> Row {
    let (width, bar) = (top.width.max(bottom.width) + 0.1 * em, -0.31 * em);
    let mut row = Row::default();
    for (y, part) in [(bar - top.descent - 0.05 * em, top), (bar + bottom.ascent + 0.1 * em, bottom)] {
        let x = 0.08 * em + (width - part.width) / 2.0;
        row.place(part, Vec2::new(x, y));
    }
    row.rules.move_to((0.08 * em, bar));
    row.rules.line_to((0.08 * em + width, bar));
    Row { width: width + 0.16 * em, ..row }
}

fn barred(mut row: Row, em: f64) -> Row {
    row.ascent += 0.12 * em;
    row.rules.move_to((0.0, -row.ascent));
    row.rules.line_to((row.width, -row.ascent));
    row
}

fn root(body: Row, degree: Row, em: f64) -> Row {
    let mut row = Row::default();
    row.place(barred(body, em), Vec2::new(0.62 * em, 0.0));
    row.rules.move_to((0.05 * em, -0.3 * em));
    for (x, y) in [(0.17, -0.36 * em), (0.33, row.descent - 0.15 * em), (0.56, -row.ascent), (0.63, -row.ascent)] {
        row.rules.line_to((x * em, y));
    }
    row.place(degree, Vec2::new(0.0, -0.5 * em));
    row.width += 0.08 * em;
    row
}

fn accented(mut base: Row, mark: char, font: Font) -> Row {
    let short = matches!(&base.runs[..], [run] if "acegmnopqrsuvwxyzαγεϵημνπρστυχω".contains(&run.text));
    // The marks sit at the height of a short letter's accent, except the arrow.
    let (mark, lift) = if mark == '→' {
        (font.smaller().row("→", false), 0.48)
    } else {
        (font.row(&mark.to_string(), false), 0.0)
    };
    let (width, lean) = (base.width, if font.italic { 0.06 } else { 0.0 });
    let at =
        Vec2::new((width - mark.width) / 2.0 + lean * font.size, -(lift + if short { 0.0 } else { 0.19 }) * font.size);
    base.place(mark, at);
    Row { width, ..base }
}
