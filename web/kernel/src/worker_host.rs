//! The [`Host`] of a web worker, over the object that js/worker.js makes.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Read};
use std::time::Duration;

use gradbook_python::{Download, FolderEntry, Host, Output, Stream};
use js_sys::Uint8Array;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::waiting::settle;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type JsHost;
    #[wasm_bindgen(method)]
    fn publish(this: &JsHost, json: &str);
    #[wasm_bindgen(method)]
    fn die(this: &JsHost, message: &str);
    #[wasm_bindgen(method)]
    fn now(this: &JsHost) -> f64;
    #[wasm_bindgen(method)]
    fn sleep(this: &JsHost, milliseconds: f64) -> JsValue;
    #[wasm_bindgen(method)]
    fn pause(this: &JsHost) -> JsValue;
    #[wasm_bindgen(method, js_name = takeInterrupt)]
    fn take_interrupt(this: &JsHost) -> bool;
    #[wasm_bindgen(method, catch, js_name = openUrl)]
    fn open_url(this: &JsHost, url: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = listFolder)]
    fn list_folder(this: &JsHost, path: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readFile)]
    fn read_file(this: &JsHost, path: &str) -> Result<Vec<u8>, JsValue>;

    /// `Body` in js/network.js.
    type JsBody;
    #[wasm_bindgen(method, getter)]
    fn length(this: &JsBody) -> Option<f64>;
    #[wasm_bindgen(method, catch)]
    fn read(this: &JsBody) -> Result<JsValue, JsValue>;
}

/// A panic ends in a trap, which carries no message, so the message is sent first.
pub fn report_panics_to(host: JsHost) {
    thread_local! {
        static HOST: RefCell<Option<JsHost>> = const { RefCell::new(None) };
    }
    HOST.set(Some(host));
    std::panic::set_hook(Box::new(|panic| {
        HOST.with_borrow(|host| host.iter().for_each(|host| host.die(&format!("the kernel {panic}"))));
    }));
}

/// Everything that js/ throws or rejects with is an `Error`.
fn io_error(thrown: JsValue) -> io::Error {
    io::Error::other(String::from(thrown.unchecked_into::<js_sys::Error>().message()))
}

pub struct WorkerHost(pub JsHost);

impl Host for WorkerHost {
    fn publish(&self, output: &Output) -> io::Result<()> {
        let terminal = output
            .for_terminal()
            .map(|(stream, bytes)| json!({"name": stream.name(), "text": String::from_utf8_lossy(&bytes)}));
        let message = json!({"msg_type": output.message_type(), "content": output.content(), "terminal": terminal});
        self.0.publish(&message.to_string());
        Ok(())
    }

    fn is_terminal(&self, _stream: Stream) -> bool {
        false
    }

    fn monotonic(&self) -> Duration {
        Duration::from_secs_f64(self.0.now() / 1e3)
    }

    fn sleep(&self, duration: Duration) {
        settle(self.0.sleep(duration.as_secs_f64() * 1e3)).expect("a timer does not fail");
    }

    fn take_interrupt(&self) -> bool {
        settle(self.0.pause()).expect("a timer does not fail");
        self.0.take_interrupt()
    }

    fn open_url(&self, url: &str) -> io::Result<Download> {
        let body: JsBody = self.0.open_url(url).and_then(settle).map_err(io_error)?.unchecked_into();
        let length = body.length().map(|length| length as u64);
        Ok(Download { length, body: Box::new(BodyReader { body, unread: VecDeque::new() }) })
    }

    fn list_folder(&self, path: &str) -> io::Result<Vec<FolderEntry>> {
        let entries: Vec<(String, Option<u64>)> = serde_json::from_str(&self.0.list_folder(path).map_err(io_error)?)?;
        Ok(entries.into_iter().map(|(name, size)| FolderEntry { name, size }).collect())
    }

    fn read_file(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.read_file(path).map_err(io_error)
    }
}

struct BodyReader {
    body: JsBody,
    unread: VecDeque<u8>,
}

impl Read for BodyReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            let chunk = self.body.read().and_then(settle).map_err(io_error)?;
            let Some(chunk) = chunk.dyn_ref::<Uint8Array>() else { break };
            self.unread = chunk.to_vec().into();
        }
        self.unread.read(buffer)
    }
}
