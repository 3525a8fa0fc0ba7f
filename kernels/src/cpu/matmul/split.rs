//! Cuts work into pieces, and brings the pieces' results together for the epilogue.

use super::Real;
use super::machine::Machine;
use super::scratch::Scratch;
use crate::cpu::threads;
use std::ops::Range;

/// The epilogue. It is told of every element of the result exactly once, when that is final, and may overwrite it.
pub type Finished<'a> = &'a (dyn Fn(Range<usize>) + Sync);

/// How many elements make a call of the epilogue worth its overhead.
const EPILOGUE_ELEMENTS: usize = 4096;

/// `range` in consecutive pieces of `size`, of which the last may be shorter.
pub fn blocks(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let Range { mut start, end } = range;
    std::iter::from_fn(move || {
        let block = start..end.min(start + size);
        start = block.end;
        (!block.is_empty()).then_some(block)
    })
}

/// The size, at most `limit`, that cuts `total` into the fewest and most even [`blocks`].
pub fn even_size(total: usize, limit: usize) -> usize {
    if total <= limit { total.max(1) } else { total.div_ceil(total.div_ceil(limit.max(1))) }
}

/// `count` blocks of `size`, from `start` on.
#[derive(Clone, Copy)]
pub struct Run {
    pub start: usize,
    pub size: usize,
    pub count: usize,
}

/// The fewest blocks of at most `limit` that make up `total`, which is not zero. Their sizes differ by one at most.
pub fn even_runs(total: usize, limit: usize) -> [Run; 2] {
    let blocks = total.div_ceil(limit);
    let (size, longer) = (total / blocks, total % blocks);
    [Run { start: 0, size: size + 1, count: longer }, Run { start: longer * (size + 1), size, count: blocks - longer }]
}

/// Piece `index` of `0..total` cut into `pieces` nearly equal ones, at multiples of `unit`. It may be empty.
pub fn share(total: usize, unit: usize, pieces: usize, index: usize) -> Range<usize> {
    if pieces == 1 {
        return 0..total;
    }
    let units = total.div_ceil(unit) as u64;
    let edge = |index: usize| total.min((units * index as u64).div_ceil(pieces as u64) as usize * unit);
    edge(index)..edge(index + 1)
}

/// Into how many pieces to cut each of `items` equal jobs, so that `threads` get even shares.
pub fn pieces_for(items: usize, threads: usize) -> usize {
    (1..threads)
        .find(|pieces| items * pieces >= 6 * threads || (items * pieces).is_multiple_of(threads))
        .unwrap_or(threads)
}

/// A box of `extents` cut into blocks of `shape`, numbered in row-major order.
pub struct Grid<const AXES: usize> {
    pub extents: [usize; AXES],
    pub shape: [usize; AXES],
}

impl<const AXES: usize> Grid<AXES> {
    /// Even blocks of at most `volume`, which cut an axis only if they are one thick along all before it.
    pub fn contiguous(extents: [usize; AXES], volume: usize) -> Self {
        let size = |axis: usize| even_size(extents[axis], volume / extents[axis + 1..].iter().product::<usize>());
        Self { extents, shape: std::array::from_fn(size) }
    }

    pub fn count(&self) -> usize {
        self.extents.iter().zip(self.shape).map(|(extent, size)| extent.div_ceil(size)).product()
    }

    pub fn block(&self, mut index: usize) -> [Range<usize>; AXES] {
        let mut block = [const { 0..0 }; AXES];
        for axis in (0..AXES).rev() {
            let (extent, size) = (self.extents[axis], self.shape[axis]);
            let start = index % extent.div_ceil(size) * size;
            block[axis] = start..extent.min(start + size);
            index /= extent.div_ceil(size);
        }
        block
    }
}

/// Reports a result that becomes final from front to back, in ranges of a worthwhile size.
pub struct Progress<'a> {
    finished: Finished<'a>,
    pending: Range<usize>,
}

impl<'a> Progress<'a> {
    pub fn new(finished: Finished<'a>) -> Self {
        Self { finished, pending: 0..0 }
    }

    /// Notes that `range`, which follows the previous one, is final.
    pub fn advance(&mut self, range: Range<usize>) {
        self.pending = if self.pending.is_empty() { range } else { self.pending.start..range.end };
        if self.pending.len() >= EPILOGUE_ELEMENTS {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        if !self.pending.is_empty() {
            (self.finished)(std::mem::take(&mut self.pending));
        }
    }
}

/// A result that is the sum of some terms of its own size, which different threads may compute.
/// The first term is kept in the result itself.
pub struct Terms<T> {
    out: *mut T,
    others: *mut T,
    _scratch: Option<Scratch<T>>,
    length: usize,
    count: usize,
}

// SAFETY: this only hands out addresses. Those who write to them keep to disjoint parts.
unsafe impl<T: Real> Sync for Terms<T> {}

impl<T: Real> Terms<T> {
    pub fn new(out: *mut T, length: usize, count: usize) -> Self {
        let mut scratch = (count > 1).then(|| Scratch::new((count - 1) * length));
        Self { out, others: scratch.as_mut().map_or(out, Scratch::start), _scratch: scratch, length, count }
    }

    pub fn term(&self, index: usize) -> *mut T {
        if index == 0 { self.out } else { self.others.wrapping_add((index - 1) * self.length) }
    }

    /// Adds up the terms in order, and runs the epilogue on the whole result.
    ///
    /// # Safety
    /// Every term is completely written, and nothing else is using them.
    pub unsafe fn finish(&self, machine: &Machine<T>, finished: Finished) {
        let tasks = machine.threads_for(machine.cycles(0.0, self.length as f64 * (self.count + 1) as f64));
        threads::for_each(tasks, |task| {
            for block in blocks(share(self.length, 64, tasks, task), 4 * EPILOGUE_ELEMENTS) {
                for index in 1..self.count {
                    // SAFETY: the terms are initialised and distinct, and only this task has this block.
                    let (sums, term) = unsafe {
                        let sums = std::slice::from_raw_parts_mut(self.out.add(block.start), block.len());
                        (sums, std::slice::from_raw_parts(self.term(index).add(block.start), block.len()))
                    };
                    sums.iter_mut().zip(term).for_each(|(sum, value)| *sum += *value);
                }
                finished(block);
            }
        });
    }
}

/// Gives the result of a sum of nothing.
///
/// # Safety
/// `out` has room for `length` elements.
pub unsafe fn finish_with_zeros<T: Real>(machine: &Machine<T>, out: *mut T, length: usize, finished: Finished) {
    if length > 0 {
        // SAFETY: the caller's promise, and zero bits are the float zero.
        unsafe {
            out.write_bytes(0, length);
            Terms::new(out, length, 1).finish(machine, finished);
        }
    }
}
