//! The table of contents: the site's notebooks, and under the open one its headings.

use crate::files::{Site, path};
use crate::markdown;
use crate::notebook::Kind;
use crate::ui::document::Document;
use crate::ui::{Result, dom};
use web_sys::Element;

/// A cell's index, and the level and text of each of its headings.
type Outline = Vec<(usize, Vec<(usize, String)>)>;

#[derive(Default)]
pub struct ContentsView {
    /// The index and revision of each Markdown cell that `outline` came from.
    read: Vec<(usize, u64)>,
    outline: Outline,
    path: String,
}

impl ContentsView {
    pub fn draw(&mut self, site: &Site, document: &Document) -> Result {
        let prose = document.notebook().cells.iter().enumerate().filter(|(_, cell)| cell.kind() == Kind::Markdown);
        let read: Vec<_> = prose.clone().map(|(index, cell)| (index, cell.stamp().writing)).collect();
        if self.read == read && self.path == document.path {
            return Ok(());
        }
        self.read = read;
        let outline: Outline = prose.map(|(index, cell)| (index, markdown::headings(cell.source()))).collect();
        if self.outline == outline && self.path == document.path {
            return Ok(());
        }
        (self.outline, self.path) = (outline, document.path.clone());
        dom::refill(&dom::by_id("contents-list")?, |list| self.fill(list, site))
    }

    fn fill(&self, list: &Element, site: &Site) -> Result {
        let has_chapters = site.notebooks().count() > 1;
        if !has_chapters || site.file(&self.path).is_none() {
            self.add_outline(list, 1)?;
        }
        let mut folder = None;
        for file in site.notebooks().filter(|_| has_chapters) {
            let section = path::folder(&file.path);
            if folder.replace(section) != Some(section) && (!section.is_empty() || list.has_child_nodes()) {
                dom::add(list, "li", "section", if section.is_empty() { "This site" } else { section })?;
            }
            let title = file.title.as_deref().unwrap_or(path::name(&file.path));
            let item = dom::add(list, "li", "", "")?;
            dom::add_button(&item, "row", title, "visit", &file.path)?;
            if file.path == self.path {
                item.set_attribute("aria-current", "true")?;
                // Its title stands for its first level.
                self.add_outline(list, 2)?;
            }
        }
        if !list.has_child_nodes() {
            dom::add(list, "li", "muted", "Headings in text cells appear here.")?;
        }
        Ok(())
    }

    fn add_outline(&self, list: &Element, top_level: usize) -> Result {
        for (index, headings) in &self.outline {
            for (nth, (level, text)) in headings.iter().enumerate().filter(|(_, (level, _))| *level >= top_level) {
                let item = dom::add(list, "li", "heading", "")?;
                item.set_attribute("style", &format!("--depth: {}", level - 1))?;
                dom::add_button(&item, "row", text, "reveal-heading", &format!("{index} {nth}"))?;
            }
        }
        Ok(())
    }
}
