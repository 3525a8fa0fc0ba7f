//! Element types, and single values of them.

use half::f16;
use std::fmt;

/// On the host, elements are little-endian and a `Bool` is one byte, 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DType {
    Bool,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    F32,
    F64,
}

impl DType {
    pub const ALL: [Self; 12] = [
        Self::Bool,
        Self::U8,
        Self::I8,
        Self::U16,
        Self::I16,
        Self::U32,
        Self::I32,
        Self::U64,
        Self::I64,
        Self::F16,
        Self::F32,
        Self::F64,
    ];

    /// Bytes an element.
    pub const fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Self::Bool)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    /// Whether only NumPy has it. No model needs these, so a GPU back end may leave them to the CPU.
    pub const fn is_rare(self) -> bool {
        matches!(self, Self::U16 | Self::I16 | Self::U32 | Self::U64)
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::U8 => "uint8",
            Self::I8 => "int8",
            Self::U16 => "uint16",
            Self::I16 => "int16",
            Self::U32 => "uint32",
            Self::U64 => "uint64",
            Self::I32 => "int32",
            Self::I64 => "int64",
            Self::F16 => "float16",
            Self::F32 => "float32",
            Self::F64 => "float64",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|dtype| dtype.name() == name)
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A number whose dtype is not fixed yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Bool(bool),
    Int(i64),
    /// An integer that is too large for `Int`.
    Unsigned(u64),
    Float(f64),
}

impl Scalar {
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Bool(value) => f64::from(value),
            Self::Int(value) => value as f64,
            Self::Unsigned(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// Floats truncate and saturate, and NaN gives 0. `Unsigned` wraps.
    pub fn to_i64(self) -> i64 {
        match self {
            Self::Bool(value) => i64::from(value),
            Self::Int(value) => value,
            Self::Unsigned(value) => value as i64,
            Self::Float(value) => value as i64,
        }
    }

    /// The bytes of this value as `dtype`, zero-extended. It converts as [`crate::ir::Instr::Cast`] does.
    pub fn to_bits(self, dtype: DType) -> u64 {
        match (dtype, self) {
            (DType::Bool, _) => u64::from(self.to_f64() != 0.0),
            (DType::U8 | DType::I8, _) => u64::from(self.to_i64() as u8),
            (DType::U16 | DType::I16, _) => u64::from(self.to_i64() as u16),
            (DType::U32 | DType::I32, _) => u64::from(self.to_i64() as u32),
            (DType::U64, Self::Float(value)) if value > 0.0 => value as u64,
            (DType::U64 | DType::I64, _) => self.to_i64() as u64,
            (DType::F16, _) => u64::from(f16::from_f64(self.to_f64()).to_bits()),
            (DType::F32, Self::Int(value)) => u64::from((value as f32).to_bits()),
            (DType::F32, _) => u64::from((self.to_f64() as f32).to_bits()),
            (DType::F64, _) => self.to_f64().to_bits(),
        }
    }

    /// The inverse of [`Self::to_bits`].
    pub fn from_bits(bits: u64, dtype: DType) -> Self {
        match dtype {
            DType::Bool => Self::Bool(bits != 0),
            DType::U8 => Self::Int(i64::from(bits as u8)),
            DType::I8 => Self::Int(i64::from(bits as i8)),
            DType::U16 => Self::Int(i64::from(bits as u16)),
            DType::I16 => Self::Int(i64::from(bits as i16)),
            DType::U32 => Self::Int(i64::from(bits as u32)),
            DType::U64 => i64::try_from(bits).map_or(Self::Unsigned(bits), Self::Int),
            DType::I32 => Self::Int(i64::from(bits as i32)),
            DType::I64 => Self::Int(bits as i64),
            DType::F16 => Self::Float(f16::from_bits(bits as u16).to_f64()),
            DType::F32 => Self::Float(f64::from(f32::from_bits(bits as u32))),
            DType::F64 => Self::Float(f64::from_bits(bits)),
        }
    }
}

/// A Rust type that holds one element of a dtype.
pub trait Element: bytemuck::Pod + Send + Sync {
    const DTYPE: DType;
}

macro_rules! elements {
    ($($rust:ty => $dtype:ident),*) => {
        $(impl Element for $rust { const DTYPE: DType = DType::$dtype; })*
    };
}
elements!(u8 => U8, i8 => I8, u16 => U16, i16 => I16, u32 => U32, u64 => U64, i32 => I32, i64 => I64, f16 => F16, f32 => F32, f64 => F64);
