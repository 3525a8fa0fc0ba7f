//! Lends computed buffers to code that runs outside a plan, which spares a copy of each.

use super::node::State;
use super::{Value, queue};
use crate::runtime::Processor;
use crate::{Device, Error, Result, Scalar, runtime};
use gradbook_kernels::cpu::{self, Run};
use std::rc::Rc;

impl Value {
    /// Computes the values, none of which is empty, and calls `work` on where their elements lie on the host.
    pub fn lend<const N: usize, T>(values: [&Self; N], work: impl FnOnce([Run; N]) -> Result<T>) -> Result<T> {
        let laid_out = |value: &Self| value.on_device(Device::Host)?.stored(Device::Host)?.contiguous();
        let values = values.into_iter().map(laid_out).collect::<Result<Vec<_>>>()?;
        if values.iter().any(|value| value.node.is_pending()) {
            runtime::wait(queue::flush())?;
        }
        let states: Vec<_> = values.iter().map(|value| value.node.state.borrow()).collect();
        let runs = states.iter().zip(&values).map(|(state, Self { layout, .. })| match &**state {
            State::Ready(buffer) => Ok((buffer, layout.offset..layout.offset + layout.len())),
            State::Failed(error) => Err(error.clone()),
            _ => Err(Error::Device("this array was lost before it was computed".into())),
        });
        let runs = runs.collect::<Result<Vec<_>>>()?;
        work(std::array::from_fn(|position| runs[position].clone()))
    }

    /// Where an element's bytes start, if this is contiguous and on the CPU.
    fn byte_of(&self, position: usize) -> Option<usize> {
        (self.node.processor == Processor::Cpu && self.layout.is_contiguous())
            .then(|| (self.layout.offset + position) * self.dtype().size())
    }

    /// The element at a position, if it has been computed on the CPU.
    pub fn peek(&self, position: usize) -> Option<Scalar> {
        let (start, State::Ready(buffer)) = (self.byte_of(position)?, &*self.node.state.borrow()) else { return None };
        let mut bits = [0; 8];
        bits[..self.dtype().size()].copy_from_slice(cpu::elements((buffer, start..start + self.dtype().size())).ok()?);
        Some(Scalar::from_bits(u64::from_le_bytes(bits), self.dtype()))
    }

    /// Changes an element in place, if it has been computed on the CPU and no other value would see the change.
    pub fn poke(&self, position: usize, element: Scalar) -> bool {
        let bytes = &element.to_bits(self.dtype()).to_le_bytes()[..self.dtype().size()];
        match (self.byte_of(position), &mut *self.node.state.borrow_mut()) {
            (Some(start), State::Ready(buffer)) if Rc::strong_count(&self.node) == 1 => {
                cpu::overwrite(buffer, start, bytes).is_ok()
            }
            _ => false,
        }
    }
}
