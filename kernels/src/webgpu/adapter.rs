//! Finds an adapter, and opens it with the largest buffers that it allows.

use crate::{Error, Limits, Result, ensure};

/// More would make little difference to fusion, and Metal has only 31 buffers for all purposes.
const MOST_STORAGE_BUFFERS: u32 = 24;

/// The device, its queue, its name, and whether it runs on the CPU.
pub async fn open(allow_software: bool) -> Result<(wgpu::Device, wgpu::Queue, String, bool)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let options =
        wgpu::RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    let adapter = instance.request_adapter(&options).await;
    let adapter = adapter.map_err(|error| Error::Device(format!("webgpu: there is no adapter: {error}")))?;

    let info = adapter.get_info();
    let is_software = info.device_type == wgpu::DeviceType::Cpu;
    // Browsers keep the name to themselves.
    let unnamed = if is_software { "the browser's software adapter" } else { "the browser's GPU" };
    let name = if info.name.is_empty() { unnamed.to_owned() } else { info.name };
    ensure!(allow_software || !is_software, Device, "webgpu: the only adapter, {name}, runs on the CPU");

    let offered = adapter.limits();
    let required_limits = wgpu::Limits {
        max_buffer_size: offered.max_buffer_size,
        max_storage_buffer_binding_size: offered.max_storage_buffer_binding_size,
        max_storage_buffers_per_shader_stage: offered.max_storage_buffers_per_shader_stage.min(MOST_STORAGE_BUFFERS),
        max_buffers_and_acceleration_structures_per_shader_stage: offered
            .max_buffers_and_acceleration_structures_per_shader_stage,
        ..wgpu::Limits::downlevel_defaults()
    };
    let opened = adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }).await;
    let (device, queue) = opened.map_err(|error| Error::Device(format!("webgpu: cannot open {name}: {error}")))?;
    Ok((device, queue, name, is_software))
}

pub fn planner_limits(limits: &wgpu::Limits) -> Limits {
    // Shaders number a buffer's elements in 31 bits.
    let bytes = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size).min(i32::MAX as u64) as usize;
    // One binding is kept for scratch memory.
    let slots_per_kernel = limits.max_storage_buffers_per_shader_stage as usize - 1;
    Limits { slots_per_kernel, buffer_bytes: bytes & !0xff, stage_threads: None }
}
