//! Matrix products by cuBLASLt. Its matrices are column-major, in which a row-major `c = a b` reads `c' = b' a'`.

use super::driver::Context;
use super::{Owned, Precision, Prepared, Search, call, functions};
use cudarc::cublaslt::sys::{
    cublasLtMatmulDescAttributes_t::*, cublasLtMatmulPreferenceAttributes_t::*, cublasLtMatrixLayoutAttribute_t::*, *,
};
use gradbook_kernels::ir::View;
use gradbook_kernels::{DType, Result, ensure};
use std::ffi::{c_int, c_void};
use std::rc::Rc;

functions! {
    cublasLtCreate(*mut cublasLtHandle_t);
    cublasLtDestroy(cublasLtHandle_t);
    cublasLtMatmulDescCreate(*mut cublasLtMatmulDesc_t, cublasComputeType_t, cudaDataType_t);
    cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t);
    cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t, cublasLtMatmulDescAttributes_t, *const c_void, usize);
    cublasLtMatrixLayoutCreate(*mut cublasLtMatrixLayout_t, cudaDataType_t, u64, u64, i64);
    cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t);
    cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t, cublasLtMatrixLayoutAttribute_t, *const c_void, usize);
    cublasLtMatmulPreferenceCreate(*mut cublasLtMatmulPreference_t);
    cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t);
    cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t, cublasLtMatmulPreferenceAttributes_t, *const c_void, usize);
    cublasLtMatmulAlgoGetHeuristic(
        cublasLtHandle_t, cublasLtMatmulDesc_t, cublasLtMatrixLayout_t, cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
        cublasLtMatrixLayout_t, cublasLtMatmulPreference_t, c_int, *mut cublasLtMatmulHeuristicResult_t, *mut c_int
    );
    cublasLtMatmul(
        cublasLtHandle_t, cublasLtMatmulDesc_t, *const c_void, *const c_void, cublasLtMatrixLayout_t, *const c_void,
        cublasLtMatrixLayout_t, *const c_void, *const c_void, cublasLtMatrixLayout_t, *mut c_void,
        cublasLtMatrixLayout_t, *const cublasLtMatmulAlgo_t, *mut c_void, usize, cudaStream_t
    );
}

/// What NVIDIA recommends for Hopper, which wants the most.
const WORKSPACE_LIMIT: u64 = 32 << 20;
/// A batch may become a grid's third dimension.
const LARGEST_BATCH: usize = 65_535;

impl Functions {
    fn check(&self, name: &str, status: u32) -> Result<()> {
        ensure!(status == cublasStatus_t::CUBLAS_STATUS_SUCCESS as u32, Device, "cuda: {name} failed (error {status})");
        Ok(())
    }
}

/// Sets an attribute, whose value must have the very type that the header gives it.
macro_rules! set {
    ($api:expr, $function:ident, $object:expr, $attribute:expr, $value:expr => $type:ty) => {{
        let value: $type = $value;
        call!($api, $function($object.raw, $attribute, (&raw const value).cast(), size_of::<$type>()))
    }};
}

/// A stack of matrices as cuBLASLt sees it: column-major, and so the transpose of ours unless `transposed`.
#[derive(Clone, Copy)]
pub struct Matrices {
    transposed: bool,
    rows: usize,
    columns: usize,
    leading: usize,
    batch_stride: usize,
}

impl Matrices {
    pub fn dense(height: usize, width: usize) -> Self {
        Self { transposed: false, rows: width, columns: height, leading: width, batch_stride: height * width }
    }

    /// `None` if the view must be copied first. An offset is known too late to promise any alignment.
    pub fn of(view: &View) -> Option<Self> {
        let (&[batch, height, width], &[apart, down, across]) = (&view.shape[..], &view.strides[..]) else {
            return None;
        };
        let batch_stride =
            usize::try_from(if batch == 1 { 0 } else { apart }).ok().filter(|_| view.offset.is_none())?;
        let stored = |transposed, (rows, step): (usize, isize), (columns, leading): (usize, isize)| {
            let leading = if columns == 1 { rows } else { usize::try_from(leading).ok()? };
            let fits = (rows == 1 || step == 1) && leading >= rows && i32::try_from(leading).is_ok();
            fits.then_some(Self { transposed, rows, columns, leading, batch_stride })
        };
        stored(false, (width, across), (height, down)).or_else(|| stored(true, (height, down), (width, across)))
    }
}

pub struct Blas {
    handle: Owned<cublasLtHandle_t>,
    api: Functions,
    context: Rc<Context>,
}

impl Blas {
    pub fn open(search: &Search, context: &Rc<Context>, major: u32) -> Result<Self> {
        let api = Functions::of(search.open(&format!("libcublasLt.so.{major}"), &[])?)?;
        context.enter()?;
        // SAFETY: it writes one handle.
        let handle = Owned::new(api.cublasLtDestroy, |raw| unsafe { call!(api, cublasLtCreate(raw)) })?;
        Ok(Self { handle, api, context: Rc::clone(context) })
    }

    fn layout(
        &self,
        matrices: Matrices,
        batch: usize,
        element: cudaDataType_t,
    ) -> Result<Owned<cublasLtMatrixLayout_t>> {
        let (api, Matrices { rows, columns, leading, batch_stride, .. }) = (&self.api, matrices);
        // SAFETY: the attributes have their documented types.
        unsafe {
            let layout = Owned::new(api.cublasLtMatrixLayoutDestroy, |raw| {
                call!(api, cublasLtMatrixLayoutCreate(raw, element, rows as u64, columns as u64, leading as i64))
            })?;
            if batch > 1 {
                set!(api, cublasLtMatrixLayoutSetAttribute, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, batch as i32 => i32)?;
                let attribute = CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET;
                set!(api, cublasLtMatrixLayoutSetAttribute, layout, attribute, batch_stride as i64 => i64)?;
            }
            Ok(layout)
        }
    }

