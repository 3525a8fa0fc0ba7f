//! Quantization to 8 and 16 bits. Integer products are worked out in floats, which are far faster here.

use super::convolution::{SLIDING, convolve};
use super::{Operator, one, several};
use crate::arranging::{Arranging, Span};
use crate::call::Call;
use gradbook_core::{DType, Result, Tensor, bail, ops};

pub const OPERATORS: &[Operator] = &[
    one("QuantizeLinear", "axis block_size output_dtype precision saturate", |call| {
        let (x, dtype) =
            (call.tensor(0)?, call.optional(2).map_or(call.dtype("output_dtype", DType::U8), |zero| Ok(zero.dtype()))?);
        let (scale, zero) = (spread(call, 1, &x)?, spread(call, 2, &x)?);
        let precision = call.dtype("precision", scale.dtype())?;
        quantized(&x.cast(precision)?.div(scale.cast(precision)?)?, &zero, dtype)
    })
    .set_by(&[1]),
    one("DequantizeLinear", "axis block_size output_dtype", |call| {
        let x = call.tensor(0)?.cast(DType::F32)?;
        let (scale, zero) = (spread(call, 1, &x)?, spread(call, 2, &x)?);
        x.sub(zero.cast(DType::F32)?)?.mul(scale.cast(DType::F32)?)?.cast(call.dtype("output_dtype", scale.dtype())?)
    })
    .set_by(&[1]),
    several("DynamicQuantizeLinear", "", |call| {
        let x = call.tensor(0)?.detach();
        let (least, most) = (ops::min(&x, None, false)?.min(0.0)?, ops::max(&x, None, false)?.max(0.0)?);
        let scale = most.sub(&least)?.div(255.0)?.or_else(&most.gt(&least)?, 1.0)?;
        let zero = quantized(&least.neg()?.div(&scale)?, &least.full_like(0.0), DType::U8)?;
        Ok(vec![quantized(&x.div(&scale)?, &zero, DType::U8)?, scale, zero])
    }),
    one("MatMulInteger", "", |call| {
        let rows = usize::from(call.optional(2).is_some_and(|zero| zero.rank() == 1 && zero.shape()[0] > 1));
        ops::matmul(&centered(call, 0, rows)?, &centered(call, 1, 0)?)?.cast(DType::I32)
    }),
    one("ConvInteger", SLIDING, |call| {
        let weight = centered(call, 1, call.value(1)?.rank().saturating_sub(1))?;
        ops::rint(&convolve(call, &centered(call, 0, 0)?, &weight, None)?)?.cast(DType::I32)
    }),
];

/// A scale or a zero point, shaped to broadcast with `x`: one for all, for each position of an axis, or for each block.
fn spread(call: &Call, at: usize, x: &Tensor) -> Result<Tensor> {
    let Some(given) = call.optional_tensor(at)? else { return Ok(x.full_like(0.0)) };
    if given.len() == 1 {
        return given.shaped(&[]);
    }
    let axis = call.axis(1, x.rank())?;
    match call.int("block_size", 0) {
        0 => given.trailed(x.rank() - 1 - axis),
        block => ops::repeat(&given, block, axis as i64)?.cut(axis, Span::run(0, x.sizes()[axis])),
    }
}

fn quantized(scaled: &Tensor, zero: &Tensor, dtype: DType) -> Result<Tensor> {
    let (least, most) = match dtype {
        DType::U8 => (0.0, 255.0),
        DType::I8 => (-128.0, 127.0),
        DType::U16 => (0.0, 65535.0),
        DType::I16 => (-32768.0, 32767.0),
        _ => bail!(Unsupported, "it cannot quantize to {dtype}"),
    };
    ops::rint(scaled)?.cast(DType::F32)?.add(zero.cast(DType::F32)?)?.max(least)?.min(most)?.cast(dtype)
}

/// An input less its zero point, which comes two places later and gets `trailing` more axes.
fn centered(call: &Call, at: usize, trailing: usize) -> Result<Tensor> {
    let x = call.tensor(at)?.cast(DType::F32)?;
    call.optional_tensor(at + 2)?.map_or(Ok(x.clone()), |zero| x.sub(zero.cast(DType::F32)?.trailed(trailing)?))
}
