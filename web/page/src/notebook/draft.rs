//! What has been typed since the last save, small enough to be stored at every keystroke.

use super::{Cell, Kind, Notebook, Stamp};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// A notebook as it was, or is about to be, in storage.
#[derive(Clone)]
pub struct Snapshot {
    stamps: Vec<Stamp>,
    digest: String,
}

impl Snapshot {
    pub fn of(notebook: &Notebook) -> Self {
        Self { stamps: notebook.stamps().collect(), digest: digest(notebook) }
    }

    /// For a stored notebook that the one on the page does not descend from. A draft then still shows the conflict.
    pub fn disown(&mut self) {
        self.digest.clear();
    }

    pub fn matches(&self, notebook: &Notebook) -> bool {
        notebook.stamps().eq(self.stamps.iter().copied())
    }

    /// Leaves outputs aside.
    pub fn matches_writing(&self, notebook: &Notebook) -> bool {
        notebook.stamps().map(|stamp| stamp.writing).eq(self.stamps.iter().map(|stamp| stamp.writing))
    }
}

/// FNV-1a over what the user wrote. Drafts hold it, so it must stay the same in every release.
fn digest(notebook: &Notebook) -> String {
    let texts = notebook.cells.iter().flat_map(|cell| [&cell.id, cell.kind().name(), cell.source()]);
    let bytes = texts.flat_map(|text| text.bytes().chain([0xff]));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

#[derive(Deserialize, Serialize)]
pub struct Draft {
    /// Digests of the stored notebooks that this continues: the last one saved, and one whose save had begun.
    bases: Vec<String>,
    /// Every cell's id in order, with the kind and source of those that differ from a base.
    cells: Vec<(String, Option<(Kind, String)>)>,
}

#[derive(PartialEq, Debug)]
pub enum Recovery {
    NothingNew,
    Applied,
    /// The draft was applied, but somebody else had changed the notebook meanwhile.
    Diverged,
}

impl Draft {
    pub fn of(notebook: &Notebook, bases: &[&Snapshot]) -> Option<Self> {
        if bases.iter().all(|base| base.matches_writing(notebook)) {
            return None;
        }
        let stored: Vec<HashSet<u64>> =
            bases.iter().map(|base| base.stamps.iter().map(|stamp| stamp.writing).collect()).collect();
        let entry = |cell: &Cell| {
            let is_changed = stored.iter().any(|writings| !writings.contains(&cell.stamp().writing));
            (cell.id.clone(), is_changed.then(|| (cell.kind(), cell.source().into())))
        };
        let bases = bases.iter().map(|base| base.digest.clone()).collect();
        Some(Self { bases, cells: notebook.cells.iter().map(entry).collect() })
    }

    pub fn apply(self, notebook: &mut Notebook) -> Recovery {
        let before = digest(notebook);
        let present: HashSet<&str> = notebook.cells.iter().map(|cell| cell.id.as_str()).collect();
        if self.cells.iter().all(|(id, writing)| writing.is_none() && !present.contains(id.as_str())) {
            return Recovery::NothingNew;
        }
        let mut stored: HashMap<_, _> = notebook.cells.drain(..).map(|cell| (cell.id.clone(), cell)).collect();
        for (id, writing) in self.cells {
            let mut cell = stored.remove(&id);
            if let Some((kind, source)) = writing {
                cell.get_or_insert_with(|| Cell::new(notebook.claim_id(Some(&id)), kind)).write(kind, source);
            }
            notebook.cells.extend(cell);
        }
        if digest(notebook) == before {
            Recovery::NothingNew
        } else if self.bases.contains(&before) {
            Recovery::Applied
        } else {
            Recovery::Diverged
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notebook::editing::Editing;

    #[test]
    fn a_draft_continues_whichever_save_got_through() {
        let mut editing = Editing::new(Notebook::of("a b c"));
        let (saved, saved_text) = (Snapshot::of(&editing.notebook), editing.notebook.file_text());
        assert!(Draft::of(&editing.notebook, &[&saved]).is_none());
        editing.delete();
        let (begun, begun_text) = (Snapshot::of(&editing.notebook), editing.notebook.file_text());
        editing.undo();
        editing.insert(3, Kind::Markdown);
        editing.notebook.cells[3].set_source("new".into());
        let stored = serde_json::to_string(&Draft::of(&editing.notebook, &[&saved, &begun])).unwrap();

        let cases = [
            (saved_text.clone(), Recovery::Applied, "a b c new"),
            (begun_text, Recovery::Applied, "a b c new"),
            (editing.notebook.file_text(), Recovery::NothingNew, "a b c new"),
            (saved_text.replace("\"c\"", "\"theirs\""), Recovery::Diverged, "a b theirs new"),
        ];
        for (text, recovery, words) in cases {
            let mut notebook = Notebook::parse(text.as_bytes()).unwrap();
            assert_eq!(serde_json::from_str::<Draft>(&stored).unwrap().apply(&mut notebook), recovery);
            assert_eq!(notebook.words(), words);
        }
    }
}
