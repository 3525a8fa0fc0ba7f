//! Every routine, bare and with a body fused after it.

use crate::case::{Accuracy, Case, Subject};
use crate::twin::conv_shapes;
use gradbook_kernels::ir::{
    BinaryOp, ConvGeometry, Instr, PoolGeometry, PoolKind, Routine, RoutineCall, ScatterMode, Store, View,
};
use gradbook_kernels::{DType, Scalar};

const FLOATS: [DType; 3] = [DType::F32, DType::F32, DType::F64];

/// Checks a routine bare, then with a body whose result replaces the routine's, and then with one that stores apart.
fn check(subject: &Subject, mut case: Case, routine: Routine, operands: Vec<View>, accuracy: Accuracy) {
    let (dtype, len) = (operands[0].dtype, case.kernel.len);
    let staging = case.noise(dtype, len);
    case.kernel.routine = Some(RoutineCall { routine, operands, staging });
    let staged = |value| Store { value, view: View::dense(staging, dtype, len) };
    let produced = case.push(Instr::Produced(dtype));
    case.kernel.stores = vec![staged(produced)];
    case.check(subject, accuracy);

    let bias = case.any_view(dtype, true);
    let bias = case.push(Instr::Load(bias));
    let sum = case.push(Instr::Binary(BinaryOp::Add, produced, bias));
    let zero = case.scalar(dtype, Scalar::Int(0));
    let rectified = case.push(Instr::Binary(BinaryOp::Max, sum, zero));
    case.kernel.stores = vec![staged(rectified)];
    if case.rng.bool() {
        case.store(produced);
    }
    case.check(subject, accuracy);

    case.kernel.stores = vec![Store { value: rectified, view: case.any_view(dtype, false) }];
    case.check(subject, accuracy);
}

pub fn matrix_products(subject: &Subject) {
    let sizes = [
        [1, 1, 1, 1],
        [1, 1, 300, 1],
        [3, 5, 7, 2],
        [1, 64, 84, 10],
        [2, 33, 17, 65],
        [1, 9, 1100, 40],
        [1, 130, 50, 131],
    ];
    for (seed, [batch, m, k, n]) in (0..).zip(sizes.repeat(subject.rounds(4))) {
        let mut case = Case::new(batch * m * n, seed);
        let dtype = case.pick(&subject.dtypes(&FLOATS));
        let operands = [[batch, m, k], [batch, k, n]].map(|shape| match case.rng.bool() {
            true => case.contiguous(dtype, &shape),
            false => case.strided(dtype, &shape, true),
        });
        check(subject, case, Routine::Matmul, operands.into(), Accuracy::EXACT);
    }
}

pub fn convolutions(subject: &Subject) {
    for seed in 0..subject.rounds(24) as u64 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut pair = |least: usize, most: usize| [rng.usize(least..=most), rng.usize(least..=most)];
        let ([batch, groups], [ins, outs], plain) = (pair(1, 3), pair(1, 7), seed % 2 == 0);
        let geometry = ConvGeometry {
            batch,
            in_channels: ins * groups,
            out_channels: outs * groups,
            groups,
            input: pair(9, 18),
            window: pair(1, 5),
            stride: pair(1, if plain { 1 } else { 3 }),
            padding: pair(0, 2),
            dilation: pair(1, if plain { 1 } else { 2 }),
        };
        let [x, w, y] = conv_shapes(&geometry);
        for (routine, operands, result) in [
            (Routine::Conv(geometry), [x, w], y),
            (Routine::ConvInputGradient(geometry), [y, w], x),
            (Routine::ConvWeightGradient(geometry), [y, x], w),
        ] {
            let mut case = Case::new(result.iter().product(), seed);
            let dtype = case.pick(&subject.dtypes(&FLOATS));
            let operands = operands.map(|shape| case.contiguous(dtype, &shape));
            check(subject, case, routine, operands.into(), Accuracy::EXACT);
        }
    }
}

pub fn pooling(subject: &Subject) {
    // Planes, input, output, window, stride and padding. Some windows overhang, or miss the input altogether.
    let halving = |planes, rows: usize, columns: usize| {
        (planes, [2 * rows, 2 * columns], [rows, columns], [2, 2], [2, 2], [0, 0])
    };
    let shapes = [
        halving(1, 1, 1),
        halving(70, 14, 14),
        halving(150, 5, 5),
        halving(3, 2, 16),
        halving(2, 3, 37),
        (4, [7, 9], [3, 4], [2, 2], [2, 2], [0, 0]),
        (4, [7, 9], [4, 5], [2, 2], [2, 2], [0, 0]),
        (30, [13, 13], [7, 7], [3, 3], [2, 2], [1, 1]),
        (1, [9, 11], [5, 6], [3, 3], [2, 2], [1, 1]),
        (2, [1, 66_000], [1, 9429], [1, 8], [1, 7], [0, 2]),
        (3, [6, 21], [6, 21], [3, 3], [1, 1], [1, 1]),
        (2, [5, 8], [4, 5], [2, 3], [3, 3], [2, 1]),
    ];
    let kinds = [PoolKind::Max, PoolKind::Average, PoolKind::AverageWithPadding];
    for (seed, (planes, input, output, window, stride, padding)) in (0..).zip(shapes) {
        for (kind, dtype) in
            kinds.into_iter().flat_map(|kind| subject.dtypes(&FLOATS[1..]).into_iter().map(move |dtype| (kind, dtype)))
        {
            let geometry = PoolGeometry { kind, planes, input, output, window, stride, padding };
            let [x, y] = [input, output].map(|[height, width]| [planes, height, width]);
            let images = |case: &mut Case| {
                let view = case.contiguous(dtype, &x);
                for value in &mut case.slots[view.slot].1 {
                    if case.rng.u8(..30) == 0 {
                        *value = Scalar::Float(if case.rng.bool() { f64::NAN } else { f64::NEG_INFINITY });
                    }
                }
                view
            };
            let absolute = if dtype == DType::F32 { 2e-6 } else { 1e-14 };
            let accuracy = Accuracy { absolute, ..Accuracy::EXACT };

            let mut case = Case::new(y.iter().product(), seed);
            let operands = vec![images(&mut case)];
            check(subject, case, Routine::Pool(geometry), operands, accuracy);

            let mut case = Case::new(x.iter().product(), seed);
            let mut operands = vec![case.contiguous(dtype, &y)];
            operands.extend((kind == PoolKind::Max).then(|| images(&mut case)));
            check(subject, case, Routine::PoolGradient(geometry), operands, accuracy);
        }
    }
}

pub fn scatters(subject: &Subject) {
    let sizes = [[1, 1, 1, 1], [1, 2560, 1, 256], [3, 5, 7, 40], [1, 300, 130, 90], [50, 9, 80, 4]];
    for (seed, [outer, rows, inner, count]) in (0..).zip(sizes.repeat(subject.rounds(4))) {
        for mode in [ScatterMode::Assign, ScatterMode::Add] {
            let mut case = Case::new(outer * rows * inner, seed);
            let dtype = case.pick(&subject.dtypes(&[DType::I32, DType::I64, DType::F32, DType::F32, DType::F64]));
            let index = case.contiguous(DType::I32, &[count]);
            case.slots[index.slot].1.fill_with(|| Scalar::Int(case.rng.i64(-1..=rows as i64)));
            let base = case.strided(dtype, &[outer, rows, inner], true);
            let updates = case.contiguous(dtype, &[outer, count, inner]);
            check(subject, case, Routine::Scatter(mode), vec![base, index, updates], Accuracy::EXACT);
        }
    }
}
