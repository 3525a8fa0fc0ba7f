//! The forward pass and the input gradient, which both sum source images times weights into target images.
//!
//! Positions that have the same taps are computed together, so no work is spent on padding or between strides.

use super::axis::{Axis, Taps};
use super::bundle::{Bundles, Images, MAX_SIDE, Patch, patches, pitch, signed};
use super::multiply_adds;
use crate::cpu::matmul::Real;
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::microkernel::{Loop, Repeat, Tile};
use crate::cpu::matmul::scratch::Scratch;
use crate::cpu::matmul::split::{Finished, Progress, Terms, blocks, even_size, pieces_for, share};
use crate::cpu::threads;
use crate::ir::ConvGeometry;
use smallvec::SmallVec;
use std::ops::Range;

/// The coordinates along one side of a patch, sorted so that those with the same taps are neighbours.
struct Side {
    targets: Range<usize>,
    sources: Range<isize>,
    coordinates: SmallVec<[(isize, Taps); MAX_SIDE]>,
}

impl Side {
    fn new(axis: &Axis, targets: Range<usize>, valid: Range<isize>) -> Self {
        let mut coordinates: SmallVec<_> = targets.clone().map(|at| (at as isize, axis.taps(at, &valid))).collect();
        coordinates.sort_unstable_by_key(|&(at, taps): &(isize, Taps)| (taps.first, taps.count, at));
        let step = axis.steps().1;
        let ends = coordinates
            .iter()
            .filter(|(_, taps)| taps.count > 0)
            .flat_map(|(_, taps)| [taps.source, taps.source + (taps.count as isize - 1) * step]);
        let sources = ends.clone().min().unwrap_or(0)..ends.max().map_or(0, |last| last + 1);
        Self { targets, sources, coordinates }
    }

    fn classes(&self) -> impl Iterator<Item = &[(isize, Taps)]> {
        self.coordinates.chunk_by(|(_, left), (_, right)| (left.first, left.count) == (right.first, right.count))
    }
}

struct Pass<'a, T: Real> {
    machine: &'a Machine<T>,
    axes: [Axis; 2],
    bundles: Bundles,
    source: Images<T>,
    target: Images<T>,
    /// Channels in each group.
    source_channels: usize,
    target_channels: usize,
    /// How many source channels are gathered at a time.
    depth: usize,
    /// How many target channels a tile has.
    height: usize,
    /// `[group, block of target channels, tap, source channel, height]`.
    weights: *mut T,
}

// SAFETY: threads only read the source, and write disjoint parts of the weights and then of the target.
unsafe impl<T: Real> Sync for Pass<'_, T> {}

