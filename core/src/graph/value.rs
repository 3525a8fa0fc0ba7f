//! An immutable view of a node, and the functions that record new nodes.

use super::node::{Node, Operands, Primitive, State};
use super::{SharedLayout, queue};
use crate::layout::Layout;
use crate::runtime::Processor;
use crate::shape::{self, Tuple};
use crate::{DType, Device, Error, Result, Scalar, ensure};
use smallvec::smallvec;
use std::rc::Rc;

/// An empty value is always a constant, so no kernel or buffer is ever empty.
pub(crate) struct Value {
    pub(super) node: Rc<Node>,
    pub layout: SharedLayout,
}

impl Clone for Value {
    fn clone(&self) -> Self {
        Self { node: Rc::clone(&self.node), layout: self.layout.share() }
    }
}

/// The number of elements, if `processor` can hold that many in one buffer.
fn fitting_len(processor: Processor, shape: &[usize], dtype: DType) -> Result<usize> {
    let len = shape::checked_len(shape)?;
    let bytes = len * dtype.size();
    // Every back end holds this much, and asking costs more than recording a small array does.
    if bytes > 1 << 20 {
        let backend = processor.backend()?;
        let limit = backend.limits().buffer_bytes;
        ensure!(
            bytes <= limit,
            OutOfMemory,
            "a {dtype} array of shape {} needs {bytes} bytes, and the {} back end holds at most {limit} in one array",
            Tuple(shape),
            backend.name()
        );
    }
    Ok(len)
}

impl Value {
    /// For a shape that is known to be valid.
    pub fn constant(value: Scalar, dtype: DType, shape: &[usize]) -> Self {
        let node = Node::new(1, dtype, Processor::Cpu, State::Constant(value.to_bits(dtype)));
        Self { node, layout: SharedLayout::splat(shape) }
    }

    pub fn full(device: Device, value: Scalar, dtype: DType, shape: &[usize]) -> Result<Self> {
        fitting_len(Processor::of(device)?.supporting([dtype])?, shape, dtype)?;
        Ok(Self::constant(value, dtype, shape))
    }

    pub fn upload(device: Device, bytes: &[u8], dtype: DType, shape: &[usize]) -> Result<Self> {
        let processor = Processor::of(device)?.supporting([dtype])?;
        let len = fitting_len(processor, shape, dtype)?;
        ensure!(
            bytes.len() == len * dtype.size(),
            Value,
            "{} bytes do not make a {dtype} array of shape {}",
            bytes.len(),
            Tuple(shape)
        );
        if len == 0 {
            return Ok(Self::constant(Scalar::Int(0), dtype, shape));
        }
        queue::count_upload(bytes.len())?;
        let buffer = processor.backend()?.upload(bytes)?;
        Ok(Self { node: Node::new(len, dtype, processor, State::Ready(buffer)), layout: SharedLayout::dense(shape) })
    }

    /// Records a primitive for `device`. If its back end lacks one of the dtypes, the CPU computes it.
    pub fn record(
        device: Device,
        primitive: Primitive,
        operands: impl IntoIterator<Item = Self>,
        shape: &[usize],
        dtype: DType,
    ) -> Result<Self> {
        let (home, mut operands) = (Processor::of(device)?, Operands::from_iter(operands));
        let processor = home.supporting(operands.iter().map(Self::dtype).chain([dtype]))?;
        for operand in &mut operands {
            if !operand.is_on(processor) {
                *operand = operand.moved_to(processor)?;
            }
        }
        let result = Self::record_on(processor, primitive, operands, shape, dtype)?;
        if processor == home { Ok(result) } else { result.moved_to(home.supporting([dtype])?) }
    }

    fn record_on(
        processor: Processor,
        primitive: Primitive,
        operands: Operands,
        shape: &[usize],
        dtype: DType,
    ) -> Result<Self> {
        let len = fitting_len(processor, shape, dtype)?;
        if len == 0 {
            return Ok(Self::constant(Scalar::Int(0), dtype, shape));
        }
        let node = Node::new(len, dtype, processor, State::Pending(primitive, operands));
        queue::push(&node)?;
        Ok(Self { node, layout: SharedLayout::dense(shape) })
    }

    pub fn dtype(&self) -> DType {
        self.node.dtype
    }

    pub fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    /// The value of every element, if this is a constant.
    pub fn as_constant(&self) -> Option<Scalar> {
        match *self.node.state.borrow() {
            State::Constant(bits) => Some(Scalar::from_bits(bits, self.dtype())),
            _ => None,
        }
    }

    /// The piece and its positions, if this is zeros with one piece placed in them, and is not computed yet.
    pub fn as_piece_among_zeros(&self) -> Option<(Self, Layout)> {
        let State::Pending(Primitive::Place(positions), operands) = &*self.node.state.borrow() else { return None };
        let among_zeros = operands.get(1)?.as_constant()?.to_f64() == 0.0;
        (among_zeros && self.is_whole()).then(|| (operands[0].clone(), Layout::clone(positions)))
    }

    pub(super) fn is_whole(&self) -> bool {
        self.layout.offset == 0 && self.layout.len() == self.node.len && self.layout.is_contiguous()
    }

    fn is_on(&self, processor: Processor) -> bool {
        self.node.processor == processor || self.as_constant().is_some()
    }

    /// Other positions of the same node.
    pub fn with_layout(&self, layout: Layout) -> Self {
        if layout.len() == 0 {
            return Self::constant(Scalar::Int(0), self.dtype(), &layout.shape);
        }
        Self { node: Rc::clone(&self.node), layout: SharedLayout::new(&layout) }
    }

