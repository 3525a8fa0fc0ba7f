//! Operators that read and write at positions that a tensor gives.

use super::arithmetic::Binary;
use super::{Operator, folding, one};
use crate::arranging::{Arranging, counting, product};
use crate::call::Call;
use gradbook_core::shape::Tuple;
use gradbook_core::{DType, Result, Scalar, Tensor, ensure, ops};
use std::collections::HashMap;

pub const OPERATORS: &[Operator] = &[
    folding("Gather", "axis", |call| {
        let x = call.value(0)?;
        x.take(call.value(1)?, call.axis(0, x.rank())?, call.device())
    }),
    one("GatherElements", "axis", |call| {
        let x = call.tensor(0)?;
        ops::take(&flat(&x)?, &element_positions(call, &x)?, 0, "clip")
    }),
    one("GatherND", "batch_dims", |call| {
        let (rows, positions) = row_positions(&call.tensor(0)?, &call.tensor(1)?, call.int("batch_dims", 0))?;
        ops::take(&rows, &positions, 0, "clip")
    }),
    one("Scatter", "axis", scatter_elements),
    one("ScatterElements", "axis reduction", scatter_elements),
    one("ScatterND", "reduction", |call| {
        let x = call.tensor(0)?;
        let (rows, positions) = row_positions(&x, &call.tensor(1)?, 0)?;
        scatter(call, &rows, &positions)?.shaped(&x.sizes())
    }),
    one("TensorScatter", "axis mode", update_cache),
];

pub fn flat(x: &Tensor) -> Result<Tensor> {
    x.shaped(&[x.len() as i64])
}

fn wrapped(indices: &Tensor, size: i64) -> Result<Tensor> {
    ops::remainder(&indices.cast(DType::I64)?, &indices.scalar(Scalar::Int(size), DType::I64))
}

/// Among all elements of `x`, the position that each index stands for, together with its own place on the other axes.
fn positions_along(x: &Tensor, indices: &Tensor, axis: usize) -> Result<Tensor> {
    let (sizes, own) = (x.sizes(), indices.sizes());
    let fits = own.len() == sizes.len() && (0..own.len()).all(|other| other == axis || own[other] <= sizes[other]);
    ensure!(fits, Value, "indices of shape {} do not fit shape {}", Tuple(&own), Tuple(&sizes));
    let mut positions = wrapped(indices, sizes[axis])?.mul(product(&sizes[axis + 1..]) as f64)?;
    for other in (0..own.len()).filter(|&other| other != axis && own[other] > 1) {
        let places = counting(own[other], own.len() - 1 - other, x.device())?;
        positions = positions.add(places.mul(product(&sizes[other + 1..]) as f64)?)?;
    }
    Ok(positions)
}

fn element_positions(call: &Call, x: &Tensor) -> Result<Tensor> {
    positions_along(x, &call.tensor(1)?, call.axis(0, x.rank())?)
}

/// `x` with the axes that the last axis of `indices` picks from merged into the first, and the rows that it picks.
fn row_positions(x: &Tensor, indices: &Tensor, batch_axes: i64) -> Result<(Tensor, Tensor)> {
    let (sizes, own, shared) = (x.sizes(), indices.sizes(), usize::try_from(batch_axes).unwrap_or(usize::MAX));
    let used = shared.saturating_add(indices.shape().last().copied().unwrap_or(0));
    let fits = shared < own.len() && used <= sizes.len() && own[..shared] == sizes[..shared];
    ensure!(fits, Value, "indices of shape {} do not fit shape {}", Tuple(&own), Tuple(&sizes));
    let last = own.len() - 1;
    let items = counting(product(&sizes[..shared]), 0, x.device())?.shaped(&sizes[..shared])?.trailed(last - shared)?;
    let mut positions = ops::broadcast_to(&items, &own[..last])?;
    for (coordinate, &size) in (0..).zip(&sizes[shared..used]) {
        positions = positions.mul(size as f64)?.add(wrapped(&indices.at(last, coordinate)?, size)?)?;
    }
    Ok((x.shaped(&[&[product(&sizes[..used])], &sizes[used..]].concat())?, positions))
}

fn scatter_elements(call: &Call) -> Result<Tensor> {
    let x = call.tensor(0)?;
    scatter(call, &flat(&x)?, &element_positions(call, &x)?)?.shaped(&x.sizes())
}

/// Writes the third input into `rows`, as the attribute `reduction` says.
fn scatter(call: &Call, rows: &Tensor, positions: &Tensor) -> Result<Tensor> {
    let updates = call.tensor(2)?;
    let combine: Binary = match call.choice("reduction", &["none", "add", "mean", "mul", "max", "min"])? {
        "none" => return ops::put(rows, positions, &updates, 0, false),
        "add" => return ops::put(rows, positions, &updates, 0, true),
        "mean" => {
            let counts = ops::put(&rows.full_like(1.0), positions, &updates.full_like(1.0), 0, true)?;
            let divide = if rows.dtype().is_float() { ops::divide } else { ops::floor_divide };
            return divide(&ops::put(rows, positions, &updates, 0, true)?, &counts);
        }
        "mul" => ops::multiply,
        "max" => ops::maximum,
        _ => ops::minimum,
    };
    // Updates of one row are combined in pairs, which halves their number in each round.
    let mut updates = updates.shaped(&[&[positions.len() as i64], &rows.sizes()[1..]].concat())?;
    let mut targets = positions.to_vec::<i64>()?;
    let listed = |numbers: &[i64]| Tensor::from_slice(numbers, &[numbers.len()], rows.device());
    loop {
        let (mut waiting, mut firsts, mut seconds) = (HashMap::new(), Vec::new(), Vec::new());
        for (at, target) in (0..).zip(&targets) {
            if let Some(first) = waiting.remove(target) {
                firsts.push(first);
                seconds.push(at);
            } else {
                waiting.insert(target, at);
            }
        }
        if seconds.is_empty() {
            let targets = listed(&targets)?;
            return ops::put(rows, &targets, &combine(&ops::take(rows, &targets, 0, "clip")?, &updates)?, 0, false);
        }
        let mut singles: Vec<i64> = waiting.into_values().collect();
        singles.sort_unstable();
        let picked = |numbers: &[i64]| ops::take(&updates, &listed(numbers)?, 0, "clip");
        updates = ops::concatenate(&[combine(&picked(&firsts)?, &picked(&seconds)?)?, picked(&singles)?], 0)?;
        targets = firsts.iter().chain(&singles).map(|&at| targets[at as usize]).collect();
    }
}

/// Writes each item's new steps from its own position on. Positions wrap, which only the circular mode may need.
fn update_cache(call: &Call) -> Result<Tensor> {
    let (cache, update) = (call.tensor(0)?, call.tensor(1)?);
    call.choice("mode", &["linear", "circular"])?;
    let axis = call.axis(-2, update.rank())?;
    let mut steps = counting(update.sizes()[axis], update.rank() - 1 - axis, call.device())?;
    if let Some(starts) = call.optional_tensor(2)? {
        steps = steps.add(starts.trailed(update.rank() - 1)?)?;
    }
    let positions = positions_along(&cache, &ops::broadcast_to(&steps, &update.sizes())?, axis)?;
    ops::put(&flat(&cache)?, &positions, &update, 0, false)?.shaped(&cache.sizes())
}
