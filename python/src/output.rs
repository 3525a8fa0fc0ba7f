//! What a cell reports, in the shapes of Jupyter's messages, and how a terminal shows it.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

/// One value's representations, by MIME type.
pub type Bundle = Map<String, Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    pub fn name(self) -> &'static str {
        match self {
            Self::Stdout => "stdout",
            Self::Stderr => "stderr",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// Bytes rather than text, so that a script can write a binary format to a pipe.
    Stream {
        stream: Stream,
        bytes: Vec<u8>,
    },
    Display {
        data: Bundle,
        display_id: Option<String>,
    },
    /// Replaces the data of every earlier display with this id, in any cell.
    UpdateDisplay {
        data: Bundle,
        display_id: String,
    },
    /// Clears the cell's outputs: now, or with `wait` when the next one arrives.
    Clear {
        wait: bool,
    },
    /// The value of the cell's last expression.
    Result {
        data: Bundle,
        execution_count: u32,
    },
    Error {
        name: String,
        value: String,
        traceback: Vec<String>,
    },
}

impl Output {
    /// The `msg_type` of Jupyter's message.
    pub fn message_type(&self) -> &'static str {
        match self {
            Self::Stream { .. } => "stream",
            Self::Display { .. } => "display_data",
            Self::UpdateDisplay { .. } => "update_display_data",
            Self::Clear { .. } => "clear_output",
            Self::Result { .. } => "execute_result",
            Self::Error { .. } => "error",
        }
    }

    /// The `content` of Jupyter's message.
    pub fn content(&self) -> Value {
        match self {
            Self::Stream { stream, bytes } => json!({"name": stream.name(), "text": String::from_utf8_lossy(bytes)}),
            Self::Display { data, display_id: None } => json!({"data": data, "metadata": {}, "transient": {}}),
            Self::Display { data, display_id: Some(display_id) } | Self::UpdateDisplay { data, display_id } => {
                json!({"data": data, "metadata": {}, "transient": {"display_id": display_id}})
            }
            Self::Clear { wait } => json!({"wait": wait}),
            Self::Result { data, execution_count } => {
                json!({"data": data, "execution_count": execution_count, "metadata": {}})
            }
            Self::Error { name, value, traceback } => json!({"ename": name, "evalue": value, "traceback": traceback}),
        }
    }

    /// What a terminal prints for this output. A picture prints nothing: a live plot would fill the screen with its
    /// placeholder text.
    pub fn for_terminal(&self) -> Option<(Stream, Cow<'_, [u8]>)> {
        let line = |text: &str| Cow::Owned(format!("{text}\n").into_bytes());
        match self {
            Self::Stream { stream, bytes } => Some((*stream, Cow::Borrowed(bytes))),
            Self::Display { data, .. } | Self::UpdateDisplay { data, .. } | Self::Result { data, .. } => {
                let is_picture = data.keys().any(|mime| mime.starts_with("image/"));
                let text = data.get("text/plain")?.as_str().filter(|_| !is_picture)?;
                Some((Stream::Stdout, line(text)))
            }
            Self::Clear { .. } => None,
            Self::Error { traceback, .. } => Some((Stream::Stderr, line(&traceback.join("\n")))),
        }
    }
}
