//! Tests of the `gradbook` binary, as a user runs it. They are one program, because each would be slow to link.
//!
//! The prompt on a terminal and the Jupyter kernel are tested with real clients, in tests/clients.
#![cfg(unix)]

mod check;
mod cuda;
mod example;
mod export;
mod magics;
mod notebooks;
mod piped;
mod scripts;
mod server_client;
mod server_files;
mod server_guards;
mod server_kernels;
mod workers;
mod workspace;
