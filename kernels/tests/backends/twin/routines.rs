//! Each routine as nested loops over its definition.

use super::{arithmetic::binary, convert};
use gradbook_kernels::ir::{BinaryOp, ConvGeometry, PoolGeometry, PoolKind, Routine, ScatterMode};
use gradbook_kernels::{DType, Scalar};
use ndarray::{ArrayD, indices};

pub fn run(routine: &Routine, operands: &[ArrayD<Scalar>], dtype: DType) -> Vec<Scalar> {
    let floats: Vec<Vec<f64>> = operands.iter().map(|array| array.iter().map(|x| x.to_f64()).collect()).collect();
    let (first, last) = (&floats[0], &floats[floats.len() - 1]);
    let results = match routine {
        Routine::Matmul => {
            let (&[batch, m, k], &[_, _, n]) = (operands[0].shape(), operands[1].shape()) else { panic!("three axes") };
            let dot = |(b, i, j)| (0..k).map(|p: usize| first[(b * m + i) * k + p] * last[(b * k + p) * n + j]).sum();
            indices((batch, m, n)).into_iter().map(dot).collect()
        }
        Routine::Conv(g) => sums(conv_terms(g).map(|[x, w, y]| (y, first[x] * last[w])), conv_shapes(g)[2]),
        Routine::ConvInputGradient(g) => {
            sums(conv_terms(g).map(|[x, w, y]| (x, first[y] * last[w])), conv_shapes(g)[0])
        }
        Routine::ConvWeightGradient(g) => {
            sums(conv_terms(g).map(|[x, w, y]| (w, first[y] * last[x])), conv_shapes(g)[1])
        }
        Routine::Pool(g) => {
            let terms = pool_terms(g, last).into_iter().map(|(x, y, weight)| (y, first[x] * weight));
            sums(terms, [g.planes, 1, g.output[0], g.output[1]])
        }
        Routine::PoolGradient(g) => {
            let terms = pool_terms(g, last).into_iter().map(|(x, y, weight)| (x, first[y] * weight));
            sums(terms, [g.planes, 1, g.input[0], g.input[1]])
        }
        Routine::Scatter(mode) => return scatter(*mode, operands, dtype),
    };
    results.into_iter().map(Scalar::Float).collect()
}

fn sums(terms: impl Iterator<Item = (usize, f64)>, shape: [usize; 4]) -> Vec<f64> {
    let mut sums = vec![0.0; shape.iter().product()];
    terms.for_each(|(position, term)| sums[position] += term);
    sums
}

/// Of `x`, `w` and `y`.
pub fn conv_shapes(g: &ConvGeometry) -> [[usize; 4]; 3] {
    [
        [g.batch, g.in_channels, g.input[0], g.input[1]],
        [g.out_channels, g.in_channels / g.groups, g.window[0], g.window[1]],
        [g.batch, g.out_channels, g.output()[0], g.output()[1]],
    ]
}

/// The positions in `x`, `w` and `y` of every product.
fn conv_terms(g: &ConvGeometry) -> impl Iterator<Item = [usize; 3]> {
    let [x, w, y] = conv_shapes(g);
    let flat = |shape: [usize; 4], at: [usize; 4]| shape.iter().zip(at).fold(0, |flat, (size, i)| flat * size + i);
    indices(y).into_iter().flat_map(move |(image, filter, row, column)| {
        indices((w[1], w[2], w[3])).into_iter().filter_map(move |(channel, i, j)| {
            let source = |axis: usize, output: usize, tap: usize| {
                let padded = output * g.stride[axis] + tap * g.dilation[axis];
                padded.checked_sub(g.padding[axis]).filter(|&at| at < g.input[axis])
            };
            let group = filter / (g.out_channels / g.groups);
            let read = [image, group * w[1] + channel, source(0, row, i)?, source(1, column, j)?];
            Some([flat(x, read), flat(w, [filter, channel, i, j]), flat(y, [image, filter, row, column])])
        })
    })
}

/// Each position in `x` that counts towards a position in `y`, and its weight. Only max pooling reads `x`.
fn pool_terms(g: &PoolGeometry, x: &[f64]) -> Vec<(usize, usize, f64)> {
    let mut terms = Vec::new();
    for (y, (plane, row, column)) in indices((g.planes, g.output[0], g.output[1])).into_iter().enumerate() {
        let padded: Vec<[usize; 2]> = (indices(g.window).into_iter())
            .map(|(i, j)| [row * g.stride[0] + i, column * g.stride[1] + j])
            .filter(|at| (0..2).all(|axis| at[axis] < g.input[axis] + 2 * g.padding[axis]))
            .collect();
        let inside: Vec<usize> = (padded.iter())
            .filter(|at| (0..2).all(|axis| (g.padding[axis]..g.padding[axis] + g.input[axis]).contains(&at[axis])))
            .map(|at| (plane * g.input[0] + at[0] - g.padding[0]) * g.input[1] + at[1] - g.padding[1])
            .collect();
        let (counted, divisor) = match g.kind {
            PoolKind::Max => {
                let beats = |a: usize, b: usize| !x[b].is_nan() && (x[a].is_nan() || x[a] > x[b]);
                (inside.into_iter().reduce(|best, at| if beats(at, best) { at } else { best }).into_iter().collect(), 1)
            }
            PoolKind::Average => (inside.clone(), inside.len()),
            PoolKind::AverageWithPadding => (inside, padded.len()),
        };
        terms.extend(counted.into_iter().map(|x| (x, y, 1.0 / divisor as f64)));
    }
    terms
}

fn scatter(mode: ScatterMode, operands: &[ArrayD<Scalar>], dtype: DType) -> Vec<Scalar> {
    let mut result = operands[0].clone();
    for (at, &update) in operands[2].indexed_iter() {
        let Ok(row) = usize::try_from(operands[1][[at[1]]].to_i64()) else { continue };
        if let Some(target) = result.get_mut([at[0], row, at[2]]) {
            let value = if mode == ScatterMode::Add { binary(BinaryOp::Add, *target, update) } else { update };
            *target = convert(value, dtype);
        }
    }
    result.into_iter().collect()
}
