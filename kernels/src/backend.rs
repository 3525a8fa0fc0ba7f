//! What a back end must provide. Back ends and their buffers belong to one thread.

use crate::ir::Program;
use crate::{DType, Result};
use std::any::Any;
use std::pin::Pin;

/// A result that a GPU delivers later. It borrows nothing, so the engine can go on while it waits.
pub type Pending<T> = Pin<Box<dyn Future<Output = Result<T>>>>;

/// Memory on a device, which returns to its back end's pool when dropped.
/// A back end downcasts it to its own type.
pub type Buffer = Box<dyn Any>;

/// What the planner must stay within.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most distinct slots that one kernel may touch.
    pub slots_per_kernel: usize,
    /// The size of the largest buffer.
    pub buffer_bytes: usize,
    /// How many threads share the rows of a [`crate::ir::Stage`], if the back end uses stages.
    pub stage_threads: Option<usize>,
}

pub trait Backend {
    /// `cpu` or `webgpu`.
    fn name(&self) -> &'static str;

    /// The hardware, in words for a status bar: `AVX-512, 8 threads`, or the adapter's name.
    fn description(&self) -> String;

    fn limits(&self) -> Limits;

    /// Whether any kernel may use `dtype`. The engine runs the rest on the CPU.
    fn supports(&self, dtype: DType) -> bool;

    /// A buffer of `bytes > 0` bytes with unspecified contents, from the pool if one is there.
    fn allocate(&self, bytes: usize) -> Result<Buffer>;

    /// A buffer that holds a copy of `bytes`, which is not empty.
    fn upload(&self, bytes: &[u8]) -> Result<Buffer>;

    /// The bytes of `range` once all earlier runs have finished. Later runs do not affect them.
    /// The range is not empty, and need not be aligned.
    fn read(&self, buffer: &Buffer, range: std::ops::Range<usize>) -> Pending<Vec<u8>>;

    /// Does all the work that does not depend on buffers or arguments.
    fn compile(&self, program: Program) -> Result<Box<dyn Executable>>;

    /// Starts any work that [`Executable::run`] has queued. `read` does so too.
    fn submit(&self) {}
}

pub trait Executable {
    /// Runs or queues the program's kernels in order, on a distinct buffer for each slot.
    /// The caller may drop the buffers, and reuse them for later work, as soon as this returns.
    fn run(&self, buffers: &[&Buffer], args: &[u64]) -> Result<()>;
}
