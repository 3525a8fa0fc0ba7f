//! Names key presses as the table of commands does: `Shift+Enter`, `Mod+S`, or `D D` for two in a row.

/// How soon the second of two keys must follow the first.
const SEQUENCE_MS: f64 = 1000.0;

pub struct Press<'a> {
    /// `KeyboardEvent.key`.
    pub key: &'a str,
    /// `KeyboardEvent.code`, which stands in on layouts that have no Latin letters.
    pub code: &'a str,
    /// Ctrl or Cmd.
    pub modifier: bool,
    pub alt: bool,
    pub shift: bool,
}

impl Press<'_> {
    pub fn name(&self) -> String {
        let key = match self.code.strip_prefix("Key") {
            Some(letter) if !self.key.is_ascii() => letter,
            _ if self.key == "_" => "-",
            _ => self.key.strip_prefix("Arrow").unwrap_or(self.key),
        };
        let key = if key.len() == 1 { key.to_ascii_uppercase() } else { key.into() };
        // Some layouts need Shift to type a digit.
        let shift = self.shift && !key.starts_with(|first: char| first.is_ascii_digit());
        let held = [(self.modifier, "Mod+"), (self.alt, "Alt+"), (shift, "Shift+")];
        held.iter().filter(|(is_held, _)| *is_held).map(|(_, prefix)| *prefix).chain([key.as_str()]).collect()
    }
}

#[derive(Default)]
pub struct Sequence {
    /// The last press that meant nothing by itself, and its time.
    pending: Option<(String, f64)>,
}

impl Sequence {
    /// What `find` gives for this press after the one before it, or else for this press alone.
    pub fn press<T>(&mut self, name: String, now_ms: f64, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        let earlier = self.pending.take().filter(|(_, then)| now_ms - then < SEQUENCE_MS);
        let found = earlier.and_then(|(first, _)| find(&format!("{first} {name}"))).or_else(|| find(&name));
        self.pending = found.is_none().then_some((name, now_ms));
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn presses_are_named_alike_on_every_layout() {
        let name = |key, code, modifier, shift| Press { key, code, modifier, alt: false, shift }.name();
        assert_eq!(name("ArrowUp", "ArrowUp", true, true), "Mod+Shift+Up");
        assert_eq!(name("_", "Minus", true, true), "Mod+Shift+-");
        assert_eq!(name("a", "KeyQ", false, false), "A");
        assert_eq!(name("ф", "KeyA", false, false), "A");
        assert_eq!(name("1", "Digit1", false, true), "1");
    }

    #[test]
    fn two_keys_make_a_sequence_only_in_quick_succession() {
        let mut sequence = Sequence::default();
        let mut press = |now| sequence.press("D".into(), now, |name| (name == "D D").then_some(())).is_some();
        assert_eq!([0.0, 100.0, 200.0, 5000.0, 5100.0].map(&mut press), [false, true, false, false, true]);
    }
}
