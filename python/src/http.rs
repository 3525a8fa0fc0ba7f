//! One HTTP request and its response, as a [`Host`](crate::Host) carries them.

use serde::{Deserialize, Serialize};

/// A browser follows redirects by itself, and has its own proxy and certificates. Natively redirects are responses.
#[derive(Deserialize, Serialize)]
pub struct Request {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    #[serde(skip)]
    pub body: Option<Vec<u8>>,
    #[serde(flatten)]
    pub route: Route,
}

/// How a server is reached. Requests with equal routes can share connections.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Route {
    pub proxy: Option<String>,
    /// Whether the server's certificate is checked.
    pub verify: bool,
    /// PEM files and folders of them. With none, the system's certificates are trusted.
    pub certificates: Vec<String>,
    /// In seconds, as is the next.
    pub connect_timeout: Option<f64>,
    /// How long the server may stay silent.
    pub read_timeout: Option<f64>,
}

#[derive(Deserialize, Serialize)]
pub struct Head {
    pub status: u16,
    pub reason: String,
    /// After any redirects.
    pub url: String,
    pub headers: Vec<(String, String)>,
}

#[derive(Deserialize, Serialize)]
pub struct Failure {
    pub cause: Cause,
    pub message: String,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The address, a header or a setting is malformed.
    Invalid,
    Connection,
    ConnectTimeout,
    ReadTimeout,
    Proxy,
    Tls,
}

/// A response is a head, any number of chunks, and its end. A failure can take the place of any of them.
pub enum Part {
    Head(Head),
    Chunk(Vec<u8>),
    End,
    Failed(Failure),
}

/// Waits for a response's next part. `None` means that it has not come yet, and lets the caller see an interrupt.
/// Dropping it abandons the request.
pub type Exchange = Box<dyn FnMut() -> Option<Part>>;
