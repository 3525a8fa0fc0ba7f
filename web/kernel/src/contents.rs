//! A file's bytes, which js/contents.js keeps outside wasm memory.

use std::io;

use gradbook_python::Contents;
use wasm_bindgen::prelude::*;

use crate::worker_host::wait;

#[wasm_bindgen]
extern "C" {
    #[derive(Debug)]
    pub type JsContents;
    #[wasm_bindgen(method, getter, js_name = size)]
    fn js_size(this: &JsContents) -> f64;
    #[wasm_bindgen(method, catch, js_name = read)]
    fn js_read(this: &JsContents, offset: f64, buffer: &mut [u8]) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = write)]
    fn js_write(this: &JsContents, offset: f64, bytes: &[u8]) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = resize)]
    fn js_resize(this: &JsContents, size: f64) -> Result<JsValue, JsValue>;
}

impl Contents for JsContents {
    fn size(&self) -> u64 {
        self.js_size() as u64
    }

    fn read(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        wait(self.js_read(offset as f64, buffer)).map(drop)
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        wait(self.js_write(offset as f64, bytes)).map(drop)
    }

    fn resize(&self, size: u64) -> io::Result<()> {
        wait(self.js_resize(size as f64)).map(drop)
    }
}
