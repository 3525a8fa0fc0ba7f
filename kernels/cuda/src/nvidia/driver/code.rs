//! Loaded kernels, and graphs of their launches.

use super::{Context, call};
use cudarc::driver::sys::{CUfunction, CUgraphExec, CUmodule};
use gradbook_kernels::Result;
use std::ffi::CString;
use std::ptr::null_mut;
use std::rc::Rc;

pub struct Function {
    context: Rc<Context>,
    module: CUmodule,
    raw: CUfunction,
}

impl Function {
    /// `image` is what NVRTC gave: a cubin, or PTX that ends in a zero.
    pub fn load(context: &Rc<Context>, image: &[u8], name: &str) -> Result<Self> {
        let (api, mut module) = (context.enter()?, null_mut());
        let name = CString::new(name).expect("a kernel's name is an identifier");
        // SAFETY: the image is whole, and the driver copies it.
        unsafe {
            call!(api, cuModuleLoadData(&mut module, image.as_ptr().cast()))?;
            let mut function = Self { context: Rc::clone(context), module, raw: null_mut() };
            call!(api, cuModuleGetFunction(&mut function.raw, module, name.as_ptr()))?;
            Ok(function)
        }
    }

    /// # Safety
    /// Its context was the last to be used. It takes one pointer, `words`, which must hold what it expects when it runs.
    pub unsafe fn launch(&self, blocks: u32, threads: u32, mut words: u64) -> Result<()> {
        // Not `enter`, which would be one more call for each launch, and one made during a capture.
        let (api, stream) = (&self.context.driver.api, self.context.stream);
        let mut parameters = [(&raw mut words).cast()];
        // SAFETY: the caller's promise. The driver copies the parameter before it returns.
        unsafe {
            call!(
                api,
                cuLaunchKernel(self.raw, blocks, 1, 1, threads, 1, 1, 0, stream, parameters.as_mut_ptr(), null_mut())
            )
        }
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        // SAFETY: no launch of it is queued, and an executable keeps the functions of its graphs.
        unsafe { (self.context.idle().cuModuleUnload)(self.module) };
    }
}

pub struct Graph {
    pub(super) context: Rc<Context>,
    pub(super) raw: CUgraphExec,
}

impl Graph {
    /// # Safety
    /// As for each launch in it.
    pub unsafe fn launch(&self) -> Result<()> {
        let api = self.context.enter()?;
        // SAFETY: the caller's promise.
        unsafe { call!(api, cuGraphLaunch(self.raw, self.context.stream)) }
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        if let Ok(api) = self.context.enter() {
            // SAFETY: the driver lets a launch that is in flight finish.
            unsafe { (api.cuGraphExecDestroy)(self.raw) };
        }
    }
}
