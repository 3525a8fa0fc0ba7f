//! Element-wise functions of two or three arrays, which broadcast and have one dtype.

use super::registry::operators;
use crate::autograd::Keep;
use crate::graph::Primitive;
use crate::{DType, Result, Tensor, ensure, shape};
use gradbook_kernels::ir::BinaryOp;

fn apply(name: &str, op: BinaryOp, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    a.check_matches(name, b)?;
    let record = |shape: &[usize]| {
        let operands = [a.broadcast_value(shape)?, b.broadcast_value(shape)?];
        a.compute(Primitive::Binary(op), operands, shape, op.result(a.dtype()))
    };
    if b.rank() == 0 || a.value.layout.has_shape(b.shape()) {
        record(a.shape())
    } else {
        record(&shape::broadcast(name, a.shape(), b.shape())?)
    }
}

fn arithmetic(name: &str, op: BinaryOp, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let op = match (a.dtype(), op) {
        (DType::Bool, BinaryOp::Add | BinaryOp::Max) => BinaryOp::Or,
        (DType::Bool, BinaryOp::Mul | BinaryOp::Min) => BinaryOp::And,
        (DType::Bool, _) => crate::bail!(Type, "{name}: needs numbers, not bool"),
        _ => op,
    };
    apply(name, op, a, b)
}

fn bitwise(name: &str, op: BinaryOp, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    ensure!(!a.dtype().is_float(), Type, "{name}: needs integers or bool, not {}", a.dtype());
    apply(name, op, a, b)
}

fn logical(name: &str, op: BinaryOp, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    apply(name, op, &a.cast(DType::Bool)?, &b.cast(DType::Bool)?)
}

/// Sends the gradient to the first input where `first` holds, and to the second elsewhere.
fn routed(grad: &Tensor, first: &Tensor, input: usize) -> Result<Tensor> {
    if input == 0 { grad.or_else(first, 0.0) } else { grad.full_as(0.0, &[]).or_else(first, grad) }
}

/// Swaps the operands of a comparison, after checking their shapes in the order that the user gave.
fn mirrored(name: &str, op: BinaryOp, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    shape::broadcast(name, a.shape(), b.shape())?;
    apply(name, op, b, a)
}

