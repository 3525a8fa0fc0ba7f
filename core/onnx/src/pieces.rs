//! Splits a model into small ones, for a face whose graphs have a node for each operator.
//!
//! A piece is one operator on tensors, with its own copy of the constants and shape arithmetic that lead to it. So
//! pieces pass only tensors to each other, and what the host knows stays known.

use crate::metadata::Port;
use crate::proto::{self, Node};
use crate::tensors::dtype_of_code;
use crate::{Model, Writer, operators};
use gradbook_core::{DType, Result, ensure};
use prost::Message;
use std::collections::{HashMap, HashSet};

/// Shape arithmetic that takes more nodes than this becomes a piece itself, so that copies cannot pile up.
const MAX_COPIED: usize = 200;

pub struct Piece {
    /// The node's name, which may be empty.
    pub name: String,
    pub operator: String,
    /// The names of values in the whole model: its inputs and parameters, and earlier pieces' outputs.
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// A model of those inputs and outputs, with no parameters.
    pub file: Vec<u8>,
}

/// The dtype of a node's output, by its operator's rule, from those of the values before it.
fn result_dtype(node: &Node, output: usize, dtypes: &HashMap<&str, DType>) -> Option<DType> {
    let input = |at: usize| dtypes.get(&**node.input.get(at)?).copied();
    let named = node.attribute.iter().find_map(|attribute| match &*attribute.name {
        "to" | "dtype" | "output_datatype" => attribute.i,
        "value" => Some(attribute.t.as_ref()?.data_type.into()),
        _ => None,
    });
    match (&*node.op_type, output) {
        _ if named.is_some() => dtype_of_code(named?).ok(),
        ("Shape" | "Size" | "ArgMax" | "ArgMin" | "NonZero" | "NonMaxSuppression", _) => Some(DType::I64),
        ("TopK" | "MaxPool" | "Unique", 1..) => Some(DType::I64),
        ("Equal" | "Less" | "LessOrEqual" | "Greater" | "GreaterOrEqual" | "IsNaN" | "IsInf", _) => Some(DType::Bool),
        ("Dropout", 1) => Some(DType::Bool),
        ("MatMulInteger" | "ConvInteger", _) => Some(DType::I32),
        ("DynamicQuantizeLinear", 0 | 2) => Some(DType::U8),
        ("Where" | "CastLike" | "DequantizeLinear", _) => input(1),
        ("OneHot" | "QuantizeLinear", _) => input(2),
        ("If" | "Loop" | "Scan" | "ConstantOfShape", _) => None,
        _ => input(0),
    }
}

struct Splitter<'a> {
    nodes: &'a [Node],
    /// For each value that is copied into its readers: its node, and how many nodes that takes at most.
    copied: HashMap<&'a str, (usize, usize)>,
    dtypes: HashMap<&'a str, DType>,
    opset: i64,
}

impl Model {
    /// In an order in which they can run. Each output of the model is a piece's output, an input or a parameter.
    pub fn pieces(&self) -> Result<Vec<Piece>> {
        let (metadata, nodes) = (self.metadata(), &self.source.node);
        let ports = metadata.inputs.iter().chain(&metadata.outputs).filter_map(|port| Some((&*port.name, port.dtype?)));
        let dtypes = ports.chain(self.parameters().iter().map(|each| (&*each.name, each.value.dtype()))).collect();
        let mut splitter = Splitter { nodes, copied: HashMap::new(), dtypes, opset: metadata.opset };
        let wanted: HashSet<&str> = metadata.outputs.iter().map(|port| &*port.name).collect();
        let (mut pieces, mut room) = (Vec::new(), self.source.encoded_len().saturating_mul(MAX_COPIED).max(1 << 20));
        for (at, node) in nodes.iter().enumerate() {
            let cost = splitter.cost(node);
            for (output, name) in node.output.iter().enumerate() {
                if let Some(dtype) = result_dtype(node, output, &splitter.dtypes) {
                    splitter.dtypes.entry(name).or_insert(dtype);
                }
                splitter.copied.extend(cost.map(|cost| (&**name, (at, cost))));
            }
            if cost.is_none() || node.output.iter().any(|name| wanted.contains(&**name)) {
                let piece = splitter.piece(at)?;
                ensure!(piece.file.len() <= room, Unsupported, "its constants are copied into too many nodes");
                room -= piece.file.len();
                pieces.push(piece);
            }
        }
        Ok(pieces)
    }
}

impl Splitter<'_> {
    /// How many nodes a copy of this one takes, if it is to be copied.
    fn cost(&self, node: &Node) -> Option<usize> {
        let operator = operators::find(node).filter(|operator| operator.folds)?;
        let of_input = |(at, name): (usize, &String)| match self.copied.get(&**name) {
            Some(&(_, cost)) => Some(cost),
            None => (operator.measures || name.is_empty() || node.op_type == "CastLike" && at == 1).then_some(0),
        };
        Some(1 + node.input.iter().enumerate().map(of_input).sum::<Option<usize>>()?).filter(|&cost| cost <= MAX_COPIED)
    }

    fn piece(&self, last: usize) -> Result<Piece> {
        let (mut members, mut inputs, mut seen) = (vec![last], Vec::new(), HashSet::new());
        let mut visited = 0;
        while let Some(&member) = members.get(visited) {
            for name in self.nodes[member].reads().into_iter().filter(|&name| seen.insert(name)) {
                match self.copied.get(name) {
                    Some(&(source, _)) => members.push(source),
                    None => inputs.push(name.to_owned()),
                }
            }
            visited += 1;
        }
        members.sort_unstable();
        members.dedup();
        let node = &self.nodes[last];
        let outputs: Vec<String> = node.output.iter().filter(|name| !name.is_empty()).cloned().collect();
        let port = |name: &String, dtype| Port { name: name.clone(), dtype, shape: None }.written();
        let graph = proto::Graph {
            node: members.iter().map(|&member| self.nodes[member].clone()).collect(),
            input: inputs.iter().map(|name| port(name, None)).collect(),
            output: outputs.iter().map(|name| port(name, self.dtypes.get(&**name).copied())).collect(),
            ..<_>::default()
        };
        let file = Writer::of_graph(graph, self.opset).finish()?;
        Ok(Piece { name: node.name.clone(), operator: node.op_type.clone(), inputs, outputs, file })
    }
}
