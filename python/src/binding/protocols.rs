//! An array as a Python number, container and buffer.

use super::array::PyArray;
use super::convert::{self, Raise};
use super::elementwise::{self, Binary};
use super::{scalars, sparse, subscript};
use gradbook_core::{Array, Error, Result, Scalar, Tensor, ops, shape};
use rustpython_vm::function::{Either, PyComparisonValue};
use rustpython_vm::protocol::{BufferDescriptor, PyBuffer, PyMappingMethods, PyNumber, PyNumberMethods, VecBuffer};
use rustpython_vm::types::{AsBuffer, AsMapping, AsNumber, Comparable, PyComparisonOp};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyResult, VirtualMachine};

impl PyArray {
    fn unary(number: PyNumber<'_>, op: fn(&Tensor) -> Result<Tensor>, vm: &VirtualMachine) -> PyResult {
        let this = Self::number_downcast(number);
        this.dialect.result(Array::new(op(&this.tensor(vm)?).raise(vm)?), vm)
    }

    fn only_element(number: PyNumber<'_>, vm: &VirtualMachine) -> PyResult<Scalar> {
        let this = Self::number_downcast(number);
        if let Some(scalar) = this.scalar {
            return Ok(scalar);
        }
        let tensor = this.tensor(vm)?;
        if tensor.len() != 1 {
            let shape = shape::Tuple(tensor.shape());
            return Err(Error::Type(format!(
                "only an array of one element converts to a number, not one of shape {shape}"
            )))
            .raise(vm);
        }
        tensor.item().raise(vm)
    }

    fn truth(number: PyNumber<'_>, vm: &VirtualMachine) -> PyResult<bool> {
        match Self::number_downcast(number).size() {
            0 => Ok(false),
            1 => Ok(Self::only_element(number, vm)?.to_f64() != 0.0),
            _ => Err(vm.new_value_error("the truth value of an array with more than one element is ambiguous")),
        }
    }

    fn as_index(number: PyNumber<'_>, vm: &VirtualMachine) -> PyResult {
        if !Self::number_downcast(number).array.dtype().is_integer() {
            return Err(vm.new_type_error("only an integer array can be used as an index"));
        }
        Ok(convert::to_number(Self::only_element(number, vm)?, vm))
    }
}

macro_rules! binary {
    ($op:ident) => {
        Binary { name: stringify!($op), run: ops::$op }
    };
}

impl AsNumber for PyArray {
    fn as_number() -> &'static PyNumberMethods {
        macro_rules! slot {
            ($form:ident, $op:ident) => {
                Some(|a, b, vm| elementwise::$form(binary!($op), a, b, vm))
            };
        }
        macro_rules! power_slot {
            ($form:ident) => {
                Some(|a, b, modulus, vm| match vm.is_none(modulus) {
                    true => elementwise::$form(binary!(power), a, b, vm),
                    false => Ok(vm.ctx.not_implemented()),
                })
            };
        }
        static METHODS: PyNumberMethods = PyNumberMethods {
            add: slot!(infix, add),
            subtract: slot!(infix, subtract),
            multiply: slot!(infix, multiply),
            true_divide: slot!(infix, divide),
            floor_divide: slot!(infix, floor_divide),
            remainder: slot!(infix, remainder),
            power: power_slot!(infix),
            and: slot!(infix, bitwise_and),
            or: slot!(infix, bitwise_or),
            xor: slot!(infix, bitwise_xor),
            matrix_multiply: slot!(infix, matmul),
            inplace_add: slot!(in_place, add),
            inplace_subtract: slot!(in_place, subtract),
            inplace_multiply: slot!(in_place, multiply),
            inplace_true_divide: slot!(in_place, divide),
            inplace_floor_divide: slot!(in_place, floor_divide),
            inplace_remainder: slot!(in_place, remainder),
            inplace_power: power_slot!(in_place),
            inplace_and: slot!(in_place, bitwise_and),
            inplace_or: slot!(in_place, bitwise_or),
            inplace_xor: slot!(in_place, bitwise_xor),
            inplace_matrix_multiply: slot!(in_place, matmul),
            negative: Some(|number, vm| PyArray::unary(number, ops::negative, vm)),
            positive: Some(|number, vm| PyArray::unary(number, ops::copy, vm)),
            absolute: Some(|number, vm| PyArray::unary(number, ops::abs, vm)),
            invert: Some(|number, vm| PyArray::unary(number, ops::invert, vm)),
            boolean: Some(PyArray::truth),
            float: Some(|number, vm| Ok(vm.new_pyobj(PyArray::only_element(number, vm)?.to_f64()))),
            int: Some(|number, vm| {
                let element = convert::to_number(PyArray::only_element(number, vm)?, vm);
                Ok(element.try_int(vm)?.into())
            }),
            index: Some(PyArray::as_index),
            ..PyNumberMethods::NOT_IMPLEMENTED
        };
        &METHODS
    }
}

