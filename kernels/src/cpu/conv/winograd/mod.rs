//! Three by three convolution with 16 multiplications for each tile of 2 by 2 results, in place of 36.
//!
//! Each tile of the source is mapped to 16 factors for each channel. Factor by factor, summing over channels is then
//! a matrix product. In this smallest of Winograd's schemes no target pixel touches a pixel outside its own window, and
//! rounding errors stay close to those of the plain sum. An infinite pixel may give NaN where that would give infinity.

mod pixels;
mod transform;

use super::all_finite;
use super::axis::Axis;
use super::weight_gradient::Slice;
use crate::cpu::matmul::Real;
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::microkernel::{Loop, Tile};
use crate::cpu::matmul::pack::{Matrix, pack};
use crate::cpu::matmul::scratch::Scratch;
use crate::cpu::matmul::split::{Finished, Grid, Progress, Terms, blocks, even_size, share};
use crate::cpu::threads;
use crate::ir::ConvGeometry;
use pixels::{Pixels, Planes, tiles};
use transform::{Square, square, transform};

/// Whether this method applies, and is likely to be faster than the plain sum.
pub fn pays<T: Real>(machine: &Machine<T>, g: &ConvGeometry) -> bool {
    if (g.window, g.stride, g.dilation, g.groups) != ([3; 2], [1; 2], [1; 2], 1) {
        return false;
    }
    let (lanes, batch, [height, width]) = (machine.kernels.lanes, g.batch as f64, g.output().map(|side| side as f64));
    let [inputs, outputs] = [g.in_channels, g.out_channels].map(|channels| channels.next_multiple_of(lanes) as f64);
    let tiles = batch * (height / 2.0).ceil() * (width / 2.0).ceil();
    let own =
        machine.cycles(16.0 * tiles * inputs * outputs, 24.0 * tiles * (inputs + outputs) + 40.0 * inputs * outputs);
    let [inputs, outputs] = [g.in_channels, g.out_channels].map(|channels| channels as f64);
    let taps = batch * (3.0 * height - 2.0) * (3.0 * width - 2.0);
    own < machine
        .cycles(taps * inputs * outputs, 3.0 * batch * height * width * (inputs + outputs) + 45.0 * inputs * outputs)
}

/// Sixteen matrices of `rows` by `pitch` elements: one for each factor of a tile.
struct Factors<T> {
    start: *mut T,
    pitch: usize,
    /// Elements from one matrix to the next.
    stride: usize,
    _scratch: Scratch<T>,
}

// SAFETY: this only hands out addresses. Those who write to them keep to disjoint parts.
unsafe impl<T: Real> Sync for Factors<T> {}

impl<T: Real> Factors<T> {
    fn new(machine: &Machine<T>, rows: usize, columns: usize) -> Self {
        let pitch = columns.next_multiple_of(machine.kernels.lanes);
        // An odd number of cache lines, so that a tile's factors fall in different sets of the cache.
        let stride = ((rows * pitch * size_of::<T>()).div_ceil(64) | 1) * 64 / size_of::<T>();
        let mut scratch = Scratch::new(16 * stride);
        Self { start: scratch.start(), pitch, stride, _scratch: scratch }
    }

    #[inline(always)]
    fn at(&self, factor: usize, row: usize) -> *mut T {
        self.start.wrapping_add(factor * self.stride + row * self.pitch)
    }

    #[inline(always)]
    fn row(&self, row: usize) -> Square<T, 4> {
        square(|down, across| self.at(4 * down + across, row))
    }
}

/// Blocks of the tiles of a target of `size`, at least `pieces` of them if that can be, whose pixels fit the cache.
fn tile_blocks<T: Real>(
    machine: &Machine<T>,
    batch: usize,
    size: [usize; 2],
    channels: usize,
    pieces: usize,
) -> Grid<3> {
    let extents = [batch, size[0].div_ceil(2), size[1].div_ceil(2)];
    // With too few tiles, fetching the weights would take longer than using them.
    let tiles = (machine.cache / 6 / channels).max(48).min(extents.iter().product::<usize>().div_ceil(pieces));
    Grid::contiguous(extents, tiles)
}

