//! The kernel in a web worker. Dropping it ends the worker, whatever it is doing.

use super::{Result, act};
use crate::protocol::{Reply, Request, Settings};
use js_sys::JSON;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, Event, MessageEvent, Worker, WorkerOptions, WorkerType};

const SCRIPT: &str = "kernel/worker.js";

pub struct KernelWorker {
    worker: Worker,
    _listener: Closure<dyn Fn(Event)>,
}

impl KernelWorker {
    pub fn start(settings: Settings) -> Result<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(SCRIPT, &options)?;
        let listener = Closure::<dyn Fn(Event)>::new(|event| act(|app| reply(&event).map(|reply| app.receive(reply))));
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        let kernel = Self { worker, _listener: listener };
        kernel.send(&Request::Start(settings))?;
        Ok(kernel)
    }

    pub fn send(&self, request: &Request) -> Result {
        let text = serde_json::to_string(request).map_err(|error| error.to_string())?;
        self.worker.post_message(&JSON::parse(&text)?)
    }
}

fn reply(event: &Event) -> Result<Reply> {
    if let Some(message) = event.dyn_ref::<MessageEvent>() {
        return serde_json::from_str(&String::from(JSON::stringify(&message.data())?))
            .map_err(|error| format!("The kernel sent a message that this page cannot read: {error}").into());
    }
    // A script that fails to load gives a bare event.
    let message = event.dyn_ref().map_or_else(|| format!("Cannot load {SCRIPT}."), ErrorEvent::message);
    Ok(Reply::Fatal { message })
}

impl Drop for KernelWorker {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
