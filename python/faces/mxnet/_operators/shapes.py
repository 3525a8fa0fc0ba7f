"""Operators that change an array's shape, or the order of its elements."""

from __future__ import annotations

import math

from _arrays import layout
from _arrays.engine import Any, as_tuple, axis_of, beside, ops
from _arrays.errors import BadValue

from .registry import operator

# What the special sizes of a reshape mean, in `nd` and in `npx`. In both, -1 is inferred.
CLASSIC_CODES = {0: "keep", -2: "keep the rest", -3: "merge", -4: "split"}
EXTENSION_CODES = {-2: "keep", -3: "drop", -4: "keep the rest", -5: "merge", -6: "split"}


def resolved(old: tuple[int, ...], wanted: Any, reverse: bool, codes: dict[int, str] = CLASSIC_CODES) -> list[int]:
    """Plain sizes, and at most one -1, for sizes that may hold special codes."""
    order = -1 if reverse else 1
    left, items, sizes = list(old[::order]), iter(as_tuple(wanted)[::order]), []
    try:
        for item in items:
            meaning = codes.get(item)
            if meaning is None:
                sizes.append(item)
                del left[:1]
            elif meaning == "keep the rest":
                sizes, left = sizes + left, []
            elif meaning == "split":
                whole, first, second = left.pop(0), next(items), next(items)
                sizes += [whole // second if first == -1 else first, whole // first if second == -1 else second]
                if sizes[-1] * sizes[-2] != whole or sizes[-1] < 0:
                    raise IndexError
            elif meaning == "drop":
                if left.pop(0) != 1:
                    raise IndexError
            else:
                sizes.append(left.pop(0) * left.pop(0) if meaning == "merge" else left.pop(0))
    except (IndexError, StopIteration, ZeroDivisionError):
        raise BadValue(f"reshape: the codes {wanted} do not fit shape {old}") from None
    return sizes[::order]


@operator("reshape", "Reshape")
def reshape(data: Any, shape: Any, reverse: bool = False) -> Any:
    return data._reshape(resolved(data.shape, shape, reverse))


@operator(npx="reshape")
def extension_reshape(a: Any, newshape: Any, reverse: bool = False) -> Any:
    return a._reshape(resolved(a.shape, newshape, reverse, EXTENSION_CODES))


@operator("reshape_like", npx="reshape_like")
def reshape_like(
    lhs: Any,
    rhs: Any,
    lhs_begin: int | None = None,
    lhs_end: int | None = None,
    rhs_begin: int | None = None,
    rhs_end: int | None = None,
) -> Any:
    sizes = list(lhs.shape)
    sizes[lhs_begin:lhs_end] = rhs.shape[rhs_begin:rhs_end]
    return lhs._reshape(sizes)


@operator("flatten", "Flatten", npx="batch_flatten")
def flatten(data: Any) -> Any:
    return data._reshape((data.shape[0], math.prod(data.shape[1:])))


@operator("expand_dims")
def expand_dims(data: Any, axis: int) -> Any:
    return layout.expand_dims(data, axis)


@operator("squeeze")
def squeeze(data: Any, axis: Any = None) -> Any:
    return layout.squeeze(data, axis)


@operator("transpose")
def transpose(data: Any, axes: Any = None) -> Any:
    return data._transpose(axes or None)


@operator("swapaxes", "SwapAxis")
def swapaxes(data: Any, dim1: int = 0, dim2: int = 0) -> Any:
    return layout.swapaxes(data, dim1, dim2)


@operator("moveaxis")
def moveaxis(tensor: Any, source: Any, destination: Any) -> Any:
    return layout.moveaxis(tensor, source, destination)


@operator("flip", "reverse")
def flip(data: Any, axis: Any) -> Any:
    return layout.flip(data, axis)


@operator("broadcast_to")
def broadcast_to(data: Any, shape: Any) -> Any:
    """A size of 0 keeps that axis."""
    sizes = as_tuple(shape)
    old = (1,) * (len(sizes) - data.ndim) + data.shape
    return ops.broadcast_to(data, [size or kept for size, kept in zip(sizes, old, strict=False)])


def stretched(data: Any, axes: Any, sizes: Any) -> Any:
    shape = list(data.shape)
    for axis, size in zip(as_tuple(axes), as_tuple(sizes), strict=True):
        shape[axis_of(axis, data.ndim)] = size
    return ops.broadcast_to(data, shape)


@operator("broadcast_axis", "broadcast_axes")
def broadcast_axis(data: Any, axis: Any = (), size: Any = ()) -> Any:
    return stretched(data, axis, size)


@operator("broadcast_like")
def broadcast_like(lhs: Any, rhs: Any, lhs_axes: Any = None, rhs_axes: Any = None) -> Any:
    if lhs_axes is None and rhs_axes is None:
        return ops.broadcast_to(lhs, rhs.shape)
    if lhs_axes is None or rhs_axes is None or not 0 < len(as_tuple(lhs_axes)) == len(as_tuple(rhs_axes)):
        raise BadValue(f"broadcast_like: needs as many lhs_axes as rhs_axes, not {lhs_axes} and {rhs_axes}")
    return stretched(lhs, lhs_axes, [rhs.shape[axis] for axis in as_tuple(rhs_axes)])


@operator("shape_array", npx="shape_array")
def shape_array(data: Any) -> Any:
    return beside(data, data.shape, "int64")


@operator("size_array")
def size_array(data: Any) -> Any:
    return beside(data, [data.size], "int64")


@operator("depth_to_space")
def depth_to_space(data: Any, block_size: int) -> Any:
    (batch, _, height, width), side = data.shape, block_size
    blocks = data._reshape((batch, side, side, -1, height, width))._transpose((0, 3, 4, 1, 5, 2))
    return blocks._reshape((batch, -1, height * side, width * side))


@operator("space_to_depth")
def space_to_depth(data: Any, block_size: int) -> Any:
    (batch, channels, height, width), side = data.shape, block_size
    blocks = data._reshape((batch, channels, height // side, side, width // side, side))._transpose((0, 3, 5, 1, 2, 4))
    return blocks._reshape((batch, -1, height // side, width // side))


@operator("diag")
def diag(data: Any, k: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    return ops.diagonal_matrix(data, k) if data.ndim == 1 else ops.diagonal(data, k, axis1, axis2)
