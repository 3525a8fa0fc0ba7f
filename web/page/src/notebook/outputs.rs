//! A cell's outputs: as a file held them, or as the kernel's messages change them.

use super::appearance::Appearance;
use super::fresh_number;
use super::terminal::Terminal;
use crate::kernel::protocol::{Bundle, OutputMessage};
use serde_json::{Value, json};

/// Of a flood of outputs, a cell keeps this many from the start and this many from the end.
const KEPT_AT_EACH_END: usize = 100;
const MOST_SHOWN: usize = 2 * KEPT_AT_EACH_END + 1;

/// While a cell runs, its displays are saved with their ids under this key of their metadata. So a live plot goes on
/// when a reloaded page finds its native kernel again.
const DISPLAY_ID: &str = "gradbook_display_id";

#[derive(Clone)]
enum Output {
    /// Still being written.
    Stream {
        name: String,
        text: Terminal,
    },
    /// In nbformat's form. One from a file is never altered.
    Whole {
        json: Value,
        display_id: Option<String>,
    },
    LeftOut(usize),
}

fn left_out(count: usize) -> String {
    format!("[… outputs left out: {count} …]\n")
}

#[derive(Default, Clone)]
pub struct Outputs {
    /// Each with the revision that last changed it, so that a view redraws only what changed.
    items: Vec<(u64, Output)>,
    execution_count: Option<u64>,
    revision: u64,
    clear_before_next: bool,
}

