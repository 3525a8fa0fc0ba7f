//! `_gradbook.Array`, the base of every face's array class.

use super::convert::{self, Raise};
use super::dialect::Dialect;
use super::nested;
use super::sparse::{self, SparseGradient};
use gradbook_core::autograd::GradReq;
use gradbook_core::{Array, Device, Scalar, Tensor, ops, print};
use rustpython_vm::builtins::{PyTupleRef, PyUtf8StrRef};
use rustpython_vm::types::{AsBuffer, AsMapping, AsNumber, Comparable};
use rustpython_vm::{Py, PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine, pyclass};
use std::any::Any;
use std::rc::Rc;

#[pyclass(module = "_gradbook", name = "Array")]
pub struct PyArray {
    pub array: Array,
    pub dialect: Dialect,
    /// The value, if this is one of NumPy's scalars: a 0-d array that never changes, and also counts as a number.
    pub scalar: Option<Scalar>,
}

super::payload!(PyArray);

impl PyArray {
    pub fn of<'a>(object: &'a PyObject, vm: &VirtualMachine) -> PyResult<&'a Py<Self>> {
        object
            .downcast_ref()
            .ok_or_else(|| vm.new_type_error(format!("expected an array, not {}", object.class().name())))
    }

    pub fn tensor(&self, vm: &VirtualMachine) -> PyResult<Tensor> {
        self.array.tensor().raise(vm)
    }

    pub fn tensors(arrays: &[PyRef<Self>], vm: &VirtualMachine) -> PyResult<Vec<Tensor>> {
        arrays.iter().map(|array| array.tensor(vm)).collect()
    }

    /// Each tensor in the dialect of its model.
    pub fn wrap_like(tensors: Vec<Tensor>, models: &[PyRef<Self>], vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        tensors
            .into_iter()
            .zip(models)
            .map(|(tensor, model)| model.dialect.wrap_exactly(Array::new(tensor), vm))
            .collect()
    }

    /// A NumPy array has no context, so it goes to that of the arrays that it meets.
    pub fn tensor_beside(&self, device: Device, vm: &VirtualMachine) -> PyResult<Tensor> {
        let tensor = self.tensor(vm)?;
        if tensor.device() == Device::Host { ops::to_device(&tensor, device).raise(vm) } else { Ok(tensor) }
    }
}

#[pyclass(with(AsNumber, AsMapping, AsBuffer, Comparable), flags(BASETYPE, DISALLOW_INSTANTIATION))]
impl PyArray {
    #[pygetset]
    fn shape(&self, vm: &VirtualMachine) -> PyTupleRef {
        vm.ctx.new_tuple(self.array.shape().iter().map(|&size| vm.new_pyobj(size)).collect())
    }

    #[pygetset]
    fn ndim(&self) -> usize {
        self.array.shape().len()
    }

    #[pygetset]
    pub fn size(&self) -> usize {
        self.array.shape().iter().product()
    }

    #[pygetset]
    fn dtype(&self, vm: &VirtualMachine) -> PyObjectRef {
        self.dialect.dtype_object(self.array.dtype(), vm)
    }

