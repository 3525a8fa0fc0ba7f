//! Losses, for each element or line. Weighting and averaging are left to the caller.

use super::activation::peak;
use super::registry::operators;
use crate::{Tensor, shape};

operators! {
    /// Minus the log-softmax of `logits` at each label, with `axis` kept as size 1. Labels are clipped to it.
    fn softmax_cross_entropy(logits: &Tensor, labels: &Tensor, axis: i64) -> Tensor {
        const NAME: &str = "softmax_cross_entropy";
        let line = shape::axis(NAME, axis, logits.rank())?;
        logits.widened(|logits| {
            let peak = peak(NAME, logits, line)?;
            let total = logits.sub(&peak)?.exp()?.sum_over(&[line])?;
            total.log()?.sub(super::pick(logits, labels, axis, true, "clip")?.sub(peak)?)
        })
    }

    /// The cross-entropy of `sigmoid(logits)` with targets from 0 to 1. `positive_weight` scales the targets' term.
    fn sigmoid_cross_entropy(logits: &Tensor, targets: &Tensor, positive_weight: Option<&Tensor>) -> Tensor {
        let positive = positive_weight.map_or_else(|| Ok(targets.clone()), |weight| targets.mul(weight))?;
        let negative = super::softplus(logits)?.mul(targets.sub_from(1.0)?)?;
        super::softplus(&logits.neg()?)?.mul(positive)?.add(negative)
    }

    /// Quadratic within `rho` of the target, and linear beyond.
    fn huber(predictions: &Tensor, targets: &Tensor, rho: f64) -> Tensor {
        let distance = predictions.sub(targets)?.abs()?;
        distance.sub(0.5 * rho)?.or_else(&distance.gt(rho)?, distance.square()?.mul(0.5 / rho)?)
    }
}
