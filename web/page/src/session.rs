//! One life of a kernel: its state, the cells that wait for it, and what its replies do to the notebook.

use crate::notebook::{Key, Notebook};
use crate::protocol::{Device, Outcome, OutputMessage, Reply, Request};
use std::collections::VecDeque;

#[derive(Default)]
pub enum State {
    #[default]
    Starting,
    Ready(Device),
    /// With the reason.
    Stopped(String),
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
    queue: VecDeque<(Key, String)>,
    running: Option<Key>,
}

impl Session {
    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    pub fn activity(&self, key: Key) -> Activity {
        if self.running == Some(key) {
            Activity::Running
        } else if self.queue.iter().any(|(queued, _)| *queued == key) {
            Activity::Queued
        } else {
            Activity::Idle
        }
    }

    pub fn enqueue(&mut self, key: Key, code: String) {
        self.queue.push_back((key, code));
    }

    /// The request to send now, if the kernel is free and a cell waits. Its id is the cell's key.
    pub fn next_request(&mut self, notebook: &mut Notebook) -> Option<Request> {
        while matches!(self.state, State::Ready(_)) && self.running.is_none() {
            let (key, code) = self.queue.pop_front()?;
            // The cell may have been deleted while it waited.
            let Some(cell) = notebook.cell_mut(key) else { continue };
            cell.outputs.clear();
            cell.execution_count = None;
            if !code.trim().is_empty() {
                self.running = Some(key);
                return Some(Request::Execute { id: key, code });
            }
        }
        None
    }

    /// Returns the cell whose error called off others, if this reply did that.
    pub fn receive(&mut self, reply: Reply, notebook: &mut Notebook) -> Option<Key> {
        match reply {
            Reply::Ready(device) => self.state = State::Ready(device),
            Reply::Fatal { message } => *self = Self { state: State::Stopped(message), ..Self::default() },
            // A display can be updated from any cell.
            Reply::Output { message: OutputMessage::UpdateDisplayData(update), .. } => {
                notebook.cells.iter_mut().for_each(|cell| cell.outputs.update_display(&update));
            }
            Reply::Output { id, message } => notebook.cell_mut(id?)?.outputs.apply(message),
            Reply::Done { id, status, execution_count } => {
                self.running = None;
                if let Some(cell) = notebook.cell_mut(id) {
                    cell.execution_count = execution_count;
                }
                if status == Outcome::Error && !self.queue.is_empty() {
                    self.queue.clear();
                    return Some(id);
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notebook::Kind;
    use serde_json::{Value, json};

    /// A starting kernel, for which the cells 1, 2 and 3 wait.
    fn three_queued() -> (Session, Notebook) {
        let (mut session, mut notebook) = (Session::default(), Notebook::default());
        for _ in 0..3 {
            let cell = notebook.new_cell(Kind::Code);
            session.enqueue(cell.key, "f()".into());
            notebook.cells.push(cell);
        }
        (session, notebook)
    }

    /// Returns the id of the request that the reply lets out.
    fn exchange(session: &mut Session, notebook: &mut Notebook, reply: Value) -> Option<Key> {
        session.receive(serde_json::from_value(reply).unwrap(), notebook);
        let Request::Execute { id, .. } = session.next_request(notebook)? else { panic!("not an execution") };
        Some(id)
    }

    fn ready() -> Value {
        json!({"type": "ready", "backend": "cpu", "description": "CPU", "note": null})
    }

    fn done(id: Key, status: &str) -> Value {
        json!({"type": "done", "id": id, "status": status, "exit_code": 0, "execution_count": 7})
    }

    #[test]
    fn cells_wait_for_the_kernel_and_an_error_calls_off_the_rest() {
        let (session, notebook) = &mut three_queued();
        assert_eq!(session.next_request(notebook), None);
        assert_eq!(exchange(session, notebook, ready()), Some(1));
        assert_eq!(session.next_request(notebook), None);
        assert_eq!(exchange(session, notebook, done(1, "ok")), Some(2));
        assert_eq!(exchange(session, notebook, done(2, "error")), None);
        assert_eq!((notebook.cells[1].execution_count, session.activity(3)), (Some(7), Activity::Idle));
    }

    #[test]
    fn a_deleted_cell_does_not_run() {
        let (session, notebook) = &mut three_queued();
        assert_eq!(exchange(session, notebook, ready()), Some(1));
        notebook.cells.drain(..2);
        assert_eq!(exchange(session, notebook, done(1, "ok")), Some(3));
    }
}
