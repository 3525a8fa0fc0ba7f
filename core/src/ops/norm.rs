//! Normalization layers.

use super::registry::operators;
use crate::autograd::Keep;
use crate::shape::{self, Shape, Tuple};
use crate::{DType, Result, Tensor, ensure};

/// The mean and variance over the sorted `axes`.
///
/// The innermost run of them is measured first, and those moments are then pooled, so that both passes over a run
/// find it in cache.
fn moments(x: &Tensor, axes: &[usize]) -> Result<[Tensor; 2]> {
    let inner = axes.chunk_by(|a, b| a + 1 == *b).next_back().unwrap_or_default();
    let outer = &axes[..axes.len() - inner.len()];
    let means = x.mean_over(inner)?;
    let variances = x.sub(&means)?.square()?.mean_over(inner)?;
    if outer.is_empty() {
        return Ok([means, variances]);
    }
    let mean = means.mean_over(outer)?;
    let variance = means.sub(&mean)?.square()?.add(variances)?.mean_over(outer)?;
    Ok([mean, variance])
}

/// What standardizes an array over some axes.
#[derive(Clone)]
struct Statistics {
    axes: Shape,
    epsilon: f64,
    mean: Tensor,
    variance: Tensor,
}

impl Statistics {
    fn of(x: &Tensor, axes: &[usize], epsilon: f64) -> Result<Self> {
        let [mean, variance] = moments(x, axes)?;
        Ok(Self { axes: Shape::from_slice(axes), epsilon, mean, variance })
    }

    /// The saved statistics are off the tape, so a backward pass that is itself recorded derives them again.
    fn for_gradient(&self, x: &Tensor) -> Result<Self> {
        if x.is_tracked() { Self::of(x, &self.axes, self.epsilon) } else { Ok(self.clone()) }
    }

    /// One over the standard deviation, in the shape of `x`. Kernels compute it in passing, once for each line.
    fn scale(&self, x: &Tensor) -> Result<Tensor> {
        super::reciprocal(&self.variance.broadcast(x.shape())?.add(self.epsilon)?.sqrt()?)
    }

    /// Computing this again is cheaper than storing it.
    fn standardized(&self, x: &Tensor) -> Result<Tensor> {
        x.sub(&self.mean)?.mul(self.scale(x)?)
    }
}

/// Scales `x` to mean 0 and variance 1 over the sorted `axes`, and then by `gamma` and `beta`, which broadcast.
fn normalized(x: &Tensor, gamma: &Tensor, beta: &Tensor, axes: &[usize], epsilon: f64) -> Result<(Tensor, Statistics)> {
    let statistics = Statistics::of(&x.detach(), axes, epsilon)?;
    let y = statistics.standardized(&x.detach())?.mul(gamma.detach())?.add(beta.detach())?;
    let (saved, share) = (statistics.clone(), statistics.mean.len() as f64 / x.len() as f64);
    // Where gamma is the same all along the axes, the sums for its gradient serve that of `x` too.
    let first_axis = x.rank() - gamma.rank();
    let is_uniform = axes.iter().all(|&axis| axis < first_axis || gamma.shape()[axis - first_axis] == 1);
    let y = y.traced(&[x, gamma, beta], Keep::Inputs, move |step, input| {
        let (grad, x, gamma) = (&step.grad, step.input(0), step.input(1));
        let statistics = saved.for_gradient(x)?;
        let (axes, unit) = (&statistics.axes, || statistics.standardized(x));
        let sums_of = |grad: &Tensor| Ok(vec![grad.sum_over(axes)?, grad.mul(unit()?)?.sum_over(axes)?]);
        let without_trends = |grad: &Tensor, sums: &[Tensor]| {
            let trend = |sum: &Tensor| sum.broadcast(x.shape())?.mul(share);
            grad.sub(trend(&sums[0])?)?.sub(unit()?.mul(trend(&sums[1])?)?)
        };
        match (input, is_uniform) {
            (0, true) => without_trends(grad, step.shared(|| sums_of(grad))?)?.mul(statistics.scale(x)?.mul(gamma)?),
            (0, false) => {
                let sums = sums_of(&grad.mul(gamma)?)?;
                without_trends(&grad.mul(gamma)?, &sums)?.mul(statistics.scale(x)?)
            }
            (_, true) => Ok(step.shared(|| sums_of(grad))?[2 - input].clone()),
            (1, false) => grad.mul(unit()?),
            (_, false) => Ok(grad.clone()),
        }
    });
    Ok((y, statistics))
}

