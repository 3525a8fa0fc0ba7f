//! Reductions along short, long, inner and outer axes.

use crate::bodies::Grower;
use crate::case::{Accuracy, Case, Subject};
use gradbook_kernels::ir::{Instr, Reduce, ReduceOp, Reduction, Reg, Slot};
use gradbook_kernels::{DType, Scalar};

const DTYPES: [DType; 4] = [DType::I32, DType::I64, DType::F32, DType::F64];
const SHAPES: [[usize; 3]; 16] = [
    [1, 1, 1],
    [5, 1, 3],
    [257, 10, 1],
    [700, 2, 1],
    [33, 16, 1],
    [13, 100, 1],
    [7, 784, 1],
    [3, 2049, 1],
    [1, 70_001, 1],
    [1, 256, 10],
    [150, 3, 5],
    [2, 3001, 2],
    [3, 130, 37],
    [1, 4200, 17],
    [2, 3, 1100],
    [1, 67, 1030],
];

fn operators(dtype: DType) -> Vec<ReduceOp> {
    use ReduceOp::*;
    [Sum, Mean, Prod, Max, Min, ArgMax, ArgMin].into_iter().filter(|&op| op != Mean || dtype.is_float()).collect()
}

fn reducing([outer, extent, inner]: [usize; 3], seed: u64) -> Case {
    let mut case = Case::new(outer * extent * inner, seed);
    case.kernel.reduce = Some(Reduce { outer, extent, inner, results: vec![] });
    case
}

fn reduce(case: &mut Case, op: ReduceOp, value: Reg) -> Slot {
    let mut reduce = case.kernel.reduce.take().unwrap();
    let slot = case.noise(op.result(case.dtype(value)), reduce.outer * reduce.inner + 2);
    reduce.results.push(Reduction { op, value, slot });
    case.kernel.reduce = Some(reduce);
    slot
}

/// The values keep sums and products exact, which leaves only a mean's division to round.
fn check(subject: &Subject, shape: [usize; 3], dtype: DType, rare: &[Scalar]) {
    for operators in operators(dtype).chunks(4) {
        let mut case = reducing(shape, 0);
        let mut rng = case.rng.fork();
        let values = (0..case.kernel.len).map(|_| match rng.usize(..shape[1].max(3) * rare.len() / 2) {
            pick if pick < rare.len() => rare[pick],
            _ => Scalar::Int(if rng.bool() { 1 } else { -1 }),
        });
        let value = case.load(dtype, values);
        operators.iter().for_each(|&op| _ = reduce(&mut case, op, value));
        case.check(subject, Accuracy { epsilons: 3.0, ..Accuracy::EXACT });
    }
}

pub fn reductions_of_every_shape(subject: &Subject) {
    for dtype in subject.dtypes(&DTYPES) {
        SHAPES.into_iter().for_each(|shape| check(subject, shape, dtype, &[2, -2, 4].map(Scalar::Int)));
    }
}

pub fn reductions_take_special_values(subject: &Subject) {
    for dtype in subject.dtypes(&DTYPES) {
        let rare = if dtype.is_float() {
            [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0].map(Scalar::Float)
        } else {
            [i64::MAX, i64::MIN, i32::MAX.into(), i32::MIN.into(), 0].map(Scalar::Int)
        };
        for shape in [[300, 2, 1], [90, 37, 1], [20, 1500, 1], [9, 5, 21], [1, 150, 40]] {
            check(subject, shape, dtype, &rare);
        }
    }
}

pub fn reductions_of_random_bodies(subject: &Subject) {
    for (seed, shape) in (0..).zip(SHAPES.repeat(subject.rounds(2))) {
        let mut case = reducing(shape, seed);
        let stores = case.rng.bool();
        let mut grower = Grower::new(subject, &mut case);
        (0..2).for_each(|_| grower.load());
        grower.grow(4);
        let summed = grower.value(if shape[1] < 8192 { DType::F32 } else { DType::I32 });
        let ranked = grower.value(DType::F32);
        if stores {
            grower.store();
            case.store(summed);
        }
        reduce(&mut case, ReduceOp::Sum, summed);
        let op = case.pick(&[ReduceOp::Max, ReduceOp::Min, ReduceOp::ArgMax, ReduceOp::ArgMin]);
        reduce(&mut case, op, ranked);
        case.check(subject, Accuracy::EXACT);
    }
}

/// A running `f32` total would stop growing at 2^24.
pub fn long_sums_are_accurate_and_repeatable(subject: &Subject) {
    const LEN: usize = 1 << 25;
    const PERIOD: usize = 1024;
    for inner in [1, 32] {
        let mut case = reducing([1, LEN / inner, inner], 0);
        let view = case.view(DType::F32, &[LEN / PERIOD, PERIOD], &[0, 1]);
        case.slots[view.slot].1.fill(Scalar::Float(0.9f32.into()));
        let value = case.push(Instr::Load(view));
        let slot = reduce(&mut case, ReduceOp::Sum, value);
        let sums = case.run(subject).swap_remove(slot);
        let expected = f64::from(0.9f32) * (LEN / inner) as f64;
        assert!(sums[..inner].iter().all(|sum| (sum.to_f64() / expected - 1.0).abs() < 5e-6), "{sums:?}, {expected}");
    }
    let mut case = reducing([1, 1 << 20, 1], 0);
    let key = case.arg(1);
    let value = case.push(Instr::Uniform(key));
    reduce(&mut case, ReduceOp::Sum, value);
    let first = case.run(subject);
    (0..5).for_each(|_| assert_eq!(case.run(subject), first));
}
