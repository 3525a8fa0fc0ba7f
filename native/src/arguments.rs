//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser};
use gradbook_python::is_notebook;

#[derive(Parser)]
#[command(name = "gradbook", version, about)]
enum Command {
    /// Run a Python script or a notebook
    Run(RunArguments),
}

#[derive(Args)]
pub struct RunArguments {
    /// Put every array on this back end, whatever context the program names
    #[arg(long, default_value = "auto", value_parser = ["auto", "cpu", "webgpu", "cuda"])]
    pub device: String,

    /// Offer this many logical GPUs
    #[arg(long, value_name = "N")]
    pub gpus: Option<usize>,

    /// Save the executed notebook here, even if a cell fails
    #[arg(long, value_name = "OUT.ipynb")]
    pub output: Option<PathBuf>,

    /// FILE.py or FILE.ipynb, then the program's own arguments
    #[arg(required = true, trailing_var_arg = true, num_args = 1.., value_names = ["FILE", "ARGS"])]
    program: Vec<OsString>,
}

/// Exits with a usage message if the command line is wrong.
pub fn parse() -> RunArguments {
    let Command::Run(mut arguments) = Command::parse();
    if let Err(message) = arguments.settle_output() {
        Command::command().error(ErrorKind::ArgumentConflict, message).exit();
    }
    arguments
}

impl RunArguments {
    pub fn file(&self) -> &Path {
        Path::new(&self.program[0])
    }

    pub fn program_arguments(&self) -> &[OsString] {
        &self.program[1..]
    }

    /// A script keeps every word after its name, while a notebook's `--output` may come there too.
    fn settle_output(&mut self) -> Result<(), &'static str> {
        if !is_notebook(self.file()) {
            return if self.output.is_some() { Err("--output saves a notebook, and FILE is a script") } else { Ok(()) };
        }
        let mut words = self.program.split_off(1).into_iter();
        while let Some(word) = words.next() {
            let path = if word == "--output" {
                words.next().ok_or("--output needs a file name")?
            } else if let Some(path) = word.to_str().and_then(|word| word.strip_prefix("--output=")) {
                path.into()
            } else {
                self.program.push(word);
                continue;
            };
            if self.output.replace(path.into()).is_some() {
                return Err("--output was given more than once");
            }
        }
        Ok(())
    }
}
