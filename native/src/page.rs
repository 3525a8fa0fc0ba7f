//! The notebook page's files: those that build.rs embedded, or those in the folder that `GRADBOOK_PAGE` names.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::folder::{self, Folder};

static EMBEDDED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/page.rs"));

pub enum Page {
    Embedded,
    OnDisk(Folder),
}

impl Page {
    pub fn find() -> Result<Self> {
        let Some(path) = env::var_os("GRADBOOK_PAGE").filter(|path| !path.is_empty()) else {
            ensure!(
                !EMBEDDED.is_empty(),
                "this binary was built without the notebook page. In a clone of gradbook, `cargo xtask dist` builds \
                 target/release/gradbook with it, and a dist/ folder that this binary can use: set GRADBOOK_PAGE to its path"
            );
            return Ok(Self::Embedded);
        };
        let path = Path::new(&path);
        let failure = || format!("GRADBOOK_PAGE is {}, which is not the dist/ of `cargo xtask dist`", path.display());
        ensure!(path.join("index.html").is_file(), failure());
        Ok(Self::OnDisk(Folder::open(path).with_context(failure)?))
    }

    pub fn paths(&self) -> Vec<String> {
        let mut paths: Vec<String> = match self {
            Self::Embedded => EMBEDDED.iter().map(|&(path, _)| path.into()).collect(),
            Self::OnDisk(folder) => {
                let entries = folder.list(usize::MAX).entries.into_iter();
                entries.filter(|entry| entry.metadata.is_file()).map(|entry| entry.path).collect()
            }
        };
        paths.retain(|path| !is_content(path));
        paths
    }

    pub fn read(&self, path: &str) -> io::Result<Cow<'static, [u8]>> {
        match self {
            _ if is_content(path) => Err(ErrorKind::NotFound.into()),
            Self::Embedded => {
                let found = EMBEDDED.iter().find(|(embedded, _)| *embedded == path);
                found.map(|&(_, bytes)| bytes.into()).ok_or(ErrorKind::NotFound.into())
            }
            Self::OnDisk(folder) => Ok(fs::read(folder.resolve(path)?)?.into()),
        }
    }

    pub fn version(&self, path: &str) -> io::Result<String> {
        let file = match self {
            Self::Embedded => env::current_exe()?,
            Self::OnDisk(folder) => folder.resolve(path)?,
        };
        Ok(folder::version(&file.metadata()?))
    }
}

/// A built site comes with gradbook's examples, whose place the user's own files take.
fn is_content(path: &str) -> bool {
    path == "site.json" || path.starts_with("files/")
}
