//! Views of a tensor, which move no elements, and their gradients.

use crate::autograd::Keep;
use crate::graph::Value;
use crate::layout::{Layout, Span};
use crate::shape::{self, Shape, Tuple};
use crate::{Error, Result, Tensor, ensure};

/// Checked against the shape that it will be applied to.
#[derive(Clone)]
pub(crate) enum ViewOp {
    Reshape(Shape),
    Permute(Shape),
    Slice(Vec<Span>),
}

impl ViewOp {
    pub fn permutation(axes: Option<&[i64]>, rank: usize) -> Result<Self> {
        let Some(axes) = axes else { return Ok(Self::Permute((0..rank).rev().collect())) };
        ensure!(axes.len() == rank, Value, "transpose: axes {} do not fit {rank} dimensions", Tuple(axes));
        Ok(Self::Permute(shape::axes("transpose", axes, rank)?))
    }

    /// `None` for a reshape that needs a copy.
    pub fn apply(&self, layout: &Layout) -> Option<Layout> {
        match self {
            Self::Reshape(shape) => layout.reshaped(shape),
            Self::Permute(axes) => Some(layout.permuted(axes)),
            Self::Slice(spans) => Some(layout.sliced(spans)),
        }
    }
}

impl Tensor {
    pub(crate) fn view(&self, op: ViewOp) -> Result<Self> {
        match op {
            ViewOp::Reshape(shape) => self.reshape(&shape),
            ViewOp::Permute(axes) => self.permute(&axes),
            ViewOp::Slice(spans) => Ok(self.slice(&spans)),
        }
    }

    fn with_layout(&self, layout: Layout) -> Self {
        Self::new(self.value.with_layout(layout), self.device)
    }

    /// `shape` has as many elements.
    pub(crate) fn reshape(&self, shape: &[usize]) -> Result<Self> {
        if self.value.layout.has_shape(shape) {
            return Ok(self.clone());
        }
        shape::checked_len(shape)?;
        let before = Shape::from_slice(self.shape());
        let result = Self::new(self.value.reshaped(shape)?, self.device);
        Ok(result.traced(&[self], Keep::Nothing, move |step, _| step.grad.reshape(&before)))
    }

    pub(crate) fn permute(&self, axes: &[usize]) -> Result<Self> {
        let mut inverse = Shape::from_slice(axes);
        axes.iter().enumerate().for_each(|(position, &axis)| inverse[axis] = position);
        let result = self.with_layout(self.value.layout.permuted(axes));
        Ok(result.traced(&[self], Keep::Nothing, move |step, _| step.grad.permute(&inverse)))
    }

    pub(crate) fn swap_axes(&self, a: usize, b: usize) -> Result<Self> {
        let mut axes: Shape = (0..self.rank()).collect();
        axes.swap(a, b);
        self.permute(&axes)
    }

    pub(crate) fn broadcast(&self, shape: &[usize]) -> Result<Self> {
        if self.value.layout.has_shape(shape) {
            return Ok(self.clone());
        }
        let result = Self::new(self.broadcast_value(shape)?, self.device);
        Ok(result.traced(&[self], Keep::Nothing, |step, _| Ok(step.grad.clone())))
    }

    /// For an operand whose gradient the backward pass sums back by itself.
    pub(super) fn broadcast_value(&self, shape: &[usize]) -> Result<Value> {
        if self.value.layout.has_shape(shape) {
            return Ok(self.value.clone());
        }
        let misfit = || Error::Value(format!("cannot broadcast shape {} to {}", Tuple(self.shape()), Tuple(shape)));
        Ok(self.value.with_layout(self.value.layout.broadcast(shape).ok_or_else(misfit)?))
    }

    pub(crate) fn slice(&self, spans: &[Span]) -> Self {
        let result = self.with_layout(self.value.layout.sliced(spans));
        if self.is_tracked() {
            self.traced_as_region(result, Layout::dense(self.shape()).sliced(spans))
        } else {
            result
        }
    }

    /// Slices one axis.
    pub(crate) fn narrow(&self, axis: usize, span: Span) -> Self {
        let mut spans: Vec<Span> = self.shape().iter().map(|&size| Span::run(0, size)).collect();
        spans[axis] = span;
        self.slice(&spans)
    }

    /// The elements at distinct `positions`, which count this tensor's elements in order.
    pub(crate) fn region(&self, positions: &Layout) -> Result<Self> {
        Ok(self.traced_as_region(Self::new(self.value.region(positions)?, self.device), positions.clone()))
    }

    fn traced_as_region(&self, result: Self, positions: Layout) -> Self {
        let whole = Shape::from_slice(self.shape());
        result.traced(&[self], Keep::Nothing, move |step, _| {
            step.grad.full_as(0.0, &whole).with_region(&positions, &step.grad)
        })
    }

    /// This tensor with `piece`, which has their shape, at `positions`.
    pub(crate) fn with_region(&self, positions: &Layout, piece: &Self) -> Result<Self> {
        let value = Value::place(self.device, Some(&self.value), self.shape(), positions.clone(), &piece.value)?;
        Ok(Self::new(value, self.device).traced_as_write(self, positions.clone(), piece))
    }

    /// Puts on the tape that this is `base` with `piece` written at `positions`.
    pub(crate) fn traced_as_write(self, base: &Self, positions: Layout, piece: &Self) -> Self {
        self.traced(&[base, piece], Keep::Nothing, move |step, input| match input {
            0 => step.grad.with_region(&positions, &step.grad.full_as(0.0, &positions.shape)),
            _ => step.grad.region(&positions),
        })
    }
}
