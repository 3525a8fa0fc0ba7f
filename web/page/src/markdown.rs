//! Markdown to HTML that cannot run script: raw HTML stays text, and links keep only harmless schemes.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

pub fn to_safe_html(source: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    // For each open link or image, whether its tags are kept. A refused one leaves only its text.
    let mut kept = Vec::new();
    let events = Parser::new_ext(source, options).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(ref tag @ (Tag::Link { ref dest_url, .. } | Tag::Image { ref dest_url, .. })) => {
            let is_embedded_image = matches!(tag, Tag::Image { .. }) && dest_url.starts_with("data:image/");
            let keep = is_embedded_image || is_harmless(dest_url);
            kept.push(keep);
            keep.then_some(event)
        }
        Event::End(TagEnd::Link | TagEnd::Image) => kept.pop()?.then_some(event),
        _ => Some(event),
    });
    let mut rendered = String::new();
    html::push_html(&mut rendered, events);
    rendered
}

/// A scheme must match exactly, because browsers skip the spaces and control characters in one.
fn is_harmless(url: &str) -> bool {
    let before_path = url.split(['/', '?', '#']).next().unwrap_or_default();
    before_path
        .split_once(':')
        .is_none_or(|(scheme, _)| ["http", "https", "mailto"].iter().any(|known| scheme.eq_ignore_ascii_case(known)))
}

#[cfg(test)]
mod tests {
    use super::to_safe_html;

    #[test]
    fn raw_html_is_text() {
        assert_eq!(to_safe_html("a <b>c</b>"), "<p>a &lt;b&gt;c&lt;/b&gt;</p>\n");
        assert_eq!(to_safe_html("<script>f()</script>"), "<p>&lt;script&gt;f()&lt;/script&gt;</p>\n");
    }

    #[test]
    fn links_to_script_lose_their_target() {
        for url in ["javascript:f()", "JavaScript:f()", "<java&#9;script:f()>", "< javascript:f()>", "data:text/html,a"]
        {
            assert_eq!(to_safe_html(&format!("[text]({url})")), "<p>text</p>\n", "{url}");
            assert_eq!(to_safe_html(&format!("![text]({url})")), "<p>text</p>\n", "{url}");
        }
        assert_eq!(to_safe_html("[text](data:image/svg+xml,a)"), "<p>text</p>\n");
    }

    #[test]
    fn ordinary_links_stay() {
        for url in ["https://example.org/a:b", "mailto:a@example.org", "other.ipynb", "#part:2", "../a?b=c:d"] {
            assert_eq!(to_safe_html(&format!("[text]({url})")), format!("<p><a href=\"{url}\">text</a></p>\n"));
        }
    }
}
