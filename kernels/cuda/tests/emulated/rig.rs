//! Opens emulated cards, watches them, and hands their kernels to the real NVRTC.

use crate::case::{Accuracy, Subject};
use crate::emulator::{self, DRIVER, LIBRARIES, NVRTC};
use gradbook_cuda::{Cards, Compiler, Cuda, Libraries, Options, Search};
use gradbook_kernels::cpu::Cpu;
use gradbook_kernels::ir::Program;
use gradbook_kernels::{Backend, Buffer, DType, Executable, Limits, Pending, Result};
use libloading::Library;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int};
use std::rc::Rc;
use std::sync::LazyLock;

thread_local! {
    /// Libraries are loaded late, so their folders must last as long as the test.
    static INSTALLATIONS: RefCell<Vec<tempfile::TempDir>> = RefCell::default();
}

pub fn options(parts: &[&[&str]], libraries: Libraries) -> Options {
    let folder = emulator::installation(parts);
    let search = Search::only(vec![folder.path().into()]);
    INSTALLATIONS.with_borrow_mut(|folders| folders.push(folder));
    Options { search, cache: None, tf32: false, libraries }
}

pub fn open(options: Options) -> Result<Cuda> {
    Cards::find(options)?.open(0)
}

pub fn card(libraries: Libraries) -> Cuda {
    open(options(&[DRIVER, NVRTC, LIBRARIES], libraries)).unwrap()
}

pub fn subject(backend: Cuda) -> Subject {
    Subject { backend: Box::new(backend), accuracy: Accuracy::IEEE }
}

fn hook<R>(name: &str, event: &str) -> R {
    // SAFETY: it is our own library.
    static LOADED: LazyLock<Library> =
        LazyLock::new(|| unsafe { Library::new(emulator::LIBRARY.as_os_str()) }.unwrap());
    let event = CString::new(event).unwrap();
    // SAFETY: each hook takes a string or nothing, and its caller below names its result.
    unsafe { LOADED.get::<extern "C" fn(*const c_char) -> R>(name.as_bytes()).unwrap()(event.as_ptr()) }
}

/// How often it has happened on this thread.
pub fn count(event: &str) -> c_int {
    hook("emulator_count", event)
}

/// Makes it go wrong on this thread from now on.
pub fn fail(event: &str) {
    hook("emulator_fail", event)
}

pub fn real_nvrtc(architecture: u32) -> Compiler {
    let search = Options::from_environment().unwrap().search;
    Compiler::open(&search, architecture, 13).unwrap_or_else(|error| panic!("{error}, or use `cargo xtask test`"))
}

/// Compiles, in one go for each architecture, all the kernels that this thread has loaded.
pub fn compile_for_real_cards() {
    // SAFETY: the string lasts until this thread loads another kernel.
    let sources = unsafe { CStr::from_ptr(hook("emulator_sources", "")) }.to_str().unwrap();
    assert!(sources.contains("__global__"));
    for architecture in [75, 90] {
        let cubin = real_nvrtc(architecture).compile(sources).unwrap_or_else(|error| panic!("{error}"));
        assert!(cubin.starts_with(b"\x7fELF"));
    }
}

/// Computes on the CPU while the card loads each program, or else computes on the card.
struct Rehearsing {
    card: Rc<Cuda>,
    stand_in: Option<Cpu>,
    widens: bool,
}

/// Supplies a last slot that no kernel uses.
struct WithSpare(Box<dyn Executable>, Buffer);

impl Executable for WithSpare {
    fn run(&self, buffers: &[&Buffer], args: &[u64]) -> Result<()> {
        self.0.run(&[buffers, &[&self.1]].concat(), args)
    }
}

impl Rehearsing {
    fn active(&self) -> &dyn Backend {
        self.stand_in.as_ref().map_or(&*self.card as &dyn Backend, |cpu| cpu)
    }
}

impl Backend for Rehearsing {
    fn name(&self) -> &'static str {
        self.card.name()
    }

    fn description(&self) -> String {
        self.card.description()
    }

    fn limits(&self) -> Limits {
        self.active().limits()
    }

    fn supports(&self, dtype: DType) -> bool {
        self.card.supports(dtype)
    }

    fn allocate(&self, bytes: usize) -> Result<Buffer> {
        self.active().allocate(bytes)
    }

    fn upload(&self, bytes: &[u8]) -> Result<Buffer> {
        self.active().upload(bytes)
    }

    fn read(&self, buffer: &Buffer, range: std::ops::Range<usize>) -> Pending<Vec<u8>> {
        self.active().read(buffer, range)
    }

    fn compile(&self, program: Program) -> Result<Box<dyn Executable>> {
        const HUGE: usize = 1 << 30;
        let on_card: Box<dyn Executable> = if self.widens {
            let slot_bytes = [&program.slot_bytes[..], &[HUGE]].concat();
            Box::new(WithSpare(
                self.card.compile(Program { slot_bytes, ..program.clone() })?,
                self.card.allocate(HUGE)?,
            ))
        } else {
            self.card.compile(program.clone())?
        };
        self.stand_in.as_ref().map_or(Ok(on_card), |cpu| cpu.compile(program))
    }
}

/// Runs a test on the CPU and then on the card. By then the card has all the test's kernels, so one run of the C++
/// compiler builds them, where a run for each would take minutes.
pub fn run_batched(libraries: Libraries, test: fn(&Subject)) {
    run(libraries, false, test);
}

/// Likewise, with a huge slot in each program, which makes all its kernels use 64-bit positions.
pub fn run_widened(test: fn(&Subject)) {
    run(Libraries::Never, true, test);
}

fn run(libraries: Libraries, widens: bool, test: fn(&Subject)) {
    let card = Rc::new(card(libraries));
    for stand_in in [Some(Cpu::new()), None] {
        test(&Subject {
            backend: Box::new(Rehearsing { card: Rc::clone(&card), stand_in, widens }),
            accuracy: Accuracy::IEEE,
        });
    }
    compile_for_real_cards();
}
