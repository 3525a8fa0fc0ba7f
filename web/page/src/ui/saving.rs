//! Nothing typed is lost: a draft at every keystroke, a save soon after, and no save over somebody else's.

use super::app::App;
use super::document::{Document, DocumentId};
use super::{Result, address, browser, cannot, dom, spawn, with};
use crate::files::{Entry, path};
use crate::notebook::draft::{Draft, Recovery, Snapshot};
use crate::notebook::{BETWEEN_CELLS, Notebook, Stamp};
use js_sys::Array;
use std::collections::HashMap;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

const DELAY_MS: f64 = 500.0;
/// A large notebook is saved less often.
const BYTES_PER_EXTRA_MS: f64 = 10_000.0;
const RETRY_MS: f64 = 3000.0;

#[derive(PartialEq)]
pub enum Trouble {
    /// The file is not as this tab left it. Nothing is saved until the user has decided.
    Conflict,
    Failed(String),
}

pub struct Saving {
    /// Of the user's file. None while there is none.
    pub version: Option<String>,
    /// The digest of the site's copy from which the notebook began.
    pub origin: Option<String>,
    pub trouble: Option<Trouble>,
    /// Whether to write the file even though the notebook has not changed.
    pub is_forced: bool,
    saved: Snapshot,
    begun: Option<Snapshot>,
    is_scheduled: bool,
    /// What the draft in storage covers, and whether the browser took it.
    drafted: Option<(Vec<u64>, bool)>,
    /// Each cell's text in the file, so that typing in a large notebook does not write out all of its pictures.
    parts: HashMap<Stamp, Blob>,
    size: f64,
}

impl Saving {
    pub fn new(notebook: &Notebook, version: Option<String>, origin: Option<String>) -> Self {
        Self {
            version,
            origin,
            trouble: None,
            is_forced: false,
            saved: Snapshot::of(notebook),
            begun: None,
            is_scheduled: false,
            drafted: None,
            parts: HashMap::new(),
            size: 0.0,
        }
    }

    pub fn is_under_way(&self) -> bool {
        self.begun.is_some()
    }
}

impl Document {
    pub fn has_unsaved_changes(&self) -> bool {
        self.saving.is_forced || self.saving.is_under_way() || !self.saving.saved.matches(self.notebook())
    }

    /// Whether closing the tab now would lose more than the last moment's outputs.
    pub fn is_at_risk(&self) -> bool {
        let has_draft = self.saving.drafted.as_ref().is_some_and(|(_, is_stored)| *is_stored);
        self.has_unsaved_changes() && (self.saving.trouble.is_some() || !has_draft)
    }

    /// Takes up what was typed before a crash or a reload.
    pub fn recover(&mut self) {
        let draft = browser::take_draft(&self.path).and_then(|json| browser::from_json::<Draft>(&json).ok());
        if draft.map(|draft| draft.apply(&mut self.editing.notebook)) == Some(Recovery::Diverged) {
            self.saving.saved.disown();
            self.saving.trouble = Some(Trouble::Conflict);
        }
    }

    /// Brings the draft up to date, and sees that a save is on its way.
    pub fn keep_safe(&mut self) -> Result {
        let (saving, notebook) = (&mut self.saving, &self.editing.notebook);
        let writing: Vec<u64> = notebook.stamps().map(|stamp| stamp.writing).collect();
        if saving.drafted.as_ref().is_none_or(|(drafted, _)| *drafted != writing) {
            let bases: Vec<&Snapshot> = [&saving.saved].into_iter().chain(&saving.begun).collect();
            let draft = Draft::of(notebook, &bases).map(|draft| browser::to_json(&draft));
            saving.drafted = Some((writing, browser::store_draft(&self.path, draft)));
        }
        let delay_ms = match saving.trouble {
            _ if saving.is_scheduled || saving.is_under_way() => return Ok(()),
            Some(Trouble::Conflict) => return Ok(()),
            Some(Trouble::Failed(_)) => RETRY_MS,
            None if saving.is_forced => 0.0,
            None => DELAY_MS + saving.size / BYTES_PER_EXTRA_MS,
        };
        if !self.has_unsaved_changes() {
            self.saving.trouble = None;
            return Ok(());
        }
        self.saving.is_scheduled = true;
        let id = self.id;
        spawn(async move {
            dom::sleep(delay_ms).await;
            with(|app| {
                app.find(id).into_iter().for_each(|document| document.saving.is_scheduled = false);
                app.save(id)
            })
        })
    }

    /// The notebook as a file.
    pub fn file_content(&mut self) -> Result<Blob> {
        let (before, after) = self.notebook().text_around_cells();
        let (pieces, between) = (Array::of1(&before.into()), JsValue::from(BETWEEN_CELLS));
        let mut earlier = std::mem::take(&mut self.saving.parts);
        for (index, cell) in self.editing.notebook.cells.iter().enumerate() {
            let part = match earlier.remove(&cell.stamp()) {
                Some(part) => part,
                None => Blob::new_with_str_sequence(&Array::of1(&cell.file_text().into()))?,
            };
            if index > 0 {
                pieces.push(&between);
            }
            pieces.push(&part);
            self.saving.parts.insert(cell.stamp(), part);
        }
        pieces.push(&after.into());
        Blob::new_with_blob_sequence(&pieces)
    }

