"""Functions of single elements: mathematics and activations."""

from __future__ import annotations

from math import pi

from _arrays.engine import Any, along, filled, ops

from .._layer import DType, Floats, Numbers, Out, Rowwise, layer


def _direct(name: str, operator: str, kind: str = "Floats") -> Any:
    """A layer that is one of the core's operators."""
    apply = getattr(ops, operator)

    def compute(x: Any, name: str | None = None) -> Rowwise:
        return apply(x)

    compute.__name__, compute.__annotations__ = name, {"x": kind, "name": "str | None", "return": "Rowwise"}
    return layer(compute)


sigmoid, exp, tanh, sqrt, log = (_direct(name, name) for name in ("sigmoid", "exp", "tanh", "sqrt", "log"))
ceil, floor, cos, sin, erf = (_direct(name, name) for name in ("ceil", "floor", "cos", "sin", "erf"))
relu, reciprocal, softplus, softsign = (_direct(name, name) for name in ("relu", "reciprocal", "softplus", "softsign"))
acos, asin, atan = (_direct("a" + name, "arc" + name) for name in ("cos", "sin", "tan"))
abs_, square, sign = (_direct(name, name, "Numbers") for name in ("abs", "square", "sign"))
round_ = _direct("round", "round_away")


def _between(x: Any, least: float | None, most: float | None) -> Any:
    """A limit wins its ties, so there is no gradient at it."""
    x = x if least is None else ops.maximum(filled(x, (), least), x)
    return x if most is None else ops.minimum(filled(x, (), most), x)


def _where(condition: Any, x: Any, otherwise: float) -> Any:
    return ops.select(condition, x, filled(x, (), otherwise))


@layer
def log1p(x: Floats, out: Out = None, name: str | None = None) -> Rowwise:
    return ops.log1p(x)


@layer
def rsqrt(x: Floats, name: str | None = None) -> Rowwise:
    return 1 / ops.sqrt(x)


@layer
def pow_(x: Numbers, factor: Any = 1.0, name: str | None = None) -> Rowwise:
    return ops.cast(x**factor, x._dtype_name)


@layer
def clip(x: Numbers, min: float, max: float, name: str | None = None) -> Rowwise:
    if min > max:
        raise ValueError(f"clip: min, {min}, is above max, {max}")
    return _between(x, min, max)


@layer
def clamp(input: Numbers, min: Any = None, max: Any = None, output: Out = None, name: str | None = None) -> Rowwise:
    if min is None and max is None:
        raise ValueError("clamp needs min or max")
    return _between(input, min, max)


@layer
def logsigmoid(x: Floats, name: str | None = None) -> Rowwise:
    return -ops.softplus(-x)


@layer
def tanh_shrink(x: Floats, name: str | None = None) -> Rowwise:
    return x - ops.tanh(x)


@layer
def softshrink(x: Floats, alpha: float | None = None) -> Rowwise:
    alpha = 0.5 if alpha is None else alpha
    return _where(abs(x) > alpha, x - alpha * ops.sign(x), 0)


@layer
def hard_shrink(x: Floats, threshold: float | None = None) -> Rowwise:
    return _where(abs(x) > (0.5 if threshold is None else threshold), x, 0)


@layer
def thresholded_relu(x: Floats, threshold: float | None = None) -> Rowwise:
    return _where(x > (1.0 if threshold is None else threshold), x, 0)


@layer
def gelu(x: Floats, approximate: bool = False) -> Rowwise:
    return 0.5 * x * (1 + ops.tanh((2 / pi) ** 0.5 * (x + 0.044715 * x * x * x))) if approximate else ops.gelu(x)


@layer
def elu(x: Floats, alpha: float = 1.0, name: str | None = None) -> Rowwise:
    return ops.elu(x, alpha)


@layer
def selu(x: Floats, scale: float | None = None, alpha: float | None = None, name: str | None = None) -> Rowwise:
    return ops.elu(x, 1.6732632423543772 if alpha is None else alpha) * (1.0507009873554805 if scale is None else scale)


@layer
def leaky_relu(x: Floats, alpha: float = 0.02, name: str | None = None) -> Rowwise:
    return ops.leaky_relu(x, alpha)


@layer
def relu6(x: Floats, threshold: float = 6.0, name: str | None = None) -> Rowwise:
    return _between(x, 0, threshold)


@layer
def brelu(x: Floats, t_min: float = 0.0, t_max: float = 24.0, name: str | None = None) -> Rowwise:
    return _between(x, t_min, t_max)


@layer
def soft_relu(x: Floats, threshold: float = 40.0, name: str | None = None) -> Rowwise:
    return ops.softplus(_between(x, -threshold, threshold))


@layer
def stanh(x: Floats, scale_a: float = 0.67, scale_b: float = 1.7159, name: str | None = None) -> Rowwise:
    return ops.tanh(x * scale_a) * scale_b


@layer
def hard_sigmoid(x: Floats, slope: float = 0.2, offset: float = 0.5, name: str | None = None) -> Rowwise:
    return _between(x * slope + offset, 0, 1)


@layer
def swish(x: Floats, beta: float = 1.0, name: str | None = None) -> Rowwise:
    return x * ops.sigmoid(x * beta)


@layer
def hard_swish(
    x: Floats, threshold: float = 6.0, scale: float = 6.0, offset: float = 3.0, name: str | None = None
) -> Rowwise:
    return x * _between(x + offset, 0, threshold) / scale


@layer
def mish(x: Floats, threshold: float = 20, name: str | None = None) -> Rowwise:
    return x * ops.tanh(ops.select(x > threshold, x, ops.softplus(x)))


@layer
def softmax(input: Floats, use_cudnn: bool = False, name: str | None = None, axis: int = -1) -> Rowwise:
    return ops.softmax(input, axis)


@layer
def log_softmax(input: Floats, axis: int | None = None, dtype: DType | None = None, name: str | None = None) -> Rowwise:
    return ops.log_softmax(input if dtype is None else ops.cast(input, dtype), -1 if axis is None else axis)


@layer
def cumsum(x: Numbers, axis: int | None = None, exclusive: Any = None, reverse: Any = None) -> Rowwise:
    axis = (-1 if axis is None else axis) % x.ndim
    order = along(axis, slice(None, None, -1 if reverse else 1))
    x = x[order]
    if exclusive:
        x = ops.concatenate([filled(x, x[along(axis, slice(1))].shape, 0), x[along(axis, slice(-1))]], axis)
    return ops.cumulative(x, "sum", axis)[order]
