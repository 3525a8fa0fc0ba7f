//! The arithmetic that shaders spell out for themselves, swept over the whole range of each type.

use super::rig::{elementwise, gpu, run, upload};
use bytemuck::Pod;
use gradbook_kernels::ir::{BinaryOp, Instr, View};
use gradbook_kernels::webgpu::WebGpu;
use gradbook_kernels::{DType, Element};
use half::f16;

fn apply<T: Element, R: Pod>(gpu: &WebGpu, instr: Instr, operands: &[&[T]]) -> Vec<R> {
    let len = operands[0].len();
    let loads = (1..=operands.len()).map(|slot| Instr::Load(View::dense(slot, T::DTYPE, len)));
    let buffers: Vec<_> = operands.iter().map(|values| upload(gpu, values)).collect();
    run(gpu, elementwise(len, loads.chain([instr]).collect()), &buffers.iter().collect::<Vec<_>>())
}

/// Special values, then `count` each of any bits, of moderate size, and near 1.
fn floats(count: usize) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(1);
    let special = [0.0, 0.5, 1.0, 2.0, 3.0, 15.0, 88.7, 1e-40, 65520.0, f32::MAX, f32::INFINITY, f32::NAN];
    let mut values: Vec<f32> = special.into_iter().flat_map(|value| [value, -value]).collect();
    for _ in 0..count {
        values.extend([f32::from_bits(rng.u32(..)), 20.0 * rng.f32() - 10.0, 1.0 + (rng.f32() - 0.5).powi(5)]);
    }
    values
}

fn integers(count: usize) -> Vec<i64> {
    let mut rng = fastrand::Rng::with_seed(2);
    let special = [0, 1, -1, 2, 1 << 31, 1 << 32, (1 << 40) + (1 << 16) + 1, i64::MIN, i64::MAX];
    special.into_iter().chain((0..count).map(|_| rng.i64(..) >> rng.u32(..64))).collect()
}

fn pairs<T: Copy>(values: &[T]) -> (Vec<T>, Vec<T>) {
    values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))).unzip()
}

/// A device may flush subnormal results to zero.
fn is_close(actual: f32, exact: f64, tolerance: f64) -> bool {
    let error = (f64::from(actual) - exact).abs();
    let within = exact.is_finite() && error <= tolerance * exact.abs() + f64::from(f32::MIN_POSITIVE);
    within || actual == exact as f32 || (actual.is_nan() && exact.is_nan())
}

#[test]
fn powers_and_remainders_are_accurate_over_all_floats() {
    let (gpu, (a, b)) = (gpu(), pairs(&floats(100)));
    let [powers, remainders] = [BinaryOp::Pow, BinaryOp::Mod].map(|op| apply(&gpu, Instr::Binary(op, 0, 1), &[&a, &b]));
    for (i, (x, y)) in a.iter().zip(&b).map(|(&x, &y)| (f64::from(x), f64::from(y))).enumerate() {
        let power = x.powf(y);
        let tolerance = 1e-6 + 2e-7 * power.abs().ln().abs().min(100.0);
        assert!(is_close(powers[i], power, tolerance), "{x:e} ** {y:e} gave {:e}", powers[i]);
        let remainder = if x % y != 0.0 && (x < 0.0) != (y < 0.0) { x % y + y } else { x % y };
        assert!(is_close(remainders[i], remainder, 1e-7), "{x:e} % {y:e} gave {:e}", remainders[i]);
    }
}

#[test]
fn int64_is_exact() {
    let (gpu, (a, b)) = (gpu(), pairs(&integers(150)));
    let check = |op, exact: fn(i128, i128) -> i128| {
        for (i, actual) in apply::<_, i64>(&gpu, Instr::Binary(op, 0, 1), &[&a, &b]).into_iter().enumerate() {
            assert_eq!(actual, exact(a[i].into(), b[i].into()) as i64, "{op:?}({}, {})", a[i], b[i]);
        }
    };
    check(BinaryOp::Add, |x, y| x + y);
    check(BinaryOp::Sub, |x, y| x - y);
    check(BinaryOp::Mul, |x, y| x * y);
    check(BinaryOp::Max, i128::max);
    check(BinaryOp::Div, |x, y| x.checked_div(y).unwrap_or(0));
    check(BinaryOp::Mod, |x, y| if y == 0 { 0 } else { (x % y + y) % y });
}

#[test]
fn casts_round_as_the_host_does() {
    let (gpu, floats, integers) = (gpu(), floats(20_000), integers(20_000));
    let truncated: Vec<i64> = apply(&gpu, Instr::Cast(0, DType::I64), &[&floats]);
    let halves: Vec<f16> = apply(&gpu, Instr::Cast(0, DType::F16), &[&floats]);
    for (i, &x) in floats.iter().enumerate() {
        assert_eq!(truncated[i], x as i64, "{x:e}");
        assert!(halves[i] == f16::from_f32(x) || (x.is_nan() && halves[i].is_nan()), "{x:e} gave {}", halves[i]);
    }
    for (&x, rounded) in integers.iter().zip(apply::<_, f32>(&gpu, Instr::Cast(0, DType::F32), &[&integers])) {
        assert_eq!(rounded, x as f32, "{x}");
    }
    let every_half: Vec<f16> = (0..=u16::MAX).map(f16::from_bits).collect();
    for (x, widened) in every_half.iter().zip(apply::<_, f32>(&gpu, Instr::Cast(0, DType::F32), &[&every_half])) {
        assert!(widened == x.to_f32() || (x.is_nan() && widened.is_nan()), "{x} gave {widened}");
    }
}
