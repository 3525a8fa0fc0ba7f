//! The page in the browser. Events become changes to the one [`App`], which is drawn at most once a frame.

mod address;
mod app;
mod browser;
mod cell_actions;
mod commands;
mod document;
mod dom;
mod events;
mod file_actions;
mod kernel_actions;
mod opening;
mod preferences;
mod saving;
mod view;

use app::App;
use std::cell::RefCell;
use std::collections::VecDeque;
use wasm_bindgen::JsValue;

type Result<T = ()> = std::result::Result<T, JsValue>;
type Change = Box<dyn FnOnce(&mut App) -> Result>;

thread_local! {
    static APP: RefCell<Option<App>> = const { RefCell::new(None) };
    /// Changes asked for by events that fired during another change, as moving the focus does.
    static WAITING: RefCell<VecDeque<Change>> = RefCell::default();
}

pub fn start() {
    std::panic::set_hook(Box::new(|panic| {
        web_sys::console::error_1(&panic.to_string().into());
        _ = dom::window().alert_with_message("gradbook has failed. Reload the page: what you typed has been kept.");
    }));
    wasm_bindgen_futures::spawn_local(async {
        if let Err(error) = opening::first().await.and_then(|()| events::listen()) {
            web_sys::console::error_1(&error);
        }
    });
}

/// Makes a change from an event handler. Its error is shown to the user.
fn act(change: impl FnOnce(&mut App) -> Result + 'static) {
    WAITING.with_borrow_mut(|waiting| waiting.push_back(Box::new(change)));
    if APP.with(|app| app.try_borrow_mut().is_ok_and(|app| app.is_some())) {
        with(|_| ());
    }
}

/// Makes a change from a task, which never runs during another change.
fn with<T>(change: impl FnOnce(&mut App) -> T) -> T {
    APP.with_borrow_mut(|app| {
        let app = app.as_mut().expect("tasks begin after the app");
        let outcome = change(app);
        loop {
            while let Some(change) = WAITING.with_borrow_mut(VecDeque::pop_front) {
                change(app).unwrap_or_else(|error| app.complain(&error));
            }
            app.settle().unwrap_or_else(|error| app.complain(&error));
            if WAITING.with_borrow(VecDeque::is_empty) {
                return outcome;
            }
        }
    })
}

/// Looks at the app, unless it is being changed.
fn peek<T>(look: impl FnOnce(&App) -> T) -> Option<T> {
    APP.with(|app| app.try_borrow().ok()?.as_ref().map(look))
}

/// Starts a task. Its error is shown to the user.
fn spawn(task: impl Future<Output = Result> + 'static) -> Result {
    let task: std::pin::Pin<Box<dyn Future<Output = Result>>> = Box::pin(task);
    wasm_bindgen_futures::spawn_local(async {
        if let Err(error) = task.await {
            with(|app| app.complain(&error));
        }
    });
    Ok(())
}

/// Says what could not be done, before the reason.
fn cannot(what: &str) -> impl Fn(JsValue) -> JsValue {
    move |error| format!("Cannot {what}: {}.", dom::describe(&error).trim_end_matches('.')).into()
}