    /// The elements at `positions`, which count this value's elements in order.
    pub fn region(&self, positions: &Layout) -> Result<Self> {
        if self.as_constant().is_some() {
            return Ok(self.with_layout(Layout::splat(&positions.shape)));
        }
        let dense = self.contiguous()?;
        Ok(dense.with_layout(Layout { offset: dense.layout.offset + positions.offset, ..positions.clone() }))
    }

    pub fn reshaped(&self, shape: &[usize]) -> Result<Self> {
        if self.is_whole() {
            return Ok(Self { node: Rc::clone(&self.node), layout: SharedLayout::dense(shape) });
        }
        match self.layout.reshaped(shape) {
            Some(layout) => Ok(self.with_layout(layout)),
            None => Ok(self.copied()?.with_layout(Layout::dense(shape))),
        }
    }

    fn copied(&self) -> Result<Self> {
        Self::record_on(self.node.processor, Primitive::Convert, smallvec![self.clone()], self.shape(), self.dtype())
    }

    /// A constant, or else contiguous.
    pub fn contiguous(&self) -> Result<Self> {
        if self.layout.is_contiguous() || self.as_constant().is_some() { Ok(self.clone()) } else { self.copied() }
    }

    /// The same elements, without keeping a larger node alive.
    pub fn trimmed(&self) -> Result<Self> {
        if self.layout.len() < self.node.len && self.as_constant().is_none() { self.copied() } else { Ok(self.clone()) }
    }

    /// Backed by a buffer, as a routine's operand must be.
    pub fn stored(&self, device: Device) -> Result<Self> {
        if self.as_constant().is_none() {
            return Ok(self.clone());
        }
        Self::record(device, Primitive::Convert, vec![self.clone()], self.shape(), self.dtype())
    }

    pub fn on_device(&self, device: Device) -> Result<Self> {
        self.moved_to(Processor::of(device)?.supporting([self.dtype()])?)
    }

    fn moved_to(&self, processor: Processor) -> Result<Self> {
        if self.is_on(processor) {
            return Ok(self.clone());
        }
        let transfer = |source: Self| {
            let shape = source.layout.shape.clone();
            Self::record_on(processor, Primitive::Transfer, smallvec![source], &shape, self.dtype())
        };
        if self.layout.len() < self.node.len {
            return transfer(self.contiguous()?);
        }
        Ok(transfer(self.with_layout(Layout::dense(&[self.node.len])))?.with_layout(self.layout.clone()))
    }

    /// Gathers along `axis`. `index` has the result's shape, and `rest` gives the layout of the source's
    /// other axes in that shape, from the source's layout with `axis` cut to its first position.
    pub fn gather(&self, device: Device, axis: usize, index: Self, rest: impl Fn(Layout) -> Layout) -> Result<Self> {
        let shape = index.layout.shape.clone();
        if self.as_constant().is_some() {
            return Ok(self.with_layout(Layout::splat(&shape)));
        }
        // Moved first, because a transfer would take only what the cut layout shows.
        let source = self.on_device(device)?;
        let primitive = Primitive::Gather { stride: source.layout.strides[axis], bound: source.shape()[axis] };
        let mut first = source.layout.clone();
        (first.shape[axis], first.strides[axis]) = (1, 0);
        Self::record(device, primitive, vec![source.with_layout(rest(first)), index], &shape, self.dtype())
    }

    /// `base` with `piece` written at `positions`. With no base, the other elements are unspecified.
    pub fn place(
        device: Device,
        base: Option<&Self>,
        shape: &[usize],
        positions: Layout,
        piece: &Self,
    ) -> Result<Self> {
        if positions.is_whole(shape.iter().product()) {
            return piece.reshaped(shape);
        }
        if positions.len() == 0 {
            return Ok(base.cloned().unwrap_or_else(|| Self::constant(Scalar::Int(0), piece.dtype(), shape)));
        }
        // A piece that is read from the base would stop the write from happening in place.
        let overlaps = base.is_some_and(|base| Rc::ptr_eq(&base.node, &piece.node) && piece.as_constant().is_none());
        let piece = if overlaps { piece.copied()? } else { piece.clone() };
        let dtype = piece.dtype();
        let operands = [piece].into_iter().chain(base.cloned());
        Self::record(device, Primitive::Place(Box::new(positions)), operands, shape, dtype)
    }

    /// The elements in order. It runs all recorded work, unless they are there already.
    pub async fn read(self) -> Result<Vec<u8>> {
        let size = self.dtype().size();
        if let Some(value) = self.as_constant() {
            let len = fitting_len(Processor::Cpu, self.shape(), self.dtype())?;
            return Ok(value.to_bits(self.dtype()).to_le_bytes()[..size].repeat(len));
        }
        let dense = self.contiguous()?;
        drop(self);
        if dense.node.is_pending() {
            queue::flush().await?;
        }
        dense.read_ready()?.await
    }

    pub(super) fn read_ready(&self) -> Result<gradbook_kernels::Pending<Vec<u8>>> {
        let (start, size) = (self.layout.offset, self.dtype().size());
        match &*self.node.state.borrow() {
            State::Ready(buffer) => {
                Ok(self.node.processor.backend()?.read(buffer, start * size..(start + self.layout.len()) * size))
            }
            State::Failed(error) => Err(error.clone()),
            _ => Err(Error::Device("this array was lost before it was computed".into())),
        }
    }
}
