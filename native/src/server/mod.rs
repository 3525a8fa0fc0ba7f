//! `gradbook notebook`: serves the page over a folder's files, with a kernel process for each notebook.

mod files;
mod guard;
mod kernel_main;
mod kernel_process;
mod responses;
mod socket;

use std::collections::HashMap;
use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Uri};
use axum::response::Response;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router, middleware};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::arguments::{Devices, NotebookArguments};
use crate::folder::Folder;
use crate::page::Page;
use guard::Guard;
pub use kernel_main::run_kernel;
use kernel_process::KernelProcess;
use responses::Refusal;

/// A fixed port keeps the browser's storage, which belongs to the address, from one run to the next.
const USUAL_PORT: u16 = 8585;
const LARGEST_UPLOAD: usize = (2 << 30) - 1;

struct Server {
    folder: Folder,
    page: Page,
    guard: Guard,
    /// The notebook to open first.
    start: Option<String>,
    devices: Devices,
    /// Found at the start, since a rebuild may replace the file.
    program: PathBuf,
    /// By their notebooks' paths.
    kernels: Mutex<HashMap<String, Arc<KernelProcess>>>,
    /// Held from the check of a file's version to the change that relies on it.
    changing: Mutex<()>,
}

#[tokio::main(flavor = "current_thread")]
pub async fn serve(arguments: NotebookArguments) -> Result<()> {
    let (folder, start) =
        open(&arguments.path).with_context(|| format!("cannot serve {}", arguments.path.display()))?;
    let page = Page::find()?;
    // Better here than when the first kernel starts.
    gradbook_core::runtime::configure(arguments.devices.settings()?)?;
    let listener = listen(arguments.port).await?;
    let guard = Guard::new(listener.local_addr()?.port())?;

    crate::warn(format_args!("serving {}. Ctrl-C stops the server and its kernels.", folder.root().display()));
    writeln!(io::stdout(), "{}", guard.address())?;
    if !arguments.no_browser {
        open_browser(&guard.address_for_one_visit()?);
    }
    let program = std::env::current_exe().context("cannot find this binary")?;
    let (devices, kernels, changing) = (arguments.devices, Mutex::default(), Mutex::default());
    let server = Arc::new(Server { folder, page, guard, start, devices, program, kernels, changing });
    let routes = Router::new()
        .route("/site.json", get(site))
        .route("/api/files", get(files::list))
        .route("/api/files/{*path}", get(files::read).put(files::write).delete(files::delete))
        .route("/api/move", post(files::rename))
        .route("/api/kernel", get(socket::connect))
        .fallback(get(page_file))
        .layer(DefaultBodyLimit::max(LARGEST_UPLOAD))
        .layer(middleware::from_fn_with_state(server.clone(), guard::check))
        .with_state(server);
    Ok(axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await?)
}

/// The folder to serve, and the notebook in it that `path` names.
fn open(path: &Path) -> Result<(Folder, Option<String>)> {
    let path = path.canonicalize()?;
    let (Some(parent), Some(name), false) = (path.parent(), path.file_name(), path.is_dir()) else {
        return Ok((Folder::open(&path)?, None));
    };
    ensure!(gradbook_python::is_notebook(&path), "it is neither a folder nor a notebook");
    Ok((Folder::open(parent)?, Some(name.to_str().context("its name is not Unicode")?.into())))
}

async fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match (bind(port.unwrap_or(USUAL_PORT)).await, port) {
        (Err(_), None) => bind(0).await.context("cannot listen on 127.0.0.1"),
        (listener, _) => listener.with_context(|| format!("cannot listen on port {}", port.unwrap_or(USUAL_PORT))),
    }
}

fn open_browser(address: &str) {
    let opener: &[&str] = match std::env::consts::OS {
        "macos" => &["open"],
        "windows" => &["rundll32", "url.dll,FileProtocolHandler"],
        _ => &["xdg-open"],
    };
    let mut command = Command::new(opener[0]);
    command.args(&opener[1..]).arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // The Ctrl-C that stops the server must not close a browser that it started.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    std::thread::spawn(move || {
        if !command.status().is_ok_and(|status| status.success()) {
            crate::warn("cannot start a browser. Open the address above in one.");
        }
    });
}

async fn site(State(server): State<Arc<Server>>) -> Json<Value> {
    let mut site = json!(server.devices);
    site["native"] = true.into();
    site["title"] = server.folder.name().into();
    site["folder"] = server.folder.root().to_string_lossy().into();
    site["files"] = json!([]);
    if let Some(start) = &server.start {
        site["start"] = start.as_str().into();
    }
    Json(site)
}

async fn page_file(State(server): State<Arc<Server>>, uri: Uri, headers: HeaderMap) -> Result<Response, Refusal> {
    let path = percent_encoding::percent_decode_str(uri.path().trim_start_matches('/')).decode_utf8_lossy();
    let path = if path.is_empty() { "index.html" } else { &path };
    let bytes = server.page.read(path).map_err(Refusal::about(path))?;
    let version = server.page.version(path).unwrap_or_else(|_| "\"unknown\"".into());
    Ok(responses::file(bytes, responses::media_type(path), &version, &headers))
}
