//! Checks the three passes against their definition, on random geometries and machines.

use super::{Wanted, lengths, run_on, winograd};
use crate::cpu::matmul::machine::Machine;
use crate::cpu::matmul::tests::{Sample, assert_computes, values};
use crate::ir::ConvGeometry;
use fastrand::Rng;
use ndarray::{Array4, indices};

fn random_geometry<T>(rng: &mut Rng, _: &Machine<T>) -> ConvGeometry {
    loop {
        let groups = rng.choice([1, 1, 1, 2, 5]).unwrap();
        let mut up_to = |limits: &[usize]| {
            let limit = *rng.choice(limits).unwrap();
            rng.usize(1..=limit)
        };
        let mut g = ConvGeometry {
            batch: up_to(&[2, 8, 70]),
            in_channels: groups * up_to(&[1, 8, 80]),
            out_channels: groups * up_to(&[1, 8, 80]),
            groups,
            input: [up_to(&[6, 12, 40]), up_to(&[6, 12, 40, 300])],
            window: [0; 2].map(|_| up_to(&[3, 5])),
            stride: [0; 2].map(|_| up_to(&[1, 4])),
            padding: [0; 2].map(|_| up_to(&[1, 5]) - 1),
            dilation: [0; 2].map(|_| up_to(&[1, 3])),
        };
        match rng.u8(..50) {
            0 => g.batch = 0,
            1..4 => (g.window, g.stride, g.padding) = ([1; 2], [1; 2], [0; 2]),
            _ => {}
        }
        if fits(&g) && super::multiply_adds(&g) < 300_000.0 {
            return g;
        }
    }
}

fn winograd_geometry<T: Sample, const TILE: usize>(rng: &mut Rng, machine: &Machine<T>) -> ConvGeometry {
    loop {
        let g = ConvGeometry {
            in_channels: rng.usize(8..90),
            out_channels: rng.usize(8..90),
            groups: 1,
            window: [3; 2],
            stride: [1; 2],
            dilation: [1; 2],
            ..random_geometry(rng, machine)
        };
        if fits(&g) && g.batch > 0 && tile_of(machine, &g) == Some(TILE) && super::multiply_adds(&g) < 2_000_000.0 {
            return g;
        }
    }
}

fn tile_of<T: Sample>(machine: &Machine<T>, g: &ConvGeometry) -> Option<usize> {
    winograd::choose(machine, g).map(|scheme| scheme.tile)
}

fn fits(g: &ConvGeometry) -> bool {
    (0..2).all(|axis| g.dilation[axis] * (g.window[axis] - 1) < g.input[axis] + 2 * g.padding[axis])
}

/// `y`, `dx` and `dw`, one multiplication at a time.
fn by_definition<T: Sample>(g: &ConvGeometry, [x, w, dy]: [&[T]; 3]) -> [Vec<f64>; 3] {
    let (inputs, outputs, [height, width]) = (g.in_channels / g.groups, g.out_channels / g.groups, g.output());
    let array =
        |values: &[T], shape| Array4::from_shape_vec(shape, values.iter().map(|&v| v.into()).collect()).unwrap();
    let x: Array4<f64> = array(x, [g.batch, g.in_channels, g.input[0], g.input[1]]);
    let w = array(w, [g.out_channels, inputs, g.window[0], g.window[1]]);
    let dy = array(dy, [g.batch, g.out_channels, height, width]);
    let [mut y, mut dx, mut dw] = [&dy, &x, &w].map(|like| Array4::<f64>::zeros(like.dim()));
    for at @ (image, output, row, column) in indices(dy.dim()) {
        for (input, down, across) in indices((inputs, g.window[0], g.window[1])) {
            let source = |axis: usize, target: usize, tap: usize| {
                (target * g.stride[axis] + tap * g.dilation[axis]).wrapping_sub(g.padding[axis])
            };
            let from = (image, output / outputs * inputs + input, source(0, row, down), source(1, column, across));
            let weight = (output, input, down, across);
            if let Some(value) = x.get(from) {
                y[at] += value * w[weight];
                dx[from] += dy[at] * w[weight];
                dw[weight] += dy[at] * value;
            }
        }
    }
    [y, dx, dw].map(|result| result.into_iter().collect())
}

fn check_random_convolutions<T: Sample>(cases: u64, geometry: fn(&mut Rng, &Machine<T>) -> ConvGeometry) {
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let machine = Machine::<T>::random(rng);
        let g = geometry(rng, &machine);
        let [mut x, w, mut dy] = lengths(&g).map(|length| values::<T>(rng, length));
        if tile_of(&machine, &g).is_some() {
            // That method may turn an infinite pixel into NaN, so only NaN has one right answer.
            x.iter_mut()
                .chain(&mut dy)
                .filter(|value| (**value).into().is_infinite())
                .for_each(|value| *value = f32::NAN.into());
        }
        let [y, dx, dw] = by_definition(&g, [&x, &w, &dy]);
        let mut passes = vec![(Wanted::Output, [&x[..], &w], y), (Wanted::InputGradient, [&dy, &w], dx)];
        // Whether an infinite `dy` times the padding's zero counts as NaN or as nothing is left open.
        if g.padding == [0; 2] || dy.iter().all(|&value| value.into().is_finite()) {
            passes.push((Wanted::WeightGradient, [&dy, &x], dw));
        }
        for (wanted, operands, expected) in passes {
            // Only the large scheme multiplies by numbers that make small integers inexact.
            let largest =
                expected.iter().filter(|value| value.is_finite()).fold(0.0, |most, value| value.abs().max(most));
            let tolerance = if tile_of(&machine, &g) == Some(4) { 3e-6 * largest } else { 0.0 };
            // SAFETY: `out` is as long as `expected`.
            assert_computes(
                &expected,
                tolerance,
                &format!("seed {seed}, {wanted:?} of {g:?}"),
                |out, finished| unsafe { run_on(&machine, &g, wanted, operands, out, finished) },
            );
        }
    }
}

#[test]
fn single_precision_matches_the_definition() {
    check_random_convolutions::<f32>(1000, random_geometry);
}

#[test]
fn double_precision_matches_the_definition() {
    check_random_convolutions::<f64>(300, random_geometry);
}

#[test]
fn winograd_matches_the_definition() {
    check_random_convolutions::<f32>(80, winograd_geometry::<_, 2>);
    check_random_convolutions::<f32>(120, winograd_geometry::<_, 4>);
    check_random_convolutions::<f64>(30, winograd_geometry::<_, 2>);
}
