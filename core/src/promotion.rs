//! The rules by which a face may choose one dtype for operands that differ.

use crate::{DType, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promotion {
    /// NumPy's: the smallest dtype that holds both, so int32 and float32 give float64.
    Exact,
    /// As deep-learning libraries do: a float keeps its width beside any integer.
    FloatWins,
}

/// The first of the candidates that has more bits than `dtype`, or else float64.
fn wider<const N: usize>(candidates: [DType; N], dtype: DType) -> DType {
    candidates.into_iter().find(|candidate| candidate.size() > dtype.size()).unwrap_or(DType::F64)
}

impl Promotion {
    /// The dtype of a float that comes from integers.
    pub fn default_float(self) -> DType {
        if self == Self::Exact { DType::F64 } else { DType::F32 }
    }

    pub fn of_arrays(self, a: DType, b: DType) -> DType {
        let (low, high) = (a.min(b), a.max(b));
        match (low, high) {
            (DType::Bool, _) => high,
            _ if low.is_float() || low.is_unsigned() == high.is_unsigned() && high.is_integer() => high,
            _ if high.is_float() && self == Self::FloatWins => high,
            _ if high.is_float() => high.max(wider([DType::F16, DType::F32], low)),
            _ if low.is_unsigned() && low.size() < high.size() => high,
            // MXNet has no int16.
            (DType::U8, DType::I8) if self == Self::FloatWins => DType::I32,
            _ => wider([DType::I16, DType::I32, DType::I64], if low.is_unsigned() { low } else { high }),
        }
    }

    /// A number takes the array's dtype, unless it is of a higher kind.
    pub fn with_number(self, array: DType, number: Scalar) -> DType {
        match number {
            Scalar::Float(_) if !array.is_float() => self.default_float(),
            Scalar::Int(_) | Scalar::Unsigned(_) if array == DType::Bool => DType::I64,
            _ => array,
        }
    }
}
