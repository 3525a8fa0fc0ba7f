//! The commonest operators as methods that take numbers too, so that formulas read from left to right.

use crate::{DType, Operand, Result, Tensor, ops};

macro_rules! binary_methods {
    ($($method:ident => $op:ident),*) => {$(
        #[allow(clippy::should_implement_trait, reason = "these borrow, and can fail")]
        pub fn $method(&self, other: impl Operand) -> Result<Self> {
            ops::$op(self, &other.beside(self))
        }
    )*};
}

macro_rules! unary_methods {
    ($($method:ident => $op:ident),*) => {$(
        #[allow(clippy::should_implement_trait, reason = "these borrow, and can fail")]
        pub fn $method(&self) -> Result<Self> {
            ops::$op(self)
        }
    )*};
}

impl Tensor {
    binary_methods!(
        add => add, sub => subtract, mul => multiply, div => divide, pow => power, max => maximum, min => minimum,
        lt => less, le => less_equal, gt => greater, ge => greater_equal, equal => equal, and => bitwise_and
    );
    unary_methods!(neg => negative, abs => abs, exp => exp, log => log, sqrt => sqrt, square => square);

    /// `other - self`.
    pub fn sub_from(&self, other: impl Operand) -> Result<Self> {
        ops::subtract(&other.beside(self), self)
    }

    /// This where `condition` holds, and `other` elsewhere.
    pub fn or_else(&self, condition: &Self, other: impl Operand) -> Result<Self> {
        ops::select(condition, self, &other.beside(self))
    }

    pub fn cast(&self, dtype: DType) -> Result<Self> {
        ops::cast(self, dtype)
    }

    /// The narrowest dtype that holds this one's bits and that reductions and scatters take.
    pub(crate) fn routine_dtype(&self) -> DType {
        match self.dtype() {
            DType::Bool | DType::U8 | DType::I8 | DType::U16 | DType::I16 => DType::I32,
            DType::U32 | DType::U64 => DType::I64,
            DType::F16 => DType::F32,
            dtype => dtype,
        }
    }

    /// Flips the top bit of uint64, so that its bits order as int64 just as its values do. It is its own inverse.
    pub(crate) fn in_signed_order(&self) -> Result<Self> {
        if self.dtype() == DType::U64 {
            ops::bitwise_xor(self, &self.full_as(2f64.powi(63), &[]))
        } else {
            Ok(self.clone())
        }
    }

    /// Runs `work` in float32 if this is float16, and casts the result back.
    pub(crate) fn widened(&self, work: impl FnOnce(&Self) -> Result<Self>) -> Result<Self> {
        if self.dtype() == DType::F16 { work(&self.cast(DType::F32)?)?.cast(DType::F16) } else { work(self) }
    }
}
