//! Attention, and rotary position embeddings.

use super::control::spend_turns;
use super::{Operator, one, several};
use crate::arranging::{Arranging, Span, counting};
use crate::call::{Call, needed};
use gradbook_core::{DType, Result, Scalar, Tensor, ensure, ops};

pub const OPERATORS: &[Operator] = &[
    several(
        "Attention",
        "is_causal kv_num_heads left_window_size q_num_heads qk_matmul_output_mode right_window_size scale softcap \
         softmax_precision",
        attention,
    ),
    several("LinearAttention", "chunk_size kv_num_heads q_num_heads scale update_rule v_num_heads", linear_attention),
    one("RotaryEmbedding", "interleaved num_heads rotary_embedding_dim", rotary).set_by(&[1, 2]),
];

/// `[batch, heads, steps, width]` from `[batch, steps, heads * width]`.
fn split_heads(x: &Tensor, heads: i64) -> Result<Tensor> {
    let [batch, steps, width] = x.exactly()?;
    x.shaped(&[batch, steps, heads, width / heads.max(1)])?.moved(2, 1)
}

/// An input as `[batch, heads, steps, width]`. If it has three axes, an attribute counts its heads.
fn by_heads(call: &Call, at: usize, heads: &str) -> Result<Tensor> {
    let x = call.tensor(at)?;
    if x.rank() == 4 { Ok(x) } else { split_heads(&x, call.count(heads)?) }
}

/// Undoes [`by_heads`] of the first input.
fn as_given(call: &Call, y: Tensor) -> Result<Tensor> {
    let [batch, heads, steps, width] = y.exactly()?;
    if call.value(0)?.rank() == 4 { Ok(y) } else { y.moved(1, 2)?.shaped(&[batch, steps, heads * width]) }
}

/// With each head repeated, so that there are `heads`.
fn shared(x: &Tensor, heads: i64) -> Result<Tensor> {
    let own = x.exactly::<4>()?[1];
    ensure!(own > 0 && heads % own == 0, Value, "{own} heads cannot be shared among {heads}");
    if own == heads { Ok(x.clone()) } else { ops::repeat(x, heads / own, 1) }
}

/// What is added to the scores of `[.., queries, keys]`: minus infinity where a query may not look.
fn score_bias(call: &Call, scores: &Tensor, past: i64) -> Result<Option<Tensor>> {
    let [_, _, queries, keys] = scores.exactly()?;
    let zero = scores.scalar(Scalar::Int(0), scores.dtype());
    let mut bias = match call.optional_tensor(3)? {
        Some(mask) => {
            let mask = if mask.dtype() == DType::Bool {
                zero.or_else(&mask, f64::NEG_INFINITY)?
            } else {
                mask.cast(scores.dtype())?
            };
            let missing = keys - mask.sizes().last().unwrap_or(&keys);
            Some(mask.bordered(&[0], &[missing.max(0)], "constant", Scalar::Float(f64::NEG_INFINITY))?)
        }
        None => None,
    };
    let lengths = call.optional_tensor(6)?.map(|lengths| lengths.trailed(3)).transpose()?;
    let (query, key) = (counting(queries, 1, call.device())?, counting(keys, 0, call.device())?);
    let ahead =
        key.sub(lengths.as_ref().map_or_else(|| query.add(past as f64), |all| all.sub(queries as f64)?.add(&query))?)?;
    let (left, right) =
        (call.int("left_window_size", -1), if call.flag("is_causal") { 0 } else { call.int("right_window_size", -1) });
    let rules = [
        (right >= 0).then(|| ahead.le(right as f64)),
        (left >= 0).then(|| ahead.ge(-left as f64)),
        lengths.map(|lengths| key.lt(lengths)),
    ];
    for allowed in rules.into_iter().flatten() {
        bias = Some(bias.as_ref().unwrap_or(&zero).or_else(&allowed?, f64::NEG_INFINITY)?);
    }
    Ok(bias)
}

fn attention(call: &Call) -> Result<Vec<Tensor>> {
    let query = by_heads(call, 0, "q_num_heads")?;
    let [_, heads, _, width] = query.exactly()?;
    let cached = |at: usize| {
        let new = by_heads(call, at, "kv_num_heads")?;
        call.optional_tensor(at + 3)?.map_or(Ok(new.clone()), |past| ops::concatenate(&[past, new], 2))
    };
    let (keys, values) = (cached(1)?, cached(2)?);
    let past = call.optional(4).map_or(0, |past| past.sizes()[2]);
    let scaled = query.mul(call.float("scale", 1.0 / (width as f64).sqrt()))?;
    let (raw, cap) = (ops::matmul(&scaled, &shared(&keys, heads)?.moved(3, 2)?)?, call.float("softcap", 0.0));
    let capped = if cap > 0.0 { ops::tanh(&raw.div(cap)?)?.mul(cap)? } else { raw.clone() };
    let bias = score_bias(call, &raw, past)?;
    let masked = bias.as_ref().map_or(Ok(capped.clone()), |bias| capped.add(bias))?;
    let softmax = |x: &Tensor| ops::softmax(&x.cast(call.dtype("softmax_precision", x.dtype())?)?, -1)?.cast(x.dtype());
    let weights = match bias {
        // A query that may look nowhere gives zeros, and no NaN gets into its gradient.
        Some(bias) => {
            let looks = ops::any(&bias.gt(f64::NEG_INFINITY)?, Some(&[-1]), true)?;
            softmax(&masked.or_else(&looks, 0.0)?)?.or_else(&looks, 0.0)?
        }
        None => softmax(&masked)?,
    };
    let y = as_given(call, ops::matmul(&weights, &shared(&values, heads)?)?)?;
    let mut stages = [raw, capped, masked, weights].into_iter();
    let shown = needed(stages.nth(call.int("qk_matmul_output_mode", 0) as usize), "a qk_matmul_output_mode up to 3")?;
    Ok(vec![y, keys, values, shown])
}

