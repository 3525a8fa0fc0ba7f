//! Puts a graph's nodes in an order in which they can run. Tools that rewrite models often leave them in none.

use crate::proto::{Graph, Node};
use gradbook_core::{Result, ensure};
use std::collections::HashMap;

/// The nodes that `roots` need, each after those that it reads. A cycle is left for compiling to report.
fn needed_by(roots: impl DoubleEndedIterator<Item = usize>, sources: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; sources.len()]);
    let mut stack: Vec<(usize, bool)> = roots.rev().map(|root| (root, false)).collect();
    while let Some((node, is_finished)) = stack.pop() {
        if is_finished {
            order.push(node);
        } else if !std::mem::replace(&mut is_seen[node], true) {
            stack.push((node, true));
            stack.extend(sources[node].iter().map(|&source| (source, false)));
        }
    }
    order
}

/// Drops the nodes that no output needs. The others move only if they must.
pub fn sort(graph: &mut Graph) -> Result<()> {
    graph.node.iter_mut().flat_map(Node::subgraphs_mut).try_for_each(sort)?;
    let mut makers = HashMap::new();
    for (at, node) in graph.node.iter().enumerate() {
        for name in node.output.iter().filter(|name| !name.is_empty()) {
            ensure!(makers.insert(&**name, at).is_none(), Value, "the value {name:?} is defined twice");
        }
    }
    let maker = |name: &str| makers.get(name).copied();
    let sources: Vec<Vec<usize>> =
        graph.node.iter().map(|node| node.reads().into_iter().filter_map(maker).collect()).collect();
    let mut needed = needed_by(graph.output.iter().filter_map(|output| maker(&output.name)), &sources);
    needed.sort_unstable();
    graph.node =
        needed_by(needed.into_iter(), &sources).into_iter().map(|at| std::mem::take(&mut graph.node[at])).collect();
    Ok(())
}
