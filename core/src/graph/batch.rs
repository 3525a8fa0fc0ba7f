//! Runs nodes that share a processor: describes them, finds the plan for that description, and binds buffers.

use super::node::{Node, Primitive, State};
use crate::layout::Layout;
use crate::plan::{self, Plan};
use crate::{Error, Result, stats};
use gradbook_kernels::{Backend, Buffer};
use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

thread_local! {
    static LAST_MARK: Cell<u64> = const { Cell::new(0) };
}

/// A number that no node's mark holds yet.
pub(super) fn next_mark() -> u64 {
    LAST_MARK.set(LAST_MARK.get() + 1);
    LAST_MARK.get()
}

/// Keeps all that is hashed into it, so that keys are compared exactly.
struct Key(Vec<u64>);

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend(bytes.chunks(8).map(|chunk| chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))));
    }

    fn write_usize(&mut self, word: usize) {
        self.0.push(word as u64);
    }

    fn write_isize(&mut self, word: isize) {
        self.0.push(word as u64);
    }

    fn finish(&self) -> u64 {
        unreachable!("a key is compared, not finished")
    }
}

impl Key {
    fn write_axes(&mut self, layout: &Layout) {
        self.write_usize(layout.shape.len());
        for (&size, &stride) in layout.shape.iter().zip(&layout.strides) {
            self.0.extend([size as u64, stride as u64]);
        }
    }

    /// Arguments are numbered in order, so it is enough to say that there is one.
    fn write_source(&mut self, source: plan::Source, has_axes: bool) {
        let (number, kind) = match source {
            plan::Source::Constant(_, dtype) => (dtype as u64, 0),
            plan::Source::Node(node, offset) => (node as u64, 1 + u64::from(offset.is_some())),
        };
        self.0.push(number << 3 | kind << 1 | u64::from(has_axes));
    }

    /// Leaves out what a run is given as an argument.
    fn write_primitive(&mut self, primitive: &Primitive) {
        std::mem::discriminant(primitive).hash(self);
        match primitive {
            Primitive::Unary(op) => op.hash(self),
            Primitive::Binary(op) => op.hash(self),
            Primitive::Gather { stride, bound } => (stride, bound).hash(self),
            Primitive::Reduce { op, outer, extent, inner } => (op, outer, extent, inner).hash(self),
            Primitive::Routine(routine) => routine.hash(self),
            Primitive::Place(positions) => self.write_axes(positions),
            Primitive::Convert
            | Primitive::Select
            | Primitive::Index
            | Primitive::Uniform { .. }
            | Primitive::Transfer => {}
        }
    }
}

/// A batch, split into what decides its plan and what may change between runs of that plan.
struct Description {
    key: Key,
    args: Vec<u64>,
    /// The computed nodes that the batch reads. They are numbered after the batch's own.
    inputs: Vec<Rc<Node>>,
}

