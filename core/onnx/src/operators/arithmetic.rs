//! Element-wise arithmetic. What shapes are worked out with has a twin for numbers that the host knows.

use super::{Operator, folding, one, unary};
use crate::call::{Call, needed};
use crate::tensors::dtype_of_code;
use crate::value::Value;
use gradbook_core::{DType, Result, Scalar, Tensor, ensure, ops};
use std::cmp::Ordering;

/// Before version 7, broadcasting was asked for, from a given axis.
const EARLY: &str = "broadcast axis";

pub const OPERATORS: &[Operator] = &[
    folding("Add", EARLY, sum),
    folding("Sum", "", sum),
    folding("Sub", EARLY, |call| combine(call, ops::subtract, Twin::Numbers(i64::wrapping_sub, |a, b| a - b))),
    folding("Mul", EARLY, |call| combine(call, ops::multiply, Twin::Numbers(i64::wrapping_mul, |a, b| a * b))),
    folding("Div", EARLY, |call| combine(call, ops::divide, Twin::Numbers(quotient, |a, b| a / b))),
    folding("Mod", "fmod", modulo),
    folding("Pow", EARLY, power).set_by(&[1]),
    folding("Max", "", |call| combine(call, ops::maximum, GREATER)),
    folding("Min", "", |call| combine(call, ops::minimum, LESSER)),
    one("Mean", "", |call| sum(call)?.tensor(call.device())?.div(call.inputs.len() as f64)),
    folding("Equal", EARLY, |call| combine(call, ops::equal, Twin::Order(Ordering::is_eq))),
    folding("Less", EARLY, |call| combine(call, ops::less, Twin::Order(Ordering::is_lt))),
    folding("LessOrEqual", "", |call| combine(call, ops::less_equal, Twin::Order(Ordering::is_le))),
    folding("Greater", EARLY, |call| combine(call, ops::greater, Twin::Order(Ordering::is_gt))),
    folding("GreaterOrEqual", "", |call| combine(call, ops::greater_equal, Twin::Order(Ordering::is_ge))),
    folding("And", EARLY, |call| combine(call, ops::logical_and, LESSER)),
    folding("Or", EARLY, |call| combine(call, ops::logical_or, GREATER)),
    folding("Xor", EARLY, |call| combine(call, ops::logical_xor, Twin::Order(Ordering::is_ne))),
    folding("Not", "", |call| map(call, ops::logical_not, |x| 1 - x, |x| 1.0 - x)),
    folding("Neg", "", |call| map(call, ops::negative, i64::wrapping_neg, |x| -x)),
    folding("Abs", "", |call| map(call, ops::abs, i64::wrapping_abs, f64::abs)),
    folding("Floor", "", |call| map(call, ops::floor, |x| x, f64::floor)),
    folding("Ceil", "", |call| map(call, ops::ceil, |x| x, f64::ceil)),
    folding("Round", "", |call| map(call, ops::rint, |x| x, f64::round_ties_even)),
    folding("Sqrt", "", |call| map(call, ops::sqrt, |x| (x as f64).sqrt() as i64, f64::sqrt)),
    folding("Reciprocal", "", |call| map(call, ops::reciprocal, |x| quotient(1, x), f64::recip)),
    folding("Where", "", choose),
    folding("Clip", "min max", clip).set_by(&[1, 2]),
    // The other attributes are for 8-bit floats, which are refused.
    folding("Cast", "to saturate round_mode", |call| {
        call.value(0)?.cast(dtype_of_code(needed(call.optional_int("to"), "to")?)?)
    }),
    folding("CastLike", "saturate round_mode", |call| call.value(0)?.cast(call.value(1)?.dtype())),
    one("BitCast", "to", |call| {
        let x = call.tensor(0)?;
        Tensor::from_bytes(&x.to_bytes()?, call.dtype("to", x.dtype())?, x.shape(), x.device())
    }),
    one("BitwiseAnd", "", |call| ops::bitwise_and(&call.tensor(0)?, &call.tensor(1)?)),
    one("BitwiseOr", "", |call| ops::bitwise_or(&call.tensor(0)?, &call.tensor(1)?)),
    one("BitwiseXor", "", |call| ops::bitwise_xor(&call.tensor(0)?, &call.tensor(1)?)),
    unary("BitwiseNot", ops::invert),
    one("BitShift", "direction", shift),
    unary("IsNaN", ops::isnan),
    one("IsInf", "detect_negative detect_positive", |call| {
        let x = call.tensor(0)?;
        let detects = |name| x.scalar(Scalar::Bool(call.int(name, 1) != 0), DType::Bool);
        ops::isinf(&x)?.and(detects("detect_positive").or_else(&x.gt(0.0)?, detects("detect_negative"))?)
    }),
    unary("Sign", ops::sign),
    unary("Exp", ops::exp),
    unary("Expm1", ops::expm1),
    unary("Log", ops::log),
    unary("Log1p", ops::log1p),
    unary("Erf", ops::erf),
    unary("Sin", ops::sin),
    unary("Cos", ops::cos),
    unary("Tan", ops::tan),
    unary("Asin", ops::arcsin),
    unary("Acos", ops::arccos),
    unary("Atan", ops::arctan),
    unary("Sinh", ops::sinh),
    unary("Cosh", ops::cosh),
    unary("Asinh", ops::arcsinh),
    unary("Acosh", ops::arccosh),
    unary("Atanh", ops::arctanh),
];

