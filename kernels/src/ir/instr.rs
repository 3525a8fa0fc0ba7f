//! The element-wise instructions of a kernel's body, and what each computes on every back end.

use super::{ArgId, View};
use crate::DType;

/// The value of the instruction at this position in the body, which comes before its users.
pub type Reg = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Instr {
    Load(View),
    /// Loads from the view's position plus `stride * index`. The index is I32 or I64, clamped to `0..bound`.
    Gather {
        view: View,
        index: Reg,
        stride: isize,
        bound: usize,
    },
    /// A run-time scalar, encoded by [`crate::Scalar::to_bits`].
    Arg(ArgId, DType),
    /// The routine's result for this element.
    Produced(DType),
    /// The element's number, as I64.
    Index,
    /// An F32 in `[0, 1)`: the top 24 bits of the first word of Threefry-2x32-20, over 2^24. The key is the
    /// argument and the counter is the element's number, each as its low and then its high word.
    Uniform(ArgId),
    /// To Bool is `!= 0`. Float to integer truncates and saturates as I64 (NaN gives 0), then wraps, as integers do.
    /// To U64, a positive float saturates as that.
    Cast(Reg, DType),
    Unary(UnaryOp, Reg),
    /// Both operands have one dtype.
    Binary(BinaryOp, Reg, Reg),
    /// The condition is Bool.
    Select {
        condition: Reg,
        then: Reg,
        otherwise: Reg,
    },
}

/// `Neg`, `Abs` and `Sign` take integers and floats, `Not` takes Bool, and the rest take floats.
/// F16 is computed as F32, and rounded after each instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Abs,
    /// NaN stays NaN.
    Sign,
    Not,
    Floor,
    Ceil,
    Trunc,
    /// To the nearest integer, and ties to the even one.
    Rint,
    Sqrt,
    Exp,
    Expm1,
    Log,
    Log1p,
    Sin,
    Cos,
    Tanh,
    Sigmoid,
    Erf,
    IsNan,
    IsInf,
}

impl UnaryOp {
    pub fn result(self, operand: DType) -> DType {
        if matches!(self, Self::IsNan | Self::IsInf) { DType::Bool } else { operand }
    }
}

/// `And`, `Or` and `Xor` take Bool and integers, comparisons take any dtype, and the rest take integers and floats.
/// Integers wrap, and their division and remainder by zero give 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    /// Integers truncate.
    Div,
    /// Has the sign of the divisor, as in Python.
    Mod,
    /// C's `pow` for floats. An integer to a negative power is the exact result, truncated, or 0 for base 0.
    Pow,
    /// NaN if either operand is NaN, as is `Min`.
    Max,
    Min,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
}

impl BinaryOp {
    pub fn result(self, operand: DType) -> DType {
        if matches!(self, Self::Equal | Self::NotEqual | Self::Less | Self::LessEqual) { DType::Bool } else { operand }
    }
}

/// Each takes I32, I64, F32 or F64, but `Mean` takes floats alone. A float sum's error grows with the logarithm
/// of its length, not the length, and one device always adds in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReduceOp {
    Sum,
    /// The sum, divided by the extent.
    Mean,
    Prod,
    /// NaN if any element is NaN, as is `Min`.
    Max,
    Min,
    /// The I64 position of the first NaN, or else of the first greatest element.
    ArgMax,
    ArgMin,
}

impl ReduceOp {
    pub fn result(self, operand: DType) -> DType {
        if matches!(self, Self::ArgMax | Self::ArgMin) { DType::I64 } else { operand }
    }
}
