//! The state that a kernel shares with the native functions that its Python code calls.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use crate::notebook::Recorder;
use crate::{Host, Output};

pub struct Session {
    pub host: Box<dyn Host>,
    /// Present while a notebook file runs.
    pub recorder: RefCell<Option<Recorder>>,
}

thread_local! {
    static CURRENT: RefCell<Option<Rc<Session>>> = const { RefCell::new(None) };
}

impl Session {
    /// Makes a session and sets it as this thread's.
    pub fn open(host: Box<dyn Host>) -> Rc<Self> {
        let session = Rc::new(Self { host, recorder: RefCell::new(None) });
        CURRENT.set(Some(session.clone()));
        session
    }

    pub fn current() -> Rc<Self> {
        CURRENT.with_borrow(Clone::clone).expect("a kernel opens its session before it runs any Python")
    }

    pub fn publish(&self, output: Output) -> io::Result<()> {
        let delivered = self.host.publish(&output);
        if let Some(recorder) = self.recorder.borrow_mut().as_mut() {
            recorder.record(output);
        }
        delivered
    }
}
