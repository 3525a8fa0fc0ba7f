//! ONNX models, for `gradbook/full`.

use crate::DEVICE;
use crate::failure::{Outcome, reserve};
use crate::files::named_handles;
use crate::handles::{self, Handle};
use crate::transfer::copied_in;
use gradbook_core::Error;
use gradbook_onnx::{Model, Port, Size};
use js_sys::{Array, Map, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct OnnxGraph(Model);

/// `[name, dtype, shape]`, with a name in place of each size that is open.
fn described(port: &Port) -> Array {
    let size = |size: &Size| match size {
        Size::Fixed(size) => JsValue::from(*size),
        Size::Open(name) => name.into(),
    };
    let shape = port.shape.as_ref().map(|shape| shape.iter().map(size).collect::<Array>());
    Array::of3(&port.name.as_str().into(), &port.dtype.map(|dtype| dtype.name()).into(), &shape.into())
}

#[wasm_bindgen]
impl OnnxGraph {
    /// `external` has the bytes of each file of weights, by its path from the model's folder.
    #[wasm_bindgen(constructor)]
    pub fn new(file: &Uint8Array, external: &Map) -> Outcome<Self> {
        // Parsing copies the weights twice, with allocations that are not checked.
        let copy =
            |bytes: &Uint8Array| copied_in(bytes).and_then(|copy| reserve(copy.len().saturating_mul(2)).map(|_| copy));
        let mut read = |location: &str| match external.get(&location.into()).dyn_ref() {
            Some(bytes) => copy(bytes),
            None => Err(Error::Value(format!("it has weights in {location:?}, which externalData lacks"))),
        };
        let unreadable = |error| Error::Value(format!("loadOnnx: cannot load the model: {error}"));
        Ok(Self(Model::parse_with(&copy(file)?, &mut read).map_err(unreadable)?))
    }

    pub fn inputs(&self) -> Array {
        self.0.metadata().inputs.iter().map(described).collect()
    }

    pub fn outputs(&self) -> Array {
        self.0.metadata().outputs.iter().map(described).collect()
    }

    /// A list of `[name, handle, trainable]`, with the tensors on the host.
    pub fn parameters(&self) -> Array {
        let entry = |each: &gradbook_onnx::Parameter| {
            let handle = handles::hold(each.value.clone());
            Array::of3(&each.name.as_str().into(), &handle.into(), &each.is_trainable.into())
        };
        self.0.parameters().iter().map(entry).collect()
    }

    /// Two lists of `[name, handle]`: the outputs, and the new running statistics.
    pub fn run(&self, inputs: &[Handle], parameters: &[Handle], training: bool) -> Outcome<Array> {
        let outcome = self.0.run_on(DEVICE, &handles::tensors(inputs)?, &handles::tensors(parameters)?, training)?;
        let names = self.0.metadata().outputs.iter().map(|port| port.name.clone());
        Ok(Array::of2(&named_handles(names.zip(outcome.outputs).collect()), &named_handles(outcome.updates)))
    }
}
