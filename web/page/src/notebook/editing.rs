//! Which cells are selected, and the changes to the list of cells, with undo.

use super::{Cell, Key, Kind, Notebook};
use std::collections::HashMap;
use std::ops::Range;

/// The list of cells at one moment. Typing has its own history, in each cell's editor.
struct Arrangement {
    order: Vec<Key>,
    selection: (usize, usize),
}

#[derive(Default)]
pub struct Editing {
    pub notebook: Notebook,
    /// Where the selection began.
    anchor: usize,
    /// The end of the selection that has the focus.
    head: usize,
    past: Vec<Arrangement>,
    future: Vec<Arrangement>,
    /// Cells that undo or redo may bring back.
    removed: HashMap<Key, Cell>,
}

impl Editing {
    pub fn new(notebook: Notebook) -> Self {
        Self { notebook, ..Self::default() }
    }

    pub fn head(&self) -> usize {
        self.head
    }

    pub fn current(&self) -> &Cell {
        &self.notebook.cells[self.head]
    }

    pub fn selection(&self) -> Range<usize> {
        self.anchor.min(self.head)..self.anchor.max(self.head) + 1
    }

    pub fn select(&mut self, index: usize) {
        self.extend_selection(index);
        self.anchor = self.head;
    }

    pub fn extend_selection(&mut self, index: usize) {
        self.head = index.min(self.notebook.cells.len() - 1);
    }

    pub fn copy(&self) -> Vec<Cell> {
        self.notebook.cells[self.selection()].to_vec()
    }

    pub fn insert(&mut self, index: usize, kind: Kind) {
        let cell = self.notebook.new_cell(kind);
        self.replace(index..index, vec![cell]);
    }

    pub fn paste(&mut self, index: usize, cells: &[Cell]) {
        if !cells.is_empty() {
            let copies = cells.iter().map(|cell| cell.copy_as(self.notebook.claim_id(None))).collect();
            self.replace(index..index, copies);
        }
    }

    pub fn delete(&mut self) {
        let is_everything = self.selection().len() == self.notebook.cells.len();
        let filler = is_everything.then(|| self.notebook.new_cell(Kind::Code));
        self.replace(self.selection(), filler.into_iter().collect());
    }

    pub fn move_up(&mut self) {
        let Range { start, end } = self.selection();
        if start > 0 {
            self.remember();
            self.notebook.cells[start - 1..end].rotate_left(1);
            (self.anchor, self.head) = (self.anchor - 1, self.head - 1);
        }
    }

    pub fn move_down(&mut self) {
        let Range { start, end } = self.selection();
        if end < self.notebook.cells.len() {
            self.remember();
            self.notebook.cells[start..=end].rotate_right(1);
            (self.anchor, self.head) = (self.anchor + 1, self.head + 1);
        }
    }

    pub fn set_kind(&mut self, kind: Kind) {
        let selection = self.selection();
        self.notebook.cells[selection].iter_mut().for_each(|cell| cell.write(kind, cell.source().into()));
    }

    pub fn make_heading(&mut self, level: usize) {
        let cell = &mut self.notebook.cells[self.head];
        let text = cell.source().trim_start_matches('#').trim_start_matches(' ');
        cell.write(Kind::Markdown, format!("{} {text}", "#".repeat(level)));
    }

    /// Joins the selected cells, or a lone one with the cell below it.
    pub fn merge(&mut self) {
        let Range { start, end } = self.selection();
        let range = start..end.max(start + 2);
        let Some(parts) = self.notebook.cells.get(range.clone()) else { return };
        let source = parts.iter().map(Cell::source).collect::<Vec<_>>().join("\n\n");
        let attachments: Vec<_> = parts.iter().filter_map(Cell::attachments).cloned().collect();
        let mut merged = self.rewritten(start, source);
        attachments.into_iter().for_each(|more| merged.add_attachments(more));
        self.replace(range, vec![merged]);
    }

    /// Cuts the current cell in two, given its text on each side of the cut.
    pub fn split(&mut self, before: &str, after: &str) {
        let halves = [before.trim_end_matches('\n'), after.trim_start_matches('\n')];
        let cells = halves.map(|source| self.rewritten(self.head, source.into()));
        self.replace(self.head..self.head + 1, cells.into());
    }

    /// A new cell like the one at `index`, which stays as it is for undo.
    fn rewritten(&mut self, index: usize, source: String) -> Cell {
        let id = self.notebook.claim_id(None);
        let mut cell = self.notebook.cells[index].copy_as(id);
        cell.set_source(source);
        cell.outputs.reset();
        cell
    }

    /// Selects the last of the new cells, or else the cell that followed the old ones.
    fn replace(&mut self, range: Range<usize>, cells: Vec<Cell>) {
        self.remember();
        let selected = range.start + cells.len().saturating_sub(1);
        self.removed.extend(self.notebook.cells.splice(range, cells).map(|cell| (cell.key, cell)));
        self.select(selected);
    }

    fn remember(&mut self) {
        self.past.push(self.arrangement());
        self.future.clear();
    }

    pub fn undo(&mut self) {
        if let Some(earlier) = self.past.pop() {
            self.future.push(self.arrangement());
            self.arrange(earlier);
        }
    }

    pub fn redo(&mut self) {
        if let Some(later) = self.future.pop() {
            self.past.push(self.arrangement());
            self.arrange(later);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    fn arrangement(&self) -> Arrangement {
        let order = self.notebook.cells.iter().map(|cell| cell.key).collect();
        Arrangement { order, selection: (self.anchor, self.head) }
    }

    fn arrange(&mut self, Arrangement { order, selection }: Arrangement) {
        self.removed.extend(self.notebook.cells.drain(..).map(|cell| (cell.key, cell)));
        self.notebook.cells = order.iter().filter_map(|key| self.removed.remove(key)).collect();
        (self.anchor, self.head) = selection;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_change_can_be_undone_and_redone() {
        type Change = fn(&mut Editing);
        let steps: [(Change, &str); 7] = [
            (Editing::move_down, "a d b c"),
            (Editing::move_up, "a b c d"),
            (|editing| editing.paste(0, &editing.copy()), "b c a b c d"),
            (Editing::merge, "b c\n\na b c d"),
            (|editing| editing.split("c\n", "\na"), "b c a b c d"),
            (Editing::delete, "b c b c d"),
            (|editing| editing.insert(5, Kind::Raw), "b c b c d "),
        ];
        let mut editing = Editing::new(Notebook::of("a b c d"));
        editing.select(1);
        editing.extend_selection(2);
        let mut states = vec![editing.notebook.file_text()];
        for (change, words) in steps {
            change(&mut editing);
            assert_eq!(editing.notebook.words(), words);
            states.push(editing.notebook.file_text());
        }
        for state in states.iter().rev() {
            assert_eq!(&editing.notebook.file_text(), state);
            editing.undo();
        }
        for state in &states {
            assert_eq!(&editing.notebook.file_text(), state);
            editing.redo();
        }
    }

    #[test]
    fn a_notebook_keeps_one_cell_and_nothing_moves_past_its_ends() {
        let mut editing = Editing::new(Notebook::of("a b"));
        editing.extend_selection(9);
        editing.move_up();
        editing.move_down();
        assert!(!editing.can_undo());
        editing.delete();
        editing.merge();
        assert_eq!((editing.notebook.cells.len(), editing.current().source()), (1, ""));
    }
}
