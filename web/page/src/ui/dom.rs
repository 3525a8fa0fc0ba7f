//! The few DOM operations that the views share. `set_markdown` is the only one that writes HTML.

use super::Result;
use crate::markdown;
use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, HtmlElement, HtmlTemplateElement, UrlSearchParams, Window};

pub fn window() -> Window {
    web_sys::window().expect("the page runs in a window")
}

pub fn document() -> Document {
    window().document().expect("a window has a document")
}

/// A parameter of the page's address.
pub fn parameter(name: &str) -> Result<Option<String>> {
    Ok(UrlSearchParams::new_with_str(&window().location().search()?)?.get(name))
}

pub fn by_id(id: &str) -> Result<Element> {
    document().get_element_by_id(id).ok_or_else(|| format!("index.html has no #{id}").into())
}

pub fn find(within: &Element, selector: &str) -> Result<Element> {
    within.query_selector(selector)?.ok_or_else(|| format!("index.html has no {selector}").into())
}

pub fn find_all(within: &Element, selector: &str) -> Result<impl Iterator<Item = Element> + use<>> {
    let found = within.query_selector_all(selector)?;
    Ok((0..found.length()).filter_map(move |index| found.get(index)?.dyn_into().ok()))
}

pub fn create(tag: &str) -> Result<Element> {
    document().create_element(tag)
}

pub fn from_template(id: &str) -> Result<Element> {
    let content = by_id(id)?.dyn_into::<HtmlTemplateElement>()?.content();
    let element = content.first_element_child().ok_or_else(|| format!("the template #{id} is empty"))?;
    Ok(document().import_node_with_deep(&element, true)?.unchecked_into())
}

/// Leaves equal text alone, which keeps a selection in it and keeps screen readers quiet.
pub fn set_text(element: &Element, text: &str) {
    if element.text_content().as_deref() != Some(text) {
        element.set_text_content(Some(text));
    }
}

pub fn set_markdown(element: &Element, source: &str) -> Result {
    element.set_inner_html(&markdown::to_safe_html(source));
    // Following a link in this tab would end the kernel.
    for link in find_all(element, "a:not([href^='#'])")? {
        link.set_attribute("target", "_blank")?;
        link.set_attribute("rel", "noopener noreferrer")?;
    }
    Ok(())
}

pub fn set_hidden(element: &Element, hidden: bool) -> Result {
    element.toggle_attribute_with_force("hidden", hidden).map(drop)
}

pub fn focus(element: &Element) -> Result {
    element.unchecked_ref::<HtmlElement>().focus()
}

pub fn next_frame(callback: fn()) {
    window().request_animation_frame(Closure::once_into_js(callback).unchecked_ref()).expect("a window has frames");
}

/// The message of something thrown.
pub fn describe(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| error.as_string()).unwrap_or_else(|| format!("{error:?}"))
}
