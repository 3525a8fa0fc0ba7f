//! Operators that measure, rearrange, join and split.

use super::{Meaning, Operator, folding, one, operator};
use crate::arranging::{Arranging, Span, product};
use crate::call::Call;
use crate::value::Value;
use gradbook_core::shape::{self, Tuple};
use gradbook_core::{DType, Result, Scalar, Tensor, bail, ensure, ops};

pub const OPERATORS: &[Operator] = &[
    Operator { measures: true, ..folding("Shape", "start end", measure) },
    Operator {
        measures: true,
        ..folding("Size", "", |call| Ok(Value::scalar(Scalar::Int(product(&call.value(0)?.sizes())), DType::I64)))
    },
    folding("Identity", "", |call| call.value(0).cloned()),
    folding("Reshape", "shape allowzero", reshape).set_by(&[1]),
    folding("Flatten", "axis", flatten),
    folding("Squeeze", "axes", squeeze),
    folding("Unsqueeze", "axes", unsqueeze),
    folding("Transpose", "perm", |call| {
        let x = call.value(0)?;
        x.permuted(&call.ints("perm").unwrap_or_else(|| (0..x.rank() as i64).rev().collect()), call.device())
    }),
    folding("Concat", "axis", |call| {
        Value::joined(&call.values(0)?, call.axis(1, call.value(0)?.rank())?, call.device())
    }),
    folding("Slice", "starts ends axes", slice).set_by(&[1, 2]),
    folding("Expand", "", |call| call.value(0)?.expanded(&call.needed_list(1, "shape")?, call.device())).set_by(&[1]),
    Operator { folds: true, ..operator("Split", "axis split num_outputs", Meaning::Values(split)).set_by(&[1]) },
    one("Tile", "", |call| ops::tile(&call.tensor(0)?, &call.needed_list(1, "repeats")?)).set_by(&[1]),
    one("Pad", "mode pads value", pad).set_by(&[1, 2]),
    one("CenterCropPad", "axes", crop_or_pad).set_by(&[1]),
    one("DepthToSpace", "blocksize mode", depth_to_space),
    one("SpaceToDepth", "blocksize mode", space_to_depth),
    one("Trilu", "upper", |call| {
        ops::triangle(&call.tensor(0)?, call.number(1, "k")?.map_or(0, Scalar::to_i64), call.int("upper", 1) != 0)
    }),
    one("ReverseSequence", "batch_axis time_axis", |call| {
        let time = shape::axis("time_axis", call.int("time_axis", 0), 2)?;
        ensure!(call.int("batch_axis", 1) == 1 - time as i64, Value, "time and the batch must be the first two axes");
        ops::sequence_reverse(&call.tensor(0)?.moved(time, 0)?, Some(&call.tensor(1)?))?.moved(0, time)
    }),
];

/// A bound that may count from the end, within `least..=most`.
fn bound(given: i64, size: i64, least: i64, most: i64) -> i64 {
    (if given < 0 { given.saturating_add(size) } else { given }).max(least).min(most)
}

/// Distinct axes, or by default the first `count`.
pub fn axes_or_first(given: Option<Vec<i64>>, count: usize, rank: usize) -> Result<shape::Shape> {
    shape::axes("axes", &given.unwrap_or_else(|| (0..count as i64).collect()), rank)
}

fn measure(call: &Call) -> Result<Value> {
    let sizes = call.value(0)?.sizes();
    let rank = sizes.len() as i64;
    let [start, end] = [call.int("start", 0), call.int("end", rank)].map(|at| bound(at, rank, 0, rank) as usize);
    Ok(Value::ints(&sizes[start..end.max(start)]))
}

fn reshape(call: &Call) -> Result<Value> {
    let (x, mut sizes) = (call.value(0)?, call.needed_list(1, "shape")?);
    if !call.flag("allowzero") {
        sizes.iter_mut().zip(x.shape()).filter(|(size, _)| **size == 0).for_each(|(size, &old)| *size = old as i64);
    }
    x.shaped(&sizes)
}

fn flatten(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let axis = if call.int("axis", 1) == x.rank() as i64 { x.rank() } else { call.axis(1, x.rank())? };
    x.shaped(&[product(&x.sizes()[..axis]), product(&x.sizes()[axis..])])
}

fn squeeze(call: &Call) -> Result<Value> {
    let x = call.value(0)?;
    let axes = call.listed(1, "axes")?.map(|axes| shape::axes("axes", &axes, x.rank())).transpose()?;
    let mut sizes = Vec::new();
    for (axis, size) in x.sizes().into_iter().enumerate() {
        if axes.as_ref().map_or(size == 1, |axes| axes.contains(&axis)) {
            ensure!(size == 1, Value, "axis {axis} of shape {} is not of size 1", Tuple(x.shape()));
        } else {
            sizes.push(size);
        }
    }
    x.shaped(&sizes)
}

fn unsqueeze(call: &Call) -> Result<Value> {
    let (x, axes) = (call.value(0)?, call.needed_list(1, "axes")?);
    ensure!(axes.len() <= shape::MAX_RANK, Value, "it cannot add {} axes", axes.len());
    let (mut axes, mut sizes) = (shape::axes("axes", &axes, x.rank() + axes.len())?, x.sizes());
    axes.sort_unstable();
    axes.iter().for_each(|&axis| sizes.insert(axis, 1));
    x.shaped(&sizes)
}

