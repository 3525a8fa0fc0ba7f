//! Operators that draw random numbers.

use super::registry::operators;
use crate::{DType, Device, Result, Scalar, Tensor, ensure, random, shape};
use std::f64::consts::TAU;

/// Draws in `[0, 1)` with the precision of `dtype`, as float32 or float64.
fn unit(name: &str, sizes: &[i64], dtype: DType, device: Device) -> Result<Tensor> {
    ensure!(dtype.is_float(), Type, "{name}: the dtype must be floating-point, not {dtype}");
    let shape = shape::from_sizes(name, sizes)?;
    let coarse = random::unit(&shape, device)?;
    if dtype != DType::F64 {
        return Ok(coarse);
    }
    coarse.cast(dtype)?.add(random::unit(&shape, device)?.cast(dtype)?.mul(2f64.powi(-24))?)
}

/// `offset + scale * draws`, where the two parameters broadcast to the shape of the draws.
fn scaled(draws: &Tensor, offset: &Tensor, scale: &Tensor, dtype: DType) -> Result<Tensor> {
    let spread = |parameter: &Tensor| parameter.cast(draws.dtype())?.broadcast(draws.shape());
    draws.mul(spread(scale)?)?.add(spread(offset)?)?.cast(dtype)
}

operators! {
    fn uniform(low: &Tensor, high: &Tensor, sizes: &[i64], dtype: DType) -> Tensor {
        let draws = unit("uniform", sizes, dtype, low.device)?;
        let (low, high) = (low.cast(draws.dtype())?, high.cast(draws.dtype())?);
        let width = match (low.value.as_constant(), high.value.as_constant(), low.is_tracked() || high.is_tracked()) {
            (Some(a), Some(b), false) if high.rank() == 0 => low.full_like(b.to_f64() - a.to_f64()),
            _ => high.sub(&low)?,
        };
        scaled(&draws, &low, &width, dtype)
    }

    fn normal(mean: &Tensor, deviation: &Tensor, sizes: &[i64], dtype: DType) -> Tensor {
        let least = deviation.value.as_constant().map_or(0.0, Scalar::to_f64);
        ensure!(least >= 0.0, Value, "normal: the standard deviation must not be negative, got {least}");
        // The Box-Muller transform.
        let radius = unit("normal", sizes, dtype, mean.device)?.sub_from(1.0)?.log()?.mul(-2.0)?.sqrt()?;
        let angle = unit("normal", sizes, dtype, mean.device)?.sub(0.5)?.mul(TAU)?;
        scaled(&radius.mul(super::cos(&angle)?)?, mean, deviation, dtype)
    }

    /// Integers from `low` to `high - 1`.
    fn randint(low: i64, high: i64, sizes: &[i64], dtype: DType, device: Device) -> Tensor {
        ensure!(low < high, Value, "randint: low must be less than high, got {low} and {high}");
        let fits = |bound: i64| Scalar::from_bits(Scalar::Int(bound).to_bits(dtype), dtype).to_i64() == bound;
        ensure!(fits(low) && fits(high - 1), Value, "randint: {dtype} cannot hold the integers from {low} to {}", high - 1);
        let Some(range) = high.checked_sub(low) else { crate::bail!(Value, "randint: the range exceeds 2**63 - 1") };
        let shape = shape::from_sizes("randint", sizes)?;
        let bits = |count: i32| random::unit(&shape, device)?.mul(2f64.powi(count))?.cast(DType::I64);
        let wide = bits(15)?.mul(2f64.powi(24))?.add(bits(24)?)?.mul(2f64.powi(24))?.add(bits(24)?)?;
        let integer = |value| wide.scalar(Scalar::Int(value), DType::I64);
        super::remainder(&wide, &integer(range))?.add(integer(low))?.cast(dtype)
    }

    /// The int64 numbers from 0 to `count - 1`, shuffled.
    @host fn permutation(count: i64, device: Device) -> Tensor {
        super::to_device(&random::Stream::from_engine().permutation(shape::size("permutation", "the count", count)?)?, device)
    }
}
