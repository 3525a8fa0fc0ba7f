//! Operators that rearrange, repeat and join elements.

use super::ViewOp;
use super::registry::operators;
use crate::autograd::Keep;
use crate::graph::Value;
use crate::layout::{Layout, Span};
use crate::shape::{self, Shape, Tuple};
use crate::{Error, Result, Scalar, Tensor, ensure};

fn first<'a>(name: &str, parts: &'a [Tensor]) -> Result<&'a Tensor> {
    parts.first().ok_or_else(|| Error::Value(format!("{name}: needs at least one array")))
}

/// Where a run along one axis lies in a dense array of `shape`.
fn band(shape: &[usize], axis: usize, run: Span) -> Layout {
    let spans = shape.iter().enumerate().map(|(other, &size)| if other == axis { run } else { Span::run(0, size) });
    Layout::dense(shape).sliced(&spans.collect::<Vec<_>>())
}

/// Repeats one axis `count` times: each element in turn, or else the whole axis.
fn repeated(x: &Tensor, axis: usize, count: usize, each: bool) -> Result<Tensor> {
    let [outer, size, inner] = shape::around(x.shape(), axis..axis + 1);
    let (source, stretched) = if each { ([size, 1], [size, count]) } else { ([1, size], [count, size]) };
    let stretched = [outer, stretched[0], stretched[1], inner];
    shape::checked_len(&stretched)?;
    x.reshape(&[outer, source[0], source[1], inner])?.broadcast(&stretched)?.reshape(&shape::splice(x.shape(), axis, &[size * count]))
}

operators! {
    /// One size may be -1.
    fn reshape(x: &Tensor, sizes: &[i64]) -> Tensor {
        x.reshape(&shape::infer(x.shape(), sizes)?)
    }

    /// With no axes, it reverses them.
    fn transpose(x: &Tensor, axes: Option<&[i64]>) -> Tensor {
        x.view(ViewOp::permutation(axes, x.rank())?)
    }

    fn broadcast_to(x: &Tensor, sizes: &[i64]) -> Tensor {
        x.broadcast(&shape::from_sizes("broadcast_to", sizes)?)
    }

    fn concatenate(parts: &[Tensor], axis: i64) -> Tensor {
        let first = first("concatenate", parts)?;
        let axis = shape::axis("concatenate", axis, first.rank())?;
        let mut shape = shape::splice(first.shape(), axis, &[0]);
        let mut runs = Vec::with_capacity(parts.len());
        for part in parts {
            first.check_matches("concatenate", part)?;
            ensure!(
                part.rank() == first.rank() && shape::splice(part.shape(), axis, &[shape[axis]]) == shape,
                Value,
                "concatenate: shapes {} and {} differ outside axis {axis}",
                Tuple(first.shape()),
                Tuple(part.shape())
            );
            runs.push(Span::run(shape[axis], part.shape()[axis]));
            shape[axis] += part.shape()[axis];
            shape::checked_len(&shape)?;
        }
        let mut joined = None;
        for (part, &run) in parts.iter().zip(&runs).filter(|(part, _)| !part.is_empty()) {
            joined = Some(Value::place(first.device, joined.as_ref(), &shape, band(&shape, axis, run), &part.value)?);
        }
        let joined = joined.map_or_else(|| first.full_as(0.0, &shape), |value| Tensor::new(value, first.device));
        let inputs: Vec<&Tensor> = parts.iter().collect();
        Ok(joined.traced(&inputs, Keep::Nothing, move |step, input| Ok(step.grad.narrow(axis, runs[input]))))
    }

    /// Joins arrays of one shape along a new axis.
    fn stack(parts: &[Tensor], axis: i64) -> Tensor {
        let first = first("stack", parts)?;
        let mut shape = Shape::from_slice(first.shape());
        shape.insert(shape::axis("stack", axis, first.rank() + 1)?, 1);
        let layers = parts.iter().map(|part| {
            let (a, b) = (Tuple(first.shape()), Tuple(part.shape()));
            ensure!(a.0 == b.0, Value, "stack: shapes {a} and {b} differ");
            part.reshape(&shape)
        });
        concatenate(&layers.collect::<Result<Vec<_>>>()?, axis)
    }

    /// Repeats the whole array along each axis. The shorter of the shape and the counts is padded with leading ones.
    fn tile(x: &Tensor, counts: &[i64]) -> Tensor {
        let counts = shape::from_sizes("tile", counts)?;
        let mut shape = Shape::from_elem(1, counts.len().saturating_sub(x.rank()));
        shape.extend_from_slice(x.shape());
        let mut axes = (0..shape.len()).rev().zip(counts.iter().rev());
        axes.try_fold(x.reshape(&shape)?, |tiled, (axis, &count)| repeated(&tiled, axis, count, false))
    }

    /// Repeats each element along an axis.
    fn repeat(x: &Tensor, count: i64, axis: i64) -> Tensor {
        repeated(x, shape::axis("repeat", axis, x.rank())?, shape::size("repeat", "the count", count)?, true)
    }

    /// Surrounds the array with a constant. `widths` holds the amount before and after each axis.
    fn pad(x: &Tensor, widths: &[i64], value: Scalar) -> Tensor {
        ensure!(widths.len() == 2 * x.rank(), Value, "pad: {} widths do not fit {} dimensions", widths.len(), x.rank());
        let (mut shape, mut spans) = (Shape::new(), Vec::new());
        for (&size, pair) in x.shape().iter().zip(widths.chunks(2)) {
            let (before, after) = (shape::size("pad", "a width", pair[0])?, shape::size("pad", "a width", pair[1])?);
            shape.push(before + size + after);
            spans.push(Span::run(before, size));
        }
        Tensor::full(value, x.dtype(), &shape, x.device)?.with_region(&Layout::dense(&shape).sliced(&spans), x)
    }

    /// As `pad`, with the array's own elements. `mode` is `edge`, `reflect`, `symmetric` or `wrap`.
    fn extend(x: &Tensor, widths: &[i64], mode: &str) -> Tensor {
        ensure!(widths.len() == 2 * x.rank(), Value, "pad: {} widths do not fit {} dimensions", widths.len(), x.rank());
        let mut result = x.clone();
        for (axis, pair) in widths.chunks(2).enumerate().filter(|(_, pair)| **pair != [0, 0]) {
            let (before, after) = (shape::size("pad", "a width", pair[0])?, shape::size("pad", "a width", pair[1])?);
            let size = x.shape()[axis];
            ensure!(size > 0, Value, "pad: cannot extend axis {axis}, which is empty");
            let at = super::positions(before + size + after, 0, 1, x.device)?.sub(before as f64)?;
            let folded = |period: usize, turn: usize| {
                let phase = super::remainder(&at, &at.full_as(period as f64, &[]))?;
                phase.min(phase.sub_from(turn as f64)?)
            };
            let sources = match mode {
                "edge" => at.max(0.0)?.min(size as f64 - 1.0)?,
                "wrap" => folded(size, 2 * size)?,
                "reflect" => folded(2 * size - 2, 2 * size - 2)?,
                "symmetric" => folded(2 * size, 2 * size - 1)?,
                _ => crate::bail!(Value, "pad: there is no mode {mode:?}"),
            };
            result = result.take(&sources, axis)?;
        }
        Ok(result)
    }
}
