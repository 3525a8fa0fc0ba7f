//! What flows along a graph's edges: a tensor, or a few numbers that the host knows.
//!
//! Models work out shapes with ordinary operators. Those keep known numbers known, because reading a tensor would
//! run all recorded work and wait for its device.

use crate::arranging::{Arranging, Span, signed};
use gradbook_core::shape::{self, Shape, Tuple};
use gradbook_core::{DType, Device, Result, Scalar, Tensor, ensure, ops};
use std::rc::Rc;

/// The most elements that the host works on.
pub const KNOWN_LIMIT: usize = 256;

pub struct Known {
    pub elements: Vec<Scalar>,
    dtype: DType,
    shape: Shape,
}

#[derive(Clone)]
pub enum Value {
    Known(Rc<Known>),
    Tensor(Tensor),
}

impl From<Tensor> for Value {
    fn from(tensor: Tensor) -> Self {
        Self::Tensor(tensor)
    }
}

/// The position in each axis of every element of `shape`, in order, to `element`.
fn tabulate(shape: &[usize], dtype: DType, element: &dyn Fn(&[usize]) -> Scalar) -> Value {
    let mut index = Shape::from_slice(shape);
    let elements = (0..shape.iter().product()).map(|mut rest: usize| {
        for (position, size) in index.iter_mut().zip(shape).rev() {
            (*position, rest) = (rest % size, rest / size);
        }
        element(&index)
    });
    Value::known(elements.collect(), dtype, shape)
}

impl Known {
    /// The element at the last positions of `index`. An axis of size 1 broadcasts.
    fn get(&self, index: &[usize]) -> Scalar {
        let own = self.shape.iter().zip(&index[index.len() - self.shape.len()..]);
        self.elements[own.fold(0, |flat, (size, position)| flat * size + position % size)]
    }
}

impl Value {
    /// The elements are converted to the dtype.
    pub fn known(mut elements: Vec<Scalar>, dtype: DType, shape: &[usize]) -> Self {
        elements.iter_mut().for_each(|element| *element = Scalar::from_bits(element.to_bits(dtype), dtype));
        Self::Known(Rc::new(Known { elements, dtype, shape: shape.into() }))
    }

    pub fn scalar(element: Scalar, dtype: DType) -> Self {
        Self::known(vec![element], dtype, &[])
    }

    pub fn ints(numbers: &[i64]) -> Self {
        Self::known(numbers.iter().copied().map(Scalar::Int).collect(), DType::I64, &[numbers.len()])
    }

    pub fn shape(&self) -> &[usize] {
        match self {
            Self::Known(known) => &known.shape,
            Self::Tensor(tensor) => tensor.shape(),
        }
    }

    pub fn sizes(&self) -> Vec<i64> {
        signed(self.shape())
    }

    pub fn rank(&self) -> usize {
        self.shape().len()
    }

    pub fn dtype(&self) -> DType {
        match self {
            Self::Known(known) => known.dtype,
            Self::Tensor(tensor) => tensor.dtype(),
        }
    }

    pub fn as_known(&self) -> Option<&Known> {
        if let Self::Known(known) = self { Some(known) } else { None }
    }

    /// For a setting, such as a shape. A tensor is read.
    pub fn elements(&self) -> Result<Vec<Scalar>> {
        ensure!(
            shape::checked_len(self.shape())? <= 1 << 20,
            Value,
            "a setting cannot have shape {}",
            Tuple(self.shape())
        );
        match self {
            Self::Known(known) => Ok(known.elements.clone()),
            Self::Tensor(tensor) => tensor.to_scalars(),
        }
    }

    pub fn tensor(&self, device: Device) -> Result<Tensor> {
        let Known { elements, dtype, shape } = match self {
            Self::Known(known) => &**known,
            Self::Tensor(tensor) => return ops::to_device(tensor, device),
        };
        match elements.first() {
            Some(&first) if elements.iter().all(|other| other.to_bits(*dtype) == first.to_bits(*dtype)) => {
                Tensor::full(first, *dtype, shape, device)
            }
            _ => Tensor::from_scalars(elements, *dtype, shape, device),
        }
    }

    pub fn cast(&self, dtype: DType) -> Result<Self> {
        match self {
            Self::Known(known) => Ok(Self::known(known.elements.clone(), dtype, &known.shape)),
            Self::Tensor(tensor) => Ok(tensor.cast(dtype)?.into()),
        }
    }

    pub fn shaped(&self, sizes: &[i64]) -> Result<Self> {
        match self {
            Self::Known(known) => {
                Ok(Self::known(known.elements.clone(), known.dtype, &shape::infer(&known.shape, sizes)?))
            }
            Self::Tensor(tensor) => Ok(tensor.shaped(sizes)?.into()),
        }
    }

