//! The mutable array that programs hold: a shared cell, and a layout in it.
//!
//! A write puts a new value in the cell. It never changes a value that was recorded earlier, and the planner
//! makes it in place when the old value is no longer wanted.

mod element;
mod index;

pub use index::Index;

use crate::autograd::{GradReq, RowSink, Trace, Variable};
use crate::graph::Value;
use crate::layout::Layout;
use crate::ops::{self, ViewOp};
use crate::shape::{self, Shape, Tuple};
use crate::{DType, Device, Result, Tensor, bail, ensure};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

struct Storage {
    value: RefCell<Value>,
    shape: Shape,
    dtype: DType,
    device: Device,
}

/// A clone is another handle on the same elements.
#[derive(Clone)]
pub struct Array {
    storage: Rc<Storage>,
    /// Positions among the storage's elements. `None` is all of them, in its shape.
    view: Option<Rc<Layout>>,
    trace: RefCell<Option<Trace>>,
    /// Its views inherit this.
    read_only: Cell<bool>,
}

pub(crate) struct WeakArray(Weak<Storage>, Option<Rc<Layout>>);

impl WeakArray {
    pub fn upgrade(&self) -> Option<Array> {
        Some(Array {
            storage: self.0.upgrade()?,
            view: self.1.clone(),
            trace: RefCell::new(None),
            read_only: Cell::new(false),
        })
    }
}

impl Array {
    /// An array that aliases no other.
    pub fn new(tensor: Tensor) -> Self {
        let (shape, dtype) = (Shape::from_slice(tensor.shape()), tensor.dtype());
        let storage = Storage { value: RefCell::new(tensor.value), shape, dtype, device: tensor.device };
        Self { storage: Rc::new(storage), view: None, trace: RefCell::new(tensor.trace), read_only: Cell::new(false) }
    }

    pub fn shape(&self) -> &[usize] {
        self.view.as_ref().map_or(&self.storage.shape, |view| &view.shape)
    }

    pub fn dtype(&self) -> DType {
        self.storage.dtype
    }

    pub fn device(&self) -> Device {
        self.storage.device
    }

    pub fn is_contiguous(&self) -> bool {
        self.view.as_ref().is_none_or(|view| view.is_contiguous())
    }

    fn layout(&self) -> Layout {
        self.view.as_deref().map_or_else(|| Layout::dense(&self.storage.shape), Layout::clone)
    }

    /// The storage's value in the order that views count in. A copy made for that serves all later views.
    fn dense_storage(&self) -> Result<Value> {
        let stored = self.storage.value.borrow().clone();
        let dense = stored.contiguous()?;
        self.storage.value.replace(dense.clone());
        Ok(dense)
    }

    /// The present elements, which later writes do not affect.
    pub fn tensor(&self) -> Result<Tensor> {
        let value = match &self.view {
            None => self.storage.value.borrow().clone(),
            Some(view) => self.dense_storage()?.region(view)?,
        };
        Ok(Tensor { value, device: self.device(), trace: self.trace.borrow().clone() })
    }

    /// An alias that no gradient flows through.
    pub fn detach(&self) -> Self {
        self.alias(self.view.clone(), None)
    }

    fn alias(&self, view: Option<Rc<Layout>>, trace: Option<Trace>) -> Self {
        Self { storage: Rc::clone(&self.storage), view, trace: RefCell::new(trace), read_only: self.read_only.clone() }
    }

    /// An alias, or a copy for a reshape that no strides can describe.
    fn viewed(&self, op: ViewOp) -> Result<Self> {
        let Some(layout) = op.apply(&self.layout()) else { return Ok(Self::new(self.tensor()?.view(op)?)) };
        let trace = if self.is_tracked() { self.tensor()?.view(op)?.trace } else { None };
        Ok(self.alias(Some(Rc::new(layout)), trace))
    }

    /// A read-only alias whose elements repeat. No gradient flows through it.
    pub fn broadcast(&self, sizes: &[i64]) -> Result<Self> {
        let shape = shape::from_sizes("broadcast_to", sizes)?;
        let Some(layout) = self.layout().broadcast(&shape) else {
            bail!(Value, "cannot broadcast shape {} to {}", Tuple(self.shape()), Tuple(&shape));
        };
        Ok(Self { read_only: Cell::new(true), ..self.alias(Some(Rc::new(layout)), None) })
    }

    pub fn is_read_only(&self) -> bool {
        self.read_only.get()
    }

    pub fn set_read_only(&self, read_only: bool) -> Result<()> {
        let Layout { shape, strides, .. } = self.layout();
        let repeats = shape.iter().zip(&strides).any(|(&size, &stride)| size > 1 && stride == 0);
        ensure!(read_only || !repeats || shape.contains(&0), Value, "a broadcast array cannot be made writeable");
        self.read_only.set(read_only);
        Ok(())
    }

    /// A number for its storage, which aliases share, and its offset and strides there, in elements.
    pub fn placement(&self) -> (usize, usize, Vec<isize>) {
        let layout = self.layout();
        (Rc::as_ptr(&self.storage).addr(), layout.offset, layout.strides.to_vec())
    }

