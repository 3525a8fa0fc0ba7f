//! Packs a folder that checks and times gradbook on a machine with a GPU and no network.

use crate::workspace::Workspace;
use crate::{build, files};
use anyhow::{Result, ensure};
use flate2::{Compression, write::GzEncoder};
use std::io::Write;
use std::path::Path;

const MOST_BYTES: u64 = 60 << 20;
const BENCHMARK_FILES: [&str; 4] = ["steps_mxnet.py", "steps_torch.py", "timing.py", "workloads.json"];

pub fn pack(workspace: &Workspace, benchmarks: Option<&Path>) -> Result<()> {
    // Before the build, so that a wrong folder is reported now.
    let read_all = |folder: &Path| -> Result<Vec<_>> {
        BENCHMARK_FILES.iter().map(|name| files::read(&folder.join(name))).collect()
    };
    let benchmarks: Option<Vec<_>> = benchmarks.map(read_all).transpose()?;
    build::site(workspace)?;
    build::binary(workspace)?;

    let (root, folder) = (&workspace.root, workspace.root.join("target/gpu-check"));
    if folder.exists() {
        std::fs::remove_dir_all(&folder)?;
    }
    let mut binary = GzEncoder::new(Vec::new(), Compression::default());
    binary.write_all(&files::read(&root.join("target/release/gradbook"))?)?;
    files::write(&folder.join("gradbook.gz"), &binary.finish()?)?;
    files::write(&folder.join("check.py"), &files::read(&root.join("xtask/gpu_check.py"))?)?;
    files::mirror(&root.join("tests/conformance"), &folder.join("conformance"), &[])?;
    for (name, contents) in BENCHMARK_FILES.iter().zip(benchmarks.iter().flatten()) {
        files::write(&folder.join("bench").join(name), contents)?;
    }

    let sizes = files::relative_paths(&folder)?.into_iter().map(|file| Ok(folder.join(file).metadata()?.len()));
    let bytes = sizes.sum::<Result<u64>>()?;
    ensure!(bytes < MOST_BYTES, "{} holds {} MiB, and must stay under 60", folder.display(), bytes >> 20);
    println!("Copy {} ({} MiB) to the GPU machine, and run `python3 check.py` in it.", folder.display(), bytes >> 20);
    Ok(())
}
