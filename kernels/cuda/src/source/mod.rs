//! Turns each kernel of the IR into launches of CUDA C. Sizes, addresses and scalars are words that a launch reads
//! from device memory, so its text serves every shape, and a graph that holds it serves every run.

mod body;
mod builder;
mod fold;
mod routines;

pub use routines::product_sizes;

use builder::Builder;
use gradbook_kernels::ir::{ArgId, Instr, Kernel, Slot, Store, View};
use gradbook_kernels::{DType, Result};
use sha2::{Digest, Sha256};

/// In every block.
pub const THREADS: usize = 256;
/// The side of the square of a product's results that one block computes.
const TILE: usize = 64;
/// What `cuMemAlloc` gives, and what cuBLASLt assumes of its operands and its workspace.
const ALIGNMENT: usize = 256;
/// Enough blocks for each multiprocessor to keep it busy. Kernels loop over the rest of their work.
const BLOCKS_PER_PROCESSOR: usize = 32;

const LIBRARY: &str = concat!(
    include_str!("library/arithmetic.cuh"),
    include_str!("library/fold.cuh"),
    include_str!("library/product.cuh"),
    include_str!("library/pooling.cuh"),
    include_str!("library/scatter.cuh"),
);

/// An aligned address that is known only when the program runs.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Slot(Slot),
    /// Bytes into the memory that kernels use for passing results between their launches.
    Scratch(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Word {
    Fixed(u64),
    Arg(ArgId),
    /// Perhaps moved by as many elements of a dtype as an argument says.
    Address(Place, Option<(ArgId, DType)>),
}

pub struct Launch {
    /// The statements of the function.
    pub text: String,
    pub words: Vec<Word>,
    pub blocks: u32,
}

/// A function's name, and all that must be compiled to get it. Such sources may be joined into one.
pub fn complete(text: &str) -> (String, String) {
    let name = format!("kernel_{:.24x}", Sha256::digest(text));
    let source = format!(
        "#ifndef GRADBOOK_LIBRARY\n#define GRADBOOK_LIBRARY\nconstexpr int THREADS = {THREADS}, TILE = {TILE};\n\
         {LIBRARY}#endif\n\
         extern \"C\" __global__ void __launch_bounds__(THREADS) {name}(const uint64* __restrict__ words) {{\n{text}}}\n"
    );
    (name, source)
}

/// The launches and the scratch memory of one kernel.
pub struct Lowering {
    pub launches: Vec<Launch>,
    pub scratch_bytes: usize,
    processors: usize,
    /// Whether positions need 64 bits.
    wide: bool,
}

impl Lowering {
    pub fn new(kernel: &Kernel, largest_slot_bytes: usize, processors: usize) -> Self {
        let operands = kernel.routine.iter().flat_map(|call| &call.operands).map(View::element_count);
        let wide = operands.chain([kernel.len, largest_slot_bytes / 4]).any(|size| size >= builder::NARROW_LIMIT);
        Self { launches: Vec::new(), scratch_bytes: 0, processors, wide }
    }

    pub fn scratch(&mut self, bytes: usize) -> Place {
        let start = self.scratch_bytes;
        self.scratch_bytes += bytes.next_multiple_of(ALIGNMENT);
        Place::Scratch(start)
    }

    /// Runs the whole kernel with our own code.
    pub fn kernel(&mut self, kernel: &Kernel) -> Result<()> {
        match (&kernel.routine, &kernel.reduce) {
            (Some(call), _) => return self.routine(kernel, call),
            (None, Some(reduce)) => self.reduction(kernel, reduce),
            (None, None) => self.each_element(kernel.len, |code| code.body(kernel)),
        }
        Ok(())
    }

    /// Runs the body on a routine's results, which lie at `results` as `parts` arrays to be summed.
    pub fn epilogue(&mut self, kernel: &Kernel, results: Place, dtype: DType, parts: usize) {
        self.each_element(kernel.len, |code| {
            let (results, sizes) = (code.pointer(results, dtype), code.sizes([parts, kernel.len]));
            code.line(format!("const {dtype} produced = sum_parts({results}, {sizes}, i);"));
            code.body(kernel);
        });
    }

    /// Copies a view's elements, in order, to scratch memory.
    pub fn packed(&mut self, view: &View) -> Place {
        let (len, dtype) = (view.element_count(), view.dtype);
        let place = self.scratch(len * dtype.size());
        self.each_element(len, |code| {
            let (to, from) = (code.pointer(place, dtype), code.element(view));
            code.line(format!("{to}[i] = {from};"));
        });
        place
    }

    /// Launches what `write` writes for each `i` below `len`.
    fn each_element(&mut self, len: usize, write: impl FnOnce(&mut Builder)) {
        let mut code = Builder::new(self.wide);
        let end = code.sizes([len]);
        code.line(format!("for (I i = blockIdx.x * THREADS + threadIdx.x; i < {end}; i += gridDim.x * THREADS) {{"));
        write(&mut code);
        code.line("}");
        self.launch(code, len.div_ceil(THREADS));
    }

    fn launch(&mut self, code: Builder, tasks: usize) {
        self.launches.push(code.finish(tasks.min(self.processors * BLOCKS_PER_PROCESSOR) as u32));
    }
}

/// The instruction whose value the kernel stores to its routine's staging slot, if it stores nothing else.
pub fn staged_value(kernel: &Kernel) -> Option<&Instr> {
    let [Store { value, view }] = &kernel.stores[..] else { return None };
    (view.slot == kernel.routine.as_ref()?.staging).then(|| &kernel.body[*value])
}
