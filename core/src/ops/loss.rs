//! Losses, for each element or line. Weighting and averaging are left to the caller.

use super::activation::peak;
use super::create::positions;
use super::gather::in_range;
use super::registry::operators;
use crate::autograd::Keep;
use crate::{DType, Result, Tensor, ensure, shape};

/// Whether each of the logits is the one that its line's label names.
///
/// Every step is in the logits' shape, so that all of it fuses into the kernel that reads it.
fn hits(labels: &Tensor, logits: &Tensor, line: usize) -> Result<Tensor> {
    let (shape, classes) = (logits.shape(), logits.shape()[line]);
    let mut along = shape::Shape::from_elem(1, shape.len());
    along[line] = classes;
    let labels = in_range("softmax_cross_entropy", &labels.broadcast(shape)?, classes, "clip")?;
    if classes > 1 << f32::MANTISSA_DIGITS {
        return labels.cast(DType::I64)?.equal(positions(classes, line, shape.len(), logits.device)?);
    }
    let numbers: Vec<f32> = (0..classes).map(|class| class as f32).collect();
    labels.cast(DType::F32)?.equal(Tensor::from_slice(&numbers, &along, logits.device)?)
}

operators! {
    /// Minus the log-softmax of `logits` at each label, with `axis` kept as size 1. Labels are clipped to it.
    fn softmax_cross_entropy(logits: &Tensor, labels: &Tensor, axis: i64) -> Tensor {
        const NAME: &str = "softmax_cross_entropy";
        let line = shape::axis(NAME, axis, logits.rank())?;
        logits.widened(|logits| {
            let (plain, labels) = (logits.detach(), labels.detach());
            let picked = super::pick(&plain, &labels, axis, true, "clip")?;
            let peak = peak(NAME, &plain, line)?;
            let total = plain.sub(&peak)?.exp()?.sum_over(&[line])?;
            let loss = total.log()?.sub(picked.sub(&peak)?)?;
            Ok(loss.traced(&[logits], Keep::Inputs, move |step, _| {
                let logits = step.input(0);
                // The saved sums are off the tape, so a pass that is itself recorded derives them again.
                let chances =
                    if logits.is_tracked() { super::softmax(logits, axis)? } else { logits.sub(&peak)?.exp()?.div(&total)? };
                let hits = hits(&labels.reshape(step.grad.shape())?, logits, line)?;
                chances.sub(hits.cast(logits.dtype())?)?.mul(&step.grad)
            }))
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

    /// The cross-entropy of probabilities with targets from 0 to 1. `epsilon` keeps the logarithms finite.
    fn binary_cross_entropy(chances: &Tensor, targets: &Tensor, positive_weight: Option<&Tensor>, epsilon: f64) -> Tensor {
        let positive = positive_weight.map_or_else(|| Ok(targets.clone()), |weight| targets.mul(weight))?;
        let negative = chances.sub_from(1.0)?.add(epsilon)?.log()?.mul(targets.sub_from(1.0)?)?;
        chances.add(epsilon)?.log()?.mul(positive)?.add(negative)?.neg()
    }

    /// How far the prediction falls short of `margin`, on the side that the sign, 1 or -1, gives.
    fn hinge(predictions: &Tensor, signs: &Tensor, margin: f64) -> Tensor {
        super::relu(&predictions.mul(signs)?.sub_from(margin)?)
    }

    /// The terms of the Kullback-Leibler divergence. `epsilon` keeps the logarithm of a target finite.
    fn kl_divergence(log_chances: &Tensor, targets: &Tensor, epsilon: f64) -> Tensor {
        targets.add(epsilon)?.log()?.sub(log_chances)?.mul(targets)
    }

    /// Minus the Poisson log-likelihood of `counts`. With `full` it has Stirling's estimate of the factorial's term.
    fn poisson_nll(rates: &Tensor, counts: &Tensor, are_logs: bool, full: bool, epsilon: f64) -> Tensor {
        let (rates, logs) = if are_logs { (rates.exp()?, rates.clone()) } else { (rates.clone(), rates.add(epsilon)?.log()?) };
        let loss = rates.sub(logs.mul(counts)?)?;
        if !full {
            return Ok(loss);
        }
        let n = counts.max(1.0)?;
        let stirling = n.log()?.sub(1.0)?.mul(&n)?.add(n.mul(std::f64::consts::TAU)?.log()?.mul(0.5)?)?;
        loss.add(stirling.or_else(&counts.gt(1.0)?, 0.0)?)
    }

    /// The cosine of the angle between lines along `axis`, which is dropped. The divisor is at least `epsilon`.
    fn cosine_similarity(a: &Tensor, b: &Tensor, axis: i64, epsilon: f64) -> Tensor {
        let norm = |x| super::l2_norm(x, Some(&[axis]), false);
        super::sum(&a.mul(b)?, Some(&[axis]), false)?.div(norm(a)?.mul(norm(b)?)?.max(epsilon)?)
    }

    /// `output`, as a result of `input` whose gradient is `gradient`, times what flows in only if `chained`.
    /// It serves the heads of graphs, which give a prediction and are trained by a loss.
    fn with_gradient(output: &Tensor, input: &Tensor, gradient: &Tensor, chained: bool) -> Tensor {
        input.check_matches("with_gradient", output)?;
        input.check_matches("with_gradient", gradient)?;
        ensure!(output.shape() == input.shape(), Value, "with_gradient: the output and the input differ in shape");
        let gradient = gradient.detach().broadcast(input.shape())?;
        let rule = move |grad: &Tensor| if chained { grad.mul(&gradient) } else { Ok(gradient.clone()) };
        Ok(output.detach().traced(&[input], Keep::Nothing, move |step, _| rule(&step.grad)))
    }
}
