//! The queue, the pools and the caches.

use super::rig::{elementwise, gpu, program, read, routine, run, upload, view};
use gradbook_kernels::DType::{F32, F64, I32, U8};
use gradbook_kernels::ir::{BinaryOp, Instr, Kernel, Program, Reduce, ReduceOp, Reduction, Routine, View};
use gradbook_kernels::{Backend, Error, stats};

/// Adds argument 0 to slot 0, in place.
fn increment(len: usize) -> Kernel {
    elementwise(
        len,
        vec![Instr::Load(View::dense(0, I32, len)), Instr::Arg(0, I32), Instr::Binary(BinaryOp::Add, 0, 1)],
    )
}

/// Multiplies two matrices that repeat the one element of slot 1.
fn product(m: usize, k: usize, n: usize) -> Kernel {
    routine(m * n, Routine::Matmul, vec![view(1, F32, &[1, m, k], &[0; 3]), view(1, F32, &[1, k, n], &[0; 3])])
}

#[test]
fn new_shapes_compile_nothing() {
    let gpu = gpu();
    let one = upload(&gpu, &[1.0f32]);
    let run_shape = |m, k, n| {
        assert_eq!(run::<f32>(&gpu, product(m, k, n), &[&one]), vec![k as f32; m * n]);
        let copy = elementwise(m * n, vec![Instr::Load(view(1, F32, &[m, n], &[0, 0]))]);
        assert_eq!(run::<f32>(&gpu, copy, &[&one]), vec![1.0; m * n]);
    };
    run_shape(3, 4, 5);
    let compiled = stats::snapshot().kernels_compiled;
    run_shape(64, 400, 120);
    run_shape(6, 25, 1000);
    assert_eq!(stats::snapshot().kernels_compiled, compiled);
}

#[test]
fn a_steady_step_is_one_submission_and_allocates_nothing() {
    let gpu = gpu();
    let split_product = gpu.compile(program(2, product(3, 5000, 3))).unwrap();
    let step = |value: f32| {
        let (input, output) = (upload(&gpu, &[value]), gpu.allocate(36).unwrap());
        split_product.run(&[&output, &input], &[]).unwrap();
        assert_eq!(read::<f32>(&gpu, &output, 9), [5000.0 * value * value; 9]);
    };
    step(1.0);
    let before = stats::snapshot();
    (0..20u8).for_each(|value| step(value.into()));
    let expected = stats::Stats {
        submissions: before.submissions + 20,
        read_backs: before.read_backs + 20,
        kernels_run: before.kernels_run + 20,
        dispatches: before.dispatches + 40,
        ..before
    };
    assert_eq!(stats::snapshot(), expected);
}

#[test]
fn independent_updates_share_a_dispatch() {
    let gpu = gpu();
    let update = |slot: usize| {
        let (mut kernel, view) = (increment(slot + 1), View::dense(slot, I32, slot + 1));
        (kernel.body[0], kernel.stores[0].view) = (Instr::Load(view.clone()), view);
        kernel
    };
    let updates = Program { slot_bytes: vec![12; 3], kernels: (0..3).map(update).collect(), stages: vec![] };
    let (buffers, before) = ([(); 3].map(|()| upload(&gpu, &[1; 3])), stats::snapshot().dispatches);
    gpu.compile(updates).unwrap().run(&buffers.each_ref(), &[4]).unwrap();
    assert_eq!(buffers.each_ref().map(|buffer| read::<i32>(&gpu, buffer, 3)), [[5, 1, 1], [5, 5, 1], [5, 5, 5]]);
    assert_eq!(stats::snapshot().dispatches - before, 1);
}

#[test]
fn short_sums_share_a_dispatch() {
    let gpu = gpu();
    let sum = |slot: usize, [outer, extent, inner]: [usize; 3]| Kernel {
        len: 12,
        body: vec![Instr::Load(View::dense(0, F32, 12))],
        reduce: Some(Reduce { outer, extent, inner, results: vec![Reduction { op: ReduceOp::Sum, value: 0, slot }] }),
        ..Kernel::default()
    };
    let sums = Program { slot_bytes: vec![48; 3], kernels: vec![sum(1, [3, 4, 1]), sum(2, [2, 3, 2])], stages: vec![] };
    let counting: Vec<f32> = (0..12u8).map(f32::from).collect();
    let (buffers, before) = ([(); 3].map(|()| upload(&gpu, &counting)), stats::snapshot().dispatches);
    gpu.compile(sums).unwrap().run(&buffers.each_ref(), &[]).unwrap();
    assert_eq!(read::<f32>(&gpu, &buffers[1], 3), [6.0, 22.0, 38.0]);
    assert_eq!(read::<f32>(&gpu, &buffers[2], 4), [6.0, 9.0, 24.0, 27.0]);
    assert_eq!(stats::snapshot().dispatches - before, 1);
}

