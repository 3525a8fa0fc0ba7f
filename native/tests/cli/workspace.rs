//! A temporary folder in which to run the binary.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{SIGINT, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Workspace(TempDir);

#[derive(Debug)]
pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("gradbook-test").tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn json(&self, relative: &str) -> Value {
        serde_json::from_str(&self.read(relative)).unwrap()
    }

    /// Every file under a folder, hidden ones too, in order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let mut files = Vec::new();
        for entry in fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.file_type().unwrap().is_dir() {
                files.extend(
                    self.files(&format!("{}", Path::new(folder).join(&name).display()))
                        .iter()
                        .map(|file| format!("{name}/{file}")),
                );
            } else {
                files.push(name);
            }
        }
        files.sort();
        files
    }

    /// Writes a stand-in for the built page, which [`Workspace::command`] then uses.
    pub fn with_page(self) -> Self {
        self.write("page/index.html", "<title>page</title>").write("page/kernel/kernel.wasm", "\0asm");
        self.write("page/site.json", "{}").write("page/files/example.ipynb", "{}");
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gradbook"));
        command.args(arguments).current_dir(self.path("")).env_remove("GRADBOOK_PATH");
        command.env("GRADBOOK_PAGE", self.path("page")).env("TMPDIR", self.path(""));
        // So that the tests see no NVIDIA driver, even on a machine that has one.
        command.env("GRADBOOK_CUDA_PATH", self.path("no-cuda"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Finished {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Finished {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        finish(child)
    }

    /// Sends SIGINT once the program has printed a line. Its standard input stays open.
    pub fn run_interrupted(&self, arguments: &[&str]) -> Finished {
        let mut child = self.command(arguments).spawn().unwrap();
        let _stdin = child.stdin.take();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        kill(Pid::from_raw(child.id() as i32), SIGINT).unwrap();
        finish(child)
    }
}

pub fn finish(child: Child) -> Finished {
    let output = child.wait_with_output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let status = output.status.code().unwrap_or_else(|| panic!("{}: {}", output.status, text(&output.stderr)));
    Finished { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

impl Finished {
    /// Asserts success with nothing on stderr, and gives stdout.
    #[track_caller]
    pub fn succeeded(self) -> String {
        assert!(self.status == 0 && self.stderr.is_empty(), "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn failed(self, status: i32, message: &str) -> Self {
        assert!(self.status == status && self.stderr.contains(message), "expected {status} and {message:?}: {self:#?}");
        self
    }
}

pub fn script(source: impl AsRef<[u8]>) -> Finished {
    Workspace::new().write("main.py", source).run(&["run", "main.py"])
}

pub fn cells(sources: &[&str]) -> Finished {
    Workspace::new().write("main.ipynb", notebook(sources).to_string()).run(&["run", "main.ipynb"])
}

/// A source that starts with `# ` makes a Markdown cell.
pub fn notebook(sources: &[&str]) -> Value {
    let cell = |(index, source): (usize, &&str)| match source.starts_with("# ") {
        true => json!({"cell_type": "markdown", "id": format!("c{index}"), "metadata": {}, "source": source}),
        false => json!({
            "cell_type": "code", "id": format!("c{index}"), "metadata": {}, "source": source, "execution_count": null, "outputs": [],
        }),
    };
    json!({"cells": sources.iter().enumerate().map(cell).collect::<Vec<_>>(), "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}
