//! The workloads. Each takes its sizes, the batch first.

use crate::Step;
use crate::parameters::{Optimizer, Parameters, filled, labels, normal, trained};
use gradbook_core::array::Index;
use gradbook_core::{Array, DType, Result, Scalar, Tensor, ops};

fn sizes<const N: usize>(given: &[i64]) -> [i64; N] {
    given.try_into().expect("no more sizes than the workload has")
}

pub fn mlp(given: &[i64]) -> Result<Step> {
    let [batch, hidden] = sizes(given);
    let x = normal(1.0, &[batch, 784])?;
    trained(labels(10, &[batch])?, Optimizer::Sgd(0.1), move |p| {
        let h = ops::relu(&p.dense(&x, hidden)?)?;
        p.dense(&h, 10)
    })
}

pub fn lenet(given: &[i64]) -> Result<Step> {
    let [batch, first, second] = sizes(given);
    let x = normal(1.0, &[batch, 1, 28, 28])?;
    trained(labels(10, &[batch])?, Optimizer::Sgd(0.1), move |p| {
        let mut h = x.clone();
        for (filters, padding) in [(first, 2), (second, 0)] {
            h = ops::pooling(
                &ops::sigmoid(&p.conv(&h, filters, 5, padding)?)?,
                "average",
                &[2, 2],
                &[2, 2],
                &[0, 0],
                false,
            )?;
        }
        h = ops::reshape(&h, &[batch, -1])?;
        for units in [120, 84] {
            h = ops::sigmoid(&p.dense(&h, units)?)?;
        }
        p.dense(&h, 10)
    })
}

pub fn gru(given: &[i64]) -> Result<Step> {
    let [batch, hidden, steps, vocabulary] = sizes(given);
    let tokens = labels(vocabulary, &[steps, batch])?;
    let xs = Array::new(ops::one_hot(&tokens, vocabulary, Scalar::Int(1), Scalar::Int(0), DType::F32)?);
    trained(labels(vocabulary, &[steps * batch])?, Optimizer::Sgd(0.5), move |p| {
        let mut weight = |shape: &[i64]| p.next(|| normal(0.1, shape));
        let mut gate =
            || -> Result<_> { Ok([weight(&[vocabulary, hidden])?, weight(&[hidden, hidden])?, weight(&[hidden])?]) };
        let (update, reset, candidate) = (gate()?, gate()?, gate()?);
        let affine = |[from_x, from_h, bias]: &[Tensor; 3], x: &Tensor, h: &Tensor| {
            ops::dot(x, from_x)?.add(ops::dot(h, from_h)?)?.add(bias)
        };
        let (mut h, mut states) = (filled(0.0, &[batch, hidden])?, Vec::new());
        for step in 0..steps {
            let x = xs.get(&[Index::At(step)])?.tensor()?;
            let (z, r) = (ops::sigmoid(&affine(&update, &x, &h)?)?, ops::sigmoid(&affine(&reset, &x, &h)?)?);
            h = z.mul(&h)?.add(z.sub_from(1.0)?.mul(ops::tanh(&affine(&candidate, &x, &r.mul(&h)?)?)?)?)?;
            states.push(h.clone());
        }
        ops::dot(&ops::concatenate(&states, 0)?, &weight(&[hidden, vocabulary])?)
    })
}

fn attention(p: &mut Parameters, x: &Tensor, [batch, length, width, heads]: [i64; 4]) -> Result<Tensor> {
    let swapped = |x: &Tensor, split: &[i64], joined: &[i64]| {
        ops::reshape(&ops::transpose(&ops::reshape(x, split)?, Some(&[0, 2, 1, 3]))?, joined)
    };
    let mut project = || swapped(&p.dense(x, width)?, &[batch, length, heads, -1], &[batch * heads, length, -1]);
    let (q, k, v) = (project()?, project()?, project()?);
    let scores = ops::matmul(&q, &ops::transpose(&k, Some(&[0, 2, 1]))?)?.div(((width / heads) as f64).sqrt())?;
    let mixed = ops::matmul(&ops::softmax(&scores, -1)?, &v)?;
    p.dense(&swapped(&mixed, &[batch, heads, length, -1], &[batch, length, width])?, width)
}

pub fn transformer(given: &[i64]) -> Result<Step> {
    let [batch, length, width, heads, layers, vocabulary] = sizes(given);
    let tokens = labels(vocabulary, &[batch, length])?;
    trained(labels(vocabulary, &[batch, length])?, Optimizer::Adam, move |p| {
        let mut x = ops::take(&p.next(|| normal(0.1, &[vocabulary, width]))?, &tokens, 0, "clip")?;
        for _ in 0..layers {
            let h = p.layer_norm(&x)?;
            x = x.add(attention(p, &h, [batch, length, width, heads])?)?;
            let h = p.layer_norm(&x)?;
            let h = ops::relu(&p.dense(&h, 4 * width)?)?;
            x = x.add(p.dense(&h, width)?)?;
        }
        p.dense(&x, vocabulary)
    })
}

pub fn resnet(given: &[i64]) -> Result<Step> {
    let [batch, channels, side, blocks] = sizes(given);
    let images = normal(1.0, &[batch, 3, side, side])?;
    trained(labels(10, &[batch])?, Optimizer::Sgd(0.1), move |p| {
        let mut x = p.conv(&images, channels, 3, 1)?;
        for _ in 0..blocks {
            let mut normalized = |x: &Tensor| p.conv(x, channels, 3, 1).and_then(|y| p.batch_norm(&y));
            let h = ops::relu(&normalized(&x)?)?;
            x = ops::relu(&x.add(normalized(&h)?)?)?;
        }
        p.dense(&ops::mean(&x, Some(&[2, 3]), false)?, 10)
    })
}

pub fn matmul(given: &[i64]) -> Result<Step> {
    let [side] = sizes(given);
    let (a, b) = (normal(1.0, &[side, side])?, normal(1.0, &[side, side])?);
    Ok(Box::new(move || {
        let greatest = ops::max(&ops::dot(&a, &b)?.abs()?, None, false)?;
        Ok(greatest.item()?.to_f64())
    }))
}
