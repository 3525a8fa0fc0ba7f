//! Inverse trigonometric, hyperbolic and special functions, written in primitives so that they fuse and run anywhere.

use super::registry::operators;
use super::{floor, isinf, log1p, rint, sin};
use crate::autograd::Keep;
use crate::{DType, Result, Tensor};
use std::f64::consts::{FRAC_2_SQRT_PI, FRAC_PI_2, FRAC_PI_4, LN_2, PI, SQRT_2, TAU};

/// The Bernoulli numbers B2, B4 and so on.
const BERNOULLI: [f64; 7] = [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0, 7.0 / 6.0];

/// `value` of `x` off the tape, with `slope` as its derivative.
fn with_slope(
    name: &str,
    x: &Tensor,
    value: impl FnOnce(&Tensor) -> Result<Tensor>,
    slope: impl Fn(&Tensor, &Tensor) -> Result<Tensor> + 'static,
) -> Result<Tensor> {
    x.check_float(name)?;
    let y = x.detach().widened(value)?;
    Ok(y.traced(&[x], Keep::Everything, move |step, _| step.grad.mul(slope(step.input(0), step.output())?)))
}

/// The coefficients start with the constant term.
fn polynomial(x: &Tensor, coefficients: impl DoubleEndedIterator<Item = f64>) -> Result<Tensor> {
    let mut falling = coefficients.rev();
    let leading = x.full_as(falling.next().unwrap_or(0.0), &[]);
    falling.try_fold(leading, |sum, coefficient| sum.mul(x)?.add(coefficient))
}

/// The angle of a point whose coordinates are not negative.
fn first_quadrant_angle(y: &Tensor, x: &Tensor) -> Result<Tensor> {
    let (low, high) = (y.min(x)?, y.max(x)?);
    let ratio = super::sign(&low)?.or_else(&low.equal(&high)?, low.div(high)?)?;
    let is_far = ratio.gt(SQRT_2 - 1.0)?;
    let t = ratio.sub(1.0)?.div(ratio.add(1.0)?)?.or_else(&is_far, &ratio)?;
    // Each term of the series is at most 0.172 of the last.
    let terms: u32 = if y.dtype() == DType::F64 { 20 } else { 9 };
    let series = polynomial(&t.square()?, (0..terms).map(|k| (if k % 2 == 0 { 1.0 } else { -1.0 }) / f64::from(2 * k + 1)))?.mul(t)?;
    let angle = series.add(FRAC_PI_4)?.or_else(&is_far, &series)?;
    angle.sub_from(FRAC_PI_2)?.or_else(&y.gt(x)?, &angle)
}

fn unit_circle(x: &Tensor) -> Result<Tensor> {
    x.sub_from(1.0)?.mul(x.add(1.0)?)?.sqrt()
}

/// Above this, `x * x + 1` is `x * x`, and may overflow.
const LARGE: f64 = 1e9;

/// How far an argument is moved up before an asymptotic series is used.
fn shift(x: &Tensor) -> u32 {
    if x.dtype() == DType::F64 { 10 } else { 3 }
}

/// For `x > 0`, by Stirling's series.
fn positive_log_gamma(x: &Tensor) -> Result<Tensor> {
    let is_small = x.lt(f64::from(shift(x)))?;
    let z = x.add(f64::from(shift(x)))?.or_else(&is_small, x)?;
    let rising = (1..shift(x)).try_fold(x.clone(), |product, k| product.mul(x.add(f64::from(k))?))?.or_else(&is_small, 1.0)?;
    let terms = BERNOULLI.iter().enumerate().map(|(k, b)| b / ((2 * k + 2) * (2 * k + 1)) as f64);
    let series = polynomial(&super::reciprocal(&z.square()?)?, terms)?.div(&z)?;
    let stirling = z.sub(0.5)?.mul(z.log()?.sub(1.0)?)?.add(0.5 * TAU.ln() - 0.5)?.add(series)?.sub(rising.log()?)?;
    // The series only comes close to the two zeros.
    stirling.or_else(&super::not_equal(&x.sub(1.5)?.abs()?, &x.full_as(0.5, &[]))?, 0.0)
}

