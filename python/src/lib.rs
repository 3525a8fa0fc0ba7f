//! gradbook's Python: a [`Kernel`] runs cells, scripts and notebooks on a [`Host`], and reports in [`Output`]s.

mod binding;
mod cell_compiler;
mod embedded;
mod figures;
mod host;
pub mod http;
mod interpreter;
#[cfg(unix)]
mod interrupt;
mod json;
mod kernel;
#[cfg(unix)]
mod mpi;
mod notebook;
mod output;
#[cfg(target_arch = "wasm32")]
mod sandbox;
mod session;
mod system;

pub use host::{Contents, FileChange, FolderEntry, Host};
#[cfg(unix)]
pub use interrupt::interrupt;
pub use kernel::{Kernel, Run, is_notebook, python_version};
#[cfg(unix)]
pub use mpi::leave_workers;
pub use notebook::Notebook;
pub use output::{Bundle, Output, Stream};
#[cfg(target_arch = "wasm32")]
pub use sandbox::install_guards;