impl Description {
    /// Also spells the key out as `graph`, if the planner needs it.
    fn of(nodes: &[Rc<Node>], mut graph: Option<&mut plan::Graph>) -> Self {
        let mark = next_mark();
        let mut this = Self { key: Key(Vec::with_capacity(nodes.len() * 16)), args: Vec::new(), inputs: Vec::new() };
        let mut uses = vec![0; nodes.len()];
        (nodes[0].processor, nodes.len()).hash(&mut this.key);
        for (number, node) in nodes.iter().enumerate() {
            node.mark.set((mark, number));
            let State::Pending(primitive, values) = &*node.state.borrow() else { continue };
            this.key.write_primitive(primitive);
            this.key.write_usize(values.len());
            let arg = match primitive {
                Primitive::Uniform { key } => Some(this.push_arg(*key)),
                Primitive::Place(positions) => Some(this.push_arg(positions.offset as u64)),
                _ => None,
            };
            let mut operands = Vec::new();
            for value in values {
                let is_whole = value.is_whole();
                let source = if let State::Constant(bits) = *value.node.state.borrow() {
                    plan::Source::Constant(this.push_arg(bits), value.dtype())
                } else {
                    if value.node.mark.get().0 != mark {
                        value.node.mark.set((mark, uses.len()));
                        uses.push(0);
                        this.inputs.push(Rc::clone(&value.node));
                    }
                    let number = value.node.mark.get().1;
                    uses[number] += 1;
                    // A view that could lie elsewhere in its node shares a plan with those that do.
                    let fixed = is_whole || (value.layout.offset == 0 && value.layout.reach() == value.node.len);
                    plan::Source::Node(number, (!fixed).then(|| this.push_arg(value.layout.offset as u64)))
                };
                // Only a routine tells the axes of a constant or of a whole node apart.
                let has_axes = matches!(primitive, Primitive::Routine(_))
                    || !(is_whole || matches!(source, plan::Source::Constant(..)));
                this.key.write_source(source, has_axes);
                if has_axes {
                    this.key.write_axes(&value.layout);
                }
                if graph.is_some() {
                    operands.push(plan::Operand { source, layout: Layout { offset: 0, ..value.layout.clone() } });
                }
            }
            if let Some(graph) = &mut graph {
                graph.steps.push(plan::Step { primitive: primitive.clone(), arg, operands });
            }
        }
        for (node, uses) in nodes.iter().chain(&this.inputs).zip(uses) {
            // One reference is the batch's own. Any beyond the batch's operands means that it is still wanted.
            let array = plan::Dense { len: node.len, dtype: node.dtype, wanted: Rc::strong_count(node) > uses + 1 };
            this.key.0.extend([array.len as u64, (array.dtype as u64) << 1 | u64::from(array.wanted)]);
            if let Some(graph) = &mut graph {
                graph.nodes.push(array);
            }
        }
        this
    }

    fn push_arg(&mut self, bits: u64) -> usize {
        self.args.push(bits);
        self.args.len() - 1
    }
}

/// On an error, at least one node has failed, and those that are still pending can be tried again.
pub(super) fn run(nodes: &[Rc<Node>]) -> Result<()> {
    if nodes.is_empty() {
        return Ok(());
    }
    let fail = |least_bytes: usize, error: Error| {
        for node in nodes.iter().filter(|node| node.bytes() >= least_bytes) {
            node.set(State::Failed(error.clone()));
        }
        error
    };
    stats::count(|stats| stats.flushes += 1);
    let backend = nodes[0].processor.backend().map_err(|error| fail(0, error))?;
    let mut description = Description::of(nodes, None);
    let plan = match plan::cached(&description.key.0) {
        Some(plan) => plan,
        None => {
            // Its references to the inputs would make them look wanted.
            drop(description);
            let mut graph = plan::Graph::default();
            description = Description::of(nodes, Some(&mut graph));
            plan::compile(std::mem::take(&mut description.key.0), &graph, &*backend).map_err(|error| fail(0, error))?
        }
    };
    let fresh = allocate(&plan, description.inputs.len(), &*backend).map_err(|(bytes, error)| fail(bytes, error))?;
    execute(&plan, nodes, &description, fresh).map_err(|error| fail(0, error))
}

/// The buffers that follow the inputs', or the size that could not be had.
fn allocate(plan: &Plan, inputs: usize, backend: &dyn Backend) -> std::result::Result<Vec<Buffer>, (usize, Error)> {
    plan.slot_bytes[inputs..].iter().map(|&bytes| backend.allocate(bytes).map_err(|error| (bytes, error))).collect()
}

fn execute(plan: &Plan, nodes: &[Rc<Node>], description: &Description, fresh: Vec<Buffer>) -> Result<()> {
    let borrowed = description.inputs.iter().map(|input| match input.state.replace(State::Spent) {
        State::Ready(buffer) => Some(buffer),
        _ => unreachable!("a round defers or fails the nodes whose inputs are not ready"),
    });
    let mut slots: Vec<Option<Buffer>> = borrowed.chain(fresh.into_iter().map(Some)).collect();
    let outcome = plan.executable.run(&slots.iter().flatten().collect::<Vec<_>>(), &description.args);
    if outcome.is_ok() {
        for (node, slot) in nodes.iter().zip(&plan.result_slots) {
            node.set(slot.and_then(|slot| slots[slot].take()).map_or(State::Spent, State::Ready));
        }
    }
    // An input that nothing else wants may hold other contents now, but it is about to be dropped.
    for (input, buffer) in description.inputs.iter().zip(slots) {
        input.set(buffer.map_or(State::Spent, State::Ready));
    }
    outcome
}
