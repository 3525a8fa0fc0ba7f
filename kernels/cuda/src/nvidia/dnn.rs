//! Convolutions and their gradients by cuDNN 9.

use super::driver::Context;
use super::{Owned, Precision, Prepared, Search, call, functions};
use cudarc::cudnn::sys::*;
use gradbook_kernels::ir::{ConvGeometry, Routine};
use gradbook_kernels::{DType, Error, Result, bail, ensure};
use std::ffi::{c_int, c_void};
use std::rc::Rc;

type Handle = cudnnHandle_t;
type Tensor = cudnnTensorDescriptor_t;
type Filter = cudnnFilterDescriptor_t;
type Window = cudnnConvolutionDescriptor_t;
type In = *const c_void;
type Out = *mut c_void;

functions! {
    cudnnCreate(*mut Handle);
    cudnnDestroy(Handle);
    cudnnSetStream(Handle, cudaStream_t);
    cudnnCreateTensorDescriptor(*mut Tensor);
    cudnnDestroyTensorDescriptor(Tensor);
    cudnnSetTensor4dDescriptor(Tensor, cudnnTensorFormat_t, cudnnDataType_t, c_int, c_int, c_int, c_int);
    cudnnCreateFilterDescriptor(*mut Filter);
    cudnnDestroyFilterDescriptor(Filter);
    cudnnSetFilter4dDescriptor(Filter, cudnnDataType_t, cudnnTensorFormat_t, c_int, c_int, c_int, c_int);
    cudnnCreateConvolutionDescriptor(*mut Window);
    cudnnDestroyConvolutionDescriptor(Window);
    cudnnSetConvolution2dDescriptor(Window, c_int, c_int, c_int, c_int, c_int, c_int, cudnnConvolutionMode_t, cudnnDataType_t);
    cudnnSetConvolutionGroupCount(Window, c_int);
    cudnnSetConvolutionMathType(Window, cudnnMathType_t);
    cudnnGetConvolutionForwardAlgorithm_v7(Handle, Tensor, Filter, Window, Tensor, c_int, *mut c_int, *mut cudnnConvolutionFwdAlgoPerf_t);
    cudnnGetConvolutionBackwardDataAlgorithm_v7(Handle, Filter, Tensor, Window, Tensor, c_int, *mut c_int, *mut cudnnConvolutionBwdDataAlgoPerf_t);
    cudnnGetConvolutionBackwardFilterAlgorithm_v7(Handle, Tensor, Tensor, Window, Filter, c_int, *mut c_int, *mut cudnnConvolutionBwdFilterAlgoPerf_t);
    cudnnGetConvolutionForwardWorkspaceSize(Handle, Tensor, Filter, Window, Tensor, cudnnConvolutionFwdAlgo_t, *mut usize);
    cudnnGetConvolutionBackwardDataWorkspaceSize(Handle, Filter, Tensor, Window, Tensor, cudnnConvolutionBwdDataAlgo_t, *mut usize);
    cudnnGetConvolutionBackwardFilterWorkspaceSize(Handle, Tensor, Tensor, Window, Filter, cudnnConvolutionBwdFilterAlgo_t, *mut usize);
    cudnnConvolutionForward(Handle, In, Tensor, In, Filter, In, Window, cudnnConvolutionFwdAlgo_t, Out, usize, In, Tensor, Out);
    cudnnConvolutionBackwardData(Handle, In, Filter, In, Tensor, In, Window, cudnnConvolutionBwdDataAlgo_t, Out, usize, In, Tensor, Out);
    cudnnConvolutionBackwardFilter(Handle, In, Tensor, In, Tensor, In, Window, cudnnConvolutionBwdFilterAlgo_t, Out, usize, In, Filter, Out);
}

const WORKSPACE_LIMIT: usize = 256 << 20;
/// More than the algorithms of any routine, each with and without tensor cores.
const CANDIDATES: usize = 20;
const SUCCESS: u32 = cudnnStatus_t::CUDNN_STATUS_SUCCESS as u32;

impl Functions {
    fn check(&self, name: &str, status: u32) -> Result<()> {
        ensure!(status == SUCCESS, Device, "cuda: {name} failed (error {status})");
        Ok(())
    }
}

/// cuDNN's three `AlgoPerf` structures, with plain numbers for the enums that grow with its versions.
#[repr(C)]
struct Candidate<Algorithm> {
    algorithm: Algorithm,
    status: u32,
    time: f32,
    memory: usize,
    determinism: u32,
    math: u32,
    reserved: [c_int; 3],
}

const _: () = assert!(size_of::<Candidate<u32>>() == size_of::<cudnnConvolutionFwdAlgoPerf_t>());

