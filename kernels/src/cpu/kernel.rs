//! Runs one kernel: its body alone, after a routine, or into reductions.

use super::fused::{Body, TILE};
use super::memory::Frame;
use super::reduce::Reductions;
use super::routine::CompiledRoutine;
use super::threads;
use crate::Result;
use crate::ir::Kernel;

pub(super) struct CompiledKernel {
    len: usize,
    body: Body,
    driver: Driver,
}

/// What decides the order in which the body meets its elements.
enum Driver {
    Tiles,
    Routine(CompiledRoutine),
    Reductions(Reductions),
}

impl CompiledKernel {
    pub fn new(kernel: &Kernel) -> Result<Self> {
        let body = Body::new(kernel)?;
        let driver = match (&kernel.routine, &kernel.reduce) {
            (Some(call), _) => Driver::Routine(CompiledRoutine::new(call)?),
            (None, Some(reduce)) => Driver::Reductions(Reductions::new(reduce, &kernel.dtypes())?),
            (None, None) => Driver::Tiles,
        };
        Ok(Self { len: kernel.len, body, driver })
    }

    /// # Safety
    /// The kernel keeps the promises of [`Kernel`] on this frame, whose slots are [`super::memory::Block`]s.
    pub unsafe fn run(&self, frame: Frame) -> Result<()> {
        let Self { len, body, driver } = self;
        // SAFETY: the caller's promise. Each driver hands every element to the body once.
        unsafe {
            match driver {
                Driver::Tiles => threads::split(len.div_ceil(TILE), TILE * body.cost(), &|tiles| {
                    body.run(frame, tiles.start * TILE..(tiles.end * TILE).min(*len));
                }),
                Driver::Routine(routine) => routine.run(frame, &|finished| body.run(frame, finished)),
                Driver::Reductions(reductions) => reductions.run(frame, body)?,
            }
        }
        Ok(())
    }
}