    #[pygetset]
    fn _dtype_name(&self) -> &'static str {
        self.array.dtype().name()
    }

    #[pygetset]
    fn _device(&self) -> i64 {
        convert::code_of_device(self.array.device())
    }

    #[pygetset]
    fn _dialect(&self) -> u8 {
        self.dialect as u8
    }

    #[pymethod]
    fn tolist(&self, vm: &VirtualMachine) -> PyResult {
        Ok(nested::lists(self.array.shape(), &self.tensor(vm)?.to_scalars().raise(vm)?, vm))
    }

    #[pymethod]
    fn tobytes(&self, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        self.tensor(vm)?.to_bytes().raise(vm)
    }

    #[pymethod]
    fn _item(&self, vm: &VirtualMachine) -> PyResult {
        Ok(convert::to_number(self.tensor(vm)?.item().raise(vm)?, vm))
    }

    #[pymethod]
    fn _wait(&self, vm: &VirtualMachine) -> PyResult<()> {
        self.tensor(vm)?.wait().raise(vm)
    }

    #[pymethod]
    fn _reshape(&self, sizes: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        let sizes = convert::ints(&sizes, vm)?;
        let reshaped = match self.dialect {
            Dialect::Np => ops::reshape(&self.tensor(vm)?, &sizes).map(Array::new),
            _ => self.array.reshape(&sizes),
        };
        self.dialect.wrap(reshaped.raise(vm)?, vm)
    }

    #[pymethod]
    fn _transpose(&self, axes: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        let view = self.array.transpose(convert::optional(&axes, vm, convert::ints)?.as_deref()).raise(vm)?;
        self.dialect.wrap(if self.dialect == Dialect::Numpy { view } else { Array::new(view.tensor().raise(vm)?) }, vm)
    }

    #[pymethod]
    fn _broadcast(&self, sizes: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        self.dialect.wrap(self.array.broadcast(&convert::ints(&sizes, vm)?).raise(vm)?, vm)
    }

    #[pymethod]
    fn _placement(&self, vm: &VirtualMachine) -> (usize, usize, PyTupleRef) {
        let (storage, offset, strides) = self.array.placement();
        (storage, offset, vm.ctx.new_tuple(strides.into_iter().map(|stride| vm.new_pyobj(stride)).collect()))
    }

    #[pygetset]
    fn _read_only(&self) -> bool {
        self.array.is_read_only()
    }

    #[pymethod]
    fn _set_read_only(&self, read_only: bool, vm: &VirtualMachine) -> PyResult<()> {
        self.array.set_read_only(read_only).raise(vm)
    }

    #[pymethod]
    fn _alias(&self, dialect: Dialect, tracked: bool, vm: &VirtualMachine) -> PyResult {
        dialect.wrap_exactly(if tracked { self.array.clone() } else { self.array.detach() }, vm)
    }

    #[pymethod]
    fn _converted(&self, dialect: Dialect, dtype: PyObjectRef, ctx: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        let mut tensor = ops::copy(&self.tensor(vm)?).raise(vm)?;
        if dialect == Dialect::Numpy {
            tensor = tensor.detach();
        }
        let dtype = convert::optional(&dtype, vm, convert::dtype)?.unwrap_or(tensor.dtype());
        let device = convert::device(&ctx, dialect, vm)?;
        let converted = tensor.cast(dtype).and_then(|tensor| ops::to_device(&tensor, device));
        dialect.wrap_exactly(Array::new(converted.raise(vm)?), vm)
    }

    #[pymethod]
    fn _format(
        &self,
        separator: PyUtf8StrRef,
        indent: usize,
        options: Vec<usize>,
        imaginary: Option<PyRef<Self>>,
        vm: &VirtualMachine,
    ) -> PyResult<String> {
        let [line_width, precision, threshold, edge_items, suppress] = options[..] else {
            return Err(vm.new_value_error("there are five print options"));
        };
        let (separator, suppress) = (separator.as_str(), suppress != 0);
        let style = print::Style { separator, indent, line_width, precision, threshold, edge_items, suppress };
        let imaginary = imaginary.map(|part| part.tensor(vm)).transpose()?;
        print::elements(&self.tensor(vm)?, imaginary.as_ref(), style).raise(vm)
    }

    #[pymethod]
    fn _attach_grad(&self, grad: PyObjectRef, request: PyUtf8StrRef, vm: &VirtualMachine) -> PyResult<()> {
        let request = match request.as_str() {
            "write" => GradReq::Write,
            "add" => GradReq::Add,
            "null" => {
                self.array.untrack();
                return Ok(());
            }
            other => {
                return Err(vm.new_value_error(format!("grad_req must be 'write', 'add' or 'null', not {other:?}")));
            }
        };
        if sparse::is_sparse(&grad, vm) {
            return self.array.attach_sink(Rc::new(SparseGradient(grad)), request).raise(vm);
        }
        self.array.attach_grad(Self::of(&grad, vm)?.array.detach(), request).raise(vm)
    }

    #[pymethod]
    fn _grad(&self, vm: &VirtualMachine) -> PyResult {
        let Some(variable) = self.array.variable() else { return Ok(vm.ctx.none()) };
        match variable.sink.as_deref().and_then(|sink| (sink as &dyn Any).downcast_ref::<SparseGradient>()) {
            Some(gradient) => Ok(gradient.0.clone()),
            None => self.dialect.wrap(variable.grad.clone(), vm),
        }
    }

    #[pygetset]
    fn _is_tracked(&self) -> bool {
        self.array.is_tracked()
    }

    #[pygetset]
    fn _fresh_grad(&self) -> bool {
        self.array.variable().is_some_and(|variable| variable.fresh.get())
    }

    #[pygetset(setter, name = "_fresh_grad")]
    fn set_fresh_grad(&self, fresh: bool) {
        self.array.variable().inspect(|variable| variable.fresh.set(fresh));
    }
}
