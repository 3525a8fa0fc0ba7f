//! Natively, all Python is inside the binary, where build.rs has put it.

use std::io;

use rustpython_vm::frozen::{FrozenLib, FrozenModule};

struct EmbeddedFile {
    /// From the root of faces/, with `/` between its parts.
    path: &'static str,
    data: &'static [u8],
    /// Compressed bytecode, for a `.py` file.
    code: Option<&'static [u8]>,
}

static RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.frozen"));
static FACES: &[EmbeddedFile] = include!(concat!(env!("OUT_DIR"), "/faces.rs"));

/// The standard library and runtime/.
pub fn frozen_modules() -> impl Iterator<Item = (&'static str, FrozenModule)> {
    rustpython_pylib::FROZEN_STDLIB.decode().chain(FrozenLib::from_ref(RUNTIME))
}

pub fn face_paths() -> impl Iterator<Item = &'static str> {
    FACES.iter().map(|file| file.path)
}

pub fn face_data(path: &str) -> Option<io::Result<Vec<u8>>> {
    Some(Ok(find(path)?.data.to_vec()))
}

pub fn face_code(path: &str) -> Option<io::Result<&'static [u8]>> {
    find(path)?.code.map(Ok)
}

pub fn font(name: &str) -> io::Result<&'static [u8]> {
    let found = super::fonts::fonts().into_iter().find(|font| font.0 == name);
    found.map(|font| font.1).ok_or_else(|| io::ErrorKind::NotFound.into())
}

fn find(path: &str) -> Option<&'static EmbeddedFile> {
    FACES.iter().find(|file| file.path == path)
}
