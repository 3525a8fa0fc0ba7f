//! What a program means: arrays, operators, autograd, and the lazy graph with its planner.
//!
//! Nothing here knows of Python or the DOM. The engine's state belongs to one thread.

pub mod array;
pub mod autograd;
pub mod data;
mod device;
mod gpus;
mod graph;
mod layout;
pub mod ops;
mod plan;
pub mod print;
pub mod promotion;
pub mod random;
pub mod runtime;
pub mod shape;
mod tensor;

pub use array::Array;
pub use device::Device;
pub use gradbook_kernels::{DType, Element, Error, Result, Scalar, bail, ensure, stats, timing};
pub use tensor::{Operand, Tensor};
