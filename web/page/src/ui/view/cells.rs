//! The list of cells, with the two things that wander among them: the tools, and the field for `input()`.

use super::cell::{CellView, Look};
use super::prose::Links;
use crate::kernel::protocol::Question;
use crate::kernel::session::Activity;
use crate::notebook::{Key, Kind};
use crate::ui::app::Focus;
use crate::ui::browser::Editor;
use crate::ui::document::Document;
use crate::ui::{Result, dom};
use std::collections::{BTreeMap, BTreeSet};
use web_sys::{Element, ScrollLogicalPosition};

/// With more cells than this, the browser is told to skip the layout of those that are far from the screen.
const LONG_NOTEBOOK: usize = 100;

pub struct CellsView {
    root: Element,
    tools: Element,
    form: Element,
    views: BTreeMap<Key, CellView>,
    order: Vec<Key>,
    question: Option<Question>,
}

impl CellsView {
    pub fn new() -> Result<Self> {
        let (tools, form) = (dom::from_template("cell-tools")?, dom::from_template("cell-question")?);
        Ok(Self { root: dom::by_id("cells")?, tools, form, views: BTreeMap::new(), order: Vec::new(), question: None })
    }

    pub fn editor(&self, key: Key) -> Option<&Editor> {
        Some(self.views.get(&key)?.editor())
    }

    /// Tells whether the text and outputs of every cell were drawn by the deadline. The current cell's always are.
    pub fn draw(
        &mut self,
        document: &mut Document,
        focus: Option<Focus>,
        has_numbers: bool,
        deadline_ms: f64,
    ) -> Result<bool> {
        self.put_in_order(document)?;
        let (reveal, editing) = (document.reveal.take(), &document.editing);
        let links = Links::of(document);
        let mut is_finished = true;
        let mut running = None;
        for (index, cell) in editing.notebook.cells.iter().enumerate() {
            let view = self.views.get_mut(&cell.key).expect("every cell was given a view");
            let look = Look {
                kind: cell.kind(),
                activity: document.session.activity(cell),
                execution_count: cell.outputs.execution_count(),
                is_current: index == editing.head(),
                is_selected: editing.selection().len() > 1 && editing.selection().contains(&index),
                is_rendered: cell.kind() == Kind::Markdown && !document.unrendered.contains(&cell.key),
                is_folded: document.folded.contains(&cell.key),
                has_numbers,
            };
            running = running.or((look.activity == Activity::Running).then_some(cell.key));
            view.draw_frame(cell, look)?;
            if view.is_stale(cell) {
                let is_urgent = look.is_current || reveal == Some(cell.key);
                is_finished &= is_urgent || dom::now_ms() < deadline_ms;
                if is_finished || is_urgent {
                    view.draw_content(cell, &links)?;
                }
            }
        }
        let current = &self.views[&editing.current().key];
        if self.tools.parent_element().as_ref() != Some(current.root()) {
            current.root().append_child(&self.tools)?;
        }
        focus.map_or(Ok(()), |focus| current.focus(focus))?;
        let asker = running.map_or(current, |key| &self.views[&key]).root().clone();
        self.draw_question(document.session.question.as_ref(), &asker)?;
        if let Some(view) = reveal.and_then(|key| self.views.get(&key)) {
            dom::scroll_to(view.root(), ScrollLogicalPosition::End);
        }
        Ok(is_finished)
    }

    fn put_in_order(&mut self, document: &Document) -> Result {
        let cells = &document.notebook().cells;
        if cells.iter().map(|cell| cell.key).eq(self.order.iter().copied()) {
            return Ok(());
        }
        self.order = cells.iter().map(|cell| cell.key).collect();
        let present: BTreeSet<Key> = self.order.iter().copied().collect();
        self.views.retain(|key, _| present.contains(key));
        let mut next = self.root.first_element_child();
        for cell in cells {
            if !self.views.contains_key(&cell.key) {
                self.views.extend([(cell.key, CellView::new(cell)?)]);
            }
            let element = self.views[&cell.key].root();
            if next.as_ref() == Some(element) {
                next = element.next_element_sibling();
            } else {
                self.root.insert_before(element, next.as_deref())?;
            }
        }
        dom::set_flag(&self.root, "data-long", cells.len() > LONG_NOTEBOOK)?;
        dom::by_id("notebook")?.remove_attribute("aria-busy")
    }

    fn draw_question(&mut self, question: Option<&Question>, asker: &Element) -> Result {
        if self.question.as_ref() == question && self.form.is_connected() == question.is_some() {
            return Ok(());
        }
        self.question = question.cloned();
        let Some(Question { prompt, password }) = question else {
            self.form.remove();
            return Ok(());
        };
        dom::set_text(&dom::find(&self.form, "span")?, prompt);
        let field = dom::find(&self.form, "input")?;
        field.set_attribute("type", if *password { "password" } else { "text" })?;
        field.set_attribute("aria-label", if prompt.trim().is_empty() { "Input" } else { prompt.trim() })?;
        asker.append_child(&self.form)?;
        dom::focus(&field)
    }
}
