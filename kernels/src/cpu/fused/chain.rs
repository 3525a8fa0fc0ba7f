//! Runs several arithmetic instructions on `f32` in one pass, with the running value in registers.
//!
//! Choosing the next instruction costs less than a trip through the cache does, once it serves several vectors.

use super::loops::{Call, Loop, compile};
use crate::cpu::simd::{load, store, with_simd};
use crate::ir::BinaryOp;
use fearless_simd::prelude::*;

/// What a link does to the running value. It takes as many of the step's inputs as it needs, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Take,
    Add,
    Subtract,
    SubtractFrom,
    Multiply,
    Divide,
    DivideInto,
    Max,
    Min,
    /// These two take no input.
    Square,
    Negate,
    /// Keeps the value where the input exceeds the scalar that follows it. Elsewhere it is the scalar after that.
    KeepAbove,
}

impl Action {
    /// For a running value that is the left operand, or else the right one.
    pub fn of(op: BinaryOp, is_left: bool) -> Option<Self> {
        Some(match (op, is_left) {
            (BinaryOp::Add, _) => Self::Add,
            (BinaryOp::Mul, _) => Self::Multiply,
            (BinaryOp::Sub, true) => Self::Subtract,
            (BinaryOp::Sub, false) => Self::SubtractFrom,
            (BinaryOp::Div, true) => Self::Divide,
            (BinaryOp::Div, false) => Self::DivideInto,
            (BinaryOp::Max, true) => Self::Max,
            (BinaryOp::Min, true) => Self::Min,
            _ => return None,
        })
    }
}

/// What picks an input's value for an element. A chain sees its kernel as rows of one length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Element,
    Column,
    Row,
    Scalar,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub action: Action,
    pub access: Access,
}

/// A link as one number, so that a single jump finds its code.
macro_rules! codes {
    ($($action:ident => $varying:ident $uniform:ident),*) => {
        #[derive(Clone, Copy)]
        enum Code { $($varying, $uniform,)* Square, Negate, KeepAbove }

        impl Code {
            fn of(link: Link) -> Self {
                match (link.action, matches!(link.access, Access::Element | Access::Column)) {
                    $((Action::$action, true) => Self::$varying, (Action::$action, false) => Self::$uniform,)*
                    (Action::Square, _) => Self::Square,
                    (Action::Negate, _) => Self::Negate,
                    (Action::KeepAbove, _) => Self::KeepAbove,
                }
            }
        }
    };
}
codes!(Take => Take TakeOne, Add => Add AddOne, Subtract => Subtract SubtractOne,
    SubtractFrom => SubtractFrom SubtractFromOne, Multiply => Multiply MultiplyOne, Divide => Divide DivideOne,
    DivideInto => DivideInto DivideIntoOne, Max => Max MaxOne, Min => Min MinOne);

/// A link's code, its access, and the position of its first input.
type Instruction = (Code, Access, usize);

