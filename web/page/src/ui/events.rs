//! Turns the browser's events into commands.

use super::app::App;
use super::view::{self, menu};
use super::{Result, act, browser, cell_actions, commands, dom, file_actions, opening, peek, saving, spawn, with};
use crate::kernel::settings::Place;
use crate::keys::Press;
use wasm_bindgen::prelude::*;
use web_sys::{
    ClipboardEvent, CustomEvent, DataTransfer, DragEvent, Element, Event, HtmlInputElement, KeyboardEvent, MouseEvent,
};

/// Gives None if the event is not its business.
type Handler = fn(&Event) -> Option<()>;

pub fn listen() -> Result {
    let handlers: [(&str, Handler); 16] = [
        ("click", click),
        ("dblclick", double_click),
        ("mousedown", mouse_down),
        ("focusin", focus_in),
        ("keydown", key_down),
        ("submit", submit),
        ("paste", paste),
        ("dragover", drag_over),
        ("dragleave", drag_leave),
        ("drop", drop_files),
        ("edit", edit),
        ("page-command", page_command),
        ("popstate", |_| spawn(opening::follow_address()).ok()),
        ("focus", window_focus),
        ("visibilitychange", visibility_change),
        ("beforeunload", before_unload),
    ];
    handlers.into_iter().try_for_each(|(name, handler)| {
        let closure = Closure::<dyn Fn(Event)>::new(move |event| _ = handler(&event)).into_js_value();
        // While the event is captured, so before an editor sees it.
        dom::window().add_event_listener_with_callback_and_bool(name, closure.unchecked_ref(), true)
    })
}

fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

fn consume(event: &Event) -> Option<()> {
    event.prevent_default();
    event.stop_propagation();
    Some(())
}

fn give(name: String, argument: String) {
    act(move |app| {
        let command = commands::named(&name)?;
        // Its Undo would now undo something else.
        app.toast.take_if(|toast| !toast.is_problem);
        if (command.is_enabled)(app, &argument) { (command.action)(app, &argument) } else { Ok(()) }
    });
}

fn select(event: &Event, how: fn(&mut App, usize)) -> Option<()> {
    let key = view::cell_key(&closest(event, ".cell")?)?;
    act(move |app| {
        app.document.notebook().position(key).inspect(|index| how(app, *index));
        Ok(())
    });
    Some(())
}

fn click(event: &Event) -> Option<()> {
    let button = closest(event, "[data-command], [data-menu]")?;
    let mouse = event.dyn_ref::<MouseEvent>();
    // A link to another notebook can be opened in a new tab.
    if button.has_attribute("href")
        && mouse.is_some_and(|mouse| mouse.ctrl_key() || mouse.meta_key() || mouse.shift_key())
    {
        return None;
    }
    event.prevent_default();
    let Some(name) = button.get_attribute("data-command") else {
        act(move |app| menu::toggle(app, &button));
        return Some(());
    };
    menu::close(true).ok()?;
    // After a click on what surrounds the notebook, keys should still reach the cells.
    if mouse.is_some_and(|mouse| mouse.detail() > 0) && button.closest("main, aside").ok()?.is_none() {
        dom::focus_in_place(&dom::document().query_selector(".cell[aria-current]").ok()??).ok()?;
    }
    give(name, button.get_attribute("data-argument").unwrap_or_default());
    Some(())
}

fn double_click(event: &Event) -> Option<()> {
    closest(event, ".cell > .prose")?;
    act(|app| app.edit(None));
    Some(())
}

fn mouse_down(event: &Event) -> Option<()> {
    if closest(event, "#menu, [data-menu]").is_none() {
        menu::close(false).ok()?;
    }
    if event.dyn_ref::<MouseEvent>()?.shift_key() && closest(event, ".cell:not([aria-current])").is_some() {
        select(event, |app, index| _ = app.arrange(|editing| editing.extend_selection(index)));
        return consume(event);
    }
    closest(event, ".tools").is_none().then(|| select(event, |app, index| app.document.editing.select(index)))?
}

fn focus_in(event: &Event) -> Option<()> {
    select(event, |app, index| {
        if index != app.document.editing.head() {
            app.document.editing.select(index);
        }
    })
}

