//! Decides which steps share a kernel.
//!
//! A kernel runs at the position of its last step, its root. Going backwards, each step joins the earliest
//! kernel that reads it, if that kernel can take it from a register. Every other reader runs later and finds it
//! in memory, so the order of the roots is always a valid schedule.

use super::{Graph, NodeId};
use crate::graph::Primitive;
use gradbook_kernels::Limits;

/// Bounds a kernel's registers, and the time to compile it.
pub(super) const MAX_STEPS: usize = 96;
/// Delaying a routine keeps its operands alive. It may pass other routines only if they are at most this many
/// times the size of its result.
const DELAY_RATIO: usize = 4;

pub(super) struct Group {
    pub root: NodeId,
    /// Each comes after those that it reads.
    pub steps: Vec<NodeId>,
    /// The steps whose results go to memory.
    pub stored: Vec<NodeId>,
    /// The nodes that it reads from memory.
    pub loaded: Vec<NodeId>,
    pub routine: Option<NodeId>,
}

/// How the kernels found so far read a node.
#[derive(Clone, Copy)]
struct Readers {
    /// Groups are numbered backwards, so this is the highest number.
    earliest: usize,
    /// Whether the earliest needs only a register.
    from_register: bool,
    others: bool,
}

struct Fuser<'a> {
    graph: &'a Graph,
    limits: Limits,
    /// For each step, whether it is a routine, or is the only reader of such a step and could be its epilogue.
    trails_routine: Vec<bool>,
    groups: Vec<Group>,
    readers: Vec<Option<Readers>>,
    /// The first routine after the step in hand.
    next_routine: NodeId,
}

/// The kernels, in the order in which they run.
pub(super) fn groups(graph: &Graph, limits: Limits) -> Vec<Group> {
    let readers = vec![None; graph.nodes.len()];
    let trails_routine = trails_routine(graph);
    let mut fuser = Fuser { graph, limits, trails_routine, groups: Vec::new(), readers, next_routine: NodeId::MAX };
    for step in (0..graph.steps.len()).rev() {
        fuser.place(step);
    }
    fuser.groups.reverse();
    fuser.groups.iter_mut().for_each(|group| group.steps.reverse());
    fuser.groups
}

fn trails_routine(graph: &Graph) -> Vec<bool> {
    let mut uses: Vec<usize> = graph.nodes.iter().map(|node| usize::from(node.wanted)).collect();
    (0..graph.steps.len()).flat_map(|step| graph.reads(step)).for_each(|(node, _)| uses[node] += 1);
    let mut trails = vec![false; graph.nodes.len()];
    for (node, step) in graph.steps.iter().enumerate() {
        trails[node] = match step.primitive {
            Primitive::Routine(_) => true,
            Primitive::Reduce { .. } | Primitive::Place(_) => false,
            _ => graph.reads(node).any(|(source, from_register)| from_register && trails[source] && uses[source] == 1),
        };
    }
    trails
}

impl Fuser<'_> {
    fn place(&mut self, step: NodeId) {
        let wanted = self.graph.nodes[step].wanted;
        let (number, stored) = match self.readers[step] {
            None if !wanted => return,
            Some(readers) if readers.from_register && self.may_join(step, readers) => {
                (readers.earliest, wanted || readers.others)
            }
            _ => {
                self.groups.push(Group { root: step, steps: vec![], stored: vec![], loaded: vec![], routine: None });
                (self.groups.len() - 1, true)
            }
        };
        let group = &mut self.groups[number];
        group.steps.push(step);
        group.stored.extend(stored.then_some(step));
        group.loaded.retain(|&node| node != step);
        if matches!(self.graph.steps[step].primitive, Primitive::Routine(_)) {
            group.routine = Some(step);
            self.next_routine = step;
        }
        for (node, from_register) in self.graph.reads(step) {
            if !group.loaded.contains(&node) {
                group.loaded.push(node);
            }
            self.readers[node] = Some(match self.readers[node] {
                Some(old) if old.earliest == number => {
                    Readers { from_register: old.from_register && from_register, ..old }
                }
                Some(old) if old.earliest > number => Readers { others: true, ..old },
                old => Readers { earliest: number, from_register, others: old.is_some() },
            });
        }
    }

    fn may_join(&self, step: NodeId, readers: Readers) -> bool {
        let (graph, group) = (self.graph, &self.groups[readers.earliest]);
        let reads = || graph.reads(step).map(|(node, _)| node);
        let is_routine = match graph.steps[step].primitive {
            Primitive::Reduce { .. } | Primitive::Place(_) => return false,
            Primitive::Routine(_) => true,
            _ => false,
        };
        let stored = graph.nodes[step].wanted || readers.others;
        let slabs =
            if let Primitive::Reduce { outer, .. } = graph.steps[group.root].primitive { Some(outer) } else { None };
        // Where its routine cannot follow, a step does better as that routine's epilogue.
        if self.trails_routine[step] && (slabs.is_some() || group.routine.is_some()) {
            return false;
        }
        // A sum over all rows ends a stage, so it must not hold up a value that other kernels wait for.
        if stored && slabs == Some(1) && self.limits.stage_threads.is_some() {
            return false;
        }
        let operands: usize = reads().map(|node| graph.nodes[node].len).sum();
        if is_routine && self.next_routine < group.root && operands / DELAY_RATIO > graph.nodes[step].len {
            return false;
        }
        // A kernel that read the array it writes into would need a copy of all of it.
        let base = graph.base(group.root).and_then(|base| base.node());
        if reads().any(|node| Some(node) == base) {
            return false;
        }
        let loads = group.loaded.len() - 1 + reads().filter(|node| !group.loaded.contains(node)).count();
        let stores = group.stored.len() + usize::from(stored);
        let staging = usize::from(is_routine || group.routine.is_some());
        group.steps.len() < MAX_STEPS && loads + stores + staging <= self.limits.slots_per_kernel
    }
}
