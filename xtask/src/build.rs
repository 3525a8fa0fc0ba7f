//! Builds what is shipped: the site in dist/, and the binary.

use crate::kernel::{self, Variant};
use crate::process::Run;
use crate::tools::{self, WasmTools};
use crate::workspace::Workspace;
use crate::{environment, files, package};
use anyhow::{Context, Result};
use std::process::Command;
use std::{env, fs};

/// The page is built for size. Cargo keeps these objects beside the kernel's, and they share build scripts.
pub const PAGE_PROFILE: [(&str, &str); 2] =
    [("CARGO_PROFILE_RELEASE_OPT_LEVEL", "s"), ("CARGO_PROFILE_RELEASE_LTO", "true")];

pub fn site(workspace: &Workspace) -> Result<()> {
    kernel::build(workspace, &Variant::ALL)?;
    page(workspace)?;
    demos(workspace)
}

/// Builds dist/demos/, and first the entry points of the npm package that they train with.
pub fn demos(workspace: &Workspace) -> Result<()> {
    package::arrays(workspace)?;
    workspace.command("node").arg("web/demos/bundle.mjs").run()
}

/// Replaces everything in dist/ but kernel/ and demos/.
pub fn page(workspace: &Workspace) -> Result<()> {
    tools::install_node_packages(workspace)?;
    let wasm = WasmTools::get(workspace)?;
    wasm.install_wasm_bindgen()?;
    wasm.install_trunk()?;
    // Not straight into dist/, which trunk would empty.
    let staged = workspace.wasm_target().join("page");
    fs::create_dir_all(&staged).with_context(|| format!("cannot create {}", staged.display()))?;
    wasm.command("trunk").args(["build", "--release", "--locked", "--dist"]).arg(&staged).envs(PAGE_PROFILE).run()?;
    files::mirror(&staged, &workspace.dist(), &["kernel", "demos"])
}

/// A cargo command for native code. It has no secrets, and so no proxy or registry token: the crates are fetched first.
///
/// It selects the whole workspace. One package alone could resolve other features, and so build a second RustPython.
pub fn native_cargo(workspace: &Workspace, subcommand: &str) -> Result<Command> {
    workspace.command("cargo").args(["fetch", "--locked", "--quiet"]).run()?;
    let mut cargo = workspace.command("cargo");
    environment::restrict(&mut cargo, env::vars_os());
    cargo.env("CARGO_TARGET_DIR", &workspace.target).args([subcommand, "--release", "--workspace", "--frozen"]);
    Ok(cargo)
}

/// The same, for a binary that embeds the site, which must be built first.
pub fn embedding_cargo(workspace: &Workspace, subcommand: &str) -> Result<Command> {
    let mut cargo = native_cargo(workspace, subcommand)?;
    cargo.env("GRADBOOK_SITE", workspace.dist());
    Ok(cargo)
}

pub fn binary(workspace: &Workspace) -> Result<()> {
    if environment::holds_unrestricted_build(&workspace.target)? {
        eprintln!("RustPython was built by plain cargo, and holds that shell's environment. Building it again.");
        workspace.command("cargo").args(["clean", "--release", "--locked", "--package", "rustpython-vm"]).run()?;
    }
    embedding_cargo(workspace, "build")?.args(["--bin", "gradbook"]).run()?;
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
    fs::create_dir_all(workspace.root.join("target/release"))
        .and_then(|()| fs::copy(&built, &placed))
        .with_context(|| format!("cannot copy {} to {}", built.display(), placed.display()))?;
    Ok(())
}
