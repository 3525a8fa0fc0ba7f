//! Each differentiable operator against central differences, in float64, to the second order.

use crate::{CPU, range, tensor, variable, wave};
use gradbook_core::array::Index;
use gradbook_core::autograd::{self, Options};
use gradbook_core::ops::{self, Argument, Kind, Output};
use gradbook_core::{Array, DType, Result, Scalar, Tensor};

type Function<'a> = &'a dyn Fn(&[Tensor]) -> Result<Tensor>;

fn doubles(shape: &[usize], phase: usize) -> Tensor {
    wave(shape, 0.3 + phase as f32).cast(DType::F64).unwrap()
}

/// A scalar that weighs each element of `y` differently.
fn weighed(y: &Tensor) -> Result<Tensor> {
    ops::sum(&y.mul(doubles(y.shape(), 9))?, None, false)
}

fn gradients(function: Function, inputs: &[Tensor], create_graph: bool) -> Result<Vec<Tensor>> {
    let head = autograd::with_recording(true, || weighed(&function(inputs)?))?;
    autograd::gradients(&[(head, None)], inputs, Options { retain_graph: true, create_graph, ..Options::default() })
}

fn tracked(inputs: &[Tensor]) -> Vec<Tensor> {
    inputs.iter().map(|input| variable(input.detach()).tensor().unwrap()).collect()
}

fn compare(name: &str, function: Function, inputs: &[Tensor]) {
    const STEP: f64 = 1e-6;
    let grads = gradients(function, &tracked(inputs), false).unwrap_or_else(|error| panic!("{name}: {error}"));
    for (position, grad) in grads.iter().enumerate() {
        assert_eq!(grad.shape(), inputs[position].shape(), "{name}");
        for (element, slope) in grad.to_vec::<f64>().unwrap().into_iter().enumerate() {
            let at = |shift: f64| {
                let (mut moved, mut values) = (inputs.to_vec(), inputs[position].to_vec::<f64>().unwrap());
                values[element] += shift;
                moved[position] = Tensor::from_slice(&values, grad.shape(), CPU).unwrap();
                weighed(&function(&tracked(&moved)).unwrap()).unwrap().item().unwrap().to_f64()
            };
            let expected = (at(STEP) - at(-STEP)) / (2.0 * STEP);
            let close = (slope - expected).abs() <= 1e-5 * (1.0 + expected.abs());
            assert!(close, "{name}: input {position}, element {element}: {slope} != {expected}");
        }
    }
}

pub fn check_first_order(name: &str, shapes: &[&[usize]], function: Function) -> Vec<Tensor> {
    let inputs: Vec<Tensor> = shapes.iter().enumerate().map(|(phase, shape)| doubles(shape, phase)).collect();
    compare(name, function, &inputs);
    inputs
}

pub fn check(name: &str, shapes: &[&[usize]], function: Function) {
    let inputs = check_first_order(name, shapes, function);
    // Squaring makes the slope depend on the inputs even where the operator is linear.
    let slopes = |inputs: &[Tensor]| {
        let grads = gradients(&|x| function(x)?.add(0.5)?.square(), inputs, true)?;
        let flat = grads.iter().chain(inputs).map(|grad| ops::reshape(grad, &[-1])).collect::<Result<Vec<_>>>()?;
        ops::concatenate(&flat, 0)
    };
    compare(&format!("{name}, second order"), &slopes, &inputs);
}

