//! The WebGPU back end, the same code natively and in a browser. `shader` prints WGSL, and the rest runs it.

mod adapter;
mod executable;
mod faults;
mod memory;
mod pipelines;
mod queue;
mod shader;

use crate::ir::Program;
use crate::{Backend, Buffer, DType, Executable, Limits, Pending, Result};
use executable::Compiled;
use faults::Faults;
use memory::Memory;
use pipelines::Pipelines;
use queue::Queue;
use std::ops::Range;
use std::rc::Rc;

pub struct WebGpu(Rc<Gpu>);

/// What the back end shares with its executables and pending reads.
struct Gpu {
    device: wgpu::Device,
    description: String,
    is_software: bool,
    limits: Limits,
    faults: Faults,
    queue: Queue,
    memory: Memory,
    pipelines: Pipelines,
}

impl WebGpu {
    /// Opens the most powerful adapter. One that runs on the CPU is refused unless `allow_software` is set.
    pub async fn request(allow_software: bool) -> Result<Self> {
        Ok(Self::of(adapter::open(allow_software).await?))
    }

    /// Opens any adapter, and gives it the shaders that a real GPU gets, so that those can be tested without one.
    pub async fn request_as_hardware() -> Result<Self> {
        let (device, queue, description, _) = adapter::open(true).await?;
        Ok(Self::of((device, queue, description, false)))
    }

    fn of((device, queue, description, is_software): (wgpu::Device, wgpu::Queue, String, bool)) -> Self {
        Self(Rc::new(Gpu {
            description,
            is_software,
            limits: adapter::planner_limits(&device.limits()),
            faults: Faults::watch(&device),
            queue: Queue::new(queue),
            memory: Memory::default(),
            pipelines: Pipelines::default(),
            device,
        }))
    }
}

impl Backend for WebGpu {
    fn name(&self) -> &'static str {
        "webgpu"
    }

    fn description(&self) -> String {
        self.0.description.clone()
    }

    fn limits(&self) -> Limits {
        self.0.limits
    }

    fn supports(&self, dtype: DType) -> bool {
        dtype != DType::F64 && !dtype.is_rare()
    }

    fn allocate(&self, bytes: usize) -> Result<Buffer> {
        Ok(Box::new(self.0.allocate(bytes)?))
    }

    fn upload(&self, bytes: &[u8]) -> Result<Buffer> {
        let block = self.0.allocate(bytes.len())?;
        self.0.write(&block.buffer, bytes);
        Ok(Box::new(block))
    }

    fn read(&self, buffer: &Buffer, range: Range<usize>) -> Pending<Vec<u8>> {
        let reading = self.0.start_read(buffer, range);
        Box::pin(async { reading?.await })
    }

    fn compile(&self, program: Program) -> Result<Box<dyn Executable>> {
        Ok(Box::new(Compiled::new(&self.0, program)?))
    }

    fn submit(&self) {
        self.0.submit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_device_is_an_error() {
        let gpu =
            pollster::block_on(WebGpu::request(true)).expect("this test needs an adapter, such as Mesa's llvmpipe");
        let buffer = gpu.upload(&[1]).unwrap();
        gpu.0.device.destroy();
        assert!(matches!(pollster::block_on(gpu.read(&buffer, 0..1)), Err(crate::Error::Device(_))));
        assert!(matches!(gpu.allocate(1), Err(crate::Error::Device(_))));
    }
}
