//! The weight gradient by Winograd's method: for each factor, a product that sums over tiles.

use super::factors::{Factors, Products};
use super::pixels::{Pixels, Planes, tile_count, tiles};
use super::tile_blocks;
use super::transform::{Scheme, Square};
use crate::cpu::conv::all_finite;
use crate::cpu::conv::weight_gradient::Slice;
use crate::cpu::matmul::Real;
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::scratch::Scratch;
use crate::cpu::matmul::split::{blocks, share};
use crate::ir::ConvGeometry;

/// With fewer tiles in a product, loading and storing its sums would take longer than adding to them.
const FEWEST_TILES: usize = 16;

/// Computes a slice of `dw`, and returns whether it is finite. If not, it is of no use: here a NaN also reaches
/// weights that do not depend on it.
///
/// # Safety
/// [`super::choose`] gave the scheme, `dy` and `x` have the lengths that `g` gives, and only this thread has the slice.
pub unsafe fn weight_gradient<T: Real>(
    machine: &Machine<T>,
    scheme: &Scheme<T>,
    g: &ConvGeometry,
    [dy, x]: [&[T]; 2],
    slice: &Slice<T>,
) -> bool {
    let (level, size, side, factors) = (machine.level, g.output(), scheme.side(), scheme.factors());
    let (from, to) = (slice.inputs.len(), slice.outputs.len());
    let all_tiles = tile_count(&[0..g.batch, 0..size[0], 0..size[1]], scheme.tile);
    let fitting = (machine.cache * 2 / 3 / (factors * (from + to))).max(FEWEST_TILES);
    let grid = tile_blocks(g.batch, size, scheme.tile, fitting.min(all_tiles.div_ceil(slice.terms)));
    let pixels = |values: &[T], all_channels, channels, size, padding, margin| {
        let planes = Planes { start: values.as_ptr().cast_mut(), all_channels, channels, size, padding, margin };
        Pixels::new(machine, planes, grid.shape)
    };
    let x = pixels(x, g.in_channels, slice.inputs.clone(), g.input, g.padding.map(usize::cast_signed), 2);
    let dy = pixels(dy, g.out_channels, slice.outputs.clone(), size, [0; 2], 0);
    let most_tiles = tile_count(&grid.block(0), scheme.tile);
    let buffers = [from, to].map(|channels| Factors::by_row(machine, scheme, most_tiles, channels));
    let [inputs, gradients] = buffers.each_ref().map(|buffer| buffer.matrices);
    let sums = Factors::by_panel(machine, scheme, from, to);
    let (width, pitch) = (machine.kernels.panel_width(to), to.next_multiple_of(machine.kernels.lanes));
    // `[weight, output channel]`.
    let mut scratch = Scratch::<T>::new(9 * from * pitch);
    let weights = scratch.start();

    // SAFETY: each buffer was made for these blocks and channels. Zero bits are the float zero.
    unsafe {
        sums.matrices.start.write_bytes(0, sums.len);
        for block in share(grid.count(), 1, slice.terms, slice.term).map(|index| grid.block(index)) {
            for (pixels, map, matrices, channels) in
                [(&x, scheme.from_source, inputs, from), (&dy, scheme.from_target, gradients, to)]
            {
                pixels.gather(machine, &block);
                for (row, tile) in tiles(&block, scheme.tile).enumerate() {
                    map(level, pixels.square(tile), matrices.square(side, row, 0), channels);
                }
            }
            let dims = [from, tile_count(&block, scheme.tile), to];
            Products { factors, dims, a: inputs.transposed(), b: gradients, out: sums.matrices, accumulate: true }
                .compute(machine);
        }
        for (panel, outputs) in blocks(0..to, width).enumerate() {
            for input in 0..from {
                let window = Square::dense(weights.add(9 * input * pitch + outputs.start), 3, pitch);
                (scheme.to_weights)(level, sums.matrices.square(side, input, panel), window, outputs.len());
            }
        }
        slice.write_transposed(machine, weights, 9 * from, pitch);
        all_finite(std::slice::from_raw_parts(weights, 9 * from * pitch))
    }
}
