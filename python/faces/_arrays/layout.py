"""Functions that give the same elements in another shape or order."""

from __future__ import annotations

import math

from _gradbook_unsupported import choice

from .engine import NUMPY, Any, along, as_tuple, axes_of, axis_of, coerce, counting, flat_unless, into, ops, viewed

__all__ = """
    atleast_1d atleast_2d atleast_3d broadcast_arrays broadcast_shapes broadcast_to copy diag diagflat diagonal
    expand_dims flip fliplr flipud may_share_memory moveaxis ndim ravel reshape resize roll rollaxis rot90 shape
    shares_memory size squeeze swapaxes transpose tril triu
""".split()


def shape(a: Any) -> tuple[int, ...]:
    return coerce(a).shape


def ndim(a: Any) -> int:
    return coerce(a).ndim


def size(a: Any, axis: int | None = None) -> int:
    return coerce(a).size if axis is None else coerce(a).shape[axis]


def copy(a: Any, out: Any = None) -> Any:
    a = coerce(a)
    return into(out, a._converted(a._dialect, None, a))


def reshape(a: Any, shape: Any = None, order: str = "C", *, newshape: Any = None) -> Any:
    sizes = shape if newshape is None else newshape
    if choice("order", order, "CF") == "C":
        return coerce(a)._reshape(sizes)
    return coerce(a)._transpose(None)._reshape(as_tuple(sizes)[::-1])._transpose(None)


def ravel(a: Any, order: str = "C") -> Any:
    return reshape(a, -1, order)


def transpose(a: Any, axes: Any = None) -> Any:
    return coerce(a)._transpose(axes)


def swapaxes(a: Any, axis1: int, axis2: int) -> Any:
    a = coerce(a)
    order = list(range(a.ndim))
    first, second = axis_of(axis1, a.ndim), axis_of(axis2, a.ndim)
    order[first], order[second] = second, first
    return a._transpose(order)


def moveaxis(a: Any, source: Any, destination: Any) -> Any:
    a = coerce(a)
    sources, destinations = axes_of(source, a.ndim), axes_of(destination, a.ndim)
    if len(sources) != len(destinations):
        raise ValueError("moveaxis: source and destination must name as many axes")
    order = [axis for axis in range(a.ndim) if axis not in sources]
    for place, axis in sorted(zip(destinations, sources, strict=True)):
        order.insert(place, axis)
    return a._transpose(order)


def rollaxis(a: Any, axis: int, start: int = 0) -> Any:
    axis, start = axis_of(axis, ndim(a)), start + ndim(a) if start < 0 else start
    return moveaxis(a, axis, start - (axis < start))


def expand_dims(a: Any, axis: Any) -> Any:
    a = coerce(a)
    sizes = list(a.shape)
    for place in sorted(axes_of(axis, a.ndim + len(as_tuple(axis)))):
        sizes.insert(place, 1)
    return a._reshape(sizes)


def squeeze(a: Any, axis: Any = None) -> Any:
    a = coerce(a)
    chosen = axes_of(axis, a.ndim)
    if axis is not None and any(a.shape[each] != 1 for each in chosen):
        raise ValueError(f"squeeze: axis {axis} of shape {a.shape} does not have size 1")
    return a._reshape([length for each, length in enumerate(a.shape) if length != 1 or each not in chosen])


def each_with_axes(arrays: tuple[Any, ...], added: dict[int, tuple[int, ...]]) -> Any:
    results = tuple(expand_dims(a, added[a.ndim]) if a.ndim in added else a for a in map(coerce, arrays))
    return results[0] if len(results) == 1 else results


def atleast_1d(*arys: Any) -> Any:
    return each_with_axes(arys, {0: (0,)})


def atleast_2d(*arys: Any) -> Any:
    return each_with_axes(arys, {0: (0, 1), 1: (0,)})


def atleast_3d(*arys: Any) -> Any:
    return each_with_axes(arys, {0: (0, 1, 2), 1: (0, 2), 2: (2,)})


def broadcast_to(array: Any, shape: Any) -> Any:
    a = coerce(array)
    return a._broadcast(shape) if a._dialect == NUMPY else ops.broadcast_to(a, shape)


