//! What is peculiar to WebGPU: its limits, its queue, its caches and its arithmetic.
#![cfg(feature = "webgpu")]

mod arithmetic;
mod extremes;
mod rig;
mod runtime;