/// The best algorithm that gives repeatable results in a modest workspace, and that workspace's size.
///
/// # Safety
/// `Algorithm` is one of cuDNN's enums, and `Perf` is its structure.
unsafe fn choose<Algorithm: Copy, Perf>(
    list: impl FnOnce(c_int, *mut c_int, *mut Perf) -> Result<()>,
    measure: impl Fn(Algorithm, *mut usize) -> Result<()>,
) -> Result<(Algorithm, usize)> {
    // SAFETY: each of the enums has a member 0.
    let (mut candidates, mut found): ([Candidate<Algorithm>; CANDIDATES], c_int) = (unsafe { std::mem::zeroed() }, 0);
    list(CANDIDATES as c_int, &mut found, candidates.as_mut_ptr().cast())?;
    let repeatable = cudnnDeterminism_t::CUDNN_DETERMINISTIC as u32;
    let usable =
        candidates.iter().take(found as usize).filter(|it| it.status == SUCCESS && it.determinism == repeatable);
    // A candidate's own figure may be for another kind of arithmetic than the one that we set.
    let mut measured = usable.filter_map(|it| {
        let mut bytes = 0;
        measure(it.algorithm, &mut bytes).ok().map(|()| (it.algorithm, bytes))
    });
    let chosen = measured.find(|&(_, bytes)| bytes <= WORKSPACE_LIMIT);
    chosen.ok_or_else(|| Error::Unsupported("cuda: cuDNN has no algorithm for the convolution".into()))
}

/// cuDNN counts in `int`, a tensor's elements too.
fn ints<const N: usize>(sizes: [usize; N]) -> Result<[c_int; N]> {
    let product = sizes.iter().try_fold(1usize, |product, &size| product.checked_mul(size.max(1)));
    ensure!(product.is_some_and(|it| it < 1 << 31), Unsupported, "cuda: the convolution is too large for cuDNN");
    Ok(sizes.map(|size| size as c_int))
}

pub struct Dnn {
    handle: Owned<Handle>,
    api: Functions,
    context: Rc<Context>,
}

impl Dnn {
    pub fn open(search: &Search, context: &Rc<Context>, major: u32) -> Result<Self> {
        // cuDNN ends the process if it misses a library that it wants later, so those are loaded first.
        search.open(&format!("libcublasLt.so.{major}"), &[])?;
        for part in ["graph", "ops", "cnn"] {
            search.open(&format!("libcudnn_{part}.so.9"), &[])?;
        }
        let library = search.open("libcudnn.so.9", &[])?;
        let api = Functions::of(library)?;
        context.enter()?;
        // SAFETY: the signature is the header's, and the stream outlives the handle.
        unsafe {
            let built_for = super::symbol::<extern "C" fn() -> usize>(library, "cudnnGetCudartVersion")?() / 1000;
            ensure!(built_for == major as usize, Device, "cuDNN is built for CUDA {built_for}, not {major}");
            let handle = Owned::new(api.cudnnDestroy, |raw| call!(api, cudnnCreate(raw)))?;
            call!(api, cudnnSetStream(handle.raw, context.stream.cast()))?;
            Ok(Self { handle, api, context: Rc::clone(context) })
        }
    }

    fn describe(&self, g: &ConvGeometry, dtype: DType, precision: Precision) -> Result<Descriptors> {
        let element =
            if dtype == DType::F64 { cudnnDataType_t::CUDNN_DATA_DOUBLE } else { cudnnDataType_t::CUDNN_DATA_FLOAT };
        // The default lets tensor cores use TF32, which holds any float16 exactly.
        let exact = dtype == DType::F32 && precision == Precision::Full;
        let math = if exact { cudnnMathType_t::CUDNN_FMA_MATH } else { cudnnMathType_t::CUDNN_DEFAULT_MATH };
        let (api, order) = (&self.api, cudnnTensorFormat_t::CUDNN_TENSOR_NCHW);
        // SAFETY: each descriptor is made before it is set.
        unsafe {
            let tensor = |channels, [height, width]: [usize; 2]| -> Result<_> {
                let [n, c, h, w] = ints([g.batch, channels, height, width])?;
                let tensor =
                    Owned::new(api.cudnnDestroyTensorDescriptor, |raw| call!(api, cudnnCreateTensorDescriptor(raw)))?;
                call!(api, cudnnSetTensor4dDescriptor(tensor.raw, order, element, n, c, h, w)).map(|()| tensor)
            };
            let [k, c, height, width] = ints([g.out_channels, g.in_channels / g.groups, g.window[0], g.window[1]])?;
            let w = Owned::new(api.cudnnDestroyFilterDescriptor, |raw| call!(api, cudnnCreateFilterDescriptor(raw)))?;
            call!(api, cudnnSetFilter4dDescriptor(w.raw, element, order, k, c, height, width))?;
            let window = Owned::new(api.cudnnDestroyConvolutionDescriptor, |raw| {
                call!(api, cudnnCreateConvolutionDescriptor(raw))
            })?;
            let ([pad_h, pad_w], [u, v], [gap_h, gap_w]) = (ints(g.padding)?, ints(g.stride)?, ints(g.dilation)?);
            let mode = cudnnConvolutionMode_t::CUDNN_CROSS_CORRELATION;
            call!(api, cudnnSetConvolution2dDescriptor(window.raw, pad_h, pad_w, u, v, gap_h, gap_w, mode, element))?;
            call!(api, cudnnSetConvolutionGroupCount(window.raw, g.groups as c_int))?;
            call!(api, cudnnSetConvolutionMathType(window.raw, math))?;
            Ok(Descriptors { x: tensor(g.in_channels, g.input)?, w, y: tensor(g.out_channels, g.output())?, window })
        }
    }

