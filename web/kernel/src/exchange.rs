//! An HTTP request in flight, which js/exchange.js carries.

use gradbook_python::http::{Cause, Exchange, Failure, Part};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::worker_host::wait;

#[wasm_bindgen]
extern "C" {
    pub type JsExchange;
    /// The JSON of a head or of a failure, a chunk, or undefined at the end.
    #[wasm_bindgen(method, catch)]
    fn next(this: &JsExchange) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    fn abandon(this: &JsExchange);
}

struct InFlight(JsExchange);

impl Drop for InFlight {
    fn drop(&mut self) {
        self.0.abandon();
    }
}

impl JsExchange {
    pub fn into_parts(self) -> Exchange {
        let request = InFlight(self);
        Box::new(move || Some(request.next_part()))
    }
}

impl InFlight {
    fn next_part(&self) -> Part {
        let part = match wait(self.0.next()) {
            Ok(part) => part,
            Err(error) => return Part::Failed(Failure { cause: Cause::Connection, message: error.to_string() }),
        };
        if let Some(chunk) = part.dyn_ref::<Uint8Array>() {
            return Part::Chunk(chunk.to_vec());
        }
        let Some(json) = part.as_string() else { return Part::End };
        let part =
            serde_json::from_str(&json).map(Part::Head).or_else(|_| serde_json::from_str(&json).map(Part::Failed));
        part.expect("js/exchange.js writes one or the other")
    }
}
