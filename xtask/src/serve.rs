//! Serves a folder on loopback as a plain static host would: no COOP or COEP headers.

use crate::process::Run;
use anyhow::{Context, Result, anyhow};
use percent_encoding::percent_decode_str;
use std::fs::File;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::thread;
use tiny_http::{Header, Request, Response, Server};

const USUAL_PORT: u16 = 8484;

pub struct Site {
    root: PathBuf,
    server: Server,
}

impl Site {
    /// Without a `port`, takes the usual one, or any free one if that is in use.
    pub fn bind(root: PathBuf, port: Option<u16>) -> Result<Self> {
        let listen = |port| {
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| format!("cannot listen on port {port}"))
        };
        let listener = match port {
            Some(port) => listen(port)?,
            None => listen(USUAL_PORT).or_else(|_| listen(0))?,
        };
        Ok(Self { root, server: Server::from_listener(listener, None).map_err(|error| anyhow!(error))? })
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.server.server_addr())
    }

    pub fn open_in_browser(&self) {
        let opener = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };
        let url = self.url();
        // The opener may not return until the browser closes.
        thread::spawn(move || {
            if Command::new(opener).arg(&url).answer().is_none() {
                eprintln!("`{opener}` found no browser. Open {url} yourself.");
            }
        });
    }

    pub fn serve(&self) {
        thread::scope(|scope| {
            for request in self.server.incoming_requests() {
                scope.spawn(|| {
                    if let Err(error) = self.respond(request) {
                        eprintln!("A response was cut short: {error}");
                    }
                });
            }
        });
    }

    fn respond(&self, request: Request) -> io::Result<()> {
        let path = relative_path(request.url()).map(|path| self.root.join(path)).filter(|path| path.is_file());
        let Some(path) = path else {
            return request.respond(Response::from_string("Not found").with_status_code(404));
        };
        let header = |name: &str, value: &str| Header::from_bytes(name, value).expect("these headers are ASCII");
        let response = Response::from_file(File::open(&path)?)
            .with_header(header("Content-Type", media_type(&path)))
            .with_header(header("Cache-Control", "no-cache"));
        request.respond(response)
    }
}

/// The file that a request names, unless it would lie outside the folder.
fn relative_path(url: &str) -> Option<PathBuf> {
    let encoded = url.split('?').next()?;
    let mut path = PathBuf::from(percent_decode_str(encoded.strip_prefix('/')?).decode_utf8().ok()?.as_ref());
    if encoded.ends_with('/') {
        path.push("index.html");
    }
    path.components().all(|part| matches!(part, Component::Normal(_))).then_some(path)
}

fn media_type(path: &Path) -> &'static str {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css",
        Some("js") => "text/javascript",
        Some("json" | "ipynb") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        Some("md" | "txt") | None => "text/plain; charset=utf-8",
        Some(_) => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::relative_path;

    #[test]
    fn urls_name_files_in_the_folder() {
        assert_eq!(relative_path("/?device=cpu"), Some("index.html".into()));
        assert_eq!(relative_path("/examples/my%20net.ipynb"), Some("examples/my net.ipynb".into()));
    }

    #[test]
    fn urls_cannot_leave_the_folder() {
        for url in ["/../Cargo.toml", "/kernel/%2e%2e/%2e%2e/Cargo.toml", "//Cargo.toml", "/%2fCargo.toml", "*"] {
            assert_eq!(relative_path(url), None, "{url}");
        }
    }
}
