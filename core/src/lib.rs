//! What a program means: arrays, operators, autograd, and the lazy graph with its planner.
//!
//! Nothing here knows of Python or the DOM. The engine's state belongs to one thread.
//!
//! - A [`Tensor`] is immutable. The functions in [`ops`] check their operands at once and record their work, which is
//!   fused and run when elements are read.
//! - An [`Array`] is a cell that holds a tensor. With [`Array::attach_grad`] it is a variable.
//! - [`autograd`] records operators, and takes their gradients.
//! - [`runtime`] chooses the back end that serves each [`Device`]. By default, `Device::Cpu(0)` is the CPU.
//! - [`data`] reads and writes files.
//!
//! This is `examples/spirals.rs`. It needs the feature `ndarray`.
//!
#![doc = concat!("```ignore\n", include_str!("../examples/spirals.rs"), "```")]

pub mod array;
pub mod autograd;
pub mod data;
mod device;
mod gpus;
mod graph;
mod layout;
#[cfg(feature = "ndarray")]
mod ndarrays;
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
