//! The page in the browser. Events become calls on the one [`App`], which draws at most once a frame.

mod app;
mod cell;
mod dom;
mod editor;
mod events;
mod files;
mod output;
mod status;
mod worker;

use crate::notebook::Notebook;
use app::App;
use std::cell::RefCell;
use wasm_bindgen::JsValue;

const FIRST_NOTEBOOK: &str = "examples/lenet.ipynb";

type Result<T = ()> = std::result::Result<T, JsValue>;

thread_local! {
    static APP: RefCell<App> = RefCell::default();
}

pub fn start() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    act(|app| {
        events::listen()?;
        app.restart()
    });
    wasm_bindgen_futures::spawn_local(async {
        let fetched = files::fetch_notebook(FIRST_NOTEBOOK).await;
        act(|app| match fetched {
            Ok(notebook) => app.open(FIRST_NOTEBOOK, notebook),
            Err(error) => {
                app.open("untitled.ipynb", Notebook::default())?;
                Err(format!("Cannot open {FIRST_NOTEBOOK}: {}", dom::describe(&error)).into())
            }
        });
    });
}

/// Makes a change, shows its error if it has one, and asks for a redraw.
fn act(change: impl FnOnce(&mut App) -> Result) {
    APP.with_borrow_mut(|app| {
        let changed = change(app);
        if let Err(error) = changed.and(app.advance()) {
            app.problem = Some(dom::describe(&error));
        }
        if !std::mem::replace(&mut app.is_redraw_pending, true) {
            dom::next_frame(redraw);
        }
    });
}

fn redraw() {
    APP.with_borrow_mut(|app| {
        app.is_redraw_pending = false;
        if let Err(error) = app.draw() {
            web_sys::console::error_1(&error);
        }
    });
}
