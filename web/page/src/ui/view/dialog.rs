//! Modal dialogs, each as a function that gives the user's answer.

use super::menu::key_text;
use crate::kernel::settings::{MOST_GPUS, Place, Settings};
use crate::ui::{Result, commands, dom};
use js_sys::Promise;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlDialogElement, HtmlInputElement, HtmlSelectElement};

/// Gives which of `buttons` was pressed, each a label and a class. Enter presses the first.
pub async fn show(title: &str, body: &Element, buttons: &[(&str, &str)], way_out: &str) -> Result<Option<usize>> {
    let dialog: HtmlDialogElement = dom::from_template("dialog")?.unchecked_into();
    dialog.set_attribute("aria-label", title)?;
    let (heading, row) = (dom::find(&dialog, "h2")?, dom::find(&dialog, ".buttons")?);
    heading.set_text_content(Some(title));
    heading.after_with_node_1(body)?;
    for (index, (label, class)) in buttons.iter().enumerate() {
        dom::add(&row, "button", class, label)?.set_attribute("value", &index.to_string())?;
    }
    let cancel = dom::add(&row, "button", "", way_out)?;
    cancel.set_attribute("formnovalidate", "")?;
    // A stray Enter must not destroy anything.
    dom::set_flag(&cancel, "autofocus", buttons.first().is_some_and(|(_, class)| *class == "danger"))?;
    // Where there is only something to read, the focus starts at its top.
    if buttons.is_empty() {
        heading.set_attribute("tabindex", "-1").and(heading.set_attribute("autofocus", ""))?;
    }
    dom::by_id("dialogs")?.append_child(&dialog)?;
    dialog.show_modal()?;
    if let Some(field) = body.query_selector("input[type=text]")?.map(JsCast::unchecked_into::<HtmlInputElement>) {
        // All of a link, or a name without its extension.
        let value = field.value();
        let end = value.rfind('.').filter(|_| !field.read_only()).unwrap_or(value.len());
        field.set_selection_range_with_direction(0, value[..end].encode_utf16().count() as u32, "backward")?;
    }
    JsFuture::from(Promise::new(&mut |resolve, _| dialog.set_onclose(Some(&resolve)))).await?;
    dialog.remove();
    Ok(dialog.return_value().parse().ok())
}

pub async fn choose(title: &str, text: &str, buttons: &[(&str, &str)]) -> Result<Option<usize>> {
    let body = dom::create("p", "")?;
    body.set_text_content(Some(text));
    show(title, &body, buttons, "Cancel").await
}

pub async fn confirm(title: &str, text: &str, deed: &str) -> Result<bool> {
    Ok(choose(title, text, &[(deed, "danger")]).await?.is_some())
}

fn add_field(body: &Element, label: &str, value: &str) -> Result<HtmlInputElement> {
    let field: HtmlInputElement = dom::add(&dom::add(body, "label", "", label)?, "input", "", "")?.unchecked_into();
    field.set_type("text");
    field.set_spellcheck(false);
    field.set_value(value);
    Ok(field)
}

pub async fn ask(title: &str, label: &str, value: &str, complaint: &str) -> Result<Option<String>> {
    let body = dom::create("div", "")?;
    let field = add_field(&body, label, value)?;
    if !complaint.is_empty() {
        dom::add(&body, "p", "complaint", complaint)?.set_attribute("role", "alert")?;
    }
    Ok(show(title, &body, &[("OK", "primary")], "Cancel").await?.map(|_| field.value()))
}

/// Tells whether to copy the link.
pub async fn show_link(link: &str) -> Result<bool> {
    let body = dom::create("div", "")?;
    add_field(&body, "Link", link)?.set_read_only(true);
    let text = "The link holds the cells as they are now, without outputs or files. Nothing is uploaded.";
    dom::add(&body, "p", "muted", text)?;
    Ok(show("Share as a link", &body, &[("Copy", "primary")], "Close").await?.is_some())
}

pub async fn choose_device(place: Place, present: &Settings) -> Result<Option<Settings>> {
    let body = dom::from_template("device-form")?;
    for option in dom::find_all(&body, "option")? {
        if !place.devices().contains(&option.get_attribute("value").unwrap_or_default().as_str()) {
            option.remove();
        }
    }
    let device: HtmlSelectElement = dom::find(&body, "select")?.unchecked_into();
    let gpus: HtmlInputElement = dom::find(&body, "input")?.unchecked_into();
    device.set_value(present.device.as_deref().unwrap_or("auto"));
    gpus.set_value(&present.gpus.map(|count| count.to_string()).unwrap_or_default());
    gpus.set_max(&MOST_GPUS.to_string());
    let is_accepted = show("Device", &body, &[("Apply and restart", "primary")], "Cancel").await?.is_some();
    let count = gpus.value_as_number();
    Ok(is_accepted.then(|| Settings { device: Some(device.value()), gpus: count.is_finite().then_some(count as u32) }))
}

pub async fn show_shortcuts() -> Result {
    let body = dom::from_template("shortcuts")?;
    for (title, group) in commands::GROUPS {
        let section = dom::create("section", "")?;
        dom::add(&section, "h3", "", title)?;
        let list = dom::add(&section, "dl", "", "")?;
        for command in group.iter().filter(|command| !command.keys.is_empty()) {
            let line = dom::add(&list, "div", "", "")?;
            dom::add(&line, "dt", "", command.label)?;
            let keys = dom::add(&line, "dd", "", "")?;
            command.keys.iter().try_for_each(|key| dom::add(&keys, "kbd", "", &key_text(key)).map(drop))?;
        }
        if list.has_child_nodes() {
            body.append_child(&section)?;
        }
    }
    show("Keyboard shortcuts", &body, &[], "Close").await.map(drop)
}
