//! The two register kernels behind every product: a tile of outer products, and a block of dot products.

// Indexed loops of constant length unroll, which keeps the arrays in registers.
#![allow(clippy::needless_range_loop)]

use super::Real;
use super::target::{Target, Vector, load, store};
use fearless_simd::SimdBase;

/// One loop of a sum: how often it turns, and how many elements each turn moves the two operands.
#[derive(Clone, Copy)]
pub struct Loop {
    pub count: usize,
    pub a: isize,
    pub b: isize,
}

impl Loop {
    pub const ONCE: Self = Self { count: 1, a: 0, b: 0 };
}

/// How many tiles one call computes, and how many elements each lies past the one before.
#[derive(Clone, Copy)]
pub struct Repeat {
    pub count: usize,
    pub a: usize,
    pub b: usize,
    pub out: usize,
}

impl Repeat {
    pub const ONCE: Self = Self { count: 1, a: 0, b: 0, out: 0 };
}

/// Row `r` of vector `v` is the sum, over `loops`, of the scalar at `a + r * a_stride` times the vector at `b[v]`.
/// It goes to `out[v] + r * out_stride`.
pub struct Tile<T> {
    pub a: *const T,
    pub a_stride: isize,
    pub b: [*const T; 4],
    /// Outermost first.
    pub loops: [Loop; 3],
    pub out: [*mut T; 4],
    pub out_stride: usize,
    /// How many lanes of the last vector are written. All are read from `b`.
    pub last_lanes: usize,
    /// Whether to add to what `out` holds.
    pub accumulate: bool,
    pub repeat: Repeat,
}

/// Computes a [`Tile`]. There are not enough address registers for both operands to be spread out. So with
/// `SCATTERED`, `a_stride` is taken as 1; without, the vectors are taken to follow `b[0]` and `out[0]`.
///
/// # Safety
/// The processor has `S`, and every address that the tile describes is valid.
pub unsafe fn tile<S: Target, T: Real, const ROWS: usize, const VECTORS: usize, const SCATTERED: bool>(job: &Tile<T>) {
    // SAFETY: the caller's promises.
    unsafe {
        let simd = S::assume();
        simd.enter(
            #[inline(always)]
            || {
                let lanes = Vector::<S, T>::LEN;
                let zero = Vector::<S, T>::splat(simd, T::default());
                let a_stride = if SCATTERED { 1 } else { job.a_stride };
                let Tile { loops: [outer, middle, inner], out_stride, last_lanes, accumulate, repeat, .. } = *job;
                for turn in 0..repeat.count {
                    let mut sums = [[zero; VECTORS]; ROWS];
                    macro_rules! innermost {
                        ($a:expr, $at:expr) => {
                            let (mut a, mut at) = ($a, $at);
                            for _ in 0..inner.count {
                                let mut b = [zero; VECTORS];
                                for v in 0..VECTORS {
                                    let from = if SCATTERED {
                                        job.b[v].offset(at)
                                    } else {
                                        job.b[0].offset(at).add(v * lanes)
                                    };
                                    b[v] = load(simd, from);
                                }
                                for r in 0..ROWS {
                                    let scalar = Vector::<S, T>::splat(simd, *a.offset(r as isize * a_stride));
                                    for v in 0..VECTORS {
                                        sums[r][v] = simd.multiply_add::<T>(scalar, b[v], sums[r][v]);
                                    }
                                }
                                a = a.wrapping_offset(inner.a);
                                at += inner.b;
                            }
                        };
                    }
                    let (a, at) = (job.a.wrapping_add(turn * repeat.a), (turn * repeat.b) as isize);
                    // Products of matrices have one loop, often too short to pay for setting up three.
                    if !SCATTERED && outer.count == 1 && middle.count == 1 {
                        innermost!(a, at);
                    } else {
                        for i in 0..outer.count as isize {
                            for j in 0..middle.count as isize {
                                innermost!(
                                    a.wrapping_offset(i * outer.a + j * middle.a),
                                    at + i * outer.b + j * middle.b
                                );
                            }
                        }
                    }
                    let out = |v: usize| {
                        if SCATTERED { job.out[v] } else { job.out[0].add(v * lanes) }.add(turn * repeat.out)
                    };
                    macro_rules! deliver {
                        ($whole:expr) => {
                            if accumulate {
                                for r in 0..ROWS {
                                    for v in 0..VECTORS {
                                        let to = out(v).add(r * out_stride);
                                        sums[r][v] += if $whole || v + 1 < VECTORS {
                                            load(simd, to)
                                        } else {
                                            simd.load_first(to, last_lanes)
                                        };
                                    }
                                }
                            }
                            for r in 0..ROWS {
                                for v in 0..VECTORS {
                                    let to = out(v).add(r * out_stride);
                                    if $whole || v + 1 < VECTORS {
                                        store(simd, to, sums[r][v])
                                    } else {
                                        simd.store_first(to, last_lanes, sums[r][v])
                                    }
                                }
                            }
                        };
                    }
                    if SCATTERED || last_lanes == lanes {
                        deliver!(true);
                    } else {
                        deliver!(false);
                    }
                }
            },
        );
    }
}

