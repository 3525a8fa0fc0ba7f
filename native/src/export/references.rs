//! Finds the files that one notebook needs. Its folder may be the user's home, which must not be published whole.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gradbook_python::is_notebook;

use super::{Sources, read_notebook, skip, whole_folder};
use crate::folder::is_listed;

/// The notebook, what it names, and what those notebooks and modules name in turn. `notebook` is canonical.
pub fn with_notebook(notebook: &Path) -> Result<Sources> {
    ensure!(is_notebook(notebook), "it is neither a folder nor a notebook");
    read_notebook(notebook)?;
    let home = notebook.parent().context("it has no folder")?;
    let mut found = BTreeSet::new();
    let mut unread = vec![notebook.to_owned()];
    while let Some(file) = unread.pop() {
        if !found.insert(file.clone()) {
            continue;
        }
        // A module's paths start from the folder of the notebook that runs it.
        let folder = file.parent().filter(|_| is_notebook(&file)).unwrap_or(home);
        for named in names_in(&file).iter().filter_map(|name| locate(folder, name)) {
            if named.is_dir() {
                unread.extend(whole_folder(&named)?.into_iter().map(|(path, _)| named.join(path)));
            } else if named.is_file() {
                unread.push(named);
            }
        }
    }
    // Links such as `../img/plot.png` put the top of the site above the notebook.
    let top = home.ancestors().find(|top| found.iter().all(|file| file.starts_with(top))).unwrap_or(home);
    let on_site = |file: &PathBuf| {
        Some(file.strip_prefix(top).ok()?.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>()?.join("/"))
    };
    let placed = found.into_iter().filter_map(|file| {
        let path = on_site(&file);
        if path.is_none() {
            skip(&file.to_string_lossy(), &"its name is not Unicode");
        }
        Some((path?, file))
    });
    Ok(placed.collect())
}

/// Whatever in a notebook or module could be a file's name. Most of it is not.
fn names_in(file: &Path) -> Vec<String> {
    if file.extension().is_some_and(|extension| extension == "py") {
        return names_in_code(&fs::read_to_string(file).unwrap_or_default());
    }
    let Some(Ok(notebook)) = is_notebook(file).then(|| read_notebook(file)) else { return Vec::new() };
    notebook
        .sources()
        .flat_map(|(kind, text)| if kind == "code" { names_in_code(&text) } else { links_in(&text) })
        .collect()
}

/// Strings, and the modules that are imported.
fn names_in_code(code: &str) -> Vec<String> {
    let mut names = Vec::new();
    for line in code.lines() {
        for quote in ['"', '\''] {
            names.extend(line.split(quote).skip(1).step_by(2).map(String::from));
        }
        let modules = match line.trim().split_once(' ') {
            Some(("import", list)) => list.split(',').collect(),
            Some(("from", rest)) => vec![rest],
            _ => Vec::new(),
        };
        let packages = modules.into_iter().filter_map(|module| module.trim().split([' ', '.']).next());
        names.extend(packages.flat_map(|package| [format!("{package}.py"), package.into()]));
    }
    names
}

/// The targets of Markdown's links and images, inline or by reference, and of HTML's.
fn links_in(text: &str) -> Vec<String> {
    let starts = ["](", "]: ", "src=", "href="].into_iter().flat_map(|opening| text.split(opening).skip(1));
    let targets = starts.filter_map(|rest| match rest.strip_prefix(['<', '"', '\'']) {
        Some(enclosed) => enclosed.split(['>', '"', '\'', '#', '?']).next(),
        None => rest.split([')', '>', ' ', '\r', '\n', '#', '?']).next(),
    });
    targets.map(|target| percent_encoding::percent_decode_str(target).decode_utf8_lossy().into_owned()).collect()
}

/// Where a relative name leads, unless that is hidden, or is `folder` or one above it.
fn locate(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for component in Path::new(name).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(path.pop()),
            Component::Normal(part) if is_listed(part.to_str()?) => path.push(part),
            _ => return None,
        }
    }
    (!folder.starts_with(&path)).then_some(path)
}
