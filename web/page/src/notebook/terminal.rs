//! What a terminal would show of a stream: `\r` redraws a line, and a flood keeps only its start and its end.

use std::collections::VecDeque;
use std::fmt;

/// Budgets, in units of [`weight`]: about 200 lines from the start and 800 from the end.
const HEAD_BUDGET: usize = 16_000;
const TAIL_BUDGET: usize = 64_000;
/// A longer line is stored in pieces, so that output with no newline is bounded too.
const PIECE_CHARS: usize = 4_000;

/// A short line costs the page as much as a full one.
fn weight(line: &str) -> usize {
    line.len().max(80)
}

#[derive(Default, Clone)]
pub struct Terminal {
    head: String,
    head_weight: usize,
    omitted_lines: usize,
    tail: VecDeque<String>,
    tail_weight: usize,
    line: Vec<char>,
    cursor: usize,
    /// What has followed an ESC so far. A sequence may be split between writes.
    escape: Option<String>,
}

impl Terminal {
    pub fn showing(text: &str) -> Self {
        let mut terminal = Self::default();
        terminal.write(text);
        terminal
    }

    pub fn write(&mut self, text: &str) {
        for character in text.chars() {
            match (self.escape.take(), character) {
                (Some(sequence), ' '..='~') => self.continue_escape(sequence, character),
                (_, '\x1b') => self.escape = Some(String::new()),
                (_, '\r') => self.cursor = 0,
                (_, '\x08') => self.cursor = self.cursor.saturating_sub(1),
                (_, '\n') => self.finish_line("\n"),
                _ => self.put(character),
            }
        }
    }

    /// Progress bars erase their line. Every other sequence, such as a colour, is dropped.
    fn continue_escape(&mut self, mut sequence: String, character: char) {
        sequence.push(character);
        match sequence.as_str() {
            "[K" | "[0K" => self.line.truncate(self.cursor),
            "[2K" => self.line = vec![' '; self.cursor],
            "[" => self.escape = Some(sequence),
            _ if sequence.starts_with('[') && character < '@' && sequence.len() < 64 => self.escape = Some(sequence),
            _ => {}
        }
    }

    fn put(&mut self, character: char) {
        if self.cursor == PIECE_CHARS {
            self.finish_line("");
        }
        match self.line.get_mut(self.cursor) {
            Some(overwritten) => *overwritten = character,
            None => self.line.push(character),
        }
        self.cursor += 1;
    }

    fn finish_line(&mut self, ending: &str) {
        let line: String = self.line.drain(..).chain(ending.chars()).collect();
        self.cursor = 0;
        if self.head_weight < HEAD_BUDGET {
            self.head_weight += weight(&line);
            self.head += &line;
            return;
        }
        self.tail_weight += weight(&line);
        self.tail.push_back(line);
        while self.tail_weight > TAIL_BUDGET
            && let Some(oldest) = self.tail.pop_front()
        {
            self.tail_weight -= weight(&oldest);
            self.omitted_lines += 1;
        }
    }
}

impl fmt::Display for Terminal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.head)?;
        if self.omitted_lines > 0 {
            let new_line = if self.head.ends_with('\n') { "" } else { "\n" };
            writeln!(out, "{new_line}[… lines left out: {} …]", self.omitted_lines)?;
        }
        self.tail.iter().try_for_each(|line| out.write_str(line))?;
        out.write_str(&String::from_iter(&self.line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_act_alike_wherever_a_write_is_split() {
        let cases = [
            ("10%\r100%\n", "100%\n"),
            ("abcdef\rxy", "xycdef"),
            ("one\r\ntwo", "one\ntwo"),
            ("abcdef\r\x1b[Kxy", "xy"),
            ("abcdef\r\x1b[2Kxy", "xy"),
            ("\x1b[1;31mred\x1b[0m", "red"),
            ("ab\x08c", "ac"),
            ("\x1b\nnext", "\nnext"),
            ("██░\r███", "███"),
        ];
        for (written, shown) in cases {
            for (split, _) in written.char_indices() {
                let mut terminal = Terminal::showing(&written[..split]);
                terminal.write(&written[split..]);
                assert_eq!(terminal.to_string(), shown, "{written:?} split at {split}");
            }
        }
    }

    #[test]
    fn a_flood_keeps_both_ends_and_counts_the_rest() {
        let flood: String = (0..50_000).map(|number| format!("{number}\n")).collect();
        let shown = Terminal::showing(&flood).to_string();
        assert!(shown.starts_with("0\n1\n") && shown.ends_with("\n49999\n"));
        assert!(shown.contains("\n199\n[… lines left out: 49000 …]\n49200\n"));
    }

    #[test]
    fn a_long_line_is_unbroken_until_it_is_a_flood() {
        let long = "x".repeat(3 * PIECE_CHARS);
        assert_eq!(Terminal::showing(&long).to_string(), long);
        assert!(Terminal::showing(&long.repeat(100)).to_string().len() < 2 * TAIL_BUDGET);
    }
}