#[test]
fn every_elementwise_operator() {
    let takes_only_tensors =
        |operator: &&ops::Operator| operator.parameters.iter().all(|p| p.kind == Kind::Tensor && !p.optional);
    let others =
        ["gru_cell", "lstm_cell", "grid_sample", "matmul", "dot", "select", "nonzero", "stop_gradient", "copysign"];
    let mut checked = 0;
    for operator in ops::all().filter(takes_only_tensors).filter(|operator| !others.contains(&operator.name)) {
        let needs_positive =
            ["sqrt", "log", "log2", "log10", "power", "gamma", "gammaln", "digamma"].contains(&operator.name);
        let shift = if operator.name == "arccosh" {
            2.5
        } else if needs_positive {
            1.5
        } else {
            0.0
        };
        let scale = if ["arcsin", "arccos", "arctanh", "erfinv"].contains(&operator.name) { 0.9 } else { 1.0 };
        let call = |inputs: &[Tensor]| {
            let shifted = inputs.iter().map(|x| x.mul(scale)?.add(shift).map(Argument::Tensor));
            match operator.call(&shifted.collect::<Result<Vec<_>>>()?)? {
                Output::One(result) => Ok(result),
                Output::Several(_) => panic!("{} gives several results", operator.name),
            }
        };
        let shapes = &[&[2, 3][..], &[3]][..operator.parameters.len()];
        let sample: Vec<Tensor> = shapes.iter().map(|shape| doubles(shape, 0)).collect();
        if call(&sample).is_ok_and(|result| result.dtype().is_float()) {
            check_first_order(operator.name, shapes, &call);
            if !["reciprocal", "divide", "remainder", "floor_divide", "fmod"].contains(&operator.name) {
                check(operator.name, shapes, &call);
            }
            checked += 1;
        }
    }
    assert!(checked >= 35, "only {checked} operators were checked");
    check("divide", &[&[2, 1], &[3]], &|x| x[0].div(x[1].add(2.0)?));
    check("select", &[&[2, 3], &[3]], &|x| ops::select(&tensor(&[1.0, 0.0], &[2, 1]), &x[0], &x[1]));
    check("copysign", &[&[2, 3]], &|x| ops::copysign(&x[0], &doubles(&[3], 1)));
    check("elu", &[&[5]], &|x| ops::elu(&x[0], 0.7));
}

#[test]
fn reductions() {
    for axes in [None, Some(&[1][..]), Some(&[0, 2]), Some(&[-1, 1])] {
        for (name, reduce) in [
            ("sum", ops::sum as fn(&Tensor, Option<&[i64]>, bool) -> Result<Tensor>),
            ("mean", ops::mean),
            ("prod", ops::prod),
            ("max", ops::max),
            ("min", ops::min),
            ("l2_norm", ops::l2_norm),
        ] {
            check(name, &[&[2, 3, 2]], &|x| reduce(&x[0], axes, false));
        }
        check("variance", &[&[2, 3, 2]], &|x| ops::variance(&x[0], axes, 1.0, true));
    }
}

#[test]
fn products() {
    let flipped = |x: &Tensor| ops::transpose(x, None);
    check("dot", &[&[2, 3], &[3, 4]], &|x| ops::dot(&x[0], &x[1]));
    check("dot of transposes", &[&[3, 2], &[4, 3]], &|x| ops::dot(&flipped(&x[0])?, &flipped(&x[1])?));
    check("dot of a transpose", &[&[3, 2], &[3, 4]], &|x| ops::dot(&flipped(&x[0])?, &x[1]));
    check("dot of vectors", &[&[3], &[3]], &|x| ops::dot(&x[0], &x[1]));
    check("dot of stacks", &[&[2, 2, 3], &[2, 3, 2]], &|x| ops::dot(&x[0], &x[1]));
    check("matmul", &[&[2, 1, 2, 3], &[2, 3, 2]], &|x| ops::matmul(&x[0], &x[1]));
    check("matmul of a vector", &[&[3], &[2, 3, 2]], &|x| ops::matmul(&x[0], &x[1]));
    check("dense", &[&[2, 2, 3], &[4, 6], &[4]], &|x| ops::dense(&x[0], &x[1], Some(&x[2]), true));
    check("dense by rows", &[&[2, 2, 3], &[4, 3]], &|x| ops::dense(&x[0], &x[1], None, false));
}

#[test]
fn windows() {
    check("convolution", &[&[2, 2, 4, 3], &[2, 2, 2, 2], &[2]], &|x| {
        ops::convolution(&x[0], &x[1], Some(&x[2]), &[2, 1], &[1, 0], &[1, 2], 1)
    });
    check("grouped", &[&[1, 4, 5], &[2, 2, 3]], &|x| ops::convolution(&x[0], &x[1], None, &[1], &[1], &[1], 2));
    for kind in ["average", "average_with_padding"] {
        check(kind, &[&[1, 2, 4, 3]], &|x| ops::pooling(&x[0], kind, &[3, 2], &[2, 1], &[1, 0], true));
    }
    check_first_order("max", &[&[1, 2, 4, 4]], &|x| ops::pooling(&x[0], "max", &[3, 2], &[1, 2], &[1, 0], false));
}