/// The output may be an input too, since each element is read before it is written.
pub(super) fn chain_loop(links: &[Link], row: Option<usize>) -> Loop {
    let mut input = 0;
    let number = |&link: &Link| {
        let taken = match link.action {
            Action::Square | Action::Negate => return (Code::of(link), link.access, 0),
            Action::KeepAbove => 3,
            _ => 1,
        };
        input += taken;
        (Code::of(link), link.access, input - taken)
    };
    let program: Vec<Instruction> = links.iter().map(number).collect();
    // SAFETY: the promise made to `Call::new`.
    with_simd!(simd => compile(simd, #[inline(always)] move |call| unsafe { run(simd, &program, row, call) }))
}

#[inline(always)]
unsafe fn run<S: Simd>(simd: S, program: &[Instruction], row: Option<usize>, call: &Call) {
    let lanes = S::f32s::LEN;
    // By access.
    let mut positions = [0, row.map_or(0, |length| call.first % length), 0, 0];
    while positions[0] < call.count {
        let end = row.map_or(call.count, |length| call.count.min(positions[0] + length - positions[1]));
        // SAFETY: each block lies within the tile, and within one row.
        unsafe {
            while end - positions[0] >= 8 * lanes {
                block::<S, 8>(simd, program, call, &mut positions, lanes);
            }
            if end - positions[0] >= 4 * lanes {
                block::<S, 4>(simd, program, call, &mut positions, lanes);
            }
            while positions[0] < end {
                let width = lanes.min(end - positions[0]);
                block::<S, 1>(simd, program, call, &mut positions, width);
            }
        }
        (positions[1], positions[2]) = (0, positions[2] + 1);
    }
}

/// Computes the next `VECTORS` vectors, each of `width` elements.
#[allow(clippy::needless_range_loop, reason = "indexed loops of constant length unroll")]
#[inline(always)]
unsafe fn block<S: Simd, const VECTORS: usize>(
    simd: S,
    program: &[Instruction],
    call: &Call,
    positions: &mut [usize; 4],
    width: usize,
) {
    let mut values = [S::f32s::splat(simd, 0.0); VECTORS];
    // SAFETY: the inputs and the output hold these positions, and no slice outlives the access that it is made for.
    unsafe {
        for &(code, access, input) in program {
            let from = call.inputs.get_unchecked(input).get::<f32>().wrapping_add(positions[access as usize]);
            macro_rules! each {
                (|$value:ident, $operand:ident| $result:expr) => {
                    for v in 0..VECTORS {
                        let ($value, $operand) =
                            (values[v], load(simd, std::slice::from_raw_parts(from.add(v * width), width), 0));
                        values[v] = $result;
                    }
                };
            }
            macro_rules! with_one {
                (|$value:ident, $operand:ident| $result:expr) => {{
                    let $operand = S::f32s::splat(simd, *from);
                    for v in 0..VECTORS {
                        let $value = values[v];
                        values[v] = $result;
                    }
                }};
            }
            match code {
                Code::Take => each!(|_a, b| b),
                Code::TakeOne => with_one!(|_a, b| b),
                Code::Add => each!(|a, b| a + b),
                Code::AddOne => with_one!(|a, b| a + b),
                Code::Subtract => each!(|a, b| a - b),
                Code::SubtractOne => with_one!(|a, b| a - b),
                Code::SubtractFrom => each!(|a, b| b - a),
                Code::SubtractFromOne => with_one!(|a, b| b - a),
                Code::Multiply => each!(|a, b| a * b),
                Code::MultiplyOne => with_one!(|a, b| a * b),
                Code::Divide => each!(|a, b| a / b),
                Code::DivideOne => with_one!(|a, b| a / b),
                Code::DivideInto => each!(|a, b| b / a),
                Code::DivideIntoOne => with_one!(|a, b| b / a),
                Code::Max => each!(|a, b| (a.simd_gt(b) | a.is_nan()).select(a, b)),
                Code::MaxOne if !(*from).is_nan() => with_one!(|a, b| a.simd_le(b).select(b, a)),
                Code::Min => each!(|a, b| (a.simd_lt(b) | a.is_nan()).select(a, b)),
                Code::MinOne if !(*from).is_nan() => with_one!(|a, b| a.simd_ge(b).select(b, a)),
                Code::MaxOne | Code::MinOne => with_one!(|_a, b| b),
                Code::Square => (0..VECTORS).for_each(
                    #[inline(always)]
                    |v| values[v] = values[v] * values[v],
                ),
                Code::Negate => (0..VECTORS).for_each(
                    #[inline(always)]
                    |v| values[v] = -values[v],
                ),
                Code::KeepAbove => {
                    let bound = S::f32s::splat(simd, call.scalar(input + 1));
                    let otherwise = S::f32s::splat(simd, call.scalar(input + 2));
                    each!(|a, b| b.simd_gt(bound).select(a, otherwise));
                }
            }
        }
        for v in 0..VECTORS {
            let to = call.out.get::<f32>().add(positions[0] + v * width);
            store::<S>(values[v], std::slice::from_raw_parts_mut(to, width), 0);
        }
    }
    positions[0] += VECTORS * width;
    positions[1] += VECTORS * width;
}
