//! The few DOM operations that the views share. None of them writes HTML: only view/prose.rs does.

use super::Result;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Document, Element, FocusOptions, HtmlElement, HtmlTemplateElement, ScrollIntoViewOptions, ScrollLogicalPosition,
    Window,
};

/// Below this width, as in style/phone.css, a panel covers the notebook.
const ROOM_FOR_PANELS_PX: f64 = 900.0;

pub fn window() -> Window {
    web_sys::window().expect("the page runs in a window")
}

pub fn document() -> Document {
    window().document().expect("a window has a document")
}

pub fn has_room_for_panels() -> bool {
    window().inner_width().ok().and_then(|width| width.as_f64()).is_some_and(|width| width > ROOM_FOR_PANELS_PX)
}

pub fn by_id(id: &str) -> Result<Element> {
    document().get_element_by_id(id).ok_or_else(|| format!("index.html has no #{id}").into())
}

pub fn find(within: &Element, selector: &str) -> Result<Element> {
    within.query_selector(selector)?.ok_or_else(|| format!("index.html has no {selector}").into())
}

pub fn find_all(within: &Element, selector: &str) -> Result<Vec<Element>> {
    let found = within.query_selector_all(selector)?;
    Ok((0..found.length()).filter_map(|index| Some(found.get(index)?.unchecked_into())).collect())
}

pub fn create(tag: &str, class: &str) -> Result<Element> {
    let element = document().create_element(tag)?;
    set_attribute(&element, "class", Some(class).filter(|class| !class.is_empty()))?;
    Ok(element)
}

/// Makes the last child of `parent`.
pub fn add(parent: &Element, tag: &str, class: &str, text: &str) -> Result<Element> {
    let element = create(tag, class)?;
    element.set_text_content(Some(text));
    parent.append_child(&element)?;
    Ok(element)
}

/// A button that gives a command of commands.rs.
pub fn add_button(parent: &Element, class: &str, text: &str, command: &str, argument: &str) -> Result<Element> {
    let button = add(parent, "button", class, text)?;
    button.set_attribute("data-command", command)?;
    button.set_attribute("data-argument", argument)?;
    Ok(button)
}

pub fn from_template(id: &str) -> Result<Element> {
    let content = by_id(id)?.unchecked_into::<HtmlTemplateElement>().content();
    let element = content.first_element_child().ok_or_else(|| format!("the template #{id} is empty"))?;
    Ok(document().import_node_with_deep(&element, true)?.unchecked_into())
}

/// Fills a list anew, and keeps the focus on the same button, or else near it.
pub fn refill(list: &Element, fill: impl FnOnce(&Element) -> Result) -> Result {
    let identity = |button: &Element| ["data-command", "data-argument"].map(|name| button.get_attribute(name));
    let focused = document().active_element().filter(|active| list.contains(Some(active)));
    list.set_text_content(None);
    fill(list)?;
    let Some(wanted) = focused.as_ref().map(identity) else { return Ok(()) };
    let buttons = find_all(list, "button")?;
    buttons.iter().find(|button| identity(button) == wanted).or(buttons.first()).map_or(Ok(()), focus)
}

/// Leaves equal text alone, which keeps a selection in it and keeps screen readers quiet.
pub fn set_text(element: &Element, text: &str) {
    if element.text_content().as_deref() != Some(text) {
        element.set_text_content(Some(text));
    }
}

/// None removes it. An equal value is left alone, which spares the browser a new layout.
pub fn set_attribute(element: &Element, name: &str, value: Option<&str>) -> Result {
    match value {
        _ if element.get_attribute(name).as_deref() == value => Ok(()),
        Some(value) => element.set_attribute(name, value),
        None => element.remove_attribute(name),
    }
}

pub fn set_flag(element: &Element, name: &str, is_set: bool) -> Result {
    element.toggle_attribute_with_force(name, is_set).map(drop)
}

pub fn focus(element: &Element) -> Result {
    element.unchecked_ref::<HtmlElement>().focus()
}

/// Without scrolling.
pub fn focus_in_place(element: &Element) -> Result {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    element.unchecked_ref::<HtmlElement>().focus_with_options(&options)
}

pub fn scroll_to(element: &Element, position: ScrollLogicalPosition) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(position);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

pub fn next_frame(callback: fn()) {
    window().request_animation_frame(Closure::once_into_js(callback).unchecked_ref()).expect("a window has frames");
}

pub fn now_ms() -> f64 {
    js_sys::Date::now()
}

pub async fn sleep(milliseconds: f64) {
    let timer = js_sys::Promise::new(&mut |resolve, _| {
        _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds as i32);
    });
    _ = JsFuture::from(timer).await;
}

/// The message of something thrown.
pub fn describe(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| error.as_string()).unwrap_or_else(|| format!("{error:?}"))
}
