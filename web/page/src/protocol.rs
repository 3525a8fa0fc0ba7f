//! The messages between the page and a kernel. Outputs are Jupyter's.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

#[derive(Serialize, Debug, PartialEq)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Start(Settings),
    Execute { id: u32, code: String },
}

#[derive(Serialize, Debug, PartialEq)]
pub struct Settings {
    pub device: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpus: Option<u32>,
}

impl Settings {
    /// From the `device` and `gpus` parameters of the page's address.
    pub fn parse(device: Option<&str>, gpus: Option<&str>) -> Result<Self, String> {
        let device = device.unwrap_or("auto");
        if !["auto", "cpu", "webgpu"].contains(&device) {
            return Err(format!("The address asks for device={device}. In a browser it must be auto, cpu or webgpu."));
        }
        let count =
            |text: &str| text.parse().map_err(|_| format!("The address asks for gpus={text}. It must be a count."));
        Ok(Self { device: device.into(), gpus: gpus.map(count).transpose()? })
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
    Ready(Device),
    Fatal {
        message: String,
    },
    Output {
        id: Option<u32>,
        #[serde(flatten)]
        message: OutputMessage,
    },
    Done {
        id: u32,
        status: Outcome,
        execution_count: Option<u32>,
    },
}

/// What computes for `gpu(0)`.
#[derive(Deserialize)]
pub struct Device {
    pub backend: String,
    pub description: String,
    /// Why it is not a hardware GPU, when it is not.
    pub note: Option<String>,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Ok,
    Error,
}

#[derive(Deserialize)]
#[serde(tag = "msg_type", content = "content", rename_all = "snake_case")]
pub enum OutputMessage {
    Stream {
        name: String,
        text: Text,
    },
    DisplayData(Bundle),
    UpdateDisplayData(Bundle),
    ExecuteResult {
        execution_count: Option<u32>,
        #[serde(flatten)]
        bundle: Bundle,
    },
    Error(Failure),
    ClearOutput {
        wait: bool,
    },
}

/// One value in several media types.
#[derive(Deserialize, Clone)]
pub struct Bundle {
    pub data: Object,
    #[serde(default)]
    pub metadata: Object,
    pub transient: Option<Transient>,
}

#[derive(Deserialize, Clone)]
pub struct Transient {
    display_id: Option<String>,
}

impl Bundle {
    pub fn display_id(&self) -> Option<&str> {
        self.transient.as_ref()?.display_id.as_deref()
    }

    pub fn text(&self, media_type: &str) -> Option<String> {
        Text::deserialize(self.data.get(media_type)?).ok().map(String::from)
    }
}

#[derive(Deserialize)]
pub struct Failure {
    pub ename: String,
    pub evalue: String,
    pub traceback: Vec<String>,
}

/// Jupyter's text: a string, or in files also a list of lines.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text or a list of lines")]
pub enum Text {
    Whole(String),
    Lines(Vec<String>),
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        match text {
            Text::Whole(text) => text,
            Text::Lines(lines) => lines.concat(),
        }
    }
}
