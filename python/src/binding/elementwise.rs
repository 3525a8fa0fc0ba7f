//! Element-wise operators under a dialect's promotion rules: behind both `a + b` and `np.add(a, b)`.

use super::array::PyArray;
use super::convert::{self, Raise};
use super::dialect::{self, Dialect};
use super::{nested, sparse};
use gradbook_core::ops::{self, Argument, Operator, Output};
use gradbook_core::{Array, DType, Device, Error, Result, Scalar, Tensor, bail, shape};
use rustpython_vm::builtins::{PyList, PyRange, PyTuple, PyType, PyUtf8StrRef};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::{Callable, Constructor};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine, pyclass};
use smallvec::SmallVec;

enum Given {
    Tensor(Tensor),
    Number(Scalar),
}

type Tensors = SmallVec<[Tensor; 2]>;

/// The operands as tensors of one dtype and device, and the dialect of the result. With `floats`, that dtype
/// is a float. `None` if an operand is of no kind that the dialect computes with.
fn promoted(
    name: &str,
    values: &[&PyObject],
    least: Dialect,
    floats: bool,
    vm: &VirtualMachine,
) -> PyResult<Option<(Dialect, Tensors)>> {
    let arrays = || values.iter().filter_map(|value| value.downcast_ref::<PyArray>());
    let dialect = arrays().map(|array| array.dialect).fold(least, Dialect::max);
    let device = arrays().map(|array| array.array.device()).find(|&device| device != Device::Host);
    let device = device.unwrap_or_else(|| dialect.default_device());
    let mut given = SmallVec::<[Given; 2]>::new();
    for &value in values {
        let is_sequence =
            || value.downcastable::<PyList>() || value.downcastable::<PyTuple>() || value.downcastable::<PyRange>();
        given.push(if let Some(number) = convert::number(value, vm)? {
            // In NumPy its own scalars keep their dtype, while MXNet takes them as plain numbers.
            match dialect::scalar_dtype(value).filter(|_| dialect == Dialect::Numpy) {
                Some(dtype) => Given::Tensor(Tensor::full(number, dtype, &[], device).raise(vm)?),
                None => Given::Number(number),
            }
        } else if let Some(array) = value.downcast_ref::<PyArray>() {
            Given::Tensor(array.tensor_beside(device, vm)?)
        } else if dialect != Dialect::Nd && is_sequence() {
            Given::Tensor(nested::tensor(value, None, dialect, device, vm)?)
        } else {
            return Ok(None);
        });
    }
    let mut dtype = common_dtype(&given, dialect, floats).raise(vm)?;
    // A comparison with a number that the dtype cannot hold still has an answer.
    if dtype.is_integer()
        && given.iter().any(|operand| matches!(operand, Given::Number(number) if !nested::fits(*number, dtype)))
        && (name.starts_with("less") || name.starts_with("greater") || name.ends_with("equal"))
    {
        dtype = DType::F64;
    }
    let tensors = given.into_iter().map(|operand| match operand {
        Given::Tensor(tensor) if tensor.dtype() == dtype => Ok(tensor),
        Given::Tensor(tensor) => tensor.cast(dtype).raise(vm),
        Given::Number(number) => {
            nested::check_fits(number, dtype, dialect, vm)?;
            Tensor::full(number, dtype, &[], device).raise(vm)
        }
    });
    let tensors: Tensors = tensors.collect::<PyResult<_>>()?;
    if dialect == Dialect::Numpy && dtype.is_integer() && name == "power" {
        let is_negative = tensors[1].lt(0.0).and_then(|negative| ops::any(&negative, None, false)?.item());
        if is_negative.raise(vm)? == Scalar::Bool(true) {
            return Err(vm.new_value_error("integers to negative integer powers are not allowed"));
        }
    }
    Ok(Some((dialect, tensors)))
}

/// As [`promoted`], for anything that [`nested::coerce`] takes, and as new arrays.
pub fn together(values: Vec<PyObjectRef>, floats: bool, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
    let coerced =
        |value: PyObjectRef| if convert::number(&value, vm)?.is_some() { Ok(value) } else { nested::coerce(value, vm) };
    let values = values.into_iter().map(coerced).collect::<PyResult<Vec<_>>>()?;
    let Some((dialect, tensors)) =
        promoted("", &values.iter().map(|value| &**value).collect::<Vec<_>>(), Dialect::Numpy, floats, vm)?
    else {
        return Err(vm.new_type_error("expected arrays or numbers"));
    };
    tensors.into_iter().map(|tensor| dialect.wrap_exactly(Array::new(tensor), vm)).collect()
}

