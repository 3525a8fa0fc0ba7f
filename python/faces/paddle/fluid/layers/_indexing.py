"""Layers that read and write by position."""

from __future__ import annotations

from math import prod

import numpy as np
from _arrays.engine import Any, axis_of, filled, ops

from .._inference import probed
from .._layer import DType, Ints, Numbers, Out, Rowwise, Tensor, Tensors, definitions, layer
from .._values import checked, detached, from_host, modes, solid, steps, to_host
from .._variable import Variable
from .ops import _where
from .tensor import _sizes, assign, fill_constant

# In a key, a slice is a list of its three parts, and these stand for what a program's file could not hold.
ELLIPSIS, ARRAY = "...", "array"


def _encoded(key: Any) -> tuple[list[Any], list[Any]]:
    """The key in plain values, and the arrays of positions in it."""
    items, arrays = [], []
    for item in key if isinstance(key, tuple) else (key,):
        if isinstance(item, slice):
            item = [item.start, item.stop, item.step]
        elif item is Ellipsis:
            item = ELLIPSIS
        elif isinstance(item, (list, np.ndarray)) or isinstance(item, Variable) and item._shape != (1,):
            arrays.append(item if isinstance(item, Variable) else assign(np.array(item)))
            item = ARRAY
        items.append(item)
    return items, arrays


def _decoded(key: list[Any], arrays: list[Any]) -> tuple[Any, ...]:
    return tuple(
        [
            slice(*item)
            if type(item) is list
            else ...
            if item == ELLIPSIS
            else arrays.pop(0)
            if item == ARRAY
            else item
            for item in key
        ]
    )


def _part_shape(x: Variable, key: list[Any], arrays: list[Any]) -> Any:
    if arrays:
        return probed(definitions["part"], [x, key, arrays])
    marks = [item for item in key if item is None or isinstance(item, str)]
    rest = x.ndim - len(key) + len(marks)
    if rest < 0:
        raise IndexError(f"too many indices for shape {x._shape}")
    sizes, shape = iter(x._shape), []
    for item in key:
        if item is None or isinstance(item, str):
            shape += [1] if item is None else [next(sizes) for _ in range(rest)]
        elif type(item) is not list:
            size = next(sizes)
            if isinstance(item, int) and size >= 0 and not -size <= item < size:
                raise IndexError(f"index {item} is outside a size of {size}")
        elif (size := next(sizes)) < 0 or any(isinstance(part, Variable) for part in item):
            shape.append(-1)
        else:
            shape.append(len(range(size)[slice(*item)]))
    return [([*shape, *sizes] or [1], x._dtype, x.lod_level)]


@layer(infer=_part_shape)
def _part(x: Tensor, key: Any, arrays: Tensors) -> Rowwise:
    return solid(ops.copy(x[_decoded(key, arrays)]))


@layer(infer=lambda x, *rest: [(x._shape, x._dtype, x.lod_level)])
def _with_part(x: Tensor, key: Any, arrays: Tensors, value: Tensor, out: Out) -> Rowwise:
    result = ops.copy(x)
    result[_decoded(key, arrays)] = value
    return result


def _get_item(x: Variable, key: Any) -> Any:
    return _part(x, *_encoded(key))


def _set_item(x: Variable, key: Any, value: Any) -> None:
    value = value if isinstance(value, Variable) else assign(np.array(value, x._dtype))
    _with_part(x, *_encoded(key), value, x)


def strided_slice(input: Any, axes: Any, starts: Any, ends: Any, strides: Any) -> Any:
    if not isinstance(input, Variable):
        raise TypeError(f"slice: 'input' must be a Variable, not {type(input).__name__}")
    key: list[Any] = [[None] * 3] * input.ndim
    for axis, *bounds in zip(axes, *(_sizes(each, "slice") for each in (starts, ends, strides)), strict=True):
        key[axis_of(axis, input.ndim)] = bounds
    return _part(input, key, [])


def slice_(input: Any, axes: Any, starts: Any, ends: Any) -> Any:
    return strided_slice(input, axes, starts, ends, [1] * len(axes))


def crop_tensor(x: Any, shape: Any = None, offsets: Any = None, name: str | None = None) -> Any:
    """A size of -1 reaches to the end."""
    starts, sizes = [0] * x.ndim if offsets is None else _sizes(offsets, "crop"), _sizes(shape, "crop")
    pairs = zip(starts, sizes, strict=True)
    ends = [None if isinstance(size, int) and size < 0 else start + size for start, size in pairs]
    return slice_(x, range(x.ndim), starts, ends)


def crop(x: Any, shape: Any = None, offsets: Any = None, name: str | None = None) -> Any:
    """A Variable gives its own shape."""
    from .tensor import shape as shape_of

    return crop_tensor(x, shape_of(shape) if isinstance(shape, Variable) else shape, offsets)


def _taken(layer_name: str, x: Any, index: Any, axis: int) -> Any:
    if index.ndim > 1 and index.shape[1:] != (1,):
        raise ValueError(f"{layer_name}: the index must be a vector or a column, not of shape {index.shape}")
    return ops.take(x, checked(layer_name, ops.reshape(index, len(index)), x.shape[axis]), axis, "clip")


