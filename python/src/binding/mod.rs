//! `_gradbook`: the core's arrays and operators as Python objects. faces/_gradbook.pyi documents it.

mod adapter;
mod array;
mod convert;
pub(crate) mod data_files;
mod dialect;
mod elementwise;
mod files;
mod gradients;
mod nested;
mod onnx;
mod operator;
mod protocols;
mod scalars;
mod sparse;
mod stream;
mod subscript;
pub(crate) mod tables;

pub(crate) use _gradbook::module_def;

/// Makes a `#[pyclass]` struct the contents of a Python object.
macro_rules! payload {
    ($name:ident) => {
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(stringify!($name))
            }
        }

        impl rustpython_vm::PyPayload for $name {
            fn class(_ctx: &rustpython_vm::Context) -> &'static rustpython_vm::Py<rustpython_vm::builtins::PyType> {
                <Self as rustpython_vm::class::StaticType>::static_type()
            }
        }
    };
}
use payload;

#[rustpython_vm::pymodule]
mod _gradbook {
    use super::array::PyArray;
    use super::convert::{self, Raise};
    use super::dialect::{self, Dialect};
    use super::{adapter, elementwise, files, nested, operator, stream};
    use gradbook_core::autograd::{self, Options};
    use gradbook_core::{Array, Scalar, Tensor, data, ops, print, random, runtime, shape, stats};
    use rustpython_vm::builtins::{PyDictRef, PyTypeRef, PyUtf8StrRef};
    use rustpython_vm::class::PyClassImpl;
    use rustpython_vm::function::{ArgBytesLike, FuncArgs, PosArgs};
    use rustpython_vm::{PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

    #[pyattr(name = "Array")]
    fn array_class(_vm: &VirtualMachine) -> PyTypeRef {
        PyArray::make_static_type()
    }

    #[pyattr(name = "Operator")]
    fn operator_class(_vm: &VirtualMachine) -> PyTypeRef {
        operator::PyOperator::make_static_type()
    }

    #[pyattr(name = "Elementwise")]
    fn elementwise_class(_vm: &VirtualMachine) -> PyTypeRef {
        elementwise::PyElementwise::make_static_type()
    }

    #[pyattr(name = "Adapter")]
    fn adapter_class(_vm: &VirtualMachine) -> PyTypeRef {
        adapter::PyAdapter::make_static_type()
    }

    #[pyattr(name = "OnnxModel")]
    fn onnx_model_class(_vm: &VirtualMachine) -> PyTypeRef {
        super::onnx::PyModel::make_static_type()
    }

    #[pyattr(name = "OnnxWriter")]
    fn onnx_writer_class(_vm: &VirtualMachine) -> PyTypeRef {
        super::onnx::PyWriter::make_static_type()
    }

    #[pyattr(name = "Stream")]
    fn stream_class(_vm: &VirtualMachine) -> PyTypeRef {
        stream::PyStream::make_static_type()
    }

    #[pyfunction]
    fn operators(vm: &VirtualMachine) -> PyResult<PyDictRef> {
        let table = vm.ctx.new_dict();
        for definition in ops::all() {
            table.set_item(definition.name, operator::PyOperator(definition).into_pyobject(vm), vm)?;
        }
        Ok(table)
    }

    #[pyfunction]
    fn register_basics(
        errors: Vec<PyTypeRef>,
        scalar_types: Vec<PyTypeRef>,
        dtype_name: PyObjectRef,
        mixed_operation: PyObjectRef,
    ) {
        dialect::register_basics(errors, scalar_types, dtype_name, mixed_operation);
    }

    #[pyfunction]
    fn register_dialect(dialect: Dialect, class: PyTypeRef, dtypes: Vec<PyObjectRef>) {
        dialect.register(class, dtypes);
    }

    #[pyfunction]
    fn set_default_device(code: i64) {
        dialect::set_default_device(convert::device_of_code(code));
    }

    #[pyfunction]
    fn from_nested(
        dialect: Dialect,
        data: PyObjectRef,
        dtype: PyObjectRef,
        ctx: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult {
        let dtype = convert::optional(&dtype, vm, convert::dtype)?;
        let tensor = nested::tensor(&data, dtype, dialect, convert::device(&ctx, dialect, vm)?, vm)?;
        dialect.wrap(Array::new(tensor), vm)
    }

    #[pyfunction]
    fn from_bytes(
        dialect: Dialect,
        data: ArgBytesLike,
        dtype: PyObjectRef,
        sizes: PyObjectRef,
        ctx: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult {
        let (dtype, device) = (convert::dtype(&dtype, vm)?, convert::device(&ctx, dialect, vm)?);
        let shape = shape::from_sizes("frombuffer", &convert::ints(&sizes, vm)?).raise(vm)?;
        let tensor = data.with_ref(|bytes| Tensor::from_bytes(bytes, dtype, &shape, device)).raise(vm)?;
        dialect.wrap_exactly(Array::new(tensor), vm)
    }

    #[pyfunction]
    fn gunzip(data: ArgBytesLike, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        data.with_ref(data::idx::decompress).raise(vm)
    }

    #[pyfunction]
    fn from_idx(data: ArgBytesLike, vm: &VirtualMachine) -> PyResult {
        let tensor = data.with_ref(|file| {
            let (shape, elements) = data::idx::parse(file)?;
            Tensor::from_slice(elements, &shape, gradbook_core::Device::Host)
        });
        Dialect::Numpy.wrap(Array::new(tensor.raise(vm)?), vm)
    }

    #[pyfunction]
    fn coerce(value: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        nested::coerce(value, vm)
    }

    #[pyfunction]
    fn together(mut args: FuncArgs, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let floats = args.take_keyword("floats").map_or(Ok(false), |floats| floats.is_true(vm))?;
        elementwise::together(args.bind::<PosArgs>(vm)?.into_vec(), floats, vm)
    }

    #[pyfunction]
    fn format_float(value: f64, dtype: PyObjectRef, vm: &VirtualMachine) -> PyResult<String> {
        Ok(print::shortest(value, convert::dtype(&dtype, vm)?))
    }

    #[pyfunction]
    fn is_recording() -> bool {
        autograd::is_recording()
    }

    #[pyfunction]
    fn is_training() -> bool {
        autograd::is_training()
    }

    #[pyfunction]
    fn set_recording(on: bool, vm: &VirtualMachine) -> PyResult<bool> {
        autograd::set_recording(on).raise(vm)
    }

    #[pyfunction]
    fn set_training(on: bool) -> bool {
        autograd::set_training(on)
    }

    #[pyfunction]
    fn backward(
        heads: Vec<PyRef<PyArray>>,
        grads: Vec<Option<PyRef<PyArray>>>,
        retain_graph: bool,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let options = Options { retain_graph, create_graph: false, reread_variables: true };
        autograd::backward(&super::gradients::heads(&heads, &grads, vm)?, options).raise(vm)
    }

    #[pyfunction]
    fn gradients(
        heads: Vec<PyRef<PyArray>>,
        grads: Vec<Option<PyRef<PyArray>>>,
        targets: Vec<PyRef<PyArray>>,
        retain_graph: bool,
        create_graph: bool,
        vm: &VirtualMachine,
    ) -> PyResult<Vec<PyObjectRef>> {
        let options = Options { retain_graph, create_graph, reread_variables: true };
        let (heads, tensors) = (super::gradients::heads(&heads, &grads, vm)?, PyArray::tensors(&targets, vm)?);
        PyArray::wrap_like(autograd::gradients(&heads, &tensors, options).raise(vm)?, &targets, vm)
    }

    #[pyfunction]
    fn reached_gradients(
        heads: Vec<PyRef<PyArray>>,
        grads: Vec<Option<PyRef<PyArray>>>,
        targets: Vec<PyRef<PyArray>>,
        retain_graph: bool,
        create_graph: bool,
        vm: &VirtualMachine,
    ) -> PyResult<Vec<PyObjectRef>> {
        let options = Options { retain_graph, create_graph, reread_variables: false };
        let (heads, tensors) = (super::gradients::heads(&heads, &grads, vm)?, PyArray::tensors(&targets, vm)?);
        let found = autograd::reached_gradients(&heads, &tensors, options).raise(vm)?;
        let wrap = |(grad, target): (Option<Tensor>, &PyRef<PyArray>)| match grad {
            Some(grad) => target.dialect.wrap_exactly(Array::new(grad), vm),
            None => Ok(vm.ctx.none()),
        };
        found.into_iter().zip(&targets).map(wrap).collect()
    }

    #[pyfunction]
    fn custom(
        inputs: Vec<PyRef<PyArray>>,
        outputs: Vec<PyRef<PyArray>>,
        backward: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult<Vec<PyObjectRef>> {
        super::gradients::custom(&inputs, &outputs, backward, vm)
    }

    #[pyfunction]
    fn scalar(value: PyObjectRef, dtype: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        let (value, dtype) = (convert::scalar(&value, vm)?, convert::dtype(&dtype, vm)?);
        nested::check_fits(value, dtype, Dialect::Numpy, vm)?;
        dialect::numpy_scalar(Scalar::from_bits(value.to_bits(dtype), dtype), dtype, vm)
    }

    #[pyfunction]
    fn parse_mxnet(data: ArgBytesLike, vm: &VirtualMachine) -> PyResult {
        files::parse_mxnet(&data, vm)
    }

    #[pyfunction]
    fn write_mxnet(
        arrays: Vec<PyObjectRef>,
        names: Vec<PyUtf8StrRef>,
        numpy_shapes: bool,
        vm: &VirtualMachine,
    ) -> PyResult<Vec<u8>> {
        files::write_mxnet(&arrays, &names, numpy_shapes, vm)
    }

    #[pyfunction]
    fn parse_safetensors(data: ArgBytesLike, vm: &VirtualMachine) -> PyResult<PyDictRef> {
        files::parse_safetensors(&data, vm)
    }

    #[pyfunction]
    fn write_safetensors(
        names: Vec<PyUtf8StrRef>,
        arrays: Vec<PyRef<PyArray>>,
        vm: &VirtualMachine,
    ) -> PyResult<Vec<u8>> {
        let named: Vec<_> =
            names.iter().map(|name| name.as_str().to_owned()).zip(PyArray::tensors(&arrays, vm)?).collect();
        data::safetensors::write(&named).raise(vm)
    }

    #[pyfunction]
    fn seed(value: u64) {
        random::seed(value);
    }

    #[pyfunction]
    fn wait_all(vm: &VirtualMachine) -> PyResult<()> {
        runtime::wait_all().raise(vm)
    }

    #[pyfunction]
    fn gpu_count() -> usize {
        runtime::gpu_count()
    }

    #[pyfunction]
    fn status(vm: &VirtualMachine) -> PyResult<(&'static str, String, Option<String>)> {
        let status = runtime::status().raise(vm)?;
        Ok((status.backend, status.description, status.note))
    }

    #[pyfunction]
    fn time_kernels(on: bool) {
        let clock: gradbook_core::timing::Clock = || crate::session::Session::current().host.monotonic();
        gradbook_core::timing::set_clock(on.then_some(clock));
    }

    #[pyfunction]
    fn take_kernel_times(vm: &VirtualMachine) -> Vec<rustpython_vm::PyObjectRef> {
        let times = gradbook_core::timing::take().into_iter();
        times.map(|timed| vm.new_pyobj((timed.name, timed.duration.as_secs_f64()))).collect()
    }

    #[pyfunction]
    fn stats(vm: &VirtualMachine) -> PyResult<PyDictRef> {
        let (counters, table) = (stats::snapshot(), vm.ctx.new_dict());
        for (name, count) in [
            ("flushes", counters.flushes),
            ("plans_compiled", counters.plans_compiled),
            ("kernels_compiled", counters.kernels_compiled),
            ("kernels_run", counters.kernels_run),
            ("dispatches", counters.dispatches),
            ("submissions", counters.submissions),
            ("read_backs", counters.read_backs),
            ("buffers_allocated", counters.buffers_allocated),
            ("bytes_in_use", counters.bytes_in_use),
            ("bytes_pooled", counters.bytes_pooled),
        ] {
            table.set_item(name, vm.new_pyobj(count), vm)?;
        }
        Ok(table)
    }
}