/// Row `r` of column `c` is the sum, over `loops` and over lanes, of the vectors at `a + r * a_stride` and `b[c]`
/// multiplied. It goes to `out + r * out_stride + c`.
pub struct Dots<T> {
    pub a: *const T,
    pub a_stride: isize,
    pub b: [*const T; 4],
    /// Outermost first.
    pub loops: [Loop; 2],
    /// How many lanes one further turn of the inner loop adds, for sums that end within a vector.
    pub tail: usize,
    pub out: *mut T,
    pub out_stride: usize,
    /// Whether to add to what `out` holds.
    pub accumulate: bool,
}

/// Computes [`Dots`].
///
/// # Safety
/// The processor has `S`, and every address that the job describes is valid.
pub unsafe fn dots<S: Target, T: Real, const ROWS: usize, const COLUMNS: usize>(job: &Dots<T>) {
    // SAFETY: the caller's promises.
    unsafe {
        let simd = S::assume();
        simd.enter(
            #[inline(always)]
            || {
                let zero = Vector::<S, T>::splat(simd, T::default());
                let mut sums = [[zero; COLUMNS]; ROWS];
                macro_rules! turn {
                    ($a:expr, $at:expr, |$from:ident| $load:expr) => {
                        let mut b = [zero; COLUMNS];
                        for c in 0..COLUMNS {
                            let $from = job.b[c].offset($at);
                            b[c] = $load;
                        }
                        for r in 0..ROWS {
                            let $from = $a.offset(r as isize * job.a_stride);
                            let a = $load;
                            for c in 0..COLUMNS {
                                sums[r][c] = simd.multiply_add::<T>(a, b[c], sums[r][c]);
                            }
                        }
                    };
                }
                let [outer, inner] = job.loops;
                for i in 0..outer.count as isize {
                    let (mut a, mut at) = (job.a.wrapping_offset(i * outer.a), i * outer.b);
                    for _ in 0..inner.count {
                        turn!(a, at, |from| load(simd, from));
                        a = a.wrapping_offset(inner.a);
                        at += inner.b;
                    }
                    if job.tail > 0 {
                        turn!(a, at, |from| simd.load_first(from, job.tail));
                    }
                }
                let Dots { out, out_stride, accumulate, .. } = *job;
                for r in 0..ROWS {
                    let to = out.add(r * out_stride);
                    let lanes = Vector::<S, T>::LEN;
                    if lanes < COLUMNS {
                        for c in 0..COLUMNS {
                            let before = if accumulate { *to.add(c) } else { T::default() };
                            to.add(c).write(before + sums[r][c].reduce_sum());
                        }
                        continue;
                    }
                    // Adding neighbouring lanes of two vectors at once reduces a whole row together.
                    let row = &sums[r];
                    let left = add_neighbours::<S, T>(row[0], row[1 % COLUMNS]);
                    let right =
                        if COLUMNS > 2 { add_neighbours::<S, T>(row[2 % COLUMNS], row[3 % COLUMNS]) } else { left };
                    let mut totals = left;
                    for round in 1..lanes.ilog2() {
                        totals = add_neighbours::<S, T>(totals, if round == 1 { right } else { totals });
                    }
                    if accumulate {
                        totals += simd.load_first(to, COLUMNS);
                    }
                    simd.store_first(to, COLUMNS, totals);
                }
            },
        );
    }
}

/// The sums of each two neighbouring lanes: those of `low`, then those of `high`.
#[inline(always)]
fn add_neighbours<S: Target, T: Real>(low: Vector<S, T>, high: Vector<S, T>) -> Vector<S, T> {
    let (even, odd) = low.deinterleave(high);
    even + odd
}
