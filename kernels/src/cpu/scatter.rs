//! The scatter routine. Each thread owns a range of rows and applies their updates in order, so sums are repeatable.

use super::layout::Layout;
use super::matmul::split::Finished;
use super::memory::Address;
use super::threads;
use crate::Element;
use crate::ir::ScatterMode;

/// Every task reads the whole index, so a task must have at least this many elements to move for each entry.
const ELEMENTS_PER_INDEX: usize = 16;

/// A number whose addition wraps if it is an integer.
pub(super) trait Summand: Element {
    fn plus(self, other: Self) -> Self;
}

macro_rules! summands {
    ($($rust:ty => $plus:path),*) => {
        $(impl Summand for $rust {
            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }
        })*
    };
}
summands!(i32 => i32::wrapping_add, i64 => i64::wrapping_add, f32 => std::ops::Add::add, f64 => std::ops::Add::add);

pub(super) struct Scatter<'a, T> {
    pub mode: ScatterMode,
    /// `[outer, rows, inner]`.
    pub shape: [usize; 3],
    pub base: (Address, &'a Layout),
    pub index: &'a [i32],
    pub updates: &'a [T],
}

impl<T: Summand> Scatter<'_, T> {
    /// # Safety
    /// The base is readable, and `out` has room for as many elements, which nothing else touches.
    pub unsafe fn run(&self, out: Address, finished: Finished) {
        let [outer, rows, inner] = self.shape;
        let (origin, layout) = self.base;
        let moved = outer * rows * inner + self.updates.len();
        let parts = (moved / (self.index.len() * ELEMENTS_PER_INDEX)).clamp(1, outer * rows);
        let boundary = |part: usize| threads::boundary(outer * rows, parts, part);
        threads::split(parts, 4 * (moved / parts), &|parts| {
            let owned = boundary(parts.start)..boundary(parts.end);
            let elements = owned.start * inner..owned.end * inner;
            // SAFETY: the caller's promise, and no other task has these rows.
            let out = unsafe {
                let out = out.plus(elements.start * size_of::<T>());
                layout.read::<T>(origin.get(), elements.clone(), out.get());
                out.slice_mut::<T>(elements.len())
            };
            for slab in owned.start / rows..owned.end.div_ceil(rows) {
                let updates = self.updates[slab * self.index.len() * inner..].chunks_exact(inner);
                for (&index, update) in self.index.iter().zip(updates) {
                    let row = usize::try_from(index).ok().filter(|&row| row < rows).map(|row| slab * rows + row);
                    let Some(row) = row.filter(|row| owned.contains(row)) else { continue };
                    let target = &mut out[(row - owned.start) * inner..][..inner];
                    match self.mode {
                        ScatterMode::Assign => target.copy_from_slice(update),
                        ScatterMode::Add => target.iter_mut().zip(update).for_each(|(sum, &x)| *sum = sum.plus(x)),
                    }
                }
            }
            finished(elements);
        });
    }
}