pub type Binary = fn(&Tensor, &Tensor) -> Result<Tensor>;

/// A binary operator on two numbers.
#[derive(Clone, Copy)]
pub enum Twin {
    Numbers(fn(i64, i64) -> i64, fn(f64, f64) -> f64),
    /// False for NaN.
    Order(fn(Ordering) -> bool),
}

pub const GREATER: Twin = Twin::Numbers(i64::max, |a, b| if a.is_nan() || a >= b { a } else { b });
pub const LESSER: Twin = Twin::Numbers(i64::min, |a, b| if a.is_nan() || a <= b { a } else { b });

impl Twin {
    pub fn of(self, a: Scalar, b: Scalar) -> Scalar {
        match (self, a) {
            (Self::Numbers(_, floats), Scalar::Float(a)) => Scalar::Float(floats(a, b.to_f64())),
            (Self::Numbers(ints, _), _) => Scalar::Int(ints(a.to_i64(), b.to_i64())),
            (Self::Order(holds), Scalar::Float(a)) => Scalar::Bool(a.partial_cmp(&b.to_f64()).is_some_and(holds)),
            (Self::Order(holds), _) => Scalar::Bool(holds(a.to_i64().cmp(&b.to_i64()))),
        }
    }
}

fn quotient(a: i64, b: i64) -> i64 {
    if b == 0 { 0 } else { a.wrapping_div(b) }
}

fn paired(call: &Call, a: &Value, b: &Value, on_device: Binary, twin: Twin) -> Result<Value> {
    let dtype = if matches!(twin, Twin::Order(_)) { DType::Bool } else { a.dtype() };
    // The twins work in int64, which cannot hold every uint64.
    if a.dtype() == b.dtype()
        && a.dtype() != DType::U64
        && let Some(known) = Value::folded(&[a, b], &[], dtype, &|pair| twin.of(pair[0], pair[1]))?
    {
        return Ok(known);
    }
    Ok(on_device(&a.tensor(call.device())?, &b.tensor(call.device())?)?.into())
}

/// An input after the first, shaped to broadcast with it.
fn aligned(call: &Call, at: usize) -> Result<Value> {
    let (rank, other) = (call.value(0)?.rank(), call.value(at)?);
    if !call.flag("broadcast") || call.optional_int("axis").is_none() {
        return Ok(other.clone());
    }
    other.shaped(&[other.sizes(), vec![1; rank.saturating_sub(call.axis(0, rank)? + other.rank())]].concat())
}

/// Folds any number of inputs from the left.
fn combine(call: &Call, on_device: Binary, twin: Twin) -> Result<Value> {
    (1..call.inputs.len())
        .try_fold(call.value(0)?.clone(), |a, at| paired(call, &a, &aligned(call, at)?, on_device, twin))
}

