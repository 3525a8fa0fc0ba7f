//! A notebook in nbformat 4. Whatever the page does not know or did not change survives a round trip.

pub mod appearance;
mod cell;
pub mod draft;
pub mod editing;
pub mod outputs;
mod terminal;

pub use cell::{Cell, Key, Kind, Stamp};

use crate::kernel::protocol::Object;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};

/// The first minor version in which every cell has an id.
const MINOR_VERSION: u64 = 5;

/// What stands between two cells in a file.
pub const BETWEEN_CELLS: &str = ",\n";

/// A number that has not been given out before. Views and the autosave compare these to find what changed.
fn fresh_number() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

pub struct Notebook {
    /// Never empty.
    pub cells: Vec<Cell>,
    /// Those of deleted cells too, since they may be restored.
    used_ids: HashSet<String>,
    other_fields: Object,
}

impl Default for Notebook {
    fn default() -> Self {
        let metadata = json!({
            "kernelspec": {"display_name": "gradbook", "language": "python", "name": "gradbook"},
            "language_info": {"name": "python"},
        });
        Self::from_json(json!({"cells": [], "metadata": metadata, "nbformat": 4})).expect("this is a notebook")
    }
}

impl Notebook {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if bytes.trim_ascii().is_empty() {
            return Ok(Self::default());
        }
        Self::from_json(serde_json::from_slice(bytes).map_err(|error| format!("it is not JSON ({error})"))?)
    }

    fn from_json(stored: Value) -> Result<Self, String> {
        let Value::Object(mut fields) = stored else { return Err("it is not a notebook".into()) };
        match fields.get("nbformat").and_then(Value::as_u64) {
            Some(4) => {}
            Some(other) => return Err(format!("it is nbformat {other}, not 4")),
            None => return Err("it is not a notebook".into()),
        }
        let Some(Value::Array(cells)) = fields.shift_remove("cells") else {
            return Err("it has no list of cells".into());
        };
        let minor_version = fields.get("nbformat_minor").and_then(Value::as_u64).unwrap_or(0);
        fields.insert("nbformat_minor".into(), minor_version.max(MINOR_VERSION).into());
        fields.entry("metadata").or_insert_with(|| json!({}));
        let mut notebook = Self { cells: Vec::new(), used_ids: HashSet::new(), other_fields: fields };
        for (index, stored) in cells.into_iter().enumerate() {
            let id = notebook.claim_id(stored["id"].as_str());
            notebook.cells.push(Cell::from_json(id, stored).map_err(|fault| format!("cell {} {fault}", index + 1))?);
        }
        if notebook.cells.is_empty() {
            let cell = notebook.new_cell(Kind::Code);
            notebook.cells.push(cell);
        }
        Ok(notebook)
    }

    /// An empty cell that is not yet among `cells`.
    pub fn new_cell(&mut self, kind: Kind) -> Cell {
        Cell::new(self.claim_id(None), kind)
    }

    /// The same file always gets the same ids, which lets a draft or a running kernel name its cells after a reload.
    fn claim_id(&mut self, wanted: Option<&str>) -> String {
        let is_legal = |id: &&str| {
            (1..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
        };
        let numbered = (self.used_ids.len() + 1..).map(|number| format!("cell-{number}"));
        let mut candidates = wanted.filter(is_legal).map(String::from).into_iter().chain(numbered);
        candidates.find(|id| self.used_ids.insert(id.clone())).expect("the candidates never end")
    }

    pub fn position(&self, key: Key) -> Option<usize> {
        self.cells.iter().position(|cell| cell.key == key)
    }

    pub fn cell_mut(&mut self, key: Key) -> Option<&mut Cell> {
        self.cells.iter_mut().find(|cell| cell.key == key)
    }

    pub fn cell_with_id(&mut self, id: &str) -> Option<&mut Cell> {
        self.cells.iter_mut().find(|cell| cell.id == id)
    }

    pub fn stamps(&self) -> impl Iterator<Item = Stamp> {
        self.cells.iter().map(Cell::stamp)
    }

    /// The file's text before its first cell and after its last. A save writes only changed cells anew.
    pub fn text_around_cells(&self) -> (&'static str, String) {
        let rest = jupyter_text(&self.other_fields.clone().into());
        ("{\n \"cells\": [\n", format!("\n ],{}\n", &rest[1..]))
    }

    /// The notebook without its outputs, as short as it can be written.
    pub fn to_link_text(&self) -> String {
        let mut fields = self.other_fields.clone();
        fields.insert("cells".into(), self.cells.iter().map(|cell| cell.to_json(false)).collect());
        Value::from(fields).to_string()
    }
}

