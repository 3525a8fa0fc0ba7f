//! Connectionist temporal classification.

use super::create::positions;
use super::registry::operators;
use crate::layout::Span;
use crate::shape::Tuple;
use crate::{DType, Result, Scalar, Tensor, ensure};

/// Stands for the logarithm of zero. A true infinity would give NaN gradients.
const NEVER: f64 = -1e30;

/// `log(sum(exp(term)))`.
fn log_sum(terms: &[Tensor]) -> Result<Tensor> {
    let peak = terms.iter().try_fold(terms[0].detach(), |peak, term| peak.max(term.detach()))?;
    let total = terms.iter().try_fold(peak.full_like(0.0), |total, term| total.add(term.sub(&peak)?.exp()?))?;
    total.log()?.add(peak)
}

/// Each row moved `by` places to the right, with `fill` before it.
fn shifted(rows: &Tensor, by: usize, fill: f64) -> Result<Tensor> {
    Ok(super::pad(rows, &[0, 0, by as i64, 0], Scalar::Float(fill))?.narrow(1, Span::run(0, rows.shape()[1])))
}

operators! {
    /// Minus the log-probability of each row of `labels`, given `logits` of `[time, batch, classes]`.
    /// Where no alignment fits, the loss is infinite and has no gradient.
    fn ctc_loss(logits: &Tensor, labels: &Tensor, frames: Option<&Tensor>, label_lengths: &Tensor, blank: i64) -> Tensor {
        const NAME: &str = "ctc_loss";
        let (scores, targets) = (Tuple(logits.shape()), Tuple(labels.shape()));
        let fit = logits.rank() == 3 && labels.rank() == 2 && scores.0[1] == targets.0[0] && scores.0[0] > 0;
        ensure!(fit, Value, "{NAME}: needs (time, batch, classes) and (batch, length), not {scores} and {targets}");
        let ([time, batch, classes], device) = ([0, 1, 2].map(|axis| scores.0[axis]), logits.device);
        ensure!((0..classes as i64).contains(&blank), Value, "{NAME}: the blank {blank} is not among {classes} classes");
        let column = |lengths: &Tensor| {
            ensure!(lengths.shape() == [batch], Value, "{NAME}: a batch of {batch} cannot take lengths of shape {}", Tuple(lengths.shape()));
            lengths.detach().cast(DType::I32)?.reshape(&[batch, 1])
        };
        let (frames, last) = (frames.map(column).transpose()?, column(label_lengths)?.mul(2.0)?);
        // The states are the labels with a blank before, between and after them.
        let labels = labels.detach().cast(DType::I32)?.max(0.0)?.min(classes as f64 - 1.0)?;
        let pairs = super::stack(&[labels.full_like(blank as f64), labels], 2)?.reshape(&[batch, 2 * targets.0[1]])?;
        let states = super::pad(&pairs, &[0, 0, 0, 1], Scalar::Int(blank))?;
        let may_skip = super::not_equal(&states, &shifted(&states, 2, blank as f64)?)?;
        let numbers = positions(states.shape()[1], 1, 2, device)?.cast(DType::I32)?;
        let columns = positions(batch, 0, 2, device)?.cast(DType::I32)?.mul(classes as f64)?.add(&states)?;
        logits.widened(|logits| {
            let emitted = super::log_softmax(logits, 2)?.reshape(&[time, batch * classes])?.take(&columns, 1)?.max(NEVER)?;
            let mut paths = logits.full_as(0.0, states.shape()).or_else(&numbers.equal(0.0)?, NEVER)?;
            for step in 0..time {
                let skipping = shifted(&paths, 2, NEVER)?.or_else(&may_skip, NEVER)?;
                let arriving = log_sum(&[paths.clone(), shifted(&paths, 1, NEVER)?, skipping])?;
                let next = arriving.add(emitted.narrow(0, Span::run(step, 1)).reshape(states.shape())?)?;
                paths = frames.as_ref().map_or_else(|| Ok(next.clone()), |frames| next.or_else(&frames.gt(step as f64)?, &paths))?;
            }
            let ends = log_sum(&[paths.clone(), shifted(&paths, 1, NEVER)?])?;
            let loss = super::pick(&ends, &last, 1, false, "clip")?.neg()?;
            loss.or_else(&loss.lt(-NEVER / 2.0)?, f64::INFINITY)
        })
    }
}
