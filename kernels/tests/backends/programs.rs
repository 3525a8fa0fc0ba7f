//! Buffers, and programs of several kernels.

use crate::case::Subject;
use crate::twin;
use gradbook_kernels::ir::{BinaryOp, Instr, Kernel, Program, Reduce, ReduceOp, Reduction, Store, View};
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

/// A back end may run independent kernels together.
pub fn small_kernels_keep_their_order(subject: &Subject) {
    const SLOTS: usize = 9;
    const LEN: usize = 300;
    for seed in 0..4 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let kernel = |_| {
            let (mut slots, len) = (Vec::from_iter(0..SLOTS), rng.choice([LEN, 20]).unwrap());
            rng.shuffle(&mut slots);
            let view = |slot| View::dense(slot, DType::I32, len);
            let body =
                vec![Instr::Load(view(slots[0])), Instr::Load(view(slots[1])), Instr::Binary(BinaryOp::Sub, 0, 1)];
            let mut kernel = Kernel { len, body, ..Kernel::default() };
            if rng.u8(..4) == 0 {
                let results = vec![Reduction { op: ReduceOp::Sum, value: 2, slot: slots[2] }];
                kernel.reduce = Some(Reduce { outer: len / 2, extent: 2, inner: 1, results });
            } else {
                kernel.stores.push(Store { value: 2, view: view(slots[rng.usize(1..3)]) });
            }
            kernel
        };
        let kernels: Vec<Kernel> = (0..24).map(kernel).collect();
        let before = (0..SLOTS).map(|_| Vec::from_iter((0..LEN).map(|_| Scalar::Int(rng.i64(-9..9)))));
        let before: Vec<_> = before.collect();
        let buffers: Vec<_> = before.iter().map(|values| subject.upload(DType::I32, values)).collect();
        let expected = kernels.iter().fold(before, |slots, kernel| twin::run(kernel, &slots, &[]));
        let program = subject.backend.compile(Program { slot_bytes: vec![4 * LEN; SLOTS], kernels, stages: vec![] });
        program.unwrap().run(&Vec::from_iter(&buffers), &[]).unwrap();
        assert!(buffers.iter().map(|buffer| subject.read(buffer, DType::I32, LEN)).eq(expected), "seed {seed}");
    }
}

pub fn oversized_buffers_are_refused(subject: &Subject) {
    for bytes in [subject.backend.limits().buffer_bytes + 1, usize::MAX] {
        assert!(matches!(subject.backend.allocate(bytes), Err(Error::OutOfMemory(_))));
    }
    assert!(subject.backend.allocate(1).is_ok());
}
