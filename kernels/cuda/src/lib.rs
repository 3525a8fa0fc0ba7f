//! The CUDA back end. `source` prints CUDA C, `nvidia` calls the driver and the libraries, and the rest joins them.
//! Nothing is linked when it is built, so a binary that holds it starts on a machine with no CUDA.

mod card;
mod disk_cache;
mod executable;
mod functions;
mod nvidia;
mod options;
mod schedule;
mod self_check;
mod source;

pub use nvidia::Search;
pub use nvidia::nvrtc::Compiler;
pub use options::{Libraries, Options};

use card::Card;
use executable::Compiled;
use gradbook_kernels::ir::Program;
use gradbook_kernels::{Backend, Buffer, DType, Executable, Limits, Pending, Result, stats};
use nvidia::driver::Driver;
use std::rc::Rc;

/// Each slot's address takes two registers of every thread.
const SLOTS_PER_KERNEL: usize = 24;

/// The cards that the driver offers: one at least.
pub struct Cards {
    driver: Rc<Driver>,
    options: Options,
}

impl Cards {
    pub fn find(options: Options) -> Result<Self> {
        Ok(Self { driver: Rc::new(Driver::open(&options.search)?), options })
    }

    pub fn count(&self) -> usize {
        self.driver.cards
    }

    /// Fails unless the card computes a small program as the CPU does.
    pub fn open(&self, ordinal: usize) -> Result<Cuda> {
        Card::open(&self.driver, ordinal, self.options.clone()).map(Cuda)
    }
}

/// The back end of one card.
pub struct Cuda(Rc<Card>);

impl Cuda {
    /// A line for each library: that it works, or why not and what to do. It loads and checks them all.
    pub fn libraries(&self) -> Vec<String> {
        let [major, minor] = self.0.functions.compiler.version;
        let line = |name: &str, found: Result<()>, package: String| match found {
            Ok(()) => format!("{name}: in use"),
            Err(reason) => format!("{name}: not in use ({reason}); for speed, run `pip install {package}`"),
        };
        let blas = if major == 12 { "nvidia-cublas-cu12" } else { "nvidia-cublas" };
        vec![
            format!("NVRTC: {major}.{minor}"),
            line("cuBLASLt", self.0.blas().map(drop), blas.into()),
            line("cuDNN", self.0.dnn().map(drop), format!("nvidia-cudnn-cu{major}")),
        ]
    }
}

impl Backend for Cuda {
    fn name(&self) -> &'static str {
        "cuda"
    }

    fn description(&self) -> String {
        format!("{} (sm_{})", self.0.context.name, self.0.context.architecture)
    }

    fn limits(&self) -> Limits {
        Limits { slots_per_kernel: SLOTS_PER_KERNEL, buffer_bytes: self.0.context.memory_bytes, stage_threads: None }
    }

    fn supports(&self, _: DType) -> bool {
        true
    }

    fn allocate(&self, bytes: usize) -> Result<Buffer> {
        Ok(Box::new(self.0.allocate(bytes)?))
    }

    fn upload(&self, bytes: &[u8]) -> Result<Buffer> {
        self.0.upload(bytes)
    }

    fn read(&self, buffer: &Buffer, range: std::ops::Range<usize>) -> Pending<Vec<u8>> {
        stats::count(|stats| stats.read_backs += 1);
        let bytes = self.0.block(buffer, range.end).and_then(|block| self.0.staging.read(block, range));
        Box::pin(std::future::ready(bytes))
    }

    fn compile(&self, program: Program) -> Result<Box<dyn Executable>> {
        Ok(Box::new(Compiled::new(&self.0, program, self.0.options.libraries)?))
    }
}