fn key_down(event: &Event) -> Option<()> {
    let keys = event.dyn_ref::<KeyboardEvent>().filter(|keys| !keys.is_composing())?;
    let (key, code) = (keys.key(), keys.code());
    let (modifier, alt, shift) = (keys.ctrl_key() || keys.meta_key(), keys.alt_key(), keys.shift_key());
    let name = Press { key: &key, code: &code, modifier, alt, shift }.name();
    if closest(event, "#menu").is_some() {
        return menu::press(&name).ok()?.then(|| consume(event))?;
    }
    if closest(event, "dialog, #question").is_some() {
        return None;
    }
    let target = event.target()?.dyn_into::<Element>().ok()?;
    let is_on_cell = target.matches("body, #notebook, .cell").ok()?;
    if name == "Escape" && !is_on_cell && closest(event, ".editor").is_none() {
        act(|app| {
            app.clear_the_way();
            app.arrange(|_| ())
        });
        return consume(event);
    }
    // A key that is held down must not count as pressed twice.
    let command = match keys.repeat() {
        true => commands::with_key(&name, !is_on_cell),
        false => with(|app| app.keys.press(name.clone(), dom::now_ms(), |keys| commands::with_key(keys, !is_on_cell))),
    }?;
    give(command.name.into(), name);
    consume(event)
}

fn submit(event: &Event) -> Option<()> {
    let field = closest(event, "#question")?.query_selector("input").ok()??.unchecked_into::<HtmlInputElement>();
    let value = field.value();
    field.set_value("");
    act(|app| app.answer(value));
    consume(event)
}

/// A picture that lands in a Markdown cell's editor becomes an attachment.
fn attach_picture(event: &Event, transfer: &DataTransfer) -> Option<()> {
    let key = view::cell_key(&closest(event, ".cell[data-kind=markdown]:not([data-rendered])")?)?;
    let is_picture = |file: &web_sys::File| crate::notebook::appearance::is_picture_type(&file.type_());
    spawn(cell_actions::attach(key, transfer.files()?.get(0).filter(is_picture)?)).ok()?;
    consume(event)
}

fn paste(event: &Event) -> Option<()> {
    attach_picture(event, &event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?)
}

fn dragged_files(event: &Event) -> Option<DataTransfer> {
    event.dyn_ref::<DragEvent>()?.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0))
}

fn show_drop_hint(is_shown: bool) -> Option<()> {
    dom::set_flag(&dom::by_id("drop-hint").ok()?, "hidden", !is_shown).ok()
}

fn drag_over(event: &Event) -> Option<()> {
    dragged_files(event)?;
    show_drop_hint(closest(event, ".cell[data-kind=markdown]:not([data-rendered])").is_none());
    consume(event)
}

fn drag_leave(_: &Event) -> Option<()> {
    show_drop_hint(false)
}

fn drop_files(event: &Event) -> Option<()> {
    let transfer = dragged_files(event)?;
    show_drop_hint(false);
    attach_picture(event, &transfer).or_else(|| spawn(file_actions::upload(browser::dropped_files(&transfer))).ok());
    consume(event)
}

fn edit(event: &Event) -> Option<()> {
    let key = view::cell_key(&closest(event, ".cell")?)?;
    act(move |app| app.take_edit(key));
    Some(())
}

fn page_command(event: &Event) -> Option<()> {
    give(event.dyn_ref::<CustomEvent>()?.detail().as_string()?, String::new());
    Some(())
}

/// Another program may have changed the native server's folder meanwhile.
fn window_focus(event: &Event) -> Option<()> {
    let is_wanted = !event.target()?.has_type::<Element>() && peek(|app| app.listing.site.native)?;
    is_wanted.then(|| spawn(saving::refresh()).ok())?
}

/// A hidden tab may be closed without another word.
fn visibility_change(_: &Event) -> Option<()> {
    act(|app| {
        app.documents().map(|document| document.id).collect::<Vec<_>>().into_iter().try_for_each(|id| app.save(id))
    });
    Some(())
}

fn before_unload(event: &Event) -> Option<()> {
    let would_lose_work = peek(|app| {
        app.documents()
            .any(|open| open.is_at_risk() || (open.place == Place::Browser && open.session.running().is_some()))
    });
    would_lose_work?.then(|| event.prevent_default())
}
