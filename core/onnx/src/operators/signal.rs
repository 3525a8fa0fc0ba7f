//! Fourier transforms and their windows. A complex tensor has a last axis of two parts.

use super::{Operator, one};
use crate::arranging::{Arranging, Span, counting};
use crate::call::{Call, needed};
use gradbook_core::{DType, Result, Scalar, Tensor, ensure, ops, shape};
use std::f64::consts::TAU;

pub const OPERATORS: &[Operator] = &[
    one("DFT", "axis inverse onesided", dft),
    one("STFT", "onesided", stft).set_by(&[2]),
    one("HannWindow", "output_datatype periodic", |call| cosine_window(call, &[0.5, -0.5])),
    one("BlackmanWindow", "output_datatype periodic", |call| cosine_window(call, &[0.42, -0.5, 0.08])),
    one("HammingWindow", "alpha beta output_datatype periodic", |call| {
        let level = if call.run.opset < 29 { 25.0 / 46.0 } else { 0.54 };
        cosine_window(call, &[call.float("alpha", level), -call.float("beta", 1.0 - level)])
    }),
];

/// The real and imaginary parts.
fn parts(x: &Tensor) -> Result<[Tensor; 2]> {
    ensure!(
        x.rank() > 1 && matches!(x.shape().last(), Some(1 | 2)),
        Value,
        "a signal's last axis must have 1 or 2 parts"
    );
    let (last, real) = (x.rank() - 1, x.at(x.rank() - 1, 0)?);
    Ok([real.clone(), if x.shape()[last] == 2 { x.at(last, 1)? } else { real.full_like(0.0) }])
}

/// Along the last axis of the parts, with the two joined again. `is_half` keeps the frequencies up to the middle.
fn transformed([real, imaginary]: &[Tensor; 2], is_inverse: bool, is_half: bool) -> Result<Tensor> {
    let (last, y) = (real.rank() - 1, ops::stack(&ops::fourier(real, imaginary, is_inverse)?, -1)?);
    let length = real.sizes()[last];
    let y = if is_inverse { y.div(length as f64)? } else { y };
    if is_half { y.cut(last, Span::run(0, length / 2 + 1)) } else { Ok(y) }
}

fn dft(call: &Call) -> Result<Tensor> {
    let (x, is_inverse, is_half) = (call.tensor(0)?, call.flag("inverse"), call.flag("onesided"));
    let axis = call.number(2, "axis")?.map_or(if call.run.opset < 20 { 1 } else { -2 }, Scalar::to_i64);
    let (axis, last) = (shape::axis("axis", axis, x.rank())?, x.rank().saturating_sub(2));
    ensure!(axis <= last, Value, "the last axis holds the parts, and cannot be transformed");
    let (mut x, size) = (x.moved(axis, last)?, x.sizes()[axis]);
    let is_to_real = is_inverse && is_half;
    let length = call.number(1, "dft_length")?.map_or(if is_to_real { 2 * (size - 1) } else { size }, Scalar::to_i64);
    ensure!(length > 0, Value, "dft_length cannot be {length}");
    let resized =
        |x: &Tensor, length: i64| x.bordered(&[0, 0], &[length - x.sizes()[last], 0], "constant", Scalar::Int(0));
    if is_to_real {
        // Each frequency that has a mirror image counts twice, and the real part of the sum is the signal.
        let twice = counting(length / 2 + 1, 1, call.device())?.mul(2.0)?;
        let has_twin = twice.gt(0.0)?.and(twice.lt(length as f64)?)?;
        x = resized(&x, length / 2 + 1)?.mul(has_twin.cast(x.dtype())?.add(1.0)?)?;
    }
    let y = transformed(&parts(&resized(&x, length)?)?, is_inverse, is_half && !is_inverse)?;
    y.cut(last + 1, Span::run(0, 2 - i64::from(is_to_real)))?.moved(last, axis)
}

fn stft(call: &Call) -> Result<Tensor> {
    let (x, step, window) = (call.tensor(0)?, call.needed_number(1, "frame_step")?.to_i64(), call.optional_tensor(2)?);
    let x = if x.rank() == 2 { x.trailed(1)? } else { x };
    let stated = call.number(3, "frame_length")?.map(Scalar::to_i64);
    let ([_, size, _], length) =
        (x.exactly()?, needed(stated.or(window.as_ref().map(|w| w.len() as i64)), "frame_length")?);
    ensure!(
        step > 0 && (1..=size).contains(&length),
        Value,
        "frames of {length}, {step} apart, do not fit {size} samples"
    );
    let starts = counting((size - length) / step + 1, 1, call.device())?.mul(step as f64)?;
    let frames = ops::take(&x, &starts.add(counting(length, 0, call.device())?)?, 1, "clip")?;
    let frames = window.map_or(Ok(frames.clone()), |window| frames.mul(window.trailed(1)?))?;
    transformed(&parts(&frames)?, false, call.int("onesided", 1) != 0)
}

/// A sum of cosines of rising frequencies, from 0.
fn cosine_window(call: &Call, amplitudes: &[f64]) -> Result<Tensor> {
    let size = call.needed_number(0, "size")?.to_i64();
    let period = size as f64 - f64::from(call.int("periodic", 1) == 0);
    let dtype = call.dtype("output_datatype", DType::F32)?;
    let angles = counting(size, 0, call.device())?.cast(dtype.max(DType::F32))?.mul(TAU / period)?;
    let mut waves =
        (0..).zip(amplitudes).map(|(turns, &amplitude)| ops::cos(&angles.mul(f64::from(turns))?)?.mul(amplitude));
    waves.try_fold(angles.full_like(0.0), |sum, wave| sum.add(wave?))?.cast(dtype)
}
