//! What an operator sees of its node: inputs and attributes.

use crate::graph::{Graph, Run, Step};
use crate::tensors::{dtype_of_code, only};
use crate::value::Value;
use gradbook_core::{DType, Device, Error, Result, Scalar, Tensor, ensure, shape};

pub enum Attribute {
    /// One number is a list of one.
    Numbers(Vec<Scalar>),
    Texts(Vec<String>),
    Value(Value),
    Graph(Graph),
}

pub struct Call<'a> {
    pub step: &'a Step,
    pub run: &'a Run,
    pub inputs: Vec<Option<Value>>,
}

pub fn needed<T>(given: Option<T>, what: &str) -> Result<T> {
    given.ok_or_else(|| Error::Value(format!("it needs {what}")))
}

impl Call<'_> {
    pub fn device(&self) -> Device {
        self.run.device
    }

    pub fn wants(&self, output: usize) -> bool {
        matches!(self.step.outputs.get(output), Some(Some(_)))
    }

    pub fn optional(&self, at: usize) -> Option<&Value> {
        self.inputs.get(at)?.as_ref()
    }

    pub fn value(&self, at: usize) -> Result<&Value> {
        self.optional(at).ok_or_else(|| Error::Value(format!("its input {at} is missing")))
    }

    /// The inputs from `first` on, of which none may be left out.
    pub fn values(&self, first: usize) -> Result<Vec<Value>> {
        (first..self.inputs.len()).map(|at| self.value(at).cloned()).collect()
    }

    pub fn tensor(&self, at: usize) -> Result<Tensor> {
        self.value(at)?.tensor(self.device())
    }

    pub fn optional_tensor(&self, at: usize) -> Result<Option<Tensor>> {
        self.optional(at).map(|value| value.tensor(self.device())).transpose()
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.step.attributes.iter().find(|(key, _)| key == name).map(|(_, attribute)| attribute)
    }

    pub fn numbers(&self, name: &str) -> Option<&[Scalar]> {
        if let Attribute::Numbers(numbers) = self.attribute(name)? { Some(numbers) } else { None }
    }

    pub fn texts(&self, name: &str) -> &[String] {
        if let Some(Attribute::Texts(texts)) = self.attribute(name) { texts } else { &[] }
    }

    pub fn graph(&self, name: &str) -> Result<&Graph> {
        needed(if let Some(Attribute::Graph(graph)) = self.attribute(name) { Some(graph) } else { None }, name)
    }

    pub fn ints(&self, name: &str) -> Option<Vec<i64>> {
        Some(self.numbers(name)?.iter().map(|number| number.to_i64()).collect())
    }

    pub fn optional_int(&self, name: &str) -> Option<i64> {
        Some(self.numbers(name)?.first()?.to_i64())
    }

    pub fn int(&self, name: &str, default: i64) -> i64 {
        self.optional_int(name).unwrap_or(default)
    }

    /// An attribute that must be there, and be at least 1.
    pub fn count(&self, name: &str) -> Result<i64> {
        let count = needed(self.optional_int(name), name)?;
        ensure!((1..1 << 31).contains(&count), Value, "{name} cannot be {count}");
        Ok(count)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.int(name, 0) != 0
    }

    pub fn float(&self, name: &str, default: f64) -> f64 {
        self.numbers(name).and_then(<[_]>::first).map_or(default, |number| number.to_f64())
    }

    /// One of `choices`, of which the first is the default.
    pub fn choice(&self, name: &str, choices: &[&'static str]) -> Result<&'static str> {
        let Some(given) = self.texts(name).first() else { return Ok(choices[0]) };
        let chosen = choices.iter().copied().find(|choice| choice == given);
        chosen.ok_or_else(|| Error::Unsupported(format!("{name} must be one of {choices:?}, not {given:?}")))
    }

    pub fn dtype(&self, name: &str, default: DType) -> Result<DType> {
        self.optional_int(name).filter(|&code| code != 0).map_or(Ok(default), dtype_of_code)
    }

    /// The attribute `axis`, counted from the front.
    pub fn axis(&self, default: i64, rank: usize) -> Result<usize> {
        shape::axis("axis", self.int("axis", default), rank)
    }

    /// The numbers of an input, or of the attribute that stood for it in earlier versions.
    pub fn setting(&self, at: usize, name: &str) -> Result<Option<Vec<Scalar>>> {
        match self.optional(at) {
            Some(value) => value.elements().map(Some),
            None => Ok(self.numbers(name).map(<[_]>::to_vec)),
        }
    }

    pub fn listed(&self, at: usize, name: &str) -> Result<Option<Vec<i64>>> {
        Ok(self.setting(at, name)?.map(|numbers| numbers.iter().map(|number| number.to_i64()).collect()))
    }

    pub fn needed_list(&self, at: usize, name: &str) -> Result<Vec<i64>> {
        needed(self.listed(at, name)?, name)
    }

    pub fn number(&self, at: usize, name: &str) -> Result<Option<Scalar>> {
        self.setting(at, name)?.map(|numbers| only(&numbers, name)).transpose()
    }

    pub fn needed_number(&self, at: usize, name: &str) -> Result<Scalar> {
        needed(self.number(at, name)?, name)
    }
}
