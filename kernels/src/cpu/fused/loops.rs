//! Turns functions of single elements into loops over a tile, which the compiler vectorises.

use super::MOST_INPUTS;
use crate::cpu::memory::Address;
use crate::cpu::simd::Target;
use fearless_simd::{f32x16, prelude::*};
use std::ops::Range;

pub(super) type Loop = Box<dyn Fn(&Call) + Send + Sync>;

/// One step's operands for one tile.
pub(super) struct Call<'a> {
    /// The first value's number, in the step's grain.
    pub first: usize,
    pub count: usize,
    pub out: Address,
    pub inputs: &'a [Address; MOST_INPUTS],
}

impl<'a> Call<'a> {
    /// # Safety
    /// The call goes only to a loop that was built for the types and lengths that lie at these addresses.
    /// `out` overlaps no input, unless the loop is a chain, and
    /// no other thread touches what the loop writes or writes what it reads.
    pub unsafe fn new(first: usize, count: usize, out: Address, inputs: &'a [Address; MOST_INPUTS]) -> Self {
        Self { first, count, out, inputs }
    }

    #[inline(always)]
    pub fn range(&self) -> Range<usize> {
        self.first..self.first + self.count
    }

    #[inline(always)]
    pub fn input<T>(&self, operand: usize) -> &[T] {
        // SAFETY: the promise made to `new`.
        unsafe { self.inputs[operand].slice(self.count) }
    }

    #[inline(always)]
    pub fn scalar<T: Copy>(&self, operand: usize) -> T {
        // SAFETY: the promise made to `new`.
        unsafe { *self.inputs[operand].get() }
    }

    #[inline(always)]
    pub fn write<T>(&self, fill: impl FnOnce(&mut [T])) {
        // SAFETY: the promise made to `new`.
        fill(unsafe { self.out.slice_mut(self.count) });
    }

    /// Writes a value for each position in the tile.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "one counter lets the compiler drop the inputs' bounds checks")]
    pub fn fill<T>(&self, value: impl Fn(usize) -> T) {
        self.write(
            #[inline(always)]
            |out| {
                for position in 0..out.len() {
                    out[position] = value(position);
                }
            },
        );
    }

    /// An input's value at a position that [`Self::fill`] gave.
    #[inline(always)]
    fn at<T: Copy>(&self, operand: usize) -> impl Fn(usize) -> T + use<T> {
        let start = self.inputs[operand].get::<T>();
        // SAFETY: the promise made to `new`, and `fill` stays below `count`.
        move |position| unsafe { *start.add(position) }
    }
}

/// Compiles `body`, which must be inlined, for a target.
pub(super) fn compile(target: impl Target, body: impl Fn(&Call) + Send + Sync + 'static) -> Loop {
    Box::new(move |call| {
        target.run(
            #[inline(always)]
            || body(call),
        )
    })
}

pub(super) fn unary<A: Copy, R>(target: impl Target, f: impl Fn(A) -> R + Send + Sync + 'static) -> Loop {
    compile(
        target,
        #[inline(always)]
        move |call| {
            let a = call.at(0);
            call.fill(|i| f(a(i)));
        },
    )
}

/// Which of a pair of operands are single values. Only tuned targets take any.
pub(super) type Scalars = [bool; 2];

pub(super) fn binary<X: Target, A: Copy, R>(
    target: X,
    scalars: Scalars,
    f: impl Fn(A, A) -> R + Send + Sync + 'static,
) -> Loop {
    compile(
        target,
        #[inline(always)]
        move |call| {
            let (a, b) = (call.at(0), call.at(1));
            if X::TUNED && scalars[0] {
                let a = a(0);
                call.fill(|i| f(a, b(i)));
            } else if X::TUNED && scalars[1] {
                let b = b(0);
                call.fill(|i| f(a(i), b));
            } else {
                call.fill(|i| f(a(i), b(i)));
            }
        },
    )
}

/// The inputs are the two choices, and then the condition.
pub(super) fn select<X: Target, T: Copy>(target: X, scalars: Scalars) -> Loop {
    compile(
        target,
        #[inline(always)]
        move |call| {
            let (a, b, condition) = (call.at::<T>(0), call.at::<T>(1), call.at::<u8>(2));
            let pick = |i, a, b| std::hint::select_unpredictable(condition(i) != 0, a, b);
            let (first_a, first_b) = (a(0), b(0));
            match scalars {
                [true, true] if X::TUNED => call.fill(|i| pick(i, first_a, first_b)),
                [true, false] if X::TUNED => call.fill(|i| pick(i, first_a, b(i))),
                [false, true] if X::TUNED => call.fill(|i| pick(i, a(i), first_b)),
                _ => call.fill(|i| pick(i, a(i), b(i))),
            }
        },
    )
}

/// For a function of whole vectors of `f32`, which must be inlined.
pub(super) fn vectors<S: Simd>(simd: S, f: impl Fn(f32x16<S>) -> f32x16<S> + Send + Sync + 'static) -> Loop {
    compile(
        simd,
        #[inline(always)]
        move |call| {
            let (whole, tail) = call.input::<f32>(0).as_chunks::<16>();
            call.write(
                #[inline(always)]
                |out| {
                    let (whole_out, tail_out) = out.as_chunks_mut::<16>();
                    for (from, to) in whole.iter().zip(whole_out) {
                        f(f32x16::load_array_ref(simd, from)).store_array(to);
                    }
                    if !tail.is_empty() {
                        let mut padded = [0.0; 16];
                        padded[..tail.len()].copy_from_slice(tail);
                        tail_out.copy_from_slice(&f(f32x16::load_array(simd, padded)).to_array()[..tail.len()]);
                    }
                },
            );
        },
    )
}
