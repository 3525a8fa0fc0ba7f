//! Rules on shapes and axes, with the errors that they give.

use crate::{Result, bail, ensure};
pub use gradbook_kernels::ir::{MAX_RANK, Shape};
use std::fmt;

/// Keeps every byte count and signed offset clear of overflow.
const MAX_ELEMENTS: usize = isize::MAX as usize / 8;

/// Prints as a Python tuple.
pub struct Tuple<'a, T>(pub &'a [T]);

impl<T: fmt::Display> fmt::Display for Tuple<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items: Vec<String> = self.0.iter().map(T::to_string).collect();
        write!(f, "({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
    }
}

/// The number of elements of a shape that has not been checked yet.
pub fn checked_len(shape: &[usize]) -> Result<usize> {
    ensure!(shape.len() <= MAX_RANK, Value, "an array may have {MAX_RANK} axes, not {}", shape.len());
    let nonzero = shape.iter().try_fold(1usize, |len, &size| len.checked_mul(size.max(1)));
    ensure!(nonzero.is_some_and(|len| len <= MAX_ELEMENTS), OutOfMemory, "shape {} is too large", Tuple(shape));
    Ok(shape.iter().product())
}

pub fn size(op: &str, what: &str, value: i64) -> Result<usize> {
    ensure!(value >= 0, Value, "{op}: {what} must not be negative, got {value}");
    ensure!(value as u64 <= MAX_ELEMENTS as u64, OutOfMemory, "{op}: {what} {value} is too large");
    Ok(value as usize)
}

pub fn from_sizes(op: &str, sizes: &[i64]) -> Result<Shape> {
    let shape = sizes.iter().map(|&value| size(op, "a dimension", value)).collect::<Result<Shape>>()?;
    checked_len(&shape)?;
    Ok(shape)
}

/// Resolves the one `-1` that a reshape may hold.
pub fn infer(from: &[usize], wanted: &[i64]) -> Result<Shape> {
    let unknown = wanted.iter().position(|&size| size == -1);
    let known: smallvec::SmallVec<[i64; 4]> =
        wanted.iter().enumerate().map(|(axis, &size)| if Some(axis) == unknown { 1 } else { size }).collect();
    ensure!(!known.contains(&-1), Value, "reshape: only one size of {} may be -1", Tuple(wanted));
    let mut shape = from_sizes("reshape", &known)?;
    let (len, known_len): (usize, usize) = (from.iter().product(), shape.iter().product());
    match unknown {
        Some(axis) if known_len > 0 && len % known_len == 0 => shape[axis] = len / known_len,
        None if known_len == len => {}
        _ => bail!(Value, "reshape: cannot turn shape {} into {}", Tuple(from), Tuple(wanted)),
    }
    Ok(shape)
}

pub fn broadcast(op: &str, a: &[usize], b: &[usize]) -> Result<Shape> {
    if a == b {
        return Ok(Shape::from_slice(a));
    }
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut shape = Shape::from_slice(long);
    for (size, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        if *size == 1 {
            *size = other;
        } else if other != 1 && other != *size {
            bail!(Value, "{op}: shapes {} and {} do not broadcast: {size} != {other}", Tuple(a), Tuple(b));
        }
    }
    checked_len(&shape)?;
    Ok(shape)
}

/// Counts a negative axis from the end.
pub fn axis(op: &str, axis: i64, rank: usize) -> Result<usize> {
    let resolved = if axis < 0 { axis + rank as i64 } else { axis };
    ensure!((0..rank as i64).contains(&resolved), Value, "{op}: axis {axis} is out of range for {rank} dimensions");
    Ok(resolved as usize)
}

/// Distinct axes, in the order given.
pub fn axes(op: &str, axes: &[i64], rank: usize) -> Result<Shape> {
    let mut resolved = Shape::new();
    for &given in axes {
        let next = axis(op, given, rank)?;
        ensure!(!resolved.contains(&next), Value, "{op}: axis {given} is repeated in {}", Tuple(axes));
        resolved.push(next);
    }
    Ok(resolved)
}

/// The sizes before, at and after a range of axes.
pub(crate) fn around(shape: &[usize], axes: std::ops::Range<usize>) -> [usize; 3] {
    [&shape[..axes.start], &shape[axes.clone()], &shape[axes.end..]].map(|part| part.iter().product())
}

/// `shape` with one axis replaced by any number of them.
pub(crate) fn splice(shape: &[usize], axis: usize, sizes: &[usize]) -> Shape {
    shape[..axis].iter().chain(sizes).chain(&shape[axis + 1..]).copied().collect()
}
