//! Device memory, and the pinned host memory that copies pass through.

use super::{Context, call};
use gradbook_kernels::{Error, Result};
use std::cell::Cell;
use std::ptr::null_mut;
use std::rc::Rc;

const STAGING_BYTES: usize = 32 << 20;

pub struct Block {
    pub context: Rc<Context>,
    pub address: u64,
    pub size: usize,
}

impl Block {
    pub fn new(context: &Rc<Context>, size: usize) -> Result<Self> {
        let (api, mut address) = (context.enter()?, 0);
        // SAFETY: it writes one address.
        match unsafe { call!(api, cuMemAlloc_v2(&mut address, size)) } {
            Err(Error::OutOfMemory(_)) => {
                Err(Error::OutOfMemory(format!("cuda: {} has no room for {size} more bytes", context.name)))
            }
            outcome => outcome.map(|()| Self { context: Rc::clone(context), address, size }),
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: no queued work uses it.
        unsafe { (self.context.idle().cuMemFree_v2)(self.address) };
    }
}

/// Each copy takes the next free bytes. They all become free again whenever the stream has been waited for.
pub struct Staging {
    context: Rc<Context>,
    start: *mut u8,
    used: Cell<usize>,
}

impl Staging {
    pub fn new(context: &Rc<Context>) -> Result<Self> {
        let (api, mut start) = (context.enter()?, null_mut());
        // SAFETY: it writes one pointer.
        unsafe { call!(api, cuMemHostAlloc(&mut start, STAGING_BYTES, 0))? };
        Ok(Self { context: Rc::clone(context), start: start.cast(), used: Cell::new(0) })
    }

    fn finish(&self) -> Result<()> {
        self.context.finish().map(|()| self.used.set(0))
    }

    fn take(&self, bytes: usize) -> Result<*mut u8> {
        if self.used.get() + bytes > STAGING_BYTES {
            self.finish()?;
        }
        Ok(self.start.wrapping_add(self.used.replace((self.used.get() + bytes).next_multiple_of(64))))
    }

    /// Queues a copy to the start of a block, and returns without waiting for it.
    pub fn write(&self, block: &Block, bytes: &[u8]) -> Result<()> {
        assert!(bytes.len() <= block.size);
        let api = self.context.enter()?;
        for (address, piece) in (block.address..).step_by(STAGING_BYTES).zip(bytes.chunks(STAGING_BYTES)) {
            let pinned = self.take(piece.len())?;
            // SAFETY: both have room, and the pinned bytes stay untouched until the stream has been waited for.
            unsafe {
                pinned.copy_from_nonoverlapping(piece.as_ptr(), piece.len());
                call!(api, cuMemcpyHtoDAsync_v2(address, pinned.cast(), piece.len(), self.context.stream))?;
            }
        }
        Ok(())
    }

    /// Waits for all queued work.
    pub fn read(&self, block: &Block, range: std::ops::Range<usize>) -> Result<Vec<u8>> {
        assert!(range.end <= block.size);
        let (api, mut bytes) = (self.context.enter()?, Vec::new());
        let no_room = |_| Error::OutOfMemory(format!("cuda: the host has no room for {} bytes", range.len()));
        bytes.try_reserve_exact(range.len()).map_err(no_room)?;
        for start in range.clone().step_by(STAGING_BYTES) {
            let len = STAGING_BYTES.min(range.end - start);
            let pinned = self.take(len)?;
            // SAFETY: both have room, and the pinned bytes are read once the copy has finished.
            unsafe {
                call!(
                    api,
                    cuMemcpyDtoHAsync_v2(pinned.cast(), block.address + start as u64, len, self.context.stream)
                )?;
                self.finish()?;
                bytes.extend_from_slice(std::slice::from_raw_parts(pinned, len));
            }
        }
        Ok(bytes)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // SAFETY: no queued copy uses it.
        unsafe { (self.context.idle().cuMemFreeHost)(self.start.cast()) };
    }
}
