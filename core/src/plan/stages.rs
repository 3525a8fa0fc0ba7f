//! Orders kernels into stages, through which each core takes its own rows without waiting for the others.
//!
//! A stage cuts every one of its kernels into the same number of equal rows. A kernel may join if, of what the stage
//! makes, each of its rows reads only the same row. Small kernels that cannot join are put off, so that the steps of a
//! recurrent loop stay together, and the sums over its batch come after them.

use super::fuse::Group;
use super::{Graph, NodeId, Operand, Source};
use crate::graph::Primitive;
use gradbook_kernels::ir::Routine;
use std::collections::VecDeque;

/// A kernel that touches no more than this is small: alone, it would not repay waking another thread.
const SMALL_BYTES: usize = 256 << 10;
/// Putting kernels off keeps their operands alive.
const MOST_PUT_OFF_BYTES: usize = 16 << 20;
const MOST_PUT_OFF_IN_A_ROW: usize = 64;
/// Past this many multiply-adds, a product whose rows share their right side does better to split itself.
const LARGEST_SHARED_PRODUCT: usize = 1 << 21;

pub(super) struct Stage {
    pub groups: Vec<Group>,
    /// 1 for a kernel that runs by itself.
    pub rows: usize,
}

/// `threads` is `None` for a back end that has no use for stages.
pub(super) fn stages(graph: &Graph, groups: Vec<Group>, threads: Option<usize>) -> Vec<Stage> {
    let alone = |group| Stage { groups: vec![group], rows: 1 };
    let Some(threads) = threads else { return groups.into_iter().map(alone).collect() };
    let mut made_in = vec![Made::Earlier; graph.nodes.len()];
    groups.iter().flat_map(|group| &group.stored).for_each(|&node| made_in[node] = Made::Later);
    let mut scheduler = Scheduler { graph, threads, made_in, waiting: groups.into() };
    std::iter::from_fn(|| scheduler.next_stage()).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Made {
    Earlier,
    Now,
    Later,
}

struct Scheduler<'a> {
    graph: &'a Graph,
    threads: usize,
    /// When each node is made, as the stage in hand sees it.
    made_in: Vec<Made>,
    waiting: VecDeque<Group>,
}

impl Scheduler<'_> {
    fn next_stage(&mut self) -> Option<Stage> {
        let (mut stage, mut fewest_rows) = (Stage { groups: Vec::new(), rows: 0 }, 0);
        let (mut put_off, mut put_off_bytes, mut in_a_row) = (Vec::new(), 0usize, 0);
        while let Some(group) = self.waiting.pop_front() {
            let sizes = group.loaded.iter().chain(&group.stored).map(|&node| self.graph.nodes[node].bytes());
            let bytes = sizes.fold(0, usize::saturating_add);
            // Threads need even shares of large kernels, and only some share of small ones.
            let needed = fewest_rows.max(if bytes > SMALL_BYTES { 4 * self.threads } else { 8 });
            let rows = self.rows_with(&group, stage.rows);
            if rows >= needed {
                group.stored.iter().for_each(|&node| self.made_in[node] = Made::Now);
                stage.groups.push(group);
                (stage.rows, fewest_rows, in_a_row) = (rows, needed, 0);
            } else if stage.groups.is_empty() {
                stage.groups.push(group);
                break;
            } else {
                put_off.push(group);
                (put_off_bytes, in_a_row) = (put_off_bytes.saturating_add(bytes), in_a_row + 1);
                if bytes > SMALL_BYTES || put_off_bytes > MOST_PUT_OFF_BYTES || in_a_row > MOST_PUT_OFF_IN_A_ROW {
                    break;
                }
            }
        }
        put_off.into_iter().rev().for_each(|group| self.waiting.push_front(group));
        stage.groups.iter().flat_map(|group| &group.stored).for_each(|&node| self.made_in[node] = Made::Earlier);
        if stage.groups.len() == 1 {
            stage.rows = 1;
        }
        (!stage.groups.is_empty()).then_some(stage)
    }

    /// How many rows a stage of `rows`, or a new one if that is 0, could have with this group in it.
    fn rows_with(&self, group: &Group, rows: usize) -> usize {
        if group.loaded.iter().any(|&node| self.made_in[node] == Made::Later) {
            return 1;
        }
        let own = group.steps.iter().map(|&step| independent_rows(self.graph, step));
        let aligned = row_reads(self.graph, group).filter(|&(node, _)| self.made_in[node] == Made::Now);
        own.chain(aligned.map(|(_, rows)| rows)).fold(rows, common_divisor)
    }
}

fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

/// The most rows into which a step's work can be cut.
fn independent_rows(graph: &Graph, node: NodeId) -> usize {
    let step = &graph.steps[node];
    match &step.primitive {
        Primitive::Reduce { outer, .. } => *outer,
        Primitive::Routine(routine) if **routine == Routine::Matmul => {
            let (left, right) = (&step.operands[0].layout, &step.operands[1].layout);
            let is_small = graph.nodes[node].len.saturating_mul(left.shape[2]) <= LARGEST_SHARED_PRODUCT;
            match (left.shape[0], right.strides[0]) {
                (1, _) | (_, 0) if !is_small => 1,
                (1, _) => left.shape[1],
                (batch, _) => batch,
            }
        }
        Primitive::Routine(_) | Primitive::Place(_) => 1,
        // A large transpose needs whole bands of rows to use its cache lines.
        _ if graph.nodes[node].bytes() > SMALL_BYTES && step.operands.iter().any(is_transposed) => 1,
        _ => graph.nodes[node].len,
    }
}

fn is_transposed(operand: &Operand) -> bool {
    operand.layout.merged().strides.last().is_some_and(|stride| stride.unsigned_abs() > 1)
}

/// Each node that a group reads from memory, and the most rows with which each reads only its own row of that node.
pub(super) fn row_reads<'a>(graph: &'a Graph, group: &'a Group) -> impl Iterator<Item = (NodeId, usize)> + 'a {
    let reads = group.steps.iter().flat_map(move |&step| {
        let step = &graph.steps[step];
        step.operands.iter().enumerate().map(move |(position, operand)| (&step.primitive, position, operand))
    });
    reads.filter_map(move |(primitive, position, operand)| {
        let node = operand.node().filter(|node| group.loaded.contains(node))?;
        let rows = match (primitive, position) {
            (Primitive::Gather { .. }, 0) => 1,
            (Primitive::Routine(_), 1) => common_divisor(outer_rows(graph, operand), operand.layout.shape[0]),
            _ => outer_rows(graph, operand),
        };
        Some((node, rows))
    })
}

/// The size of the operand's outermost axis, if that axis cuts its node into equal runs.
fn outer_rows(graph: &Graph, operand: &Operand) -> usize {
    // With no offset, the operand reaches from the node's first element to its last.
    let Source::Node(node, None) = operand.source else { return 1 };
    let merged = operand.layout.merged();
    if merged.shape[0].checked_mul(merged.strides[0].unsigned_abs()) == Some(graph.nodes[node].len) {
        merged.shape[0]
    } else {
        1
    }
}
