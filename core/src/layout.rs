//! Where an array's elements lie in dense storage, and how views change that.

use gradbook_kernels::ir::{self, Shape, Strides};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub shape: Shape,
    pub strides: Strides,
    pub offset: usize,
}

impl Clone for Layout {
    // `from_slice` is a plain copy, which the derived clone is not, and recording clones a layout per operand.
    fn clone(&self) -> Self {
        Self { shape: Shape::from_slice(&self.shape), strides: Strides::from_slice(&self.strides), offset: self.offset }
    }
}

/// `count` positions along an axis, from `start`, `step` apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub step: isize,
    pub count: usize,
}

impl Span {
    pub fn run(start: usize, count: usize) -> Self {
        Self { start, step: 1, count }
    }
}

impl Layout {
    pub fn dense(shape: &[usize]) -> Self {
        let mut strides = Strides::from_elem(1, shape.len());
        for axis in (1..shape.len()).rev() {
            strides[axis - 1] = strides[axis] * shape[axis] as isize;
        }
        Self { shape: Shape::from_slice(shape), strides, offset: 0 }
    }

    /// Every element at position 0.
    pub fn splat(shape: &[usize]) -> Self {
        Self { shape: Shape::from_slice(shape), strides: Strides::from_elem(0, shape.len()), offset: 0 }
    }

    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn is_contiguous(&self) -> bool {
        ir::is_contiguous(&self.shape, &self.strides)
    }

    /// Whether this is all of a storage of `len` elements, in order.
    pub fn is_whole(&self, len: usize) -> bool {
        self.offset == 0 && self.len() == len && self.is_contiguous()
    }

    /// How many positions lie from the lowest to the highest that are used.
    pub fn reach(&self) -> usize {
        1 + self.axes().map(|(size, stride)| size.saturating_sub(1) * stride.unsigned_abs()).sum::<usize>()
    }

    fn axes(&self) -> impl DoubleEndedIterator<Item = (usize, isize)> + '_ {
        self.shape.iter().copied().zip(self.strides.iter().copied())
    }

    /// The same elements in the same order, on the fewest axes, and at least one.
    pub fn merged(&self) -> Self {
        let mut merged = Self { shape: Shape::new(), strides: Strides::new(), offset: self.offset };
        for (size, stride) in self.axes().filter(|&(size, _)| size != 1) {
            match merged.shape.last_mut().zip(merged.strides.last_mut()) {
                Some((outer_size, outer_stride)) if *outer_stride == stride * size as isize => {
                    *outer_size *= size;
                    *outer_stride = stride;
                }
                _ => {
                    merged.shape.push(size);
                    merged.strides.push(stride);
                }
            }
        }
        if merged.shape.is_empty() {
            merged.shape.push(1);
            merged.strides.push(1);
        }
        merged
    }

    /// `shape` has as many elements. `None` if no strides can describe the result.
    pub fn reshaped(&self, shape: &[usize]) -> Option<Self> {
        let mut result = Self { offset: self.offset, ..Self::dense(shape) };
        if self.is_contiguous() || self.len() == 0 {
            return Some(result);
        }
        let merged = self.merged();
        let mut runs = merged.axes().rev();
        let (mut left, mut stride) = (1, 0);
        for (&size, result_stride) in shape.iter().zip(&mut result.strides).rev() {
            if left == 1 && size != 1 {
                (left, stride) = runs.next()?;
            }
            if left % size != 0 {
                return None;
            }
            *result_stride = stride;
            left /= size;
            stride *= size as isize;
        }
        Some(result)
    }

    pub fn permuted(&self, axes: &[usize]) -> Self {
        Self {
            shape: axes.iter().map(|&axis| self.shape[axis]).collect(),
            strides: axes.iter().map(|&axis| self.strides[axis]).collect(),
            offset: self.offset,
        }
    }

    /// `None` if this does not broadcast to `shape`.
    pub fn broadcast(&self, shape: &[usize]) -> Option<Self> {
        let added = shape.len().checked_sub(self.shape.len())?;
        let mut result = Self { offset: self.offset, ..Self::splat(shape) };
        for (axis, (size, stride)) in self.axes().enumerate() {
            if size == shape[added + axis] {
                result.strides[added + axis] = stride;
            } else if size != 1 {
                return None;
            }
        }
        Some(result)
    }

    /// One span for each axis.
    pub fn sliced(&self, spans: &[Span]) -> Self {
        let mut result = self.clone();
        for (axis, span) in spans.iter().enumerate() {
            result.shape[axis] = span.count;
            if span.count > 0 {
                result.offset = result.offset.wrapping_add_signed(span.start as isize * self.strides[axis]);
            }
            if span.count > 1 {
                result.strides[axis] *= span.step;
            }
        }
        result
    }
}
