//! Gives Python a thread with a deep stack, starts it there, and sees that Ctrl-C reaches it.

use std::panic::{self, AssertUnwindSafe};
use std::thread;

use anyhow::{Context, Result, anyhow};
use gradbook_core::runtime;
use gradbook_python::{Host, Kernel};

use crate::arguments::Devices;

/// Every Python call is a Rust call. Pages that are never reached cost nothing.
const STACK_BYTES: usize = 512 << 20;
/// Rust's own status for a panic.
const PANICKED: i32 = 101;
/// 128 + SIGINT, as shells report it.
pub const INTERRUPTED: i32 = 130;

/// Runs `work` on Python's thread, and ends the process with the status that it gives.
pub fn run(work: impl FnOnce() -> Result<i32> + Send + 'static) -> ! {
    let body = || {
        crate::exit(panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or(Ok(PANICKED)));
    };
    let thread = thread::Builder::new().name("python".into()).stack_size(STACK_BYTES).spawn(body);
    let thread = thread.context("cannot start Python's thread").unwrap_or_else(|error| crate::exit(Err(error)));
    // The system may hand SIGINT to any thread, and a blocking read returns only if Python's gets it.
    #[cfg(unix)]
    {
        let sigint = nix::sys::signal::SigSet::from(nix::sys::signal::SIGINT);
        if sigint.thread_block().is_ok() {
            while sigint.wait().is_ok() && interrupt() {}
            // Python has not started, so there is nothing to tidy.
            std::process::exit(INTERRUPTED);
        }
    }
    drop(thread.join());
    std::process::exit(PANICKED)
}

/// The kernel is never dropped: that would free every object one by one, just before the process ends.
pub fn start(host: impl Host + 'static, devices: &Devices) -> Result<&'static mut Kernel> {
    runtime::configure(devices.settings()?)?;
    let kernel = Kernel::start(host, None).map_err(|traceback| anyhow!(traceback)).context("cannot start Python")?;
    Ok(Box::leak(Box::new(kernel)))
}

/// Says whether it could.
pub fn interrupt() -> bool {
    cfg_select! {
        unix => gradbook_python::interrupt(),
        _ => false,
    }
}