@layer
def gather(input: Tensor, index: Ints, overwrite: bool = True) -> Tensor:
    """The gradients of repeated rows are always added, which is what `overwrite=False` asks for."""
    return _taken("gather", input, index, 0)


@layer
def index_select(input: Tensor, index: Ints, dim: int = 0) -> Tensor:
    return _taken("index_select", input, index, dim)


@layer
def index_sample(x: Tensor, index: Ints) -> Tensor:
    return ops.take_along_axis(x, checked("index_sample", index, x.shape[1]), 1)


def _as_rows(layer_name: str, x: Any, index: Any) -> tuple[Any, Any]:
    """`x` with the axes that the last one of `index` counts along merged, and the rows that it names."""
    depth, rows = index.shape[-1], filled(index, index.shape[:-1], 0)
    if depth > x.ndim:
        raise ValueError(f"{layer_name}: shape {x.shape} cannot take {depth} coordinates")
    for axis, size in enumerate(x.shape[:depth]):
        rows = rows * size + checked(layer_name, index[..., axis], size)
    return ops.reshape(x, (prod(x.shape[:depth]), *x.shape[depth:])), rows


@layer
def gather_nd(input: Tensor, index: Ints, name: str | None = None) -> Tensor:
    return solid(ops.take(*_as_rows("gather_nd", input, index), 0, "clip"))


@layer
def scatter(input: Tensor, index: Ints, updates: Tensor, name: str | None = None, overwrite: bool = True) -> Tensor:
    """Without `overwrite`, each row named becomes the sum of its updates."""
    rows = checked("scatter", ops.reshape(index, len(index)), len(input))
    if overwrite:
        return ops.put(input, rows, updates, 0, False)
    return ops.put(ops.put(input, rows, 0, 0, False), rows, updates, 0, True)


@layer
def scatter_nd_add(ref: Numbers, index: Ints, updates: Numbers, name: str | None = None) -> Tensor:
    return ops.reshape(ops.put(*_as_rows("scatter_nd_add", ref, index), updates, 0, True), ref.shape)


def scatter_nd(index: Any, updates: Any, shape: Any, name: str | None = None) -> Any:
    return scatter_nd_add(fill_constant(shape, updates.dtype, 0), index, updates, name)


@layer(infer=lambda condition: [([-1, condition.ndim], "int64", 0)])
def where(condition: Tensor) -> Tensor:
    """The coordinates of the elements that are not zero."""
    return ops.stack(ops.nonzero(condition), 1)


def nonzero(input: Any, as_tuple: bool = False) -> Any:
    found = where(input)
    return tuple(found[:, axis : axis + 1] for axis in range(input.ndim)) if as_tuple else found


@layer
def multiplex(inputs: Tensors, index: Ints) -> Tensor:
    rows = checked("multiplex", ops.reshape(index, -1), len(inputs)) * len(inputs[0]) + steps(len(index))
    return ops.take(ops.concatenate(inputs, 0), rows, 0, "clip")


@layer(stops=True)
def _one_hot(input: Ints, depth: Any, allow_out_of_range: bool, drops_last: bool) -> Rowwise:
    indices = input if allow_out_of_range else checked("one_hot", input, depth)
    return ops.one_hot(indices[..., 0] if drops_last and input.shape[-1] == 1 else indices, depth, 1, 0, "float32")


def one_hot(input: Any, depth: Any, allow_out_of_range: bool = False) -> Any:
    """Replaces a last axis of size 1, where `fluid.one_hot` adds an axis."""
    return _one_hot(input, depth, allow_out_of_range, True)


@layer
def _lookup(ids: Ints, table: Numbers, padding_idx: int | None, drops_last: bool, name: str | None) -> Rowwise:
    if drops_last and ids.shape[-1] != 1:
        raise ValueError(f"embedding: the last size of the ids must be 1, but their shape is {ids.shape}")
    padding = padding_idx if padding_idx is None or padding_idx >= 0 else padding_idx + len(table)
    ids = ops.reshape(checked("embedding", ids, len(table)), ids.shape[:-1] if drops_last else ids.shape)
    rows = ops.take(table, ids, 0, "clip")
    return rows if padding is None else _where((ids != padding)[..., None], rows, 0)


@layer
def shard_index(input: Ints, index_num: int, nshards: int, shard_id: int, ignore_value: int = -1) -> Rowwise:
    size = -(-index_num // nshards)
    return _where(checked("shard_index", input, index_num) // size == shard_id, input % size, ignore_value)


def _unique_shapes(x: Variable, dtype: str) -> Any:
    return [([-1], x._dtype, 0), (x._shape, dtype, 0), ([-1], dtype, 0)]


@layer(infer=_unique_shapes)
def unique_with_counts(x: Numbers, dtype: DType = "int32") -> tuple[Tensor, Tensor, Tensor]:
    """The values in the order of their first appearance, each element's place among them, and their counts."""
    values, firsts, places, counts = np.unique(to_host(detached(x)), True, True, True)
    order = np.argsort(firsts)
    parts = ((values[order], None), (np.argsort(order)[places], dtype), (counts[order], dtype))
    return tuple(from_host(part, modes.place, kind) for part, kind in parts)


def unique(x: Any, dtype: Any = "int32") -> tuple[Any, Any]:
    return unique_with_counts(x, dtype)[:2]
