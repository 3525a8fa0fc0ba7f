//! Running totals along an axis.

use super::registry::operators;
use crate::autograd::Keep;
use crate::layout::Span;
use crate::{DType, Element, Result, Tensor, bail, shape};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Total {
    Sum,
    Product,
    Greatest,
    Least,
}

fn in_order<T: Element>(x: &Tensor, axis: usize, combine: impl Fn(T, T) -> T) -> Result<Tensor> {
    let [_, len, inner] = shape::around(x.shape(), axis..axis + 1);
    let mut elements = x.to_vec::<T>()?;
    for block in elements.chunks_mut(len * inner) {
        for at in inner..block.len() {
            block[at] = combine(block[at - inner], block[at]);
        }
    }
    x.uploaded(&elements, x.shape(), x.dtype())
}

fn on_host(x: &Tensor, axis: usize, total: Total) -> Result<Tensor> {
    match (x.dtype().is_float(), total) {
        (true, Total::Sum) => in_order(x, axis, |a: f64, b| a + b),
        (true, Total::Product) => in_order(x, axis, |a: f64, b| a * b),
        (true, Total::Greatest) => in_order(x, axis, |a: f64, b| if a.is_nan() || a >= b { a } else { b }),
        (true, Total::Least) => in_order(x, axis, |a: f64, b| if a.is_nan() || a <= b { a } else { b }),
        (false, Total::Sum) => in_order(x, axis, i64::wrapping_add),
        (false, Total::Product) => in_order(x, axis, i64::wrapping_mul),
        (false, Total::Greatest) => in_order(x, axis, i64::max),
        (false, Total::Least) => in_order(x, axis, i64::min),
    }
}

/// In element-wise steps that each double the span totalled, which any back end runs and autograd follows.
fn by_doubling(x: &Tensor, axis: usize, total: Total) -> Result<Tensor> {
    let combine = match total {
        Total::Sum => super::add,
        Total::Product => super::multiply,
        Total::Greatest => super::maximum,
        Total::Least => super::minimum,
    };
    let len = x.shape()[axis];
    let mut totals = x.clone();
    for span in (0..usize::BITS).map(|power| 1usize << power).take_while(|&span| span < len) {
        let later = combine(&totals.narrow(axis, Span::run(0, len - span)), &totals.narrow(axis, Span::run(span, len - span)))?;
        totals = super::concatenate(&[totals.narrow(axis, Span::run(0, span)), later], axis as i64)?;
    }
    Ok(totals)
}

fn scan(x: &Tensor, axis: usize, total: Total) -> Result<Tensor> {
    if x.is_empty() {
        return Ok(x.clone());
    }
    if x.is_tracked() && total == Total::Sum {
        let len = x.shape()[axis];
        let backwards = Span { start: len - 1, step: -1, count: len };
        return Ok(scan(&x.detach(), axis, total)?.traced(&[x], Keep::Nothing, move |step, _| {
            Ok(scan(&step.grad.narrow(axis, backwards), axis, total)?.narrow(axis, backwards))
        }));
    }
    if x.is_on_cpu()? && !x.is_tracked() && !matches!(x.dtype(), DType::Bool | DType::U64) { on_host(x, axis, total) } else { x.widened(|x| by_doubling(x, axis, total)) }
}

operators! {
    /// `kind` is `sum`, `prod`, `max` or `min`. The result has the array's own dtype.
    fn cumulative(x: &Tensor, kind: &str, axis: i64) -> Tensor {
        let total = match kind {
            "sum" => Total::Sum,
            "prod" => Total::Product,
            "max" => Total::Greatest,
            "min" => Total::Least,
            _ => bail!(Value, "cumulative: there is no kind {kind:?}"),
        };
        scan(x, shape::axis("cumulative", axis, x.rank())?, total)
    }
}
