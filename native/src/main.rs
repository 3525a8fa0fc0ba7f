//! The `gradbook` binary.

mod arguments;
mod atomic_file;
mod devices;
mod export;
mod folder;
mod http_client;
mod jupyter;
mod page;
mod process_host;
mod python_thread;
mod relay;
mod repl;
mod run;
mod server;

use std::io::{self, Write};

use anyhow::Result;

use arguments::{Command, KernelCommand};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    quiet_mesa();
    let line = arguments::parse();
    let devices = line.devices.clone();
    let tool = |module, function, words: Vec<String>| {
        python_thread::run(move || run::tool(module, function, &words, &devices))
    };
    match line.command {
        None => python_thread::run(move || repl::run(&line.devices)),
        Some(Command::Run(arguments)) => python_thread::run(move || run::run(&arguments)),
        Some(Command::Check { paths }) => tool("_gradbook_check", "check", paths),
        Some(Command::Pip { words }) => tool("_gradbook_pip", "main", words),
        Some(Command::Python { words }) => tool("_gradbook_runner", "run_like_python", words),
        Some(Command::Notebook(arguments)) => exit(server::serve(arguments).map(|()| 0)),
        Some(Command::Devices) => exit(devices::list()),
        Some(Command::Export(arguments)) => exit(export::export(&arguments).map(|()| 0)),
        Some(Command::Kernel(KernelCommand::Install { prefix, devices })) => {
            exit(jupyter::install(prefix, &devices).map(|()| 0))
        }
        Some(Command::Kernel(KernelCommand::Start { connection_file, devices })) => {
            python_thread::run(move || jupyter::run(&connection_file, &devices))
        }
        Some(Command::Kernel(KernelCommand::Pipe { devices })) => {
            python_thread::run(move || server::run_kernel(&devices))
        }
    }
}

/// Outside a desktop session, Mesa's layer that sorts GPUs by display prints errors as the engine looks for one.
fn quiet_mesa() {
    let is_unset = |name| std::env::var_os(name).is_none();
    if cfg!(target_os = "linux") && ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].into_iter().all(is_unset)
    {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

fn exit(outcome: Result<i32>) -> ! {
    #[cfg(unix)]
    let outcome = match outcome {
        Ok(0) => gradbook_python::leave_workers().map(|()| 0).map_err(anyhow::Error::msg),
        failure => failure,
    };
    std::process::exit(outcome.unwrap_or_else(|error| {
        warn(format_args!("{error:#}"));
        1
    }))
}

/// Unlike `eprintln!`, does not panic if stderr is closed. There is then nowhere left to tell.
fn warn(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "gradbook: {message}");
}