def broadcast_shapes(*shapes: Any) -> tuple[int, ...]:
    result: tuple[int, ...] = ()
    for sizes in map(as_tuple, shapes):
        pairs = list(
            zip((1,) * (len(sizes) - len(result)) + result, (1,) * (len(result) - len(sizes)) + sizes, strict=True)
        )
        if any(1 not in pair and pair[0] != pair[1] for pair in pairs):
            raise ValueError(f"shapes {result} and {sizes} do not broadcast")
        result = tuple(new if old == 1 else old for old, new in pairs)
    return result


def broadcast_arrays(*args: Any) -> tuple[Any, ...]:
    common = broadcast_shapes(*map(shape, args))
    return tuple(a if a.shape == common else broadcast_to(a, common) for a in map(coerce, args))


def flip(m: Any, axis: Any = None, out: Any = None) -> Any:
    m = coerce(m)
    chosen = axes_of(axis, m.ndim)
    return into(out, viewed(m[tuple(slice(None, None, -1 if each in chosen else 1) for each in range(m.ndim))]))


def fliplr(m: Any) -> Any:
    return flip(m, 1)


def flipud(m: Any) -> Any:
    return flip(m, 0)


def rot90(m: Any, k: int = 1, axes: Any = (0, 1)) -> Any:
    m = coerce(m)
    first, second = axes_of(axes, m.ndim)
    for _ in range(k % 4):
        m = swapaxes(flip(m, second), first, second)
    return viewed(m)


def roll(a: Any, shift: Any, axis: Any = None) -> Any:
    original = coerce(a)
    rolled, _ = flat_unless(original, None if axis is None else 0)
    shifts, axes = as_tuple(shift), (0,) if axis is None else as_tuple(axis)
    for steps, each in zip(
        shifts * len(axes) if len(shifts) == 1 else shifts, axes * len(shifts) if len(axes) == 1 else axes, strict=True
    ):
        each = axis_of(each, rolled.ndim)
        cut = -int(steps) % max(rolled.shape[each], 1)
        rolled = ops.concatenate([rolled[along(each, slice(cut, None))], rolled[along(each, slice(cut))]], each)
    return rolled._reshape(original.shape)


def resize(a: Any, new_shape: Any) -> Any:
    flat, count = ravel(a), math.prod(as_tuple(new_shape))
    return (ops.take(flat, counting(flat, count), 0, "wrap") if flat.size else ops.pad(flat, (0, count), 0))._reshape(
        new_shape
    )


def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Any:
    return ops.diagonal(coerce(a), offset, axis1, axis2)


def diag(v: Any, k: int = 0) -> Any:
    v = coerce(v)
    if v.ndim not in (1, 2):
        raise ValueError(f"diag: needs one or two axes, not shape {v.shape}")
    return ops.diagonal_matrix(v, k) if v.ndim == 1 else diagonal(v, k)


def diagflat(v: Any, k: int = 0) -> Any:
    return diag(ravel(v), k)


def triangle(m: Any, k: int, upper: bool) -> Any:
    m = coerce(m)
    return ops.triangle(ops.broadcast_to(m, m.shape * 2) if m.ndim == 1 else m, k, upper)


def tril(m: Any, k: int = 0) -> Any:
    return triangle(m, k, False)


def triu(m: Any, k: int = 0) -> Any:
    return triangle(m, k, True)


def positions_of(a: Any) -> Any:
    """Where each element lies in the array's storage."""
    _, positions, strides = a._placement()
    for axis, (length, stride) in enumerate(zip(a.shape, strides, strict=True)):
        positions = positions + counting(a, length)._reshape((length,) + (1,) * (a.ndim - axis - 1)) * stride
    return ravel(positions)


def may_share_memory(a: Any, b: Any) -> bool:
    a, b = coerce(a), coerce(b)
    if a._placement()[0] != b._placement()[0] or not a.size or not b.size:
        return False
    first, second = positions_of(a), positions_of(b)
    return int(first.min()) <= int(second.max()) and int(second.min()) <= int(first.max())


def shares_memory(a: Any, b: Any) -> bool:
    return may_share_memory(a, b) and not set(positions_of(a).tolist()).isdisjoint(positions_of(b).tolist())
