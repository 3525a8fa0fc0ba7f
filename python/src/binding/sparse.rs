//! Where the engine hands over to sparse arrays, which are Python objects that hold dense ones.

use super::array::PyArray;
use super::dialect::Dialect;
use super::gradients;
use gradbook_core::autograd::{GradReq, RowGradient, RowSink};
use gradbook_core::{Array, Result, Tensor};
use rustpython_vm::{PyObject, PyObjectRef, PyResult, VirtualMachine};

pub fn is_sparse(object: &PyObject, vm: &VirtualMachine) -> bool {
    let class = object.class();
    class.heaptype_ext.is_some()
        && !object.downcastable::<PyArray>()
        && class.get_attr(vm.ctx.intern_str("_dispatch")).is_some()
}

/// Replaces a sparse array by its dense form.
pub fn densify(object: &mut PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
    if is_sparse(object, vm) {
        *object = vm.call_method(object, "_dense", ())?;
    }
    Ok(())
}

/// A sparse array that serves as a variable's gradient.
pub struct SparseGradient(pub PyObjectRef);

impl RowSink for SparseGradient {
    fn receive(&self, pieces: Vec<RowGradient>, request: GradReq) -> Result<()> {
        gradients::call_back(|vm| {
            let wrap = |tensor: Tensor| Dialect::Np.wrap_exactly(Array::new(tensor.detach()), vm);
            let pair = |piece: RowGradient| Ok(vm.new_pyobj((piece.rows.map(wrap).transpose()?, wrap(piece.values)?)));
            let pairs = pieces.into_iter().map(pair).collect::<PyResult<Vec<_>>>()?;
            vm.call_method(&self.0, "_receive_gradient", (vm.ctx.new_list(pairs), request == GradReq::Add)).map(drop)
        })
    }
}
