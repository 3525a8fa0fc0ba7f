//! Convolution, its transpose, and their kin.

use super::indexing::flat;
use super::sampling::{Outside, interpolate};
use super::window::{Window, per_axis};
use super::{Operator, one, several};
use crate::arranging::{Arranging, Span, counting, product};
use crate::call::Call;
use gradbook_core::shape::Tuple;
use gradbook_core::{Result, Scalar, Tensor, ensure, ops};

pub const SLIDING: &str = "auto_pad dilations group kernel_shape pads strides";

pub const OPERATORS: &[Operator] = &[
    one("Conv", SLIDING, |call| convolve(call, &call.tensor(0)?, &call.tensor(1)?, call.optional_tensor(2)?.as_ref())),
    one("ConvTranspose", "auto_pad dilations group kernel_shape output_padding output_shape pads strides", transposed),
    one("DeformConv", "dilations group kernel_shape offset_group pads strides", deformed),
    several("CausalConvWithState", "activation dilation", causal),
    one("Col2Im", "dilations pads strides", fold_columns),
];

pub fn convolve(call: &Call, x: &Tensor, weight: &Tensor, bias: Option<&Tensor>) -> Result<Tensor> {
    let window = Window::over(call, weight.picture_sizes()?.2, &x.picture_sizes()?.2)?;
    // The routine pads both ends alike, and the rest is added here.
    let even: Vec<i64> = window.before.iter().zip(&window.after).map(|(&a, &b)| a.min(b)).collect();
    let rest = |widths: &[i64]| widths.iter().zip(&even).map(|(width, even)| width - even).collect::<Vec<_>>();
    let x = x.bordered(&rest(&window.before), &rest(&window.after), "constant", Scalar::Int(0))?;
    ops::convolution(&x, weight, bias, &window.strides, &even, &window.dilations, call.int("group", 1))
}

fn biased(y: Tensor, bias: Option<Tensor>) -> Result<Tensor> {
    bias.map_or(Ok(y.clone()), |bias| y.add(bias.trailed(y.rank() - 2)?))
}

fn transposed(call: &Call) -> Result<Tensor> {
    let (x, weight, bias) = (call.tensor(0)?, call.tensor(1)?, call.optional_tensor(2)?);
    let sizes = x.picture_sizes()?.2;
    let rank = sizes.len();
    let (mut window, extra) =
        (Window::stated(call, weight.picture_sizes()?.2, rank)?, per_axis(call, "output_padding", rank, 0)?);
    let wanted = call.ints("output_shape").map(|shape| shape[shape.len().saturating_sub(rank)..].to_vec());
    let wanted =
        wanted.or_else(|| window.is_same().then(|| sizes.iter().zip(&window.strides).map(|(a, b)| a * b).collect()));
    for (axis, &size) in wanted.iter().flatten().enumerate() {
        window.share(axis, (window.covered(axis, sizes[axis]) + extra[axis]).saturating_sub(size));
    }
    let Window { strides, dilations, before, after, .. } = &window;
    let spread = |bias, padding: &[i64], extra: &[i64]| {
        ops::transposed_convolution(&x, &weight, bias, strides, padding, dilations, call.int("group", 1), extra)
    };
    if before == after && (0..rank).all(|axis| before[axis] >= 0 && extra[axis] < strides[axis]) {
        return spread(bias.as_ref(), before, &extra);
    }
    let before: Vec<i64> = before.iter().map(|width| -width).collect();
    let after: Vec<i64> = after.iter().zip(&extra).map(|(width, extra)| extra - width).collect();
    biased(spread(None, &vec![0; rank], &vec![0; rank])?.bordered(&before, &after, "constant", Scalar::Int(0))?, bias)
}

/// Where each tap of each window lies along a spatial axis, before padding: the kernel's axes, then the windows'.
fn tap_positions(window: &Window, axis: usize, count: i64, beside: &Tensor) -> Result<Tensor> {
    let later = window.kernel.len() - 1 - axis;
    let starts = counting(count, later, beside.device())?.mul(window.strides[axis] as f64)?;
    let taps = counting(window.kernel[axis], later + window.kernel.len(), beside.device())?;
    taps.mul(window.dilations[axis] as f64)?.add(starts)?.sub(window.before[axis] as f64)
}