/// Multiplies `a`, of `shape`, by one panel of `vectors` vectors whose rows start `b_pitch` elements apart.
unsafe fn multiply_panel<T: Real>(
    machine: &Machine<T>,
    (a, [m, k]): (Matrix<T>, [usize; 2]),
    (b, b_pitch): (*const T, usize),
    (out, out_stride): (*mut T, usize),
    vectors: usize,
    accumulate: bool,
) {
    let kernels = machine.kernels;
    for rows in blocks(0..m, even_size(m, kernels.tile_rows[vectors - 1])) {
        let job = Tile {
            a: a.from(rows.start, 0).start,
            a_stride: a.strides[0],
            b: [b; 4],
            loops: [Loop::ONCE, Loop::ONCE, Loop { count: k, a: a.strides[1], b: b_pitch as isize }],
            out: [out.wrapping_add(rows.start * out_stride); 4],
            out_stride,
            last_lanes: kernels.lanes,
            accumulate,
        };
        // SAFETY: the caller vouches for all three matrices, in whole vectors.
        unsafe { kernels.tile(rows.len(), vectors)(&job) };
    }
}

/// The weights as factors, with a row for each panel of `width` target channels and each source channel.
fn weight_factors<T: Real>(
    machine: &Machine<T>,
    w: &[T],
    [from, to]: [usize; 2],
    backward: bool,
    width: usize,
) -> Factors<T> {
    let rows = to.div_ceil(width) * from;
    let factors = Factors::new(machine, rows, width);
    let [source_step, target_step] = if backward { [9 * to, 9] } else { [9, 9 * from] };
    let tasks = machine.threads_for(w.len() as f64);
    threads::for_each(tasks, |task| {
        let mut scratch = Scratch::<T>::new(9 * width);
        let taps = scratch.start();
        let window = square(|down, across| {
            let tap = 3 * down + across;
            taps.wrapping_add(if backward { 8 - tap } else { tap } * width)
        });
        for row in share(rows, 1, tasks, task) {
            let (first, source) = (row / from * width, row % from);
            let (start, channels) = (w[source * source_step + first * target_step..].as_ptr(), width.min(to - first));
            // SAFETY: these windows lie in `w`, the scratch holds them, and only this task has this row.
            unsafe {
                pack(machine, Matrix { start, strides: [1, target_step as isize] }, [9, channels], taps, width);
                transform::<T, 3, 4>(machine, 1, channels, |_| (window, factors.row(row)));
            }
        }
    });
    factors
}

/// Computes `y` from `x`, or if `backward`, `dx` from `dy`. The weights must be finite, since they multiply padding.
///
/// # Safety
/// [`pays`] holds, no size is zero, the slices have the lengths that `g` gives, and `out` has room for the result.
pub unsafe fn correlate<T: Real>(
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
    let padding = g.padding.map(|padding| if backward { 2 - padding as isize } else { padding as isize });
    let (size, width) = (axes.map(|axis| axis.target), kernels.panel_width(to));
    let weights = weight_factors(machine, w, [from, to], backward, width);

    let threads = machine.threads_for(machine.cycles(super::multiply_adds(g) / 2.0, 0.0));
    let grid = tile_blocks(machine, g.batch, size, from + to, threads);
    let whole_images = grid.shape[1..] == grid.extents[1..];
    let strip = even_size(grid.shape.iter().product(), if 16 * from * to <= machine.cache { 24 } else { 64 });
    let image = to * size[0] * size[1];
    let result = Terms::new(out, g.batch * image, 1);
    let tasks = if threads == 1 { 1 } else { grid.count().min(4 * threads) };
    threads::for_each(tasks, |task| {
        let (start, source_size) = (source.as_ptr().cast_mut(), axes.map(|axis| axis.source));
        let source = Planes { start, all_channels: from, channels: 0..from, size: source_size, padding };
        let target = Planes { start: result.term(0), all_channels: to, channels: 0..to, size, padding: [0; 2] };
        let mut source = Pixels::<T, 4>::new(machine, source, grid.shape);
        let mut target = Pixels::<T, 2>::new(machine, target, grid.shape);
        let (inputs, products) = (Factors::new(machine, strip, from), Factors::new(machine, strip, to));
        let mut progress = Progress::new(finished);
        for block in share(grid.count(), 1, tasks, task).map(|index| grid.block(index)) {
            source.cover(&block);
            target.cover(&block);
            let (mut next_source, mut next_target) = (tiles(&block), tiles(&block));
            // SAFETY: each buffer was made for these blocks and strips, and no other task has this block.
            unsafe {
                source.exchange(machine, kernels.gather);
                for count in blocks(0..block.iter().map(|range| range.len()).product(), strip).map(|tiles| tiles.len())
                {
                    transform(
                        machine,
                        count,
                        from,
                        #[inline(always)]
                        |row| (source.tile(next_source()), inputs.row(row)),
                    );
                    for factor in 0..16 {
                        let a = Matrix { start: inputs.at(factor, 0), strides: [inputs.pitch as isize, 1] };
                        for (panel, channels) in blocks(0..to, width).enumerate() {
                            let b = (weights.at(factor, panel * from).cast_const(), width);
                            let out = (products.at(factor, 0).add(channels.start), products.pitch);
                            multiply_panel(
                                machine,
                                (a, [count, from]),
                                b,
                                out,
                                channels.len().div_ceil(kernels.lanes),
                                false,
                            );
                        }
                    }
                    transform(
                        machine,
                        count,
                        to,
                        #[inline(always)]
                        |row| (products.row(row), target.tile(next_target())),
                    );
                }
                target.exchange(machine, kernels.scatter);
            }
            if whole_images {
                progress.advance(block[0].start * image..block[0].end * image);
            }
        }
        progress.flush();
    });
    if !whole_images {
        // SAFETY: the blocks have covered the result.
        unsafe { result.finish(machine, finished) };
    }
}

