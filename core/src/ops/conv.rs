//! Convolution.

use super::registry::operators;
use super::window;
use crate::autograd::Keep;
use crate::shape::{self, Shape, Tuple};
use crate::{Result, Tensor, ensure};
use gradbook_kernels::ir::{ConvGeometry, Routine};

/// The three arrays of a convolution. It is linear in each, and each can be had from the other two, so the
/// gradient of any pass is another pass.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Input,
    Weight,
    Output,
}

#[derive(Clone)]
struct Convolution {
    geometry: ConvGeometry,
    /// By role.
    shapes: [Shape; 3],
}

impl Convolution {
    /// The array of the `wanted` role, from the two others.
    fn pass(&self, wanted: Role, mut given: [(Role, &Tensor); 2]) -> Result<Tensor> {
        let (routine, first) = match wanted {
            Role::Output => (Routine::Conv(self.geometry), Role::Input),
            Role::Input => (Routine::ConvInputGradient(self.geometry), Role::Output),
            Role::Weight => (Routine::ConvWeightGradient(self.geometry), Role::Output),
        };
        if given[0].0 != first {
            given.reverse();
        }
        let (roles, operands) = (given.map(|(role, _)| role), given.map(|(_, tensor)| tensor));
        let this = self.clone();
        let result = window::record(routine, &operands, &self.shapes[wanted as usize])?;
        Ok(result.traced(&operands, Keep::OtherInput, move |step, input| {
            this.pass(roles[input], [(wanted, &step.grad), (roles[1 - input], step.input(1 - input))])
        }))
    }
}

operators! {
    /// Cross-correlates `[batch, channels, ..]` with `[filters, channels / groups, ..]` over one or two axes.
    fn convolution(
        x: &Tensor,
        weight: &Tensor,
        bias: Option<&Tensor>,
        stride: &[i64],
        padding: &[i64],
        dilation: &[i64],
        groups: i64,
    ) -> Tensor {
        const NAME: &str = "convolution";
        let rank = window::spatial_rank(NAME, x)?;
        x.check_matches(NAME, weight)?;
        let (input, weights) = (Tuple(x.shape()), Tuple(weight.shape()));
        ensure!(weight.rank() == x.rank(), Value, "{NAME}: input {input} and weights {weights} differ in dimensions");
        let (channels, filters, groups) = (x.shape()[1], weight.shape()[0], shape::size(NAME, "groups", groups)?);
        ensure!(groups > 0 && filters % groups == 0, Value, "{NAME}: {filters} filters do not divide into {groups} groups");
        let expected = weight.shape()[1].saturating_mul(groups);
        ensure!(channels == expected, Value, "{NAME}: input {input} has {channels} channels, but weights {weights} need {expected}");
        let kernel: Vec<i64> = weight.shape()[2..].iter().map(|&size| size as i64).collect();
        let geometry = ConvGeometry {
            batch: x.shape()[0],
            in_channels: channels,
            out_channels: filters,
            groups,
            input: window::plane(&x.shape()[2..]),
            window: window::setting(NAME, "the kernel", &kernel, rank, 1)?,
            stride: window::setting(NAME, "the stride", stride, rank, 1)?,
            padding: window::setting(NAME, "the padding", padding, rank, 0)?,
            dilation: window::setting(NAME, "the dilation", dilation, rank, 1)?,
        };
        let fits = |axis: usize| {
            geometry.dilation[axis] * (geometry.window[axis] - 1) < geometry.input[axis] + 2 * geometry.padding[axis]
        };
        ensure!(fits(0) && fits(1), Value, "{NAME}: the kernel of weights {weights} is larger than the padded input {input}");
        let output = window::output_shape(geometry.batch, filters, geometry.output(), rank);
        let convolution = Convolution { geometry, shapes: [x.shape().into(), weight.shape().into(), output] };
        if let Some(bias) = bias {
            x.check_matches(NAME, bias)?;
            ensure!(bias.shape() == [filters], Value, "{NAME}: {filters} filters cannot take a bias of shape {}", Tuple(bias.shape()));
        }
        x.widened(|x| {
            let y = convolution.pass(Role::Output, [(Role::Input, x), (Role::Weight, &weight.cast(x.dtype())?)])?;
            match bias {
                Some(bias) => y.add(bias.cast(x.dtype())?.reshape(&[filters, 1, 1][..=rank])?),
                None => Ok(y),
            }
        })
    }
}