impl Outputs {
    pub(super) fn stored(outputs: Vec<Value>, execution_count: Option<u64>) -> Self {
        let items = outputs.into_iter().map(|mut json| {
            let id =
                json.get_mut("metadata").and_then(Value::as_object_mut).and_then(|all| all.shift_remove(DISPLAY_ID));
            (fresh_number(), Output::Whole { json, display_id: id.and_then(|id| id.as_str().map(String::from)) })
        });
        Self { items: items.collect(), execution_count, revision: fresh_number(), clear_before_next: false }
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn execution_count(&self) -> Option<u64> {
        self.execution_count
    }

    pub fn set_execution_count(&mut self, count: Option<u64>) {
        (self.execution_count, self.revision) = (count, fresh_number());
    }

    /// What to show, each with its revision. A flood from a file is folded here, and stays whole in the file.
    pub fn shown(&self) -> impl Iterator<Item = (u64, impl FnOnce() -> Appearance)> {
        let surplus = self.items.len().saturating_sub(MOST_SHOWN);
        let place = move |index| if index <= KEPT_AT_EACH_END { index } else { index + surplus };
        (0..self.items.len() - surplus).map(move |index| {
            let (revision, output) = &self.items[place(index)];
            let remark = |count| Appearance::Text { style: "remark", text: left_out(count) };
            (*revision, move || match output {
                _ if surplus > 0 && index == KEPT_AT_EACH_END => remark(surplus + 1),
                Output::LeftOut(count) => remark(*count),
                Output::Stream { name, text } => Appearance::of_stream(name, text),
                Output::Whole { json, .. } => Appearance::of(json),
            })
        })
    }

    /// Leaves the cell as if it had never run.
    pub fn reset(&mut self) {
        if !self.items.is_empty() || self.execution_count.is_some() {
            self.set_execution_count(None);
        }
        self.clear();
    }

    fn clear(&mut self) {
        self.clear_before_next = false;
        if !self.items.is_empty() {
            self.items.clear();
            self.revision = fresh_number();
        }
    }

    pub fn apply(&mut self, message: OutputMessage) {
        let whole = |json| Output::Whole { json, display_id: None };
        match message {
            OutputMessage::ClearOutput { wait: true } => self.clear_before_next = true,
            OutputMessage::ClearOutput { wait: false } => self.clear(),
            OutputMessage::UpdateDisplayData(bundle) => self.update_display(&bundle),
            OutputMessage::Stream { name, text } => self.write(name, &text),
            OutputMessage::DisplayData(bundle) => self.push(display(&bundle)),
            OutputMessage::ExecuteResult { execution_count, data, metadata } => self.push(whole(json!({
                "data": data, "execution_count": execution_count, "metadata": metadata, "output_type": "execute_result"
            }))),
            OutputMessage::Error { ename, evalue, traceback } => self
                .push(whole(json!({"ename": ename, "evalue": evalue, "output_type": "error", "traceback": traceback}))),
        }
    }

    /// Replaces every display that has the same id.
    pub fn update_display(&mut self, update: &Bundle) {
        for (revision, output) in &mut self.items {
            if matches!(output, Output::Whole { display_id: Some(id), .. } if Some(id.as_str()) == update.display_id())
            {
                self.revision = fresh_number();
                (*revision, *output) = (self.revision, display(update));
            }
        }
    }

    fn write(&mut self, name: String, more: &str) {
        match self.items.last_mut() {
            Some((revision, Output::Stream { name: last, text })) if *last == name && !self.clear_before_next => {
                text.write(more);
                self.revision = fresh_number();
                *revision = self.revision;
            }
            _ => self.push(Output::Stream { name, text: Terminal::showing(more) }),
        }
    }

    fn push(&mut self, output: Output) {
        if self.clear_before_next {
            self.clear();
        }
        self.revision = fresh_number();
        self.items.push((self.revision, output));
        while self.items.len() > MOST_SHOWN {
            let before = match self.items.remove(KEPT_AT_EACH_END) {
                (_, Output::LeftOut(count)) => count,
                _ => 1,
            };
            self.items[KEPT_AT_EACH_END] = (fresh_number(), Output::LeftOut(before + 1));
        }
    }

    pub(super) fn to_json(&self) -> Value {
        let stream = |name: &str, text: String| {
            let lines: Value = text.split_inclusive('\n').collect();
            json!({"name": name, "output_type": "stream", "text": lines})
        };
        let stored = self.items.iter().map(|(_, output)| match output {
            Output::Stream { name, text } => stream(name, text.to_string()),
            Output::Whole { json, display_id: Some(id) } if self.execution_count.is_none() => {
                let mut json = json.clone();
                json["metadata"][DISPLAY_ID] = id.as_str().into();
                json
            }
            Output::Whole { json, .. } => json.clone(),
            Output::LeftOut(count) => stream("stderr", left_out(*count)),
        });
        stored.collect()
    }
}

fn display(bundle: &Bundle) -> Output {
    let json = json!({"data": bundle.data, "metadata": bundle.metadata, "output_type": "display_data"});
    Output::Whole { json, display_id: bundle.display_id().map(String::from) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send(outputs: &mut Outputs, msg_type: &str, content: Value) {
        outputs.apply(serde_json::from_value(json!({"msg_type": msg_type, "content": content})).unwrap());
    }

    fn texts(outputs: &Outputs) -> Vec<String> {
        let text = |appearance| match appearance {
            Appearance::Text { text, .. } => text,
            other => panic!("{other:?} is not text"),
        };
        outputs.shown().map(|(_, appearance)| text(appearance())).collect()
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
    fn a_display_keeps_its_id_in_a_file_only_while_its_cell_runs() {
        let display = |text| json!({"data": {"text/plain": text}, "transient": {"display_id": "loss"}});
        let mut outputs = Outputs::default();
        send(&mut outputs, "display_data", display("old"));
        let mut reloaded = Outputs::stored(serde_json::from_value(outputs.to_json()).unwrap(), None);
        send(&mut reloaded, "update_display_data", display("new"));
        reloaded.set_execution_count(Some(1));
        assert_eq!(
            reloaded.to_json(),
            json!([{"data": {"text/plain": "new"}, "metadata": {}, "output_type": "display_data"}])
        );
    }

    #[test]
    fn a_flood_shows_both_ends_and_counts_the_rest() {
        let flood = (0..1000).map(|n| json!({"output_type": "display_data", "data": {"text/plain": n.to_string()}}));
        let mut live = Outputs::default();
        flood.clone().for_each(|content| send(&mut live, "display_data", content));
        for outputs in [live, Outputs::stored(flood.collect(), None)] {
            let shown = texts(&outputs);
            assert_eq!(shown[99..102], ["99", "[… outputs left out: 800 …]\n", "900"]);
            assert_eq!((shown.len(), shown[200].as_str()), (201, "999"));
        }
    }
}
