//! Lets the other cores go on with a long program while its caller does something else.
//!
//! A training step's loss is ready after the forward pass, so the next step is recorded during the backward pass.
//! At most one run is unfinished. Whichever thread holds its lead runs its next stage, so a caller that needs a
//! result never waits for a worker to wake.

use super::memory::{Address, Block, Frame};
use super::stage::CompiledStage;
use super::threads;
use crate::Buffer;
use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, TryLockError};

pub(super) struct Run {
    stages: Arc<[CompiledStage]>,
    slots: Vec<Address>,
    args: Vec<u64>,
    stages_done: AtomicUsize,
    lead: Mutex<()>,
    /// Tells a worker to give up the lead after its stage.
    recalled: AtomicBool,
}

impl Run {
    pub fn new(stages: Arc<[CompiledStage]>, slots: Vec<Address>, args: Vec<u64>) -> Self {
        Self { stages, slots, args, stages_done: AtomicUsize::new(0), lead: Mutex::new(()), recalled: true.into() }
    }

    /// Runs each next stage that is `wanted`, unless another thread leads.
    fn advance(&self, wanted: impl Fn(usize) -> bool) {
        let _lead = match self.lead.try_lock() {
            Ok(lead) => lead,
            Err(TryLockError::WouldBlock) => return,
            Err(TryLockError::Poisoned(_)) => {
                self.stages_done.store(self.stages.len(), Release);
                return assert!(std::thread::panicking(), "a kernel panicked in the background");
            }
        };
        let frame = Frame { slots: &self.slots, args: &self.args };
        for next in (self.stages_done.load(Acquire)..self.stages.len()).take_while(|&next| wanted(next)) {
            // SAFETY: the promise made to `Background::begin`. The stages run in order, under the lead.
            unsafe { self.stages[next].run(frame) }.expect("a few tiles fit in memory");
            self.stages_done.store(next + 1, Release);
        }
    }

    fn reach(&self, stages: usize) {
        let is_reached = || self.stages_done.load(Acquire) >= stages;
        if !is_reached() {
            self.recalled.store(true, Relaxed);
            threads::help_until(|| {
                self.advance(|next| next < stages);
                is_reached()
            });
        }
    }
}

/// The unfinished run of one back end.
#[derive(Default)]
pub(super) struct Background {
    run: RefCell<Option<Arc<Run>>>,
    runs_begun: Cell<u64>,
    /// Free blocks that the run still uses, kept out of the pool until it is finished.
    set_aside: RefCell<Vec<Buffer>>,
}

impl Background {
    /// Takes on a run, but starts none of it. Each block comes with the number of stages that make it ready.
    ///
    /// # Safety
    /// The last run is finished, these are the blocks of this one, and its stages may run on them.
    pub unsafe fn begin<'a>(&self, run: Run, blocks: impl Iterator<Item = (&'a Lent, usize)>) {
        self.runs_begun.set(self.runs_begun.get() + 1);
        blocks.for_each(|(block, ready_after)| block.last_use.set((self.runs_begun.get(), ready_after)));
        self.run.replace(Some(Arc::new(run)));
    }

    /// Asks a worker to go on with the run.
    pub fn hand_over(&self) {
        if let Some(run) = &*self.run.borrow()
            && run.stages_done.load(Relaxed) < run.stages.len()
            && run.recalled.swap(false, Relaxed)
        {
            let run = Arc::clone(run);
            threads::in_background(move || run.advance(|_| !run.recalled.load(Relaxed)));
        }
    }

    fn reach(&self, stages: usize) {
        if let Some(run) = &*self.run.borrow() {
            run.reach(stages.min(run.stages.len()));
        }
    }

    pub fn finish(&self) {
        if self.run.borrow().is_some() {
            self.reach(usize::MAX);
            self.run.take();
            self.set_aside.take();
        }
    }

    pub fn set_aside(&self, buffer: Buffer) {
        self.set_aside.borrow_mut().push(buffer);
    }
}

/// A block that an unfinished run may be using.
pub(super) struct Lent {
    block: Block,
    background: Rc<Background>,
    /// The number of the last run that had it, and how many of that run's stages make it ready.
    last_use: Cell<(u64, usize)>,
}

impl Lent {
    pub fn new(block: Block, background: &Rc<Background>) -> Self {
        Self { block, background: Rc::clone(background), last_use: Cell::default() }
    }

    /// It does not depend on how far the run has come, so that a program's use of memory repeats exactly.
    pub fn is_in_use(&self) -> bool {
        self.last_use.get().0 == self.background.runs_begun.get() && self.background.run.borrow().is_some()
    }

    /// The block, once nothing more will be written to it.
    pub fn ready(&self) -> &Block {
        if self.is_in_use() {
            self.background.reach(self.last_use.get().1);
        }
        &self.block
    }

    /// The block, once nothing more will be written to it or read from it.
    pub fn idle(&self) -> &Block {
        if self.is_in_use() {
            self.background.reach(usize::MAX);
        }
        &self.block
    }
}

impl Deref for Lent {
    type Target = Block;

    fn deref(&self) -> &Block {
        &self.block
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        self.idle();
    }
}
