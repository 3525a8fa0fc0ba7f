//! A notebook in nbformat 4. Fields that the page does not know survive a round trip.

use crate::outputs::Outputs;
use crate::protocol::{Object, Text};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::HashSet;

/// The first minor version in which every cell has an id.
const MINOR_VERSION: u32 = 5;

#[derive(Deserialize, Serialize, Clone, Copy, PartialEq, Debug)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Code,
    Markdown,
    Raw,
}

/// Names a cell for as long as the page is open, wherever the cell moves.
pub type Key = u32;

pub struct Cell {
    pub key: Key,
    pub kind: Kind,
    pub source: String,
    pub outputs: Outputs,
    pub execution_count: Option<u32>,
    id: String,
    other_fields: Object,
}

pub struct Notebook {
    pub cells: Vec<Cell>,
    next_key: Key,
    /// Those of deleted cells too, since they may be restored.
    used_ids: HashSet<String>,
    minor_version: u32,
    other_fields: Object,
}

#[derive(Deserialize)]
struct StoredNotebook {
    nbformat: u32,
    nbformat_minor: u32,
    cells: Vec<StoredCell>,
    #[serde(flatten)]
    other_fields: Object,
}

#[derive(Deserialize)]
struct StoredCell {
    cell_type: Kind,
    id: Option<String>,
    source: Text,
    #[serde(default)]
    outputs: Vec<Value>,
    execution_count: Option<u32>,
    #[serde(flatten)]
    other_fields: Object,
}

impl Default for Notebook {
    fn default() -> Self {
        let (cells, used_ids, other_fields) = Default::default();
        Self { cells, next_key: 0, used_ids, minor_version: MINOR_VERSION, other_fields }
    }
}

impl Notebook {
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        let stored: StoredNotebook = serde_json::from_str(text)?;
        if stored.nbformat != 4 {
            return Err(serde::de::Error::custom(format!("it is nbformat {}, not 4", stored.nbformat)));
        }
        let minor_version = stored.nbformat_minor.max(MINOR_VERSION);
        let mut notebook = Self { minor_version, other_fields: stored.other_fields, ..Self::default() };
        for stored in stored.cells {
            let mut cell = notebook.cell_with_id(stored.cell_type, stored.id);
            cell.source = stored.source.into();
            cell.execution_count = stored.execution_count;
            cell.other_fields = stored.other_fields;
            for output in stored.outputs {
                // A stored output is the content of the message that made it.
                let message = json!({"msg_type": output["output_type"], "content": output});
                cell.outputs.apply(serde_json::from_value(message)?);
            }
            notebook.cells.push(cell);
        }
        Ok(notebook)
    }

    /// An empty cell that is not yet among `cells`.
    pub fn new_cell(&mut self, kind: Kind) -> Cell {
        self.cell_with_id(kind, None)
    }

    fn cell_with_id(&mut self, kind: Kind, wanted_id: Option<String>) -> Cell {
        self.next_key += 1;
        let key = self.next_key;
        let mut candidates = wanted_id.into_iter().chain((key..).map(|number| format!("cell-{number}")));
        let id = candidates.find(|id| self.used_ids.insert(id.clone())).expect("the candidates never end");
        let (source, outputs, other_fields) = Default::default();
        Cell { key, kind, source, outputs, execution_count: None, id, other_fields }
    }

    pub fn position(&self, key: Key) -> Option<usize> {
        self.cells.iter().position(|cell| cell.key == key)
    }

    pub fn cell_mut(&mut self, key: Key) -> Option<&mut Cell> {
        self.cells.iter_mut().find(|cell| cell.key == key)
    }

    /// What the user has written, to tell whether there are edits.
    pub fn writing(&self) -> Vec<(Kind, String)> {
        let written = self.cells.iter().filter(|cell| !cell.source.is_empty());
        written.map(|cell| (cell.kind, cell.source.clone())).collect()
    }

    pub fn to_json(&self) -> Value {
        let cells: Value = self.cells.iter().map(Cell::to_json).collect();
        let known = json!({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": self.minor_version});
        with_fields(known, &self.other_fields)
    }
}

impl Cell {
    fn to_json(&self) -> Value {
        let source: Value = self.source.split_inclusive('\n').collect();
        let mut known = json!({"cell_type": self.kind, "id": self.id, "metadata": {}, "source": source});
        if self.kind == Kind::Code {
            known["execution_count"] = self.execution_count.into();
            known["outputs"] = self.outputs.to_json();
        }
        with_fields(known, &self.other_fields)
    }
}

fn with_fields(mut object: Value, fields: &Object) -> Value {
    for (name, value) in fields {
        object[name] = value.clone();
    }
    object
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_trip_keeps_outputs_and_unknown_fields() {
        let stored = json!({"nbformat": 4, "nbformat_minor": 5, "metadata": {"course": [1, 2]}, "cells": [
            {"cell_type": "markdown", "id": "a", "metadata": {}, "source": ["# A\n", "b"], "attachments": {"c": {}}},
            {"cell_type": "code", "id": "b", "metadata": {"tags": ["x"]}, "source": [], "execution_count": 3, "outputs": [
                {"output_type": "stream", "name": "stdout", "text": "1\n"},
                {"output_type": "display_data", "data": {"text/html": ["<b>", "</b>"]}, "metadata": {"a": 1}},
                {"output_type": "execute_result", "execution_count": 3, "data": {"text/plain": "2"}, "metadata": {}},
                {"output_type": "error", "ename": "E", "evalue": "v", "traceback": ["t"]},
            ]},
        ]});
        assert_eq!(Notebook::parse(&stored.to_string()).unwrap().to_json(), stored);
    }

    #[test]
    fn every_cell_gets_an_id_of_its_own() {
        let cell = |id: Option<&str>| json!({"cell_type": "raw", "id": id, "source": ""});
        let cells = [cell(Some("cell-2")), cell(None), cell(Some("cell-2"))];
        let stored = json!({"nbformat": 4, "nbformat_minor": 2, "cells": cells});
        let mut notebook = Notebook::parse(&stored.to_string()).unwrap();
        let added = notebook.new_cell(Kind::Code);
        let ids: HashSet<_> = notebook.cells.iter().chain([&added]).map(|cell| &cell.id).collect();
        assert_eq!(ids.len(), 4);
        assert_eq!(notebook.to_json()["nbformat_minor"], 5);
    }

    #[test]
    fn another_format_is_refused_by_name() {
        let error = Notebook::parse(r#"{"nbformat": 5, "nbformat_minor": 0, "cells": []}"#).err().unwrap();
        assert_eq!(error.to_string(), "it is nbformat 5, not 4");
    }
}
