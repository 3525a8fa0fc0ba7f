//! What the user can do with the selected cells.

use super::app::{App, Focus};
use super::browser::Editor;
use super::{Result, browser, cannot, with};
use crate::kernel::session::State;
use crate::notebook::editing::Editing;
use crate::notebook::{Key, Kind};
use std::ops::Range;
use web_sys::File;

impl App {
    /// Changes the cells or the selection, and leaves the focus on the current cell.
    pub fn arrange(&mut self, change: impl FnOnce(&mut Editing)) -> Result {
        change(&mut self.document.editing);
        self.focus = Some(Focus::Cell);
        Ok(())
    }

    pub fn edit(&mut self, cursor_at_end: Option<bool>) -> Result {
        self.document.unrendered.insert(self.document.editing.current().key);
        self.focus = Some(Focus::Editor(cursor_at_end));
        Ok(())
    }

    /// Goes on typing in a neighbour, or selects it if it is rendered text.
    pub fn edit_neighbour(&mut self, step: isize) -> Result {
        let editing = &mut self.document.editing;
        let neighbour = editing.head().checked_add_signed(step).filter(|index| *index < editing.notebook.cells.len());
        let Some(index) = neighbour else { return Ok(()) };
        editing.select(index);
        let cell = editing.current();
        let is_rendered = cell.kind() == Kind::Markdown && !self.document.unrendered.contains(&cell.key);
        self.focus = Some(if is_rendered { Focus::Cell } else { Focus::Editor(Some(step < 0)) });
        Ok(())
    }

    pub fn add_cell(&mut self, index: usize, kind: Kind) -> Result {
        self.document.editing.insert(index, kind);
        self.edit(None)
    }

    pub fn below(&self) -> usize {
        self.document.editing.selection().end
    }

    pub fn delete_cells(&mut self) -> Result {
        let count = self.document.editing.selection().len();
        self.arrange(Editing::delete)?;
        let text = if count == 1 { "Deleted a cell.".into() } else { format!("Deleted {count} cells.") };
        self.remark(&text, &[("Undo", "undo")])
    }

    pub fn copy_cells(&mut self) -> Result {
        self.clipboard = self.document.editing.copy();
        self.arrange(|_| ())
    }

    pub fn paste_cells(&mut self, index: usize) -> Result {
        self.document.editing.paste(index, &self.clipboard);
        self.arrange(|_| ())
    }

    pub fn set_kind(&mut self, kind: Kind) -> Result {
        let editing = &self.document.editing;
        let changing = editing.notebook.cells[editing.selection()].iter().filter(|cell| cell.kind() != kind);
        self.document.unrendered.extend(changing.map(|cell| cell.key));
        self.arrange(|editing| editing.set_kind(kind))
    }

    pub fn make_heading(&mut self, level: usize) -> Result {
        self.set_kind(Kind::Markdown)?;
        self.arrange(|editing| editing.make_heading(level))
    }

    pub fn split_cell(&mut self) -> Result {
        let editor = self.views.cells.editor(self.document.editing.current().key);
        let halves = editor.map(Editor::halves).unwrap_or_default();
        let [before, after] = halves.as_slice() else { return Ok(()) };
        self.document.editing.split(before, after);
        self.edit(Some(false))
    }

    /// Queues the code cells, and renders the Markdown cells.
    pub fn run(&mut self, range: Range<usize>) -> Result {
        let document = &mut self.document;
        for cell in &document.editing.notebook.cells[range] {
            document.unrendered.remove(&cell.key);
            match (cell.kind(), &document.session.state) {
                (Kind::Code, State::Stopped(_)) => return Err("Python has stopped, so no cell can run.".into()),
                (Kind::Code, _) => document.session.enqueue(cell),
                _ => {}
            }
            document.folded.remove(&cell.key);
        }
        Ok(())
    }

    pub fn run_all(&mut self) -> Result {
        self.run(0..self.document.notebook().cells.len())
    }

    pub fn run_selected(&mut self) -> Result {
        self.focus = Some(Focus::Cell);
        self.run(self.document.editing.selection())
    }

    pub fn run_and_advance(&mut self) -> Result {
        self.run_selected()?;
        match self.below() {
            end if end == self.document.notebook().cells.len() => self.add_cell(end, Kind::Code),
            next => self.arrange(|editing| editing.select(next)),
        }
    }

    pub fn clear_outputs(&mut self, range: Range<usize>) -> Result {
        self.arrange(|editing| editing.notebook.cells[range].iter_mut().for_each(|cell| cell.outputs.reset()))
    }

    pub fn toggle_outputs(&mut self) -> Result {
        let document = &mut self.document;
        for cell in &document.editing.notebook.cells[document.editing.selection()] {
            if !document.folded.remove(&cell.key) {
                document.folded.insert(cell.key);
            }
        }
        self.arrange(|_| ())
    }

    pub fn reveal_running(&mut self) -> Result {
        let document = &mut self.document;
        document.reveal =
            document.session.running().and_then(|id| Some(document.editing.notebook.cell_with_id(id)?.key));
        Ok(())
    }

    pub fn take_edit(&mut self, key: Key) -> Result {
        if let (Some(cell), Some(editor)) = (self.document.editing.notebook.cell_mut(key), self.views.cells.editor(key))
        {
            cell.set_source(editor.text());
        }
        Ok(())
    }
}

/// Stores a pasted or dropped picture in a Markdown cell, and refers to it at the cursor.
pub async fn attach(key: Key, picture: File) -> Result {
    let url = browser::text(browser::data_url(&picture, &picture.type_()).await.map_err(cannot("read the picture"))?);
    let base64 = url.split_once(',').map_or("", |(_, base64)| base64);
    with(|app| {
        let name = app.document.editing.notebook.cell_mut(key)?.attach(&picture.name(), &picture.type_(), base64);
        app.views.cells.editor(key)?.insert(&format!("![{name}](attachment:{name})"));
        Some(())
    });
    Ok(())
}
