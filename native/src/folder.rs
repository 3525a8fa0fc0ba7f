//! A folder whose files are named by relative paths from outside the program, and which no such path can leave.

use std::collections::VecDeque;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

/// Made by tools, and often huge.
const UNLISTED: [&str; 2] = ["__pycache__", "node_modules"];

pub struct Folder {
    /// Canonical.
    root: PathBuf,
}

pub struct Entry {
    /// From the root, with `/` between its parts.
    pub path: String,
    pub metadata: Metadata,
}

#[derive(Default)]
pub struct Listing {
    /// Shallow ones first.
    pub entries: Vec<Entry>,
    /// What could not be listed, and why.
    pub skipped: Vec<(String, io::Error)>,
    pub truncated: bool,
}

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        let root = path.canonicalize()?;
        if root.is_dir() { Ok(Self { root }) } else { Err(ErrorKind::NotADirectory.into()) }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or(self.root.as_os_str()).to_string_lossy().into_owned()
    }

    /// Where `relative` is, or would be once made. Links may be passed only if they stay inside the folder.
    pub fn resolve(&self, relative: &str) -> io::Result<PathBuf> {
        let outside = || io::Error::new(ErrorKind::PermissionDenied, "it leads outside the folder");
        let is_name = |part: &str| Path::new(part).components().eq([Component::Normal(part.as_ref())]);
        if !relative.split('/').all(is_name) {
            return Err(outside());
        }
        let path = self.root.join(relative);
        let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok());
        match existing.and_then(|existing| existing.canonicalize().ok()) {
            Some(real) if real.starts_with(&self.root) => Ok(path),
            _ => Err(outside()),
        }
    }

    /// Regular files and folders, without hidden ones, up to `limit` of them.
    pub fn list(&self, limit: usize) -> Listing {
        let mut listing = Listing::default();
        let mut folders = VecDeque::from([String::new()]);
        while let Some(prefix) = folders.pop_front() {
            let names = fs::read_dir(self.root.join(&prefix))
                .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>());
            let mut names = names.unwrap_or_else(|error| {
                listing.skipped.push((prefix.clone(), error));
                Vec::new()
            });
            names.sort();
            for name in names.iter().map(|name| name.to_string_lossy()).filter(|name| is_listed(name)) {
                if listing.entries.len() == limit {
                    return Listing { truncated: true, ..listing };
                }
                let path = format!("{prefix}{name}");
                match self.examine(&path) {
                    Ok(metadata) => {
                        if metadata.is_dir() {
                            folders.push_back(format!("{path}/"));
                        }
                        listing.entries.push(Entry { path, metadata });
                    }
                    Err(error) => listing.skipped.push((path, error)),
                }
            }
        }
        listing
    }

    fn examine(&self, relative: &str) -> io::Result<Metadata> {
        let path = self.root.join(relative);
        let mut metadata = path.symlink_metadata()?;
        if metadata.is_symlink() {
            let real = self.resolve(relative)?.canonicalize()?;
            if path.ancestors().skip(1).any(|above| above.canonicalize().is_ok_and(|above| above == real)) {
                return Err(io::Error::other("it links to a folder that holds it"));
            }
            metadata = real.metadata()?;
        }
        if metadata.is_file() || metadata.is_dir() {
            Ok(metadata)
        } else {
            Err(io::Error::other("it is not a regular file"))
        }
    }
}

pub fn is_listed(name: &str) -> bool {
    !name.starts_with('.') && !UNLISTED.contains(&name)
}

/// An HTTP entity tag that changes whenever the file does.
pub fn version(metadata: &Metadata) -> String {
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    // Two saves within one tick of the file system's clock still differ, because each makes a new file.
    #[cfg(unix)]
    let identity = std::os::unix::fs::MetadataExt::ino(metadata);
    #[cfg(not(unix))]
    let identity = 0;
    format!("\"{:x}-{:x}-{identity:x}\"", modified.as_nanos(), metadata.len())
}
