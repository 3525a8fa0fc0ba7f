//! The WebGPU back end.
