//! The devices that a program names. `runtime` decides which back end serves each.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Device {
    /// Always the CPU back end: for data that belongs to no context.
    Host,
    Cpu(u32),
    Gpu(u32),
}

impl Device {
    /// Whether one operator may take arrays from both.
    pub fn shares_memory_with(self, other: Self) -> bool {
        self == other || matches!((self, other), (Self::Cpu(_), Self::Cpu(_)))
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Host => f.write_str("the host"),
            Self::Cpu(id) => write!(f, "cpu({id})"),
            Self::Gpu(id) => write!(f, "gpu({id})"),
        }
    }
}
