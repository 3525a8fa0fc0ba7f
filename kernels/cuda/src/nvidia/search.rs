//! Finds NVIDIA's libraries where the system, the toolkit, conda and pip put them.

use gradbook_kernels::{Error, Result};
use libloading::Library;
use std::env;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Search {
    /// Whether the system's loader is asked first.
    system: bool,
    folders: Vec<PathBuf>,
}

/// The paths under `root` that match a pattern, the highest version first.
fn matches(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let found = root.to_str().and_then(|root| glob::glob(&format!("{}/{pattern}", glob::Pattern::escape(root))).ok());
    found.into_iter().flatten().flatten().collect::<Vec<_>>().into_iter().rev().collect()
}

/// The folders under an installation prefix that may hold the libraries.
fn folders_under(prefix: &Path) -> Vec<PathBuf> {
    let patterns = ["lib64", "lib", "cuda*/lib64", "lib/python3*/*-packages/nvidia/*/lib"];
    patterns.iter().flat_map(|pattern| matches(prefix, pattern)).collect()
}

fn load(path: &Path) -> std::result::Result<&'static Library, libloading::Error> {
    // SAFETY: NVIDIA's libraries may be loaded at any time. They may not be unloaded, so they are leaked.
    unsafe { Library::new(path.as_os_str()) }.map(|library| &*Box::leak(Box::new(library)))
}

impl Search {
    /// These folders and no others.
    pub fn only(folders: Vec<PathBuf>) -> Self {
        Self { system: false, folders }
    }

    pub fn usual_places() -> Self {
        let named = ["CUDA_HOME", "CUDA_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(env::var_os);
        let mut prefixes: Vec<PathBuf> = named.map(PathBuf::from).collect();
        let path = env::var_os("PATH").unwrap_or_default();
        prefixes.extend(env::split_paths(&path).filter_map(|bin| Some(bin.parent()?.to_owned())));
        prefixes.extend(env::home_dir().map(|home| home.join(".local")));
        prefixes.extend(["/usr/local", "/opt", "/usr"].map(PathBuf::from));
        // A relative one would load code from whatever folder a notebook is in.
        prefixes.retain(|prefix| prefix.is_absolute());
        Self { system: true, folders: prefixes.iter().flat_map(|prefix| folders_under(prefix)).collect() }
    }

    /// Loads the first library of this name that loads. `companions` are patterns for the libraries that it opens by
    /// name later: those beside it are loaded now, since the system's loader might not find them.
    pub fn open(&self, name: &str, companions: &[&str]) -> Result<&'static Library> {
        if let Some(library) = self.system.then(|| load(Path::new(name)).ok()).flatten() {
            return Ok(library);
        }
        let mut failure = format!("{name} was not found");
        for folder in self.folders.iter().filter(|folder| folder.join(name).is_file()) {
            let files = companions.iter().flat_map(|pattern| matches(folder, pattern));
            let beside = files.map(|file| load(&file)).find_map(std::result::Result::err);
            match beside.map_or_else(|| load(&folder.join(name)), Err) {
                Ok(library) => return Ok(library),
                Err(error) => {
                    let reason = std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
                    failure = format!("{} does not load: {reason}", folder.join(name).display());
                }
            }
        }
        Err(Error::Device(failure))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn toolkits_and_pip_packages_are_found_under_a_prefix() {
        let root = tempfile::tempdir().unwrap();
        let prefix = root.path().join("odd [name]");
        let expected = [
            "lib",
            "cuda-13.0/lib64",
            "cuda-12.4/lib64",
            "lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib",
            "lib/python3.12/site-packages/nvidia/cu13/lib",
        ];
        let expected = expected.map(|folder| prefix.join(folder));
        expected.iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());
        assert_eq!(folders_under(&prefix), expected);
    }

    #[test]
    fn a_file_that_is_no_library_is_named() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("libnvrtc.so.13"), "text").unwrap();
        let error = Search::only(vec![folder.path().into()]).open("libnvrtc.so.13", &[]).unwrap_err();
        assert!(error.message().contains("libnvrtc.so.13 does not load"), "{error}");
    }
}