/// Computes `y` from `x`, or if `backward`, `dx` from `dy`.
///
/// # Safety
/// No size is zero, the slices have the lengths that `g` gives, and `out` has room for the result.
pub unsafe fn run<T: Real>(
    machine: &Machine<T>,
    g: &ConvGeometry,
    backward: bool,
    source: &[T],
    w: &[T],
    out: *mut T,
    finished: Finished,
) {
    let (kernels, axes) = (machine.kernels, Axis::both(g, backward));
    let [from, to] = if backward { [g.out_channels, g.in_channels] } else { [g.in_channels, g.out_channels] };
    let (source_channels, target_channels) = (from / g.groups, to / g.groups);
    let bundles = Bundles::new(machine, g.batch, &axes[0], w);
    let image = to * axes[0].target * axes[1].target;
    let threads = machine.threads_for(machine.cycles(multiply_adds(g), (source.len() + g.batch * image) as f64));

    let valid =
        [-(((bundles.slabs - 1) * bundles.source_rows) as isize)..axes[0].source as isize, 0..axes[1].source as isize];
    let sources =
        |shape: [usize; 2]| axes[0].span(shape[0]).min(valid[0].len()) * axes[1].span(shape[1]).min(valid[1].len());
    let depth = even_size(source_channels, (machine.cache / kernels.lanes / sources([4, 16])).min(64));
    let [source_pitch, target_pitch] = [depth, target_channels].map(|channels| pitch(channels, kernels.lanes));
    let pieces = pieces_for(bundles.count * g.groups, threads);
    let grid = patches([bundles.target_rows, axes[1].target], pieces, |shape| {
        sources(shape) * source_pitch <= machine.cache && shape[0] * shape[1] * target_pitch <= 2 * machine.cache
    });

    let height = even_size(target_channels, kernels.scattered_rows[1].max(1));
    let weight_blocks = g.groups * target_channels.div_ceil(height);
    let mut weights = Scratch::new(weight_blocks * g.window[0] * g.window[1] * source_channels * height);
    let pass = Pass {
        machine,
        axes,
        source: Images {
            start: source.as_ptr().cast_mut(),
            channels: from,
            size: axes.map(|axis| axis.source),
            slab_rows: bundles.source_rows,
        },
        target: Images { start: out, channels: to, size: axes.map(|axis| axis.target), slab_rows: bundles.target_rows },
        bundles,
        source_channels,
        target_channels,
        depth,
        height,
        weights: weights.start(),
    };
    let packers = machine.threads_for(w.len() as f64);
    threads::for_each(packers, |task| {
        // SAFETY: each block has its own part of the scratch.
        share(weight_blocks, 1, packers, task).for_each(|block| unsafe { pass.pack_weights(w, block) })
    });

    // A thread that computes whole images can run their epilogue at once.
    let (pass, patches) = (&pass, grid.count());
    let whole_images = pass.bundles.slabs == 1 && pieces_for(pass.bundles.count, threads) == 1;
    let tasks = if whole_images { pass.bundles.count } else { threads };
    threads::for_each(tasks, |task| {
        let source_room = sources(grid.shape) * source_pitch;
        let mut scratch = Scratch::<T>::new(source_room + grid.shape[0] * grid.shape[1] * target_pitch);
        let start = scratch.start();
        let mut jobs = share(pass.bundles.count * patches * g.groups, 1, tasks, task);
        while !jobs.is_empty() {
            let (place, first_group) = (jobs.start / g.groups, jobs.start % g.groups);
            let groups = first_group..g.groups.min(first_group + jobs.len());
            jobs.start += groups.len();
            let (bundle, targets) = (place / patches, grid.block(place % patches));
            let sides = [0, 1].map(|axis| Side::new(&axes[axis], targets[axis].clone(), valid[axis].clone()));
            for group in groups {
                // SAFETY: the scratch holds both patches, and no other job has this part of the target.
                unsafe { pass.compute_patch(bundle, group, &sides, start, start.add(source_room)) };
            }
        }
        if whole_images {
            let mut progress = Progress::new(finished);
            for index in task * kernels.lanes..g.batch.min((task + 1) * kernels.lanes) {
                progress.advance(index * image..(index + 1) * image);
            }
            progress.flush();
        }
    });
    if !whole_images {
        // SAFETY: the patches have covered the result.
        unsafe { Terms::new(out, g.batch * image, 1).finish(machine, finished) };
    }
}

