//! The binding to js/editor.js, which trunk bundles beside the page.

use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(parent: &Element, text: &str, is_python: bool, label: &str) -> Editor;

    #[wasm_bindgen(method, js_name = editedText)]
    pub fn edited_text(this: &Editor) -> Option<String>;

    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
}