impl AsMapping for PyArray {
    fn as_mapping() -> &'static PyMappingMethods {
        static METHODS: PyMappingMethods = PyMappingMethods {
            length: Some(|mapping, vm| {
                let first = PyArray::mapping_downcast(mapping).array.shape().first().copied();
                first.ok_or_else(|| vm.new_type_error("len() of a 0-d array"))
            }),
            subscript: Some(|mapping, key, vm| subscript::get(PyArray::mapping_downcast(mapping), key, vm)),
            ass_subscript: Some(|mapping, key, value, vm| match value {
                Some(mut value) => {
                    sparse::densify(&mut value, vm)?;
                    subscript::set(PyArray::mapping_downcast(mapping), key, &value, vm)
                }
                None => Err(vm.new_value_error("cannot delete array elements")),
            }),
        };
        &METHODS
    }
}

impl AsBuffer for PyArray {
    /// A read-only snapshot.
    fn as_buffer(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyBuffer> {
        let (bytes, dtype) = (this.tensor(vm)?.to_bytes().raise(vm)?, this.array.dtype());
        // An empty buffer is described as flat, which is all that RustPython accepts of one.
        let shape = if bytes.is_empty() {
            &[0]
        } else if this.array.shape().is_empty() {
            &[1]
        } else {
            this.array.shape()
        };
        let stride = |axis: usize| (dtype.size() * shape[axis + 1..].iter().product::<usize>()) as isize;
        let descriptor = BufferDescriptor {
            len: bytes.len(),
            readonly: true,
            itemsize: dtype.size(),
            format: ["?", "B", "b", "H", "h", "I", "i", "Q", "q", "e", "f", "d"][dtype as usize].into(),
            dim_desc: shape.iter().enumerate().map(|(axis, &size)| (size, stride(axis), 0)).collect(),
        };
        Ok(VecBuffer::from(bytes).into_ref(&vm.ctx).into_pybuffer_with_descriptor(descriptor))
    }
}

impl Comparable for PyArray {
    fn slot_richcompare(
        this: &PyObject,
        other: &PyObject,
        op: PyComparisonOp,
        vm: &VirtualMachine,
    ) -> PyResult<Either<PyObjectRef, PyComparisonValue>> {
        if let Some(answer) = scalars::compare(this, other, op, vm)? {
            return Ok(Either::A(answer));
        }
        let compare = match op {
            PyComparisonOp::Lt => binary!(less),
            PyComparisonOp::Le => binary!(less_equal),
            PyComparisonOp::Gt => binary!(greater),
            PyComparisonOp::Ge => binary!(greater_equal),
            PyComparisonOp::Eq => binary!(equal),
            PyComparisonOp::Ne => binary!(not_equal),
        };
        let result = elementwise::infix(compare, this, other, vm)?;
        Ok(if result.is(&vm.ctx.not_implemented) {
            Either::B(PyComparisonValue::NotImplemented)
        } else {
            Either::A(result)
        })
    }

    /// A comparison gives an array, which this cannot return, so `slot_richcompare` does the work.
    fn cmp(_: &Py<Self>, _: &PyObject, _: PyComparisonOp, _: &VirtualMachine) -> PyResult<PyComparisonValue> {
        Ok(PyComparisonValue::NotImplemented)
    }
}
