//! Installs the tools that a command lacks, or says how to get them.

use crate::files;
use crate::process::{Run, is_on_path, search_path};
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub const WASM: &str = "wasm32-unknown-unknown";
const CONDA_RUST: &str = "1.96.0";
const TRUNK: &str = "0.21.14";
/// The browsers, a software Vulkan adapter for native WebGPU, the full Fashion-MNIST, a compiler for the emulated
/// CUDA card, and `mpirun`.
const TEST_PACKAGES: [&str; 7] =
    ["chromium", "firefox-esr", "mesa-vulkan-drivers", "libvulkan1", "dataset-fashion-mnist", "g++", "openmpi-bin"];

/// A Rust that compiles for wasm, and the tools around it.
pub struct WasmTools<'a> {
    workspace: &'a Workspace,
    path: OsString,
}

impl<'a> WasmTools<'a> {
    /// Takes the system's Rust if it has the target or rustup can add it, and otherwise conda-forge's.
    pub fn get(workspace: &'a Workspace) -> Result<Self> {
        // Once conda-forge's Rust is installed it stays in use, because a change of compiler rebuilds everything.
        let installed = ["tools", "wasm-toolchain", "trunk"].map(|prefix| workspace.cache.join(prefix).join("bin"));
        let tools = Self { workspace, path: env::join_paths(installed.into_iter().chain(search_path()))? };
        if tools.has_target() {
            return Ok(tools);
        }
        match workspace.command("rustup").args(["target", "add", WASM]).run() {
            Ok(()) if tools.has_target() => return Ok(tools),
            Ok(()) => eprintln!("The rustc on PATH is not rustup's. Trying conda-forge."),
            Err(error) => eprintln!("{error:#}. Trying conda-forge."),
        }
        ensure!(
            is_on_path("micromamba"),
            "this Rust has no {WASM} target. Make `rustup target add {WASM}` work, or install micromamba"
        );
        tools.conda_install(
            "wasm-toolchain",
            &[format!("rust={CONDA_RUST}"), format!("rust-std-{WASM}={CONDA_RUST}")],
        )?;
        Ok(tools)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = self.workspace.command(program);
        // CARGO names the system's cargo, which trunk would prefer to the one on this PATH.
        command.env("PATH", &self.path).env("CARGO_TARGET_DIR", self.workspace.wasm_target()).env_remove("CARGO");
        command
    }

    fn has_target(&self) -> bool {
        let libraries = self.command("rustc").args(["--print", "target-libdir", "--target", WASM]).answer();
        libraries.is_some_and(|folder| Path::new(&folder).is_dir())
    }

    /// The program must have exactly the version of the crate.
    pub fn install_wasm_bindgen(&self) -> Result<()> {
        let package = self.workspace.command("cargo").args(["pkgid", "wasm-bindgen"]).answer();
        let (_, version) = (package.as_deref().and_then(|id| id.rsplit_once('@')))
            .context("`cargo pkgid wasm-bindgen` finds no single version in Cargo.lock")?;
        let found = self.command("wasm-bindgen").arg("--version").answer();
        if found.is_some_and(|line| line.split_whitespace().nth(1) == Some(version)) {
            return Ok(());
        }
        let mut install = self.cargo_install("wasm-bindgen-cli", version);
        // Most of its dependencies serve a test runner. Only these work hard on a large module.
        for busy in ["walrus", "wasmparser", "wasm-encoder", "wasm-bindgen-cli-support"] {
            install.arg("--config").arg(format!("profile.release.package.{busy}.opt-level=1"));
        }
        install.args(["--bin", "wasm-bindgen"]).run()
    }

    /// Runs wasm-bindgen with its output in `folder`, unless the module is the one that it saw last time.
    pub fn bind(&self, module: &Path, folder: &Path, options: &[&str]) -> Result<()> {
        let (bytes, last_input) = (files::read(module)?, folder.with_extension("wasm"));
        if fs::read(&last_input).is_ok_and(|last| last == bytes) {
            return Ok(());
        }
        self.command("wasm-bindgen")
            .args(["--target", "web", "--no-typescript", "--no-demangle"])
            .args(options)
            .args(["--remove-name-section", "--remove-producers-section", "--out-dir"])
            .args([folder, module])
            .run()?;
        files::write(&last_input, &bytes)
    }

