"""Functions that select elements, or give their positions."""

from __future__ import annotations

import math
from itertools import product

from _gradbook_unsupported import choice

from . import reductions
from .engine import Any, as_tuple, axes_of, beside, coerce, counting, filled, flat_unless, into, ops, together
from .layout import broadcast_arrays, moveaxis, ravel, resize

__all__ = """
    apply_along_axis apply_over_axes argwhere choose compress copyto diag_indices_from extract fill_diagonal
    flatnonzero ix_ ndenumerate ndindex nonzero piecewise place put put_along_axis putmask ravel_multi_index select take
    take_along_axis tril_indices_from triu_indices_from unravel_index where
""".split()


def check_bounds(indices: Any, size: int, least: int | None = None) -> None:
    for index in (int(reductions.min(indices)), int(reductions.max(indices))) if indices.size else ():
        if not (-size if least is None else least) <= index < size:
            raise IndexError(f"index {index} is out of bounds for an axis with size {size}")


def resolved(a: Any, indices: Any, size: int, mode: str) -> Any:
    """The indices beside `a`, as int64 from 0 to `size - 1`."""
    indices = beside(a, indices, "int64")
    if choice("mode", mode, ("raise", "wrap", "clip")) == "raise":
        check_bounds(indices, size)
    return coerce(indices.clip(0, size - 1) if mode == "clip" else indices % size)


