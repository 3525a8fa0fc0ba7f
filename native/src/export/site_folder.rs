//! The folder that an export writes. It replaces an earlier export's files, and leaves all others, such as `.git`.

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::folder::Folder;

/// Names what exports have written, as one JSON string a line.
const RECORD: &str = ".gradbook-export";

pub struct SiteFolder {
    root: PathBuf,
    earlier: BTreeSet<String>,
    written: BTreeSet<String>,
}

impl SiteFolder {
    /// Writes nothing yet. `source` is canonical.
    pub fn check(path: &Path, source: &Path) -> Result<Self> {
        let check = || {
            let mut site = Self { root: path.into(), earlier: BTreeSet::new(), written: BTreeSet::new() };
            if !path.exists() {
                return Ok(site);
            }
            site.root = path.canonicalize()?;
            ensure!(!source.starts_with(&site.root), "it holds what is to be exported");
            match fs::read_to_string(site.root.join(RECORD)) {
                Ok(record) => {
                    site.earlier = record.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    let mut names = fs::read_dir(path)?.flatten().map(|entry| entry.file_name());
                    let is_bare = names.all(|name| name == "CNAME" || name.as_encoded_bytes().starts_with(b"."));
                    ensure!(is_bare, "it is not empty, and is not an earlier export");
                }
                Err(error) => Err(error)?,
            }
            Ok(site)
        };
        check().with_context(|| format!("cannot write the site in {}", path.display()))
    }

    /// Whether a canonical path is in the site. A site may lie inside the folder that it is made from.
    pub fn holds(&self, file: &Path) -> bool {
        file.starts_with(&self.root)
    }

    pub fn write(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        let write = || -> Result<()> {
            fs::create_dir_all(&self.root)?;
            let file = Folder::open(&self.root)?.resolve(path)?;
            // Recorded first, so that an export that is cut short can be run again.
            let mut record = fs::File::options().create(true).append(true).open(self.root.join(RECORD))?;
            writeln!(record, "{}", serde_json::json!(path))?;
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            Ok(fs::write(file, bytes)?)
        };
        write().with_context(|| format!("cannot write {}", self.root.join(path).display()))?;
        self.written.insert(path.into());
        Ok(())
    }

    /// Removes what an earlier export wrote and this one did not.
    pub fn finish(self) -> Result<()> {
        let folder = Folder::open(&self.root)?;
        for stale in self.earlier.difference(&self.written).filter_map(|path| folder.resolve(path).ok()) {
            if stale.is_file() {
                fs::remove_file(&stale).with_context(|| format!("cannot remove {}", stale.display()))?;
            }
            // This stops at the first folder that is not empty: at the latest, the site's.
            let _ = stale.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        let record: String = self.written.iter().map(|path| format!("{}\n", serde_json::json!(path))).collect();
        fs::write(self.root.join(RECORD), record).with_context(|| format!("cannot write {RECORD}"))
    }
}
