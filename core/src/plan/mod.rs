//! The planner: turns a graph's structure into fused kernels and buffer slots, and caches the result.

mod cache;
mod fuse;
mod lower;
mod siblings;
mod slots;
mod stages;

pub(crate) use cache::cached;

use crate::graph::Primitive;
use crate::layout::Layout;
use crate::{DType, Result, stats};
use gradbook_kernels::ir::{ArgId, Slot};
use gradbook_kernels::{Backend, Executable};
use std::rc::Rc;

/// An index into [`Graph::nodes`].
type NodeId = usize;

/// All that a plan may depend on.
#[derive(Default)]
pub(crate) struct Graph {
    /// The result of each step, and then the inputs.
    pub nodes: Vec<Dense>,
    /// Each comes after the steps that it reads.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub(crate) struct Dense {
    pub len: usize,
    pub dtype: DType,
    /// Whether it must hold its value after the run. The buffer of an input that need not may be reused.
    pub wanted: bool,
}

pub(crate) struct Step {
    pub primitive: Primitive,
    /// The key of `Uniform`, or the offset of `Place`.
    pub arg: Option<ArgId>,
    pub operands: Vec<Operand>,
}

pub(crate) struct Operand {
    pub source: Source,
    /// Its offset is in `source`.
    pub layout: Layout,
}

#[derive(Clone, Copy)]
pub(crate) enum Source {
    Constant(ArgId, DType),
    /// With the argument that holds the offset, unless that is 0.
    Node(NodeId, Option<ArgId>),
}

pub(crate) struct Plan {
    pub executable: Box<dyn Executable>,
    /// The inputs' slots come first, in order.
    pub slot_bytes: Vec<usize>,
    /// For each step, the slot that holds its result after the run, if it is wanted.
    pub result_slots: Vec<Option<Slot>>,
}

impl Dense {
    fn bytes(&self) -> usize {
        self.len * self.dtype.size()
    }
}

impl Operand {
    fn node(&self) -> Option<NodeId> {
        match self.source {
            Source::Node(node, _) => Some(node),
            Source::Constant(..) => None,
        }
    }
}

impl Graph {
    /// Whether element `i` of the operand is element `i` of its node.
    fn is_whole(&self, operand: &Operand) -> bool {
        matches!(operand.source, Source::Node(node, None) if operand.layout.is_whole(self.nodes[node].len))
    }

    /// Each node that a step reads, and whether it could take that node's elements from a register.
    fn reads(&self, step: NodeId) -> impl Iterator<Item = (NodeId, bool)> {
        let Step { primitive, operands, .. } = &self.steps[step];
        operands.iter().enumerate().filter_map(move |(position, operand)| {
            let needs_memory = matches!(
                (primitive, position),
                (Primitive::Routine(_), _) | (Primitive::Gather { .. }, 0) | (Primitive::Place(_), 1)
            );
            Some((operand.node()?, !needs_memory && self.is_whole(operand)))
        })
    }

    /// The array that a `Place` step writes into.
    fn base(&self, step: NodeId) -> Option<&Operand> {
        let step = &self.steps[step];
        step.operands.get(1).filter(|_| matches!(step.primitive, Primitive::Place(_)))
    }
}

pub(crate) fn compile(key: Vec<u64>, graph: &Graph, backend: &dyn Backend) -> Result<Rc<Plan>> {
    let limits = backend.limits();
    let groups = siblings::merge(graph, fuse::groups(graph, limits), limits.slots_per_kernel);
    let (program, result_slots) = lower::program(graph, &stages::stages(graph, groups, limits.stage_threads));
    let slot_bytes = program.slot_bytes.clone();
    let plan = Rc::new(Plan { executable: backend.compile(program)?, slot_bytes, result_slots });
    stats::count(|stats| stats.plans_compiled += 1);
    cache::insert(key, Rc::clone(&plan));
    Ok(plan)
}
