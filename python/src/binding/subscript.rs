//! `a[key]` and `a[key] = value`.

use super::array::PyArray;
use super::convert::{self, Raise};
use super::dialect::{self, Dialect};
use super::nested;
use gradbook_core::array::Index;
use gradbook_core::{Array, Device, Scalar, Tensor};
use rustpython_vm::builtins::{PyInt, PySlice, PyTuple};
use rustpython_vm::{AsObject, PyObject, PyResult, VirtualMachine};
use smallvec::{SmallVec, smallvec};

/// Bounds beyond 64 bits saturate, as they do for a list.
fn bound(object: &PyObject, vm: &VirtualMachine) -> PyResult<i64> {
    Ok(match convert::scalar(object.try_index(vm)?.as_object(), vm)? {
        Scalar::Unsigned(_) => i64::MAX,
        number => number.to_i64(),
    })
}

fn index(item: &PyObject, dialect: Dialect, vm: &VirtualMachine) -> PyResult<Index> {
    if let Some(slice) = item.downcast_ref::<PySlice>() {
        let part = |part: Option<&PyObject>| part.map_or(Ok(None), |part| convert::optional(part, vm, bound));
        let (start, stop, step) =
            (part(slice.start.as_deref())?, part(Some(&slice.stop))?, part(slice.step.as_deref())?);
        return Ok(Index::Range { start, stop, step: step.unwrap_or(1) });
    }
    let invalid =
        || vm.new_index_error("only integers, slices, ..., None, and arrays of integers or bool are valid indices");
    let positions = match (convert::number(item, vm)?, item.downcast_ref::<PyArray>()) {
        (Some(Scalar::Int(at)), _) => return Ok(Index::At(at)),
        (Some(Scalar::Unsigned(_)), _) => return Ok(Index::At(i64::MAX)),
        (Some(Scalar::Float(_)), _) => return Err(invalid()),
        (None, Some(array)) => array.tensor(vm)?,
        _ if vm.is_none(item) => return Ok(Index::NewAxis),
        _ if item.is(&vm.ctx.ellipsis) => return Ok(Index::Ellipsis),
        (None, None) if item.number().is_index() => return Ok(Index::At(bound(item, vm)?)),
        _ => nested::tensor(item, None, Dialect::Numpy, Device::Host, vm)?,
    };
    // MXNet takes floats as indices, since that is what its arrays hold by default.
    if dialect == Dialect::Numpy && positions.dtype().is_float() && !positions.is_empty() {
        return Err(invalid());
    }
    Ok(Index::Array(positions))
}

fn indices(key: &PyObject, dialect: Dialect, vm: &VirtualMachine) -> PyResult<SmallVec<[Index; 2]>> {
    match key.downcast_ref::<PyTuple>() {
        Some(items) => items.iter().map(|item| index(item, dialect, vm)).collect(),
        None => [index(key, dialect, vm)].into_iter().collect(),
    }
}

/// The key, if it is plain integers alone.
fn integers(key: &PyObject, vm: &VirtualMachine) -> Option<SmallVec<[i64; 4]>> {
    let integer = |item: &PyObject| i64::try_from(item.downcast_ref_if_exact::<PyInt>(vm)?.as_bigint()).ok();
    match key.downcast_ref::<PyTuple>() {
        Some(items) => items.iter().map(|item| integer(item)).collect(),
        None => Some(smallvec![integer(key)?]),
    }
}

pub fn get(this: &PyArray, key: &PyObject, vm: &VirtualMachine) -> PyResult {
    if this.dialect == Dialect::Numpy
        && let Some(element) = integers(key, vm).and_then(|key| this.array.peek(&key))
    {
        return dialect::numpy_scalar(element, this.array.dtype(), vm);
    }
    let indices = indices(key, this.dialect, vm)?;
    let part = this.array.get(&indices).raise(vm)?;
    if indices.iter().any(|index| matches!(index, Index::Ellipsis)) && this.dialect == Dialect::Numpy {
        return this.dialect.wrap(part, vm);
    }
    // MXNet aliases only what is contiguous.
    let aliases = this.dialect == Dialect::Numpy || part.is_contiguous();
    this.dialect.result(if aliases { part } else { Array::new(part.tensor().raise(vm)?) }, vm)
}

pub fn set(this: &PyArray, key: &PyObject, value: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
    let (dtype, device) = (this.array.dtype(), this.array.device());
    let poke = |number| integers(key, vm).is_some_and(|key| this.array.poke(&key, number));
    let source = match (value.downcast_ref::<PyArray>(), convert::number(value, vm)?) {
        (Some(array), Some(number)) if array.array.dtype() == dtype && poke(number) => return Ok(()),
        (Some(array), _) => array.tensor(vm)?,
        (None, Some(number)) => {
            nested::check_fits(number, dtype, this.dialect, vm)?;
            if poke(number) {
                return Ok(());
            }
            Tensor::full(number, dtype, &[], device).raise(vm)?
        }
        (None, None) => nested::tensor(value, Some(dtype), this.dialect, device, vm)?,
    };
    this.array.set(&indices(key, this.dialect, vm)?, &source).raise(vm)
}
