//! What runs on a device: the kernel IR and the back ends that execute it. Nothing here knows of gradients.

mod backend;
pub mod cpu;
mod dtype;
mod error;
pub mod ir;
pub mod pool;
pub mod stats;
pub mod timing;
#[cfg(feature = "webgpu")]
pub mod webgpu;

pub use backend::{Backend, Buffer, Executable, Limits, Pending};
pub use dtype::{DType, Element, Scalar};
pub use error::{Error, Result};
