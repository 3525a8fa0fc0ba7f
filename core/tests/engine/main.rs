//! Tests of the engine through its public interface. Each test has its own thread, and so its own engine.

mod autograd;
mod errors;
mod fusion;
mod gradients;
mod library;
mod manual;
mod ndarrays;
mod plans;
mod printing;
mod programs;
mod stages;

use gradbook_core::array::Index;
use gradbook_core::autograd::{self as tape, GradReq, Options};
use gradbook_core::{Array, Device, Result, Tensor};

const CPU: Device = Device::Cpu(0);

fn tensor(elements: &[f32], shape: &[usize]) -> Tensor {
    Tensor::from_slice(elements, shape, CPU).unwrap()
}

/// Distinct values in `(-1, 1)`.
fn wave(shape: &[usize], phase: f32) -> Tensor {
    let elements: Vec<f32> = (0..shape.iter().product()).map(|i: usize| (1.7 * i as f32 + phase).sin()).collect();
    tensor(&elements, shape)
}

fn variable(value: Tensor) -> Array {
    let (grad, array) = (Array::new(value.full_like(0.0)), Array::new(value));
    array.attach_grad(grad, GradReq::Write).unwrap();
    array
}

fn elements(array: &Array) -> Vec<f32> {
    array.tensor().unwrap().to_vec().unwrap()
}

fn grad(array: &Array) -> Array {
    array.variable().unwrap().grad.clone()
}

/// Records `forward`, runs the backward pass, and returns the result.
fn differentiate(forward: impl FnOnce() -> Result<Tensor>) -> Tensor {
    tape::set_recording(true).unwrap();
    let result = forward().unwrap();
    tape::set_recording(false).unwrap();
    tape::backward(&[(result.clone(), None)], Options::default()).unwrap();
    result
}

fn range(start: Option<i64>, stop: Option<i64>, step: i64) -> Index {
    Index::Range { start, stop, step }
}
