//! safetensors files.

use crate::failure::{Outcome, reserve};
use crate::handles::{self, Handle};
use crate::transfer::{copied_in, room_to_read};
use gradbook_core::data::safetensors;
use gradbook_core::{Error, Tensor};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

/// A list of `[name, handle]`.
pub fn named_handles(tensors: Vec<(String, Tensor)>) -> Array {
    tensors.into_iter().map(|(name, tensor)| Array::of2(&name.into(), &handles::hold(tensor).into())).collect()
}

/// The tensors are on the host.
#[wasm_bindgen(js_name = parseSafetensors)]
pub fn parse_safetensors(file: &Uint8Array) -> Outcome<Array> {
    let file = copied_in(file)?;
    // bfloat16 is widened through a copy.
    reserve(file.len().saturating_mul(2))?;
    let unreadable = |error| Error::Value(format!("this cannot be read as a safetensors file: {error}"));
    Ok(named_handles(safetensors::parse(&file).map_err(unreadable)?))
}

/// The tensors are computed, and on the host.
#[wasm_bindgen(js_name = writeSafetensors)]
pub fn write_safetensors(names: Vec<String>, tensors: &[Handle]) -> Outcome<Vec<u8>> {
    let tensors = handles::tensors(tensors)?;
    room_to_read(&tensors, 2)?;
    Ok(safetensors::write(&names.into_iter().zip(tensors).collect::<Vec<_>>())?)
}
