//! A model that is ready to run.

use crate::external::Folder;
use crate::graph::{Graph, Run};
use crate::metadata::{self, Metadata, Port};
use crate::parameters::{self, Parameter};
use crate::{functions, operators, ordering, proto};
use gradbook_core::shape::Tuple;
use gradbook_core::{Device, Result, Tensor, bail, ensure, ops};

pub struct Model {
    metadata: Metadata,
    parameters: Vec<Parameter>,
    /// Without functions, external data and parameters.
    pub(crate) source: proto::Graph,
    graph: Graph,
    slots: usize,
}

/// What a run gives.
pub struct Outcome {
    pub outputs: Vec<Tensor>,
    /// In training, the new running statistics of batch norms, by the names of their parameters.
    pub updates: Vec<(String, Tensor)>,
}

impl Model {
    /// From the bytes of a file that holds all of its weights.
    ///
    /// A damaged file is an `Error::Value`. Operators that are not supported are named in an `Error::Unsupported`.
    pub fn parse(file: &[u8]) -> Result<Self> {
        Self::parse_with(file, &mut |location| bail!(Value, "it has weights in {location:?}, which was not given"))
    }

    /// `read` gives the whole of a file of external data, by its path from the model's folder. It is asked once for
    /// each, and never for a path that is absolute or has `..`.
    pub fn parse_with(file: &[u8], read: &mut dyn FnMut(&str) -> Result<Vec<u8>>) -> Result<Self> {
        let (metadata, mut source, functions) = metadata::read(file)?;
        ensure!(!source.output.is_empty(), Value, "its graph has no outputs");
        functions::inline(&mut source, &functions)?;
        ordering::sort(&mut source)?;
        Folder::new(read).fill(&mut source)?;
        let parameters = parameters::separate(&mut source)?;
        operators::check_supported(&source.node)?;
        let names = source.input.iter().map(|input| &*input.name).chain(parameters.iter().map(|each| &*each.name));
        let (graph, slots) = Graph::compile(&source, &names.collect::<Vec<_>>())?;
        Ok(Self { metadata, parameters, source, graph, slots })
    }

    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// The weights, and the other large arrays, in the order that [`Self::run`] takes them.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Records the model's work on the device of its inputs, which are cast to their declared dtypes.
    ///
    /// `parameters` has a tensor for each of [`Self::parameters`], best kept on that device. With `training`, dropout
    /// is on and batch norms use the batch's statistics.
    pub fn run(&self, inputs: &[Tensor], parameters: &[Tensor], training: bool) -> Result<Outcome> {
        let device = inputs.iter().chain(parameters).next().map_or(Device::Host, Tensor::device);
        self.run_on(device, inputs, parameters, training)
    }

    /// As [`Self::run`], on a given device, to which the tensors are copied if they lie elsewhere.
    pub fn run_on(&self, device: Device, inputs: &[Tensor], parameters: &[Tensor], training: bool) -> Result<Outcome> {
        let ports = &self.metadata.inputs;
        if inputs.len() != ports.len() {
            let names: Vec<&str> = ports.iter().map(|port| &*port.name).collect();
            bail!(Value, "the model takes the inputs {names:?}, but was given {}", inputs.len());
        }
        let (wanted, given) = (self.parameters.len(), parameters.len());
        ensure!(wanted == given, Value, "the model has {wanted} parameters, but was given {given}");
        let inputs = ports.iter().zip(inputs).map(|(port, input)| conformed(port, input));
        let arguments = inputs.chain(parameters.iter().cloned().map(Ok));
        let arguments = arguments.map(|each| Ok(ops::to_device(&each?, device)?.into())).collect::<Result<_>>()?;
        let run = Run::new(self.slots, self.metadata.opset, device, training);
        let outputs = self.graph.run(&run, arguments)?;
        let name = |slot: usize| match ports.get(slot) {
            Some(port) => Some(port.name.clone()),
            None => Some(self.parameters.get(slot - ports.len())?.name.clone()),
        };
        Ok(Outcome {
            outputs: outputs.iter().map(|output| output.tensor(device)).collect::<Result<_>>()?,
            updates: run.updates.take().into_iter().filter_map(|(slot, value)| Some((name(slot)?, value))).collect(),
        })
    }
}

/// Declared sizes are not enforced, since many models that were exported for one batch size work with any.
fn conformed(port: &Port, input: &Tensor) -> Result<Tensor> {
    let (name, rank) = (&port.name, port.shape.as_ref().map_or(input.rank(), Vec::len));
    ensure!(rank == input.rank(), Value, "the input {name:?} needs {rank} axes, not shape {}", Tuple(input.shape()));
    input.cast(port.dtype.unwrap_or(input.dtype()))
}
