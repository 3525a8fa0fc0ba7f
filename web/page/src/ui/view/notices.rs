//! The banners above the notebook, which follow from its state, and the passing message below it.

use crate::kernel::session::State;
use crate::ui::app::{App, Notice};
use crate::ui::saving::Trouble;
use crate::ui::{Result, dom};
use web_sys::Element;

pub fn of(app: &App) -> Vec<Notice> {
    let (document, mut notices) = (&app.document, Vec::new());
    let mut add = |is_problem, text: String, actions| notices.push(Notice { is_problem, text, actions });
    match &document.saving.trouble {
        Some(Trouble::Conflict) => add(
            true,
            "This notebook was changed in another tab or by another program. Nothing is saved until you choose.".into(),
            &[("Keep both", "keep-both"), ("Use the other version", "load-theirs"), ("Use this version", "overwrite")],
        ),
        Some(Trouble::Failed(reason)) => {
            add(true, format!("{reason} Your changes are only in this tab."), &[("Download", "download")]);
        }
        None => {}
    }
    for left in app.background.iter().filter(|left| left.saving.trouble.is_some() && left.has_unsaved_changes()) {
        add(true, format!("{} is not saved. Open it to see why.", left.path), &[]);
    }
    let site_copy = app.listing.site.file(&document.path).filter(|_| document.saving.trouble.is_none());
    if site_copy.is_some_and(|file| Some(&file.sha256) != document.saving.origin.as_ref()) {
        add(
            false,
            "The site has a new version of this notebook, and you have changed yours.".into(),
            &[("Keep both", "update-and-keep"), ("Update", "reset"), ("Keep mine", "decline-update")],
        );
    }
    let restart = &[("Restart Python", "restart")];
    match &document.session.state {
        State::Stopped(reason) => {
            add(true, format!("Python has stopped. {reason}"), &[("Restart Python", "restart"), ("Device…", "device")]);
        }
        State::Ready(ready) if document.session.is_stopping && ready.can_wait == Some(false) => {
            let limit = "This browser lacks JSPI, so a running cell cannot be interrupted.";
            add(false, format!("{limit} A restart ends it, and loses the variables."), restart);
        }
        State::Ready(_) if document.session.is_stopping && dom::now_ms() >= document.stop_deadline_ms => {
            add(false, "The cell has not stopped yet. A restart ends it, and loses the variables.".into(), restart);
        }
        _ => {}
    }
    notices
}

#[derive(Default)]
pub struct NoticesView {
    banners: Vec<Notice>,
    toast: Option<Notice>,
}

impl NoticesView {
    pub fn draw(&mut self, banners: Vec<Notice>, toast: Option<Notice>) -> Result {
        if self.banners != banners {
            self.banners = banners;
            dom::refill(&dom::by_id("banners")?, |list| self.banners.iter().try_for_each(|notice| add(list, notice)))?;
        }
        if self.toast != toast {
            self.toast = toast;
            dom::refill(&dom::by_id("toast")?, |list| self.toast.iter().try_for_each(|notice| add(list, notice)))?;
        }
        Ok(())
    }
}

fn add(list: &Element, notice: &Notice) -> Result {
    let element = dom::add(list, "div", if notice.is_problem { "notice problem" } else { "notice" }, "")?;
    element.set_attribute("role", if notice.is_problem { "alert" } else { "status" })?;
    dom::add(&element, "p", "", &notice.text)?;
    notice.actions.iter().try_for_each(|(label, command)| dom::add_button(&element, "", label, command, "").map(drop))
}
