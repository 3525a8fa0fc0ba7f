//! The `gradbook` binary.

mod arguments;
mod notebook_file;
mod process_host;

use std::io::{self, Write};
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result, anyhow};
use gradbook_core::runtime::{self, Settings};
use gradbook_python::Kernel;

use arguments::RunArguments;
use notebook_file::NotebookFile;
use process_host::ProcessHost;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Every Python call is a Rust call. Pages that are never reached cost nothing.
const PYTHON_STACK_BYTES: usize = 512 << 20;

fn main() -> ExitCode {
    let arguments = arguments::parse();
    let python = thread::Builder::new().name("python".into()).stack_size(PYTHON_STACK_BYTES).spawn(move || {
        let exit_code = run(&arguments).unwrap_or_else(|error| {
            // If stderr is closed too, the status is all that is left to tell with.
            let _ = writeln!(io::stderr(), "gradbook: {error:#}");
            1
        });
        // Exiting from here skips the thread's destructors, which would free every object one by one.
        std::process::exit(exit_code)
    });
    // Python's thread must be the one that gets Ctrl-C, or a blocking read there would not return.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGINT).thread_block();
    match python {
        // The thread returns only by a panic, which has printed its message.
        Ok(thread) => drop(thread.join()),
        Err(error) => eprintln!("gradbook: cannot start Python's thread: {error}"),
    }
    ExitCode::FAILURE
}

fn run(arguments: &RunArguments) -> Result<i32> {
    let destination = arguments.output.as_deref().map(NotebookFile::prepare).transpose()?;
    runtime::configure(Settings { choice: arguments.device.parse()?, gpus: arguments.gpus, ..Settings::default() })?;
    let mut kernel =
        Kernel::start(ProcessHost::new(), None).map_err(|error| anyhow!(error)).context("cannot start Python")?;
    let run = kernel.run(arguments.file(), arguments.program_arguments());
    // For the same reason that the process exits from this thread.
    std::mem::forget(kernel);
    if let (Some(destination), Some(notebook)) = (destination, run.notebook) {
        destination.save(&notebook.to_json())?;
    }
    Ok(run.exit_code)
}
