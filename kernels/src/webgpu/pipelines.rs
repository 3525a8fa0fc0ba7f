//! Bounded caches of compiled shaders and of bind groups.

use super::Gpu;
use super::memory::Block;
use super::shader::{self, Access, Pass};
use crate::{Result, stats};
use lru::LruCache;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::Range;

const MOST_PIPELINES: NonZeroUsize = NonZeroUsize::new(1024).unwrap();
const MOST_BIND_GROUPS: NonZeroUsize = NonZeroUsize::new(8192).unwrap();

#[derive(Clone)]
pub struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    layout: wgpu::BindGroupLayout,
    id: u64,
}

/// The pipeline, the block of parameters and where in it they start, and then the other blocks.
type BindGroupKey = SmallVec<[u64; 12]>;

pub struct Pipelines {
    by_source: RefCell<LruCache<String, Pipeline, FxBuildHasher>>,
    compiled: Cell<u64>,
    bind_groups: RefCell<LruCache<BindGroupKey, wgpu::BindGroup, FxBuildHasher>>,
}

impl Default for Pipelines {
    fn default() -> Self {
        Self {
            by_source: RefCell::new(LruCache::with_hasher(MOST_PIPELINES, FxBuildHasher)),
            compiled: Cell::new(0),
            bind_groups: RefCell::new(LruCache::with_hasher(MOST_BIND_GROUPS, FxBuildHasher)),
        }
    }
}

impl Gpu {
    pub fn pipeline(&self, pass: &Pass) -> Result<Pipeline> {
        let mut cache = self.pipelines.by_source.borrow_mut();
        cache
            .try_get_or_insert_ref(pass.source.as_str(), || self.faults.attempt(|| self.create_pipeline(pass)))
            .cloned()
    }

    fn create_pipeline(&self, pass: &Pass) -> Pipeline {
        let storage = pass
            .bindings
            .iter()
            .map(|&(_, access)| wgpu::BufferBindingType::Storage { read_only: access == Access::Read });
        let entry = |(ty, binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        };
        let entries: Vec<_> =
            [wgpu::BufferBindingType::Uniform].into_iter().chain(storage).zip(0..).map(entry).collect();
        let layout =
            self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let layouts = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };

        let source = wgpu::ShaderSource::Wgsl(shader::link(&pass.source).into());
        // The counter that wgpu would add to every loop stops drivers from unrolling it.
        let checks = wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
        // SAFETY: every loop that `shader` prints ends, and all other checks stay on.
        let module = unsafe {
            self.device.create_shader_module_trusted(wgpu::ShaderModuleDescriptor { label: None, source }, checks)
        };
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&self.device.create_pipeline_layout(&layouts)),
            module: &module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        });
        stats::count(|stats| stats.kernels_compiled += 1);
        self.pipelines.compiled.update(|count| count + 1);
        Pipeline { pipeline, layout, id: self.pipelines.compiled.get() }
    }

    /// Binds `range` of the block of parameters, and then all of each of `blocks`.
    pub fn bind_group(
        &self,
        pipeline: &Pipeline,
        parameters: &Block,
        range: &Range<u64>,
        blocks: &[&Block],
    ) -> wgpu::BindGroup {
        let key = [pipeline.id, parameters.id, range.start].into_iter().chain(blocks.iter().map(|block| block.id));
        let create = || {
            let size = NonZeroU64::new(range.end - range.start);
            let uniform = wgpu::BufferBinding { buffer: &parameters.buffer, offset: range.start, size };
            let bindings =
                [uniform].into_iter().chain(blocks.iter().map(|block| block.buffer.as_entire_buffer_binding()));
            let entry =
                |(buffer, binding)| wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(buffer) };
            let entries: Vec<_> = bindings.zip(0..).map(entry).collect();
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.layout,
                entries: &entries,
            })
        };
        self.pipelines.bind_groups.borrow_mut().get_or_insert(key.collect(), create).clone()
    }
}
