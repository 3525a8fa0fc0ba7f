//! One cell on the page: its editor, its prompt, and its outputs or rendered Markdown.

use super::output::OutputsView;
use super::prose::{self, Links};
use crate::kernel::session::Activity;
use crate::notebook::{Cell, Key, Kind};
use crate::ui::app::Focus;
use crate::ui::browser::Editor;
use crate::ui::{Result, dom, kernel_actions};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ScrollLogicalPosition};

/// All about a cell that is cheap to draw.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub kind: Kind,
    pub activity: Activity,
    pub execution_count: Option<u64>,
    pub is_current: bool,
    /// As one of several.
    pub is_selected: bool,
    pub is_rendered: bool,
    pub is_folded: bool,
    pub has_numbers: bool,
}

pub struct CellView {
    root: Element,
    editor: Editor,
    outputs: OutputsView,
    look: Option<Look>,
    /// The revisions of the writing that the editor and the rendered text show, and that of the outputs.
    edited: (Kind, u64),
    rendered: u64,
    output: u64,
}

/// The key of the cell that this element draws.
pub fn cell_key(element: &Element) -> Option<Key> {
    element.get_attribute("data-key")?.parse().ok()
}

fn label(kind: Kind) -> &'static str {
    match kind {
        Kind::Code => "Python cell",
        Kind::Markdown => "Markdown cell",
        Kind::Raw => "Raw cell",
    }
}

fn new_editor(root: &Element, cell: &Cell) -> Result<Editor> {
    thread_local! {
        static ASK: JsValue = Closure::<dyn Fn(JsValue) -> JsValue>::new(kernel_actions::ask).into_js_value();
    }
    let ask = if cell.kind() == Kind::Code { ASK.with(JsValue::clone) } else { JsValue::UNDEFINED };
    Ok(Editor::new(&dom::find(root, ".editor")?, cell.source(), label(cell.kind()), &ask))
}

impl CellView {
    pub fn new(cell: &Cell) -> Result<Self> {
        let root = dom::from_template("cell")?;
        root.set_attribute("data-key", &cell.key.to_string())?;
        let (editor, outputs) = (new_editor(&root, cell)?, OutputsView::new(dom::find(&root, ".outputs")?));
        Ok(Self {
            root,
            editor,
            outputs,
            look: None,
            edited: (cell.kind(), cell.stamp().writing),
            rendered: 0,
            output: 0,
        })
    }

    pub fn root(&self) -> &Element {
        &self.root
    }

    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    pub fn draw_frame(&mut self, cell: &Cell, look: Look) -> Result {
        let (kind, revision) = std::mem::replace(&mut self.edited, (cell.kind(), cell.stamp().writing));
        // Most changes come from the editor itself.
        if kind != cell.kind() || (revision != cell.stamp().writing && self.editor.text() != cell.source()) {
            self.editor.destroy();
            (self.editor, self.look) = (new_editor(&self.root, cell)?, None);
        }
        let before = self.look.replace(look);
        if before == Some(look) {
            return Ok(());
        }
        if before.is_some_and(|before| before.has_numbers) != look.has_numbers {
            self.editor.show_line_numbers(look.has_numbers);
        }
        let (state, mark) = match look.activity {
            Activity::Running => ("running", "*".into()),
            Activity::Queued => ("queued", "…".into()),
            Activity::Idle => ("idle", look.execution_count.map_or(" ".into(), |count| count.to_string())),
        };
        dom::set_text(&dom::find(&self.root, ".prompt")?, &format!("[{mark}]"));
        let attributes = [
            ("aria-label", Some(label(look.kind))),
            ("aria-current", look.is_current.then_some("true")),
            // Tab reaches the current cell alone. The arrow keys reach the others.
            ("tabindex", Some(if look.is_current { "0" } else { "-1" })),
            ("data-kind", Some(look.kind.name())),
            ("data-state", Some(state)),
            ("data-selected", look.is_selected.then_some("")),
            ("data-rendered", look.is_rendered.then_some("")),
            ("data-folded", look.is_folded.then_some("")),
        ];
        attributes.into_iter().try_for_each(|(name, value)| dom::set_attribute(&self.root, name, value))
    }

    pub fn is_stale(&self, cell: &Cell) -> bool {
        self.has_stale_prose(cell) || self.output != cell.stamp().outputs
    }

    fn has_stale_prose(&self, cell: &Cell) -> bool {
        self.look.is_some_and(|look| look.is_rendered) && self.rendered != cell.stamp().writing
    }

    pub fn draw_content(&mut self, cell: &Cell, links: &Links) -> Result {
        if self.has_stale_prose(cell) {
            self.rendered = cell.stamp().writing;
            prose::set_markdown(&dom::find(&self.root, ".prose")?, cell.source(), links, cell)?;
        }
        self.output = cell.stamp().outputs;
        self.outputs.draw(cell, links)
    }

    pub fn focus(&self, focus: Focus) -> Result {
        if let Focus::Editor(at_end) = focus {
            self.editor.focus(at_end);
            return Ok(());
        }
        dom::focus_in_place(&self.root)?;
        // A cell that is partly in view stays where it is, so that running a tall one does not make the page jump.
        let (cell, screen) = (self.root.get_bounding_client_rect(), dom::by_id("notebook")?.get_bounding_client_rect());
        if cell.height() < screen.height() / 2.0
            || cell.bottom() < screen.top() + 48.0
            || cell.top() > screen.bottom() - 48.0
        {
            dom::scroll_to(&self.root, ScrollLogicalPosition::Nearest);
        }
        Ok(())
    }
}

impl Drop for CellView {
    fn drop(&mut self) {
        self.editor.destroy();
        self.root.remove();
    }
}
