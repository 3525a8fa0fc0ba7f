//! Files of arrays, to and from Python's objects.

use super::array::PyArray;
use super::convert::{self, Raise};
use super::dialect::Dialect;
use gradbook_core::data::mxnet::{self, Stored};
use gradbook_core::data::safetensors;
use gradbook_core::{Array, Tensor, shape};
use rustpython_vm::builtins::{PyDictRef, PyUtf8StrRef};
use rustpython_vm::function::ArgBytesLike;
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};

fn on_host(tensor: Tensor, vm: &VirtualMachine) -> PyResult {
    Dialect::Numpy.wrap(Array::new(tensor), vm)
}

pub fn parse_mxnet(data: &ArgBytesLike, vm: &VirtualMachine) -> PyResult {
    let (arrays, names) = data.with_ref(mxnet::parse).raise(vm)?;
    let entries = arrays.into_iter().map(|Stored { shape, parts, device }| {
        let shape = vm.ctx.new_tuple(shape.iter().map(|&size| vm.new_pyobj(size)).collect());
        let parts = parts.into_iter().map(|part| on_host(part, vm)).collect::<PyResult<Vec<_>>>()?;
        Ok(vm.new_pyobj((shape, parts, convert::code_of_device(device))))
    });
    let names: Vec<PyObjectRef> = names.into_iter().map(|name| vm.new_pyobj(name)).collect();
    Ok(vm.new_pyobj((entries.collect::<PyResult<Vec<_>>>()?, names)))
}

pub fn write_mxnet(
    entries: &[PyObjectRef],
    names: &[PyUtf8StrRef],
    numpy_shapes: bool,
    vm: &VirtualMachine,
) -> PyResult<Vec<u8>> {
    let stored = |entry: &PyObjectRef| {
        let items = convert::items(entry).unwrap_or_default();
        let [sizes, parts] = &items[..] else {
            return Err(vm.new_type_error("an entry is a shape and a list of arrays"));
        };
        let parts = vm.extract_elements_with(parts, |part| PyArray::of(&part, vm)?.tensor(vm))?;
        let device = parts.first().map_or(gradbook_core::Device::Host, Tensor::device);
        Ok(Stored { shape: shape::from_sizes("save", &convert::ints(sizes, vm)?).raise(vm)?, parts, device })
    };
    let names: Vec<String> = names.iter().map(|name| name.as_str().to_owned()).collect();
    mxnet::write(&entries.iter().map(stored).collect::<PyResult<Vec<_>>>()?, &names, numpy_shapes).raise(vm)
}

pub fn parse_safetensors(data: &ArgBytesLike, vm: &VirtualMachine) -> PyResult<PyDictRef> {
    let table = vm.ctx.new_dict();
    for (name, tensor) in data.with_ref(safetensors::parse).raise(vm)? {
        table.set_item(name.as_str(), on_host(tensor, vm)?, vm)?;
    }
    Ok(table)
}
