//! What operators share that compute on the host: they read their operands at once, and upload their results.

use crate::runtime::Processor;
use crate::{DType, Element, Result, Tensor};

impl Tensor {
    /// Whether the elements can be read without waiting for a GPU.
    pub(crate) fn is_on_cpu(&self) -> Result<bool> {
        Ok(Processor::of(self.device)?.supporting([self.dtype()])? == Processor::Cpu)
    }

    /// A result on this tensor's device.
    pub(crate) fn uploaded<T: Element>(&self, elements: &[T], shape: &[usize], dtype: DType) -> Result<Self> {
        let host = Self::from_slice(elements, shape, crate::Device::Host)?.cast(dtype)?;
        super::to_device(&host, self.device)
    }

    /// Runs `work` with `axis` swapped with the last, and swaps its result back.
    pub(crate) fn along_last(&self, axis: usize, work: impl FnOnce(&Self) -> Result<Self>) -> Result<Self> {
        let last = self.rank() - 1;
        work(&self.swap_axes(axis, last)?)?.swap_axes(axis, last)
    }
}
