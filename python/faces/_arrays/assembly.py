"""Functions that join, split, repeat, pad and edit arrays."""

from __future__ import annotations

from itertools import accumulate, pairwise

from _gradbook_unsupported import choice

from . import reductions
from .engine import Any, along, axis_of, beside, coerce, counting, filled, flat_unless, into, ops, together, viewed
from .layout import atleast_1d, atleast_2d, atleast_3d, broadcast_arrays, broadcast_to, copy, moveaxis, ravel
from .statistics import median

__all__ = """
    append array_split block column_stack concat concatenate delete dsplit dstack hsplit hstack insert meshgrid pad
    repeat row_stack split stack tile trim_zeros vsplit vstack
""".split()


def parts_of(arrays: Any, dtype: Any) -> list[Any]:
    parts = [coerce(each) for each in arrays]
    if not parts:
        raise ValueError("need at least one array to join")
    return together(*parts) if dtype is None else [coerce(ops.cast(part, dtype)) for part in parts]


def concatenate(seq: Any, axis: int | None = 0, out: Any = None, *, dtype: Any = None) -> Any:
    return into(out, ops.concatenate(parts_of(seq if axis is not None else map(ravel, seq), dtype), axis or 0))


def stack(arrays: Any, axis: int = 0, out: Any = None, *, dtype: Any = None) -> Any:
    return into(out, ops.stack(parts_of(arrays, dtype), axis))


def vstack(tup: Any, *, dtype: Any = None) -> Any:
    return concatenate([atleast_2d(each) for each in tup], 0, dtype=dtype)


def hstack(tup: Any, *, dtype: Any = None) -> Any:
    parts = parts_of(map(atleast_1d, tup), dtype)
    return ops.concatenate(parts, 0 if parts[0].ndim == 1 else 1)


def dstack(tup: Any) -> Any:
    return concatenate([atleast_3d(each) for each in tup], 2)


def column_stack(tup: Any) -> Any:
    return concatenate([each._reshape((each.size, 1)) if each.ndim < 2 else each for each in map(coerce, tup)], 1)


def block(arrays: Any) -> Any:
    def depth(item: Any) -> int:
        return 1 + max(map(depth, item)) if isinstance(item, list) else 0

    def rank(item: Any) -> int:
        return max(map(rank, item)) if isinstance(item, list) else coerce(item).ndim

    def joined(item: Any, level: int) -> Any:
        if level:
            return concatenate([joined(each, level - 1) for each in item], -level)
        return coerce(item)._reshape((1,) * (ndim - coerce(item).ndim) + coerce(item).shape)

    ndim = max(depth(arrays), rank(arrays))
    return joined(arrays, depth(arrays))


def append(arr: Any, values: Any, axis: int | None = None) -> Any:
    return concatenate([arr, values], axis)


def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Any]:
    a, cuts = coerce(ary), coerce(indices_or_sections).tolist()
    axis = axis_of(axis, a.ndim)
    if not isinstance(cuts, list):
        if cuts <= 0:
            raise ValueError("the number of sections must be at least 1")
        if cuts > max(a.shape[axis], 1 << 16):
            raise ValueError(f"an axis of size {a.shape[axis]} cannot be split into {cuts} sections")
        each, longer = divmod(a.shape[axis], int(cuts))
        cuts = list(accumulate(each + (number < longer) for number in range(int(cuts) - 1)))
    return [viewed(a[along(axis, slice(*ends))]) for ends in pairwise([0, *map(int, cuts), None])]


def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Any]:
    parts = array_split(ary, indices_or_sections, axis)
    if coerce(indices_or_sections).ndim == 0 and parts[0].shape != parts[-1].shape:
        raise ValueError(
            f"split: axis {axis} of shape {coerce(ary).shape} does not divide into {len(parts)} equal parts"
        )
    return parts


def vsplit(ary: Any, indices_or_sections: Any) -> list[Any]:
    return split(ary, indices_or_sections, 0)


def hsplit(ary: Any, indices_or_sections: Any) -> list[Any]:
    return split(ary, indices_or_sections, 1 if coerce(ary).ndim > 1 else 0)


def dsplit(ary: Any, indices_or_sections: Any) -> list[Any]:
    return split(ary, indices_or_sections, 2)


def tile(A: Any, reps: Any) -> Any:
    return ops.tile(coerce(A), reps)


def repeat(a: Any, repeats: Any, axis: int | None = None) -> Any:
    a, axis = flat_unless(a, axis)
    if isinstance(repeats, int):
        return ops.repeat(a, repeats, axis)
    counts = ops.broadcast_to(beside(a, repeats, "int64"), a.shape[axis])
    if reductions.any(counts < 0):
        raise ValueError("repeat: a count is negative")
    sources = ops.searchsorted(reductions.cumsum(counts), counting(a, int(reductions.sum(counts))), True)
    return ops.take(a, sources, axis, "clip")


