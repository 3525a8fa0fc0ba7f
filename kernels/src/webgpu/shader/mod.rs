//! Prints a kernel of the IR as passes of WGSL. Nothing here touches a device.
//!
//! A shader's text depends on the kernel's structure. Sizes, strides, offsets and scalars are fields of its uniform
//! block `p`, so one shader serves many shapes. No thread may loop for long: llvmpipe silently ends a thread's loops
//! after 65,535 iterations in all, and other drivers time out. So long work is split over threads or passes.

mod body;
mod builder;
mod conv;
mod fold;
mod library;
mod pooling;
mod product;
mod riders;
mod scatter;

pub use builder::{Access, Pass, Resource, Word};
pub use library::link;
pub use riders::share_dispatches;

use crate::ir::{Kernel, Reduce, ReduceOp, Routine};
use crate::{DType, Result, ensure};
use builder::Shader;
use fold::Fold;

/// The passes of one kernel, which run in order.
#[derive(Default)]
pub struct Lowered<'a> {
    /// Whether the adapter runs on the CPU.
    is_software: bool,
    /// Element-wise kernels that the next pass takes along.
    riders: &'a [&'a Kernel],
    pub passes: Vec<Pass>,
    /// The size of the buffer in which they hand each other partial results.
    pub scratch_words: usize,
}

impl Lowered<'_> {
    /// Sets scratch memory aside, and gives the position of its first word.
    fn reserve(&mut self, words: usize) -> usize {
        let start = self.scratch_words;
        self.scratch_words = start.saturating_add(words);
        start
    }

    /// Adds a pass of `groups` workgroups. The shader defines `fn work(group: u32, thread: u32)`.
    fn push(&mut self, mut shader: Shader, groups: usize, threads: usize) -> Result<()> {
        let riding = riders::define(&mut shader, std::mem::take(&mut self.riders));
        self.passes.push(shader.finish(groups, riding.div_ceil(threads), threads)?);
        Ok(())
    }

    /// Adds a pass that runs `statements` for each `i` below `len`, on a thread each.
    fn push_each(&mut self, mut shader: Shader, len: usize, statements: &str) -> Result<()> {
        const THREADS: usize = 256;
        shader.set("len", len);
        shader.define(&format!(
            "fn work(group: u32, thread: u32) {{
                let i = group * THREADS + thread;
                if i >= p.len {{ return; }}
                {statements}
            }}"
        ));
        self.push(shader, len.div_ceil(THREADS), THREADS)
    }
}

pub fn lower<'a>(kernel: &Kernel, riders: &'a [&'a Kernel], is_software: bool) -> Result<Lowered<'a>> {
    let operands = kernel.routine.iter().flat_map(|call| &call.operands).map(|view| view.dtype);
    let mut dtypes = riders.iter().chain([&kernel]).flat_map(|kernel| kernel.dtypes()).chain(operands);
    ensure!(dtypes.all(|dtype| dtype != DType::F64), Unsupported, "webgpu: shaders have no float64");
    builder::fit(kernel.len)?;

    let mut lowered = Lowered { is_software, riders, ..Lowered::default() };
    match (&kernel.routine, &kernel.reduce) {
        (Some(call), _) => match &call.routine {
            Routine::Matmul => product::matmul(&call.operands).lower(&mut lowered, kernel)?,
            Routine::Conv(geometry) => conv::forward(geometry, &call.operands).lower(&mut lowered, kernel)?,
            Routine::ConvInputGradient(geometry) => {
                conv::input_gradient(geometry, &call.operands)
                    .try_for_each(|phase| phase.lower(&mut lowered, kernel))?;
            }
            Routine::ConvWeightGradient(geometry) => {
                conv::weight_gradient(geometry, &call.operands).lower(&mut lowered, kernel)?;
            }
            Routine::Pool(geometry) => pooling::forward(&mut lowered, kernel, geometry, &call.operands[0])?,
            Routine::PoolGradient(geometry) => pooling::gradient(&mut lowered, kernel, geometry, &call.operands)?,
            Routine::Scatter(mode) => scatter::lower(&mut lowered, kernel, call, *mode)?,
        },
        (None, Some(reduce)) => lower_reduce(&mut lowered, kernel, reduce)?,
        (None, None) => {
            let mut shader = Shader::default();
            let statements = body::print(&mut shader, kernel);
            lowered.push_each(shader, kernel.len, &statements)?;
        }
    }
    Ok(lowered)
}

fn lower_reduce(lowered: &mut Lowered, kernel: &Kernel, reduce: &Reduce) -> Result<()> {
    let dtypes = kernel.dtypes();
    let totals: Vec<_> = reduce.results.iter().map(|result| (result.op, dtypes[result.value])).collect();
    let fold =
        Fold { outputs: reduce.outer * reduce.inner, extent: reduce.extent, inner: reduce.inner, totals: &totals };

    let mut shader = Shader::default();
    shader.set("inner", reduce.inner);
    let mut visit = format!("let i = origin.x + term * p.inner;\n{}", body::print(&mut shader, kernel));
    for (number, result) in reduce.results.iter().enumerate() {
        visit += &fold.include(number, &format!("r{}", result.value), "term");
    }
    let origin = "vec3u(output / p.inner * p.inner * p.extent + output % p.inner, 0u, 0u)";
    fold.lower(lowered, shader, origin, &visit, |shader| {
        let stores = reduce.results.iter().enumerate().map(|(number, result)| {
            let value = match result.op {
                ReduceOp::ArgMax | ReduceOp::ArgMin => format!("vec2u({}, 0u)", fold.position(number)),
                ReduceOp::Mean => format!("{} / f32({})", fold.value(number), shader.number(reduce.extent)),
                _ => fold.value(number),
            };
            shader.store(Resource::Slot(result.slot), result.op.result(dtypes[result.value]), "output", &value)
        });
        stores.collect()
    })
}
