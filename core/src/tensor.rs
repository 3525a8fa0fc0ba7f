//! The immutable array that operators take and give.

use crate::autograd::Trace;
use crate::graph::{Primitive, Value};
use crate::layout::Layout;
use crate::shape::Tuple;
use crate::{DType, Device, Element, Result, Scalar, ensure, runtime};
use std::borrow::Cow;

/// A value on a device, with its place on the autograd tape if it has one. Cloning copies no elements.
#[derive(Clone)]
pub struct Tensor {
    pub(crate) value: Value,
    pub(crate) device: Device,
    pub(crate) trace: Option<Trace>,
}

impl Tensor {
    pub(crate) fn new(value: Value, device: Device) -> Self {
        Self { value, device, trace: None }
    }

    /// From elements in row-major order, encoded as [`DType`] describes.
    pub fn from_bytes(bytes: &[u8], dtype: DType, shape: &[usize], device: Device) -> Result<Self> {
        ensure!(dtype != DType::Bool || bytes.iter().all(|&byte| byte <= 1), Value, "a bool must be stored as 0 or 1");
        Ok(Self::new(Value::upload(device, bytes, dtype, shape)?, device))
    }

    pub fn from_slice<T: Element>(elements: &[T], shape: &[usize], device: Device) -> Result<Self> {
        Self::from_bytes(bytemuck::cast_slice(elements), T::DTYPE, shape, device)
    }

    pub fn from_scalars(scalars: &[Scalar], dtype: DType, shape: &[usize], device: Device) -> Result<Self> {
        let mut bytes = Vec::with_capacity(scalars.len() * dtype.size());
        for scalar in scalars {
            bytes.extend_from_slice(&scalar.to_bits(dtype).to_le_bytes()[..dtype.size()]);
        }
        Self::from_bytes(&bytes, dtype, shape, device)
    }

    /// It takes no memory until it is written to.
    pub fn full(value: Scalar, dtype: DType, shape: &[usize], device: Device) -> Result<Self> {
        Ok(Self::new(Value::full(device, value, dtype, shape)?, device))
    }

    /// A 0-d tensor on this one's device.
    pub fn scalar(&self, value: Scalar, dtype: DType) -> Self {
        Self::new(Value::constant(value, dtype, &[]), self.device)
    }

    pub fn full_like(&self, value: f64) -> Self {
        self.full_as(value, self.shape())
    }

    /// For a shape that is known to be valid.
    pub(crate) fn full_as(&self, value: f64, shape: &[usize]) -> Self {
        Self::new(Value::constant(Scalar::Float(value), self.dtype(), shape), self.device)
    }

    pub fn shape(&self) -> &[usize] {
        self.value.shape()
    }

    pub fn rank(&self) -> usize {
        self.shape().len()
    }

    pub fn len(&self) -> usize {
        self.value.layout.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn dtype(&self) -> DType {
        self.value.dtype()
    }

    pub fn device(&self) -> Device {
        self.device
    }

    /// The same elements, which no gradient flows through.
    pub fn detach(&self) -> Self {
        Self::new(self.value.clone(), self.device)
    }

    /// The elements in row-major order. It runs recorded work as needed, and waits only for a GPU.
    pub fn read(&self) -> impl Future<Output = Result<Vec<u8>>> + use<> {
        self.value.clone().read()
    }

    /// [`Self::read`], blocking through the runtime's waiter.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        runtime::wait(self.read())
    }

    /// Finishes when the elements are computed.
    pub fn computed(&self) -> impl Future<Output = Result<()>> + use<> {
        let first = Layout { offset: self.value.layout.offset, ..Layout::dense(&[self.len().min(1)]) };
        let reading = self.value.with_layout(first).read();
        async { reading.await.map(drop) }
    }

    /// Blocks until the elements are computed.
    pub fn wait(&self) -> Result<()> {
        runtime::wait(self.computed())
    }

    /// Casts to `T` if that is not the dtype.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        let converted = self.detach().cast(T::DTYPE)?;
        // Lending spares a large array one of two copies.
        if converted.len() >= 1 << 12 && converted.is_on_cpu()? {
            return Value::lend([&converted.value], |[run]| Ok(gradbook_kernels::cpu::elements(run)?.to_vec()));
        }
        Ok(bytemuck::pod_collect_to_vec(&converted.to_bytes()?))
    }

    pub fn to_scalars(&self) -> Result<Vec<Scalar>> {
        let dtype = self.dtype();
        let bits = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Ok(self.to_bytes()?.chunks(dtype.size()).map(|bytes| Scalar::from_bits(bits(bytes), dtype)).collect())
    }

    pub fn item(&self) -> Result<Scalar> {
        ensure!(self.len() == 1, Value, "an array of shape {} is not one number", Tuple(self.shape()));
        Ok(self.to_scalars()?[0])
    }

    /// Records a primitive on this tensor's device.
    pub(crate) fn compute(
        &self,
        op: Primitive,
        operands: impl IntoIterator<Item = Value>,
        shape: &[usize],
        dtype: DType,
    ) -> Result<Self> {
        Ok(Self::new(Value::record(self.device, op, operands, shape, dtype)?, self.device))
    }

    pub(crate) fn check_device(&self, op: &str, other: &Self) -> Result<()> {
        let (a, b) = (self.device, other.device);
        ensure!(a.shares_memory_with(b), Value, "{op}: one array is on {a} and another on {b}; copy one of them over");
        Ok(())
    }

    /// Checks that both have one device and one dtype.
    pub(crate) fn check_matches(&self, op: &str, other: &Self) -> Result<()> {
        self.check_device(op, other)?;
        let (a, b) = (self.dtype(), other.dtype());
        ensure!(a == b, Type, "{op}: dtypes {a} and {b} differ; cast one of them with astype");
        Ok(())
    }

    pub(crate) fn check_float(&self, op: &str) -> Result<()> {
        ensure!(self.dtype().is_float(), Type, "{op}: needs floating-point values, not {}", self.dtype());
        Ok(())
    }
}

/// A tensor, or a number that takes the dtype and device of the tensor beside it.
pub trait Operand {
    fn beside(&self, other: &Tensor) -> Cow<'_, Tensor>;
}

impl Operand for &Tensor {
    fn beside(&self, _: &Tensor) -> Cow<'_, Tensor> {
        Cow::Borrowed(self)
    }
}

impl Operand for Tensor {
    fn beside(&self, _: &Tensor) -> Cow<'_, Tensor> {
        Cow::Borrowed(self)
    }
}

impl Operand for f64 {
    fn beside(&self, other: &Tensor) -> Cow<'_, Tensor> {
        Cow::Owned(other.full_as(*self, &[]))
    }
}
