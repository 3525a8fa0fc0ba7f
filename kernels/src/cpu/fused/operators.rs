//! The loop for each element-wise operator, on the dtypes that are computed: Bool, U64, I64, F32 and F64.

use super::loops::{Loop, Scalars, binary, compile, select, unary, vectors};
use super::math;
use crate::cpu::simd::{Plain, with_simd};
use crate::ir::{BinaryOp, UnaryOp};
use crate::{DType, Result, bail};
use fearless_simd::prelude::*;

/// The operators that both float types compute the same way. Evaluates to `None` for the rest.
macro_rules! float_unary {
    ($float:ty, $target:expr, $op:expr) => {
        match $op {
            UnaryOp::Neg => Some(unary($target, |a: $float| -a)),
            UnaryOp::Abs => Some(unary($target, <$float>::abs)),
            UnaryOp::Sign => {
                Some(unary($target, |a: $float| if a.abs() > 0.0 { <$float>::copysign(1.0, a) } else { a }))
            }
            UnaryOp::Floor => Some(unary($target, <$float>::floor)),
            UnaryOp::Ceil => Some(unary($target, <$float>::ceil)),
            UnaryOp::Trunc => Some(unary($target, <$float>::trunc)),
            UnaryOp::Rint => Some(unary($target, <$float>::round_ties_even)),
            UnaryOp::Sqrt => Some(unary($target, <$float>::sqrt)),
            UnaryOp::IsNan => Some(unary(Plain, <$float>::is_nan)),
            UnaryOp::IsInf => Some(unary(Plain, <$float>::is_infinite)),
            _ => None,
        }
    };
}

macro_rules! comparison {
    ($number:ty, $target:expr, $op:expr, $scalars:expr) => {
        match $op {
            BinaryOp::Equal => Some(binary($target, $scalars, |a: $number, b| a == b)),
            BinaryOp::NotEqual => Some(binary($target, $scalars, |a: $number, b| a != b)),
            BinaryOp::Less => Some(binary($target, $scalars, |a: $number, b| a < b)),
            BinaryOp::LessEqual => Some(binary($target, $scalars, |a: $number, b| a <= b)),
            _ => None,
        }
    };
}

macro_rules! float_binary {
    ($float:ty, $target:expr, $op:expr, $scalars:expr) => {
        match $op {
            BinaryOp::Add => Some(binary($target, $scalars, |a: $float, b| a + b)),
            BinaryOp::Sub => Some(binary($target, $scalars, |a: $float, b| a - b)),
            BinaryOp::Mul => Some(binary($target, $scalars, |a: $float, b| a * b)),
            BinaryOp::Div => Some(binary($target, $scalars, |a: $float, b| a / b)),
            BinaryOp::Max => Some(binary($target, $scalars, |a: $float, b| if (a > b) | a.is_nan() { a } else { b })),
            BinaryOp::Min => Some(binary($target, $scalars, |a: $float, b| if (a < b) | a.is_nan() { a } else { b })),
            BinaryOp::Pow => Some(binary($target, $scalars, <$float>::powf)),
            BinaryOp::Mod => Some(binary($target, $scalars, |a: $float, b| match a % b {
                0.0 => <$float>::copysign(0.0, b),
                remainder if (remainder < 0.0) != (b < 0.0) => remainder + b,
                remainder => remainder,
            })),
            op => comparison!($float, $target, op, $scalars),
        }
    };
}

/// The dtype in which an operator on `dtype` is computed. Narrowing the result wraps or rounds it as the IR says.
pub(super) fn computed_as(dtype: DType) -> DType {
    match dtype {
        DType::U8 | DType::I8 | DType::U16 | DType::I16 | DType::U32 | DType::I32 => DType::I64,
        DType::F16 => DType::F32,
        _ => dtype,
    }
}

/// Whether binary operators and selections on `dtype` take a scalar as it is.
pub(super) fn takes_scalars(dtype: DType) -> bool {
    dtype == DType::F32
}

