//! Normalization layers.

use super::registry::operators;
use crate::autograd::Keep;
use crate::shape::{self, Shape, Tuple};
use crate::{DType, Result, Tensor, ensure};

/// Scales `x` to mean 0 and variance 1 over the sorted `axes`, and also returns that mean and variance.
fn standardized(x: &Tensor, axes: &[usize], epsilon: f64) -> Result<[Tensor; 3]> {
    let moments = move |x: &Tensor, axes: &[usize]| -> Result<[Tensor; 4]> {
        let mean = x.mean_over(axes)?;
        let variance = x.sub(&mean)?.square()?.mean_over(axes)?;
        let scale = super::reciprocal(&variance.add(epsilon)?.sqrt()?)?;
        // Subtracting again is cheaper than storing the difference.
        Ok([x.sub(&mean)?.mul(&scale)?, mean, variance, scale])
    };
    let [y, mean, variance, scale] = moments(&x.detach(), axes)?;
    let axes = Shape::from_slice(axes);
    let y = y.traced(&[x], Keep::Everything, move |step, _| {
        // The saved scale is off the tape, so a pass that is itself recorded derives it again.
        let scale = if step.input(0).is_tracked() { moments(step.input(0), &axes)?[3].clone() } else { scale.clone() };
        let (grad, y) = (&step.grad, step.output());
        let (shift, tilt) = (grad.mean_over(&axes)?, grad.mul(y)?.mean_over(&axes)?);
        grad.sub(shift)?.sub(y.mul(tilt)?)?.mul(scale)
    });
    Ok([y, mean, variance])
}

/// A vector of one value for each position on `axis`, shaped and cast to broadcast with `x`.
fn along(name: &str, what: &str, vector: &Tensor, x: &Tensor, axis: usize) -> Result<Tensor> {
    let size = x.shape()[axis];
    ensure!(vector.shape() == [size], Value, "{name}: {what} has shape {}, but axis {axis} has size {size}", Tuple(vector.shape()));
    let mut shape = Shape::from_elem(1, x.rank() - axis);
    shape[0] = size;
    vector.cast(x.dtype())?.reshape(&shape)
}

fn affine(name: &str, y: &Tensor, gamma: &Tensor, beta: &Tensor, axis: usize) -> Result<Tensor> {
    y.mul(along(name, "gamma", gamma, y, axis)?)?.add(along(name, "beta", beta, y, axis)?)
}

operators! {
    fn layer_norm(x: &Tensor, gamma: &Tensor, beta: &Tensor, axis: i64, epsilon: f64) -> Tensor {
        x.check_float("layer_norm")?;
        let axis = shape::axis("layer_norm", axis, x.rank())?;
        x.widened(|x| affine("layer_norm", &standardized(x, &[axis], epsilon)?[0], gamma, beta, axis))
    }

    /// Normalizes each position on `axis` by the batch's statistics. It gives the result, and the running mean
    /// and variance moved towards the batch's by `1 - momentum`.
    fn batch_norm(
        x: &Tensor,
        gamma: &Tensor,
        beta: &Tensor,
        running_mean: &Tensor,
        running_variance: &Tensor,
        axis: i64,
        epsilon: f64,
        momentum: f64,
    ) -> Vec<Tensor> {
        x.check_float("batch_norm")?;
        let axis = shape::axis("batch_norm", axis, x.rank())?;
        let others: Shape = (0..x.rank()).filter(|&other| other != axis).collect();
        let wide = x.cast(x.dtype().max(DType::F32))?;
        let [y, mean, variance] = standardized(&wide, &others, epsilon)?;
        let moved = |what, running: &Tensor, batch: Tensor| {
            let old = along("batch_norm", what, &running.detach(), &wide, axis)?;
            old.mul(momentum)?.add(batch.mul(1.0 - momentum)?)?.reshape(running.shape())?.cast(running.dtype())
        };
        Ok(vec![
            affine("batch_norm", &y, gamma, beta, axis)?.cast(x.dtype())?,
            moved("the running mean", running_mean, mean)?,
            moved("the running variance", running_variance, variance)?,
        ])
    }

    /// Normalizes each position on `axis` by the given statistics.
    fn batch_norm_inference(
        x: &Tensor,
        gamma: &Tensor,
        beta: &Tensor,
        mean: &Tensor,
        variance: &Tensor,
        axis: i64,
        epsilon: f64,
    ) -> Tensor {
        const NAME: &str = "batch_norm";
        x.check_float(NAME)?;
        let axis = shape::axis(NAME, axis, x.rank())?;
        x.widened(|x| {
            let scale = super::reciprocal(&along(NAME, "the variance", variance, x, axis)?.add(epsilon)?.sqrt()?)?;
            affine(NAME, &x.sub(along(NAME, "the mean", mean, x, axis)?)?.mul(scale)?, gamma, beta, axis)
        })
    }
}
