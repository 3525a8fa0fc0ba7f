//! `_gradbook_tables`: the pandas face's work on every row. faces/_gradbook_tables.pyi documents it.

mod fields;
mod grouping;
mod layout;
mod reading;
mod writing;

pub(crate) use _gradbook_tables::module_def;

use super::array::PyArray;
use super::convert::{self, Raise};
use super::dialect::Dialect;
use gradbook_core::{Array, Device, Element, Scalar, Tensor};
use rustpython_vm::builtins::{PyList, PyStr};
use rustpython_vm::{PyObject, PyObjectRef, PyResult, TryFromObject, VirtualMachine};
use serde::de::DeserializeOwned;

enum Column {
    Numbers(Tensor),
    Objects(Vec<PyObjectRef>),
}

impl TryFromObject for Column {
    fn try_from_object(vm: &VirtualMachine, object: PyObjectRef) -> PyResult<Self> {
        Ok(match object.downcast_ref::<PyList>() {
            Some(list) => Self::Objects(list.borrow_vec().to_vec()),
            None => Self::Numbers(PyArray::of(&object, vm)?.tensor(vm)?),
        })
    }
}

/// An argument that is given as plain Python values.
struct Options<T>(T);

impl<T: DeserializeOwned> TryFromObject for Options<T> {
    fn try_from_object(vm: &VirtualMachine, object: PyObjectRef) -> PyResult<Self> {
        let options = serde_json::from_value(crate::json::from_python(&object, vm)?);
        options.map(Self).map_err(|error| vm.new_value_error(error.to_string()))
    }
}

fn array<T: Element>(elements: &[T], vm: &VirtualMachine) -> PyResult {
    Dialect::Numpy.wrap(Array::new(Tensor::from_slice(elements, &[elements.len()], Device::Host).raise(vm)?), vm)
}

fn truths(flags: impl Iterator<Item = bool>, vm: &VirtualMachine) -> PyResult {
    let bytes: Vec<u8> = flags.map(u8::from).collect();
    let tensor = Tensor::from_bytes(&bytes, gradbook_core::DType::Bool, &[bytes.len()], Device::Host);
    Dialect::Numpy.wrap(Array::new(tensor.raise(vm)?), vm)
}

fn elements<T: Element>(array: &PyObject, vm: &VirtualMachine) -> PyResult<Vec<T>> {
    PyArray::of(array, vm)?.tensor(vm)?.to_vec().raise(vm)
}

fn is_missing(object: &PyObject, vm: &VirtualMachine) -> bool {
    let is_nan = || matches!(convert::number(object, vm), Ok(Some(Scalar::Float(value))) if value.is_nan());
    object.downcast_ref_if_exact::<PyStr>(vm).is_none() && (vm.is_none(object) || is_nan())
}

#[rustpython_vm::pymodule]
mod _gradbook_tables {
    use super::{Column, Options, grouping, layout, reading, writing};
    use rustpython_vm::builtins::{PyListRef, PyUtf8StrRef};
    use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

    #[pyfunction]
    fn tidy(
        text: PyUtf8StrRef,
        syntax: Options<layout::Syntax>,
        clutter: Options<layout::Clutter>,
        vm: &VirtualMachine,
    ) -> PyResult<String> {
        layout::tidy(text.as_str(), &syntax.0, &clutter.0).map_err(|message| vm.new_value_error(message))
    }

    #[pyfunction]
    fn first_rows(text: PyUtf8StrRef, syntax: Options<layout::Syntax>, count: usize, vm: &VirtualMachine) -> PyResult {
        reading::first_rows(text.as_str(), &syntax.0, count, vm)
    }

    #[pyfunction]
    fn read_columns(
        text: PyUtf8StrRef,
        syntax: Options<layout::Syntax>,
        request: Options<reading::Request>,
        vm: &VirtualMachine,
    ) -> PyResult {
        reading::columns(text.as_str(), &syntax.0, &request.0, vm)
    }

    #[pyfunction]
    fn write_rows(columns: Vec<Column>, style: Options<writing::Style>, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        writing::rows(&columns, &style.0, vm)
    }

    #[pyfunction]
    fn factorize(column: Column, vm: &VirtualMachine) -> PyResult<(PyObjectRef, PyObjectRef)> {
        let groups = grouping::factorize(&column, vm)?;
        Ok((super::array(&groups.codes, vm)?, super::array(&groups.firsts, vm)?))
    }

    #[pyfunction]
    fn least_of_groups(values: PyObjectRef, codes: PyObjectRef, count: usize, vm: &VirtualMachine) -> PyResult {
        let (values, codes) = (super::elements(&values, vm)?, super::elements(&codes, vm)?);
        super::array(&grouping::least(&values, &codes, count), vm)
    }

    #[pyfunction]
    fn gather(items: PyListRef, positions: PyObjectRef, fill: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyListRef> {
        let positions = super::elements::<i64>(&positions, vm)?;
        let items = items.borrow_vec();
        let item = |&position: &i64| usize::try_from(position).map_or(Some(&fill), |at| items.get(at)).cloned();
        let gathered = positions.iter().map(item).collect::<Option<_>>();
        Ok(vm.ctx.new_list(gathered.ok_or_else(|| vm.new_index_error("a position is out of bounds"))?))
    }

    #[pyfunction]
    fn missing(items: PyListRef, vm: &VirtualMachine) -> PyResult {
        let items = items.borrow_vec().to_vec();
        super::truths(items.iter().map(|item| super::is_missing(item, vm)), vm)
    }
}
