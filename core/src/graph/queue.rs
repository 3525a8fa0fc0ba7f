//! The nodes that wait to be computed, in the order of their recording, and when they are run.

use super::node::{Node, Primitive, State};
use super::{batch, repeats};
use crate::runtime::{self, Processor};
use crate::timing::Stopwatch;
use crate::{Error, Result};
use std::cell::RefCell;
use std::rc::{Rc, Weak};

/// Past either budget, recording pauses to flush.
const NODE_BUDGET: usize = 16_384;
const UPLOAD_BUDGET: usize = 256 << 20;

#[derive(Default)]
struct Queue {
    /// Weak, so that work whose result was dropped is never done.
    nodes: Vec<Weak<Node>>,
    /// Waiting nodes keep their inputs alive, so these bytes may be held only for them.
    uploaded_bytes: usize,
    holds_step: bool,
    is_unfused: bool,
}

thread_local! {
    static QUEUE: RefCell<Queue> = RefCell::default();
}

pub(super) fn push(node: &Rc<Node>) -> Result<()> {
    let full = QUEUE.with_borrow_mut(|queue| {
        queue.nodes.push(Rc::downgrade(node));
        queue.nodes.len() >= NODE_BUDGET || queue.is_unfused
    });
    if full { runtime::start() } else { Ok(()) }
}

pub(super) fn count_upload(bytes: usize) -> Result<()> {
    if QUEUE.with_borrow(|queue| queue.uploaded_bytes >= UPLOAD_BUDGET) {
        runtime::start()?;
    }
    QUEUE.with_borrow_mut(|queue| queue.uploaded_bytes += bytes);
    Ok(())
}

/// Whether each node runs as soon as it is recorded. Returns the previous mode.
pub(crate) fn set_unfused(on: bool) -> bool {
    QUEUE.with_borrow_mut(|queue| std::mem::replace(&mut queue.is_unfused, on))
}

/// Notes that a backward pass waits in the queue.
pub(crate) fn mark_step() {
    QUEUE.with_borrow_mut(|queue| queue.holds_step = true);
}

/// Flushes if a training step waits, so that a loop that reads nothing still repeats one plan.
pub(crate) fn end_step() -> Result<()> {
    if QUEUE.with_borrow(|queue| queue.holds_step) { runtime::start() } else { Ok(()) }
}

fn take_waiting() -> Vec<Rc<Node>> {
    repeats::forget();
    QUEUE.with_borrow_mut(|queue| {
        (queue.uploaded_bytes, queue.holds_step) = (0, false);
        queue.nodes.drain(..).filter_map(|node| node.upgrade()).filter(|node| node.is_pending()).collect()
    })
}

fn put_back(nodes: &[Weak<Node>]) {
    QUEUE.with_borrow_mut(|queue| queue.nodes.extend_from_slice(nodes));
}

/// The waiting nodes, by what can be done with them now.
#[derive(Default)]
struct Round {
    on_cpu: Vec<Rc<Node>>,
    /// By the GPU's number.
    on_gpus: Vec<Vec<Rc<Node>>>,
    /// Their sources are ready once the batches have run.
    transfers: Vec<Weak<Node>>,
    /// Those transfers and all that depends on them, in order.
    later: Vec<Weak<Node>>,
}

impl Round {
    fn of(waiting: Vec<Rc<Node>>) -> Self {
        let mut round = Self::default();
        let deferred = (batch::next_mark(), 0);
        for node in waiting {
            let (is_transfer, blocked, failure) = {
                let State::Pending(primitive, operands) = &*node.state.borrow() else { continue };
                let failure = operands.iter().find_map(|operand| match &*operand.node.state.borrow() {
                    State::Failed(error) => Some(error.clone()),
                    _ => None,
                });
                let blocked = operands.iter().any(|operand| operand.node.mark.get() == deferred);
                (matches!(primitive, Primitive::Transfer), blocked, failure)
            };
            if let Some(error) = failure {
                node.set(State::Failed(error));
            } else if blocked || is_transfer {
                node.mark.set(deferred);
                round.later.push(Rc::downgrade(&node));
                if !blocked {
                    round.transfers.push(Rc::downgrade(&node));
                }
            } else if let Processor::Gpu(number) = node.processor {
                let number = usize::from(number);
                round.on_gpus.resize_with(round.on_gpus.len().max(number + 1), Vec::new);
                round.on_gpus[number].push(node);
            } else {
                round.on_cpu.push(node);
            }
        }
        round
    }
}

async fn transfer(node: &Node) -> Result<()> {
    let bytes = match &*node.state.borrow() {
        State::Pending(_, operands) if !operands[0].node.is_pending() => operands[0].read_ready()?,
        _ => return Ok(()),
    };
    let buffer = node.processor.backend()?.upload(&bytes.await?)?;
    node.set(State::Ready(buffer));
    Ok(())
}

/// Computes every waiting node, or marks it as failed, and returns the first failure.
///
/// It waits only to move data between processors, or to time a GPU. Unfinished nodes are back in the queue by then, so other
/// code may record and flush meanwhile.
pub(crate) async fn flush() -> Result<()> {
    let mut first_failure: Option<Error> = None;
    loop {
        let Round { on_cpu, on_gpus, transfers, later } = Round::of(take_waiting());
        let mut finished = later.is_empty();
        let mut stopwatches = Vec::new();
        for nodes in [on_cpu].into_iter().chain(on_gpus) {
            if let Some(gpu @ Processor::Gpu(_)) = nodes.first().map(|node| node.processor) {
                stopwatches.extend(Stopwatch::start().map(|stopwatch| (gpu, stopwatch)));
            }
            if let Err(error) = batch::run(&nodes) {
                first_failure.get_or_insert(error);
                put_back(&nodes.iter().map(Rc::downgrade).collect::<Vec<_>>());
                finished = false;
            }
        }
        put_back(&later);
        for (gpu, stopwatch) in stopwatches {
            // A GPU's kernels cannot be told apart from here, and only a read shows that they have finished.
            let gpu = gpu.backend()?;
            gpu.read(&gpu.allocate(4)?, 0..4).await?;
            stopwatch.stop(format!("{} program", gpu.name()));
        }
        for node in transfers.iter().filter_map(Weak::upgrade) {
            if let Err(error) = transfer(&node).await {
                node.set(State::Failed(first_failure.get_or_insert(error).clone()));
            }
        }
        if finished {
            return first_failure.map_or(Ok(()), Err);
        }
    }
}
