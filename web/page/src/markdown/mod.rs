//! Markdown as Jupyter and GitHub write it. The HTML that comes out may hold anything, so it must be sanitised.

mod equations;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH);

pub fn to_unsanitised_html(source: &str) -> String {
    let source = equations::normalise(source);
    let events = Parser::new_ext(&source, OPTIONS).map(|event| match event {
        // The sanitiser lets no form control through.
        Event::TaskListMarker(is_done) => Event::Text(if is_done { "☑ " } else { "☐ " }.into()),
        other => other,
    });
    let mut rendered = String::new();
    html::push_html(&mut rendered, events);
    rendered
}

/// Each heading's level and text.
pub fn headings(source: &str) -> Vec<(usize, String)> {
    let (mut found, mut open) = (Vec::new(), None);
    for event in Parser::new_ext(&equations::normalise(source), OPTIONS) {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { level, .. }), _) => open = Some((level as usize, String::new())),
            (Event::Text(more) | Event::Code(more) | Event::InlineMath(more), Some((_, text))) => *text += &more,
            (Event::End(TagEnd::Heading(_)), _) => found.extend(open.take()),
            _ => {}
        }
    }
    found
}

/// What is left of a heading, or of a link to it, whether that is spelled as Jupyter or as GitHub does.
pub fn anchor(text: &str) -> String {
    text.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mathematics_is_kept_from_markdown() {
        let display = |tex| format!("<p><span class=\"math math-display\">{tex}</span></p>\n");
        assert_eq!(to_unsanitised_html("$$\na_1 % note\n- b_1\n=\n$$"), display(" a_1  - b_1 = "));
        assert_eq!(
            to_unsanitised_html("\\begin{align}\na*b*c\n\\end{align}"),
            display("\\begin{align} a*b*c \\end{align}")
        );
        let inline = |tex| format!("<span class=\"math math-inline\">{tex}</span>");
        assert_eq!(to_unsanitised_html("$a$ = $ b_1 $"), format!("<p>{} = {}</p>\n", inline("a"), inline("b_1")));
        assert_eq!(to_unsanitised_html("$5 or $6"), "<p>$5 or $6</p>\n");
        assert_eq!(to_unsanitised_html("```\n$$\na\n$$\n```"), "<pre><code>$$\na\n$$\n</code></pre>\n");
        assert_eq!(to_unsanitised_html("`$$`\n\n`$$`"), "<p><code>$$</code></p>\n<p><code>$$</code></p>\n");
    }

    #[test]
    fn headings_are_found_outside_code() {
        let found = headings("# The `net`\n```\n# a comment\n```\nPart\n---");
        assert_eq!(found, [(1, "The net".into()), (2, "Part".into())]);
        assert_eq!(anchor("What's-next?"), anchor("whats-next"));
    }
}
