//! Models that the tests write themselves, read and run.

mod files;
mod running;
mod wire;

use gradbook_core::{Device, Result, Tensor};
use gradbook_onnx::Model;

fn floats(elements: &[f32], shape: &[usize]) -> Tensor {
    Tensor::from_slice(elements, shape, Device::Host).unwrap()
}

fn stored_parameters(model: &Model) -> Vec<Tensor> {
    model.parameters().iter().map(|parameter| parameter.value.clone()).collect()
}

/// The elements of each output.
fn outputs(model: &Model, inputs: &[Tensor]) -> Result<Vec<Vec<f32>>> {
    model.run(inputs, &stored_parameters(model), false)?.outputs.iter().map(Tensor::to_vec).collect()
}

fn refusal(file: &[u8]) -> String {
    Model::parse(file).err().expect("the file should be refused").to_string()
}
