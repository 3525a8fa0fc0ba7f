//! The engine's exports to the npm package's TypeScript, which `src/engine.ts` describes.
//!
//! Tensors cross as numbers (see [`handles`]), so that a call makes no object on either side.
#![cfg(target_arch = "wasm32")]

mod failure;
mod files;
mod gradients;
mod handles;
#[cfg(feature = "full")]
mod onnx;
mod operators;
mod transfer;

use failure::Outcome;
use gradbook_core::runtime::{self, Choice, Settings};
use gradbook_core::{Device, random, stats};
use wasm_bindgen::prelude::*;

/// Where every tensor lies. Once WebGPU is open, it serves this device too.
const DEVICE: Device = Device::Cpu(0);

/// Starts the engine on the CPU.
#[wasm_bindgen]
pub fn start() -> Outcome<()> {
    failure::throw_panics();
    runtime::never_block(wasm_bindgen_futures::spawn_local);
    Ok(runtime::configure(Settings { choice: Choice::Cpu, ..Settings::default() })?)
}

#[wasm_bindgen(js_name = openWebGpu)]
pub async fn open_webgpu(allow_software: bool) -> Outcome<()> {
    Ok(runtime::open_webgpu(allow_software).await?)
}

/// The back end's name, and its hardware in words.
#[wasm_bindgen]
pub fn status() -> Outcome<Vec<String>> {
    let status = runtime::status()?;
    Ok(vec![status.backend.into(), status.description])
}

#[wasm_bindgen]
pub fn seed(seed: f64) {
    random::seed(seed as i64 as u64);
}

/// The live tensors, and the bytes in use and pooled.
#[wasm_bindgen]
pub fn counts() -> Vec<f64> {
    let stats::Stats { bytes_in_use, bytes_pooled, .. } = stats::snapshot();
    vec![handles::count() as f64, bytes_in_use as f64, bytes_pooled as f64]
}
