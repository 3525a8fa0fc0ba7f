//! Reverse-mode differentiation: the recording modes, the tape, and the backward pass.

mod backward;
mod custom;
mod tape;

pub use backward::{Head, Options, backward, gradients, reached_gradients};
pub use custom::custom;
pub use tape::{GradReq, RowGradient, RowSink, Variable};
pub(crate) use tape::{Keep, Trace};

use crate::{Result, graph};
use std::cell::Cell;

thread_local! {
    static RECORDING: Cell<bool> = const { Cell::new(false) };
    static TRAINING: Cell<bool> = const { Cell::new(false) };
}

/// Whether operators go on the tape.
pub fn is_recording() -> bool {
    RECORDING.get()
}

/// Whether dropout and the norms behave as in training.
pub fn is_training() -> bool {
    TRAINING.get()
}

/// Returns the previous mode. Turning it on begins a training step, so the last step's work is started.
pub fn set_recording(on: bool) -> Result<bool> {
    if on && !is_recording() {
        graph::end_step()?;
    }
    Ok(RECORDING.replace(on))
}

/// Returns the previous mode.
pub fn set_training(on: bool) -> bool {
    TRAINING.replace(on)
}

/// Runs `work` with recording on or off.
pub fn with_recording<T>(on: bool, work: impl FnOnce() -> T) -> T {
    let previous = RECORDING.replace(on);
    let result = work();
    RECORDING.set(previous);
    result
}
