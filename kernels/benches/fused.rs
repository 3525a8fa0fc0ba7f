//! Times the CPU's fused kernels, reductions and pooling at the sizes of small networks.
//!
//! `cargo bench -p gradbook-kernels --bench fused -- WORD` runs those whose names contain the word.

use gradbook_kernels::cpu::Cpu;
use gradbook_kernels::ir::BinaryOp::{Add, Less, Max, Mul, Sub};
use gradbook_kernels::ir::Instr::{Arg, Binary, Cast, Gather, Load, Produced, Select, Unary, Uniform};
use gradbook_kernels::ir::{
    Instr, Kernel, PoolGeometry, PoolKind, Program, Reduce, ReduceOp, Reduction, Routine, RoutineCall, Store, UnaryOp,
    View,
};
use gradbook_kernels::{Backend, DType, DType::F32};
use std::time::{Duration, Instant};

const SLOT_LEN: usize = 1 << 20;
/// Slots 0 and 1 hold floats, and then come these.
const INDICES: usize = 2;
const OUT: usize = 3;
const HALF: Instr = Arg(0, F32);

fn view(slot: usize, dtype: DType, shape: &[usize], strides: &[isize]) -> View {
    View { slot, dtype, shape: shape.into(), strides: strides.into(), offset: None }
}

fn dense(slot: usize, len: usize) -> Instr {
    Load(View::dense(slot, F32, len))
}

fn strided(shape: &[usize], strides: &[isize]) -> Instr {
    Load(view(1, F32, shape, strides))
}

fn storing(len: usize, body: Vec<Instr>) -> Kernel {
    let stores = vec![Store { value: body.len() - 1, view: View::dense(OUT, F32, len) }];
    Kernel { len, body, stores, ..Kernel::default() }
}

fn reducing(op: ReduceOp, [outer, extent, inner]: [usize; 3], load: Option<Instr>) -> Kernel {
    let len = outer * extent * inner;
    let reduce = Some(Reduce { outer, extent, inner, results: vec![Reduction { op, value: 0, slot: OUT }] });
    Kernel { len, body: vec![load.unwrap_or(dense(0, len))], reduce, ..Kernel::default() }
}

fn element_wise() -> Vec<(String, Kernel)> {
    let biased = |[batch, channels, area]: [usize; 3]| {
        let (len, bias) = (batch * channels * area, strided(&[batch, channels, area], &[0, 1, 0]));
        storing(len, vec![dense(0, len), bias, Binary(Add, 0, 1), Unary(UnaryOp::Sigmoid, 2)])
    };
    let added = |other| storing(2560, vec![dense(0, 2560), other, Binary(Add, 0, 1)]);
    let on_two = |len, rest: &[Instr]| storing(len, [&[dense(0, len), dense(1, len), HALF], rest].concat());
    let rows = Gather { view: view(0, DType::U8, &[256, 784], &[0, 1]), index: 0, stride: 784, bound: 4096 };
    let indices = Load(view(INDICES, DType::I32, &[256, 784], &[1, 0]));
    let relu_gradient = [Binary(Less, 2, 0), Select { condition: 3, then: 1, otherwise: 2 }];
    let sigmoid_gradient = [Binary(Sub, 2, 0), Binary(Mul, 0, 3), Binary(Mul, 1, 4)];
    let descent = vec![dense(OUT, 200_704), dense(1, 200_704), HALF, Binary(Mul, 1, 2), Binary(Sub, 0, 3)];
    let kernels = [
        ("add [1]", on_two(1, &[Binary(Add, 0, 1)])),
        ("add row [256,10]", added(strided(&[256, 10], &[0, 1]))),
        ("add column [256,10]", added(strided(&[256, 10], &[1, 0]))),
        ("add [256,256]", on_two(65536, &[Binary(Add, 0, 1)])),
        ("relu [256,256]", on_two(65536, &[Binary(Max, 0, 2)])),
        ("relu gradient [256,256]", on_two(65536, &relu_gradient)),
        ("bias, sigmoid [128,6,784]", biased([128, 6, 784])),
        ("bias, sigmoid [128,16,100]", biased([128, 16, 100])),
        ("sigmoid gradient [128,6,784]", on_two(602_112, &sigmoid_gradient)),
        ("descent in place [784,256]", storing(200_704, descent)),
        ("batch of bytes [256,784]", storing(200_704, vec![indices, rows, Cast(1, F32), HALF, Binary(Mul, 2, 3)])),
        ("transpose [784,256]", storing(200_704, vec![strided(&[256, 784], &[1, 256])])),
        ("transpose [1024,1024]", storing(1 << 20, vec![strided(&[1024, 1024], &[1, 1024])])),
        ("uniform [256,256]", storing(65536, vec![Uniform(0)])),
    ];
    let functions = [UnaryOp::Exp, UnaryOp::Log, UnaryOp::Tanh, UnaryOp::Sigmoid, UnaryOp::Erf, UnaryOp::Sin];
    let functions = functions.map(|op| (format!("{op:?} [256,256]"), on_two(65536, &[Unary(op, 0)])));
    kernels.map(|(name, kernel)| (name.to_owned(), kernel)).into_iter().chain(functions).collect()
}

