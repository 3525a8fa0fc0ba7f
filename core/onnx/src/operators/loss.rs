//! Classification losses.

use super::{Operator, one, several};
use crate::call::Call;
use gradbook_core::{DType, Result, Scalar, Tensor, ops};

pub const OPERATORS: &[Operator] = &[
    one("NegativeLogLikelihoodLoss", "ignore_index reduction", |call| likelihood_loss(call, &call.tensor(0)?)),
    several("SoftmaxCrossEntropyLoss", "ignore_index reduction", |call| {
        let log_chances = ops::log_softmax(&call.tensor(0)?, 1)?;
        Ok(vec![likelihood_loss(call, &log_chances)?, log_chances])
    }),
];

fn likelihood_loss(call: &Call, log_chances: &Tensor) -> Result<Tensor> {
    let labels = call.tensor(1)?.cast(DType::I64)?;
    let picked = ops::pick(log_chances, &labels, 1, false, "clip")?;
    let mut weights = match call.optional_tensor(2)? {
        Some(of_classes) => ops::take(&of_classes, &labels, 0, "clip")?,
        None => picked.full_like(1.0),
    };
    let mut losses = picked.mul(&weights)?.neg()?;
    if let Some(ignored) = call.optional_int("ignore_index") {
        let counts = ops::not_equal(&labels, &labels.scalar(Scalar::Int(ignored), DType::I64))?;
        (losses, weights) = (losses.or_else(&counts, 0.0)?, weights.or_else(&counts, 0.0)?);
    }
    match call.choice("reduction", &["mean", "sum", "none"])? {
        "mean" => ops::sum(&losses, None, false)?.div(ops::sum(&weights, None, false)?),
        "sum" => ops::sum(&losses, None, false),
        _ => Ok(losses),
    }
}
