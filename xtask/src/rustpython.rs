//! Mends RustPython 0.5 for wasm. Copies of three of its crates are edited in the target folder, and cargo is told to
//! use them. Native builds use the crates as they are published.

use crate::files;
use crate::process::Run;
use crate::tools::{WASM, WasmTools};
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;

struct Patch {
    package: &'static str,
    file: &'static str,
    /// Each text, which must occur exactly once, and what replaces it.
    edits: &'static [(&'static str, &'static str)],
}

impl Patch {
    fn apply(&self, mut text: String) -> Result<String> {
        let Self { package, file, edits } = self;
        for (old, new) in *edits {
            ensure!(text.matches(old).count() == 1, "{package} has changed: {file} should have one `{old}`");
            text = text.replace(old, new);
        }
        Ok(text)
    }
}

const PATCHES: [Patch; 6] = [
    // With 32 bits, a reference count has 15, so the 32,768th float, or reference to None, aborts the module.
    // Another 14 are kept for a weak count that is always 1.
    Patch {
        package: "rustpython-common",
        file: "src/refcount.rs",
        edits: &[("WEAK_WIDTH: u32 = TOTAL_COUNT_WIDTH / 2;", "WEAK_WIDTH: u32 = 1;")],
    },
    // On wasm nothing can interrupt a loop, and the browser's stack overflows long before RustPython's check notices.
    // python/src/sandbox/guards.rs supplies both checks.
    Patch {
        package: "rustpython-vm",
        file: "src/vm/mod.rs",
        edits: &[
            (
                "pub const MAX_MEMORY_SIZE",
                "pub struct Guards {
                    pub poll: fn(&VirtualMachine) -> PyResult<()>,
                    pub instructions_between_polls: u32,
                    pub stack_is_full: fn(&VirtualMachine) -> bool,
                }
                pub static GUARDS: std::sync::OnceLock<Guards> = std::sync::OnceLock::new();
                static UNTIL_POLL: core::sync::atomic::AtomicU32 = core::sync::atomic::AtomicU32::new(1);
                pub const MAX_MEMORY_SIZE",
            ),
            (
                "fn eval_breaker_tripped(&self) -> bool {",
                "fn eval_breaker_tripped(&self) -> bool {
                if UNTIL_POLL.fetch_sub(1, Ordering::Relaxed) == 1 { return true; }",
            ),
            (
                "pub fn check_signals(&self) -> PyResult<()> {",
                "pub fn check_signals(&self) -> PyResult<()> {
                UNTIL_POLL.store(GUARDS.get().map_or(1, |guards| guards.instructions_between_polls), Ordering::Relaxed);
                GUARDS.get().map_or(Ok(()), |guards| (guards.poll)(self))?;",
            ),
            (
                "let soft_limit = self.c_stack_soft_limit.get();",
                "if let Some(guards) = GUARDS.get() { return (guards.stack_is_full)(self); }
                let soft_limit = self.c_stack_soft_limit.get();",
            ),
        ],
    },
    // The argument of an interrupted instruction would become the high byte of the next one's, and abort the module.
    Patch {
        package: "rustpython-vm",
        file: "src/frame.rs",
        edits: &[(
            "match handle_signal_exception(self, exception, idx, vm) {",
            "arg_state.reset();\nmatch handle_signal_exception(self, exception, idx, vm) {",
        )],
    },
    // The JSON parser recurses without asking.
    Patch {
        package: "rustpython-stdlib",
        file: "src/json.rs",
        edits: &[
            ("// Object\n", "vm.with_recursion(\"while decoding a JSON object\", || Ok(()))?;\n"),
            ("// Array\n", "vm.with_recursion(\"while decoding a JSON array\", || Ok(()))?;\n"),
        ],
    },
    Patch {
        package: "rustpython-vm",
        file: "build.rs",
        edits: &[
            // It would put every environment variable of the build, secrets too, in a module that is published.
            ("std::env::vars_os()", "std::env::vars_os().take(0)"),
            // That file is missing, so cargo would rebuild the copy every time.
            ("../../Lib/importlib/_bootstrap.py", "build.rs"),
            // Here git would describe gradbook.
            ("command(\"git\", args)", "args[..0].concat()"),
        ],
    },
    // Cargo hides the warnings of published crates only.
    Patch {
        package: "rustpython-vm",
        file: "src/lib.rs",
        edits: &[("#![doc(html_root_url", "#![allow(warnings)]\n#![doc(html_root_url")],
    },
];

/// Makes the copies, and gives the arguments with which cargo uses them. Unlike `[patch]`, they leave Cargo.lock alone.
pub fn cargo_arguments(workspace: &Workspace, wasm: &WasmTools) -> Result<[String; 2]> {
    let mut cargo = wasm.command("cargo");
    cargo.args(["metadata", "--locked", "--format-version", "1", "--filter-platform", WASM]);
    let metadata: Value = serde_json::from_str(&cargo.run_for_output()?)?;
    let mut copies = Vec::new();
    for package in PATCHES.iter().map(|patch| patch.package).collect::<BTreeSet<_>>() {
        let mut packages = metadata["packages"].as_array().into_iter().flatten();
        let manifest =
            packages.find(|found| found["name"] == package).and_then(|found| found["manifest_path"].as_str());
        let original = manifest.and_then(|path| Path::new(path).parent()).with_context(|| format!("no {package}"))?;
        let copy = workspace.wasm_target().join("patched").join(package);
        for path in files::relative_paths(original)? {
            let mut contents = files::read(&original.join(&path))?;
            if let Some(patch) = PATCHES.iter().find(|patch| patch.package == package && patch.file == path) {
                contents = patch.apply(String::from_utf8(contents)?)?.into_bytes();
            }
            files::write(&copy.join(path), &contents)?;
        }
        copies.push(copy);
    }
    // A JSON array of strings is TOML too.
    Ok(["--config".into(), format!("paths={}", serde_json::to_string(&copies)?)])
}
