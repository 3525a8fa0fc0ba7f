//! Matrix products.

use super::registry::operators;
use crate::autograd::Keep;
use crate::graph::{Primitive, Value};
use crate::layout::Layout;
use crate::shape::{self, Shape, Tuple};
use crate::{DType, Result, Tensor, ensure};
use gradbook_kernels::ir::Routine;
use smallvec::smallvec;

/// A matrix or a stack of them as `[batch, rows, columns]`, after transposing each if `flip`.
fn upright(x: &Value, flip: bool) -> Value {
    let (mut layout, rank) = (x.layout.clone(), x.shape().len());
    if flip {
        layout.shape.swap(rank - 2, rank - 1);
        layout.strides.swap(rank - 2, rank - 1);
    }
    if let (&[rows, columns], &[down, across]) = (&layout.shape[..], &layout.strides[..]) {
        layout = Layout { shape: smallvec![1, rows, columns], strides: smallvec![0, down, across], ..layout };
    }
    x.with_layout(layout)
}

/// `[batch, m, k]` times `[batch, k, n]`, or two matrices, with either or both stored transposed.
///
/// The flags let each gradient come out in its input's own layout, with no transposing copy.
fn batched(a: &Tensor, b: &Tensor, [flip_a, flip_b]: [bool; 2]) -> Result<Tensor> {
    let [left, right] = [(a, flip_a), (b, flip_b)].map(|(x, flip)| Tensor::new(upright(&x.value, flip), x.device));
    let ([batch, m, k], n) = ([0, 1, 2].map(|axis| left.shape()[axis]), right.shape()[2]);
    let shape = &[batch, m, n][3 - a.rank()..];
    let product = if k == 0 {
        Tensor::full(crate::Scalar::Int(0), a.dtype(), shape, a.device)?
    } else if a.dtype().is_float() {
        left.widened(|left| {
            let mut right = right.cast(left.dtype())?.value.stored(a.device)?;
            if n > 1 && right.layout.strides[2] != 1 {
                right = right.contiguous_if_repeated()?;
            }
            let operands = [left.value.stored(a.device)?, right];
            a.compute(Primitive::Routine(Box::new(Routine::Matmul)), operands, shape, left.dtype())
        })?
    } else {
        left.reshape(&[batch, m, k, 1])?.mul(right.reshape(&[batch, 1, k, n])?)?.sum_over(&[2])?.reshape(shape)?
    };
    Ok(product.traced(&[a, b], Keep::OtherInput, move |step, input| match (input, flip_a, flip_b) {
        (0, false, _) => batched(&step.grad, step.input(1), [false, !flip_b]),
        (0, true, _) => batched(step.input(1), &step.grad, [flip_b, true]),
        (_, _, false) => batched(step.input(0), &step.grad, [!flip_a, false]),
        (_, _, true) => batched(&step.grad, step.input(0), [true, flip_a]),
    }))
}

/// A matrix, or a stack of them as `[batch, rows, columns]`, and whether it had to be transposed to lie in row order.
fn stacked(x: &Tensor, batch: &[usize]) -> Result<(Tensor, bool)> {
    let rank = x.rank();
    let flip = x.value.layout.strides[rank - 2] == 1 && x.value.layout.strides[rank - 1] > 1;
    let x = if flip { x.swap_axes(rank - 2, rank - 1)? } else { x.clone() };
    if batch.is_empty() {
        return Ok((x, flip));
    }
    let (rows, columns) = (x.shape()[rank - 2], x.shape()[rank - 1]);
    let full: Shape = batch.iter().copied().chain([rows, columns]).collect();
    Ok((x.broadcast(&full)?.reshape(&[batch.iter().product(), rows, columns])?, flip))
}

/// Stacks of matrices, whose leading axes broadcast.
fn stacks(name: &str, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let ((batch_a, &[m, _]), (batch_b, &[k, n])) =
        (a.shape().split_last_chunk().expect("a matrix"), b.shape().split_last_chunk().expect("a matrix"));
    let mut shape = shape::broadcast(name, batch_a, batch_b)?;
    // One tall product is faster than many that share their right side.
    let (a, batch) = if batch_b.is_empty() && !batch_a.is_empty() {
        (a.reshape(&[batch_a.iter().product::<usize>() * m, k])?, Shape::new())
    } else {
        (a.clone(), shape.clone())
    };
    let ((a, flip_a), (b, flip_b)) = (stacked(&a, &batch)?, stacked(b, &batch)?);
    shape.extend([m, n]);
    shape::checked_len(&shape)?;
    batched(&a, &b, [flip_a, flip_b])?.reshape(&shape)
}

