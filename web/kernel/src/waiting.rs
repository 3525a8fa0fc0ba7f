//! How synchronous Python waits for the browser's promises. This is all that differs between the two builds' hosts.

use std::pin::Pin;

use wasm_bindgen::JsValue;

/// What a promise resolves to, or any other value as it is. The plain build is never given a promise.
pub fn settle(value: JsValue) -> Result<JsValue, JsValue> {
    #[cfg(feature = "jspi")]
    if let Some(promise) = wasm_bindgen::JsCast::dyn_ref(&value) {
        return js_sys::futures::jspi_block_on_promise(promise);
    }
    Ok(value)
}

/// The engine's waiter. If the future is left unfinished, the engine reports that it could not wait.
pub fn block_on(future: Pin<Box<dyn Future<Output = ()>>>) {
    if cfg!(feature = "jspi") {
        let finished = wasm_bindgen_futures::future_to_promise(async move {
            future.await;
            Ok(JsValue::UNDEFINED)
        });
        let _ = settle(finished.into());
    }
}
