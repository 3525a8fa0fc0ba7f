//! Activation functions, softmax and dropout.

use super::registry::operators;
use crate::autograd::Keep;
use crate::{Result, Tensor, ensure, shape};
use gradbook_kernels::ir::ReduceOp;
use std::f64::consts::FRAC_1_SQRT_2;

/// The greatest of each line along `axis`. Softmax does not change under a shift, so it needs no gradient.
pub(super) fn peak(name: &str, x: &Tensor, axis: usize) -> Result<Tensor> {
    x.check_float(name)?;
    if x.is_empty() { Ok(x.full_as(0.0, &[])) } else { x.detach().extreme_over(name, ReduceOp::Max, &[axis]) }
}

operators! {
    /// Its gradient at zero is zero.
    fn relu(x: &Tensor) -> Tensor {
        Ok(x.detach().max(0.0)?.traced(&[x], Keep::Output, |step, _| step.grad.or_else(&step.output().gt(0.0)?, 0.0)))
    }

    fn leaky_relu(x: &Tensor, slope: &Tensor) -> Tensor {
        x.check_float("leaky_relu")?;
        x.or_else(&x.gt(0.0)?, x.mul(slope)?)
    }

    fn elu(x: &Tensor, alpha: f64) -> Tensor {
        x.or_else(&x.gt(0.0)?, super::expm1(&x.min(0.0)?)?.mul(alpha)?)
    }

    fn gelu(x: &Tensor) -> Tensor {
        super::erf(&x.mul(FRAC_1_SQRT_2)?)?.add(1.0)?.mul(0.5)?.mul(x)
    }

    /// `log(1 + exp(x))`, without overflow.
    fn softplus(x: &Tensor) -> Tensor {
        let plain = x.detach();
        let y = super::log1p(&plain.abs()?.neg()?.exp()?)?.add(plain.max(0.0)?)?;
        Ok(y.traced(&[x], Keep::Inputs, |step, _| super::sigmoid(step.input(0))?.mul(&step.grad)))
    }

    fn softsign(x: &Tensor) -> Tensor {
        x.check_float("softsign")?;
        x.div(x.abs()?.add(1.0)?)
    }

    fn softmax(x: &Tensor, axis: i64) -> Tensor {
        let axis = shape::axis("softmax", axis, x.rank())?;
        x.widened(|x| {
            let weights = x.detach().sub(peak("softmax", x, axis)?)?.exp()?;
            Ok(weights.div(weights.sum_over(&[axis])?)?.traced(&[x], Keep::Output, move |step, _| {
                step.grad.sub(step.grad.mul(step.output())?.sum_over(&[axis])?)?.mul(step.output())
            }))
        })
    }

    fn log_softmax(x: &Tensor, axis: i64) -> Tensor {
        let axis = shape::axis("log_softmax", axis, x.rank())?;
        x.widened(|x| {
            let shifted = x.detach().sub(peak("log_softmax", x, axis)?)?;
            Ok(shifted.sub(shifted.exp()?.sum_over(&[axis])?.log()?)?.traced(&[x], Keep::Output, move |step, _| {
                step.grad.sub(step.output().exp()?.mul(step.grad.sum_over(&[axis])?)?)
            }))
        })
    }

    /// Zeroes each element with probability `rate`, and scales the rest up. One draw serves all of `shared_axes`.
    fn dropout(x: &Tensor, rate: f64, shared_axes: &[i64]) -> Tensor {
        x.check_float("dropout")?;
        ensure!((0.0..=1.0).contains(&rate), Value, "dropout: the rate must be from 0 to 1, not {rate}");
        let mut shape = shape::Shape::from_slice(x.shape());
        shape::axes("dropout", shared_axes, x.rank())?.iter().for_each(|&axis| shape[axis] = 1);
        let kept = crate::random::unit(&shape, x.device)?.ge(rate)?;
        x.mul(if rate < 1.0 { 1.0 / (1.0 - rate) } else { 0.0 })?.or_else(&kept, 0.0)
    }
}
