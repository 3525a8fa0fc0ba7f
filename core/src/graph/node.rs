//! A node: a dense run of elements that is either computed already or described by a primitive.

use super::Value;
use crate::layout::Layout;
use crate::runtime::Processor;
use crate::{DType, Error};
use gradbook_kernels::Buffer;
use gradbook_kernels::ir::{BinaryOp, ReduceOp, Routine, UnaryOp};
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// All that a back end must be able to do. The operands of an element-wise primitive have the node's length.
#[derive(Clone, Debug)]
pub(crate) enum Primitive {
    /// A cast to the node's dtype, or a copy if it has that dtype already.
    Convert,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Select,
    /// Each element's number.
    Index,
    Uniform {
        key: u64,
    },
    /// From a source, whose positions are moved by `stride` times the second operand.
    Gather {
        stride: isize,
        bound: usize,
    },
    Reduce {
        op: ReduceOp,
        outer: usize,
        extent: usize,
        inner: usize,
    },
    Routine(Box<Routine>),
    /// Writes the first operand at these positions of the second. With no second, the rest is unspecified.
    Place(Box<Layout>),
    /// Copies a contiguous operand from the other processor.
    Transfer,
}

pub(super) type Operands = SmallVec<[Value; 2]>;

pub(super) enum State {
    /// One element, encoded by `Scalar::to_bits`. Kernels get it as an argument, on any processor.
    Constant(u64),
    Pending(Primitive, Operands),
    Ready(Buffer),
    Failed(Error),
    /// Fused away or overwritten by a flush, which saw that nothing else refers to it.
    Spent,
}

pub(super) struct Node {
    pub len: usize,
    pub dtype: DType,
    pub processor: Processor,
    pub state: RefCell<State>,
    /// The last batch that numbered this node, and its number there.
    pub mark: Cell<(u64, usize)>,
}

impl Node {
    pub fn new(len: usize, dtype: DType, processor: Processor, state: State) -> Rc<Self> {
        Rc::new(Self { len, dtype, processor, state: RefCell::new(state), mark: Cell::new((0, 0)) })
    }

    pub fn bytes(&self) -> usize {
        self.len * self.dtype.size()
    }

    pub fn is_pending(&self) -> bool {
        matches!(*self.state.borrow(), State::Pending(..))
    }

    pub fn set(&self, state: State) {
        // The old state is dropped only once the borrow has ended.
        drop(self.state.replace(state));
    }

    fn take_operands(&mut self) -> Operands {
        match self.state.get_mut() {
            State::Pending(_, operands) => std::mem::take(operands),
            _ => Operands::new(),
        }
    }
}

impl Drop for Node {
    /// Unlinks a chain with a loop, since recursion would overflow the stack on a long one.
    fn drop(&mut self) {
        let mut orphans = self.take_operands();
        while let Some(value) = orphans.pop() {
            if let Some(mut node) = Rc::into_inner(value.node) {
                orphans.append(&mut node.take_operands());
            }
        }
    }
}
