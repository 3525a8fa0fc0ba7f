//! Pooling. The core's routine does what it can, and shifted slices do the rest.

use super::indexing::flat;
use super::window::Window;
use super::{Operator, one, several};
use crate::arranging::{Arranging, counting, product};
use crate::call::{Call, needed};
use gradbook_core::{DType, Result, Scalar, Tensor, ops};

pub const OPERATORS: &[Operator] = &[
    several("MaxPool", "auto_pad ceil_mode dilations kernel_shape pads storage_order strides", max_pool),
    one("AveragePool", "auto_pad ceil_mode count_include_pad dilations kernel_shape pads strides", average_pool),
    one("LpPool", "auto_pad ceil_mode dilations kernel_shape p pads strides", |call| {
        norm(call, &|powers| Pooling::of(call, powers)?.sums(powers))
    }),
    one("GlobalAveragePool", "", |call| globally(&call.tensor(0)?, ops::mean)),
    one("GlobalMaxPool", "", |call| globally(&call.tensor(0)?, ops::max)),
    one("GlobalLpPool", "p", |call| norm(call, &|powers| globally(powers, ops::sum))),
    one("MaxUnpool", "kernel_shape pads strides", unpool),
    one("MaxRoiPool", "pooled_shape spatial_scale", |call| {
        let size = needed(call.ints("pooled_shape"), "pooled_shape")?;
        ops::roi_pooling(&call.tensor(0)?, &call.tensor(1)?, &size, call.float("spatial_scale", 1.0))
    })
    .set_by(&[1]),
];

struct Pooling {
    window: Window,
    sizes: Vec<i64>,
    /// Of windows, along each spatial axis.
    counts: Vec<i64>,
}

impl Pooling {
    fn of(call: &Call, x: &Tensor) -> Result<Self> {
        let sizes = x.picture_sizes()?.2;
        let window = Window::over(call, needed(call.ints("kernel_shape"), "kernel_shape")?, &sizes)?;
        let count = |axis: usize| {
            let (size, whole) = (sizes[axis], window.count(axis, sizes[axis]));
            let has_rest = whole == 0 || window.covered(axis, whole) < size + window.before[axis] + window.after[axis];
            // A last window may hang over the edge, but must start before the padding.
            whole
                + i64::from(
                    call.flag("ceil_mode") && has_rest && whole * window.strides[axis] < size + window.before[axis],
                )
        };
        Ok(Self { counts: (0..sizes.len()).map(count).collect(), window, sizes })
    }

    /// By the core's routine, if that has the same windows. It pads both ends alike, and may let the last hang over.
    fn by_routine(&self, x: &Tensor, kind: &str) -> Result<Option<Tensor>> {
        let Window { kernel, strides, dilations, before, .. } = &self.window;
        let is_plain = x.dtype().is_float() && self.sizes.len() <= 3 && dilations.iter().all(|&step| step == 1);
        let room = |axis: usize| self.sizes[axis] + 2 * before[axis] - kernel[axis];
        let agrees = |&ceil: &bool| {
            let count = |axis: usize| (room(axis) + if ceil { strides[axis] - 1 } else { 0 }) / strides[axis] + 1;
            is_plain && (0..self.sizes.len()).all(|axis| room(axis) >= 0 && count(axis) == self.counts[axis])
        };
        [false, true]
            .into_iter()
            .find(agrees)
            .map(|ceil| ops::pooling(x, kind, kernel, strides, before, ceil))
            .transpose()
    }

    /// Padded for all windows, also one that hangs over.
    fn padded(&self, x: &Tensor, value: Scalar) -> Result<Tensor> {
        let Self { window, sizes, counts } = self;
        let after = |axis: usize| (window.covered(axis, counts[axis]) - window.before[axis] - sizes[axis]).max(0);
        x.bordered(&window.before, &(0..sizes.len()).map(after).collect::<Vec<_>>(), "constant", value)
    }

    /// Combines the taps of padded tensors, one axis at a time from the last, so that earlier taps come first.
    fn slide(
        &self,
        mut tensors: Vec<Tensor>,
        combine: fn(&[Tensor], &[Tensor]) -> Result<Vec<Tensor>>,
    ) -> Result<Vec<Tensor>> {
        for (axis, &count) in self.counts.iter().enumerate().rev() {
            let tap = |tap| tensors.iter().map(|x| self.window.tap(x, axis, tap, count)).collect::<Result<Vec<_>>>();
            tensors = (1..self.window.kernel[axis]).try_fold(tap(0)?, |so_far, next| combine(&so_far, &tap(next)?))?;
        }
        Ok(tensors)
    }

