//! Runs a stage's kernels a slice of rows at a time, so that the slice stays in one core's cache.

use super::kernel::CompiledKernel;
use super::memory::Frame;
use super::threads;
use crate::Result;
use crate::ir::Kernel;
use std::sync::OnceLock;

/// The most elements that a slice of one kernel should have. A few arrays of them fit any second-level cache.
const SLICE_ELEMENTS: usize = 8192;

pub(super) struct CompiledStage {
    kernels: Vec<CompiledKernel>,
    rows: usize,
    slices: usize,
    cost: usize,
}

impl CompiledStage {
    pub fn new(kernels: &[Kernel], rows: usize) -> Result<Self> {
        let longest = kernels.iter().map(|kernel| kernel.len).max().unwrap_or(0);
        let kernels: Vec<_> = kernels.iter().map(CompiledKernel::new).collect::<Result<_>>()?;
        let cost = kernels.iter().map(CompiledKernel::cost).fold(0, usize::saturating_add);
        let slices = longest.div_ceil(SLICE_ELEMENTS).next_multiple_of(threads::worth(cost)).min(rows);
        Ok(Self { kernels, rows, slices, cost })
    }

    /// In the units of [`threads::split`].
    pub fn cost(&self) -> usize {
        self.cost
    }

    /// The most memory that a thread may have to get while it runs the stage.
    pub fn workspace_bytes(&self) -> usize {
        self.kernels.iter().map(CompiledKernel::workspace_bytes).max().unwrap_or(0)
    }

    /// # Safety
    /// The kernels keep the promises of [`Kernel`] and [`crate::ir::Stage`] on this frame.
    pub unsafe fn run(&self, frame: Frame) -> Result<()> {
        let Self { kernels, rows, slices, .. } = self;
        if *slices == 1 {
            // SAFETY: the caller's promise.
            return kernels.iter().try_for_each(|kernel| unsafe { kernel.run(frame) });
        }
        let failure = OnceLock::new();
        threads::for_each(*slices, |slice| {
            let own = threads::boundary(*rows, *slices, slice)..threads::boundary(*rows, *slices, slice + 1);
            // SAFETY: the caller's promise, and no other slice has these rows.
            let outcome = kernels.iter().try_for_each(|kernel| unsafe { kernel.run_rows(frame, own.clone(), *rows) });
            if let Err(error) = outcome {
                failure.get_or_init(|| error);
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}
