//! The weight gradient: for each weight, a long sum over images and positions.
//!
//! With enough output channels to fill vectors, it is a matrix product that reads `x` in place. With fewer, the lanes
//! hold different images and each weight is a dot product. Wide 3x3 layers use Winograd's method.

use super::axis::Axis;
use super::bundle::{Bundles, Images, Patch, patches, pitch, signed};
use super::{multiply_adds, winograd};
use crate::cpu::matmul::Real;
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::microkernel::{Dots, Loop, Repeat, Tile};
use crate::cpu::matmul::pack::{Matrix, Transposition, pack};
use crate::cpu::matmul::scratch::Scratch;
use crate::cpu::matmul::split::{Finished, Grid, Terms, blocks, even_size, pieces_for, share};
use crate::cpu::threads;
use crate::ir::ConvGeometry;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

struct Gradient<'a, T: Real> {
    machine: &'a Machine<T>,
    g: &'a ConvGeometry,
    axes: [Axis; 2],
    dy: &'a [T],
    x: &'a [T],
}

/// One task: a share of the sum, for the weights between some channels of one group.
pub struct Slice<T> {
    /// Channels of `dy` and of `x`.
    pub outputs: Range<usize>,
    pub inputs: Range<usize>,
    /// This is share `term` of `terms`.
    pub term: usize,
    pub terms: usize,
    /// The first weight, and the distance from one output channel to the next.
    out: *mut T,
    out_stride: usize,
}

impl<T: Real> Slice<T> {
    /// Writes the slice from `sums`, which has a row for each of an output channel's `weights`.
    ///
    /// # Safety
    /// The rows start `pitch` elements apart, and hold the slice's output channels in whole vectors.
    pub unsafe fn write_transposed(&self, machine: &Machine<T>, sums: *mut T, weights: usize, pitch: usize) {
        for outputs in blocks(0..self.outputs.len(), machine.kernels.lanes) {
            let job = Transposition {
                runs: std::array::from_fn(|lane| self.out.wrapping_add((outputs.start + lane) * self.out_stride)),
                live: (1 << outputs.len()) - 1,
                length: weights,
                vectors: sums.wrapping_add(outputs.start),
                pitch,
                repeats: 1,
                run_step: 0,
                vector_step: 0,
            };
            // SAFETY: the live runs are the slice's weights.
            unsafe { (machine.kernels.scatter)(&job) };
        }
    }
}

/// # Safety
/// No size is zero, the slices have the lengths that `g` gives, and `out` has room for the result.
pub unsafe fn run<T: Real>(machine: &Machine<T>, g: &ConvGeometry, dy: &[T], x: &[T], out: *mut T, finished: Finished) {
    let gradient = Gradient { machine, g, axes: Axis::both(g, false), dy, x };
    let (kernels, taps) = (machine.kernels, g.window[0] * g.window[1]);
    let (outputs, inputs) = (g.out_channels / g.groups, g.in_channels / g.groups);
    let width = kernels.panel_width(outputs);
    let vectors = width / kernels.lanes;
    let fitting = |outputs: usize, sums_a_pair: usize| [outputs, machine.cache * 5 / 8 / (outputs * sums_a_pair)];
    let lanes_used = outputs as f64 / outputs.next_multiple_of(kernels.lanes) as f64;
    // A tile needs about a dozen sums in flight to keep the multipliers busy.
    let busy =
        (inputs.min(kernels.tile_rows[vectors - 1]) * vectors) as f64 / (2 * kernels.tile_rows[1]).min(12) as f64;

    // SAFETY: the caller's promises. Each slice is used by one thread, and has the shape that its method needs.
    unsafe {
        if let Some(scheme) = winograd::choose(machine, g) {
            let finite = AtomicBool::new(true);
            let sums = gradient.sums(fitting(width.max(outputs.min(32)), scheme.factors()), out, &|slice| {
                finite.fetch_and(winograd::weight_gradient(machine, &scheme, g, [dy, x], slice), Relaxed);
            });
            if finite.into_inner() {
                return sums.finish(machine, finished);
            }
        }
        let sums = if lanes_used * busy.min(1.0) >= 0.7 {
            gradient.sums(fitting(width, taps), out, &|slice| gradient.by_tiles(slice))
        } else {
            let bundles = Bundles::new(machine, g.batch, &gradient.axes[0], x);
            gradient.sums([even_size(outputs, 48), 16], out, &|slice| gradient.by_dots(&bundles, slice))
        };
        sums.finish(machine, finished);
    }
}

