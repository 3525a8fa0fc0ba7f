//! The one menu, which opens under any button that names it in `data-menu`.

use crate::ui::app::App;
use crate::ui::commands::{self, Command};
use crate::ui::{Result, dom};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

/// The least distance between the menu and the edge of the window.
const MARGIN_PX: f64 = 8.0;

fn opener() -> Result<Option<Element>> {
    dom::document().query_selector("[data-menu][aria-expanded=true]")
}

pub fn close(refocus: bool) -> Result {
    dom::set_flag(&dom::by_id("menu")?, "hidden", true)?;
    let Some(opener) = opener()? else { return Ok(()) };
    opener.set_attribute("aria-expanded", "false")?;
    if refocus { dom::focus(&opener) } else { Ok(()) }
}

pub fn toggle(app: &App, button: &Element) -> Result {
    let was_open = opener()?.as_ref() == Some(button);
    close(was_open)?;
    if was_open {
        return Ok(());
    }
    let (menu, argument) = (dom::by_id("menu")?, button.get_attribute("data-argument").unwrap_or_default());
    menu.set_text_content(None);
    for section in commands::menu(&button.get_attribute("data-menu").unwrap_or_default()) {
        let mut needs_rule = menu.has_child_nodes();
        for command in section.split(' ').map(commands::named) {
            let Some(command) = Some(command?).filter(|command| (command.applies)(app, &argument)) else { continue };
            if std::mem::take(&mut needs_rule) {
                dom::add(&menu, "hr", "", "")?;
            }
            add_item(&menu, app, command, &argument)?;
        }
    }
    button.set_attribute("aria-expanded", "true")?;
    dom::set_flag(&menu, "hidden", false)?;
    place(&menu, button)?;
    dom::focus(&dom::find(&menu, "button")?)
}

fn add_item(menu: &Element, app: &App, command: &Command, argument: &str) -> Result {
    let item = dom::add_button(menu, "", command.label, command.name, argument)?;
    let is_checked = command.is_checked.map(|is_checked| if is_checked(app, argument) { "true" } else { "false" });
    let attributes = [
        ("role", Some(if is_checked.is_some() { "menuitemcheckbox" } else { "menuitem" })),
        ("tabindex", Some("-1")),
        ("aria-checked", is_checked),
        ("aria-disabled", (!(command.is_enabled)(app, argument)).then_some("true")),
    ];
    attributes.into_iter().try_for_each(|(name, value)| dom::set_attribute(&item, name, value))?;
    let Some(keys) = command.keys.first() else { return Ok(()) };
    dom::add(&item, "kbd", "", &key_text(keys))?.set_attribute("aria-hidden", "true")
}

/// A key's name as this computer's keyboard has it.
pub fn key_text(keys: &str) -> String {
    let is_apple = dom::window().navigator().user_agent().is_ok_and(|agent| agent.contains("Mac OS"));
    let text = keys.replace("Mod", if is_apple { "⌘" } else { "Ctrl" }).replace("Shift+?", "?");
    text.replace("Up", "↑").replace("Down", "↓").replace("Escape", "Esc")
}

fn place(menu: &Element, button: &Element) -> Result {
    menu.set_attribute("style", "left: 0; top: 0")?;
    let window = dom::document().document_element().ok_or("no root")?.get_bounding_client_rect();
    let (size, anchor) = (menu.get_bounding_client_rect(), button.get_bounding_client_rect());
    let left = anchor.left().min(window.width() - size.width() - MARGIN_PX).max(MARGIN_PX);
    let top = (anchor.bottom() + 4.0).min(window.height() - size.height() - MARGIN_PX).max(MARGIN_PX);
    menu.set_attribute("style", &format!("left: {left}px; top: {top}px"))
}

/// Takes a key that was pressed in the menu, and tells whether it was the menu's.
pub fn press(key: &str) -> Result<bool> {
    let items = dom::find_all(&dom::by_id("menu")?, "button")?;
    let active = dom::document().active_element();
    let at = items.iter().position(|item| Some(item) == active.as_ref()).unwrap_or(0);
    let next = match key {
        "Down" => at + 1,
        "Up" => at + items.len() - 1,
        "Home" => 0,
        "End" => items.len() - 1,
        "Left" | "Right" => return open_neighbour(key == "Right").map(|()| true),
        "Escape" => return close(true).map(|()| true),
        // Tab goes on from the button that opened the menu.
        "Tab" | "Shift+Tab" => return close(true).map(|()| false),
        _ => return Ok(false),
    };
    dom::focus(&items[next % items.len()]).map(|()| true)
}

fn open_neighbour(is_next: bool) -> Result {
    let neighbour =
        opener()?.and_then(|at| if is_next { at.next_element_sibling() } else { at.previous_element_sibling() });
    neighbour
        .filter(|button| button.has_attribute("data-menu"))
        .inspect(|button| button.unchecked_ref::<HtmlElement>().click());
    Ok(())
}
