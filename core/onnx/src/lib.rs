//! ONNX models on gradbook's core: read them, run them, train them, and write them.
//!
//! A run only records work, as any operator does, and records gradients while autograd does. Arithmetic on shapes
//! is done on the host, so sizes may differ from run to run and no device is read for them.
//!
//! ```
//! use gradbook_core::{DType, Device, Tensor};
//! use gradbook_onnx::{Model, Port, Writer};
//!
//! let mut writer = Writer::new(17);
//! writer.input(&Port { name: "x".into(), dtype: Some(DType::F32), shape: None });
//! writer.initializer("w", &Tensor::from_slice(&[2f32, 3.0], &[2], Device::Host)?)?;
//! writer.node("Mul", "scale", &["x", "w"], &["y"], &[])?;
//! writer.output(&Port { name: "y".into(), dtype: Some(DType::F32), shape: None });
//!
//! let model = Model::parse(&writer.finish()?)?;
//! let parameters: Vec<Tensor> = model.parameters().iter().map(|each| each.value.clone()).collect();
//! let x = Tensor::from_slice(&[10f32], &[1], Device::Host)?;
//! assert_eq!(model.run(&[x], &parameters, false)?.outputs[0].to_vec::<f32>()?, [20.0, 30.0]);
//! # Ok::<(), gradbook_core::Error>(())
//! ```

mod arranging;
mod call;
mod external;
mod functions;
mod graph;
mod metadata;
mod model;
mod operators;
mod ordering;
mod parameters;
mod pieces;
mod proto;
mod tensors;
mod value;
mod writer;

pub use metadata::{Metadata, Port, Size};
pub use model::{Model, Outcome};
pub use operators::names as operators;
pub use parameters::Parameter;
pub use pieces::Piece;
pub use tensors::code_of_dtype;
pub use writer::{Setting, Writer};
