//! The three kinds of array that Python sees, how their rules differ, and the classes that the faces give them.

use super::array::PyArray;
use super::convert::{self, Raise};
use gradbook_core::promotion::Promotion;
use gradbook_core::{Array, DType, Device, Error, Scalar, Tensor};
use rustpython_vm::builtins::{PyBaseExceptionRef, PyFloat, PyTypeRef};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyPayload, PyResult, TryFromObject, VirtualMachine};
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

/// Where two meet, the greater one's rules hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// `numpy`: on the host, with scalars in place of 0-d results.
    Numpy,
    /// `mxnet.np`: floats are float32 unless asked otherwise.
    Np,
    /// `mxnet.nd`: no 0-d arrays, no bool results, and no promotion.
    Nd,
}

/// Lists by dtype are in the order of `DType::ALL`.
#[derive(Default)]
struct Classes {
    /// For the errors Value, Type and Index, for the others of the engine, and for Linalg.
    errors: Vec<PyTypeRef>,
    scalars: Vec<PyTypeRef>,
    dtype_name: Option<PyObjectRef>,
    mixed_operation: Option<PyObjectRef>,
    arrays: [Option<PyTypeRef>; 3],
    dtypes: [Vec<PyObjectRef>; 3],
}

thread_local! {
    // Python objects must not be dropped once their interpreter has gone.
    static CLASSES: ManuallyDrop<RefCell<Classes>> = ManuallyDrop::default();
    static DEFAULT_DEVICE: Cell<Device> = const { Cell::new(Device::Cpu(0)) };
}

fn classes<T>(read: impl FnOnce(&Classes) -> T) -> T {
    CLASSES.with(|classes| read(&classes.borrow()))
}

pub fn register_basics(
    errors: Vec<PyTypeRef>,
    scalars: Vec<PyTypeRef>,
    dtype_name: PyObjectRef,
    mixed_operation: PyObjectRef,
) {
    CLASSES.with(|classes| {
        let classes = &mut *classes.borrow_mut();
        (classes.errors, classes.scalars, classes.dtype_name) = (errors, scalars, Some(dtype_name));
        classes.mixed_operation = Some(mixed_operation);
    });
}

pub fn set_default_device(device: Device) {
    DEFAULT_DEVICE.set(device);
}

pub fn exception(error: &Error, vm: &VirtualMachine) -> PyBaseExceptionRef {
    if let Some(original) = super::gradients::take_callback_failure() {
        return original;
    }
    let builtin = &vm.ctx.exceptions;
    let (registered, plain) = match error {
        Error::Value(_) => (Some(0), builtin.value_error),
        Error::Type(_) => (Some(1), builtin.type_error),
        Error::Index(_) => (Some(2), builtin.index_error),
        Error::Device(_) | Error::Autograd(_) => (Some(3), builtin.runtime_error),
        Error::Linalg(_) => (Some(4), builtin.value_error),
        Error::Unsupported(_) => (None, builtin.not_implemented_error),
        Error::OutOfMemory(_) => (None, builtin.memory_error),
    };
    let class = registered.and_then(|position: usize| classes(|classes| classes.errors.get(position).cloned()));
    vm.new_exception_msg(class.unwrap_or_else(|| plain.to_owned()), error.message().into())
}

/// The dtype that one of the faces' own dtype objects or scalar classes stands for.
pub fn known_dtype(object: &PyObject) -> Option<DType> {
    classes(|classes| {
        let position = classes.dtypes.iter().find_map(|dtypes| dtypes.iter().position(|dtype| dtype.is(object)));
        DType::ALL.get(position.or_else(|| classes.scalars.iter().position(|class| class.is(object)))?).copied()
    })
}

/// The face's function that names the dtype of any other object.
pub fn dtype_namer() -> Option<PyObjectRef> {
    classes(|classes| classes.dtype_name.clone())
}

/// The face's function for an infix operator between an array and an object of another kind.
pub fn mixed_operation() -> Option<PyObjectRef> {
    classes(|classes| classes.mixed_operation.clone())
}

impl Dialect {
    pub fn register(self, class: PyTypeRef, dtypes: Vec<PyObjectRef>) {
        CLASSES.with(|classes| {
            let classes = &mut *classes.borrow_mut();
            (classes.arrays[self as usize], classes.dtypes[self as usize]) = (Some(class), dtypes);
        });
    }

    pub fn promotion(self) -> Promotion {
        if self == Self::Numpy { Promotion::Exact } else { Promotion::FloatWins }
    }

    pub fn default_device(self) -> Device {
        if self == Self::Numpy { Device::Host } else { DEFAULT_DEVICE.get() }
    }

    pub fn dtype_object(self, dtype: DType, vm: &VirtualMachine) -> PyObjectRef {
        classes(|classes| classes.dtypes[self as usize].get(dtype as usize).cloned())
            .unwrap_or_else(|| vm.new_pyobj(dtype.name()))
    }

    /// As an instance of this dialect's class.
    pub fn wrap(self, array: Array, vm: &VirtualMachine) -> PyResult {
        let array = if self == Self::Nd && array.shape().is_empty() { array.reshape(&[1]).raise(vm)? } else { array };
        self.wrap_exactly(array, vm)
    }

    /// As [`Self::wrap`], but a 0-d array stays so.
    pub fn wrap_exactly(self, array: Array, vm: &VirtualMachine) -> PyResult {
        let payload = PyArray { array, dialect: self, scalar: None };
        match classes(|classes| classes.arrays[self as usize].clone()) {
            Some(class) => Ok(payload.into_ref_with_type(vm, class)?.into()),
            None => Ok(payload.into_pyobject(vm)),
        }
    }

    /// As [`Self::wrap`], for a computed result, which NumPy gives as a scalar if it is 0-d.
    pub fn result(self, array: Array, vm: &VirtualMachine) -> PyResult {
        if self != Self::Numpy || !array.shape().is_empty() {
            return self.wrap(array, vm);
        }
        numpy_scalar(array.tensor().and_then(|tensor| tensor.item()).raise(vm)?, array.dtype(), vm)
    }
}

/// `value` is one that `dtype` holds.
pub fn numpy_scalar(value: Scalar, dtype: DType, vm: &VirtualMachine) -> PyResult {
    let Some(class) = classes(|classes| classes.scalars.get(dtype as usize).cloned()) else {
        return Ok(convert::to_number(value, vm));
    };
    // NumPy's float64 is a subclass of Python's float.
    if dtype == DType::F64 {
        return Ok(PyFloat::from(value.to_f64()).into_ref_with_type(vm, class)?.into());
    }
    let array = Array::new(Tensor::full(value, dtype, &[], Device::Host).raise(vm)?);
    array.set_read_only(true).raise(vm)?;
    Ok(PyArray { array, dialect: Dialect::Numpy, scalar: Some(value) }.into_ref_with_type(vm, class)?.into())
}

/// The dtype of one of NumPy's scalars.
pub fn scalar_dtype(object: &PyObject) -> Option<DType> {
    let class = object.class();
    class.heaptype_ext.as_ref().and_then(|_| known_dtype(class.as_object()))
}

impl TryFromObject for Dialect {
    fn try_from_object(vm: &VirtualMachine, object: PyObjectRef) -> PyResult<Self> {
        let dialect = [Self::Numpy, Self::Np, Self::Nd].get(usize::try_from_object(vm, object)?).copied();
        dialect.ok_or_else(|| vm.new_value_error("there is no such dialect"))
    }
}
