//! Random fused bodies over awkward views. Their values are small integers, so every back end must match exactly.

use crate::case::{Accuracy, Case, NOISE, Subject, merged};
use crate::operators::{binary_operators, is_exact, unary_operators};
use gradbook_kernels::ir::{BinaryOp, Instr, Reg, Store, UnaryOp};
use gradbook_kernels::{DType, Scalar};

/// F16 holds every integer up to this.
const LARGEST_EXACT: i64 = 2048;

/// Adds instructions to a case, and tracks a bound on each result's size.
pub struct Grower<'a> {
    case: &'a mut Case,
    dtypes: Vec<DType>,
    values: Vec<(Reg, i64)>,
}

impl<'a> Grower<'a> {
    pub fn new(subject: &Subject, case: &'a mut Case) -> Self {
        let dtypes = subject.dtypes(&[&DType::ALL[..], &[DType::F32; 8]].concat());
        Self { case, dtypes, values: vec![] }
    }

    fn push(&mut self, instr: Instr, bound: i64) -> (Reg, i64) {
        let value = self.case.push(instr);
        let wraps = matches!(self.case.dtype(value), DType::U8 | DType::I8);
        self.values.push((value, if wraps { 256 } else { bound }));
        self.values[self.values.len() - 1]
    }

    /// An earlier value as `dtype`, with recent ones likelier.
    fn operand(&mut self, dtype: DType) -> (Reg, i64) {
        let recent = if self.case.rng.bool() { self.values.len().saturating_sub(2) } else { 0 };
        let (value, bound) = self.case.pick(&self.values[recent..]);
        if self.case.dtype(value) == dtype { (value, bound) } else { self.push(Instr::Cast(value, dtype), bound) }
    }

    pub fn value(&mut self, dtype: DType) -> Reg {
        self.operand(dtype).0
    }

    pub fn any_value(&mut self) -> Reg {
        let dtype = self.case.pick(&self.dtypes);
        self.value(dtype)
    }

    pub fn load(&mut self) {
        let dtype = self.case.pick(&self.dtypes);
        let view = self.case.any_view(dtype, true);
        self.push(Instr::Load(view), NOISE);
    }

    pub fn grow(&mut self, instructions: usize) {
        for _ in 0..instructions {
            let dtype = self.case.pick(&self.dtypes);
            let [(a, a_bound), (b, b_bound)] = [self.operand(dtype), self.operand(dtype)];
            let (instr, bound) = match self.case.rng.u8(..10) {
                0 => {
                    let value = Scalar::Int(self.case.rng.i64(-NOISE..=NOISE));
                    (Instr::Arg(self.case.arg(value.to_bits(dtype)), dtype), NOISE)
                }
                1 => {
                    let exact: Vec<_> = unary_operators(dtype).into_iter().filter(|&op| is_exact(op)).collect();
                    (Instr::Unary(self.case.pick(&exact), a), a_bound)
                }
                2 | 3 => {
                    let condition = self.value(DType::Bool);
                    (Instr::Select { condition, then: a, otherwise: b }, a_bound.max(b_bound))
                }
                4 => {
                    let (index, modulus) = (self.case.push(Instr::Index), self.case.scalar(DType::I64, Scalar::Int(7)));
                    (Instr::Binary(BinaryOp::Mod, index, modulus), 7)
                }
                _ => match self.case.pick(&binary_operators(dtype)) {
                    BinaryOp::Mul => (Instr::Binary(BinaryOp::Mul, a, b), a_bound * b_bound),
                    BinaryOp::Div | BinaryOp::Mod | BinaryOp::Pow => {
                        (Instr::Binary(BinaryOp::Sub, a, b), a_bound + b_bound)
                    }
                    op => (Instr::Binary(op, a, b), 2 * a_bound.max(b_bound)),
                },
            };
            if bound <= LARGEST_EXACT {
                self.push(instr, bound);
            }
        }
    }

    pub fn store(&mut self) {
        let value = self.any_value();
        let view = self.case.any_view(self.case.dtype(value), false);
        self.case.kernel.stores.push(Store { value, view });
    }
}

fn check_random_body(subject: &Subject, len: usize, seed: u64) {
    let mut case = Case::new(len, seed);
    let [loads, instructions, stores] = [1..=4, 0..=14, 1..=3].map(|range| case.rng.usize(range));
    let mut grower = Grower::new(subject, &mut case);
    (0..loads).for_each(|_| grower.load());
    grower.grow(instructions);
    (0..stores).for_each(|_| grower.store());
    case.check(subject, Accuracy::EXACT);
}

pub fn random_bodies(subject: &Subject) {
    let lens = [1, 2, 7, 12, 17, 60, 255, 360, 1024, 1025, 2310, 2560];
    (0..).zip(lens.repeat(subject.rounds(30))).for_each(|(seed, len)| check_random_body(subject, len, seed));
}

pub fn long_random_bodies(subject: &Subject) {
    let lens = [30_030, 65_537, 16 * 6 * 784];
    (0..).zip(lens.repeat(subject.rounds(4))).for_each(|(seed, len)| check_random_body(subject, len, seed));
}

