//! Reductions, as passes that each shorten the reduced axis by a fixed factor.
//!
//! The order of additions depends on the shape alone, never on the threads, and errors grow with the number of
//! passes. The first pass reads the kernel's body, and each later one the partial results of the pass before.

mod fold;
pub(super) mod rank;

use super::fused::{Body, TILE};
use super::memory::{Address, Frame, LINE, Workspace};
use super::threads;
use crate::ir::{Reduce, ReduceOp, Reduction};
use crate::{DType, Result};
use fold::{Fold, Tile};
use rank::Ranked;
use std::ops::Range;

/// How many rows a partial result covers, unless more fit in one tile.
const CHUNK_ROWS: usize = 64;

/// Reduces `[outer, extent, inner]` to `[outer, chunks, inner]`.
#[derive(Clone, Copy)]
struct Pass {
    outer: usize,
    extent: usize,
    inner: usize,
    chunks: usize,
    chunk_rows: usize,
}

impl Pass {
    fn new(outer: usize, extent: usize, inner: usize) -> Self {
        let chunk_rows = CHUNK_ROWS.max(TILE / inner).min(extent);
        Self { outer, extent, inner, chunks: extent.div_ceil(chunk_rows), chunk_rows }
    }

    fn result_count(&self) -> usize {
        self.outer * self.chunks * self.inner
    }

    /// How many whole `[extent, inner]` slabs fit in a tile.
    fn slabs_per_tile(&self) -> usize {
        TILE / (self.extent * self.inner)
    }

    /// How many pieces of work, which share no result, there are, and the most elements in one.
    fn items(&self) -> (usize, usize) {
        match self.slabs_per_tile() {
            0 => (self.outer * self.chunks * self.inner.div_ceil(TILE), self.chunk_rows * self.inner.min(TILE)),
            slabs => (self.outer.div_ceil(slabs), TILE),
        }
    }

    /// Calls `visit` with each tile of some items, its first element, and its first result.
    fn for_each_tile(&self, items: Range<usize>, mut visit: impl FnMut(Tile, usize, usize)) {
        let Self { outer, extent, inner, chunks, chunk_rows } = *self;
        if let group @ 1.. = self.slabs_per_tile() {
            for slab in items.map(|item| item * group) {
                let tile = Tile { slabs: group.min(outer - slab), rows: extent, width: inner, ..Tile::default() };
                visit(tile, slab * extent * inner, slab * inner);
            }
            return;
        }
        let (strips, tile_rows) = (inner.div_ceil(TILE), (TILE / inner).max(1));
        for item in items {
            let (partial, column) = (item / strips, item % strips * TILE);
            let (slab, first_row) = (partial / chunks, partial % chunks * chunk_rows);
            let (width, end_row) = (TILE.min(inner - column), extent.min(first_row + chunk_rows));
            let mut row = first_row;
            while row < end_row {
                let rows = tile_rows.min(end_row - row);
                let tile = Tile { slabs: 1, rows, width, resumed: row > first_row, start: 0 };
                visit(tile, (slab * extent + row) * inner + column, partial * inner + column);
                row += tile_rows;
            }
        }
    }
}

/// Whether a reduction finds positions along contiguous lines, which it searches without ranking each value.
pub(super) fn ranks_lines(reduce: &Reduce, op: ReduceOp) -> bool {
    matches!(op, ReduceOp::ArgMax | ReduceOp::ArgMin) && reduce.inner == 1
}

struct Output {
    reduction: Reduction,
    dtype: DType,
    fold: Fold,
    /// What the first pass uses in its place.
    first_fold: Option<Fold>,
    /// For each pass, where in the workspace its results go, or `None` for the reduction's slot.
    partials: Vec<Option<usize>>,
}

pub(super) struct Reductions {
    passes: Vec<Pass>,
    outputs: Vec<Output>,
    pub workspace_bytes: usize,
}

thread_local! {
    static PARTIALS: Workspace = const { Workspace::new() };
}

