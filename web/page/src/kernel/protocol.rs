//! The messages between the page and a kernel. Outputs are Jupyter's.

use super::settings::Settings;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

#[derive(Serialize, Debug, PartialEq)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Start(Settings),
    /// The id is the cell's, so that a page which has been reloaded knows where the outputs belong.
    Execute {
        id: String,
        code: String,
    },
    Interrupt,
    InputReply {
        value: String,
    },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
    /// Bytes of the kernel that have been fetched.
    Progress {
        loaded: f64,
        total: Option<f64>,
    },
    Ready(Ready),
    Fatal {
        message: String,
    },
    Output {
        id: Option<String>,
        #[serde(flatten)]
        message: OutputMessage,
    },
    InputRequest(Question),
    Done {
        id: String,
        status: String,
        execution_count: Option<u64>,
    },
    /// From js/connection/, when it has stored files that Python wrote, or has failed to.
    FilesStored {
        error: Option<String>,
    },
    /// A later kernel may send more.
    #[serde(other)]
    Unknown,
}

#[derive(Deserialize)]
pub struct Ready {
    /// What computes for `gpu(0)`.
    pub backend: String,
    pub description: String,
    /// Why it is not a hardware GPU, when it is not.
    pub note: Option<String>,
    /// False in a browser without JSPI, where a running cell cannot be interrupted.
    pub can_wait: Option<bool>,
    /// Which of the worker's builds this browser runs.
    pub build: Option<String>,
    /// A native kernel outlives the page, and may be in the middle of a cell.
    #[serde(default)]
    pub resumed: bool,
    /// The ids of the requests that it has not finished.
    #[serde(default)]
    pub pending: Vec<String>,
}

impl Ready {
    pub fn device_name(&self) -> String {
        let backend = match self.backend.as_str() {
            "cpu" => "CPU",
            "webgpu" => "WebGPU",
            "cuda" => "CUDA",
            other => other,
        };
        if self.description.starts_with(backend) {
            self.description.clone()
        } else {
            format!("{backend}: {}", self.description)
        }
    }
}

/// What `input()` asks.
#[derive(Deserialize, Clone, PartialEq)]
pub struct Question {
    pub prompt: String,
    #[serde(default)]
    pub password: bool,
}

#[derive(Deserialize)]
#[serde(tag = "msg_type", content = "content", rename_all = "snake_case")]
pub enum OutputMessage {
    Stream {
        name: String,
        text: String,
    },
    DisplayData(Bundle),
    UpdateDisplayData(Bundle),
    ExecuteResult {
        execution_count: Option<u64>,
        data: Object,
        #[serde(default)]
        metadata: Object,
    },
    Error {
        ename: String,
        evalue: String,
        traceback: Vec<String>,
    },
    ClearOutput {
        wait: bool,
    },
}

/// One value in several media types.
#[derive(Deserialize)]
pub struct Bundle {
    pub data: Object,
    #[serde(default)]
    pub metadata: Object,
    #[serde(default)]
    transient: Value,
}

impl Bundle {
    pub fn display_id(&self) -> Option<&str> {
        self.transient["display_id"].as_str()
    }
}

/// Jupyter's text: a string, or in files also a list of lines.
pub fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(lines) => lines.iter().map(Value::as_str).collect(),
        _ => None,
    }
}
