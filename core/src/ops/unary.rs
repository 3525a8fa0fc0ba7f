//! Element-wise functions of one array.

use super::registry::operators;
use crate::autograd::Keep;
use crate::graph::Primitive;
use crate::{DType, Device, Result, Tensor, ensure};
use gradbook_kernels::ir::UnaryOp;
use std::f64::consts::FRAC_2_SQRT_PI;

fn apply(x: &Tensor, op: UnaryOp) -> Result<Tensor> {
    x.compute(Primitive::Unary(op), [x.value.clone()], x.shape(), op.result(x.dtype()))
}

fn of_floats(name: &str, x: &Tensor, op: UnaryOp) -> Result<Tensor> {
    x.check_float(name)?;
    apply(x, op)
}

fn of_numbers(name: &str, x: &Tensor, op: UnaryOp) -> Result<Tensor> {
    ensure!(x.dtype() != DType::Bool, Type, "{name}: needs numbers, not bool");
    apply(x, op)
}

/// Marks `y` as constant between its steps.
fn flat(y: Tensor, x: &Tensor) -> Tensor {
    y.traced(&[x], Keep::Nothing, |step, _| Ok(step.grad.full_like(0.0)))
}

fn rounded(x: &Tensor, op: UnaryOp) -> Result<Tensor> {
    if x.dtype().is_float() { Ok(flat(apply(x, op)?, x)) } else { Ok(x.clone()) }
}

fn float_test(x: &Tensor, op: UnaryOp) -> Result<Tensor> {
    if x.dtype().is_float() { apply(x, op) } else { x.full_like(0.0).cast(DType::Bool) }
}