def take(a: Any, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise") -> Any:
    a, axis = flat_unless(a, axis)
    return into(out, ops.take(a, resolved(a, indices, a.shape[axis], mode), axis, "clip"))


def take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Any:
    a, axis = flat_unless(arr, axis)
    return ops.take_along_axis(a, resolved(a, indices, a.shape[axis], "raise"), axis)


def put(a: Any, ind: Any, v: Any, mode: str = "raise") -> None:
    places = ravel(resolved(a, ind, a.size, mode))
    a[...] = ops.put(ravel(a), places, resize(beside(a, v, a.dtype), places.size), 0, False)._reshape(a.shape)


def put_along_axis(arr: Any, indices: Any, values: Any, axis: int | None) -> None:
    places = take_along_axis(counting(arr, arr.size)._reshape(arr.shape), indices, axis)
    put(arr, places, ops.broadcast_to(beside(arr, values), places.shape))


def place(arr: Any, mask: Any, vals: Any) -> None:
    put(arr, flatnonzero(mask), vals)


def putmask(a: Any, mask: Any, values: Any) -> None:
    a[...] = where(mask, resize(beside(a, values, a.dtype), a.shape), a)


def copyto(dst: Any, src: Any, where: Any = True) -> None:
    dst[...] = src if where is True else ops.select(beside(dst, where), beside(dst, src, dst.dtype), dst)


def fill_diagonal(a: Any, val: Any) -> None:
    line = counting(a, min(a.shape))
    a[(line,) * a.ndim] = resize(beside(a, val), line.size)


def nonzero(a: Any) -> tuple[Any, ...]:
    a = coerce(a)
    return ops.nonzero(a if a.ndim else ravel(a))


def flatnonzero(a: Any) -> Any:
    return nonzero(ravel(a))[0]


def argwhere(a: Any) -> Any:
    return ops.stack(nonzero(a), 1)


def where(condition: Any, x: Any = None, y: Any = None) -> Any:
    if x is None and y is None:
        return nonzero(condition)
    if x is None or y is None:
        raise ValueError("where: give both x and y, or neither")
    condition = coerce(condition)
    # As truth values, it has a say in the dialect and the device, but none in the dtype.
    _, x, y = together(condition if condition._dtype_name == "bool" else condition != 0, x, y)
    return coerce(ops.select(beside(x, condition), x, y))


def select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    for condition, value in reversed(list(zip(condlist, choicelist, strict=True))):
        default = where(condition, value, default)
    return default


def choose(a: Any, choices: Any, out: Any = None, mode: str = "raise") -> Any:
    index, *options = broadcast_arrays(a, *together(*choices))
    if mode == "raise" and reductions.any((index < 0) | (index >= len(options))):
        raise ValueError("choose: an entry is not the number of a choice")
    stacked = ops.stack(options, 0)
    return into(out, ops.take_along_axis(stacked, resolved(stacked, index, len(options), mode)[None], 0)[0])


def compress(condition: Any, a: Any, axis: int | None = None, out: Any = None) -> Any:
    return take(a, flatnonzero(condition), axis, out)


def extract(condition: Any, arr: Any) -> Any:
    return compress(condition, arr)


def piecewise(x: Any, condlist: Any, funclist: Any, *args: Any, **kw: Any) -> Any:
    x = coerce(x)
    conditions = [beside(x, each, bool) for each in (condlist if isinstance(condlist, (list, tuple)) else [condlist])]
    if len(funclist) == len(conditions) + 1:
        conditions.append(~reductions.any(ops.stack(conditions, 0), 0))
    result = filled(x, x.shape, 0)
    for condition, function in zip(conditions, funclist, strict=True):
        result[condition] = function(x[condition], *args, **kw) if callable(function) else function
    return result


def ix_(*args: Any) -> tuple[Any, ...]:
    lines = [
        flatnonzero(each) if each.dtype == bool else each if each.size else ops.cast(each, "int64")
        for each in map(coerce, args)
    ]
    return tuple(
        line._reshape([line.size if other == axis else 1 for other in range(len(lines))])
        for axis, line in enumerate(lines)
    )


def unravel_index(indices: Any, shape: Any, order: str = "C") -> tuple[Any, ...]:
    flat, sizes = coerce(ops.cast(coerce(indices), "int64")), as_tuple(shape)
    if reductions.any((flat < 0) | (flat >= math.prod(sizes))):
        raise ValueError(f"unravel_index: an index is out of bounds for shape {sizes}")
    if choice("order", order, "CF") == "F":
        return unravel_index(flat, sizes[::-1])[::-1]
    return tuple(flat // math.prod(sizes[axis + 1 :]) % size for axis, size in enumerate(sizes))


def ravel_multi_index(multi_index: Any, dims: Any, mode: str = "raise", order: str = "C") -> Any:
    pairs, flat = list(zip(map(coerce, multi_index), as_tuple(dims), strict=True)), 0
    for index, size in pairs if choice("order", order, "CF") == "C" else pairs[::-1]:
        if mode == "raise" and reductions.any((index < 0) | (index >= size)):
            raise ValueError(f"ravel_multi_index: an index is out of bounds for shape {dims}")
        flat = flat * size + resolved(index, index, size, mode)
    return flat


def diag_indices_from(arr: Any) -> tuple[Any, ...]:
    if arr.ndim < 2 or len(set(arr.shape)) != 1:
        raise ValueError(f"diag_indices_from: needs two or more axes of one size, not shape {arr.shape}")
    return (counting(arr, len(arr)),) * arr.ndim


def tril_indices_from(arr: Any, k: int = 0) -> tuple[Any, ...]:
    return nonzero(ops.triangle(filled(arr, arr.shape, True, bool), k, False))


def triu_indices_from(arr: Any, k: int = 0) -> tuple[Any, ...]:
    return nonzero(ops.triangle(filled(arr, arr.shape, True, bool), k, True))


def ndindex(*shape: Any) -> Any:
    return product(*map(range, as_tuple(shape[0]) if len(shape) == 1 else shape))


def ndenumerate(arr: Any) -> Any:
    return zip(ndindex(coerce(arr).shape), ravel(arr), strict=True)


def apply_along_axis(func1d: Any, axis: int, arr: Any, *args: Any, **kwargs: Any) -> Any:
    a, axis = flat_unless(arr, axis)
    lines = moveaxis(a, axis, -1)
    results = ops.stack(
        together(*(coerce(func1d(line, *args, **kwargs)) for line in lines._reshape((-1, a.shape[axis])))), 0
    )
    added = range(results.ndim - 1)
    return moveaxis(
        results._reshape(lines.shape[:-1] + results.shape[1:]),
        [a.ndim - 1 + each for each in added],
        [axis + each for each in added],
    )


def apply_over_axes(func: Any, a: Any, axes: Any) -> Any:
    a = coerce(a)
    for axis in axes_of(axes, a.ndim):
        result = coerce(func(a, axis))
        a = result if result.ndim == a.ndim else result._reshape(a.shape[:axis] + (1,) + a.shape[axis + 1 :])
    return a
