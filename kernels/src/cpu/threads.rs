//! Spreads a kernel's tasks over the cores.

#[cfg(not(target_arch = "wasm32"))]
use super::crew;
use super::memory::Address;
use std::ops::Range;

/// The least work worth a task: about two microseconds, in the units of [`split`].
const TASK_COST: usize = 1 << 16;
/// More than one, so that a thread that starts late leaves most of its share to the others.
const TASKS_PER_THREAD: usize = 8;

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

/// Calls `work` on ranges that cover `0..items`, from as many threads as the work is worth.
/// The unit of `item_cost` is one vectorised addition of one `f32`.
pub(super) fn split(items: usize, item_cost: usize, work: &(dyn Fn(Range<usize>) + Sync)) {
    let worthwhile = (items.saturating_mul(item_cost) / TASK_COST).min(items);
    if worthwhile < 2 || count() == 1 {
        return work(0..items);
    }
    let hands = count().min(worthwhile);
    let tasks = hands * (worthwhile / hands).min(TASKS_PER_THREAD);
    for_each(tasks, |task| work(boundary(items, tasks, task)..boundary(items, tasks, task + 1)));
}

/// Calls `work` on whole chunks of `len` that cover the elements, with the number of the first of them.
pub(super) fn for_chunks<T: Send>(elements: &mut [T], len: usize, cost: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    let start = Address::of(elements.as_mut_ptr());
    split(elements.len() / len, len.saturating_mul(cost), &|chunks| {
        // SAFETY: the ranges of a split lie apart, and within the elements.
        work(chunks.start, unsafe { start.plus(chunks.start * len * size_of::<T>()).slice_mut(chunks.len() * len) });
    });
}

/// Offers an errand to another thread. It may never be run.
pub(super) fn in_background(_errand: impl FnOnce() + Send + 'static) {
    #[cfg(not(target_arch = "wasm32"))]
    crew::offer(Box::new(_errand));
}

/// Takes a share of other threads' kernels until `ready` is true.
pub(super) fn help_until(ready: impl Fn() -> bool) {
    #[cfg(not(target_arch = "wasm32"))]
    crew::help_until(ready);
    #[cfg(target_arch = "wasm32")]
    while !ready() {}
}

/// How many threads work of this cost, in the units of [`split`], deserves.
pub(super) fn worth(cost: usize) -> usize {
    (cost / TASK_COST).clamp(1, count())
}

/// Where piece `index` starts, of `items` cut into nearly equal `pieces`.
pub(super) fn boundary(items: usize, pieces: usize, index: usize) -> usize {
    (index as u64 * items as u64 / pieces as u64) as usize
}
