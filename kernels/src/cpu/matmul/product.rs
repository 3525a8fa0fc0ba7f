//! One thread's product of two matrices, in blocks that fit its caches.

use super::Real;
use super::machine::Machine;
use super::microkernel::{Dots, Loop, Repeat, Tile};
use super::pack::{Matrix, Panels, pack, pack_panels};
use super::scratch::Scratch;
use super::split::{blocks, even_runs, even_size};
use std::ops::Range;

/// `[m, k]` times `[k, n]`, none of them zero, into rows that start `out_stride` elements apart.
pub struct Product<T> {
    pub dims: [usize; 3],
    pub a: Matrix<T>,
    pub b: Matrix<T>,
    pub out: *mut T,
    pub out_stride: usize,
}

/// How many rows are packed at a time: a multiple of every tile's height and every vector's length.
const BAND: usize = 48;

impl<T: Real> Product<T> {
    /// Computes the product, and tells `done` of its rows, in order, as they become final.
    ///
    /// # Safety
    /// The operands are readable, and only this thread uses the result.
    pub unsafe fn compute(&self, machine: &Machine<T>, done: &mut dyn FnMut(Range<usize>)) {
        // SAFETY: the caller's promises.
        unsafe { if self.prefers_dots(machine) { self.by_dots(machine, done) } else { self.by_tiles(machine, done) } }
    }

    /// Tiles waste lanes when `n` is small, and need the rows of `b` contiguous. Dot products need `k` contiguous
    /// in both operands, and pay for a sum across lanes.
    fn prefers_dots(&self, machine: &Machine<T>) -> bool {
        let ([m, k, n], lanes) = (self.dims, machine.kernels.lanes);
        if m.min(n) > 16 {
            return false;
        }
        let [padded_k, padded_n] = [k, n].map(|length| length.next_multiple_of(lanes) as f64);
        let [m, k, n] = [m, k, n].map(|length| length as f64);
        let unless_contiguous = |stride: isize, elements: f64| if stride == 1 { 0.0 } else { elements };
        let packed = unless_contiguous(self.a.strides[1], m * k) + unless_contiguous(self.b.strides[0], k * n);
        let dots = machine.cycles(1.2 * m * n * padded_k, 2.0 * packed) + 3.0 * m * n;
        // A tile of fewer than eight vectors waits for its own results, and one of a single column for its loads.
        let tile = (m * padded_n).max(8.0 * lanes as f64) * if n <= lanes as f64 { 1.5 } else { 1.0 };
        dots < machine.cycles(tile * k, unless_contiguous(self.b.strides[1], k * padded_n))
    }

