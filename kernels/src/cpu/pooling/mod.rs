//! Pooling and its gradient, a batch of planes at a time.

mod general;
mod halving;

use super::matmul::split::Finished;
use super::memory::Address;
use super::threads;
use crate::ir::{PoolGeometry, PoolKind};
use bytemuck::{cast_slice, cast_slice_mut};
use general::LANES;
pub(super) use general::Sample;
use std::ops::Range;

/// About how many results are made before the kernel's body gets them, which keeps them in the first-level cache.
const BATCH: usize = 4096;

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
    let (group, tap_cost) = if halving::fits::<T>(geometry) { (1, 2) } else { (general::lanes(geometry), 8) };
    let cost = area(geometry.output) * area(geometry.window) * tap_cost + plane_len;
    let batch = BATCH.div_ceil(plane_len).next_multiple_of(group);
    threads::split(geometry.planes.div_ceil(group), group * cost, &|groups| {
        let planes = groups.start * group..geometry.planes.min(groups.end * group);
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
    let fill = |planes: Range<usize>, y: &mut [T]| {
        let x = &x[planes.start * area(geometry.input)..];
        if halving::fits::<T>(geometry) {
            halving::forward(geometry, cast_slice(x), cast_slice_mut(y));
        } else if general::lanes(geometry) == LANES {
            general::forward::<T, LANES>(geometry, x, y);
        } else {
            general::forward::<T, 1>(geometry, x, y);
        }
    };
    // SAFETY: the caller's promise.
    unsafe { for_each_batch(geometry, area(geometry.output), out, finished, fill) }
}

/// Only max pooling reads `x`.
///
/// # Safety
/// `out` has room for `dx`, which nothing else touches until it is reported finished.
pub(super) unsafe fn gradient<T: Sample>(geometry: &PoolGeometry, dy: &[T], x: &[T], out: Address, finished: Finished) {
    let fill = |planes: Range<usize>, dx: &mut [T]| {
        let dy = &dy[planes.start * area(geometry.output)..];
        let x = if geometry.kind == PoolKind::Max { &x[planes.start * area(geometry.input)..] } else { &[] };
        if halving::fits::<T>(geometry) {
            halving::gradient(geometry, cast_slice(dy), cast_slice(x), cast_slice_mut(dx));
        } else if general::lanes(geometry) == LANES {
            general::gradient::<T, LANES>(geometry, dy, x, dx);
        } else {
            general::gradient::<T, 1>(geometry, dy, x, dx);
        }
    };
    // SAFETY: the caller's promise.
    unsafe { for_each_batch(geometry, area(geometry.input), out, finished, fill) }
}
