//! File formats of arrays and data sets.

pub mod idx;
pub mod mxnet;
pub mod safetensors;
