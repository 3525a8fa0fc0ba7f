//! Compiles runtime/ and faces/ to bytecode, for build.rs and for the build script of web/library.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustpython_compiler::core::frozen::{FrozenCodeObject, FrozenLib, FrozenModule};
use rustpython_compiler::{CompileOpts, Mode};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Source {
    /// From its folder's root, with `/` between its parts.
    pub path: String,
    pub file: PathBuf,
    /// Where the bytecode of a `.py` file is.
    pub compiled: Option<PathBuf>,
}

// `_gradbook_runner` knows the two names in angle brackets, which tracebacks show.

pub fn faces(python: &Path, out: &Path) -> Result<Vec<Source>> {
    compile_folder(&python.join("faces"), "<gradbook>", &out.join("faces"))
}

/// runtime/ and `others` as a [`FrozenLib`]. Frozen modules can run before there is a `sys.path` to search.
pub fn frozen_runtime(python: &Path, out: &Path, others: &[(&str, FrozenModule)]) -> Result<Vec<u8>> {
    let mut own = Vec::new();
    for source in compile_folder(&python.join("runtime"), "<runner>", &out.join("runtime"))? {
        let (Some(stem), Some(compiled)) = (source.path.strip_suffix(".py"), source.compiled) else { continue };
        let package = stem.strip_suffix("/__init__");
        own.push((package.unwrap_or(stem).replace('/', "."), fs::read(compiled)?, package.is_some()));
    }
    let facts = out.join("_gradbook_build.py");
    fs::write(&facts, format!("DEFAULT_INDEX = {:?}\n", default_index(out)?))?;
    let compiled = compile(&facts, "<runner>/_gradbook_build.py", &out.join("runtime/_gradbook_build.py"))?;
    own.push(("_gradbook_build".into(), fs::read(compiled)?, false));
    let own = own.iter().map(|(name, bytes, package)| {
        (name.as_str(), FrozenModule { code: FrozenCodeObject { bytes: bytes.as_slice() }, package: *package })
    });
    Ok(FrozenLib::encode(own.chain(others.iter().copied()).collect::<Vec<_>>()).bytes)
}

/// The package index that pip uses when nothing is configured, or nothing if this machine has no pip. It is the
/// option's built-in default, so the builder's own settings and credentials never reach a build.
fn default_index(out: &Path) -> Result<String> {
    const ASK_PIP: &str = "
import glob, os, sys, sysconfig
bundled = os.path.join(sysconfig.get_path('stdlib'), 'ensurepip', '_bundled')
sys.path += glob.glob(os.path.join(sysconfig.get_config_var('WHEEL_PKG_DIR') or bundled, 'pip-*.whl'))
from pip._internal.cli.cmdoptions import index_url
print(index_url().default)";
    let remembered = out.join("default-index");
    if let Ok(index) = fs::read_to_string(&remembered) {
        return Ok(index);
    }
    let ask = |python: &str| {
        let printed = Command::new(python).args(["-I", "-c", ASK_PIP]).output().ok()?.stdout;
        Some(String::from_utf8(printed).ok()?.trim().to_owned()).filter(|index| index.starts_with("https://"))
    };
    let Some(index) = ["python3", "python"].into_iter().find_map(ask) else {
        println!("cargo::warning=no Python with pip was found, so `pip install` will have no default index");
        return Ok(String::new());
    };
    fs::write(remembered, &index)?;
    Ok(index)
}

fn compile_folder(root: &Path, shown_as: &str, out: &Path) -> Result<Vec<Source>> {
    println!("cargo::rerun-if-changed={}", root.display());
    let source = |path: String| {
        let file = root.join(&path);
        let compiled = path.ends_with(".py").then(|| compile(&file, &format!("{shown_as}/{path}"), &out.join(&path)));
        Ok(Source { compiled: compiled.transpose()?, path, file })
    };
    files_under(root, "")?.into_iter().map(source).collect()
}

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

/// A build script's compiler is unoptimised and slow, so a file is skipped if it equals the `copy` of last time.
fn compile(file: &Path, shown_as: &str, copy: &Path) -> Result<PathBuf> {
    let source = fs::read_to_string(file)?.replace("\r\n", "\n");
    let compiled = copy.with_extension("bytecode");
    if !fs::read_to_string(copy).is_ok_and(|earlier| earlier == source) {
        let code = rustpython_compiler::compile(&source, Mode::Exec, shown_as, CompileOpts::default())
            .map_err(|error| format!("{}:{}: {error}", file.display(), error.python_location().0))?;
        copy.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&compiled, FrozenCodeObject::encode(&code).bytes)?;
        fs::write(copy, source)?;
    }
    Ok(compiled)
}
