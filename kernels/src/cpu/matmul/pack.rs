//! Moves elements into and out of the layouts that the register kernels read.

use super::Real;
use super::machine::Machine;
use super::split::blocks;
use super::target::{MAX_LANES, Target, Vector, load, store};
use fearless_simd::SimdBase;

/// The processor does not guess that a row far away comes next, so it is told this many rows before.
const ROWS_AHEAD: isize = 4;

/// Pairs runs of `length` consecutive elements, one run for each lane, with `length` vectors.
pub struct Transposition<T> {
    /// Where each lane's run starts.
    pub runs: [*mut T; MAX_LANES],
    /// A bit for each lane that has a run. The others are gathered as zeros, and are not scattered.
    pub live: u32,
    pub length: usize,
    pub vectors: *mut T,
    /// Elements from one vector to the next.
    pub pitch: usize,
    /// How many times to do all this. Each time, the runs and the vectors move on by their steps, in elements.
    pub repeats: usize,
    pub run_step: usize,
    pub vector_step: usize,
}

/// Repeats `$body` for each `$index` below the constant `$count`. Plain loops this long would not be unrolled.
macro_rules! unrolled {
    ($index:ident < $count:expr => $body:expr) => {
        unrolled!($index, $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($index:ident, $count:expr, $body:expr, $($value:literal)*) => {
        $(if const { $value < $count } {
            let $index: usize = $value;
            $body;
        })*
    };
}

/// Fills the vectors from the runs if `GATHER`, and otherwise the runs from the vectors.
///
/// # Safety
/// The processor has `S`, and every address that the job describes is valid.
pub unsafe fn exchange<S: Target, T: Real, const GATHER: bool>(job: &Transposition<T>) {
    // SAFETY: the caller's promises.
    unsafe {
        let simd = S::assume();
        simd.enter(
            #[inline(always)]
            || {
                let lanes = Vector::<S, T>::LEN;
                let Transposition { live, length, pitch, .. } = *job;
                let all = (1 << lanes) - 1;
                for repeat in 0..job.repeats {
                    let mut done = 0;
                    while done < length {
                        // Redoing a few elements is cheaper than a partial square.
                        let start = done.min(length.saturating_sub(lanes));
                        let at = repeat * job.run_step + start;
                        let vectors = job.vectors.add(repeat * job.vector_step + start * pitch);
                        if length >= lanes && live == all {
                            square::<S, T, GATHER>(simd, &job.runs, at, all, vectors, pitch, lanes);
                        } else {
                            square::<S, T, GATHER>(simd, &job.runs, at, live, vectors, pitch, length.min(lanes));
                        }
                        done += lanes;
                    }
                }
            },
        );
    }
}

/// Exchanges `count` elements of each live run, from `at` on, with `count` vectors.
#[inline(always)]
unsafe fn square<S: Target, T: Real, const GATHER: bool>(
    simd: S,
    runs: &[*mut T; MAX_LANES],
    at: usize,
    live: u32,
    vectors: *mut T,
    pitch: usize,
    count: usize,
) {
    let whole = count == Vector::<S, T>::LEN;
    let mut square = [Vector::<S, T>::splat(simd, T::default()); MAX_LANES];
    // SAFETY: only live runs and `count` vectors are touched, which the caller of `exchange` vouches for.
    unsafe {
        if GATHER {
            unrolled!(i < Vector::<S, T>::LEN => if live >> i & 1 == 1 {
                square[i] = if whole { load(simd, runs[i].add(at)) } else { simd.load_first(runs[i].add(at), count) };
            });
            simd.transpose::<T>(&mut square);
            unrolled!(i < Vector::<S, T>::LEN => if i < count { store(simd, vectors.add(i * pitch), square[i]) });
        } else {
            unrolled!(i < Vector::<S, T>::LEN => if i < count { square[i] = load(simd, vectors.add(i * pitch)) });
            simd.transpose::<T>(&mut square);
            unrolled!(i < Vector::<S, T>::LEN => if live >> i & 1 == 1 {
                let to = runs[i].add(at);
                if whole { store(simd, to, square[i]) } else { simd.store_first(to, count, square[i]) }
            });
        }
    }
}

/// A strided matrix in memory.
#[derive(Clone, Copy)]
pub struct Matrix<T> {
    pub start: *const T,
    pub strides: [isize; 2],
}

impl<T> Matrix<T> {
    /// The part from `[row, column]` on.
    pub fn from(self, row: usize, column: usize) -> Self {
        let offset = row as isize * self.strides[0] + column as isize * self.strides[1];
        Self { start: self.start.wrapping_offset(offset), ..self }
    }

    pub fn transposed(self) -> Self {
        Self { strides: [self.strides[1], self.strides[0]], ..self }
    }
}

/// Where the columns of a matrix go: in panels of `width` that start `step` elements apart, with rows `pitch` apart.
#[derive(Clone, Copy)]
pub struct Panels<T> {
    pub start: *mut T,
    pub width: usize,
    pub pitch: usize,
    pub step: usize,
}

/// Deals each of a matrix's contiguous rows to the panels. It writes whole vectors, with zeros past the last column.
///
/// # Safety
/// The processor has `S`, the matrix is readable, and the panels are writable up to the end of each last vector.
pub unsafe fn deal_rows<S: Target, T: Real>(from: Matrix<T>, [rows, columns]: [usize; 2], to: Panels<T>) {
    // SAFETY: the caller's promises.
    unsafe {
        let simd = S::assume();
        simd.enter(
            #[inline(always)]
            || {
                let lanes = Vector::<S, T>::LEN;
                let ahead = from.strides[0] * ROWS_AHEAD;
                for row in 0..rows {
                    let (from, mut panel) = (from.from(row, 0).start, to.start.add(row * to.pitch));
                    let (mut first, mut within) = (0, 0);
                    while first + within < columns {
                        let (from, left) = (from.add(first + within), columns - first - within);
                        simd.prefetch(from.wrapping_offset(ahead));
                        let vector = if left >= lanes { load(simd, from) } else { simd.load_first(from, left) };
                        store(simd, panel.add(within), vector);
                        within += lanes;
                        if within >= to.width {
                            (first, within, panel) = (first + to.width, 0, panel.wrapping_add(to.step));
                        }
                    }
                }
            },
        );
    }
}

/// Copies a matrix to rows that start `pitch` elements apart, and pads each with zeros to whole vectors.
///
/// # Safety
/// The matrix is readable, and the padded rows are writable.
pub unsafe fn pack<T: Real>(
    machine: &Machine<T>,
    from: Matrix<T>,
    shape: [usize; 2],
    to: *mut T,
    pitch: usize,
) -> Matrix<T> {
    let (kernels, [rows, columns]) = (machine.kernels, shape);
    // SAFETY: each branch reads the matrix and writes the padded rows. Gathering does not write to the runs.
    unsafe {
        if from.strides[1] == 1 {
            (kernels.deal_rows)(from, shape, Panels { start: to, width: columns, pitch, step: 0 });
        } else if from.strides[0] == 1 {
            for first in (0..columns).step_by(kernels.lanes) {
                (kernels.gather)(&Transposition {
                    runs: std::array::from_fn(|lane| from.from(0, first + lane).start.cast_mut()),
                    live: (1 << kernels.lanes.min(columns - first)) - 1,
                    length: rows,
                    vectors: to.add(first),
                    pitch,
                    repeats: 1,
                    run_step: 0,
                    vector_step: 0,
                });
            }
        } else {
            for row in 0..rows {
                for column in 0..columns.next_multiple_of(kernels.lanes) {
                    let value = if column < columns { *from.from(row, column).start } else { T::default() };
                    to.add(row * pitch + column).write(value);
                }
            }
        }
    }
    Matrix { start: to, strides: [pitch as isize, 1] }
}

/// Copies a matrix to panels whose width is whole vectors.
///
/// # Safety
/// As for [`pack`], for each panel.
pub unsafe fn pack_panels<T: Real>(machine: &Machine<T>, from: Matrix<T>, [rows, columns]: [usize; 2], to: Panels<T>) {
    // SAFETY: the caller's promises.
    unsafe {
        if from.strides[1] == 1 {
            return (machine.kernels.deal_rows)(from, [rows, columns], to);
        }
        for (panel, own) in blocks(0..columns, to.width).enumerate() {
            pack(machine, from.from(0, own.start), [rows, own.len()], to.start.add(panel * to.step), to.pitch);
        }
    }
}
