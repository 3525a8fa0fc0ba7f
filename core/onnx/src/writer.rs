//! Builds a model's file, node by node.

use crate::functions::Renaming;
use crate::metadata::Port;
use crate::proto::{self, Attribute, Node, kind};
use crate::{Model, tensors};
use gradbook_core::{Result, Tensor, ensure};
use prost::Message;

/// The value of a node's attribute.
#[derive(Clone)]
pub enum Setting {
    Int(i64),
    Float(f32),
    Text(String),
    Ints(Vec<i64>),
    Floats(Vec<f32>),
    Texts(Vec<String>),
    Tensor(Tensor),
}

impl Setting {
    fn written(self, name: &str) -> Result<Attribute> {
        let of = |kind| Attribute { name: name.into(), kind, ..Attribute::default() };
        Ok(match self {
            Self::Int(number) => Attribute { i: Some(number), ..of(kind::INT) },
            Self::Float(number) => Attribute { f: Some(number), ..of(kind::FLOAT) },
            Self::Text(text) => Attribute { s: Some(text.into()), ..of(kind::STRING) },
            Self::Ints(ints) => Attribute { ints, ..of(kind::INTS) },
            Self::Floats(floats) => Attribute { floats, ..of(kind::FLOATS) },
            Self::Texts(texts) => {
                Attribute { strings: texts.into_iter().map(Vec::from).collect(), ..of(kind::STRINGS) }
            }
            Self::Tensor(tensor) => Attribute { t: Some(tensors::encode("", &tensor)?.into()), ..of(kind::TENSOR) },
        })
    }
}

/// Nodes must be added in an order in which they can run.
pub struct Writer {
    graph: proto::Graph,
    opset: i64,
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}

impl Writer {
    /// For this version of ONNX's standard operators.
    pub fn new(opset: i64) -> Self {
        Self::of_graph(proto::Graph::default(), opset)
    }

    pub(crate) fn of_graph(graph: proto::Graph, opset: i64) -> Self {
        Self { graph: proto::Graph { name: "main".into(), ..graph }, opset }
    }

    pub fn input(&mut self, port: &Port) {
        self.graph.input.push(port.written());
    }

    pub fn output(&mut self, port: &Port) {
        self.graph.output.push(port.written());
    }

    pub fn initializer(&mut self, name: &str, tensor: &Tensor) -> Result<()> {
        self.graph.initializer.push(tensors::encode(name, tensor)?);
        Ok(())
    }

    /// An empty name leaves an optional input or output out.
    pub fn node(
        &mut self,
        operator: &str,
        name: &str,
        inputs: &[&str],
        outputs: &[&str],
        attributes: &[(&str, Setting)],
    ) -> Result<()> {
        let attribute = attributes.iter().map(|(name, value)| value.clone().written(name)).collect::<Result<_>>()?;
        self.graph.node.push(Node {
            name: name.into(),
            attribute,
            ..Node::new(operator, owned(inputs), owned(outputs))
        });
        Ok(())
    }

    /// Adds the nodes of a model that has no parameters, such as a [`crate::Piece`]. `name` must be unique.
    pub fn embed(&mut self, model: &Model, name: &str, inputs: &[&str], outputs: &[&str]) -> Result<()> {
        let (source, opset) = (&model.source, model.metadata().opset);
        ensure!(opset == self.opset, Unsupported, "{name:?} is of ONNX's operator set {opset}, not {}", self.opset);
        let fits =
            model.parameters().is_empty() && (inputs.len(), outputs.len()) == (source.input.len(), source.output.len());
        ensure!(fits, Value, "{name:?} has other inputs or outputs than those given");
        let ports = source.input.iter().chain(&source.output).map(|port| &*port.name);
        let renaming =
            Renaming { prefix: name.into(), bound: ports.zip(inputs.iter().chain(outputs).copied()).collect() };
        for (at, original) in source.node.iter().enumerate() {
            let mut node = original.clone();
            renaming.apply(&mut node);
            if at + 1 == source.node.len() {
                node.name = name.into();
            }
            self.graph.node.push(node);
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        // The oldest version of the format that has the operator set, so that older runtimes take the file.
        let newer = [9, 10, 11, 12, 15, 19, 21, 23, 24, 25, 28].iter().filter(|&&first| first <= self.opset).count();
        let model = proto::Model {
            ir_version: (3 + newer as i64).max(4),
            producer_name: "gradbook".into(),
            graph: Some(self.graph),
            opset_import: vec![proto::Opset { domain: String::new(), version: self.opset }],
            ..<_>::default()
        };
        ensure!(i32::try_from(model.encoded_len()).is_ok(), Unsupported, "an ONNX file holds less than 2 GiB");
        Ok(model.encode_to_vec())
    }
}