/// JSON as Jupyter lays it out, so that a save makes a small diff.
fn jupyter_text(value: &Value) -> String {
    let mut bytes = Vec::new();
    let mut serializer = Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b" "));
    value.serialize(&mut serializer).expect("a value can be written to memory");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Notebook {
        /// One code cell for each word.
        pub(crate) fn of(words: &str) -> Self {
            let cells: Value = words.split(' ').map(|word| json!({"cell_type": "code", "source": word})).collect();
            Self::from_json(json!({"nbformat": 4, "cells": cells})).unwrap()
        }

        pub(crate) fn words(&self) -> String {
            self.cells.iter().map(Cell::source).collect::<Vec<_>>().join(" ")
        }

        pub(crate) fn file_text(&self) -> String {
            let (before, after) = self.text_around_cells();
            let cells: Vec<String> = self.cells.iter().map(Cell::file_text).collect();
            format!("{before}{}{after}", cells.join(BETWEEN_CELLS))
        }
    }

    #[test]
    fn a_file_from_jupyter_is_written_back_byte_for_byte() {
        let flood: Vec<String> = (0..5000).map(|line| format!("\x1b[31m{line}\n")).collect();
        let mut outputs = vec![
            json!({"name": "stdout", "output_type": "stream", "text": flood}),
            json!({"output_type": "from_the_future", "what": 1}),
            json!({"ename": "E", "evalue": "v", "output_type": "error", "traceback": ["t"]}),
        ];
        let display = json!({"data": {"text/html": ["<b>"]}, "metadata": {"a": 1}, "output_type": "display_data"});
        outputs.extend(vec![display; 300]);
        let stored = json!({"cells": [
            {"attachments": {"c": {}}, "cell_type": "markdown", "id": "a", "metadata": {}, "source": ["# é\n", "b"]},
            {"cell_type": "code", "execution_count": 3, "id": "b", "metadata": {"z": 1, "a": 2}, "outputs": outputs,
             "source": []},
        ], "metadata": {"course": [1, 2]}, "nbformat": 4, "nbformat_minor": 5});
        let text = jupyter_text(&stored) + "\n";
        assert_eq!(Notebook::parse(text.as_bytes()).unwrap().file_text(), text);
        let from_notepad = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(Notebook::parse(from_notepad.as_bytes()).unwrap().file_text(), text);
    }

    #[test]
    fn every_cell_gets_a_legal_id_of_its_own() {
        let cell = |id: Option<&str>| json!({"cell_type": "raw", "id": id, "source": ""});
        let cells = [cell(Some("cell-2")), cell(None), cell(Some("cell-2")), cell(Some("a b"))];
        let mut notebook = Notebook::from_json(json!({"nbformat": 4, "nbformat_minor": 2, "cells": cells})).unwrap();
        let added = notebook.new_cell(Kind::Code);
        let ids: Vec<_> = notebook.cells.iter().chain([&added]).map(|cell| cell.id.as_str()).collect();
        assert_eq!(ids, ["cell-2", "cell-3", "cell-4", "cell-5", "cell-6"]);
        assert_eq!(notebook.other_fields["nbformat_minor"], 5);
    }

    #[test]
    fn what_is_not_a_notebook_is_refused_with_the_reason() {
        for (text, reason) in [
            (r#"{"nbformat": 3, "worksheets": []}"#, "it is nbformat 3, not 4"),
            ("[1]", "it is not a notebook"),
            (r#"{"nbformat": 4}"#, "it has no list of cells"),
            (r#"{"nbformat": 4, "cells": [7]}"#, "cell 1 is not an object"),
            (r#"{"nbformat": 4, "cells": [{"cell_type": "sql"}]}"#, "cell 1 has the unknown type \"sql\""),
            (
                r#"{"nbformat": 4, "cells": [{"cell_type": "raw", "source": 1}]}"#,
                "cell 1 has a source that is not text",
            ),
        ] {
            assert_eq!(Notebook::parse(text.as_bytes()).err().unwrap(), reason);
        }
    }
}
