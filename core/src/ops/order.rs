//! Sorting and searching. NaN sorts last, and equal elements keep their order.

use super::create::positions;
use super::registry::operators;
use crate::layout::Span;
use crate::shape::{self, Shape};
use crate::{DType, Result, Scalar, Tensor, ensure};
use gradbook_kernels::cpu;

/// Evaluates `$body` with the elements of `$x`, in a type that holds them and sorts as they do.
macro_rules! with_sortable {
    ($x:expr, |$elements:pat_param| $body:expr) => {
        match $x.routine_dtype() {
            DType::F32 => $x.to_vec::<f32>().and_then(|$elements| $body),
            DType::F64 => $x.to_vec::<f64>().and_then(|$elements| $body),
            _ => $x.to_vec::<i64>().and_then(|$elements| $body),
        }
    };
}

/// The positions of the `count` least elements of each line along the last axis, on the host.
fn least_on_host(x: &Tensor, count: usize) -> Result<Tensor> {
    let (last, len) = (x.rank() - 1, x.shape()[x.rank() - 1]);
    ensure!(u32::try_from(len).is_ok(), Unsupported, "cannot sort an axis of {len} elements");
    let order = with_sortable!(x, |elements| Ok(cpu::least_of_lines(&elements, len, count)))?;
    x.uploaded(&order, &shape::splice(x.shape(), last, &[count]), DType::I64)
}

fn sorted_on_host(x: &Tensor) -> Result<Tensor> {
    with_sortable!(x, |mut elements| {
        cpu::sort_lines(&mut elements, x.shape()[x.rank() - 1]);
        x.uploaded(&elements, x.shape(), x.dtype())
    })
}

fn precedes(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    super::logical_or(&a.lt(b)?, &super::isnan(b)?.and(super::logical_not(&super::isnan(a)?)?)?)
}

/// As [`least_on_host`], by a bitonic network of element-wise steps, which any back end runs.
fn least_by_network(x: &Tensor, count: usize) -> Result<Tensor> {
    let last = x.rank() - 1;
    let (len, lines) = (x.shape()[last], x.len() / x.shape()[last]);
    let padded = len.next_power_of_two();
    let (wide, filler) = match x.dtype() {
        dtype if dtype.is_float() => (dtype, Scalar::Float(f64::NAN)),
        _ => (DType::I64, Scalar::Int(i64::MAX)),
    };
    let mut keys = super::pad(&x.cast(wide)?.reshape(&[lines, len])?, &[0, 0, 0, (padded - len) as i64], filler)?;
    let place = positions(padded, 1, 2, x.device)?.cast(DType::I32)?;
    let mut order = place.broadcast(&[lines, padded])?;
    for run in (1..=padded.ilog2()).map(|power| 1usize << power) {
        for gap in (0..run.ilog2()).rev().map(|power| 1usize << power) {
            let partner = |of: &Tensor| {
                let pairs = of.reshape(&[lines, padded / (2 * gap), 2, gap])?;
                pairs.narrow(2, Span { start: 1, step: -1, count: 2 }).reshape(&[lines, padded])
            };
            let (other_keys, other_order) = (partner(&keys)?, partner(&order)?);
            let ties_first = super::logical_not(&precedes(&other_keys, &keys)?)?.and(order.lt(&other_order)?)?;
            let is_first = super::logical_or(&precedes(&keys, &other_keys)?, &ties_first)?;
            let wants_first = place.and(gap as f64)?.equal(0.0)?.equal(place.and(run as f64)?.equal(0.0)?)?;
            let stays = is_first.equal(wants_first)?;
            (keys, order) = (keys.or_else(&stays, other_keys)?, order.or_else(&stays, other_order)?);
        }
    }
    order.narrow(1, Span::run(0, count)).cast(DType::I64)?.reshape(&shape::splice(x.shape(), last, &[count]))
}

operators! {
    /// The int64 positions that sort each line along `axis`: all of them, or the first `count`.
    fn argsort(x: &Tensor, axis: i64, descending: bool, count: Option<i64>) -> Tensor {
        let axis = shape::axis("argsort", axis, x.rank())?;
        let len = x.shape()[axis];
        let count = count.map_or(Ok(len), |count| shape::size("topk", "k", count))?;
        ensure!(count <= len, Value, "topk: k is {count}, but the axis has only {len} elements");
        if x.is_empty() || count == 0 {
            return Tensor::full(Scalar::Int(0), DType::I64, &shape::splice(x.shape(), axis, &[count]), x.device);
        }
        let keys = match (descending, x.dtype().is_float()) {
            (false, _) => x.detach(),
            (true, true) => x.detach().neg()?,
            (true, false) => super::invert(x)?,
        };
        keys.in_signed_order()?.along_last(axis, |keys| if keys.is_on_cpu()? { least_on_host(keys, count) } else { least_by_network(keys, count) })
    }

    fn sort(x: &Tensor, axis: i64, descending: bool) -> Tensor {
        if !descending && !x.is_tracked() && !x.is_empty() && x.dtype() != DType::U64 && x.is_on_cpu()? {
            return x.along_last(shape::axis("sort", axis, x.rank())?, sorted_on_host);
        }
        super::take_along_axis(x, &argsort(x, axis, descending, None)?, axis)
    }

    /// For each value, how many elements of the sorted vector come before it. With `right`, equal ones count too.
    fn searchsorted(sorted: &Tensor, values: &Tensor, right: bool) -> Tensor {
        sorted.check_matches("searchsorted", values)?;
        ensure!(sorted.rank() == 1, Value, "searchsorted: the sorted array must have one axis, not {}", sorted.rank());
        let (sorted, values, len) = (sorted.detach(), values.detach(), sorted.len());
        let mut count = Tensor::full(Scalar::Int(0), DType::I64, &Shape::from_slice(values.shape()), values.device)?;
        for power in (0..usize::BITS - len.leading_zeros()).rev() {
            let more = count.add((1usize << power) as f64)?;
            let element = super::take(&sorted, &more.sub(1.0)?, 0, "clip")?;
            let counts = if right { super::logical_not(&precedes(&values, &element)?)? } else { precedes(&element, &values)? };
            count = more.or_else(&counts.and(more.le(len as f64)?)?, &count)?;
        }
        Ok(count)
    }
}
