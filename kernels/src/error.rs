//! The one error type, with a variant for each kind of failure that a front end tells apart.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// Each message reads like `dot: shapes (2, 3) and (4, 5) do not align: 3 != 4`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// A bad shape or value.
    Value(String),
    /// A bad dtype, or an argument of the wrong kind.
    Type(String),
    Index(String),
    Unsupported(String),
    OutOfMemory(String),
    /// A device that is missing, lost or failing.
    Device(String),
    /// A call that the state of the autograd tape does not allow.
    Autograd(String),
    /// A matrix that a decomposition cannot take.
    Linalg(String),
}

impl Error {
    pub fn message(&self) -> &str {
        let (Self::Value(message)
        | Self::Type(message)
        | Self::Index(message)
        | Self::Unsupported(message)
        | Self::OutOfMemory(message)
        | Self::Device(message)
        | Self::Autograd(message)
        | Self::Linalg(message)) = self;
        message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// Returns early with an error: `bail!(Value, "axis {axis} is out of range")`.
#[macro_export]
macro_rules! bail {
    ($kind:ident, $($message:tt)+) => {
        return Err($crate::Error::$kind(format!($($message)+)))
    };
}

/// Returns early with an error unless a condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            $crate::bail!($kind, $($message)+);
        }
    };
}
