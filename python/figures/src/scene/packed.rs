//! Long runs of numbers and colours, which arrive as bytes so that Python need not visit each one.

use std::fmt;
use std::ops::Deref;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use crate::color::Color;

/// Items of `N` bytes each, or a plain list of them.
pub struct Packed<T, const N: usize>(pub Vec<T>);

/// Little-endian float64.
pub type Samples = Packed<f64, 8>;
/// RGBA bytes.
pub type Colors = Packed<Color, 4>;

pub trait Item<const N: usize> {
    fn from_bytes(bytes: [u8; N]) -> Self;
}

impl Item<8> for f64 {
    fn from_bytes(bytes: [u8; 8]) -> Self {
        Self::from_le_bytes(bytes)
    }
}

impl Item<4> for Color {
    fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(bytes)
    }
}

impl<T: Copy + Default, const N: usize> Packed<T, N> {
    /// The item for the `index`th shape, when the items repeat as often as needed.
    pub fn cycled(&self, index: usize) -> T {
        match self.0[..] {
            [] => T::default(),
            [only] => only,
            _ => self.0.get(index).copied().unwrap_or_else(|| self.0[index % self.0.len()]),
        }
    }
}

impl<T, const N: usize> Default for Packed<T, N> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const N: usize> Deref for Packed<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Item<N> + Deserialize<'de>, const N: usize> Deserialize<'de> for Packed<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self::default())
    }
}

impl<'de, T: Item<N> + Deserialize<'de>, const N: usize> Visitor<'de> for Packed<T, N> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a list, or items of {N} bytes")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Self, E> {
        match bytes.as_chunks() {
            (items, []) => Ok(Self(items.iter().copied().map(T::from_bytes).collect())),
            _ => Err(E::invalid_length(bytes.len(), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.0.push(item);
        }
        Ok(self)
    }
}

impl<T, const N: usize> From<Vec<T>> for Packed<T, N> {
    fn from(items: Vec<T>) -> Self {
        Self(items)
    }
}
