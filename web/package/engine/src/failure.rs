//! Turns the engine's errors into JavaScript's.

use gradbook_core::{Error, Result};
use wasm_bindgen::JsValue;

const CANNOT_WAIT: (&str, &str) = (
    "this host cannot wait for the GPU",
    "this operator reads its operands, which on a GPU means waiting: call it through `await onHost(..)`",
);

pub struct Failure(Error);

pub type Outcome<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        // Two of the core's messages are worded for Python.
        let message = &error.message().replace(" with astype", "").replace(CANNOT_WAIT.0, CANNOT_WAIT.1);
        match error {
            Error::Type(_) => js_sys::TypeError::new(message).into(),
            Error::Value(_) | Error::Index(_) | Error::OutOfMemory(_) => js_sys::RangeError::new(message).into(),
            _ => js_sys::Error::new(message).into(),
        }
    }
}

/// Without this, a fault of the engine would show as "unreachable".
pub fn throw_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("gradbook has a bug: {panic}"))));
}

/// An empty vector with room for `bytes`. An allocation that fails any other way traps.
pub fn reserve(bytes: usize) -> Result<Vec<u8>> {
    let mut vector = Vec::new();
    let exhausted = |_| Error::OutOfMemory(format!("WebAssembly's memory has no room for {bytes} more bytes"));
    vector.try_reserve_exact(bytes).map_err(exhausted)?;
    Ok(std::hint::black_box(vector))
}
