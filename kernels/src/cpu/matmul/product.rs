//! One thread's product of two matrices, in blocks that fit its caches.

use super::Real;
use super::machine::Machine;
use super::microkernel::{Dots, Loop, Tile};
use super::pack::{Matrix, pack};
use super::scratch::Scratch;
use super::split::{blocks, even_size};
use std::ops::Range;

/// `[m, k]` times `[k, n]`, none of them zero, into rows that start `out_stride` elements apart.
pub struct Product<T> {
    pub dims: [usize; 3],
    pub a: Matrix<T>,
    pub b: Matrix<T>,
    pub out: *mut T,
    pub out_stride: usize,
}

/// How many rows of `a` are packed at a time: a multiple of every tile's height and every vector's length.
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
        let (vectors, height) = (width / lanes, kernels.tile_rows[width / lanes - 1]);

        // Packing pays once an operand is reused enough, unless it is so compact that the first-level cache holds it.
        let spread = |stride: isize| stride.unsigned_abs().saturating_mul(k * size_of::<T>()) > 32 << 10;
        let pack_b = self.b.strides[1] != 1 || (m > 4 * height && spread(self.b.strides[0]));
        let pack_a =
            self.a.strides[0] == 1 && self.a.strides[1] > BAND as isize && n > 2 * width && spread(self.a.strides[1]);
        // Where `b` streams from memory in place, the prefetcher can follow only a few of its rows.
        let streams = !pack_b && n > width && k.saturating_mul(n) > machine.cache;
        let depth = even_size(k, if streams { (4 * m).clamp(8, 32) } else { (machine.cache / width).min(512) });
        let span = width * even_size(n.div_ceil(width), machine.cache / (depth * width));

        let b_room = depth * if pack_b { span } else { width };
        let mut scratch = Scratch::<T>::new(b_room + if pack_a { depth * BAND } else { 0 });
        let packed_b = scratch.start();
        let packed_a = packed_b.wrapping_add(b_room);

        for columns in blocks(0..n, span) {
            for sum in blocks(0..k, depth) {
                // A panel that ends within a vector is always packed, so that no load passes the end of `b`.
                let packed_at = |panel: &Range<usize>| match pack_b {
                    true => Some(packed_b.wrapping_add((panel.start - columns.start) * depth)),
                    false => (panel.len() & (lanes - 1) != 0).then_some(packed_b),
                };
                for panel in blocks(columns.clone(), width) {
                    if let Some(to) = packed_at(&panel) {
                        // SAFETY: the panel lies in `b`, and `b_room` counts it.
                        unsafe {
                            pack(machine, self.b.from(sum.start, panel.start), [sum.len(), panel.len()], to, width)
                        };
                    }
                }
                for band in blocks(0..m, BAND) {
                    let mut a = self.a.from(band.start, sum.start);
                    if pack_a {
                        // SAFETY: the band lies in `a`, and the scratch has `depth * BAND` elements for it.
                        a = unsafe { pack(machine, a.transposed(), [sum.len(), band.len()], packed_a, BAND) }
                            .transposed();
                    }
                    for rows in blocks(0..band.len(), even_size(band.len(), height)) {
                        for panel in blocks(columns.clone(), width) {
                            let (b, b_step) = match packed_at(&panel) {
                                Some(packed) => (packed.cast_const(), width as isize),
                                None => (self.b.from(sum.start, panel.start).start, self.b.strides[0]),
                            };
                            let vectors = if panel.len() == width { vectors } else { panel.len().div_ceil(lanes) };
                            let out = self.out.wrapping_add((band.start + rows.start) * self.out_stride + panel.start);
                            let job = Tile {
                                a: a.from(rows.start, 0).start,
                                a_stride: a.strides[0],
                                b: [b; 4],
                                loops: [Loop::ONCE, Loop::ONCE, Loop { count: sum.len(), a: a.strides[1], b: b_step }],
                                out: [out; 4],
                                out_stride: self.out_stride,
                                last_lanes: panel.len() - (vectors - 1) * lanes,
                                accumulate: sum.start > 0,
                            };
                            // SAFETY: the tile lies within the operands and the result, and `b` has whole vectors.
                            unsafe { kernels.tile(rows.len(), vectors)(&job) };
                        }
                        if columns.end == n && sum.end == k {
                            done(band.start + rows.start..band.start + rows.end);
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