#[test]
fn rearrangements() {
    let rows = tensor(&[2.0, 0.0, 2.0], &[3]);
    check("transpose", &[&[2, 3, 2]], &|x| ops::reshape(&ops::transpose(&x[0], Some(&[1, 2, 0]))?, &[4, -1]));
    check("broadcast_to", &[&[2, 1]], &|x| ops::broadcast_to(&x[0], &[2, 2, 3]));
    check("concatenate", &[&[2, 1], &[2, 3]], &|x| ops::concatenate(&[x[0].clone(), x[1].clone(), x[0].clone()], 1));
    check("stack", &[&[2], &[2]], &|x| ops::stack(x, -1));
    check("tile", &[&[2, 2]], &|x| ops::tile(&x[0], &[2, 1, 3]));
    check("repeat", &[&[2, 2]], &|x| ops::repeat(&x[0], 2, 0));
    check("pad", &[&[2, 2]], &|x| ops::pad(&x[0], &[1, 0, 2, 1], Scalar::Float(1.0)));
    check("take", &[&[2, 3, 2]], &|x| ops::take(&x[0], &rows, 1, "clip"));
    check("pick", &[&[3, 3]], &|x| ops::pick(&x[0], &rows, 0, false, "wrap"));
    let part = |x: &Tensor, index: &[Index]| Array::new(x.clone()).get(index)?.tensor();
    check("overlapping slices", &[&[4, 2]], &|x| {
        let (head, tail) = (part(&x[0], &[range(None, Some(3), 1)])?, part(&x[0], &[range(Some(3), Some(0), -1)])?);
        head.mul(tail)?.add(part(&x[0], &[Index::At(1)])?)
    });
    for (name, index) in
        [("slice write", range(Some(1), None, 1)), ("fancy write", Index::Array(rows.cast(DType::I64).unwrap()))]
    {
        check(name, &[&[4, 2], &[3, 1]], &|x| {
            autograd::with_recording(true, || {
                let target = Array::new(x[0].mul(2.0)?);
                target.set(std::slice::from_ref(&index), &x[1])?;
                target.tensor()
            })
        });
    }
}

#[test]
fn layers_and_losses() {
    let labels = tensor(&[2.0, 0.0], &[2]);
    check("softmax", &[&[2, 3]], &|x| ops::softmax(&x[0], 0));
    check("log_softmax", &[&[2, 3]], &|x| ops::log_softmax(&x[0], -1));
    check("softmax_cross_entropy", &[&[2, 3]], &|x| ops::softmax_cross_entropy(&x[0], &labels, -1));
    check("sigmoid_cross_entropy", &[&[4], &[4], &[1]], &|x| ops::sigmoid_cross_entropy(&x[0], &x[1], Some(&x[2])));
    check("huber", &[&[6], &[6]], &|x| ops::huber(&x[0], &x[1], 0.5));
    check("layer_norm", &[&[2, 4], &[4], &[4]], &|x| ops::layer_norm(&x[0], &x[1], &x[2], -1, 1e-2));
    let running = doubles(&[2], 0).abs().unwrap();
    check("batch_norm", &[&[3, 2, 2], &[2], &[2]], &|x| {
        Ok(ops::batch_norm(&x[0], &x[1], &x[2], &running, &running, 1, 1e-2, 0.9)?.swap_remove(0))
    });
    check("batch_norm_inference", &[&[3, 2], &[2], &[2]], &|x| {
        ops::batch_norm_inference(&x[0], &x[1], &x[2], &running, &running, 1, 1e-2)
    });
}

#[test]
fn slopes_at_zero_are_finite() {
    let slopes = |function: Function, values: &[f64]| {
        let input = Tensor::from_slice(values, &[values.len()], CPU).unwrap();
        let (x, weight) = (tracked(&[input]), doubles(&[], 9).item().unwrap().to_f64());
        gradients(function, &x, false).unwrap()[0].div(weight).unwrap().to_vec::<f32>().unwrap()
    };
    let product = |x: &[Tensor]| ops::prod(&x[0], None, false);
    assert_eq!(slopes(&product, &[2.0, 0.0, 3.0]), [0.0, 6.0, 0.0]);
    assert_eq!(slopes(&product, &[2.0, 0.0, 0.0]), [0.0, 0.0, 0.0]);
    assert_eq!(slopes(&|x| ops::l2_norm(&x[0], None, false), &[0.0, 0.0]), [0.0, 0.0]);
    assert_eq!(slopes(&|x| x[0].pow(0.0), &[0.0]), [0.0]);
}
