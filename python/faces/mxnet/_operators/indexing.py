"""Operators that slice, gather and scatter."""

from __future__ import annotations

import builtins
import math
from itertools import zip_longest

from _arrays import indexing
from _arrays.engine import Any, along, as_tuple, axes_of, axis_of, counting, filled, ops
from _arrays.errors import BadValue
from _arrays.layout import moveaxis

from .registry import operator


def slices(begin: Any, end: Any, step: Any) -> tuple[builtins.slice, ...]:
    parts = (as_tuple(each) if each is not None else () for each in (begin, end, step))
    return tuple(builtins.slice(*bounds) for bounds in zip_longest(*parts))


@operator("slice", "crop", npx="slice")
def slice(data: Any, begin: Any, end: Any, step: Any = None) -> Any:
    return data[slices(begin, end, step)]


@operator("slice_axis")
def slice_axis(data: Any, axis: int, begin: int, end: int | None) -> Any:
    size = data.shape[axis_of(axis, data.ndim)]
    if not -size <= begin < size or end is not None and not -size <= end <= size:
        raise BadValue(f"slice_axis: {begin} to {end} is out of range for axis {axis} of shape {data.shape}")
    return data[along(axis_of(axis, data.ndim), builtins.slice(begin, end))]


@operator("slice_like")
def slice_like(data: Any, shape_like: Any, axes: Any = ()) -> Any:
    if axes == () and data.ndim != shape_like.ndim:
        raise BadValue(f"slice_like: shapes {data.shape} and {shape_like.shape} differ in dimensions; give axes")
    for axis in axes_of(None if axes == () else axes, data.ndim):
        data = slice_axis(data, axis, 0, shape_like.shape[axis])
    return data


@operator("take")
def take(a: Any, indices: Any, axis: int = 0, mode: str = "clip") -> Any:
    return indexing.take(a, indices, axis) if mode == "raise" else ops.take(a, indices, axis, mode)


@operator("pick", "choose_element_0index", npx="pick")
def pick(data: Any, index: Any, axis: int = -1, keepdims: bool = False, mode: str = "clip") -> Any:
    return ops.pick(data, index, axis, keepdims, mode)


@operator("batch_take")
def batch_take(a: Any, indices: Any) -> Any:
    return ops.pick(a, indices, -1, False, "clip")


@operator("fill_element_0index")
def fill_element_0index(lhs: Any, mhs: Any, rhs: Any) -> Any:
    return ops.select(ops.one_hot(rhs, lhs.shape[1], True, False, bool), mhs[:, None], lhs)


@operator("one_hot", npx="one_hot")
def one_hot(indices: Any, depth: int, on_value: float = 1, off_value: float = 0, dtype: Any = "float32") -> Any:
    return ops.one_hot(indices, depth, on_value, off_value, dtype)


def flat_positions(indices: Any, shape: Any) -> Any:
    """The first axis of `indices` holds coordinates in the leading axes of `shape`, which may be negative."""
    if not indices.ndim or len(indices) > len(shape):
        raise BadValue(f"indices of shape {indices.shape} do not fit shape {shape}")
    flat: Any = 0
    for coordinates, size in zip(indices, shape, strict=False):
        flat = flat * size + indexing.resolved(indices, coordinates, size, "raise")
    return flat


@operator("gather_nd", npx="gather_nd")
def gather_nd(data: Any, indices: Any) -> Any:
    rows = data._reshape((math.prod(data.shape[: len(indices)]), *data.shape[len(indices) :]))
    return ops.take(rows, flat_positions(indices, data.shape), 0, "clip")


@operator("scatter_nd")
def scatter_nd(data: Any, indices: Any, shape: Any) -> Any:
    rows = filled(data, (math.prod(shape[: len(indices)]), *shape[len(indices) :]), 0)
    return ops.put(rows, flat_positions(indices, shape), data, 0, False)._reshape(shape)


@operator("ravel_multi_index")
def ravel_multi_index(data: Any, shape: Any) -> Any:
    return sum(data[axis] * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


@operator("unravel_index")
def unravel_index(data: Any, shape: Any) -> Any:
    """The first size may be -1, since it bounds nothing."""
    sizes = (1 << 40 if shape[0] == -1 else shape[0], *shape[1:])
    return ops.cast(ops.stack(indexing.unravel_index(data, sizes), 0), data.dtype)


@operator(npx="nonzero")
def nonzero(a: Any) -> Any:
    return indexing.argwhere(a)


@operator("contrib.boolean_mask")
def boolean_mask(data: Any, index: Any, axis: int = 0) -> Any:
    return data[along(axis_of(axis, data.ndim), index != 0)]


@operator("contrib.index_copy")
def index_copy(old_tensor: Any, index_vector: Any, new_tensor: Any) -> Any:
    return ops.put(
        old_tensor, indexing.resolved(old_tensor, index_vector, len(old_tensor), "raise"), new_tensor, 0, False
    )


@operator("contrib.index_array")
def index_array(data: Any, axes: Any = None) -> Any:
    coordinates = indexing.unravel_index(counting(data, data.size)._reshape(data.shape), data.shape)
    return moveaxis(
        ops.stack([coordinates[axis] for axis in (range(data.ndim) if axes is None else as_tuple(axes))], 0), 0, -1
    )
