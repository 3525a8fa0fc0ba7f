//! One life of a kernel: its state, the cells that wait for it, and what its replies do to the notebook.

use super::protocol::{OutputMessage, Question, Ready, Reply, Request};
use crate::notebook::{Cell, Key, Notebook};
use std::collections::VecDeque;

pub enum State {
    /// With the share of the kernel that has arrived, if that is known.
    Starting(Option<f64>),
    Ready(Ready),
    /// With the reason.
    Stopped(String),
}

impl Default for State {
    fn default() -> Self {
        Self::Starting(None)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Activity {
    Idle,
    Queued,
    Running,
}

/// Cells are sent one at a time, so that an error can call off those behind it.
#[derive(Default)]
pub struct Session {
    pub state: State,
    /// What the running cell is asking the user.
    pub question: Option<Question>,
    /// Whether the kernel may hold variables, or is about to.
    pub is_used: bool,
    /// Whether the running cell has been told to stop.
    pub is_stopping: bool,
    queue: VecDeque<(Key, String)>,
    /// A cell's id.
    running: Option<String>,
}

impl Session {
    pub fn running(&self) -> Option<&str> {
        self.running.as_deref()
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || !self.queue.is_empty()
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.state, State::Ready(_)) && !self.is_busy()
    }

    pub fn activity(&self, cell: &Cell) -> Activity {
        if self.running() == Some(&cell.id) {
            Activity::Running
        } else if self.queue.iter().any(|(queued, _)| *queued == cell.key) {
            Activity::Queued
        } else {
            Activity::Idle
        }
    }

    pub fn enqueue(&mut self, cell: &Cell) {
        self.is_used = true;
        self.queue.push_back((cell.key, cell.source().into()));
    }

    /// The request to send now, if the kernel is free and a cell waits.
    pub fn next_request(&mut self, notebook: &mut Notebook) -> Option<Request> {
        while matches!(self.state, State::Ready(_)) && self.running.is_none() {
            let (key, code) = self.queue.pop_front()?;
            // The cell may have been deleted while it waited.
            let Some(cell) = notebook.cell_mut(key) else { continue };
            cell.outputs.reset();
            if !code.trim().is_empty() {
                self.running = Some(cell.id.clone());
                return Some(Request::Execute { id: cell.id.clone(), code });
            }
        }
        None
    }

    /// Calls off the waiting cells, and gives the request that stops the running one.
    pub fn stop(&mut self) -> Option<Request> {
        self.queue.clear();
        self.is_stopping = self.running.is_some();
        self.is_stopping.then_some(Request::Interrupt)
    }

    /// Answers `input()`, and leaves the exchange in the cell's output.
    pub fn answer(&mut self, value: String, notebook: &mut Notebook) -> Option<Request> {
        let Question { prompt, password } = self.question.take()?;
        let text = format!("{prompt}{}\n", if password { "········" } else { &value });
        if let Some(cell) = self.running().and_then(|id| notebook.cell_with_id(id)) {
            cell.outputs.apply(OutputMessage::Stream { name: "stdout".into(), text });
        }
        Some(Request::InputReply { value })
    }

    /// Returns the cell that the user should see now: one that asks a question, or whose error called off others.
    pub fn receive(&mut self, reply: Reply, notebook: &mut Notebook) -> Option<Key> {
        match reply {
            Reply::Progress { loaded, total } => {
                if let State::Starting(share) = &mut self.state {
                    *share = total.filter(|total| *total > 0.0).map(|total| (loaded / total).min(1.0));
                }
            }
            Reply::Ready(ready) => {
                self.is_used |= ready.resumed;
                // js/connection/ begins the id of a query with a question mark.
                self.running = ready.pending.iter().rfind(|id| !id.starts_with('?')).cloned();
                self.state = State::Ready(ready);
            }
            Reply::Fatal { message } => *self = Self { state: State::Stopped(message), ..Self::default() },
            // A display can be updated from any cell.
            Reply::Output { message: OutputMessage::UpdateDisplayData(update), .. } => {
                notebook.cells.iter_mut().for_each(|cell| cell.outputs.update_display(&update));
            }
            Reply::Output { id, message } => notebook.cell_with_id(&id?)?.outputs.apply(message),
            Reply::InputRequest(question) => {
                self.question = Some(question);
                return Some(notebook.cell_with_id(self.running()?)?.key);
            }
            Reply::Done { id, status, execution_count } => {
                let mut calls_off_others = false;
                // A kernel that is resumed also reports cells that ended while no page was there.
                if self.running() == Some(&id) {
                    (self.running, self.question, self.is_stopping) = (None, None, false);
                    calls_off_others = status != "ok" && self.queue.drain(..).count() > 0;
                }
                let cell = notebook.cell_with_id(&id)?;
                cell.outputs.set_execution_count(execution_count);
                return calls_off_others.then_some(cell.key);
            }
            Reply::FilesStored { .. } | Reply::Unknown => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    /// A starting kernel, for which cell-1, cell-2 and cell-3 wait.
    fn three_queued() -> (Session, Notebook) {
        let (mut session, notebook) = (Session::default(), Notebook::of("a b c"));
        notebook.cells.iter().for_each(|cell| session.enqueue(cell));
        (session, notebook)
    }

    /// Returns the code that the reply lets out.
    fn exchange(session: &mut Session, notebook: &mut Notebook, reply: Value) -> Option<String> {
        session.receive(serde_json::from_value(reply).unwrap(), notebook);
        let Request::Execute { code, .. } = session.next_request(notebook)? else { panic!("not an execution") };
        Some(code)
    }

    fn ready(running: Option<&str>) -> Value {
        json!({"type": "ready", "backend": "cpu", "description": "CPU", "note": null, "pending": running.as_slice()})
    }

    fn done(id: &str, status: &str) -> Value {
        json!({"type": "done", "id": id, "status": status, "exit_code": 0, "execution_count": 7})
    }

    #[test]
    fn cells_wait_for_the_kernel_and_an_error_calls_off_the_rest() {
        let (session, notebook) = &mut three_queued();
        assert_eq!(session.next_request(notebook), None);
        assert_eq!(exchange(session, notebook, ready(None)).unwrap(), "a");
        assert_eq!(exchange(session, notebook, json!({"type": "from_the_future"})), None);
        assert_eq!(exchange(session, notebook, done("cell-1", "ok")).unwrap(), "b");
        assert_eq!(exchange(session, notebook, done("cell-2", "error")), None);
        assert_eq!(notebook.cells[1].outputs.execution_count(), Some(7));
        assert!(session.is_idle());
    }

    #[test]
    fn a_deleted_cell_does_not_run() {
        let (session, notebook) = &mut three_queued();
        assert_eq!(exchange(session, notebook, ready(None)).unwrap(), "a");
        notebook.cells.drain(..2);
        assert_eq!(exchange(session, notebook, done("cell-1", "ok")).unwrap(), "c");
    }

    #[test]
    fn a_resumed_kernel_finishes_its_cell_first() {
        let (session, notebook) = &mut three_queued();
        assert_eq!(exchange(session, notebook, ready(Some("cell-3"))), None);
        assert_eq!(exchange(session, notebook, done("cell-2", "error")), None);
        assert_eq!(exchange(session, notebook, done("cell-3", "ok")).unwrap(), "a");
    }
}