fn common_dtype(given: &[Given], dialect: Dialect, floats: bool) -> Result<DType> {
    let rule = dialect.promotion();
    let mut of_arrays: Option<DType> = None;
    for operand in given {
        match (operand, of_arrays) {
            (Given::Tensor(tensor), Some(dtype)) if dialect == Dialect::Nd && dtype != tensor.dtype() => {
                bail!(Type, "dtypes {dtype} and {} differ; cast one of them with astype", tensor.dtype())
            }
            (Given::Tensor(tensor), old) => {
                of_arrays = Some(rule.of_arrays(old.unwrap_or(DType::Bool), tensor.dtype()))
            }
            (Given::Number(_), _) => {}
        }
    }
    let dtype = match of_arrays {
        Some(dtype) if dialect == Dialect::Nd => dtype,
        _ => given.iter().fold(of_arrays.unwrap_or(DType::Bool), |dtype, operand| match operand {
            Given::Number(number) => rule.with_number(dtype, *number),
            Given::Tensor(_) => dtype,
        }),
    };
    Ok(if floats && !dtype.is_float() { rule.default_float() } else { dtype })
}

/// `nd` gives a comparison the dtype of its operands.
fn in_dialect(result: Tensor, operand: DType, dialect: Dialect) -> Result<Tensor> {
    if dialect == Dialect::Nd && result.dtype() == DType::Bool { result.cast(operand) } else { Ok(result) }
}

#[derive(Clone, Copy)]
pub struct Binary {
    pub name: &'static str,
    pub run: fn(&Tensor, &Tensor) -> Result<Tensor>,
}

fn compute(op: Binary, a: &PyObject, b: &PyObject, vm: &VirtualMachine) -> PyResult<Option<(Dialect, Tensor)>> {
    let is_nd = |value: &PyObject| value.downcast_ref::<PyArray>().is_some_and(|array| array.dialect == Dialect::Nd);
    let is_count = |value: &PyObject| {
        value.downcast_ref::<PyArray>().is_some_and(|array| matches!(array.scalar, Some(Scalar::Int(_))))
    };
    let is_repeatable = |value: &PyObject| value.downcastable::<PyList>() || value.downcastable::<PyTuple>();
    // `[0] * count` repeats the list, also where the count is one of NumPy's integers.
    if (is_repeatable(a) && is_count(b) || is_count(a) && is_repeatable(b)) && op.name == "multiply" {
        return Ok(None);
    }
    let floats = op.name == "divide" && !is_nd(a) && !is_nd(b);
    let Some((dialect, operands)) = promoted(op.name, &[a, b], Dialect::Numpy, floats, vm)? else { return Ok(None) };
    let result =
        (op.run)(&operands[0], &operands[1]).and_then(|result| in_dialect(result, operands[0].dtype(), dialect));
    Ok(Some((dialect, result.raise(vm)?)))
}

/// `a op b`. Division turns integers into floats first, except in `nd`.
pub fn infix(op: Binary, a: &PyObject, b: &PyObject, vm: &VirtualMachine) -> PyResult {
    match compute(op, a, b, vm)? {
        Some((dialect, result)) => dialect.result(Array::new(result), vm),
        None => dialect::mixed_operation().map_or_else(
            || Ok(vm.ctx.not_implemented()),
            |mixed| mixed.call((op.name, a.to_owned(), b.to_owned()), vm),
        ),
    }
}

/// `a op= b`.
pub fn in_place(op: Binary, a: &PyObject, b: &PyObject, vm: &VirtualMachine) -> PyResult {
    if sparse::is_sparse(b, vm) {
        return vm.call_method(b, "_apply_to", (a.to_owned(), op.name));
    }
    let (Some(target), Some((_, result))) = (a.downcast_ref::<PyArray>(), compute(op, a, b, vm)?) else {
        return Ok(vm.ctx.not_implemented());
    };
    if target.scalar.is_some() {
        return infix(op, a, b, vm);
    }
    if target.dialect == Dialect::Nd && target.array.is_tracked() {
        return Err(Error::Autograd("an NDArray on the tape cannot be changed in place while recording".into()))
            .raise(vm);
    }
    write_result(target, &result, vm)?;
    Ok(a.to_owned())
}

