//! What is peculiar to WebGPU: its limits, its queue, its caches and its arithmetic.

mod arithmetic;
mod extremes;
pub mod rig;
mod runtime;
