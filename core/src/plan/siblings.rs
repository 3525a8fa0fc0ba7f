//! Lets reductions of one shape that read the same array share a pass over it.

use super::fuse::{Group, MAX_STEPS};
use super::{Graph, NodeId};
use crate::graph::Primitive;

/// How many kernels back a sibling is looked for.
const REACH: usize = 8;

/// Moves each reduction that it can into the kernel of an earlier one.
pub(super) fn merge(graph: &Graph, groups: Vec<Group>, max_slots: usize) -> Vec<Group> {
    let mut merged: Vec<Group> = Vec::with_capacity(groups.len());
    for group in groups {
        match host_of(graph, &merged, &group, max_slots) {
            Some(host) => absorb(&mut merged[host], group),
            None => merged.push(group),
        }
    }
    // What was stored only for a sibling now stays in a register.
    let mut needed: Vec<bool> = graph.nodes.iter().map(|node| node.wanted).collect();
    merged.iter().flat_map(|group| &group.loaded).for_each(|&node| needed[node] = true);
    merged.iter_mut().for_each(|group| group.stored.retain(|&node| needed[node]));
    merged
}

fn reduced_shape(graph: &Graph, step: NodeId) -> Option<[usize; 3]> {
    match graph.steps[step].primitive {
        Primitive::Reduce { outer, extent, inner, .. } => Some([outer, extent, inner]),
        _ => None,
    }
}

fn host_of(graph: &Graph, earlier: &[Group], guest: &Group, max_slots: usize) -> Option<usize> {
    let shape = reduced_shape(graph, guest.root)?;
    for (number, host) in earlier.iter().enumerate().rev().take(REACH) {
        let shared = |node: &&NodeId| host.loaded.contains(node) || host.stored.contains(node);
        let slots = |group: &Group| group.loaded.len() + group.stored.len();
        let reads = || guest.steps.iter().flat_map(|&step| graph.reads(step));
        let has_register = |(node, from_register)| {
            !host.stored.contains(&node) || (from_register && reduced_shape(graph, node).is_none())
        };
        if reduced_shape(graph, host.root) == Some(shape)
            && guest.loaded.iter().any(|node| shared(&node))
            && reads().all(has_register)
            && slots(host) + slots(guest) - guest.loaded.iter().filter(shared).count() <= max_slots
            && host.steps.len() + guest.steps.len() <= MAX_STEPS
        {
            return Some(number);
        }
        if guest.loaded.iter().any(|node| host.stored.contains(node)) {
            return None;
        }
    }
    None
}

fn absorb(host: &mut Group, guest: Group) {
    for node in guest.loaded {
        if !host.loaded.contains(&node) && !host.stored.contains(&node) {
            host.loaded.push(node);
        }
    }
    host.steps.extend(guest.steps);
    host.stored.extend(guest.stored);
}
