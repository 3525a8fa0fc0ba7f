//! Small programs that a card must compute as the CPU does before it is used, and each library before that is.

use crate::Libraries;
use crate::card::Card;
use crate::executable::Compiled;
use gradbook_kernels::cpu::Cpu;
use gradbook_kernels::ir::{
    BinaryOp, ConvGeometry, Instr, Kernel, Program, Reduce, ReduceOp, Reduction, Routine, RoutineCall, Store, View,
};
use gradbook_kernels::{Backend, Buffer, DType, Executable, Result, ensure, stats};
use std::rc::Rc;

/// Of every slot. Slots 0 and 1 are read, and each kernel writes one of its own.
const LEN: usize = 4096;

fn view(slot: usize, shape: &[usize], strides: &[isize]) -> View {
    View { slot, dtype: DType::F32, shape: shape.into(), strides: strides.into(), offset: None }
}

fn dense(slot: usize, [n, c, h, w]: [usize; 4]) -> View {
    view(slot, &[n, c, h, w], &[c * h * w, h * w, w, 1].map(|stride| stride as isize))
}

fn routine(routine: Routine, operands: [View; 2], len: usize, staging: usize) -> Kernel {
    Kernel {
        len,
        routine: Some(RoutineCall { routine, operands: operands.into(), staging }),
        body: vec![Instr::Produced(DType::F32)],
        stores: vec![Store { value: 0, view: View::dense(staging, DType::F32, len) }],
        reduce: None,
    }
}

/// A batch with its right side transposed, and then a product with its left side transposed and a bias.
fn products() -> Vec<Kernel> {
    let operands = [view(0, &[2, 20, 24], &[480, 24, 1]), view(1, &[2, 24, 36], &[864, 1, 24])];
    let batch = routine(Routine::Matmul, operands, 2 * 20 * 36, 2);
    let operands = [view(0, &[1, 20, 24], &[0, 1, 20]), view(1, &[1, 24, 36], &[0, 36, 1])];
    let mut biased = routine(Routine::Matmul, operands, 20 * 36, 3);
    biased.body.extend([Instr::Load(view(0, &[20, 36], &[0, 1])), Instr::Binary(BinaryOp::Add, 0, 1)]);
    biased.stores[0].value = 2;
    vec![batch, biased]
}

/// There are four launches, so the second run is a graph's.
pub fn own_kernels(card: &Rc<Card>) -> Result<()> {
    let mut kernels = products();
    for (op, slot, [outer, extent, inner]) in [(ReduceOp::Sum, 4, [4, 1000, 1]), (ReduceOp::Max, 5, [2, 50, 40])] {
        let load = Instr::Load(View::dense(0, DType::F32, outer * extent * inner));
        let mut body = vec![load, Instr::Cast(0, DType::F16), Instr::Cast(1, DType::F32)];
        body.extend([Instr::Arg(0, DType::F32), Instr::Binary(BinaryOp::Mul, 2, 3)]);
        let reduce = Reduce { outer, extent, inner, results: vec![Reduction { op, value: 4, slot }] };
        kernels.push(Kernel { len: outer * extent * inner, body, reduce: Some(reduce), ..Kernel::default() });
    }
    compare(card, kernels, Libraries::Never, "the card")
}

pub fn blas(card: &Rc<Card>) -> Result<()> {
    compare(card, products(), Libraries::Always, "cuBLASLt")
}

pub fn dnn(card: &Rc<Card>) -> Result<()> {
    let (input, window, stride, padding, dilation) = ([9, 8], [3, 2], [2, 1], [1, 0], [1, 1]);
    let g =
        ConvGeometry { batch: 2, in_channels: 4, out_channels: 6, groups: 2, input, window, stride, padding, dilation };
    let [x, w, y] = [[2, 4, 9, 8], [6, 2, 3, 2], [2, 6, g.output()[0], g.output()[1]]];
    let routines = [
        (Routine::Conv(g), [x, w, y]),
        (Routine::ConvInputGradient(g), [y, w, x]),
        (Routine::ConvWeightGradient(g), [y, x, w]),
    ];
    let kernel = |(slot, (kind, [a, b, result])): (_, (_, [[usize; 4]; 3]))| {
        routine(kind, [dense(0, a), dense(1, b)], result.iter().product(), slot)
    };
    compare(card, (2..).zip(routines).map(kernel).collect(), Libraries::Always, "cuDNN")
}

/// Small whole numbers, which no choice of precision rounds.
fn contents(slot: usize, run: usize) -> Vec<u8> {
    (0..LEN).flat_map(|i| (((i * i + 3 * slot * i + run) % 11) as f32 - 5.0).to_le_bytes()).collect()
}

fn compare(card: &Rc<Card>, kernels: Vec<Kernel>, libraries: Libraries, subject: &str) -> Result<()> {
    let (before, cpu, slots, bytes) = (stats::snapshot(), Cpu::new(), 2 + kernels.len(), LEN * size_of::<f32>());
    let program = Program { slot_bytes: vec![bytes; slots], kernels, ..Program::default() };
    let (ours, plain) = (Compiled::new(card, program.clone(), libraries)?, cpu.compile(program)?);
    for run in 0..2 {
        let results = |executable: &dyn Executable, upload: &dyn Fn(&[u8]) -> Result<Buffer>| -> Result<_> {
            let buffers = (0..slots).map(|slot| upload(&contents(slot, run))).collect::<Result<Vec<_>>>()?;
            executable.run(&buffers.iter().collect::<Vec<_>>(), &[(2.0 + run as f32).to_bits().into()])?;
            Ok(buffers)
        };
        let on_card = results(&ours, &|bytes| card.upload(bytes))?;
        for (actual, expected) in on_card.iter().zip(results(&*plain, &|bytes| cpu.upload(bytes))?) {
            let actual = card.staging.read(card.block(actual, bytes)?, 0..bytes)?;
            let expected = pollster::block_on(cpu.read(&expected, 0..bytes))?;
            let [actual, expected] = [actual, expected].map(|bytes| bytemuck::pod_collect_to_vec::<u8, f32>(&bytes));
            // A misplaced element is off by 1 or more, and an algorithm's rounding by far less.
            let wrong = actual.iter().zip(&expected).find(|(a, b)| a.is_nan() || (*a - *b).abs() > 0.1);
            ensure!(
                wrong.is_none(),
                Device,
                "cuda: {subject} failed its self-check, with {wrong:?} on it and on the CPU"
            );
        }
    }
    // This was none of the user's work.
    stats::count(|stats| {
        *stats = stats::Stats { bytes_in_use: stats.bytes_in_use, bytes_pooled: stats.bytes_pooled, ..before };
    });
    Ok(())
}
