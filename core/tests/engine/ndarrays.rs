//! Conversions to and from ndarray.

use crate::{CPU, tensor};
use gradbook_core::{DType, Tensor, ops};
use ndarray::{Array1, Array2, ArrayD, arr0, array, s};

#[test]
fn views_of_any_layout_keep_their_elements() {
    let whole = array![[1.0f32, 2.0, 3.0], [4.0, 5.0, 6.0]];
    for view in [whole.view(), whole.t(), whole.slice(s![..;-1, ..;2]), whole.slice(s![..0, ..])] {
        assert_eq!(Array2::<f32>::try_from(&Tensor::try_from(&view).unwrap()).unwrap(), view);
    }
    let turned = ops::transpose(&Tensor::try_from(&whole).unwrap(), None).unwrap();
    assert_eq!(ArrayD::<f64>::try_from(&turned).unwrap(), whole.t().mapv(f64::from).into_dyn());
}

#[test]
fn the_dtype_is_that_of_the_elements() {
    let number = Tensor::from_ndarray(&arr0(i64::MAX), CPU).unwrap();
    assert_eq!((number.dtype(), number.to_ndarray().unwrap()), (DType::I64, arr0(i64::MAX)));
}

#[test]
fn another_rank_is_an_error() {
    let error = Array1::<f32>::try_from(&tensor(&[1.0, 2.0], &[1, 2])).unwrap_err();
    assert_eq!(error.message(), "to_ndarray: shape (1, 2) does not have 1 axes");
}
