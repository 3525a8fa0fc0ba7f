//! An open notebook, with its kernel and the state of its file.

use super::browser::{self, Connection};
use super::saving::Saving;
use crate::kernel::protocol::Request;
use crate::kernel::session::{Session, State};
use crate::kernel::settings::{Choice, Place};
use crate::kernel::variables::Variables;
use crate::notebook::editing::Editing;
use crate::notebook::{Key, Notebook};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

/// Lets a task find its document again, if that is still open.
pub type DocumentId = u32;

/// Where a notebook came from that was opened by a URL or a shared link.
pub struct Import {
    /// The page's address until the notebook is saved.
    pub address: String,
    /// What its relative links start from.
    pub base: Option<String>,
}

pub struct Document {
    pub id: DocumentId,
    pub path: String,
    pub import: Option<Import>,
    pub editing: Editing,
    pub saving: Saving,
    /// Markdown cells that show their source.
    pub unrendered: BTreeSet<Key>,
    /// Cells whose outputs are hidden.
    pub folded: BTreeSet<Key>,
    /// A cell whose end is to be scrolled into view.
    pub reveal: Option<Key>,

    pub place: Place,
    pub choice: Choice,
    pub connection: Option<Connection>,
    pub session: Session,
    /// When to offer a restart, if Stop has not worked by then.
    pub stop_deadline_ms: f64,
    pub variables: Rc<Variables>,
    pub are_variables_stale: bool,
}

impl Document {
    pub fn new(path: String, notebook: Notebook, saving: Saving) -> Self {
        static LAST_ID: AtomicU32 = AtomicU32::new(0);
        let mut document = Self {
            id: LAST_ID.fetch_add(1, Ordering::Relaxed),
            path,
            import: None,
            editing: Editing::new(notebook),
            saving,
            unrendered: BTreeSet::new(),
            folded: BTreeSet::new(),
            reveal: None,
            place: Place::Browser,
            choice: Choice::default(),
            connection: None,
            session: Session::default(),
            stop_deadline_ms: 0.0,
            variables: Rc::default(),
            are_variables_stale: false,
        };
        document.recover();
        document
    }

    /// An empty notebook, which is stored once it is changed.
    pub fn blank(path: String) -> Self {
        let notebook = Notebook::default();
        let saving = Saving::new(&notebook, None, None);
        Self::new(path, notebook, saving)
    }

    /// Stands in until the first notebook has been read. It is never drawn.
    pub fn placeholder() -> Self {
        Self::blank(String::new())
    }

    pub fn notebook(&self) -> &Notebook {
        &self.editing.notebook
    }

    pub fn send(&self, request: Option<Request>) {
        if let (Some(connection), Some(request)) = (&self.connection, request) {
            connection.send(&browser::to_json(&request));
        }
    }

    /// Gives the kernel its next cell, if it is free.
    pub fn advance(&mut self) {
        let request = self.session.next_request(&mut self.editing.notebook);
        self.send(request);
    }

    /// Ends the kernel. Variables and waiting cells go with it; outputs stay.
    pub fn shut_down(&mut self) {
        self.connection.take().inspect(|connection| connection.shut_down());
        self.session = Session::default();
        self.session.state = State::Stopped("It was shut down.".into());
        self.variables = Rc::default();
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.connection.take().inspect(|connection| connection.close());
    }
}
