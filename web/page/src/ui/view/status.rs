//! What surrounds the notebook: the title, the toolbar, which panels show, and the status bar.

use crate::files::path;
use crate::kernel::session::State;
use crate::kernel::settings::Place;
use crate::ui::app::{App, Side};
use crate::ui::document::Document;
use crate::ui::saving::Trouble;
use crate::ui::{Result, commands, dom};

pub fn draw(app: &App) -> Result {
    let (site, name) = (&app.listing.site, path::name(&app.document.path));
    let title = format!("{name} · {}", site.title.as_deref().unwrap_or("gradbook"));
    if dom::document().title() != title {
        dom::document().set_title(&title);
    }
    set_text("brand", site.title.as_deref().unwrap_or("gradbook"))?;
    set_text("file-name", name)?;
    set_text("save-state", save_state(&app.document))?;
    set_text("place-name", if app.document.place == Place::Native { "Native" } else { "This browser" })?;
    dom::set_attribute(&dom::document().document_element().ok_or("no root")?, "data-theme", Some(&app.theme))?;
    let shown = [
        ("place", site.native),
        ("files", app.side == Side::Files),
        ("contents", app.side == Side::Contents),
        ("variables", app.shows_variables),
    ];
    shown.into_iter().try_for_each(|(id, is_shown)| dom::set_flag(&dom::by_id(id)?, "hidden", !is_shown))?;
    let toolbar = dom::by_id("toolbar")?;
    dom::set_flag(&toolbar, "inert", false)?;
    for button in dom::find_all(&toolbar, "[data-command]")? {
        let command = commands::named(&button.get_attribute("data-command").unwrap_or_default())?;
        // Not `disabled`, which would drop the focus.
        dom::set_attribute(&button, "aria-disabled", (!(command.is_enabled)(app, "")).then_some("true"))?;
        let is_pressed = command.is_checked.map(|is_checked| if is_checked(app, "") { "true" } else { "false" });
        dom::set_attribute(&button, "aria-pressed", is_pressed)?;
    }
    draw_kernel(&app.document)
}

fn set_text(id: &str, text: &str) -> Result {
    dom::by_id(id).map(|element| dom::set_text(&element, text))
}

fn save_state(document: &Document) -> &'static str {
    match document.saving.trouble {
        Some(Trouble::Conflict | Trouble::Failed(_)) => "Not saved",
        None if document.has_unsaved_changes() => "Saving…",
        None if document.saving.version.is_some() => "Saved",
        None => "",
    }
}

fn draw_kernel(Document { session, choice, place, .. }: &Document) -> Result {
    let (state, label) = match &session.state {
        State::Starting(_) if *place == Place::Native => ("starting", "Starting Python"),
        State::Starting(_) => ("starting", "Loading Python"),
        State::Stopped(_) => ("stopped", "Python has stopped"),
        State::Ready(_) if session.is_stopping => ("busy", "Stopping"),
        State::Ready(_) if session.question.is_some() => ("busy", "Waiting for input"),
        State::Ready(_) if session.is_busy() => ("busy", "Running"),
        State::Ready(_) => ("idle", "Ready"),
    };
    dom::set_attribute(&dom::by_id("status")?, "data-state", Some(state))?;
    set_text("kernel-state", label)?;

    let progress = dom::by_id("progress")?;
    dom::set_flag(&progress, "hidden", state != "starting")?;
    if let State::Starting(share) = session.state {
        dom::set_attribute(&progress, "value", share.map(|share| format!("{share:.2}")).as_deref())?;
    }

    let ready = if let State::Ready(ready) = &session.state { Some(ready) } else { None };
    let note = ready.map(|ready| choice.explain(ready, *place)).unwrap_or_default();
    set_text("device", &ready.map(|ready| ready.device_name()).unwrap_or_default())?;
    set_text("status-note", &note)
}
