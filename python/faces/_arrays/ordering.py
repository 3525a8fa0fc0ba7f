"""Sorting, searching and sets. Every sort is stable."""

from __future__ import annotations

from _gradbook_unsupported import choice

from . import reductions
from .engine import Any, as_tuple, axes_of, beside, coerce, counting, filled, flat_unless, ops, together
from .layout import moveaxis, ravel

__all__ = """
    argpartition argsort in1d intersect1d isin lexsort msort partition searchsorted setdiff1d setxor1d sort
    union1d unique
""".split()

KINDS = (None, "quicksort", "mergesort", "heapsort", "stable")


def argsort(
    a: Any, axis: int | None = -1, kind: str | None = None, order: None = None, *, stable: bool | None = None
) -> Any:
    """`kind` and `stable` only choose an algorithm, and this one meets them all."""
    choice("kind", kind, KINDS)
    choice("order", order, [None])
    a, axis = flat_unless(a, axis)
    return ops.argsort(a, axis, False, None)


def sort(
    a: Any, axis: int | None = -1, kind: str | None = None, order: None = None, *, stable: bool | None = None
) -> Any:
    choice("kind", kind, KINDS)
    choice("order", order, [None])
    return ops.sort(*flat_unless(a, axis), False)


def msort(a: Any) -> Any:
    return sort(a, 0)


def to_partition(a: Any, kth: Any, axis: int | None) -> tuple[Any, int]:
    a, axis = flat_unless(a, axis)
    if any(not -a.shape[axis] <= each < a.shape[axis] for each in as_tuple(kth)):
        raise ValueError(f"partition: kth {kth} is out of bounds for size {a.shape[axis]}")
    return a, axis


def argpartition(a: Any, kth: Any, axis: int | None = -1) -> Any:
    return argsort(*to_partition(a, kth, axis))


def partition(a: Any, kth: Any, axis: int | None = -1) -> Any:
    return sort(*to_partition(a, kth, axis))


def lexsort(keys: Any, axis: int = -1) -> Any:
    first, *others = map(coerce, keys)
    order = argsort(first, axis)
    for key in others:
        order = ops.take_along_axis(order, argsort(ops.take_along_axis(key, order, axis), axis), axis)
    return order


def searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> Any:
    a, v = together(a if sorter is None else coerce(a)[sorter], v)
    return ops.searchsorted(a, v, choice("side", side, ("left", "right")) == "right")


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
) -> Any:
    original = coerce(ar)
    items = ravel(original) if axis is None else moveaxis(original, axes_of(axis, original.ndim), 0)
    count = len(items)
    order = argsort(items) if items.ndim == 1 or not items.size else lexsort(items._reshape((count, -1)).T[::-1])
    ordered = ops.take(items, order if items.size else counting(items, count), 0, "clip")
    differs = ordered[1:] != ordered[:-1]
    if equal_nan and items.ndim == 1:
        differs = differs & ~ops.isnan(ordered[:-1])
    is_first = ops.concatenate(
        [filled(items, min(count, 1), True, bool), ops.any(differs, range(1, items.ndim), False)], 0
    )
    starts = ops.nonzero(is_first)[0]
    results = [ops.take(ordered, starts, 0, "clip")]
    if axis is not None:
        results[0] = moveaxis(results[0], 0, axis)
    if return_index:
        results.append(ops.take(order, starts, 0, "clip"))
    if return_inverse:
        inverse = ops.put(order, order, reductions.cumsum(is_first) - 1, 0, False)
        results.append(inverse._reshape(original.shape) if axis is None and original._device < 0 else inverse)
    if return_counts:
        results.append(ops.pad(starts, (0, 1), count)[1:] - starts)
    return results[0] if len(results) == 1 else tuple(results)


def isin(element: Any, test_elements: Any, assume_unique: bool = False, invert: bool = False) -> Any:
    """`assume_unique` is only a hint."""
    values, candidates = together(
        element, ravel(list(test_elements) if isinstance(test_elements, (set, frozenset)) else test_elements)
    )
    if not candidates.size:
        return filled(values, values.shape, invert, bool)
    candidates = sort(candidates)
    found = coerce(ops.take(candidates, coerce(ops.searchsorted(candidates, values, False)), 0, "clip") == values)
    return ~found if invert else found


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> Any:
    return isin(ravel(ar1), ar2, assume_unique, invert)


def union1d(ar1: Any, ar2: Any) -> Any:
    return unique(ops.concatenate(together(ravel(ar1), ravel(ar2)), 0))


def intersect1d(ar1: Any, ar2: Any, assume_unique: bool = False, return_indices: bool = False) -> Any:
    (first, first_places), (second, second_places) = (unique(each, True) for each in together(ar1, ar2))
    shared = isin(first, second, assume_unique)
    return (
        (first[shared], first_places[shared], second_places[isin(second, first)]) if return_indices else first[shared]
    )


def setdiff1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    first = ravel(ar1) if assume_unique else unique(ar1)
    return first[beside(first, isin(first, ar2, invert=True))]


def setxor1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    return union1d(setdiff1d(ar1, ar2, assume_unique), setdiff1d(ar2, ar1, assume_unique))
