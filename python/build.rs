//! Embeds runtime/ and faces/ in the crate, with their Python compiled to bytecode so that imports parse nothing.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use rustpython_compiler::core::frozen::FrozenCodeObject;
use rustpython_compiler::{CompileOpts, Mode};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // The second names are what tracebacks show. `_gradbook_runner` knows both.
    for (folder, shown_as) in [("runtime", "<runner>"), ("faces", "<gradbook>")] {
        println!("cargo::rerun-if-changed={folder}");
        let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join(folder);
        let mut table = String::from("&[\n");
        for (index, path) in files_under(&root, "")?.iter().enumerate() {
            let file = root.join(path);
            let code = if path.ends_with(".py") {
                let compiled = out.join(format!("{folder}-{index}.bytecode"));
                fs::write(&compiled, compile(&file, &format!("{shown_as}/{path}"))?)?;
                format!("Some(include_bytes!({compiled:?}))")
            } else {
                "None".into()
            };
            writeln!(table, "EmbeddedFile {{ path: {path:?}, data: include_bytes!({file:?}), code: {code} }},")?;
        }
        fs::write(out.join(format!("{folder}.rs")), table + "]")?;
    }
    Ok(())
}

/// The files to embed, as paths from `root` with `/` between their parts.
fn files_under(root: &Path, prefix: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(root.join(prefix))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || name == "__pycache__" || name.ends_with(".pyi") {
            continue;
        }
        if entry.file_type()?.is_dir() {
            paths.extend(files_under(root, &format!("{prefix}{name}/"))?);
        } else {
            paths.push(format!("{prefix}{name}"));
        }
    }
    paths.sort();
    Ok(paths)
}

fn compile(file: &Path, shown_as: &str) -> Result<Vec<u8>> {
    let source = fs::read_to_string(file)?.replace("\r\n", "\n");
    let code = rustpython_compiler::compile(&source, Mode::Exec, shown_as, CompileOpts::default())
        .map_err(|error| format!("{}:{}: {error}", file.display(), error.python_location().0))?;
    Ok(FrozenCodeObject::encode(&code).bytes)
}
