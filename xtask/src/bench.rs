//! Installs the peers, and times gradbook beside them.

use crate::process::Run;
use crate::workspace::Workspace;
use crate::{build, files, package, tools};
use anyhow::Result;

/// `arguments` go to bench/compare.py. With none, the browser's tables follow the native ones.
pub fn run(workspace: &Workspace, arguments: &[&str]) -> Result<()> {
    tools::install_test_packages(workspace)?;
    build::site(workspace)?;
    if let ["browser", rest @ ..] = arguments {
        return browser(workspace, rest);
    }
    build::binary(workspace)?;
    let python = tools::install_python_packages(workspace, "peers", "bench/peers.txt")?.join("python");
    let mut compare = workspace.command(python);
    compare.args(["-B", "bench/compare.py", "--gradbook", "target/release/gradbook"]);
    match tools::install_python_packages(workspace, "peer-mxnet", "bench/peer-mxnet.txt") {
        Ok(programs) => drop(compare.arg("--mxnet").arg(programs.join("python"))),
        Err(error) => eprintln!("MXNet is left out. It needs Python 3.11 or older: {error:#}"),
    }
    compare.args(arguments).run()?;
    if arguments.is_empty() { browser(workspace, &[]) } else { Ok(()) }
}

fn browser(workspace: &Workspace, arguments: &[&str]) -> Result<()> {
    package::arrays(workspace)?;
    let peers = workspace.cache.join("browser-peers");
    let list = String::from_utf8(files::read(&workspace.root.join("bench/browser/peers.txt"))?)?;
    let install = ["install", "--no-audit", "--no-fund", "--prefix"];
    workspace.command("npm").args(install).arg(&peers).args(list.split_whitespace()).run()?;
    workspace.command("node").arg("bench/browser_steps.mjs").arg(peers).args(arguments).run()
}
