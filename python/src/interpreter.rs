//! Puts RustPython together with its standard library and gradbook's modules.

use rustpython_vm::builtins::PyModuleDef;
use rustpython_vm::{Context, Interpreter, Settings};

use crate::embedded;

/// Every module that gradbook implements in Rust. Each has a `.pyi` stub in faces/.
fn native_modules(ctx: &Context) -> Vec<&'static PyModuleDef> {
    vec![
        // The platform.
        crate::embedded::module_def(ctx),
        crate::system::module_def(ctx),
        #[cfg(target_arch = "wasm32")]
        crate::sandbox::module_def(ctx),
        // The faces.
        crate::binding::module_def(ctx),
        crate::binding::data_files::module_def(ctx),
        crate::binding::tables::module_def(ctx),
        crate::figures::module_def(ctx),
        #[cfg(unix)]
        crate::mpi::module_def(ctx),
    ]
}

pub fn build() -> Interpreter {
    let mut settings = Settings::default();
    settings.write_bytecode = false;
    settings.utf8_mode = 1;

    // RustPython's own stand-in for `_thread` runs a thread's body inline, and its locks never block.
    let frozen = embedded::frozen_modules()
        .map(|(name, module)| (if name == "_gradbook_runner.one_thread" { "_thread" } else { name }, module));

    let builder = Interpreter::builder(settings);
    let mut modules = [rustpython_stdlib::stdlib_module_defs(&builder.ctx), native_modules(&builder.ctx)].concat();
    // runtime/_csv takes its place.
    modules.retain(|module| module.name.as_str() != "_csv");
    builder.add_native_modules(&modules).add_frozen_modules(frozen).build()
}
