//! Bad input gets its error when it is recorded, and names the operator and the shapes.

use crate::{CPU, wave};
use gradbook_core::array::Index;
use gradbook_core::data::idx;
use gradbook_core::ops::{self, Argument, Kind};
use gradbook_core::runtime::{self, Choice, Settings};
use gradbook_core::{Array, DType, Device, Error, Result, Scalar, Tensor, stats};

fn message<T>(result: Result<T>) -> String {
    result.err().expect("an error").to_string()
}

#[test]
fn shape_errors_need_no_flush() {
    let (a, b) = (wave(&[2, 3], 0.0).exp().unwrap(), wave(&[4, 5], 0.0));
    assert_eq!(message(ops::dot(&a, &b)), "dot: shapes (2, 3) and (4, 5) do not align: 3 != 4");
    assert_eq!(message(a.add(&b)), "add: shapes (2, 3) and (4, 5) do not broadcast: 3 != 5");
    assert_eq!(message(ops::reshape(&a, &[4, -1])), "reshape: cannot turn shape (2, 3) into (4, -1)");
    assert_eq!(message(ops::sum(&a, Some(&[2]), false)), "sum: axis 2 is out of range for 2 dimensions");
    assert_eq!(message(Array::new(a).get(&[Index::At(-3)])), "index -3 is out of bounds for axis 0 with size 2");
    assert_eq!(stats::snapshot().flushes, 0);
}

#[test]
fn an_array_too_large_for_memory_is_refused() {
    let refused =
        |sizes: &[i64]| matches!(ops::full(sizes, Scalar::Int(0), DType::F32, CPU), Err(Error::OutOfMemory(_)));
    assert!(refused(&[1_000_000, 1_000_000]) && refused(&[i64::MAX, 2]));
}

#[test]
fn logical_gpus_are_counted_and_kept_apart() {
    runtime::configure(Settings { choice: Choice::Cpu, gpus: Some(2), ..Settings::default() }).unwrap();
    let on = |id| ops::to_device(&wave(&[2], 0.0), Device::Gpu(id));
    assert_eq!(message(on(2)), "gpu(2) is not available: the number of GPUs is 2");
    assert!(message(on(0).unwrap().add(on(1).unwrap())).contains("gpu(0) and another on gpu(1)"));
}

#[test]
fn an_idx_header_must_match_its_file() {
    assert_eq!(idx::parse(&[0, 0, 8, 1, 0, 0, 0, 2, 7, 9]).unwrap().1, [7, 9]);
    assert!(message(idx::parse(&[0, 0, 8, 1, 255, 255, 255, 255, 7])).contains("holds 1 bytes"));
    assert!(message(idx::parse(&[0, 0, 8, 3, 0])).contains("header"));
    assert!(message(idx::decompress(b"<html>")).contains("gzip"));
}

fn arbitrary_tensor(rng: &mut fastrand::Rng, dtype: DType) -> Tensor {
    let shape: Vec<usize> = (0..rng.usize(..5)).map(|_| rng.choice([0, 1, 2, 2, 2, 2]).unwrap()).collect();
    let dtype = if rng.u8(..8) == 0 { rng.choice(DType::ALL).unwrap() } else { dtype };
    let tensor = wave(&shape, 0.0).mul(3.0).unwrap().cast(dtype).unwrap();
    if rng.u8(..4) == 0 { tensor.full_like(1.0) } else { tensor }
}

fn arbitrary(rng: &mut fastrand::Rng, kind: Kind, dtype: DType) -> Argument {
    let int = |rng: &mut fastrand::Rng| rng.choice([-1, 0, 0, 1, 1, 1, 1, 2, 2, -5, i64::MAX, i64::MIN]).unwrap();
    let float = |rng: &mut fastrand::Rng| rng.choice([0.0, 0.5, 1.0, -2.0, f64::NAN, f64::INFINITY]).unwrap();
    match kind {
        Kind::Tensor => Argument::Tensor(arbitrary_tensor(rng, dtype)),
        Kind::Tensors => Argument::Tensors((0..rng.usize(..3)).map(|_| arbitrary_tensor(rng, dtype)).collect()),
        Kind::Bool => Argument::Bool(rng.bool()),
        Kind::Int => Argument::Int(int(rng)),
        Kind::Ints => Argument::Ints((0..rng.usize(..4)).map(|_| int(rng)).collect()),
        Kind::Float => Argument::Float(float(rng)),
        Kind::Scalar => Argument::Scalar(if rng.bool() { Scalar::Int(int(rng)) } else { Scalar::Float(float(rng)) }),
        Kind::Text => Argument::Text(rng.choice(["clip", "wrap", "max", "average", ""]).unwrap().into()),
        Kind::DType => Argument::DType(rng.choice(DType::ALL).unwrap()),
        Kind::Device => Argument::Device(CPU),
    }
}

#[test]
fn no_arguments_make_an_operator_or_its_gradient_panic() {
    use gradbook_core::autograd::{self, Options};
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut succeeded, mut failed_passes) = (0, std::collections::BTreeMap::new());
    for operator in ops::all() {
        for _ in 0..400 * operator.parameters.len() {
            let dtype = if rng.bool() { DType::F32 } else { rng.choice(DType::ALL).unwrap() };
            let arguments =
                operator.parameters.iter().map(|parameter| match arbitrary(&mut rng, parameter.kind, dtype) {
                    _ if parameter.optional && rng.bool() => Argument::None,
                    Argument::Tensor(x) if x.dtype().is_float() => {
                        Argument::Tensor(crate::variable(x).tensor().unwrap())
                    }
                    argument => argument,
                });
            let arguments: Vec<Argument> = arguments.collect();
            if let Ok(ops::Output::One(result)) = autograd::with_recording(true, || operator.call(&arguments)) {
                let pass = autograd::backward(&[(result.clone(), None)], Options::default());
                if !matches!(pass, Ok(()) | Err(Error::Autograd(_))) {
                    failed_passes.insert(operator.name, pass);
                }
                runtime::flush().unwrap();
                assert_eq!(result.to_bytes().unwrap().len(), result.len() * result.dtype().size(), "{}", operator.name);
                succeeded += 1;
            }
        }
    }
    assert!(failed_passes.is_empty(), "{failed_passes:#?}");
    assert!(succeeded > 10_000, "only {succeeded} calls got past the checks");
}
