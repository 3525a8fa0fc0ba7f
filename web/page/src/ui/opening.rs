//! Opens notebooks: the user's, the site's, one at a URL, or one in a link. Opening runs nothing and stores nothing.

use super::app::{App, Focus};
use super::browser::{self, BrowserStore, FileChange, ServerStore, Store, Stored};
use super::document::{Document, Import};
use super::saving::{self, Saving};
use super::view::{self, dialog};
use super::{APP, Result, address, cannot, dom, file_actions, preferences, spawn, with};
use crate::files::{Listing, Site, path};
use crate::kernel::settings::Place;
use crate::notebook::Notebook;
use crate::notebook::editing::Editing;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Url};

const UNTITLED: &str = "Untitled.ipynb";

/// Makes the app, and opens what the address asks for.
pub async fn first() -> Result {
    let (site, mut faults) = match read_site().await {
        Ok(site) => (site, Vec::new()),
        Err(error) => (Site::default(), vec![cannot("read site.json")(error)]),
    };
    site.folder.as_deref().into_iter().for_each(browser::keep_drafts_for);
    let on_change = Closure::<dyn Fn()>::new(|| _ = spawn(saving::refresh())).into_js_value();
    let store: Store = if site.native { ServerStore::new().into() } else { BrowserStore::new(&on_change).into() };
    APP.set(Some(App::new(store, Listing { site, own: Vec::new() })?));
    faults.extend(saving::refresh().await.err());
    if let Err(error) = follow_address().await {
        faults.push(error);
        // The address stays, so that a reload tries again.
        with(|app| app.show_blank(""))?;
    }
    with(|app| faults.first().inspect(|fault| app.complain(fault)));
    Ok(())
}

async fn read_site() -> Result<Site> {
    let Some(blob) = browser::present(browser::fetch_blob("site.json").await?) else { return Ok(Site::default()) };
    browser::from_json(String::from_utf8_lossy(&browser::bytes(&blob).await?).trim_start_matches('\u{feff}'))
}

pub async fn follow_address() -> Result {
    let href = address::current()?.href();
    if let Some(path) = with(|app| Some(app.documents().find(|open| open.is_imported_at(&href))?.path.clone())) {
        return open(path, address::replace).await;
    }
    if let Some(packed) = address::shared()? {
        let (name, packed) = packed.rsplit_once('/').unwrap_or(("Shared", &packed));
        let content = async { Ok(browser::unpack(packed).await?.unchecked_into()) };
        let import = Import { address: href, base: None };
        return import_from(&address::decode(name), content, import).await.map_err(cannot("open the shared notebook"));
    }
    let wanted = match (address::parameter("path")?, address::parameter("notebook")?) {
        (Some(path), _) => Some(path),
        (None, Some(path)) if with(|app| app.listing.contains(&path)) => Some(path),
        (None, Some(url)) => return open_url(&url, href).await.map_err(cannot(&format!("open {url}"))),
        (None, None) => with(|app| app.usual_start()),
    };
    match wanted {
        Some(wanted) => {
            let path = path::resolve("", &wanted).ok_or_else(|| format!("{wanted} is outside the top folder."))?;
            let heading = address::current()?.hash();
            open(path, address::replace).await?;
            with(|app| view::reveal_anchor(app, &heading))
        }
        None => with(|app| app.show_blank("")),
    }
}

async fn open_url(url: &str, href: String) -> Result {
    let url = Url::new_with_base(url, &href)?;
    if !["http:", "https:"].contains(&url.protocol().as_str()) {
        return Err("the address must begin with http or https".into());
    }
    // GitHub's page about a file is not the file.
    if url.host() == "github.com" && url.pathname().split('/').nth(3) == Some("blob") {
        url.set_host("raw.githubusercontent.com");
        url.set_pathname(&url.pathname().replacen("/blob/", "/", 1));
    }
    let content = async { browser::present(browser::fetch_blob(&url.href()).await?).ok_or(NOT_FOUND.into()) };
    import_from(&address::decode(&url.pathname()), content, Import { address: href, base: Some(url.href()) }).await
}

const NOT_FOUND: &str = "there is no such file";

async fn import_from(name: &str, content: impl Future<Output = Result<Blob>>, import: Import) -> Result {
    let notebook = Notebook::parse(&browser::bytes(&content.await?).await?)?;
    let name = path::from_typed("", path::name(name)).unwrap_or_else(|_| UNTITLED.into());
    let name = if path::is_notebook(&name) { name } else { format!("{name}.ipynb") };
    with(|app| {
        let saving = Saving::new(&notebook, None, None);
        let mut document = Document::new(path::unused(&name, |path| app.is_taken(path)), notebook, saving);
        document.import = Some(import);
        app.show(document)
    })
}

/// A file's content, version and origin: the user's if there is one, and else the site's.
pub async fn read(path: &str) -> Result<(Blob, Option<String>, Option<String>)> {
    let (store, digest) = with(|app| (app.store.clone(), app.listing.site.file(path).map(|file| file.sha256.clone())));
    match store.read(path).await.map(browser::present::<Stored>) {
        Ok(Some(stored)) => Ok((stored.blob(), Some(stored.version()), stored.origin())),
        // Where a browser refuses storage, the site can still be read.
        _ if digest.is_some() => {
            let blob = browser::present(browser::fetch_blob(&browser::site_url(path)).await?).ok_or(NOT_FOUND)?;
            Ok((blob, None, digest))
        }
        Ok(None) => Err(NOT_FOUND.into()),
        Err(error) => Err(error),
    }
}

