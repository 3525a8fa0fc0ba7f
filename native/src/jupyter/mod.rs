//! The Jupyter kernel. Python's thread takes the shell's requests one at a time.

mod install;
mod queries;
mod sockets;
mod wire;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use std::{io, thread};

use anyhow::Result;
use gradbook_python::{Kernel, Output};
use serde_json::{Value, json};

use crate::arguments::Devices;
use crate::relay::{FrontEnd, Relay, lock};
pub use install::install;
use sockets::{Outgoing, Sockets};
use wire::{Codec, Connection, Request};

/// How many messages may wait for the sockets before Python is made to wait too.
const QUEUED_MESSAGES: usize = 256;
/// Time for the last reply to leave before the sockets close.
const LINGER: Duration = Duration::from_millis(100);

struct Clients {
    codec: Codec,
    outgoing: tokio::sync::mpsc::Sender<Outgoing>,
    /// The latest `execute_request`, to which outputs belong.
    cell: Mutex<Request>,
    /// The content of its last `error` output.
    error: Mutex<Option<Value>>,
}

pub fn run(connection_file: &Path, devices: &Devices) -> Result<i32> {
    let connection = Connection::read(connection_file)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let sockets = runtime.block_on(Sockets::bind(&connection))?;
    let (outgoing, to_send) = tokio::sync::mpsc::channel(QUEUED_MESSAGES);
    let clients =
        Arc::new(Clients { codec: connection.codec(), outgoing, cell: Mutex::default(), error: Mutex::default() });
    let (relay, kernel) = Relay::start(clients.clone(), devices)?;

    let (received, requests) = mpsc::channel();
    thread::spawn({
        let (clients, relay) = (clients.clone(), relay.clone());
        move || runtime.block_on(sockets.serve(&clients.codec, &relay, received, to_send))
    });
    take_requests(&requests, &clients, &relay, kernel);
    Ok(relay.finish(kernel))
}

fn take_requests(requests: &mpsc::Receiver<Request>, clients: &Clients, relay: &Relay, kernel: &mut Kernel) {
    let mut behind_failure = VecDeque::new();
    while !relay.is_closed() {
        let aborted = !behind_failure.is_empty();
        let Some(request) = behind_failure.pop_front().or_else(|| requests.recv().ok()) else { return };
        clients.broadcast("status", &json!({"execution_state": "busy"}), &request);
        let reply = match request.kind() {
            "execute_request" if aborted => {
                relay.skip_cell();
                Some(json!({"status": "aborted", "execution_count": kernel.execution_count()}))
            }
            "execute_request" => {
                let reply = execute(&request, clients, relay, kernel);
                // Before the reply, so that a cell sent after it is not among them.
                if reply["status"] == "error" && request.flag("stop_on_error", true) && !request.flag("silent", false) {
                    behind_failure.extend(requests.try_iter());
                }
                Some(reply)
            }
            "shutdown_request" => Some(json!({"status": "ok", "restart": request.flag("restart", false)})),
            kind if kind.ends_with("_request") => {
                Some(queries::reply_to(&request, |query| relay.answer(kernel, query)))
            }
            "comm_open" => {
                clients.broadcast("comm_close", &json!({"comm_id": request.content["comm_id"], "data": {}}), &request);
                None
            }
            _ => None,
        };
        if let Some(reply) = reply {
            clients.send(Outgoing::Shell(clients.codec.reply(&reply, &request)));
        }
        clients.broadcast("status", &json!({"execution_state": "idle"}), &request);
        if request.kind() == "shutdown_request" {
            return thread::sleep(LINGER);
        }
    }
}

fn execute(request: &Request, clients: &Clients, relay: &Relay, kernel: &mut Kernel) -> Value {
    let Some(code) = request.content["code"].as_str() else {
        relay.skip_cell();
        return queries::failure("TypeError", "the request has no code");
    };
    let silent = request.flag("silent", false);
    let counted = !silent && request.flag("store_history", true);
    let execution_count = kernel.execution_count() + u32::from(counted);
    *lock(&clients.cell) = request.clone();
    *lock(&clients.error) = None;
    if !silent {
        clients.broadcast("execute_input", &json!({"code": code, "execution_count": execution_count}), request);
    }
    let mut reply = if relay.execute(kernel, code, counted) == 0 {
        let expressions = queries::user_expressions(request, |query| relay.answer(kernel, query));
        json!({"status": "ok", "payload": [], "user_expressions": expressions})
    } else {
        let mut reply = lock(&clients.error).take().unwrap_or_else(|| queries::failure("Exception", "the cell failed"));
        reply["status"] = "error".into();
        reply
    };
    reply["execution_count"] = execution_count.into();
    reply
}

impl Clients {
    fn send(&self, message: Outgoing) {
        // It fails only once the sockets have closed, and the process is about to end.
        drop(self.outgoing.blocking_send(message));
    }

    fn broadcast(&self, kind: &str, content: &Value, parent: &Request) {
        self.send(Outgoing::Broadcast(self.codec.broadcast(kind, content, parent)));
    }
}

impl FrontEnd for Clients {
    fn publish(&self, output: &Output) {
        if let Output::Error { .. } = output {
            *lock(&self.error) = Some(output.content());
        }
        let cell = lock(&self.cell);
        if !cell.flag("silent", false) {
            self.broadcast(output.message_type(), &output.content(), &cell);
        }
    }

    fn request_input(&self, prompt: &str, password: bool) -> io::Result<()> {
        let cell = lock(&self.cell);
        if !cell.flag("allow_stdin", false) {
            return Err(io::Error::other("this front end cannot ask for input"));
        }
        let content = json!({"prompt": prompt, "password": password});
        self.send(Outgoing::Stdin(self.codec.addressed("input_request", &content, &cell)));
        Ok(())
    }
}
