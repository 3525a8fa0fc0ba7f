//! Every instruction on every dtype, at the values where implementations differ.

use crate::case::{Accuracy, Case, Subject};
use gradbook_kernels::ir::{BinaryOp, Instr, UnaryOp};
use gradbook_kernels::{DType, Scalar};
use std::iter::repeat_n;

const FUNCTIONS: [UnaryOp; 10] = {
    use UnaryOp::*;
    [Sqrt, Exp, Expm1, Log, Log1p, Sin, Cos, Tanh, Sigmoid, Erf]
};

pub fn unary_operators(dtype: DType) -> Vec<UnaryOp> {
    use UnaryOp::*;
    match dtype {
        DType::Bool => vec![Not],
        _ if dtype.is_integer() => vec![Neg, Abs, Sign],
        _ => [&[Neg, Abs, Sign, Floor, Ceil, Trunc, Rint, IsNan, IsInf], &FUNCTIONS[..]].concat(),
    }
}

pub fn binary_operators(dtype: DType) -> Vec<BinaryOp> {
    use BinaryOp::*;
    let mut operators = vec![Equal, NotEqual, Less, LessEqual];
    operators.extend([Add, Sub, Mul, Div, Mod, Pow, Max, Min].into_iter().filter(|_| dtype != DType::Bool));
    operators.extend([And, Or, Xor].into_iter().filter(|_| !dtype.is_float()));
    operators
}

pub fn is_exact(op: UnaryOp) -> bool {
    !FUNCTIONS.contains(&op)
}

fn special_values(subject: &Subject, dtype: DType) -> Vec<Scalar> {
    if !dtype.is_float() {
        let sizes =
            [1, 2, 3, 7, 64, 127, 128, 255, 70_000, (1 << 24) + 1, (1 << 31) - 1, 1 << 31, (5 << 32) + 9, i64::MAX];
        return sizes.into_iter().flat_map(|x| [x, -x]).chain([0, i64::MIN]).map(Scalar::Int).collect();
    }
    let mut sizes =
        vec![0.0, 0.001, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 7.25, 20.0, 300.0, 65504.0, 3e9, 1e19, f64::INFINITY];
    if subject.accuracy.ieee {
        sizes.extend([1e-310, 1.5e-45, 1e-40, 1e-20, 1e-7, 88.7, 88.8, 100.0, 104.0, 720.0, f32::MAX.into(), f64::MAX]);
    }
    sizes.into_iter().flat_map(|x| [x, -x]).chain([f64::NAN]).map(Scalar::Float).collect()
}

/// For operations that round correctly or not at all.
fn exact(subject: &Subject) -> Accuracy {
    Accuracy { ieee: subject.accuracy.ieee, ..Accuracy::EXACT }
}

pub fn unary_operators_take_special_values(subject: &Subject) {
    for dtype in subject.dtypes(&DType::ALL) {
        let values = special_values(subject, dtype);
        for op in unary_operators(dtype) {
            let mut case = Case::new(values.len(), 0);
            let operand = case.load(dtype, values.clone());
            let result = case.push(Instr::Unary(op, operand));
            case.store(result);
            case.check(subject, if is_exact(op) { exact(subject) } else { subject.accuracy });
        }
    }
}

pub fn binary_operators_take_special_values(subject: &Subject) {
    for dtype in subject.dtypes(&DType::ALL) {
        let values = special_values(subject, dtype);
        for op in binary_operators(dtype) {
            let accuracy = match op {
                BinaryOp::Pow => subject.accuracy,
                // Which of two zeros is the greater is left open.
                BinaryOp::Max | BinaryOp::Min => Accuracy::EXACT,
                _ if subject.accuracy.ieee => exact(subject),
                _ => subject.accuracy,
            };
            for scalar in [1, 2, 3] {
                let mut case = Case::new(values.len() * values.len(), 0);
                let a = case.load(dtype, values.iter().flat_map(|&a| repeat_n(a, values.len())));
                let b = case.load(dtype, values.repeat(values.len()));
                let scalar = case.scalar(dtype, Scalar::Int(scalar));
                for (a, b) in [(a, b), (a, scalar), (scalar, b)] {
                    let result = case.push(Instr::Binary(op, a, b));
                    case.store(result);
                }
                case.check(subject, accuracy);
            }
        }
    }
}

pub fn casts_take_special_values(subject: &Subject) {
    for from in subject.dtypes(&DType::ALL) {
        let values = special_values(subject, from);
        for to in subject.dtypes(&DType::ALL) {
            let mut case = Case::new(values.len(), 0);
            let operand = case.load(from, values.clone());
            let result = case.push(Instr::Cast(operand, to));
            case.store(result);
            case.check(subject, exact(subject));
        }
    }
}

pub fn selections_keep_special_values(subject: &Subject) {
    for dtype in subject.dtypes(&DType::ALL) {
        let values = special_values(subject, dtype);
        let mut case = Case::new(3 * values.len(), 0);
        let condition = case.load(DType::Bool, (0..3 * values.len()).map(|i| Scalar::Bool(i % 3 == 0)));
        let a = case.load(dtype, values.iter().flat_map(|&a| [a; 3]));
        let b = case.load(dtype, values.repeat(3));
        let [c, d] = [values[2], values[values.len() - 1]].map(|value| case.scalar(dtype, value));
        for (then, otherwise) in [(a, b), (a, d), (c, b), (c, d)] {
            let result = case.push(Instr::Select { condition, then, otherwise });
            case.store(result);
        }
        case.check(subject, exact(subject));
    }
}

pub fn functions_are_accurate_across_their_range(subject: &Subject) {
    const LEN: usize = 60_001;
    for op in FUNCTIONS {
        let mut case = Case::new(LEN, 1);
        let mut rng = case.rng.fork();
        let operands = (0..LEN).map(|i| match i % 6 {
            0 => f32::from_bits(rng.u32(..)).into(),
            1 if subject.accuracy.ieee => f64::from(rng.i32(-30_000..30_000)) * std::f64::consts::FRAC_PI_2,
            band => (2.0 * rng.f64() - 1.0) * [1e-6, 0.01, 0.5, 2.0, 6.0, 80.0][band],
        });
        let operand = case.load(DType::F32, operands.map(Scalar::Float));
        let result = case.push(Instr::Unary(op, operand));
        case.store(result);
        case.check(subject, subject.accuracy);
    }
}

pub fn uniform_numbers_are_threefry(subject: &Subject) {
    for (key, len) in [(0, 1), (u64::MAX, 37), (0x0370_7344_1319_8a2e, 20_011)] {
        let mut case = Case::new(len, 0);
        let arg = case.arg(key);
        let value = case.push(Instr::Uniform(arg));
        let slot = case.store(value);
        case.check(subject, Accuracy::EXACT);
        if key == 0 {
            assert_eq!(case.run(subject)[slot][0], Scalar::Float(f64::from(0x6b_2001) / 16_777_216.0));
        }
    }
}
