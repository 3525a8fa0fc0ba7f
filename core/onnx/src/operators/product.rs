//! Matrix products.

use super::{Operator, one, unary};
use crate::arranging::Arranging;
use crate::call::{Call, needed};
use gradbook_core::{Result, Tensor, ops};

pub const OPERATORS: &[Operator] = &[
    one("MatMul", "", |call| ops::matmul(&call.tensor(0)?, &call.tensor(1)?)),
    one("Gemm", "alpha beta broadcast transA transB", gemm),
    one("GroupedMatMul", "transB", grouped),
    one("Einsum", "equation", |call| {
        let operands = (0..call.inputs.len()).map(|at| call.tensor(at)).collect::<Result<Vec<_>>>()?;
        ops::einsum(needed(call.texts("equation").first(), "an equation")?, &operands)
    }),
    unary("Det", ops::determinant),
];

/// An input, with its last two axes swapped if the attribute says so.
fn operand(call: &Call, at: usize, flag: &str) -> Result<Tensor> {
    let x = call.tensor(at)?;
    if call.flag(flag) && x.rank() > 1 { x.moved(x.rank() - 1, x.rank() - 2) } else { Ok(x) }
}

fn gemm(call: &Call) -> Result<Tensor> {
    let scaled = |x: Tensor, factor| if factor == 1.0 { Ok(x) } else { x.mul(factor) };
    let y = scaled(ops::matmul(&operand(call, 0, "transA")?, &operand(call, 1, "transB")?)?, call.float("alpha", 1.0))?;
    match (call.optional_tensor(2)?, call.float("beta", 1.0)) {
        (None, _) | (_, 0.0) => Ok(y),
        (Some(bias), beta) => y.add(scaled(bias, beta)?),
    }
}

/// Every group's product is one tall one, from which each row takes its own. That costs less than copying weights.
fn grouped(call: &Call) -> Result<Tensor> {
    let (weights, groups) = (operand(call, 1, "transB")?, call.tensor(2)?);
    let ([_, _, width], [rows, picks]) = (weights.exactly()?, groups.exactly()?);
    let mut all = ops::dot(&call.tensor(0)?, &weights)?;
    if let Some(bias) = call.optional_tensor(3)? {
        all = all.add(bias)?;
    }
    ops::broadcast_to(&ops::take_along_axis(&all, &groups.trailed(1)?, 1)?, &[rows, picks, width])
}