    fn sums_of_padded(&self, padded: Tensor) -> Result<Tensor> {
        Ok(self.slide(vec![padded], |a, b| Ok(vec![a[0].add(&b[0])?]))?.swap_remove(0))
    }

    fn sums(&self, x: &Tensor) -> Result<Tensor> {
        self.sums_of_padded(self.padded(x, Scalar::Int(0))?)
    }
}

fn max_pool(call: &Call) -> Result<Vec<Tensor>> {
    let x = call.tensor(0)?;
    let pooling = Pooling::of(call, &x)?;
    if !call.wants(1)
        && let Some(y) = pooling.by_routine(&x, "max")?
    {
        return Ok(vec![y]);
    }
    let mut order: Vec<i64> = (0..x.rank() as i64).collect();
    if call.flag("storage_order") {
        order[2..].reverse();
    }
    let positions =
        counting(x.len() as i64, 0, call.device())?.shaped(&x.permuted(&order)?.sizes())?.permuted(&order)?;
    let values = pooling.padded(&x.cast(x.dtype().max(DType::F32))?, Scalar::Float(f64::NEG_INFINITY))?;
    let mut results = pooling.slide(vec![values, pooling.padded(&positions, Scalar::Int(-1))?], |a, b| {
        let is_later = ops::logical_or(&b[0].gt(&a[0])?, &a[1].lt(0.0)?)?;
        Ok(vec![b[0].or_else(&is_later, &a[0])?, b[1].or_else(&is_later, &a[1])?])
    })?;
    results[0] = results[0].cast(x.dtype())?;
    Ok(results)
}

fn average_pool(call: &Call) -> Result<Tensor> {
    let x = call.tensor(0)?;
    let pooling = Pooling::of(call, &x)?;
    let Pooling { window, sizes, counts } = &pooling;
    let counts_padding =
        call.flag("count_include_pad") && window.before.iter().chain(&window.after).any(|&width| width > 0);
    let is_whole =
        window.before == window.after && (0..sizes.len()).all(|axis| counts[axis] == window.count(axis, sizes[axis]));
    if (is_whole || !counts_padding)
        && let Some(y) = pooling.by_routine(&x, if counts_padding { "average_with_padding" } else { "average" })?
    {
        return Ok(y);
    }
    let ones = ops::full(&[&[1, 1], &sizes[..]].concat(), Scalar::Int(1), x.dtype(), call.device())?;
    let counted = window.padded(&ones, Scalar::Bool(counts_padding))?;
    let overhang = counted.bordered(&vec![0; sizes.len()], &window.strides, "constant", Scalar::Int(0))?;
    pooling.sums(&x)?.div(pooling.sums_of_padded(overhang)?)
}

fn norm(call: &Call, sum: &dyn Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    let order = call.float("p", 2.0);
    sum(&call.tensor(0)?.abs()?.pow(order)?)?.pow(1.0 / order)
}

fn globally(x: &Tensor, reduction: fn(&Tensor, Option<&[i64]>, bool) -> Result<Tensor>) -> Result<Tensor> {
    reduction(x, Some(&(2..x.rank() as i64).collect::<Vec<_>>()), true)
}

fn unpool(call: &Call) -> Result<Tensor> {
    let x = call.tensor(0)?;
    let (batch, channels, counts) = x.picture_sizes()?;
    let window = Window::stated(call, needed(call.ints("kernel_shape"), "kernel_shape")?, counts.len())?;
    let size = |axis: usize| window.covered(axis, counts[axis]) - window.before[axis] - window.after[axis];
    let inferred = || [batch, channels].into_iter().chain((0..counts.len()).map(size)).collect();
    let sizes: Vec<i64> = call.listed(2, "output_shape")?.unwrap_or_else(inferred);
    let zeros = ops::full(&[product(&sizes)], Scalar::Int(0), x.dtype(), call.device())?;
    ops::put(&zeros, &flat(&call.tensor(1)?)?, &flat(&x)?, 0, false)?.shaped(&sizes)
}
