//! Lends computed buffers to code that runs outside a plan, which spares a copy of each.

use super::node::State;
use super::{Value, queue};
use crate::{Device, Error, Result, runtime};
use gradbook_kernels::cpu::Run;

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
}
