//! MXNet's file of named arrays, which holds parameters and checkpoints. All numbers are little-endian.

use crate::shape::{self, Shape};
use crate::{DType, Device, Error, Result, Tensor, bail, ensure};

const LIST_MAGIC: u64 = 0x112;
/// Before this version, an array began with its shape, in 32-bit sizes.
const WIDE_SIZES: u32 = 0xf993_fac8;
const WITH_STORAGE: u32 = 0xf993_fac9;
/// Here a shape without axes is one number, and not the absence of an array.
const NUMPY_SHAPES: u32 = 0xf993_faca;
/// By their code in the file.
const DTYPES: [DType; 8] =
    [DType::F32, DType::F64, DType::F16, DType::U8, DType::I32, DType::I8, DType::I64, DType::Bool];

pub struct Stored {
    pub shape: Shape,
    /// The elements. Then, for row-sparse storage, their rows; and for CSR, the row starts and the columns.
    pub parts: Vec<Tensor>,
    /// The context that it was saved from.
    pub device: Device,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| Error::Value("it ends too early".into()))
    }

    fn number(&mut self, width: usize) -> Result<u64> {
        Ok(self.bytes(width)?.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn size(&mut self, width: usize) -> Result<usize> {
        Ok(usize::try_from(self.number(width)?).unwrap_or(usize::MAX))
    }

    fn sizes(&mut self, rank: usize, width: usize) -> Result<Shape> {
        ensure!(rank <= shape::MAX_RANK, Value, "an array claims {rank} axes");
        (0..rank).map(|_| self.size(width)).collect()
    }

    fn shape(&mut self) -> Result<Shape> {
        let rank = self.size(4)?;
        self.sizes(rank, 8)
    }

    fn dtype(&mut self) -> Result<DType> {
        let code = self.size(4)?;
        DTYPES.get(code).copied().ok_or_else(|| Error::Value(format!("dtype number {code} is not known")))
    }

    fn elements(&mut self, dtype: DType, shape: &[usize]) -> Result<Tensor> {
        let len = shape::checked_len(shape).map_err(|error| Error::Value(error.to_string()))?;
        Tensor::from_bytes(self.bytes(len * dtype.size())?, dtype, shape, Device::Host)
    }

    fn array(&mut self) -> Result<Stored> {
        let version = self.number(4)? as u32;
        let indices = if matches!(version, WITH_STORAGE | NUMPY_SHAPES) { self.size(4)? } else { 0 };
        ensure!(indices <= 2, Value, "storage type {indices} is not known");
        let stored_shape = if indices > 0 { Some(self.shape()?) } else { None };
        let shape = if (WIDE_SIZES..=NUMPY_SHAPES).contains(&version) {
            self.shape()?
        } else {
            self.sizes(version as usize, 4)?
        };
        ensure!(version == NUMPY_SHAPES || !shape.is_empty(), Value, "it holds an array that was never given a shape");
        let (kind, id) = (self.number(4)?, self.number(4)? as u32);
        let mut layouts = vec![(self.dtype()?, stored_shape.unwrap_or_else(|| shape.clone()))];
        for _ in 0..indices {
            layouts.push((self.dtype()?, self.shape()?));
        }
        // MXNet may leave the count of stored values stale. That of the last index array is right.
        if indices > 0 {
            let count = layouts[indices].1.first().copied();
            let (Some(count), Some(stored)) = (count, layouts[0].1.first_mut()) else {
                bail!(Value, "a sparse array has a part without axes");
            };
            *stored = count;
        }
        let parts = layouts.iter().map(|(dtype, shape)| self.elements(*dtype, shape)).collect::<Result<_>>()?;
        Ok(Stored { shape, parts, device: if kind == 2 { Device::Gpu(id) } else { Device::Cpu(id) } })
    }
}

/// The arrays, on the host, and their names, of which there may be none.
pub fn parse(file: &[u8]) -> Result<(Vec<Stored>, Vec<String>)> {
    let mut reader = Reader(file);
    ensure!(reader.number(8)? == LIST_MAGIC, Value, "it is not a file of MXNet arrays");
    reader.number(8)?;
    let arrays: Vec<Stored> = (0..reader.number(8)?).map(|_| reader.array()).collect::<Result<_>>()?;
    let count = reader.size(8)?;
    ensure!(count == 0 || count == arrays.len(), Value, "it has {count} names for {} arrays", arrays.len());
    let names = (0..count).map(|_| {
        let len = reader.size(8)?;
        let Ok(name) = str::from_utf8(reader.bytes(len)?) else { bail!(Value, "a name is not UTF-8") };
        Ok(name.to_owned())
    });
    Ok((arrays, names.collect::<Result<_>>()?))
}

/// MXNet reads a file that was written with `numpy_shapes` only in its NumPy mode, and any other only outside it.
pub fn write(arrays: &[Stored], names: &[String], numpy_shapes: bool) -> Result<Vec<u8>> {
    let put = |file: &mut Vec<u8>, number: usize, width: usize| {
        file.extend_from_slice(&(number as u64).to_le_bytes()[..width])
    };
    let put_shape = |file: &mut Vec<u8>, shape: &[usize]| {
        put(file, shape.len(), 4);
        shape.iter().for_each(|&size| put(file, size, 8));
    };
    let mut file = Vec::new();
    [LIST_MAGIC as usize, 0, arrays.len()].into_iter().for_each(|number| put(&mut file, number, 8));
    for Stored { shape, parts, device } in arrays {
        ensure!((1..=3).contains(&parts.len()), Value, "an array is stored in one to three parts, not {}", parts.len());
        put(&mut file, if numpy_shapes || shape.is_empty() { NUMPY_SHAPES } else { WITH_STORAGE } as usize, 4);
        put(&mut file, parts.len() - 1, 4);
        if parts.len() > 1 {
            put_shape(&mut file, parts[0].shape());
        }
        put_shape(&mut file, shape);
        let context = match *device {
            Device::Host => [1, 0],
            Device::Cpu(id) => [1, id],
            Device::Gpu(id) => [2, id],
        };
        context.into_iter().for_each(|number| put(&mut file, number as usize, 4));
        for (position, part) in parts.iter().enumerate() {
            let Some(code) = DTYPES.iter().position(|&dtype| dtype == part.dtype()) else {
                bail!(Type, "MXNet's format cannot hold {}", part.dtype());
            };
            put(&mut file, code, 4);
            if position > 0 {
                put_shape(&mut file, part.shape());
            }
        }
        for part in parts {
            file.extend(part.to_bytes()?);
        }
    }
    put(&mut file, names.len(), 8);
    for name in names {
        put(&mut file, name.len(), 8);
        file.extend(name.as_bytes());
    }
    Ok(file)
}
