//! Three by three convolution with 4 multiplications for each result, or with 2.25, in place of 9.
//!
//! Each tile of the source is mapped to 16 or 36 factors for each channel. Factor by factor, summing over channels is
//! then a matrix product. In the small scheme no target pixel touches a pixel outside its own window, and rounding
//! errors stay close to those of the plain sum; an infinite pixel may give NaN where that would give infinity. In the
//! large one, errors are a few times greater and go by the largest pixel of a tile. It leaves any block that is not
//! finite to the small one.

mod factors;
mod gradient;
mod pixels;
mod transform;

pub use gradient::weight_gradient;
pub use transform::Scheme;

use super::axis::Axis;
use crate::cpu::matmul::Real;
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::pack::{Matrix, pack};
use crate::cpu::matmul::scratch::Scratch;
use crate::cpu::matmul::split::{Finished, Grid, Progress, Terms, even_runs, pieces_for, share};
use crate::cpu::threads;
use crate::ir::ConvGeometry;
use factors::{Factors, Products};
use pixels::{Block, Pixels, Planes, tile_count, tiles};
use transform::Square;

/// With fewer tiles at a time, fetching weights from beyond the cache would take longer than using them.
const TILES_FOR_LARGE_WEIGHTS: usize = 48;

/// The scheme that is likely to be fastest, if one applies and beats the plain sum.
pub fn choose<T: Real>(machine: &Machine<T>, g: &ConvGeometry) -> Option<Scheme<T>> {
    if (g.window, g.stride, g.dilation, g.groups) != ([3; 2], [1; 2], [1; 2], 1) {
        return None;
    }
    let (lanes, batch, size) = (machine.kernels.lanes, g.batch as f64, g.output());
    let cycles = |scheme: &Scheme<T>| {
        let [inputs, outputs] = [g.in_channels, g.out_channels].map(|channels| channels.next_multiple_of(lanes) as f64);
        let tiles = batch * (size[0].div_ceil(scheme.tile) * size[1].div_ceil(scheme.tile)) as f64;
        let moved = 1.5 * tiles * (inputs + outputs) + 2.5 * inputs * outputs;
        scheme.factors() as f64 * machine.cycles(tiles * inputs * outputs, moved)
    };
    // The large scheme must be worth its larger errors.
    let best = Scheme::LARGE.filter(|large| 1.15 * cycles(large) < cycles(&Scheme::SMALL)).unwrap_or(Scheme::SMALL);
    let [inputs, outputs, height, width] = [g.in_channels, g.out_channels, size[0], size[1]].map(|count| count as f64);
    let taps = batch * (3.0 * height - 2.0) * (3.0 * width - 2.0);
    let moved = 3.0 * batch * height * width * (inputs + outputs) + 45.0 * inputs * outputs;
    (cycles(&best) < machine.cycles(taps * inputs * outputs, moved)).then_some(best)
}

/// Blocks of whole tiles that cover a target of `size`, with at most so many `tiles` in each.
fn tile_blocks(batch: usize, size: [usize; 2], tile: usize, tiles: usize) -> Grid<3> {
    let Grid { extents, shape } = Grid::contiguous([batch, size[0].div_ceil(tile), size[1].div_ceil(tile)], tiles);
    let in_pixels = |[images, rows, columns]: [usize; 3]| [images, rows * tile, columns * tile];
    Grid { extents: in_pixels(extents), shape: in_pixels(shape) }
}

/// The weights as factors, with a row for each source channel and a column for each target channel.
fn weight_factors<T: Real>(
    machine: &Machine<T>,
    scheme: &Scheme<T>,
    w: &[T],
    [from, to]: [usize; 2],
    backward: bool,
) -> Factors<T> {
    let (factors, width) = (Factors::by_panel(machine, scheme, from, to), machine.kernels.panel_width(to));
    let [source_step, target_step] = if backward { [9 * to, 9] } else { [9, 9 * from] };
    let tasks = machine.threads_for(2.0 * w.len() as f64);
    threads::for_each(tasks, |task| {
        let (mut scratch, factors) = (Scratch::<T>::new(9 * width), &factors);
        let taps = Square::dense(scratch.start(), 3, width);
        let window = if backward { taps.reversed(3) } else { taps };
        for row in share(to.div_ceil(width) * from, 1, tasks, task) {
            let (panel, source) = (row / from, row % from);
            let start = w[source * source_step + panel * width * target_step..].as_ptr();
            let channels = width.min(to - panel * width);
            // SAFETY: these windows lie in `w`, the scratch holds them, and only this task has this row.
            unsafe {
                pack(machine, Matrix { start, strides: [1, target_step as isize] }, [9, channels], taps.start, width);
                (scheme.from_weights)(
                    machine.level,
                    window,
                    factors.matrices.square(scheme.side(), source, panel),
                    channels,
                );
            }
        }
    });
    factors
}

/// One thread's buffers for blocks of a pass from source images to target images.
struct Bench<'a, T: Real> {
    machine: &'a Machine<T>,
    channels: [usize; 2],
    source: Pixels<T>,
    target: Pixels<T>,
}

