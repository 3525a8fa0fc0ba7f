//! `cargo xtask`: one command for each job of building, serving and checking gradbook.

mod bench;
mod build;
mod check;
mod environment;
mod files;
mod gpu_check;
mod kernel;
mod package;
mod process;
mod rustpython;
mod serve;
mod tools;
mod workspace;

use anyhow::{Context, Result, bail};
use kernel::Variant;
use std::process::ExitCode;
use workspace::Workspace;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  start [--port N]     build the site, serve it on loopback and open the notebook
  dist                 build the site in dist/ and the binary in target/release/
  site | binary        build only the site, or only the binary around the site that dist/ holds
  kernel [jspi|plain]  build only dist/kernel/: both variants, or the one named
  page                 build only the page in dist/, keeping dist/kernel/ and dist/demos/
  demos                build only dist/demos/, and what they need of the npm package
  package [arrays]     build the npm package in lib/, or only its entry points that have no Python
  package python       build only its other entry points, from the present dist/kernel/
  lint                 run rustfmt, ruff, mypy, eslint, tsc and clippy
  test                 run every test, the browser's too
  bench [TABLE]...     install the peers, and time gradbook beside them
  gpu-check [BENCH]    pack target/gpu-check/, which checks a GPU machine and runs the benchmarks in BENCH

Each command installs the tools that it lacks: see docs/building.md.";

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let workspace = &Workspace::locate()?;
    match arguments[..] {
        ["start"] => start(workspace, None),
        ["start", "--port", port] => {
            start(workspace, Some(port.parse().with_context(|| format!("{port:?} is not a port number"))?))
        }
        ["dist"] => {
            build::site(workspace)?;
            build::binary(workspace)
        }
        ["site"] => build::site(workspace),
        ["binary"] => build::binary(workspace),
        ["kernel"] => kernel::build(workspace, &Variant::ALL),
        ["kernel", "jspi"] => kernel::build(workspace, &[Variant::Jspi]),
        ["kernel", "plain"] => kernel::build(workspace, &[Variant::Plain]),
        ["page"] => build::page(workspace),
        ["demos"] => build::demos(workspace),
        ["package"] => package::whole(workspace),
        ["package", "arrays"] => package::arrays(workspace),
        ["package", "python"] => package::embedding(workspace),
        ["lint"] => check::lint(workspace),
        ["test"] => check::test(workspace),
        ["bench", ref tables @ ..] => bench::run(workspace, tables),
        ["gpu-check"] => gpu_check::pack(workspace, None),
        ["gpu-check", benchmarks] => gpu_check::pack(workspace, Some(std::path::Path::new(benchmarks))),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("cannot understand `{}`\n\n{USAGE}", arguments.join(" ")),
    }
}

fn start(workspace: &Workspace, port: Option<u16>) -> Result<()> {
    // Before the build, so that a port in use is reported now and not in ten minutes.
    let site = serve::Site::bind(workspace.dist(), port)?;
    build::site(workspace)?;
    println!("The notebook is at {} (Ctrl-C stops the server).", site.url());
    site.open_in_browser();
    site.serve();
    Ok(())
}
