//! `_gradbook_worker`: what runtime/_gradbook_sandbox needs of the [`Host`](crate::Host) on wasm.

mod checkpoints;

pub(crate) use _gradbook_worker::module_def;
pub(crate) use checkpoints::insert_checkpoints;

#[rustpython_vm::pymodule]
mod _gradbook_worker {
    use rustpython_vm::builtins::{PyByteArray, PyCode, PyStrRef, PyTupleRef};
    use rustpython_vm::compiler::codegen::compile::compile_top;
    use rustpython_vm::compiler::core::SourceFileBuilder;
    use rustpython_vm::compiler::{CompileError, Mode, ast, parser};
    use rustpython_vm::frozen::FrozenCodeObject;
    use rustpython_vm::{PyObjectRef, PyRef, PyResult, VirtualMachine};

    use crate::FileChange;
    use crate::session::Session;

    /// See checkpoints.rs.
    #[pyfunction]
    fn checkpoint(vm: &VirtualMachine) -> PyResult<bool> {
        if Session::current().host.take_interrupt() {
            return Err(vm.new_exception_empty(vm.ctx.exceptions.keyboard_interrupt.to_owned()));
        }
        Ok(true)
    }

    #[pyfunction]
    fn compile_with_checkpoints(source: String, filename: String, vm: &VirtualMachine) -> PyResult<PyRef<PyCode>> {
        let file = SourceFileBuilder::new(filename, source.as_str()).finish();
        let failure = |error: CompileError| vm.new_syntax_error(&error, Some(&source));
        let parsed = parser::parse_module(&source);
        let mut module =
            parsed.map_err(|error| failure(CompileError::from_ruff_parse_error(error, &file)))?.into_syntax();
        super::insert_checkpoints(&mut module);
        let code = compile_top(ast::Mod::Module(module), file, Mode::Exec, vm.compile_opts());
        Ok(vm.ctx.new_code(code.map_err(|error| failure(error.into()))?))
    }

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
