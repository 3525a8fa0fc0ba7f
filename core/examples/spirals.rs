// Trains a small network to tell two spirals apart: `cargo run --release -p gradbook-core --example spirals`.

use gradbook_core::autograd::{self, GradReq, Options};
use gradbook_core::{Array, DType, Device, Result, Scalar, Tensor, ops, random};
use ndarray::{Array1, Array2};

const POINTS: usize = 256;

/// A variable, with Adam's running mean and mean square of its gradient.
struct Weight {
    array: Array,
    moments: Vec<Tensor>,
}

impl Weight {
    fn new(shape: &[i64], deviation: f64) -> Result<Self> {
        let number = |value| Tensor::full(Scalar::Float(value), DType::F32, &[], Device::Cpu(0));
        let value = ops::normal(&number(0.0)?, &number(deviation)?, shape, DType::F32)?;
        let (zeros, array) = (value.full_like(0.0), Array::new(value));
        array.attach_grad(Array::new(zeros.clone()), GradReq::Write)?;
        Ok(Self { array, moments: vec![zeros; 2] })
    }

    fn update(&mut self, grad: &Tensor, step: u32) -> Result<()> {
        let (weight, mean, square) = (self.array.tensor()?, &self.moments[0], &self.moments[1]);
        self.moments =
            ops::adam_update(&weight, grad, mean, square, 0.02, 0.0, 1.0, None, 0.9, 0.999, 1e-8, step.into())?;
        self.array.assign(&self.moments.remove(0))
    }
}

fn logits(x: &Tensor, weights: &[Tensor]) -> Result<Tensor> {
    let hidden = ops::relu(&ops::dense(x, &weights[0], Some(&weights[1]), false)?)?;
    ops::dense(&hidden, &weights[2], None, false)
}

/// Gives the share of the points that the trained network gets right.
fn train() -> Result<f64> {
    let classes = Array1::from_shape_fn(POINTS, |point| (point % 2) as i64);
    let points = Array2::from_shape_fn((POINTS, 2), |(point, axis)| {
        let radius = 0.1 + point as f32 / POINTS as f32;
        let angle = 6.0 * radius + std::f32::consts::PI * classes[point] as f32;
        radius * if axis == 0 { angle.cos() } else { angle.sin() }
    });
    let (x, labels) = (Tensor::try_from(&points)?, Tensor::try_from(&classes)?);

    random::seed(1);
    let mut weights = [Weight::new(&[64, 2], 1.0)?, Weight::new(&[64], 0.5)?, Weight::new(&[2, 64], 0.1)?];
    let values = |weights: &[Weight]| weights.iter().map(|weight| weight.array.tensor()).collect::<Result<Vec<_>>>();
    for step in 1..=500 {
        let current = values(&weights)?;
        autograd::set_recording(true)?;
        let loss = ops::mean(&ops::softmax_cross_entropy(&logits(&x, &current)?, &labels, -1)?, None, false)?;
        autograd::set_recording(false)?;
        let grads = autograd::gradients(&[(loss.clone(), None)], &current, Options::default())?;
        weights.iter_mut().zip(grads).try_for_each(|(weight, grad)| weight.update(&grad, step))?;
        if step % 100 == 0 {
            println!("step {step}: loss {:.4}", loss.item()?.to_f64());
        }
    }

    let guesses: Array1<i64> = ops::argmax(&logits(&x, &values(&weights)?)?, Some(-1), false)?.to_ndarray()?;
    Ok(guesses.iter().zip(&classes).filter(|(guess, class)| guess == class).count() as f64 / POINTS as f64)
}

fn main() -> Result<()> {
    println!("accuracy {:.3}", train()?);
    Ok(())
}

#[test]
fn the_network_learns_the_spirals() {
    assert!(train().unwrap() > 0.98);
}
