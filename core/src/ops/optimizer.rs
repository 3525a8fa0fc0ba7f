//! Optimizer updates. Each gives the new weight, and then its new states in the order of its parameters.
//!
//! All start from the gradient times `rescale`, clipped to `clip` either way, and use `decay` as weight decay.

use super::registry::operators;
use crate::{Result, Tensor};

pub(super) fn clipped(grad: Tensor, clip: Option<f64>) -> Result<Tensor> {
    match clip {
        Some(limit) => grad.min(limit)?.max(-limit),
        None => Ok(grad),
    }
}

/// Most runs have no decay, and skipping it saves two passes over the weight's tile.
pub(super) fn decayed(grad: Tensor, weight: &Tensor, decay: f64) -> Result<Tensor> {
    if decay == 0.0 { Ok(grad) } else { grad.add(weight.mul(decay)?) }
}

/// `old`, moved towards `new` by `1 - keep`.
pub(super) fn average(old: &Tensor, new: &Tensor, keep: f64) -> Result<Tensor> {
    old.mul(keep)?.add(new.mul(1.0 - keep)?)
}

operators! {
    fn sgd_update(weight: &Tensor, grad: &Tensor, rate: f64, decay: f64, rescale: f64, clip: Option<f64>) -> Vec<Tensor> {
        let step = if clip.is_none() && decay == 0.0 {
            grad.mul(rate * rescale)?
        } else {
            decayed(clipped(grad.mul(rescale)?, clip)?, weight, decay)?.mul(rate)?
        };
        Ok(vec![weight.sub(step)?])
    }

    /// With `nesterov`, it looks one step of the velocity ahead.
    fn momentum_update(
        weight: &Tensor,
        grad: &Tensor,
        velocity: &Tensor,
        rate: f64,
        decay: f64,
        rescale: f64,
        clip: Option<f64>,
        momentum: f64,
        nesterov: bool,
    ) -> Vec<Tensor> {
        let step = decayed(clipped(grad.mul(rescale)?, clip)?, weight, decay)?.mul(rate)?;
        let velocity = velocity.mul(momentum)?.sub(&step)?;
        let change = if nesterov { velocity.mul(momentum)?.sub(step)? } else { velocity.clone() };
        Ok(vec![weight.add(change)?, velocity])
    }

    /// `count` numbers the updates from 1. The decay is added before clipping.
    fn adam_update(
        weight: &Tensor,
        grad: &Tensor,
        mean: &Tensor,
        square: &Tensor,
        rate: f64,
        decay: f64,
        rescale: f64,
        clip: Option<f64>,
        beta1: f64,
        beta2: f64,
        epsilon: f64,
        count: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(decayed(grad.mul(rescale)?, weight, decay)?, clip)?;
        let (mean, square) = (average(mean, &grad, beta1)?, average(square, &grad.square()?, beta2)?);
        let unbiased = rate * (1.0 - beta2.powf(count)).sqrt() / (1.0 - beta1.powf(count));
        Ok(vec![weight.sub(mean.mul(unbiased)?.div(square.sqrt()?.add(epsilon)?)?)?, mean, square])
    }

    fn adagrad_update(
        weight: &Tensor,
        grad: &Tensor,
        history: &Tensor,
        rate: f64,
        decay: f64,
        rescale: f64,
        clip: Option<f64>,
        epsilon: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(grad.mul(rescale)?, clip)?;
        let history = history.add(grad.square()?)?;
        let step = decayed(grad.div(history.add(epsilon)?.sqrt()?)?, weight, decay)?.mul(rate)?;
        Ok(vec![weight.sub(step)?, history])
    }

    /// The decay is added before clipping.
    fn rmsprop_update(
        weight: &Tensor,
        grad: &Tensor,
        square: &Tensor,
        rate: f64,
        decay: f64,
        rescale: f64,
        clip: Option<f64>,
        keep: f64,
        epsilon: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(decayed(grad.mul(rescale)?, weight, decay)?, clip)?;
        let square = average(square, &grad.square()?, keep)?;
        Ok(vec![weight.sub(grad.mul(rate)?.div(square.add(epsilon)?.sqrt()?)?)?, square])
    }
}
