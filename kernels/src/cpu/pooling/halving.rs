//! SIMD pooling for 2x2 windows that tile the plane, the commonest kind.
//!
//! Planes then need no telling apart: each row of `y` comes from the next two rows of `x`. A row's last vector
//! spills into later rows, which are written afterwards.

use crate::cpu::simd::{load, store, with_simd};
use crate::ir::{PoolGeometry, PoolKind};
use crate::{DType, Element};
use fearless_simd::prelude::*;

pub(super) fn fits<T: Element>(geometry: &PoolGeometry) -> bool {
    T::DTYPE == DType::F32
        && (geometry.window, geometry.stride, geometry.padding) == ([2, 2], [2, 2], [0, 0])
        && geometry.input == geometry.output.map(|size| 2 * size)
}

/// The elements of a vector of windows in row-major order, the first of which has its corner at `at`.
#[inline(always)]
fn corners<S: Simd>(simd: S, x: &[f32], at: usize, width: usize) -> [S::f32s; 4] {
    let lanes = S::f32s::LEN;
    let (a, b) = load(simd, x, at).deinterleave(load(simd, x, at + lanes));
    let (c, d) = load(simd, x, at + width).deinterleave(load(simd, x, at + width + lanes));
    [a, b, c, d]
}

/// Where `earlier` beats `later`, and the winners. Ties and NaNs go to the earlier.
#[inline(always)]
fn contest<S: Simd>(earlier: S::f32s, later: S::f32s) -> (S::mask32s, S::f32s) {
    let kept = earlier.simd_ge(later) | earlier.is_nan();
    (kept, kept.select(earlier, later))
}

/// Fills `y` from the start of `x`.
pub(super) fn forward(geometry: &PoolGeometry, x: &[f32], y: &mut [f32]) {
    with_simd!(simd => simd.vectorize(#[inline(always)] || match geometry.kind {
        PoolKind::Max => pool::<_, true>(simd, geometry.output[1], x, y),
        _ => pool::<_, false>(simd, geometry.output[1], x, y),
    }))
}

/// Fills `dx` from the starts of `dy` and `x`.
pub(super) fn gradient(geometry: &PoolGeometry, dy: &[f32], x: &[f32], dx: &mut [f32]) {
    with_simd!(simd => simd.vectorize(#[inline(always)] || match geometry.kind {
        PoolKind::Max => unpool::<_, true>(simd, geometry.output[1], dy, x, dx),
        _ => unpool::<_, false>(simd, geometry.output[1], dy, x, dx),
    }))
}

#[inline(always)]
fn pool<S: Simd, const MAX: bool>(simd: S, columns: usize, x: &[f32], y: &mut [f32]) {
    for row in 0..y.len() / columns {
        for vector in 0..columns.div_ceil(S::f32s::LEN) {
            let column = vector * S::f32s::LEN;
            let [a, b, c, d] = corners(simd, x, 4 * row * columns + 2 * column, 2 * columns);
            let pooled =
                if MAX { contest::<S>(contest::<S>(a, b).1, contest::<S>(c, d).1).1 } else { (a + b + (c + d)) * 0.25 };
            store::<S>(pooled, y, row * columns + column);
        }
    }
}

#[inline(always)]
fn unpool<S: Simd, const MAX: bool>(simd: S, columns: usize, dy: &[f32], x: &[f32], dx: &mut [f32]) {
    let (lanes, width) = (S::f32s::LEN, 2 * columns);
    let zero = S::f32s::splat(simd, 0.0);
    for row in 0..dx.len() / (2 * width) {
        // Right to left, so that the upper row spills into the lower before the lower is written.
        for vector in (0..columns.div_ceil(lanes)).rev() {
            let column = vector * lanes;
            let at = 2 * row * width + 2 * column;
            let gradient = load(simd, dy, row * columns + column);
            let [a, b, c, d] = if MAX {
                let [a, b, c, d] = corners(simd, x, at, width);
                let ((a_wins, upper), (c_wins, lower)) = (contest::<S>(a, b), contest::<S>(c, d));
                let upper_wins = contest::<S>(upper, lower).0;
                let (upper, lower) = (upper_wins.select(gradient, zero), upper_wins.select(zero, gradient));
                [
                    a_wins.select(upper, zero),
                    a_wins.select(zero, upper),
                    c_wins.select(lower, zero),
                    c_wins.select(zero, lower),
                ]
            } else {
                [gradient * 0.25; 4]
            };
            for (at, (left, right)) in [(at, a.interleave(b)), (at + width, c.interleave(d))] {
                store::<S>(left, dx, at);
                if 2 * column + lanes < width {
                    store::<S>(right, dx, at + lanes);
                }
            }
        }
    }
}
