//! Constants, ranges and random numbers. Draws come from the engine's generator: ONNX leaves a `seed`'s effect open.

use super::{Operator, folding, one};
use crate::arranging::Arranging;
use crate::call::{Attribute, Call, needed};
use crate::value::{KNOWN_LIMIT, Value};
use gradbook_core::{DType, Result, Scalar, Tensor, ensure, ops};

pub const OPERATORS: &[Operator] = &[
    folding("Constant", "value value_float value_floats value_int value_ints", constant),
    folding("ConstantOfShape", "value", |call| {
        let value =
            if call.attribute("value").is_some() { constant(call)? } else { Value::scalar(Scalar::Int(0), DType::F32) };
        value.shaped(&[])?.expanded(&call.needed_list(0, "shape")?, call.device())
    })
    .set_by(&[0]),
    folding("Range", "stash_type", range).set_by(&[0, 1, 2]),
    one("EyeLike", "dtype k", |call| {
        let x = call.tensor(0)?;
        let [rows, columns] = x.exactly()?;
        ops::eye(rows, columns, call.int("k", 0), call.dtype("dtype", x.dtype())?, call.device())
    }),
    one("OneHot", "axis", one_hot).set_by(&[0, 1, 2]),
    one("RandomUniform", "shape dtype seed low high", uniform),
    one("RandomUniformLike", "dtype seed low high", uniform),
    one("RandomNormal", "shape dtype seed mean scale", normal),
    one("RandomNormalLike", "dtype seed mean scale", normal),
    one("Bernoulli", "dtype seed", |call| {
        let chances = call.tensor(0)?;
        unit(&chances, &chances.sizes())?.lt(&chances)?.cast(call.dtype("dtype", chances.dtype())?)
    }),
    one("Multinomial", "dtype seed sample_size", |call| {
        let logits = call.tensor(0)?;
        let [batch, classes] = logits.exactly()?;
        // The greatest of the logits plus Gumbel noise is a draw from their softmax.
        let noise = unit(&logits, &[batch, call.int("sample_size", 1), classes])?.log()?.neg()?.log()?;
        ops::argmax(&logits.shaped(&[batch, 1, classes])?.sub(noise)?, Some(2), false)?
            .cast(call.dtype("dtype", DType::I32)?)
    }),
];

fn constant(call: &Call) -> Result<Value> {
    let (name, attribute) = needed(call.step.attributes.first(), "a value")?;
    if let Attribute::Value(value) = attribute {
        return Ok(value.clone());
    }
    let numbers = needed(call.numbers(name), "a value")?;
    let dtype = if name.starts_with("value_int") { DType::I64 } else { DType::F32 };
    let list = Value::known(numbers.to_vec(), dtype, &[numbers.len()]);
    if name.ends_with('s') { Ok(list) } else { list.shaped(&[]) }
}

fn range(call: &Call) -> Result<Value> {
    let (start, step, dtype) =
        (call.needed_number(0, "start")?, call.needed_number(2, "delta")?, call.value(0)?.dtype());
    ensure!(step.to_f64() != 0.0, Value, "delta cannot be 0");
    let count = ((call.needed_number(1, "limit")?.to_f64() - start.to_f64()) / step.to_f64()).ceil().max(0.0) as i64;
    if count > KNOWN_LIMIT as i64 {
        return Ok(ops::sequence(start, step, count, dtype, call.device())?.into());
    }
    let element = |at: i64| match start {
        Scalar::Float(start) => Scalar::Float(start + at as f64 * step.to_f64()),
        _ => Scalar::Int(start.to_i64().wrapping_add(at.wrapping_mul(step.to_i64()))),
    };
    Ok(Value::known((0..count).map(element).collect(), dtype, &[count as usize]))
}

fn one_hot(call: &Call) -> Result<Tensor> {
    let (indices, depth, values) =
        (call.tensor(0)?.cast(DType::I64)?, call.needed_number(1, "depth")?.to_i64(), call.tensor(2)?);
    let indices = indices.add(depth as f64)?.or_else(&indices.lt(0.0)?, &indices)?;
    let hits = ops::one_hot(&indices, depth, Scalar::Bool(true), Scalar::Bool(false), DType::Bool)?;
    values.at(0, 1)?.or_else(&hits.moved(indices.rank(), call.axis(-1, hits.rank())?)?, values.at(0, 0)?)
}

fn unit(beside: &Tensor, sizes: &[i64]) -> Result<Tensor> {
    let [low, high] = [0, 1].map(|bound| beside.scalar(Scalar::Int(bound), beside.dtype()));
    ops::uniform(&low, &high, sizes, beside.dtype())
}

type Sampler = fn(&Tensor, &Tensor, &[i64], DType) -> Result<Tensor>;

/// With the shape and dtype of the attributes, or else of the input.
fn draw(call: &Call, sampler: Sampler, [first, second]: [&str; 2]) -> Result<Tensor> {
    let like = call.optional(0);
    let sizes = needed(like.map(Value::sizes).or_else(|| call.ints("shape")), "a shape")?;
    let dtype = call.dtype("dtype", like.map_or(DType::F32, Value::dtype))?;
    let parameter = |name, default| Tensor::full(Scalar::Float(call.float(name, default)), dtype, &[], call.device());
    sampler(&parameter(first, 0.0)?, &parameter(second, 1.0)?, &sizes, dtype)
}

fn uniform(call: &Call) -> Result<Tensor> {
    draw(call, ops::uniform, ["low", "high"])
}

fn normal(call: &Call) -> Result<Tensor> {
    draw(call, ops::normal, ["mean", "scale"])
}
