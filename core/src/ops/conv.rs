//! Convolution and its transpose.

use super::registry::operators;
use super::{volume, window};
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

/// How a kernel moves, with one number for each spatial axis.
#[derive(Clone, Copy)]
pub(super) struct Sliding<'a> {
    pub stride: &'a [i64],
    pub padding: &'a [i64],
    pub dilation: &'a [i64],
    pub groups: i64,
}

/// The convolution by `weight` of an input with one or two spatial axes.
fn planned(name: &str, input: &[usize], weight: &[usize], sliding: Sliding) -> Result<Convolution> {
    let rank = input.len() - 2;
    let (channels, filters, groups) = (input[1], weight[0], shape::size(name, "groups", sliding.groups)?);
    let (shown, weights) = (Tuple(input), Tuple(weight));
    ensure!(groups > 0 && filters % groups == 0, Value, "{name}: {filters} filters do not divide into {groups} groups");
    let expected = weight[1].saturating_mul(groups);
    ensure!(
        channels == expected,
        Value,
        "{name}: input {shown} has {channels} channels, but weights {weights} need {expected}"
    );
    let kernel: Vec<i64> = weight[2..].iter().map(|&size| size as i64).collect();
    let geometry = ConvGeometry {
        batch: input[0],
        in_channels: channels,
        out_channels: filters,
        groups,
        input: window::plane(&input[2..]),
        window: window::setting(name, "the kernel", &kernel, rank, 1)?,
        stride: window::setting(name, "the stride", sliding.stride, rank, 1)?,
        padding: window::setting(name, "the padding", sliding.padding, rank, 0)?,
        dilation: window::setting(name, "the dilation", sliding.dilation, rank, 1)?,
    };
    let fits = |axis: usize| {
        geometry.dilation[axis] * (geometry.window[axis] - 1) < geometry.input[axis] + 2 * geometry.padding[axis]
    };
    ensure!(
        fits(0) && fits(1),
        Value,
        "{name}: the kernel of weights {weights} is larger than the padded input {shown}"
    );
    let output = window::output_shape(geometry.batch, filters, geometry.output(), rank);
    Ok(Convolution { geometry, shapes: [input.into(), weight.into(), output] })
}

/// Checks the operands, runs `work` on them in at least float32, and adds a bias to each channel of its result.
fn biased(
    name: &str,
    [x, weight]: [&Tensor; 2],
    bias: Option<&Tensor>,
    work: impl FnOnce(&Tensor, &Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    let rank = window::spatial_rank(name, x)?;
    x.check_matches(name, weight)?;
    bias.map_or(Ok(()), |bias| x.check_matches(name, bias))?;
    let (input, weights) = (Tuple(x.shape()), Tuple(weight.shape()));
    ensure!(weight.rank() == x.rank(), Value, "{name}: input {input} and weights {weights} differ in dimensions");
    x.widened(|x| {
        let y = work(x, &weight.cast(x.dtype())?)?;
        let (Some(bias), filters) = (bias, y.shape()[1]) else { return Ok(y) };
        ensure!(
            bias.shape() == [filters],
            Value,
            "{name}: {filters} filters cannot take a bias of shape {}",
            Tuple(bias.shape())
        );
        y.add(bias.cast(x.dtype())?.reshape(&[filters, 1, 1, 1][..=rank])?)
    })
}

/// The length of a transposed convolution's result along each spatial axis.
fn widened_sizes(name: &str, x: &Tensor, weight: &Tensor, sliding: Sliding, extra: &[i64]) -> Result<Shape> {
    let Sliding { stride, padding, dilation, .. } = sliding;
    let rank = x.rank() - 2;
    for (what, values, least) in [
        ("the stride", stride, 1),
        ("the padding", padding, 0),
        ("the dilation", dilation, 1),
        ("the output padding", extra, 0),
    ] {
        window::check_setting(name, what, values, rank, least)?;
    }
    let size = |axis: usize| {
        ensure!(
            extra[axis] < stride[axis],
            Value,
            "{name}: the output padding {} must be less than the stride {}",
            Tuple(extra),
            Tuple(stride)
        );
        let [steps, taps] = [x, weight].map(|array| array.shape()[axis + 2] as i64 - 1);
        let size = steps * stride[axis] + taps * dilation[axis] + 1 + extra[axis] - 2 * padding[axis];
        ensure!(
            steps >= 0 && taps >= 0 && size > 0,
            Value,
            "{name}: input {} and weights {} leave no output",
            Tuple(x.shape()),
            Tuple(weight.shape())
        );
        shape::size(name, "the output", size)
    };
    (0..rank).map(size).collect()
}

pub(super) fn correlated(x: &Tensor, weight: &Tensor, sliding: Sliding) -> Result<Tensor> {
    planned("convolution", x.shape(), weight.shape(), sliding)?
        .pass(Role::Output, [(Role::Input, x), (Role::Weight, weight)])
}

/// The transpose of [`correlated`], for a result of the given spatial sizes.
pub(super) fn spread(x: &Tensor, weight: &Tensor, sliding: Sliding, sizes: &[usize]) -> Result<Tensor> {
    const NAME: &str = "transposed_convolution";
    let filters = weight.shape()[1].saturating_mul(shape::size(NAME, "groups", sliding.groups)?);
    let result: Shape = [x.shape()[0], filters].iter().chain(sizes).copied().collect();
    shape::checked_len(&result)?;
    planned(NAME, &result, weight.shape(), sliding)?.pass(Role::Input, [(Role::Output, x), (Role::Weight, weight)])
}

operators! {
    /// Cross-correlates `[batch, channels, ..]` with `[filters, channels / groups, ..]` over one to three axes.
    fn convolution(
        x: &Tensor,
        weight: &Tensor,
        bias: Option<&Tensor>,
        stride: &[i64],
        padding: &[i64],
        dilation: &[i64],
        groups: i64,
    ) -> Tensor {
        let work = if x.rank() == 5 { volume::correlated } else { correlated };
        biased("convolution", [x, weight], bias, |x, weight| work(x, weight, Sliding { stride, padding, dilation, groups }))
    }

    /// The transpose of `convolution`, with weights `[channels, filters / groups, ..]`. `extra` lengthens each axis.
    fn transposed_convolution(
        x: &Tensor,
        weight: &Tensor,
        bias: Option<&Tensor>,
        stride: &[i64],
        padding: &[i64],
        dilation: &[i64],
        groups: i64,
        extra: &[i64],
    ) -> Tensor {
        const NAME: &str = "transposed_convolution";
        let sliding = Sliding { stride, padding, dilation, groups };
        biased(NAME, [x, weight], bias, |x, weight| {
            let (input, weights) = (Tuple(x.shape()), Tuple(weight.shape()));
            ensure!(input.0[1] == weights.0[0], Value, "{NAME}: input {input} and weights {weights} differ in channels");
            let work = if x.rank() == 5 { volume::spread } else { spread };
            work(x, weight, sliding, &widened_sizes(NAME, x, weight, sliding, extra)?)
        })
    }
}
