//! `gradbook` with no command: a Python prompt, or statements from a pipe.

mod editor;
mod figures;
mod highlighter;
mod pictures;
mod piped;

use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use gradbook_python::http::{Exchange, Request};
use gradbook_python::{Host, Kernel, Output, Stream};
use serde_json::Value;

use crate::arguments::Devices;
use crate::process_host::ProcessHost;
use crate::python_thread;
use figures::Figures;

pub fn banner() -> String {
    let (version, python) = (env!("CARGO_PKG_VERSION"), gradbook_python::python_version());
    format!("gradbook {version}, Python {python}. Tab completes, and name? explains.")
}

pub fn run(devices: &Devices) -> Result<i32> {
    let interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
    let terminal = Rc::new(Terminal {
        process: ProcessHost::new(),
        figures: RefCell::default(),
        exit_asked: Cell::new(false),
        interactive,
    });
    let kernel = python_thread::start(TerminalHost(terminal.clone()), devices)?;
    let session = Rc::new(Session { kernel: RefCell::new(kernel), terminal });
    let status = if interactive { editor::run(&session) } else { piped::run(&session) };
    let kernel = session.kernel.borrow();
    kernel.discard_signals();
    let finished = kernel.finish();
    Ok(status?.or(finished).unwrap_or(0))
}

struct Session {
    kernel: RefCell<&'static mut Kernel>,
    terminal: Rc<Terminal>,
}

enum Outcome {
    Done,
    Failed(i32),
    Exited(i32),
}

impl Session {
    fn execute(&self, code: &str) -> io::Result<Outcome> {
        self.terminal.exit_asked.set(false);
        let status = self.kernel.borrow_mut().execute(code);
        self.terminal.figures.borrow_mut().finish_cell()?;
        Ok(match status {
            None => Outcome::Done,
            Some(status) if status == 0 || self.terminal.exit_asked.get() => Outcome::Exited(status),
            Some(status) => Outcome::Failed(status),
        })
    }

    fn answer(&self, request: &Value) -> Value {
        self.kernel.borrow().answer(request)
    }

    fn is_incomplete(&self, code: &str) -> bool {
        self.answer(&serde_json::json!({"type": "is_complete", "code": code}))["status"] == "incomplete"
    }
}

struct Terminal {
    process: ProcessHost,
    figures: RefCell<Figures>,
    exit_asked: Cell<bool>,
    interactive: bool,
}

struct TerminalHost(Rc<Terminal>);

impl Host for TerminalHost {
    fn publish(&self, output: &Output) -> io::Result<()> {
        if let Output::Error { name, value, .. } = output
            && name == "SystemExit"
        {
            self.0.exit_asked.set(true);
            // As in Python, a message is printed and a number is not.
            return if value.parse::<i64>().is_ok() { Ok(()) } else { writeln!(io::stderr(), "{value}") };
        }
        self.0.figures.borrow_mut().publish(output)?;
        self.0.process.publish(output)
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        self.0.process.is_terminal(stream)
    }

    /// From a pipe, the answers to `input()` are among the statements, so one buffer must read both.
    fn has_standard_input(&self) -> bool {
        self.0.interactive
    }

    fn input(&self, prompt: &str, _password: bool) -> io::Result<Option<String>> {
        self.0.process.publish(&Output::Stream { stream: Stream::Stdout, bytes: prompt.into() })?;
        piped::next_line()
    }

    fn monotonic(&self) -> Duration {
        self.0.process.monotonic()
    }

    fn sleep(&self, duration: Duration) {
        self.0.process.sleep(duration);
    }

    fn request(&self, request: Request) -> Exchange {
        self.0.process.request(request)
    }
}
