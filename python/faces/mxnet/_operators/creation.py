"""Operators that make arrays from numbers. They are float32 unless asked otherwise."""

from __future__ import annotations

import math

from _arrays.creation import Creator
from _arrays.engine import NP, Any, ops
from _gradbook_unsupported import choice

from .registry import operator

create = Creator(NP)


@operator("arange")
def arange(
    start: float,
    stop: float | None = None,
    step: float = 1.0,
    repeat: int = 1,
    infer_range: None = None,
    ctx: Any = None,
    dtype: Any = None,
) -> Any:
    choice("infer_range", infer_range, (None, False))
    start, end, step = (
        int(each) if isinstance(each, float) and each.is_integer() else each for each in (start, stop or 0, step)
    )
    return ops.repeat(create.arange(start, None if stop is None else end, step, dtype, ctx), repeat, 0)


@operator("contrib.arange_like", npx="arange_like")
def arange_like(
    data: Any, start: float = 0, step: float = 1, repeat: int = 1, ctx: Any = None, axis: int | None = None
) -> Any:
    shape = data.shape if axis is None else (data.shape[axis],)
    counter = ops.sequence(0, 1, math.prod(shape), "int64", data if ctx is None else ctx, dialect=NP) // repeat
    return ops.cast(ops.cast(counter, "float32") * step + start, data.dtype)._reshape(shape)


@operator("linspace")
def linspace(start: float, stop: float, num: int, endpoint: bool = True, ctx: Any = None, dtype: Any = None) -> Any:
    return create.linspace(start, stop, num, endpoint, dtype=dtype, ctx=ctx)


@operator("eye")
def eye(N: int, M: int = 0, k: int = 0, ctx: Any = None, dtype: Any = None) -> Any:
    return create.eye(N, M or N, k, dtype, ctx)
