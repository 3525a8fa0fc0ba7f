//! Buffers, and programs of several kernels.

use crate::case::Subject;
use gradbook_kernels::ir::{BinaryOp, Instr, Kernel, Program, Store, View};
use gradbook_kernels::{DType, Error, Scalar, stats};

pub fn reads_take_any_range(subject: &Subject) {
    let bytes: Vec<u8> = (0..=250).collect();
    let buffer = subject.backend.upload(&bytes).unwrap();
    for range in [0..251, 0..1, 3..10, 250..251] {
        assert_eq!(pollster::block_on(subject.backend.read(&buffer, range.clone())).unwrap(), bytes[range]);
    }
}

pub fn programs_run_in_order_with_new_arguments(subject: &Subject) {
    let view = |slot| View::dense(slot, DType::F32, 2);
    let step = |op, from, to| Kernel {
        len: 2,
        body: vec![Instr::Load(view(from)), Instr::Arg(0, DType::F32), Instr::Binary(op, 0, 1)],
        stores: vec![Store { value: 2, view: view(to) }],
        ..Kernel::default()
    };
    let kernels = vec![step(BinaryOp::Add, 0, 1), step(BinaryOp::Mul, 1, 0)];
    let program = subject.backend.compile(Program { slot_bytes: vec![8, 8], kernels, stages: vec![] }).unwrap();
    let state = subject.upload(DType::F32, &[1.0, 2.0].map(Scalar::Float));
    let before = stats::snapshot().kernels_run;
    let reads = [2.0f32, 3.0].map(|operand| {
        program.run(&[&state, &subject.backend.allocate(8).unwrap()], &[operand.to_bits().into()]).unwrap();
        subject.backend.read(&state, 0..8)
    });
    let values = reads.map(|read| bytemuck::pod_read_unaligned::<[f32; 2]>(&pollster::block_on(read).unwrap()));
    assert_eq!(values, [[6.0, 8.0], [27.0, 33.0]]);
    assert_eq!(stats::snapshot().kernels_run - before, 4);
}

pub fn oversized_buffers_are_refused(subject: &Subject) {
    for bytes in [subject.backend.limits().buffer_bytes + 1, usize::MAX] {
        assert!(matches!(subject.backend.allocate(bytes), Err(Error::OutOfMemory(_))));
    }
    assert!(subject.backend.allocate(1).is_ok());
}
