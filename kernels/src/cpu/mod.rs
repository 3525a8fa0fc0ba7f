//! The CPU back end.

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
mod reduce;
mod resize;
mod routine;
mod scatter;
mod simd;
mod stage;
mod threads;

pub use csr::{Run, csr_product};
pub use resize::{Resizing, resize_bytes};

use crate::ir::{Kernel, Program};
use crate::pool::{Pool, Pooled};
use crate::timing::Stopwatch;
use crate::{Backend, Buffer, DType, Executable, Limits, Pending, Result, bail, ensure, stats};
use memory::{Address, Block, Frame};
use stage::CompiledStage;
use std::cell::RefCell;
use std::ops::Range;

/// Past this, a kernel's tiles crowd each other out of the first-level cache.
const SLOTS_PER_KERNEL: usize = 24;

/// Runs programs at once, on the calling thread and, for large kernels, on rayon's.
#[derive(Default)]
pub struct Cpu {
    pool: Pool<Block>,
}

impl Cpu {
    pub fn new() -> Self {
        Self::default()
    }

    /// The values of `GRADBOOK_SIMD` that this machine can honour, the best first.
    pub fn simd_levels() -> Vec<&'static str> {
        simd::available().into_iter().map(|choice| choice.name).collect()
    }
}

/// The block behind a buffer, which must hold at least `bytes`.
fn block_of(buffer: &Buffer, bytes: usize) -> Result<&Block> {
    let Some(block) = buffer.downcast_ref::<Pooled<Block>>() else {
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
        let largest = memory::largest_block();
        ensure!(bytes <= largest, OutOfMemory, "cpu: cannot allocate {bytes} bytes: the limit is {largest}");
        Ok(Box::new(self.pool.take(bytes, Block::new)?))
    }

    fn upload(&self, bytes: &[u8]) -> Result<Buffer> {
        let buffer = self.allocate(bytes.len())?;
        let start = block_of(&buffer, bytes.len())?.start();
        // SAFETY: the block is large enough, and nothing else refers to it yet.
        unsafe { start.get::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(buffer)
    }

    fn read(&self, buffer: &Buffer, range: Range<usize>) -> Pending<Vec<u8>> {
        let copy = block_of(buffer, range.end).and_then(|block| {
            let mut copy = Vec::new();
            copy.try_reserve_exact(range.len()).map_err(|_| memory::exhausted(range.len()))?;
            // SAFETY: the block is large enough, and kernels write to it only while `run` is on the stack.
            copy.extend_from_slice(&unsafe { block.start().slice(range.end) }[range]);
            Ok(copy)
        });
        Box::pin(std::future::ready(copy))
    }

    fn compile(&self, program: Program) -> Result<Box<dyn Executable>> {
        // A kernel outside any stage is a stage of one row.
        let (mut stages, mut staged, mut next) = (Vec::new(), program.stages.iter().peekable(), 0);
        while next < program.kernels.len() {
            let stage = staged.next_if(|stage| stage.kernels.start == next);
            let (kernels, rows) = stage.map_or((next..next + 1, 1), |stage| (stage.kernels.clone(), stage.rows));
            next = kernels.end;
            stages.push((CompiledStage::new(&program.kernels[kernels.clone()], rows)?, kernels));
        }
        let slots = RefCell::new(Vec::with_capacity(program.slot_bytes.len()));
        Ok(Box::new(CompiledProgram { stages, kernels: program.kernels, slot_bytes: program.slot_bytes, slots }))
    }
}

struct CompiledProgram {
    stages: Vec<(CompiledStage, Range<usize>)>,
    kernels: Vec<Kernel>,
    slot_bytes: Vec<usize>,
    /// Kept between runs only so that a run allocates nothing.
    slots: RefCell<Vec<Address>>,
}

impl Executable for CompiledProgram {
    fn run(&self, buffers: &[&Buffer], args: &[u64]) -> Result<()> {
        let wanted = self.slot_bytes.len();
        ensure!(buffers.len() == wanted, Value, "cpu: the program takes {wanted} buffers, not {}", buffers.len());
        let slots = &mut *self.slots.borrow_mut();
        slots.clear();
        for (buffer, &bytes) in buffers.iter().zip(&self.slot_bytes) {
            slots.push(block_of(buffer, bytes)?.start());
        }
        for (stage, kernels) in &self.stages {
            let stopwatch = Stopwatch::start();
            // SAFETY: each slot has a block of the size that the program asks for, and the IR keeps views inside it.
            unsafe { stage.run(Frame { slots, args }) }?;
            if let Some(stopwatch) = stopwatch {
                stopwatch.stop_after(&self.kernels[kernels.clone()]);
            }
        }
        stats::count(|stats| stats.kernels_run += self.kernels.len() as u64);
        Ok(())
    }
}