/// `sin(pi * x)` up to its sign, exactly 0 at the integers.
fn sine_of_fraction(x: &Tensor) -> Result<Tensor> {
    sin(&x.sub(rint(x)?)?.mul(PI)?)
}

/// `order` is 0 for digamma and 1 for its derivative.
fn polygamma(x: &Tensor, order: i32) -> Result<Tensor> {
    let is_positive = x.gt(0.0)?;
    let p = x.or_else(&is_positive, x.sub_from(1.0)?)?;
    let z = p.add(f64::from(shift(x)))?;
    let inverse_square = super::reciprocal(&z.square()?)?;
    let mut value = if order == 0 {
        let series = polynomial(&inverse_square, BERNOULLI.iter().enumerate().map(|(k, b)| b / (2 * k + 2) as f64))?;
        z.log()?.sub(super::reciprocal(&z.mul(2.0)?)?)?.sub(series.mul(&inverse_square)?)?
    } else {
        polynomial(&inverse_square, BERNOULLI.into_iter())?.div(&z)?.add(0.5)?.mul(&inverse_square)?.add(super::reciprocal(&z)?)?
    };
    for k in 0..shift(x) {
        let term = super::reciprocal(&p.add(f64::from(k))?)?;
        value = if order == 0 { value.sub(term)? } else { value.add(term.square()?)? };
    }
    // Away from the poles where it is not used, so that no infinity reaches a gradient.
    let angle = x.full_as(0.5, &[]).or_else(&is_positive, x.sub(rint(x)?)?)?.mul(PI)?;
    let reflected = if order == 0 {
        value.sub(super::cos(&angle)?.mul(PI)?.div(sin(&angle)?)?)?
    } else {
        super::reciprocal(&sin(&angle)?.div(PI)?.square()?)?.sub(&value)?
    };
    value.or_else(&is_positive, reflected)
}

/// A logarithm that is exact at the powers of its base.
fn logarithm(name: &str, x: &Tensor, base: f64) -> Result<Tensor> {
    let value = |x: &Tensor| {
        let rough = x.log()?.div(base.ln())?;
        let whole = rint(&rough)?;
        whole.or_else(&x.full_as(base, &[]).pow(&whole)?.equal(x)?, rough)
    };
    with_slope(name, x, value, move |x, _| super::reciprocal(&x.mul(base.ln())?))
}

