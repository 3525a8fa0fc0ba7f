//! Aligned blocks of host memory, and the addresses through which kernels reach them.

use crate::ir::View;
use crate::{Error, Result};
use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::cell::RefCell;
use std::ptr::NonNull;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A cache line, which is also the widest vector.
pub(super) const LINE: usize = 64;

/// Initialised memory that starts on a cache line, and is followed by a spare line for vectors to run into.
pub(super) struct Block {
    allocation: NonNull<u8>,
    layout: Layout,
    /// Bytes that are skipped at the front.
    stagger: usize,
}

/// The allocator starts all large blocks at one offset into a page, where a processor mistakes loads from one for
/// reads of what was just stored to another. So each such block starts a little further in than the last.
fn next_stagger(bytes: usize) -> usize {
    const PAGE: usize = 4096;
    static LINES: AtomicUsize = AtomicUsize::new(0);
    if bytes < 16 * PAGE { 0 } else { LINES.fetch_add(23, Relaxed) % (PAGE / LINE) * LINE }
}

impl Block {
    pub fn new(bytes: usize) -> Result<Self> {
        let stagger = next_stagger(bytes);
        // Aligning by hand lets the allocator hand out untouched zero pages, which it would otherwise clear.
        let layout = Layout::array::<u8>(bytes.saturating_add(stagger + 2 * LINE)).map_err(|_| exhausted(bytes))?;
        // SAFETY: the size is not zero.
        let allocation = NonNull::new(unsafe { alloc_zeroed(layout) }).ok_or_else(|| exhausted(bytes))?;
        #[cfg(target_os = "linux")]
        ask_for_huge_pages(allocation.as_ptr(), layout.size());
        Ok(Self { allocation, layout, stagger })
    }

    pub fn size(&self) -> usize {
        self.layout.size() - self.stagger - 2 * LINE
    }

    pub fn start(&self) -> Address {
        Address(self.allocation.as_ptr().map_addr(|address| address.next_multiple_of(LINE) + self.stagger))
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this layout.
        unsafe { dealloc(self.allocation.as_ptr(), self.layout) }
    }
}

/// Huge pages spare a large array most of its page faults and address translations. A refusal does no harm.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(start: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let covered = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if covered > 0 {
        // SAFETY: the range lies in the allocation, and this advice leaves its contents alone.
        unsafe { libc::madvise(start.add(skipped).cast(), covered, libc::MADV_HUGEPAGE) };
    }
}

/// Working memory that a thread keeps from kernel to kernel.
pub(super) struct Workspace(RefCell<Option<Block>>);

impl Workspace {
    pub const fn new() -> Self {
        Self(RefCell::new(None))
    }

    /// At least `bytes` bytes, which last until the next call.
    pub fn reserve(&self, bytes: usize) -> Result<Address> {
        match &mut *self.0.borrow_mut() {
            Some(block) if block.size() >= bytes => Ok(block.start()),
            held => Ok(held.insert(Block::new(bytes)?).start()),
        }
    }
}

pub(super) fn exhausted(bytes: usize) -> Error {
    Error::OutOfMemory(format!("cpu: cannot allocate {bytes} bytes"))
}

/// Systems that overcommit grant more than their physical memory, and kill the process that then uses it.
pub(super) fn capacity() -> usize {
    static CAPACITY: LazyLock<usize> = LazyLock::new(|| physical_memory().unwrap_or(usize::MAX));
    *CAPACITY
}

pub(super) fn largest_block() -> usize {
    /// Leaves room for the pool to round a size up by an eighth.
    const ADDRESSABLE: usize = isize::MAX as usize / 8 * 7;
    capacity().min(ADDRESSABLE)
}

#[cfg(unix)]
fn physical_memory() -> Option<usize> {
    // SAFETY: `sysconf` has no preconditions.
    let query = |name| usize::try_from(unsafe { libc::sysconf(name) }).ok();
    query(libc::_SC_PHYS_PAGES)?.checked_mul(query(libc::_SC_PAGESIZE)?)
}

#[cfg(not(unix))]
fn physical_memory() -> Option<usize> {
    None
}

/// An untyped pointer that a kernel's threads share. They write to disjoint elements.
#[derive(Clone, Copy)]
pub(super) struct Address(*mut u8);

// SAFETY: an address gives no access by itself. Each unsafe use answers for what other threads do.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

impl Address {
    pub fn of<T>(pointer: *const T) -> Self {
        Self(pointer.cast_mut().cast())
    }

    pub fn get<T>(self) -> *mut T {
        self.0.cast()
    }

    pub fn plus(self, bytes: usize) -> Self {
        Self(self.0.wrapping_add(bytes))
    }

    /// # Safety
    /// `len` elements lie here, and nothing writes to them while the slice lives.
    pub unsafe fn slice<'a, T>(self, len: usize) -> &'a [T] {
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(self.get(), len) }
    }

    /// # Safety
    /// `len` elements lie here, and nothing else touches them while the slice lives.
    pub unsafe fn slice_mut<'a, T>(self, len: usize) -> &'a mut [T] {
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts_mut(self.get(), len) }
    }
}

/// The buffers and arguments of one run.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub slots: &'a [Address],
    pub args: &'a [u64],
}

impl Frame<'_> {
    /// Where a view's element 0 lies.
    pub fn origin(&self, view: &View) -> Address {
        self.slots[view.slot].plus(view.start(self.args) * view.dtype.size())
    }
}
