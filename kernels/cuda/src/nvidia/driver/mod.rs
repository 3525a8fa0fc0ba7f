//! The driver: a context on one card, with the one stream that all its work goes through in order.

mod code;
mod memory;

pub use code::{Function, Graph};
pub use memory::{Block, Staging};

use super::{Search, call, functions};
use cudarc::driver::sys::*;
use gradbook_kernels::{Error, Result, ensure};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;
use std::rc::Rc;

functions! {
    cuInit(c_uint);
    cuDriverGetVersion(*mut c_int);
    cuGetErrorString(CUresult, *mut *const c_char);
    cuDeviceGetCount(*mut c_int);
    cuDeviceGet(*mut CUdevice, c_int);
    cuDeviceGetName(*mut c_char, c_int, CUdevice);
    cuDeviceGetAttribute(*mut c_int, CUdevice_attribute, CUdevice);
    cuDeviceTotalMem_v2(*mut usize, CUdevice);
    cuDevicePrimaryCtxRetain(*mut CUcontext, CUdevice);
    cuDevicePrimaryCtxRelease_v2(CUdevice);
    cuCtxSetCurrent(CUcontext);
    cuStreamCreate(*mut CUstream, c_uint);
    cuStreamDestroy_v2(CUstream);
    cuStreamSynchronize(CUstream);
    cuMemAlloc_v2(*mut CUdeviceptr, usize);
    cuMemFree_v2(CUdeviceptr);
    cuMemHostAlloc(*mut *mut c_void, usize, c_uint);
    cuMemFreeHost(*mut c_void);
    cuMemcpyHtoDAsync_v2(CUdeviceptr, *const c_void, usize, CUstream);
    cuMemcpyDtoHAsync_v2(*mut c_void, CUdeviceptr, usize, CUstream);
    cuModuleLoadData(*mut CUmodule, *const c_void);
    cuModuleGetFunction(*mut CUfunction, CUmodule, *const c_char);
    cuModuleUnload(CUmodule);
    cuLaunchKernel(CUfunction, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, CUstream, *mut *mut c_void, *mut *mut c_void);
    cuStreamBeginCapture_v2(CUstream, CUstreamCaptureMode);
    cuStreamEndCapture(CUstream, *mut CUgraph);
    cuGraphInstantiateWithFlags(*mut CUgraphExec, CUgraph, u64);
    cuGraphDestroy(CUgraph);
    cuGraphLaunch(CUgraphExec, CUstream);
    cuGraphExecDestroy(CUgraphExec);
}

impl Functions {
    fn check(&self, name: &str, status: u32) -> Result<()> {
        if status == CUresult::CUDA_SUCCESS as u32 {
            return Ok(());
        }
        let mut text = std::ptr::null();
        // SAFETY: `CUresult` is a `u32`, and the driver gives a static string or, for a code it lacks, null.
        let reason = unsafe {
            type Known = unsafe extern "C" fn(CUresult, *mut *const c_char) -> u32;
            type Any = unsafe extern "C" fn(u32, *mut *const c_char) -> u32;
            std::mem::transmute::<Known, Any>(self.cuGetErrorString)(status, &mut text);
            if text.is_null() { c"unknown error" } else { CStr::from_ptr(text) }
        };
        let kind = if status == CUresult::CUDA_ERROR_OUT_OF_MEMORY as u32 { Error::OutOfMemory } else { Error::Device };
        Err(kind(format!("cuda: {name} failed: {} (error {status})", reason.to_string_lossy())))
    }
}

pub struct Driver {
    api: Functions,
    /// The newest CUDA that it runs, as `1000 * major + 10 * minor`.
    pub version: u32,
    pub cards: usize,
}

impl Driver {
    pub fn open(search: &Search) -> Result<Self> {
        let api = search.open("libcuda.so.1", &[]).and_then(Functions::of).map_err(|error| {
            Error::Device(format!("cuda: there is no usable NVIDIA driver ({error}): install version 525 or later"))
        })?;
        let (mut version, mut cards) = (0, 0);
        // SAFETY: each writes one integer.
        unsafe {
            call!(api, cuInit(0))
                .map_err(|error| Error::Device(format!("{error}: see whether nvidia-smi lists a card")))?;
            call!(api, cuDriverGetVersion(&mut version))?;
            call!(api, cuDeviceGetCount(&mut cards))?;
        }
        ensure!(
            version >= 12_000,
            Device,
            "cuda: the NVIDIA driver is older than CUDA 12: install version 525 or later"
        );
        ensure!(cards > 0, Device, "cuda: the NVIDIA driver finds no card: check CUDA_VISIBLE_DEVICES");
        Ok(Self { api, version: version as u32, cards: cards as usize })
    }
}

