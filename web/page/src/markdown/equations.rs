//! Jupyter takes mathematics out before it reads Markdown. So the lines of an equation may begin with `-` or `=`, an
//! environment needs no dollars, and spaces may follow one. These are rewritten to what pulldown-cmark accepts.

use pulldown_cmark::{Event, Parser, Tag};
use std::ops::Range;

pub fn normalise(source: &str) -> String {
    if !source.contains('$') && !source.contains("\\begin{") {
        return source.into();
    }
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code: Vec<Range<usize>> =
        Parser::new(source).into_offset_iter().filter_map(|(event, span)| is_code(&event).then_some(span)).collect();
    let is_in_code = |at: usize| code.iter().any(|span| span.contains(&at));
    let (mut rewritten, mut copied) = (String::new(), 0);
    for (start, _) in source.match_indices(['$', '\\']) {
        let (before, rest) = source.split_at(start);
        if start < copied || before.ends_with('\\') || is_in_code(start) {
            continue;
        }
        let inline = || inline(rest).filter(|(length, _)| !is_in_code(start + length - 1));
        if let Some((length, text)) = displayed(before, rest).or_else(inline) {
            rewritten.extend([&source[copied..start], &text]);
            copied = start + length;
        }
    }
    rewritten + &source[copied..]
}

/// If `rest` begins with a displayed equation: its length, and the equation on one line.
fn displayed(before: &str, rest: &str) -> Option<(usize, String)> {
    let line_so_far = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let (closer, dollars) = match rest.strip_prefix("\\begin{").and_then(|name| name.split_once('}')) {
        Some((name, _)) if line_so_far.is_empty() => (format!("\\end{{{name}}}"), "$$"),
        _ if rest.starts_with("$$") => ("$$".into(), ""),
        _ => return None,
    };
    let length = 2 + rest[2..].find(&closer)? + closer.len();
    let margin: &[char] = if line_so_far.starts_with('>') { &['>', ' ', '\t'] } else { &[' ', '\t'] };
    let mut lines: Vec<&str> = rest[..length].lines().map(|line| line.trim_start_matches(margin)).collect();
    lines.iter_mut().rev().skip(1).for_each(|line| *line = without_comment(line));
    Some((length, format!("{dollars}{}{dollars}", lines.join(" "))))
}

/// If `rest` begins with a formula: its length, and the formula with no spaces just inside its dollars.
fn inline(rest: &str) -> Option<(usize, String)> {
    let line = rest.strip_prefix('$')?.lines().next()?;
    let tex = &line[..unescaped(line, '$')?];
    // "$5 or $6" is about money.
    let is_formula = !tex.is_empty() && (tex == tex.trim() || tex.contains(['\\', '^', '_', '=']));
    is_formula.then(|| (tex.len() + 2, format!("${}$", tex.trim())))
}

fn without_comment(line: &str) -> &str {
    &line[..unescaped(line, '%').unwrap_or(line.len())]
}

fn unescaped(line: &str, sign: char) -> Option<usize> {
    line.match_indices(sign).map(|(at, _)| at).find(|at| !line[..*at].ends_with('\\'))
}
