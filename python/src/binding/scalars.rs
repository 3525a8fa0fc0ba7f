//! Compares NumPy's scalars without the engine, since `sorted`, `max` and `if` do so once for each element.

use std::cell::RefCell;

use gradbook_core::{DType, Scalar};
use rustpython_vm::types::PyComparisonOp;
use rustpython_vm::{PyObject, PyObjectRef, PyResult, VirtualMachine};

use super::array::PyArray;
use super::{convert, dialect};

thread_local! {
    /// NumPy's False and True. They are never dropped, as a thread may end after its interpreter.
    static TRUTHS: RefCell<[Option<&'static PyObjectRef>; 2]> = const { RefCell::new([None; 2]) };
}

/// None unless `this` is a scalar, and promoting the two would change neither value.
pub fn compare(
    this: &PyObject,
    other: &PyObject,
    op: PyComparisonOp,
    vm: &VirtualMachine,
) -> PyResult<Option<PyObjectRef>> {
    let Some((Some(left), dtype)) = this.downcast_ref::<PyArray>().map(|this| (this.scalar, this.array.dtype())) else {
        return Ok(None);
    };
    let order = match (left, convert::number(other, vm)?) {
        (Scalar::Int(left), Some(Scalar::Int(right))) => Some(left.cmp(&right)),
        (Scalar::Float(left), Some(right @ (Scalar::Float(_) | Scalar::Int(_)))) if dtype == DType::F32 => {
            let right = right.to_f64();
            left.partial_cmp(&right).filter(|_| f64::from(right as f32) == right)
        }
        _ => None,
    };
    order.map(|order| truth(op.eval_ord(order), vm)).transpose()
}

fn truth(value: bool, vm: &VirtualMachine) -> PyResult {
    if let Some(known) = TRUTHS.with_borrow(|truths| truths[usize::from(value)]) {
        return Ok(known.clone());
    }
    let made = dialect::numpy_scalar(Scalar::Bool(value), DType::Bool, vm)?;
    TRUTHS.with_borrow_mut(|truths| truths[usize::from(value)] = Some(Box::leak(Box::new(made.clone()))));
    Ok(made)
}
