//! Gradients of the array library's operators, and its file formats.

use crate::gradients::{check, check_first_order};
use crate::{CPU, tensor, wave};
use gradbook_core::data::{mxnet, safetensors};
use gradbook_core::{DType, Result, Tensor, autograd, ops};

fn transposed(x: &Tensor) -> Result<Tensor> {
    ops::transpose(x, Some(&[0, 2, 1]))
}

/// Invertible, with distinct singular values. The test's waves alone have rank 2.
fn regular(x: &Tensor) -> Result<Tensor> {
    let [rows, columns] = [1, 2].map(|axis| x.shape()[axis] as i64);
    x.add(ops::eye(rows, columns, 0, DType::F64, CPU)?.mul(3.0)?)
}

fn positive_definite(x: &Tensor) -> Result<Tensor> {
    ops::matmul(&regular(x)?, &transposed(&regular(x)?)?)
}

/// Squared, since a vector's sign is arbitrary, and as one array.
fn all_squared(factors: Vec<Tensor>) -> Result<Tensor> {
    let flat = factors.iter().map(|factor| ops::reshape(&factor.square()?, &[-1])).collect::<Result<Vec<_>>>()?;
    ops::concatenate(&flat, 0)
}

#[test]
fn gradients_of_decompositions() {
    let square: &[usize] = &[2, 3, 3];
    check("cholesky", &[square], &|x| ops::cholesky(&positive_definite(&x[0])?));
    check("solve", &[square, &[3, 2]], &|x| ops::solve(&regular(&x[0])?, &x[1]));
    for lower in [true, false] {
        check("solve_triangular", &[square, &[2, 3, 1]], &|x| ops::solve_triangular(&regular(&x[0])?, &x[1], lower));
    }
    check("inverse", &[square], &|x| ops::inverse(&regular(&x[0])?));
    check("determinant", &[square], &|x| ops::determinant(&regular(&x[0])?)?.div(30.0));
    let singular = tensor(&[1.0, 2.0, 4.0, 2.0, 4.0, 8.0, 0.0, 3.0, 1.0], &[3, 3]).cast(DType::F64).unwrap();
    // The input less its own starting value is exactly zero there.
    let start = wave(&[3, 3], 0.3).cast(DType::F64).unwrap();
    check_first_order("singular determinant", &[&[3, 3]], &|x| ops::determinant(&x[0].sub(&start)?.add(&singular)?));
    check("slogdet", &[square], &|x| Ok(ops::slogdet(&regular(&x[0])?.neg()?)?.remove(1)));
    check("eigh", &[&[1, 3, 3]], &|x| all_squared(ops::eigh(&positive_definite(&x[0])?.div(9.0)?)?));
    for shape in [[1, 3, 3], [1, 4, 2]] {
        check("qr", &[&shape], &|x| all_squared(ops::qr(&regular(&x[0])?, false)?));
    }
    for shape in [[1, 3, 3], [1, 4, 2], [1, 2, 3]] {
        check("svd", &[&shape], &|x| all_squared(ops::svd(&regular(&x[0])?, false)?));
    }
    check("fourier", &[&[2, 3], &[3]], &|x| ops::stack(&ops::fourier(&x[0], &x[1], false)?, 0));
}

#[test]
fn gradients_of_scans_sorts_and_rearrangements() {
    for kind in ["sum", "prod", "max", "min"] {
        check(kind, &[&[5, 2]], &|x| ops::cumulative(&x[0], kind, 0));
    }
    for mode in ["edge", "reflect", "symmetric", "wrap"] {
        check(mode, &[&[2, 3]], &|x| ops::extend(&x[0], &[1, 0, 2, 5], mode));
    }
    check("sort", &[&[3, 4]], &|x| ops::sort(&x[0], 0, true));
    check("diagonal", &[&[3, 2, 4]], &|x| ops::diagonal(&x[0], -1, 2, 0));
    check("diagonal_matrix", &[&[2, 2]], &|x| ops::diagonal_matrix(&x[0], 1));
    check("triangle", &[&[3, 4]], &|x| ops::triangle(&x[0], 1, true));
    check("einsum", &[&[2, 3, 3], &[1, 3], &[2]], &|x| ops::einsum("...ii,...i,j->j...", x));
    for add in [true, false] {
        check("put", &[&[3, 2], &[3, 1]], &|x| ops::put(&x[0], &tensor(&[2.0, 0.0, 2.0], &[3]), &x[1], 0, add));
    }
}

#[test]
fn a_custom_gradient_sees_every_output_at_once() {
    check_first_order("custom", &[&[3], &[3]], &|x| {
        let (a, b) = (x[0].detach(), x[1].detach());
        let outputs = autograd::custom(x, &[a.mul(&b)?, a.add(&b)?, a.neg()?], move |grads| {
            Ok(vec![grads[0].mul(&b)?.add(&grads[1])?.sub(&grads[2])?, grads[0].mul(&a)?.add(&grads[1])?])
        });
        outputs[0].mul(&outputs[1])
    });
}

#[test]
fn files_round_trip_and_damage_is_an_error() {
    let arrays =
        [DType::F32, DType::Bool, DType::I64].map(|dtype| wave(&[2, 3], 0.0).mul(9.0).unwrap().cast(dtype).unwrap());
    let names = ["a", "b", "é"].map(String::from);
    let stored =
        arrays.clone().map(|array| mxnet::Stored { shape: array.shape().into(), parts: vec![array], device: CPU });
    let named: Vec<_> = names.iter().cloned().zip(arrays.iter().cloned()).collect();
    type Parse = fn(&[u8]) -> Result<Vec<(String, Tensor)>>;
    let parse_mxnet: Parse = |file| {
        mxnet::parse(file).map(|(arrays, names)| {
            names.into_iter().zip(arrays.into_iter().map(|array| array.parts[0].clone())).collect()
        })
    };
    let contents = |arrays: &[(String, Tensor)]| -> Vec<_> {
        arrays
            .iter()
            .map(|(name, array)| (name.clone(), array.dtype(), array.shape().to_vec(), array.to_bytes().unwrap()))
            .collect()
    };
    for (file, parse) in
        [(mxnet::write(&stored, &names, false), parse_mxnet), (safetensors::write(&named), safetensors::parse)]
    {
        let file = file.unwrap();
        assert_eq!(contents(&parse(&file).unwrap()), contents(&named));
        for at in 0..file.len() {
            assert!(parse(&file[..at]).is_err(), "cut at {at}");
            let mut damaged = file.clone();
            damaged[at] ^= 0xff;
            assert!(parse(&damaged).map_or(true, |read| contents(&read).len() <= named.len()), "damaged at {at}");
        }
    }
}
