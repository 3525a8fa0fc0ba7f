//! Tells a model's parameters from its constants. ONNX stores both alike.

use crate::operators;
use crate::proto::{self, Graph, Node};
use crate::tensors::{self, claimed_len};
use crate::value::KNOWN_LIMIT;
use gradbook_core::{Result, Tensor, ensure};
use std::collections::{HashMap, HashSet};

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    /// As the file has it, on the host.
    pub value: Tensor,
    /// False for a batch norm's running statistics, and for large constants such as tables of positions.
    pub is_trainable: bool,
}

/// The names of values that training must not change.
#[derive(Default)]
struct Untrained {
    /// What an operator takes as a setting, and all that such a value is worked out from.
    settings: HashSet<String>,
    /// Those that an operator takes directly.
    direct: HashSet<String>,
    statistics: HashSet<String>,
}

impl Untrained {
    fn collect(&mut self, nodes: &[Node]) {
        for node in nodes.iter().rev() {
            node.subgraphs().for_each(|graph| self.collect(&graph.node));
            let Some(operator) = operators::find(node) else { continue };
            let fixed = || operator.settings.iter().filter_map(|&at| node.input.get(at).cloned());
            self.settings.extend(fixed());
            self.direct.extend(fixed());
            if node.op_type == "BatchNormalization" {
                self.statistics.extend(node.input.iter().skip(3).cloned());
            } else if operator.folds && !operator.measures && node.output.iter().any(|x| self.settings.contains(x)) {
                self.settings.extend(node.input.iter().cloned());
            }
        }
    }
}

/// Drops the nodes that no output needs, and gives the names that the others read.
fn prune(graph: &mut Graph) -> HashSet<String> {
    let mut needed: HashSet<String> = graph.output.iter().map(|output| output.name.clone()).collect();
    for node in std::mem::take(&mut graph.node).into_iter().rev() {
        if node.output.iter().any(|output| needed.contains(output)) {
            needed.extend(node.reads().into_iter().map(String::from));
            graph.node.push(node);
        }
    }
    graph.node.reverse();
    needed
}

/// Takes the parameters out of a graph, and turns its other initializers into `Constant` nodes.
pub fn separate(graph: &mut Graph) -> Result<Vec<Parameter>> {
    ensure!(graph.sparse_initializer.is_empty(), Unsupported, "sparse initializers are not supported");
    let initializers = std::mem::take(&mut graph.initializer);
    // A file that is out of order would lose nodes here, and compiling then names the value that is missing.
    prune(graph);
    let by_name: HashMap<&str, &proto::Tensor> = initializers.iter().map(|tensor| (&*tensor.name, tensor)).collect();
    graph.input.retain(|input| !by_name.contains_key(&*input.name));
    let mut stored: Vec<(String, &proto::Tensor, bool)> = Vec::new();
    let mut large_constants = Vec::new();
    stored.extend(initializers.iter().map(|tensor| (tensor.name.clone(), tensor, true)));
    graph.node.retain_mut(|node| match (&*node.op_type, &node.input[..], &node.output[..], &mut node.attribute[..]) {
        // Exporters store equal parameters once, and name the others by `Identity`.
        ("Identity", [source], [name], _) if by_name.contains_key(&**source) => {
            stored.push((name.clone(), by_name[&**source], true));
            false
        }
        ("Constant", _, [name], [value]) if value.t.as_deref().is_some_and(|t| claimed_len(t) > KNOWN_LIMIT) => {
            large_constants.extend(value.t.take().map(|tensor| (name.clone(), tensor)));
            false
        }
        _ => true,
    });
    stored.extend(large_constants.iter().map(|(name, tensor)| (name.clone(), &**tensor, false)));
    let (needed, mut untrained) = (prune(graph), Untrained::default());
    untrained.collect(&graph.node);
    let (mut parameters, mut constants, mut decoded) = (Vec::new(), Vec::new(), HashMap::<_, Tensor>::new());
    for (name, tensor, may_train) in stored.into_iter().filter(|(name, ..)| needed.contains(name)) {
        let value = match decoded.get(&std::ptr::from_ref(tensor)) {
            Some(value) => value.clone(),
            None => tensors::decode(tensor)?,
        };
        decoded.insert(std::ptr::from_ref(tensor), value.clone());
        let is_setting = untrained.direct.contains(&name) || value.len() <= 8 && untrained.settings.contains(&name);
        let is_weight = may_train && value.dtype().is_float() && value.rank() > 0 && !value.is_empty() && !is_setting;
        let is_statistic = untrained.statistics.contains(&name);
        if is_weight || is_statistic || value.len() > KNOWN_LIMIT {
            parameters.push(Parameter { name, value, is_trainable: is_weight && !is_statistic });
        } else {
            constants.push(Node::constant(proto::Tensor { name, ..tensor.clone() }));
        }
    }
    graph.node.splice(..0, constants);
    Ok(parameters)
}
