//! The CPU back end.

mod conv;
#[cfg(not(target_arch = "wasm32"))]
mod crew;
mod matmul;
mod simd;
mod threads;
