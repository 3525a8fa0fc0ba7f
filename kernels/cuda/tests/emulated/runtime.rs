//! Opening cards, memory, graphs, caches and very large arrays.

use crate::case::{Accuracy, Case};
use crate::emulator::{DRIVER, NVRTC};
use crate::rig::{self, count};
use crate::{reductions, routines};
use gradbook_cuda::{Cards, Libraries, Options};
use gradbook_kernels::ir::{BinaryOp, Instr, Kernel, Program, Routine, RoutineCall, ScatterMode, Store, View};
use gradbook_kernels::{Backend, Buffer, DType, Error, Scalar, stats};

fn bare() -> Options {
    rig::options(&[DRIVER, NVRTC], Libraries::Never)
}

fn read(card: &dyn Backend, buffer: &Buffer, range: std::ops::Range<usize>) -> Vec<u8> {
    pollster::block_on(card.read(buffer, range)).unwrap()
}

/// Adds argument 0 to each byte six times, going back and forth between two slots.
fn chain(len: usize) -> Program {
    let step = |from: usize| Kernel {
        len,
        body: vec![
            Instr::Load(View::dense(from, DType::U8, len)),
            Instr::Arg(0, DType::U8),
            Instr::Binary(BinaryOp::Add, 0, 1),
        ],
        stores: vec![Store { value: 2, view: View::dense(1 - from, DType::U8, len) }],
        ..Kernel::default()
    };
    Program { slot_bytes: vec![len; 2], kernels: [0, 1, 0, 1, 0, 1].map(step).into(), ..Program::default() }
}

/// Queues five runs on different buffers, and drops all but their results before any has run.
fn check_repeated_runs(card: &dyn Backend) {
    let program = card.compile(chain(3)).unwrap();
    let results = [1, 2, 3, 4, 5].map(|step| {
        let state = card.upload(&[step, 0, 100]).unwrap();
        program.run(&[&state, &card.allocate(3).unwrap()], &[step.into()]).unwrap();
        (step, state)
    });
    drop(program);
    for (step, state) in results {
        assert_eq!(read(card, &state, 0..3), [7 * step, 6 * step, 100 + 6 * step]);
    }
}

#[test]
fn what_is_missing_is_named_with_its_cure() {
    let message = |options| rig::open(options).err().unwrap().to_string();
    let said =
        |message: String, words: [&str; 2]| assert!(words.iter().all(|word| message.contains(word)), "{message}");
    said(message(rig::options(&[], Libraries::Never)), ["libcuda.so.1 was not found", "install version 525"]);
    said(
        message(rig::options(&[DRIVER], Libraries::Never)),
        ["libnvrtc.so.13 was not found", "pip install nvidia-cuda-nvrtc"],
    );
    rig::fail("cuLaunchKernel");
    said(message(bare()), ["the card", "failed its self-check"]);
    rig::fail("cuDriverGetVersion");
    said(message(bare()), ["older than CUDA 12", "install version 525"]);
    rig::fail("cuInit");
    said(message(bare()), ["error 100", "nvidia-smi"]);
}

#[test]
fn a_repeated_program_is_one_graph_whatever_its_buffers_and_arguments() {
    let card = rig::open(bare()).unwrap();
    let before = ["cuLaunchKernel", "cuGraphLaunch", "cuStreamSynchronize"].map(count);
    check_repeated_runs(&card);
    // Six launches for the first run and six for the capture. Only the reads wait.
    assert_eq!(
        ["cuLaunchKernel", "cuGraphLaunch", "cuStreamSynchronize"].map(count),
        [before[0] + 12, before[1] + 4, before[2] + 5]
    );
    drop(card);
    assert_eq!(count("cuDevicePrimaryCtxRelease"), 1);
}

#[test]
fn a_failed_capture_falls_back_to_launches() {
    rig::fail("cuStreamEndCapture");
    check_repeated_runs(&rig::open(bare()).unwrap());
    assert_eq!(count("cuGraphLaunch"), 0);
}

#[test]
fn two_cards_take_turns_and_refuse_each_others_buffers() {
    let cards = Cards::find(bare()).unwrap();
    let [first, second] = [0, 1].map(|ordinal| cards.open(ordinal).unwrap());
    let (program, buffers) = (first.compile(chain(1)).unwrap(), [(); 2].map(|()| first.upload(&[1]).unwrap()));
    check_repeated_runs(&second);
    program.run(&buffers.each_ref(), &[2]).unwrap();
    let foreign = second.upload(&[1]).unwrap();
    assert!(matches!(program.run(&[&buffers[0], &foreign], &[2]), Err(Error::Value(_))));
    assert_eq!(read(&first, &buffers[0], 0..1), [13]);
}