    /// An error means that cuDNN has no way to do it.
    pub fn prepare(
        self: &Rc<Self>,
        routine: &Routine,
        dtype: DType,
        precision: Precision,
    ) -> Result<Box<dyn Prepared>> {
        let (Routine::Conv(g) | Routine::ConvInputGradient(g) | Routine::ConvWeightGradient(g)) = routine else {
            bail!(Unsupported, "cuda: cuDNN is used for convolutions only");
        };
        self.context.enter()?;
        let descriptors = self.describe(g, dtype, precision)?;
        let (api, handle, (x, w, y, window)) = (&self.api, self.handle.raw, descriptors.raw());
        // SAFETY: the descriptors are live, and each list has its own routine's structure.
        let (algorithm, workspace_bytes) = unsafe {
            match routine {
                Routine::Conv(_) => choose(
                    |most, found, list| {
                        call!(api, cudnnGetConvolutionForwardAlgorithm_v7(handle, x, w, window, y, most, found, list))
                    },
                    |it, bytes| call!(api, cudnnGetConvolutionForwardWorkspaceSize(handle, x, w, window, y, it, bytes)),
                )
                .map(|(it, bytes)| (Algorithm::Forward(it), bytes)),
                Routine::ConvInputGradient(_) => choose(
                    |most, found, list| {
                        call!(
                            api,
                            cudnnGetConvolutionBackwardDataAlgorithm_v7(handle, w, y, window, x, most, found, list)
                        )
                    },
                    |it, bytes| {
                        call!(api, cudnnGetConvolutionBackwardDataWorkspaceSize(handle, w, y, window, x, it, bytes))
                    },
                )
                .map(|(it, bytes)| (Algorithm::InputGradient(it), bytes)),
                _ => choose(
                    |most, found, list| {
                        call!(
                            api,
                            cudnnGetConvolutionBackwardFilterAlgorithm_v7(handle, x, y, window, w, most, found, list)
                        )
                    },
                    |it, bytes| {
                        call!(api, cudnnGetConvolutionBackwardFilterWorkspaceSize(handle, x, y, window, w, it, bytes))
                    },
                )
                .map(|(it, bytes)| (Algorithm::WeightGradient(it), bytes)),
            }
        }?;
        Ok(Box::new(Convolution { descriptors, algorithm, workspace_bytes, dtype, dnn: Rc::clone(self) }))
    }
}

impl Drop for Dnn {
    fn drop(&mut self) {
        self.context.idle();
    }
}

struct Descriptors {
    x: Owned<Tensor>,
    w: Owned<Filter>,
    y: Owned<Tensor>,
    window: Owned<Window>,
}

impl Descriptors {
    fn raw(&self) -> (Tensor, Filter, Tensor, Window) {
        (self.x.raw, self.w.raw, self.y.raw, self.window.raw)
    }
}

enum Algorithm {
    Forward(cudnnConvolutionFwdAlgo_t),
    InputGradient(cudnnConvolutionBwdDataAlgo_t),
    WeightGradient(cudnnConvolutionBwdFilterAlgo_t),
}

struct Convolution {
    descriptors: Descriptors,
    algorithm: Algorithm,
    workspace_bytes: usize,
    dtype: DType,
    dnn: Rc<Dnn>,
}

impl Prepared for Convolution {
    fn workspace_bytes(&self) -> usize {
        self.workspace_bytes
    }

    unsafe fn run(&self, operands: &[u64], result: u64, workspace: u64) -> Result<()> {
        let (api, handle, [one, zero]) = (&self.dnn.api, self.dnn.handle.raw, super::one_and_zero(self.dtype));
        let ((x, w, y, window), bytes) = (self.descriptors.raw(), self.workspace_bytes);
        let (first, second, result, space) = (operands[0] as In, operands[1] as In, result as Out, workspace as Out);
        self.dnn.context.enter()?;
        // SAFETY: the caller's promise. The IR gives each gradient `dy` first, and cuDNN takes it second.
        unsafe {
            match self.algorithm {
                Algorithm::Forward(it) => {
                    call!(
                        api,
                        cudnnConvolutionForward(
                            handle, one, x, first, w, second, window, it, space, bytes, zero, y, result
                        )
                    )
                }
                Algorithm::InputGradient(it) => {
                    call!(
                        api,
                        cudnnConvolutionBackwardData(
                            handle, one, w, second, y, first, window, it, space, bytes, zero, x, result
                        )
                    )
                }
                Algorithm::WeightGradient(it) => {
                    call!(
                        api,
                        cudnnConvolutionBackwardFilter(
                            handle, one, x, second, y, first, window, it, space, bytes, zero, w, result
                        )
                    )
                }
            }
        }
    }
}
