//! `_gradbook.Stream`: random draws made one after another on the host.

use super::array::PyArray;
use super::convert::{self, Raise};
use super::dialect::Dialect;
use gradbook_core::random::{Bits, Stream};
use gradbook_core::{Array, Result, Tensor, shape};
use rustpython_vm::builtins::{PyType, PyUtf8StrRef};
use rustpython_vm::types::Constructor;
use rustpython_vm::{Py, PyObjectRef, PyRef, PyResult, VirtualMachine, pyclass};
use std::cell::RefCell;

#[pyclass(module = "_gradbook", name = "Stream")]
pub struct PyStream(RefCell<Stream>);

super::payload!(PyStream);

impl Constructor for PyStream {
    type Args = (PyUtf8StrRef, Vec<u32>);

    fn py_new(_class: &Py<PyType>, (kind, words): Self::Args, vm: &VirtualMachine) -> PyResult<Self> {
        let stream = match (kind.as_str(), &words[..]) {
            ("engine", []) => Stream::from_engine(),
            ("twister", &[seed]) => Stream::new(Bits::twister(seed)),
            ("twister_of_words", [_, ..]) => Stream::new(Bits::twister_of_words(&words)),
            ("pcg", _) => Stream::new(Bits::pcg(&words)),
            _ => return Err(vm.new_value_error(format!("cannot seed {kind} with {} words", words.len()))),
        };
        Ok(Self(RefCell::new(stream)))
    }
}

#[pyclass(with(Constructor))]
impl PyStream {
    fn sample(
        &self,
        sizes: &PyObjectRef,
        draw: impl FnOnce(&mut Stream, &[usize]) -> Result<Tensor>,
        vm: &VirtualMachine,
    ) -> PyResult {
        let shape = shape::from_sizes("random", &convert::ints(sizes, vm)?).raise(vm)?;
        let draws = draw(&mut self.0.borrow_mut(), &shape);
        Dialect::Numpy.wrap(Array::new(draws.raise(vm)?), vm)
    }

    #[pymethod]
    fn draw(
        &self,
        name: PyUtf8StrRef,
        parameters: Vec<PyRef<PyArray>>,
        sizes: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult {
        let parameters = PyArray::tensors(&parameters, vm)?;
        self.sample(&sizes, |stream, shape| stream.draw(name.as_str(), &parameters, shape), vm)
    }

    #[pymethod]
    fn integers(
        &self,
        least: PyRef<PyArray>,
        most: PyRef<PyArray>,
        sizes: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult {
        let (least, most) = (least.tensor(vm)?, most.tensor(vm)?);
        self.sample(&sizes, |stream, shape| stream.integers(&least, &most, shape), vm)
    }

    #[pymethod]
    fn permutation(&self, count: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        self.sample(&count, |stream, shape| stream.permutation(shape.iter().product()), vm)
    }

    #[pymethod]
    fn twister_state(&self, vm: &VirtualMachine) -> PyResult<(Vec<PyObjectRef>, usize, Option<f64>)> {
        let Stream { bits: Bits::Twister { key, position }, spare_normal } = self.0.borrow().clone() else {
            return Err(vm.new_type_error("this stream is not a twister"));
        };
        Ok((key.into_iter().map(|word| vm.new_pyobj(word)).collect(), position, spare_normal))
    }

    #[pymethod]
    fn set_twister_state(
        &self,
        key: Vec<u32>,
        position: usize,
        spare_normal: Option<f64>,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let bits =
            Bits::twister_at(key, position).ok_or_else(|| vm.new_value_error("that is not a state of MT19937"))?;
        self.0.replace(Stream { bits, spare_normal });
        Ok(())
    }
}