impl<T: Real> Gradient<'_, T> {
    /// Has `method` write every slice of every term, each with at most so many output and input channels.
    fn sums(
        &self,
        [most_outputs, most_inputs]: [usize; 2],
        out: *mut T,
        method: &(dyn Fn(&Slice<T>) + Sync),
    ) -> Terms<T> {
        let Self { machine, g, .. } = *self;
        let (outputs, inputs, taps) = (g.out_channels / g.groups, g.in_channels / g.groups, g.window[0] * g.window[1]);
        let grid =
            Grid { extents: [g.groups, outputs, inputs], shape: [1, most_outputs, even_size(inputs, most_inputs)] };
        let slices = grid.count();
        let threads = machine.threads_for(machine.cycles(multiply_adds(g), (self.x.len() + self.dy.len()) as f64));
        let terms = pieces_for(slices, threads);
        let sums = Terms::new(out, g.out_channels * inputs * taps, terms);
        threads::for_each(threads, |task| {
            for job in share(slices * terms, 1, threads, task) {
                let (term, [group, own_outputs, own_inputs]) = (job / slices, grid.block(job % slices));
                let [output, input] =
                    [group.start * outputs + own_outputs.start, group.start * inputs + own_inputs.start];
                method(&Slice {
                    outputs: output..output + own_outputs.len(),
                    inputs: input..input + own_inputs.len(),
                    term,
                    terms,
                    out: sums.term(term).wrapping_add((output * inputs + own_inputs.start) * taps),
                    out_stride: inputs * taps,
                });
            }
        });
        sums
    }

    unsafe fn by_dots(&self, bundles: &Bundles, slice: &Slice<T>) {
        let Self { machine, g, axes, .. } = *self;
        let (kernels, lanes) = (machine.kernels, machine.kernels.lanes);
        let images = |values: &[T], channels, size, slab_rows| Images {
            start: values.as_ptr().cast_mut(),
            channels,
            size,
            slab_rows,
        };
        let x_images = images(self.x, g.in_channels, g.input, bundles.source_rows);
        let dy_images = images(self.dy, g.out_channels, axes.map(|axis| axis.target), bundles.target_rows);

        let size = [bundles.target_rows, axes[1].target];
        let [x_pitch, dy_pitch] = [slice.inputs.len(), slice.outputs.len()].map(|channels| pitch(channels, lanes));
        let room = |[rows, columns]: [usize; 2]| {
            [axes[0].span(rows) * axes[1].span(columns) * x_pitch, rows * columns * dy_pitch]
        };
        let fit = |shape| room(shape).iter().sum::<usize>() <= machine.cache;
        let grid = patches(size, slice.terms.div_ceil(bundles.count), fit);
        let ([x_room, dy_room], patches) = (room(grid.shape), grid.count());
        let mut scratch = Scratch::<T>::new(x_room + dy_room);
        let start = scratch.start();

        let weights = slice.inputs.len() * g.window[0] * g.window[1];
        let [height, width] =
            [even_size(slice.outputs.len(), kernels.dots_shape[0]), even_size(weights, kernels.dots_shape[1])];
        for output in 0..slice.outputs.len() {
            // SAFETY: these weights are the slice's, and zero bits are the float zero.
            unsafe { slice.out.add(output * slice.out_stride).write_bytes(0, weights) };
        }
        for place in share(bundles.count * patches, 1, slice.terms, slice.term) {
            let (bundle, targets) = (place / patches, grid.block(place % patches));
            let [rows, columns] = [0, 1].map(|axis| {
                let first = (targets[axis].start * g.stride[axis]) as isize - g.padding[axis] as isize;
                first..first + axes[axis].span(targets[axis].len()) as isize
            });
            let x = Patch { start, rows, columns, channels: slice.inputs.clone(), pitch: x_pitch };
            let [rows, columns] = targets.each_ref().map(signed);
            let dy = Patch {
                start: start.wrapping_add(x_room),
                rows,
                columns,
                channels: slice.outputs.clone(),
                pitch: dy_pitch,
            };
            // SAFETY: the scratch has room for both patches.
            unsafe {
                x.gather(machine, &x_images, bundles, bundle);
                dy.gather(machine, &dy_images, bundles, bundle);
            }
            let mut job = Dots {
                a: dy.start,
                a_stride: lanes as isize,
                b: [x.start; 4],
                loops: [
                    Loop {
                        count: dy.rows.len(),
                        a: dy.row_pitch() as isize,
                        b: (g.stride[0] * x.row_pitch()) as isize,
                    },
                    Loop { count: dy.columns.len(), a: dy_pitch as isize, b: (g.stride[1] * x_pitch) as isize },
                ],
                tail: 0,
                out: slice.out,
                out_stride: slice.out_stride,
                accumulate: true,
            };
            for outputs in blocks(0..slice.outputs.len(), height) {
                job.a = dy.start.wrapping_add(outputs.start * lanes);
                let (mut channel, mut row, mut column) = (0, 0, 0);
                for weights in blocks(0..weights, width) {
                    for b in &mut job.b[..weights.len()] {
                        let tap = row * g.dilation[0] * x.row_pitch() + column * g.dilation[1] * x_pitch;
                        *b = x.start.wrapping_add(tap + channel * lanes);
                        (row, column) = if column + 1 == g.window[1] { (row + 1, 0) } else { (row, column + 1) };
                        (channel, row) = if row == g.window[0] { (channel + 1, 0) } else { (channel, row) };
                    }
                    job.out = slice.out.wrapping_add(outputs.start * slice.out_stride + weights.start);
                    // SAFETY: the patch of `x` spans every tap of every position of the patch of `dy`.
                    unsafe { kernels.dots(outputs.len(), weights.len())(&job) };
                }
            }
        }
    }

    unsafe fn by_tiles(&self, slice: &Slice<T>) {
        let Self { machine, g, axes, .. } = *self;
        let (kernels, lanes, taps) = (machine.kernels, machine.kernels.lanes, g.window[0] * g.window[1]);
        let vectors = slice.outputs.len().div_ceil(lanes);
        let (width, height) = (vectors * lanes, even_size(slice.inputs.len(), kernels.tile_rows[vectors - 1]));
        let size = axes.map(|axis| axis.target);
        let (x_plane, dy_plane) = (g.input[0] * g.input[1], size[0] * size[1]);

        // A block of `dy` is part of a row, some whole rows or some whole images, so it is contiguous in each plane.
        let positions = (machine.cache / 4 / width).min(512).min((g.batch * dy_plane).div_ceil(slice.terms)).max(1);
        let grid = Grid::contiguous([g.batch, size[0], size[1]], positions);
        let weights = slice.inputs.len() * taps;
        let mut scratch = Scratch::<T>::new((weights + grid.shape.iter().product::<usize>()) * width);
        // `[weight, output channel]` and `[position, output channel]`.
        let sums = scratch.start();
        let packed = sums.wrapping_add(weights * width);
        // SAFETY: the scratch starts with room for the sums, and zero bits are the float zero.
        unsafe { sums.write_bytes(0, weights * width) };

        for place in share(grid.count(), 1, slice.terms, slice.term) {
            let [images, rows, columns] = grid.block(place);
            let area = rows.len() * columns.len();
            for (index, image) in images.clone().enumerate() {
                let first =
                    (image * g.out_channels + slice.outputs.start) * dy_plane + rows.start * size[1] + columns.start;
                let dy = Matrix { start: self.dy[first..].as_ptr(), strides: [1, dy_plane as isize] };
                // SAFETY: the block lies in `dy`, and the scratch has `width` elements for each of its positions.
                unsafe { pack(machine, dy, [area, slice.outputs.len()], packed.add(index * area * width), width) };
            }
            for inputs in blocks(slice.inputs.clone(), height) {
                for tap_row in 0..g.window[0] {
                    let (ys, top) = reading_inside(&axes[0], tap_row, &rows);
                    for tap_column in 0..g.window[1] {
                        let (xs, left) = reading_inside(&axes[1], tap_column, &columns);
                        if ys.is_empty() || xs.is_empty() {
                            continue;
                        }
                        let first = (images.start * g.in_channels + inputs.start) * x_plane + top * g.input[1] + left;
                        let position = (ys.start - rows.start) * columns.len() + xs.start - columns.start;
                        let weight = (inputs.start - slice.inputs.start) * taps + tap_row * g.window[1] + tap_column;
                        let along = |count, a: usize, b: usize| Loop { count, a: a as isize, b: (b * width) as isize };
                        let job = Tile {
                            a: self.x[first..].as_ptr(),
                            a_stride: x_plane as isize,
                            b: [packed.wrapping_add(position * width); 4],
                            loops: [
                                along(images.len(), g.in_channels * x_plane, area),
                                along(ys.len(), g.stride[0] * g.input[1], columns.len()),
                                along(xs.len(), g.stride[1], 1),
                            ],
                            out: [sums.wrapping_add(weight * width); 4],
                            out_stride: taps * width,
                            last_lanes: lanes,
                            accumulate: true,
                            repeat: Repeat::ONCE,
                        };
                        // SAFETY: the loops keep to positions of the block at which this tap reads inside `x`.
                        unsafe { kernels.tile(inputs.len(), vectors)(&job) };
                    }
                }
            }
        }
        // SAFETY: the sums have a row of `width` elements for each weight.
        unsafe { slice.write_transposed(machine, sums, weights, width) };
    }
}

/// Those of `targets` at which `tap` reads the source and not its padding, and what the first of them reads.
fn reading_inside(axis: &Axis, tap: usize, targets: &Range<usize>) -> (Range<usize>, usize) {
    let shift = tap * axis.dilation;
    let first_reaching = |padded: usize| padded.saturating_sub(shift).div_ceil(axis.stride);
    let inside =
        targets.start.max(first_reaching(axis.padding))..targets.end.min(first_reaching(axis.padding + axis.source));
    (inside.clone(), inside.start * axis.stride + shift - axis.padding)
}
