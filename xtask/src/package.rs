//! Builds lib/, which is the npm package's content.

use crate::kernel::{self, Variant};
use crate::process::Run;
use crate::tools::{self, WASM, WasmTools};
use crate::workspace::Workspace;
use crate::{build, files};
use anyhow::Result;

/// The engine's modules, with their cargo features. Those with relaxed SIMD are faster, where they load.
const MODULES: [(&str, &str); 4] =
    [("arrays", ""), ("arrays-relaxed", "relaxed-simd"), ("full", "full"), ("full-relaxed", "full,relaxed-simd")];

/// What selects the engine with these features for `cargo build` or `cargo clippy`.
pub fn cargo_arguments(features: &str) -> [&str; 9] {
    ["--profile", "npm", "--locked", "--target", WASM, "--package", "gradbook-web-engine", "--features", features]
}

pub fn whole(workspace: &Workspace) -> Result<()> {
    arrays(workspace)?;
    kernel::build(workspace, &Variant::ALL)?;
    embedding(workspace)
}

/// The entry points `gradbook/python` and `gradbook/elements`, from dist/kernel/ and the page's model.
pub fn embedding(workspace: &Workspace) -> Result<()> {
    tools::install_node_packages(workspace)?;
    let wasm = WasmTools::get(workspace)?;
    wasm.install_wasm_bindgen()?;
    wasm.command("cargo")
        .args(["build", "--release", "--locked", "--target", WASM, "--package", "gradbook-web-page", "--bin", "model"])
        .envs(build::PAGE_PROFILE)
        .run()?;
    let module = workspace.wasm_target().join(WASM).join("release/model.wasm");
    let bound = workspace.wasm_target().join("model");
    wasm.bind(&module, &bound, &["--omit-default-module-path"])?;
    workspace.command("node").arg("web/package/build/embedding.mjs").arg(bound).run()?;
    let declare = ["--project", "web/package/tsconfig.embedding.json", "--noEmit", "false", "--emitDeclarationOnly"];
    workspace.command("npm").args(["exec", "--no", "--", "tsc"]).args(declare).run()
}

/// The entry points `gradbook` and `gradbook/full`, which need no interpreter.
pub fn arrays(workspace: &Workspace) -> Result<()> {
    tools::install_node_packages(workspace)?;
    let wasm = WasmTools::get(workspace)?;
    wasm.install_wasm_bindgen()?;
    let module = workspace.wasm_target().join(WASM).join("npm/gradbook_web_engine.wasm");
    let bound = workspace.wasm_target().join("engine");
    for (name, features) in MODULES {
        wasm.command("cargo").arg("build").args(cargo_arguments(features)).run()?;
        wasm.bind(&module, &bound.join(name), &["--out-name", name, "--omit-default-module-path"])?;
        files::write(
            &workspace.root.join(format!("lib/wasm/{name}.wasm")),
            &files::read(&bound.join(format!("{name}/{name}_bg.wasm")))?,
        )?;
        files::write(
            &workspace.root.join(format!("web/package/src/generated/{name}.js")),
            &files::read(&bound.join(format!("{name}/{name}.js")))?,
        )?;
    }
    workspace.command("npm").args(["run", "--silent", "compile"]).run()
}
