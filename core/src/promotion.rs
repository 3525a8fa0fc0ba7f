//! The rules by which a face may choose one dtype for operands that differ.

use crate::{DType, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promotion {
    /// NumPy's: the smallest dtype that holds both, so int32 and float32 give float64.
    Exact,
    /// As deep-learning libraries do: a float keeps its width beside any integer.
    FloatWins,
}

impl Promotion {
    /// The dtype of a float that comes from integers.
    pub fn default_float(self) -> DType {
        if self == Self::Exact { DType::F64 } else { DType::F32 }
    }

    pub fn of_arrays(self, a: DType, b: DType) -> DType {
        let (low, high) = (a.min(b), a.max(b));
        match (low, high) {
            (DType::U8, DType::I8) => DType::I32,
            (DType::I32 | DType::I64, DType::F16 | DType::F32) if self == Self::Exact => DType::F64,
            _ => high,
        }
    }

    /// A number takes the array's dtype, unless it is of a higher kind.
    pub fn with_number(self, array: DType, number: Scalar) -> DType {
        match number {
            Scalar::Float(_) if !array.is_float() => self.default_float(),
            Scalar::Int(_) if array == DType::Bool => DType::I64,
            _ => array,
        }
    }
}
