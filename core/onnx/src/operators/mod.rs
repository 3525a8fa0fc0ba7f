//! What each of ONNX's operators means, in the core's operators. One entry serves every version of an operator.

mod activation;
mod arithmetic;
mod attention;
mod control;
mod convolution;
mod creation;
mod indexing;
mod loss;
mod norm;
mod pooling;
mod product;
mod quantization;
mod recurrent;
mod reduction;
mod resize;
mod sampling;
mod selection;
mod shapes;
mod signal;
mod window;

use crate::call::Call;
use crate::proto::{Node, is_standard};
use crate::value::Value;
use gradbook_core::{Result, Tensor, ensure};

enum Meaning {
    Unary(fn(&Tensor) -> Result<Tensor>),
    One(fn(&Call) -> Result<Tensor>),
    Several(fn(&Call) -> Result<Vec<Tensor>>),
    Value(fn(&Call) -> Result<Value>),
    Values(fn(&Call) -> Result<Vec<Value>>),
}

pub struct Operator {
    name: &'static str,
    /// The attributes that it knows, between spaces. A node with any other is refused.
    pub attributes: &'static str,
    /// The inputs that say what to do, and so are never trained.
    pub settings: &'static [usize],
    /// Whether known inputs give known outputs.
    pub folds: bool,
    /// Whether it needs only its input's shape.
    pub measures: bool,
    meaning: Meaning,
}

const fn operator(name: &'static str, attributes: &'static str, meaning: Meaning) -> Operator {
    Operator { name, attributes, settings: &[], folds: false, measures: false, meaning }
}

const fn unary(name: &'static str, meaning: fn(&Tensor) -> Result<Tensor>) -> Operator {
    operator(name, "", Meaning::Unary(meaning))
}

const fn one(name: &'static str, attributes: &'static str, meaning: fn(&Call) -> Result<Tensor>) -> Operator {
    operator(name, attributes, Meaning::One(meaning))
}

const fn several(name: &'static str, attributes: &'static str, meaning: fn(&Call) -> Result<Vec<Tensor>>) -> Operator {
    operator(name, attributes, Meaning::Several(meaning))
}

const fn folding(name: &'static str, attributes: &'static str, meaning: fn(&Call) -> Result<Value>) -> Operator {
    Operator { folds: true, ..operator(name, attributes, Meaning::Value(meaning)) }
}

impl Operator {
    const fn set_by(self, settings: &'static [usize]) -> Self {
        Self { settings, ..self }
    }

    pub fn apply(&self, call: &Call) -> Result<Vec<Value>> {
        match self.meaning {
            Meaning::Unary(meaning) => Ok(vec![meaning(&call.tensor(0)?)?.into()]),
            Meaning::One(meaning) => Ok(vec![meaning(call)?.into()]),
            Meaning::Several(meaning) => Ok(meaning(call)?.into_iter().map(Value::from).collect()),
            Meaning::Value(meaning) => Ok(vec![meaning(call)?]),
            Meaning::Values(meaning) => meaning(call),
        }
    }
}

fn all() -> impl Iterator<Item = &'static Operator> {
    const FAMILIES: &[&[Operator]] = &[
        shapes::OPERATORS,
        arithmetic::OPERATORS,
        activation::OPERATORS,
        attention::OPERATORS,
        control::OPERATORS,
        convolution::OPERATORS,
        creation::OPERATORS,
        indexing::OPERATORS,
        loss::OPERATORS,
        norm::OPERATORS,
        pooling::OPERATORS,
        product::OPERATORS,
        quantization::OPERATORS,
        recurrent::OPERATORS,
        reduction::OPERATORS,
        resize::OPERATORS,
        sampling::OPERATORS,
        selection::OPERATORS,
        signal::OPERATORS,
    ];
    FAMILIES.iter().copied().flatten()
}

pub fn find(node: &Node) -> Option<&'static Operator> {
    all().find(|operator| operator.name == node.op_type).filter(|_| is_standard(&node.domain))
}

/// The names of the supported operators, sorted.
pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = all().map(|operator| operator.name).collect();
    names.sort_unstable();
    names
}

fn collect_unsupported(nodes: &[Node], names: &mut Vec<String>) {
    for node in nodes {
        if find(node).is_none() {
            names.push(format!("{}.{}", node.domain, node.op_type).trim_start_matches('.').into());
        }
        node.subgraphs().for_each(|graph| collect_unsupported(&graph.node, names));
    }
}

/// Names all the operators that are missing, so that one try shows how far a model is from running.
pub fn check_supported(nodes: &[Node]) -> Result<()> {
    let mut names = Vec::new();
    collect_unsupported(nodes, &mut names);
    names.sort_unstable();
    names.dedup();
    ensure!(names.is_empty(), Unsupported, "it has ONNX operators that are not supported: {}", names.join(", "));
    Ok(())
}
