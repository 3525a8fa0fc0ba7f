//! Transcendental functions of vectors of `f32`, good to about two units in the last place.
//!
//! None relies on fused multiply-add. Coefficients come highest power first, and are Taylor's or minimax fits.
//! Sixteen lanes at every level give narrower machines several chains of dependent operations to overlap.

use fearless_simd::{f32x16, f64x8, i32x16, mask32x16, prelude::*};
use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_PI, LOG2_E};

/// Adding this rounds a small float to an integer, which then sits in the low bits of the sum.
const ROUNDER: f32 = (3 << 22) as f32;
/// ln 2 in two parts, of which the first times an exponent is exact.
const LN_2: [f32; 2] = [355.0 / 512.0, (std::f64::consts::LN_2 - 355.0 / 512.0) as f32];
const MANTISSA_BITS: u32 = 23;
const EXPONENT_BIAS: i32 = 127;

#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.token(), coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}

/// `value` where the mask is set, and `x` elsewhere.
#[inline(always)]
fn replace<S: Simd>(x: f32x16<S>, mask: mask32x16<S>, value: f32) -> f32x16<S> {
    mask.select(f32x16::splat(x.token(), value), x)
}

/// NaN passes through, as it does in [`at_most`].
#[inline(always)]
fn at_least<S: Simd>(x: f32x16<S>, bound: f32) -> f32x16<S> {
    replace(x, x.simd_lt(bound), bound)
}

#[inline(always)]
fn at_most<S: Simd>(x: f32x16<S>, bound: f32) -> f32x16<S> {
    replace(x, x.simd_gt(bound), bound)
}

/// 2^n, for an `n` that gives a normal number.
#[inline(always)]
fn power_of_two<S: Simd>(n: i32x16<S>) -> f32x16<S> {
    ((n + EXPONENT_BIAS) << MANTISSA_BITS).bitcast()
}

/// `(n, q)` such that e^x = 2^n (1 + q).
#[inline(always)]
fn split_exp<S: Simd>(x: f32x16<S>) -> (i32x16<S>, f32x16<S>) {
    let rounded = x.mul_add(LOG2_E, ROUNDER);
    let n = rounded - ROUNDER;
    let r = n.mul_add(-LN_2[1], n.mul_add(-LN_2[0], x));
    let tail = polynomial(r, [0.001_388_250_6, 0.008_366_596, 0.041_667_2, 0.166_665_43, 0.499_999_97]);
    (rounded.bitcast::<i32x16<S>>() - ROUNDER.to_bits() as i32, (r * r).mul_add(tail, r))
}

#[inline(always)]
pub(super) fn exp<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let (n, q) = split_exp(at_most(at_least(x, -105.0), 89.0));
    // Scaling in two halves lets the result overflow, or be subnormal.
    let half = power_of_two(n >> 1);
    q.mul_add(half, half) * power_of_two(n - (n >> 1))
}

#[inline(always)]
pub(super) fn expm1<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let (n, q) = split_exp(at_most(at_least(x, -20.0), 89.0));
    let half = power_of_two(n - 1);
    x.abs().simd_lt(1e-9).select(x, q.mul_add(half, half - 0.5) * 2.0)
}

#[inline(always)]
pub(super) fn sigmoid<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Both terms are 2^64 times too large, which keeps e^-|x| normal until the division.
    const ONE: f32 = (1u128 << 64) as f32;
    let (n, q) = split_exp(at_least(-x.abs(), -105.0));
    let scale = power_of_two(n + 64);
    let small = q.mul_add(scale, scale);
    replace(small, x.simd_ge(0.0), ONE) / (small + ONE)
}

#[inline(always)]
pub(super) fn tanh<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let (n, q) = split_exp(at_most(x.abs(), 10.0) * -2.0);
    let scale = power_of_two(n);
    let less_one = q.mul_add(scale, scale - 1.0);
    (less_one / (less_one + 2.0)).copysign(x)
}

