//! The [`Host`] of a web worker, over the object that js/host.js makes.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::io;
use std::time::Duration;

use gradbook_python::http::{Exchange, Request};
use gradbook_python::{Contents, FileChange, FolderEntry, Host, Output, Stream};
use js_sys::{Array, Date, Uint8Array};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::contents::JsContents;
use crate::exchange::JsExchange;
use crate::waiting::settle;

/// How often running code gives way to the page's messages.
const PAUSE_INTERVAL_MS: f64 = 40.0;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type JsHost;
    #[wasm_bindgen(method)]
    fn publish(this: &JsHost, json: &str);
    #[wasm_bindgen(method)]
    fn write(this: &JsHost, stream: &str, bytes: &[u8]);
    #[wasm_bindgen(method, catch)]
    fn input(this: &JsHost, prompt: &str, password: bool) -> Result<JsValue, JsValue>;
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
    #[wasm_bindgen(method)]
    fn request(this: &JsHost, json: &str, body: Option<Uint8Array>) -> JsExchange;
    #[wasm_bindgen(method, getter, js_name = siteUrl)]
    fn site_url(this: &JsHost) -> Option<String>;
    #[wasm_bindgen(method, catch, js_name = listFolder)]
    fn list_folder(this: &JsHost, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = holdContents)]
    fn hold_contents(this: &JsHost, path: Option<&str>) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readLibrary)]
    fn read_library(this: &JsHost, entry: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = takeFileChanges)]
    fn take_file_changes(this: &JsHost) -> Option<String>;
    #[wasm_bindgen(method, js_name = reportFileChanges)]
    fn report_file_changes(this: &JsHost, rows: &Array);
}

thread_local! {
    static LAST_PAUSE: Cell<f64> = const { Cell::new(0.0) };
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

/// Waits for a call's result. Everything that js/ throws or rejects with is an `Error`.
pub fn wait(call: Result<JsValue, JsValue>) -> io::Result<JsValue> {
    call.and_then(settle).map_err(|thrown| {
        // An interrupt ends a wait in this way, and the next check must see it.
        LAST_PAUSE.set(0.0);
        io::Error::other(String::from(thrown.unchecked_into::<js_sys::Error>().message()))
    })
}

/// An entry may be larger than the memory that is left.
fn copy_in(array: JsValue) -> io::Result<Vec<u8>> {
    let array: Uint8Array = array.unchecked_into();
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(array.length() as usize)?;
    bytes.resize(array.length() as usize, 0);
    array.copy_to(&mut bytes);
    Ok(bytes)
}

pub struct WorkerHost(pub JsHost);

impl Host for WorkerHost {
    fn publish(&self, output: &Output) -> io::Result<()> {
        if let Output::Stream { stream, bytes } = output {
            self.0.write(stream.name(), bytes);
            return Ok(());
        }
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

    fn input(&self, prompt: &str, password: bool) -> io::Result<Option<String>> {
        let answer = wait(self.0.input(prompt, password))?.as_string();
        // No answer may mean an interrupt.
        LAST_PAUSE.set(0.0);
        Ok(answer)
    }

    fn monotonic(&self) -> Duration {
        Duration::from_secs_f64(self.0.now() / 1e3)
    }

    fn sleep(&self, duration: Duration) {
        settle(self.0.sleep(duration.as_secs_f64() * 1e3)).expect("a timer does not fail");
    }

    /// Running Python comes here every few instructions, so it uses the cheapest clock, which may also be set back.
    fn take_interrupt(&self) -> bool {
        if (Date::now() - LAST_PAUSE.get()).abs() < PAUSE_INTERVAL_MS {
            return false;
        }
        settle(self.0.pause()).expect("a pause does not fail");
        LAST_PAUSE.set(Date::now());
        self.0.take_interrupt()
    }

    fn request(&self, request: Request) -> Exchange {
        self.0.request(&json!(request).to_string(), request.body.as_deref().map(Uint8Array::from)).into_parts()
    }

    fn site_url(&self) -> Option<String> {
        self.0.site_url()
    }

    fn list_folder(&self, path: &str) -> io::Result<Vec<FolderEntry>> {
        let json = wait(self.0.list_folder(path))?.as_string().unwrap_or_default();
        let entries: Vec<(String, Option<u64>)> = serde_json::from_str(&json)?;
        Ok(entries.into_iter().map(|(name, size)| FolderEntry { name, size }).collect())
    }

    fn hold_contents(&self, path: Option<&str>) -> io::Result<Box<dyn Contents>> {
        Ok(Box::new(wait(self.0.hold_contents(path))?.unchecked_into::<JsContents>()))
    }

    fn take_file_changes(&self) -> Vec<(String, FileChange<u64>)> {
        let Some(json) = self.0.take_file_changes() else { return Vec::new() };
        let rows: Vec<(String, String, u64)> = serde_json::from_str(&json).expect("js/files.js has checked them");
        let change = |kind: &str, size| match kind {
            "file" => FileChange::File(size),
            "folder" => FileChange::Folder,
            _ => FileChange::Removed,
        };
        rows.into_iter().map(|(path, kind, size)| (path, change(&kind, size))).collect()
    }

    fn report_file_changes(&self, changes: &[(String, FileChange<&dyn Contents>)]) {
        let rows = changes.iter().map(|(path, change)| {
            let (kind, data) = match change {
                FileChange::File(contents) => {
                    let contents: &JsContents = (*contents as &dyn Any).downcast_ref().expect("this host made it");
                    ("file", contents.into())
                }
                FileChange::Folder => ("folder", JsValue::UNDEFINED),
                FileChange::Removed => ("removed", JsValue::UNDEFINED),
            };
            JsValue::from(Array::of3(&path.into(), &kind.into(), &data))
        });
        self.0.report_file_changes(&rows.collect());
    }

    fn read_library(&self, entry: &str) -> io::Result<Vec<u8>> {
        copy_in(wait(self.0.read_library(entry))?)
    }
}
