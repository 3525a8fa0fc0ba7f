//! A program as stages, which run at once or, if they are long, as they are needed.

use super::background::{Background, Run};
use super::memory::{Address, Frame};
use super::stage::CompiledStage;
use super::{lent, threads};
use crate::ir::{Kernel, Program, Slot};
use crate::timing::{self, Stopwatch};
use crate::{Buffer, Executable, Result, ensure, stats};
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

/// A shorter program is not worth handing to another thread. It is about 60 microseconds of one core.
const LEAST_BACKGROUND_COST: usize = 1 << 21;
/// The background cannot report that memory ran out, so it takes no stage that needs more than a few tiles do.
const MOST_BACKGROUND_WORKSPACE: usize = 1 << 20;

pub(super) struct CompiledProgram {
    stages: Arc<[CompiledStage]>,
    kernels: Vec<Kernel>,
    kernels_of_stage: Vec<Range<usize>>,
    slot_bytes: Vec<usize>,
    /// For each slot, how many stages have run when it is written for the last time.
    ready_after: Vec<usize>,
    is_long: bool,
    background: Rc<Background>,
    /// Kept between runs only so that a short one allocates nothing.
    slots: RefCell<Vec<Address>>,
}

fn written_slots(kernel: &Kernel) -> impl Iterator<Item = Slot> {
    let reduced = kernel.reduce.iter().flat_map(|reduce| &reduce.results).map(|result| result.slot);
    let staged = kernel.routine.iter().map(|call| call.staging);
    kernel.stores.iter().map(|store| store.view.slot).chain(reduced).chain(staged)
}

impl CompiledProgram {
    pub fn new(Program { slot_bytes, kernels, stages: staged }: Program, background: Rc<Background>) -> Result<Self> {
        let (mut stages, mut kernels_of_stage, mut ready_after) = (Vec::new(), Vec::new(), vec![0; slot_bytes.len()]);
        let (mut staged, mut next) = (staged.iter().peekable(), 0);
        while next < kernels.len() {
            // A kernel outside any stage is a stage of one row.
            let stage = staged.next_if(|stage| stage.kernels.start == next);
            let (own, rows) = stage.map_or((next..next + 1, 1), |stage| (stage.kernels.clone(), stage.rows));
            stages.push(CompiledStage::new(&kernels[own.clone()], rows)?);
            kernels[own.clone()].iter().flat_map(written_slots).for_each(|slot| ready_after[slot] = stages.len());
            next = own.end;
            kernels_of_stage.push(own);
        }
        let is_long = stages.iter().map(CompiledStage::cost).fold(0, usize::saturating_add) >= LEAST_BACKGROUND_COST
            && stages.iter().all(|stage| stage.workspace_bytes() <= MOST_BACKGROUND_WORKSPACE)
            && threads::count() > 1;
        let (stages, slots) = (stages.into(), RefCell::default());
        Ok(Self { stages, kernels, kernels_of_stage, slot_bytes, ready_after, is_long, background, slots })
    }
}

impl Executable for CompiledProgram {
    fn run(&self, buffers: &[&Buffer], args: &[u64]) -> Result<()> {
        let wanted = self.slot_bytes.len();
        ensure!(buffers.len() == wanted, Value, "cpu: the program takes {wanted} buffers, not {}", buffers.len());
        self.background.finish();
        let slots = &mut *self.slots.borrow_mut();
        slots.clear();
        for (buffer, &bytes) in buffers.iter().zip(&self.slot_bytes) {
            slots.push(lent(buffer, bytes)?.start());
        }
        stats::count(|stats| stats.kernels_run += self.kernels.len() as u64);
        if self.is_long && !timing::is_on() {
            let blocks = buffers.iter().flat_map(|buffer| lent(buffer, 0)).zip(self.ready_after.iter().copied());
            // SAFETY: each slot has a block of the size that the program asks for, and the IR keeps views inside it.
            unsafe { self.background.begin(Run::new(Arc::clone(&self.stages), slots.clone(), args.to_vec()), blocks) };
            return Ok(());
        }
        for (stage, own) in self.stages.iter().zip(&self.kernels_of_stage) {
            let stopwatch = Stopwatch::start();
            // SAFETY: as above.
            unsafe { stage.run(Frame { slots, args }) }?;
            if let Some(stopwatch) = stopwatch {
                stopwatch.stop_after(&self.kernels[own.clone()]);
            }
        }
        Ok(())
    }
}
