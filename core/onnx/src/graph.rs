//! A graph whose names are resolved to slots, and its run.

use crate::call::{Attribute, Call};
use crate::operators::{self, Operator};
use crate::proto::{self, kind};
use crate::tensors;
use crate::value::Value;
use gradbook_core::{Device, Error, Result, Scalar, Tensor, bail, ensure};
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

/// The attributes that hold text. Those of one name have one kind in every operator.
const TEXTS: &str = "activation activations approximate auto_pad coordinate_transformation_mode direction equation \
                     keep_aspect_ratio_policy mode nearest_mode padding_mode reduction round_mode update_rule";

pub struct Step {
    pub operator: &'static Operator,
    label: String,
    pub attributes: Vec<(String, Attribute)>,
    pub inputs: Vec<Option<usize>>,
    pub outputs: Vec<Option<usize>>,
    /// The slots that nothing reads after it. The planner need not keep what is let go.
    spent: Vec<usize>,
}

pub struct Graph {
    inputs: Vec<usize>,
    steps: Vec<Step>,
    outputs: Vec<usize>,
}

/// The state of one run, which a graph shares with its subgraphs.
pub struct Run {
    slots: RefCell<Vec<Option<Value>>>,
    pub opset: i64,
    pub device: Device,
    pub training: bool,
    /// New values for slots that hold running statistics.
    pub updates: RefCell<Vec<(usize, Tensor)>>,
    /// How often loops have turned.
    pub turns: Cell<usize>,
}

impl Run {
    pub fn new(slots: usize, opset: i64, device: Device, training: bool) -> Self {
        let slots = RefCell::new(vec![None; slots]);
        Self { slots, opset, device, training, updates: RefCell::default(), turns: Cell::new(0) }
    }
}

fn within(label: &str, error: Error) -> Error {
    let message = format!("{label}: {error}");
    match error {
        Error::Unsupported(_) => Error::Unsupported(message),
        Error::OutOfMemory(_) => Error::OutOfMemory(message),
        Error::Device(_) => Error::Device(message),
        _ => Error::Value(message),
    }
}

#[derive(Default)]
struct Compiler<'a> {
    /// The innermost comes last.
    scopes: Vec<HashMap<&'a str, usize>>,
    slots: usize,
}

impl<'a> Compiler<'a> {
    fn define(&mut self, name: &'a str) -> Result<usize> {
        let earlier = self.scopes.last_mut().and_then(|scope| scope.insert(name, self.slots));
        ensure!(earlier.is_none(), Value, "the value {name:?} is defined twice");
        self.slots += 1;
        Ok(self.slots - 1)
    }

    fn find(&self, name: &str) -> Result<usize> {
        let slot = self.scopes.iter().rev().find_map(|scope| scope.get(name).copied());
        slot.ok_or_else(|| Error::Value(format!("the value {name:?} is read before anything defines it")))
    }