    /// One size may be -1.
    pub fn reshape(&self, sizes: &[i64]) -> Result<Self> {
        self.viewed(ViewOp::Reshape(shape::infer(self.shape(), sizes)?))
    }

    /// With no axes, it reverses them.
    pub fn transpose(&self, axes: Option<&[i64]>) -> Result<Self> {
        self.viewed(ViewOp::permutation(axes, self.shape().len())?)
    }

    /// Writes `source`, which is cast, moved and broadcast as needed. While recording, gradients flow through
    /// the write; that is refused for a variable, and for an array with aliases, which would not see it.
    pub fn assign(&self, source: &Tensor) -> Result<()> {
        self.write_part(&[], source)
    }

    /// Writes to the view that `ops` make of this array.
    fn write_part(&self, ops: &[ViewOp], source: &Tensor) -> Result<()> {
        ensure!(!self.is_read_only(), Value, "the array is read-only");
        let part = |layout| ops.iter().try_fold(layout, |layout, op| op.apply(&layout)).expect("indexing is a view");
        let positions = part(self.layout());
        let piece = self.conformed(source, &positions.shape)?;
        if !piece.is_tracked() && !self.is_tracked() {
            return self.store(positions, &piece.value);
        }
        ensure!(
            self.variable().is_none(),
            Autograd,
            "an array with a gradient attached cannot be written while recording; use autograd.pause()"
        );
        ensure!(
            Rc::strong_count(&self.storage) == 1,
            Autograd,
            "an array that shares its elements with a view cannot be written while recording; write to a copy"
        );
        let (old, own_positions) = (self.tensor()?, part(Layout::dense(self.shape())));
        self.store(positions, &piece.value)?;
        let new = self.detach().tensor()?.traced_as_write(&old, own_positions, &piece);
        self.trace.replace(new.trace);
        Ok(())
    }

    fn conformed(&self, source: &Tensor, shape: &[usize]) -> Result<Tensor> {
        let source = ops::to_device(&source.cast(self.dtype())?, self.device())?;
        if source.shape() == shape {
            return Ok(source);
        }
        let extra = source.rank().saturating_sub(shape.len());
        let (leading, rest) = source.shape().split_at(extra);
        ensure!(
            leading.iter().all(|&size| size == 1) && Layout::dense(rest).broadcast(shape).is_some(),
            Value,
            "cannot write an array of shape {} to a place of shape {}",
            Tuple(source.shape()),
            Tuple(shape)
        );
        source.reshape(rest)?.broadcast(shape)
    }

    fn store(&self, positions: Layout, piece: &Value) -> Result<()> {
        let Storage { value, shape, device, .. } = &*self.storage;
        let new = if positions.is_whole(shape.iter().product()) {
            piece.trimmed()?.reshaped(shape)?
        } else {
            let old = value.borrow().clone();
            Value::place(*device, Some(&old), shape, positions, piece)?
        };
        value.replace(new);
        Ok(())
    }

    /// Takes the elements and the trace of a tensor of this array's shape, dtype and device.
    pub(crate) fn replace(&self, tensor: &Tensor) -> Result<()> {
        self.store(self.layout(), &tensor.value)?;
        if self.variable().is_none() {
            self.trace.replace(tensor.trace.clone());
        }
        Ok(())
    }

    /// Makes this array a variable whose gradient goes to `grad`. That cuts it from what it was computed from.
    pub fn attach_grad(&self, grad: Self, request: GradReq) -> Result<()> {
        let (own, other) = (self.tensor()?, grad.tensor()?);
        own.check_float("attach_grad")?;
        own.check_matches("attach_grad", &other)?;
        let (wanted, got) = (Tuple(own.shape()), Tuple(other.shape()));
        ensure!(wanted.0 == got.0, Value, "attach_grad: the gradient has shape {got}, and the array {wanted}");
        self.become_variable(grad, request, None);
        Ok(())
    }

    /// As [`Self::attach_grad`], for a gradient that `sink` keeps sparse.
    pub fn attach_sink(&self, sink: Rc<dyn RowSink>, request: GradReq) -> Result<()> {
        let own = self.tensor()?;
        own.check_float("attach_grad")?;
        self.become_variable(Self::new(own.full_like(0.0)), request, Some(sink));
        Ok(())
    }

    fn become_variable(&self, grad: Self, request: GradReq, sink: Option<Rc<dyn RowSink>>) {
        let array = WeakArray(Rc::downgrade(&self.storage), self.view.clone());
        self.trace.replace(Some(Trace::of_variable(Variable { grad, request, fresh: Cell::new(false), sink, array })));
    }

    /// Makes this array a constant to autograd again.
    pub fn untrack(&self) {
        self.trace.replace(None);
    }

    /// Whether an operator on this array goes on the tape now.
    pub fn is_tracked(&self) -> bool {
        self.trace.borrow().as_ref().is_some_and(Trace::is_tracked)
    }

    pub fn variable(&self) -> Option<Rc<Variable>> {
        self.trace.borrow().as_ref()?.variable()
    }
}
