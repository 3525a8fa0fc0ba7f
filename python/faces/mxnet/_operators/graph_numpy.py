"""The names that graphs have for the functions of `mxnet.np`."""

from __future__ import annotations

from _arrays.engine import Any, filled, ops
from _gradbook_unsupported import choice

from .. import numpy as np
from .registry import operator

UNARY = """
    absolute arccos arccosh arcsin arcsinh arctan arctanh bitwise_not cbrt ceil cos cosh degrees exp expm1 fix floor
    isfinite isinf isnan isneginf isposinf log log10 log1p log2 logical_not negative radians reciprocal rint sign sin
    sinh sqrt square tan tanh trunc
""".split()
COMPARISONS = "equal not_equal greater greater_equal less less_equal".split()
# These have a second form for a number on the left.
ORDERED = "subtract true_divide mod power arctan2 copysign ldexp".split()
BINARY = [*COMPARISONS, *ORDERED, *"add multiply hypot lcm bitwise_and bitwise_or bitwise_xor".split()]

# These take NumPy's own keywords. Each has the names of its arrays, and then of its options in order.
PLAIN = {
    **{f"_np_{name}": "a: axis dtype out keepdims" for name in ("sum", "prod")},
    **{f"_np_{name}": "a: axis out keepdims" for name in ("max", "min", "all", "any")},
    **{f"_npi_{name}": "a: axis dtype out ddof keepdims" for name in ("std", "var")},
    **{f"_npi_{name}": "a: axis out keepdims" for name in ("argmax", "argmin")},
    "_npi_mean": "a: axis dtype out keepdims",
    "_np_cumsum": "a: axis dtype",
    "_np_copy": "a:",
    "_np_reshape": "a: newshape order",
    "_np_transpose": "a: axes",
    "_np_squeeze": "a: axis",
    "_np_moveaxis": "a: source destination",
    "_np_roll": "a: shift axis",
    "_np_trace": "a: offset axis1 axis2",
    "_np_diag": "a: k",
    "_np_diagflat": "a: k",
    "_np_diagonal": "a: offset axis1 axis2",
    "_np_dot": "a b:",
    "_npi_matmul": "a b:",
    "_npi_where": "condition x y:",
    "_npi_around": "a: decimals",
    "_npi_broadcast_to": "a: shape",
    "_npi_flip": "a: axis",
    "_npi_tril": "a: k",
    "_npi_rot90": "a: k axes",
    "_npi_diff": "a: n axis",
    "_npi_nan_to_num": "a: copy nan posinf neginf",
}
JOINING = "concatenate stack vstack hstack dstack column_stack".split()


def publish(name: str, function: Any, parameters: str) -> None:
    def call(*arrays: Any, **options: Any) -> Any:
        return function(*arrays, **options)

    inputs, _, options = parameters.partition(":")
    vars(call).update(inputs=inputs.split(), options=options.split())
    operator(f"_internal.{name}")(call)


def publish_with_number(name: str, function: Any, is_reversed: bool) -> None:
    def call(data: Any, scalar: float = 1, is_int: bool = False) -> Any:
        number = int(scalar) if is_int else float(scalar)
        return function(number, data) if is_reversed else function(data, number)

    operator(f"_internal._npi_{name}_scalar")(call)


def publish_joining(name: str) -> None:
    def call(*data: Any, num_args: int | None = None, **options: Any) -> Any:
        return getattr(np, name)(list(data[:num_args]), **options)

    operator(f"_internal._npi_{name}")(call)


for name in UNARY:
    publish(f"_npi_{name}", getattr(np, name), "x:")
for name in BINARY:
    publish(f"_npi_{name}", getattr(np, name), "x1 x2:")
    publish_with_number(name, getattr(np, name), False)
for name in ORDERED:
    publish_with_number(f"r{name}", getattr(np, name), True)
for name, parameters in PLAIN.items():
    publish(name, getattr(np, name.split("_", 2)[2]), parameters)
for name in JOINING:
    publish_joining(name)


@operator("_internal._npi_where_lscalar")
def where_number_first(condition: Any, x: Any, scalar: float = 0) -> Any:
    return np.where(condition, filled(x, (), scalar), x)


@operator("_internal._npi_where_rscalar")
def where_number_second(condition: Any, y: Any, scalar: float = 0) -> Any:
    return np.where(condition, y, filled(y, (), scalar))


@operator("_internal._npi_where_scalar2")
def where_numbers(condition: Any, x: float = 0, y: float = 0) -> Any:
    return np.where(condition, filled(condition, (), x, "float32"), filled(condition, (), y, "float32"))


@operator("_internal._npi_full_like")
def full_like(a: Any, fill_value: float, ctx: Any = None, dtype: Any = None) -> Any:
    return np.full_like(a, fill_value, dtype, ctx=ctx)


@operator("_internal._npi_eye")
def eye(N: int, M: int | None = None, k: int = 0, ctx: Any = None, dtype: Any = None) -> Any:
    return np.eye(N, M, k, dtype, ctx)


@operator("_internal._npi_tensordot_int_axes")
def tensordot_by_count(a: Any, b: Any, axes: int) -> Any:
    return np.tensordot(a, b, axes)


@operator("_internal._npi_tensordot")
def tensordot(a: Any, b: Any, a_axes_summed: Any, b_axes_summed: Any) -> Any:
    return np.tensordot(a, b, (a_axes_summed, b_axes_summed))


@operator("_internal._npi_einsum")
def einsum(*data: Any, subscripts: str, num_args: int | None = None, optimize: int = 0) -> Any:
    return np.einsum(subscripts, *data[:num_args])


@operator("_internal._npi_pad")
def pad(
    data: Any, pad_width: Any, mode: str = "constant", constant_value: float = 0, reflect_type: str = "even"
) -> Any:
    choice("reflect_type", reflect_type, ["even"])
    return np.pad(data, pad_width, mode, **({"constant_values": constant_value} if mode == "constant" else {}))


@operator("_internal._npi_norm")
def norm(data: Any, ord: float = 2, axis: Any = None, keepdims: bool = False, flag: int = -2) -> Any:
    """A negative flag marks the square root of the sum of squares."""
    choice("flag", flag, [-2])
    choice("ord", ord, [2])
    return ops.l2_norm(data, axis, keepdims)


@operator("_internal._npi_uniform")
def uniform(low: float = 0, high: float = 1, size: Any = None, ctx: Any = None, dtype: Any = None) -> Any:
    return np.random.uniform(low, high, size, dtype=dtype, ctx=ctx)


@operator("_internal._npi_normal")
def normal(loc: float = 0, scale: float = 1, size: Any = None, ctx: Any = None, dtype: Any = None) -> Any:
    return np.random.normal(loc, scale, size, dtype=dtype, ctx=ctx)
