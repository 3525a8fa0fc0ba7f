//! Embeds runtime/ and faces/ in a native build, compiled to bytecode so that imports parse nothing.

mod sources;

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use sources::Source;

fn main() -> sources::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // A browser fetches its Python as it needs it, from what web/library packs.
    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        return Ok(());
    }
    let (python, out) = (PathBuf::from(env::var("CARGO_MANIFEST_DIR")?), PathBuf::from(env::var("OUT_DIR")?));
    fs::write(out.join("runtime.frozen"), sources::frozen_runtime(&python, &out, &[])?)?;

    let mut table = String::from("&[\n");
    for Source { path, file, compiled } in sources::faces(&python, &out)? {
        let code = compiled.map_or("None".into(), |compiled| format!("Some(include_bytes!({compiled:?}))"));
        writeln!(table, "EmbeddedFile {{ path: {path:?}, data: include_bytes!({file:?}), code: {code} }},")?;
    }
    Ok(fs::write(out.join("faces.rs"), table + "]")?)
}
