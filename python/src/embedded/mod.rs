//! The Python that comes with gradbook, and `_gradbook_embedded`, through which the faces are imported.

#[cfg(not(target_arch = "wasm32"))]
mod fonts;
#[cfg_attr(not(target_arch = "wasm32"), path = "built_in.rs")]
#[cfg_attr(target_arch = "wasm32", path = "fetched.rs")]
mod store;

pub(crate) use _gradbook_embedded::module_def;
pub(crate) use store::{font, frozen_modules};

#[rustpython_vm::pymodule]
mod _gradbook_embedded {
    use rustpython_vm::builtins::PyCode;
    use rustpython_vm::frozen::FrozenCodeObject;
    use rustpython_vm::{PyObjectRef, PyRef, PyResult, VirtualMachine};

    use super::store;

    #[pyfunction]
    fn paths(vm: &VirtualMachine) -> Vec<PyObjectRef> {
        store::face_paths().map(|path| vm.new_pyobj(path)).collect()
    }

    #[pyfunction]
    fn data(path: String, vm: &VirtualMachine) -> PyResult<Option<Vec<u8>>> {
        store::face_data(&path).transpose().map_err(|error| vm.new_os_error(error.to_string()))
    }

    #[pyfunction]
    fn code(path: String, vm: &VirtualMachine) -> PyResult<Option<PyRef<PyCode>>> {
        let bytes = store::face_code(&path).transpose().map_err(|error| vm.new_os_error(error.to_string()))?;
        Ok(bytes.map(|bytes| vm.ctx.new_code(FrozenCodeObject { bytes })))
    }
}
