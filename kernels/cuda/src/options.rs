//! What a user may choose about the back end.

use crate::Search;
use gradbook_kernels::{Result, bail};
use std::env;
use std::path::PathBuf;

/// Which products and convolutions go to cuBLASLt and cuDNN, where those are installed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Libraries {
    Never,
    /// Our own kernels keep the small ones, since they fuse with what follows and can be part of a graph.
    ForLargeWork,
    Always,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub search: Search,
    /// Where compiled kernels are kept between runs.
    pub cache: Option<PathBuf>,
    /// Whether the libraries may round float32 operands to TF32.
    pub tf32: bool,
    pub libraries: Libraries,
}

fn variable(name: &str) -> Option<std::ffi::OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// The first choice is the default.
fn choice<T: Copy>(name: &str, choices: &[(&str, T)]) -> Result<T> {
    let Some(value) = variable(name) else { return Ok(choices[0].1) };
    let Some(&(_, chosen)) = choices.iter().find(|(word, _)| value == *word) else {
        let words: Vec<_> = choices.iter().map(|(word, _)| *word).collect();
        bail!(Value, "cuda: {name} is {value:?}: choose one of {}", words.join(", "));
    };
    Ok(chosen)
}

impl Options {
    pub fn from_environment() -> Result<Self> {
        let only = variable("GRADBOOK_CUDA_PATH").map(|folders| Search::only(env::split_paths(&folders).collect()));
        let caches = variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
        let libraries =
            [("large", Libraries::ForLargeWork), ("always", Libraries::Always), ("never", Libraries::Never)];
        Ok(Self {
            search: only.unwrap_or_else(Search::usual_places),
            cache: caches.map(|folder| folder.join("gradbook/cuda")),
            tf32: choice("GRADBOOK_TF32", &[("0", false), ("1", true)])?,
            libraries: choice("GRADBOOK_CUDA_LIBRARIES", &libraries)?,
        })
    }
}