    fn graph(&mut self, source: &'a proto::Graph, inputs: &[&'a str]) -> Result<Graph> {
        self.scopes.push(HashMap::new());
        let inputs = inputs.iter().map(|name| self.define(name)).collect::<Result<_>>()?;
        let mut steps = Vec::new();
        for tensor in &source.initializer {
            let mut step = Compiler { scopes: Vec::new(), slots: 0 }.step(&proto::Node::constant(tensor.clone()))?;
            step.outputs = vec![Some(self.define(&tensor.name)?)];
            steps.push(step);
        }
        for node in &source.node {
            steps.push(self.step(node).map_err(|error| within(&node.label(), error))?);
        }
        let outputs = source.output.iter().map(|output| self.find(&output.name)).collect::<Result<Vec<_>>>()?;
        let own = self.scopes.pop().unwrap_or_default();
        let mut read_later: HashSet<usize> = outputs.iter().copied().collect();
        for (step, node) in steps.iter_mut().rev().zip(source.node.iter().rev()) {
            let touched = node.reads().into_iter().chain(node.output.iter().map(String::as_str));
            step.spent =
                touched.filter_map(|name| own.get(name).copied()).filter(|&at| read_later.insert(at)).collect();
        }
        Ok(Graph { inputs, steps, outputs })
    }

    fn step(&mut self, node: &'a proto::Node) -> Result<Step> {
        let Some(operator) = operators::find(node) else { bail!(Unsupported, "this operator is not supported") };
        let inputs = node.input.iter().map(|name| (!name.is_empty()).then(|| self.find(name)).transpose());
        let inputs = inputs.collect::<Result<_>>()?;
        let mut attributes = Vec::new();
        // Those of the first versions that tell of buffers and test phases mean nothing here.
        for each in node.attribute.iter().filter(|each| !matches!(&*each.name, "consumed_inputs" | "is_test")) {
            let is_known = operator.attributes.split(' ').any(|name| name == each.name);
            ensure!(is_known, Unsupported, "the attribute {:?} is not supported", each.name);
            attributes.push((each.name.clone(), self.attribute(each)?));
        }
        let outputs = node.output.iter().map(|name| (!name.is_empty()).then(|| self.define(name)).transpose());
        let outputs = outputs.collect::<Result<_>>()?;
        Ok(Step { operator, label: node.label(), attributes, inputs, outputs, spent: Vec::new() })
    }

    fn attribute(&mut self, stored: &'a proto::Attribute) -> Result<Attribute> {
        let is_text = TEXTS.split_whitespace().any(|name| name == stored.name);
        let text = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).into_owned();
        let float = |&number: &f32| Scalar::Float(number.into());
        Ok(match (stored.kind, &stored.t, &stored.g) {
            (kind::STRING, ..) if is_text => Attribute::Texts(vec![stored.s.as_ref().map(text).unwrap_or_default()]),
            (kind::STRINGS, ..) if is_text => Attribute::Texts(stored.strings.iter().map(text).collect()),
            (kind::FLOAT, ..) if !is_text => Attribute::Numbers(vec![float(&stored.f.unwrap_or_default())]),
            (kind::INT, ..) if !is_text => Attribute::Numbers(vec![Scalar::Int(stored.i.unwrap_or_default())]),
            (kind::FLOATS, ..) if !is_text => Attribute::Numbers(stored.floats.iter().map(float).collect()),
            (kind::INTS, ..) if !is_text => Attribute::Numbers(stored.ints.iter().copied().map(Scalar::Int).collect()),
            (kind::TENSOR, Some(tensor), _) if stored.name == "value" => {
                Attribute::Value(tensors::decode_value(tensor)?)
            }
            (kind::GRAPH, _, Some(graph)) if matches!(&*stored.name, "body" | "then_branch" | "else_branch") => {
                Attribute::Graph(self.graph(graph, &graph.input.iter().map(|input| &*input.name).collect::<Vec<_>>())?)
            }
            _ => bail!(Value, "the attribute {:?} is of the wrong kind", stored.name),
        })
    }
}

impl Graph {
    /// The graph, and how many slots a run needs. The inputs take the first ones.
    pub fn compile(source: &proto::Graph, inputs: &[&str]) -> Result<(Self, usize)> {
        let mut compiler = Compiler::default();
        Ok((compiler.graph(source, inputs)?, compiler.slots))
    }

    pub fn output_count(&self) -> usize {
        self.outputs.len()
    }

    pub fn run(&self, run: &Run, inputs: Vec<Value>) -> Result<Vec<Value>> {
        let (wanted, given) = (self.inputs.len(), inputs.len());
        ensure!(wanted == given, Value, "its subgraph takes {wanted} inputs, not {given}");
        for (&slot, input) in self.inputs.iter().zip(inputs) {
            run.slots.borrow_mut()[slot] = Some(input);
        }
        for step in &self.steps {
            step.run(run).map_err(|error| within(&step.label, error))?;
        }
        let slots = run.slots.borrow();
        Ok(self.outputs.iter().filter_map(|&slot| slots[slot].clone()).collect())
    }
}

impl Step {
    fn run(&self, run: &Run) -> Result<()> {
        let inputs = self.inputs.iter().map(|slot| run.slots.borrow()[(*slot)?].clone()).collect();
        let mut results = self.operator.apply(&Call { step: self, run, inputs })?.into_iter();
        let mut slots = run.slots.borrow_mut();
        for (at, slot) in self.outputs.iter().enumerate() {
            let result = results.next();
            if let Some(slot) = *slot {
                ensure!(result.is_some(), Unsupported, "its output {at} is not supported");
                slots[slot] = result;
            }
        }
        self.spent.iter().for_each(|&slot| slots[slot] = None);
        Ok(())
    }
}
