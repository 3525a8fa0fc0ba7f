//! The page's side of a kernel, whether that runs in a worker or natively.

pub mod protocol;
pub mod session;
pub mod settings;
pub mod variables;
