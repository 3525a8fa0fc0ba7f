//! Starts, stops and moves the current notebook's kernel, and takes in what any kernel says.

use super::app::{App, Focus};
use super::browser::{self, Connection, SocketConnection, WorkerConnection};
use super::document::DocumentId;
use super::view::dialog;
use super::{Result, act, address, cannot, dom, peek, preferences, saving, spawn, with};
use crate::files::path;
use crate::kernel::protocol::{Reply, Request};
use crate::kernel::session::{Session, State};
use crate::kernel::settings::{self, Place};
use serde_json::json;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// How long a cell gets to obey Stop before a restart is offered.
const STOP_PATIENCE_MS: f64 = 700.0;

impl App {
    /// Starts a kernel, or finds a native one still running. Any earlier one is left alone.
    pub fn connect(&mut self) {
        self.document.connection.take().inspect(|connection| connection.close());
        (self.document.session, self.document.variables) = (Session::default(), Rc::default());
        if let Err(error) = self.try_to_connect() {
            self.document.session.state = State::Stopped(dom::describe(&error));
        }
    }

    fn try_to_connect(&mut self) -> Result {
        let (document, site) = (&mut self.document, &self.listing.site);
        let (id, place) = (document.id, document.place);
        document.choice =
            settings::choose(place, &address::settings()?, &preferences::device(place), &site.settings())?;
        let listener = Closure::<dyn Fn(String)>::new(move |json: String| act(move |app| app.receive(id, &json)));
        let listener = listener.into_js_value();
        document.connection = Some(match place {
            Place::Native => Connection::from(SocketConnection::new(&document.path, &listener)?),
            Place::Browser => {
                let files =
                    site.files.iter().map(|file| json!({"path": file.path, "size": file.size, "sha256": file.sha256}));
                let (files, folder) = (browser::to_js(&files.collect())?, path::folder(&document.path));
                WorkerConnection::new(&self.store, &files, folder, &listener)?.into()
            }
        });
        document.send(Some(Request::Start(document.choice.settings.clone())));
        Ok(())
    }

    fn receive(&mut self, id: DocumentId, json: &str) -> Result {
        let reply = browser::from_json(json).map_err(cannot("read a message from the kernel"))?;
        let Some(document) = self.find(id) else { return Ok(()) };
        let has_ended = matches!(reply, Reply::Done { .. });
        let build = match &reply {
            Reply::FilesStored { error } => {
                spawn(saving::refresh())?;
                let failure = error.as_deref().map(JsValue::from).map(cannot("store a file that Python wrote"));
                return failure.map_or(Ok(()), Err);
            }
            Reply::Ready(ready) => ready.build.clone(),
            _ => None,
        };
        document.are_variables_stale |= has_ended || matches!(reply, Reply::Ready(_));
        document.reveal = document.session.receive(reply, &mut document.editing.notebook).or(document.reveal);
        // A native kernel writes files behind the page's back.
        if has_ended && document.place == Place::Native && !document.session.is_busy() {
            spawn(saving::refresh())?;
        }
        build.map_or(Ok(()), |build| self.keep_offline(build))
    }

    fn keep_offline(&mut self, build: String) -> Result {
        if self.listing.site.native || self.is_kept_offline.is_some() {
            return Ok(());
        }
        self.is_kept_offline = Some(false);
        let files = self.listing.site.worth_keeping_offline(&self.document.path);
        spawn(async move {
            let is_kept = browser::keep_offline(&build, files).await.is_truthy();
            with(|app| app.is_kept_offline = Some(is_kept));
            Ok(())
        })
    }

    pub fn restart(&mut self) -> Result {
        self.document.shut_down();
        self.toast = None;
        self.connect();
        Ok(())
    }

    pub fn stop(&mut self) -> Result {
        let document = &mut self.document;
        if !document.session.is_stopping {
            document.stop_deadline_ms = dom::now_ms() + STOP_PATIENCE_MS;
        }
        let request = document.session.stop();
        document.send(request);
        spawn(async {
            dom::sleep(STOP_PATIENCE_MS + 10.0).await;
            with(|_| Ok(()))
        })
    }

    pub fn answer(&mut self, value: String) -> Result {
        let request = self.document.session.answer(value, &mut self.document.editing.notebook);
        self.document.send(request);
        self.focus = Some(Focus::Cell);
        Ok(())
    }

    /// A native kernel is left running, and is found again on the way back.
    pub fn move_kernel(&mut self, place: Place) -> Result {
        if self.document.place != place {
            self.document.place = place;
            preferences::set_place(&self.document.path, place);
            self.connect();
        }
        Ok(())
    }

    /// After the notebook has taken a new path and left the old one to somebody else, whose native kernel it was too.
    pub fn follow_path(&mut self) -> Result {
        if self.document.place == Place::Native {
            self.connect();
        }
        address::replace(&self.address()?)
    }

    pub fn refresh_variables(&mut self) -> Result {
        let document = &mut self.document;
        let is_wanted = self.shows_variables && document.are_variables_stale && document.session.is_idle();
        let Some(connection) = document.connection.as_ref().filter(|_| is_wanted) else { return Ok(()) };
        let (id, answer) = (document.id, connection.query(&browser::to_js(&json!({"type": "variables"}))?));
        document.are_variables_stale = false;
        spawn(async move {
            let Some(answer) = browser::present(JsFuture::from(answer).await?) else { return Ok(()) };
            let variables = browser::from_js(&answer).map_err(cannot("read the variables"))?;
            with(|app| app.find(id).map(|document| document.variables = Rc::new(variables)));
            Ok(())
        })
    }
}

/// For an editor: a promise of the kernel's answer, or undefined if that would have to wait for a cell.
pub fn ask(request: JsValue) -> JsValue {
    let answer =
        peek(|app| Some(app.document.connection.as_ref().filter(|_| app.document.session.is_idle())?.query(&request)));
    answer.flatten().map_or(JsValue::UNDEFINED, JsValue::from)
}

pub async fn choose_device() -> Result {
    let (place, present) = with(|app| (app.document.place, app.document.choice.settings.clone()));
    let Some(chosen) = dialog::choose_device(place, &present).await? else { return Ok(()) };
    if !preferences::set_device(place, &chosen) {
        return Err("The browser would not store your choice. Put ?device= in the address instead.".into());
    }
    address::drop_settings()?;
    with(App::restart)
}