    /// Forgets the draft under the old path.
    pub fn move_to(&mut self, path: String) {
        browser::store_draft(&self.path, None);
        (self.path, self.saving.drafted) = (path, None);
    }
}

impl App {
    /// Begins a save, if one is needed and may be made.
    pub fn save(&mut self, id: DocumentId) -> Result {
        let (store, is_held) = (self.store.clone(), self.holds > 0);
        let Some(document) = self.find(id).filter(|document| document.has_unsaved_changes()) else { return Ok(()) };
        if is_held || document.saving.is_under_way() || document.saving.trouble == Some(Trouble::Conflict) {
            return Ok(());
        }
        let blob = document.file_content()?;
        let saving = &mut document.saving;
        (saving.begun, saving.drafted) = (Some(Snapshot::of(&document.editing.notebook)), None);
        let (path, version, origin) = (document.path.clone(), saving.version.clone(), saving.origin.clone());
        spawn(async move {
            let outcome = store.write(&path, &blob, version, origin).await;
            with(|app| app.finish_save(id, outcome, blob.size()))
        })
    }

    fn finish_save(&mut self, id: DocumentId, outcome: Result<JsValue>, size: f64) -> Result {
        let Some(Document { saving, path, .. }) = self.find(id) else { return Ok(()) };
        let Some(begun) = saving.begun.take() else { return Ok(()) };
        (saving.drafted, saving.size) = (None, size);
        let version = match outcome {
            Ok(version) => version.as_string(),
            Err(error) => {
                let is_conflict = error.dyn_ref::<js_sys::Error>().is_some_and(|error| error.name() == "Conflict");
                let failure = Trouble::Failed(dom::describe(&cannot("save this notebook")(error)));
                saving.trouble = Some(if is_conflict { Trouble::Conflict } else { failure });
                return Ok(());
            }
        };
        let is_first = std::mem::replace(&mut saving.version, version.clone()).is_none();
        (saving.saved, saving.trouble, saving.is_forced) = (begun, None, false);
        let entry = Entry { path: path.clone(), folder: false, size: Some(size as u64), version };
        self.listing.own.retain(|old| old.path != entry.path);
        self.listing.own.push(entry);
        if !is_first {
            return Ok(());
        }
        address::replace(&self.address()?)?;
        spawn(refresh())
    }

    /// Gives this tab's version a name of its own, and leaves the file to the other.
    pub fn keep_both(&mut self) -> Result {
        let path = path::unused(&self.document.path, |path| self.is_taken(path));
        self.document.move_to(path.clone());
        let saving = &mut self.document.saving;
        (saving.version, saving.origin, saving.trouble, saving.is_forced) = (None, None, None, true);
        self.follow_path()?;
        self.remark(&format!("Your version is now {}.", path::name(&path)), &[])
    }
}

/// Saves this tab's version over the other.
pub async fn overwrite(id: DocumentId) -> Result {
    refresh().await?;
    with(|app| {
        let path = app.find(id)?.path.clone();
        let version = app.listing.own_version(&path).map(String::from);
        let saving = &mut app.find(id)?.saving;
        (saving.version, saving.trouble, saving.is_forced) = (version, None, true);
        Some(())
    });
    Ok(())
}

/// Lists the files again, and notices if an open notebook's has changed.
pub async fn refresh() -> Result {
    let at_rest = |app: &App| -> Vec<_> {
        let resting = app.documents().filter(|document| app.holds == 0 && !document.saving.is_under_way());
        resting.map(|document| (document.id, document.path.clone(), document.saving.version.clone())).collect()
    };
    let (store, before) = with(|app| (app.store.clone(), at_rest(app)));
    let own = browser::from_js(&store.list().await.map_err(cannot("list your files"))?)?;
    with(|app| {
        app.listing.own = own;
        app.listing_revision += 1;
        while !app.folder.is_empty() && !app.listing.is_folder(&app.folder) {
            app.folder = path::folder(&app.folder).into();
        }
        // A save that overlapped the listing may be missing from it.
        for (id, path, version) in at_rest(app).into_iter().filter(|state| before.contains(state)) {
            // A folder's listing may leave files out, so absence is left for the next save to find.
            if app.listing.own_version(&path).is_some_and(|stored| Some(stored) != version.as_deref()) {
                app.find(id).into_iter().for_each(|document| document.saving.trouble = Some(Trouble::Conflict));
            }
        }
    });
    let room = browser::from_js(&store.room().await.unwrap_or_default()).unwrap_or_default();
    with(|app| app.room = room);
    Ok(())
}

/// Moves or removes files while no save is under way, and lists them afterwards.
pub async fn holding_saves(work: impl Future<Output = Result>) -> Result {
    with(|app| app.holds += 1);
    while with(|app| app.documents().any(|document| document.saving.is_under_way())) {
        dom::sleep(20.0).await;
    }
    let outcome = work.await;
    with(|app| app.holds -= 1);
    outcome.and(refresh().await)
}
