//! Runs the linters and the tests.

use crate::kernel::Variant;
use crate::process::Run;
use crate::tools::{self, WASM, WasmTools};
use crate::workspace::Workspace;
use crate::{build, files, package, rustpython};
use anyhow::Result;

/// The quick linters come first, so that their findings don't wait for clippy.
pub fn lint(workspace: &Workspace) -> Result<()> {
    let wasm = WasmTools::get(workspace)?;
    tools::install_rust_linters(workspace, &wasm)?;
    workspace.command("cargo").args(["fmt", "--all", "--check"]).run()?;

    let python = tools::install_python_packages(workspace, "python-linters", "xtask/python-linters.txt")?;
    workspace.command(python.join("ruff")).arg("check").run()?;
    workspace.command(python.join("mypy")).run()?;

    tools::install_node_packages(workspace)?;
    workspace.command("npm").args(["run", "--silent", "lint"]).run()?;

    // In release, clippy shares its build scripts and macros with the builds that are tested and shipped.
    let deny = ["--", "--deny", "warnings"];
    let clippy = ["clippy", "--release", "--locked"];
    build::native_cargo(workspace, "clippy")?.arg("--all-targets").args(deny).run()?;
    wasm.command("cargo").args(clippy).args(["--target", WASM, "--package", "gradbook-web-page"]).args(deny).run()?;
    wasm.command("cargo").arg("clippy").args(package::cargo_arguments("full")).args(deny).run()?;
    let patched = rustpython::cargo_arguments(workspace, &wasm)?;
    for variant in Variant::ALL {
        wasm.command("cargo").arg("clippy").args(&patched).args(variant.cargo_arguments()).args(deny).run()?;
    }
    Ok(())
}

pub fn test(workspace: &Workspace) -> Result<()> {
    tools::install_test_packages(workspace)?;
    build::site(workspace)?;
    package::embedding(workspace)?;
    // What imports the package can be checked only against its built types.
    for project in ["bench/browser", "web/demos"] {
        workspace.command("npm").args(["exec", "--no", "--", "tsc", "--project", project]).run()?;
    }
    // The CUDA back end looks for NVRTC in this environment.
    let nvrtc = tools::install_python_packages(workspace, "cuda-compiler", "xtask/cuda-compiler.txt")?;
    build::embedding_cargo(workspace, "test")?.env("VIRTUAL_ENV", nvrtc.join("..")).run()?;
    build::place_binary(workspace)?;

    let python = tools::install_python_packages(workspace, "python-clients", "tests/clients/requirements.txt")?;
    workspace.command(python.join("python")).args(["-B", "-m", "unittest", "discover", "tests/clients"]).run()?;

    let mut suites = files::entries(&workspace.root.join("tests/browser"))?;
    suites.extend(files::entries(&workspace.root.join("tests/package"))?);
    suites.retain(|file| file.to_string_lossy().ends_with(".test.mjs"));
    // One at a time: each starts a browser that trains on every core.
    workspace.command("node").args(["--test", "--test-concurrency=1", "--test-reporter=spec"]).args(suites).run()
}
