//! Replaces calls of a model's own functions by their bodies.

use crate::proto::{Attribute, Function, Graph, Node};
use gradbook_core::{Result, ensure};
use prost::Message;
use std::collections::HashMap;

const MAX_DEPTH: usize = 32;
/// Functions that call each other twice grow exponentially, so all bodies together are held to this many bytes.
const MAX_INLINED: usize = 32 << 20;

/// Gives the values and nodes of a body names that are its caller's, or else its own by a prefix.
pub struct Renaming<'a> {
    pub prefix: String,
    pub bound: HashMap<&'a str, &'a str>,
}

impl Renaming<'_> {
    pub fn of(&self, name: &str) -> String {
        match self.bound.get(name) {
            Some(&outer) => outer.into(),
            None if name.is_empty() => String::new(),
            None => format!("{}/{name}", self.prefix),
        }
    }

    pub fn apply(&self, node: &mut Node) {
        for name in node.input.iter_mut().chain(&mut node.output) {
            *name = self.of(name);
        }
        if !node.name.is_empty() {
            node.name = format!("{}/{}", self.prefix, node.name);
        }
        for graph in node.subgraphs_mut() {
            let ports = graph.input.iter_mut().chain(&mut graph.output).map(|port| &mut port.name);
            for name in ports.chain(graph.initializer.iter_mut().map(|tensor| &mut tensor.name)) {
                *name = self.of(name);
            }
            graph.node.iter_mut().for_each(|node| self.apply(node));
        }
    }
}

struct Inliner<'a> {
    functions: HashMap<[&'a str; 3], &'a Function>,
    calls: usize,
    bytes: usize,
}

pub fn inline(graph: &mut Graph, functions: &[Function]) -> Result<()> {
    let functions = functions.iter().map(|each| ([&*each.domain, &*each.name, &*each.overload], each)).collect();
    Inliner { functions, calls: 0, bytes: 0 }.expand(&mut graph.node, 0)
}

impl Inliner<'_> {
    fn expand(&mut self, nodes: &mut Vec<Node>, depth: usize) -> Result<()> {
        ensure!(depth <= MAX_DEPTH, Value, "its subgraphs and functions nest more than {MAX_DEPTH} deep");
        for mut node in std::mem::take(nodes) {
            if let Some(&function) = self.functions.get(&[&*node.domain, &*node.op_type, &*node.overload]) {
                let mut body = self.body(function, &node)?;
                self.expand(&mut body, depth + 1)?;
                nodes.append(&mut body);
            } else {
                node.subgraphs_mut().try_for_each(|graph| self.expand(&mut graph.node, depth + 1))?;
                nodes.push(node);
            }
        }
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        ensure!(self.bytes <= MAX_INLINED, Value, "its functions expand to more than {} MiB", MAX_INLINED >> 20);
        Ok(())
    }

    fn body(&mut self, function: &Function, call: &Node) -> Result<Vec<Node>> {
        // A node takes far more room in memory than in a file, and renaming lengthens its names.
        let longest = call.input.iter().map(String::len).fold(function.name.len(), usize::max);
        self.spend((function.encoded_len() + 64 * (1 + function.node.len())).saturating_mul(1 + longest / 64))?;
        self.calls += 1;
        let given = call.input.iter().map(String::as_str).chain(std::iter::repeat(""));
        let bound = function.input.iter().map(String::as_str).zip(given).collect();
        let renaming = Renaming { prefix: format!("{}#{}", function.name, self.calls), bound };
        let mut body = function.node.clone();
        for node in &mut body {
            renaming.apply(node);
            self.bind_attributes(node, &[&call.attribute, &function.defaults])?;
        }
        for (inner, outer) in function.output.iter().zip(&call.output).filter(|(_, outer)| !outer.is_empty()) {
            let result = Node::new("Identity", vec![renaming.of(inner)], vec![outer.clone()]);
            body.push(Node { name: call.name.clone(), ..result });
        }
        Ok(body)
    }

    /// An attribute that refers to none of `sources` is left out.
    fn bind_attributes(&mut self, node: &mut Node, sources: &[&[Attribute]]) -> Result<()> {
        for mut attribute in std::mem::take(&mut node.attribute) {
            if attribute.ref_attr_name.is_empty() {
                for inner in attribute.g.iter_mut().flat_map(|graph| &mut graph.node) {
                    self.bind_attributes(inner, sources)?;
                }
                node.attribute.push(attribute);
            } else if let Some(given) = sources.iter().copied().flatten().find(|a| a.name == attribute.ref_attr_name) {
                self.spend(given.encoded_len())?;
                node.attribute.push(Attribute { name: attribute.name, ..given.clone() });
            }
        }
        Ok(())
    }
}
