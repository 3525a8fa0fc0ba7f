//! Convolution and pooling over three spatial axes, expressed by their two-dimensional forms.

use super::conv::{self, Sliding};
use super::create::positions;
use super::window;
use crate::layout::Span;
use crate::shape::{self, Tuple};
use crate::{Result, Scalar, Tensor, ensure};
use gradbook_kernels::ir::ScatterMode;

fn sizes(x: &Tensor) -> [usize; 5] {
    std::array::from_fn(|axis| x.shape()[axis])
}

impl Sliding<'_> {
    fn without_depth(self) -> Self {
        Self { stride: &self.stride[1..], padding: &self.padding[1..], dilation: &self.dilation[1..], ..self }
    }

    /// `[windows, taps]`: the padded depth that each tap of each window meets.
    fn depths(self, windows: usize, taps: usize, beside: &Tensor) -> Result<Tensor> {
        let starts = positions(windows, 0, 2, beside.device)?.mul(self.stride[0] as f64)?;
        starts.add(positions(taps, 1, 2, beside.device)?.mul(self.dilation[0] as f64)?)
    }
}

/// The depths of each window become channels, and the windows become items of the batch.
pub(super) fn correlated(x: &Tensor, weight: &Tensor, sliding: Sliding) -> Result<Tensor> {
    const NAME: &str = "convolution";
    let Sliding { stride, padding, dilation, groups } = sliding;
    for (what, values, least) in [("the stride", stride, 1), ("the padding", padding, 0), ("the dilation", dilation, 1)]
    {
        window::check_setting(NAME, what, values, 3, least)?;
    }
    let ([batch, channels, depth, height, width], [filters, fan, taps, rows, columns]) = (sizes(x), sizes(weight));
    let (input, weights) = (Tuple(x.shape()), Tuple(weight.shape()));
    ensure!(
        channels as i64 == groups.saturating_mul(fan as i64),
        Value,
        "{NAME}: input {input} and weights {weights} differ in channels"
    );
    let room = depth as i64 + 2 * padding[0] - dilation[0] * (taps as i64 - 1) - 1;
    ensure!(
        taps > 0 && room >= 0,
        Value,
        "{NAME}: the kernel of weights {weights} does not fit the padded input {input}"
    );
    let windows = (room / stride[0]) as usize + 1;
    let padded = super::pad(x, &[0, 0, 0, 0, padding[0], padding[0], 0, 0, 0, 0], Scalar::Int(0))?;
    let unfolded = padded.take(&sliding.depths(windows, taps, x)?, 2)?.swap_axes(1, 2)?;
    let planes = unfolded.reshape(&[batch * windows, channels * taps, height, width])?;
    let y =
        conv::correlated(&planes, &weight.reshape(&[filters, fan * taps, rows, columns])?, sliding.without_depth())?;
    y.reshape(&shape::splice(y.shape(), 0, &[batch, windows]))?.swap_axes(1, 2)
}

/// The transpose of [`correlated`], for a checked `sliding` and a result of the given spatial sizes.
pub(super) fn spread(x: &Tensor, weight: &Tensor, sliding: Sliding, result: &[usize]) -> Result<Tensor> {
    let ([batch, channels, windows, height, width], [_, fan, taps, rows, columns]) = (sizes(x), sizes(weight));
    let planes = x.swap_axes(1, 2)?.reshape(&[batch * windows, channels, height, width])?;
    let kernels = weight.reshape(&[channels, fan * taps, rows, columns])?;
    let y = conv::spread(&planes, &kernels, sliding.without_depth(), &result[1..])?;
    let (filters, padding) = (y.shape()[1] / taps, sliding.padding[0] as usize);
    let pieces = y.reshape(&[batch, windows, filters, taps, result[1], result[2]])?.swap_axes(1, 2)?;
    let padded = [batch, filters, result[0] + 2 * padding, result[1], result[2]];
    let zeros = Tensor::full(Scalar::Int(0), x.dtype(), &padded, x.device)?;
    let summed = zeros.scatter(&sliding.depths(windows, taps, x)?, &pieces, 2, ScatterMode::Add)?;
    Ok(summed.narrow(2, Span::run(padding, result[0])))
}

/// Every kind of pooling is separable: each plane first, and then the depth.
pub(super) fn pooled(x: &Tensor, kind: &str, [size, stride, padding]: [&[i64]; 3], ceil: bool) -> Result<Tensor> {
    let [batch, channels, depth, height, width] = sizes(x);
    let planes = x.reshape(&[batch, channels * depth, height, width])?;
    let planes = super::pooling(&planes, kind, &size[1..], &stride[1..], &padding[1..], ceil)?;
    let plane = &planes.shape()[2..];
    let columns = planes.reshape(&[batch, channels, depth, plane[0] * plane[1]])?;
    let y = super::pooling(&columns, kind, &[size[0], 1], &[stride[0], 1], &[padding[0], 0], ceil)?;
    y.reshape(&shape::splice(y.shape(), 3, plane))
}
