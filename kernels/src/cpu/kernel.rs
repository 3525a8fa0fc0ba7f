//! Runs one kernel: its body alone, after a routine, or into reductions.

use super::fused::{Body, TILE};
use super::layout::Layout;
use super::memory::Frame;
use super::reduce::Reductions;
use super::routine::CompiledRoutine;
use super::threads;
use crate::Result;
use crate::ir::{Instr, Kernel};
use std::ops::Range;

const STRIP_ROWS: usize = 32;
const STRIP_COLUMNS: usize = 128;

pub(super) struct CompiledKernel {
    len: usize,
    body: Body,
    driver: Driver,
}

/// What decides the order in which the body meets its elements.
enum Driver {
    Tiles,
    /// Goes down strips of rows of this length, so that a transposed view uses each cache line before losing it.
    Strips(usize),
    Routine(CompiledRoutine),
    Reductions(Reductions),
}

impl CompiledKernel {
    pub fn new(kernel: &Kernel) -> Result<Self> {
        let body = Body::new(kernel)?;
        let driver = match (&kernel.routine, &kernel.reduce) {
            (Some(call), _) => Driver::Routine(CompiledRoutine::new(call)?),
            (None, Some(reduce)) => Driver::Reductions(Reductions::new(reduce, &kernel.dtypes())?),
            (None, None) => transposed_row(kernel).map_or(Driver::Tiles, Driver::Strips),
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
                &Driver::Strips(width) => {
                    let rows = len / width;
                    threads::split(rows.div_ceil(STRIP_ROWS), STRIP_ROWS * width * body.cost(), &|bands| {
                        let evaluator = body.evaluator(frame);
                        for top in bands.map(|band| band * STRIP_ROWS) {
                            for column in (0..width).step_by(STRIP_COLUMNS) {
                                for start in (top..rows.min(top + STRIP_ROWS)).map(|row| row * width + column) {
                                    evaluator.run_tile(start..start + STRIP_COLUMNS.min(width - column));
                                }
                            }
                        }
                    });
                }
                Driver::Routine(routine) => routine.run(frame, &|finished| body.run(frame, finished)),
                Driver::Reductions(reductions) => reductions.run(frame, body, 0..*len)?,
            }
        }
        Ok(())
    }

    /// Runs some of the `count` rows that a stage cuts the kernel into, on this thread.
    ///
    /// # Safety
    /// As for [`Self::run`], and no other thread is given these rows.
    pub unsafe fn run_rows(&self, frame: Frame, rows: Range<usize>, count: usize) -> Result<()> {
        let Self { len, body, driver } = self;
        let elements = len / count * rows.start..len / count * rows.end;
        // SAFETY: the caller's promise.
        unsafe {
            match driver {
                Driver::Tiles | Driver::Strips(_) => body.run(frame, elements),
                Driver::Routine(routine) => routine.run_part(frame, elements, &|finished| body.run(frame, finished)),
                Driver::Reductions(reductions) => reductions.run(frame, body, elements)?,
            }
        }
        Ok(())
    }

    pub fn workspace_bytes(&self) -> usize {
        if let Driver::Reductions(reductions) = &self.driver { reductions.workspace_bytes } else { 0 }
    }

    /// Roughly, in the units of [`threads::split`].
    pub fn cost(&self) -> usize {
        let driver = match &self.driver {
            Driver::Tiles | Driver::Strips(_) => 0,
            Driver::Routine(routine) => routine.cost(),
            Driver::Reductions(_) => 2,
        };
        self.len.saturating_mul(self.body.cost() + driver)
    }
}

/// The row length of the first transposed view whose rows span several strips.
fn transposed_row(kernel: &Kernel) -> Option<usize> {
    let loads = kernel.body.iter().filter_map(|instr| if let Instr::Load(view) = instr { Some(view) } else { None });
    let views = loads.chain(kernel.stores.iter().map(|store| &store.view));
    views.filter_map(|view| Layout::of(view).transposed_row()).find(|&width| width > 2 * STRIP_COLUMNS)
}
