//! Keeps freed device memory for reuse, so that a steady loop allocates nothing.

use crate::{Result, ensure, stats};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

const SMALLEST_BLOCK: usize = 256;
/// A pool may always hold this much. Past it, it holds no more than twice what was ever in use at once.
const FREE_ALLOWANCE: usize = 64 << 20;

/// In wasm, the interpreter needs its share of the same 4 GiB.
const MOST_FREE: usize = if usize::BITS == 32 { 1 << 30 } else { usize::MAX };

/// Rounds up to one of eight sizes in each doubling, so that near sizes share blocks.
fn block_size(bytes: usize) -> usize {
    let step = (1usize << bytes.max(1).ilog2().saturating_sub(3)).max(SMALLEST_BLOCK);
    bytes.checked_next_multiple_of(step).unwrap_or(bytes)
}

struct Shelves<T> {
    /// By size. Each block has the times at which it was freed and made. The last is the next to be taken.
    free: FxHashMap<usize, Vec<(u64, u64, T)>>,
    is_ordered: bool,
    clock: u64,
    free_bytes: usize,
    used_bytes: usize,
    peak_used_bytes: usize,
    /// The most bytes that it may hold, free or in use.
    capacity: usize,
}

impl<T> Shelves<T> {
    fn evict_down_to(&mut self, limit: usize) {
        while self.free_bytes > limit {
            let oldest = self.free.iter_mut().filter(|(_, blocks)| !blocks.is_empty()).min_by_key(|(_, b)| b[0].0);
            let Some((&size, blocks)) = oldest else { return };
            let count = (self.free_bytes - limit).div_ceil(size).min(blocks.len());
            blocks.drain(..count);
            self.free_bytes -= count * size;
            stats::count(|stats| stats.bytes_pooled -= (count * size) as u64);
        }
    }
}

pub struct Pool<T>(Rc<RefCell<Shelves<T>>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::with_capacity(usize::MAX)
    }
}

impl<T> Pool<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        let free = FxHashMap::default();
        let shelves =
            Shelves { free, is_ordered: false, clock: 0, free_bytes: 0, used_bytes: 0, peak_used_bytes: 0, capacity };
        Self(Rc::new(RefCell::new(shelves)))
    }

    /// A pool that gives the free block that was made first, and not the one that was freed last. Each turn of a loop
    /// then gets the same blocks, so what is cached for a set of blocks is found again.
    #[cfg(any(feature = "webgpu", test))]
    pub(crate) fn ordered() -> Self {
        let pool = Self::default();
        pool.0.borrow_mut().is_ordered = true;
        pool
    }

    /// A block of at least `bytes`. `create` makes a new one of the size that it is given, a multiple of 256.
    pub fn take(&self, bytes: usize, create: impl Fn(usize) -> Result<T>) -> Result<Pooled<T>> {
        let size = block_size(bytes);
        let shelves = &mut *self.0.borrow_mut();
        let (made, block) = if let Some((_, made, block)) = shelves.free.get_mut(&size).and_then(Vec::pop) {
            shelves.free_bytes -= size;
            stats::count(|stats| stats.bytes_pooled -= size as u64);
            (made, block)
        } else {
            let (used, room) = (shelves.used_bytes, shelves.capacity.saturating_sub(shelves.used_bytes));
            ensure!(
                bytes <= room,
                OutOfMemory,
                "cannot allocate {bytes} bytes: other arrays hold {used}, and {room} are left. Use a smaller batch, or \
                 delete arrays that are no longer needed"
            );
            let allowance = FREE_ALLOWANCE.max(shelves.peak_used_bytes.saturating_mul(2));
            shelves.evict_down_to(allowance.min(room - bytes));
            let block = create(size).or_else(|_| {
                shelves.evict_down_to(0);
                create(size)
            })?;
            stats::count(|stats| stats.buffers_allocated += 1);
            shelves.clock += 1;
            (shelves.clock, block)
        };
        shelves.used_bytes += size;
        shelves.peak_used_bytes = shelves.peak_used_bytes.max(shelves.used_bytes);
        stats::count(|stats| stats.bytes_in_use += size as u64);
        Ok(Pooled { block: Some(block), size, made, home: Rc::clone(&self.0) })
    }
}

/// A block that goes back to its pool when dropped.
pub struct Pooled<T> {
    block: Option<T>,
    size: usize,
    made: u64,
    home: Rc<RefCell<Shelves<T>>>,
}

impl<T> Deref for Pooled<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.block.as_ref().expect("only drop takes the block")
    }
}

impl<T> Drop for Pooled<T> {
    fn drop(&mut self) {
        let shelves = &mut *self.home.borrow_mut();
        shelves.clock += 1;
        let shelf = shelves.free.entry(self.size).or_default();
        let place = if shelves.is_ordered { shelf.partition_point(|other| other.1 > self.made) } else { shelf.len() };
        if let Some(block) = self.block.take() {
            shelf.insert(place, (shelves.clock, self.made, block));
        }
        shelves.used_bytes -= self.size;
        shelves.free_bytes += self.size;
        stats::count(|stats| {
            stats.bytes_in_use -= self.size as u64;
            stats.bytes_pooled += self.size as u64;
        });
        shelves.evict_down_to(MOST_FREE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_sizes_share_a_block() {
        let pool = Pool::default();
        drop(pool.take(100_000, Ok).unwrap());
        assert_eq!(*pool.take(100_100, |_| panic!("the pool has a block")).unwrap(), 106_496);
    }

    #[test]
    fn free_blocks_make_room_and_used_ones_do_not() {
        let pool = Pool::with_capacity(4096);
        let held = pool.take(2048, Ok).unwrap();
        drop(pool.take(1024, Ok).unwrap());
        assert!(matches!(pool.take(2304, Ok), Err(crate::Error::OutOfMemory(_))));
        let fitting = pool.take(1536, Ok).unwrap();
        assert_eq!((*held, *fitting, stats::snapshot().bytes_pooled), (2048, 1536, 0));
    }

    #[test]
    fn an_ordered_pool_gives_each_turn_the_same_blocks() {
        let (pool, made) = (Pool::ordered(), std::cell::Cell::new(0));
        for _ in 0..3 {
            let blocks = [(); 3].map(|()| pool.take(1, |_| Ok(made.replace(made.get() + 1))).unwrap());
            assert_eq!(blocks.each_ref().map(|block| **block), [0, 1, 2]);
        }
    }

    #[test]
    fn ever_growing_sizes_do_not_pile_up() {
        let pool = Pool::default();
        for megabytes in 1..=1000 {
            drop(pool.take(megabytes << 20, Ok).unwrap());
        }
        assert!(stats::snapshot().bytes_pooled <= 3 << 30);
    }
}
