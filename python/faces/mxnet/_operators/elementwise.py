"""Element-wise operators. They promote no dtypes, and a comparison has the dtype of its operands."""

from __future__ import annotations

import math

import _gradbook
from _arrays import arithmetic
from _arrays.engine import Any, filled, ops
from _arrays.errors import BadValue

from .registry import operator

UNARY = """
    abs arccos arccosh arcsin arcsinh arctan arctanh cbrt ceil cos cosh exp expm1 floor log log10 log1p log2 negative
    reciprocal sign sin sinh sqrt square tan tanh trunc
"""
ALSO_IN_NPX = "erf erfinv gamma gammaln relu sigmoid"
RENAMED = {"fix": "trunc", "round": "round_away", "identity": "copy", "BlockGrad": "stop_gradient"}


def unary(name: str, compute: Any, npx: str | None = None) -> None:
    def function(data: Any) -> Any:
        return compute(data)

    function.__name__ = name
    operator(name, npx=npx)(function)


def as_flag(test: Any) -> Any:
    return lambda *operands: ops.cast(test(*operands), operands[0].dtype)


for name in (*UNARY.split(), *ALSO_IN_NPX.split(), *RENAMED, "softsign", "stop_gradient"):
    unary(name, getattr(ops, RENAMED.get(name, name)), name if name in ALSO_IN_NPX.split() else None)
for name in ("isnan", "isinf", "isfinite"):
    unary(f"contrib.{name}", as_flag(getattr(ops, name)))
unary("logical_not", as_flag(ops.logical_not))
unary("rsqrt", lambda data: 1 / ops.sqrt(data))
unary("rcbrt", lambda data: 1 / ops.cbrt(data))
unary("degrees", arithmetic.degrees)
unary("radians", arithmetic.radians)
# MXNet's rint sends a tie down.
unary("rint", lambda data: ops.select(data - ops.floor(data) > 0.5, ops.ceil(data), ops.floor(data)))
unary("zeros_like", lambda data: filled(data, data.shape, 0))
unary("ones_like", lambda data: filled(data, data.shape, 1))
unary("contrib.div_sqrt_dim", lambda data: data / math.sqrt(data.shape[-1]))

# The core's name, then MXNet's for the operator that broadcasts, and for the one that does not.
BINARY = """
    add:add,plus:add subtract:sub,minus:sub multiply:mul:mul divide:div:div remainder:mod: power:power: hypot:hypot:
    maximum:maximum: minimum:minimum: equal:equal: not_equal:not_equal: greater:greater: greater_equal:greater_equal:
    less:lesser: less_equal:lesser_equal: logical_and:logical_and: logical_or:logical_or: logical_xor:logical_xor:
"""


def binary(name: str, compute: Any, broadcasts: bool) -> None:
    def function(lhs: Any, rhs: Any) -> Any:
        if not broadcasts and lhs.shape != rhs.shape:
            raise BadValue(f"{name}: shapes {lhs.shape} and {rhs.shape} differ; the broadcast operators allow that")
        return ops.cast(compute(lhs, rhs), lhs.dtype)

    function.__name__ = name
    operator(name)(function)


for entry in BINARY.split():
    core_name, broadcasting, strict = entry.split(":")
    for name in broadcasting.split(","):
        binary(f"broadcast_{name}", getattr(ops, core_name), True)
    if strict:
        binary(f"elemwise_{strict}", getattr(ops, core_name), False)


@operator("add_n", "ElementWiseSum")
def add_n(*args: Any, num_args: int | None = None) -> Any:
    args = args[:num_args]
    if len({each.shape for each in args}) != 1:
        raise BadValue(f"add_n: needs arrays of one shape, not {[each.shape for each in args]}")
    from functools import reduce

    return reduce(ops.add, args)


@operator("cast", "Cast", npx="cast")
def cast(data: Any, dtype: Any) -> Any:
    return ops.cast(data, dtype)


@operator("amp_cast")
def amp_cast(data: Any, dtype: Any) -> Any:
    return ops.cast(data, dtype)


@operator("amp_multicast")
def amp_multicast(*data: Any, num_outputs: int, cast_narrow: bool = False) -> Any:
    dtype = (min if cast_narrow else max)((each.dtype for each in data), key=lambda each: each.itemsize)
    return [ops.cast(each, dtype) for each, _ in zip(data, range(num_outputs), strict=True)]


@operator("clip")
def clip(data: Any, a_min: float, a_max: float) -> Any:
    return ops.cast(arithmetic.clip(data, a_min, a_max), data.dtype)


@operator("where")
def where(condition: Any, x: Any, y: Any) -> Any:
    if x.shape != y.shape or condition.shape not in (x.shape, x.shape[:1]):
        raise BadValue(f"where: a condition of shape {condition.shape} cannot choose between {x.shape} and {y.shape}")
    return ops.select(condition._reshape(condition.shape + (1,) * (x.ndim - condition.ndim)), x, y)


@operator("all_finite")
def all_finite(data: Any) -> Any:
    return multi_all_finite(data)


@operator("multi_all_finite")
def multi_all_finite(*data: Any, num_arrays: int | None = None) -> Any:
    from functools import reduce

    return ops.cast(reduce(ops.logical_and, (ops.isfinite(each).all() for each in data[:num_arrays])), "float32")


def with_gradient(data: Any, result: Any, factor: float) -> Any:
    return _gradbook.custom([data], [result], lambda grad: [grad * factor])[0]


unary("contrib.round_ste", lambda data: with_gradient(data, ops.round_away(data), 1))
unary("contrib.sign_ste", lambda data: with_gradient(data, ops.sign(data), 1))


@operator("contrib.gradientmultiplier")
def gradientmultiplier(data: Any, scalar: float) -> Any:
    return with_gradient(data, data, scalar)


@operator("contrib.quadratic")
def quadratic(data: Any, a: float = 0, b: float = 0, c: float = 0) -> Any:
    return (ops.copy(data) * a + b) * data + c


@operator("contrib.allclose")
def allclose(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = True) -> Any:
    from _arrays.comparison import isclose

    return ops.cast(isclose(a, b, rtol, atol, equal_nan).all(), "int32")


@operator(npx="constraint_check")
def constraint_check(input: Any, msg: str = "Constraint violated.") -> Any:
    holds = input.all()
    if not holds:
        raise BadValue(msg)
    return holds
