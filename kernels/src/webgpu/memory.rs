//! Pooled device buffers, and reading them back.

use super::Gpu;
use crate::pool::{Pool, Pooled};
use crate::{Buffer, Error, Result, ensure, stats};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;
use wgpu::BufferUsages;

pub struct Block {
    pub buffer: wgpu::Buffer,
    /// Never reused, so a cache can name a block without keeping it alive.
    pub id: u64,
    evicted: Rc<RefCell<Vec<wgpu::Buffer>>>,
}

impl Drop for Block {
    fn drop(&mut self) {
        self.evicted.borrow_mut().push(self.buffer.clone());
    }
}

impl Block {
    /// The block behind a buffer, which must hold at least `bytes`.
    pub fn of(buffer: &Buffer, bytes: usize) -> Result<&Self> {
        let block = buffer.downcast_ref::<Pooled<Self>>();
        let block = block.ok_or_else(|| Error::Value("webgpu: the buffer belongs to another back end".to_owned()))?;
        let size = block.buffer.size();
        ensure!(bytes as u64 <= size, Value, "webgpu: {bytes} bytes are wanted of a buffer of {size}");
        Ok(block)
    }
}

pub struct Memory {
    storage: Pool<Block>,
    read_back: Pool<Block>,
    blocks_made: Cell<u64>,
    /// Buffers that the pools have let go. Recorded commands may still use them.
    evicted: Rc<RefCell<Vec<wgpu::Buffer>>>,
}

impl Default for Memory {
    fn default() -> Self {
        // Bind groups are cached by their blocks.
        Self { storage: Pool::ordered(), read_back: Pool::default(), blocks_made: Cell::new(0), evicted: Rc::default() }
    }
}

/// A block that is mapped or about to be. It must be unmapped before it is reused, even if its read is abandoned.
struct Mapping(Pooled<Block>);

impl Drop for Mapping {
    fn drop(&mut self) {
        self.0.buffer.unmap();
    }
}

impl Gpu {
    pub fn allocate(&self, bytes: usize) -> Result<Pooled<Block>> {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        self.take(&self.memory.storage, bytes, usage)
    }

    fn take(&self, pool: &Pool<Block>, bytes: usize, usage: BufferUsages) -> Result<Pooled<Block>> {
        self.faults.check()?;
        let most = self.limits.buffer_bytes;
        ensure!(bytes <= most, OutOfMemory, "webgpu: {bytes} bytes do not fit in a buffer: the most is {most}");
        pool.take(bytes, |size| {
            self.destroy_evicted();
            let size = size.min(most) as u64;
            let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
            let buffer = self.faults.attempt(|| self.device.create_buffer(&descriptor))?;
            self.memory.blocks_made.update(|count| count + 1);
            Ok(Block { buffer, id: self.memory.blocks_made.get(), evicted: Rc::clone(&self.memory.evicted) })
        })
    }

    /// Dropping is not enough: cached bind groups hold buffers, and a browser would wait for its garbage collector.
    fn destroy_evicted(&self) {
        let evicted = self.memory.evicted.take();
        if !evicted.is_empty() {
            let submission = self.submit_with_writes();
            evicted.iter().for_each(wgpu::Buffer::destroy);
            self.wait(submission);
        }
    }

    /// Submits the copy at once, and gives a future for its bytes.
    pub fn start_read(
        self: &Rc<Self>,
        buffer: &Buffer,
        range: Range<usize>,
    ) -> Result<impl Future<Output = Result<Vec<u8>>> + use<>> {
        let source = Block::of(buffer, range.end)?;
        // Copies move whole words.
        let skipped = range.start % 4;
        let size = (skipped + range.len()).next_multiple_of(4);
        let block = self.take(&self.memory.read_back, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        let (start, size) = ((range.start - skipped) as u64, size as u64);
        self.record(|encoder| encoder.copy_buffer_to_buffer(&source.buffer, start, &block.buffer, 0, size));
        let submission = self.submit_with_writes();
        stats::count(|stats| stats.read_backs += 1);

        let (sender, mapped) = futures_channel::oneshot::channel();
        block.buffer.map_async(wgpu::MapMode::Read, ..size, |outcome| _ = sender.send(outcome));
        let (mapping, settled, gpu) = (Mapping(block), self.faults.settle(), Rc::clone(self));
        Ok(async move {
            let failed = |reason: &dyn std::error::Error| {
                gpu.faults.fail(Error::Device(format!("webgpu: cannot read from the device: {reason}")))
            };
            gpu.wait(submission);
            settled.await?;
            mapped.await.map_err(|error| failed(&error))?.map_err(|error| failed(&error))?;
            let view = mapping.0.buffer.get_mapped_range(..size).map_err(|error| failed(&error))?;
            Ok(view[skipped..][..range.len()].to_vec())
        })
    }
}
