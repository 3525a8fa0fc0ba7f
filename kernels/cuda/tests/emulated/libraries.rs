//! Routines through cuBLASLt and cuDNN, which the emulator computes from the descriptors that it is given.

use crate::case::{Accuracy, Case, Subject};
use crate::emulator::{DRIVER, LIBRARIES, NVRTC};
use crate::rig::{self, count};
use crate::routines;
use gradbook_cuda::{Libraries, Options};
use gradbook_kernels::ir::{BinaryOp, ConvGeometry, Instr, Kernel, Program, Routine, RoutineCall, Store, View};
use gradbook_kernels::{DType, Scalar};

const FULL: [&str; 2] = ["compute type 68", "math type 3"];
const TF32: [&str; 2] = ["compute type 77", "math type 0"];
const HALF: [&str; 2] = ["compute type 74", "math type 0"];

/// How often each event happens during `work`.
fn during<const N: usize>(events: [&str; N], work: impl FnOnce()) -> [i32; N] {
    let before = events.map(count);
    work();
    std::array::from_fn(|at| count(events[at]) - before[at])
}

/// With its libraries loaded and checked, so that later counts are the test's own.
fn ready(options: Options) -> Subject {
    let card = rig::open(options).unwrap();
    card.libraries();
    rig::subject(card)
}

fn installed(libraries: Libraries) -> Options {
    rig::options(&[DRIVER, NVRTC, LIBRARIES], libraries)
}

/// A routine of two operands at the starts of their slots, each given by its shape and strides.
fn routine(routine: Routine, len: usize, operands: [(&[usize], &[isize]); 2]) -> Case {
    let mut case = Case::new(len, 0);
    let operands = operands.map(|(shape, strides)| View { offset: None, ..case.view(DType::F32, shape, strides) });
    let staging = case.noise(DType::F32, len);
    case.kernel.routine = Some(RoutineCall { routine, operands: operands.into(), staging });
    let value = case.push(Instr::Produced(DType::F32));
    case.kernel.stores.push(Store { value, view: View::dense(staging, DType::F32, len) });
    case
}

fn product(m: usize, k: usize, n: usize) -> Case {
    routine(Routine::Matmul, m * n, [(&[1, m, k], &[0, k as isize, 1]), (&[1, k, n], &[0, n as isize, 1])])
}

fn convolution() -> Case {
    let (input, window, stride, padding, dilation) = ([5, 4], [2, 2], [1, 1], [0, 0], [1, 1]);
    let g =
        ConvGeometry { batch: 1, in_channels: 2, out_channels: 3, groups: 1, input, window, stride, padding, dilation };
    routine(Routine::Conv(g), 3 * 4 * 3, [(&[1, 2, 5, 4], &[40, 20, 4, 1]), (&[3, 2, 2, 2], &[8, 4, 2, 1])])
}

fn check_both(subject: &Subject) {
    [product(3, 4, 5), convolution()].iter().for_each(|case| case.check(subject, Accuracy::EXACT));
}

#[test]
fn matrix_products() {
    rig::run_batched(Libraries::Always, routines::matrix_products);
    assert!(count("cublasLtMatmul") > 40);
}

#[test]
fn convolutions() {
    rig::run_batched(Libraries::Always, routines::convolutions);
    assert!(count("cudnnConvolution") > 70);
}

#[test]
fn transposed_padded_and_shared_matrices_are_not_copied() {
    let subject = ready(installed(Libraries::Always));
    let lefts: [&[isize]; 4] = [&[12, 4, 1], &[12, 1, 3], &[40, 7, 1], &[0, 1, 9]];
    let rights: [&[isize]; 4] = [&[20, 5, 1], &[20, 1, 4], &[0, 6, 1], &[50, 1, 8]];
    for (left, right) in lefts.into_iter().flat_map(|left| rights.map(|right| (left, right))) {
        let case = routine(Routine::Matmul, 2 * 3 * 5, [(&[2, 3, 4], left), (&[2, 4, 5], right)]);
        assert_eq!(during(["cublasLtMatmul", "cuLaunchKernel"], || case.check(&subject, Accuracy::EXACT)), [1, 0]);
    }
}

