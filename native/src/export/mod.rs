//! `gradbook export`: the page, the user's files and a `site.json` that lists them, as a static site.

mod mirror;
mod references;
mod site_folder;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use gradbook_python::{Notebook, is_notebook};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::arguments::ExportArguments;
use crate::folder::Folder;
use crate::page::Page;
use site_folder::SiteFolder;

/// The files to export, by their paths on the site.
type Sources = Vec<(String, PathBuf)>;

pub fn export(arguments: &ExportArguments) -> Result<()> {
    ensure!(
        arguments.devices.device.as_deref() != Some("cuda"),
        "a site runs in the browser, which has no cuda device"
    );
    let page = Page::find()?;
    let cannot_export = || format!("cannot export {}", arguments.path.display());
    let source = arguments.path.canonicalize().with_context(cannot_export)?;
    let mut site = SiteFolder::check(&arguments.site, &source)?;
    let mut sources = if source.is_dir() { whole_folder(&source) } else { references::with_notebook(&source) }
        .with_context(cannot_export)?;
    sources.retain(|(_, file)| !site.holds(file));
    sources.sort();
    // Before anything is written, so that a slip leaves an earlier export whole.
    sources
        .retain(|(path, file)| !is_notebook(file) || read_notebook(file).map_err(|error| skip(path, &error)).is_ok());
    let notebooks = sources.iter().filter(|(_, file)| is_notebook(file)).count();
    ensure!(notebooks > 0, "{}: it holds no notebook that can be read", cannot_export());
    let recorded = mirror::chosen(arguments, &sources)?;

    for path in page.paths() {
        site.write(&path, &page.read(&path).with_context(|| format!("cannot read the page's {path}"))?)?;
    }
    let mut description = json!(arguments.devices);
    let mut title = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut files = Vec::new();
    for (path, file) in &sources {
        let Ok((bytes, entry)) = load(path, file).map_err(|error| skip(path, &error)) else { continue };
        site.write(&format!("files/{path}"), &bytes)?;
        if *file == source {
            description["start"] = path.as_str().into();
            title = entry["title"].as_str().map_or(title, String::from);
        } else if source.is_file() {
            writeln!(io::stdout(), "Included {path}, which the notebook names.")?;
        }
        files.push(entry);
    }
    let others = files.len().saturating_sub(notebooks);
    description["title"] = arguments.title.clone().unwrap_or(title).into();
    description["files"] = files.into();
    if mirror::is_wanted(arguments) {
        description["mirror"] = mirror::INDEX.into();
    }
    if let Some(url) = &arguments.index_url {
        description["pip"] = json!({"index-url": url});
    }
    site.write("site.json", format!("{description:#}\n").as_bytes())?;
    // Without it, GitHub Pages leaves out every name that starts with an underscore.
    site.write(".nojekyll", b"")?;
    site.finish()?;
    // Last, so that the site is whole if this fails or is interrupted.
    mirror::fill(arguments, &sources, &recorded)?;
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (notebooks, others) = (count(notebooks, "notebook"), count(others, "other file"));
    Ok(writeln!(io::stdout(), "Exported {notebooks} and {others} to {}", arguments.site.display())?)
}

fn skip(path: &str, reason: &dyn std::fmt::Display) {
    crate::warn(format_args!("skipped {path}: {reason}"));
}

fn whole_folder(path: &Path) -> Result<Sources> {
    let folder = Folder::open(path)?;
    let listing = folder.list(usize::MAX);
    listing.skipped.iter().for_each(|(path, reason)| skip(path, reason));
    let files = listing.entries.into_iter().filter(|entry| entry.metadata.is_file());
    Ok(files.map(|entry| (entry.path.clone(), folder.root().join(entry.path))).collect())
}

fn read_notebook(file: &Path) -> Result<Notebook> {
    Notebook::parse(&fs::read(file)?).map_err(|reason| anyhow!(reason))
}

/// A file's bytes on the site, and its entry in `site.json`.
fn load(path: &str, file: &Path) -> Result<(Vec<u8>, Value)> {
    let notebook = is_notebook(file).then(|| read_notebook(file)).transpose()?;
    let bytes = notebook.as_ref().map_or_else(|| fs::read(file), |notebook| Ok(notebook.to_json()))?;
    let mut entry = json!({"path": path, "size": bytes.len(), "sha256": hex::encode(Sha256::digest(&bytes))});
    if let Some(title) = notebook.as_ref().and_then(first_heading) {
        entry["title"] = title.into();
    }
    Ok((bytes, entry))
}

fn first_heading(notebook: &Notebook) -> Option<String> {
    notebook.sources().filter(|(kind, _)| *kind == "markdown").find_map(|(_, text)| {
        // In a fenced block, `#` begins a comment.
        let lines = text.split("```").step_by(2).flat_map(str::lines);
        let mut headings = lines.filter_map(|line| line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' '));
        Some(headings.next()?.trim().to_owned())
    })
}
