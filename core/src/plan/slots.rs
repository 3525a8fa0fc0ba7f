//! Gives each stored node a buffer slot, reusing the slots of nodes that are no longer read.

use super::fuse::Group;
use super::stages::row_reads;
use super::{Graph, NodeId};
use gradbook_kernels::ir::Slot;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub(super) struct Slots<'a> {
    graph: &'a Graph,
    pub bytes: Vec<usize>,
    of_node: Vec<Option<Slot>>,
    /// The root of the last kernel that reads each node.
    last_reader: Vec<NodeId>,
    /// By size. The slot freed last is taken first, since it is likeliest to be in cache.
    free: BTreeMap<usize, Vec<Slot>>,
    /// Of the stage in hand.
    rows: usize,
    /// The slots that the stage has used, and how many of their bytes its rows share out. `None` if rows have read
    /// beyond their own part. Rows run at their own pace, so a write must keep to the same parts.
    parts: FxHashMap<Slot, Option<usize>>,
    /// Free slots that the stage can no longer write.
    held: Vec<Slot>,
}

impl<'a> Slots<'a> {
    pub fn new(graph: &'a Graph, groups: impl Iterator<Item = &'a Group>) -> Self {
        let steps = graph.steps.len();
        let mut last_reader = vec![0; graph.nodes.len()];
        for group in groups {
            group.loaded.iter().for_each(|&node| last_reader[node] = group.root);
        }
        Self {
            graph,
            bytes: graph.nodes[steps..].iter().map(|input| input.bytes()).collect(),
            of_node: (0..graph.nodes.len()).map(|node| node.checked_sub(steps)).collect(),
            last_reader,
            free: BTreeMap::new(),
            rows: 1,
            parts: FxHashMap::default(),
            held: Vec::new(),
        }
    }

    /// Starts a stage.
    pub fn begin(&mut self, rows: usize) {
        self.rows = rows;
        self.parts.clear();
        std::mem::take(&mut self.held).into_iter().for_each(|slot| self.give_back(slot));
    }

    pub fn note_reads(&mut self, group: &Group) {
        if self.rows > 1 {
            for (node, rows) in row_reads(self.graph, group) {
                let bytes = rows.is_multiple_of(self.rows).then(|| self.graph.nodes[node].bytes());
                let part = self.parts.entry(self.of(node)).or_insert(bytes);
                *part = part.and(bytes);
            }
        }
    }

    pub fn of(&self, node: NodeId) -> Slot {
        self.of_node[node].expect("a node is stored before it is loaded")
    }

    /// A result that outlives the run must not hold on to a buffer that is larger than it.
    fn largest_for(&self, node: NodeId) -> usize {
        let node = &self.graph.nodes[node];
        if node.wanted { node.bytes() } else { node.bytes().saturating_mul(2) }
    }

    /// A slot that nothing uses, of a size for `node`.
    pub fn take(&mut self, node: NodeId) -> Slot {
        let bytes = self.graph.nodes[node].bytes();
        let (sizes, parts) = (bytes..=self.largest_for(node), &self.parts);
        let reused = self.free.range_mut(sizes).find_map(|(_, slots)| {
            let position = slots.iter().rposition(|&slot| is_writable(parts, slot, bytes))?;
            Some(slots.remove(position))
        });
        let slot = reused.unwrap_or_else(|| {
            self.bytes.push(bytes);
            self.bytes.len() - 1
        });
        if self.rows > 1 {
            self.parts.insert(slot, Some(bytes));
        }
        slot
    }

    pub fn give_back(&mut self, slot: Slot) {
        match self.parts.get(&slot) {
            Some(None) => self.held.push(slot),
            _ => self.free.entry(self.bytes[slot]).or_default().push(slot),
        }
    }

    pub fn assign_fresh(&mut self, node: NodeId) -> Slot {
        let slot = self.take(node);
        self.of_node[node] = Some(slot);
        slot
    }

    /// Lets `node` overwrite `source`, if `group` is the last to read that and their elements match.
    pub fn assign_in_place(&mut self, node: NodeId, source: NodeId, group: &Group) -> bool {
        let (new, old) = (&self.graph.nodes[node], &self.graph.nodes[source]);
        let slot = self.of(source);
        let fits = (new.len, new.dtype) == (old.len, old.dtype) && self.bytes[slot] <= self.largest_for(node);
        let allowed = fits
            && is_writable(&self.parts, slot, new.bytes())
            && self.dies_in(source, group)
            && !self.is_written_by(slot, group);
        if allowed {
            self.of_node[node] = Some(slot);
        }
        allowed
    }

    fn dies_in(&self, node: NodeId, group: &Group) -> bool {
        !self.graph.nodes[node].wanted && self.last_reader[node] == group.root
    }

    pub fn is_written_by(&self, slot: Slot, group: &Group) -> bool {
        group.stored.iter().any(|&node| self.of_node[node] == Some(slot))
    }

    /// Frees the slots that `group` was the last to read.
    pub fn release_after(&mut self, group: &Group) {
        for &node in &group.loaded {
            if self.dies_in(node, group) && !self.is_written_by(self.of(node), group) {
                self.give_back(self.of(node));
            }
        }
    }
}

fn is_writable(parts: &FxHashMap<Slot, Option<usize>>, slot: Slot, bytes: usize) -> bool {
    parts.get(&slot).is_none_or(|&part| part == Some(bytes))
}
