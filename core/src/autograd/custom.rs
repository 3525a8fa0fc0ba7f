//! Functions whose gradient the caller supplies.

use super::Keep;
use crate::shape::Tuple;
use crate::{DType, Result, Scalar, Tensor, ensure};
use std::cell::RefCell;
use std::rc::Rc;

/// Puts `outputs` on the tape as computed from `inputs`. `backward` gives the inputs' gradients from the outputs'.
pub fn custom(
    inputs: &[Tensor],
    outputs: &[Tensor],
    backward: impl Fn(Vec<Tensor>) -> Result<Vec<Tensor>> + 'static,
) -> Vec<Tensor> {
    let Some(first) = outputs.first() else { return Vec::new() };
    // An entry of the tape has one result. So each output leaves its gradient here, and a hub that they all come
    // from, which a backward pass therefore reaches after them, calls `backward` once.
    let arrived = Rc::new(RefCell::new(vec![None; outputs.len()]));
    let zeros: Vec<Tensor> = outputs.iter().map(|output| output.full_like(0.0)).collect();
    let shapes: Vec<Vec<usize>> = inputs.iter().map(|input| input.shape().to_vec()).collect();
    let (collected, results) = (Rc::clone(&arrived), RefCell::new(Vec::new()));
    let first_tracked = inputs.iter().position(Tensor::is_tracked);
    let hub = first.scalar(Scalar::Int(0), DType::F32).traced(
        &inputs.iter().collect::<Vec<_>>(),
        Keep::Nothing,
        move |_, input| {
            if Some(input) == first_tracked {
                let given = collected.replace(vec![None; zeros.len()]).into_iter().zip(&zeros);
                let grads = backward(
                    given.map(|(grad, zero): (Option<Tensor>, _)| grad.unwrap_or_else(|| zero.clone())).collect(),
                )?;
                ensure!(
                    grads.len() == shapes.len(),
                    Autograd,
                    "backward gave {} gradients for {} inputs",
                    grads.len(),
                    shapes.len()
                );
                results.replace(grads);
            }
            let grad: Tensor = results.borrow()[input].clone();
            let (got, wanted) = (Tuple(grad.shape()), Tuple(&shapes[input]));
            ensure!(
                got.0 == wanted.0,
                Autograd,
                "backward gave a gradient of shape {got} for input {input}, of shape {wanted}"
            );
            Ok(grad)
        },
    );
    let trace = |(position, output): (usize, &Tensor)| {
        let arrived = Rc::clone(&arrived);
        output.detach().traced(&[&hub], Keep::Nothing, move |step, _| {
            arrived.borrow_mut()[position] = Some(step.grad.clone());
            Ok(step.grad.full_as(0.0, &[]))
        })
    };
    outputs.iter().enumerate().map(trace).collect()
}
