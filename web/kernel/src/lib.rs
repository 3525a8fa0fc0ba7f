//! The kernel's exports to js/worker.js. Each gives the JSON of a reply.
#![cfg(target_arch = "wasm32")]
#![cfg_attr(feature = "jspi", allow(deprecated, reason = "wasm-bindgen marks its JSPI support as experimental"))]

mod contents;
mod exchange;
mod waiting;
mod worker_host;

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::Path;

use gradbook_core::runtime::{self, Settings};
use gradbook_python::Kernel;
use serde_json::json;
use wasm_bindgen::prelude::*;

use worker_host::{JsHost, WorkerHost};

/// What Chromium gives to a call that may suspend, and to a worker. Firefox gives more.
const BROWSER_STACK_BYTES: usize = if cfg!(feature = "jspi") { 984 << 10 } else { 500 << 10 };

thread_local! {
    static KERNEL: RefCell<Option<Kernel>> = const { RefCell::new(None) };
}

#[cfg_attr(feature = "jspi", wasm_bindgen(jspi))]
#[cfg_attr(not(feature = "jspi"), wasm_bindgen)]
pub fn start(host: JsHost, device: String, gpus: Option<usize>, cwd: String) -> Result<String, JsError> {
    worker_host::report_panics_to(host.clone());
    runtime::set_waiter(waiting::block_on);
    let gpu_ruled_out = cfg!(not(feature = "jspi"))
        .then(|| "this browser lacks JSPI or relaxed SIMD, so Python cannot wait for a GPU".to_owned());
    runtime::configure(Settings { choice: device.parse()?, gpus, cpu_stands_in: true, gpu_ruled_out })?;
    let status = runtime::status()?;
    let kernel = Kernel::start(WorkerHost(host), Some(&cwd)).map_err(|traceback| JsError::new(&traceback))?;
    KERNEL.set(Some(kernel));
    gradbook_python::install_guards(BROWSER_STACK_BYTES);
    Ok(json!({"backend": status.backend, "description": status.description, "note": status.note}).to_string())
}

#[cfg_attr(feature = "jspi", wasm_bindgen(jspi))]
#[cfg_attr(not(feature = "jspi"), wasm_bindgen)]
pub fn execute(code: String) -> Result<String, JsError> {
    reply(|kernel| kernel.execute(&code).unwrap_or(0))
}

#[cfg_attr(feature = "jspi", wasm_bindgen(jspi))]
#[cfg_attr(not(feature = "jspi"), wasm_bindgen)]
pub fn run(path: String, arguments: Vec<String>) -> Result<String, JsError> {
    let arguments: Vec<OsString> = arguments.into_iter().map(OsString::from).collect();
    reply(|kernel| kernel.run(Path::new(&path), &arguments).exit_code)
}

#[cfg_attr(feature = "jspi", wasm_bindgen(jspi))]
#[cfg_attr(not(feature = "jspi"), wasm_bindgen)]
pub fn query(request: String) -> Result<String, JsError> {
    with_kernel(|kernel| kernel.query(&request))
}

/// Carries out a request that gives an exit status, and makes its `done` message.
fn reply(request: impl FnOnce(&mut Kernel) -> i32) -> Result<String, JsError> {
    with_kernel(|kernel| {
        let exit_code = request(kernel);
        let status = if exit_code == 0 { "ok" } else { "error" };
        json!({"status": status, "exit_code": exit_code, "execution_count": kernel.execution_count()}).to_string()
    })
}

fn with_kernel(request: impl FnOnce(&mut Kernel) -> String) -> Result<String, JsError> {
    let mut kernel = KERNEL.take().ok_or_else(|| JsError::new("the kernel is busy or has not started"))?;
    let reply = request(&mut kernel);
    KERNEL.set(Some(kernel));
    Ok(reply)
}
