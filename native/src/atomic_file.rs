//! Saves a file so that it holds either all of the new contents or what it held before.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

pub struct AtomicFile {
    /// Absolute, because a notebook runs in its own folder.
    path: PathBuf,
}

impl AtomicFile {
    /// Checks that `path` can be written, so that a slip is found before a long run and not after it.
    pub fn prepare(path: &Path) -> Result<Self> {
        let check = || {
            // Through a link, the file that it points to is the one to replace.
            let path = if path.exists() { path.canonicalize()? } else { std::path::absolute(path)? };
            ensure!(path.is_file() || !path.exists(), "it is not a regular file");
            // A rename would replace a read-only file without complaint.
            ensure!(!path.metadata().is_ok_and(|file| file.permissions().readonly()), "it is read-only");
            ensure!(path.parent().is_some_and(Path::is_dir), "its folder does not exist");
            ensure!(!path.as_os_str().to_string_lossy().ends_with(std::path::is_separator), "it names a folder");
            let file = Self { path };
            file.temporary()?;
            Ok(file)
        };
        check().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn save(&self, contents: &[u8]) -> Result<()> {
        let write = || -> Result<()> {
            let mut temporary = self.temporary()?;
            temporary.write_all(contents)?;
            if let Ok(existing) = fs::metadata(&self.path) {
                temporary.as_file().set_permissions(existing.permissions())?;
            }
            temporary.as_file().sync_all()?;
            temporary.persist(&self.path)?;
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// A new file beside the destination, with an ordinary file's permissions rather than a temporary one's.
    fn temporary(&self) -> Result<NamedTempFile> {
        let folder = self.path.parent().context("it has no folder")?;
        Ok(tempfile::Builder::new().prefix(".gradbook-").make_in(folder, |path| fs::File::create_new(path))?)
    }
}
