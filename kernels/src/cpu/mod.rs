//! The CPU back end.

mod access;
mod background;
mod conv;
#[cfg(not(target_arch = "wasm32"))]
mod crew;
mod csr;
mod fused;
mod kernel;
mod layout;
mod matmul;
mod memory;
mod pooling;
mod program;
mod reduce;
mod resize;
mod routine;
mod scatter;
mod simd;
mod sort;
mod stage;
mod threads;

pub use access::{Run, elements, overwrite};
pub use csr::csr_product;
pub use resize::{Resizing, resize_bytes};
pub use sort::{Sortable, least_of_lines, sort_lines};

use crate::ir::Program;
use crate::pool::{Pool, Pooled};
use crate::{Backend, Buffer, DType, Executable, Limits, Pending, Result, bail, ensure};
use background::{Background, Lent};
use memory::Block;
use program::CompiledProgram;
use std::ops::Range;
use std::rc::Rc;

/// Past this, a kernel's tiles crowd each other out of the first-level cache.
const SLOTS_PER_KERNEL: usize = 24;

/// Runs programs on the calling thread and, for large kernels, on rayon's.
pub struct Cpu {
    pool: Pool<Lent>,
    background: Rc<Background>,
}

impl Default for Cpu {
    fn default() -> Self {
        Self::new()
    }
}

impl Cpu {
    pub fn new() -> Self {
        Self { pool: Pool::with_capacity(memory::capacity()), background: Rc::default() }
    }

    /// The values of `GRADBOOK_SIMD` that this machine can honour, the best first.
    pub fn simd_levels() -> Vec<&'static str> {
        simd::available().into_iter().map(|choice| choice.name).collect()
    }

    /// Blocks until all that was run has been computed.
    pub fn finish(&self) {
        self.background.finish();
    }

    fn take(&self, bytes: usize) -> Result<Buffer> {
        Ok(Box::new(self.pool.take(bytes, |size| Ok(Lent::new(Block::new(size)?, &self.background)))?))
    }
}

impl Drop for Cpu {
    fn drop(&mut self) {
        self.finish();
    }
}

/// The block behind a buffer, which must hold at least `bytes`.
fn lent(buffer: &Buffer, bytes: usize) -> Result<&Lent> {
    let Some(block) = buffer.downcast_ref::<Pooled<Lent>>() else {
        bail!(Device, "cpu: the buffer belongs to another back end");
    };
    ensure!(bytes <= block.size(), Value, "cpu: a buffer of {} bytes cannot hold {bytes}", block.size());
    Ok(block)
}

impl Backend for Cpu {
    fn name(&self) -> &'static str {
        "cpu"
    }

    fn description(&self) -> String {
        let threads = threads::count();
        format!("{}, {threads} thread{}", simd::title(), if threads == 1 { "" } else { "s" })
    }

    fn limits(&self) -> Limits {
        Limits {
            slots_per_kernel: SLOTS_PER_KERNEL,
            buffer_bytes: memory::largest_block(),
            stage_threads: Some(threads::count()),
        }
    }

    fn supports(&self, _: DType) -> bool {
        true
    }

    fn allocate(&self, bytes: usize) -> Result<Buffer> {
        // A run follows, which must wait anyway, and can then have the last one's blocks.
        self.finish();
        self.take(bytes)
    }

    fn upload(&self, bytes: &[u8]) -> Result<Buffer> {
        loop {
            let buffer = self.take(bytes.len())?;
            let block = lent(&buffer, bytes.len())?;
            if !block.is_in_use() {
                // SAFETY: the block is large enough, and nothing else refers to it yet.
                unsafe { block.start().get::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
                return Ok(buffer);
            }
            self.background.set_aside(buffer);
        }
    }

    fn read(&self, buffer: &Buffer, range: Range<usize>) -> Pending<Vec<u8>> {
        let copy = lent(buffer, range.end).map(Lent::ready).and_then(|block| {
            self.background.hand_over();
            let mut copy = Vec::new();
            copy.try_reserve_exact(range.len()).map_err(|_| memory::exhausted(range.len()))?;
            // SAFETY: the block is large enough, and ready.
            copy.extend_from_slice(&unsafe { block.start().slice(range.end) }[range]);
            Ok(copy)
        });
        Box::pin(std::future::ready(copy))
    }

    fn compile(&self, program: Program) -> Result<Box<dyn Executable>> {
        Ok(Box::new(CompiledProgram::new(program, Rc::clone(&self.background))?))
    }

    fn submit(&self) {
        self.background.hand_over();
    }
}
