//! All that the page knows, and what follows from any change to it.

use super::browser::Store;
use super::document::{Document, DocumentId};
use super::view::{self, Views};
use super::{Result, dom, preferences, spawn, with};
use crate::files::Listing;
use crate::keys::Sequence;
use crate::notebook::Cell;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

const REMARK_MS: f64 = 6000.0;

#[derive(Deserialize, Serialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Closed,
    Files,
    Contents,
}

/// Where in the current cell the focus is to go.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    Cell,
    /// With whether the cursor goes to the end or the start, if it is to move.
    Editor(Option<bool>),
}

/// Something to tell the user, with the labels and commands of its buttons.
#[derive(Clone, PartialEq)]
pub struct Notice {
    pub is_problem: bool,
    pub text: String,
    pub actions: &'static [(&'static str, &'static str)],
}

#[derive(Deserialize, Default)]
pub struct Room {
    pub usage: Option<u64>,
    pub persistent: Option<bool>,
}

pub struct App {
    pub store: Store,
    pub listing: Listing,
    /// Counts the changes to `listing`.
    pub listing_revision: u64,
    /// The one that the file browser shows.
    pub folder: String,
    pub room: Room,
    /// None until keeping the site has begun.
    pub is_kept_offline: Option<bool>,

    pub document: Document,
    /// Notebooks that the user has left, and which have variables or are not yet saved.
    pub background: Vec<Document>,
    /// Counts the requests to open a notebook, so that a slow one cannot overtake a later one.
    pub openings: u64,
    /// How many tasks are moving or removing files. Nothing is saved meanwhile.
    pub holds: u32,
    pub clipboard: Vec<Cell>,

    pub side: Side,
    pub shows_variables: bool,
    pub shows_line_numbers: bool,
    pub theme: String,
    pub toast: Option<Notice>,
    pub keys: Sequence,
    pub focus: Option<Focus>,
    pub views: Views,
    is_redraw_pending: bool,
}

impl App {
    pub fn new(store: Store, listing: Listing) -> Result<Self> {
        let has_contents = listing.site.notebooks().count() > 1;
        let side = preferences::get("side").unwrap_or(if has_contents { Side::Contents } else { Side::Files });
        let has_room = dom::has_room_for_panels();
        Ok(Self {
            store,
            listing,
            listing_revision: 0,
            folder: String::new(),
            room: Room::default(),
            is_kept_offline: None,
            document: Document::placeholder(),
            background: Vec::new(),
            openings: 0,
            holds: 0,
            clipboard: Vec::new(),
            side: if has_room { side } else { Side::Closed },
            shows_variables: has_room && preferences::get("variables") == Some(true),
            shows_line_numbers: preferences::get("line-numbers") == Some(true),
            theme: preferences::get("theme").unwrap_or_else(|| "system".into()),
            toast: None,
            keys: Sequence::default(),
            focus: None,
            views: Views::new()?,
            is_redraw_pending: false,
        })
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        [&self.document].into_iter().chain(&self.background)
    }

    pub fn documents_mut(&mut self) -> impl Iterator<Item = &mut Document> {
        [&mut self.document].into_iter().chain(&mut self.background)
    }

    pub fn find(&mut self, id: DocumentId) -> Option<&mut Document> {
        self.documents_mut().find(|document| document.id == id)
    }

    pub fn is_taken(&self, path: &str) -> bool {
        self.listing.contains(path) || self.documents().any(|document| document.path == path)
    }

    /// Shown until it is dismissed.
    pub fn complain(&mut self, error: &JsValue) {
        self.toast = Some(Notice { is_problem: true, text: dom::describe(error), actions: &[("Dismiss", "dismiss")] });
    }

    /// Shown for a few seconds.
    pub fn remark(&mut self, text: &str, actions: &'static [(&'static str, &'static str)]) -> Result {
        let notice = Notice { is_problem: false, text: text.into(), actions };
        self.toast = Some(notice.clone());
        spawn(async move {
            dom::sleep(REMARK_MS).await;
            with(|app| _ = app.toast.take_if(|shown| *shown == notice));
            Ok(())
        })
    }

    pub fn show_panels(&mut self, side: Side, shows_variables: bool) -> Result {
        (self.side, self.shows_variables) = (side, shows_variables);
        if dom::has_room_for_panels() {
            preferences::set("side", &side);
            preferences::set("variables", &shows_variables);
        }
        Ok(())
    }

    /// On a narrow screen, uncovers the notebook.
    pub fn clear_the_way(&mut self) {
        if !dom::has_room_for_panels() {
            (self.side, self.shows_variables) = (Side::Closed, false);
        }
    }

    /// Runs after every change: feeds the kernels, saves, and asks for a redraw.
    pub fn settle(&mut self) -> Result {
        for document in self.documents_mut() {
            document.advance();
            document.keep_safe()?;
        }
        let unneeded = self.background.extract_if(.., |left| !left.session.is_used && !left.has_unsaved_changes());
        // A native kernel that has not answered yet may turn out to be in the middle of somebody's training.
        unneeded.filter(|left| left.session.is_idle()).for_each(|mut left| left.shut_down());
        self.refresh_variables()?;
        if self.focus.is_some() {
            // Not in the next frame: the next key may come before it.
            view::draw_cells(self)?;
        }
        if !std::mem::replace(&mut self.is_redraw_pending, true) {
            dom::next_frame(redraw);
        }
        Ok(())
    }
}

fn redraw() {
    let is_finished = super::APP.with_borrow_mut(|app| {
        let app = app.as_mut().expect("the app asked for this frame");
        app.is_redraw_pending = false;
        view::draw(app).inspect_err(web_sys::console::error_1).unwrap_or(true)
    });
    if !is_finished || super::WAITING.with_borrow(|waiting| !waiting.is_empty()) {
        with(|_| ());
    }
}
