//! Copies ranges of a strided view to and from dense memory, a block of rows at a time.

use super::memory::LINE;
use crate::ir::{MAX_RANK, View};
use std::ops::Range;

#[derive(Clone, Copy)]
struct Axis {
    size: usize,
    stride: isize,
}

/// A view's axes, the innermost first. There are at least two.
pub(super) struct Layout(Vec<Axis>);

/// Consecutive elements of a view: `rows` runs along its innermost axis, each of `columns` elements.
#[derive(Clone, Copy)]
struct Patch {
    /// Of the first element, in the view's buffer and in the dense range.
    position: isize,
    dense: usize,
    rows: usize,
    columns: usize,
}

impl Layout {
    pub fn new(shape: &[usize], strides: &[isize]) -> Self {
        let mut axes: Vec<Axis> = Vec::new();
        for (&size, &stride) in shape.iter().zip(strides).rev().filter(|(size, _)| **size != 1) {
            match axes.last_mut() {
                Some(inner) if stride == inner.stride * inner.size as isize => inner.size *= size,
                _ => axes.push(Axis { size, stride }),
            }
        }
        axes.resize(axes.len().max(2), Axis { size: 1, stride: 0 });
        Self(axes)
    }

    pub fn of(view: &View) -> Self {
        Self::new(&view.shape, &view.strides)
    }

    /// What moving an element costs, in the units of [`super::threads::split`].
    pub fn cost(&self) -> usize {
        let Axis { size, stride } = self.0[0];
        if matches!(stride, 0 | 1) { 1 + 32 / size } else { 16 }
    }

    /// The length of a row, if its elements lie far apart but next to those of the following row, as in a transpose.
    pub fn transposed_row(&self) -> Option<usize> {
        let [near, far] = [1, 0].map(|axis| self.0[axis].stride.unsigned_abs());
        (near == 1 && far >= LINE).then_some(self.0[0].size)
    }

    #[inline(always)]
    fn for_each_patch(&self, range: Range<usize>, mut visit: impl FnMut(Patch)) {
        let axes = &self.0[..];
        let mut coordinates = [0; MAX_RANK + 1];
        let (mut position, mut rest) = (0, range.start);
        for (coordinate, axis) in coordinates.iter_mut().zip(axes) {
            (rest, *coordinate) = if rest < axis.size { (0, rest) } else { (rest / axis.size, rest % axis.size) };
            position += *coordinate as isize * axis.stride;
        }
        let (width, mut dense) = (axes[0].size, 0);
        loop {
            let left = range.len() - dense;
            let (rows, columns) = if coordinates[0] > 0 || left < 2 * width {
                (1, left.min(width - coordinates[0]))
            } else {
                let rows = axes[1].size - coordinates[1];
                (if rows * width <= left { rows } else { left / width }, width)
            };
            visit(Patch { position, dense, rows, columns });
            dense += rows * columns;
            if dense == range.len() {
                return;
            }
            position -= std::mem::take(&mut coordinates[0]) as isize * axes[0].stride;
            let mut advance = rows;
            for (coordinate, axis) in coordinates[1..].iter_mut().zip(&axes[1..]) {
                *coordinate += advance;
                position += advance as isize * axis.stride;
                if *coordinate < axis.size {
                    break;
                }
                position -= std::mem::take(coordinate) as isize * axis.stride;
                advance = 1;
            }
        }
    }

    /// Calls `visit` with each element's number within `range`, and its position.
    #[inline(always)]
    pub fn for_each(&self, range: Range<usize>, mut visit: impl FnMut(usize, isize)) {
        let (step, row_step) = (self.0[0].stride, self.0[1].stride);
        self.for_each_patch(
            range,
            #[inline(always)]
            |patch| {
                for row in 0..patch.rows {
                    let (dense, start) = (patch.dense + row * patch.columns, patch.position + row as isize * row_step);
                    for column in 0..patch.columns {
                        visit(dense + column, start + column as isize * step);
                    }
                }
            },
        );
    }

    /// Copies `range` of the view at `origin` to `out`.
    ///
    /// # Safety
    /// The view's elements are readable, and `out` has room for the range and overlaps none of them.
    #[inline(always)]
    pub unsafe fn read<T: Copy>(&self, origin: *const T, range: Range<usize>, out: *mut T) {
        // SAFETY: the caller's promise.
        self.for_each(range, |dense, position| unsafe { *out.add(dense) = *origin.offset(position) });
    }

    /// As [`Self::read`], but moves whole cache lines, which spares short runs a scalar tail.
    ///
    /// # Safety
    /// As for `read`. Also, the line after each run may be read, and the line after `out`'s range may be written.
    #[inline(always)]
    pub unsafe fn read_lines<T: Copy>(&self, origin: *const T, range: Range<usize>, out: *mut T) {
        let (step, row_step) = (self.0[0].stride, self.0[1].stride);
        let lanes = LINE / size_of::<T>();
        // SAFETY: the caller's promise. Runs go in order, so each overwrites what the one before spilled.
        unsafe {
            if !matches!(step, 0 | 1) {
                return self.read(origin, range, out);
            }
            self.for_each_patch(
                range,
                #[inline(always)]
                |patch| {
                    let mut from = origin.offset(patch.position);
                    let mut to = out.add(patch.dense);
                    for _ in 0..patch.rows {
                        let mut column = 0;
                        if step == 0 {
                            let line = [*from; LINE];
                            while column < patch.columns {
                                to.add(column).copy_from_nonoverlapping(line.as_ptr(), lanes);
                                column += lanes;
                            }
                        } else {
                            while column < patch.columns {
                                to.add(column).copy_from_nonoverlapping(from.add(column), lanes);
                                column += lanes;
                            }
                        }
                        from = from.wrapping_offset(row_step);
                        to = to.add(patch.columns);
                    }
                },
            );
        }
    }

    /// Copies `values` to `range` of the view at `origin`.
    ///
    /// # Safety
    /// The range's elements are writable, and `values` has as many and overlaps none of them.
    #[inline(always)]
    pub unsafe fn write<T: Copy>(&self, origin: *mut T, range: Range<usize>, values: *const T) {
        // SAFETY: the caller's promise.
        self.for_each(range, |dense, position| unsafe { *origin.offset(position) = *values.add(dense) });
    }
}
