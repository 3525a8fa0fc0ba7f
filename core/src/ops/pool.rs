//! Pooling.

use super::registry::operators;
use super::window;
use crate::autograd::Keep;
use crate::shape::{Shape, Tuple};
use crate::{Result, Tensor, bail, ensure};
use gradbook_kernels::ir::{PoolGeometry, PoolKind, Routine};

fn forward(geometry: PoolGeometry, x: &Tensor, shape: &[usize]) -> Result<Tensor> {
    let is_max = geometry.kind == PoolKind::Max;
    let input = Shape::from_slice(x.shape());
    let y = window::record(Routine::Pool(geometry), &[x], shape)?;
    Ok(y.traced(&[x], if is_max { Keep::Inputs } else { Keep::Nothing }, move |step, _| {
        let operands = if is_max { &[&step.grad, step.input(0)][..] } else { &[&step.grad] };
        let output = Shape::from_slice(step.grad.shape());
        let grad = window::record(Routine::PoolGradient(geometry), operands, &input)?;
        Ok(grad.traced(&[&step.grad], Keep::Nothing, move |step, _| {
            ensure!(!is_max, Unsupported, "pooling: second-order gradients of max pooling are not supported yet");
            forward(geometry, &step.grad, &output)
        }))
    }))
}

/// An average over windows that are all whole, times their size.
fn summed(x: &Tensor, [size, stride, padding]: [&[i64]; 3], ceil: bool) -> Result<Tensor> {
    let overhang = |axis: usize| if ceil { stride[axis] - 1 } else { 0 };
    let spatial = (0..size.len()).flat_map(|axis| [0, overhang(axis)]);
    let padded = super::pad(x, &[0; 4].into_iter().chain(spatial).collect::<Vec<_>>(), crate::Scalar::Int(0))?;
    pooling(&padded, "average_with_padding", size, stride, padding, false)?.mul(size.iter().product::<i64>() as f64)
}

operators! {
    /// Pools `[batch, channels, ..]` over one to three axes. `kind` is `max`, `sum`, `average` or `average_with_padding`.
    /// With `ceil`, a last window that hangs over the edge counts too.
    fn pooling(x: &Tensor, kind: &str, size: &[i64], stride: &[i64], padding: &[i64], ceil: bool) -> Tensor {
        const NAME: &str = "pooling";
        let rank = window::spatial_rank(NAME, x)?;
        for (what, values, least) in [("the window", size, 1), ("the stride", stride, 1), ("the padding", padding, 0)] {
            window::check_setting(NAME, what, values, rank, least)?;
        }
        if rank == 3 {
            return super::volume::pooled(x, kind, [size, stride, padding], ceil);
        }
        let kind = match kind {
            "sum" => return x.widened(|x| summed(x, [size, stride, padding], ceil)),
            "max" => PoolKind::Max,
            "average" => PoolKind::Average,
            "average_with_padding" => PoolKind::AverageWithPadding,
            _ => bail!(Value, "{NAME}: there is no kind {kind:?}"),
        };
        let (input, window) = (window::plane(&x.shape()[2..]), window::setting(NAME, "the window", size, rank, 1)?);
        let stride = window::setting(NAME, "the stride", stride, rank, 1)?;
        let padding = window::setting(NAME, "the padding", padding, rank, 0)?;
        let mut output = [0; 2];
        for axis in 0..2 {
            let Some(room) = (input[axis] + 2 * padding[axis]).checked_sub(window[axis]) else {
                bail!(Value, "{NAME}: the window {} is larger than the padded input {}", Tuple(size), Tuple(x.shape()));
            };
            output[axis] = 1 + if ceil { room.div_ceil(stride[axis]) } else { room / stride[axis] };
        }
        let (batch, channels) = (x.shape()[0], x.shape()[1]);
        let geometry = PoolGeometry { kind, planes: batch * channels, input, output, window, stride, padding };
        x.widened(|x| forward(geometry, x, &window::output_shape(batch, channels, output, rank)))
    }
}
