//! The notebook page. Only `ui` touches the browser, so the rest is tested natively.

pub mod markdown;
pub mod notebook;
pub mod outputs;
pub mod protocol;
pub mod session;
pub mod terminal;
#[cfg(target_arch = "wasm32")]
pub mod ui;
