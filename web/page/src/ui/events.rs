//! Turns clicks and keys into the app's commands. A button names its command in `data-action`.

use super::cell::CellView;
use super::{APP, Result, act, dom};
use crate::notebook::Kind;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, KeyboardEvent};

pub fn listen() -> Result {
    on("click", click)?;
    on("dblclick", double_click)?;
    on("keydown", key_down)?;
    on("beforeunload", before_unload)
}

/// Listens while an event is captured, so before an editor sees it.
fn on(name: &str, handler: fn(&Event) -> Option<()>) -> Result {
    let closure = Closure::<dyn Fn(Event)>::new(move |event| _ = handler(&event)).into_js_value();
    dom::window().add_event_listener_with_callback_and_bool(name, closure.unchecked_ref(), true)
}

fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

fn click(event: &Event) -> Option<()> {
    let button = closest(event, "button[data-action]")?;
    let action = button.get_attribute("data-action")?;
    act(|app| match (action.as_str(), CellView::key_around(&button)) {
        ("run", Some(key)) => app.run(key),
        ("edit", Some(key)) => app.edit(key),
        ("delete", Some(key)) => app.delete(key),
        ("add-code", below) => app.add(Kind::Code, below),
        ("add-markdown", below) => app.add(Kind::Markdown, below),
        ("undo-delete", _) => app.undo_delete(),
        ("run-all", _) => app.run_all(),
        ("restart", _) => app.restart(),
        ("download", _) => app.download(),
        ("dismiss", _) => {
            app.problem = None;
            Ok(())
        }
        _ => Err(format!("The page has no action named {action}.").into()),
    });
    Some(())
}

fn double_click(event: &Event) -> Option<()> {
    let key = CellView::key_around(&closest(event, ".cell > .prose")?)?;
    act(|app| app.edit(key));
    Some(())
}

fn key_down(event: &Event) -> Option<()> {
    let keys = event.dyn_ref::<KeyboardEvent>().filter(|keys| keys.key() == "Enter" && !keys.is_composing())?;
    let cell = closest(event, ".cell")?;
    let key = CellView::key_around(&cell)?;
    if keys.shift_key() {
        act(|app| app.run_and_advance(key));
    } else if keys.ctrl_key() || keys.meta_key() {
        act(|app| app.run(key));
    } else if event.target()? == **cell {
        act(|app| app.edit(key));
    } else {
        return None;
    }
    event.prevent_default();
    event.stop_propagation();
    Some(())
}

fn before_unload(event: &Event) -> Option<()> {
    APP.with_borrow_mut(|app| app.has_unsaved_edits()).then(|| event.prevent_default())
}
