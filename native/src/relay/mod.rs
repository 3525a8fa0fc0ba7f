//! Joins Python's thread to a front end in another process: outputs go out, and interrupts and input come in.
//!
//! The Jupyter kernel and the notebook server's kernels are both built on this.

mod descriptors;
mod streams;

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use gradbook_python::http::{Exchange, Request};
use gradbook_python::{Host, Kernel, Output, Stream};
use serde_json::Value;

use crate::arguments::Devices;
use crate::process_host::ProcessHost;
use crate::python_thread;
pub use descriptors::private_standard_streams;
use streams::Streams;

/// How long printed text may wait for more. Front ends cannot keep up with a message for each `print`.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);
/// How long Python gets to close its files when the front end has gone.
const EXIT_PATIENCE: Duration = Duration::from_secs(3);

pub trait FrontEnd: Send + Sync {
    fn publish(&self, output: &Output);

    /// The answer comes through [`Relay::reply`].
    fn request_input(&self, prompt: &str, password: bool) -> io::Result<()>;
}

pub struct Relay {
    front_end: Arc<dyn FrontEnd>,
    streams: Mutex<Streams>,
    control: Mutex<Control>,
    replied: Condvar,
}

#[derive(Default)]
struct Control {
    /// Cells that have arrived and not begun.
    waiting: usize,
    running: bool,
    /// An interrupt overtook the cell that it was meant for.
    stop_next: bool,
    /// Where there are no signals, an interrupt waits here for Python's next output or sleep.
    flagged: bool,
    reply: Option<Option<String>>,
    closed: bool,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Relay {
    /// Starts Python on this thread. From here on, whatever is written to descriptors 1 and 2 goes to the front end.
    pub fn start(front_end: Arc<dyn FrontEnd>, devices: &Devices) -> Result<(Arc<Self>, &'static mut Kernel)> {
        let relay =
            Arc::new(Self { front_end, streams: Mutex::default(), control: Mutex::default(), replied: Condvar::new() });
        let kernel = python_thread::start(RelayHost { relay: relay.clone(), process: ProcessHost::new() }, devices)?;
        lock(&relay.streams).pipes = descriptors::capture().context("cannot capture the standard streams")?;
        let flusher = relay.clone();
        thread::spawn(move || {
            loop {
                thread::sleep(FLUSH_INTERVAL);
                flusher.flush();
            }
        });
        Ok((relay, kernel))
    }

    /// Call when a cell arrives, and later either [`Relay::execute`] or [`Relay::skip_cell`].
    pub fn expect_cell(&self) {
        lock(&self.control).waiting += 1;
    }

    pub fn skip_cell(&self) {
        let mut control = lock(&self.control);
        (control.waiting, control.stop_next) = (control.waiting - 1, false);
    }

    /// Runs a cell and sends all of its output. Gives its exit status.
    pub fn execute(&self, kernel: &mut Kernel, code: &str, counted: bool) -> i32 {
        {
            let mut control = lock(&self.control);
            kernel.discard_signals();
            (control.waiting, control.running, control.flagged) = (control.waiting - 1, true, false);
            if std::mem::take(&mut control.stop_next) {
                control.signal();
            }
        }
        let status = if counted { kernel.execute(code) } else { kernel.execute_uncounted(code) };
        lock(&self.control).running = false;
        self.flush();
        status.unwrap_or(0)
    }

    pub fn answer(&self, kernel: &Kernel, request: &Value) -> Value {
        kernel.discard_signals();
        kernel.answer(request)
    }

    pub fn interrupt(&self) {
        let mut control = lock(&self.control);
        control.stop_next = !control.running && control.waiting > 0;
        control.signal();
        control.reply = Some(None);
        self.replied.notify_all();
    }

    /// Answers `input()`. `None` is the end of input.
    pub fn reply(&self, line: Option<String>) {
        lock(&self.control).reply = Some(line);
        self.replied.notify_all();
    }

    /// Stops the running cell, and ends the process soon if Python's thread has not.
    pub fn close(&self) {
        lock(&self.control).closed = true;
        self.interrupt();
        thread::spawn(|| {
            thread::sleep(EXIT_PATIENCE);
            std::process::exit(1)
        });
    }

    pub fn is_closed(&self) -> bool {
        lock(&self.control).closed
    }

    /// Does what Python does at exit, and gives the process's status.
    pub fn finish(&self, kernel: &Kernel) -> i32 {
        kernel.discard_signals();
        kernel.finish().unwrap_or(0)
    }

    fn flush(&self) {
        lock(&self.streams).flush(&*self.front_end);
    }
}

impl Control {
    fn signal(&mut self) {
        self.flagged = !python_thread::interrupt();
    }
}

struct RelayHost {
    relay: Arc<Relay>,
    process: ProcessHost,
}

impl Host for RelayHost {
    fn publish(&self, output: &Output) -> io::Result<()> {
        lock(&self.relay.streams).publish(output, &*self.relay.front_end);
        Ok(())
    }

    fn is_terminal(&self, _stream: Stream) -> bool {
        false
    }

    fn input(&self, prompt: &str, password: bool) -> io::Result<Option<String>> {
        self.relay.flush();
        lock(&self.relay.control).reply = None;
        self.relay.front_end.request_input(prompt, password)?;
        let control = self.relay.replied.wait_while(lock(&self.relay.control), |control| control.reply.is_none());
        Ok(control.unwrap_or_else(PoisonError::into_inner).reply.take().flatten())
    }

    fn monotonic(&self) -> Duration {
        self.process.monotonic()
    }

    fn sleep(&self, duration: Duration) {
        self.process.sleep(duration);
    }

    fn take_interrupt(&self) -> bool {
        std::mem::take(&mut lock(&self.relay.control).flagged)
    }

    fn request(&self, request: Request) -> Exchange {
        self.process.request(request)
    }
}
