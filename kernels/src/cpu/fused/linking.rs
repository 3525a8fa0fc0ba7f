//! Gathers a kernel's arithmetic into chains. A value that has one reader is left open for that reader to extend.

use super::chain::{Access, Action, Link, chain_loop};
use super::lower::{Lowering, Value, origin};
use super::{Grain, MOST_INPUTS, Place};
use crate::DType;
use crate::ir::{BinaryOp, Instr, Reg, UnaryOp, View};

/// A row's last few vectors go one at a time, so a row must be long, or be whole blocks of vectors.
fn suits_rows(length: usize) -> bool {
    length >= 512 || length.is_multiple_of(32)
}

#[derive(Clone, Default)]
pub(super) struct Chain {
    links: Vec<Link>,
    inputs: Vec<Place>,
    row: Option<usize>,
}

/// What a register holds, for which there may be no step yet.
#[derive(Clone)]
pub(super) enum Open<'a> {
    Closed(Value),
    Chain(Chain),
    /// A contiguous row, again and again.
    Repeated(&'a View),
    /// Whether the first exceeds the second, which is a scalar.
    Above(Reg, Reg),
}

impl<'a> Lowering<'a> {
    /// The result of an instruction that a chain can take or read.
    pub fn link(&mut self, instr: &'a Instr) -> Option<Open<'a>> {
        let (running, action, operands) = match *instr {
            Instr::Load(ref view)
                if view.dtype == DType::F32 && view.strides[..] == [0, 1] && suits_rows(view.shape[1]) =>
            {
                return Some(Open::Repeated(view));
            }
            Instr::Binary(BinaryOp::Less, a, b) if self.is_scalar(a) && self.varies(b) => {
                return Some(Open::Above(b, a));
            }
            Instr::Select { condition, then, otherwise } if self.is_scalar(otherwise) => {
                let Open::Above(tested, bound) = self.values[condition] else { return None };
                self.close(tested);
                (then, Action::KeepAbove, vec![tested, bound, otherwise])
            }
            Instr::Unary(UnaryOp::Neg, a) if self.varies(a) => (a, Action::Negate, vec![]),
            Instr::Binary(BinaryOp::Mul, a, b) if a == b && self.varies(a) => (a, Action::Square, vec![]),
            Instr::Binary(op, a, b) if self.varies(a) || self.varies(b) => {
                let is_open = |register| self.extends(register);
                match Action::of(op, false).filter(|_| is_open(b) && !is_open(a)) {
                    Some(action) => (b, action, vec![a]),
                    None => (a, Action::of(op, true)?, vec![b]),
                }
            }
            _ => return None,
        };
        let mut chain = match &self.values[running] {
            Open::Chain(chain) if self.extends(running) && !operands.contains(&running) => chain.clone(),
            _ => {
                let mut chain = Chain::default();
                self.push_link(&mut chain, Action::Take, &[running]);
                chain
            }
        };
        self.push_link(&mut chain, action, &operands);
        Some(Open::Chain(chain))
    }

    fn is_scalar(&self, register: Reg) -> bool {
        matches!(self.values[register], Open::Closed(Value { dtype: DType::F32, grain: Grain::SCALAR, .. }))
    }

    /// Whether it is an `f32` of each element's own.
    fn varies(&self, register: Reg) -> bool {
        match self.values[register] {
            Open::Closed(value) => (value.dtype, value.grain) == (DType::F32, Grain::ELEMENT),
            Open::Chain(_) | Open::Repeated(_) => true,
            Open::Above(..) => false,
        }
    }

    fn extends(&self, register: Reg) -> bool {
        matches!(&self.values[register], Open::Chain(chain) if self.readers[register] == 1 && chain.inputs.len() + 3 <= MOST_INPUTS)
    }

    fn push_link(&mut self, chain: &mut Chain, action: Action, operands: &[Reg]) {
        let accesses: Vec<_> = operands.iter().map(|&operand| self.push_input(chain, operand)).collect();
        chain.links.push(Link { action, access: accesses.first().copied().unwrap_or(Access::Scalar) });
    }

    fn push_input(&mut self, chain: &mut Chain, register: Reg) -> Access {
        let mut has_rows = |length: usize| suits_rows(length) && *chain.row.get_or_insert(length) == length;
        let (place, access) = match self.values[register] {
            Open::Repeated(view) if has_rows(view.shape[1]) => (origin(view), Access::Column),
            _ => match self.close(register) {
                value if value.grain == Grain::SCALAR => (value.place, Access::Scalar),
                value if value.grain != Grain::ELEMENT && has_rows(value.grain.0) => (value.place, Access::Row),
                value => (self.expand(value).place, Access::Element),
            },
        };
        chain.inputs.push(place);
        access
    }

    /// Emits the steps that a register still needs.
    pub fn close(&mut self, register: Reg) -> Value {
        let value = match self.values[register].clone() {
            Open::Closed(value) => return value,
            Open::Repeated(view) => self.load(view),
            Open::Above(tested, bound) => self.binary(BinaryOp::Less, bound, tested).expect("f32 can be compared"),
            Open::Chain(Chain { links, inputs, row }) => {
                self.chains.push(self.steps.len());
                self.emit((chain_loop(&links, row), links.len() / 2), DType::F32, Grain::ELEMENT, &inputs)
            }
        };
        self.values[register] = Open::Closed(value);
        value
    }
}