/// A state of `[batch, heads, key width, value width]` takes in one step after another. `chunk_size` is only a hint.
fn linear_attention(call: &Call) -> Result<Vec<Tensor>> {
    let (dtype, key_heads) = (call.value(0)?.dtype(), call.count("kv_num_heads")?);
    let wide = |at: usize| call.tensor(at)?.cast(dtype.max(DType::F32));
    let (heads, own_heads) = (call.int("v_num_heads", 0).max(key_heads), call.count("q_num_heads")?);
    let query = shared(&split_heads(&wide(0)?, own_heads)?, heads.max(own_heads))?;
    let (keys, values) = (shared(&split_heads(&wide(1)?, key_heads)?, heads)?, split_heads(&wide(2)?, heads)?);
    let [batch, query_heads, steps, width] = query.exactly()?;
    let rule = call.choice("update_rule", &["gated_delta", "linear", "gated", "delta"])?;
    let decay = rule.starts_with("gated").then(|| split_heads(&wide(4)?.exp()?, heads)).transpose()?;
    let rate = rule.ends_with("delta").then(|| wide(5)?.trailed(1)?.moved(2, 1)).transpose()?;
    let zeros = |sizes: &[i64]| ops::full(sizes, Scalar::Int(0), query.dtype(), call.device());
    let state_sizes = [batch, heads, width, values.sizes()[3]];
    let mut state = if call.optional(3).is_some() { wide(3)?.shaped(&state_sizes)? } else { zeros(&state_sizes)? };
    let mut outputs = vec![zeros(&[batch, query_heads, 0, state_sizes[3]])?];
    let mut states = vec![zeros(&[batch, 0, heads, width, state_sizes[3]])?];
    spend_turns(call, steps)?;
    for step in (0..steps).map(|step| Span::run(step, 1)) {
        let (key, mut value) = (keys.cut(2, step)?, values.cut(2, step)?);
        if let Some(decay) = &decay {
            state = state.mul(decay.cut(2, step)?.moved(3, 2)?)?;
        }
        if let Some(rate) = &rate {
            value = value.sub(ops::matmul(&key, &state)?)?.mul(rate.cut(2, step)?)?;
        }
        state = state.add(key.moved(3, 2)?.mul(value)?)?;
        outputs.push(ops::matmul(&query.cut(2, step)?, &shared(&state, query_heads)?)?);
        states.extend(call.wants(2).then(|| state.trailed(1)?.moved(4, 1)).transpose()?);
    }
    let scale = Some(call.float("scale", 0.0)).filter(|&scale| scale != 0.0).unwrap_or(1.0 / (width as f64).sqrt());
    let (y, kept) = (ops::concatenate(&outputs, 2)?.mul(scale)?, call.optional(3).map_or(dtype, |past| past.dtype()));
    Ok(vec![as_given(call, y.cast(dtype)?)?, state.cast(kept)?, ops::concatenate(&states, 1)?.cast(kept)?])
}

fn rotary(call: &Call) -> Result<Tensor> {
    let x = by_heads(call, 0, "num_heads")?;
    let [batch, heads, steps, width] = x.exactly()?;
    let turned = Some(call.int("rotary_embedding_dim", 0)).filter(|&turned| turned > 0).unwrap_or(width);
    let table = |at: usize| {
        let all = call.tensor(at)?;
        let own =
            call.optional_tensor(3)?.map_or(Ok(all.clone()), |positions| ops::take(&all, &positions, 0, "clip"))?;
        own.shaped(&[-1, 1, steps, turned / 2])
    };
    let (cos, sin, is_interleaved) = (table(1)?, table(2)?, call.flag("interleaved"));
    let half = |second: i64| match is_interleaved {
        true => x.cut(3, Span { start: second, step: 2, count: turned / 2 }),
        false => x.cut(3, Span::run(second * (turned / 2), turned / 2)),
    };
    let (a, b) = (half(0)?, half(1)?);
    let pair = [a.mul(&cos)?.sub(b.mul(&sin)?)?, a.mul(&sin)?.add(b.mul(&cos)?)?];
    let front = ops::stack(&pair, if is_interleaved { 4 } else { 3 })?.shaped(&[batch, heads, steps, turned])?;
    as_given(call, ops::concatenate(&[front, x.cut(3, Span::run(turned, width - turned))?], 3)?)
}