pub struct Context {
    driver: Rc<Driver>,
    device: CUdevice,
    raw: CUcontext,
    pub(super) stream: CUstream,
    pub name: String,
    /// The compute capability, as `10 * major + minor`.
    pub architecture: u32,
    pub processors: usize,
    pub memory_bytes: usize,
}

impl Context {
    /// Uses the card's primary context, which is the one that cuBLASLt and cuDNN share.
    pub fn open(driver: &Rc<Driver>, ordinal: usize) -> Result<Rc<Self>> {
        use CUdevice_attribute::*;
        let (api, mut device, mut name, mut memory_bytes, mut raw) = (&driver.api, 0, [0u8; 256], 0, null_mut());
        // SAFETY: each call writes one value, or a name that leaves the last byte zero.
        unsafe {
            call!(api, cuDeviceGet(&mut device, ordinal as c_int))?;
            call!(api, cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int - 1, device))?;
            call!(api, cuDeviceTotalMem_v2(&mut memory_bytes, device))?;
            let attribute = |which| {
                let mut value = 0;
                call!(api, cuDeviceGetAttribute(&mut value, which, device)).map(|()| value as u32)
            };
            let architecture = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
                + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
            let processors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize;
            let name = CStr::from_ptr(name.as_ptr().cast()).to_string_lossy().into_owned();
            call!(api, cuDevicePrimaryCtxRetain(&mut raw, device))?;
            let driver = Rc::clone(driver);
            let mut context =
                Self { driver, device, raw, stream: null_mut(), name, architecture, processors, memory_bytes };
            // A blocking stream, so that it waits for whatever a library sets up on the default one.
            context.enter()?;
            call!(api, cuStreamCreate(&mut context.stream, CUstream_flags::CU_STREAM_DEFAULT as c_uint))?;
            Ok(Rc::new(context))
        }
    }

    /// Makes this the thread's context, which every call needs: another card may have been used last.
    pub(super) fn enter(&self) -> Result<&Functions> {
        // SAFETY: the context is retained.
        unsafe { call!(self.driver.api, cuCtxSetCurrent(self.raw)) }.map(|()| &self.driver.api)
    }

    /// Waits for all queued work, and reports any fault in it.
    pub fn finish(&self) -> Result<()> {
        let api = self.enter()?;
        // SAFETY: the stream is live.
        unsafe { call!(api, cuStreamSynchronize(self.stream)) }
    }

    /// The functions for freeing something, once no queued work can be using it. After a fault, none will run.
    pub(super) fn idle(&self) -> &Functions {
        let _ = self.finish();
        &self.driver.api
    }

    /// Records the launches that `launch` makes, without running them. It must make no other call.
    pub fn capture(self: &Rc<Self>, launch: impl FnOnce() -> Result<()>) -> Result<Graph> {
        let (api, mut graph, mut raw) = (self.enter()?, null_mut(), null_mut());
        // SAFETY: a capture that has begun is always ended, and an executable graph outlives the graph that it came from.
        unsafe {
            call!(api, cuStreamBeginCapture_v2(self.stream, CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_THREAD_LOCAL))?;
            let launched = launch();
            call!(api, cuStreamEndCapture(self.stream, &mut graph))?;
            let made = launched.and_then(|()| call!(api, cuGraphInstantiateWithFlags(&mut raw, graph, 0)));
            (api.cuGraphDestroy)(graph);
            made.map(|()| Graph { context: Rc::clone(self), raw })
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        let api = self.idle();
        // SAFETY: whatever lives in the context holds a reference to it, so it is all gone.
        unsafe {
            if !self.stream.is_null() {
                (api.cuStreamDestroy_v2)(self.stream);
            }
            (api.cuDevicePrimaryCtxRelease_v2)(self.device);
        }
    }
}
