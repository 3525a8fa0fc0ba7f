//! Reductions over axes.

use super::registry::operators;
use crate::autograd::Keep;
use crate::graph::Primitive;
use crate::shape::{self, Shape};
use crate::{DType, Result, Tensor, bail};
use gradbook_kernels::ir::ReduceOp;

/// Sorted. `None` is every axis.
fn resolve(name: &str, x: &Tensor, axes: Option<&[i64]>) -> Result<Shape> {
    let mut axes = axes.map_or_else(|| Ok((0..x.rank()).collect()), |axes| shape::axes(name, axes, x.rank()))?;
    axes.sort_unstable();
    Ok(axes)
}

fn extent(x: &Tensor, axes: &[usize]) -> usize {
    axes.iter().map(|&axis| x.shape()[axis]).product()
}

/// The order of axes that makes a transposed array contiguous.
fn memory_order(x: &Tensor) -> Option<Shape> {
    let layout = &x.value.layout;
    if layout.is_contiguous() {
        return None;
    }
    let mut order: Shape = (0..x.rank()).collect();
    order.sort_by_key(|&axis| std::cmp::Reverse(layout.strides[axis]));
    x.detach().permute(&order).is_ok_and(|moved| moved.value.layout.is_contiguous()).then_some(order)
}

/// Reduces one run of neighbouring axes at a time, innermost first, and keeps each as size 1. No gradient.
fn primitive(name: &str, op: ReduceOp, x: &Tensor, axes: &[usize]) -> Result<Tensor> {
    let mut shape = Shape::from_slice(x.shape());
    if extent(x, axes) == 0 {
        axes.iter().for_each(|&axis| shape[axis] = 1);
        return match op {
            ReduceOp::Sum => Ok(x.full_as(0.0, &shape)),
            ReduceOp::Prod => Ok(x.full_as(1.0, &shape)),
            ReduceOp::Mean => Ok(x.full_as(f64::NAN, &shape)),
            _ => bail!(Value, "{name}: cannot reduce an axis of size 0"),
        };
    }
    if let Some(order) = memory_order(x).filter(|_| axes.len() == 1 || !matches!(op, ReduceOp::ArgMax | ReduceOp::ArgMin)) {
        let back: Shape = (0..x.rank()).flat_map(|axis| order.iter().position(|&other| other == axis)).collect();
        let moved: Shape = (0..x.rank()).filter(|&place| axes.contains(&order[place])).collect();
        return primitive(name, op, &x.detach().permute(&order)?, &moved)?.permute(&back);
    }
    let wide = x.routine_dtype();
    let ordered = |x: Tensor| if matches!(op, ReduceOp::Sum | ReduceOp::Prod) { Ok(x) } else { x.in_signed_order() };
    let finds_position = matches!(op, ReduceOp::ArgMax | ReduceOp::ArgMin);
    let mut result = ordered(x.detach())?.cast(wide)?;
    for run in axes.chunk_by(|a, b| a + 1 == *b).rev() {
        let [outer, extent, inner] = shape::around(&shape, run[0]..run[0] + run.len());
        run.iter().for_each(|&axis| shape[axis] = 1);
        if extent > 1 || finds_position {
            let reduce = Primitive::Reduce { op, outer, extent, inner };
            result = x.compute(reduce, [result.value], &shape, op.result(wide))?;
        }
    }
    if finds_position { Ok(result) } else { ordered(result.cast(x.dtype())?) }
}

impl Tensor {
    /// Keeps the sorted `axes` as size 1.
    pub(crate) fn sum_over(&self, axes: &[usize]) -> Result<Self> {
        let shape = Shape::from_slice(self.shape());
        let total = primitive("sum", ReduceOp::Sum, self, axes)?;
        Ok(total.traced(&[self], Keep::Nothing, move |step, _| step.grad.broadcast(&shape)))
    }

    /// Keeps the sorted `axes` as size 1.
    pub(crate) fn mean_over(&self, axes: &[usize]) -> Result<Self> {
        self.check_float("mean")?;
        let (shape, share) = (Shape::from_slice(self.shape()), 1.0 / extent(self, axes) as f64);
        Ok(primitive("mean", ReduceOp::Mean, self, axes)?.traced(&[self], Keep::Nothing, move |step, _| {
            // The gradient of a loss is a constant, which needs no kernel.
            match step.grad.value.as_constant().filter(|_| !step.grad.is_tracked()) {
                Some(grad) => Ok(step.grad.full_as(grad.to_f64() * share, &shape)),
                None => step.grad.widened(|grad| grad.mul(share))?.broadcast(&shape),
            }
        }))
    }

    /// The greatest or least along the sorted `axes`, which stay as size 1.
    pub(crate) fn extreme_over(&self, name: &str, op: ReduceOp, axes: &[usize]) -> Result<Self> {
        Ok(primitive(name, op, self, axes)?
            .traced(&[self], Keep::Everything, |step, _| step.grad.or_else(&step.input(0).equal(step.output())?, 0.0)))
    }

