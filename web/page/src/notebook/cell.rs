//! One cell, and its form in a file.

use super::outputs::Outputs;
use super::{fresh_number, jupyter_text};
use crate::kernel::protocol::{Object, text_of};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Deserialize, Serialize, Clone, Copy, PartialEq, Debug)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Code,
    Markdown,
    Raw,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Code => "code",
            Self::Markdown => "markdown",
            Self::Raw => "raw",
        }
    }
}

/// Names a cell for as long as the page is open, wherever the cell moves.
pub type Key = u64;

/// Changes whenever the cell does. No two cells share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    /// Of what the user wrote: the kind, the source and the attachments.
    pub writing: u64,
    pub outputs: u64,
}

#[derive(Clone)]
pub struct Cell {
    pub key: Key,
    pub id: String,
    /// Kept while the cell is of another kind, in case it is changed back.
    pub outputs: Outputs,
    kind: Kind,
    source: String,
    revision: u64,
    other_fields: Object,
}

impl Cell {
    pub(super) fn new(id: String, kind: Kind) -> Self {
        let (source, outputs, other_fields) = Default::default();
        Self { key: fresh_number(), id, outputs, kind, source, revision: fresh_number(), other_fields }
    }

    /// The error continues the phrase "cell 3".
    pub(super) fn from_json(id: String, stored: Value) -> Result<Self, String> {
        let Value::Object(mut fields) = stored else { return Err("is not an object".into()) };
        let mut take = |name: &str| fields.shift_remove(name).unwrap_or_default();
        let kind = take("cell_type");
        let mut cell = Self::new(id, Kind::deserialize(&kind).map_err(|_| format!("has the unknown type {kind}"))?);
        cell.source = text_of(&take("source")).ok_or("has a source that is not text")?;
        let outputs = match take("outputs") {
            Value::Array(outputs) => outputs,
            Value::Null => Vec::new(),
            _ => return Err("has outputs that are not a list".into()),
        };
        cell.outputs = Outputs::stored(outputs, take("execution_count").as_u64());
        cell.other_fields = fields;
        Ok(cell)
    }

    /// The same content, as another cell.
    pub(super) fn copy_as(&self, id: String) -> Self {
        Self { key: fresh_number(), id, revision: fresh_number(), ..self.clone() }
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn stamp(&self) -> Stamp {
        Stamp { writing: self.revision, outputs: self.outputs.revision() }
    }

    pub fn write(&mut self, kind: Kind, source: String) {
        if (kind, &source) != (self.kind, &self.source) {
            (self.kind, self.source, self.revision) = (kind, source, fresh_number());
        }
    }

    pub fn set_source(&mut self, source: String) {
        self.write(self.kind, source);
    }

    pub(super) fn attachments(&self) -> Option<&Object> {
        self.other_fields.get("attachments")?.as_object()
    }

    /// Stores a picture in the cell, and gives the name by which Markdown reaches it.
    pub fn attach(&mut self, file_name: &str, media_type: &str, base64: &str) -> String {
        let plain = file_name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "-");
        let mut names = [plain.clone()].into_iter().chain((2..).map(|number| format!("{number}-{plain}")));
        let name = names.find(|name| self.attachment(name).is_none()).expect("the names never end");
        self.add_attachments(Object::from_iter([(name.clone(), json!({media_type: base64}))]));
        name
    }

    pub fn attachment(&self, name: &str) -> Option<&Value> {
        self.attachments()?.get(name)
    }

    pub(super) fn add_attachments(&mut self, more: Object) {
        let mut all = self.attachments().cloned().unwrap_or_default();
        all.extend(more);
        self.other_fields.insert("attachments".into(), all.into());
        self.revision = fresh_number();
    }

    pub(super) fn to_json(&self, with_outputs: bool) -> Value {
        let mut fields = self.other_fields.clone();
        fields.entry("metadata").or_insert_with(|| json!({}));
        fields.insert("cell_type".into(), self.kind.name().into());
        fields.insert("id".into(), self.id.as_str().into());
        fields.insert("source".into(), self.source.split_inclusive('\n').collect());
        if self.kind == Kind::Code {
            fields.shift_remove("attachments");
            fields.insert("execution_count".into(), self.outputs.execution_count().filter(|_| with_outputs).into());
            fields.insert("outputs".into(), if with_outputs { self.outputs.to_json() } else { json!([]) });
        }
        fields.sort_keys();
        fields.into()
    }

    /// Indented for its place in a file.
    pub fn file_text(&self) -> String {
        format!("  {}", jupyter_text(&self.to_json(true)).replace('\n', "\n  "))
    }
}