/// A vector of one value for each position on `axis`, shaped and cast to broadcast with `x`.
fn along(name: &str, what: &str, vector: &Tensor, x: &Tensor, axis: usize) -> Result<Tensor> {
    let size = x.shape()[axis];
    ensure!(
        vector.shape() == [size],
        Value,
        "{name}: {what} has shape {}, but axis {axis} has size {size}",
        Tuple(vector.shape())
    );
    let mut shape = Shape::from_elem(1, x.rank() - axis);
    shape[0] = size;
    vector.cast(x.dtype())?.reshape(&shape)
}

/// The sizes of the batch, the channels, and all other axes together.
fn items_and_channels(name: &str, x: &Tensor) -> Result<[usize; 3]> {
    ensure!(x.rank() >= 2, Value, "{name}: needs a batch and channels, not shape {}", Tuple(x.shape()));
    Ok(shape::around(x.shape(), 1..2))
}

operators! {
    fn layer_norm(x: &Tensor, gamma: &Tensor, beta: &Tensor, axis: i64, epsilon: f64) -> Tensor {
        x.check_float("layer_norm")?;
        let axis = shape::axis("layer_norm", axis, x.rank())?;
        x.widened(|x| {
            let (gamma, beta) = (along("layer_norm", "gamma", gamma, x, axis)?, along("layer_norm", "beta", beta, x, axis)?);
            Ok(normalized(x, &gamma, &beta, &[axis], epsilon)?.0)
        })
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
        let (gamma, beta) = (along("batch_norm", "gamma", gamma, &wide, axis)?, along("batch_norm", "beta", beta, &wide, axis)?);
        let (y, Statistics { mean, variance, .. }) = normalized(&wide, &gamma, &beta, &others, epsilon)?;
        let moved = |what, running: &Tensor, batch: Tensor| {
            let old = along("batch_norm", what, &running.detach(), &wide, axis)?;
            old.mul(momentum)?.add(batch.mul(1.0 - momentum)?)?.reshape(running.shape())?.cast(running.dtype())
        };
        Ok(vec![
            y.cast(x.dtype())?,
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
            let centered = x.sub(along(NAME, "the mean", mean, x, axis)?)?;
            centered.mul(scale.mul(along(NAME, "gamma", gamma, x, axis)?)?)?.add(along(NAME, "beta", beta, x, axis)?)
        })
    }

    /// Normalizes each of `groups` runs of channels in each item of `[batch, channels, ..]`. `gamma` and `beta` have
    /// one value for each channel, or for each group.
    fn group_norm(x: &Tensor, gamma: &Tensor, beta: &Tensor, groups: i64, epsilon: f64) -> Tensor {
        const NAME: &str = "group_norm";
        x.check_float(NAME)?;
        let ([batch, channels, rest], groups) = (items_and_channels(NAME, x)?, shape::size(NAME, "groups", groups)?);
        ensure!(groups > 0 && channels % groups == 0, Value, "{NAME}: {channels} channels do not divide into {groups} groups");
        x.widened(|x| {
            // Axis 2 counts the channels within a group.
            let grouped = x.reshape(&[batch, groups, channels / groups, rest])?;
            let spread = |what, vector: &Tensor| {
                let fits = vector.shape() == gamma.shape() && (vector.shape() == [groups] || vector.shape() == [channels]);
                ensure!(fits, Value, "{NAME}: {what} has shape {}, for {channels} channels in {groups} groups", Tuple(vector.shape()));
                vector.cast(x.dtype())?.reshape(&[groups, vector.len() / groups, 1])
            };
            normalized(&grouped, &spread("gamma", gamma)?, &spread("beta", beta)?, &[2, 3], epsilon)?.0.reshape(x.shape())
        })
    }

    /// Divides by `(offset + alpha * mean) ^ beta`, where the mean is of the squares in `size` channels around.
    fn local_response_norm(x: &Tensor, size: i64, alpha: f64, beta: f64, offset: f64) -> Tensor {
        const NAME: &str = "local_response_norm";
        let [batch, channels, rest] = items_and_channels(NAME, x)?;
        ensure!(size % 2 == 1, Value, "{NAME}: the size must be odd, not {size}");
        x.widened(|x| {
            let squares = x.square()?.reshape(&[batch, 1, channels, rest])?;
            let mean = super::pooling(&squares, "average_with_padding", &[size, 1], &[1, 1], &[size / 2, 0], false)?;
            mean.reshape(x.shape())?.mul(alpha)?.add(offset)?.pow(-beta)?.mul(x)
        })
    }
}