impl<T: Real> Bench<'_, T> {
    /// Makes the target's pixels from the source's, and returns whether the scheme could.
    unsafe fn compute(&self, block: &Block, scheme: &Scheme<T>, weights: &Factors<T>) -> bool {
        let (machine, kernels, [from, to]) = (self.machine, self.machine.kernels, self.channels);
        let count = tile_count(block, scheme.tile);
        // While the weights stay in cache, the fewest tiles that fill a kernel keep all else closest.
        let height = kernels.tile_rows[kernels.panel_width(to) / kernels.lanes - 1];
        let strip = count.min(if weights.len <= machine.cache { height } else { TILES_FOR_LARGE_WEIGHTS });
        let buffers = [from, to].map(|channels| Factors::by_row(machine, scheme, strip, channels));
        let [inputs, products] = buffers.each_ref().map(|buffer| buffer.matrices);
        let (mut sources, mut targets) = (tiles(block, scheme.tile), tiles(block, scheme.tile));
        let (side, mut finite) = (scheme.side(), true);
        for rows in even_runs(count, strip).into_iter().flat_map(|run| std::iter::repeat_n(run.size, run.count)) {
            // SAFETY: each buffer was made for these blocks, strips and channels.
            unsafe {
                for (row, tile) in (0..rows).zip(&mut sources) {
                    (scheme.from_source)(machine.level, self.source.square(tile), inputs.square(side, row, 0), from);
                }
                let (factors, dims) = (scheme.factors(), [rows, from, to]);
                Products { factors, dims, a: inputs, b: weights.matrices, out: products, accumulate: false }
                    .compute(machine);
                for (row, tile) in (0..rows).zip(&mut targets) {
                    finite &=
                        (scheme.to_target)(machine.level, products.square(side, row, 0), self.target.square(tile), to);
                }
            }
        }
        finite
    }
}

/// Computes `y` from `x`, or if `backward`, `dx` from `dy`. The weights must be finite, since they multiply padding.
///
/// # Safety
/// [`choose`] gave the scheme, no size is zero, the source and the weights have the lengths that `g` gives, and `out`
/// has room for the result.
pub unsafe fn correlate<T: Real>(
    machine: &Machine<T>,
    scheme: &Scheme<T>,
    g: &ConvGeometry,
    backward: bool,
    [source, w]: [&[T]; 2],
    out: *mut T,
    finished: Finished,
) {
    let axes = Axis::both(g, backward);
    let channels @ [from, to] =
        if backward { [g.out_channels, g.in_channels] } else { [g.in_channels, g.out_channels] };
    let padding = g.padding.map(|padding| if backward { 2 - padding as isize } else { padding as isize });
    let (size, tile) = (axes.map(|axis| axis.target), scheme.tile);
    let weights = weight_factors(machine, scheme, w, channels, backward);

    let threads = machine.threads_for(machine.cycles(super::multiply_adds(g) / 2.0, 0.0));
    let fitting = machine.cache / 4 / (tile * tile * (from + to));
    let most = if weights.len <= machine.cache { fitting.max(8) } else { fitting.max(TILES_FOR_LARGE_WEIGHTS) };
    let all_tiles = tile_count(&[0..g.batch, 0..size[0], 0..size[1]], tile);
    let grid = tile_blocks(g.batch, size, tile, most.min(all_tiles.div_ceil(threads)));
    // A thread that computes whole images can run their epilogue at once.
    let bundles = g.batch.div_ceil(grid.shape[0]);
    let whole_images = bundles == grid.count() || pieces_for(bundles, threads) == 1;
    let unit = if whole_images { grid.count() / bundles } else { 1 };
    let tasks = if threads == 1 { 1 } else { (grid.count() / unit).min(4 * threads) };
    let image = to * size[0] * size[1];
    let result = Terms::new(out, g.batch * image, 1);
    threads::for_each(tasks, |task| {
        let pixels = |start, channels, size, padding, margin| {
            let planes = Planes { start, all_channels: channels, channels: 0..channels, size, padding, margin };
            Pixels::new(machine, planes, grid.shape)
        };
        let source = pixels(source.as_ptr().cast_mut(), from, axes.map(|axis| axis.source), padding, 2);
        let bench = Bench { machine, channels, source, target: pixels(result.term(0), to, size, [0; 2], 0) };
        let (mut progress, mut small_weights) = (Progress::new(finished), None);
        for index in share(grid.count(), unit, tasks, task) {
            let block = grid.block(index);
            // SAFETY: the buffers were made for these blocks, and no other task has this one.
            unsafe {
                bench.source.gather(machine, &block);
                if !bench.compute(&block, scheme, &weights) {
                    let weights = small_weights
                        .get_or_insert_with(|| weight_factors(machine, &Scheme::SMALL, w, channels, backward));
                    bench.compute(&block, &Scheme::SMALL, weights);
                }
                bench.target.scatter(machine, &block);
            }
            if whole_images && (index + 1).is_multiple_of(unit) {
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