fn deformed(call: &Call) -> Result<Tensor> {
    let (x, weight, offsets) = (call.tensor(0)?, call.tensor(1)?, call.tensor(2)?);
    let ((batch, channels, sizes), (filters, _, kernel)) = (x.picture_sizes()?, weight.picture_sizes()?);
    let (window, rank) = (Window::over(call, kernel, &sizes)?, sizes.len());
    let (groups, offset_groups) = (call.int("group", 1), call.int("offset_group", 1));
    ensure!(
        (1..=channels).contains(&groups) && (1..=channels).contains(&offset_groups),
        Value,
        "its groups do not fit"
    );
    let counts: Vec<i64> = (0..rank).map(|axis| window.count(axis, sizes[axis])).collect();
    let (items, taps, windows) = (batch * offset_groups, product(&window.kernel), product(&counts));
    let offsets = offsets.shaped(&[&[items], &window.kernel[..], &[rank as i64], &counts].concat())?;
    let along = |axis: usize| {
        let regular = tap_positions(&window, axis, counts[axis], &x)?.cast(x.dtype())?;
        offsets.at(1 + rank, axis as i64)?.add(regular)?.shaped(&[items, taps * windows])
    };
    let pictures = x.shaped(&[&[items, channels / offset_groups], &sizes[..]].concat())?;
    let mut columns =
        interpolate(&pictures, &(0..rank).map(along).collect::<Result<Vec<_>>>()?, "linear", Outside::Zeros)?;
    if let Some(mask) = call.optional_tensor(4)? {
        columns = columns.mul(mask.shaped(&[items, 1, taps * windows])?)?;
    }
    let y =
        ops::matmul(&weight.shaped(&[groups, filters / groups, -1])?, &columns.shaped(&[batch, groups, -1, windows])?)?;
    biased(y.shaped(&[&[batch, filters], &counts[..]].concat())?, call.optional_tensor(3)?)
}

fn causal(call: &Call) -> Result<Vec<Tensor>> {
    let (x, weight, dilation) = (call.tensor(0)?, call.tensor(1)?, call.int("dilation", 1));
    let ([_, channels, steps], [_, _, taps]) = (x.exactly()?, weight.exactly()?);
    let history = (taps - 1).saturating_mul(dilation);
    let padded = match call.optional_tensor(3)? {
        Some(past) => ops::concatenate(&[past, x.clone()], 2)?,
        None => x.bordered(&[history], &[0], "constant", Scalar::Int(0))?,
    };
    let bias = call.optional_tensor(2)?;
    let y = if steps == 0 {
        x
    } else {
        ops::convolution(&padded, &weight, bias.as_ref(), &[1], &[0], &[dilation], channels)?
    };
    let y =
        if call.choice("activation", &["none", "silu", "swish"])? == "none" { y } else { ops::sigmoid(&y)?.mul(y)? };
    Ok(vec![y, padded.cut(2, Span::run(steps, history))?])
}

fn fold_columns(call: &Call) -> Result<Tensor> {
    let (columns, sizes) = (call.tensor(0)?, call.needed_list(1, "image_shape")?);
    gradbook_core::shape::from_sizes("image_shape", &sizes)?;
    let ([batch, rows, windows], window) =
        (columns.exactly()?, Window::over(call, call.needed_list(2, "block_shape")?, &sizes)?);
    let (mut positions, mut padded) = (counting(1, 0, call.device())?, Vec::new());
    for (axis, &size) in sizes.iter().enumerate() {
        padded.push(size + window.before[axis] + window.after[axis]);
        let along =
            tap_positions(&window, axis, window.count(axis, size), &columns)?.add(window.before[axis] as f64)?;
        positions = positions.mul(padded[axis] as f64)?.add(along)?;
    }
    let channels = rows / product(&window.kernel);
    let fits = channels.saturating_mul(positions.len() as i64) == rows * windows;
    ensure!(fits, Value, "columns of shape {} do not fit an image of {}", Tuple(columns.shape()), Tuple(&sizes));
    let zeros = ops::full(&[batch * channels, product(&padded)], Scalar::Int(0), columns.dtype(), call.device())?;
    let sums =
        ops::put(&zeros, &flat(&positions)?, &columns.shaped(&[batch * channels, positions.len() as i64])?, 1, true)?;
    let [before, after] =
        [&window.before, &window.after].map(|widths| widths.iter().map(|width| -width).collect::<Vec<_>>());
    sums.shaped(&[&[batch, channels], &padded[..]].concat())?.bordered(&before, &after, "constant", Scalar::Int(0))
}
