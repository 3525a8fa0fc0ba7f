//! `_gradbook.OnnxModel` and `_gradbook.OnnxWriter`.

use super::array::PyArray;
use super::convert::{self, Raise};
use super::dialect::Dialect;
use gradbook_core::{Array, Error, Scalar, Tensor, autograd};
use gradbook_onnx::{Metadata, Model, Port, Setting, Size, Writer};
use rustpython_vm::builtins::{PyBytesRef, PyDictRef, PyStr, PyType, PyUtf8StrRef};
use rustpython_vm::types::Constructor;
use rustpython_vm::{Py, PyObject, PyObjectRef, PyRef, PyResult, TryFromObject, VirtualMachine, pyclass};
use std::cell::RefCell;

fn list(items: impl IntoIterator<Item = PyObjectRef>, vm: &VirtualMachine) -> PyObjectRef {
    vm.ctx.new_list(items.into_iter().collect()).into()
}

fn texts<'a>(texts: impl IntoIterator<Item = &'a String>, vm: &VirtualMachine) -> PyObjectRef {
    list(texts.into_iter().map(|text| vm.new_pyobj(text.as_str())), vm)
}

fn borrowed(names: &[PyUtf8StrRef]) -> Vec<&str> {
    names.iter().map(|name| name.as_str()).collect()
}

fn described(metadata: &Metadata, vm: &VirtualMachine) -> PyObjectRef {
    let size = |size: &Size| match size {
        Size::Fixed(size) => vm.new_pyobj(*size),
        Size::Open(name) => vm.new_pyobj(name.as_str()),
    };
    let port = |Port { name, dtype, shape }: &Port| {
        let shape = shape.as_ref().map(|shape| list(shape.iter().map(size), vm));
        let code = dtype.map_or(0, gradbook_onnx::code_of_dtype);
        vm.new_pyobj((name.as_str(), shape, dtype.map(|dtype| dtype.name()), code))
    };
    let [inputs, outputs] = [&metadata.inputs, &metadata.outputs].map(|ports| list(ports.iter().map(port), vm));
    vm.new_pyobj((inputs, outputs, metadata.opset))
}

#[pyclass(module = "_gradbook", name = "OnnxModel")]
pub struct PyModel(Model);

super::payload!(PyModel);

impl Constructor for PyModel {
    type Args = (PyBytesRef, Option<PyObjectRef>);

    fn py_new(_class: &Py<PyType>, (file, read): Self::Args, vm: &VirtualMachine) -> PyResult<Self> {
        let Some(read) = read else { return Model::parse(file.as_bytes()).map(Self).raise(vm) };
        let mut failure = None;
        let model = Model::parse_with(file.as_bytes(), &mut |location| {
            let bytes = read.call((location,), vm).and_then(|bytes| PyBytesRef::try_from_object(vm, bytes));
            bytes.map(|bytes| bytes.as_bytes().to_vec()).map_err(|error| {
                failure = Some(error);
                Error::Value(format!("cannot read {location}"))
            })
        });
        failure.map_or_else(|| model.map(Self).raise(vm), Err)
    }
}

#[pyclass(with(Constructor))]
impl PyModel {
    #[pystaticmethod]
    fn describe_file(file: PyBytesRef, vm: &VirtualMachine) -> PyResult {
        Ok(described(&Metadata::parse(file.as_bytes()).raise(vm)?, vm))
    }

    #[pystaticmethod]
    fn operators(vm: &VirtualMachine) -> PyObjectRef {
        list(gradbook_onnx::operators().into_iter().map(|name| vm.new_pyobj(name)), vm)
    }

    #[pymethod]
    fn describe(&self, vm: &VirtualMachine) -> PyObjectRef {
        described(self.0.metadata(), vm)
    }

    #[pymethod]
    fn parameters(&self, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let entry = |parameter: &gradbook_onnx::Parameter| {
            let array = Dialect::Numpy.wrap(Array::new(parameter.value.clone()), vm)?;
            Ok(vm.new_pyobj((parameter.name.as_str(), array, parameter.is_trainable)))
        };
        self.0.parameters().iter().map(entry).collect()
    }

    #[pymethod]
    fn pieces(&self, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let entry = |piece: gradbook_onnx::Piece| {
            vm.new_pyobj((piece.name, piece.operator, texts(&piece.inputs, vm), texts(&piece.outputs, vm), piece.file))
        };
        Ok(self.0.pieces().raise(vm)?.into_iter().map(entry).collect())
    }

    #[pymethod]
    fn run(&self, arrays: Vec<PyRef<PyArray>>, vm: &VirtualMachine) -> PyResult {
        let inputs = PyArray::tensors(&arrays, vm)?;
        let device = inputs.first().map_or_else(|| Dialect::Np.default_device(), Tensor::device);
        let outcome = self.0.run_on(device, &inputs, &[], autograd::is_training()).raise(vm)?;
        let wrap = |tensor| Dialect::Np.wrap(Array::new(tensor), vm);
        let outputs = outcome.outputs.into_iter().map(wrap).collect::<PyResult<Vec<_>>>()?;
        let updates = outcome.updates.into_iter().map(|(name, tensor)| Ok(vm.new_pyobj((name, wrap(tensor)?))));
        Ok(vm.new_pyobj((outputs, updates.collect::<PyResult<Vec<_>>>()?)))
    }
}

