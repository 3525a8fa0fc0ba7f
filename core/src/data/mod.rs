//! File formats of arrays and data sets.

#[cfg(feature = "images")]
pub mod decoding;
pub mod idx;
#[cfg(feature = "images")]
pub mod image;
pub mod mxnet;
pub mod safetensors;
pub mod text;
