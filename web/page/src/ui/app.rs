//! The open notebook with its views and its kernel, and the commands that a user can give them.

use super::cell::CellView;
use super::worker::KernelWorker;
use super::{Result, dom, files, status};
use crate::notebook::{Cell, Key, Kind, Notebook};
use crate::protocol::{Reply, Settings};
use crate::session::{Session, State};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct App {
    notebook: Notebook,
    file_name: String,
    /// [`Notebook::writing`] when the notebook was opened or last downloaded.
    saved: Vec<(Kind, String)>,
    views: BTreeMap<Key, CellView>,
    /// Deleted cells and where they stood, the latest last.
    deleted: Vec<(usize, Cell)>,
    session: Session,
    kernel: Option<KernelWorker>,
    scroll_to: Option<Key>,
    /// Shown until it is dismissed.
    pub problem: Option<String>,
    pub is_redraw_pending: bool,
}

impl App {
    pub fn open(&mut self, path: &str, mut notebook: Notebook) -> Result {
        self.file_name = path.rsplit('/').next().unwrap_or(path).into();
        self.saved = notebook.writing();
        let cells = std::mem::take(&mut notebook.cells);
        self.notebook = notebook;
        for (index, cell) in cells.into_iter().enumerate() {
            self.insert(index, cell)?;
        }
        status::show_opened(&self.file_name)
    }

    /// Starts a new kernel. Variables and waiting cells go with the old one; outputs stay.
    pub fn restart(&mut self) -> Result {
        self.kernel = None;
        self.problem = None;
        self.session = Session::default();
        let (device, gpus) = (dom::parameter("device")?, dom::parameter("gpus")?);
        let settings = Settings::parse(device.as_deref(), gpus.as_deref());
        match settings.map_err(Into::into).and_then(KernelWorker::start) {
            Ok(kernel) => self.kernel = Some(kernel),
            Err(error) => self.session.state = State::Stopped(dom::describe(&error)),
        }
        Ok(())
    }

    pub fn receive(&mut self, reply: Reply) {
        if let Some(failed) = self.session.receive(reply, &mut self.notebook) {
            self.scroll_to = Some(failed);
        }
    }

    /// Gives the kernel its next cell, if it is free.
    pub fn advance(&mut self) -> Result {
        match (&self.kernel, self.session.next_request(&mut self.notebook)) {
            (Some(kernel), Some(request)) => kernel.send(&request),
            _ => Ok(()),
        }
    }

    /// Queues a code cell, or renders a Markdown cell.
    pub fn run(&mut self, key: Key) -> Result {
        let (Some(cell), Some(view)) = (self.notebook.cell_mut(key), self.views.get(&key)) else { return Ok(()) };
        view.read_edits(cell);
        match cell.kind {
            Kind::Code if matches!(self.session.state, State::Stopped(_)) => {
                return Err("Python has stopped, so no cell can run. The status bar says why.".into());
            }
            Kind::Code => self.session.enqueue(key, cell.source.clone()),
            Kind::Markdown => view.render_markdown(&cell.source)?,
            Kind::Raw => {}
        }
        Ok(())
    }

    pub fn run_and_advance(&mut self, key: Key) -> Result {
        self.run(key)?;
        match self.notebook.cells.get(self.index_below(Some(key))) {
            Some(next) => self.views[&next.key].focus(),
            None => self.add(Kind::Code, None),
        }
    }

    pub fn run_all(&mut self) -> Result {
        let keys: Vec<Key> = self.notebook.cells.iter().map(|cell| cell.key).collect();
        keys.into_iter().try_for_each(|key| self.run(key))
    }

    pub fn edit(&self, key: Key) -> Result {
        self.views.get(&key).map_or(Ok(()), CellView::edit)
    }

    /// Adds an empty cell below another, or at the end.
    pub fn add(&mut self, kind: Kind, below: Option<Key>) -> Result {
        let cell = self.notebook.new_cell(kind);
        self.insert(self.index_below(below), cell)?.edit()
    }

    fn index_below(&self, key: Option<Key>) -> usize {
        key.and_then(|key| self.notebook.position(key)).map_or(self.notebook.cells.len(), |index| index + 1)
    }

    fn insert(&mut self, index: usize, cell: Cell) -> Result<&CellView> {
        let view = CellView::new(&cell, self.notebook.cells.get(index).map(|next| &self.views[&next.key]))?;
        let view = self.views.entry(cell.key).or_insert(view);
        self.notebook.cells.insert(index, cell);
        Ok(view)
    }

    pub fn delete(&mut self, key: Key) -> Result {
        let (Some(index), Some(view)) = (self.notebook.position(key), self.views.remove(&key)) else { return Ok(()) };
        let mut cell = self.notebook.cells.remove(index);
        view.read_edits(&mut cell);
        self.deleted.push((index, cell));
        let neighbour = self.notebook.cells.get(index).or(self.notebook.cells.last());
        neighbour.map_or(Ok(()), |neighbour| self.views[&neighbour.key].focus())
    }

    pub fn undo_delete(&mut self) -> Result {
        let Some((index, cell)) = self.deleted.pop() else { return Ok(()) };
        self.insert(index.min(self.notebook.cells.len()), cell)?.focus()
    }

    pub fn download(&mut self) -> Result {
        self.read_edits();
        files::download_notebook(&self.file_name, &self.notebook)?;
        self.saved = self.notebook.writing();
        Ok(())
    }

    pub fn has_unsaved_edits(&mut self) -> bool {
        self.read_edits();
        self.notebook.writing() != self.saved
    }

    fn read_edits(&mut self) {
        for cell in &mut self.notebook.cells {
            self.views[&cell.key].read_edits(cell);
        }
    }

    pub fn draw(&mut self) -> Result {
        for cell in &self.notebook.cells {
            if let Some(view) = self.views.get_mut(&cell.key) {
                view.draw(cell, self.session.activity(cell.key))?;
            }
        }
        dom::set_hidden(&dom::by_id("undo-delete")?, self.deleted.is_empty())?;
        status::show_kernel(&self.session)?;
        status::show_problem(self.problem.as_deref())?;
        if let Some(view) = self.scroll_to.take().and_then(|key| self.views.get(&key)) {
            view.reveal_outputs();
        }
        Ok(())
    }
}
