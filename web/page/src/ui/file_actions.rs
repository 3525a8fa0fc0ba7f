//! What the user can do with files: make, rename, delete, upload, download, share and look into them.

use super::app::App;
use super::browser::{self, FileChange};
use super::saving::{holding_saves, refresh};
use super::view::{self, dialog};
use super::{Result, address, cannot, dom, opening, with};
use crate::files::{path, size_text};
use js_sys::{Array, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

/// Longer links are cut short by many chat and mail programs.
const LONGEST_LINK: usize = 16_000;
const PREVIEW_BYTES: i32 = 50_000;

/// The file as the user sees it: an open notebook may be ahead of what is stored.
pub async fn content(path: &str) -> Result<Blob> {
    match with(|app| app.documents_mut().find(|document| document.path == path).map(|document| document.file_content()))
    {
        Some(blob) => blob,
        None => Ok(opening::read(path).await.map_err(cannot(&format!("read {path}")))?.0),
    }
}

/// Asks for a name in `folder` until it is one that is free. None if the user gives up or leaves it as it was.
async fn ask_name(title: &str, folder: &str, old: &str) -> Result<Option<String>> {
    let mut typed = old.to_owned();
    let mut complaint = String::new();
    loop {
        let Some(answer) = dialog::ask(title, "Name", &typed, &complaint).await? else { return Ok(None) };
        typed = answer;
        let named =
            path::from_typed(folder, &typed).map(|path| match path::is_notebook(old) && !path::is_notebook(&path) {
                true => format!("{path}.ipynb"),
                false => path,
            });
        let is_under_file = |app: &App, path: &str| {
            let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
            folders.any(|folder| app.listing.contains(folder) && !app.listing.is_folder(folder))
        };
        complaint = match named {
            Ok(path) if path == path::join(folder, old) => return Ok(None),
            Ok(path) if with(|app| app.is_taken(&path)) => format!("{path} already exists."),
            Ok(path) if with(|app| is_under_file(app, &path)) => format!("{} is not a folder.", path::folder(&path)),
            Ok(path) => return Ok(Some(path)),
            Err(reason) => reason,
        };
    }
}

pub async fn new_folder() -> Result {
    let (store, folder) = with(|app| (app.store.clone(), app.folder.clone()));
    let Some(path) = ask_name("New folder", &folder, "").await? else { return Ok(()) };
    store.change(&path, FileChange::MakeFolder).await.map_err(cannot("make the folder"))?;
    refresh().await
}

pub async fn rename(from: String) -> Result {
    let Some(to) = ask_name("Rename", path::folder(&from), path::name(&from)).await? else { return Ok(()) };
    if path::is_within(&to, &from) {
        return Err("A folder cannot move into itself.".into());
    }
    holding_saves(async {
        let (store, is_stored) = with(|app| (app.store.clone(), app.listing.contains(&from)));
        if is_stored {
            store.rename(&from, &to).await.map_err(cannot(&format!("rename {from}")))?;
        }
        with(|app| {
            for document in app.documents_mut().filter(|document| path::is_within(&document.path, &from)) {
                document.move_to(format!("{to}{}", &document.path[from.len()..]));
                document.saving.is_forced |= document.saving.version.is_none();
            }
            address::replace(&app.address()?)
        })
    })
    .await
}

pub async fn duplicate(path: String) -> Result {
    let blob = content(&path).await?;
    let (store, copy) = with(|app| (app.store.clone(), path::unused(&path, |path| app.is_taken(path))));
    store.write(&copy, &blob, None, None).await.map_err(cannot(&format!("copy {path}")))?;
    refresh().await?;
    if path::is_notebook(&copy) { opening::open(copy, address::push).await } else { Ok(()) }
}

pub async fn delete(path: String) -> Result {
    let (store, is_folder, is_from_site) =
        with(|app| (app.store.clone(), app.listing.is_folder(&path), app.listing.is_from_site(&path)));
    let what = match (is_from_site, is_folder) {
        (true, _) => format!("Your changes to {path}"),
        (false, true) => format!("{path} and all that it holds"),
        (false, false) => path.clone(),
    };
    if !dialog::confirm("Delete?", &format!("{what} will be deleted for good."), "Delete").await? {
        return Ok(());
    }
    holding_saves(async {
        store.change(&path, FileChange::Remove).await.map_err(cannot(&format!("delete {path}")))?;
        with(|app| {
            if path::is_within(&app.document.path, &path) {
                app.show_another()?;
            }
            for mut gone in app.background.extract_if(.., |left| path::is_within(&left.path, &path)) {
                browser::store_draft(&gone.path, None);
                gone.shut_down();
            }
            Ok(())
        })
    })
    .await
}

/// Stores files that were picked or dropped in the folder that the file browser shows.
pub async fn upload(files: Promise) -> Result {
    let (store, folder) = with(|app| (app.store.clone(), app.folder.clone()));
    let pairs = JsFuture::from(files).await.map_err(cannot("read the files"))?.unchecked_into::<Array>();
    let named = |pair: Array| (path::join(&folder, &browser::text(pair.get(0))), pair.get(1).unchecked_into::<Blob>());
    let mut files: Vec<(String, Blob)> = pairs.iter().map(|pair| named(pair.unchecked_into())).collect();
    refresh().await?;
    let taken: Vec<&str> =
        with(|app| files.iter().map(|(path, _)| &**path).filter(|path| app.is_taken(path)).collect());
    let replaces = match taken.as_slice() {
        [] => false,
        [first, others @ ..] => {
            let more = if others.is_empty() { "exists".into() } else { format!("and {} more exist", others.len()) };
            let buttons = [("Keep both", "primary"), ("Replace", "danger")];
            let Some(choice) = dialog::choose("Replace?", &format!("{first} {more} already."), &buttons).await? else {
                return Ok(());
            };
            choice == 1
        }
    };
    holding_saves(async {
        let mut names: Vec<String> = files.iter().map(|(path, _)| path.clone()).collect();
        for (path, blob) in &mut files {
            with(|app| {
                if app.is_taken(path) && (!replaces || app.listing.is_folder(path)) {
                    *path = path::unused(path, |other| app.is_taken(other) || names.iter().any(|name| name == other));
                    names.push(path.clone());
                }
            });
            store.change(path, FileChange::Write(blob)).await.map_err(cannot(&format!("store {path}")))?;
            if with(|app| app.documents().any(|document| document.path == *path)) {
                opening::reload(path.clone()).await?;
            }
        }
        Ok(())
    })
    .await?;
    match files.as_slice() {
        [] => Ok(()),
        [(path, _)] if path::is_notebook(path) => opening::open(path.clone(), address::push).await,
        [(path, _)] => with(|app| app.remark(&format!("Added {path}."), &[])),
        _ => with(|app| app.remark(&format!("Added {} files.", files.len()), &[])),
    }
}

pub async fn download(path: String) -> Result {
    browser::download(path::name(&path), &content(&path).await?);
    Ok(())
}

pub async fn export() -> Result {
    let (store, unsaved) = with(|app| {
        let store = app.store.clone();
        let unsaved = app.documents_mut().filter(|document| document.has_unsaved_changes());
        let pairs =
            unsaved.map(|document| Ok(Array::of2(&document.path.as_str().into(), &document.file_content()?.into())));
        (store, pairs.collect::<Result<Array>>())
    });
    let archive = browser::zip_all(&store, unsaved?).await.map_err(cannot("export your files"))?;
    browser::download("gradbook.zip", archive.unchecked_ref());
    Ok(())
}

pub async fn share() -> Result {
    let (name, text) = with(|app| (path::name(&app.document.path).to_owned(), app.document.notebook().to_link_text()));
    let packed = browser::text(browser::pack(&text).await?);
    let link = address::sharing(&format!("{}/{packed}", js_sys::encode_uri_component(&name)))?;
    if link.len() > LONGEST_LINK {
        let sizes = format!("{} characters, and the most is {LONGEST_LINK}", link.len());
        return Err(format!("This notebook is too large for a link: it needs {sizes}. Download it instead.").into());
    }
    if dialog::show_link(&link).await? {
        let is_copied = browser::copy_text(&link).await.is_truthy();
        let text = if is_copied { "The link was copied." } else { "The browser would not copy the link." };
        with(|app| app.remark(text, &[]))?;
    }
    Ok(())
}

/// Opens a folder or a notebook, or shows the start of any other file. `target` may name a heading after a hash.
pub async fn visit(target: String) -> Result {
    let (is_known, is_folder) =
        with(|app| (app.is_taken(&target), target.is_empty() || app.listing.is_folder(&target)));
    if is_folder {
        with(|app| app.folder = target);
        return refresh().await;
    }
    let (path, heading) = target.split_at(target.rfind('#').filter(|_| !is_known).unwrap_or(target.len()));
    if path::is_notebook(path) {
        opening::open(path.into(), address::push).await?;
        return with(|app| view::reveal_anchor(app, heading));
    }
    let blob = content(path).await?;
    let body = dom::create("div", "preview")?;
    if let Some(media_type) = path::picture_type(path) {
        let picture = dom::add(&body, "img", "", "")?;
        picture.set_attribute("alt", path::name(path))?;
        picture.set_attribute("src", &browser::text(browser::data_url(&blob, media_type).await?))?;
    } else {
        let start = browser::bytes(&blob.slice_with_i32_and_i32(0, PREVIEW_BYTES)?).await?;
        if !start.contains(&0) {
            let more = if blob.size() > f64::from(PREVIEW_BYTES) { "…" } else { "" };
            dom::add(&body, "pre", "", &(String::from_utf8_lossy(&start) + more))?.set_attribute("tabindex", "0")?;
        }
    }
    dom::add(&body, "p", "muted", &size_text(blob.size() as u64))?;
    if dialog::show(path::name(path), &body, &[("Download", "")], "Close").await?.is_some() {
        browser::download(path::name(path), &blob);
    }
    Ok(())
}
