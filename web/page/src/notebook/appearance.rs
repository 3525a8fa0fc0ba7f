//! Chooses how an output is shown, among the forms that it offers.

use super::terminal::Terminal;
use crate::kernel::protocol::text_of;
use serde::Serialize;
use serde_json::Value;

const SVG: &str = "image/svg+xml";
const BITMAP_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "content", rename_all = "snake_case")]
pub enum Appearance {
    Text {
        style: &'static str,
        text: String,
    },
    /// The frames, and the exception that ends them.
    Traceback {
        frames: String,
        exception: String,
    },
    Markdown(String),
    /// Not yet sanitised. `fallback` is for HTML that has nothing to show without its scripts.
    Html {
        source: String,
        fallback: String,
    },
    /// For an `<img>`, in which even an SVG runs no script and loads nothing.
    Picture {
        url: String,
        description: String,
        width: Option<u64>,
    },
}

impl Appearance {
    pub(super) fn of_stream(name: &str, text: &Terminal) -> Self {
        Self::Text { style: if name == "stderr" { "stderr" } else { "stdout" }, text: text.to_string() }
    }

    /// Takes an output in nbformat's form, which may be damaged.
    pub(super) fn of(output: &Value) -> Self {
        let field = |name: &str| text_of(&output[name]).unwrap_or_default();
        match field("output_type").as_str() {
            "stream" => Self::of_stream(&field("name"), &Terminal::showing(&field("text"))),
            "display_data" | "execute_result" => richest(&output["data"], &output["metadata"]),
            "error" => traceback(&output["traceback"], &field("ename"), &field("evalue")),
            other => cannot_show(&format!("an output of type \"{other}\"")),
        }
    }
}

fn cannot_show(what: &str) -> Appearance {
    Appearance::Text { style: "remark", text: format!("This page cannot show {what}.") }
}

fn traceback(lines: &Value, name: &str, value: &str) -> Appearance {
    let lines: Vec<&str> = lines.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let text = if lines.is_empty() { format!("{name}: {value}") } else { lines.join("\n") };
    let mut frames = Terminal::showing(&text).to_string();
    let start = frames.rfind(&format!("\n{name}")).or(frames.rfind('\n').filter(|_| !frames.starts_with(name)));
    let exception = frames.split_off(start.map_or(0, |newline| newline + 1));
    Appearance::Traceback { frames, exception }
}

fn richest(data: &Value, metadata: &Value) -> Appearance {
    let plain = text_of(&data["text/plain"]).map(|text| Terminal::showing(&text).to_string());
    if let Some((media_type, url)) = picture(data) {
        let width = metadata[media_type]["width"].as_u64();
        return Appearance::Picture { url, description: plain.unwrap_or_else(|| "Figure".into()), width };
    }
    if let Some(source) = text_of(&data["text/html"]) {
        return Appearance::Html { source, fallback: plain.unwrap_or_default() };
    }
    if let Some(source) = text_of(&data["text/markdown"]).or_else(|| text_of(&data["text/latex"])) {
        return Appearance::Markdown(source);
    }
    let types: Vec<&str> = data.as_object().into_iter().flat_map(|data| data.keys()).map(String::as_str).collect();
    match plain {
        None if !types.is_empty() => cannot_show(&types.join(", ")),
        _ => Appearance::Text { style: "result", text: plain.unwrap_or_default() },
    }
}

pub fn is_picture_type(media_type: &str) -> bool {
    media_type == SVG || BITMAP_TYPES.contains(&media_type)
}

/// The media type and `data:` URL of the picture in an output or an attachment.
pub fn picture(data: &Value) -> Option<(&'static str, String)> {
    let Some(mut svg) = text_of(&data[SVG]) else {
        return (BITMAP_TYPES.into_iter())
            .find_map(|name| Some((name, format!("data:{name};base64,{}", text_of(&data[name])?))));
    };
    // Attachments hold even an SVG as base64.
    if !svg.contains('<') {
        return Some((SVG, format!("data:{SVG};base64,{svg}")));
    }
    // Markup that was written to go inside HTML may lack the namespace that a picture needs.
    if !svg.contains("xmlns=") {
        svg = svg.replacen("<svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"", 1);
    }
    // A URL loses its line breaks and tabs, and ends at a hash.
    let escapes = [('%', "%25"), ('#', "%23"), ('\n', "%0A"), ('\r', "%0D"), ('\t', "%09")];
    let escaped = escapes.iter().fold(svg.trim_start().to_owned(), |text, (from, to)| text.replace(*from, to));
    Some((SVG, format!("data:{SVG};charset=utf-8,{escaped}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_traceback_is_split_before_its_exception() {
        let lines = ["Traceback", "  f()", "\x1b[31mValueError\x1b[0m: two\nlines"];
        let error = json!({"output_type": "error", "ename": "ValueError", "evalue": "", "traceback": lines});
        let (frames, exception) = ("Traceback\n  f()\n".into(), "ValueError: two\nlines".into());
        assert_eq!(Appearance::of(&error), Appearance::Traceback { frames, exception });
    }

    #[test]
    fn what_cannot_be_shown_is_named() {
        let widget = json!({"output_type": "display_data", "data": {"application/x-widget": {}}});
        assert_eq!(Appearance::of(&widget), cannot_show("application/x-widget"));
        assert_eq!(Appearance::of(&json!(7)), cannot_show("an output of type \"\""));
    }
}
