//! `_gradbook_worker`: what runtime/_gradbook_sandbox needs of the [`Host`](crate::Host) on wasm.

mod guards;
mod headroom;

pub(crate) use _gradbook_worker::module_def;
pub use guards::install_guards;

#[rustpython_vm::pymodule]
mod _gradbook_worker {
    use std::io;

    use rustpython_vm::builtins::{PyBaseExceptionRef, PyCode, PyStrRef, PyTupleRef};
    use rustpython_vm::frozen::FrozenCodeObject;
    use rustpython_vm::function::ArgBytesLike;
    use rustpython_vm::{PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine, pyclass};

    use crate::FileChange;
    use crate::session::Session;

    fn exception(error: io::Error, vm: &VirtualMachine) -> PyBaseExceptionRef {
        match error.kind() {
            io::ErrorKind::OutOfMemory => vm.new_memory_error(error.to_string()),
            _ => vm.new_os_error(error.to_string()),
        }
    }

    #[pyattr]
    #[pyclass(name = "Contents")]
    #[derive(Debug, PyPayload)]
    struct Contents(Box<dyn crate::Contents>);

    #[pyclass]
    impl Contents {
        #[pymethod]
        fn size(&self) -> u64 {
            self.0.size()
        }

        /// At most `length` bytes.
        #[pymethod]
        fn read(&self, offset: u64, length: u64, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
            let length = length.min(self.0.size().saturating_sub(offset));
            let mut bytes = Vec::new();
            let reserved = usize::try_from(length).ok().filter(|&length| bytes.try_reserve_exact(length).is_ok());
            let too_long =
                || vm.new_memory_error(format!("cannot read {length} bytes at once: read the file in parts"));
            bytes.resize(reserved.ok_or_else(too_long)?, 0);
            self.0.read(offset, &mut bytes).map_err(|error| exception(error, vm))?;
            Ok(bytes)
        }

        #[pymethod]
        fn write(&self, offset: u64, data: ArgBytesLike, vm: &VirtualMachine) -> PyResult<usize> {
            data.with_ref(|bytes| self.0.write(offset, bytes).map(|()| bytes.len()))
                .map_err(|error| exception(error, vm))
        }

        #[pymethod]
        fn resize(&self, size: u64, vm: &VirtualMachine) -> PyResult<()> {
            self.0.resize(size).map_err(|error| exception(error, vm))
        }
    }

    #[pyfunction]
    fn hold_contents(path: Option<String>, vm: &VirtualMachine) -> PyResult<Contents> {
        Session::current().host.hold_contents(path.as_deref()).map(Contents).map_err(|error| exception(error, vm))
    }

    #[pyfunction]
    fn read_library(entry: String, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        Session::current().host.read_library(&entry).map_err(|error| exception(error, vm))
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

    /// Each change is a path and a file's contents, True for a folder, or None where nothing is left.
    #[pyfunction]
    fn report_file_changes(changes: Vec<PyTupleRef>, vm: &VirtualMachine) -> PyResult<()> {
        let pairs = changes.iter().map(|change| change.extract_tuple::<(PyStrRef, PyObjectRef)>(vm));
        let pairs = pairs.collect::<PyResult<Vec<_>>>()?;
        let changes = pairs.iter().map(|(path, what)| {
            let change = match what.downcast_ref::<Contents>() {
                Some(contents) => FileChange::File(&*contents.0),
                None if vm.is_none(what) => FileChange::Removed,
                None => FileChange::Folder,
            };
            (path.to_string_lossy().into_owned(), change)
        });
        Session::current().host.report_file_changes(&changes.collect::<Vec<_>>());
        Ok(())
    }
}
