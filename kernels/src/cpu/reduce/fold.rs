//! The loops that reduce one tile.

use super::rank::{self, Ranked};
use crate::cpu::memory::Address;
use crate::cpu::simd::{load, store, with_simd};
use crate::ir::ReduceOp;
use crate::{DType, Result, bail};
use fearless_simd::prelude::*;

/// Dense values, `[slabs, rows, width]`, to be reduced over their rows into `[slabs, width]`.
#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    pub slabs: usize,
    pub rows: usize,
    pub width: usize,
    /// Whether the results already hold earlier rows. Only a lone slab is resumed.
    pub resumed: bool,
    /// The number of its first element.
    pub start: usize,
}

type TileLoop = Box<dyn Fn(Tile, Address, Address) + Send + Sync>;

pub(super) struct Fold {
    /// Bytes of a result.
    pub size: usize,
    run: TileLoop,
}

macro_rules! integer_fold {
    ($integer:ty, $op:expr) => {
        match $op {
            ReduceOp::Prod => Fold::plain(<$integer>::wrapping_mul),
            ReduceOp::Max => Fold::plain(<$integer>::max),
            ReduceOp::Min => Fold::plain(<$integer>::min),
            _ => Fold::plain(<$integer>::wrapping_add),
        }
    };
}

impl Fold {
    pub fn new(op: ReduceOp, dtype: DType) -> Result<Self> {
        Ok(match (dtype, op) {
            (_, ReduceOp::ArgMax | ReduceOp::ArgMin) => Self::plain(Ranked::max),
            (DType::I32, _) if op != ReduceOp::Mean => integer_fold!(i32, op),
            (DType::I64, _) if op != ReduceOp::Mean => integer_fold!(i64, op),
            (DType::F32, ReduceOp::Sum | ReduceOp::Mean) => with_simd!(simd => Self::tuned::<_, Sum>(simd)),
            (DType::F32, ReduceOp::Max) => with_simd!(simd => Self::tuned::<_, Extreme<true>>(simd)),
            (DType::F32, ReduceOp::Min) => with_simd!(simd => Self::tuned::<_, Extreme<false>>(simd)),
            (DType::F32, ReduceOp::Prod) => Self::plain(|a: f32, b| a * b),
            (DType::F64, ReduceOp::Sum | ReduceOp::Mean) => Self::plain(|a: f64, b| a + b),
            (DType::F64, ReduceOp::Max) => Self::plain(|a: f64, b| if a > b || a.is_nan() { a } else { b }),
            (DType::F64, ReduceOp::Min) => Self::plain(|a: f64, b| if a < b || a.is_nan() { a } else { b }),
            (DType::F64, ReduceOp::Prod) => Self::plain(|a: f64, b| a * b),
            _ => bail!(Type, "cpu: {op:?} does not take {dtype}"),
        })
    }

    /// From whole lines of plain values to the rank of the best of each.
    pub fn ranking(op: ReduceOp, dtype: DType) -> Self {
        fn of_lines<T: rank::Merit + PartialOrd + 'static>(greatest: bool) -> Fold {
            with_simd!(simd => Fold::of(move |tile, values: &[T], results: &mut [Ranked]| {
                simd.vectorize(#[inline(always)] || {
                    for (number, (line, result)) in values.chunks_exact(tile.rows).zip(results).enumerate() {
                        let at = if greatest { rank::best(line, T::gt) } else { rank::best(line, T::lt) };
                        *result = rank::rank(line[at], tile.start + number * tile.rows + at, greatest);
                    }
                });
            }))
        }
        let of_lines = match dtype {
            DType::I32 => of_lines::<i32>,
            DType::I64 => of_lines::<i64>,
            DType::F32 => of_lines::<f32>,
            _ => of_lines::<f64>,
        };
        of_lines(op == ReduceOp::ArgMax)
    }

    /// # Safety
    /// The tile's values and results lie apart at these addresses, and no other thread touches the results.
    pub unsafe fn run(&self, tile: Tile, values: Address, results: Address) {
        (self.run)(tile, values, results);
    }

    fn of<T, R>(run: impl Fn(Tile, &[T], &mut [R]) + Send + Sync + 'static) -> Self {
        let run = move |tile: Tile, values: Address, results: Address| {
            let len = tile.slabs * tile.width;
            // SAFETY: the promise made to `run`.
            unsafe { run(tile, values.slice(len * tile.rows), results.slice_mut(len)) }
        };
        Self { size: size_of::<R>(), run: Box::new(run) }
    }

    fn plain<T: Copy>(merge: impl Fn(T, T) -> T + Send + Sync + 'static) -> Self {
        Self::of(move |tile, values: &[T], results: &mut [T]| {
            let slabs = values.chunks_exact(tile.rows * tile.width).zip(results.chunks_exact_mut(tile.width));
            for (slab, results) in slabs {
                if tile.width == 1 && !tile.resumed {
                    results[0] = pairwise(slab, &merge);
                    continue;
                }
                let mut rows = slab.chunks_exact(tile.width);
                if !tile.resumed {
                    results.copy_from_slice(rows.next().unwrap_or_default());
                }
                for row in rows {
                    results.iter_mut().zip(row).for_each(|(result, &value)| *result = merge(*result, value));
                }
            }
        })
    }

    fn tuned<S: Simd, M: Merge>(simd: S) -> Self {
        Self::of(move |tile, values, results| {
            simd.vectorize(
                #[inline(always)]
                || match tile {
                    Tile { width: 1, resumed: false, .. } => along_rows::<S, M>(simd, tile.rows, values, results),
                    _ => down_columns::<S, M>(simd, tile, values, results),
                },
            );
        })
    }
}