    pub fn permuted(&self, axes: &[i64], device: Device) -> Result<Self> {
        let Some(known) = self.as_known().filter(|_| axes.len() == self.rank()) else {
            return Ok(self.tensor(device)?.permuted(axes)?.into());
        };
        let axes = shape::axes("transpose", axes, self.rank())?;
        Ok(tabulate(&axes.iter().map(|&axis| known.shape[axis]).collect::<Shape>(), known.dtype, &|index| {
            let mut source = Shape::from_slice(index);
            axes.iter().zip(index).for_each(|(&axis, &position)| source[axis] = position);
            known.get(&source)
        }))
    }

    /// The span lies within the axis.
    pub fn cut(&self, axis: usize, span: Span, device: Device) -> Result<Self> {
        match self {
            Self::Known(_) if span.count <= KNOWN_LIMIT as i64 => {
                let positions: Vec<i64> = (0..span.count).map(|at| span.start + at * span.step).collect();
                self.take(&Self::ints(&positions), axis, device)
            }
            _ => Ok(self.tensor(device)?.cut(axis, span)?.into()),
        }
    }

    /// Replaces `axis` by the axes of `indices`. Those that the host knows are checked, and others wrap.
    pub fn take(&self, indices: &Self, axis: usize, device: Device) -> Result<Self> {
        let size = self.shape()[axis] as i64;
        for index in indices.as_known().iter().flat_map(|known| &known.elements).map(|index| index.to_i64()) {
            ensure!((-size..size).contains(&index), Value, "index {index} is outside an axis of size {size}");
        }
        let shape = [&self.shape()[..axis], indices.shape(), &self.shape()[axis + 1..]].concat();
        let (end, is_small) = (axis + indices.rank(), shape::checked_len(&shape)? <= KNOWN_LIMIT);
        match (self, indices) {
            (Self::Known(known), Self::Known(indices)) if is_small => Ok(tabulate(&shape, known.dtype, &|index| {
                let position = indices.get(&index[..end]).to_i64().rem_euclid(size) as usize;
                known.get(&[&index[..axis], &[position], &index[end..]].concat())
            })),
            (Self::Tensor(tensor), Self::Known(index)) if index.shape.is_empty() => {
                Ok(tensor.at(axis, index.elements[0].to_i64().rem_euclid(size))?.into())
            }
            _ => Ok(ops::take(&self.tensor(device)?, &indices.tensor(device)?, axis as i64, "wrap")?.into()),
        }
    }

    /// `parts` has at least one value, which has the axis.
    pub fn joined(parts: &[Self], axis: usize, device: Device) -> Result<Self> {
        let first = &parts[0];
        let fits = |part: &Self| {
            let agree = |at: usize| at == axis || part.shape()[at] == first.shape()[at];
            part.dtype() == first.dtype() && part.rank() == first.rank() && (0..first.rank()).all(agree)
        };
        let known: Option<Vec<&Known>> = parts.iter().map(|part| part.as_known().filter(|_| fits(part))).collect();
        let is_small = |known: &Vec<&Known>| {
            known.iter().all(|part| part.shape[axis] <= KNOWN_LIMIT)
                && known.iter().map(|part| part.elements.len()).sum::<usize>() <= KNOWN_LIMIT
        };
        let Some(known) = known.filter(is_small) else {
            let parts = parts.iter().map(|part| part.tensor(device)).collect::<Result<Vec<_>>>()?;
            return Ok(ops::concatenate(&parts, axis as i64)?.into());
        };
        let owners: Vec<(&Known, usize)> =
            known.iter().flat_map(|&part| (0..part.shape[axis]).map(move |position| (part, position))).collect();
        let shape = [&first.shape()[..axis], &[owners.len()], &first.shape()[axis + 1..]].concat();
        Ok(tabulate(&shape, first.dtype(), &|index| {
            let (part, position) = owners[index[axis]];
            part.get(&[&index[..axis], &[position], &index[axis + 1..]].concat())
        }))
    }

    /// `element` of the operands' elements, broadcast with each other and with `least`, if all are known and few.
    pub fn folded(
        operands: &[&Self],
        least: &[usize],
        dtype: DType,
        element: &dyn Fn(&[Scalar]) -> Scalar,
    ) -> Result<Option<Self>> {
        let Some(known) = operands.iter().map(|each| each.as_known()).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let shape = known.iter().try_fold(Shape::from(least), |all, each| shape::broadcast("it", &all, &each.shape))?;
        Ok((shape::checked_len(&shape)? <= KNOWN_LIMIT).then(|| {
            tabulate(&shape, dtype, &|index| element(&known.iter().map(|each| each.get(index)).collect::<Vec<_>>()))
        }))
    }

    pub fn expanded(&self, sizes: &[i64], device: Device) -> Result<Self> {
        let shape = shape::broadcast("expand", self.shape(), &shape::from_sizes("expand", sizes)?)?;
        match Self::folded(&[self], &shape, self.dtype(), &|elements| elements[0])? {
            Some(known) => Ok(known),
            None => Ok(ops::broadcast_to(&self.tensor(device)?, &signed(&shape))?.into()),
        }
    }
}
