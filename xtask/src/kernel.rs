//! Builds dist/kernel/: the worker's scripts, the two wasm modules, and the library of Python that they fetch.

use crate::process::Run;
use crate::tools::{WASM, WasmTools};
use crate::workspace::Workspace;
use crate::{files, rustpython};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};

const LIBRARY: &str = "gradbook-web-library";

/// Every page downloads this code, and spends little time in it.
const BUILT_SMALL: [&str; 10] = [
    "profile.release.package.color.opt-level='z'",
    "profile.release.package.csv.opt-level='s'",
    "profile.release.package.gradbook-figures.opt-level='s'",
    "profile.release.package.gradbook-onnx.opt-level='z'",
    "profile.release.package.gradbook-python.opt-level='s'",
    "profile.release.package.jpeg-encoder.opt-level='s'",
    "profile.release.package.pdf-writer.opt-level='z'",
    "profile.release.package.rustpython-stdlib.opt-level='s'",
    "profile.release.package.tiny-skia.opt-level='s'",
    "profile.release.package.tiny-skia-path.opt-level='s'",
];

/// The builds of the web kernel. They differ by one cargo feature, so they share one RustPython.
#[derive(Clone, Copy)]
pub enum Variant {
    Jspi,
    Plain,
}

impl Variant {
    pub const ALL: [Self; 2] = [Self::Jspi, Self::Plain];

    fn folder(self) -> &'static str {
        match self {
            Self::Jspi => "jspi",
            Self::Plain => "plain",
        }
    }

    /// What selects this variant for `cargo build` or `cargo clippy`.
    pub fn cargo_arguments(self) -> Vec<&'static str> {
        let mut arguments = vec!["--release", "--locked", "--target", WASM, "--package", "gradbook-web-kernel"];
        // In the same command, the library's build script shares its dependencies with the kernel's macros.
        arguments.extend(["--package", LIBRARY, "--features", "gradbook-web-library/pack"]);
        arguments.extend(BUILT_SMALL.into_iter().flat_map(|setting| ["--config", setting]));
        if let Self::Jspi = self {
            arguments.extend(["--features", "gradbook-web-kernel/jspi"]);
        }
        arguments
    }
}

pub fn build(workspace: &Workspace, variants: &[Variant]) -> Result<()> {
    let wasm = WasmTools::get(workspace)?;
    wasm.install_wasm_bindgen()?;
    let folder = workspace.dist().join("kernel");
    let patched = rustpython::cargo_arguments(workspace, &wasm)?;
    for variant in variants {
        let mut cargo = wasm.command("cargo");
        cargo
            .args(["build", "--message-format=json-render-diagnostics"])
            .args(&patched)
            .args(variant.cargo_arguments());
        let library = packed_library(&cargo.run_for_output()?)?;
        let module = workspace.wasm_target().join(WASM).join("release/gradbook_web_kernel.wasm");
        let bound = workspace.wasm_target().join("kernel").join(variant.folder());
        wasm.bind(&module, &bound, &["--out-name", "kernel"])?;
        files::mirror(&bound, &folder.join(variant.folder()), &[])?;
        files::mirror(&library, &folder.join("library"), &[])?;
    }
    files::mirror(&workspace.root.join("web/kernel/js"), &folder, &["jspi", "plain", "library", "manifest.json"])?;
    write_manifest(&folder)
}

/// Finds the library's folder in cargo's messages.
fn packed_library(messages: &str) -> Result<PathBuf> {
    let mut messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let out = messages.find_map(|message| {
        let is_library = message["package_id"].as_str()?.contains(LIBRARY);
        message["out_dir"].as_str().filter(|_| is_library).map(PathBuf::from)
    });
    Ok(out.with_context(|| format!("cargo did not run the build script of {LIBRARY}"))?.join("library"))
}

/// The loader takes sizes from this list, and the page stores its files for offline use.
fn write_manifest(folder: &Path) -> Result<()> {
    let mut listed = Vec::new();
    for path in files::relative_paths(folder)?.iter().filter(|path| *path != "manifest.json") {
        let mut file = json!({"path": path, "size": fs::metadata(folder.join(path))?.len()});
        if let Some(variant) = Variant::ALL.iter().find(|variant| Path::new(path).starts_with(variant.folder())) {
            file["build"] = variant.folder().into();
        }
        listed.push(file);
    }
    files::write(&folder.join("manifest.json"), json!({"files": listed}).to_string().as_bytes())
}
