//! Publishes a Python function on `mxnet.np` arrays as one of MXNet's operators, in any dialect.

use super::array::PyArray;
use super::convert::{self, Raise};
use super::dialect::Dialect;
use super::{elementwise, sparse};
use gradbook_core::Array;
use rustpython_vm::builtins::{PyBoundMethod, PyType};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::{Callable, Constructor, GetDescriptor};
use rustpython_vm::{Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

#[pyclass(module = "_gradbook", name = "Adapter")]
pub struct PyAdapter {
    function: PyObjectRef,
    dialect: Dialect,
}

super::payload!(PyAdapter);

#[pyclass(with(Constructor, Callable, GetDescriptor), flags(HAS_DICT))]
impl PyAdapter {
    #[pygetset]
    fn __wrapped__(&self) -> PyObjectRef {
        self.function.clone()
    }

    #[pygetset]
    fn __name__(&self, vm: &VirtualMachine) -> PyResult {
        self.function.get_attr("__name__", vm)
    }

    /// A new array for each result, so that none aliases an argument.
    fn adapted(&self, result: &PyObject, vm: &VirtualMachine) -> PyResult {
        if let Some(array) = result.downcast_ref::<PyArray>() {
            return self.dialect.wrap(Array::new(array.array.tensor().raise(vm)?), vm);
        }
        match convert::items(result) {
            Some(items) => {
                Ok(vm.ctx.new_list(items.iter().map(|item| self.adapted(item, vm)).collect::<PyResult<_>>()?).into())
            }
            None => Ok(result.to_owned()),
        }
    }
}

impl Constructor for PyAdapter {
    type Args = (PyObjectRef, Dialect);

    fn py_new(_class: &Py<PyType>, (function, dialect): Self::Args, _vm: &VirtualMachine) -> PyResult<Self> {
        Ok(Self { function, dialect })
    }
}

impl Callable for PyAdapter {
    type Args = FuncArgs;

    fn call(this: &Py<Self>, mut args: FuncArgs, vm: &VirtualMachine) -> PyResult {
        if let Some(array) = args.args.iter().chain(args.kwargs.values()).find(|value| sparse::is_sparse(value, vm)) {
            let dispatch = array.get_attr("_dispatch", vm)?;
            args.prepend_arg(this.to_owned().into());
            return dispatch.call(args, vm);
        }
        let out = args.take_keyword("out").filter(|out| !vm.is_none(out));
        // It names the operator's node in a symbolic graph, and there is none here.
        args.take_keyword("name");
        for value in args.args.iter_mut().chain(args.kwargs.values_mut()) {
            if let Some(array) = value.downcast_ref::<PyArray>().filter(|array| array.dialect == Dialect::Nd) {
                *value = Dialect::Np.wrap(array.array.clone(), vm)?;
            }
        }
        let result = this.function.call(args, vm)?;
        let Some(out) = out else { return this.adapted(&result, vm) };
        let listed = |object: &PyObjectRef| convert::items(object).unwrap_or_else(|| vec![object.clone()]);
        elementwise::write_results(
            &listed(&out),
            &listed(&result).iter().map(|result| PyArray::of(result, vm)?.tensor(vm)).collect::<PyResult<Vec<_>>>()?,
            vm,
        )?;
        Ok(out)
    }
}

/// So that it serves as a method too.
impl GetDescriptor for PyAdapter {
    fn descr_get(
        this: PyObjectRef,
        instance: Option<PyObjectRef>,
        _class: Option<PyObjectRef>,
        vm: &VirtualMachine,
    ) -> PyResult {
        Ok(match instance.filter(|instance| !vm.is_none(instance)) {
            Some(instance) => PyBoundMethod::new(instance, this).into_pyobject(vm),
            None => this,
        })
    }
}
