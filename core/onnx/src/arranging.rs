//! Short forms of the core's rearranging operators, on sizes as ONNX has them.

use gradbook_core::array::Index;
use gradbook_core::shape::Tuple;
use gradbook_core::{Array, DType, Device, Error, Result, Scalar, Tensor, ensure, ops};

/// `count` positions along an axis, from `start`, `step` apart.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: i64,
    pub step: i64,
    pub count: i64,
}

impl Span {
    pub fn run(start: i64, count: i64) -> Self {
        Self { start, step: 1, count }
    }

    pub fn backwards(count: i64) -> Self {
        Self { start: count - 1, step: -1, count }
    }
}

pub fn signed(shape: &[usize]) -> Vec<i64> {
    shape.iter().map(|&size| size as i64).collect()
}

pub fn product(sizes: &[i64]) -> i64 {
    sizes.iter().fold(1, |product, &size| product.saturating_mul(size))
}

/// The int64 numbers below `len`, followed by `trailing` axes of size 1.
pub fn counting(len: i64, trailing: usize, device: Device) -> Result<Tensor> {
    ops::sequence(Scalar::Int(0), Scalar::Int(1), len, DType::I64, device)?.trailed(trailing)
}

pub trait Arranging {
    fn sizes(&self) -> Vec<i64>;
    /// The sizes of a tensor that must have `N` axes.
    fn exactly<const N: usize>(&self) -> Result<[i64; N]>;
    /// The sizes of the batch, the channels, and one or more other axes.
    fn picture_sizes(&self) -> Result<(i64, i64, Vec<i64>)>;
    fn shaped(&self, sizes: &[i64]) -> Result<Tensor>;
    fn permuted(&self, axes: &[i64]) -> Result<Tensor>;
    /// With an axis taken out and put back in another place.
    fn moved(&self, from: usize, to: usize) -> Result<Tensor>;
    /// With `count` more axes of size 1 at the end.
    fn trailed(&self, count: usize) -> Result<Tensor>;
    fn cut(&self, axis: usize, span: Span) -> Result<Tensor>;
    /// One position of an axis, which goes.
    fn at(&self, axis: usize, position: i64) -> Result<Tensor>;
    /// With `before` and `after` more positions on the last axes, or fewer where those are negative.
    fn bordered(&self, before: &[i64], after: &[i64], mode: &str, value: Scalar) -> Result<Tensor>;
}

impl Arranging for Tensor {
    fn sizes(&self) -> Vec<i64> {
        signed(self.shape())
    }

    fn exactly<const N: usize>(&self) -> Result<[i64; N]> {
        self.sizes()
            .try_into()
            .map_err(|_| Error::Value(format!("it needs {N} axes, not shape {}", Tuple(self.shape()))))
    }

    fn picture_sizes(&self) -> Result<(i64, i64, Vec<i64>)> {
        let sizes = self.sizes();
        ensure!(sizes.len() > 2, Value, "it needs a batch, channels and spatial axes, not shape {}", Tuple(&sizes));
        Ok((sizes[0], sizes[1], sizes[2..].to_vec()))
    }

    fn shaped(&self, sizes: &[i64]) -> Result<Tensor> {
        ops::reshape(self, sizes)
    }

    fn permuted(&self, axes: &[i64]) -> Result<Tensor> {
        ops::transpose(self, Some(axes))
    }

    fn moved(&self, from: usize, to: usize) -> Result<Tensor> {
        let mut axes: Vec<i64> = (0..self.rank() as i64).filter(|&axis| axis != from as i64).collect();
        axes.insert(to.min(axes.len()), from as i64);
        self.permuted(&axes)
    }

    fn trailed(&self, count: usize) -> Result<Tensor> {
        self.shaped(&[self.sizes(), vec![1; count]].concat())
    }

    fn cut(&self, axis: usize, Span { start, step, count }: Span) -> Result<Tensor> {
        let last = start.saturating_add(step.saturating_mul(count.saturating_sub(1)));
        let size = self.shape().get(axis).map_or(-1, |&size| size as i64);
        let fits = count == 0 && size >= 0 || count > 0 && [start, last].iter().all(|at| (0..size).contains(at));
        ensure!(fits, Value, "axis {axis} of shape {} has no {count} positions from {start}", Tuple(self.shape()));
        if (start, step, count) == (0, 1, size) {
            return Ok(self.clone());
        }
        let mut indices = vec![Index::Range { start: None, stop: None, step: 1 }; axis];
        indices.push(match count {
            0 => Index::Range { start: None, stop: Some(0), step: 1 },
            _ => Index::Range { start: Some(start), stop: Some(last + step.signum()).filter(|&at| at >= 0), step },
        });
        Array::new(self.clone()).get(&indices)?.tensor()
    }

    fn at(&self, axis: usize, position: i64) -> Result<Tensor> {
        let (slice, mut sizes) = (self.cut(axis, Span::run(position, 1))?, self.sizes());
        sizes.remove(axis);
        slice.shaped(&sizes)
    }

    fn bordered(&self, before: &[i64], after: &[i64], mode: &str, value: Scalar) -> Result<Tensor> {
        let (mut crops, mut widths) = (Vec::new(), vec![0; 2 * self.rank()]);
        for ((axis, &before), &after) in (0..self.rank()).rev().zip(before.iter().rev()).zip(after.iter().rev()) {
            crops.push((axis, before.min(0), after.min(0)));
            widths[2 * axis..][..2].copy_from_slice(&[before.max(0), after.max(0)]);
        }
        let cropped = |x: Tensor| {
            crops.iter().try_fold(x, |x, &(axis, before, after)| {
                let kept = (x.shape()[axis] as i64).saturating_add(before).saturating_add(after);
                x.cut(axis, Span::run(before.saturating_neg(), kept))
            })
        };
        // A crop may reach into a constant border, but the other borders repeat only what is kept.
        match mode {
            _ if widths.iter().all(|&width| width == 0) => cropped(self.clone()),
            "constant" => cropped(ops::pad(self, &widths, value)?),
            _ => ops::extend(&cropped(self.clone())?, &widths, mode),
        }
    }
}
