"""Reductions. They keep the dtype of their input, and positions are floats."""

from __future__ import annotations

from _arrays import reductions
from _arrays.engine import Any, axes_of, ops
from _gradbook_unsupported import choice

from .registry import operator


def chosen(data: Any, axis: Any, exclude: bool = False) -> tuple[int, ...]:
    """No axis at all means every axis."""
    if axis is None or axis == () or axis == []:
        return tuple(range(data.ndim))
    axes = axes_of(axis, data.ndim)
    return tuple(each for each in range(data.ndim) if each not in axes) if exclude else axes


def reduction(names: str, reduce: Any) -> None:
    def function(data: Any, axis: Any = None, keepdims: bool = False, exclude: bool = False) -> Any:
        return ops.cast(reduce(data, chosen(data, axis, exclude), keepdims=keepdims), data.dtype)

    function.__name__ = names.split()[0]
    operator(*names.split())(function)


for names in ("sum sum_axis", "max max_axis", "min min_axis", "mean", "prod", "nansum", "nanprod"):
    reduction(names, getattr(reductions, names.split()[0]))


@operator("norm")
def norm(data: Any, ord: int = 2, axis: Any = None, out_dtype: Any = None, keepdims: bool = False) -> Any:
    axes, wide = chosen(data, axis), data if data.dtype.kind == "f" else ops.cast(data, "float64")
    size = ops.l2_norm(wide, axes, keepdims) if choice("ord", ord, (1, 2)) == 2 else ops.sum(abs(wide), axes, keepdims)
    return ops.cast(size, data.dtype if out_dtype is None else out_dtype)


@operator("argmax")
def argmax(data: Any, axis: int | None = None, keepdims: bool = False) -> Any:
    return ops.cast(ops.argmax(data, axis, keepdims), data.dtype)


@operator("argmin")
def argmin(data: Any, axis: int | None = None, keepdims: bool = False) -> Any:
    return ops.cast(ops.argmin(data, axis, keepdims), data.dtype)


@operator("argmax_channel")
def argmax_channel(data: Any) -> Any:
    return argmax(data, 1)


@operator("moments")
def moments(data: Any, axes: Any = None, keepdims: bool = False) -> Any:
    return ops.mean(data, chosen(data, axes), keepdims), ops.variance(data, chosen(data, axes), 0, keepdims)


@operator("cumsum")
def cumsum(a: Any, axis: int | None = None, dtype: Any = None) -> Any:
    return reductions.cumsum(a, axis, dtype)


@operator("multi_sum_sq")
def multi_sum_sq(*data: Any, num_arrays: int | None = None) -> Any:
    return ops.stack([ops.square(ops.cast(each, "float32")).sum() for each in data[:num_arrays]], 0)
