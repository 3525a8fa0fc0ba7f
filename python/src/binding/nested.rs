//! Nested sequences of numbers, to and from tensors.

use super::array::PyArray;
use super::convert::{self, Raise};
use super::dialect::{self, Dialect};
use gradbook_core::promotion::Promotion;
use gradbook_core::shape::{MAX_RANK, Shape};
use gradbook_core::{Array, DType, Device, Scalar, Tensor, ops};
use rustpython_vm::builtins::{PyBytes, PyStr};
use rustpython_vm::{PyObject, PyObjectRef, PyResult, VirtualMachine};

#[derive(Default)]
struct Flattened {
    shape: Shape,
    /// Known once the first number or empty sequence is met.
    rank: Option<usize>,
    scalars: Vec<Scalar>,
    dtype: Option<DType>,
}

impl Flattened {
    fn ragged(vm: &VirtualMachine) -> rustpython_vm::builtins::PyBaseExceptionRef {
        vm.new_value_error("cannot make an array from sequences of different lengths or depths")
    }

    fn axis(&mut self, depth: usize, size: usize, vm: &VirtualMachine) -> PyResult<()> {
        if self.rank.is_none() && depth == self.shape.len() {
            if depth == MAX_RANK {
                return Err(vm.new_value_error(format!("an array may have at most {MAX_RANK} axes")));
            }
            self.shape.push(size);
        }
        if self.shape.get(depth) == Some(&size) { Ok(()) } else { Err(Self::ragged(vm)) }
    }

    fn leaves(&mut self, depth: usize, dtype: Option<DType>, vm: &VirtualMachine) -> PyResult<()> {
        if dtype.is_some() && dtype != self.dtype {
            self.dtype = self.dtype.zip(dtype).map(|(old, new)| Promotion::Exact.of_arrays(old, new)).or(dtype);
        }
        if *self.rank.get_or_insert(depth) == depth { Ok(()) } else { Err(Self::ragged(vm)) }
    }

    fn visit(&mut self, object: &PyObject, depth: usize, vm: &VirtualMachine) -> PyResult<()> {
        if let Some(scalar) = convert::number(object, vm)? {
            self.scalars.push(scalar);
            return self.leaves(
                depth,
                Some(dialect::scalar_dtype(object).unwrap_or_else(|| natural_dtype(scalar))),
                vm,
            );
        }
        if let Some(array) = object.downcast_ref::<PyArray>() {
            let tensor = array.tensor(vm)?;
            tensor.shape().iter().enumerate().try_for_each(|(axis, &size)| self.axis(depth + axis, size, vm))?;
            self.scalars.extend(tensor.to_scalars().raise(vm)?);
            return self.leaves(depth + tensor.rank(), Some(tensor.dtype()), vm);
        }
        let is_text = object.downcastable::<PyStr>() || object.downcastable::<PyBytes>();
        if is_text || !object.sequence_unchecked().check() {
            let kind = object.class().name().to_string();
            return Err(vm.new_type_error(format!("arrays of {kind} objects are not supported, only of numbers")));
        }
        let items: Vec<PyObjectRef> = vm.extract_elements_with(object, Ok)?;
        self.axis(depth, items.len(), vm)?;
        if items.is_empty() {
            return self.leaves(depth + 1, None, vm);
        }
        items.iter().try_for_each(|item| self.visit(item, depth + 1, vm))
    }
}

pub fn natural_dtype(scalar: Scalar) -> DType {
    match scalar {
        Scalar::Bool(_) => DType::Bool,
        Scalar::Int(_) => DType::I64,
        Scalar::Unsigned(_) => DType::U64,
        Scalar::Float(_) => DType::F64,
    }
}

/// With no dtype, it is the one that holds all the numbers, and the dialect's own for floats.
pub fn tensor(
    data: &PyObject,
    dtype: Option<DType>,
    dialect: Dialect,
    device: Device,
    vm: &VirtualMachine,
) -> PyResult<Tensor> {
    let mut flat = Flattened::default();
    flat.visit(data, 0, vm)?;
    let found = flat.dtype.filter(|&dtype| dtype != DType::F64).unwrap_or(dialect.promotion().default_float());
    let dtype = dtype.unwrap_or(found);
    flat.scalars.iter().try_for_each(|&scalar| check_fits(scalar, dtype, dialect, vm))?;
    Tensor::from_scalars(&flat.scalars, dtype, &flat.shape, device).raise(vm)
}

/// False for an integer beyond an integer dtype's range.
pub fn fits(scalar: Scalar, dtype: DType) -> bool {
    let is_checked = dtype.is_integer() && matches!(scalar, Scalar::Int(_) | Scalar::Unsigned(_));
    !is_checked || Scalar::from_bits(scalar.to_bits(dtype), dtype) == scalar
}

/// NumPy refuses a Python integer that its dtype cannot hold, where MXNet wraps it.
pub fn check_fits(scalar: Scalar, dtype: DType, dialect: Dialect, vm: &VirtualMachine) -> PyResult<()> {
    if dialect == Dialect::Numpy && !fits(scalar, dtype) {
        let number = convert::to_number(scalar, vm).str(vm)?;
        return Err(vm.new_overflow_error(format!("Python integer {number} out of bounds for {dtype}")));
    }
    Ok(())
}

/// An array of `numpy` or `mxnet.np` as it is, and anything else as a `numpy` array.
pub fn coerce(value: PyObjectRef, vm: &VirtualMachine) -> PyResult {
    let tensor = match value.downcast_ref::<PyArray>() {
        Some(array) if array.dialect != Dialect::Nd => return Ok(value),
        Some(array) => ops::to_device(&array.tensor(vm)?.detach(), Device::Host).raise(vm)?,
        None => {
            // Looking for a method is slow when it fails, and no built-in type has this one.
            let is_builtin = value.class().heaptype_ext.is_none() || dialect::scalar_dtype(&value).is_some();
            if !is_builtin && let Some(convert) = vm.get_attribute_opt(value.clone(), "__array__")? {
                return convert.call((), vm);
            }
            tensor(&value, None, Dialect::Numpy, Device::Host, vm)?
        }
    };
    Dialect::Numpy.wrap(Array::new(tensor), vm)
}

pub fn lists(shape: &[usize], scalars: &[Scalar], vm: &VirtualMachine) -> PyObjectRef {
    let Some((&count, inner)) = shape.split_first() else { return convert::to_number(scalars[0], vm) };
    let step: usize = inner.iter().product();
    vm.ctx.new_list((0..count).map(|item| lists(inner, &scalars[item * step..][..step], vm)).collect()).into()
}
