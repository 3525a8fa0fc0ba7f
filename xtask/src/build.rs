//! Builds what is shipped: the page and the kernels in dist/, and the binary.

use crate::process::Run;
use crate::tools::{self, WASM, WasmTools};
use crate::workspace::Workspace;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{env, fs};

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
        if let Self::Jspi = self {
            arguments.extend(["--features", "jspi"]);
        }
        arguments
    }
}

pub fn site(workspace: &Workspace) -> Result<()> {
    page(workspace)?;
    kernel(workspace, &Variant::ALL)
}

/// Replaces everything in dist/ but kernel/.
pub fn page(workspace: &Workspace) -> Result<()> {
    tools::install_node_packages(workspace)?;
    let wasm = WasmTools::get(workspace)?;
    wasm.install_wasm_bindgen()?;
    wasm.install_trunk()?;
    // Not straight into dist/, which trunk would empty.
    let staged = workspace.wasm_target().join("page");
    fs::create_dir_all(&staged).with_context(|| format!("cannot create {}", staged.display()))?;
    wasm.command("trunk")
        .args(["build", "--release", "--locked", "--dist"])
        .arg(&staged)
        // The page is built for size. Cargo keeps these objects beside the kernel's, and they share build scripts.
        .envs([("CARGO_PROFILE_RELEASE_OPT_LEVEL", "s"), ("CARGO_PROFILE_RELEASE_LTO", "true")])
        .run()?;
    let dist = workspace.dist();
    if dist.is_dir() {
        for stale in entries(&dist)?.iter().filter(|path| !path.ends_with("kernel")) {
            (if stale.is_dir() { fs::remove_dir_all(stale) } else { fs::remove_file(stale) })
                .with_context(|| format!("cannot remove {}", stale.display()))?;
        }
    }
    copy(&staged, &dist)?;
    copy_with_extension(&workspace.root.join("examples"), "ipynb", &dist.join("examples"))
}

pub fn kernel(workspace: &Workspace, variants: &[Variant]) -> Result<()> {
    let wasm = WasmTools::get(workspace)?;
    wasm.install_wasm_bindgen()?;
    let folder = workspace.dist().join("kernel");
    for variant in variants {
        wasm.command("cargo").arg("build").args(variant.cargo_arguments()).run()?;
        wasm.command("wasm-bindgen")
            .args(["--target", "web", "--out-name", "kernel", "--no-typescript", "--no-demangle"])
            .args(["--remove-name-section", "--remove-producers-section", "--out-dir"])
            .arg(folder.join(variant.folder()))
            .arg(workspace.wasm_target().join(WASM).join("release/gradbook_web_kernel.wasm"))
            .run()?;
    }
    copy_with_extension(&workspace.root.join("web/kernel/js"), "js", &folder)
}

pub fn binary(workspace: &Workspace) -> Result<()> {
    workspace.command("cargo").args(["build", "--release", "--locked", "--package", "gradbook"]).run()?;
    place_binary(workspace)
}

/// Puts the built binary in the clone's target/release/, wherever CARGO_TARGET_DIR points.
pub fn place_binary(workspace: &Workspace) -> Result<()> {
    let file = format!("release/gradbook{}", env::consts::EXE_SUFFIX);
    let (built, placed) = (workspace.target.join(&file), workspace.root.join("target").join(&file));
    // The two paths may be one file, which a copy would truncate.
    if fs::canonicalize(&placed).ok() == Some(fs::canonicalize(&built).context("the binary was not built")?) {
        return Ok(());
    }
    copy(&built, &placed)
}

/// What a folder holds, in order.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

fn copy_with_extension(from: &Path, extension: &str, to: &Path) -> Result<()> {
    let mut files = entries(from)?.into_iter().filter(|path| path.extension().is_some_and(|found| found == extension));
    files.try_for_each(|file| copy(&file, &to.join(file.strip_prefix(from)?)))
}

/// Copies a file or a whole folder, and makes the folders above it.
fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return entries(from)?.iter().try_for_each(|entry| copy(entry, &to.join(entry.strip_prefix(from)?)));
    }
    (to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::copy(from, to)))
        .with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))?;
    Ok(())
}