operators! {
    fn add(a: &Tensor, b: &Tensor) -> Tensor {
        Ok(arithmetic("add", BinaryOp::Add, a, b)?.traced(&[a, b], Keep::Nothing, |step, _| Ok(step.grad.clone())))
    }

    fn subtract(a: &Tensor, b: &Tensor) -> Tensor {
        Ok(arithmetic("subtract", BinaryOp::Sub, a, b)?.traced(&[a, b], Keep::Nothing, |step, input| match input {
            0 => Ok(step.grad.clone()),
            _ => step.grad.neg(),
        }))
    }

    fn multiply(a: &Tensor, b: &Tensor) -> Tensor {
        let product = arithmetic("multiply", BinaryOp::Mul, a, b)?;
        Ok(product.traced(&[a, b], Keep::OtherInput, |step, input| step.grad.mul(step.input(1 - input))))
    }

    /// Integers truncate, and give 0 for a divisor of 0.
    fn divide(a: &Tensor, b: &Tensor) -> Tensor {
        let keep = if b.is_tracked() { Keep::Everything } else { Keep::OtherInput };
        Ok(arithmetic("divide", BinaryOp::Div, a, b)?.traced(&[a, b], keep, |step, input| match input {
            0 => step.grad.div(step.input(1)),
            _ => step.grad.mul(step.output())?.div(step.input(1))?.neg(),
        }))
    }

    /// Has the sign of the divisor.
    fn remainder(a: &Tensor, b: &Tensor) -> Tensor {
        Ok(arithmetic("remainder", BinaryOp::Mod, a, b)?.traced(&[a, b], Keep::Inputs, |step, input| match input {
            0 => Ok(step.grad.clone()),
            _ => step.grad.mul(floor_divide(step.input(0), step.input(1))?)?.neg(),
        }))
    }

    fn floor_divide(a: &Tensor, b: &Tensor) -> Tensor {
        let exact = super::rint(&a.sub(remainder(&a.detach(), &b.detach())?)?.div(b)?)?;
        // A float's remainder by 0 is NaN, but its quotient is infinite.
        if a.dtype().is_float() { super::floor(&a.div(b)?)?.or_else(&b.equal(0.0)?, exact) } else { Ok(exact) }
    }

    fn power(a: &Tensor, b: &Tensor) -> Tensor {
        if b.rank() == 0 && !b.is_tracked() && b.value.as_constant().is_some_and(|value| value.to_f64() == 2.0) {
            a.check_matches("power", b)?;
            return a.square();
        }
        Ok(arithmetic("power", BinaryOp::Pow, a, b)?.traced(&[a, b], Keep::Everything, |step, input| {
            let (base, exponent) = (step.input(0), step.input(1));
            // At 0 the formulas give 0 times infinity where the slope is 0.
            let slope = match input {
                0 => base.pow(exponent.sub(1.0)?.or_else(&not_equal(exponent, &exponent.full_like(0.0))?, 1.0)?)?.mul(exponent)?,
                _ => base.or_else(&not_equal(base, &base.full_like(0.0))?, 1.0)?.log()?.mul(step.output())?,
            };
            step.grad.mul(slope)
        }))
    }

    /// On a tie the gradient goes to `a`.
    fn maximum(a: &Tensor, b: &Tensor) -> Tensor {
        let greater = arithmetic("maximum", BinaryOp::Max, a, b)?;
        Ok(greater.traced(&[a, b], Keep::Inputs, |step, input| routed(&step.grad, &step.input(0).ge(step.input(1))?, input)))
    }

    /// On a tie the gradient goes to `a`.
    fn minimum(a: &Tensor, b: &Tensor) -> Tensor {
        let lesser = arithmetic("minimum", BinaryOp::Min, a, b)?;
        Ok(lesser.traced(&[a, b], Keep::Inputs, |step, input| routed(&step.grad, &step.input(0).le(step.input(1))?, input)))
    }

    fn equal(a: &Tensor, b: &Tensor) -> Tensor {
        apply("equal", BinaryOp::Equal, a, b)
    }

    fn not_equal(a: &Tensor, b: &Tensor) -> Tensor {
        apply("not_equal", BinaryOp::NotEqual, a, b)
    }

    fn less(a: &Tensor, b: &Tensor) -> Tensor {
        apply("less", BinaryOp::Less, a, b)
    }

    fn less_equal(a: &Tensor, b: &Tensor) -> Tensor {
        apply("less_equal", BinaryOp::LessEqual, a, b)
    }

    fn greater(a: &Tensor, b: &Tensor) -> Tensor {
        mirrored("greater", BinaryOp::Less, a, b)
    }

    fn greater_equal(a: &Tensor, b: &Tensor) -> Tensor {
        mirrored("greater_equal", BinaryOp::LessEqual, a, b)
    }

    fn bitwise_and(a: &Tensor, b: &Tensor) -> Tensor {
        bitwise("bitwise_and", BinaryOp::And, a, b)
    }

    fn bitwise_or(a: &Tensor, b: &Tensor) -> Tensor {
        bitwise("bitwise_or", BinaryOp::Or, a, b)
    }

    fn bitwise_xor(a: &Tensor, b: &Tensor) -> Tensor {
        bitwise("bitwise_xor", BinaryOp::Xor, a, b)
    }

    fn logical_and(a: &Tensor, b: &Tensor) -> Tensor {
        logical("logical_and", BinaryOp::And, a, b)
    }

    fn logical_or(a: &Tensor, b: &Tensor) -> Tensor {
        logical("logical_or", BinaryOp::Or, a, b)
    }

    fn logical_xor(a: &Tensor, b: &Tensor) -> Tensor {
        logical("logical_xor", BinaryOp::Xor, a, b)
    }

    /// `a` where the condition is not zero, and `b` elsewhere.
    fn select(condition: &Tensor, a: &Tensor, b: &Tensor) -> Tensor {
        a.check_matches("where", b)?;
        a.check_device("where", condition)?;
        let condition = condition.cast(DType::Bool)?;
        let shape = shape::broadcast("where", condition.shape(), &shape::broadcast("where", a.shape(), b.shape())?)?;
        let operands = [&condition, a, b].into_iter().map(|x| x.broadcast_value(&shape)).collect::<Result<Vec<_>>>()?;
        let chosen = a.compute(Primitive::Select, operands, &shape, a.dtype())?;
        Ok(chosen.traced(&[a, b], Keep::Nothing, move |step, input| routed(&step.grad, &condition, input)))
    }

    /// Has the sign of the dividend.
    fn fmod(a: &Tensor, b: &Tensor) -> Tensor {
        let size = remainder(&a.abs()?, &b.abs()?)?;
        size.neg()?.or_else(&super::signbit(a)?, size)
    }

    /// As `maximum`, but NaN loses to any number.
    fn fmax(a: &Tensor, b: &Tensor) -> Tensor {
        b.or_else(&super::isnan(a)?, a.or_else(&super::isnan(b)?, a.max(b)?)?)
    }

    /// As `minimum`, but NaN loses to any number.
    fn fmin(a: &Tensor, b: &Tensor) -> Tensor {
        b.or_else(&super::isnan(a)?, a.or_else(&super::isnan(b)?, a.min(b)?)?)
    }

    fn left_shift(a: &Tensor, count: &Tensor) -> Tensor {
        ensure!(a.dtype().is_integer(), Type, "left_shift: needs integers, not {}", a.dtype());
        a.mul(a.full_as(2.0, &[]).pow(count)?)
    }

    fn right_shift(a: &Tensor, count: &Tensor) -> Tensor {
        ensure!(a.dtype().is_integer(), Type, "right_shift: needs integers, not {}", a.dtype());
        let (wide, count) = (a.cast(DType::I64)?, count.cast(DType::I64)?);
        let shifted = floor_divide(&wide, &wide.full_as(2.0, &[]).pow(count.min(62.0)?)?)?;
        shifted.or_else(&count.lt(63.0)?, super::sign(&wide)?.min(0.0)?)?.cast(a.dtype())
    }

    fn gcd(a: &Tensor, b: &Tensor) -> Tensor {
        ensure!(a.dtype().is_integer(), Type, "gcd: needs integers, not {}", a.dtype());
        let (mut a, mut b) = (a.abs()?, b.abs()?);
        // Euclid's algorithm takes at most 1.45 steps for each bit.
        for _ in 0..12 * a.dtype().size() {
            (a, b) = (a.or_else(&b.equal(0.0)?, &b)?, remainder(&a, &b)?);
        }
        Ok(a)
    }

    fn lcm(a: &Tensor, b: &Tensor) -> Tensor {
        a.div(gcd(a, b)?)?.mul(b)?.abs()
    }
}
