//! Runs statements from a pipe as each one arrives, and stops at the first that fails.
//!
//! The text is read as a script's: an empty line does not end a block, and the next unindented statement does.

use std::io::{self, BufRead, ErrorKind};

use anyhow::{Context, Result};

use super::{Outcome, Session};
use crate::python_thread::INTERRUPTED;

/// Gives an exit status if a statement failed or asked for one.
pub fn run(session: &Session) -> Result<Option<i32>> {
    let execute = |code: &mut String| -> io::Result<Option<i32>> {
        Ok(match session.execute(&std::mem::take(code))? {
            Outcome::Done => None,
            Outcome::Failed(status) | Outcome::Exited(status) => Some(status),
        })
    };
    let mut code = String::new();
    loop {
        let line = match next_line() {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(Some(INTERRUPTED)),
            line => line.context("cannot read the standard input")?,
        };
        let Some(line) = line else { return Ok(execute(&mut code)?) };
        let ends_block =
            begins_statement(&line) && !code.is_empty() && (!code.starts_with("%%") || code.ends_with("\n\n"));
        if ends_block
            && !session.is_incomplete(&code)
            && let Some(status) = execute(&mut code)?
        {
            return Ok(Some(status));
        }
        if code.is_empty() && line.split('#').next().is_some_and(|text| text.trim().is_empty()) {
            continue;
        }
        code += &line;
        if !line.is_empty()
            && !line.starts_with([' ', '\t', '#'])
            && !session.is_incomplete(&code)
            && !is_one_line_block(&code)
            && let Some(status) = execute(&mut code)?
        {
            return Ok(Some(status));
        }
        if !code.is_empty() {
            code.push('\n');
        }
    }
}

fn first_word(line: &str) -> &str {
    line.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap_or_default()
}

fn begins_statement(line: &str) -> bool {
    !line.is_empty()
        && !line.starts_with([' ', '\t', '#'])
        && !["else", "elif", "except", "finally"].contains(&first_word(line))
}

/// Such as `if ready: go()`, which an `else` may follow.
fn is_one_line_block(code: &str) -> bool {
    ["if", "for", "while", "try"].contains(&first_word(code))
}

/// The next line without its ending. Unlike `read_line`, it gives up on Ctrl-C.
pub fn next_line() -> io::Result<Option<String>> {
    let (mut stdin, mut bytes) = (io::stdin().lock(), Vec::new());
    while bytes.last() != Some(&b'\n') {
        let mut available = stdin.fill_buf()?;
        match available.read_until(b'\n', &mut bytes)? {
            0 if bytes.is_empty() => return Ok(None),
            0 => break,
            length => stdin.consume(length),
        }
    }
    let line = String::from_utf8(bytes).map_err(|_| io::Error::new(ErrorKind::InvalidData, "it is not UTF-8"))?;
    Ok(Some(line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).into()))
}
