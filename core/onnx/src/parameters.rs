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
    /// One number is a constant here, such as attention's scale, where as a bias it is a weight.
    factors: HashSet<String>,
    /// What may be a mask, with minus infinity in it.
    terms: HashSet<String>,
}

impl Untrained {
    fn collect(&mut self, nodes: &[Node]) {
        for node in nodes.iter().rev() {
            node.subgraphs().for_each(|graph| self.collect(&graph.node));
            let Some(operator) = operators::find(node) else { continue };
            let fixed = || operator.settings.iter().filter_map(|&at| node.input.get(at).cloned());
            self.settings.extend(fixed());
            self.direct.extend(fixed());
            let inputs = node.input.iter().cloned();
            if operator.folds && !operator.measures && node.output.iter().any(|name| self.settings.contains(name)) {
                self.settings.extend(inputs.clone());
            }
            match &*node.op_type {
                "BatchNormalization" => self.statistics.extend(inputs.skip(3)),
                "Mul" | "Div" | "Sub" | "Sqrt" | "Min" | "Max" | "Where" => self.factors.extend(inputs),
                "Add" | "Attention" => self.terms.extend(inputs),
                _ => {}
            }
        }
    }

    fn is_weight(&self, name: &str, value: &Tensor) -> Result<bool> {
        let is_constant = self.direct.contains(name)
            || self.statistics.contains(name)
            || value.len() <= 8 && self.settings.contains(name)
            || value.len() == 1 && self.factors.contains(name);
        if is_constant || !value.dtype().is_float() || value.rank() == 0 || value.is_empty() {
            return Ok(false);
        }
        Ok(!self.terms.contains(name) || value.to_vec::<f32>()?.iter().all(|element| element.is_finite()))
    }
}

/// Gives a batch norm its own name for a statistic that is read elsewhere too, since training writes to it.
fn untie_statistics(nodes: &mut [Node], is_stored: &dyn Fn(&str) -> bool) -> Vec<(String, String)> {
    let mut readers: HashMap<String, usize> = HashMap::new();
    for name in nodes.iter().flat_map(Node::reads).filter(|name| is_stored(name)) {
        *readers.entry(name.into()).or_default() += 1;
    }
    let mut copies = Vec::new();
    for name in nodes
        .iter_mut()
        .filter(|node| node.op_type == "BatchNormalization")
        .flat_map(|node| node.input.iter_mut().skip(3))
    {
        if readers.get(name).is_some_and(|&count| count > 1) {
            let own = format!("{name}#{}", copies.len());
            copies.push((own.clone(), std::mem::replace(name, own)));
        }
    }
    copies
}

/// Takes the parameters out of a graph, and turns its other initializers into `Constant` nodes.
pub fn separate(graph: &mut Graph) -> Result<Vec<Parameter>> {
    ensure!(graph.sparse_initializer.is_empty(), Unsupported, "sparse initializers are not supported");
    let initializers = std::mem::take(&mut graph.initializer);
    let by_name: HashMap<&str, &proto::Tensor> = initializers.iter().map(|tensor| (&*tensor.name, tensor)).collect();
    graph.input.retain(|input| !by_name.contains_key(&*input.name));
    let mut stored: Vec<(String, &proto::Tensor, bool)> = Vec::new();
    let mut large_constants = Vec::new();
    stored.extend(initializers.iter().map(|tensor| (tensor.name.clone(), tensor, true)));
    let copies = untie_statistics(&mut graph.node, &|name| by_name.contains_key(name));
    stored.extend(copies.into_iter().map(|(name, source)| (name, by_name[&*source], false)));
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
    let needed: HashSet<&str> =
        graph.node.iter().flat_map(Node::reads).chain(graph.output.iter().map(|port| &*port.name)).collect();
    let mut untrained = Untrained::default();
    untrained.collect(&graph.node);
    let (mut parameters, mut constants, mut decoded) = (Vec::new(), Vec::new(), HashMap::<_, Tensor>::new());
    for (name, tensor, may_train) in stored.into_iter().filter(|(name, ..)| needed.contains(&**name)) {
        let value = match decoded.get(&std::ptr::from_ref(tensor)) {
            Some(value) => value.clone(),
            None => tensors::decode(tensor)?,
        };
        decoded.insert(std::ptr::from_ref(tensor), value.clone());
        let is_trainable = may_train && untrained.is_weight(&name, &value)?;
        if is_trainable || untrained.statistics.contains(&name) || value.len() > KNOWN_LIMIT {
            parameters.push(Parameter { name, value, is_trainable });
        } else {
            constants.push(Node::constant(proto::Tensor { name, ..tensor.clone() }));
        }
    }
    graph.node.splice(..0, constants);
    Ok(parameters)
}
