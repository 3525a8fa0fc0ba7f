//! Decides which steps share a kernel.
//!
//! A kernel runs at the position of its last step, its root. Going backwards, each step joins the earliest
//! kernel that reads it, if that kernel can take it from a register. Every other reader runs later and finds it
//! in memory, so the order of the roots is always a valid schedule.

use super::{Graph, NodeId};
use crate::graph::Primitive;

/// Bounds a kernel's registers, and the time to compile it.
const MAX_STEPS: usize = 96;
/// Delaying a routine keeps its operands alive. It may pass other routines only if they are at most this many
/// times the size of its result.
const DELAY_RATIO: usize = 4;

pub(super) struct Group {
    pub root: NodeId,
    /// In order, ending with the root.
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
    max_slots: usize,
    groups: Vec<Group>,
    readers: Vec<Option<Readers>>,
    /// The first routine after the step in hand.
    next_routine: NodeId,
}

/// The kernels, in the order in which they run.
pub(super) fn groups(graph: &Graph, max_slots: usize) -> Vec<Group> {
    let readers = vec![None; graph.nodes.len()];
    let mut fuser = Fuser { graph, max_slots, groups: Vec::new(), readers, next_routine: NodeId::MAX };
    for step in (0..graph.steps.len()).rev() {
        fuser.place(step);
    }
    fuser.groups.reverse();
    fuser.groups.iter_mut().for_each(|group| group.steps.reverse());
    fuser.groups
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
        if is_routine {
            let reduces = matches!(graph.steps[group.root].primitive, Primitive::Reduce { .. });
            let operands: usize = reads().map(|node| graph.nodes[node].len).sum();
            let costly_delay = self.next_routine < group.root && operands / DELAY_RATIO > graph.nodes[step].len;
            if reduces || group.routine.is_some() || costly_delay {
                return false;
            }
        }
        // A kernel that read the array it writes into would need a copy of all of it.
        let base = graph.base(group.root).and_then(|base| base.node());
        if reads().any(|node| Some(node) == base) {
            return false;
        }
        let loads = group.loaded.len() - 1 + reads().filter(|node| !group.loaded.contains(node)).count();
        let stores = group.stored.len() + usize::from(graph.nodes[step].wanted || readers.others);
        let staging = usize::from(is_routine || group.routine.is_some());
        group.steps.len() < MAX_STEPS && loads + stores + staging <= self.max_slots
    }
}
