//! Counters of the work that this thread's back ends have done.

use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Batches of recorded work that were run.
    pub flushes: u64,
    /// Flushes that missed the plan cache.
    pub plans_compiled: u64,
    /// Device programs, such as shaders, that were compiled.
    pub kernels_compiled: u64,
    /// Kernels of the IR that were run.
    pub kernels_run: u64,
    /// GPU dispatches. A kernel may need more than one.
    pub dispatches: u64,
    pub submissions: u64,
    /// Copies from a GPU to the host.
    pub read_backs: u64,
    /// Buffers that no pool could supply.
    pub buffers_allocated: u64,
    pub bytes_in_use: u64,
    /// Bytes that pools hold for reuse.
    pub bytes_pooled: u64,
}

thread_local! {
    static STATS: Cell<Stats> = Cell::default();
}

pub fn snapshot() -> Stats {
    STATS.get()
}

pub fn count(change: impl FnOnce(&mut Stats)) {
    let mut stats = STATS.get();
    change(&mut stats);
    STATS.set(stats);
}