    unsafe fn by_tiles(&self, machine: &Machine<T>, done: &mut dyn FnMut(Range<usize>)) {
        let (kernels, [m, k, n]) = (machine.kernels, self.dims);
        let lanes = kernels.lanes;
        let width = kernels.panel_width(n);
        let height = kernels.tile_rows[width / lanes - 1];

        // Packing pays once an operand is reused enough, unless it is so compact that the first-level cache holds it.
        let spread = |stride: isize| stride.unsigned_abs().saturating_mul(k * size_of::<T>()) > 32 << 10;
        let pack_b = self.b.strides[1] != 1 || (m > 4 * height && spread(self.b.strides[0]));
        let pack_a = self.a.strides[0] == 1 && self.a.strides[1] > 16 && n > 2 * width && spread(self.a.strides[1]);
        // Where `b` streams from memory in place, the prefetcher can follow only a few of its rows.
        let streams = !pack_b && n > width && k.saturating_mul(n) > machine.cache;
        let deepest = (machine.cache / width).min(if pack_a { 256 } else { 512 });
        let depth = even_size(k, if streams { (4 * m).clamp(8, 32) } else { deepest });
        let span = width * even_size(n.div_ceil(width), machine.cache / (depth * width));
        let band = if pack_a { even_size(m, 2 * BAND) } else { m };

        // The spare line keeps panels from sharing cache sets, and takes what packing spills.
        let [a_step, b_step] = [height, width].map(|lines| depth * lines + 64 / size_of::<T>());
        let b_room = b_step * if pack_b { span / width } else { 1 };
        let mut scratch = Scratch::<T>::new(b_room + if pack_a { band.div_ceil(height) * a_step } else { 0 });
        let packed_b = Panels { start: scratch.start(), width, pitch: width, step: b_step };

        for columns in blocks(0..n, span) {
            let (whole, rest) = (columns.len() / width, columns.len() % width);
            for sum in blocks(0..k, depth) {
                // The whole panels, and then what is left: where they start, and the steps to the next row and panel.
                let b = self.b.from(sum.start, columns.start);
                let mut sources = [0, whole].map(|panel| (b.from(0, panel * width).start, b.strides[0], width));
                // SAFETY: the block lies in `b`, and `b_room` counts its panels.
                unsafe {
                    if pack_b {
                        pack_panels(machine, b, [sum.len(), columns.len()], packed_b);
                        sources = [0, whole]
                            .map(|panel| (packed_b.start.add(panel * b_step).cast_const(), width as isize, b_step));
                    } else if !rest.is_multiple_of(lanes) {
                        // A panel that ends within a vector is always packed, so that no load passes the end of `b`.
                        pack_panels(machine, b.from(0, whole * width), [sum.len(), rest], packed_b);
                        sources[1] = (packed_b.start, width as isize, b_step);
                    }
                }
                let parts = [(0, whole, width), (whole * width, usize::from(rest > 0), rest)];
                let vectors = parts.map(|(.., width)| width.div_ceil(lanes));
                for band in blocks(0..m, band) {
                    for run in even_runs(band.len(), height).into_iter().filter(|run| run.count > 0) {
                        let first = band.start + run.start;
                        let (mut a, mut next) = (self.a.from(first, sum.start), run.size as isize * self.a.strides[0]);
                        if pack_a {
                            let start = packed_b.start.wrapping_add(b_room);
                            let to = Panels { start, width: run.size, pitch: run.size, step: a_step };
                            // SAFETY: the rows lie in `a`, and the scratch has a panel for each tile of a band.
                            unsafe { (kernels.deal_rows)(a.transposed(), [sum.len(), run.count * run.size], to) };
                            (a, next) = (Matrix { start, strides: [1, run.size as isize] }, a_step as isize);
                        }
                        for tile in 0..run.count {
                            let row = first + tile * run.size;
                            for part in 0..2 {
                                let ((column, count, width), (b, down, across)) = (parts[part], sources[part]);
                                if count == 0 {
                                    continue;
                                }
                                let job = Tile {
                                    a: a.start.wrapping_offset(tile as isize * next),
                                    a_stride: a.strides[0],
                                    b: [b; 4],
                                    loops: [
                                        Loop::ONCE,
                                        Loop::ONCE,
                                        Loop { count: sum.len(), a: a.strides[1], b: down },
                                    ],
                                    out: [self.out.wrapping_add(row * self.out_stride + columns.start + column); 4],
                                    out_stride: self.out_stride,
                                    last_lanes: width - (vectors[part] - 1) * lanes,
                                    accumulate: sum.start > 0,
                                    repeat: Repeat { count, a: 0, b: across, out: width },
                                };
                                // SAFETY: the tiles lie within the operands and the result, and `b` has whole vectors.
                                unsafe { kernels.tile(run.size, vectors[part])(&job) };
                            }
                            if columns.end == n && sum.end == k {
                                done(row..row + run.size);
                            }
                        }
                    }
                }
            }
        }
    }

    unsafe fn by_dots(&self, machine: &Machine<T>, done: &mut dyn FnMut(Range<usize>)) {
        let (kernels, [m, k, n]) = (machine.kernels, self.dims);
        let lanes = kernels.lanes;
        let [height, width] = [even_size(m, kernels.dots_shape[0]), even_size(n, kernels.dots_shape[1])];
        let depth = even_size(k, machine.cache / (m.min(BAND) + n.min(BAND))).next_multiple_of(lanes);
        let mut scratch = Scratch::<T>::new(depth * (m.min(BAND) + n.min(BAND)));
        let packed_a = scratch.start();
        let packed_b = packed_a.wrapping_add(depth * m.min(BAND));
        let contiguous = |matrix: Matrix<T>, shape, to| match matrix.strides[1] {
            1 => matrix,
            // SAFETY: the block lies in its operand, and has at most `BAND` rows of `depth` elements.
            _ => unsafe { pack(machine, matrix, shape, to, depth) },
        };

        for band in blocks(0..m, BAND) {
            for sum in blocks(0..k, depth) {
                let a = contiguous(self.a.from(band.start, sum.start), [band.len(), sum.len()], packed_a);
                let along = Loop { count: sum.len() / lanes, a: lanes as isize, b: lanes as isize };
                for panel in blocks(0..n, BAND) {
                    let b = contiguous(
                        self.b.from(sum.start, panel.start).transposed(),
                        [panel.len(), sum.len()],
                        packed_b,
                    );
                    for columns in blocks(0..panel.len(), width) {
                        for rows in blocks(0..band.len(), height) {
                            let at = (band.start + rows.start) * self.out_stride + panel.start + columns.start;
                            let job = Dots {
                                a: a.from(rows.start, 0).start,
                                a_stride: a.strides[0],
                                b: std::array::from_fn(|column| b.from(columns.start + column, 0).start),
                                loops: [Loop::ONCE, along],
                                tail: sum.len() - along.count * lanes,
                                out: self.out.wrapping_add(at),
                                out_stride: self.out_stride,
                                accumulate: sum.start > 0,
                            };
                            // SAFETY: these rows and columns lie within the operands and the result.
                            unsafe { kernels.dots(rows.len(), columns.len())(&job) };
                        }
                    }
                }
            }
            done(band);
        }
    }
}
