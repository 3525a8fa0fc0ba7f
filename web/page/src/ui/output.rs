//! A cell's outputs on the page. Elements are reused, so that a changing figure does not flicker.

use super::{Result, dom};
use crate::outputs::{Appearance, Outputs};
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};

pub struct OutputsView {
    root: Element,
    /// Each element with the revision that it shows.
    slots: Vec<(u64, Element)>,
}

impl OutputsView {
    pub fn new(root: Element) -> Self {
        Self { root, slots: Vec::new() }
    }

    pub fn draw(&mut self, outputs: &Outputs) -> Result {
        let items = outputs.items();
        for (_, surplus) in self.slots.drain(items.len().min(self.slots.len())..) {
            surplus.remove();
        }
        for (index, (revision, output)) in items.iter().enumerate() {
            if self.slots.get(index).is_some_and(|(shown, _)| shown == revision) {
                continue;
            }
            let appearance = output.appearance();
            let tag = match appearance {
                Appearance::Text { .. } => "pre",
                Appearance::Markdown(_) => "div",
                // In an <img>, an SVG runs no script and loads nothing.
                Appearance::Svg { .. } | Appearance::Bitmap { .. } => "img",
            };
            if index == self.slots.len() {
                let element = dom::create(tag)?;
                self.root.append_child(&element)?;
                self.slots.push((*revision, element));
            }
            let (shown, element) = &mut self.slots[index];
            if element.local_name() != tag {
                let replacement = dom::create(tag)?;
                element.replace_with_with_node_1(&replacement)?;
                *element = replacement;
            }
            *shown = *revision;
            fill(element, appearance)?;
        }
        Ok(())
    }

    pub fn reveal(&self) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        self.root.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

fn fill(element: &Element, appearance: Appearance) -> Result {
    let (url, description) = match appearance {
        Appearance::Text { style, text } => {
            // A long output scrolls. It follows new text unless the reader has scrolled back.
            let follows = element.scroll_height() - element.client_height() - element.scroll_top() < 4;
            element.set_class_name(style);
            dom::set_text(element, &text);
            if follows && style != "result" {
                element.set_scroll_top(element.scroll_height());
            }
            return Ok(());
        }
        Appearance::Markdown(source) => {
            element.set_class_name("prose");
            return dom::set_markdown(element, &source);
        }
        Appearance::Svg { source, description } => {
            (format!("data:image/svg+xml;charset=utf-8,{}", js_sys::encode_uri_component(&source)), description)
        }
        Appearance::Bitmap { media_type, base64, description } => {
            (format!("data:{media_type};base64,{base64}"), description)
        }
    };
    // The browser shows the old picture until the new one has loaded.
    element.set_attribute("src", &url)?;
    element.set_attribute("alt", &description)
}