#[pyclass(module = "_gradbook", name = "OnnxWriter")]
pub struct PyWriter(RefCell<Writer>);

super::payload!(PyWriter);

impl Constructor for PyWriter {
    type Args = (i64,);

    fn py_new(_class: &Py<PyType>, (opset,): Self::Args, _vm: &VirtualMachine) -> PyResult<Self> {
        Ok(Self(RefCell::new(Writer::new(opset))))
    }
}

fn text(object: &PyObject) -> Option<String> {
    Some(object.downcast_ref::<PyStr>()?.to_str()?.into())
}

fn setting(value: &PyObject, vm: &VirtualMachine) -> PyResult<Setting> {
    if let Some(array) = value.downcast_ref::<PyArray>() {
        return Ok(Setting::Tensor(array.tensor(vm)?));
    }
    let Some(items) = convert::items(value) else {
        return Ok(match (text(value), convert::number(value, vm)?) {
            (Some(text), _) => Setting::Text(text),
            (_, Some(Scalar::Float(number))) => Setting::Float(number as f32),
            _ => Setting::Int(convert::int(value, vm)?),
        });
    };
    if let Some(texts) = items.iter().map(|item| text(item)).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) {
        return Ok(Setting::Texts(texts));
    }
    let numbers = items.iter().map(|item| convert::scalar(item, vm)).collect::<PyResult<Vec<_>>>()?;
    Ok(match numbers.iter().any(|number| matches!(number, Scalar::Float(_))) {
        true => Setting::Floats(numbers.iter().map(|number| number.to_f64() as f32).collect()),
        false => Setting::Ints(numbers.iter().map(|number| number.to_i64()).collect()),
    })
}

fn port(name: &PyUtf8StrRef, dtype: &PyObject, shape: &PyObject, vm: &VirtualMachine) -> PyResult<Port> {
    let size = |size: PyObjectRef| match text(&size) {
        Some(name) => Ok(Size::Open(name)),
        None => usize::try_from_object(vm, size).map(Size::Fixed),
    };
    Ok(Port {
        name: name.as_str().into(),
        dtype: convert::optional(dtype, vm, convert::dtype)?,
        shape: convert::optional(shape, vm, |shape, vm| vm.extract_elements_with(shape, size))?,
    })
}

#[pyclass(with(Constructor))]
impl PyWriter {
    #[pystaticmethod]
    fn dtype_code(dtype: PyObjectRef, vm: &VirtualMachine) -> PyResult<i32> {
        convert::dtype(&dtype, vm).map(gradbook_onnx::code_of_dtype)
    }

    #[pymethod]
    fn input(&self, name: PyUtf8StrRef, dtype: PyObjectRef, shape: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        port(&name, &dtype, &shape, vm).map(|port| self.0.borrow_mut().input(&port))
    }

    #[pymethod]
    fn output(&self, name: PyUtf8StrRef, dtype: PyObjectRef, shape: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
        port(&name, &dtype, &shape, vm).map(|port| self.0.borrow_mut().output(&port))
    }

    #[pymethod]
    fn initializer(&self, name: PyUtf8StrRef, array: PyRef<PyArray>, vm: &VirtualMachine) -> PyResult<()> {
        self.0.borrow_mut().initializer(name.as_str(), &array.tensor(vm)?).raise(vm)
    }

    #[pymethod]
    fn node(
        &self,
        operator: PyUtf8StrRef,
        name: PyUtf8StrRef,
        inputs: Vec<PyUtf8StrRef>,
        outputs: Vec<PyUtf8StrRef>,
        attributes: PyDictRef,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let pairs: Vec<_> =
            attributes.into_iter().map(|(key, value)| (text(&key).unwrap_or_default(), value)).collect();
        let settings =
            pairs.iter().map(|(key, value)| Ok((&**key, setting(value, vm)?))).collect::<PyResult<Vec<_>>>()?;
        let (inputs, outputs) = (borrowed(&inputs), borrowed(&outputs));
        self.0.borrow_mut().node(operator.as_str(), name.as_str(), &inputs, &outputs, &settings).raise(vm)
    }

    #[pymethod]
    fn embed(
        &self,
        model: PyRef<PyModel>,
        name: PyUtf8StrRef,
        inputs: Vec<PyUtf8StrRef>,
        outputs: Vec<PyUtf8StrRef>,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        self.0.borrow_mut().embed(&model.0, name.as_str(), &borrowed(&inputs), &borrowed(&outputs)).raise(vm)
    }

    #[pymethod]
    fn finish(&self, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        self.0.replace(Writer::new(0)).finish().raise(vm)
    }
}