    pub fn install_trunk(&self) -> Result<()> {
        match self.command("trunk").arg("--version").answer() {
            Some(_) => Ok(()),
            // Ready-made where that is possible: trunk takes minutes to compile.
            None if is_on_path("micromamba") => self.conda_install("trunk", &[format!("trunk={TRUNK}")]),
            None => self.cargo_install("trunk", TRUNK).run(),
        }
    }

    fn conda_install(&self, prefix: &str, packages: &[String]) -> Result<()> {
        let options = ["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"];
        self.workspace.command("micromamba").args(options).arg(self.workspace.cache.join(prefix)).args(packages).run()
    }

    /// Unoptimised, because compiling these tools takes far longer than they ever run.
    fn cargo_install(&self, package: &str, version: &str) -> Command {
        let mut command = self.workspace.command("cargo");
        command.args(["install", package, "--locked", "--force", "--version", version]);
        command.arg("--root").arg(self.workspace.cache.join("tools")).env_remove("CARGO_TARGET_DIR");
        command.args(["--config", "profile.release.opt-level=0", "--config", "profile.release.lto=false"]);
        command
    }
}

pub fn install_node_packages(workspace: &Workspace) -> Result<()> {
    ensure!(is_on_path("node"), "Node.js is missing. Install version 20 or later, with npm");
    let stamp = workspace.root.join("node_modules/.installed-lock.json");
    once_per_version(&workspace.root.join("package-lock.json"), &stamp, || {
        // Under npm's `prepare`, the settings of the command that the user typed arrive through the environment.
        let settings = ["--include=dev", "--global=false", "--dry-run=false"];
        workspace.command("npm").args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).args(settings).run()
    })
}

/// Installs a list of packages in the virtual environment of this name, and returns the folder of its programs.
pub fn install_python_packages(workspace: &Workspace, name: &str, list: &str) -> Result<PathBuf> {
    let requirements = workspace.root.join(list);
    let environment = workspace.cache.join(name);
    let programs = environment.join("bin");
    once_per_version(&requirements, &environment.join("installed.txt"), || {
        (workspace.command("python3").args(["-m", "venv", "--clear"]).arg(&environment).run())
            .context("the linters and tests need Python 3 with venv (on Debian: apt-get install python3-venv)")?;
        let options = ["install", "--quiet", "--disable-pip-version-check", "--requirement"];
        workspace.command(programs.join("pip")).args(options).arg(&requirements).run()
    })?;
    Ok(programs)
}

/// Runs `install` unless `stamp` is a copy of `list`, which it becomes afterwards.
fn once_per_version(list: &Path, stamp: &Path, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let wanted = fs::read(list).with_context(|| format!("cannot read {}", list.display()))?;
    if !fs::read(stamp).is_ok_and(|installed| installed == wanted) {
        install()?;
        fs::write(stamp, wanted).with_context(|| format!("cannot write {}", stamp.display()))?;
    }
    Ok(())
}

pub fn install_rust_linters(workspace: &Workspace, wasm: &WasmTools) -> Result<()> {
    let probes = [
        (workspace.command("cargo"), "fmt", "rustfmt"),
        (workspace.command("cargo"), "clippy", "clippy"),
        (wasm.command("cargo"), "clippy", "clippy"),
    ];
    for (mut cargo, subcommand, component) in probes {
        if cargo.args([subcommand, "--version"]).answer().is_none() {
            (workspace.command("rustup").args(["component", "add", component]).run())
                .with_context(|| format!("{component} is missing. Install it the way you installed Rust"))?;
        }
    }
    Ok(())
}

pub fn install_test_packages(workspace: &Workspace) -> Result<()> {
    if !is_on_path("apt-get") {
        eprintln!("The tests need this system's equivalents of Debian's {}.", TEST_PACKAGES.join(", "));
        return Ok(());
    }
    let is_installed = |package: &str| {
        let status =
            workspace.command("dpkg-query").args(["--show", "--showformat=${db:Status-Status}", package]).answer();
        status.as_deref() == Some("installed")
    };
    let missing: Vec<&str> = TEST_PACKAGES.into_iter().filter(|package| !is_installed(package)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    if workspace.command("id").arg("-u").answer().as_deref() != Some("0") {
        eprintln!("Tests that need these packages may fail. To get them: sudo apt-get install {}", missing.join(" "));
        return Ok(());
    }
    workspace.command("apt-get").args(["update", "-qq"]).run()?;
    let options = ["install", "-qq", "--yes", "--no-install-recommends"];
    workspace.command("apt-get").env("DEBIAN_FRONTEND", "noninteractive").args(options).args(missing).run()
}