impl<T: Real> Pass<'_, T> {
    fn taps(&self) -> usize {
        self.axes[0].window * self.axes[1].window
    }

    fn weight_block(&self, block: usize) -> *mut T {
        self.weights.wrapping_add(block * self.taps() * self.source_channels * self.height)
    }

    unsafe fn pack_weights(&self, w: &[T], block: usize) {
        let Self { source_channels, target_channels, height, .. } = *self;
        let (taps, per_group) = (self.taps(), target_channels.div_ceil(height));
        let (group, first) = (block / per_group, block % per_group * height);
        let [source_step, target_step] =
            if self.axes[0].backward { [target_channels, 1] } else { [1, source_channels] };
        let to = self.weight_block(block);
        for channel in 0..source_channels {
            for row in 0..height.min(target_channels - first) {
                let window =
                    group * source_channels * target_channels + channel * source_step + (first + row) * target_step;
                for (tap, &weight) in w[window * taps..][..taps].iter().enumerate() {
                    // SAFETY: this lies in the block, which only this thread has.
                    unsafe { to.add((tap * source_channels + channel) * height + row).write(weight) };
                }
            }
        }
    }

    unsafe fn compute_patch(&self, bundle: usize, group: usize, sides: &[Side; 2], source: *mut T, target: *mut T) {
        let lanes = self.machine.kernels.lanes;
        let target = Patch {
            start: target,
            rows: signed(&sides[0].targets),
            columns: signed(&sides[1].targets),
            channels: group * self.target_channels..(group + 1) * self.target_channels,
            pitch: pitch(self.target_channels, lanes),
        };
        // SAFETY: the caller has made room for both patches, and the source patch covers all the sides' taps.
        unsafe {
            for channels in blocks(group * self.source_channels..(group + 1) * self.source_channels, self.depth) {
                let (rows, columns) = (sides[0].sources.clone(), sides[1].sources.clone());
                let source = Patch { start: source, rows, columns, channels, pitch: pitch(self.depth, lanes) };
                source.gather(self.machine, &self.source, &self.bundles, bundle);
                for rows in sides[0].classes() {
                    for columns in sides[1].classes() {
                        self.compute_class(group, [rows, columns], &source, &target);
                    }
                }
            }
            target.scatter(self.machine, &self.target, &self.bundles, bundle);
        }
    }

    /// Adds the source patch's channels into the target positions that have these rows and columns.
    unsafe fn compute_class(&self, group: usize, class: [&[(isize, Taps)]; 2], source: &Patch<T>, target: &Patch<T>) {
        let (kernels, [rows, columns]) = (self.machine.kernels, class);
        let (down, across) = (rows[0].1, columns[0].1);
        let first_channel = source.channels.start - group * self.source_channels;
        let tap_pitch = self.source_channels * self.height;
        let along = |axis: &Axis, taps: Taps, tap_pitch: usize, source_pitch: usize| {
            let (tap_step, source_step) = axis.steps();
            Loop { count: taps.count, a: (tap_step * tap_pitch) as isize, b: source_step * source_pitch as isize }
        };
        let loops = merged([
            along(&self.axes[0], down, self.axes[1].window * tap_pitch, source.row_pitch()),
            along(&self.axes[1], across, tap_pitch, source.pitch),
            Loop { count: source.channels.len(), a: self.height as isize, b: kernels.lanes as isize },
        ]);
        let first_weight = (down.first * self.axes[1].window + across.first) * tap_pitch + first_channel * self.height;
        let weights = self.weight_block(group * self.target_channels.div_ceil(self.height)).wrapping_add(first_weight);
        let block_pitch = self.taps() * tap_pitch;

        let mut job = Tile {
            a: weights,
            a_stride: 1,
            b: [source.start; 4],
            loops,
            out: [target.start; 4],
            out_stride: kernels.lanes,
            last_lanes: kernels.lanes,
            accumulate: first_channel > 0,
            repeat: Repeat::ONCE,
        };
        let count = rows.len() * columns.len();
        let (mut row, mut column) = (0, 0);
        for positions in blocks(0..count, even_size(count, kernels.scattered_vectors(self.height))) {
            for vector in 0..positions.len() {
                let ((y, down), (x, across)) = (rows[row], columns[column]);
                job.b[vector] = source.at(down.source, across.source);
                job.out[vector] = target.at(y, x);
                (row, column) = if column + 1 == columns.len() { (row + 1, 0) } else { (row, column + 1) };
            }
            job.a = weights;
            for channels in blocks(0..self.target_channels, self.height) {
                // SAFETY: these taps of these positions lie in the source patch, and the channels in the target's.
                unsafe { kernels.scattered_tile(channels.len(), positions.len())(&job) };
                job.a = job.a.wrapping_add(block_pitch);
                job.out
                    .iter_mut()
                    .take(positions.len())
                    .for_each(|out| *out = out.wrapping_add(self.height * kernels.lanes));
            }
        }
    }
}

/// The same sum with as long an innermost loop as its steps allow.
fn merged(mut loops: [Loop; 3]) -> [Loop; 3] {
    for _ in 0..2 {
        let [outer, middle, inner] = loops;
        let turns = inner.count as isize;
        if inner.count == 1 {
            loops = [Loop::ONCE, outer, middle];
        } else if middle.count == 1 || (middle.a, middle.b) == (turns * inner.a, turns * inner.b) {
            loops = [Loop::ONCE, outer, Loop { count: middle.count * inner.count, ..inner }];
        }
    }
    loops
}
