//! Keeps secrets out of the binary. RustPython's build script stores its whole environment there, for `sysconfig`.

use crate::files;
use anyhow::Result;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

/// What compilers, linkers and the tests need. A name that ends with `_` stands for all that begin with it.
const ALLOWED: &str = "
    PATH HOME TERM TMPDIR XDG_RUNTIME_DIR LD_LIBRARY_PATH LIBRARY_PATH PKG_CONFIG_PATH SDKROOT MACOSX_DEPLOYMENT_TARGET
    AR CC CFLAGS CXX CXXFLAGS LDFLAGS RUSTC RUSTC_WRAPPER RUSTFLAGS RUST_BACKTRACE RUSTUP_HOME RUSTUP_TOOLCHAIN
    CARGO_BUILD_ CARGO_HOME CARGO_INCREMENTAL CARGO_PROFILE_ CARGO_TARGET_ CARGO_TERM_
    INCLUDE LIB PATHEXT PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) SYSTEMROOT TEMP TMP USERPROFILE
    CUDA_HOME CUDA_PATH CUDA_VISIBLE_DEVICES GRADBOOK_ VK_ WGPU_";

/// Only a restricted build has this variable, so RustPython's record tells which kind made it.
const MARK: &str = "GRADBOOK_RESTRICTED_BUILD";

fn is_allowed(name: &str) -> bool {
    let name = name.to_uppercase();
    ALLOWED.split_whitespace().any(|allowed| name == allowed || allowed.ends_with('_') && name.starts_with(allowed))
}

/// Gives `command` only the allowed ones of `variables`.
pub fn restrict(command: &mut Command, variables: impl IntoIterator<Item = (OsString, OsString)>) {
    let allowed = variables.into_iter().filter(|(name, _)| name.to_str().is_some_and(is_allowed));
    command.env_clear().envs(allowed).env(MARK, "1");
}

/// Whether a target folder holds a RustPython that was built without [`restrict`].
pub fn holds_unrestricted_build(target: &Path) -> Result<bool> {
    let scripts = target.join("release/build");
    let folders = if scripts.is_dir() { files::entries(&scripts)? } else { Vec::new() };
    Ok(folders
        .iter()
        .filter(|folder| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with("rustpython-vm-")))
        .filter_map(|folder| fs::read_to_string(folder.join("out/env_vars.rs")).ok())
        .any(|record| !record.contains(MARK)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_sees_its_tools_and_no_secrets() {
        let names = ["CC", "CARGO_PROFILE_RELEASE_LTO", "CARGO_REGISTRY_TOKEN", "CC_PASSWORD", "API_KEY"];
        let mut command = Command::new("cargo");
        command.env("SET_EARLIER", "secret");
        restrict(&mut command, names.map(|name| (name.into(), "value".into())));
        let given: Vec<_> = command.get_envs().map(|(name, _)| name).collect();
        assert_eq!(given, ["CARGO_PROFILE_RELEASE_LTO", "CC", MARK]);
    }

    #[test]
    fn a_build_by_plain_cargo_is_noticed() {
        let target = tempfile::tempdir().unwrap();
        let holds_after = |hash: &str, name: &str| {
            let record = target.path().join(format!("release/build/rustpython-vm-{hash}/out/env_vars.rs"));
            files::write(&record, format!("sysvars! {{ {name:?} => \"1\" }}").as_bytes()).unwrap();
            holds_unrestricted_build(target.path()).unwrap()
        };
        assert!(!holds_unrestricted_build(target.path()).unwrap());
        assert!(!holds_after("1", MARK));
        assert!(holds_after("2", "API_KEY"));
    }
}
