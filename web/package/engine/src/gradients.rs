//! Recording, and the backward pass.

use crate::failure::Outcome;
use crate::handles::{self, Handle};
use gradbook_core::Array;
use gradbook_core::autograd::{self, Options};
use wasm_bindgen::prelude::*;

/// Gives the previous mode.
#[wasm_bindgen(js_name = setRecording)]
pub fn set_recording(on: bool) -> Outcome<bool> {
    Ok(autograd::set_recording(on)?)
}

/// Ends the outermost recording.
#[wasm_bindgen(js_name = endRecording)]
pub fn end_recording() -> Outcome<()> {
    autograd::set_recording(false)?;
    handles::detach_recorded();
    Ok(())
}

/// The same elements, with a place of their own on the tape, so that their gradient can be asked for.
#[wasm_bindgen]
pub fn watch(handle: Handle) -> Outcome<Handle> {
    let value = handles::tensor(handle)?;
    let is_tracked = Array::new(value.clone()).is_tracked();
    Ok(handles::hold(if is_tracked { value.mul(1.0)? } else { handles::differentiable(&value)?.tensor()? }))
}

/// The handle of each target's gradient, or -1 where `result` does not depend on it. With `nested`, the pass is
/// itself recorded.
#[wasm_bindgen]
pub fn gradients(result: Handle, targets: &[Handle], nested: bool) -> Outcome<Vec<f64>> {
    let result = handles::tensor(result)?;
    if !Array::new(result.clone()).is_tracked() {
        return Ok(vec![-1.0; targets.len()]);
    }
    let options = Options { retain_graph: nested, create_graph: nested, ..Options::default() };
    let found = autograd::reached_gradients(&[(result, None)], &handles::tensors(targets)?, options)?;
    Ok(found.into_iter().map(|grad| grad.map_or(-1.0, |grad| handles::hold(grad).into())).collect())
}
