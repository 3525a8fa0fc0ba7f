//! Conversions between tensors and ndarray's arrays.

use crate::shape::Tuple;
use crate::{Device, Element, Error, Result, Tensor};
use ndarray::{ArrayBase, ArrayD, Data, Dimension};

impl Tensor {
    /// A copy of an array or view of any layout, with the dtype of its elements.
    pub fn from_ndarray<T: Element>(
        array: &ArrayBase<impl Data<Elem = T>, impl Dimension>,
        device: Device,
    ) -> Result<Self> {
        match array.as_slice() {
            Some(elements) => Self::from_slice(elements, array.shape(), device),
            None => Self::from_slice(&array.iter().copied().collect::<Vec<_>>(), array.shape(), device),
        }
    }

    /// Computes the elements, and casts them to `T` if that is not the dtype. `D` must have the tensor's rank, or
    /// be [`ndarray::IxDyn`](type@ndarray::IxDyn).
    pub fn to_ndarray<T: Element, D: Dimension>(&self) -> Result<ndarray::Array<T, D>> {
        ArrayD::from_shape_vec(self.shape(), self.to_vec()?).and_then(ArrayD::into_dimensionality).map_err(|_| {
            let (shape, rank) = (Tuple(self.shape()), D::NDIM.unwrap_or(self.rank()));
            Error::Value(format!("to_ndarray: shape {shape} does not have {rank} axes"))
        })
    }
}

/// A copy on `Device::Cpu(0)`.
impl<T: Element, S: Data<Elem = T>, D: Dimension> TryFrom<&ArrayBase<S, D>> for Tensor {
    type Error = Error;

    fn try_from(array: &ArrayBase<S, D>) -> Result<Self> {
        Self::from_ndarray(array, Device::Cpu(0))
    }
}

impl<T: Element, D: Dimension> TryFrom<&Tensor> for ndarray::Array<T, D> {
    type Error = Error;

    fn try_from(tensor: &Tensor) -> Result<Self> {
        tensor.to_ndarray()
    }
}
