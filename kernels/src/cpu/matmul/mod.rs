//! Batched matrix products with any strides, shared among threads. Convolution uses the same kernels.

pub(super) mod machine;
pub(super) mod microkernel;
pub(super) mod pack;
mod product;
pub(super) mod scratch;
pub(super) mod split;
pub(super) mod target;
#[cfg(test)]
pub(super) mod tests;

use super::threads;
use machine::Machine;
use pack::Matrix;
use product::Product;
use split::{Finished, Progress, Terms, finish_with_zeros, pieces_for, share};
use std::ops::Range;

/// A piece with rows this long runs the epilogue on each of them, at about this many cycles a call.
const NARROWEST_FINAL_PIECE: usize = 96;
const EPILOGUE_CYCLES: f64 = 150.0;

/// `f32` or `f64`.
pub trait Real: fearless_simd::SimdFloatElement + Send + Sync + 'static {
    fn of(value: f32) -> Self;
}

impl Real for f32 {
    #[inline(always)]
    fn of(value: f32) -> Self {
        value
    }
}

impl Real for f64 {
    #[inline(always)]
    fn of(value: f32) -> Self {
        value.into()
    }
}

/// A batch of matrices. Strides count elements, for the batch, the rows and the columns.
#[derive(Clone, Copy)]
pub struct Operand<T> {
    pub start: *const T,
    pub strides: [isize; 3],
}

// SAFETY: an operand is only read, and only by unsafe functions whose callers keep it alive and unchanged.
unsafe impl<T: Real> Sync for Operand<T> {}

impl<T> Operand<T> {
    fn matrix(&self, index: usize) -> Matrix<T> {
        let [batch, rows, columns] = self.strides;
        Matrix { start: self.start.wrapping_offset(index as isize * batch), strides: [rows, columns] }
    }

    fn transposed(self) -> Self {
        let [batch, rows, columns] = self.strides;
        Self { strides: [batch, columns, rows], ..self }
    }
}

/// Writes `[batch, m, k]` times `[batch, k, n]` to `out`, densely, where `dims` is `[batch, m, k, n]`.
///
/// # Safety
/// Every element of `a` and `b` is readable. `out` has room for the result, and overlaps neither.
pub unsafe fn run<T: Real>(dims: [usize; 4], a: Operand<T>, b: Operand<T>, out: *mut T, finished: Finished) {
    // SAFETY: the caller's promises.
    unsafe { run_on(&Machine::current(), dims, a, b, out, finished) }
}

/// Writes only these `results`, on this thread. They are whole matrices, or whole rows if there is one matrix.
///
/// # Safety
/// As for [`run`].
pub unsafe fn run_part<T: Real>(
    [batch, m, k, n]: [usize; 4],
    a: Operand<T>,
    b: Operand<T>,
    out: *mut T,
    results: Range<usize>,
    finished: Finished,
) {
    let (machine, mut progress) = (Machine::current(), Progress::new(finished));
    let (matrices, rows) = if batch == 1 {
        (0..1, results.start / n..results.end / n)
    } else {
        (results.start / (m * n)..results.end / (m * n), 0..m)
    };
    for matrix in matrices {
        let first = (matrix * m + rows.start) * n;
        let (a, b) = (a.matrix(matrix).from(rows.start, 0), b.matrix(matrix));
        let product = Product { dims: [rows.len(), k, n], a, b, out: out.wrapping_add(first), out_stride: n };
        // SAFETY: the caller's promises.
        unsafe {
            product.compute(&machine, &mut |rows| progress.advance(first + rows.start * n..first + rows.end * n))
        };
    }
    progress.flush();
}

