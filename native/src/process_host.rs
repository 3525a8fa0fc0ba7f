//! The [`Host`] of a native process: its standard streams, the system's clock, and its network.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use gradbook_python::http::{Exchange, Request};
use gradbook_python::{Host, Output, Stream};

use crate::http_client::HttpClient;

pub struct ProcessHost {
    started: Instant,
    client: HttpClient,
}

impl ProcessHost {
    pub fn new() -> Self {
        Self { started: Instant::now(), client: HttpClient::default() }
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

    fn request(&self, request: Request) -> Exchange {
        self.client.send(request)
    }
}