def meshgrid(*xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy") -> tuple[Any, ...]:
    axes = list(range(len(xi)))
    if choice("indexing", indexing, ("xy", "ij")) == "xy":
        axes[:2] = axes[:2][::-1]
    lines = [
        coerce(x)._reshape([-1 if other == axis else 1 for other in range(len(xi))])
        for x, axis in zip(xi, axes, strict=True)
    ]
    grids = tuple(lines) if sparse else broadcast_arrays(*lines)
    return tuple(map(ops.copy, grids)) if copy else grids


def insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> Any:
    a, axis = flat_unless(arr, axis)
    length, values = a.shape[axis], beside(a, values, a.dtype)
    places = list(range(length)[obj]) if isinstance(obj, slice) else [int(each) for each in ravel(obj).tolist()]
    if any(not -length <= place <= length for place in places):
        raise IndexError(f"insert: index {obj} is out of bounds for axis {axis} with size {length}")
    if len(places) == 1:
        values = values._reshape((1,) * (a.ndim - values.ndim) + values.shape)
        values = moveaxis(values, 0, axis) if not isinstance(obj, slice) and coerce(obj).ndim == 0 else values
        places *= values.shape[axis]
    values = broadcast_to(values, a.shape[:axis] + (len(places),) + a.shape[axis + 1 :])
    ranks = concatenate([beside(a, [place + length * (place < 0) for place in places], "int64"), counting(a, length)])
    return ops.take(concatenate([values, a], axis), ops.argsort(ranks, 0, False, None), axis, "clip")


def delete(arr: Any, obj: Any, axis: int | None = None) -> Any:
    a, axis = flat_unless(arr, axis)
    kept = filled(a, a.shape[axis], True, bool)
    kept[list(obj) if isinstance(obj, tuple) else obj] = False
    return a[along(axis, kept)]


def trim_zeros(filt: Any, trim: str = "fb") -> Any:
    places = ops.nonzero(coerce(filt))[0].tolist()
    if not places:
        return filt[:0]
    return filt[places[0] if "f" in trim.lower() else 0 : places[-1] + 1 if "b" in trim.lower() else None]


def pairs_of(values: Any, ndim: int) -> list[list[Any]]:
    """A value before and after each axis."""
    return broadcast_to(values, (ndim, 2)).tolist()


STATISTICS: dict[str, Any] = {
    "maximum": reductions.max,
    "minimum": reductions.min,
    "mean": reductions.mean,
    "median": median,
}


def border(a: Any, axis: int, width: int, is_after: bool, mode: str, setting: Any) -> Any:
    """What one side of an axis is padded with, in the modes that do not copy elements."""
    sizes = a.shape[:axis] + (width,) + a.shape[axis + 1 :]
    if mode == "constant":
        return filled(a, sizes, setting)
    count = 1 if mode == "linear_ramp" else setting or a.shape[axis]
    edge = a[along(axis, slice(-count, None) if is_after else slice(count))]
    if mode == "linear_ramp":
        steps = (width - 1 - counting(a, width) if is_after else counting(a, width)) / max(width, 1)
        values = setting + (edge - setting) * steps._reshape((width,) + (1,) * (a.ndim - axis - 1))
        return ops.cast(values if a.dtype.kind == "f" else ops.floor(values), a.dtype)
    values = STATISTICS[mode](edge, axis, keepdims=True)
    return ops.broadcast_to(ops.cast(values if a.dtype.kind == "f" else ops.rint(values), a.dtype), sizes)


def pad(array: Any, pad_width: Any, mode: str = "constant", **kwargs: Any) -> Any:
    a = coerce(array)
    widths = pairs_of(pad_width, a.ndim)
    keyword = {"constant": "constant_values", "linear_ramp": "end_values"}.get(
        mode, "stat_length" if mode in STATISTICS else ""
    )
    settings = pairs_of(
        kwargs.pop(keyword, None) or 0 if not hasattr(kwargs.get(keyword), "shape") else kwargs.pop(keyword), a.ndim
    )
    choice("reflect_type", kwargs.pop("reflect_type", "even"), ["even"])
    for name in kwargs:
        raise ValueError(f"pad: mode {mode!r} does not take {name}")
    flat_widths = [width for pair in widths for width in pair]
    if mode in ("edge", "reflect", "symmetric", "wrap"):
        return ops.extend(a, flat_widths, mode)
    values = {value for pair in settings for value in pair}
    if mode == "empty" or mode == "constant" and len(values) <= 1:
        return ops.pad(a, flat_widths, max(values, default=0))
    choice("mode", mode, ["constant", "linear_ramp", *STATISTICS])
    for axis in range(a.ndim):
        before, after = (border(a, axis, widths[axis][side], bool(side), mode, settings[axis][side]) for side in (0, 1))
        a = ops.concatenate([before, a, after], axis)
    return copy(a)


concat, row_stack = concatenate, vstack
