//! `gradbook kernel install`: writes the kernel's spec where Jupyter looks for it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::json;

use crate::arguments::Devices;
use crate::atomic_file::AtomicFile;

pub fn install(prefix: Option<PathBuf>, devices: &Devices) -> Result<()> {
    let data = prefix.map(|prefix| prefix.join("share/jupyter")).or_else(user_data_folder);
    let folder = data.context("there is no home folder: give --prefix")?.join("kernels/gradbook");
    let program = env::current_exe().context("cannot find this binary")?;
    let program = program.to_str().context("Jupyter cannot start a binary whose path is not Unicode")?;

    let mut argv = Vec::from([program, "kernel", "start"].map(String::from));
    argv.extend(devices.to_options());
    argv.push("{connection_file}".into());
    let spec = json!({"argv": argv, "display_name": "gradbook", "language": "python", "interrupt_mode": "message"});

    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    AtomicFile::prepare(&folder.join("kernel.json"))?.save(format!("{spec:#}\n").as_bytes())?;
    Ok(writeln!(io::stdout(), "Installed the kernel gradbook in {}", folder.display())?)
}

/// As `jupyter --data-dir` gives it.
fn user_data_folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    variable("JUPYTER_DATA_DIR").or_else(|| match env::consts::OS {
        "macos" => Some(env::home_dir()?.join("Library/Jupyter")),
        "windows" => Some(variable("APPDATA")?.join("jupyter")),
        _ => Some(variable("XDG_DATA_HOME").or(env::home_dir().map(|home| home.join(".local/share")))?.join("jupyter")),
    })
}