    /// Undoes a broadcast from `shape`.
    pub(crate) fn sum_to(self, shape: &[usize]) -> Result<Self> {
        if self.value.layout.has_shape(shape) {
            return Ok(self);
        }
        let added = self.rank() - shape.len();
        let axes: Shape = (0..self.rank()).filter(|&axis| axis < added || shape[axis - added] == 1).collect();
        self.sum_over(&axes)?.reshape(shape)
    }
}

fn reduction(
    name: &str,
    x: &Tensor,
    axes: Option<&[i64]>,
    keepdims: bool,
    reduce: impl FnOnce(&[usize]) -> Result<Tensor>,
) -> Result<Tensor> {
    let axes = resolve(name, x, axes)?;
    let kept = reduce(&axes)?;
    let rest: Shape = (0..x.rank()).filter(|axis| !axes.contains(axis)).map(|axis| x.shape()[axis]).collect();
    if keepdims { Ok(kept) } else { kept.reshape(&rest) }
}

fn position_of(name: &str, op: ReduceOp, x: &Tensor, axis: Option<i64>, keepdims: bool) -> Result<Tensor> {
    let axes = axis.as_ref().map(std::slice::from_ref);
    reduction(name, x, axes, keepdims, |axes| if axes.is_empty() { x.full_like(0.0).cast(DType::I64) } else { primitive(name, op, x, axes) })
}

fn product(x: &Tensor, axes: &[usize]) -> Result<Tensor> {
    let saved = Shape::from_slice(axes);
    Ok(primitive("prod", ReduceOp::Prod, x, axes)?.traced(&[x], Keep::Inputs, move |step, _| {
        // The product of the others, without dividing by a zero.
        let x = step.input(0);
        let is_zero = x.equal(0.0)?;
        let nonzero = x.full_as(1.0, &[]).or_else(&is_zero, x)?;
        let zeros_here = is_zero.cast(DType::I32)?;
        let no_other_zero = zeros_here.sum_over(&saved)?.equal(zeros_here)?;
        product(&nonzero, &saved)?.div(nonzero)?.or_else(&no_other_zero, 0.0)?.mul(&step.grad)
    }))
}

operators! {
    /// In the array's own dtype.
    fn sum(x: &Tensor, axes: Option<&[i64]>, keepdims: bool) -> Tensor {
        reduction("sum", x, axes, keepdims, |axes| x.sum_over(axes))
    }

    fn mean(x: &Tensor, axes: Option<&[i64]>, keepdims: bool) -> Tensor {
        reduction("mean", x, axes, keepdims, |axes| x.mean_over(axes))
    }

    fn prod(x: &Tensor, axes: Option<&[i64]>, keepdims: bool) -> Tensor {
        reduction("prod", x, axes, keepdims, |axes| product(x, axes))
    }

    /// Each element that ties gets the whole gradient.
    fn max(x: &Tensor, axes: Option<&[i64]>, keepdims: bool) -> Tensor {
        reduction("max", x, axes, keepdims, |axes| x.extreme_over("max", ReduceOp::Max, axes))
    }

    /// Each element that ties gets the whole gradient.
    fn min(x: &Tensor, axes: Option<&[i64]>, keepdims: bool) -> Tensor {
        reduction("min", x, axes, keepdims, |axes| x.extreme_over("min", ReduceOp::Min, axes))
    }

    /// The int64 position of the first greatest element. With no axis, it counts all elements in order.
    fn argmax(x: &Tensor, axis: Option<i64>, keepdims: bool) -> Tensor {
        position_of("argmax", ReduceOp::ArgMax, x, axis, keepdims)
    }

    /// The int64 position of the first least element. With no axis, it counts all elements in order.
    fn argmin(x: &Tensor, axis: Option<i64>, keepdims: bool) -> Tensor {
        position_of("argmin", ReduceOp::ArgMin, x, axis, keepdims)
    }

    fn any(x: &Tensor, axes: Option<&[i64]>, keepdims: bool) -> Tensor {
        reduction("any", x, axes, keepdims, |axes| x.cast(DType::Bool)?.sum_over(axes))
    }

    fn all_true(x: &Tensor, axes: Option<&[i64]>, keepdims: bool) -> Tensor {
        super::logical_not(&any(&super::logical_not(x)?, axes, keepdims)?)
    }

    /// The sum of squared deviations, over their count less `ddof`.
    fn variance(x: &Tensor, axes: Option<&[i64]>, ddof: f64, keepdims: bool) -> Tensor {
        reduction("var", x, axes, keepdims, |axes| x.widened(|x| {
            let divisor = (extent(x, axes) as f64 - ddof).max(0.0);
            x.sub(x.mean_over(axes)?)?.square()?.sum_over(axes)?.div(divisor)
        }))
    }

    /// The square root of the sum of squares. Its gradient at zero is zero.
    fn l2_norm(x: &Tensor, axes: Option<&[i64]>, keepdims: bool) -> Tensor {
        reduction("norm", x, axes, keepdims, |axes| {
            let norm = x.detach().widened(|x| x.square()?.sum_over(axes)?.sqrt())?;
            Ok(norm.traced(&[x], Keep::Everything, |step, _| {
                let divisor = step.grad.full_as(1.0, &[]).or_else(&step.output().equal(0.0)?, step.output())?;
                step.input(0).mul(step.grad.div(divisor)?)
            }))
        })
    }
}
