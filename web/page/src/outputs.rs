//! A cell's outputs, as the kernel's messages change them.

use crate::protocol::{Bundle, Failure, OutputMessage};
use crate::terminal::Terminal;
use serde_json::{Value, json};

/// Of a flood of outputs, a cell keeps this many from the start and this many from the end.
const KEPT_AT_EACH_END: usize = 100;

pub enum Output {
    Stream { name: String, text: Terminal },
    Display(Bundle),
    Result { execution_count: Option<u32>, bundle: Bundle },
    Error(Failure),
    LeftOut(usize),
}

/// How an output is shown. Nothing here is HTML: the page has no sanitiser for it.
#[derive(Debug, PartialEq)]
pub enum Appearance {
    Text { style: &'static str, text: String },
    Markdown(String),
    Svg { source: String, description: String },
    Bitmap { media_type: &'static str, base64: String, description: String },
}

impl Output {
    pub fn appearance(&self) -> Appearance {
        let (style, text) = match self {
            Self::Display(bundle) | Self::Result { bundle, .. } => return richest(bundle),
            Self::Stream { name, text } => (if name == "stderr" { "stderr" } else { "stdout" }, text.to_string()),
            Self::Error(Failure { ename, evalue, traceback }) if traceback.is_empty() => {
                ("error", format!("{ename}: {evalue}"))
            }
            Self::Error(failure) => ("error", Terminal::showing(&failure.traceback.join("\n")).to_string()),
            Self::LeftOut(count) => ("remark", left_out(*count)),
        };
        Appearance::Text { style, text }
    }

    /// As nbformat stores it.
    fn to_json(&self) -> Value {
        match self {
            Self::Stream { name, text } => json!({"output_type": "stream", "name": name, "text": text.to_string()}),
            Self::Display(Bundle { data, metadata, .. }) => {
                json!({"output_type": "display_data", "data": data, "metadata": metadata})
            }
            Self::Result { execution_count, bundle: Bundle { data, metadata, .. } } => json!({
                "output_type": "execute_result", "execution_count": execution_count, "data": data, "metadata": metadata
            }),
            Self::Error(Failure { ename, evalue, traceback }) => {
                json!({"output_type": "error", "ename": ename, "evalue": evalue, "traceback": traceback})
            }
            Self::LeftOut(count) => json!({"output_type": "stream", "name": "stderr", "text": left_out(*count)}),
        }
    }
}

fn left_out(count: usize) -> String {
    format!("[… outputs left out: {count} …]\n")
}

fn richest(bundle: &Bundle) -> Appearance {
    let plain = bundle.text("text/plain").map(|text| Terminal::showing(&text).to_string());
    let description = || plain.clone().unwrap_or_else(|| "Figure".into());
    if let Some(source) = bundle.text("image/svg+xml") {
        return Appearance::Svg { source, description: description() };
    }
    for media_type in ["image/png", "image/jpeg", "image/gif"] {
        if let Some(base64) = bundle.text(media_type) {
            return Appearance::Bitmap { media_type, base64, description: description() };
        }
    }
    match (bundle.text("text/markdown"), plain) {
        (Some(source), _) => Appearance::Markdown(source),
        (None, Some(text)) => Appearance::Text { style: "result", text },
        (None, None) if bundle.data.is_empty() => Appearance::Text { style: "result", text: String::new() },
        (None, None) => {
            let types = bundle.data.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            Appearance::Text { style: "remark", text: format!("This page cannot show {types}.") }
        }
    }
}

#[derive(Default)]
pub struct Outputs {
    /// Each with the revision that last changed it, so that a view redraws only what changed.
    items: Vec<(u64, Output)>,
    revision: u64,
    clear_before_next: bool,
}

impl Outputs {
    pub fn items(&self) -> &[(u64, Output)] {
        &self.items
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.clear_before_next = false;
    }

    pub fn apply(&mut self, message: OutputMessage) {
        match message {
            OutputMessage::ClearOutput { wait: true } => self.clear_before_next = true,
            OutputMessage::ClearOutput { wait: false } => self.clear(),
            OutputMessage::UpdateDisplayData(bundle) => self.update_display(&bundle),
            OutputMessage::Stream { name, text } => self.write(name, &String::from(text)),
            OutputMessage::DisplayData(bundle) => self.push(Output::Display(bundle)),
            OutputMessage::ExecuteResult { execution_count, bundle } => {
                self.push(Output::Result { execution_count, bundle });
            }
            OutputMessage::Error(failure) => self.push(Output::Error(failure)),
        }
    }

    /// Replaces every display that has the same id.
    pub fn update_display(&mut self, update: &Bundle) {
        for (revision, output) in &mut self.items {
            if let Output::Display(shown) = output
                && shown.display_id().is_some_and(|id| Some(id) == update.display_id())
            {
                self.revision += 1;
                (*revision, *shown) = (self.revision, update.clone());
            }
        }
    }

    fn write(&mut self, name: String, more: &str) {
        match self.items.last_mut() {
            Some((revision, Output::Stream { name: last, text })) if *last == name && !self.clear_before_next => {
                text.write(more);
                self.revision += 1;
                *revision = self.revision;
            }
            _ => self.push(Output::Stream { name, text: Terminal::showing(more) }),
        }
    }

    fn push(&mut self, output: Output) {
        if self.clear_before_next {
            self.clear();
        }
        self.revision += 1;
        self.items.push((self.revision, output));
        if self.items.len() > 2 * KEPT_AT_EACH_END + 1 {
            let before = match self.items.remove(KEPT_AT_EACH_END) {
                (_, Output::LeftOut(count)) => count,
                _ => 1,
            };
            self.revision += 1;
            self.items[KEPT_AT_EACH_END] = (self.revision, Output::LeftOut(before + 1));
        }
    }

    pub fn to_json(&self) -> Value {
        self.items.iter().map(|(_, output)| output.to_json()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send(outputs: &mut Outputs, msg_type: &str, content: Value) {
        outputs.apply(serde_json::from_value(json!({"msg_type": msg_type, "content": content})).unwrap());
    }

    fn texts(outputs: &Outputs) -> Vec<String> {
        let text = |(_, output): &(u64, Output)| match output.appearance() {
            Appearance::Text { text, .. } => text,
            other => panic!("{other:?} is not text"),
        };
        outputs.items().iter().map(text).collect()
    }

    #[test]
    fn a_waiting_clear_takes_effect_with_the_next_output() {
        let mut outputs = Outputs::default();
        send(&mut outputs, "stream", json!({"name": "stdout", "text": "a"}));
        send(&mut outputs, "stream", json!({"name": "stdout", "text": "b"}));
        send(&mut outputs, "clear_output", json!({"wait": true}));
        assert_eq!(texts(&outputs), ["ab"]);
        send(&mut outputs, "stream", json!({"name": "stdout", "text": "c"}));
        send(&mut outputs, "stream", json!({"name": "stderr", "text": "d"}));
        assert_eq!(texts(&outputs), ["c", "d"]);
    }

    #[test]
    fn an_update_changes_only_displays_with_its_id() {
        let display = |text, id: Option<&str>| json!({"data": {"text/plain": text}, "transient": {"display_id": id}});
        let mut outputs = Outputs::default();
        for id in [Some("loss"), Some("other"), None] {
            send(&mut outputs, "display_data", display("old", id));
        }
        send(&mut outputs, "update_display_data", display("new", Some("loss")));
        send(&mut outputs, "update_display_data", display("stray", None));
        assert_eq!(texts(&outputs), ["new", "old", "old"]);
    }

    #[test]
    fn a_flood_keeps_both_ends_and_counts_the_rest() {
        let mut outputs = Outputs::default();
        for number in 0..1000 {
            send(&mut outputs, "display_data", json!({"data": {"text/plain": number.to_string()}}));
        }
        let shown = texts(&outputs);
        assert_eq!(shown[99..102], ["99", "[… outputs left out: 800 …]\n", "900"]);
        assert_eq!((shown.len(), shown[200].as_str()), (201, "999"));
    }

    #[test]
    fn html_gives_way_to_plain_text_or_a_remark() {
        let mut outputs = Outputs::default();
        send(&mut outputs, "display_data", json!({"data": {"text/html": "<b>a</b>", "text/plain": "a"}}));
        send(&mut outputs, "display_data", json!({"data": {"text/html": "<b>a</b>"}}));
        assert_eq!(texts(&outputs), ["a", "This page cannot show text/html."]);
    }
}
