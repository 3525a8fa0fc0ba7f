//! Operators that make arrays from numbers.

use super::registry::operators;
use crate::graph::{Primitive, Value};
use crate::{DType, Device, Result, Scalar, Tensor, ensure, shape};

/// The int64 numbers from 0 to `len - 1`, along `axis` of `rank` axes.
pub(crate) fn positions(len: usize, axis: usize, rank: usize, device: Device) -> Result<Tensor> {
    let mut shape = shape::Shape::from_elem(1, rank);
    shape[axis] = len;
    Ok(Tensor::new(Value::record(device, Primitive::Index, Vec::new(), &shape, DType::I64)?, device))
}

operators! {
    fn full(sizes: &[i64], value: Scalar, dtype: DType, device: Device) -> Tensor {
        Tensor::full(value, dtype, &shape::from_sizes("full", sizes)?, device)
    }

    /// `count` numbers from `start`, `step` apart. Fractions are computed in float64 and rounded once.
    fn sequence(start: Scalar, step: Scalar, count: i64, dtype: DType, device: Device) -> Tensor {
        let counter = positions(shape::size("arange", "the count", count)?, 0, 1, device)?;
        let whole = [start, step].iter().all(|number| !matches!(number, Scalar::Float(_)));
        let exact = if whole { DType::I64 } else { DType::F64 };
        counter.cast(exact)?.mul(counter.scalar(step, exact))?.add(counter.scalar(start, exact))?.cast(dtype)
    }

    /// Ones on the diagonal that lies `offset` to the right of the main one.
    fn eye(rows: i64, columns: i64, offset: i64, dtype: DType, device: Device) -> Tensor {
        let shape = shape::from_sizes("eye", &[rows, columns])?;
        // float32 counts exactly this far, and compares a vector at a time.
        let counted = if shape[0].max(shape[1]) <= 1 << 23 { DType::F32 } else { DType::I64 };
        let row = positions(shape[0], 0, 2, device)?;
        let wanted = row.add(row.scalar(Scalar::Int(offset.clamp(-rows, columns)), DType::I64))?.cast(counted)?;
        positions(shape[1], 1, 2, device)?.cast(counted)?.equal(wanted)?.cast(dtype)
    }

    /// Adds a last axis of size `depth`, with `on` at each index. An index out of range gives only `off`.
    fn one_hot(indices: &Tensor, depth: i64, on: Scalar, off: Scalar, dtype: DType) -> Tensor {
        ensure!(indices.dtype() != DType::Bool, Type, "one_hot: indices must be numbers, not bool");
        let mut shape = shape::Shape::from_slice(indices.shape());
        shape.push(1);
        let classes = positions(shape::size("one_hot", "depth", depth)?, 0, 1, indices.device)?;
        let hit = indices.cast(DType::I64)?.reshape(&shape)?.equal(classes)?;
        indices.scalar(on, dtype).or_else(&hit, indices.scalar(off, dtype))
    }
}