    /// An error means that cuBLASLt has no way to do it. With `biased`, a third operand is added to every row.
    pub fn prepare(
        self: &Rc<Self>,
        [batch, m, n, k]: [usize; 4],
        [a, b]: [Matrices; 2],
        dtype: DType,
        precision: Precision,
        biased: bool,
    ) -> Result<Box<dyn Prepared>> {
        let fits = batch <= LARGEST_BATCH && i32::try_from(m.max(n).max(k)).is_ok();
        ensure!(fits, Unsupported, "cuda: the product is too large for cuBLASLt");
        let (element, compute) = match (dtype, precision) {
            (DType::F64, _) => (cudaDataType_t::CUDA_R_64F, cublasComputeType_t::CUBLAS_COMPUTE_64F),
            (_, Precision::Full) => (cudaDataType_t::CUDA_R_32F, cublasComputeType_t::CUBLAS_COMPUTE_32F),
            (_, Precision::Tf32) => (cudaDataType_t::CUDA_R_32F, cublasComputeType_t::CUBLAS_COMPUTE_32F_FAST_TF32),
            (_, Precision::Half) => (cudaDataType_t::CUDA_R_32F, cublasComputeType_t::CUBLAS_COMPUTE_32F_FAST_16F),
        };
        self.context.enter()?;
        let (api, layout) = (&self.api, |matrices| self.layout(matrices, batch, element));
        let [first, second, result] = [layout(b)?, layout(a)?, layout(Matrices::dense(m, n))?];
        // SAFETY: the attributes have their documented types, and the heuristic writes one result at most.
        unsafe {
            let operation = Owned::new(api.cublasLtMatmulDescDestroy, |raw| {
                call!(api, cublasLtMatmulDescCreate(raw, compute, element))
            })?;
            for (attribute, matrices) in [(CUBLASLT_MATMUL_DESC_TRANSA, b), (CUBLASLT_MATMUL_DESC_TRANSB, a)] {
                // CUBLAS_OP_N is 0 and CUBLAS_OP_T is 1.
                set!(api, cublasLtMatmulDescSetAttribute, operation, attribute, matrices.transposed.into() => i32)?;
            }
            if biased {
                let epilogue = cublasLtEpilogue_t::CUBLASLT_EPILOGUE_BIAS as u32;
                set!(api, cublasLtMatmulDescSetAttribute, operation, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue => u32)?;
                // The heuristic looks only at its alignment. Each run sets the real one.
                set!(api, cublasLtMatmulDescSetAttribute, operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, 256 => u64)?;
            }
            let wishes =
                Owned::new(api.cublasLtMatmulPreferenceDestroy, |raw| call!(api, cublasLtMatmulPreferenceCreate(raw)))?;
            let attribute = CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES;
            set!(api, cublasLtMatmulPreferenceSetAttribute, wishes, attribute, WORKSPACE_LIMIT => u64)?;
            let (mut choice, mut found): (cublasLtMatmulHeuristicResult_t, _) = (std::mem::zeroed(), 0);
            let (handle, [a, b, c]) = (self.handle.raw, [first.raw, second.raw, result.raw]);
            call!(
                api,
                cublasLtMatmulAlgoGetHeuristic(
                    handle,
                    operation.raw,
                    a,
                    b,
                    c,
                    c,
                    wishes.raw,
                    1,
                    &mut choice,
                    &mut found
                )
            )?;
            let usable = found == 1 && choice.state == cublasStatus_t::CUBLAS_STATUS_SUCCESS;
            ensure!(usable, Unsupported, "cuda: cuBLASLt has no algorithm for the product");
            Ok(Box::new(Product { operation, layouts: [first, second, result], choice, dtype, blas: Rc::clone(self) }))
        }
    }
}

impl Drop for Blas {
    fn drop(&mut self) {
        self.context.idle();
    }
}

struct Product {
    operation: Owned<cublasLtMatmulDesc_t>,
    layouts: [Owned<cublasLtMatrixLayout_t>; 3],
    choice: cublasLtMatmulHeuristicResult_t,
    dtype: DType,
    blas: Rc<Blas>,
}

impl Prepared for Product {
    fn workspace_bytes(&self) -> usize {
        self.choice.workspaceSize
    }

    unsafe fn run(&self, operands: &[u64], result: u64, workspace: u64) -> Result<()> {
        let (Blas { api, handle, context }, [one, zero]) = (&*self.blas, super::one_and_zero(self.dtype));
        let [first, second, results] = self.layouts.each_ref().map(|layout| layout.raw);
        context.enter()?;
        // SAFETY: the caller's promise. With a factor of zero, the old results are not read.
        unsafe {
            if let Some(&bias) = operands.get(2) {
                set!(api, cublasLtMatmulDescSetAttribute, self.operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias => u64)?;
            }
            call!(
                api,
                cublasLtMatmul(
                    handle.raw,
                    self.operation.raw,
                    one,
                    operands[1] as _,
                    first,
                    operands[0] as _,
                    second,
                    zero,
                    result as _,
                    results,
                    result as _,
                    results,
                    &self.choice.algo,
                    workspace as _,
                    self.choice.workspaceSize,
                    context.stream.cast(),
                )
            )
        }
    }
}
