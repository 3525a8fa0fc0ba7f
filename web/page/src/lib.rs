//! The notebook page. Only `ui` touches the browser, so the rest is tested natively.

pub mod files;
pub mod kernel;
pub mod keys;
pub mod markdown;
pub mod notebook;
#[cfg(target_arch = "wasm32")]
pub mod ui;
