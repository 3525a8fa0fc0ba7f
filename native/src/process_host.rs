//! The [`Host`] of a native process: its standard streams, the system's clock, and HTTP through ureq.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gradbook_python::{Download, Host, Output, Stream};
use ureq::Agent;
use ureq::tls::TlsConfig;

/// How long a server may stay silent before a download fails.
const NETWORK_PATIENCE: Duration = Duration::from_secs(30);

pub struct ProcessHost {
    started: Instant,
}

impl ProcessHost {
    pub fn new() -> Self {
        Self { started: Instant::now() }
    }
}

impl Host for ProcessHost {
    fn publish(&self, output: &Output) -> io::Result<()> {
        match output.for_terminal() {
            Some((Stream::Stdout, bytes)) => {
                let mut stdout = io::stdout().lock();
                stdout.write_all(&bytes)?;
                stdout.flush()
            }
            Some((Stream::Stderr, bytes)) => io::stderr().write_all(&bytes),
            None => Ok(()),
        }
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        match stream {
            Stream::Stdout => io::stdout().is_terminal(),
            Stream::Stderr => io::stderr().is_terminal(),
        }
    }

    fn has_standard_input(&self) -> bool {
        true
    }

    fn monotonic(&self) -> Duration {
        self.started.elapsed()
    }

    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }

    fn open_url(&self, url: &str) -> io::Result<Download> {
        #[allow(
            deprecated,
            reason = "the other provider is a large C library, and public downloads need no post-quantum keys"
        )]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let agent: Agent = Agent::config_builder()
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(ring).build())
            .user_agent(concat!("gradbook/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(NETWORK_PATIENCE))
            .timeout_per_read(Some(NETWORK_PATIENCE))
            .build()
            .into();
        let body = agent.get(url).call().map_err(ureq::Error::into_io)?.into_body();
        Ok(Download { length: body.content_length(), body: Box::new(body.into_reader()) })
    }
}
