//! The files that the page shows: the user's own, over those that the site serves.

pub mod path;

use crate::kernel::settings::Settings;
use serde::Deserialize;
use std::collections::BTreeMap;

/// How much of a site's files is fetched ahead for use offline.
const OFFLINE_BUDGET_BYTES: u64 = 20_000_000;

/// `site.json`.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Site {
    pub title: Option<String>,
    /// Whether `gradbook notebook` serves the page.
    pub native: bool,
    /// The folder that it serves.
    pub folder: Option<String>,
    /// The notebook to open first.
    pub start: Option<String>,
    pub files: Vec<SiteFile>,
    device: Option<String>,
    gpus: Option<u32>,
}

#[derive(Deserialize)]
pub struct SiteFile {
    pub path: String,
    pub size: u64,
    pub sha256: String,
    pub title: Option<String>,
}

impl Site {
    pub fn settings(&self) -> Settings {
        Settings { device: self.device.clone(), gpus: self.gpus }
    }

    pub fn file(&self, path: &str) -> Option<&SiteFile> {
        self.files.iter().find(|file| file.path == path)
    }

    pub fn notebooks(&self) -> impl Iterator<Item = &SiteFile> {
        self.files.iter().filter(|file| path::is_notebook(&file.path))
    }

    /// The open notebook, then as many other notebooks and pictures as fit. Data waits until it is used.
    pub fn worth_keeping_offline(&self, open: &str) -> Vec<String> {
        let pictures = self.files.iter().filter(|file| path::picture_type(&file.path).is_some());
        let mut spent = 0u64;
        let others = self.notebooks().chain(pictures).filter(|file| file.path != open).take_while(|file| {
            spent = spent.saturating_add(file.size);
            spent <= OFFLINE_BUDGET_BYTES
        });
        self.file(open).into_iter().chain(others).map(|file| file.path.clone()).collect()
    }
}

/// One of the user's files or folders.
#[derive(Deserialize)]
pub struct Entry {
    pub path: String,
    pub folder: bool,
    pub size: Option<u64>,
    pub version: Option<String>,
}

/// A line of the file browser.
#[derive(PartialEq, Debug)]
pub struct Row {
    pub path: String,
    /// None for a folder.
    pub size: Option<u64>,
}

#[derive(Default)]
pub struct Listing {
    pub site: Site,
    pub own: Vec<Entry>,
}

impl Listing {
    /// Every path with its size, the site's first.
    fn all(&self) -> impl Iterator<Item = (&str, Option<u64>)> {
        let own = self.own.iter().map(|entry| (entry.path.as_str(), entry.size.filter(|_| !entry.folder)));
        self.site.files.iter().map(|file| (file.path.as_str(), Some(file.size))).chain(own)
    }

    pub fn contains(&self, path: &str) -> bool {
        self.all().any(|(known, _)| path::is_within(known, path))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.all().any(|(known, size)| path::is_within(known, path) && (known != path || size.is_none()))
    }

    /// Whether the site serves this file, or something in this folder.
    pub fn is_from_site(&self, path: &str) -> bool {
        self.site.files.iter().any(|file| path::is_within(&file.path, path))
    }

    pub fn has_own(&self, path: &str) -> bool {
        self.own.iter().any(|entry| path::is_within(&entry.path, path))
    }

    pub fn own_version(&self, path: &str) -> Option<&str> {
        self.own.iter().find(|entry| entry.path == path)?.version.as_deref()
    }

    /// The notebook nearest to the top.
    pub fn first_notebook(&self) -> Option<&str> {
        let is_shown = |path: &&str| path::is_notebook(path) && !path.split('/').any(|part| part.starts_with('.'));
        let files = self.all().filter_map(|(path, size)| size.map(|_| path));
        files.filter(is_shown).min_by_key(|path| path.matches('/').count())
    }

    /// What a folder holds, folders first and without hidden names.
    pub fn rows(&self, folder: &str) -> Vec<Row> {
        let mut rows = BTreeMap::new();
        for (known, size) in self.all() {
            let Some(rest) = path::below(known, folder) else { continue };
            let (name, size) = rest.split_once('/').map_or((rest, size), |(name, _)| (name, None));
            if !name.starts_with('.') {
                rows.insert((size.is_some(), name.to_lowercase(), name), Row { path: path::join(folder, name), size });
            }
        }
        rows.into_values().collect()
    }
}

pub fn size_text(bytes: u64) -> String {
    let mut amount = bytes as f64;
    let mut units = ["B", "KB", "MB", "GB", "TB"].as_slice();
    while amount >= 999.5 && units.len() > 1 {
        (amount, units) = (amount / 1000.0, &units[1..]);
    }
    format!("{amount:.*} {}", usize::from(amount < 9.95 && bytes >= 1000), units[0])
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{from_value, json};

    #[test]
    fn the_users_files_lie_over_the_sites() {
        let site = ["b.ipynb", "part/one.ipynb"].map(|path| json!({"path": path, "size": 1, "sha256": ""}));
        let own =
            ["b.ipynb", "A.csv", ".mxnet/x", "partial"].map(|path| json!({"path": path, "folder": false, "size": 2}));
        let listing =
            Listing { site: from_value(json!({"files": site})).unwrap(), own: from_value(json!(own)).unwrap() };
        let rows =
            |folder| listing.rows(folder).iter().map(|row| format!("{} {:?}", row.path, row.size)).collect::<Vec<_>>();
        assert_eq!(rows(""), ["part None", "A.csv Some(2)", "b.ipynb Some(2)", "partial Some(2)"]);
        assert_eq!(rows("part"), ["part/one.ipynb Some(1)"]);
        assert!(listing.is_folder("part") && !listing.is_folder("partial") && !listing.contains("par"));
    }

    #[test]
    fn sizes_have_two_or_three_digits() {
        assert_eq!([0, 999, 1500, 999_999, 20_400_000].map(size_text), ["0 B", "999 B", "1.5 KB", "1.0 MB", "20 MB"]);
    }
}
