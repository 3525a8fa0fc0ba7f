//! Folds the outputs of a run into what a notebook stores: updates and clears applied, streams merged.

use serde_json::{Map, Value, json};

use crate::Output;

#[derive(Default)]
pub struct Recorder {
    cells: Vec<RecordedCell>,
}

struct RecordedCell {
    index: usize,
    execution_count: u32,
    outputs: Vec<Output>,
    clear_before_next: bool,
}

impl Recorder {
    /// Later outputs belong to the notebook's cell at `index`.
    pub fn begin_cell(&mut self, index: usize, execution_count: u32) {
        self.cells.push(RecordedCell { index, execution_count, outputs: Vec::new(), clear_before_next: false });
    }

    pub fn record(&mut self, output: Output) {
        if let Output::UpdateDisplay { data: new, display_id: wanted } = &output {
            for shown in self.cells.iter_mut().flat_map(|cell| &mut cell.outputs) {
                if let Output::Display { data, display_id: Some(id) } = shown
                    && id == wanted
                {
                    data.clone_from(new);
                }
            }
        } else if let Some(cell) = self.cells.last_mut() {
            cell.record(output);
        }
    }

    /// Each cell's index, execution count and outputs in nbformat's shapes.
    pub fn into_cells(self) -> impl Iterator<Item = (usize, u32, Vec<Value>)> {
        self.cells.into_iter().map(|cell| (cell.index, cell.execution_count, cell.outputs.iter().map(stored).collect()))
    }
}

impl RecordedCell {
    fn record(&mut self, output: Output) {
        if output == (Output::Clear { wait: true }) {
            self.clear_before_next = true;
            return;
        }
        if std::mem::take(&mut self.clear_before_next) {
            self.outputs.clear();
        }
        match (self.outputs.last_mut(), output) {
            (_, Output::Clear { .. }) => self.outputs.clear(),
            (Some(Output::Stream { stream: last, bytes: earlier }), Output::Stream { stream, bytes })
                if *last == stream =>
            {
                earlier.extend(bytes);
            }
            (_, output) => self.outputs.push(output),
        }
    }
}

fn stored(output: &Output) -> Value {
    let mut fields = Map::from_iter([("output_type".to_owned(), json!(output.message_type()))]);
    if let Value::Object(content) = output.content() {
        fields.extend(content.into_iter().filter(|(key, _)| key != "transient"));
    }
    // One line of text to a line of the file, as Jupyter writes it, for the sake of diffs.
    if let Some(Value::String(text)) = fields.get("text") {
        fields["text"] = text.split_inclusive('\n').collect();
    }
    fields.sort_keys();
    fields.into()
}
