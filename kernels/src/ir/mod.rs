//! The kernel IR: what the planner emits, and each back end runs or prints. It holds no back end's syntax.

mod instr;
mod routine;

pub use instr::{BinaryOp, Instr, ReduceOp, Reg, UnaryOp};
pub use routine::{ConvGeometry, PoolGeometry, PoolKind, Routine, ScatterMode};

use crate::DType;
use smallvec::SmallVec;

/// An index into the buffers that a run is given.
pub type Slot = usize;
/// An index into the arguments that a run is given.
pub type ArgId = usize;
pub type Shape = SmallVec<[usize; 4]>;
/// In elements. A stride may be zero (broadcast) or negative.
pub type Strides = SmallVec<[isize; 4]>;

/// The most axes that an array may have.
pub const MAX_RANK: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The least size of each slot's buffer, in bytes.
    pub slot_bytes: Vec<usize>,
    pub kernels: Vec<Kernel>,
    /// In order, and apart. A back end may ignore them.
    pub stages: Vec<Stage>,
}

/// Consecutive kernels whose elements fall into `rows` equal runs, such that no row writes what another row of any
/// of them reads or writes. So a row may go through all the kernels without waiting for the others.
///
/// A row holds whole slabs of a reduction. The only routine is `Matmul`, of which a row holds whole matrices, or
/// whole lines if there is one matrix.
#[derive(Clone, Debug)]
pub struct Stage {
    pub kernels: std::ops::Range<usize>,
    pub rows: usize,
}

/// Where a kernel's elements lie in a buffer.
///
/// Element `i` of the kernel is found by splitting `i` into row-major coordinates over `shape`. Each view has a
/// shape of its own, which is what lets a kernel fuse across reshapes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub slot: Slot,
    pub dtype: DType,
    pub shape: Shape,
    pub strides: Strides,
    /// The argument that holds the position of element 0, in elements. Without one, the position is 0.
    pub offset: Option<ArgId>,
}

impl View {
    /// The first `len` elements of a slot.
    pub fn dense(slot: Slot, dtype: DType, len: usize) -> Self {
        Self { slot, dtype, shape: smallvec::smallvec![len], strides: smallvec::smallvec![1], offset: None }
    }

    pub fn element_count(&self) -> usize {
        self.shape.iter().product()
    }

    /// Whether element `i` lies at position `offset + i`.
    pub fn is_contiguous(&self) -> bool {
        is_contiguous(&self.shape, &self.strides)
    }

    pub fn start(&self, args: &[u64]) -> usize {
        self.offset.map_or(0, |arg| args[arg] as usize)
    }
}

pub fn is_contiguous(shape: &[usize], strides: &[isize]) -> bool {
    let mut expected = 1;
    shape.iter().zip(strides).rev().all(|(&size, &stride)| {
        let matches = size == 1 || stride == expected;
        expected *= size as isize;
        matches
    })
}

/// One pass over `len` elements: an optional routine, then a fused element-wise body.
///
/// What a back end may rely on:
/// - `len` and every dimension are at least 1, and every view stays inside its slot.
/// - The body's views have `len` elements, at least one axis, and no axes that could be merged.
/// - A slot is both read and written only in place: through equal views of the same dtype, by `Load` and a store.
///   Each element's loads happen before its stores. A routine's operands are never written, and no two stores
///   or reductions share a slot.
/// - A kernel with a routine has no reductions.
#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub len: usize,
    pub routine: Option<RoutineCall>,
    pub body: Vec<Instr>,
    pub stores: Vec<Store>,
    pub reduce: Option<Reduce>,
}

/// A routine whose `len` results the body reads with [`Instr::Produced`].
#[derive(Clone, Debug)]
pub struct RoutineCall {
    pub routine: Routine,
    /// With the axes that the routine documents, unmerged.
    pub operands: Vec<View>,
    /// A slot for `len` results of the routine's dtype, which the kernel reads through no view. The kernel may
    /// also store to it, densely and in that dtype. A back end may stage the results there, or leave it unbound
    /// if nothing is stored to it.
    pub staging: Slot,
}

#[derive(Clone, Debug)]
pub struct Store {
    pub value: Reg,
    /// Of the value's dtype. No two elements share a position, and other positions keep their contents.
    pub view: View,
}

/// Sees the kernel's elements as `[outer, extent, inner]`, and reduces over the middle axis.
#[derive(Clone, Debug)]
pub struct Reduce {
    pub outer: usize,
    pub extent: usize,
    pub inner: usize,
    pub results: Vec<Reduction>,
}

/// Writes `outer * inner` dense results from the start of `slot`.
#[derive(Clone, Debug)]
pub struct Reduction {
    pub op: ReduceOp,
    pub value: Reg,
    pub slot: Slot,
}

impl Kernel {
    /// The dtype of each register.
    pub fn dtypes(&self) -> Vec<DType> {
        let mut dtypes: Vec<DType> = Vec::with_capacity(self.body.len());
        for instr in &self.body {
            dtypes.push(match instr {
                Instr::Load(view) | Instr::Gather { view, .. } => view.dtype,
                Instr::Arg(_, dtype) | Instr::Cast(_, dtype) | Instr::Produced(dtype) => *dtype,
                Instr::Index => DType::I64,
                Instr::Uniform(_) => DType::F32,
                Instr::Unary(op, a) => op.result(dtypes[*a]),
                Instr::Binary(op, a, _) => op.result(dtypes[*a]),
                Instr::Select { then, .. } => dtypes[*then],
            });
        }
        dtypes
    }
}