/// The loop, and its cost for an element.
pub(super) fn unary_loop(op: UnaryOp, dtype: DType) -> Result<(Loop, usize)> {
    let cheap = match (dtype, op) {
        (DType::Bool, UnaryOp::Not) => Some(unary(Plain, |a: u8| a == 0)),
        (DType::U64, UnaryOp::Abs) => Some(unary(Plain, |a: u64| a)),
        (DType::U64, UnaryOp::Sign) => Some(unary(Plain, |a: u64| a.min(1))),
        (DType::U64 | DType::I64, UnaryOp::Neg) => Some(unary(Plain, i64::wrapping_neg)),
        (DType::I64, UnaryOp::Abs) => Some(unary(Plain, i64::wrapping_abs)),
        (DType::I64, UnaryOp::Sign) => Some(unary(Plain, i64::signum)),
        (DType::F32, _) => with_simd!(simd => float_unary!(f32, simd, op)),
        (DType::F64, _) => float_unary!(f64, Plain, op),
        _ => None,
    };
    let costly = || match dtype {
        DType::F32 => Some((with_simd!(simd => transcendental_f32(simd, op))?, 6)),
        DType::F64 => Some((unary(Plain, transcendental_f64(op)?), 200)),
        _ => None,
    };
    match cheap.map(|run| (run, base_cost(dtype))).or_else(costly) {
        Some(found) => Ok(found),
        None => bail!(Type, "cpu: {op:?} does not take {dtype}"),
    }
}

fn base_cost(dtype: DType) -> usize {
    if dtype.size() == 8 { 8 } else { 1 }
}