fn slice(call: &Call) -> Result<Value> {
    let (mut x, starts, ends) = (call.value(0)?.clone(), call.needed_list(1, "starts")?, call.needed_list(2, "ends")?);
    let axes = axes_or_first(call.listed(3, "axes")?, starts.len(), x.rank())?;
    let steps = call.listed(4, "steps")?.unwrap_or_else(|| vec![1; starts.len()]);
    ensure!([ends.len(), axes.len(), steps.len()] == [starts.len(); 3], Value, "its lists differ in length");
    for (at, &axis) in axes.iter().enumerate() {
        let (size, step) = (x.shape()[axis] as i64, steps[at]);
        ensure!(step != 0, Value, "a step cannot be 0");
        let (least, most) = if step > 0 { (0, size) } else { (-1, size - 1) };
        let (start, end) = (bound(starts[at], size, 0, most), bound(ends[at], size, least, most));
        let count = (((end - start) * step.signum()).max(0) as u64).div_ceil(step.unsigned_abs()) as i64;
        x = x.cut(axis, Span { start, step: if count > 1 { step } else { 1 }, count }, call.device())?;
    }
    Ok(x)
}

fn split(call: &Call) -> Result<Vec<Value>> {
    let (x, count) = (call.value(0)?, call.step.outputs.len() as i64);
    let axis = call.axis(0, x.rank())?;
    let size = x.shape()[axis] as i64;
    ensure!(count > 0 && call.int("num_outputs", count) == count, Value, "num_outputs differs from its outputs");
    let share = (size + count - 1) / count;
    let even = || (0..count).map(|part| (size - part * share).clamp(0, share)).collect();
    let sizes: Vec<i64> = call.listed(1, "split")?.filter(|sizes| !sizes.is_empty()).unwrap_or_else(even);
    let fits = sizes.iter().all(|part| (0..=size).contains(part)) && sizes.iter().sum::<i64>() == size;
    ensure!(fits && sizes.len() as i64 == count, Value, "{size} does not split into {count} parts {}", Tuple(&sizes));
    let starts = sizes.iter().scan(0, |next, size| Some(std::mem::replace(next, *next + size)));
    starts.zip(&sizes).map(|(start, &size)| x.cut(axis, Span::run(start, size), call.device())).collect()
}

fn pad(call: &Call) -> Result<Tensor> {
    let (x, pads) = (call.tensor(0)?, call.needed_list(1, "pads")?);
    let axes = axes_or_first(call.listed(3, "axes")?, x.rank(), x.rank())?;
    ensure!(pads.len() == 2 * axes.len(), Value, "{} pads do not fit {} axes", pads.len(), axes.len());
    let (mut before, mut after) = (vec![0; x.rank()], vec![0; x.rank()]);
    for (at, &axis) in axes.iter().enumerate() {
        (before[axis], after[axis]) = (pads[at], pads[axes.len() + at]);
    }
    let mode = call.choice("mode", &["constant", "reflect", "edge", "wrap", "symmetric"])?;
    let value = call.setting(2, "value")?.and_then(|numbers| numbers.first().copied());
    x.bordered(&before, &after, mode, value.unwrap_or(Scalar::Int(0)))
}

fn crop_or_pad(call: &Call) -> Result<Tensor> {
    let (x, sizes) = (call.tensor(0)?, call.needed_list(1, "shape")?);
    let axes = axes_or_first(call.ints("axes"), x.rank(), x.rank())?;
    ensure!(sizes.len() == axes.len(), Value, "{} sizes do not fit {} axes", sizes.len(), axes.len());
    let (mut before, mut after) = (vec![0; x.rank()], vec![0; x.rank()]);
    for (&axis, size) in axes.iter().zip(sizes) {
        let growth = size.saturating_sub(x.shape()[axis] as i64);
        (before[axis], after[axis]) = (growth / 2, growth - growth / 2);
    }
    x.bordered(&before, &after, "constant", Scalar::Int(0))
}

fn depth_to_space(call: &Call) -> Result<Tensor> {
    let (x, block) = (call.tensor(0)?, call.count("blocksize")?);
    let [batch, channels, height, width] = x.exactly()?;
    let depth = channels / (block * block);
    let blocks = match call.choice("mode", &["DCR", "CRD"])? {
        "DCR" => x.shaped(&[batch, block, block, depth, height, width])?.permuted(&[0, 3, 4, 1, 5, 2])?,
        _ => x.shaped(&[batch, depth, block, block, height, width])?.permuted(&[0, 1, 4, 2, 5, 3])?,
    };
    blocks.shaped(&[batch, depth, height * block, width * block])
}

fn space_to_depth(call: &Call) -> Result<Tensor> {
    let (x, block) = (call.tensor(0)?, call.count("blocksize")?);
    let [batch, channels, height, width] = x.exactly()?;
    if height % block != 0 || width % block != 0 {
        bail!(Value, "shape {} does not divide into blocks of {block}", Tuple(x.shape()));
    }
    let order = if call.choice("mode", &["DCR", "CRD"])? == "DCR" { [0, 3, 5, 1, 2, 4] } else { [0, 1, 3, 5, 2, 4] };
    let blocks = x.shaped(&[batch, channels, height / block, block, width / block, block])?;
    blocks.permuted(&order)?.shaped(&[batch, channels * block * block, height / block, width / block])
}