operators! {
    fn log2(x: &Tensor) -> Tensor {
        logarithm("log2", x, 2.0)
    }

    fn log10(x: &Tensor) -> Tensor {
        logarithm("log10", x, 10.0)
    }

    fn exp2(x: &Tensor) -> Tensor {
        x.full_as(2.0, &[]).pow(x)
    }

    fn cbrt(x: &Tensor) -> Tensor {
        let value = |x: &Tensor| {
            let size = x.abs()?;
            let rough = size.pow(1.0 / 3.0)?;
            let refined = rough.sub(rough.sub(size.div(rough.square()?)?)?.div(3.0)?)?;
            copysign(&refined.or_else(&super::isfinite(&refined)?, rough)?, x)
        };
        with_slope("cbrt", x, value, |_, y| super::reciprocal(&y.square()?.mul(3.0)?))
    }

    /// True for negative numbers and for -0.
    fn signbit(x: &Tensor) -> Tensor {
        let x = x.detach();
        if x.dtype().is_float() { super::logical_or(&x.lt(0.0)?, &super::reciprocal(&x)?.lt(0.0)?) } else { x.lt(0.0) }
    }

    fn copysign(size: &Tensor, sign: &Tensor) -> Tensor {
        let size = size.abs()?;
        size.neg()?.or_else(&signbit(sign)?, size)
    }

    /// To the nearest integer, and ties away from zero.
    fn round_away(x: &Tensor) -> Tensor {
        let whole = super::trunc(x)?;
        if !x.dtype().is_float() {
            return Ok(whole);
        }
        whole.add(super::sign(x)?)?.or_else(&x.sub(&whole)?.abs()?.ge(0.5)?, whole)
    }

    fn hypot(a: &Tensor, b: &Tensor) -> Tensor {
        a.check_float("hypot")?;
        a.check_matches("hypot", b)?;
        let (x, y) = (a.detach().abs()?, b.detach().abs()?);
        // Scaled by a power of two, which is exact, where a square would leave the range.
        let length = x.widened(|x| {
            let (y, step) = (y.cast(x.dtype())?, 2f64.powi(if x.dtype() == DType::F64 { 600 } else { 80 }));
            let high = x.max(&y)?;
            let scale = x.full_as(step, &[]).or_else(&high.lt(1.0 / step.sqrt())?, 1.0)?.or_else(&high.lt(step.sqrt())?, 1.0 / step)?;
            x.mul(&scale)?.square()?.add(y.mul(&scale)?.square()?)?.sqrt()?.div(scale)
        })?;
        Ok(length.traced(&[a, b], Keep::Everything, |step, input| step.grad.mul(step.input(input))?.div(step.output())))
    }

    fn logaddexp(a: &Tensor, b: &Tensor) -> Tensor {
        a.check_float("logaddexp")?;
        let (x, y) = (a.detach(), b.detach());
        let sum = x.add(LN_2)?.or_else(&x.equal(&y)?, log1p(&x.sub(&y)?.abs()?.neg()?.exp()?)?.add(x.max(&y)?)?)?;
        Ok(sum.traced(&[a, b], Keep::Everything, |step, input| step.input(input).sub(step.output())?.exp()?.mul(&step.grad)))
    }

    fn arctan2(y: &Tensor, x: &Tensor) -> Tensor {
        y.check_float("arctan2")?;
        y.check_matches("arctan2", x)?;
        let angle = y.detach().widened(|y| {
            let x = x.detach().cast(y.dtype())?;
            let angle = first_quadrant_angle(&y.abs()?, &x.abs()?)?;
            copysign(&angle.sub_from(PI)?.or_else(&signbit(&x)?, &angle)?, y)
        })?;
        Ok(angle.traced(&[y, x], Keep::Inputs, |step, input| {
            let (y, x) = (step.input(0), step.input(1));
            step.grad.mul(if input == 0 { x.clone() } else { y.neg()? })?.div(x.square()?.add(y.square()?)?)
        }))
    }

    fn arctan(x: &Tensor) -> Tensor {
        arctan2(x, &x.full_as(1.0, &[]))
    }

    fn arcsin(x: &Tensor) -> Tensor {
        with_slope("arcsin", x, |x| arctan2(x, &unit_circle(x)?), |x, _| super::reciprocal(&unit_circle(x)?))
    }

    fn arccos(x: &Tensor) -> Tensor {
        with_slope("arccos", x, |x| arctan2(&unit_circle(x)?, x), |x, _| super::reciprocal(&unit_circle(x)?)?.neg())
    }

    fn sinh(x: &Tensor) -> Tensor {
        let value = |x: &Tensor| {
            let grown = super::expm1(&x.abs()?)?;
            let near = grown.add(grown.div(grown.add(1.0)?)?)?.mul(0.5)?;
            copysign(&near.or_else(&x.abs()?.lt(40.0)?, cosh(x)?)?, x)
        };
        with_slope("sinh", x, value, |x, _| cosh(x))
    }

    fn cosh(x: &Tensor) -> Tensor {
        let value = |x: &Tensor| {
            // The square of a half power stays in range for as long as the result does.
            let (size, root) = (x.abs()?, x.abs()?.mul(0.5)?.exp()?);
            let grown = size.exp()?;
            grown.add(super::reciprocal(&grown)?)?.mul(0.5)?.or_else(&size.lt(40.0)?, root.mul(0.5)?.mul(root)?)
        };
        with_slope("cosh", x, value, |x, _| sinh(x))
    }

    fn arcsinh(x: &Tensor) -> Tensor {
        let value = |x: &Tensor| {
            let (size, square) = (x.abs()?, x.square()?);
            let near = log1p(&square.div(square.add(1.0)?.sqrt()?.add(1.0)?)?.add(&size)?)?;
            copysign(&near.or_else(&size.lt(LARGE)?, size.log()?.add(LN_2)?)?, x)
        };
        with_slope("arcsinh", x, value, |x, _| super::reciprocal(&x.square()?.add(1.0)?.sqrt()?))
    }

    fn arccosh(x: &Tensor) -> Tensor {
        let value = |x: &Tensor| {
            let excess = x.sub(1.0)?;
            log1p(&excess.sqrt()?.mul(x.add(1.0)?.sqrt()?)?.add(excess)?)?.or_else(&x.lt(LARGE)?, x.log()?.add(LN_2)?)
        };
        with_slope("arccosh", x, value, |x, _| super::reciprocal(&x.square()?.sub(1.0)?.sqrt()?))
    }

    fn arctanh(x: &Tensor) -> Tensor {
        x.check_float("arctanh")?;
        x.widened(|x| log1p(x)?.sub(log1p(&x.neg()?)?)?.mul(0.5))
    }

    fn erfinv(x: &Tensor) -> Tensor {
        let value = |x: &Tensor| {
            // Winitzki's estimate, within 0.2%, and then Halley's steps.
            let log = log1p(&x.square()?.neg()?)?;
            let middle = log.mul(0.5)?.add(2.0 / (PI * 0.147))?;
            let rough = copysign(&middle.square()?.sub(log.div(0.147)?)?.sqrt()?.sub(middle)?.max(0.0)?.sqrt()?, x)?;
            let mut root = rough.clone();
            for _ in 0..if x.dtype() == DType::F64 { 3 } else { 2 } {
                let newton = super::erf(&root)?.sub(x)?.mul(root.square()?.exp()?)?.div(FRAC_2_SQRT_PI)?;
                root = root.sub(newton.div(root.mul(&newton)?.add(1.0)?)?)?;
            }
            root.or_else(&x.abs()?.lt(1.0)?, x.mul(f64::INFINITY)?.or_else(&x.abs()?.equal(1.0)?, f64::NAN)?)
        };
        with_slope("erfinv", x, value, |_, y| y.square()?.exp()?.div(FRAC_2_SQRT_PI))
    }

    /// The logarithm of the gamma function's absolute value.
    fn gammaln(x: &Tensor) -> Tensor {
        let value = |x: &Tensor| {
            let is_positive = x.gt(0.0)?;
            let direct = positive_log_gamma(&x.or_else(&is_positive, x.sub_from(1.0)?)?)?;
            let reflected = sine_of_fraction(x)?.abs()?.log()?.sub_from(PI.ln())?.sub(&direct)?;
            x.abs()?.or_else(&isinf(x)?, direct.or_else(&is_positive, reflected)?)
        };
        with_slope("gammaln", x, value, |x, _| digamma(x))
    }

    fn gamma(x: &Tensor) -> Tensor {
        let value = |x: &Tensor| {
            let (size, whole) = (gammaln(x)?.exp()?, floor(x)?);
            let is_odd = super::remainder(&whole, &x.full_as(2.0, &[]))?.equal(1.0)?;
            let signed = size.neg()?.or_else(&is_odd.and(x.lt(0.0)?)?, &size)?;
            let factorial = rint(&size)?.or_else(&x.ge(0.0)?, f64::NAN)?;
            factorial.or_else(&whole.equal(x)?, signed)
        };
        with_slope("gamma", x, value, |x, y| digamma(x)?.mul(y))
    }

    fn digamma(x: &Tensor) -> Tensor {
        with_slope("digamma", x, |x| polygamma(x, 0), |x, _| x.widened(|x| polygamma(x, 1)))
    }
}
