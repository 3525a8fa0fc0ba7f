//! The CPU back end.

#[cfg(not(target_arch = "wasm32"))]
mod crew;
mod simd;
mod threads;
