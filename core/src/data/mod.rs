//! Data sets' file formats.

pub mod idx;
