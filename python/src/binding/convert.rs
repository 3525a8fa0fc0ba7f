//! Python numbers, dtypes, contexts and errors, to and from the core's.

use super::array::PyArray;
use super::dialect::{self, Dialect};
use gradbook_core::{DType, Device, Error, Scalar};
use rustpython_vm::builtins::{PyFloat, PyInt, PyList, PyStr, PyTuple};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

pub trait Raise<T> {
    fn raise(self, vm: &VirtualMachine) -> PyResult<T>;
}

impl<T> Raise<T> for Result<T, Error> {
    fn raise(self, vm: &VirtualMachine) -> PyResult<T> {
        self.map_err(|error| dialect::exception(&error, vm))
    }
}

pub fn optional<T>(
    object: &PyObject,
    vm: &VirtualMachine,
    convert: impl FnOnce(&PyObject, &VirtualMachine) -> PyResult<T>,
) -> PyResult<Option<T>> {
    if vm.is_none(object) { Ok(None) } else { convert(object, vm).map(Some) }
}

/// `None` unless it is a bool, an int, a float or one of NumPy's scalars. An int beyond 64 bits counts as a float.
pub fn number(object: &PyObject, vm: &VirtualMachine) -> PyResult<Option<Scalar>> {
    if let Some(float) = object.downcast_ref::<PyFloat>() {
        return Ok(Some(Scalar::Float(float.to_f64())));
    }
    let Some(int) = object.downcast_ref::<PyInt>() else {
        return Ok(object.downcast_ref::<PyArray>().and_then(|array| array.scalar));
    };
    Ok(Some(match i64::try_from(int.as_bigint()) {
        Ok(value) if object.class().is(vm.ctx.types.bool_type) => Scalar::Bool(value != 0),
        Ok(value) => Scalar::Int(value),
        Err(_) => match u64::try_from(int.as_bigint()) {
            Ok(value) => Scalar::Unsigned(value),
            Err(_) => Scalar::Float(object.try_float(vm)?.to_f64()),
        },
    }))
}

/// A number, or the element of an array that has one.
pub fn scalar(object: &PyObject, vm: &VirtualMachine) -> PyResult<Scalar> {
    match (number(object, vm)?, object.downcast_ref::<PyArray>()) {
        (Some(scalar), _) => Ok(scalar),
        (None, Some(array)) => array.tensor(vm)?.item().raise(vm),
        (None, None) => Ok(Scalar::Float(object.try_float(vm)?.to_f64())),
    }
}

pub fn to_number(scalar: Scalar, vm: &VirtualMachine) -> PyObjectRef {
    match scalar {
        Scalar::Bool(value) => vm.new_pyobj(value),
        Scalar::Int(value) => vm.new_pyobj(value),
        Scalar::Unsigned(value) => vm.new_pyobj(value),
        Scalar::Float(value) => vm.new_pyobj(value),
    }
}

pub fn int(object: &PyObject, vm: &VirtualMachine) -> PyResult<i64> {
    object.try_index(vm)?.try_to_primitive(vm)
}

/// The items of a list or a tuple.
pub fn items(object: &PyObject) -> Option<Vec<PyObjectRef>> {
    match object.downcast_ref::<PyTuple>() {
        Some(tuple) => Some(tuple.to_vec()),
        None => Some(object.downcast_ref::<PyList>()?.borrow_vec().to_vec()),
    }
}

/// An integer, or any number of them.
pub fn ints(object: &PyObject, vm: &VirtualMachine) -> PyResult<Vec<i64>> {
    let is_one = match object.downcast_ref::<PyArray>() {
        Some(array) => array.array.shape().is_empty(),
        None => number(object, vm)?.is_some(),
    };
    if is_one { Ok(vec![int(object, vm)?]) } else { vm.extract_elements_with(object, |item| int(&item, vm)) }
}

pub fn dtype(object: &PyObject, vm: &VirtualMachine) -> PyResult<DType> {
    let named = |object: &PyObject| DType::from_name(object.downcast_ref::<PyStr>()?.to_str()?);
    if let Some(dtype) = named(object).or_else(|| dialect::known_dtype(object)) {
        return Ok(dtype);
    }
    let name = dialect::dtype_namer().map(|namer| namer.call((object.to_owned(),), vm)).transpose()?;
    name.and_then(|name| named(&name)).ok_or_else(|| vm.new_type_error("data type not understood"))
}

/// Python holds a device as -1 for the host, or else twice its number, plus one for a GPU.
pub fn device_of_code(code: i64) -> Device {
    match u32::try_from(code >> 1) {
        Ok(id) if code & 1 == 0 => Device::Cpu(id),
        Ok(id) => Device::Gpu(id),
        Err(_) => Device::Host,
    }
}

pub fn code_of_device(device: Device) -> i64 {
    match device {
        Device::Host => -1,
        Device::Cpu(id) => 2 * i64::from(id),
        Device::Gpu(id) => 2 * i64::from(id) + 1,
    }
}

/// From None, which is the dialect's default, or from a context or an array.
pub fn device(object: &PyObject, dialect: Dialect, vm: &VirtualMachine) -> PyResult<Device> {
    if vm.is_none(object) {
        return Ok(dialect.default_device());
    }
    let misfit = || vm.new_type_error(format!("expected a context such as cpu(0), not {}", object.class().name()));
    let code = vm.get_attribute_opt(object.to_owned(), "_device")?.ok_or_else(misfit)?;
    if dialect == Dialect::Numpy { Ok(Device::Host) } else { Ok(device_of_code(int(&code, vm)?)) }
}