#[test]
fn a_full_card_frees_its_pool_and_then_gives_an_error() {
    let card = rig::open(bare()).unwrap();
    let (program, state) = (card.compile(chain(1)).unwrap(), card.upload(&[1]).unwrap());
    // This block is freed while the work that uses it is still queued.
    program.run(&[&state, &card.allocate(4 << 30).unwrap()], &[1]).unwrap();
    let held = card.allocate(3 << 30).unwrap();
    assert!(matches!(card.allocate(4 << 30), Err(Error::OutOfMemory(_))));
    drop(held);
    assert_eq!(read(&card, &state, 0..1), [7]);
    check_repeated_runs(&card);
}

#[test]
fn a_fault_is_an_error_at_the_next_read() {
    let card = rig::open(bare()).unwrap();
    let buffer = card.upload(&[1]).unwrap();
    rig::fail("cuStreamSynchronize");
    assert!(matches!(pollster::block_on(card.read(&buffer, 0..1)), Err(Error::Device(_))));
}

#[test]
fn copies_may_be_larger_than_the_pinned_memory() {
    let card = rig::open(bare()).unwrap();
    let bytes: Vec<u8> = (0..70_000_001u32).map(|i| (i % 251) as u8).collect();
    let buffers = [0, 60_000_000, 50_000_000].map(|start| (start, card.upload(&bytes[start..]).unwrap()));
    for (start, buffer) in buffers {
        assert!(read(&card, &buffer, 3..bytes.len() - start) == bytes[start + 3..]);
    }
}

#[test]
fn neither_a_new_shape_nor_a_new_process_compiles_again() {
    let folder = tempfile::tempdir().unwrap();
    let compiled = [(); 2].map(|()| {
        let card = rig::open(Options { cache: Some(folder.path().into()), ..bare() }).unwrap();
        let before = stats::snapshot().kernels_compiled;
        check_repeated_runs(&card);
        card.compile(chain(70_000)).unwrap();
        stats::snapshot().kernels_compiled - before
    });
    assert_eq!(compiled, [1, 0]);
}

#[test]
fn positions_may_pass_32_bits() {
    const STRIDE: usize = (1 << 31) + 5;
    let card = rig::open(bare()).unwrap();
    let view = View { strides: [STRIDE as isize][..].into(), ..View::dense(0, DType::U8, 3) };
    let body = vec![Instr::Index, Instr::Cast(0, DType::U8)];
    let kernel = Kernel { len: 3, body, stores: vec![Store { value: 1, view }], ..Kernel::default() };
    let program = Program { slot_bytes: vec![2 * STRIDE + 1], kernels: vec![kernel], ..Program::default() };
    let buffer = card.allocate(2 * STRIDE + 1).unwrap();
    card.compile(program).unwrap().run(&[&buffer], &[]).unwrap();
    assert_eq!([0, 1, 2].map(|i| read(&card, &buffer, i * STRIDE..i * STRIDE + 1)[0]), [0, 1, 2]);
}

#[test]
fn every_kind_of_kernel_works_with_wide_positions() {
    rig::run_widened(|subject| {
        routines::matrix_products(subject);
        routines::scatters(subject);
        reductions::reductions_take_special_values(subject);
    });
}

#[test]
fn a_long_scatter_keeps_its_order() {
    rig::run_batched(Libraries::Never, |subject| {
        let (rows, count) = (37, 5000);
        let mut case = Case::new(rows, 0);
        let index = case.contiguous(DType::I32, &[count]);
        case.slots[index.slot].1.fill_with(|| Scalar::Int(case.rng.i64(-2..40)));
        let updates = View {
            slot: case.slot(DType::I32, (0..count as i64).map(Scalar::Int)),
            offset: None,
            ..case.contiguous(DType::I32, &[1, count, 1])
        };
        let operands = vec![case.contiguous(DType::I32, &[1, rows, 1]), index, updates];
        let staging = case.noise(DType::I32, rows);
        case.kernel.routine = Some(RoutineCall { routine: Routine::Scatter(ScatterMode::Assign), operands, staging });
        let value = case.push(Instr::Produced(DType::I32));
        case.store(value);
        case.check(subject, Accuracy::EXACT);
    });
}

#[test]
fn the_real_nvrtc_gives_ptx_for_newer_cards_and_explains_errors() {
    let compiler = rig::real_nvrtc(999);
    let ptx = compiler.compile("extern \"C\" __global__ void nothing() {}").unwrap();
    assert!(String::from_utf8_lossy(&ptx).contains(".entry nothing") && ptx.ends_with(&[0]));
    assert!(compiler.compile("nonsense").unwrap_err().message().contains("gradbook.cu(1)"));
}
