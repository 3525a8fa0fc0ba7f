//! Times the work of this thread's back ends, while a profiler has lent it a clock.

use crate::ir::{Instr, Kernel, Routine, View};
use std::cell::{Cell, RefCell};
use std::time::Duration;

/// A kernel, a stage of kernels, or a GPU's whole program.
pub struct Timed {
    /// What it computes, without sizes: `matmul+add+max`.
    pub name: String,
    /// A line for each kernel, with its sizes and strides.
    pub detail: String,
    pub duration: Duration,
}

/// Gives the time since some fixed moment. The standard library has no clock in a browser.
pub type Clock = fn() -> Duration;

thread_local! {
    static CLOCK: Cell<Option<Clock>> = const { Cell::new(None) };
    static TIMED: RefCell<Vec<Timed>> = const { RefCell::new(Vec::new()) };
}

/// `None` stops the timing.
pub fn set_clock(clock: Option<Clock>) {
    CLOCK.set(clock);
}

pub fn is_on() -> bool {
    CLOCK.get().is_some()
}

/// What was timed since the last call, in order.
pub fn take() -> Vec<Timed> {
    TIMED.take()
}

pub struct Stopwatch(Clock, Duration);

impl Stopwatch {
    /// `None` unless work is being timed.
    pub fn start() -> Option<Self> {
        CLOCK.get().map(|clock| Self(clock, clock()))
    }

    pub fn stop(self, name: String) {
        let duration = self.0().saturating_sub(self.1);
        TIMED.with_borrow_mut(|timed| timed.push(Timed { name, detail: String::new(), duration }));
    }

    pub fn stop_after(self, kernels: &[Kernel]) {
        let duration = self.0().saturating_sub(self.1);
        let mut operations = Vec::new();
        for operation in kernels.iter().flat_map(operations_of) {
            if !operations.contains(&operation) {
                operations.push(operation);
            }
        }
        let name = if operations.is_empty() { "copy".to_owned() } else { operations.join("+") };
        let detail = kernels.iter().map(describe).collect::<Vec<_>>().join("\n");
        TIMED.with_borrow_mut(|timed| timed.push(Timed { name, detail, duration }));
    }
}

fn operations_of(kernel: &Kernel) -> impl Iterator<Item = String> {
    let routine = kernel.routine.iter().map(|call| match call.routine {
        Routine::Matmul => "matmul",
        Routine::Conv(_) => "convolution",
        Routine::ConvInputGradient(_) => "convolution_input_gradient",
        Routine::ConvWeightGradient(_) => "convolution_weight_gradient",
        Routine::Pool(_) => "pooling",
        Routine::PoolGradient(_) => "pooling_gradient",
        Routine::Scatter(_) => "scatter",
    });
    let body = kernel.body.iter().filter_map(|instr| match instr {
        Instr::Unary(op, _) => Some(format!("{op:?}").to_lowercase()),
        Instr::Binary(op, ..) => Some(format!("{op:?}").to_lowercase()),
        Instr::Gather { .. } => Some("gather".to_owned()),
        Instr::Uniform(_) => Some("random".to_owned()),
        Instr::Cast(..) => Some("cast".to_owned()),
        Instr::Select { .. } => Some("select".to_owned()),
        Instr::Load(_) | Instr::Arg(..) | Instr::Produced(_) | Instr::Index => None,
    });
    let results = kernel.reduce.iter().flat_map(|reduce| &reduce.results);
    routine.map(str::to_owned).chain(body).chain(results.map(|result| format!("reduce_{:?}", result.op).to_lowercase()))
}

fn describe(kernel: &Kernel) -> String {
    let loads = kernel.body.iter().filter_map(|instr| if let Instr::Load(view) = instr { Some(view) } else { None });
    let views = kernel.routine.iter().flat_map(|call| &call.operands).chain(loads);
    let mut words = vec![kernel.len.to_string(), operations_of(kernel).collect::<Vec<_>>().join("+")];
    words.extend(kernel.reduce.iter().map(|reduce| format!("over {:?}", [reduce.outer, reduce.extent, reduce.inner])));
    words.extend(views.map(|View { shape, strides, .. }| format!("{shape:?}:{strides:?}")));
    words.join(" ")
}
