//! Converts between JSON and Python's plain values, so that a query needs no `json` module.

use rustpython_vm::builtins::{PyDict, PyFloat, PyInt, PyStr};
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};
use serde_json::Value;

pub fn to_python(value: &Value, vm: &VirtualMachine) -> PyResult {
    Ok(match value {
        Value::Null => vm.ctx.none(),
        Value::Bool(flag) => vm.new_pyobj(*flag),
        Value::Number(number) => number.as_i64().map_or_else(|| vm.new_pyobj(number.as_f64()), |int| vm.new_pyobj(int)),
        Value::String(text) => vm.new_pyobj(text.as_str()),
        Value::Array(items) => {
            vm.ctx.new_list(items.iter().map(|item| to_python(item, vm)).collect::<PyResult<_>>()?).into()
        }
        Value::Object(fields) => {
            let dict = vm.ctx.new_dict();
            for (key, field) in fields {
                dict.set_item(key.as_str(), to_python(field, vm)?, vm)?;
            }
            dict.into()
        }
    })
}

/// A float that is not finite becomes null.
pub fn from_python(object: &PyObject, vm: &VirtualMachine) -> PyResult<Value> {
    if vm.is_none(object) {
        Ok(Value::Null)
    } else if object.class().is(vm.ctx.types.bool_type) {
        Ok(object.is(&vm.ctx.true_value).into())
    } else if let Some(int) = object.downcast_ref::<PyInt>() {
        Ok(int.try_to_primitive::<i64>(vm)?.into())
    } else if let Some(float) = object.downcast_ref::<PyFloat>() {
        Ok(float.to_f64().into())
    } else if let Some(text) = object.downcast_ref::<PyStr>() {
        Ok(text.to_string_lossy().into())
    } else if let Some(dict) = object.downcast_ref::<PyDict>() {
        let entry = |(key, field): (PyObjectRef, PyObjectRef)| {
            Ok((key.str(vm)?.to_string_lossy().into_owned(), from_python(&field, vm)?))
        };
        dict.into_iter().map(entry).collect::<PyResult<_>>().map(Value::Object)
    } else {
        vm.extract_elements_with(object, |item| from_python(&item, vm)).map(Value::Array)
    }
}