fn pairwise<T: Copy>(values: &[T], merge: &impl Fn(T, T) -> T) -> T {
    if values.len() > 256 {
        let (first, second) = values.split_at((values.len() / 2).next_multiple_of(8));
        return merge(pairwise(first, merge), pairwise(second, merge));
    }
    let in_turn = |first: T, rest: &[T]| rest.iter().fold(first, |result, &value| merge(result, value));
    let ([first, groups @ ..], rest) = values.as_chunks::<8>() else { return in_turn(values[0], &values[1..]) };
    // Separate totals do not wait for each other, and fill vectors.
    let totals = groups.iter().fold(*first, |totals, group| std::array::from_fn(|at| merge(totals[at], group[at])));
    in_turn(in_turn(totals[0], &totals[1..]), rest)
}

/// A reduction of `f32` that has SIMD loops.
trait Merge {
    const IDENTITY: f32;
    fn merge<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s;
    fn across<S: Simd>(lanes: S::f32s) -> f32;
}

struct Sum;

impl Merge for Sum {
    const IDENTITY: f32 = 0.0;

    #[inline(always)]
    fn merge<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
        a + b
    }

    #[inline(always)]
    fn across<S: Simd>(lanes: S::f32s) -> f32 {
        lanes.reduce_sum()
    }
}

struct Extreme<const GREATEST: bool>;

impl<const GREATEST: bool> Merge for Extreme<GREATEST> {
    const IDENTITY: f32 = if GREATEST { f32::NEG_INFINITY } else { f32::INFINITY };

    #[inline(always)]
    fn merge<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
        // Choosing between `a` and `b` themselves would be compiled to a masked store, which is slow.
        (a.is_nan() | b.is_nan()).select(a + b, if GREATEST { a.max(b) } else { a.min(b) })
    }

    #[inline(always)]
    fn across<S: Simd>(lanes: S::f32s) -> f32 {
        let extreme = if GREATEST { lanes.reduce_max() } else { lanes.reduce_min() };
        if lanes.is_nan().any_true() { f32::NAN } else { extreme }
    }
}

/// Reduces each run of `extent` values to one result.
#[inline(always)]
fn along_rows<S: Simd, M: Merge>(simd: S, extent: usize, values: &[f32], results: &mut [f32]) {
    let lanes = S::f32s::LEN;
    let identity = S::f32s::splat(simd, M::IDENTITY);
    let whole = extent - extent % lanes;
    let in_tail = S::mask32s::from_bitmask(simd, (1 << (extent - whole)) - 1);
    for (row, result) in results.iter_mut().enumerate() {
        let start = row * extent;
        let mut total = identity;
        if whole < extent {
            total = in_tail.select(load(simd, values, start + whole), identity);
        }
        let mut fours = values[start..start + whole].chunks_exact(4 * lanes);
        for four in &mut fours {
            let first = M::merge::<S>(load(simd, four, 0), load(simd, four, lanes));
            let second = M::merge::<S>(load(simd, four, 2 * lanes), load(simd, four, 3 * lanes));
            total = M::merge::<S>(total, M::merge::<S>(first, second));
        }
        for one in fours.remainder().chunks_exact(lanes) {
            total = M::merge::<S>(total, load(simd, one, 0));
        }
        *result = M::across::<S>(total);
    }
}

/// Reduces a vector of columns at a time. A row's last vector runs into the next row, in lanes that are dropped.
#[inline(always)]
fn down_columns<S: Simd, M: Merge>(simd: S, tile: Tile, values: &[f32], results: &mut [f32]) {
    let Tile { slabs, rows, width, resumed, .. } = tile;
    let lanes = S::f32s::LEN;
    let mut done = 0;
    if resumed && rows == 1 {
        // Wide rows come one at a time, so their loop must be tight.
        for (row, totals) in values.chunks_exact(lanes).zip(results.chunks_exact_mut(lanes)) {
            M::merge::<S>(load(simd, totals, 0), load(simd, row, 0)).store_slice(totals);
        }
        done = width / lanes;
    }
    for slab in 0..slabs {
        for vector in done..width.div_ceil(lanes) {
            let (from, to) = (slab * rows * width + vector * lanes, slab * width + vector * lanes);
            let mut total = load(simd, values, from);
            for row in 1..rows {
                total = M::merge::<S>(total, load(simd, values, from + row * width));
            }
            if resumed {
                total = M::merge::<S>(load(simd, results, to), total);
            }
            store::<S>(total, results, to);
        }
    }
}
