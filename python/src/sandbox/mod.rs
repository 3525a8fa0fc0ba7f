//! `_gradbook_worker`: what runtime/_gradbook_sandbox needs of the [`Host`](crate::Host) on wasm.

mod guards;

pub(crate) use _gradbook_worker::module_def;
pub use guards::install_guards;

#[rustpython_vm::pymodule]
mod _gradbook_worker {
    use rustpython_vm::builtins::{PyByteArray, PyCode, PyStrRef, PyTupleRef};
    use rustpython_vm::frozen::FrozenCodeObject;
    use rustpython_vm::{PyObjectRef, PyRef, PyResult, VirtualMachine};

    use crate::FileChange;
    use crate::session::Session;

    #[pyfunction]
    fn read_library(entry: String, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        Session::current().host.read_library(&entry).map_err(|error| vm.new_os_error(error.to_string()))
    }

    #[pyfunction]
    fn library_code(entry: String, vm: &VirtualMachine) -> PyResult<PyRef<PyCode>> {
        Ok(vm.ctx.new_code(FrozenCodeObject { bytes: read_library(entry, vm)? }))
    }

    #[pyfunction]
    fn take_file_changes(vm: &VirtualMachine) -> Vec<PyObjectRef> {
        let tuple = |(path, change)| match change {
            FileChange::File(size) => vm.new_pyobj((path, "file", size)),
            FileChange::Folder => vm.new_pyobj((path, "folder", 0)),
            FileChange::Removed => vm.new_pyobj((path, "removed", 0)),
        };
        Session::current().host.take_file_changes().into_iter().map(tuple).collect()
    }

    /// Each change is a path and a file's bytearray, True for a folder, or None where nothing is left.
    #[pyfunction]
    fn report_file_changes(changes: Vec<PyTupleRef>, vm: &VirtualMachine) -> PyResult<()> {
        let pairs = changes.iter().map(|change| change.extract_tuple::<(PyStrRef, PyObjectRef)>(vm));
        let pairs = pairs.collect::<PyResult<Vec<_>>>()?;
        let contents: Vec<_> =
            pairs.iter().map(|(_, what)| what.downcast_ref::<PyByteArray>().map(|data| data.borrow_buf())).collect();
        let changes = pairs.iter().zip(&contents).map(|((path, what), contents)| {
            let change = match contents {
                Some(bytes) => FileChange::File(&**bytes),
                None if vm.is_none(what) => FileChange::Removed,
                None => FileChange::Folder,
            };
            (path.to_string_lossy().into_owned(), change)
        });
        Session::current().host.report_file_changes(&changes.collect::<Vec<_>>());
        Ok(())
    }
}
