//! Operators that choose elements by their values. All but `TopK` read their inputs, which decide their shapes.

use super::indexing::flat;
use super::{Operator, one, several};
use crate::arranging::{Arranging, Span};
use crate::call::Call;
use gradbook_core::{Result, Scalar, Tensor, ensure, ops};

pub const OPERATORS: &[Operator] = &[
    // The result is always sorted, which is also right where it need not be.
    several("TopK", "axis k largest sorted", |call| {
        let (x, axis, count) = (call.tensor(0)?, call.int("axis", -1), call.needed_number(1, "k")?.to_i64());
        let order = ops::argsort(&x, axis, call.int("largest", 1) != 0, Some(count))?;
        Ok(vec![ops::take_along_axis(&x, &order, axis)?, order])
    })
    .set_by(&[1]),
    one("NonZero", "", |call| {
        let x = call.tensor(0)?;
        let coordinates = ops::stack(&ops::nonzero(&x.trailed(usize::from(x.rank() == 0))?)?, 0)?;
        coordinates.cut(0, Span::run(0, x.rank() as i64))
    }),
    one("Compress", "axis", |call| {
        let (x, axis) = lines(call)?;
        let condition = call.tensor(1)?;
        ensure!(
            condition.rank() == 1 && condition.len() <= x.shape()[axis],
            Value,
            "its condition does not fit the axis"
        );
        ops::take(&x, &ops::nonzero(&condition)?[0], axis as i64, "clip")
    }),
    several("Unique", "axis sorted", unique),
    one("NonMaxSuppression", "center_point_box", suppress).set_by(&[2, 3, 4]),
];

/// The input and its axis. With no axis, it is flattened.
fn lines(call: &Call) -> Result<(Tensor, usize)> {
    let x = call.tensor(0)?;
    if call.optional_int("axis").is_some() { Ok((x.clone(), call.axis(0, x.rank())?)) } else { Ok((flat(&x)?, 0)) }
}

fn unique(call: &Call) -> Result<Vec<Tensor>> {
    let (x, axis) = lines(call)?;
    ensure!(!x.is_empty() || x.shape()[axis] == 0, Unsupported, "slices that have no elements cannot be compared");
    let key = |element: Scalar| match element {
        // These integers order as the floats do, with both zeros alike.
        Scalar::Float(number) => i128::from(number.abs().to_bits()) * if number < 0.0 { -1 } else { 1 },
        Scalar::Unsigned(number) => number.into(),
        other => other.to_i64().into(),
    };
    let keys: Vec<i128> = x.moved(axis, 0)?.to_scalars()?.into_iter().map(key).collect();
    let mut slices: Vec<(&[i128], i64)> = keys.chunks((keys.len() / x.shape()[axis].max(1)).max(1)).zip(0..).collect();
    slices.sort_unstable();
    let mut groups: Vec<_> = slices.chunk_by(|a, b| a.0 == b.0).collect();
    if call.int("sorted", 1) == 0 {
        groups.sort_unstable_by_key(|group| group[0].1);
    }
    let (mut firsts, mut inverse, mut counts) = (Vec::new(), vec![0; slices.len()], Vec::new());
    for (place, group) in (0..).zip(groups) {
        firsts.push(group[0].1);
        counts.push(group.len() as i64);
        group.iter().for_each(|&(_, at)| inverse[at as usize] = place);
    }
    let listed = |numbers: &[i64]| Tensor::from_slice(numbers, &[numbers.len()], call.device());
    Ok(vec![
        ops::take(&x, &listed(&firsts)?, axis as i64, "clip")?,
        listed(&firsts)?,
        listed(&inverse)?,
        listed(&counts)?,
    ])
}

fn suppress(call: &Call) -> Result<Tensor> {
    let (boxes, scores) = (call.tensor(0)?, call.tensor(1)?);
    let [batch, classes, count] = scores.exactly()?;
    ensure!(boxes.sizes() == [batch, count, 4], Value, "its boxes do not fit its scores");
    let limit = call.number(2, "max_output_boxes_per_class")?.map_or(0, Scalar::to_i64).clamp(0, count) as usize;
    let (a, b) = (boxes.cut(2, Span::run(0, 2))?, boxes.cut(2, Span::run(2, 2))?);
    let ends = if call.flag("center_point_box") {
        [a.sub(b.mul(0.5)?)?, a.add(b.mul(0.5)?)?]
    } else {
        [a.min(&b)?, a.max(&b)?]
    };
    let corners = ops::concatenate(&ends, 2)?.shaped(&[batch, 1, count, 4])?;
    let order = ops::argsort(&scores, 2, true, None)?;
    let rows = [batch * classes, count];
    let sorted = ops::take_along_axis(&corners, &order.trailed(1)?, 2)?.shaped(&[rows[0], count, 4])?;
    let least = call.number(4, "score_threshold")?.map_or(f64::NEG_INFINITY, Scalar::to_f64);
    let candidates = ops::take_along_axis(&scores, &order, 2)?.gt(least)?.shaped(&rows)?;
    // Overlaps are compared as float32 has them, so one that rounds to the threshold stays.
    let overlap = call.number(3, "iou_threshold")?.map_or(0.0, Scalar::to_f64) * (1.0 + f64::from(f32::EPSILON) / 2.0);
    let kept = ops::suppress_overlaps(&sorted, &candidates, &candidates.full_like(0.0), overlap)?.to_bytes()?;
    let (order, mut chosen) = (order.to_vec::<i64>()?, Vec::new());
    for (row, (kept, order)) in (0..).zip(kept.chunks(count.max(1) as usize).zip(order.chunks(count.max(1) as usize))) {
        let survivors = kept.iter().zip(order).filter(|(kept, _)| **kept != 0).take(limit);
        chosen.extend(survivors.flat_map(|(_, &index)| [row / classes, row % classes, index]));
    }
    Tensor::from_slice(&chosen, &[chosen.len() / 3, 3], call.device())
}
