//! A model's weights, which come into being as its first forward pass asks for them, and the loop that trains them.

use crate::Step;
use gradbook_core::autograd::{self, GradReq, Options};
use gradbook_core::{Array, DType, Device, Result, Scalar, Tensor, ops};

pub fn filled(value: f64, shape: &[i64]) -> Result<Tensor> {
    ops::full(shape, Scalar::Float(value), DType::F32, Device::Cpu(0))
}

pub fn normal(deviation: f64, shape: &[i64]) -> Result<Tensor> {
    ops::normal(&filled(0.0, &[])?, &filled(deviation, &[])?, shape, DType::F32)
}

pub fn labels(classes: i64, shape: &[i64]) -> Result<Tensor> {
    ops::randint(0, classes, shape, DType::F32, Device::Cpu(0))
}

#[derive(Default)]
pub struct Parameters {
    arrays: Vec<Array>,
    used: usize,
}

impl Parameters {
    pub fn next(&mut self, initial: impl FnOnce() -> Result<Tensor>) -> Result<Tensor> {
        if self.used == self.arrays.len() {
            let value = initial()?;
            let (grad, array) = (Array::new(value.full_like(0.0)), Array::new(value));
            array.attach_grad(grad, GradReq::Write)?;
            self.arrays.push(array);
        }
        self.used += 1;
        self.arrays[self.used - 1].tensor()
    }

    /// A layer's weights, of a size that keeps the variance of its input, and its bias.
    fn layer(&mut self, shape: &[i64]) -> Result<[Tensor; 2]> {
        let deviation = (shape[1..].iter().product::<i64>() as f64).powf(-0.5);
        Ok([self.next(|| normal(deviation, shape))?, self.next(|| filled(0.0, &shape[..1]))?])
    }

    pub fn dense(&mut self, x: &Tensor, units: i64) -> Result<Tensor> {
        let [weight, bias] = self.layer(&[units, x.shape()[x.rank() - 1] as i64])?;
        ops::dense(x, &weight, Some(&bias), false)
    }

    pub fn conv(&mut self, x: &Tensor, filters: i64, side: i64, padding: i64) -> Result<Tensor> {
        let [weight, bias] = self.layer(&[filters, x.shape()[1] as i64, side, side])?;
        ops::convolution(x, &weight, Some(&bias), &[1, 1], &[padding; 2], &[1, 1], 1)
    }

    fn scale_and_shift(&mut self, size: usize) -> Result<[Tensor; 2]> {
        Ok([self.next(|| filled(1.0, &[size as i64]))?, self.next(|| filled(0.0, &[size as i64]))?])
    }

    pub fn layer_norm(&mut self, x: &Tensor) -> Result<Tensor> {
        let [gamma, beta] = self.scale_and_shift(x.shape()[x.rank() - 1])?;
        ops::layer_norm(x, &gamma, &beta, -1, 1e-5)
    }

    pub fn batch_norm(&mut self, x: &Tensor) -> Result<Tensor> {
        let [gamma, beta] = self.scale_and_shift(x.shape()[1])?;
        Ok(ops::batch_norm(x, &gamma, &beta, &beta, &gamma, 1, 1e-5, 0.9)?.swap_remove(0))
    }
}

#[derive(Clone, Copy)]
pub enum Optimizer {
    Sgd(f64),
    Adam,
}

pub fn trained(
    labels: Tensor,
    optimizer: Optimizer,
    model: impl Fn(&mut Parameters) -> Result<Tensor> + 'static,
) -> Result<Step> {
    let (mut parameters, mut moments, mut count) = (Parameters::default(), Vec::<Vec<Tensor>>::new(), 0.0);
    Ok(Box::new(move || {
        (parameters.used, count) = (0, count + 1.0);
        autograd::set_recording(true)?;
        let loss = ops::mean(&ops::softmax_cross_entropy(&model(&mut parameters)?, &labels, -1)?, None, false)?;
        autograd::set_recording(false)?;
        autograd::backward(&[(loss.clone(), None)], Options::default())?;
        moments.resize(parameters.arrays.len(), Vec::new());
        for (array, moments) in parameters.arrays.iter().zip(&mut moments) {
            let (weight, grad) = (array.tensor()?, array.variable().expect("a variable").grad.tensor()?);
            let mut updated = match optimizer {
                Optimizer::Sgd(rate) => ops::sgd_update(&weight, &grad, rate, 0.0, 1.0, None)?,
                Optimizer::Adam => {
                    moments.resize_with(2, || weight.full_like(0.0));
                    let (mean, square) = (&moments[0], &moments[1]);
                    ops::adam_update(&weight, &grad, mean, square, 1e-3, 0.0, 1.0, None, 0.9, 0.999, 1e-8, count)?
                }
            };
            array.assign(&updated.remove(0))?;
            *moments = updated;
        }
        Ok(loss.item()?.to_f64())
    }))
}
