//! Operators that read and write at positions given by an array. Indices may have any numeric dtype.

use super::create::positions;
use super::registry::operators;
use crate::autograd::Keep;
use crate::graph::Primitive;
use crate::layout::Layout;
use crate::shape::{self, Shape, Tuple};
use crate::{DType, Result, Tensor, bail, ensure};
use gradbook_kernels::ir::{Routine, ScatterMode};

/// The integer dtype for positions along an axis of `size`. int32 is much cheaper on a GPU.
fn index_dtype(size: usize) -> DType {
    if i32::try_from(size).is_ok() { DType::I32 } else { DType::I64 }
}

/// Brings indices into `0..size`: `clip` moves them to the nearest end, and `wrap` takes the remainder.
pub(super) fn in_range(name: &str, indices: &Tensor, size: usize, mode: &str) -> Result<Tensor> {
    ensure!(size > 0 || indices.is_empty(), Index, "{name}: cannot index an axis of size 0");
    let indices = indices.detach();
    // float32 labels are the common case, and their limit is exact up to 2^24.
    let direct = matches!(indices.dtype(), DType::F32 | DType::I32) && size <= 1 << 24;
    match mode {
        "clip" if direct => indices.max(0.0)?.min(size as f64 - 1.0)?,
        "clip" => indices.cast(DType::I64)?.max(0.0)?.min(size as f64 - 1.0)?,
        "wrap" => {
            let indices = indices.cast(DType::I64)?;
            super::remainder(&indices, &indices.full_as(size as f64, &[]))?
        }
        _ => bail!(Value, "{name}: mode must be 'clip' or 'wrap', not {mode:?}"),
    }
    .cast(index_dtype(size))
}

/// For each axis of a Bool tensor, the coordinate of each true element. It reads the tensor.
pub(crate) fn true_coordinates(mask: &Tensor) -> Result<Vec<Vec<i64>>> {
    let flags = mask.to_bytes()?;
    let count = flags.iter().map(|&flag| usize::from(flag)).sum();
    let along = |axis: usize| {
        let [_, size, inner] = shape::around(mask.shape(), axis..axis + 1);
        // Each coordinate is written, and kept only where the flag is set, since a branch would be a guess.
        let (mut coordinates, mut found) = (vec![0; count + 1], 0);
        for block in flags.chunks_exact((size * inner).max(1)) {
            for (coordinate, run) in block.chunks_exact(inner).enumerate() {
                let kept = if let [flag] = run { usize::from(*flag) } else { run.iter().map(|&flag| usize::from(flag)).sum() };
                coordinates[found] = coordinate as i64;
                if kept > 1 {
                    coordinates[found..found + kept].fill(coordinate as i64);
                }
                found += kept;
            }
        }
        coordinates.truncate(count);
        coordinates
    };
    Ok((0..mask.rank()).map(along).collect())
}

impl Tensor {
    /// Replaces `axis` by the axes of `indices`, which are integers in range.
    pub(crate) fn take(&self, indices: &Self, axis: usize) -> Result<Self> {
        let shape = shape::splice(self.shape(), axis, indices.shape());
        if shape::checked_len(&shape)? == 0 {
            return Ok(self.full_as(0.0, &shape));
        }
        let mut spread = Shape::from_slice(indices.shape());
        spread.resize(shape.len() - axis, 1);
        let value = self.value.gather(self.device, axis, indices.reshape(&spread)?.broadcast_value(&shape)?, |first| {
            let mut strides = first.strides;
            strides.remove(axis);
            strides.insert_many(axis, std::iter::repeat_n(0, indices.rank()));
            Layout { shape: shape.clone(), strides, offset: first.offset }
        })?;
        let (source, places) = (Shape::from_slice(self.shape()), indices.clone());
        let taken = Self::new(value, self.device).traced(&[self], Keep::Nothing, move |step, _| {
            step.grad.full_as(0.0, &source).scatter(&places, &step.grad, axis, ScatterMode::Add)
        });
        if axis == 0 {
            taken.note_rows(indices);
        }
        Ok(taken)
    }

    /// One element of each line along `axis`. `indices` has this shape with size 1 there, and is in range.
    pub(crate) fn pick(&self, indices: &Self, axis: usize) -> Result<Self> {
        let value = if indices.is_empty() {
            self.full_as(0.0, indices.shape()).value
        } else {
            self.value.gather(self.device, axis, indices.value.clone(), |first| first)?
        };
        let (size, indices) = (self.shape()[axis], indices.clone());
        Ok(Self::new(value, self.device).traced(&[self], Keep::Nothing, move |step, _| {
            let along = positions(size, axis, indices.rank(), indices.device)?.cast(indices.dtype())?;
            step.grad.or_else(&along.equal(&indices)?, 0.0)
        }))
    }

