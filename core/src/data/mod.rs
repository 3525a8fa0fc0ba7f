//! File formats of arrays and data sets.

pub mod decoding;
pub mod idx;
pub mod image;
pub mod mxnet;
pub mod safetensors;
pub mod text;
