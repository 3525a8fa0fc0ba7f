//! `gradbook run`, and the commands that are written in Python.

use anyhow::Result;

use crate::arguments::{Devices, RunArguments};
use crate::atomic_file::AtomicFile;
use crate::process_host::ProcessHost;
use crate::python_thread;

pub fn run(arguments: &RunArguments) -> Result<i32> {
    let destination = arguments.output.as_deref().map(AtomicFile::prepare).transpose()?;
    let kernel = python_thread::start(ProcessHost::new(), &arguments.devices)?;
    let run = kernel.run(arguments.file(), arguments.program_arguments());
    if let (Some(destination), Some(notebook)) = (destination, run.notebook) {
        destination.save(&notebook.to_json())?;
    }
    Ok(run.exit_code)
}

pub fn tool(module: &'static str, function: &'static str, words: &[String], devices: &Devices) -> Result<i32> {
    Ok(python_thread::start(ProcessHost::new(), devices)?.run_tool(module, function, words))
}
