"""Sorting operators."""

from __future__ import annotations

from _arrays.engine import Any, filled, flat_unless, ops
from _arrays.indexing import put_along_axis
from _gradbook_unsupported import choice

from .registry import operator


@operator("sort")
def sort(data: Any, axis: int | None = -1, is_ascend: bool = True) -> Any:
    return ops.sort(*flat_unless(data, axis), not is_ascend)


@operator("argsort")
def argsort(data: Any, axis: int | None = -1, is_ascend: bool = True, dtype: Any = "float32") -> Any:
    return ops.cast(ops.argsort(*flat_unless(data, axis), not is_ascend, None), dtype)


@operator("topk", npx="topk")
def topk(
    data: Any,
    axis: int | None = -1,
    k: int = 1,
    ret_typ: str = "indices",
    is_ascend: bool = False,
    dtype: Any = "float32",
) -> Any:
    lines, axis = flat_unless(data, axis)
    order = ops.argsort(lines, axis, not is_ascend, k if k > 0 else None)
    if choice("ret_typ", ret_typ, ("indices", "value", "mask", "both")) == "mask":
        mask = filled(lines, lines.shape, 0)
        put_along_axis(mask, order, 1, axis)
        return mask._reshape(data.shape)
    if ret_typ == "indices":
        return ops.cast(order, dtype)
    values = ops.take_along_axis(lines, order, axis)
    return values if ret_typ == "value" else (values, ops.cast(order, dtype))
