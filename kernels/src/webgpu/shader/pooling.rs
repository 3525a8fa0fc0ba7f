//! Pooling and its gradient, as folds. The gradient gathers from the windows that cover each element, because
//! WebGPU has no atomic addition of floats.

use super::builder::Shader;
use super::fold::Fold;
use super::{Lowered, body};
use crate::ir::{Kernel, PoolGeometry, PoolKind, ReduceOp, View};
use crate::{DType, Result};

/// Defines the geometry's functions, unless the shader has them.
fn describe(shader: &mut Shader, geometry: &PoolGeometry) {
    const FUNCTIONS: &str = include_str!("pooling.wgsl");
    if shader.defines(FUNCTIONS) {
        return;
    }
    let counted_padding = if geometry.kind == PoolKind::AverageWithPadding { geometry.padding } else { [0, 0] };
    for (name, pair) in [
        ("input_size", geometry.input),
        ("output_size", geometry.output),
        ("window", geometry.window),
        ("stride", geometry.stride),
        ("padding", geometry.padding),
        ("counted_padding", counted_padding),
    ] {
        let pair = shader.numbers(pair);
        shader.define(&format!("fn {name}() -> vec2u {{ return {pair}; }}"));
    }
    shader.define(FUNCTIONS);
}

/// Folds each window of `x`. A term's position is its place in its plane.
fn fold_windows(
    lowered: &mut Lowered,
    geometry: &PoolGeometry,
    x: &View,
    op: ReduceOp,
    finish: impl FnOnce(&mut Shader, &Fold) -> String,
) -> Result<()> {
    let outputs = geometry.planes * geometry.output[0] * geometry.output[1];
    let extent = geometry.window[0].saturating_mul(geometry.window[1]);
    let fold = Fold { outputs, extent, inner: 1, totals: &[(op, DType::F32)] };
    let mut shader = Shader::default();
    describe(&mut shader, geometry);
    let value = shader.load_from(x, "flatten(origin.z, at, input_size())");
    let visit = format!(
        "let at = corner(origin.xy) + unflatten_pair(term, window());
        if all(at < input_size()) {{ {} }}",
        fold.include(0, &value, "flatten(0u, at, input_size())")
    );
    fold.lower(lowered, shader, "unflatten(output, output_size())", &visit, |shader| finish(shader, &fold))
}

pub fn forward(lowered: &mut Lowered, kernel: &Kernel, geometry: &PoolGeometry, x: &View) -> Result<()> {
    let op = if geometry.kind == PoolKind::Max { ReduceOp::Max } else { ReduceOp::Sum };
    fold_windows(lowered, geometry, x, op, |shader, fold| {
        describe(shader, geometry);
        let total = fold.value(0);
        let result = if op == ReduceOp::Max { total } else { format!("{total} / max(count, 1.0)") };
        let epilogue = body::epilogue(shader, kernel, "output", &format!("select({result}, 0.0, count == 0.0)"));
        format!("let count = counted(unflatten(output, output_size()).xy);\n{epilogue}")
    })
}

pub fn gradient(lowered: &mut Lowered, kernel: &Kernel, geometry: &PoolGeometry, operands: &[View]) -> Result<()> {
    let [down, across] =
        [0, 1].map(|axis| geometry.window[axis].div_ceil(geometry.stride[axis]).min(geometry.output[axis]));
    let totals = &[(ReduceOp::Sum, DType::F32)];
    let fold = Fold { outputs: kernel.len, extent: down.saturating_mul(across), inner: 1, totals };
    let mut shader = Shader::default();
    describe(&mut shader, geometry);
    let dy = shader.load_from(&operands[0], "index");
    let share = if geometry.kind == PoolKind::Max {
        let winners = lowered.reserve(operands[0].element_count());
        fold_windows(lowered, geometry, &operands[1], ReduceOp::ArgMax, |shader, fold| {
            let position = format!("{} + output", shader.number(winners));
            shader.store_scratch(&position, &fold.position(0))
        })?;
        let position = format!("{} + index", shader.number(winners));
        format!("select(0.0, {dy}, {} == flatten(0u, origin.xy, input_size()))", shader.load_scratch(&position))
    } else {
        format!("{dy} / counted(at)")
    };
    // The terms count back from the last window that starts at or before the element.
    let visit = format!(
        "let at = min((origin.xy + padding()) / stride(), output_size() - 1u) - unflatten_pair(term, {});
        if all(at < output_size()) && all(origin.xy - corner(at) < window()) {{
            let index = flatten(origin.z, at, output_size());
            {}
        }}",
        shader.numbers([down, across]),
        fold.include(0, &share, "0u")
    );
    fold.lower(lowered, shader, "unflatten(output, input_size())", &visit, |shader| {
        body::epilogue(shader, kernel, "output", &fold.value(0))
    })
}
