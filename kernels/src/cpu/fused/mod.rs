//! Runs a kernel's body as a list of loops over tiles that stay in the first-level cache.

mod cast;
mod chain;
mod linking;
mod loops;
mod lower;
mod math;
mod movement;
mod operators;
mod random;
mod registers;

use super::memory::{Address, Frame, Workspace};
use crate::Result;
use crate::ir::{ArgId, Kernel, Slot};
use loops::{Call, Loop};
use std::ops::Range;

/// The most elements that one pass over the steps handles.
pub(super) const TILE: usize = 2048;
const MOST_INPUTS: usize = 16;

/// How many consecutive elements of the kernel share one stored value. A value that is broadcast along the last
/// axis is computed once for each run, and a scalar once for each tile.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Grain(usize);

impl Grain {
    const ELEMENT: Self = Self(1);
    const SCALAR: Self = Self(usize::MAX);

    /// The number of the value that `element` shares.
    #[inline(always)]
    fn locate(self, element: usize) -> usize {
        match self {
            Self::ELEMENT => element,
            Self::SCALAR => 0,
            Self(size) => element / size,
        }
    }
}

/// Where a tile's values lie.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// The number of the step that makes them, until registers are allocated, and then an offset in bytes.
    Scratch(usize),
    Arg(ArgId),
    /// Contiguous values of `size` bytes. With a scalar grain, this is just the origin of a view.
    Buffer {
        slot: Slot,
        offset: Option<ArgId>,
        size: usize,
        grain: Grain,
    },
}

struct Step {
    run: Loop,
    grain: Grain,
    out: Place,
    inputs: Vec<Place>,
}

pub(super) struct Body {
    steps: Vec<Step>,
    /// What each reduction reads, once the steps have run.
    reduced: Vec<Place>,
    scratch_bytes: usize,
    cost: usize,
}

thread_local! {
    static SCRATCH: Workspace = const { Workspace::new() };
}

impl Body {
    pub fn new(kernel: &Kernel) -> Result<Self> {
        let body = lower::lower(kernel)?;
        // Running cannot report a failure, so the thread that owns the back end gets its scratch memory now.
        SCRATCH.with(|scratch| scratch.reserve(body.scratch_bytes))?;
        Ok(body)
    }

    /// Of one element, in the units of [`super::threads::split`].
    pub fn cost(&self) -> usize {
        self.cost
    }

    /// Binds the body to this thread's scratch memory, which only one evaluator may use at a time.
    pub fn evaluator<'a>(&'a self, frame: Frame<'a>) -> Evaluator<'a> {
        let scratch = SCRATCH.with(|scratch| scratch.reserve(self.scratch_bytes));
        Evaluator { body: self, frame, scratch: scratch.expect("a few tiles fit in memory") }
    }

    /// # Safety
    /// As for [`Evaluator::run_tile`], but the range may have any length.
    pub unsafe fn run(&self, frame: Frame, elements: Range<usize>) {
        if self.steps.is_empty() {
            return;
        }
        let evaluator = self.evaluator(frame);
        let mut start = elements.start;
        while start < elements.end {
            // SAFETY: the caller's promise.
            unsafe { evaluator.run_tile(start..(start + TILE).min(elements.end)) };
            start += TILE;
        }
    }
}

pub(super) struct Evaluator<'a> {
    body: &'a Body,
    frame: Frame<'a>,
    scratch: Address,
}

impl Evaluator<'_> {
    #[inline(always)]
    fn resolve(&self, place: Place, element: usize) -> Address {
        match place {
            Place::Scratch(offset) => self.scratch.plus(offset),
            // Arguments are zero-extended and the host is little-endian, so this serves every dtype.
            Place::Arg(arg) => Address::of(&self.frame.args[arg]),
            Place::Buffer { slot, offset, size, grain } => {
                let origin = offset.map_or(0, |arg| self.frame.args[arg] as usize);
                self.frame.slots[slot].plus((origin + grain.locate(element)) * size)
            }
        }
    }

    /// Computes and stores between one and [`TILE`] elements.
    ///
    /// # Safety
    /// The kernel keeps the IR's promises on the frame, it has these elements, and no other thread is given them.
    pub unsafe fn run_tile(&self, tile: Range<usize>) {
        let mut inputs = [self.scratch; MOST_INPUTS];
        for step in &self.body.steps {
            for (input, &place) in inputs.iter_mut().zip(&step.inputs) {
                *input = self.resolve(place, tile.start);
            }
            let first = step.grain.locate(tile.start);
            let count = step.grain.locate(tile.end - 1) + 1 - first;
            // SAFETY: lowering gave each loop places of its types, and an output that it can take.
            (step.run)(&unsafe { Call::new(first, count, self.resolve(step.out, tile.start), &inputs) });
        }
    }

    /// What a reduction reads of the tile that has just been run, which began at `start`.
    pub fn reduced(&self, reduction: usize, start: usize) -> Address {
        self.resolve(self.body.reduced[reduction], start)
    }
}
