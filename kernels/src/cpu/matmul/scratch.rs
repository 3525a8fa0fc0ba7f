//! Working memory that each thread keeps for reuse.

use super::Real;
use std::cell::RefCell;
use std::marker::PhantomData;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

thread_local! {
    /// A stack, so that nested users get back the buffers that they had last time.
    static SPARE: RefCell<Vec<Vec<CacheLine>>> = const { RefCell::new(Vec::new()) };
}

/// Room for some elements, aligned to a cache line, with unspecified contents.
pub struct Scratch<T> {
    lines: Vec<CacheLine>,
    element: PhantomData<T>,
}

impl<T: Real> Scratch<T> {
    pub fn new(elements: usize) -> Self {
        let needed = (elements * size_of::<T>()).div_ceil(size_of::<CacheLine>());
        let mut lines = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        if lines.len() < needed {
            lines = vec![CacheLine([0; 64]); needed];
        }
        Self { lines, element: PhantomData }
    }

    pub fn start(&mut self) -> *mut T {
        self.lines.as_mut_ptr().cast()
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.lines)));
    }
}
