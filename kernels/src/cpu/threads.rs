//! Spreads a kernel's tasks over the cores.

#[cfg(not(target_arch = "wasm32"))]
use super::crew;

/// How many threads may work on one kernel, the caller included.
pub(crate) fn count() -> usize {
    #[cfg(not(target_arch = "wasm32"))]
    return crew::size();
    #[cfg(target_arch = "wasm32")]
    1
}

/// Calls `work` once for each of `0..tasks`, and returns when all have finished.
///
/// Each thread starts on a contiguous share, the same one each time, so that a slice of a batch stays in one
/// core's cache from kernel to kernel. A call from inside a task runs on that task's thread.
pub(crate) fn for_each(tasks: usize, work: impl Fn(usize) + Sync) {
    #[cfg(not(target_arch = "wasm32"))]
    if tasks > 1 && crew::try_run(tasks, &work) {
        return;
    }
    (0..tasks).for_each(work);
}
