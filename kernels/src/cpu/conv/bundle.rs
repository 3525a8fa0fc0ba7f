//! Puts a different image in each lane of a vector.
//!
//! A convolution of such a bundle is the scalar algorithm on vectors: no stride, window or channel count leaves lanes
//! idle. When there are too few images to fill the lanes, each is cut into horizontal slabs that count as images.

use super::all_finite;
use super::axis::Axis;
use crate::cpu::matmul::Real;
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::pack::Transposition;
use crate::cpu::matmul::split::{Grid, even_size};
use crate::cpu::matmul::target::MAX_LANES;
use std::ops::Range;

/// The longest side of a patch of the target.
pub const MAX_SIDE: usize = 128;

/// How a batch is dealt into bundles.
pub struct Bundles {
    pub count: usize,
    /// Slabs in each image.
    pub slabs: usize,
    /// Rows from one slab to the next, in the source and in the target.
    pub source_rows: usize,
    pub target_rows: usize,
    batch: usize,
}

impl Bundles {
    /// Slabs meet the edges of their images at different rows, so zeros stand in for what some of them lack.
    /// That is exact only if `factors`, which those zeros multiply, are finite.
    pub fn new<T: Real>(machine: &Machine<T>, batch: usize, vertical: &Axis, factors: &[T]) -> Self {
        let Axis { target, stride, backward, .. } = *vertical;
        let cut = |slabs: usize| {
            let target_rows = target.div_ceil(slabs).next_multiple_of(if backward && slabs > 1 { stride } else { 1 });
            let source_rows = if backward { target_rows / stride } else { target_rows * stride };
            let slabs = target.div_ceil(target_rows);
            Self { count: (batch * slabs).div_ceil(machine.kernels.lanes), slabs, source_rows, target_rows, batch }
        };
        let cost = |plan: &Self| {
            plan.count * (8 * plan.target_rows + vertical.span(plan.target_rows)) * if plan.slabs == 1 { 7 } else { 8 }
        };
        let best = (1..=machine.kernels.lanes).map(cut).min_by_key(cost);
        best.filter(|plan| plan.slabs == 1 || all_finite(factors)).unwrap_or_else(|| cut(1))
    }
}

/// Cuts a target of `extents` into the largest patches that `fit`, and at least `pieces` of them if that can be.
/// Rows stay whole while they can, because they are contiguous.
pub fn patches(extents: [usize; 2], pieces: usize, fit: impl Fn([usize; 2]) -> bool) -> Grid<2> {
    let mut grid = Grid { extents, shape: extents.map(|length| even_size(length, MAX_SIDE)) };
    while (!fit(grid.shape) || grid.count() < pieces) && grid.shape != [1, 1] {
        let [rows, columns] = grid.shape;
        let axis = usize::from(rows == 1 || (rows <= 4 && columns > 4 * rows));
        grid.shape[axis] = even_size(extents[axis], grid.shape[axis] - 1);
    }
    grid
}

/// A dense batch of images.
pub struct Images<T> {
    pub start: *mut T,
    pub channels: usize,
    pub size: [usize; 2],
    /// Rows from one slab to the next.
    pub slab_rows: usize,
}

/// Some rows, columns and channels of a bundle, as vectors in that order. Rows count from the top of each slab.
pub struct Patch<T> {
    pub start: *mut T,
    pub rows: Range<isize>,
    pub columns: Range<isize>,
    pub channels: Range<usize>,
    /// Elements from one position to the next.
    pub pitch: usize,
}

/// The pitch of a patch with so many channels. Large powers of two would crowd into a few sets of the cache.
pub fn pitch(channels: usize, lanes: usize) -> usize {
    (channels + usize::from(channels.is_multiple_of(8))) * lanes
}

pub fn signed(range: &Range<usize>) -> Range<isize> {
    range.start as isize..range.end as isize
}

impl<T: Real> Patch<T> {
    /// Elements from one row to the next.
    pub fn row_pitch(&self) -> usize {
        self.columns.len() * self.pitch
    }

    /// The first channel's vector at a position.
    pub fn at(&self, row: isize, column: isize) -> *mut T {
        let position = (row - self.rows.start) * self.columns.len() as isize + column - self.columns.start;
        self.start.wrapping_offset(position * self.pitch as isize)
    }

    /// Fills the patch from `images`, with zeros for whatever lies outside them.
    ///
    /// # Safety
    /// The images are readable and have these channels, and the patch is writable.
    pub unsafe fn gather(&self, machine: &Machine<T>, images: &Images<T>, bundles: &Bundles, bundle: usize) {
        // SAFETY: the caller's promises. Zero bits are the float zero.
        unsafe {
            if self.columns.start < 0 || self.columns.end > images.size[1] as isize {
                self.start.write_bytes(0, self.rows.len() * self.row_pitch());
            }
            self.exchange(machine.kernels.gather, machine.kernels.lanes, images, bundles, bundle);
        }
    }

    /// Writes the patch to `images`, but for whatever lies outside them.
    ///
    /// # Safety
    /// The patch is readable, and only this thread uses that part of the images.
    pub unsafe fn scatter(&self, machine: &Machine<T>, images: &Images<T>, bundles: &Bundles, bundle: usize) {
        // SAFETY: the caller's promises.
        unsafe { self.exchange(machine.kernels.scatter, machine.kernels.lanes, images, bundles, bundle) }
    }

    unsafe fn exchange(
        &self,
        kernel: unsafe fn(&Transposition<T>),
        lanes: usize,
        images: &Images<T>,
        bundles: &Bundles,
        bundle: usize,
    ) {
        let [height, width] = images.size.map(|length| length as isize);
        let plane = images.size[0] * images.size[1];
        let columns = self.columns.start.max(0)..self.columns.end.min(width);
        if columns.is_empty() {
            return;
        }
        let used = lanes.min(bundles.batch * bundles.slabs - bundle * lanes);
        let (mut image, mut slab) = (bundle * lanes / bundles.slabs, bundle * lanes % bundles.slabs);
        let (mut planes, mut tops) = ([images.start; MAX_LANES], [0; MAX_LANES]);
        for lane in 0..used {
            planes[lane] = images.start.wrapping_add((image * images.channels + self.channels.start) * plane);
            tops[lane] = (slab * images.slab_rows) as isize;
            (image, slab) = if slab + 1 == bundles.slabs { (image + 1, 0) } else { (image, slab + 1) };
        }

        let mut row = self.rows.start;
        while row < self.rows.end {
            // Whole rows make one run, up to where some lane enters or leaves its image.
            let mut end = if self.columns == (0..width) { self.rows.end } else { row + 1 };
            let mut live = 0;
            for (lane, top) in tops[..used].iter().enumerate() {
                if top + row < 0 {
                    end = end.min(-top);
                } else if top + row < height {
                    end = end.min(height - top);
                    live |= 1 << lane;
                }
            }
            let job = Transposition {
                runs: std::array::from_fn(|lane| {
                    planes[lane].wrapping_offset((tops[lane] + row) * width + columns.start)
                }),
                live,
                length: (end - row) as usize * columns.len(),
                vectors: self.at(row, columns.start),
                pitch: self.pitch,
                repeats: self.channels.len(),
                run_step: plane,
                vector_step: lanes,
            };
            // SAFETY: live runs lie within their images, and the vectors within the patch.
            unsafe { kernel(&job) };
            row = end;
        }
    }
}
