//! What the tape keeps, frees and refuses.

use crate::{differentiate, elements, grad, tensor, variable, wave};
use gradbook_core::array::Index;
use gradbook_core::autograd::{self, GradReq, Options};
use gradbook_core::{Array, Error, ops, stats};

#[test]
fn a_later_write_does_not_change_what_was_recorded() {
    let x = variable(tensor(&[1.0, 2.0], &[2]));
    let y = autograd::with_recording(true, || x.tensor()?.square()).unwrap();
    x.assign(&tensor(&[10.0], &[1])).unwrap();
    autograd::backward(&[(y.clone(), None)], Options::default()).unwrap();
    assert_eq!(y.to_vec::<f32>().unwrap(), [1.0, 4.0]);
    assert_eq!(elements(&grad(&x)), [2.0, 4.0]);
}

#[test]
fn add_accumulates_over_passes() {
    let x = Array::new(tensor(&[3.0], &[1]));
    x.attach_grad(Array::new(tensor(&[0.0], &[1])), GradReq::Add).unwrap();
    for _ in 0..3 {
        differentiate(|| x.tensor()?.mul(x.tensor()?));
    }
    assert_eq!(elements(&grad(&x)), [18.0]);
}

#[test]
fn a_second_pass_needs_a_retained_graph() {
    let x = variable(tensor(&[3.0], &[1]));
    let y = differentiate(|| x.tensor()?.square());
    assert!(matches!(autograd::backward(&[(y, None)], Options::default()), Err(Error::Autograd(_))));
    assert_eq!(elements(&grad(&x)), [6.0]);
}

#[test]
fn writes_that_would_lose_a_gradient_are_refused() {
    let (x, plain) = (variable(wave(&[2], 0.0)), Array::new(wave(&[2, 2], 0.0)));
    autograd::set_recording(true).unwrap();
    assert!(matches!(x.assign(&wave(&[2], 1.0)), Err(Error::Autograd(_))));
    let row = plain.get(&[Index::At(0)]).unwrap();
    assert!(matches!(row.assign(&x.tensor().unwrap()), Err(Error::Autograd(_))));
    assert_eq!(elements(&plain), elements(&Array::new(wave(&[2, 2], 0.0))));
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let x = variable(tensor(&[0.0], &[1]));
    let chain = || (0..200_000).try_fold(x.tensor()?, |y, _| y.add(1.0));
    drop(autograd::with_recording(true, chain).unwrap());
    assert_eq!(differentiate(chain).to_vec::<f32>().unwrap(), [200_000.0]);
    assert_eq!(elements(&grad(&x)), [1.0]);
}

#[test]
fn the_gradient_of_a_loop_over_rows_is_built_in_one_buffer() {
    let (rows, width) = (200, 1000);
    let x = variable(wave(&[rows, width], 0.0));
    differentiate(|| {
        let row = |at: usize| ops::sum(&x.get(&[Index::At(at as i64)])?.tensor()?.square()?, None, false);
        (1..rows).try_fold(row(0)?, |total, at| total.add(row(at)?))
    });
    assert_eq!(elements(&grad(&x)), elements(&x).iter().map(|value| 2.0 * value).collect::<Vec<_>>());
    let held = stats::snapshot();
    assert!(held.bytes_in_use + held.bytes_pooled < (3 * 4 * rows * width) as u64);
}