fn reductions() -> Vec<(String, Kernel)> {
    let shapes = [[256, 10, 1], [1, 256, 10], [1, 256, 256], [768, 784, 1], [2048, 100, 1], [1, 128, 4704]];
    let sums = shapes.map(|shape| (ReduceOp::Sum, shape));
    let others = [(ReduceOp::Max, [256, 10, 1]), (ReduceOp::ArgMax, [256, 10, 1])];
    let plain =
        sums.into_iter().chain(others).map(|(op, shape)| (format!("{op:?} {shape:?}"), reducing(op, shape, None)));
    let to_channels = [(6, 784), (16, 100)].map(|(channels, area)| {
        let load = strided(&[channels, 128, area], &[area as isize, (channels * area) as isize, 1]);
        (
            format!("Sum to channels [128,{channels},{area}]"),
            reducing(ReduceOp::Sum, [channels, 128 * area, 1], Some(load)),
        )
    });
    plain.chain(to_channels).collect()
}

fn pooling() -> Vec<(String, Kernel)> {
    let mut kernels = Vec::new();
    for (planes, side, window, stride, padding) in
        [(768, 28, 2, 2, 0), (2048, 10, 2, 2, 0), (768, 28, 3, 2, 1), (768, 14, 3, 1, 1)]
    {
        for kind in [PoolKind::Average, PoolKind::Max] {
            let pooled = (side + 2 * padding - window) / stride + 1;
            let [input, output, window, stride, padding] = [side, pooled, window, stride, padding].map(|x| [x, x]);
            let geometry = PoolGeometry { kind, planes, input, output, window, stride, padding };
            let [x, y] = [(0, side), (1, pooled)].map(|(slot, side)| View::dense(slot, F32, planes * side * side));
            let from_gradient = [y.clone(), x.clone()][..1 + usize::from(kind == PoolKind::Max)].to_vec();
            for (name, routine, len, operands) in [
                ("pool", Routine::Pool(geometry), y.element_count(), vec![x.clone()]),
                ("pool gradient", Routine::PoolGradient(geometry), x.element_count(), from_gradient),
            ] {
                let routine = Some(RoutineCall { routine, operands, staging: OUT });
                let name = format!("{kind:?} {name} {}/{} [{planes},{side},{side}]", window[0], stride[0]);
                kernels.push((name, Kernel { routine, ..storing(len, vec![Produced(F32)]) }));
            }
        }
    }
    kernels
}

fn main() -> gradbook_kernels::Result<()> {
    let word = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let (cpu, mut rng) = (Cpu::new(), fastrand::Rng::with_seed(0));
    let floats: Vec<f32> = (0..SLOT_LEN).map(|_| 4.0 * rng.f32() - 2.0).collect();
    let indices: Vec<i32> = (0..SLOT_LEN).map(|_| rng.i32(0..4096)).collect();
    let (floats, indices) = (bytemuck::cast_slice(&floats), bytemuck::cast_slice(&indices));
    let buffers = [cpu.upload(floats)?, cpu.upload(floats)?, cpu.upload(indices)?, cpu.upload(floats)?];
    println!("{}", cpu.description());
    for (name, kernel) in [element_wise(), reductions(), pooling()].concat() {
        if !name.contains(&word) {
            continue;
        }
        let repeats = 1 + 20_000 / (kernel.len as u32 + 200);
        let program =
            cpu.compile(Program { stages: vec![], slot_bytes: vec![4 * SLOT_LEN; 4], kernels: vec![kernel] })?;
        let (opening, mut best) = (Instant::now(), Duration::MAX);
        while opening.elapsed() < Duration::from_millis(40) {
            let start = Instant::now();
            (0..repeats).try_for_each(|_| program.run(&buffers.each_ref(), &[0.5f32.to_bits().into()]))?;
            best = best.min(start.elapsed() / repeats);
        }
        println!("{name:44}{:9.2} us", best.as_secs_f64() * 1e6);
    }
    Ok(())
}
