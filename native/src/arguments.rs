//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand};
use gradbook_core::runtime::Settings;
use gradbook_python::is_notebook;
use serde::{Deserialize, Serialize};

#[derive(Parser)]
#[command(name = "gradbook", version, args_conflicts_with_subcommands = true)]
#[command(about = "A deep-learning notebook runtime. With no command, a Python prompt.")]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub devices: Devices,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a Python script or a notebook
    Run(RunArguments),
    /// List the imports and names in programs that gradbook does not support, without running them
    Check {
        /// Scripts, notebooks, and folders of them
        #[arg(required = true)]
        paths: Vec<String>,
    },
    /// Install pure Python packages, list them or remove them
    #[command(disable_help_flag = true)]
    Pip {
        /// As for pip: `install d2l`, `list`, `uninstall d2l`, `--help`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// What `gradbook -c CODE`, `gradbook -m MODULE` and `gradbook FILE.py` stand for
    #[command(hide = true, disable_help_flag = true)]
    Python {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Edit a folder's notebooks in the browser, with native kernels
    Notebook(NotebookArguments),
    /// Write notebooks as a static site that runs them in the browser
    Export(ExportArguments),
    /// List each back end's devices, or why it has none
    Devices,
    /// The Jupyter kernel
    #[command(subcommand)]
    Kernel(KernelCommand),
}

#[derive(Subcommand)]
pub enum KernelCommand {
    /// Register this binary with Jupyter as the kernel `gradbook`
    Install {
        /// Install in PREFIX/share/jupyter, such as a virtual environment's, and not for the user
        #[arg(long)]
        prefix: Option<PathBuf>,
        #[command(flatten)]
        devices: Devices,
    },
    /// Run the kernel. Jupyter calls this
    Start {
        connection_file: PathBuf,
        #[command(flatten)]
        devices: Devices,
    },
    /// Speak the page's protocol on standard input and output. `gradbook notebook` calls this
    #[command(hide = true)]
    Pipe {
        #[command(flatten)]
        devices: Devices,
    },
}

#[derive(Args, Clone, Deserialize, Serialize)]
pub struct Devices {
    /// Put every array on this back end, whatever context the program names [default: auto]
    #[arg(long, value_parser = ["auto", "cpu", "webgpu", "cuda"])]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,

    /// Offer this many logical GPUs
    #[arg(long, value_name = "N")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gpus: Option<u16>,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub devices: Devices,

    /// Save the executed notebook here, even if a cell fails
    #[arg(long, value_name = "OUT.ipynb")]
    pub output: Option<PathBuf>,

    /// FILE.py or FILE.ipynb, then the program's own arguments
    #[arg(required = true, trailing_var_arg = true, num_args = 1.., value_names = ["FILE", "ARGS"])]
    program: Vec<OsString>,
}

#[derive(Args)]
pub struct NotebookArguments {
    /// The folder to serve, or a notebook to open with its folder
    #[arg(default_value = ".")]
    pub path: PathBuf,

    /// The port on 127.0.0.1, or 0 for any [default: 8585, or a free one if that is taken]
    #[arg(long)]
    pub port: Option<u16>,

    /// Print the address without opening it
    #[arg(long)]
    pub no_browser: bool,

    #[command(flatten)]
    pub devices: Devices,
}

#[derive(Args)]
pub struct ExportArguments {
    /// A folder, exported whole, or a notebook, exported with the files that it names
    pub path: PathBuf,

    /// The folder to write: a new or empty one, or an earlier export
    #[arg(long, value_name = "DIR")]
    pub site: PathBuf,

    /// The site's title [default: the notebook's first heading, or the folder's name]
    #[arg(long)]
    pub title: Option<String>,

    /// Run the notebooks, or those at PATH, and keep what they download and install in the site's mirror
    #[arg(long, value_name = "PATH", num_args = 0..=1, require_equals = true, action = clap::ArgAction::Append)]
    pub record: Option<Vec<PathBuf>>,

    /// Keep this address's file in the site's mirror
    #[arg(long, value_name = "URL")]
    pub download: Vec<String>,

    /// Keep this package's wheels, and its dependencies', in the site's mirror
    #[arg(long, value_name = "REQUIREMENT")]
    pub install: Vec<String>,

    /// The package index for `%pip` on the site [default: pip's own]
    #[arg(long, value_name = "URL", value_parser = public_url)]
    pub index_url: Option<String>,

    #[command(flatten)]
    pub devices: Devices,
}

fn public_url(text: &str) -> Result<String, &'static str> {
    let uri = text.parse::<ureq::http::Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    match uri.as_ref().and_then(|uri| uri.authority()) {
        None => Err("it is not an http or https address"),
        Some(authority) if authority.as_str().contains('@') => Err("the site would publish its credentials"),
        Some(_) => Ok(text.into()),
    }
}

/// Exits with a usage message if the command line is wrong.
pub fn parse() -> CommandLine {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Programs start `sys.executable` as they would start `python`.
    let first = words.get(1).and_then(|word| word.to_str()).unwrap_or_default();
    if ["-c", "-m", "-u"].contains(&first) || first.ends_with(".py") {
        words.insert(1, "python".into());
    }
    let mut line = CommandLine::parse_from(words);
    if let Some(Command::Run(arguments)) = &mut line.command
        && let Err(message) = arguments.settle_output()
    {
        CommandLine::command().error(ErrorKind::ArgumentConflict, message).exit();
    }
    line
}

impl Devices {
    pub fn settings(&self) -> gradbook_core::Result<Settings> {
        let choice = self.device.as_deref().unwrap_or("auto").parse()?;
        Ok(Settings { choice, gpus: self.gpus.map(usize::from), ..Settings::default() })
    }

    /// The options that give another gradbook process the same devices.
    pub fn to_options(&self) -> Vec<String> {
        let device = self.device.iter().map(|device| format!("--device={device}"));
        device.chain(self.gpus.map(|gpus| format!("--gpus={gpus}"))).collect()
    }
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
