//! Calls any operator of the registry from Python, converting each argument by its declared kind.

use super::array::PyArray;
use super::convert::{self, Raise};
use super::dialect::Dialect;
use super::{elementwise, nested, sparse};
use gradbook_core::ops::{Argument, Kind, Operator, Output, Parameter};
use gradbook_core::{Array, DType, Device, Tensor};
use rustpython_vm::builtins::PyUtf8StrRef;
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::Callable;
use rustpython_vm::{Py, PyObject, PyObjectRef, PyResult, TryFromObject, VirtualMachine, pyclass};

#[pyclass(module = "_gradbook", name = "Operator")]
pub struct PyOperator(pub &'static Operator);

super::payload!(PyOperator);

#[pyclass(with(Callable), flags(DISALLOW_INSTANTIATION))]
impl PyOperator {
    #[pygetset]
    fn parameters(&self, vm: &VirtualMachine) -> Vec<PyObjectRef> {
        self.0
            .parameters
            .iter()
            .map(|parameter| vm.new_pyobj((parameter.name, format!("{:?}", parameter.kind))))
            .collect()
    }

    #[pygetset]
    fn doc(&self) -> &'static str {
        self.0.doc.trim()
    }
}

/// What a call takes from its first array: the result's dialect, and the dtype and device for plain numbers.
struct Setting {
    name: &'static str,
    dialect: Dialect,
    dtype: Option<DType>,
    device: Device,
}

impl Setting {
    fn tensor(&self, parameter: &Parameter, value: &PyObject, vm: &VirtualMachine) -> PyResult<Tensor> {
        if let Some(array) =
            value.downcast_ref::<PyArray>().filter(|array| array.scalar.is_none() || self.dialect == Dialect::Numpy)
        {
            return array.tensor_beside(self.device, vm);
        }
        let Some(number) = convert::number(value, vm)? else {
            let kind = value.class().name().to_string();
            return Err(vm.new_type_error(format!("{}: {} must be an array, not {kind}", self.name, parameter.name)));
        };
        let dtype = self
            .dtype
            .map_or(nested::natural_dtype(number), |dtype| self.dialect.promotion().with_number(dtype, number));
        Tensor::full(number, dtype, &[], self.device).raise(vm)
    }

    fn argument(&self, parameter: &Parameter, value: &PyObject, vm: &VirtualMachine) -> PyResult<Argument> {
        Ok(match parameter.kind {
            _ if parameter.optional && vm.is_none(value) => Argument::None,
            Kind::Tensor => Argument::Tensor(self.tensor(parameter, value, vm)?),
            Kind::Tensors => {
                Argument::Tensors(vm.extract_elements_with(value, |item| self.tensor(parameter, &item, vm))?)
            }
            Kind::Bool => Argument::Bool(value.to_owned().is_true(vm)?),
            Kind::Int => Argument::Int(convert::int(value, vm)?),
            Kind::Ints => Argument::Ints(convert::ints(value, vm)?),
            Kind::Float => Argument::Float(convert::scalar(value, vm)?.to_f64()),
            Kind::Scalar => Argument::Scalar(convert::scalar(value, vm)?),
            Kind::Text => Argument::Text(PyUtf8StrRef::try_from_object(vm, value.to_owned())?.as_str().to_owned()),
            Kind::DType => Argument::DType(convert::dtype(value, vm)?),
            Kind::Device => Argument::Device(convert::device(value, self.dialect, vm)?),
        })
    }
}

impl Callable for PyOperator {
    type Args = FuncArgs;

    fn call(this: &Py<Self>, mut args: FuncArgs, vm: &VirtualMachine) -> PyResult {
        let Operator { name, parameters, .. } = this.0;
        let mut keyword = |name| args.take_keyword(name).filter(|value| !vm.is_none(value));
        let (dialect, ctx, out) = (keyword("dialect"), keyword("ctx"), keyword("out"));
        if args.args.len() != parameters.len() || !args.kwargs.is_empty() {
            return Err(vm.new_type_error(format!("{name}: takes {} positional arguments", parameters.len())));
        }
        for (parameter, value) in parameters.iter().zip(&mut args.args) {
            if parameter.kind == Kind::Tensor {
                sparse::densify(value, vm)?;
            }
        }
        let pairs = || parameters.iter().zip(&args.args);
        let first = pairs().find_map(|(parameter, value)| match parameter.kind {
            Kind::Tensor => value.clone().downcast::<PyArray>().ok(),
            Kind::Tensors => convert::items(value)?.into_iter().find_map(|item| item.downcast::<PyArray>().ok()),
            _ => None,
        });
        let dialect = match (dialect, &first) {
            (Some(dialect), _) => Dialect::try_from_object(vm, dialect)?,
            (None, Some(first)) => first.dialect,
            (None, None) => return Err(vm.new_type_error(format!("{name}: needs an array"))),
        };
        let device = match (ctx, &first) {
            (Some(ctx), _) => convert::device(&ctx, dialect, vm)?,
            (None, Some(first)) if first.array.device() != Device::Host => first.array.device(),
            _ => dialect.default_device(),
        };
        // A condition says nothing of the dtype of the numbers that it chooses between.
        let mut choices = pairs().filter(|(parameter, _)| parameter.name != "condition");
        let dtype = match first.map(|first| first.array.dtype()) {
            Some(DType::Bool) => choices
                .find_map(|(_, value)| Some(value.downcast_ref::<PyArray>()?.array.dtype()))
                .or(Some(DType::Bool)),
            dtype => dtype,
        };
        let setting = Setting { name, dialect, dtype, device };
        let arguments =
            pairs().map(|(parameter, value)| setting.argument(parameter, value, vm)).collect::<PyResult<Vec<_>>>()?;
        match (this.0.call(&arguments).raise(vm)?, out) {
            (Output::One(result), None) => dialect.result(Array::new(result), vm),
            (Output::One(result), Some(out)) => {
                elementwise::write_result(PyArray::of(&out, vm)?, &result, vm).map(|()| out)
            }
            (Output::Several(results), None) => {
                let arrays = results.into_iter().map(|result| dialect.wrap(Array::new(result), vm));
                Ok(vm.ctx.new_tuple(arrays.collect::<PyResult<_>>()?).into())
            }
            (Output::Several(results), Some(out)) => {
                elementwise::write_results(&convert::items(&out).unwrap_or_default(), &results, vm).map(|()| out)
            }
        }
    }
}
