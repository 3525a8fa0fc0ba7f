//! NVRTC, which compiles CUDA C and needs no card.

use super::{Search, call, functions};
use cudarc::nvrtc::sys::*;
use gradbook_kernels::{Error, Result, ensure};
use std::ffi::{CString, c_char, c_int};
use std::ptr::{null, null_mut};

functions! {
    nvrtcVersion(*mut c_int, *mut c_int);
    nvrtcGetNumSupportedArchs(*mut c_int);
    nvrtcGetSupportedArchs(*mut c_int);
    nvrtcCreateProgram(*mut nvrtcProgram, *const c_char, *const c_char, c_int, *const *const c_char, *const *const c_char);
    nvrtcDestroyProgram(*mut nvrtcProgram);
    nvrtcCompileProgram(nvrtcProgram, c_int, *const *const c_char);
    nvrtcGetProgramLogSize(nvrtcProgram, *mut usize);
    nvrtcGetProgramLog(nvrtcProgram, *mut c_char);
    nvrtcGetCUBINSize(nvrtcProgram, *mut usize);
    nvrtcGetCUBIN(nvrtcProgram, *mut c_char);
    nvrtcGetPTXSize(nvrtcProgram, *mut usize);
    nvrtcGetPTX(nvrtcProgram, *mut c_char);
}

impl Functions {
    fn check(&self, name: &str, status: u32) -> Result<()> {
        ensure!(status == nvrtcResult::NVRTC_SUCCESS as u32, Device, "cuda: {name} failed (error {status})");
        Ok(())
    }
}

/// Compiles for one architecture. Threads may share it.
pub struct Compiler {
    api: Functions,
    pub version: [u32; 2],
    /// A card that is newer than NVRTC gets PTX, which the driver compiles.
    gives_ptx: bool,
    options: Vec<CString>,
}

impl Compiler {
    /// The newest NVRTC that suits a card of this compute capability, and a driver of this major version.
    pub fn open(search: &Search, architecture: u32, driver_major: u32) -> Result<Self> {
        let mut reasons = Vec::new();
        for major in (12..=driver_major).rev() {
            match Self::open_version(search, architecture, major) {
                Ok(compiler) => return Ok(compiler),
                Err(reason) => reasons.push(reason.to_string()),
            }
        }
        // CUDA 13 dropped the cards before Turing.
        let package =
            if driver_major >= 13 && architecture >= 75 { "nvidia-cuda-nvrtc" } else { "nvidia-cuda-nvrtc-cu12" };
        Err(Error::Device(format!(
            "cuda: there is no usable NVRTC ({}): run `pip install {package}`",
            reasons.join("; ")
        )))
    }

    fn open_version(search: &Search, architecture: u32, major: u32) -> Result<Self> {
        let builtins = format!("libnvrtc-builtins.so.{major}.*");
        let api = Functions::of(search.open(&format!("libnvrtc.so.{major}"), &[&builtins])?)?;
        let ([mut major, mut minor], mut count) = ([0; 2], 0);
        // SAFETY: the list has the length that NVRTC asked for.
        let known = unsafe {
            call!(api, nvrtcVersion(&mut major, &mut minor))?;
            call!(api, nvrtcGetNumSupportedArchs(&mut count))?;
            let mut known = vec![0; count as usize];
            call!(api, nvrtcGetSupportedArchs(known.as_mut_ptr()))?;
            known
        };
        let target = known.into_iter().map(|known| known as u32).filter(|&known| known <= architecture).max();
        let target = target.ok_or_else(|| Error::Device(format!("NVRTC {major} does not know sm_{architecture}")))?;
        let gives_ptx = target != architecture;
        let target = format!("--gpu-architecture={}_{target}", if gives_ptx { "compute" } else { "sm" });
        // Fusing a multiplication into an addition would round differently from the other back ends.
        let options = [&target, "--std=c++17", "--fmad=false", "--disable-warnings"];
        let options = options.map(|option| CString::new(option).expect("an option is text")).into();
        Ok(Self { api, version: [major as u32, minor as u32], gives_ptx, options })
    }

    /// All that an image depends on, besides its source.
    pub fn identity(&self) -> String {
        format!("{:?} {:?}", self.version, self.options)
    }

    /// An image that the driver loads.
    pub fn compile(&self, source: &str) -> Result<Vec<u8>> {
        let (api, mut program) = (&self.api, null_mut());
        let source = CString::new(source).map_err(|_| Error::Value("cuda: a source holds a zero byte".into()))?;
        let options: Vec<_> = self.options.iter().map(|option| option.as_ptr()).collect();
        // SAFETY: the strings end in zeros, and each output has the size that NVRTC asked for.
        unsafe {
            call!(api, nvrtcCreateProgram(&mut program, source.as_ptr(), c"gradbook.cu".as_ptr(), 0, null(), null()))?;
            type Size = unsafe extern "C" fn(nvrtcProgram, *mut usize) -> u32;
            let output = |size: Size, get: unsafe extern "C" fn(nvrtcProgram, *mut c_char) -> u32| {
                let mut len = 0;
                api.check("measuring NVRTC's output", size(program, &mut len))?;
                let mut bytes = vec![0u8; len];
                api.check("reading NVRTC's output", get(program, bytes.as_mut_ptr().cast())).map(|()| bytes)
            };
            let image = match call!(api, nvrtcCompileProgram(program, options.len() as c_int, options.as_ptr())) {
                Ok(()) if self.gives_ptx => output(api.nvrtcGetPTXSize, api.nvrtcGetPTX),
                Ok(()) => output(api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN),
                Err(error) => {
                    let log = output(api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog).unwrap_or_default();
                    Err(Error::Device(format!("{error}:\n{}", String::from_utf8_lossy(&log).trim_end_matches('\0'))))
                }
            };
            (api.nvrtcDestroyProgram)(&mut program);
            image
        }
    }
}
