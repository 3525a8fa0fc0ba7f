"""Order statistics, weighted means and covariance."""

from __future__ import annotations

import math

from _gradbook_unsupported import choice

from . import reductions
from .engine import Any, as_float, axes_of, beside, coerce, into, ops, together
from .layout import atleast_2d, moveaxis, squeeze

__all__ = "average corrcoef cov median nanmedian nanpercentile nanquantile percentile quantile".split()

METHODS = ("linear", "lower", "higher", "midpoint", "nearest")


def quantiles(a: Any, q: Any, axis: Any, keepdims: bool, method: str, skips_nan: bool) -> Any:
    a = coerce(a)
    if choice("method", method, METHODS) in ("linear", "midpoint"):
        a = as_float(a)
    q, axes = beside(a, q, "float64"), axes_of(axis, a.ndim)
    if not reductions.all((q >= 0) & (q <= 1)):
        raise ValueError("quantiles must be from 0 to 1, and percentiles from 0 to 100")
    rest = tuple(size for each, size in enumerate(a.shape) if each not in axes)
    count = reductions.extent(a, axes)
    lines = moveaxis(a, axes, range(len(axes)))._reshape((count, math.prod(rest)))
    lines = ops.sort(lines, 0, False) if count else ops.pad(as_float(lines), (0, 1, 0, 0), math.nan)
    numbers = reductions.sum(~ops.isnan(lines), 0, keepdims=True)
    position = q._reshape((-1, 1)) * (ops.cast(numbers, "float64") - 1)
    below, above = (ops.rint(position),) * 2 if method == "nearest" else (ops.floor(position), ops.ceil(position))
    low, high = (ops.take_along_axis(lines, each, 0) for each in (below, above))
    if method in ("linear", "midpoint"):
        share = ops.cast(position - below, a.dtype) if method == "linear" else 0.5
        result = ops.select(low == high, low, low + (high - low) * share)
    else:
        result = high if method == "higher" else low
    if not skips_nan and a.dtype.kind == "f":
        result = ops.select(numbers == count, result, math.nan)
    kept = tuple(1 if each in axes else size for each, size in enumerate(a.shape))
    return result._reshape(q.shape + (kept if keepdims else rest))[()]


def quantile_function(name: str, whole: float, skips_nan: bool) -> Any:
    def function(
        a: Any,
        q: Any,
        axis: Any = None,
        out: Any = None,
        overwrite_input: bool = False,
        method: str = "linear",
        keepdims: bool = False,
        *,
        interpolation: str | None = None,
    ) -> Any:
        """`overwrite_input` only permits a change, and none is made."""
        return into(out, quantiles(a, coerce(q) / whole, axis, keepdims, interpolation or method, skips_nan))

    function.__name__ = function.__qualname__ = name
    return function


quantile, nanquantile = quantile_function("quantile", 1, False), quantile_function("nanquantile", 1, True)
percentile, nanpercentile = quantile_function("percentile", 100, False), quantile_function("nanpercentile", 100, True)


def median(a: Any, axis: Any = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False) -> Any:
    return quantile(a, 0.5, axis, out, overwrite_input, keepdims=keepdims)


def nanmedian(a: Any, axis: Any = None, out: Any = None, overwrite_input: bool = False, keepdims: bool = False) -> Any:
    return nanquantile(a, 0.5, axis, out, overwrite_input, keepdims=keepdims)


def average(
    a: Any, axis: Any = None, weights: Any = None, returned: bool = False, out: Any = None, *, keepdims: bool = False
) -> Any:
    a, shares = together(coerce(a), 1 if weights is None else weights, floats=True)
    if weights is not None and shares.shape != a.shape:
        axes = axes_of(axis, a.ndim)
        if axis is None or shares.shape != tuple(a.shape[each] for each in axes):
            raise ValueError(f"average: weights of shape {shares.shape} do not fit axis {axis} of shape {a.shape}")
        shares = moveaxis(shares._reshape(shares.shape + (1,) * (a.ndim - shares.ndim)), range(len(axes)), axes)
    total = reductions.sum(ops.broadcast_to(shares, a.shape), axis, keepdims=keepdims)
    if weights is not None and reductions.any(total == 0):
        raise ZeroDivisionError("average: the weights sum to zero")
    result = into(out, reductions.sum(a * shares, axis, keepdims=keepdims) / total)
    return (result, total) if returned else result


def cov(
    m: Any,
    y: Any = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: Any = None,
    aweights: Any = None,
) -> Any:
    tables = [as_float(each) for each in ((m,) if y is None else (m, y))]
    rows = ops.concatenate(
        together(*(each.T if not rowvar and each.ndim == 2 else atleast_2d(each) for each in tables)), 0
    )
    frequency, importance = (beside(rows, 1 if each is None else each, rows.dtype) for each in (fweights, aweights))
    weights = ops.broadcast_to(coerce(frequency * importance), rows.shape[1])
    centre, total = average(rows, 1, weights, True, keepdims=True)
    degrees = total - (int(not bias) if ddof is None else ddof) * reductions.sum(weights * importance) / total
    return squeeze(ops.dot((rows - centre) * weights, (rows - centre).T) / degrees)


def corrcoef(x: Any, y: Any = None, rowvar: bool = True) -> Any:
    covariance = atleast_2d(cov(x, y, rowvar))
    spread = ops.sqrt(covariance.diagonal())
    return squeeze((covariance / spread / spread[:, None]).clip(-1, 1))[()]
