//! Activation functions, softmax and dropout.

use super::{Operator, one, several, unary};
use crate::arranging::{Arranging, counting, product};
use crate::call::Call;
use gradbook_core::{DType, Result, Scalar, Tensor, bail, ops};
use std::f64::consts::FRAC_2_PI;

pub const OPERATORS: &[Operator] = &[
    unary("Relu", ops::relu),
    unary("Sigmoid", ops::sigmoid),
    unary("Tanh", ops::tanh),
    unary("Softplus", ops::softplus),
    unary("Softsign", ops::softsign),
    unary("Mish", |x| x.mul(ops::tanh(&ops::softplus(x)?)?)),
    unary("HardSwish", |x| x.mul(by_name("HardSigmoid", x, Some(1.0 / 6.0), None)?)),
    one("LeakyRelu", "alpha", |call| by_attributes("LeakyRelu", call)),
    one("ThresholdedRelu", "alpha", |call| by_attributes("ThresholdedRelu", call)),
    one("HardSigmoid", "alpha beta", |call| by_attributes("HardSigmoid", call)),
    one("Elu", "alpha", |call| by_attributes("Elu", call)),
    one("Celu", "alpha", |call| {
        ops::elu(&call.tensor(0)?.div(call.float("alpha", 1.0))?, 1.0)?.mul(call.float("alpha", 1.0))
    }),
    one("Selu", "alpha gamma", |call| {
        ops::elu(&call.tensor(0)?, call.float("alpha", 1.673_263_192_176_819))?
            .mul(call.float("gamma", 1.050_701_022_148_132))
    }),
    one("PRelu", "", |call| {
        let (x, slope) = (call.tensor(0)?, call.tensor(1)?);
        // Before version 7, a list had a slope for each channel.
        let trailing = if call.run.opset < 7 && slope.rank() == 1 { x.rank().saturating_sub(2) } else { 0 };
        x.mul(slope.trailed(trailing)?)?.or_else(&x.lt(0.0)?, &x)
    }),
    one("Shrink", "bias lambd", |call| {
        let x = call.tensor(0)?;
        x.sub(ops::sign(&x)?.mul(call.float("bias", 0.0))?)?.or_else(&x.abs()?.gt(call.float("lambd", 0.5))?, 0.0)
    }),
    one("Gelu", "approximate", gelu),
    one("GeGLU", "approximate", |call| gelu(call)?.mul(call.tensor(1)?)),
    one("Swish", "alpha", swish),
    one("SwiGLU", "alpha", |call| swish(call)?.mul(call.tensor(1)?)),
    one("Softmax", "axis", |call| along_lines(call, ops::softmax)),
    one("LogSoftmax", "axis", |call| along_lines(call, ops::log_softmax)),
    one("Hardmax", "axis", |call| along_lines(call, hardmax)),
    several("Dropout", "ratio seed", dropout).set_by(&[1, 2]),
];

/// The functions that a recurrent layer may name. A parameter that is not given has its default.
pub fn by_name(name: &str, x: &Tensor, alpha: Option<f64>, beta: Option<f64>) -> Result<Tensor> {
    match name {
        "Relu" => ops::relu(x),
        "Tanh" => ops::tanh(x),
        "Sigmoid" => ops::sigmoid(x),
        "Softsign" => ops::softsign(x),
        "Softplus" => ops::softplus(x),
        "LeakyRelu" => ops::leaky_relu(x, &x.scalar(Scalar::Float(alpha.unwrap_or(0.01)), x.dtype())),
        "ThresholdedRelu" => x.or_else(&x.gt(alpha.unwrap_or(1.0))?, 0.0),
        "Elu" => ops::elu(x, alpha.unwrap_or(1.0)),
        "HardSigmoid" => x.mul(alpha.unwrap_or(0.2))?.add(beta.unwrap_or(0.5))?.max(0.0)?.min(1.0),
        "Affine" => x.mul(alpha.unwrap_or(1.0))?.add(beta.unwrap_or(0.0)),
        "ScaledTanh" => ops::tanh(&x.mul(beta.unwrap_or(1.0))?)?.mul(alpha.unwrap_or(1.0)),
        _ => bail!(Unsupported, "the activation {name:?} is not supported"),
    }
}

fn by_attributes(name: &str, call: &Call) -> Result<Tensor> {
    let [alpha, beta] = ["alpha", "beta"].map(|name| Some(call.numbers(name)?.first()?.to_f64()));
    by_name(name, &call.tensor(0)?, alpha, beta)
}

fn gelu(call: &Call) -> Result<Tensor> {
    let x = call.tensor(0)?;
    if call.choice("approximate", &["none", "tanh"])? == "none" {
        return ops::gelu(&x);
    }
    let inner = x.square()?.mul(0.044715)?.add(1.0)?.mul(&x)?.mul(2.0 * FRAC_2_PI.sqrt())?;
    // Half of one more than a tanh is a sigmoid.
    ops::sigmoid(&inner)?.mul(x)
}

fn swish(call: &Call) -> Result<Tensor> {
    let x = call.tensor(0)?;
    ops::sigmoid(&x.mul(call.float("alpha", 1.0))?)?.mul(x)
}

/// Before version 13, a line was all the axes from `axis` on.
fn along_lines(call: &Call, work: fn(&Tensor, i64) -> Result<Tensor>) -> Result<Tensor> {
    let x = call.tensor(0)?;
    let (axis, sizes) = (call.axis(if call.run.opset < 13 { 1 } else { -1 }, x.rank())?, x.sizes());
    if call.run.opset >= 13 || axis + 1 == x.rank() {
        return work(&x, axis as i64);
    }
    work(&x.shaped(&[product(&sizes[..axis]), product(&sizes[axis..])])?, 1)?.shaped(&sizes)
}

fn hardmax(x: &Tensor, axis: i64) -> Result<Tensor> {
    let positions = counting(x.sizes()[axis as usize], x.rank() - 1 - axis as usize, x.device())?;
    ops::argmax(x, Some(axis), true)?.equal(positions)?.cast(x.dtype())
}

fn dropout(call: &Call) -> Result<Vec<Tensor>> {
    let x = call.tensor(0)?;
    let is_on = call.run.training || call.number(2, "training_mode")?.is_some_and(|mode| mode.to_i64() != 0);
    if !is_on {
        return Ok(vec![x.clone(), x.full_like(1.0).cast(DType::Bool)?]);
    }
    let scales = ops::dropout(&x.full_like(1.0), call.number(1, "ratio")?.map_or(0.5, Scalar::to_f64), &[])?;
    Ok(vec![x.mul(&scales)?, scales.cast(DType::Bool)?])
}