#[inline(always)]
pub(super) fn erf<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    const NEAR: [f32; 7] =
        [7.889_122e-5, -8.020_842e-4, 0.005_189_535, -0.026_854_444, 0.112_836, -0.376_126_26, 0.128_379_17];
    /// ln erfc(1 + t).
    const FAR: [f32; 7] =
        [1.855_743_2e-4, -0.001_826_164_3, 0.009_890_893_5, -0.041_500_688, -0.843_118_3, -2.638_966_8, -1.849_605_6];
    let size = at_most(x.abs(), 4.0);
    let near = size.mul_add(polynomial(size * size, NEAR), size);
    let (n, q) = split_exp(polynomial(size - 1.0, FAR));
    let far = (q + 1.0).mul_add(-power_of_two(n), 1.0);
    size.simd_lt(1.0).select(near, far).copysign(x)
}

#[inline(always)]
pub(super) fn log<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let subnormal = x.simd_lt(f32::MIN_POSITIVE);
    let bits: i32x16<S> = subnormal.select(x * (1 << MANTISSA_BITS) as f32, x).bitcast();
    // x = 2^n (1 + f), with 1 + f within a factor of the square root of two of 1.
    let n = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> MANTISSA_BITS;
    let f = (bits - (n << MANTISSA_BITS)).bitcast::<f32x16<S>>() - 1.0;
    let n: f32x16<S> = subnormal.select(n - MANTISSA_BITS as i32, n).to_float();
    // ln(1 + f) = 2 artanh(s), and 2s = f - sf.
    let s = f / (f + 2.0);
    let shortfall = (s * s).mul_add(polynomial(s * s, [2.0 / 9.0, 2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0]), -f);
    let result = n.mul_add(LN_2[0], s.mul_add(shortfall, n * LN_2[1]) + f);
    let result = x.simd_lt(f32::INFINITY).select(result, x);
    replace(replace(result, x.simd_lt(0.0), f32::NAN), x.simd_eq(0.0), f32::NEG_INFINITY)
}

#[inline(always)]
pub(super) fn log1p<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let sum = x + 1.0;
    let rounded_off = (x - (sum - 1.0)) / sum;
    (log(sum) + replace(rounded_off, rounded_off.is_nan(), 0.0)).copysign(x)
}

#[inline(always)]
pub(super) fn sin<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    x.simd_eq(0.0).select(x, shifted_sine(x, 0, f32::sin))
}

#[inline(always)]
pub(super) fn cos<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    shifted_sine(x, 1, f32::cos)
}

/// The sine of `x` plus some quarter turns. Arguments too large to reduce in `f64` go to `exact`.
#[inline(always)]
fn shifted_sine<S: Simd>(x: f32x16<S>, quarter_turns: i32, exact: fn(f32) -> f32) -> f32x16<S> {
    const LARGEST: f32 = 32768.0;
    const SINE: [f32; 4] = [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0];
    const COSINE: [f32; 6] = [-1.0 / 3_628_800.0, 1.0 / 40320.0, -1.0 / 720.0, 1.0 / 24.0, -0.5, 1.0];
    let rounded = x.mul_add(FRAC_2_PI, ROUNDER);
    let (x_wide, n) = (x.widen(), (rounded - ROUNDER).widen());
    let r = less_quarter_turns(x_wide.0, n.0).narrow(less_quarter_turns(x_wide.1, n.1));
    let square = r * r;
    let sine = (r * square).mul_add(polynomial(square, SINE), r);
    let quadrant = rounded.bitcast::<i32x16<S>>() + quarter_turns;
    let value = (quadrant & 1).simd_eq(0).select(sine, polynomial(square, COSINE));
    let mut result = (quadrant & 2).simd_eq(0).select(value, -value);
    if x.abs().simd_gt(LARGEST).any_true() {
        for (result, &x) in result.as_mut_slice().iter_mut().zip(x.as_slice()).filter(|(_, x)| x.abs() > LARGEST) {
            *result = exact(x);
        }
    }
    result
}

#[inline(always)]
fn less_quarter_turns<S: Simd>(x: f64x8<S>, n: f64x8<S>) -> f64x8<S> {
    use std::f64::consts::FRAC_PI_2;
    /// Short enough that its product with `n` is exact.
    const HIGH: f64 = FRAC_PI_2 as f32 as f64;
    /// The last term is what `f64` rounds off.
    const LOW: f64 = FRAC_PI_2 - HIGH + 6.123_233_995_736_766e-17;
    n.mul_add(-LOW, n.mul_add(-HIGH, x))
}
