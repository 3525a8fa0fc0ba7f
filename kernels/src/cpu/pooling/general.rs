//! Pooling with any window. Several planes are interleaved, so that they share the work of finding each window,
//! and each takes one lane of a vector.

use super::area;
use crate::Element;
use crate::ir::{PoolGeometry, PoolKind};
use std::array::from_fn;
use std::cell::RefCell;
use std::hint::select_unpredictable;
use std::ops::{Add, Div, Range};

pub(super) const LANES: usize = 8;
/// In pixels. It bounds each thread's working memory.
const LARGEST_INTERLEAVED_PLANE: usize = 1 << 16;

pub(in crate::cpu) trait Sample: Element + PartialOrd + Add<Output = Self> + Div<Output = Self> {
    fn from_count(count: usize) -> Self;
    fn is_nan(self) -> bool;
}

macro_rules! samples {
    ($($rust:ty),*) => {
        $(impl Sample for $rust {
            fn from_count(count: usize) -> Self {
                count as Self
            }

            fn is_nan(self) -> bool {
                self.is_nan()
            }
        })*
    };
}
samples!(f32, f64);

/// The part of a window that lies in `x`, which is not empty.
struct Window {
    rows: Range<usize>,
    columns: Range<usize>,
    width: usize,
    divisor: usize,
}

impl Window {
    /// Calls `visit` with each position in the plane, in order.
    #[inline(always)]
    fn for_each(&self, mut visit: impl FnMut(usize)) {
        for row in self.rows.clone() {
            self.columns.clone().for_each(|column| visit(row * self.width + column));
        }
    }

    #[inline(always)]
    fn corner(&self) -> usize {
        self.rows.start * self.width + self.columns.start
    }

    /// Each lane's first NaN, or else its first greatest element, and how far that lies past the corner.
    #[inline(always)]
    fn winners<T: Sample, const L: usize>(&self, x: &[[T; L]]) -> ([T; L], [u32; L]) {
        let (mut greatest, mut distances) = (x[self.corner()], [0; L]);
        self.for_each(|position| {
            let (pixel, distance) = (x[position], (position - self.corner()) as u32);
            for lane in 0..L {
                let kept = (greatest[lane] >= pixel[lane]) | greatest[lane].is_nan();
                greatest[lane] = select_unpredictable(kept, greatest[lane], pixel[lane]);
                distances[lane] = select_unpredictable(kept, distances[lane], distance);
            }
        });
        (greatest, distances)
    }
}

/// Calls `visit` with each window that holds any of `x`, and its position in a plane of `y`.
#[inline(always)]
fn for_each_window(geometry: &PoolGeometry, mut visit: impl FnMut(usize, Window)) {
    let span = |axis: usize, index: usize| {
        let (size, padding) = (geometry.input[axis], geometry.padding[axis]);
        let start = index * geometry.stride[axis];
        let end = (start + geometry.window[axis]).min(size + 2 * padding);
        let inside = start.saturating_sub(padding)..end.saturating_sub(padding).min(size);
        let counted = if geometry.kind == PoolKind::AverageWithPadding { (start..end).len() } else { inside.len() };
        (inside, counted)
    };
    for row in 0..geometry.output[0] {
        let (rows, counted_rows) = span(0, row);
        for column in 0..geometry.output[1] {
            let (columns, counted_columns) = span(1, column);
            if !rows.is_empty() && !columns.is_empty() {
                let divisor = counted_rows * counted_columns;
                let window = Window { rows: rows.clone(), columns, width: geometry.input[1], divisor };
                visit(row * geometry.output[1] + column, window);
            }
        }
    }
}

/// How many planes are pooled together.
pub(super) fn lanes(geometry: &PoolGeometry) -> usize {
    if geometry.planes > 1 && area(geometry.input) <= LARGEST_INTERLEAVED_PLANE { LANES } else { 1 }
}

