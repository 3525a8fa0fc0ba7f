//! One cell on the page: its editor, its prompt, and its outputs or rendered Markdown.

use super::editor::Editor;
use super::output::OutputsView;
use super::{Result, dom};
use crate::notebook::{Cell, Key, Kind};
use crate::session::Activity;
use web_sys::Element;

pub struct CellView {
    root: Element,
    prompt: Element,
    prose: Element,
    editor: Editor,
    outputs: OutputsView,
}

impl CellView {
    /// Puts the cell on the page, above `next` or at the end.
    pub fn new(cell: &Cell, next: Option<&Self>) -> Result<Self> {
        let (kind, label) = match cell.kind {
            Kind::Code => ("code", "Python cell"),
            Kind::Markdown => ("markdown", "Markdown cell"),
            Kind::Raw => ("raw", "Raw cell"),
        };
        let root = dom::from_template("cell")?;
        root.set_attribute("data-key", &cell.key.to_string())?;
        root.set_attribute("data-kind", kind)?;
        root.set_attribute("aria-label", label)?;
        dom::by_id("cells")?.insert_before(&root, next.map(|next| &*next.root))?;
        let view = Self {
            prompt: dom::find(&root, ".prompt")?,
            prose: dom::find(&root, ".prose")?,
            editor: Editor::new(&dom::find(&root, ".editor")?, &cell.source, cell.kind == Kind::Code, label),
            outputs: OutputsView::new(dom::find(&root, ".outputs")?),
            root,
        };
        if cell.kind == Kind::Markdown {
            view.render_markdown(&cell.source)?;
        }
        Ok(view)
    }

    /// The cell that `element` is part of.
    pub fn key_around(element: &Element) -> Option<Key> {
        element.closest(".cell").ok()??.get_attribute("data-key")?.parse().ok()
    }

    pub fn read_edits(&self, cell: &mut Cell) {
        if let Some(source) = self.editor.edited_text() {
            cell.source = source;
        }
    }

    pub fn render_markdown(&self, source: &str) -> Result {
        // The editor is about to be hidden, which would drop the focus.
        if self.root.matches(":focus-within")? {
            dom::focus(&self.root)?;
        }
        dom::set_markdown(&self.prose, source)?;
        self.root.set_attribute("data-rendered", "")
    }

    pub fn edit(&self) -> Result {
        self.root.remove_attribute("data-rendered")?;
        self.focus()
    }

    pub fn focus(&self) -> Result {
        if self.root.has_attribute("data-rendered") {
            return dom::focus(&self.root);
        }
        self.editor.focus();
        Ok(())
    }

    pub fn reveal_outputs(&self) {
        self.outputs.reveal();
    }

    pub fn draw(&mut self, cell: &Cell, activity: Activity) -> Result {
        let (state, mark) = match activity {
            Activity::Running => ("running", "*".into()),
            Activity::Queued => ("queued", "…".into()),
            Activity::Idle => ("idle", cell.execution_count.map_or(" ".into(), |count| count.to_string())),
        };
        dom::set_text(&self.prompt, &format!("[{mark}]"));
        self.root.set_attribute("data-state", state)?;
        self.outputs.draw(&cell.outputs)
    }
}

impl Drop for CellView {
    fn drop(&mut self) {
        self.editor.destroy();
        self.root.remove();
    }
}
