//! Opens the device, and runs single kernels on it.

use bytemuck::Pod;
use gradbook_kernels::ir::{Instr, Kernel, Program, Routine, RoutineCall, Store, View};
use gradbook_kernels::webgpu::WebGpu;
use gradbook_kernels::{Backend, Buffer, DType};

const NO_ADAPTER: &str = "these tests need an adapter: on Debian, install mesa-vulkan-drivers and libvulkan1";

/// With the shaders that a real GPU gets.
pub fn gpu() -> WebGpu {
    pollster::block_on(WebGpu::request_as_hardware()).expect(NO_ADAPTER)
}

/// With the shaders that suit the adapter. A software adapter has products of its own.
pub fn adapted_gpu() -> WebGpu {
    pollster::block_on(WebGpu::request(true)).expect(NO_ADAPTER)
}

pub fn upload<T: Pod>(gpu: &WebGpu, values: &[T]) -> Buffer {
    gpu.upload(bytemuck::cast_slice(values)).unwrap()
}

pub fn read<T: Pod>(gpu: &WebGpu, buffer: &Buffer, len: usize) -> Vec<T> {
    bytemuck::pod_collect_to_vec(&pollster::block_on(gpu.read(buffer, 0..len * size_of::<T>())).unwrap())
}

pub fn view(slot: usize, dtype: DType, shape: &[usize], strides: &[isize]) -> View {
    View { slot, dtype, shape: shape.into(), strides: strides.into(), offset: None }
}

/// A kernel that stores its last register in slot 0.
pub fn elementwise(len: usize, body: Vec<Instr>) -> Kernel {
    let mut kernel = Kernel { len, body, ..Kernel::default() };
    let value = kernel.body.len() - 1;
    kernel.stores.push(Store { value, view: View::dense(0, kernel.dtypes()[value], len) });
    kernel
}

/// A kernel that stores a routine's results in slot 0.
pub fn routine(len: usize, routine: Routine, operands: Vec<View>) -> Kernel {
    let body = vec![Instr::Produced(operands[0].dtype)];
    Kernel { routine: Some(RoutineCall { routine, operands, staging: 0 }), ..elementwise(len, body) }
}

pub fn program(slots: usize, kernel: Kernel) -> Program {
    Program { slot_bytes: vec![1; slots], kernels: vec![kernel], stages: vec![] }
}

/// Runs a kernel with `inputs` from slot 1 on, and gives the results that it left in slot 0.
pub fn run<T: Pod>(gpu: &WebGpu, kernel: Kernel, inputs: &[&Buffer]) -> Vec<T> {
    let len = kernel.reduce.as_ref().map_or(kernel.len, |reduce| reduce.outer * reduce.inner);
    let output = gpu.allocate(len * size_of::<T>()).unwrap();
    let buffers = [&[&output], inputs].concat();
    gpu.compile(program(buffers.len(), kernel)).unwrap().run(&buffers, &[]).unwrap();
    read(gpu, &output, len)
}
