//! The pixels under a block of tiles, kept with their channels side by side.

use super::transform::{Square, square};
use crate::cpu::matmul::Real;
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::pack::Transposition;
use crate::cpu::matmul::scratch::Scratch;
use crate::cpu::matmul::split::blocks;
use std::ops::Range;

/// Some images, and some rows and columns of their tiles.
pub type Block = [Range<usize>; 3];

/// The image, row and column of each tile of a block.
pub fn tiles(block: &Block) -> impl FnMut() -> [usize; 3] + use<> {
    let ([_, rows, columns], mut next) = (block.clone(), block.each_ref().map(|range| range.start));
    move || {
        let tile @ [image, row, column] = next;
        next = match (column + 1 < columns.end, row + 1 < rows.end) {
            (true, _) => [image, row, column + 1],
            (false, true) => [image, row + 1, columns.start],
            (false, false) => [image + 1, rows.start, columns.start],
        };
        tile
    }
}

/// A dense batch of images, and the channels of it that matter.
pub struct Planes<T> {
    pub start: *mut T,
    pub all_channels: usize,
    pub channels: Range<usize>,
    pub size: [usize; 2],
    /// How far before the first pixel the first tile starts.
    pub padding: [isize; 2],
}

/// Pixels for tiles of `SIDE` by `SIDE`, which start at every second row and column.
pub struct Pixels<T, const SIDE: usize> {
    planes: Planes<T>,
    /// The images, rows and columns that are held.
    held: [Range<usize>; 3],
    /// Elements from one pixel to the next.
    pitch: usize,
    /// A pixel that stands for all those outside the images, and then the held ones. It starts as zeros.
    outside: *mut T,
    _scratch: Scratch<T>,
}

impl<T: Real, const SIDE: usize> Pixels<T, SIDE> {
    /// Makes room for blocks of at most `shape`.
    pub fn new(machine: &Machine<T>, planes: Planes<T>, shape: [usize; 3]) -> Self {
        let pitch = planes.channels.len().next_multiple_of(machine.kernels.lanes);
        let [rows, columns] = [0, 1].map(|axis| planes.size[axis].min(2 * shape[axis + 1] + SIDE - 2));
        let mut scratch = Scratch::<T>::new((1 + shape[0] * rows * columns) * pitch);
        let outside = scratch.start();
        // SAFETY: the scratch has room for this pixel, and zero bits are the float zero.
        unsafe { outside.write_bytes(0, pitch) };
        Self { planes, held: Default::default(), pitch, outside, _scratch: scratch }
    }

    /// Moves on to the pixels of `block`, without reading them.
    pub fn cover(&mut self, block: &Block) {
        let [rows, columns] = [0, 1].map(|axis| {
            let clipped = |at: usize| at.saturating_add_signed(-self.planes.padding[axis]).min(self.planes.size[axis]);
            clipped(2 * block[axis + 1].start)..clipped(2 * block[axis + 1].end + SIDE - 2)
        });
        self.held = [block[0].clone(), rows, columns];
    }

    #[inline(always)]
    pub fn tile(&self, [image, row, column]: [usize; 3]) -> Square<T, SIDE> {
        let [images, rows, columns] = &self.held;
        // These wrap around before the start, so one comparison finds both edges.
        let top = (2 * row).wrapping_add_signed(-self.planes.padding[0]).wrapping_sub(rows.start);
        let left = (2 * column).wrapping_add_signed(-self.planes.padding[1]).wrapping_sub(columns.start);
        let (height, width) = (rows.end - rows.start, columns.end - columns.start);
        let first = (image - images.start) * height * width + 1;
        let corner = first.wrapping_add(top.wrapping_mul(width)).wrapping_add(left).wrapping_mul(self.pitch);
        square(|down, across| {
            let inside = (top.wrapping_add(down) < height) & (left.wrapping_add(across) < width);
            self.outside.wrapping_add(if inside {
                corner.wrapping_add((down * width + across) * self.pitch)
            } else {
                0
            })
        })
    }

    /// Reads the held pixels with the `gather` kernel, or writes them back with `scatter`.
    ///
    /// # Safety
    /// The block lies within the batch and the shape given to `new`. To scatter, only this thread has these pixels.
    pub unsafe fn exchange(&self, machine: &Machine<T>, kernel: unsafe fn(&Transposition<T>)) {
        let ([images, rows, columns], Planes { all_channels, size: [height, width], .. }) = (&self.held, &self.planes);
        let rows_in_run = if columns.len() == *width { rows.len().max(1) } else { 1 };
        for (index, image) in images.clone().enumerate() {
            for channels in blocks(self.planes.channels.clone(), machine.kernels.lanes) {
                for run in blocks(rows.clone(), rows_in_run) {
                    let first = ((image * all_channels + channels.start) * height + run.start) * width + columns.start;
                    let pixel = 1 + (index * rows.len() + run.start - rows.start) * columns.len();
                    let job = Transposition {
                        runs: std::array::from_fn(|lane| self.planes.start.wrapping_add(first + lane * height * width)),
                        live: (1 << channels.len()) - 1,
                        length: run.len() * columns.len(),
                        vectors: self
                            .outside
                            .wrapping_add(pixel * self.pitch + channels.start - self.planes.channels.start),
                        pitch: self.pitch,
                        repeats: 1,
                        run_step: 0,
                    };
                    // SAFETY: the held pixels lie within the images, and the scratch has room for them.
                    unsafe { kernel(&job) };
                }
            }
        }
    }
}
