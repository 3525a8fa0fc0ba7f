//! Notebook files (nbformat 4). A notebook stays a JSON tree, so that whatever gradbook does not know survives a run.

mod recorder;

use std::collections::HashSet;

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value, json};

pub(crate) use recorder::Recorder;

pub struct Notebook {
    /// The top-level object. Its `cells` entry only keeps their place among the keys.
    fields: Map<String, Value>,
    cells: Vec<Map<String, Value>>,
}

impl Notebook {
    /// The error says what is wrong with the file.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let tree = serde_json::from_slice(bytes).map_err(|error| format!("it is not valid JSON: {error}"))?;
        let Value::Object(mut fields) = tree else {
            return Err("it is not a notebook: its JSON is not an object".into());
        };
        match fields.get("nbformat") {
            None => return Err("it is not a notebook: it has no \"nbformat\"".into()),
            Some(version) if version != 4 => return Err(format!("its nbformat is {version}, and only 4 is supported")),
            Some(_) => {}
        }
        let metadata = fields.entry("metadata").or_insert(json!({}));
        if let Some(language) = metadata["kernelspec"]["language"].as_str()
            && !language.to_lowercase().starts_with("python")
        {
            return Err(format!("its language is {language}, and only Python is supported"));
        }
        fields.entry("nbformat_minor").or_insert(json!(0));
        let Some(Value::Array(cells)) = fields.get_mut("cells").map(Value::take) else {
            return Err("it has no list of \"cells\"".into());
        };
        let cells = (1..)
            .zip(cells)
            .map(|(number, cell)| parse_cell(cell).map_err(|reason| format!("cell {number} {reason}")))
            .collect::<Result<_, _>>()?;
        let mut notebook = Self { fields, cells };
        notebook.supply_ids();
        Ok(notebook)
    }

    /// The file's bytes, laid out as Jupyter writes them.
    pub fn to_json(&self) -> Vec<u8> {
        let mut fields = self.fields.clone();
        fields["cells"] = json!(self.cells);
        let mut bytes = Vec::new();
        fields
            .serialize(&mut Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b" ")))
            .expect("a JSON tree can be written to memory");
        bytes.push(b'\n');
        bytes
    }

    /// The type and source of each cell that has a source.
    pub fn sources(&self) -> impl Iterator<Item = (&str, String)> {
        self.cells.iter().filter_map(|cell| Some((cell["cell_type"].as_str()?, source_of(cell)?)))
    }

    /// The index and source of each cell that has code to run.
    pub(crate) fn code_cells(&self) -> Vec<(usize, String)> {
        let code = self.cells.iter().enumerate().filter(|(_, cell)| cell["cell_type"] == "code");
        code.filter_map(|(index, cell)| Some((index, source_of(cell).filter(|source| !source.trim().is_empty())?)))
            .collect()
    }

    /// Replaces all outputs. Cells that did not run are left with none, since older ones would pass for this run's.
    pub(crate) fn set_outputs(&mut self, recorder: Recorder) {
        let count = self.cells.len();
        let mut set = |index: usize, execution_count: Option<u32>, outputs: Vec<Value>| {
            let cell = &mut self.cells[index];
            if cell["cell_type"] == "code" {
                cell.insert("execution_count".into(), json!(execution_count));
                cell.insert("outputs".into(), outputs.into());
            }
        };
        (0..count).for_each(|index| set(index, None, Vec::new()));
        for (index, execution_count, outputs) in recorder.into_cells() {
            set(index, Some(execution_count), outputs);
        }
    }

    /// From version 4.5 on, every cell must have an id of its own, and before it none may have one. Merges and
    /// hand edits break both rules.
    fn supply_ids(&mut self) {
        if self.fields["nbformat_minor"].as_u64() < Some(5) {
            if !self.cells.iter().any(|cell| cell.contains_key("id")) {
                return;
            }
            self.fields["nbformat_minor"] = json!(5);
        }
        let id_of = |cell: &Map<String, Value>| Some(cell.get("id")?.as_str()?.to_owned());
        let taken: HashSet<String> = self.cells.iter().filter_map(id_of).collect();
        let free = (1..).map(|number| format!("cell-{number}")).filter(|id| !taken.contains(id));
        let mut seen = HashSet::new();
        for (cell, id) in self.cells.iter_mut().filter(|cell| !id_of(cell).is_some_and(|id| seen.insert(id))).zip(free)
        {
            cell.insert("id".into(), id.into());
        }
    }
}

fn parse_cell(cell: Value) -> Result<Map<String, Value>, &'static str> {
    let Value::Object(mut cell) = cell else { return Err("is not an object") };
    let kind = cell.get("cell_type").and_then(Value::as_str).ok_or("has no \"cell_type\"")?;
    if kind == "code" && source_of(&cell).is_none() {
        return Err("has no \"source\" that is a string or a list of strings");
    }
    cell.entry("metadata").or_insert(json!({}));
    Ok(cell)
}

fn source_of(cell: &Map<String, Value>) -> Option<String> {
    match cell.get("source")? {
        Value::String(text) => Some(text.clone()),
        Value::Array(lines) => lines.iter().map(Value::as_str).collect(),
        _ => None,
    }
}
