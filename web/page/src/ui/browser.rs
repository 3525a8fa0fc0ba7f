//! The binding to js/browser.js, which holds what belongs to the browser or to a JavaScript library.

use super::Result;
use js_sys::{Array, JSON, Promise, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DataTransfer, DocumentFragment, Element};

#[wasm_bindgen(raw_module = "./browser.js")]
extern "C" {
    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &Element, text: &str, label: &str, ask: &JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn text(this: &Editor) -> String;
    #[wasm_bindgen(method)]
    pub fn halves(this: &Editor) -> Vec<String>;
    #[wasm_bindgen(method)]
    pub fn insert(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = showLineNumbers)]
    pub fn show_line_numbers(this: &Editor, shown: bool);
    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor, at_end: Option<bool>);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    #[derive(Clone)]
    pub type Store;
    #[wasm_bindgen(extends = Store)]
    pub type BrowserStore;
    #[wasm_bindgen(constructor)]
    pub fn new(on_change: &JsValue) -> BrowserStore;
    #[wasm_bindgen(extends = Store)]
    pub type ServerStore;
    #[wasm_bindgen(constructor)]
    pub fn new() -> ServerStore;
    #[wasm_bindgen(method, catch)]
    pub async fn list(this: &Store) -> Result<JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn read(this: &Store, path: &str) -> Result<JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn write(
        this: &Store,
        path: &str,
        blob: &Blob,
        version: Option<String>,
        origin: Option<String>,
    ) -> Result<JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn apply(this: &Store, changes: Array) -> Result<JsValue>;
    #[wasm_bindgen(method, catch, js_name = "move")]
    pub async fn rename(this: &Store, from: &str, to: &str) -> Result<JsValue>;
    #[wasm_bindgen(method, catch)]
    pub async fn room(this: &Store) -> Result<JsValue>;

    pub type Stored;
    #[wasm_bindgen(method, getter)]
    pub fn blob(this: &Stored) -> Blob;
    #[wasm_bindgen(method, getter)]
    pub fn version(this: &Stored) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn origin(this: &Stored) -> Option<String>;

    pub type Connection;
    #[wasm_bindgen(extends = Connection)]
    pub type WorkerConnection;
    #[wasm_bindgen(constructor, catch)]
    pub fn new(store: &Store, site_files: &JsValue, folder: &str, listener: &JsValue) -> Result<WorkerConnection>;
    #[wasm_bindgen(extends = Connection)]
    pub type SocketConnection;
    #[wasm_bindgen(constructor, catch)]
    pub fn new(notebook: &str, listener: &JsValue) -> Result<SocketConnection>;
    #[wasm_bindgen(method)]
    pub fn send(this: &Connection, json: &str);
    #[wasm_bindgen(method)]
    pub fn query(this: &Connection, request: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn close(this: &Connection);
    #[wasm_bindgen(method, js_name = shutDown)]
    pub fn shut_down(this: &Connection);

    pub fn sanitise(html: &str) -> DocumentFragment;
    pub fn decorate(element: &Element);

    pub fn preference(name: &str) -> Option<String>;
    #[wasm_bindgen(js_name = setPreference)]
    pub fn set_preference(name: &str, json: &str) -> bool;
    #[wasm_bindgen(js_name = keepDraftsFor)]
    pub fn keep_drafts_for(folder: &str);
    #[wasm_bindgen(js_name = storeDraft)]
    pub fn store_draft(path: &str, json: Option<String>) -> bool;
    #[wasm_bindgen(js_name = takeDraft)]
    pub fn take_draft(path: &str) -> Option<String>;

    #[wasm_bindgen(js_name = keepOffline)]
    pub async fn keep_offline(build: &str, site_files: Vec<String>) -> JsValue;
    #[wasm_bindgen(catch, js_name = fetchBlob)]
    pub async fn fetch_blob(url: &str) -> Result<JsValue>;
    #[wasm_bindgen(js_name = siteUrl)]
    pub fn site_url(path: &str) -> String;
    #[wasm_bindgen(catch, js_name = dataUrl)]
    pub async fn data_url(blob: &Blob, media_type: &str) -> Result<JsValue>;
    pub fn download(name: &str, blob: &Blob);
    #[wasm_bindgen(js_name = droppedFiles)]
    pub fn dropped_files(transfer: &DataTransfer) -> Promise;
    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files() -> Promise;
    #[wasm_bindgen(catch, js_name = zipAll)]
    pub async fn zip_all(store: &Store, unsaved: Array) -> Result<JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn pack(text: &str) -> Result<JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn unpack(packed: &str) -> Result<JsValue>;
    #[wasm_bindgen(js_name = copyText)]
    pub async fn copy_text(text: &str) -> JsValue;
}

pub enum FileChange<'a> {
    Write(&'a Blob),
    MakeFolder,
    Remove,
}

impl Store {
    /// Whatever is at the path now.
    pub async fn change(&self, path: &str, change: FileChange<'_>) -> Result {
        let (kind, data) = match change {
            FileChange::Write(blob) => ("file", blob.into()),
            FileChange::MakeFolder => ("folder", JsValue::UNDEFINED),
            FileChange::Remove => ("removed", JsValue::UNDEFINED),
        };
        let change = to_js(&serde_json::json!({"path": path, "kind": kind}))?;
        js_sys::Reflect::set(&change, &"data".into(), &data)?;
        self.apply(Array::of1(&change)).await.map(drop)
    }
}

/// None for `undefined`.
pub fn present<T: JsCast>(value: JsValue) -> Option<T> {
    (!value.is_undefined()).then(|| value.unchecked_into())
}

pub fn text(value: JsValue) -> String {
    value.as_string().unwrap_or_default()
}

pub fn to_js(value: &serde_json::Value) -> Result<JsValue> {
    JSON::parse(&value.to_string())
}

pub fn from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T> {
    from_json(&String::from(JSON::stringify(value)?))
}

pub fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| error.to_string().into())
}

pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("the page's types have only text as keys")
}

pub async fn bytes(blob: &Blob) -> Result<Vec<u8>> {
    Ok(Uint8Array::new(&JsFuture::from(blob.array_buffer()).await?).to_vec())
}
