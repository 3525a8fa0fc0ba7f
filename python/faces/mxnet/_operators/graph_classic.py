"""The names that graphs have for arithmetic with numbers, for constants, and for a few other operators."""

from __future__ import annotations

import math

from _arrays.engine import NP, Any, ops

from . import creation, elementwise, joining
from .registry import CLASSIC, operator

# The name of the operator on two arrays, of the one with a number, and of the core's.
ARITHMETIC = """
    :plus:add :minus:subtract :mul:multiply :div:divide mod:mod:remainder power:power:power hypot:hypot:hypot
    maximum:maximum:maximum minimum:minimum:minimum equal:equal:equal not_equal:not_equal:not_equal
    greater:greater:greater greater_equal:greater_equal:greater_equal lesser:lesser:less
    lesser_equal:lesser_equal:less_equal logical_and:logical_and:logical_and logical_or:logical_or:logical_or
    logical_xor:logical_xor:logical_xor
"""


def with_number(name: str, compute: Any, is_reversed: bool) -> None:
    def function(data: Any, scalar: float = 1, is_int: bool | None = None) -> Any:
        """The number takes the dtype of the array, so `is_int` has no say."""
        number = float(scalar) if data.dtype.kind == "f" else int(scalar)
        return ops.cast(compute(number, data) if is_reversed else compute(data, number), data.dtype)

    operator(f"_internal._{name}_scalar")(function)


for entry in ARITHMETIC.split():
    of_arrays, of_number, core_name = entry.split(":")
    if of_arrays:
        elementwise.binary(f"_internal._{of_arrays}", getattr(ops, core_name), False)
    with_number(of_number, getattr(ops, core_name), False)
    if of_number in ("minus", "div", "mod", "power"):
        with_number(f"r{of_number}", getattr(ops, core_name), True)


@operator("_internal._full")
def full(shape: Any, value: float, ctx: Any = None, dtype: Any = "float32") -> Any:
    return ops.full(shape, value, dtype, ctx, dialect=NP)


@operator("_internal._zeros", "_internal._npi_zeros", "_internal._zeros_without_dtype")
def zeros(shape: Any, ctx: Any = None, dtype: Any = "float32") -> Any:
    return full(shape, 0, ctx, dtype)


@operator("_internal._ones", "_internal._npi_ones")
def ones(shape: Any, ctx: Any = None, dtype: Any = "float32") -> Any:
    return full(shape, 1, ctx, dtype)


@operator("_internal._split_v2")
def split(data: Any, indices: Any = (), axis: int = 1, squeeze_axis: bool = False, sections: int = 0) -> Any:
    """`indices` holds where each part starts."""
    return joining.split_v2(data, sections or list(indices[1:]), axis, squeeze_axis)


@operator("_internal._square_sum")
def square_sum(data: Any, axis: Any = None, keepdims: bool = False, exclude: bool = False) -> Any:
    return CLASSIC["sum"](ops.square(data), axis, keepdims, exclude)


@operator("_internal._rnn_param_concat")
def join_parameters(*data: Any, dim: int = 1, num_args: int | None = None) -> Any:
    return joining.concat(*data, dim=dim, num_args=num_args)


@operator("_internal._npi_arange")
def arange(start: float, stop: float | None = None, step: float = 1, ctx: Any = None, dtype: Any = None) -> Any:
    return creation.arange(start, None if stop is None or math.isnan(stop) else stop, step, ctx=ctx, dtype=dtype)
