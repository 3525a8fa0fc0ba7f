//! Calls the registry's operators. `src/call.ts` writes each call's arguments as one run of numbers.

use crate::DEVICE;
use crate::failure::Outcome;
use crate::handles::{self, Handle};
use gradbook_core::array::Index;
use gradbook_core::ops::{self, Argument, Kind, Operator, Output, Parameter};
use gradbook_core::promotion::Promotion;
use gradbook_core::{Array, DType, Device, Error, Result, Scalar, Tensor};
use js_sys::Array as List;
use wasm_bindgen::prelude::*;

thread_local! {
    static OPERATORS: Vec<&'static Operator> = ops::all().collect();
}

fn malformed() -> Error {
    Error::Type("the package's scripts and its wasm module are of different versions".into())
}

pub fn dtype_of(number: u32) -> Result<DType> {
    DType::ALL.get(number as usize).copied().ok_or_else(malformed)
}

/// JavaScript has one kind of number, so a whole one counts as an integer.
fn scalar_of(number: f64) -> Scalar {
    let whole = number as i64;
    if (whole as f64).to_bits() == number.to_bits() { Scalar::Int(whole) } else { Scalar::Float(number) }
}

struct Reader<'a> {
    numbers: std::slice::Iter<'a, f64>,
    /// Where plain numbers and new tensors go.
    device: Device,
}

impl Reader<'_> {
    fn number(&mut self) -> Result<f64> {
        self.numbers.next().copied().ok_or_else(malformed)
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.number()? as usize).map(|_| item(self)).collect()
    }

    /// A handle, or else minus one less than a dtype's number, and then a value.
    fn tensor(&mut self) -> Result<Tensor> {
        let first = self.number()?;
        if first >= 0.0 {
            return handles::tensor(first as Handle);
        }
        Tensor::full(scalar_of(self.number()?), dtype_of((-1.0 - first) as u32)?, &[], self.device)
    }

    fn argument(&mut self, parameter: &Parameter) -> Result<Argument> {
        if parameter.optional && self.number()? == 0.0 {
            return Ok(Argument::None);
        }
        Ok(match parameter.kind {
            Kind::Tensor => Argument::Tensor(self.tensor()?),
            Kind::Tensors => Argument::Tensors(self.list(Self::tensor)?),
            Kind::Bool => Argument::Bool(self.number()? != 0.0),
            Kind::Int => Argument::Int(self.number()? as i64),
            Kind::Ints => Argument::Ints(self.list(|this| Ok(this.number()? as i64))?),
            Kind::Float => Argument::Float(self.number()?),
            Kind::Scalar => Argument::Scalar(scalar_of(self.number()?)),
            Kind::Text => {
                let letter = |this: &mut Self| Ok(char::from_u32(this.number()? as u32).unwrap_or('\u{fffd}'));
                Argument::Text(self.list(letter)?.into_iter().collect())
            }
            Kind::DType => Argument::DType(dtype_of(self.number()? as u32)?),
            Kind::Device => Argument::Device(self.device),
        })
    }
}

fn run(number: usize, numbers: &[f64], on_host: bool) -> Result<Output> {
    let operator = OPERATORS.with(|operators| operators.get(number).copied()).ok_or_else(malformed)?;
    let mut reader = Reader { numbers: numbers.iter(), device: if on_host { Device::Host } else { DEVICE } };
    let mut arguments = Vec::with_capacity(operator.parameters.len());
    for parameter in operator.parameters {
        arguments.push(reader.argument(parameter)?);
    }
    operator.call(&arguments)
}

#[wasm_bindgen(js_name = callOne)]
pub fn call_one(operator: usize, arguments: &[f64], on_host: bool) -> Outcome<Handle> {
    let Output::One(result) = run(operator, arguments, on_host)? else { return Err(malformed().into()) };
    Ok(handles::hold(result))
}

#[wasm_bindgen(js_name = callSeveral)]
pub fn call_several(operator: usize, arguments: &[f64], on_host: bool) -> Outcome<Vec<Handle>> {
    let Output::Several(results) = run(operator, arguments, on_host)? else { return Err(malformed().into()) };
    Ok(results.into_iter().map(handles::hold).collect())
}

/// For each operator, `[name, doc, onHost, givesSeveral, parameters]`, with each of those as `[name, kind, optional]`.
#[wasm_bindgen]
pub fn registry() -> List {
    let parameter = |p: &Parameter| List::of3(&p.name.into(), &format!("{:?}", p.kind).into(), &p.optional.into());
    let entry = |operator: &Operator| {
        let parameters: List = operator.parameters.iter().map(parameter).collect();
        let (on_host, several) = (operator.on_host.into(), operator.gives_several.into());
        List::of5(&operator.name.into(), &operator.doc.trim().into(), &on_host, &several, &parameters)
    };
    ops::all().map(entry).collect()
}

/// The dtype in which tensors of these two are combined.
#[wasm_bindgen]
pub fn promote(a: u32, b: u32) -> Outcome<u32> {
    Ok(Promotion::FloatWins.of_arrays(dtype_of(a)?, dtype_of(b)?) as u32)
}

/// Slices the leading axes as Python does, each by a start, a stop and a step. NaN leaves a bound open, and as a
/// step it takes the start alone and drops the axis.
#[wasm_bindgen]
pub fn slice(handle: Handle, ranges: &[f64]) -> Outcome<Handle> {
    let given = |bound: f64| (!bound.is_nan()).then_some(bound as i64);
    let index = |&[start, stop, step]: &[f64; 3]| match given(step) {
        Some(step) => Index::Range { start: given(start), stop: given(stop), step },
        None => Index::At(start as i64),
    };
    let indices: Vec<Index> = ranges.as_chunks().0.iter().map(index).collect();
    Ok(handles::hold(Array::new(handles::tensor(handle)?).get(&indices)?.tensor()?))
}
