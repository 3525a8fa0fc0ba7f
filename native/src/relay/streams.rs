//! Gathers printed text into few messages, in order with the other outputs.

use std::io::{PipeReader, Read};

use gradbook_python::{Output, Stream};

use super::FrontEnd;

/// Text is sent at once when this much has gathered.
const MESSAGE_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Streams {
    /// What subprocesses and C libraries write to. They never block a read.
    pub pipes: Vec<(Stream, PipeReader)>,
    /// Unsent bytes of stdout and stderr. Only the one written last holds more than a part of a character.
    held: [Vec<u8>; 2],
    last: Option<Stream>,
}

impl Streams {
    pub fn publish(&mut self, output: &Output, front_end: &dyn FrontEnd) {
        self.read_pipes(front_end);
        if let Output::Stream { stream, bytes } = output {
            return self.append(*stream, bytes, front_end);
        }
        self.send(front_end);
        front_end.publish(output);
    }

    pub fn flush(&mut self, front_end: &dyn FrontEnd) {
        self.read_pipes(front_end);
        self.send(front_end);
    }

    fn read_pipes(&mut self, front_end: &dyn FrontEnd) {
        for index in 0..self.pipes.len() {
            let (stream, pipe) = &self.pipes[index];
            let (stream, mut bytes) = (*stream, Vec::new());
            // It ends with `WouldBlock`, having kept what it read. The bound is for a writer that never pauses.
            let _ = pipe.take(16 * MESSAGE_BYTES as u64).read_to_end(&mut bytes);
            if !bytes.is_empty() {
                self.append(stream, &bytes, front_end);
            }
        }
    }

    fn append(&mut self, stream: Stream, bytes: &[u8], front_end: &dyn FrontEnd) {
        if self.last != Some(stream) {
            self.send(front_end);
            self.last = Some(stream);
        }
        self.held[stream as usize].extend(bytes);
        if self.held[stream as usize].len() >= MESSAGE_BYTES {
            self.send(front_end);
        }
    }

    fn send(&mut self, front_end: &dyn FrontEnd) {
        let Some(stream) = self.last else { return };
        let held = &mut self.held[stream as usize];
        let unfinished = held.split_off(held.len() - unfinished_character(held));
        let bytes = std::mem::replace(held, unfinished);
        if !bytes.is_empty() {
            front_end.publish(&Output::Stream { stream, bytes });
        }
    }
}

/// How many of the last bytes begin a UTF-8 character that they do not finish.
fn unfinished_character(bytes: &[u8]) -> usize {
    let is_start = |length: &usize| {
        str::from_utf8(&bytes[bytes.len() - length..])
            .is_err_and(|error| error.valid_up_to() == 0 && error.error_len().is_none())
    };
    (1..=bytes.len().min(3)).find(is_start).unwrap_or(0)
}