impl Reductions {
    pub fn new(reduce: &Reduce, dtypes: &[DType]) -> Result<Self> {
        let first = Pass::new(reduce.outer, reduce.extent, reduce.inner);
        let next = |pass: &Pass| (pass.chunks > 1).then(|| Pass::new(pass.outer, pass.chunks, pass.inner));
        let passes: Vec<Pass> = std::iter::successors(Some(first), next).collect();
        let (mut outputs, mut workspace_bytes) = (Vec::new(), 0usize);
        for reduction in &reduce.results {
            let dtype = dtypes[reduction.value];
            let fold = Fold::new(reduction.op, dtype)?;
            let ranked = matches!(reduction.op, ReduceOp::ArgMax | ReduceOp::ArgMin);
            let first_fold = ranks_lines(reduce, reduction.op).then(|| Fold::ranking(reduction.op, dtype));
            let mut reserve = |pass: &Pass| {
                let offset = workspace_bytes;
                let bytes = pass.result_count().next_multiple_of(LINE).saturating_mul(fold.size);
                workspace_bytes = offset.saturating_add(bytes);
                offset
            };
            let partials = passes.iter().map(|pass| (ranked || pass.chunks > 1).then(|| reserve(pass))).collect();
            outputs.push(Output { reduction: reduction.clone(), dtype, fold, first_fold, partials });
        }
        Ok(Self { passes, outputs, workspace_bytes })
    }

    /// Reduces the slabs that these elements make up.
    ///
    /// # Safety
    /// The kernel that `body` came from keeps the IR's promises on this frame, and no other thread has these slabs.
    pub unsafe fn run(&self, frame: Frame, body: &Body, elements: Range<usize>) -> Result<()> {
        let Pass { extent, inner, .. } = self.passes[0];
        let (first_result, outer) = (elements.start / extent, elements.len() / (extent * inner));
        let workspace = PARTIALS.with(|partials| partials.reserve(self.workspace_bytes))?;
        let results_of = |output: &Output, pass: usize| match output.partials[pass] {
            Some(offset) => workspace.plus(offset),
            None => frame.slots[output.reduction.slot].plus(first_result * output.fold.size),
        };
        for (number, pass) in self.passes.iter().enumerate() {
            let pass = Pass { outer, ..*pass };
            let (items, item_len) = pass.items();
            let cost = 2 * self.outputs.len() + if number == 0 { body.cost() } else { 0 };
            threads::split(items, item_len * cost, &|items| {
                let evaluator = body.evaluator(frame);
                // SAFETY: the tiles of a pass cover each element once, and only one item writes each result.
                pass.for_each_tile(items, |tile, element, result| unsafe {
                    let start = elements.start + element;
                    if number == 0 {
                        evaluator.run_tile(start..start + tile.slabs * tile.rows * tile.width);
                    }
                    for (reduction, output) in self.outputs.iter().enumerate() {
                        let values = match number {
                            0 => evaluator.reduced(reduction, start),
                            _ => results_of(output, number - 1).plus(element * output.fold.size),
                        };
                        let fold = output.first_fold.as_ref().filter(|_| number == 0).unwrap_or(&output.fold);
                        fold.run(Tile { start, ..tile }, values, results_of(output, number).plus(result * fold.size));
                    }
                });
            });
        }
        for output in &self.outputs {
            let (results, own) =
                (results_of(output, self.passes.len() - 1), first_result..first_result + outer * inner);
            // SAFETY: the last pass has filled these results, and its threads are done.
            unsafe { self.finish(output, results, own, frame) };
        }
        Ok(())
    }

    /// Turns sums into means, and ranks into positions.
    unsafe fn finish(&self, output: &Output, results: Address, own: Range<usize>, frame: Frame) {
        let (Pass { extent, inner, .. }, count) = (self.passes[0], own.len());
        // SAFETY: `results` holds `count` of the fold's type, and the slot has room for their positions.
        unsafe {
            match (output.reduction.op, output.dtype) {
                (ReduceOp::Mean, DType::F32) => {
                    results.slice_mut(count).iter_mut().for_each(|x: &mut f32| *x /= extent as f32)
                }
                (ReduceOp::Mean, _) => results.slice_mut(count).iter_mut().for_each(|x: &mut f64| *x /= extent as f64),
                (ReduceOp::ArgMax | ReduceOp::ArgMin, _) => {
                    let positions = frame.slots[output.reduction.slot].plus(own.start * size_of::<i64>());
                    for (position, &ranked) in positions.slice_mut(count).iter_mut().zip(results.slice::<Ranked>(count))
                    {
                        *position = (rank::element(ranked) / inner % extent) as i64;
                    }
                }
                _ => {}
            }
        }
    }
}
