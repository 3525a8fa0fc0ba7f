//! Transformed tiles, and the matrix products that sum them, one for each factor.

use super::pixels::staggered;
use super::transform::{Scheme, Square};
use crate::cpu::matmul::Real;
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::microkernel::{Loop, Repeat, Tile};
use crate::cpu::matmul::scratch::Scratch;
use crate::cpu::matmul::split::{blocks, even_runs};

/// A matrix for each factor. The columns come in panels of the width that the kernels like.
#[derive(Clone, Copy)]
pub struct Matrices<T> {
    pub start: *mut T,
    /// In elements.
    pub factor_step: usize,
    pub row_step: usize,
    pub column_step: usize,
    pub panel_step: usize,
}

impl<T> Matrices<T> {
    pub fn transposed(self) -> Self {
        Self { row_step: self.column_step, column_step: self.row_step, ..self }
    }

    /// The factors of one row of one panel.
    #[inline(always)]
    pub fn square(&self, side: usize, row: usize, panel: usize) -> Square<T> {
        Square::dense(self.start.wrapping_add(row * self.row_step + panel * self.panel_step), side, self.factor_step)
    }
}

pub struct Factors<T> {
    pub matrices: Matrices<T>,
    pub len: usize,
    _scratch: Scratch<T>,
}

// SAFETY: this only hands out addresses. Those who write to them keep to disjoint parts.
unsafe impl<T: Real> Sync for Factors<T> {}

impl<T: Real> Factors<T> {
    fn new(len: usize, [factor_step, row_step, panel_step]: [usize; 3]) -> Self {
        let mut scratch = Scratch::new(len);
        let matrices = Matrices { start: scratch.start(), factor_step, row_step, column_step: 1, panel_step };
        Self { matrices, len, _scratch: scratch }
    }

    /// With each row's factors together, so that a transform goes straight through memory.
    pub fn by_row(machine: &Machine<T>, scheme: &Scheme<T>, rows: usize, columns: usize) -> Self {
        let pitch = columns.next_multiple_of(machine.kernels.lanes);
        let row_step = staggered::<T>(scheme.factors() * pitch);
        Self::new(rows * row_step, [pitch, row_step, machine.kernels.panel_width(columns)])
    }

    /// With each panel of each factor together, so that a product goes straight through memory.
    pub fn by_panel(machine: &Machine<T>, scheme: &Scheme<T>, rows: usize, columns: usize) -> Self {
        let width = machine.kernels.panel_width(columns);
        let factor_step = staggered::<T>(rows * width);
        let panel_step = scheme.factors() * factor_step;
        Self::new(columns.div_ceil(width) * panel_step, [factor_step, width, panel_step])
    }
}

/// For each of so many factors, `[m, k]` times `[k, n]`.
pub struct Products<T> {
    pub factors: usize,
    pub dims: [usize; 3],
    pub a: Matrices<T>,
    pub b: Matrices<T>,
    pub out: Matrices<T>,
    pub accumulate: bool,
}

impl<T: Real> Products<T> {
    /// # Safety
    /// The matrices hold these rows and columns, the columns of `b` and `out` in whole vectors.
    pub unsafe fn compute(&self, machine: &Machine<T>) {
        let Self { factors, dims: [m, k, n], a, b, out, accumulate } = *self;
        let kernels = machine.kernels;
        let width = kernels.panel_width(n);
        let runs = even_runs(m, kernels.tile_rows[width / kernels.lanes - 1]);
        // With one row of tiles, a call can go through all the factors. With more, they share each panel of `b`.
        let is_single = runs.iter().map(|run| run.count).sum::<usize>() == 1;
        for factor in 0..if is_single { 1 } else { factors } {
            for (panel, columns) in blocks(0..n, width).enumerate() {
                for run in runs.iter().filter(|run| run.count > 0) {
                    let row_at =
                        |of: &Matrices<T>| of.start.wrapping_add(factor * of.factor_step + run.start * of.row_step);
                    let job = Tile {
                        a: row_at(&a),
                        a_stride: a.row_step as isize,
                        b: [b.start.wrapping_add(factor * b.factor_step + panel * b.panel_step); 4],
                        loops: [
                            Loop::ONCE,
                            Loop::ONCE,
                            Loop { count: k, a: a.column_step as isize, b: b.row_step as isize },
                        ],
                        out: [row_at(&out).wrapping_add(panel * out.panel_step); 4],
                        out_stride: out.row_step,
                        last_lanes: kernels.lanes,
                        accumulate,
                        repeat: match is_single {
                            true => Repeat { count: factors, a: a.factor_step, b: b.factor_step, out: out.factor_step },
                            false => Repeat {
                                count: run.count,
                                a: run.size * a.row_step,
                                b: 0,
                                out: run.size * out.row_step,
                            },
                        },
                    };
                    // SAFETY: the caller's promise.
                    unsafe {
                        kernels.tile(run.size, (columns.len() + kernels.lanes - 1) >> kernels.lanes.ilog2())(&job)
                    };
                }
            }
        }
    }
}