#[test]
fn an_upload_into_a_reused_buffer_waits_for_earlier_runs() {
    let gpu = gpu();
    let copy = gpu.compile(program(2, elementwise(1, vec![Instr::Load(View::dense(1, I32, 1))]))).unwrap();
    let output = gpu.allocate(4).unwrap();
    copy.run(&[&output, &upload(&gpu, &[1])], &[]).unwrap();
    let reused = upload(&gpu, &[2]);
    assert_eq!([read::<i32>(&gpu, &output, 1), read(&gpu, &reused, 1)], [[1], [2]]);
}

#[test]
fn each_run_keeps_its_arguments_and_each_read_its_moment() {
    let gpu = gpu();
    let (add, total) = (gpu.compile(program(1, increment(1))).unwrap(), upload(&gpu, &[0]));
    add.run(&[&total], &[7]).unwrap();
    let early = gpu.read(&total, 0..4);
    (1..=100).for_each(|amount| add.run(&[&total], &[amount]).unwrap());
    assert_eq!(read::<i32>(&gpu, &total, 1), [5057]);
    assert_eq!(pollster::block_on(early).unwrap(), 7i32.to_le_bytes());
}

#[test]
fn an_abandoned_read_does_no_harm() {
    let gpu = gpu();
    let bytes = upload(&gpu, &[1u8, 2, 3, 4, 5, 6, 7]);
    drop(gpu.read(&bytes, 0..7));
    assert_eq!(pollster::block_on(gpu.read(&bytes, 3..7)).unwrap(), [4, 5, 6, 7]);
}

#[test]
fn evicting_a_buffer_spares_the_commands_that_use_it() {
    let gpu = gpu();
    let copy = gpu.compile(program(2, elementwise(1, vec![Instr::Load(View::dense(1, I32, 1))]))).unwrap();
    let output = gpu.allocate(4).unwrap();
    copy.run(&[&output, &upload(&gpu, &[9])], &[]).unwrap();
    let sizes = (16..32).map(|megabytes| megabytes << 20);
    sizes.clone().for_each(|bytes| drop(gpu.allocate(bytes).unwrap()));
    assert!(stats::snapshot().bytes_pooled < sizes.sum::<usize>() as u64 / 3);
    assert_eq!(read::<i32>(&gpu, &output, 1), [9]);
}

#[test]
fn strided_byte_stores_leave_their_neighbours() {
    let (gpu, len) = (gpu(), 10_000);
    let mut kernel = elementwise(len, vec![Instr::Index, Instr::Cast(0, U8)]);
    kernel.stores[0].view.strides[0] = 3;
    let bytes = upload(&gpu, &vec![0xa5u8; 3 * len]);
    gpu.compile(program(1, kernel)).unwrap().run(&[&bytes], &[]).unwrap();
    assert_eq!(read::<u8>(&gpu, &bytes, 3 * len), Vec::from_iter((0..len).flat_map(|i| [i as u8, 0xa5, 0xa5])));
}

#[test]
fn a_refusal_leaves_the_device_usable() {
    let gpu = gpu();
    for kernel in [elementwise(1, vec![Instr::Arg(0, F64)]), increment(1 << 31)] {
        assert!(matches!(gpu.compile(program(1, kernel)), Err(Error::Unsupported(_))));
    }
    let ill_typed = elementwise(1, vec![Instr::Arg(0, F32), Instr::Binary(BinaryOp::Xor, 0, 0)]);
    assert!(matches!(gpu.compile(program(1, ill_typed)), Err(Error::Device(_))));
    let buffer = upload(&gpu, &[3]);
    assert!(matches!(pollster::block_on(gpu.read(&buffer, 0..1 << 20)), Err(Error::Value(_))));
    assert_eq!(read::<i32>(&gpu, &buffer, 1), [3]);
}

#[test]
fn a_run_that_the_device_rejects_fails_every_later_read() {
    let gpu = gpu();
    let copy = gpu.compile(program(2, elementwise(1, vec![Instr::Load(View::dense(1, I32, 1))]))).unwrap();
    let aliased = upload(&gpu, &[1]);
    copy.run(&[&aliased, &aliased], &[]).unwrap();
    drop(gpu.read(&aliased, 0..4));
    assert!(matches!(pollster::block_on(gpu.read(&aliased, 0..4)), Err(Error::Device(_))));
    assert!(matches!(gpu.allocate(4), Err(Error::Device(_))));
}