/// Computes a slice of `dw` whose output channels fit one panel, and returns whether it is finite. If not, it is of no
/// use: here a NaN also reaches weights that do not depend on it.
///
/// # Safety
/// [`pays`] holds, `dy` and `x` have the lengths that `g` gives, and only this thread has the slice.
pub unsafe fn weight_gradient<T: Real>(
    machine: &Machine<T>,
    g: &ConvGeometry,
    dy: &[T],
    x: &[T],
    slice: &Slice<T>,
) -> bool {
    let (kernels, size) = (machine.kernels, g.output());
    let (from, to) = (slice.inputs.len(), slice.outputs.len());
    let grid = tile_blocks(machine, g.batch, size, from + to, slice.terms);
    let strip = even_size(grid.shape.iter().product(), 64);
    let planes = |values: &[T], all_channels, channels, size, padding| Planes {
        start: values.as_ptr().cast_mut(),
        all_channels,
        channels,
        size,
        padding,
    };
    let x = planes(x, g.in_channels, slice.inputs.clone(), g.input, g.padding.map(|padding| padding as isize));
    let dy = planes(dy, g.out_channels, slice.outputs.clone(), size, [0; 2]);
    let (mut x, mut dy) = (Pixels::<T, 4>::new(machine, x, grid.shape), Pixels::<T, 2>::new(machine, dy, grid.shape));
    let (inputs, gradients) = (Factors::new(machine, strip, from), Factors::new(machine, strip, to));
    let sums = Factors::new(machine, from, to);
    let (width, vectors) = (sums.pitch, to.div_ceil(kernels.lanes));
    // `[weight, output channel]`.
    let mut scratch = Scratch::<T>::new(9 * from * width);
    let weights = scratch.start();

    // SAFETY: each buffer was made for these blocks, strips and channels. Zero bits are the float zero.
    unsafe {
        sums.start.write_bytes(0, 16 * sums.stride);
        for block in share(grid.count(), 1, slice.terms, slice.term).map(|index| grid.block(index)) {
            x.cover(&block);
            x.exchange(machine, kernels.gather);
            dy.cover(&block);
            dy.exchange(machine, kernels.gather);
            let (mut next_x, mut next_dy) = (tiles(&block), tiles(&block));
            for count in blocks(0..block.iter().map(|range| range.len()).product(), strip).map(|tiles| tiles.len()) {
                transform(
                    machine,
                    count,
                    from,
                    #[inline(always)]
                    |row| (x.tile(next_x()), inputs.row(row)),
                );
                transform(
                    machine,
                    count,
                    to,
                    #[inline(always)]
                    |row| (dy.tile(next_dy()), gradients.row(row)),
                );
                for factor in 0..16 {
                    let a = Matrix { start: inputs.at(factor, 0), strides: [1, inputs.pitch as isize] };
                    let b = (gradients.at(factor, 0).cast_const(), width);
                    multiply_panel(machine, (a, [from, count]), b, (sums.at(factor, 0), width), vectors, true);
                }
            }
        }
        let window = |input: usize| square(|down, across| weights.add((9 * input + 3 * down + across) * width));
        transform::<T, 4, 3>(machine, from, to, |input| (sums.row(input), window(input)));
        slice.write_transposed(machine, weights, 9 * from, width);
        all_finite(std::slice::from_raw_parts(weights, 9 * from * width))
    }
}
