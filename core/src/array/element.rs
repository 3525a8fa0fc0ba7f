//! Reads and writes one element where it lies, since a loop over scalars cannot afford a node for each.

use super::Array;
use crate::Scalar;

impl Array {
    /// Where an element comes among the storage's, if there is one index for each axis and all are in range.
    fn position_of(&self, indices: &[i64]) -> Option<usize> {
        let shape = self.shape();
        let resolved = indices.iter().zip(shape).map(|(&index, &size)| {
            usize::try_from(if index < 0 { index + size as i64 } else { index }).ok().filter(|&index| index < size)
        });
        match &self.view {
            _ if indices.len() != shape.len() || self.is_tracked() => None,
            None => resolved.zip(shape).try_fold(0, |position, (index, size)| Some(position * size + index?)),
            Some(view) => resolved.zip(&view.strides).try_fold(view.offset, |position, (index, stride)| {
                position.checked_add_signed(index? as isize * stride)
            }),
        }
    }

    /// The element at these indices, if it can be had at once. [`Self::get`] serves every case.
    pub fn peek(&self, indices: &[i64]) -> Option<Scalar> {
        self.storage.value.borrow().peek(self.position_of(indices)?)
    }

    /// Writes the element at these indices if that can be done at once, and says whether it could.
    /// [`Self::set`] serves every case.
    pub fn poke(&self, indices: &[i64], element: Scalar) -> bool {
        let position = self.position_of(indices).filter(|_| !self.is_read_only());
        position.is_some_and(|position| self.storage.value.borrow().poke(position, element))
    }
}
