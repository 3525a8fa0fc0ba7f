//! A cell's outputs on the page. Elements are reused, so that a changing figure does not flicker.

use super::prose::{self, Links};
use crate::notebook::Cell;
use crate::notebook::appearance::Appearance;
use crate::ui::{Result, dom};
use web_sys::Element;

pub struct OutputsView {
    root: Element,
    /// Each element with the revision that it shows.
    slots: Vec<(u64, Element)>,
}

impl OutputsView {
    pub fn new(root: Element) -> Self {
        Self { root, slots: Vec::new() }
    }

    pub fn draw(&mut self, cell: &Cell, links: &Links) -> Result {
        let mut count = 0;
        for (index, (revision, appearance)) in cell.outputs.shown().enumerate() {
            count += 1;
            if self.slots.get(index).is_some_and(|(shown, _)| *shown == revision) {
                continue;
            }
            let appearance = appearance();
            let tag = match appearance {
                Appearance::Text { .. } | Appearance::Traceback { .. } => "pre",
                Appearance::Markdown(_) | Appearance::Html { .. } => "div",
                Appearance::Picture { .. } => "img",
            };
            if index == self.slots.len() {
                self.slots.push((revision, dom::add(&self.root, tag, "", "")?));
            }
            let (shown, element) = &mut self.slots[index];
            if element.local_name() != tag {
                let replacement = dom::create(tag, "")?;
                element.replace_with_with_node_1(&replacement)?;
                *element = replacement;
            }
            *shown = revision;
            fill(element, appearance, links, cell)?;
        }
        self.slots.drain(count..).for_each(|(_, surplus)| surplus.remove());
        Ok(())
    }
}

fn fill(element: &Element, appearance: Appearance, links: &Links, cell: &Cell) -> Result {
    match appearance {
        Appearance::Text { style, text } => {
            // A long stream scrolls. Its style anchors it at the end, so it follows new text until it is scrolled back.
            element.set_class_name(style);
            dom::set_text(element, &text);
        }
        Appearance::Traceback { frames, exception } => {
            element.set_class_name("error");
            element.set_text_content(Some(&frames));
            dom::add(element, "strong", "", &exception)?;
        }
        Appearance::Markdown(source) => {
            element.set_class_name("prose");
            prose::set_markdown(element, &source, links, cell)?;
        }
        Appearance::Html { source, fallback } => {
            element.set_class_name("prose html");
            prose::set_html(element, &source, links, cell)?;
            let has_text = element.text_content().is_some_and(|text| !text.trim().is_empty());
            if !has_text && element.query_selector("img, svg, video, audio, hr, [style]")?.is_none() {
                dom::add(element, "pre", "", &fallback)?;
            }
        }
        Appearance::Picture { url, description, width } => {
            // The browser shows the old picture until the new one has loaded.
            element.set_attribute("src", &url)?;
            element.set_attribute("alt", &description)?;
            dom::set_attribute(element, "width", width.map(|width| width.to_string()).as_deref())?;
        }
    }
    Ok(())
}