/// Checks that `a`'s last axis matches the axis of `b` that it is summed with, and returns that axis.
fn check_aligned(name: &str, a: &Tensor, b: &Tensor) -> Result<usize> {
    a.check_matches(name, b)?;
    let (left, right) = (Tuple(a.shape()), Tuple(b.shape()));
    ensure!(a.rank() > 0 && b.rank() > 0, Value, "{name}: shapes {left} and {right} must each have an axis");
    let axis = b.rank().saturating_sub(2);
    let (width, height) = (a.shape()[a.rank() - 1], b.shape()[axis]);
    ensure!(width == height, Value, "{name}: shapes {left} and {right} do not align: {width} != {height}");
    Ok(axis)
}

operators! {
    /// Multiplies the last two axes and broadcasts the rest. A vector counts as a row or a column.
    fn matmul(a: &Tensor, b: &Tensor) -> Tensor {
        check_aligned("matmul", a, b)?;
        if b.rank() <= 2 {
            return dot(a, b);
        }
        if a.rank() > 1 {
            return stacks("matmul", a, b);
        }
        let product = stacks("matmul", &a.reshape(&[1, a.len()])?, b)?;
        product.reshape(&shape::splice(product.shape(), product.rank() - 2, &[]))
    }

    /// Sums over the last axis of `a` and the last but one of `b`, or its only one. A 0-d array multiplies.
    fn dot(a: &Tensor, b: &Tensor) -> Tensor {
        if a.rank() == 0 || b.rank() == 0 {
            return a.mul(b);
        }
        let axis = check_aligned("dot", a, b)?;
        if a.rank() == 2 && b.rank() == 2 {
            return stacks("dot", a, b);
        }
        let (rows, columns) = (&a.shape()[..a.rank() - 1], shape::splice(b.shape(), axis, &[]));
        let order: Shape = [axis].into_iter().chain((0..b.rank()).filter(|&other| other != axis)).collect();
        let k = b.shape()[axis];
        let left = a.reshape(&[rows.iter().product(), k])?;
        let right = b.permute(&order)?.reshape(&[k, columns.iter().product()])?;
        stacks("dot", &left, &right)?.reshape(&rows.iter().copied().chain(columns).collect::<Shape>())
    }

    /// `x` times the transpose of `weight`, plus `bias`. With `flatten`, all axes of `x` but the first are merged.
    fn dense(x: &Tensor, weight: &Tensor, bias: Option<&Tensor>, flatten: bool) -> Tensor {
        x.check_matches("dense", weight)?;
        let (input, weights) = (Tuple(x.shape()), Tuple(weight.shape()));
        ensure!(x.rank() > 0 && weight.rank() == 2, Value, "dense: cannot apply weights of shape {weights} to shape {input}");
        let split = if flatten { 1 } else { x.rank() - 1 };
        let ([rows, width, _], [units, expected]) = (shape::around(x.shape(), split..x.rank()), [0, 1].map(|axis| weight.shape()[axis]));
        ensure!(width == expected, Value, "dense: input {input} and weights {weights} do not align: {width} != {expected}");
        let wide = if x.dtype() == DType::F16 { DType::F32 } else { x.dtype() };
        let (left, right) = (x.cast(wide)?.reshape(&[rows, width])?, weight.cast(wide)?);
        let mut y = batched(&left, &right, [false, true])?;
        if let Some(bias) = bias {
            x.check_matches("dense", bias)?;
            ensure!(bias.shape() == [units], Value, "dense: {units} units cannot take a bias of shape {}", Tuple(bias.shape()));
            y = y.add(bias.cast(wide)?)?;
        }
        y.cast(x.dtype())?.reshape(&x.shape()[..split].iter().copied().chain([units]).collect::<Shape>())
    }
}
