//! Reductions and running totals.

use super::arithmetic::{GREATER, LESSER, Twin};
use super::{Operator, folding, one};
use crate::arranging::{Arranging, Span};
use crate::call::Call;
use crate::value::Value;
use gradbook_core::{DType, Result, Scalar, Tensor, ops, shape};

const AXES: &str = "axes keepdims noop_with_empty_axes";
const POSITION: &str = "axis keepdims select_last_index";

pub const OPERATORS: &[Operator] = &[
    folding("ReduceSum", AXES, |call| fold(call, ops::sum, Twin::Numbers(i64::wrapping_add, |a, b| a + b))),
    folding("ReduceProd", AXES, |call| fold(call, ops::prod, Twin::Numbers(i64::wrapping_mul, |a, b| a * b))),
    folding("ReduceMax", AXES, |call| fold(call, greatest, GREATER)),
    folding("ReduceMin", AXES, |call| {
        fold(call, |x, axes, keep| extreme(x, axes, keep, ops::min, f64::INFINITY), LESSER)
    }),
    one("ReduceMean", AXES, |call| reduce(call, mean)),
    one("ReduceL1", AXES, |call| reduce(call, |x, axes, keep| ops::sum(&x.abs()?, axes, keep))),
    one("ReduceL2", AXES, |call| reduce(call, |x, axes, keep| in_floats(x, &|x| ops::l2_norm(x, axes, keep)))),
    one("ReduceSumSquare", AXES, |call| reduce(call, |x, axes, keep| ops::sum(&x.square()?, axes, keep))),
    one("ReduceLogSum", AXES, |call| reduce(call, |x, axes, keep| in_floats(x, &|x| ops::sum(x, axes, keep)?.log()))),
    one("ReduceLogSumExp", AXES, |call| reduce(call, |x, axes, keep| in_floats(x, &|x| log_sum_exp(x, axes, keep)))),
    one("ArgMax", POSITION, |call| position(call, ops::argmax)),
    one("ArgMin", POSITION, |call| position(call, ops::argmin)),
    one("CumSum", "exclusive reverse", |call| running(call, "sum", 0)),
    one("CumProd", "exclusive reverse", |call| running(call, "prod", 1)),
    one("LogCumSumExp", "axis", running_log_sum),
];

type Reduction = fn(&Tensor, Option<&[i64]>, bool) -> Result<Tensor>;

/// `None` is every axis.
fn chosen_axes(call: &Call) -> Result<Option<Vec<i64>>> {
    Ok(Some(call.listed(1, "axes")?.unwrap_or_default())
        .filter(|axes| !axes.is_empty() || call.flag("noop_with_empty_axes")))
}

fn reduce(call: &Call, reduction: Reduction) -> Result<Tensor> {
    reduction(&call.tensor(0)?, chosen_axes(call)?.as_deref(), call.int("keepdims", 1) != 0)
}

/// A known list is reduced on the host.
fn fold(call: &Call, reduction: Reduction, twin: Twin) -> Result<Value> {
    let x = call.value(0)?;
    let is_list =
        x.rank() == 1 && x.dtype() != DType::U64 && matches!(chosen_axes(call)?.as_deref(), None | Some([0 | -1]));
    match x.as_known().filter(|_| is_list).and_then(|known| known.elements.iter().copied().reduce(|a, b| twin.of(a, b)))
    {
        Some(total) => Ok(Value::known(vec![total], x.dtype(), if call.int("keepdims", 1) != 0 { &[1] } else { &[] })),
        None => Ok(reduce(call, reduction)?.into()),
    }
}

fn in_floats(x: &Tensor, work: &dyn Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    if x.dtype().is_float() { work(&x.cast(x.dtype().max(DType::F32))?)? } else { work(&x.cast(DType::F64)?)? }
        .cast(x.dtype())
}

fn mean(x: &Tensor, axes: Option<&[i64]>, keep: bool) -> Result<Tensor> {
    in_floats(x, &|x| ops::mean(x, axes, keep))
}

/// Of no elements it is `infinity`, or the nearest that the dtype holds.
fn extreme(x: &Tensor, axes: Option<&[i64]>, keep: bool, reduction: Reduction, infinity: f64) -> Result<Tensor> {
    if !x.is_empty() {
        return reduction(x, axes, keep);
    }
    let (dtype, top_bit) = (x.dtype(), 1u64 << (8 * x.dtype().size() - 1));
    let value = match (dtype.is_unsigned() || dtype == DType::Bool, infinity > 0.0) {
        _ if dtype.is_float() => Scalar::Float(infinity),
        (true, is_top) => Scalar::Int(-i64::from(is_top)),
        (false, is_top) => Scalar::Unsigned(top_bit - u64::from(is_top)),
    };
    Tensor::full(value, dtype, ops::sum(x, axes, keep)?.shape(), x.device())
}

fn greatest(x: &Tensor, axes: Option<&[i64]>, keep: bool) -> Result<Tensor> {
    extreme(x, axes, keep, ops::max, f64::NEG_INFINITY)
}

fn log_sum_exp(x: &Tensor, axes: Option<&[i64]>, keep: bool) -> Result<Tensor> {
    let peak = greatest(&x.detach(), axes, true)?;
    let shift = peak.or_else(&ops::isfinite(&peak)?, 0.0)?;
    let total = ops::sum(&x.sub(&shift)?.exp()?, axes, keep)?;
    total.log()?.add(shift.shaped(&total.sizes())?)
}

fn position(call: &Call, first: fn(&Tensor, Option<i64>, bool) -> Result<Tensor>) -> Result<Tensor> {
    let (x, keep) = (call.tensor(0)?, call.int("keepdims", 1) != 0);
    let axis = call.axis(0, x.rank())?;
    if !call.flag("select_last_index") {
        return first(&x, Some(axis as i64), keep);
    }
    let size = x.sizes()[axis];
    first(&x.cut(axis, Span::backwards(size))?, Some(axis as i64), keep)?.sub_from(size as f64 - 1.0)
}

fn running(call: &Call, kind: &str, neutral: i64) -> Result<Tensor> {
    let x = call.tensor(0)?;
    let axis = shape::axis("axis", call.needed_number(1, "axis")?.to_i64(), x.rank())?;
    let size = x.sizes()[axis];
    let order = if call.flag("reverse") { Span::backwards(size) } else { Span::run(0, size) };
    let mut terms = x.cut(axis, order)?;
    if call.flag("exclusive") && !x.is_empty() {
        let first = terms.cut(axis, Span::run(0, 1))?.full_like(neutral as f64);
        terms = ops::concatenate(&[first, terms.cut(axis, Span::run(0, size - 1))?], axis as i64)?;
    }
    ops::cumulative(&terms, kind, axis as i64)?.cut(axis, order)
}

/// Each step doubles the span that is totalled.
fn running_log_sum(call: &Call) -> Result<Tensor> {
    let mut x = call.tensor(0)?;
    let axis = call.axis(0, x.rank())?;
    let size = x.sizes()[axis];
    for span in (0..62).map(|power| 1 << power).take_while(|&span| span < size) {
        let later =
            ops::logaddexp(&x.cut(axis, Span::run(0, size - span))?, &x.cut(axis, Span::run(span, size - span))?)?;
        x = ops::concatenate(&[x.cut(axis, Span::run(0, span))?, later], axis as i64)?;
    }
    Ok(x)
}