fn map(
    call: &Call,
    on_device: fn(&Tensor) -> Result<Tensor>,
    ints: fn(i64) -> i64,
    floats: fn(f64) -> f64,
) -> Result<Value> {
    let x = call.value(0)?;
    let element = |given: &[Scalar]| match given[0] {
        Scalar::Float(number) => Scalar::Float(floats(number)),
        Scalar::Unsigned(number) => Scalar::Unsigned(number),
        other => Scalar::Int(ints(other.to_i64())),
    };
    Value::folded(&[x], &[], x.dtype(), &element)?.map_or_else(|| Ok(on_device(&call.tensor(0)?)?.into()), Ok)
}

fn sum(call: &Call) -> Result<Value> {
    combine(call, ops::add, Twin::Numbers(i64::wrapping_add, |a, b| a + b))
}

fn modulo(call: &Call) -> Result<Value> {
    if call.flag("fmod") {
        return combine(call, ops::fmod, Twin::Numbers(|a, b| a.checked_rem(b).unwrap_or(0), |a, b| a % b));
    }
    let ints =
        |a: i64, b| a.checked_rem(b).map_or(0, |rest| if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest });
    let floats = |a: f64, b: f64| match a % b {
        0.0 => 0f64.copysign(b),
        rest if (rest < 0.0) != (b < 0.0) => rest + b,
        rest => rest,
    };
    combine(call, ops::remainder, Twin::Numbers(ints, floats))
}

fn power(call: &Call) -> Result<Value> {
    let (base, exponent) = (call.value(0)?, aligned(call, 1)?);
    let only = exponent.as_known().filter(|known| known.elements.len() == 1 && exponent.rank() <= base.rank());
    // Norms square and GELU cubes, and multiplying is many times faster than a power.
    match (base, only.map(|known| known.elements[0].to_f64())) {
        (Value::Tensor(_), Some(2.0)) => return Ok(call.tensor(0)?.square()?.into()),
        (Value::Tensor(_), Some(3.0)) => return Ok(call.tensor(0)?.square()?.mul(call.tensor(0)?)?.into()),
        _ => {}
    }
    let dtype = if base.dtype().is_integer() && exponent.dtype().is_float() { DType::F64 } else { base.dtype() };
    let ints =
        |a: i64, b: i64| u32::try_from(b).map_or_else(|_| (a as f64).powf(b as f64) as i64, |b| a.wrapping_pow(b));
    paired(call, &base.cast(dtype)?, &exponent.cast(dtype)?, ops::power, Twin::Numbers(ints, f64::powf))?
        .cast(base.dtype())
}

fn choose(call: &Call) -> Result<Value> {
    let operands = [call.value(0)?, call.value(1)?, call.value(2)?];
    let element = |given: &[Scalar]| given[if given[0].to_i64() != 0 { 1 } else { 2 }];
    match Value::folded(&operands, &[], operands[1].dtype(), &element)? {
        Some(known) => Ok(known),
        None => Ok(ops::select(&call.tensor(0)?, &call.tensor(1)?, &call.tensor(2)?)?.into()),
    }
}

fn clip(call: &Call) -> Result<Value> {
    let mut x = call.value(0)?.clone();
    for (at, name, on_device, twin) in [(1, "min", ops::maximum as Binary, GREATER), (2, "max", ops::minimum, LESSER)] {
        let stated = call.numbers(name).and_then(<[_]>::first).map(|&limit| Value::scalar(limit, x.dtype()));
        if let Some(limit) = call.optional(at).or(stated.as_ref()) {
            x = paired(call, &x, limit, on_device, twin)?;
        }
    }
    Ok(x)
}

fn shift(call: &Call) -> Result<Tensor> {
    let (x, count) = (call.tensor(0)?, call.tensor(1)?);
    ensure!(x.dtype().is_integer(), Value, "it needs integers, not {}", x.dtype());
    let is_within = count.ge(0.0)?.and(count.lt(8.0 * x.dtype().size() as f64)?)?;
    let factor = x.full_like(2.0).pow(count.or_else(&is_within, 0.0)?)?;
    if call.choice("direction", &["LEFT", "RIGHT"])? == "LEFT" {
        return x.mul(factor)?.or_else(&is_within, 0.0);
    }
    if x.dtype().is_unsigned() {
        return x.div(factor)?.or_else(&is_within, 0.0);
    }
    ops::right_shift(&x, &count.or_else(&is_within, 63.0)?)
}
