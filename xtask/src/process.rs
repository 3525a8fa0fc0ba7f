//! Finding and running other programs, with errors that name the command.

use anyhow::{Context, Result, ensure};
use std::env;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

pub trait Run {
    /// Runs in the open, and fails unless the program succeeds.
    fn run(&mut self) -> Result<()>;

    /// Like [`Run::run`], but gives the standard output and does not show it.
    fn run_for_output(&mut self) -> Result<String>;

    /// Asks a question quietly: the standard output, if the program exists and succeeds.
    fn answer(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        run_with(self, Stdio::inherit()).map(drop)
    }

    fn run_for_output(&mut self) -> Result<String> {
        run_with(self, Stdio::piped())
    }

    fn answer(&mut self) -> Option<String> {
        let output = self.stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

fn run_with(command: &mut Command, stdout: Stdio) -> Result<String> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    let started = Instant::now();
    let output = command.stdout(stdout).spawn().and_then(Child::wait_with_output);
    let output = output.with_context(|| format!("cannot start `{line}`"))?;
    ensure!(output.status.success(), "`{line}` failed ({})", output.status);
    eprintln!("  took {:.1} s", started.elapsed().as_secs_f32());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

pub fn is_on_path(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    search_path().iter().any(|folder| folder.join(&file).is_file())
}
