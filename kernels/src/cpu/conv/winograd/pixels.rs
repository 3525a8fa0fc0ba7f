//! The pixels under a block of tiles, kept with their channels side by side.

use super::transform::Square;
use crate::cpu::matmul::Real;
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::pack::Transposition;
use crate::cpu::matmul::scratch::Scratch;
use crate::cpu::matmul::split::blocks;
use std::ops::Range;

/// Some images, and some rows and columns of the target. It is cut into tiles from its corner, and may overhang.
pub type Block = [Range<usize>; 3];

/// Where in a block each of its tiles starts.
pub fn tiles(block: &Block, tile: usize) -> impl Iterator<Item = [usize; 3]> + use<> {
    let [images, rows, columns] = block.each_ref().map(Range::len);
    std::iter::successors(Some([0; 3]), move |&[image, row, column]| {
        if column + tile < columns {
            Some([image, row, column + tile])
        } else if row + tile < rows {
            Some([image, row + tile, 0])
        } else {
            (image + 1 < images).then_some([image + 1, 0, 0])
        }
    })
}

pub fn tile_count(block: &Block, tile: usize) -> usize {
    block[0].len() * block[1].len().div_ceil(tile) * block[2].len().div_ceil(tile)
}

/// A dense batch of images, and the channels of it that matter.
#[derive(Clone)]
pub struct Planes<T> {
    pub start: *mut T,
    pub all_channels: usize,
    pub channels: Range<usize>,
    pub size: [usize; 2],
    /// How far before the target's first pixel its window starts here, and how many more pixels than one it spans.
    pub padding: [isize; 2],
    pub margin: usize,
}

pub struct Pixels<T> {
    planes: Planes<T>,
    /// Elements from one image, row and column to the next.
    steps: [usize; 3],
    start: *mut T,
    _scratch: Scratch<T>,
}

impl<T: Real> Pixels<T> {
    /// Makes room for blocks of at most `shape`.
    pub fn new(machine: &Machine<T>, planes: Planes<T>, [images, rows, columns]: [usize; 3]) -> Self {
        let pitch = planes.channels.len().next_multiple_of(machine.kernels.lanes);
        let row = staggered::<T>((columns + planes.margin) * pitch);
        let steps = [(rows + planes.margin) * row, row, pitch];
        let mut scratch = Scratch::<T>::new(images * steps[0]);
        Self { planes, steps, start: scratch.start(), _scratch: scratch }
    }

    #[inline(always)]
    pub fn square(&self, [image, row, column]: [usize; 3]) -> Square<T> {
        let [next, down, across] = self.steps;
        let start = self.start.wrapping_add(image * next + row * down + column * across);
        Square { start, down: down as isize, across: across as isize }
    }

    /// Along each axis: how many pixels a block spans, which of them lie in the image, and where the first of those is.
    fn spans(&self, block: &Block) -> [(usize, Range<usize>, usize); 2] {
        [0, 1].map(|axis| {
            let length = block[axis + 1].len() + self.planes.margin;
            let first = block[axis + 1].start as isize - self.planes.padding[axis];
            let held = |at: usize| (at as isize - first).clamp(0, length as isize) as usize;
            (length, held(0)..held(self.planes.size[axis]), first.max(0) as usize)
        })
    }

    /// Reads a block's pixels, with zeros for those outside the images.
    ///
    /// # Safety
    /// The block lies within the batch and the shape given to `new`.
    pub unsafe fn gather(&self, machine: &Machine<T>, block: &Block) {
        let [(height, rows, _), (width, columns, _)] = self.spans(block);
        for image in 0..block[0].len() {
            for row in 0..height {
                let inside = if rows.contains(&row) { columns.clone() } else { 0..0 };
                for outside in [0..inside.start, inside.end..width].into_iter().filter(|run| !run.is_empty()) {
                    let start = self.square([image, row, outside.start]).start;
                    // SAFETY: the scratch holds these pixels, and zero bits are the float zero.
                    unsafe { start.write_bytes(0, outside.len() * self.steps[2]) };
                }
            }
        }
        // SAFETY: the caller's promise.
        unsafe { self.exchange(machine.kernels.gather, machine.kernels.lanes, block) }
    }

    /// Writes those of a block's pixels that lie in the images.
    ///
    /// # Safety
    /// As for [`Self::gather`], and only this thread has these pixels.
    pub unsafe fn scatter(&self, machine: &Machine<T>, block: &Block) {
        // SAFETY: the caller's promise.
        unsafe { self.exchange(machine.kernels.scatter, machine.kernels.lanes, block) }
    }

    unsafe fn exchange(&self, kernel: unsafe fn(&Transposition<T>), lanes: usize, block: &Block) {
        let Planes { start, all_channels, size: [height, width], .. } = self.planes;
        let [(_, rows, top), (_, columns, left)] = self.spans(block);
        for (index, image) in block[0].clone().enumerate() {
            for channels in blocks(self.planes.channels.clone(), lanes) {
                let first = ((image * all_channels + channels.start) * height + top) * width + left;
                let corner = self.square([index, rows.start, columns.start]).start;
                let job = Transposition {
                    runs: std::array::from_fn(|lane| start.wrapping_add(first + lane * height * width)),
                    live: (1 << channels.len()) - 1,
                    length: columns.len(),
                    vectors: corner.wrapping_add(channels.start - self.planes.channels.start),
                    pitch: self.steps[2],
                    repeats: rows.len(),
                    run_step: width,
                    vector_step: self.steps[1],
                };
                // SAFETY: these pixels lie within the images, and the scratch has room for them.
                unsafe { kernel(&job) };
            }
        }
    }
}

/// At least so many elements, as an odd number of cache lines, so that steps of this size spread over a cache's sets.
pub fn staggered<T>(elements: usize) -> usize {
    ((elements * size_of::<T>()).div_ceil(64) | 1) * 64 / size_of::<T>()
}
