//! Diagonals and triangles. An offset counts diagonals to the right of the main one.

use super::create::positions;
use super::registry::operators;
use crate::layout::Layout;
use crate::shape::{self, Shape, Tuple};
use crate::{DType, Scalar, Tensor, ensure};

/// Where a diagonal lies in a dense array of `shape`, as a last axis after the other axes.
fn diagonal_layout(shape: &[usize], offset: i64, [first, second]: [usize; 2]) -> Layout {
    let dense = Layout::dense(shape);
    let (skipped, axis) = (usize::try_from(offset.unsigned_abs()).unwrap_or(usize::MAX), if offset < 0 { first } else { second });
    let len = shape[axis].saturating_sub(skipped).min(shape[first + second - axis]);
    let others: Shape = (0..shape.len()).filter(|&other| other != first && other != second).collect();
    let mut layout = dense.permuted(&others);
    layout.shape.push(len);
    layout.strides.push(dense.strides[first] + dense.strides[second]);
    layout.offset = if len == 0 { 0 } else { skipped * dense.strides[axis] as usize };
    layout
}

operators! {
    /// The two axes go, and the diagonal becomes the last.
    fn diagonal(x: &Tensor, offset: i64, first_axis: i64, second_axis: i64) -> Tensor {
        let axes = shape::axes("diagonal", &[first_axis, second_axis], x.rank())?;
        x.region(&diagonal_layout(x.shape(), offset, [axes[0], axes[1]]))
    }

    /// Square matrices of zeros, with the last axis as a diagonal.
    fn diagonal_matrix(x: &Tensor, offset: i64) -> Tensor {
        let last = shape::axis("diag", -1, x.rank())?;
        let side = x.shape()[last] + shape::size("diag", "the offset", offset.saturating_abs())?;
        let shape = shape::splice(x.shape(), last, &[side, side]);
        Tensor::full(Scalar::Int(0), x.dtype(), &shape, x.device)?.with_region(&diagonal_layout(&shape, offset, [last, last + 1]), x)
    }

    /// Zeroes what lies above a diagonal of the last two axes, or with `upper`, what lies below.
    fn triangle(x: &Tensor, offset: i64, upper: bool) -> Tensor {
        let Some(&[rows, columns]) = x.shape().last_chunk() else {
            crate::bail!(Value, "triangle: needs two axes, not shape {}", Tuple(x.shape()));
        };
        ensure!(rows.max(columns) < 1 << 30, Value, "triangle: shape {} is too large", Tuple(x.shape()));
        let along = |len, axis| positions(len, axis, 2, x.device)?.cast(DType::I32);
        let (distance, offset) = (along(columns, 1)?.sub(along(rows, 0)?)?, offset.clamp(-1 << 30, 1 << 30) as f64);
        x.or_else(&if upper { distance.ge(offset)? } else { distance.le(offset)? }, 0.0)
    }
}