/// # Safety
/// As for [`run`].
pub(super) unsafe fn run_on<T: Real>(
    machine: &Machine<T>,
    dims: [usize; 4],
    a: Operand<T>,
    b: Operand<T>,
    out: *mut T,
    finished: Finished,
) {
    let length = dims[0] * dims[1] * dims[3];
    if dims.contains(&0) {
        // SAFETY: `out` has room for the result.
        return unsafe { finish_with_zeros(machine, out, length, finished) };
    }
    let ([batch, m, k, n], a, b) = simplified(dims, a, b);
    let threads = machine.threads_for(batch as f64 * cycles(machine, [m, k, n]));
    let (mut tasks, mut pieces) = (threads, pieces_for(batch, threads));
    let (mut chosen, cost) = cuts(machine, [m, k, n], &b, pieces, length);
    // Where it costs next to nothing, smaller pieces let a thread that starts late leave some of its share.
    if threads > 1 && pieces > 1 {
        let (finer, finer_cost) = cuts(machine, [m, k, n], &b, 2 * pieces, length);
        if 2.0 * finer_cost < 1.03 * cost {
            (chosen, tasks, pieces) = (finer, 2 * tasks, 2 * pieces);
        }
    }
    let [m_cuts, k_cuts, n_cuts] = chosen;
    let is_final = k_cuts == 1 && (n_cuts == 1 || n / n_cuts >= NARROWEST_FINAL_PIECE);
    let terms = Terms::new(out, length, k_cuts);

    threads::for_each(tasks, |task| {
        let mut progress = Progress::new(finished);
        for job in share(batch * pieces, 1, tasks, task) {
            let (matrix, piece) = (job / pieces, job % pieces);
            let (term, piece) = (piece % k_cuts, piece / k_cuts);
            let rows = share(m, 1, m_cuts, piece / n_cuts);
            let columns = share(n, machine.kernels.lanes, n_cuts, piece % n_cuts);
            let sum = share(k, 1, k_cuts, term);
            if rows.is_empty() || columns.is_empty() {
                continue;
            }
            let first = (matrix * m + rows.start) * n;
            let product = Product {
                dims: [rows.len(), sum.len(), columns.len()],
                a: a.matrix(matrix).from(rows.start, sum.start),
                b: b.matrix(matrix).from(sum.start, columns.start),
                out: terms.term(term).wrapping_add(first + columns.start),
                out_stride: n,
            };
            let mut done = |rows: Range<usize>| {
                if is_final && n_cuts == 1 {
                    progress.advance(first + rows.start * n..first + rows.end * n);
                } else if is_final {
                    rows.for_each(|row| finished(first + row * n + columns.start..first + row * n + columns.end));
                }
            };
            // SAFETY: the pieces lie within the operands, and each has a part of a term to itself.
            unsafe { product.compute(machine, &mut done) };
        }
        progress.flush();
    });
    if !is_final {
        // SAFETY: the pieces have covered every term.
        unsafe { terms.finish(machine, finished) };
    }
}

/// The same product, in the form that runs fastest.
fn simplified<T>(dims: [usize; 4], mut a: Operand<T>, mut b: Operand<T>) -> ([usize; 4], Operand<T>, Operand<T>) {
    let [mut batch, mut m, k, mut n] = dims;
    if m == 1 {
        a.strides[1] = a.strides[0];
    }
    if b.strides[0] == 0 && a.strides[0] == m as isize * a.strides[1] {
        (batch, m) = (1, batch * m);
    }
    // A column is laid out as a row is, and a row can fill vectors.
    if n == 1 && a.strides[1] == 1 {
        (m, n, a, b) = (1, m, b.transposed(), a.transposed());
    }
    ([batch, m, k, n], a, b)
}

fn cycles<T: Real>(machine: &Machine<T>, dims: [usize; 3]) -> f64 {
    let [m, k, n] = dims.map(|length| length as f64);
    machine.cycles(m * k * n, k * n + (m * k + m * n) / 2.0)
}

/// How many ways to cut each of `dims` to get so many `pieces` of a result of `length` elements, and a piece's cycles.
fn cuts<T: Real>(
    machine: &Machine<T>,
    dims: [usize; 3],
    b: &Operand<T>,
    pieces: usize,
    length: usize,
) -> ([usize; 3], f64) {
    if pieces == 1 {
        return ([1; 3], 0.0);
    }
    let [m, k, n] = dims;
    let divisors = |number: usize| (1..=number).filter(move |&divisor| number.is_multiple_of(divisor));
    let cost = |[m_cuts, k_cuts, n_cuts]: [usize; 3]| {
        let piece = [m.div_ceil(m_cuts), k.div_ceil(k_cuts), share(n, machine.kernels.lanes, n_cuts, 0).len()];
        let finishing = match (k_cuts, n_cuts) {
            (1, 1) => 0.0,
            (1, _) if n / n_cuts >= NARROWEST_FINAL_PIECE => piece[0] as f64 * EPILOGUE_CYCLES,
            // A second pass fetches results from other cores.
            _ => machine.grain / 4.0 + machine.cycles(0.0, 2.0 * (m * n) as f64 * k_cuts as f64 / pieces as f64),
        };
        // Parts of the rows of `b` stream less well than whole ones.
        let broken_rows = if n_cuts > 1 && b.strides[2] == 1 { piece[1] as f64 * piece[2] as f64 / 4.0 } else { 0.0 };
        cycles(machine, piece) + machine.cycles(0.0, broken_rows) + finishing
    };
    divisors(pieces)
        .filter(|&k_cuts| k_cuts == 1 || (k_cuts <= k && length <= machine.cache))
        .flat_map(|k_cuts| divisors(pieces / k_cuts).map(move |n_cuts| [pieces / k_cuts / n_cuts, k_cuts, n_cuts]))
        .map(|cuts| (cuts, cost(cuts)))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .expect("rows can always be cut")
}
