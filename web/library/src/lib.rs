//! The build script does this crate's work: see pack.rs. A build script shares RustPython's compiler with the macros
//! of the wasm build, where a program would compile it again.