/// A notebook that could never be saved lives on in its draft, and `may_be_draft` lets that stand for the file.
async fn load(path: &str, may_be_draft: bool) -> Result<(Notebook, Saving)> {
    let loaded = async {
        let (blob, version, origin) = match read(path).await {
            Err(error) if may_be_draft && error == NOT_FOUND && browser::take_draft(path).is_some() => {
                (Blob::new()?, None, None)
            }
            other => other?,
        };
        let notebook = Notebook::parse(&browser::bytes(&blob).await?)?;
        let saving = Saving::new(&notebook, version, origin);
        Ok((notebook, saving))
    };
    loaded.await.map_err(cannot(&format!("open {path}")))
}

/// `record` puts the notebook's address in the browser's history.
pub async fn open(path: String, record: fn(&str) -> Result) -> Result {
    let (turn, is_open) = with(|app| {
        app.openings += 1;
        (app.openings, app.documents().any(|document| document.path == path))
    });
    let loaded = if is_open { None } else { Some(load(&path, true).await?) };
    with(|app| {
        if app.openings != turn || app.document.path == path {
            app.clear_the_way();
            return Ok(());
        }
        let document = match (app.background.iter().position(|left| left.path == path), loaded) {
            (Some(index), _) => app.background.remove(index),
            (None, Some((notebook, saving))) => Document::new(path, notebook, saving),
            (None, None) => return Ok(()),
        };
        app.show(document)?;
        record(&app.address()?)
    })
}

/// Drops what an open notebook shows, for what its file holds now. The kernel stays.
pub async fn reload(path: String) -> Result {
    let (notebook, saving) = load(&path, false).await?;
    with(|app| {
        if let Some(document) = app.documents_mut().find(|document| document.path == path) {
            (document.editing, document.saving) = (Editing::new(notebook), saving);
        }
        app.focus = Some(Focus::Cell);
    });
    Ok(())
}

/// Goes back to the site's copy of the current notebook. The user's is deleted, or with `keep_own` renamed.
pub async fn take_site_copy(keep_own: bool) -> Result {
    let (store, path) = with(|app| (app.store.clone(), app.document.path.clone()));
    let warning =
        format!("Your changes to {} will be lost. Its copy from the site takes their place.", path::name(&path));
    if !keep_own && !dialog::confirm("Use the site's copy?", &warning, "Discard my changes").await? {
        return Ok(());
    }
    // The user's copy must not go unless the site's can be had.
    let fetched = browser::fetch_blob(&browser::site_url(&path)).await.map(browser::present::<Blob>);
    fetched.and_then(|blob| blob.ok_or(NOT_FOUND.into())).map_err(cannot("fetch the site's copy"))?;
    saving::holding_saves(async {
        if keep_own {
            let blob = file_actions::content(&path).await?;
            let copy = with(|app| path::unused(&path, |path| app.is_taken(path)));
            store.write(&copy, &blob, None, None).await.map_err(cannot("keep your copy"))?;
            with(|app| app.remark(&format!("Your version is now {}.", path::name(&copy)), &[]))?;
        }
        store.change(&path, FileChange::Remove).await?;
        reload(path.clone()).await
    })
    .await
}

impl Document {
    fn is_imported_at(&self, href: &str) -> bool {
        self.import.as_ref().is_some_and(|import| import.address == href)
    }
}

impl App {
    /// With nothing in the address: the site's first page, or where the user left off, or any notebook.
    fn usual_start(&self) -> Option<String> {
        let last = preferences::get::<String>("last").filter(|path| self.listing.contains(path));
        self.listing.site.start.clone().or(last).or_else(|| self.listing.first_notebook().map(String::from))
    }

    /// The address at which the current notebook opens again.
    pub fn address(&self) -> Result<String> {
        match &self.document.import {
            Some(import) if self.document.saving.version.is_none() => Ok(import.address.clone()),
            _ => address::opening("path", &self.document.path),
        }
    }

    pub fn show(&mut self, document: Document) -> Result {
        let left = std::mem::replace(&mut self.document, document);
        self.background.push(left);
        self.folder = path::folder(&self.document.path).into();
        self.focus = Some(Focus::Cell);
        self.clear_the_way();
        preferences::set("last", &self.document.path);
        if self.document.connection.is_none() {
            let is_native = self.listing.site.native;
            self.document.place = if is_native { preferences::place(&self.document.path) } else { Place::Browser };
            self.connect();
        }
        dom::by_id("notebook")?.set_scroll_top(0);
        Ok(())
    }

    fn show_blank(&mut self, folder: &str) -> Result {
        self.show(Document::blank(path::unused(&path::join(folder, UNTITLED), |path| self.is_taken(path))))
    }

    pub fn new_notebook(&mut self) -> Result {
        self.show_blank(&self.folder.clone())?;
        self.document.saving.is_forced = true;
        self.focus = Some(Focus::Editor(None));
        address::push(&self.address()?)
    }

    /// After the current notebook was deleted.
    pub fn show_another(&mut self) -> Result {
        let folder = self.folder.clone();
        self.show_blank("")?;
        self.folder = folder;
        let bare = address::current()?;
        bare.search_params().delete("path");
        address::replace(&bare.href())
    }
}
