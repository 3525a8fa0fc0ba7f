//! The product of a CSR matrix and a dense one, read from buffers where they lie.

use super::access::{Run, elements};
use super::threads;
use crate::{Element, Result, ensure};
use std::ops::{Add, Mul, Range};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What reading one stored value's scattered row costs, in the units of [`threads::split`].
const GATHER_COST: usize = 32;

struct Product<'a, T> {
    values: &'a [T],
    columns: &'a [i32],
    starts: &'a [i32],
    dense: &'a [T],
    width: usize,
}

/// Each method gives `None` for a position that is out of range.
impl<T: Element + Add<Output = T> + Mul<Output = T>> Product<'_, T> {
    fn entries(&self, row: usize) -> Option<impl Iterator<Item = (usize, T)>> {
        let run = self.starts[row] as usize..self.starts[row + 1] as usize;
        let columns = self.columns.get(run.clone())?.iter().map(|&column| column as usize);
        Some(columns.zip(self.values.get(run)?.iter().copied()))
    }

    fn line(&self, row: usize) -> Option<Range<usize>> {
        let start = row.checked_mul(self.width)?;
        Some(start..start.checked_add(self.width)?)
    }

    fn accumulate(sums: &mut [T], factor: T, line: &[T]) {
        sums.iter_mut().zip(line).for_each(|(sum, &x)| *sum = *sum + factor * x);
    }

    fn gather(&self, first_row: usize, out: &mut [T]) -> Option<()> {
        for (row, sums) in (first_row..).zip(out.chunks_exact_mut(self.width)) {
            if let [sum] = sums {
                *sum =
                    self.entries(row)?.try_fold(*sum, |sum, (at, value)| Some(sum + value * *self.dense.get(at)?))?;
                continue;
            }
            for (column, value) in self.entries(row)? {
                Self::accumulate(sums, value, self.dense.get(self.line(column)?)?);
            }
        }
        Some(())
    }

    fn gather_in_parallel(&self, out: &mut [T]) -> Option<()> {
        let (cost, failed) = (self.values.len().saturating_mul(GATHER_COST + self.width), AtomicBool::new(false));
        threads::for_chunks(out, self.width, cost.div_ceil(out.len().max(1)), |first_row, out| {
            failed.fetch_or(self.gather(first_row, out).is_none(), Relaxed);
        });
        (!failed.into_inner()).then_some(())
    }

    fn scatter(&self, out: &mut [T]) -> Option<()> {
        for row in 0..self.starts.len() - 1 {
            let line = self.dense.get(self.line(row)?)?;
            for (column, value) in self.entries(row)? {
                Self::accumulate(out.get_mut(self.line(column)?)?, value, line);
            }
        }
        Some(())
    }
}

/// The matrix, or its transpose, times a dense one, giving `[height, width]` elements.
/// The operands are the values, their int32 columns, the int32 start of each row and one more, and the dense matrix.
pub fn csr_product<T: Element + Add<Output = T> + Mul<Output = T>>(
    [values, columns, starts, dense]: [Run; 4],
    [height, width]: [usize; 2],
    transposed: bool,
) -> Result<Vec<T>> {
    let (values, dense) = (elements(values)?, elements(dense)?);
    let product = Product { values, columns: elements(columns)?, starts: elements(starts)?, dense, width };
    let starts = product.starts.len();
    ensure!(width > 0 && starts > 0 && (transposed || starts == height + 1), Value, "csr: the shapes do not fit");
    let (mut out, len) = (Vec::new(), height.saturating_mul(width));
    out.try_reserve_exact(len).map_err(|_| super::memory::exhausted(len.saturating_mul(size_of::<T>())))?;
    out.resize(len, T::zeroed());
    let done = if transposed { product.scatter(&mut out) } else { product.gather_in_parallel(&mut out) };
    ensure!(done.is_some(), Index, "csr: a column or a row start is out of range");
    Ok(out)
}
