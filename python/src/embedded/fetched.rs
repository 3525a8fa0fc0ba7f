//! In a browser, the host fetches Python as it is needed. web/library names the entries that are read here.

use std::collections::BTreeMap;
use std::io;
use std::sync::{LazyLock, Mutex};

use rustpython_vm::frozen::{FrozenLib, FrozenModule};

use crate::session::Session;

static FACE_PATHS: LazyLock<String> = LazyLock::new(|| String::from_utf8_lossy(&read_at_start("faces")).into_owned());

fn read(entry: &str) -> io::Result<Vec<u8>> {
    Session::current().host.read_library(entry)
}

fn read_at_start(entry: &str) -> Vec<u8> {
    read(entry).expect("a host has the start-up entries before it starts a kernel")
}

/// runtime/, and the few standard modules that it needs before it can import others.
pub fn frozen_modules() -> impl Iterator<Item = (&'static str, FrozenModule)> {
    FrozenLib::<[u8]>::from_ref(read_at_start("frozen").leak()).decode()
}

/// Each font is read once, and kept.
pub fn font(name: &str) -> io::Result<&'static [u8]> {
    static KEPT: Mutex<BTreeMap<String, &[u8]>> = Mutex::new(BTreeMap::new());
    let kept = || KEPT.lock().expect("nothing panics while holding the fonts");
    if let Some(file) = kept().get(name) {
        return Ok(file);
    }
    let file = read(&format!("fonts/{name}"))?.leak();
    Ok(kept().entry(name.into()).or_insert(file))
}

pub fn face_paths() -> impl Iterator<Item = &'static str> {
    FACE_PATHS.lines()
}

pub fn face_data(path: &str) -> Option<io::Result<Vec<u8>>> {
    face_paths().any(|known| known == path).then(|| read(&format!("faces/data/{path}")))
}

pub fn face_code(path: &str) -> Option<io::Result<Vec<u8>>> {
    (path.ends_with(".py") && face_paths().any(|known| known == path)).then(|| read(&format!("faces/code/{path}")))
}
