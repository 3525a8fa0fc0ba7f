"""Totals, extremes and moments over axes, with and without NaN."""

from __future__ import annotations

import math

from .engine import NUMPY, Any, as_float, axes_of, beside, coerce, flat_unless, into, is_float, ops, together

__all__ = """
    all alltrue amax amin any argmax argmin count_nonzero cumprod cumsum max mean min nanargmax nanargmin nancumprod
    nancumsum nanmax nanmean nanmin nanprod nanstd nansum nanvar prod product ptp sometrue std sum var
""".split()

WIDE = ("float32", "float64", "int64")


def widened(a: Any, dtype: Any) -> Any:
    """In the dtype that a total has: NumPy adds up small integers in 64 bits, and MXNet only bool."""
    a = coerce(a)
    if dtype is None and not is_float(a) and (a._dialect == NUMPY or a._dtype_name == "bool"):
        dtype = "uint64" if a._dtype_name.startswith("u") else "int64"
    return a if dtype is None else coerce(ops.cast(a, dtype))


def masked(a: Any, where: Any, neutral: Any) -> Any:
    return a if where is True else coerce(ops.select(beside(a, where), a, beside(a, neutral, a.dtype)))


def sum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    if dtype is None and out is None and initial is None and where is True:
        a = coerce(a)
        return ops.sum(a if a._dtype_name in WIDE else widened(a, None), axis, keepdims)
    total = ops.sum(masked(widened(a, dtype), where, 0), axis, keepdims)
    return into(out, total if initial is None else total + initial)


def prod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    initial: Any = None,
    where: Any = True,
) -> Any:
    total = ops.prod(masked(widened(a, dtype), where, 1), axis, keepdims)
    return into(out, total if initial is None else total * initial)


def extreme(reduce: Any, combine: Any, a: Any, axis: Any, keepdims: bool, initial: Any, where: Any) -> Any:
    a = coerce(a)
    if initial is None:
        if where is not True:
            raise ValueError("with `where`, a maximum or minimum needs `initial`")
        return reduce(a, axis, keepdims)
    result = reduce(masked(a, where, initial), axis, keepdims) if a.size else ops.sum(a, axis, keepdims) + initial
    return combine(*together(result, initial))


def max(
    a: Any, axis: Any = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
) -> Any:
    return into(out, extreme(ops.max, ops.maximum, a, axis, keepdims, initial, where))


def min(
    a: Any, axis: Any = None, out: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
) -> Any:
    return into(out, extreme(ops.min, ops.minimum, a, axis, keepdims, initial, where))


def ptp(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    return into(out, max(a, axis, keepdims=keepdims) - min(a, axis, keepdims=keepdims))


def argmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Any:
    return into(out, ops.argmax(coerce(a), axis, keepdims))


def argmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Any:
    return into(out, ops.argmin(coerce(a), axis, keepdims))


def any(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True) -> Any:
    return into(out, ops.any(masked(coerce(a), where, 0), axis, keepdims))


def all(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True) -> Any:
    return into(out, ops.all_true(masked(coerce(a), where, 1), axis, keepdims))


def count_nonzero(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return sum(ops.cast(coerce(a), bool), axis, keepdims=keepdims)


def retyped(result: Any, dtype: Any) -> Any:
    return result if dtype is None else ops.cast(coerce(result), dtype)


def floats_for(a: Any, dtype: Any) -> Any:
    return as_float(a if dtype is None else ops.cast(coerce(a), dtype))


def count_of(a: Any, where: Any, axis: Any, keepdims: bool) -> Any:
    return coerce(ops.sum(coerce(ops.broadcast_to(beside(a, where, a.dtype), a.shape)), axis, keepdims))


def mean(
    a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False, *, where: Any = True
) -> Any:
    if dtype is None and out is None and where is True:
        return ops.mean(as_float(a), axis, keepdims)
    a = floats_for(a, dtype)
    if where is True:
        return into(out, retyped(ops.mean(a, axis, keepdims), dtype))
    return into(out, retyped(sum(a, axis, keepdims=keepdims, where=where) / count_of(a, where, axis, keepdims), dtype))


def var(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    a = floats_for(a, dtype)
    if where is True:
        return into(out, retyped(ops.variance(a, axis, ddof, keepdims), dtype))
    squares = sum((a - mean(a, axis, keepdims=True, where=where)) ** 2, axis, keepdims=keepdims, where=where)
    return into(out, retyped(squares / ops.maximum(*together(count_of(a, where, axis, keepdims) - ddof, 0)), dtype))


def std(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    return into(
        out,
        retyped(ops.sqrt(coerce(var(floats_for(a, dtype), axis, ddof=ddof, keepdims=keepdims, where=where))), dtype),
    )


def running(kind: str, a: Any, axis: int | None, dtype: Any) -> Any:
    a, axis = flat_unless(widened(a, dtype), axis)
    return ops.cumulative(a, kind, axis)


def cumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
    return into(out, running("sum", a, axis, dtype))


def cumprod(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
    return into(out, running("prod", a, axis, dtype))


def numbers_of(a: Any) -> Any:
    return ~ops.isnan(coerce(a))


def without_nan(a: Any, substitute: float) -> Any:
    a = coerce(a)
    return masked(a, numbers_of(a), substitute) if is_float(a) else a


def nansum(a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    return sum(without_nan(a, 0), axis, dtype, out, keepdims)


def nanprod(a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    return prod(without_nan(a, 1), axis, dtype, out, keepdims)


def nancumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
    return cumsum(without_nan(a, 0), axis, dtype, out)


def nancumprod(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> Any:
    return cumprod(without_nan(a, 1), axis, dtype, out)


def nanmean(a: Any, axis: Any = None, dtype: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    return mean(a, axis, dtype, out, keepdims, where=numbers_of(a))


def nanvar(
    a: Any, axis: Any = None, dtype: Any = None, out: Any = None, ddof: float = 0, keepdims: bool = False
) -> Any:
    return var(a, axis, dtype, out, ddof, keepdims, where=numbers_of(a))


def nanstd(
    a: Any, axis: Any = None, dtype: Any = None, out: Any = None, ddof: float = 0, keepdims: bool = False
) -> Any:
    return std(a, axis, dtype, out, ddof, keepdims, where=numbers_of(a))


def extreme_number(reduce: Any, worst: float, a: Any, axis: Any, keepdims: bool) -> Any:
    a = coerce(a)
    result = coerce(reduce(without_nan(a, worst), axis, keepdims))
    return (masked(result, any(numbers_of(a), axis, keepdims=keepdims), math.nan) if is_float(a) else result)[()]


def nanmax(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    return into(out, extreme_number(ops.max, -math.inf, a, axis, keepdims))


def nanmin(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    return into(out, extreme_number(ops.min, math.inf, a, axis, keepdims))


def check_some_number(a: Any, axis: int | None) -> None:
    if not all(any(numbers_of(a), axis)):
        raise ValueError("All-NaN slice encountered")


def nanargmax(a: Any, axis: int | None = None) -> Any:
    check_some_number(a, axis)
    return argmax(without_nan(a, -math.inf), axis)


def nanargmin(a: Any, axis: int | None = None) -> Any:
    check_some_number(a, axis)
    return argmin(without_nan(a, math.inf), axis)


def extent(a: Any, axis: Any) -> int:
    """How many elements each result of a reduction comes from."""
    return math.prod(a.shape[each] for each in axes_of(axis, a.ndim))


amax, amin, product, alltrue, sometrue = max, min, prod, all, any