    /// The reverse of [`Self::take`]: writes or adds `updates`, which has the shape that that gives.
    pub(crate) fn scatter(&self, indices: &Self, updates: &Self, axis: usize, mode: ScatterMode) -> Result<Self> {
        if updates.is_empty() {
            return Ok(self.clone());
        }
        let wide = self.routine_dtype();
        let [outer, rows, inner] = shape::around(self.shape(), axis..axis + 1);
        ensure!(index_dtype(rows) == DType::I32, Unsupported, "cannot scatter along an axis of {rows} elements");
        let base = self.detach().cast(wide)?.reshape(&[outer, rows, inner])?.value.stored(self.device)?;
        let dense = |x: Self, shape: &[usize]| x.value.stored(self.device)?.contiguous()?.reshaped(shape);
        let operands = vec![
            base,
            dense(indices.cast(DType::I32)?, &[indices.len()])?,
            dense(updates.detach().cast(wide)?, &[outer, indices.len(), inner])?,
        ];
        let routine = Primitive::Routine(Box::new(Routine::Scatter(mode)));
        let result = self.compute(routine, operands, self.shape(), wide)?.cast(self.dtype())?;
        let (indices, updated) = (indices.clone(), Shape::from_slice(updates.shape()));
        Ok(result.traced(&[self, updates], Keep::Nothing, move |step, input| match (input, mode) {
            (0, ScatterMode::Add) => Ok(step.grad.clone()),
            (0, ScatterMode::Assign) => step.grad.scatter(&indices, &step.grad.full_as(0.0, &updated), axis, mode),
            (_, ScatterMode::Add) => step.grad.take(&indices, axis),
            (_, ScatterMode::Assign) => {
                // Of the updates to one row, only the last has an effect.
                let order = positions(indices.len(), 0, 1, indices.device)?.reshape(indices.shape())?;
                let last = order.full_as(0.0, &[rows]).scatter(&indices, &order, 0, mode)?.take(&indices, 0)?;
                let mut spread = Shape::from_slice(indices.shape());
                spread.resize(updated.len() - axis, 1);
                step.grad.take(&indices, axis)?.or_else(&last.equal(order)?.reshape(&spread)?, 0.0)
            }
        }))
    }
}

operators! {
    /// Replaces `axis` by the axes of `indices`. `mode` is `clip` or `wrap`.
    fn take(x: &Tensor, indices: &Tensor, axis: i64, mode: &str) -> Tensor {
        x.check_device("take", indices)?;
        let axis = shape::axis("take", axis, x.rank())?;
        x.take(&in_range("take", indices, x.shape()[axis], mode)?, axis)
    }

    /// One element of each line along `axis`. `indices` has the other axes. `mode` is `clip` or `wrap`.
    fn pick(x: &Tensor, indices: &Tensor, axis: i64, keepdims: bool, mode: &str) -> Tensor {
        x.check_device("pick", indices)?;
        let axis = shape::axis("pick", axis, x.rank())?;
        let (kept, dropped) = (shape::splice(x.shape(), axis, &[1]), shape::splice(x.shape(), axis, &[]));
        let long_axes = |shape: &[usize]| shape.iter().copied().filter(|&size| size != 1).collect::<Shape>();
        ensure!(
            long_axes(indices.shape()) == long_axes(&kept),
            Value,
            "pick: an array of shape {} needs indices of shape {}, not {}",
            Tuple(x.shape()),
            Tuple(&dropped),
            Tuple(indices.shape())
        );
        let picked = x.pick(&in_range("pick", indices, x.shape()[axis], mode)?.reshape(&kept)?, axis)?;
        if keepdims { Ok(picked) } else { picked.reshape(&dropped) }
    }

    /// For each axis, the int64 coordinates of the elements that are not zero. It reads the array.
    @host fn nonzero(x: &Tensor) -> Vec<Tensor> {
        let coordinates = true_coordinates(&x.cast(DType::Bool)?)?;
        coordinates.iter().map(|along| Tensor::from_slice(along, &[along.len()], x.device)).collect()
    }

    /// Picks along `axis` by indices with as many axes. The other axes broadcast, and indices wrap.
    fn take_along_axis(x: &Tensor, indices: &Tensor, axis: i64) -> Tensor {
        const NAME: &str = "take_along_axis";
        x.check_device(NAME, indices)?;
        let (axis, rank) = (shape::axis(NAME, axis, x.rank())?, x.rank());
        ensure!(indices.rank() == rank, Value, "{NAME}: shapes {} and {} differ in dimensions", Tuple(x.shape()), Tuple(indices.shape()));
        let mut flat = in_range(NAME, indices, x.shape()[axis], "wrap")?.cast(DType::I64)?;
        let strides = Layout::dense(x.shape()).strides;
        flat = flat.mul(strides[axis] as f64)?;
        for other in (0..rank).filter(|&other| other != axis && x.shape()[other] != 1) {
            flat = flat.add(positions(x.shape()[other], other, rank, x.device)?.mul(strides[other] as f64)?)?;
        }
        x.reshape(&[x.len()])?.take(&flat, 0)
    }

    /// The reverse of `take`: `x` with `updates` written or added at `indices`, which wrap. The updates broadcast.
    fn put(x: &Tensor, indices: &Tensor, updates: &Tensor, axis: i64, add: bool) -> Tensor {
        x.check_matches("put", updates)?;
        x.check_device("put", indices)?;
        let axis = shape::axis("put", axis, x.rank())?;
        let updates = updates.broadcast(&shape::splice(x.shape(), axis, indices.shape()))?;
        let mode = if add { ScatterMode::Add } else { ScatterMode::Assign };
        x.scatter(&in_range("put", indices, x.shape()[axis], "wrap")?, &updates, axis, mode)
    }
}
