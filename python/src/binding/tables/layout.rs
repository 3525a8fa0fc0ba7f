//! How delimited text is laid out, and the removal of what the csv crate has no setting for.

use serde::Deserialize;

/// Each is an ASCII character.
#[derive(Deserialize)]
pub struct Syntax {
    pub separator: u8,
    pub quote: Option<u8>,
}

impl Syntax {
    pub fn reader<'a>(&self, text: &'a str) -> csv::Reader<&'a [u8]> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).buffer_capacity(1 << 16).delimiter(self.separator);
        builder.quoting(self.quote.is_some()).quote(self.quote.unwrap_or(b'"'));
        builder.from_reader(text.as_bytes())
    }
}

#[derive(Default, Deserialize)]
pub struct Clutter {
    comment: Option<u8>,
    leading_spaces: bool,
    /// Any run of spaces and tabs stands for one separator.
    blank_runs: bool,
    /// Rows count from 0, blank ones included.
    rows_before: usize,
    /// In ascending order.
    rows: Vec<usize>,
}

/// The length of a quoted part, with both of its quotes.
fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        let closes = *text.get(at)? == text[0];
        if closes && text.get(at + 1) != text.first() {
            return Some(at + 1);
        }
        at += if closes { 2 } else { 1 };
    }
}

/// The text without its clutter. A row that is left out becomes a blank line, so later rows keep their numbers.
pub fn tidy(text: &str, syntax: &Syntax, clutter: &Clutter) -> Result<String, String> {
    let (mut rest, mut kept) = (text.as_bytes(), Vec::with_capacity(text.len()));
    let is_break = |byte: &u8| matches!(byte, b'\r' | b'\n');
    for row in 0.. {
        if rest.is_empty() {
            break;
        }
        let (start, mut is_new_field) = (kept.len(), true);
        while let Some(&byte) = rest.first().filter(|byte| !is_break(byte)) {
            let is_blank = clutter.blank_runs && matches!(byte, b' ' | b'\t');
            let mut length = 1;
            if Some(byte) == clutter.comment {
                length = rest.iter().position(is_break).unwrap_or(rest.len());
            } else if is_new_field && (is_blank || byte == b' ' && clutter.leading_spaces) {
                // It is dropped.
            } else if is_blank || byte == syntax.separator {
                kept.push(syntax.separator);
                is_new_field = true;
            } else {
                if is_new_field && Some(byte) == syntax.quote {
                    let unclosed = || format!("a quote in line {} is never closed", row + 1);
                    length = quoted_length(rest).ok_or_else(unclosed)?;
                }
                kept.extend_from_slice(&rest[..length]);
                is_new_field = false;
            }
            rest = &rest[length..];
        }
        if row < clutter.rows_before || clutter.rows.binary_search(&row).is_ok() {
            kept.truncate(start);
        } else if clutter.blank_runs && is_new_field && kept.len() > start {
            kept.pop();
        }
        kept.push(b'\n');
        rest = rest.strip_prefix(b"\r\n").or_else(|| rest.get(1..)).unwrap_or_default();
    }
    String::from_utf8(kept).map_err(|_| "separators and comment marks must be ASCII".into())
}
