//! Normalization.

use super::{Operator, one, several};
use crate::arranging::{Arranging, Span, product};
use crate::call::Call;
use gradbook_core::{DType, Result, Scalar, Tensor, ensure, ops};

pub const OPERATORS: &[Operator] = &[
    several("BatchNormalization", "epsilon momentum spatial training_mode", batch_norm),
    several("LayerNormalization", "axis epsilon stash_type", layer_norm),
    one("RMSNormalization", "axis epsilon stash_type", |call| {
        let (x, scale) = (call.tensor(0)?, call.tensor(1)?);
        let wide = stashed(call, &x)?;
        let mean_square = ops::mean(&wide.square()?, Some(&from_axis(call, &x)?), true)?;
        wide.div(mean_square.add(epsilon(call))?.sqrt()?)?.cast(scale.dtype())?.mul(scale)
    }),
    one("InstanceNormalization", "epsilon", |call| group_norm(call, call.tensor(1)?.len() as i64)),
    one("GroupNormalization", "epsilon num_groups stash_type", |call| group_norm(call, call.count("num_groups")?)),
    one("LpNormalization", "axis p", |call| {
        let (x, axes, order) = (call.tensor(0)?, [call.int("axis", -1)], call.int("p", 2));
        ensure!(matches!(order, 1 | 2), Unsupported, "p must be 1 or 2, not {order}");
        let norm =
            if order == 1 { ops::sum(&x.abs()?, Some(&axes), true)? } else { ops::l2_norm(&x, Some(&axes), true)? };
        x.div(norm.full_like(1.0).or_else(&norm.equal(0.0)?, &norm)?)
    }),
    one("MeanVarianceNormalization", "axes epsilon", |call| {
        let (x, axes) = (call.tensor(0)?, call.ints("axes").unwrap_or_else(|| vec![0, 2, 3]));
        let axes = Some(&axes[..]).filter(|axes| !axes.is_empty());
        let deviation = ops::variance(&x, axes, 0.0, true)?.sqrt()?;
        x.sub(ops::mean(&x, axes, true)?)?.div(deviation.add(call.float("epsilon", 1e-9))?)
    }),
    one("LRN", "alpha beta bias size", local_response_norm),
];

fn epsilon(call: &Call) -> f64 {
    call.float("epsilon", 1e-5)
}

/// In the dtype that statistics are worked out in, or a wider one.
fn stashed(call: &Call, x: &Tensor) -> Result<Tensor> {
    x.cast(x.dtype().max(call.dtype("stash_type", DType::F32)?))
}

fn from_axis(call: &Call, x: &Tensor) -> Result<Vec<i64>> {
    Ok((call.axis(-1, x.rank())? as i64..x.rank() as i64).collect())
}

fn batch_norm(call: &Call) -> Result<Vec<Tensor>> {
    let given = call.tensor(0)?;
    let x = if given.rank() == 1 { given.trailed(1)? } else { given.clone() };
    let (gamma, beta, mean, variance) = (call.tensor(1)?, call.tensor(2)?, call.tensor(3)?, call.tensor(4)?);
    // With `spatial` off, the vectors have more axes, which the core refuses.
    if !call.run.training && !call.flag("training_mode") {
        let y = ops::batch_norm_inference(&x, &gamma, &beta, &mean, &variance, 1, epsilon(call))?;
        return Ok(vec![y.shaped(&given.sizes())?, mean, variance]);
    }
    let mut results =
        ops::batch_norm(&x, &gamma, &beta, &mean, &variance, 1, epsilon(call), call.float("momentum", 0.9))?;
    if call.run.training {
        call.run
            .updates
            .borrow_mut()
            .extend(call.step.inputs[3..].iter().flatten().copied().zip(results[1..].to_vec()));
    }
    results[0] = results[0].shaped(&given.sizes())?;
    Ok(results)
}

fn layer_norm(call: &Call) -> Result<Vec<Tensor>> {
    let (x, scale) = (call.tensor(0)?, call.tensor(1)?);
    let (axis, sizes, wide) = (call.axis(-1, x.rank())?, x.sizes(), stashed(call, &x)?);
    let bias = call.optional_tensor(2)?.unwrap_or_else(|| scale.full_like(0.0));
    let width = product(&sizes[axis..]);
    let lines = wide.shaped(&[&sizes[..axis], &[width]].concat())?;
    let normalized = |scale: &Tensor, bias: &Tensor| {
        ops::layer_norm(&lines, &scale.shaped(&[width])?, &bias.shaped(&[width])?, -1, epsilon(call))?
            .cast(x.dtype())?
            .shaped(&sizes)
    };
    let mut results = vec![if scale.shape() == &x.shape()[axis..] && bias.shape() == scale.shape() {
        normalized(&scale, &bias)?
    } else {
        let ones = ops::full(&[width], Scalar::Int(1), x.dtype(), call.device())?;
        normalized(&ones, &ones.full_like(0.0))?.mul(scale)?.add(bias)?
    }];
    if call.wants(1) || call.wants(2) {
        let (axes, dtype) = (from_axis(call, &x)?, call.dtype("stash_type", DType::F32)?);
        let deviation = ops::variance(&wide, Some(&axes), 0.0, true)?.add(epsilon(call))?.sqrt()?;
        results.extend([ops::mean(&wide, Some(&axes), true)?.cast(dtype)?, ops::reciprocal(&deviation)?.cast(dtype)?]);
    }
    Ok(results)
}

fn group_norm(call: &Call, groups: i64) -> Result<Tensor> {
    let x = call.tensor(0)?;
    ops::group_norm(&stashed(call, &x)?, &call.tensor(1)?, &call.tensor(2)?, groups, epsilon(call))?.cast(x.dtype())
}

fn local_response_norm(call: &Call) -> Result<Tensor> {
    let (x, size) = (call.tensor(0)?, call.count("size")?);
    let (alpha, beta, bias) = (call.float("alpha", 1e-4), call.float("beta", 0.75), call.float("bias", 1.0));
    if size % 2 == 1 {
        return ops::local_response_norm(&x, size, alpha, beta, bias);
    }
    // An even window reaches one channel further up than down.
    let (batch, channels, rest) = x.picture_sizes()?;
    let squares = x.square()?.shaped(&[batch, 1, channels, product(&rest)])?;
    let means = ops::pooling(&squares, "average_with_padding", &[size, 1], &[1, 1], &[size / 2, 0], false)?;
    means.cut(2, Span::run(1, channels))?.shaped(&x.sizes())?.mul(alpha)?.add(bias)?.pow(-beta)?.mul(x)
}