fn transcendental_f32(simd: impl Simd, op: UnaryOp) -> Option<Loop> {
    macro_rules! table {
        ($($op:ident => $function:ident),*) => {
            match op {
                $(UnaryOp::$op => Some(vectors(simd, #[inline(always)] |x| math::$function(x))),)*
                _ => None,
            }
        };
    }
    table!(Exp => exp, Expm1 => expm1, Log => log, Log1p => log1p, Sin => sin, Cos => cos, Tanh => tanh,
        Sigmoid => sigmoid, Erf => erf)
}

fn transcendental_f64(op: UnaryOp) -> Option<fn(f64) -> f64> {
    Some(match op {
        UnaryOp::Exp => f64::exp,
        UnaryOp::Expm1 => f64::exp_m1,
        UnaryOp::Log => f64::ln,
        UnaryOp::Log1p => f64::ln_1p,
        UnaryOp::Sin => f64::sin,
        UnaryOp::Cos => f64::cos,
        UnaryOp::Tanh => f64::tanh,
        UnaryOp::Erf => libm::erf,
        UnaryOp::Sigmoid => |x| {
            let small = (-x.abs()).exp();
            (if x < 0.0 { small } else { 1.0 }) / (1.0 + small)
        },
        _ => return None,
    })
}

/// The loop, and its cost for an element.
pub(super) fn binary_loop(op: BinaryOp, dtype: DType, scalars: Scalars) -> Result<(Loop, usize)> {
    let run = match (dtype, op) {
        (DType::Bool, BinaryOp::And) => Some(binary(Plain, scalars, |a: u8, b| a & b)),
        (DType::Bool, BinaryOp::Or) => Some(binary(Plain, scalars, |a: u8, b| a | b)),
        (DType::Bool, BinaryOp::Xor) => Some(binary(Plain, scalars, |a: u8, b| a ^ b)),
        (DType::Bool, _) => comparison!(u8, Plain, op, scalars),
        (DType::U64, _) => unsigned_binary(op, scalars),
        (DType::I64, _) => integer_binary(op, scalars),
        (DType::F32, BinaryOp::Pow) if scalars[1] => Some(with_simd!(simd => scalar_power(simd))),
        (DType::F32, _) => with_simd!(simd => float_binary!(f32, simd, op, scalars)),
        (DType::F64, _) => float_binary!(f64, Plain, op, scalars),
        _ => None,
    };
    let Some(run) = run else { bail!(Type, "cpu: {op:?} does not take {dtype}") };
    Ok((run, if matches!(op, BinaryOp::Pow | BinaryOp::Mod) { 64 } else { base_cost(dtype) }))
}

/// Squares, as in a loss, and first powers, as in its gradient, need no `pow`.
fn scalar_power(simd: impl Simd) -> Loop {
    compile(
        simd,
        #[inline(always)]
        |call| {
            let base = call.input::<f32>(0);
            match call.scalar(1) {
                1.0 => call.fill(|i| base[i]),
                2.0 => call.fill(|i| base[i] * base[i]),
                exponent => call.fill(|i| base[i].powf(exponent)),
            }
        },
    )
}

fn integer_binary(op: BinaryOp, scalars: Scalars) -> Option<Loop> {
    Some(match op {
        BinaryOp::Add => binary(Plain, scalars, i64::wrapping_add),
        BinaryOp::Sub => binary(Plain, scalars, i64::wrapping_sub),
        BinaryOp::Mul => binary(Plain, scalars, i64::wrapping_mul),
        BinaryOp::Div => binary(Plain, scalars, |a: i64, b| if b == 0 { 0 } else { a.wrapping_div(b) }),
        BinaryOp::Mod => binary(Plain, scalars, floored_remainder),
        BinaryOp::Pow => binary(Plain, scalars, integer_power),
        BinaryOp::Max => binary(Plain, scalars, i64::max),
        BinaryOp::Min => binary(Plain, scalars, i64::min),
        BinaryOp::And => binary(Plain, scalars, |a: i64, b| a & b),
        BinaryOp::Or => binary(Plain, scalars, |a: i64, b| a | b),
        BinaryOp::Xor => binary(Plain, scalars, |a: i64, b| a ^ b),
        _ => return comparison!(i64, Plain, op, scalars),
    })
}

fn unsigned_binary(op: BinaryOp, scalars: Scalars) -> Option<Loop> {
    Some(match op {
        BinaryOp::Div => binary(Plain, scalars, |a: u64, b| a.checked_div(b).unwrap_or(0)),
        BinaryOp::Mod => binary(Plain, scalars, |a: u64, b| a.checked_rem(b).unwrap_or(0)),
        BinaryOp::Pow => binary(Plain, scalars, wrapping_power),
        BinaryOp::Max => binary(Plain, scalars, u64::max),
        BinaryOp::Min => binary(Plain, scalars, u64::min),
        BinaryOp::Less => binary(Plain, scalars, |a: u64, b| a < b),
        BinaryOp::LessEqual => binary(Plain, scalars, |a: u64, b| a <= b),
        // The rest give the same bits with or without a sign.
        _ => return integer_binary(op, scalars),
    })
}

fn floored_remainder(a: i64, b: i64) -> i64 {
    // Indices that wrap are mostly in range already.
    if 0 <= a && a < b {
        return a;
    }
    let remainder = a.checked_rem(b).unwrap_or(0);
    if remainder != 0 && (remainder < 0) != (b < 0) { remainder + b } else { remainder }
}

fn integer_power(base: i64, exponent: i64) -> i64 {
    if exponent < 0 && base.unsigned_abs() != 1 {
        return 0;
    }
    wrapping_power(base as u64, exponent.unsigned_abs()) as i64
}

fn wrapping_power(base: u64, exponent: u64) -> u64 {
    // `wrapping_pow` takes 32 bits of exponent at a time.
    let (high, low) = ((exponent >> 32) as u32, exponent as u32);
    base.wrapping_pow(high).wrapping_pow(1 << 16).wrapping_pow(1 << 16).wrapping_mul(base.wrapping_pow(low))
}

pub(super) fn select_loop(dtype: DType, scalars: Scalars) -> Loop {
    match dtype.size() {
        1 => select::<_, u8>(Plain, scalars),
        2 => select::<_, u16>(Plain, scalars),
        4 => with_simd!(simd => select::<_, u32>(simd, scalars)),
        _ => select::<_, u64>(Plain, scalars),
    }
}
