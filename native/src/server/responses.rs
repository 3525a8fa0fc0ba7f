//! The shapes of the server's answers: a file, or a refusal with a sentence for the user.

use std::io::{self, ErrorKind};

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};

pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    /// Turns an error with the file at `path` into a refusal.
    pub fn about(path: &str) -> impl Fn(io::Error) -> Self {
        move |error| {
            let status = match error.kind() {
                ErrorKind::NotFound => StatusCode::NOT_FOUND,
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => StatusCode::FORBIDDEN,
                ErrorKind::InvalidInput | ErrorKind::InvalidFilename => StatusCode::BAD_REQUEST,
                ErrorKind::AlreadyExists | ErrorKind::IsADirectory | ErrorKind::NotADirectory => StatusCode::CONFLICT,
                ErrorKind::DirectoryNotEmpty => StatusCode::CONFLICT,
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded => StatusCode::INSUFFICIENT_STORAGE,
                _ => StatusCode::INTERNAL_SERVER_ERROR,
            };
            Self(status, format!("{path}: {error}"))
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

pub fn file(bytes: impl Into<Body>, media_type: &str, version: &str, request: &HeaderMap) -> Response {
    if request.get(header::IF_NONE_MATCH).is_some_and(|known| known == version) {
        return (StatusCode::NOT_MODIFIED, [(header::ETAG, version)]).into_response();
    }
    ([(header::CONTENT_TYPE, media_type), (header::ETAG, version)], bytes.into()).into_response()
}

pub const BYTES: &str = "application/octet-stream";

pub fn media_type(path: &str) -> &'static str {
    match &*path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "txt" | "md" => "text/plain; charset=utf-8",
        "json" | "webmanifest" => "application/json",
        "wasm" => "application/wasm",
        "woff2" => "font/woff2",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        _ => BYTES,
    }
}
