//! Lets code outside a program reach the elements of a buffer where they lie.

use super::lent;
use crate::{Buffer, Element, Result};
use std::ops::Range;

/// Some of a buffer's elements.
pub type Run<'a> = (&'a Buffer, Range<usize>);

/// The elements, once they have been computed.
pub fn elements<'a, T: Element>((buffer, range): Run<'a>) -> Result<&'a [T]> {
    let start = lent(buffer, range.end.saturating_mul(size_of::<T>()))?.ready().start();
    // SAFETY: the block is large enough, aligned and ready, and no run begins while the caller holds the slice.
    Ok(&unsafe { start.slice(range.end) }[range])
}

/// Writes bytes, once earlier runs have finished with the buffer.
pub fn overwrite(buffer: &mut Buffer, start: usize, bytes: &[u8]) -> Result<()> {
    let block = lent(buffer, start.saturating_add(bytes.len()))?.idle();
    // SAFETY: the block is large enough, no run uses it, and nothing else borrows the buffer.
    unsafe { block.start().plus(start).get::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    Ok(())
}
