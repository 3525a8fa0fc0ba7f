//! Backward passes from Python, and gradients that are written in Python.

use super::array::PyArray;
use super::dialect::Dialect;
use gradbook_core::autograd::{self, Head};
use gradbook_core::{Array, Error, Tensor};
use rustpython_vm::builtins::PyBaseExceptionRef;
use rustpython_vm::vm::thread::with_current_vm;
use rustpython_vm::{PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine};
use std::cell::Cell;
use std::mem::ManuallyDrop;

thread_local! {
    /// What a gradient function raised, while the core unwinds with an error of its own.
    static CALLBACK_FAILURE: ManuallyDrop<Cell<Option<PyBaseExceptionRef>>> = const { ManuallyDrop::new(Cell::new(None)) };
}

pub fn take_callback_failure() -> Option<PyBaseExceptionRef> {
    CALLBACK_FAILURE.with(|failure| failure.take())
}

/// Runs Python code from inside a backward pass.
pub fn call_back<T>(work: impl FnOnce(&VirtualMachine) -> PyResult<T>) -> Result<T, Error> {
    with_current_vm(work).map_err(|exception| {
        CALLBACK_FAILURE.with(|failure| failure.set(Some(exception)));
        Error::Autograd("a gradient function failed".into())
    })
}

pub fn heads(arrays: &[PyRef<PyArray>], grads: &[Option<PyRef<PyArray>>], vm: &VirtualMachine) -> PyResult<Vec<Head>> {
    if arrays.len() != grads.len() {
        return Err(vm.new_value_error(format!("{} heads cannot take {} head gradients", arrays.len(), grads.len())));
    }
    let pairs = arrays.iter().zip(grads);
    pairs.map(|(head, grad)| Ok((head.tensor(vm)?, grad.as_ref().map(|grad| grad.tensor(vm)).transpose()?))).collect()
}

fn call_backward(
    backward: &PyObject,
    grads: Vec<Tensor>,
    dialects: &[Dialect],
    vm: &VirtualMachine,
) -> PyResult<Vec<Tensor>> {
    let grads = grads.into_iter().zip(dialects).map(|(grad, dialect)| dialect.wrap_exactly(Array::new(grad), vm));
    let results = backward.call(grads.collect::<PyResult<Vec<_>>>()?, vm)?;
    vm.extract_elements_with(&results, |result| PyArray::of(&result, vm)?.tensor(vm))
}

pub fn custom(
    inputs: &[PyRef<PyArray>],
    outputs: &[PyRef<PyArray>],
    backward: PyObjectRef,
    vm: &VirtualMachine,
) -> PyResult<Vec<PyObjectRef>> {
    let dialects: Vec<Dialect> = outputs.iter().map(|output| output.dialect).collect();
    let traced = autograd::custom(&PyArray::tensors(inputs, vm)?, &PyArray::tensors(outputs, vm)?, move |grads| {
        call_back(|vm| call_backward(&backward, grads, &dialects, vm))
    });
    PyArray::wrap_like(traced, outputs, vm)
}
