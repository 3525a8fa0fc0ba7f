//! `_gradbook_data`: the files that data sets come in. faces/_gradbook_data.pyi documents it.

pub(crate) use _gradbook_data::module_def;

use super::convert::{self, Raise};
use super::dialect::Dialect;
use gradbook_core::Array;
use gradbook_core::data::decoding::Decoding;
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine, pyclass};

#[pyclass(module = "_gradbook_data", name = "Decoding")]
struct PyDecoding(Decoding);

super::payload!(PyDecoding);

#[pyclass]
impl PyDecoding {
    #[pymethod]
    fn picture(&self, index: usize, dialect: Dialect, ctx: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        let picture = self.0.picture(index, convert::device(&ctx, dialect, vm)?).raise(vm)?;
        dialect.wrap(Array::new(picture), vm)
    }
}

#[rustpython_vm::pymodule]
mod _gradbook_data {
    use super::{Decoding, Dialect, PyDecoding, Raise};
    use gradbook_core::data::{image, text};
    use gradbook_core::{Array, Device, Element, Tensor};
    use rustpython_vm::builtins::{PyTypeRef, PyUtf8StrRef};
    use rustpython_vm::class::PyClassImpl;
    use rustpython_vm::function::ArgBytesLike;
    use rustpython_vm::{PyObjectRef, PyPayload, PyResult, VirtualMachine};

    fn vector<T: Element>(elements: &[T], vm: &VirtualMachine) -> PyResult {
        let tensor = Tensor::from_slice(elements, &[elements.len()], Device::Host).raise(vm)?;
        Dialect::Numpy.wrap(Array::new(tensor), vm)
    }

    #[pyfunction]
    fn parse_csv(lines: PyUtf8StrRef, width: usize, is_whole: bool, vm: &VirtualMachine) -> PyResult {
        if is_whole {
            return vector(&text::csv::<i64>(lines.as_str(), width, "a whole number").raise(vm)?, vm);
        }
        vector(&text::csv::<f64>(lines.as_str(), width, "a number").raise(vm)?, vm)
    }

    #[pyfunction]
    fn parse_libsvm(lines: PyUtf8StrRef, width: i64, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let text::SparseRows { labels, rows, columns, values } = text::libsvm(lines.as_str(), width).raise(vm)?;
        Ok(vec![vector(&labels, vm)?, vector(&rows, vm)?, vector(&columns, vm)?, vector(&values, vm)?])
    }

    #[pyfunction]
    fn parse_vectors(
        lines: PyUtf8StrRef,
        delimiter: PyUtf8StrRef,
        first_line: usize,
        width: Option<usize>,
        vm: &VirtualMachine,
    ) -> PyResult {
        let (tokens, numbers) = text::vectors(lines.as_str(), delimiter.as_str(), first_line, width).raise(vm)?;
        let tokens: Vec<PyObjectRef> = tokens.into_iter().map(|token| vm.new_pyobj(token)).collect();
        Ok(vm.new_pyobj((tokens, vector(&numbers, vm)?)))
    }

    #[pyfunction]
    fn encode_jpeg(levels: ArgBytesLike, shape: Vec<usize>, quality: u8, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        levels.with_ref(|levels| image::encode_jpeg(levels, &shape, quality)).raise(vm)
    }

    #[pyattr(name = "Decoding")]
    fn decoding_class(_vm: &VirtualMachine) -> PyTypeRef {
        PyDecoding::make_static_type()
    }

    #[pyfunction]
    fn start_decoding(files: Vec<ArgBytesLike>, channels: Option<usize>, vm: &VirtualMachine) -> PyObjectRef {
        let files = files.iter().map(|file| file.with_ref(<[u8]>::to_vec)).collect();
        PyDecoding(Decoding::start(files, channels)).into_pyobject(vm)
    }
}