#[test]
fn only_a_bias_along_rows_goes_into_the_epilogue() {
    let subject = ready(installed(Libraries::Always));
    for (strides, calls) in [([0, 1], [1, 0]), ([1, 0], [0, 1])] {
        let mut case = product(5, 4, 5);
        let bias = View { offset: None, ..case.view(DType::F32, &[5, 5], &strides) };
        let bias = case.push(Instr::Load(bias));
        case.kernel.stores[0].value = case.push(Instr::Binary(BinaryOp::Add, 0, bias));
        assert_eq!(during(["epilogue 4", "cuLaunchKernel"], || case.check(&subject, Accuracy::EXACT)), calls);
    }
}

#[test]
fn small_products_stay_with_our_kernels() {
    let subject = ready(installed(Libraries::ForLargeWork));
    assert_eq!(during(["cublasLtMatmul", "cudnnConvolution"], || check_both(&subject)), [0, 0]);
    assert_eq!(during(["cublasLtMatmul"], || product(128, 256, 128).check(&subject, Accuracy::EXACT)), [1]);
}

#[test]
fn float32_stays_float32_unless_tf32_is_chosen() {
    for (tf32, precision) in [(false, FULL), (true, TF32)] {
        let subject = ready(Options { tf32, ..installed(Libraries::Always) });
        assert_eq!(during(precision, || check_both(&subject)), [1, 1]);
    }
}

#[test]
fn tensor_cores_get_only_operands_that_were_float16() {
    let subject = ready(installed(Libraries::Always));
    for (which, case) in [product(3, 4, 5), convolution()].into_iter().enumerate() {
        let operands = &case.kernel.routine.as_ref().unwrap().operands;
        let fill = |operand: usize, through: DType| Kernel {
            len: operands[operand].element_count(),
            body: vec![Instr::Index, Instr::Cast(0, through), Instr::Cast(1, DType::F32)],
            stores: vec![Store { value: 2, view: View::dense(operand, DType::F32, operands[operand].element_count()) }],
            ..Kernel::default()
        };
        let halves = [fill(0, DType::F16), fill(1, DType::F16)];
        let overwritten = [&halves[..], &[fill(1, DType::F64)]].concat();
        for (fills, precision) in [(&halves[..], HALF), (&halves[..1], FULL), (&overwritten[..], FULL)] {
            let kernels = fills.iter().chain([&case.kernel]).cloned().collect();
            let program =
                subject.backend.compile(Program { slot_bytes: vec![400; 3], kernels, ..Program::default() }).unwrap();
            let buffers = [(); 3].map(|()| subject.upload(DType::F32, &[Scalar::Int(1); 100]));
            assert_eq!(during([precision[which]], || program.run(&buffers.each_ref(), &[]).unwrap()), [1]);
        }
    }
}

#[test]
fn our_kernels_replace_libraries_that_are_missing_or_wrong() {
    ["cublasLtMatmul", "cudnnConvolution"].into_iter().for_each(rig::fail);
    let missing = rig::options(&[DRIVER, NVRTC], Libraries::Always);
    for (options, reason) in [(missing, "was not found"), (installed(Libraries::Always), "failed its self-check")] {
        let card = rig::open(options).unwrap();
        let lines = card.libraries();
        assert!(lines[1..].iter().all(|line| line.contains(reason) && line.contains("pip install")), "{lines:?}");
        check_both(&rig::subject(card));
    }
}

#[test]
fn our_kernels_take_what_a_library_has_no_algorithm_for() {
    let subject = ready(installed(Libraries::Always));
    ["cublasLtMatmulAlgoGetHeuristic", "cudnnGetAlgorithm"].into_iter().for_each(rig::fail);
    assert_eq!(during(["cuLaunchKernel"], || check_both(&subject)), [2]);
}
