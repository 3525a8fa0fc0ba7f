//! The less common optimizers' updates, with the conventions of [`super::optimizer`].

use super::optimizer::{average, clipped, decayed};
use super::registry::operators;
use crate::{Result, Tensor};

fn norm(x: &Tensor) -> Result<Tensor> {
    super::l2_norm(x, None, false)
}

/// `ratio` where both norms are positive, and else 1.
fn trust(ratio: Tensor, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    ratio.or_else(&a.gt(0.0)?.and(b.gt(0.0)?)?, 1.0)
}

operators! {
    /// Divides by the gradient's running deviation, and adds momentum. The decay is added before clipping.
    fn centered_rmsprop_update(
        weight: &Tensor, grad: &Tensor, square: &Tensor, mean: &Tensor, velocity: &Tensor,
        rate: f64, decay: f64, rescale: f64, clip: Option<f64>,
        keep: f64, epsilon: f64, momentum: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(decayed(grad.mul(rescale)?, weight, decay)?, clip)?;
        let (square, mean) = (average(square, &grad.square()?, keep)?, average(mean, &grad, keep)?);
        let deviation = square.sub(mean.square()?)?.max(0.0)?.add(epsilon)?.sqrt()?;
        let velocity = velocity.mul(momentum)?.sub(grad.mul(rate)?.div(deviation)?)?;
        Ok(vec![weight.add(&velocity)?, square, mean, velocity])
    }

    fn adadelta_update(
        weight: &Tensor, grad: &Tensor, square: &Tensor, step_square: &Tensor,
        decay: f64, rescale: f64, clip: Option<f64>,
        keep: f64, epsilon: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(grad.mul(rescale)?, clip)?;
        let square = average(square, &grad.square()?, keep)?;
        let step = step_square.add(epsilon)?.div(square.add(epsilon)?)?.sqrt()?.mul(grad)?;
        let step_square = average(step_square, &step.square()?, keep)?;
        Ok(vec![weight.sub(decayed(step, weight, decay)?)?, square, step_square])
    }

    /// The decay is added before clipping. An element that has had no gradient stays.
    fn adamax_update(
        weight: &Tensor, grad: &Tensor, mean: &Tensor, peak: &Tensor,
        rate: f64, decay: f64, rescale: f64, clip: Option<f64>,
        beta1: f64, beta2: f64, epsilon: f64, count: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(decayed(grad.mul(rescale)?, weight, decay)?, clip)?;
        let (mean, peak) = (average(mean, &grad, beta1)?, peak.mul(beta2)?.max(grad.abs()?)?);
        let divisor = peak.full_as(1.0, &[]).or_else(&peak.equal(0.0)?, peak.add(epsilon)?)?;
        Ok(vec![weight.sub(mean.mul(rate / (1.0 - beta1.powf(count)))?.div(divisor)?)?, mean, peak])
    }

    /// `momentum` and `next_momentum` are the schedule's, and `product` is that of all its values so far.
    /// The decay is added before clipping.
    fn nadam_update(
        weight: &Tensor, grad: &Tensor, mean: &Tensor, square: &Tensor,
        rate: f64, decay: f64, rescale: f64, clip: Option<f64>,
        beta1: f64, beta2: f64, epsilon: f64, count: f64,
        momentum: f64, next_momentum: f64, product: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(decayed(grad.mul(rescale)?, weight, decay)?, clip)?;
        let (mean, square) = (average(mean, &grad, beta1)?, average(square, &grad.square()?, beta2)?);
        let ahead = mean.mul(rate * next_momentum / (1.0 - product * next_momentum))?;
        let step = grad.mul(rate * (1.0 - momentum) / (1.0 - product))?.add(ahead)?;
        let scale = square.div(1.0 - beta2.powf(count))?.sqrt()?.add(epsilon)?;
        Ok(vec![weight.sub(step.div(scale)?)?, mean, square])
    }

    /// Adam's step, scaled to the weight's norm, which counts as within `least` and `most`.
    fn lamb_update(
        weight: &Tensor, grad: &Tensor, mean: &Tensor, square: &Tensor,
        rate: f64, decay: f64, rescale: f64, clip: Option<f64>,
        beta1: f64, beta2: f64, epsilon: f64, count: f64,
        unbias: bool, least: Option<f64>, most: Option<f64>,
    ) -> Vec<Tensor> {
        let grad = clipped(grad.mul(rescale)?, clip)?;
        let (mean, square) = (average(mean, &grad, beta1)?, average(square, &grad.square()?, beta2)?);
        let share = |beta: f64| if unbias { 1.0 - beta.powf(count) } else { 1.0 };
        let step = decayed(mean.div(share(beta1))?.div(square.div(share(beta2))?.sqrt()?.add(epsilon)?)?, weight, decay)?;
        let size = norm(weight)?.max(least.unwrap_or(0.0))?;
        let (size, length) = (most.map_or_else(|| Ok(size.clone()), |most| size.min(most))?, norm(&step)?);
        Ok(vec![weight.sub(step.mul(trust(size.div(&length)?, &size, &length)?.mul(rate)?)?)?, mean, square])
    }

    /// The gradient with its decay, scaled by LARS's local rate. It is for another update to take as it is.
    fn lars_gradient(weight: &Tensor, grad: &Tensor, decay: f64, rescale: f64, clip: Option<f64>, eta: f64, epsilon: f64) -> Tensor {
        let grad = grad.mul(rescale)?;
        let (size, length) = (norm(weight)?, norm(&grad)?);
        let ratio = size.mul(eta)?.div(decayed(length.add(epsilon)?, &size, decay)?)?;
        decayed(clipped(grad, clip)?, weight, decay)?.mul(trust(ratio, &size, &length)?)
    }

    /// The decay is added before clipping.
    fn ftml_update(
        weight: &Tensor, grad: &Tensor, scale: &Tensor, square: &Tensor, total: &Tensor,
        rate: f64, decay: f64, rescale: f64, clip: Option<f64>,
        beta1: f64, beta2: f64, epsilon: f64, count: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(decayed(grad.mul(rescale)?, weight, decay)?, clip)?;
        let square = average(square, &grad.square()?, beta2)?;
        let new_scale = square.div(1.0 - beta2.powf(count))?.sqrt()?.add(epsilon)?.mul((1.0 - beta1.powf(count)) / rate)?;
        let total = average(total, &grad, beta1)?.sub(new_scale.sub(scale.mul(beta1)?)?.mul(weight)?)?;
        Ok(vec![total.neg()?.div(&new_scale)?, new_scale, square, total])
    }

    fn ftrl_update(
        weight: &Tensor, grad: &Tensor, total: &Tensor, history: &Tensor,
        rate: f64, decay: f64, rescale: f64, clip: Option<f64>,
        l1: f64, beta: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(grad.mul(rescale)?, clip)?;
        let new_history = history.add(grad.square()?)?;
        let root = new_history.sqrt()?;
        let total = total.add(grad)?.sub(root.sub(history.sqrt()?)?.mul(weight)?.div(rate)?)?;
        let shrunk = super::sign(&total)?.mul(l1)?.sub(&total)?.div(root.add(beta)?.div(rate)?.add(decay)?)?;
        Ok(vec![shrunk.or_else(&total.abs()?.gt(l1)?, 0.0)?, total, new_history])
    }

    /// Steps by the sign of the velocity, or with none of the gradient. `shrink` is a decay outside the sign.
    fn signum_update(
        weight: &Tensor, grad: &Tensor, velocity: Option<&Tensor>,
        rate: f64, decay: f64, rescale: f64, clip: Option<f64>,
        momentum: f64, shrink: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(grad.mul(rescale)?, clip)?;
        let moved = |shrink: f64, direction: &Tensor| weight.mul(1.0 - rate * shrink)?.add(super::sign(direction)?.mul(rate)?);
        let Some(velocity) = velocity else { return Ok(vec![moved(shrink + decay, &grad.neg()?)?]) };
        let velocity = average(velocity, &decayed(grad, weight, decay)?.neg()?, momentum)?;
        Ok(vec![moved(shrink, &velocity)?, velocity])
    }

    /// Corrects the gradient, by `strength`, for the weight's change since `previous`.
    fn dcasgd_update(
        weight: &Tensor, grad: &Tensor, previous: &Tensor, velocity: Option<&Tensor>,
        rate: f64, decay: f64, rescale: f64, clip: Option<f64>,
        momentum: f64, strength: f64,
    ) -> Vec<Tensor> {
        let grad = clipped(grad.mul(rescale)?, clip)?;
        let corrected = grad.square()?.mul(weight.sub(previous)?)?.mul(strength)?.add(grad)?;
        let step = decayed(corrected, weight, decay)?.mul(rate)?;
        let Some(velocity) = velocity else { return Ok(vec![weight.sub(step)?, weight.clone()]) };
        let velocity = velocity.mul(momentum)?.sub(step)?;
        Ok(vec![weight.add(&velocity)?, weight.clone(), velocity])
    }

    /// Half a step of descent, plus normal noise whose variance is the rate.
    fn langevin_update(weight: &Tensor, grad: &Tensor, rate: f64, decay: f64, rescale: f64, clip: Option<f64>) -> Vec<Tensor> {
        let moved = super::sgd_update(weight, grad, rate / 2.0, decay, rescale, clip)?.remove(0);
        let sizes: Vec<i64> = moved.shape().iter().map(|&size| size as i64).collect();
        Ok(vec![super::normal(&moved, &moved.full_as(rate.sqrt(), &[]), &sizes, moved.dtype())?])
    }
}
