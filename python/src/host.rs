//! What the interpreter needs from the place where it runs: a process, or a web worker.

use std::io;
use std::time::Duration;

use crate::http::{Exchange, Request};
use crate::{Output, Stream};

/// Output, input, clock, interrupt, network and files.
pub trait Host {
    /// Delivers an output at once. An error is raised in Python as `OSError`.
    fn publish(&self, output: &Output) -> io::Result<()>;

    fn is_terminal(&self, stream: Stream) -> bool;

    /// Whether `input()` and `getpass()` read the process's standard input, rather than ask [`Host::input`].
    fn has_standard_input(&self) -> bool {
        false
    }

    /// Asks the user for a line, without its line ending. `None` is the end of input, or an interrupt if one is waiting.
    fn input(&self, _prompt: &str, _password: bool) -> io::Result<Option<String>> {
        Err(io::Error::other("this front end cannot ask for input"))
    }

    /// Time since an arbitrary start.
    fn monotonic(&self) -> Duration;

    /// Waits. Long sleeps are asked for in short slices, with [`Host::take_interrupt`] between them.
    fn sleep(&self, duration: Duration);

    /// Whether the user has asked to stop since the last call. A host whose interrupts arrive as SIGINT leaves them to
    /// Python's `signal` module.
    fn take_interrupt(&self) -> bool {
        false
    }

    /// Starts an HTTP request.
    fn request(&self, request: Request) -> Exchange;

    /// The address of the `site.json` that may name a mirror and pip's settings.
    fn site_url(&self) -> Option<String> {
        None
    }

    /// What the host provides in the folder at an absolute path.
    ///
    /// Only wasm asks: there Python keeps a tree of its own, which starts as a lazy copy of these files. Natively
    /// Python uses the operating system's.
    fn list_folder(&self, _path: &str) -> io::Result<Vec<FolderEntry>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// A copy of a file that [`Host::list_folder`] named, or with no path an empty file.
    fn hold_contents(&self, _path: Option<&str>) -> io::Result<Box<dyn Contents>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// How the provided files have changed since the last call, in order. A file comes with its size.
    fn take_file_changes(&self) -> Vec<(String, FileChange<u64>)> {
        Vec::new()
    }

    /// Hears what Python has changed in its tree of files, in order. A file comes with its contents.
    fn report_file_changes(&self, _changes: &[(String, FileChange<&dyn Contents>)]) {}

    /// An entry of what web/library packs. Only wasm asks: natively that Python is inside the binary.
    fn read_library(&self, _entry: &str) -> io::Result<Vec<u8>> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// A file's bytes, which the host keeps outside wasm memory until this is dropped.
pub trait Contents: std::any::Any + std::fmt::Debug {
    fn size(&self) -> u64;

    /// Fills `buffer`, which ends within the file.
    fn read(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// A write past the end leaves zeros before it.
    fn write(&self, offset: u64, bytes: &[u8]) -> io::Result<()>;

    fn resize(&self, size: u64) -> io::Result<()>;
}

pub struct FolderEntry {
    pub name: String,
    /// A file's size in bytes, or `None` for a folder.
    pub size: Option<u64>,
}

/// What is now at a path.
pub enum FileChange<T> {
    File(T),
    Folder,
    Removed,
}
