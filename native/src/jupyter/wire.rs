//! Jupyter's connection file, and its signed messages as ZeroMQ frames.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use hmac::{Hmac, Mac};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::Sha256;
use uuid::Uuid;
use zeromq::ZmqMessage;

pub const PROTOCOL_VERSION: &str = "5.3";
const DELIMITER: &[u8] = b"<IDS|MSG>";

#[derive(Deserialize)]
pub struct Connection {
    transport: String,
    ip: String,
    key: String,
    signature_scheme: String,
    pub shell_port: u16,
    pub control_port: u16,
    pub stdin_port: u16,
    pub iopub_port: u16,
    pub hb_port: u16,
}

#[derive(Clone, Default)]
pub struct Request {
    /// The route back to the client that sent it.
    identities: Vec<Vec<u8>>,
    header: serde_json::Map<String, Value>,
    pub content: Value,
}

/// Signs and checks one connection's messages.
pub struct Codec {
    /// With an empty key, messages are not signed.
    signer: Option<Hmac<Sha256>>,
    session: String,
}

impl Connection {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let connection: Self = serde_json::from_slice(&fs::read(path)?)?;
            let scheme = &connection.signature_scheme;
            ensure!(
                scheme == "hmac-sha256" || connection.key.is_empty(),
                "only hmac-sha256 is supported, not {scheme}"
            );
            Ok(connection)
        };
        read().with_context(|| format!("cannot use the connection file {}", path.display()))
    }

    pub fn endpoint(&self, port: u16) -> String {
        let separator = if self.transport == "ipc" { '-' } else { ':' };
        format!("{}://{}{separator}{port}", self.transport, self.ip)
    }

    pub fn codec(&self) -> Codec {
        let signer = Hmac::new_from_slice(self.key.as_bytes()).ok().filter(|_| !self.key.is_empty());
        Codec { signer, session: Uuid::new_v4().to_string() }
    }
}

impl Request {
    pub fn kind(&self) -> &str {
        self.header.get("msg_type").and_then(Value::as_str).unwrap_or_default()
    }

    pub fn flag(&self, name: &str, default: bool) -> bool {
        self.content[name].as_bool().unwrap_or(default)
    }
}

impl Codec {
    pub fn decode(&self, message: &ZmqMessage) -> Result<Request> {
        let frames: Vec<&[u8]> = message.iter().map(|frame| &frame[..]).collect();
        let (identities, rest) = frames.split_at(frames.iter().position(|&frame| frame == DELIMITER).unwrap_or(0));
        let &[DELIMITER, signature, header, parent, metadata, content, ..] = rest else { bail!("it lacks frames") };
        if let Some(mac) = self.mac([header, parent, metadata, content]) {
            mac.verify_slice(&hex::decode(signature)?).ok().context("its signature is wrong")?;
        }
        let identities = identities.iter().map(|identity| identity.to_vec()).collect();
        Ok(Request { identities, header: serde_json::from_slice(header)?, content: serde_json::from_slice(content)? })
    }

    /// A message for the client that sent `parent`.
    pub fn addressed(&self, kind: &str, content: &Value, parent: &Request) -> ZmqMessage {
        self.encode(&parent.identities, kind, content, parent)
    }

    /// The reply to `request`.
    pub fn reply(&self, content: &Value, request: &Request) -> ZmqMessage {
        self.addressed(&request.kind().replace("_request", "_reply"), content, request)
    }

    /// A message for every client.
    pub fn broadcast(&self, kind: &str, content: &Value, parent: &Request) -> ZmqMessage {
        self.encode(&[kind.into()], kind, content, parent)
    }

    fn encode(&self, route: &[Vec<u8>], kind: &str, content: &Value, parent: &Request) -> ZmqMessage {
        let header = json!({
            "msg_id": Uuid::new_v4().to_string(),
            "session": self.session,
            "username": "gradbook",
            "date": chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Micros, true),
            "msg_type": kind,
            "version": PROTOCOL_VERSION,
        });
        let parts = [&header, &json!(parent.header), &json!({}), content].map(|part| part.to_string().into_bytes());
        let mac = self.mac(parts.each_ref().map(Vec::as_slice));
        let signature = mac.map(|mac| hex::encode(mac.finalize().into_bytes())).unwrap_or_default();

        let frames = route.iter().cloned().chain([DELIMITER.into(), signature.into_bytes()]).chain(parts);
        ZmqMessage::try_from(frames.map(Bytes::from).collect::<Vec<_>>()).expect("there are always frames")
    }

    fn mac(&self, parts: [&[u8]; 4]) -> Option<Hmac<Sha256>> {
        Some(parts.into_iter().fold(self.signer.clone()?, Mac::chain_update))
    }
}
