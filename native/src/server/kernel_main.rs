//! The inside of a kernel process: the page's protocol, one JSON message a line, on the standard input and output.

use std::io::{self, BufRead, BufReader, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use anyhow::Result;
use gradbook_python::Output;
use serde_json::{Value, json};

use crate::arguments::Devices;
use crate::relay::{FrontEnd, Relay, lock, private_standard_streams};

struct ToServer {
    pipe: Mutex<Box<dyn Write + Send>>,
    /// That of the latest cell, to which outputs belong.
    cell_id: Mutex<Value>,
}

pub fn run_kernel(devices: &Devices) -> Result<i32> {
    let (input, output) = private_standard_streams()?;
    let server = Arc::new(ToServer { pipe: Mutex::new(output), cell_id: Mutex::default() });
    let (relay, kernel) = Relay::start(server.clone(), devices)?;
    let status = gradbook_core::runtime::status()?;
    let (backend, description, note) = (status.backend, status.description, status.note);
    server.send(
        &json!({"type": "ready", "backend": backend, "description": description, "note": note, "can_wait": true}),
    );

    let (received, requests) = mpsc::channel();
    thread::spawn({
        let relay = relay.clone();
        move || read_requests(BufReader::new(input), &relay, &received)
    });
    for request in requests.iter().take_while(|_| !relay.is_closed()) {
        let mut done = match code_of(&request) {
            Some(code) => {
                *lock(&server.cell_id) = request["id"].clone();
                let exit_code = relay.execute(kernel, code, true);
                let status = if exit_code == 0 { "ok" } else { "error" };
                json!({"status": status, "exit_code": exit_code, "execution_count": kernel.execution_count()})
            }
            None if request["type"] == "execute" => json!({"status": "error", "message": "the request has no code"}),
            None => relay.answer(kernel, &request),
        };
        (done["type"], done["id"]) = ("done".into(), request["id"].clone());
        server.send(&done);
    }
    Ok(relay.finish(kernel))
}

fn code_of(request: &Value) -> Option<&str> {
    request["code"].as_str().filter(|_| request["type"] == "execute")
}

/// The input ends when the server does, however that happens.
fn read_requests(input: impl BufRead, relay: &Relay, requests: &mpsc::Sender<Value>) {
    for line in input.lines().map_while(Result::ok) {
        let request: Value = serde_json::from_str(&line).unwrap_or_default();
        match request["type"].as_str() {
            Some("interrupt") => relay.interrupt(),
            Some("input_reply") => relay.reply(request["value"].as_str().map(String::from)),
            _ => {
                if code_of(&request).is_some() {
                    relay.expect_cell();
                }
                drop(requests.send(request));
            }
        }
    }
    relay.close();
}

impl ToServer {
    fn send(&self, message: &Value) {
        // If the server has gone, the end of the input is about to say so.
        let mut pipe = lock(&self.pipe);
        drop(pipe.write_all(format!("{message}\n").as_bytes()).and_then(|()| pipe.flush()));
    }
}

impl FrontEnd for ToServer {
    fn publish(&self, output: &Output) {
        let id = lock(&self.cell_id).clone();
        self.send(&json!({"type": "output", "id": id, "msg_type": output.message_type(), "content": output.content()}));
    }

    fn request_input(&self, prompt: &str, password: bool) -> io::Result<()> {
        let id = lock(&self.cell_id).clone();
        self.send(&json!({"type": "input_request", "id": id, "prompt": prompt, "password": password}));
        Ok(())
    }
}
