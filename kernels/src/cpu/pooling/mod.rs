//! Pooling and its gradient, for any window.

mod halving;

use super::memory::Address;
use super::routine::Finished;
use super::threads;
use crate::Element;
use crate::ir::{PoolGeometry, PoolKind};
use bytemuck::{cast_slice, cast_slice_mut};
use std::ops::{AddAssign, Div, Range};

/// About how many results are made before the kernel's body gets them, which keeps them in the first-level cache.
const BATCH: usize = 2048;

pub(super) trait Sample: Element + PartialOrd + AddAssign + Div<Output = Self> {
    fn from_count(count: usize) -> Self;
    fn is_nan(self) -> bool;
}

macro_rules! samples {
    ($($rust:ty),*) => {
        $(impl Sample for $rust {
            fn from_count(count: usize) -> Self {
                count as Self
            }

            fn is_nan(self) -> bool {
                self.is_nan()
            }
        })*
    };
}
samples!(f32, f64);

/// The part of a window that lies in `x`, which is not empty.
struct Window {
    rows: Range<usize>,
    columns: Range<usize>,
    width: usize,
    divisor: usize,
}

impl Window {
    /// Each row's positions in the plane.
    fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.rows.clone().map(|row| row * self.width + self.columns.start..row * self.width + self.columns.end)
    }

    /// The position of the first NaN, or else of the first greatest element.
    fn winner<T: Sample>(&self, plane: &[T]) -> usize {
        let mut best = self.rows.start * self.width + self.columns.start;
        let mut greatest = plane[best];
        for run in self.runs() {
            for (position, &value) in run.clone().zip(&plane[run]) {
                if value.is_nan() {
                    return position;
                }
                (best, greatest) =
                    std::hint::select_unpredictable(value > greatest, (position, value), (best, greatest));
            }
        }
        best
    }
}

/// Calls `visit` with each window that holds any of `x`, and its position in a plane of `y`.
fn for_each_window(geometry: &PoolGeometry, mut visit: impl FnMut(usize, Window)) {
    let span = |axis: usize, index: usize| {
        let (size, padding) = (geometry.input[axis], geometry.padding[axis]);
        let start = index * geometry.stride[axis];
        let end = (start + geometry.window[axis]).min(size + 2 * padding);
        let inside = start.saturating_sub(padding)..end.saturating_sub(padding).min(size);
        let counted = if geometry.kind == PoolKind::AverageWithPadding { (start..end).len() } else { inside.len() };
        (inside, counted)
    };
    for row in 0..geometry.output[0] {
        let (rows, counted_rows) = span(0, row);
        for column in 0..geometry.output[1] {
            let (columns, counted_columns) = span(1, column);
            if !rows.is_empty() && !columns.is_empty() {
                let divisor = counted_rows * counted_columns;
                let window = Window { rows: rows.clone(), columns, width: geometry.input[1], divisor };
                visit(row * geometry.output[1] + column, window);
            }
        }
    }
}

fn area([height, width]: [usize; 2]) -> usize {
    height * width
}

/// Has `fill` write batches of planes, each of `plane_len` results.
unsafe fn for_each_batch<T: Sample>(
    geometry: &PoolGeometry,
    plane_len: usize,
    out: Address,
    finished: Finished,
    fill: impl Fn(Range<usize>, &mut [T]) + Sync,
) {
    let cost = area(geometry.output) * area(geometry.window) * if halving::fits::<T>(geometry) { 4 } else { 32 };
    let batch = BATCH.div_ceil(plane_len);
    threads::split(geometry.planes, cost + plane_len, &|planes| {
        for first in planes.clone().step_by(batch) {
            let planes = first..(first + batch).min(planes.end);
            let results = planes.start * plane_len..planes.end * plane_len;
            // SAFETY: `out` has room for every plane, and no other task has these.
            fill(planes, unsafe { out.plus(results.start * size_of::<T>()).slice_mut(results.len()) });
            finished(results);
        }
    });
}

/// # Safety
/// `out` has room for `y`, which nothing else touches until it is reported finished.
pub(super) unsafe fn forward<T: Sample>(geometry: &PoolGeometry, x: &[T], out: Address, finished: Finished) {
    let (x_len, y_len) = (area(geometry.input), area(geometry.output));
    let fill = |planes: Range<usize>, y: &mut [T]| {
        let x = &x[planes.start * x_len..];
        if halving::fits::<T>(geometry) {
            return halving::forward(geometry, cast_slice(x), cast_slice_mut(y));
        }
        y.fill(T::zeroed());
        for (x, y) in x.chunks(x_len).zip(y.chunks_mut(y_len)) {
            for_each_window(geometry, |position, window| {
                y[position] = if geometry.kind == PoolKind::Max {
                    x[window.winner(x)]
                } else {
                    let mut sum = T::zeroed();
                    window.runs().for_each(|run| x[run].iter().for_each(|&value| sum += value));
                    sum / T::from_count(window.divisor)
                };
            });
        }
    };
    // SAFETY: the caller's promise.
    unsafe { for_each_batch(geometry, y_len, out, finished, fill) }
}

/// Only max pooling reads `x`.
///
/// # Safety
/// `out` has room for `dx`, which nothing else touches until it is reported finished.
pub(super) unsafe fn gradient<T: Sample>(geometry: &PoolGeometry, dy: &[T], x: &[T], out: Address, finished: Finished) {
    let (x_len, y_len) = (area(geometry.input), area(geometry.output));
    let fill = |planes: Range<usize>, dx: &mut [T]| {
        let dy = &dy[planes.start * y_len..];
        let x = if geometry.kind == PoolKind::Max { &x[planes.start * x_len..] } else { &[] };
        if halving::fits::<T>(geometry) {
            return halving::gradient(geometry, cast_slice(dy), cast_slice(x), cast_slice_mut(dx));
        }
        dx.fill(T::zeroed());
        for (plane, (dy, dx)) in dy.chunks(y_len).zip(dx.chunks_mut(x_len)).enumerate() {
            for_each_window(geometry, |position, window| {
                if geometry.kind == PoolKind::Max {
                    dx[window.winner(&x[plane * x_len..])] += dy[position];
                } else {
                    let share = dy[position] / T::from_count(window.divisor);
                    window.runs().for_each(|run| dx[run].iter_mut().for_each(|sum| *sum += share));
                }
            });
        }
    };
    // SAFETY: the caller's promise.
    unsafe { for_each_batch(geometry, x_len, out, finished, fill) }
}