operators! {
    /// Floats truncate to integers, integers wrap, and bool is `!= 0`.
    fn cast(x: &Tensor, dtype: DType) -> Tensor {
        if x.dtype() == dtype {
            return Ok(x.clone());
        }
        let y = match x.value.as_constant() {
            Some(value) => Tensor::full(value, dtype, x.shape(), x.device)?,
            None => x.compute(Primitive::Convert, vec![x.value.clone()], x.shape(), dtype)?,
        };
        Ok(y.traced(&[x], Keep::Nothing, |step, _| Ok(step.grad.clone())))
    }

    fn to_device(x: &Tensor, device: Device) -> Tensor {
        if x.device == device {
            return Ok(x.clone());
        }
        let y = Tensor::new(x.value.on_device(device)?, device);
        Ok(y.traced(&[x], Keep::Nothing, |step, _| Ok(step.grad.clone())))
    }

    /// The same elements. A copy of a slice does not keep the whole array alive.
    fn copy(x: &Tensor) -> Tensor {
        Ok(Tensor::new(x.value.trimmed()?, x.device).traced(&[x], Keep::Nothing, |step, _| Ok(step.grad.clone())))
    }

    /// The same elements, with a gradient of zero.
    fn stop_gradient(x: &Tensor) -> Tensor {
        Ok(flat(x.detach(), x))
    }

    fn negative(x: &Tensor) -> Tensor {
        Ok(of_numbers("negative", x, UnaryOp::Neg)?.traced(&[x], Keep::Nothing, |step, _| step.grad.neg()))
    }

    fn abs(x: &Tensor) -> Tensor {
        if x.dtype() == DType::Bool {
            return Ok(x.clone());
        }
        Ok(apply(x, UnaryOp::Abs)?.traced(&[x], Keep::Inputs, |step, _| step.grad.mul(sign(step.input(0))?)))
    }

    fn sign(x: &Tensor) -> Tensor {
        Ok(flat(of_numbers("sign", x, UnaryOp::Sign)?, x))
    }

    fn floor(x: &Tensor) -> Tensor {
        rounded(x, UnaryOp::Floor)
    }

    fn ceil(x: &Tensor) -> Tensor {
        rounded(x, UnaryOp::Ceil)
    }

    fn trunc(x: &Tensor) -> Tensor {
        rounded(x, UnaryOp::Trunc)
    }

    /// To the nearest integer, and ties to the even one.
    fn rint(x: &Tensor) -> Tensor {
        rounded(x, UnaryOp::Rint)
    }

    fn square(x: &Tensor) -> Tensor {
        let y = x.detach().mul(x.detach())?;
        Ok(y.traced(&[x], Keep::Inputs, |step, _| step.input(0).mul(2.0)?.mul(&step.grad)))
    }

    fn reciprocal(x: &Tensor) -> Tensor {
        x.full_as(1.0, &[]).div(x)
    }

    fn sqrt(x: &Tensor) -> Tensor {
        Ok(of_floats("sqrt", x, UnaryOp::Sqrt)?.traced(&[x], Keep::Output, |step, _| step.grad.mul(0.5)?.div(step.output())))
    }

    fn exp(x: &Tensor) -> Tensor {
        Ok(of_floats("exp", x, UnaryOp::Exp)?.traced(&[x], Keep::Output, |step, _| step.grad.mul(step.output())))
    }

    fn expm1(x: &Tensor) -> Tensor {
        Ok(of_floats("expm1", x, UnaryOp::Expm1)?.traced(&[x], Keep::Inputs, |step, _| step.grad.mul(step.input(0).exp()?)))
    }

    fn log(x: &Tensor) -> Tensor {
        Ok(of_floats("log", x, UnaryOp::Log)?.traced(&[x], Keep::Inputs, |step, _| step.grad.div(step.input(0))))
    }

    fn log1p(x: &Tensor) -> Tensor {
        Ok(of_floats("log1p", x, UnaryOp::Log1p)?.traced(&[x], Keep::Inputs, |step, _| step.grad.div(step.input(0).add(1.0)?)))
    }

    fn sin(x: &Tensor) -> Tensor {
        Ok(of_floats("sin", x, UnaryOp::Sin)?.traced(&[x], Keep::Inputs, |step, _| step.grad.mul(cos(step.input(0))?)))
    }

    fn cos(x: &Tensor) -> Tensor {
        Ok(of_floats("cos", x, UnaryOp::Cos)?.traced(&[x], Keep::Inputs, |step, _| step.grad.mul(sin(step.input(0))?.neg()?)))
    }

    fn tan(x: &Tensor) -> Tensor {
        sin(x)?.div(cos(x)?)
    }

    fn tanh(x: &Tensor) -> Tensor {
        let y = of_floats("tanh", x, UnaryOp::Tanh)?;
        Ok(y.traced(&[x], Keep::Output, |step, _| step.output().square()?.sub_from(1.0)?.mul(&step.grad)))
    }

    fn sigmoid(x: &Tensor) -> Tensor {
        let y = of_floats("sigmoid", x, UnaryOp::Sigmoid)?;
        Ok(y.traced(&[x], Keep::Output, |step, _| step.output().sub_from(1.0)?.mul(step.output())?.mul(&step.grad)))
    }

    fn erf(x: &Tensor) -> Tensor {
        let y = of_floats("erf", x, UnaryOp::Erf)?;
        Ok(y.traced(&[x], Keep::Inputs, |step, _| step.input(0).square()?.neg()?.exp()?.mul(FRAC_2_SQRT_PI)?.mul(&step.grad)))
    }

    fn isnan(x: &Tensor) -> Tensor {
        float_test(x, UnaryOp::IsNan)
    }

    fn isinf(x: &Tensor) -> Tensor {
        float_test(x, UnaryOp::IsInf)
    }

    fn isfinite(x: &Tensor) -> Tensor {
        logical_not(&super::logical_or(&isnan(x)?, &isinf(x)?)?)
    }

    fn logical_not(x: &Tensor) -> Tensor {
        apply(&x.cast(DType::Bool)?, UnaryOp::Not)
    }

    /// Flips every bit of an integer or bool.
    fn invert(x: &Tensor) -> Tensor {
        super::bitwise_xor(x, &x.full_as(-1.0, &[]))
    }
}
