//! Holds recorded commands back until they are needed, so that a run and the read after it are one submission.

use super::Gpu;
use crate::{Error, stats};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Enough to keep the device busy while the host records. More would only hold memory.
const MOST_IN_FLIGHT: usize = 4;
/// Written bytes wait in host memory for a submission, so this many are sent without one being asked for.
const MOST_UNSENT_BYTES: usize = 64 << 20;
/// Roughly what the bookkeeping of a write takes, however small it is.
const WRITE_OVERHEAD: usize = 64 << 10;

pub struct Queue {
    queue: wgpu::Queue,
    recorded: RefCell<Option<wgpu::CommandEncoder>>,
    unsent_bytes: Cell<usize>,
    /// Always empty in a browser, which cannot wait.
    in_flight: RefCell<VecDeque<wgpu::SubmissionIndex>>,
}

impl Queue {
    pub fn new(queue: wgpu::Queue) -> Self {
        Self { queue, recorded: RefCell::default(), unsent_bytes: Cell::new(0), in_flight: RefCell::default() }
    }
}

impl Gpu {
    pub fn record(&self, commands: impl FnOnce(&mut wgpu::CommandEncoder)) {
        let mut recorded = self.queue.recorded.borrow_mut();
        commands(recorded.get_or_insert_with(|| self.device.create_command_encoder(&Default::default())));
    }

    /// Writes the start of `buffer`, after all recorded commands.
    pub fn write(&self, buffer: &wgpu::Buffer, bytes: &[u8]) {
        // A write overtakes commands that are not yet submitted, and they may still want the buffer's old contents.
        self.submit();
        let (words, tail) = bytes.as_chunks::<4>();
        if !words.is_empty() {
            self.queue.queue.write_buffer(buffer, 0, words.as_flattened());
        }
        if !tail.is_empty() {
            let mut padded = [0; 4];
            padded[..tail.len()].copy_from_slice(tail);
            self.queue.queue.write_buffer(buffer, 4 * words.len() as u64, &padded);
        }
        self.queue.unsent_bytes.update(|unsent| unsent + bytes.len() + WRITE_OVERHEAD);
        if self.queue.unsent_bytes.get() > MOST_UNSENT_BYTES {
            self.submit_with_writes();
        }
    }

    /// Submits the recorded commands, if there are any.
    pub fn submit(&self) {
        if self.queue.recorded.borrow().is_some() {
            self.submit_with_writes();
        }
    }

    /// Submits even if only writes are waiting.
    pub fn submit_with_writes(&self) -> Option<wgpu::SubmissionIndex> {
        let submission = self.queue.queue.submit(self.queue.recorded.take().map(wgpu::CommandEncoder::finish));
        self.queue.unsent_bytes.set(0);
        stats::count(|stats| stats.submissions += 1);
        let mut in_flight = self.queue.in_flight.borrow_mut();
        in_flight.extend(submission.clone());
        if in_flight.len() > MOST_IN_FLIGHT {
            self.wait(in_flight.pop_front());
        }
        submission
    }

    /// Natively, blocks until a submission (or else all of them) is done, and runs its callbacks.
    /// A browser does that from its event loop.
    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) {
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        // wgpu panics if the device is lost during the wait.
        let reason = match catch_unwind(AssertUnwindSafe(|| self.device.poll(wait))) {
            Ok(Ok(_) | Err(wgpu::PollError::CantWait)) => return,
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the device was lost".to_owned(),
        };
        self.faults.fail(Error::Device(format!("webgpu: {reason}")));
    }
}
