//! Where things are: the clone, its build products, and the tools that are kept between clones.

use anyhow::{Context, Result};
use std::env;
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::process::Command;

pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's target folder for native builds.
    pub target: PathBuf,
    /// Tools that xtask has installed.
    pub cache: PathBuf,
}

impl Workspace {
    pub fn locate() -> Result<Self> {
        // Read at run time, because one target folder may serve several clones.
        let manifest = env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
        let root = Path::new(&manifest).parent().context("xtask is not inside a workspace")?.to_owned();
        let target = match env::var_os("CARGO_TARGET_DIR") {
            Some(folder) => path::absolute(folder).context("CARGO_TARGET_DIR is not a usable path")?,
            None => root.join("target"),
        };
        let cache = match env::var_os("GRADBOOK_TOOLS") {
            Some(folder) => path::absolute(folder).context("GRADBOOK_TOOLS is not a usable path")?,
            None => env::home_dir().context("no home folder: set GRADBOOK_TOOLS")?.join(".cache/gradbook"),
        };
        Ok(Self { root, target, cache })
    }

    pub fn dist(&self) -> PathBuf {
        self.root.join("dist")
    }

    /// Apart from the native builds, because another Rust may compile for wasm.
    pub fn wasm_target(&self) -> PathBuf {
        self.target.join("wasm")
    }

    /// A command that runs at the root, as if typed there.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("CARGO_TARGET_DIR", &self.target);
        // `cargo run` describes xtask in these. Build scripts that watch them (ring's) would run again.
        for (name, _) in env::vars_os() {
            if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
                command.env_remove(name);
            }
        }
        command
    }
}
