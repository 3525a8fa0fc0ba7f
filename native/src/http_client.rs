//! HTTP and HTTPS through ureq. Each request has a thread, so that Ctrl-C never waits for a name server or a socket.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use gradbook_python::http::{Cause, Exchange, Failure, Head, Part, Request, Route};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Error, Proxy, Timeout};

/// How long an interrupt can go unnoticed.
const WAIT_SLICE: Duration = Duration::from_millis(50);
const CHUNK_BYTES: usize = 256 << 10;
/// How far the network may run ahead of Python.
const CHUNKS_AHEAD: usize = 16;

#[derive(Default)]
pub struct HttpClient {
    /// The last agent, which holds its open connections.
    agent: RefCell<Option<(Route, Agent)>>,
}

impl HttpClient {
    pub fn send(&self, request: Request) -> Exchange {
        let (sender, parts) = mpsc::sync_channel(CHUNKS_AHEAD);
        let agent = self.agent(&request.route);
        // If the thread cannot start, the sender is dropped, which is reported below.
        let _ = thread::Builder::new().name("http".into()).spawn(move || {
            let outcome = agent.and_then(|agent| carry(&agent, request, &sender).map_err(explain));
            drop(sender.send(outcome.map_or_else(Part::Failed, |()| Part::End)));
        });
        Box::new(move || match parts.recv_timeout(WAIT_SLICE) {
            Ok(part) => Some(part),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Part::Failed(failure(Cause::Connection, "the request ended"))),
        })
    }

    fn agent(&self, route: &Route) -> Result<Agent, Failure> {
        let mut last = self.agent.borrow_mut();
        match &*last {
            Some((known, agent)) if known == route => Ok(agent.clone()),
            _ => Ok(last.insert((route.clone(), new_agent(route)?)).1.clone()),
        }
    }
}

fn new_agent(route: &Route) -> Result<Agent, Failure> {
    #[allow(
        deprecated,
        reason = "the other provider is a large C library, and public downloads need no post-quantum keys"
    )]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(ring)
        .root_certs(trusted(&route.certificates)?)
        .disable_verification(!route.verify);
    // Longer than anyone waits, and short enough to add to the clock.
    let duration = |seconds: Option<f64>| Duration::try_from_secs_f64(seconds?.min(1e9)).ok();
    Ok(Agent::config_builder()
        .tls_config(tls.build())
        .proxy(route.proxy.as_deref().map(Proxy::new).transpose().map_err(explain)?)
        .user_agent(concat!("gradbook/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .allow_non_standard_methods(true)
        .max_redirects(0)
        .timeout_connect(duration(route.connect_timeout))
        .timeout_per_read(duration(route.read_timeout))
        .timeout_per_write(duration(route.read_timeout))
        .build()
        .into())
}

fn trusted(paths: &[String]) -> Result<RootCerts, Failure> {
    let mut found = if paths.is_empty() { rustls_native_certs::load_native_certs().certs } else { Vec::new() };
    for path in paths.iter().map(Path::new) {
        let (file, folder) = if path.is_dir() { (None, Some(path)) } else { (Some(path), None) };
        found.extend(rustls_native_certs::load_certs_from_paths(file, folder).certs);
    }
    match (found.is_empty(), paths.is_empty()) {
        (false, _) => Ok(found.iter().map(|der| Certificate::from_der(der).to_owned()).into()),
        // A bare container has no certificates of its own.
        (true, true) => Ok(RootCerts::WebPki),
        (true, false) => Err(failure(Cause::Tls, format!("there is no PEM certificate in {}", paths.join(" or ")))),
    }
}

/// Sends all but the last part, or stops early when nobody listens.
fn carry(agent: &Agent, request: Request, sender: &SyncSender<Part>) -> Result<(), Error> {
    let mut builder = ureq::http::Request::builder().method(request.method.as_str()).uri(&request.url);
    for (name, value) in &request.headers {
        builder = builder.header(name, value);
    }
    let response = match request.body {
        Some(body) => agent.run(builder.body(body)?),
        None => agent.run(builder.body(())?),
    };
    let (head, body) = response?.into_parts();
    // Python reads headers as Latin-1.
    let headers = head.headers.iter();
    let headers =
        headers.map(|(name, value)| (name.to_string(), value.as_bytes().iter().map(|&b| b as char).collect()));
    let mut part = Part::Head(Head {
        status: head.status.as_u16(),
        reason: head.status.canonical_reason().unwrap_or_default().into(),
        url: request.url,
        headers: headers.collect(),
    });
    let (mut body, mut buffer) = (body.into_reader(), vec![0; CHUNK_BYTES]);
    while sender.send(part).is_ok() {
        part = match body.read(&mut buffer)? {
            0 => break,
            length => Part::Chunk(buffer[..length].to_vec()),
        };
    }
    Ok(())
}

fn explain(error: Error) -> Failure {
    let is_tls = |error: &io::Error| error.get_ref().is_some_and(|inner| inner.is::<rustls::Error>());
    let cause = match &error {
        Error::Http(_) | Error::BadUri(_) => Cause::Invalid,
        Error::Timeout(Timeout::Connect | Timeout::Resolve) => Cause::ConnectTimeout,
        Error::Timeout(_) => Cause::ReadTimeout,
        Error::InvalidProxyUrl | Error::ConnectProxyFailed(_) => Cause::Proxy,
        Error::Tls(_) | Error::Pem(_) | Error::Rustls(_) => Cause::Tls,
        Error::Io(error) if is_tls(error) => Cause::Tls,
        _ => Cause::Connection,
    };
    failure(cause, error.into_io())
}

fn failure(cause: Cause, message: impl ToString) -> Failure {
    Failure { cause, message: message.to_string() }
}
