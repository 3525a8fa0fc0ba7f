//! Tensors and dtypes, to and from the way that files hold them.

use crate::proto;
use crate::value::{KNOWN_LIMIT, Value};
use gradbook_core::shape::{self, Tuple};
use gradbook_core::{DType, Device, Result, Scalar, Tensor, bail, ensure};

const BFLOAT16: i32 = 16;

/// ONNX's number for a dtype.
pub fn code_of_dtype(dtype: DType) -> i32 {
    match dtype {
        DType::F32 => 1,
        DType::U8 => 2,
        DType::I8 => 3,
        DType::U16 => 4,
        DType::I16 => 5,
        DType::I32 => 6,
        DType::I64 => 7,
        DType::Bool => 9,
        DType::F16 => 10,
        DType::F64 => 11,
        DType::U32 => 12,
        DType::U64 => 13,
    }
}

/// bfloat16 becomes float32, which holds it exactly.
pub fn dtype_of_code(code: i64) -> Result<DType> {
    match DType::ALL.into_iter().find(|&dtype| i64::from(code_of_dtype(dtype)) == code) {
        Some(dtype) => Ok(dtype),
        None if code == i64::from(BFLOAT16) => Ok(DType::F32),
        None if code == 8 => bail!(Unsupported, "tensors of strings are not supported"),
        None => bail!(Unsupported, "tensors of ONNX's data type {code} are not supported"),
    }
}

/// The elements of whichever typed field is in use, each cut to `size` bytes.
fn listed_bytes(stored: &proto::Tensor, size: usize) -> Vec<u8> {
    let words = (stored.float_data.iter().map(|x| u64::from(x.to_bits())))
        .chain(stored.double_data.iter().map(|x| x.to_bits()))
        .chain(stored.int32_data.iter().map(|&x| x as u64))
        .chain(stored.int64_data.iter().map(|&x| x as u64))
        .chain(stored.uint64_data.iter().copied());
    words.flat_map(|word| word.to_le_bytes().into_iter().take(size)).collect()
}

/// On the host. The sizes are checked against the bytes that are there before anything is made of them.
pub fn decode(stored: &proto::Tensor) -> Result<Tensor> {
    let (name, dtype) = (&stored.name, dtype_of_code(stored.data_type.into())?);
    let size = if stored.data_type == BFLOAT16 { 2 } else { dtype.size() };
    let bytes = stored.raw_data.clone().unwrap_or_else(|| listed_bytes(stored, size).into());
    let shape = shape::from_sizes("", &stored.dims).ok();
    let Some(shape) = shape.filter(|shape| shape.iter().product::<usize>() * size == bytes.len()) else {
        let sizes = Tuple(&stored.dims[..stored.dims.len().min(shape::MAX_RANK + 1)]);
        bail!(Value, "the tensor {name:?} has {} bytes, which do not make {dtype} of shape {sizes}", bytes.len());
    };
    if stored.data_type == BFLOAT16 {
        let wide: Vec<u8> = bytes.as_chunks().0.iter().flat_map(|&[low, high]| [0, 0, low, high]).collect();
        return Tensor::from_bytes(&wide, dtype, &shape, Device::Host);
    }
    Tensor::from_bytes(&bytes, dtype, &shape, Device::Host)
}

pub fn decode_value(stored: &proto::Tensor) -> Result<Value> {
    let tensor = decode(stored)?;
    if tensor.len() > KNOWN_LIMIT {
        return Ok(tensor.into());
    }
    Ok(Value::known(tensor.to_scalars()?, tensor.dtype(), tensor.shape()))
}

/// The number of elements that it claims to have.
pub fn claimed_len(stored: &proto::Tensor) -> usize {
    stored.dims.iter().fold(1, |len, &size| len.saturating_mul(usize::try_from(size).unwrap_or(usize::MAX)))
}

pub fn encode(name: &str, tensor: &Tensor) -> Result<proto::Tensor> {
    Ok(proto::Tensor {
        name: name.into(),
        dims: tensor.shape().iter().map(|&size| size as i64).collect(),
        data_type: code_of_dtype(tensor.dtype()),
        raw_data: Some(tensor.to_bytes()?.into()),
        ..<_>::default()
    })
}

/// The only element of a list.
pub fn only(elements: &[Scalar], what: &str) -> Result<Scalar> {
    ensure!(elements.len() == 1, Value, "{what} must be one number, not {}", elements.len());
    Ok(elements[0])
}
