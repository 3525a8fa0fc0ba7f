//! The Python that build.rs puts in the binary, and `_gradbook_embedded`, through which the faces are imported.

use rustpython_vm::frozen::{FrozenCodeObject, FrozenModule};
use rustpython_vm::pymodule;

pub(crate) use _gradbook_embedded::module_def;

struct EmbeddedFile {
    /// From the folder's root, with `/` between its parts.
    path: &'static str,
    data: &'static [u8],
    /// Compressed bytecode, for a `.py` file.
    code: Option<&'static [u8]>,
}

static RUNTIME: &[EmbeddedFile] = include!(concat!(env!("OUT_DIR"), "/runtime.rs"));
static FACES: &[EmbeddedFile] = include!(concat!(env!("OUT_DIR"), "/faces.rs"));

/// The modules of runtime/, by name. They are frozen because they run before there is a `sys.path` to search.
pub fn runtime_modules() -> impl Iterator<Item = (&'static str, FrozenModule)> {
    RUNTIME.iter().filter_map(|file| {
        let stem = file.path.strip_suffix(".py")?;
        let package = stem.strip_suffix("/__init__");
        let name: &'static str = package.unwrap_or(stem).replace('/', ".").leak();
        Some((name, FrozenModule { code: FrozenCodeObject { bytes: file.code? }, package: package.is_some() }))
    })
}

#[pymodule]
mod _gradbook_embedded {
    use rustpython_vm::builtins::PyCode;
    use rustpython_vm::frozen::FrozenCodeObject;
    use rustpython_vm::{PyObjectRef, PyRef, VirtualMachine};

    use super::{EmbeddedFile, FACES};

    fn find(path: &str) -> Option<&'static EmbeddedFile> {
        FACES.iter().find(|file| file.path == path)
    }

    #[pyfunction]
    fn paths(vm: &VirtualMachine) -> Vec<PyObjectRef> {
        FACES.iter().map(|file| vm.new_pyobj(file.path)).collect()
    }

    #[pyfunction]
    fn data(path: String) -> Option<Vec<u8>> {
        Some(find(&path)?.data.to_vec())
    }

    #[pyfunction]
    fn code(path: String, vm: &VirtualMachine) -> Option<PyRef<PyCode>> {
        Some(vm.ctx.new_code(FrozenCodeObject { bytes: find(&path)?.code? }))
    }
}
