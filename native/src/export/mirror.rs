//! Fills a site's mirror with what its notebooks download and install. faces/_gradbook_http/mirror.py has the format.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use gradbook_python::is_notebook;

use super::Sources;
use crate::arguments::ExportArguments;

pub const INDEX: &str = "mirror/index.json";

/// Whether the site will have a mirror. One that an earlier export left is kept.
pub fn is_wanted(arguments: &ExportArguments) -> bool {
    let is_asked_for = arguments.record.is_some() || !arguments.download.is_empty() || !arguments.install.is_empty();
    is_asked_for || arguments.site.join(INDEX).is_file()
}

/// Adds to the mirror what the arguments name, and what `notebooks` ask for when they run.
pub fn fill(arguments: &ExportArguments, sources: &Sources, notebooks: &[&str]) -> Result<()> {
    let index = std::path::absolute(arguments.site.join(INDEX))?;
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    // Nothing is installed or cached, as for a first visitor.
    let gradbook = || -> Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command.stdin(Stdio::null()).env("GRADBOOK_RECORD", &index);
        command.env("GRADBOOK_PACKAGES", scratch.path().join("packages"));
        command.env("MXNET_HOME", scratch.path().join("mxnet"));
        command.envs(arguments.index_url.iter().map(|url| ("PIP_INDEX_URL", url)));
        Ok(command)
    };
    if !arguments.install.is_empty() {
        let status = gradbook()?.args(["pip", "install", "--"]).args(&arguments.install).status()?;
        ensure!(status.success(), "cannot add {} to the mirror", arguments.install.join(", "));
    }
    if !arguments.download.is_empty() {
        let status = gradbook()?.args(["-m", "_gradbook_http.mirror"]).args(&arguments.download).status()?;
        ensure!(status.success(), "cannot add every --download to the mirror");
    }
    let copy = scratch.path().join("files");
    for (path, file) in sources.iter().filter(|_| !notebooks.is_empty()) {
        copy_file(file, &copy.join(path)).with_context(|| format!("cannot copy {path} to run the notebooks"))?;
    }
    for path in notebooks {
        crate::warn(format_args!("running {path} to record what it downloads"));
        let gpus = arguments.devices.gpus.map(|gpus| format!("--gpus={gpus}"));
        if !gradbook()?.arg("run").args(gpus).arg(copy.join(path)).stdout(Stdio::null()).status()?.success() {
            crate::warn(format_args!("{path} failed, so the mirror lacks whatever its later cells download"));
        }
    }
    Ok(())
}

/// The notebooks that `--record` names, by their paths on the site.
pub fn chosen<'a>(arguments: &ExportArguments, sources: &'a Sources) -> Result<Vec<&'a str>> {
    let Some(named) = &arguments.record else { return Ok(Vec::new()) };
    let notebooks = || sources.iter().filter(|(_, file)| is_notebook(file));
    let mut places = Vec::new();
    for path in named {
        let place = path.canonicalize().ok().filter(|place| notebooks().any(|(_, file)| file.starts_with(place)));
        places.push(place.with_context(|| format!("--record={}: no exported notebook is there", path.display()))?);
    }
    let is_chosen = |file: &Path| places.is_empty() || places.iter().any(|place| file.starts_with(place));
    Ok(notebooks().filter(|(_, file)| is_chosen(file)).map(|(path, _)| path.as_str()).collect())
}

/// The copy is writable whatever the original is.
fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?).map(drop)
}