/// Lends `work` room to interleave planes of `len` pixels. A lone plane needs none.
fn with_room<T: Sample, const L: usize>(len: usize, work: impl FnOnce(&mut [[T; L]])) {
    thread_local! {
        static ROOM: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
    }
    ROOM.with_borrow_mut(|room| {
        let samples = if L == 1 { 0 } else { len * L };
        room.resize(room.len().max(samples), 0.0);
        work(bytemuck::cast_slice_mut(room)[..samples].as_chunks_mut().0);
    });
}

/// The pixels of a group from the start of `planes`. If there are too few planes, the last is repeated.
fn interleave<'a, T: Sample, const L: usize>(planes: &'a [T], room: &'a mut [[T; L]]) -> &'a [[T; L]] {
    if L == 1 {
        return planes.as_chunks().0;
    }
    let len = room.len();
    let planes: [&[T]; L] = from_fn(|lane| &planes[(lane * len).min(planes.len() - len)..][..len]);
    for position in 0..len {
        room[position] = from_fn(|lane| planes[lane][position]);
    }
    room
}

/// Fills `y` from the start of `x`.
pub(super) fn forward<T: Sample, const L: usize>(geometry: &PoolGeometry, x: &[T], y: &mut [T]) {
    let (x_len, y_len) = (area(geometry.input), area(geometry.output));
    y.fill(T::zeroed());
    with_room::<T, L>(x_len, |room| {
        for (group, y) in y.chunks_mut(L * y_len).enumerate() {
            let (pixels, planes) = (interleave(&x[group * L * x_len..], room), y.len() / y_len);
            for_each_window(geometry, |position, window| {
                let pooled = if geometry.kind == PoolKind::Max {
                    window.winners(pixels).0
                } else {
                    let mut sum = [T::zeroed(); L];
                    window.for_each(|position| sum = plus(sum, pixels[position]));
                    sum.map(|sum| sum / T::from_count(window.divisor))
                };
                (0..planes).zip(pooled).for_each(|(plane, value)| y[plane * y_len + position] = value);
            });
        }
    });
}

/// Fills `dx` from the starts of `dy` and `x`.
pub(super) fn gradient<T: Sample, const L: usize>(geometry: &PoolGeometry, dy: &[T], x: &[T], dx: &mut [T]) {
    let (x_len, y_len) = (area(geometry.input), area(geometry.output));
    with_room::<T, L>(x_len, |room| {
        for (group, dx) in dx.chunks_mut(L * x_len).enumerate() {
            let (dy, planes) = (&dy[group * L * y_len..], dx.len() / x_len);
            if geometry.kind == PoolKind::Max {
                let pixels = interleave(&x[group * L * x_len..], room);
                dx.fill(T::zeroed());
                for_each_window(geometry, |position, window| {
                    for (plane, distance) in (0..planes).zip(window.winners(pixels).1) {
                        let winner = &mut dx[plane * x_len + window.corner() + distance as usize];
                        *winner = *winner + dy[plane * y_len + position];
                    }
                });
                continue;
            }
            let sums = if L == 1 { dx.as_chunks_mut().0 } else { &mut *room };
            sums.fill([T::zeroed(); L]);
            for_each_window(geometry, |position, window| {
                let gradients: [T; L] = from_fn(|lane| dy[lane.min(planes - 1) * y_len + position]);
                let shares = gradients.map(|gradient| gradient / T::from_count(window.divisor));
                window.for_each(|position| sums[position] = plus(sums[position], shares));
            });
            for (lane, plane) in dx.chunks_mut(x_len).enumerate() {
                plane.iter_mut().zip(&*room).for_each(|(sum, pixel)| *sum = pixel[lane]);
            }
        }
    });
}

#[inline(always)]
fn plus<T: Sample, const L: usize>(a: [T; L], b: [T; L]) -> [T; L] {
    from_fn(|lane| a[lane] + b[lane])
}
