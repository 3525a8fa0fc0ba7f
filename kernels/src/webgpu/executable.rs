//! A compiled program: its dispatches, and one block that holds the parameters of them all.

use super::Gpu;
use super::memory::Block;
use super::pipelines::Pipeline;
use super::shader::{self, Resource, Word};
use crate::ir::Program;
use crate::pool::Pooled;
use crate::{Buffer, Executable, Result, ensure, stats};
use smallvec::SmallVec;
use std::ops::Range;
use std::rc::Rc;

struct Dispatch {
    pipeline: Pipeline,
    /// Its bytes in the block of parameters.
    parameters: Range<u64>,
    resources: Vec<Resource>,
    grid: [u32; 2],
}

pub struct Compiled {
    gpu: Rc<Gpu>,
    dispatches: Vec<Dispatch>,
    words: Vec<Word>,
    parameters: Pooled<Block>,
    slot_bytes: Vec<usize>,
    /// Kernels run one after another, so they share one scratch buffer.
    scratch_bytes: usize,
    kernels: u64,
}

impl Compiled {
    pub fn new(gpu: &Rc<Gpu>, program: Program) -> Result<Self> {
        gpu.faults.check()?;
        let alignment = gpu.device.limits().min_uniform_buffer_offset_alignment as usize / 4;
        let (mut dispatches, mut words, mut scratch_words) = (Vec::new(), Vec::new(), 0);
        for party in shader::share_dispatches(&program.kernels, gpu.limits.slots_per_kernel) {
            let lowered = shader::lower(party.host, &party.riders, gpu.is_software)?;
            scratch_words = lowered.scratch_words.max(scratch_words);
            for pass in lowered.passes {
                let (wanted, most) = (pass.bindings.len(), gpu.limits.slots_per_kernel + 1);
                ensure!(wanted <= most, Unsupported, "webgpu: a kernel uses {wanted} buffers: the most is {most}");
                let start = words.len();
                words.extend(&pass.parameters);
                words.resize(words.len().next_multiple_of(alignment), Word::Fixed(0));
                dispatches.push(Dispatch {
                    pipeline: gpu.pipeline(&pass)?,
                    parameters: 4 * start as u64..4 * words.len() as u64,
                    resources: pass.bindings.iter().map(|&(resource, _)| resource).collect(),
                    grid: pass.grid,
                });
            }
        }
        Ok(Self {
            gpu: Rc::clone(gpu),
            dispatches,
            parameters: gpu.allocate(4 * words.len().max(1))?,
            words,
            slot_bytes: program.slot_bytes,
            scratch_bytes: scratch_words.saturating_mul(4),
            kernels: program.kernels.len() as u64,
        })
    }
}

impl Executable for Compiled {
    fn run(&self, buffers: &[&Buffer], args: &[u64]) -> Result<()> {
        let gpu = &self.gpu;
        gpu.faults.check()?;
        let (wanted, given) = (self.slot_bytes.len(), buffers.len());
        ensure!(given == wanted, Value, "webgpu: a program of {wanted} slots was given {given} buffers");
        let slots = buffers.iter().zip(&self.slot_bytes).map(|(buffer, &bytes)| Block::of(buffer, bytes));
        let slots = slots.collect::<Result<Vec<_>>>()?;
        let scratch = (self.scratch_bytes > 0).then(|| gpu.allocate(self.scratch_bytes)).transpose()?;
        let block_of = |resource: &Resource| match *resource {
            Resource::Slot(slot) => slots[slot],
            Resource::Scratch => scratch.as_deref().expect("a pass reserves the scratch memory that it uses"),
        };

        let words = self.words.iter().map(|word| match *word {
            Word::Fixed(value) => value,
            Word::Low(arg) => args[arg] as u32,
            Word::High(arg) => (args[arg] >> 32) as u32,
        });
        gpu.write(&self.parameters.buffer, bytemuck::cast_slice(&words.collect::<Vec<_>>()));
        gpu.record(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for Dispatch { pipeline, parameters, resources, grid } in &self.dispatches {
                let blocks: SmallVec<[_; 8]> = resources.iter().map(block_of).collect();
                pass.set_pipeline(&pipeline.pipeline);
                pass.set_bind_group(0, &gpu.bind_group(pipeline, &self.parameters, parameters, &blocks), &[]);
                pass.dispatch_workgroups(grid[0], grid[1], 1);
            }
        });
        stats::count(|stats| {
            stats.kernels_run += self.kernels;
            stats.dispatches += self.dispatches.len() as u64;
        });
        Ok(())
    }
}
