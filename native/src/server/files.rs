//! `api/files` and `api/move`: the served folder's files. No request overwrites what its sender has not seen.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::json;

use super::Server;
use super::responses::{self, Refusal};
use crate::atomic_file::AtomicFile;
use crate::folder::{self, Entry};
use crate::relay::lock;

/// A home folder may hold millions.
const MOST_LISTED: usize = 20_000;

type Answer = Result<Response, Refusal>;

/// Disks can be slow, and the server's one thread also carries every kernel's messages.
async fn off_thread(work: impl FnOnce() -> Answer + Send + 'static) -> Answer {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|error| Err(Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string())))
}

pub async fn list(State(server): State<Arc<Server>>) -> Answer {
    off_thread(move || {
        let listing = server.folder.list(MOST_LISTED);
        if listing.truncated {
            static WARNING: std::sync::Once = std::sync::Once::new();
            WARNING.call_once(|| {
                crate::warn(format_args!("the page lists only the {MOST_LISTED} files nearest the top of the folder"))
            });
        }
        let describe = |Entry { path, metadata }: &Entry| {
            let size = if metadata.is_dir() { 0 } else { metadata.len() };
            json!({"path": path, "folder": metadata.is_dir(), "size": size, "version": folder::version(metadata)})
        };
        Ok(Json(listing.entries.iter().map(describe).collect::<Vec<_>>()).into_response())
    })
    .await
}

pub async fn read(State(server): State<Arc<Server>>, Path(path): Path<String>, headers: HeaderMap) -> Answer {
    off_thread(move || {
        let read = || {
            let place = server.folder.resolve(&path)?;
            // Opening a pipe would wait for ever.
            if !place.metadata()?.is_file() {
                return Err(io::Error::new(ErrorKind::IsADirectory, "it is not a regular file"));
            }
            let (mut file, mut bytes) = (fs::File::open(place)?, Vec::new());
            let version = folder::version(&file.metadata()?);
            file.read_to_end(&mut bytes)?;
            Ok((bytes, version))
        };
        let (bytes, version) = read().map_err(Refusal::about(&path))?;
        // A user's file may be shown as a picture, and must never run as part of the page.
        let media_type = Some(responses::media_type(&path)).filter(|media_type| media_type.starts_with("image/"));
        let mut response = responses::file(bytes, media_type.unwrap_or(responses::BYTES), &version, &headers);
        response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static("sandbox"));
        Ok(response)
    })
    .await
}

pub async fn write(
    State(server): State<Arc<Server>>,
    Path(path): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Answer {
    off_thread(move || {
        let refuse = Refusal::about(&path);
        let _changing = lock(&server.changing);
        let place = server.folder.resolve(path.strip_suffix('/').unwrap_or(&path)).map_err(&refuse)?;
        if path.ends_with('/') {
            fs::create_dir_all(&place).map_err(&refuse)?;
        } else {
            check_version(&path, place.metadata().ok().as_ref().map(folder::version), &headers)?;
            place.parent().map_or(Ok(()), fs::create_dir_all).map_err(&refuse)?;
            AtomicFile::prepare(&place).and_then(|file| file.save(&body)).map_err(|error| {
                let kind = error.downcast_ref::<io::Error>().map_or(ErrorKind::PermissionDenied, io::Error::kind);
                refuse(io::Error::new(kind, error.root_cause().to_string()))
            })?;
        }
        Ok([(header::ETAG, folder::version(&place.metadata().map_err(&refuse)?))].into_response())
    })
    .await
}

fn check_version(path: &str, current: Option<String>, headers: &HeaderMap) -> Result<(), Refusal> {
    let expects_none = headers.get(header::IF_NONE_MATCH).is_some_and(|value| value == "*");
    let fault = match (headers.get(header::IF_MATCH), current) {
        (Some(expected), Some(current)) if expected == "*" || *expected == current => return Ok(()),
        (Some(_), Some(_)) => "it has changed since it was read",
        (Some(_), None) => "it has been moved or deleted since it was read",
        (None, None) if expects_none => return Ok(()),
        (None, Some(_)) if expects_none => "it already exists",
        (None, _) => "a write needs `If-Match: VERSION` or `If-None-Match: *`",
    };
    Err(Refusal(StatusCode::PRECONDITION_FAILED, format!("{path}: {fault}")))
}

pub async fn delete(State(server): State<Arc<Server>>, Path(path): Path<String>) -> Answer {
    off_thread(move || {
        let path = path.trim_end_matches('/');
        let delete = || {
            let _changing = lock(&server.changing);
            let place = server.folder.resolve(path)?;
            if !place.symlink_metadata()?.is_dir() {
                return fs::remove_file(place);
            }
            check_nothing_hidden(&place)?;
            fs::remove_dir_all(place)
        };
        delete().map_err(Refusal::about(path))?;
        lock(&server.kernels).extract_if(|notebook, _| is_within(notebook, path)).for_each(|(_, kernel)| kernel.kill());
        Ok(StatusCode::NO_CONTENT.into_response())
    })
    .await
}

/// The user cannot have meant to delete what the page did not show, such as a `.git` folder.
fn check_nothing_hidden(folder: &std::path::Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !folder::is_listed(&name) && !["__pycache__", ".DS_Store"].contains(&&*name) {
            return Err(io::Error::new(
                ErrorKind::DirectoryNotEmpty,
                format!("it holds {name}, which the page does not show"),
            ));
        }
        if entry.file_type()?.is_dir() {
            check_nothing_hidden(&entry.path())?;
        }
    }
    Ok(())
}

#[derive(Deserialize)]
pub struct Move {
    from: String,
    to: String,
}

pub async fn rename(State(server): State<Arc<Server>>, body: Bytes) -> Answer {
    let Move { from, to } =
        serde_json::from_slice(&body).map_err(|error| Refusal(StatusCode::BAD_REQUEST, error.to_string()))?;
    off_thread(move || {
        let (from, to) = (from.trim_end_matches('/'), to.trim_end_matches('/'));
        let _changing = lock(&server.changing);
        let source = server.folder.resolve(from).map_err(Refusal::about(from))?;
        source.symlink_metadata().map_err(Refusal::about(from))?;
        let rename = || {
            let target = server.folder.resolve(to)?;
            if target.symlink_metadata().is_ok() {
                return Err(io::Error::new(ErrorKind::AlreadyExists, "it already exists"));
            }
            if target.starts_with(&source) {
                return Err(io::Error::new(ErrorKind::InvalidInput, "a folder cannot move into itself"));
            }
            target.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::rename(&source, target)
        };
        rename().map_err(Refusal::about(to))?;

        // A notebook keeps its kernel.
        let mut kernels = lock(&server.kernels);
        let moved: Vec<_> = kernels.extract_if(|notebook, _| is_within(notebook, from)).collect();
        for (notebook, kernel) in moved {
            if let Some(replaced) = kernels.insert(format!("{to}{}", &notebook[from.len()..]), kernel) {
                replaced.kill();
            }
        }
        Ok(StatusCode::NO_CONTENT.into_response())
    })
    .await
}

fn is_within(path: &str, top: &str) -> bool {
    std::path::Path::new(path).starts_with(top)
}