/// Writes a result to the array given for it, which must have its shape and hold its kind of number.
pub fn write_result(target: &PyArray, result: &Tensor, vm: &VirtualMachine) -> PyResult<()> {
    let kind = |dtype: DType| u8::from(dtype != DType::Bool) + u8::from(dtype.is_float());
    let (from, to) = (result.dtype(), target.array.dtype());
    let (got, wanted) = (shape::Tuple(result.shape()), shape::Tuple(target.array.shape()));
    let outcome = if kind(from) > kind(to) {
        Err(Error::Type(format!("cannot write a {from} result to an array of {to}")))
    } else if got.0 != wanted.0 && !got.0.is_empty() {
        Err(Error::Value(format!("cannot write a result of shape {got} to an array of shape {wanted}")))
    } else {
        target.array.assign(result)
    };
    outcome.raise(vm)
}

pub fn write_results(targets: &[PyObjectRef], results: &[Tensor], vm: &VirtualMachine) -> PyResult<()> {
    if targets.len() != results.len() {
        return Err(vm.new_type_error(format!("out must hold {} arrays, not {}", results.len(), targets.len())));
    }
    targets.iter().zip(results).try_for_each(|(target, result)| write_result(PyArray::of(target, vm)?, result, vm))
}

#[pyclass(module = "_gradbook", name = "Elementwise")]
pub struct PyElementwise {
    operator: &'static Operator,
    dialect: Dialect,
    floats: bool,
}

super::payload!(PyElementwise);

#[pyclass(with(Constructor, Callable), flags(BASETYPE))]
impl PyElementwise {
    #[pygetset]
    fn __name__(&self) -> &'static str {
        self.operator.name
    }

    #[pygetset]
    fn nin(&self) -> usize {
        self.operator.parameters.len()
    }
}

impl Constructor for PyElementwise {
    type Args = (PyUtf8StrRef, Dialect, bool);

    fn py_new(_class: &Py<PyType>, (name, dialect, floats): Self::Args, vm: &VirtualMachine) -> PyResult<Self> {
        let operator =
            ops::find(name.as_str()).ok_or_else(|| vm.new_value_error(format!("there is no operator {name}")))?;
        Ok(Self { operator, dialect, floats })
    }
}

impl Callable for PyElementwise {
    type Args = FuncArgs;

    fn call(this: &Py<Self>, args: FuncArgs, vm: &VirtualMachine) -> PyResult {
        let (name, arity) = (this.operator.name, this.operator.parameters.len());
        // A subclass deals with options, and with operands of other kinds.
        let general = |args: FuncArgs| this.as_object().get_attr("_general", vm)?.call(args, vm);
        if args.args.len() != arity || args.kwargs.keys().any(|keyword| keyword != "out") {
            return general(args);
        }
        let out = args.kwargs.get("out").filter(|out| !vm.is_none(out)).cloned();
        let values: SmallVec<[&PyObject; 2]> = args.args.iter().map(|value| &**value).collect();
        // For Python numbers, MXNet's functions give a Python number, with all its precision.
        let of_numbers = this.dialect != Dialect::Numpy
            && values.iter().all(|value| matches!(convert::number(value, vm), Ok(Some(_))));
        let least = if of_numbers { Dialect::Numpy } else { this.dialect };
        let Some((dialect, operands)) = promoted(name, &values, least, this.floats, vm)? else {
            return general(args.clone());
        };
        let dtype = operands.first().map_or(DType::Bool, Tensor::dtype);
        let arguments: SmallVec<[Argument; 2]> = operands.into_iter().map(Argument::Tensor).collect();
        let Output::One(result) = this.operator.call(&arguments).raise(vm)? else {
            return Err(vm.new_type_error(format!("{name} is not an element-wise operator")));
        };
        let result = in_dialect(result, dtype, dialect).raise(vm)?;
        match out {
            Some(out) => write_result(PyArray::of(&out, vm)?, &result, vm).map(|()| out),
            None if of_numbers => Ok(convert::to_number(result.item().raise(vm)?, vm)),
            None => dialect.result(Array::new(result), vm),
        }
    }
}
