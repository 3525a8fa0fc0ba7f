//! Colours Python by the tokens of the interpreter's own parser, in the terminal's palette.

use nu_ansi_term::{Color, Style};
use reedline::{Highlighter, StyledText};
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, parse_unchecked};

pub struct PythonHighlighter;

impl Highlighter for PythonHighlighter {
    fn highlight(&self, code: &str, _cursor: usize) -> StyledText {
        let mut text = StyledText::new();
        let mut done = 0;
        for token in parse_unchecked(code, Mode::Ipython.into()).tokens().iter() {
            let (kind, range) = token.as_tuple();
            let (start, end) = (range.start().to_usize(), range.end().to_usize());
            // Tokens can overlap where the parser has recovered from an error.
            if let (Some(color), Some(gap), Some(word)) = (color_of(kind), code.get(done..start), code.get(start..end))
            {
                text.push((Style::new(), gap.into()));
                text.push((color.normal(), word.into()));
                done = end;
            }
        }
        text.push((Style::new(), code[done..].into()));
        text
    }
}

fn color_of(kind: TokenKind) -> Option<Color> {
    use TokenKind::*;
    Some(match kind {
        String | FStringStart | FStringMiddle | FStringEnd | TStringStart | TStringMiddle | TStringEnd => Color::Green,
        Int | Float | Complex | True | False | None => Color::Cyan,
        Comment => Color::DarkGray,
        IpyEscapeCommand => Color::Blue,
        _ if kind.is_keyword() => Color::Magenta,
        _ => return Option::None,
    })
}
