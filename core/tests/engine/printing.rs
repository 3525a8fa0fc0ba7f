//! Arrays as text. The expected strings are NumPy 2's.

use crate::{CPU, tensor};
use gradbook_core::print::{self, Style};
use gradbook_core::{DType, Scalar, Tensor, ops};

fn text(tensor: &Tensor) -> String {
    let style = Style {
        separator: " ",
        indent: 0,
        line_width: 75,
        precision: 8,
        threshold: 1000,
        edge_items: 3,
        suppress: false,
    };
    print::elements(tensor, None, style).unwrap()
}

#[test]
fn floats_line_up_on_their_points() {
    assert_eq!(text(&tensor(&[0.0, 0.25, -1.5, 10.0], &[2, 2])), "[[ 0.    0.25]\n [-1.5  10.  ]]");
    assert_eq!(text(&tensor(&[0.1, f32::NAN, f32::NEG_INFINITY], &[3])), "[ 0.1  nan -inf]");
    assert_eq!(text(&tensor(&[1e-5, 1.25], &[2])), "[1.00e-05 1.25e+00]");
}

#[test]
fn long_arrays_wrap_and_are_summarized() {
    let count = |count| ops::sequence(Scalar::Int(0), Scalar::Int(1), count, DType::I64, CPU).unwrap();
    assert_eq!(text(&count(2000)), "[   0    1    2 ... 1997 1998 1999]");
    assert!(text(&count(30)).ends_with("21 22 23\n 24 25 26 27 28 29]"));
}

#[test]
fn one_float_has_the_shortest_digits_of_its_dtype() {
    assert_eq!(print::shortest(f64::from(0.1f32), DType::F32), "0.1");
    assert_eq!(print::shortest(3.0, DType::F64), "3.0");
    assert_eq!(print::shortest(1e-7, DType::F64), "1e-07");
}