/// Long runs of float arithmetic on whole, row and column operands, which the CPU computes in registers.
pub fn arithmetic_on_rows_and_columns(subject: &Subject) {
    use BinaryOp::{Add, Div, Less, Max, Min, Mul, Sub};
    let shapes = [[3, 5], [70, 32], [45, 96], [9, 517], [2, 2500]];
    for (seed, shape @ [rows, columns]) in (0..).zip(shapes.repeat(subject.rounds(24))) {
        let mut case = Case::new(rows * columns, seed);
        let operand = |case: &mut Case, values: &[f64]| {
            let strides = case.pick(&[[columns as isize, 1], [0, 1], [1, 0], [0, 0]]);
            let view = merged(case.view(DType::F32, &shape, &strides));
            let rare = case.pick(&[values[0], f64::NAN]);
            let value =
                |rng: &mut fastrand::Rng| if rng.u8(..40) == 0 { rare } else { values[rng.usize(..values.len())] };
            case.slots[view.slot].1.fill_with(|| Scalar::Float(value(&mut case.rng)));
            case.push(Instr::Load(view))
        };
        let target = case.contiguous(DType::F32, &[rows * columns]);
        let mut values = vec![case.push(Instr::Load(target.clone()))];
        for _ in 0..case.rng.usize(1..=6) {
            let (last, earlier) = (values[values.len() - 1], case.pick(&values));
            let other = operand(&mut case, &[-2.0, -1.0, 0.5, 1.0, 2.0]);
            let instr = match case.rng.u8(..10) {
                0 => Instr::Unary(UnaryOp::Neg, last),
                1 => Instr::Binary(Div, last, other),
                2 => {
                    let (divisor, two) = (operand(&mut case, &[-1.0, 4.0]), case.scalar(DType::F32, Scalar::Int(2)));
                    let square = case.push(Instr::Binary(Mul, divisor, divisor));
                    let quotient = case.push(Instr::Binary(Div, two, square));
                    Instr::Binary(Add, last, quotient)
                }
                3 => {
                    let [bound, otherwise] = [0, 3].map(|value| case.scalar(DType::F32, Scalar::Int(value)));
                    let tested = case.pick(&[earlier, other]);
                    Instr::Select { condition: case.push(Instr::Binary(Less, bound, tested)), then: last, otherwise }
                }
                4 => Instr::Binary(Sub, earlier, last),
                5 | 6 => Instr::Binary(case.pick(&[Add, Sub, Mul, Max, Min]), other, last),
                _ => Instr::Binary(case.pick(&[Add, Sub, Mul, Max, Min]), last, other),
            };
            values.push(case.push(instr));
        }
        case.kernel.stores.push(Store { value: values[values.len() - 1], view: target });
        if case.rng.bool() {
            let kept = case.pick(&values);
            case.store(kept);
        }
        case.check(subject, Accuracy::EXACT);
    }
}

/// Two slots are updated from each other's old contents, which a third store keeps too.
pub fn kernels_work_in_place(subject: &Subject) {
    for (seed, len) in (0..).zip([1, 30, 2100, 2100, 2100, 21_000].repeat(subject.rounds(12))) {
        let mut case = Case::new(len, seed);
        let dtype = case.pick(&subject.dtypes(&[DType::F32, DType::F32, DType::U8, DType::F16, DType::I64]));
        let views = [case.any_view(dtype, false), case.any_view(dtype, false)];
        let [a, b] = views.clone().map(|view| case.push(Instr::Load(view)));
        let sum = case.push(Instr::Binary(BinaryOp::Add, a, b));
        let square = case.push(Instr::Binary(BinaryOp::Mul, sum, sum));
        let late = case.pick(&[a, b, sum]);
        let difference = case.push(Instr::Binary(BinaryOp::Sub, square, late));
        let values = [a, b, sum, square, difference];
        for view in views {
            let value = case.pick(&values);
            case.kernel.stores.push(Store { value, view });
        }
        let kept = case.pick(&values);
        case.store(kept);
        case.check(subject, Accuracy::EXACT);
    }
}

pub fn large_transposes(subject: &Subject) {
    for [batch, rows, columns] in [[1, 64, 300], [3, 70, 513]] {
        let mut case = Case::new(batch * rows * columns, 0);
        let strides = [(rows * columns) as isize, 1, rows as isize];
        let [from, to] = [(); 2].map(|()| merged(case.view(DType::F32, &[batch, rows, columns], &strides)));
        let (a, b) =
            (case.push(Instr::Load(from)), case.load(DType::F32, (0..).map(Scalar::Int).take(case.kernel.len)));
        let value = case.push(Instr::Binary(BinaryOp::Add, a, b));
        case.store(value);
        case.kernel.stores.push(Store { value, view: to });
        case.check(subject, Accuracy::EXACT);
    }
}

/// Takes `count` of the rows of an `[outer, rows, inner]` table.
pub fn gathers_clamp_their_indices(subject: &Subject) {
    let shapes = [[1, 1, 1], [1, 700, 1], [3, 50, 5], [1, 90, 784], [2, 300, 17], [1, 1, 2500], [40, 3, 8]];
    for (seed, shape @ [outer, count, inner]) in (0..).zip(shapes.repeat(subject.rounds(8))) {
        let mut case = Case::new(outer * count * inner, seed);
        let (dtype, bound) = (case.pick(&subject.dtypes(&DType::ALL)), case.rng.usize(1..=6));
        let mut view = case.strided(dtype, &[outer, bound, inner], true);
        let stride = std::mem::take(&mut view.strides[1]);
        view.shape[1] = count;
        let index_dtype = case.pick(&[DType::I32, DType::I64]);
        let indices = case.view(index_dtype, &shape, &[0, 1, 0]);
        let extremes =
            [i64::from(i32::MAX), i64::MIN, 1 << 32].map(|index| crate::twin::convert(Scalar::Int(index), index_dtype));
        case.slots[indices.slot].1.iter_mut().skip(9).zip(extremes).for_each(|(index, extreme)| *index = extreme);
        let index = case.push(Instr::Load(merged(indices)));
        let value = case.push(Instr::Gather { view: merged(view), index, stride, bound });
        case.store(value);
        case.check(subject, Accuracy::EXACT);
    }
}
