//! The safetensors format.

use crate::{DType, Device, Error, Result, Tensor, bail};
use safetensors::tensor::{Dtype, SafeTensors, TensorView};

const DTYPES: [(Dtype, DType); 12] = [
    (Dtype::BOOL, DType::Bool),
    (Dtype::U8, DType::U8),
    (Dtype::I8, DType::I8),
    (Dtype::U16, DType::U16),
    (Dtype::I16, DType::I16),
    (Dtype::U32, DType::U32),
    (Dtype::U64, DType::U64),
    (Dtype::I32, DType::I32),
    (Dtype::I64, DType::I64),
    (Dtype::F16, DType::F16),
    (Dtype::F32, DType::F32),
    (Dtype::F64, DType::F64),
];

fn invalid(error: safetensors::SafeTensorError) -> Error {
    Error::Value(error.to_string())
}

/// The arrays on the host, sorted by name. bfloat16 becomes float32, which holds it exactly.
pub fn parse(file: &[u8]) -> Result<Vec<(String, Tensor)>> {
    let mut views = SafeTensors::deserialize(file).map_err(invalid)?.tensors();
    views.sort_by(|a, b| a.0.cmp(&b.0));
    let read = |(name, view): (String, TensorView)| {
        let tensor = match DTYPES.iter().find(|(stored, _)| *stored == view.dtype()) {
            Some(&(_, dtype)) => Tensor::from_bytes(view.data(), dtype, view.shape(), Device::Host)?,
            None if view.dtype() == Dtype::BF16 => {
                let wide: Vec<u8> =
                    view.data().as_chunks().0.iter().flat_map(|&[low, high]| [0, 0, low, high]).collect();
                Tensor::from_bytes(&wide, DType::F32, view.shape(), Device::Host)?
            }
            None => bail!(Value, "{name:?} has dtype {:?}, which is not supported", view.dtype()),
        };
        Ok((name, tensor))
    };
    views.into_iter().map(read).collect()
}

pub fn write(arrays: &[(String, Tensor)]) -> Result<Vec<u8>> {
    let elements = arrays.iter().map(|(_, tensor)| tensor.to_bytes()).collect::<Result<Vec<_>>>()?;
    let views = arrays.iter().zip(&elements).map(|((name, tensor), bytes)| {
        let Some(&(dtype, _)) = DTYPES.iter().find(|(_, own)| *own == tensor.dtype()) else {
            bail!(Type, "{name:?} has dtype {}, which cannot be saved", tensor.dtype());
        };
        Ok((name.as_str(), TensorView::new(dtype, tensor.shape().to_vec(), bytes).map_err(invalid)?))
    });
    safetensors::serialize(views.collect::<Result<Vec<_>>>()?, None).map_err(invalid)
}
