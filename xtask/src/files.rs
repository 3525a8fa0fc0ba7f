//! Lists, copies, writes and removes files, with errors that name them.

use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// What a folder holds, in order.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.sort();
    Ok(paths)
}

/// The files at any depth in a folder, as paths from it with `/` between their parts. Hidden ones are left out.
pub fn relative_paths(folder: &Path) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for entry in entries(folder)? {
        let name = entry.strip_prefix(folder)?.to_string_lossy();
        if name.starts_with('.') || name == "__pycache__" {
            continue;
        }
        if entry.is_dir() {
            paths.extend(relative_paths(&entry)?.iter().map(|inner| format!("{name}/{inner}")));
        } else {
            paths.push(name.into_owned());
        }
    }
    Ok(paths)
}

pub fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

/// Makes the folders above the file. A file that would not change keeps its time, so nothing that watches it rebuilds.
pub fn write(file: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(file).is_ok_and(|present| present == contents) {
        return Ok(());
    }
    (file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, contents)))
        .with_context(|| format!("cannot write {}", file.display()))
}

/// Makes the folder `to` a copy of `from`, but leaves alone the entries of `to` that are named in `kept`.
pub fn mirror(from: &Path, to: &Path, kept: &[&str]) -> Result<()> {
    let wanted = relative_paths(from)?;
    wanted.iter().try_for_each(|path| write(&to.join(path), &read(&from.join(path))?))?;
    let is_kept = |path: &str| path.split('/').next().is_some_and(|top| kept.contains(&top));
    for stale in relative_paths(to)?.iter().filter(|path| !wanted.contains(path) && !is_kept(path)) {
        let stale = to.join(stale);
        fs::remove_file(&stale).with_context(|| format!("cannot remove {}", stale.display()))?;
    }
    Ok(())
}
