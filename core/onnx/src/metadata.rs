//! What a model says of itself.

use crate::proto::{self, is_standard};
use crate::tensors::{code_of_dtype, dtype_of_code};
use gradbook_core::{DType, Result, bail, ensure};
use prost::Message;
use std::collections::HashSet;

/// The size of one axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Size {
    Fixed(usize),
    /// It may differ from run to run. Its name, such as `batch`, may be empty.
    Open(String),
}

/// An input or an output, as it is declared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Port {
    pub name: String,
    /// `None` if it is not declared, or is none of the core's.
    pub dtype: Option<DType>,
    pub shape: Option<Vec<Size>>,
}

impl Port {
    fn read(info: &proto::ValueInfo) -> Self {
        let tensor = info.kind.as_ref().and_then(|kind| kind.tensor.as_ref());
        let size = |dim: &proto::Dimension| match dim.value.map(usize::try_from) {
            Some(Ok(size)) => Size::Fixed(size),
            _ => Size::Open(dim.name.clone()),
        };
        Self {
            name: info.name.clone(),
            dtype: tensor.and_then(|tensor| dtype_of_code(tensor.elem_type.into()).ok()),
            shape: tensor.and_then(|tensor| Some(tensor.shape.as_ref()?.dim.iter().map(size).collect())),
        }
    }

    pub(crate) fn written(&self) -> proto::ValueInfo {
        let dim = |size: &Size| match size {
            Size::Fixed(size) => proto::Dimension { value: Some(*size as i64), name: String::new() },
            Size::Open(name) => proto::Dimension { value: None, name: name.clone() },
        };
        let shape = self.shape.as_ref().map(|shape| proto::Shape { dim: shape.iter().map(dim).collect() });
        let tensor = self.dtype.map(|dtype| proto::TensorType { elem_type: code_of_dtype(dtype), shape });
        proto::ValueInfo { name: self.name.clone(), kind: Some(proto::Type { tensor }) }
    }
}

#[derive(Clone, Debug)]
pub struct Metadata {
    /// Without those that have an initializer, which are parameters.
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The version of ONNX's standard operators.
    pub opset: i64,
    pub producer: String,
    /// The model's own keys and values.
    pub properties: Vec<(String, String)>,
}

impl Metadata {
    /// It needs neither the model's external data nor support for its operators.
    pub fn parse(file: &[u8]) -> Result<Self> {
        Ok(read(file)?.0)
    }

    pub(crate) fn of(graph: &proto::Graph, opset: i64) -> Self {
        let stored: HashSet<&str> = graph.initializer.iter().map(|tensor| &*tensor.name).collect();
        Self {
            inputs: graph.input.iter().filter(|input| !stored.contains(&*input.name)).map(Port::read).collect(),
            outputs: graph.output.iter().map(Port::read).collect(),
            opset,
            producer: String::new(),
            properties: Vec::new(),
        }
    }
}

pub(crate) fn read(file: &[u8]) -> Result<(Metadata, proto::Graph, Vec<proto::Function>)> {
    ensure!(!file.is_empty(), Value, "the file is empty");
    ensure!(!file.starts_with(b"version https://git-lfs"), Value, "it is a Git LFS pointer, not the model itself");
    let model = match proto::Model::decode(file) {
        Ok(model) => model,
        Err(error) => {
            // The decoder lists every message around the fault, and ends with the cause.
            let text = error.to_string();
            match text.rsplit(": ").next().unwrap_or_default() {
                "buffer underflow" => bail!(Value, "it is cut short, or is not an ONNX model: a length passes its end"),
                "recursion limit reached" => bail!(Value, "its subgraphs nest too deep"),
                _ => bail!(Value, "it is damaged, or is not an ONNX model: {text}"),
            }
        }
    };
    let Some(graph) = model.graph else { bail!(Value, "it is cut short, or is not an ONNX model: it has no graph") };
    // Before version 3 of the format there was only one operator set.
    let is_early = matches!(model.ir_version, 1 | 2);
    ensure!(is_early || !model.opset_import.is_empty(), Value, "it is cut short or damaged: it names no operator set");
    let imports = model.opset_import.iter().chain(model.functions.iter().flat_map(|function| &function.opset_import));
    let opset = imports.filter(|opset| is_standard(&opset.domain)).map(|opset| opset.version).next().unwrap_or(1);
    let properties = model.metadata_props.into_iter().map(|pair| (pair.key, pair.value)).collect();
    let metadata = Metadata { producer: model.producer_name, properties, ..Metadata::of(&graph, opset) };
    Ok((metadata, graph, model.functions))
}
