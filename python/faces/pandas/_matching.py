"""Equal values and order: the base of sorting, grouping, alignment and joins."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any, ops
from _gradbook_tables import factorize

from ._columns import Coded, inferred, is_numeric, joined, kind_of, missing, positions_of, take, take_or_nan


def through(codes: Any, table: Any, otherwise: int = -1) -> Any:
    """`table[codes]`, with `otherwise` for a code of -1."""
    return take(np.append(table, otherwise), np.where(codes < 0, len(table), codes))


def inverse(order: Any) -> Any:
    return ops.put(order, order, np.arange(len(order)), 0, False) if len(order) else order


def ascending_order(values: Any) -> Any:
    """Of values that are all present."""
    if isinstance(values, Coded):
        values = located([values.dtype.categories._column], [values])
    if is_numeric(values):
        return np.argsort(values)
    try:
        order = sorted(range(len(values)), key=values.__getitem__)
    except TypeError:
        order = sorted(range(len(values)), key=lambda at: (isinstance(values[at], str), values[at]))
    return np.array(order, "int64")


def grouped(column: Any, sort: bool = False, keep_missing: bool = False) -> tuple[Any, Any]:
    """Each row's group, and each group's first row. Missing values are in group -1, or else in one that sorts last."""
    codes, firsts = factorize(column)
    if sort:
        order = ascending_order(take(column, firsts))
        codes, firsts = through(codes, inverse(order)), take(firsts, order)
    if keep_missing and kind_of(column) in "fO" and (codes < 0).any():
        if not sort:
            return factorize(codes)
        return np.where(codes < 0, len(firsts), codes), np.append(firsts, codes.argmin())
    return codes, firsts


def jointly_grouped(columns: list[Any], sort: bool = False, keep_missing: bool = True) -> tuple[Any, Any]:
    codes, firsts = grouped(columns[0], sort, keep_missing)
    for column in columns[1:]:
        others, their_firsts = grouped(column, sort, keep_missing)
        pairs = np.where((codes < 0) | (others < 0), np.nan, codes * len(their_firsts) + others)
        codes, firsts = grouped(pairs, sort)
    return codes, firsts


def distinct(column: Any) -> Any:
    return take(column, grouped(column, keep_missing=True)[1])


def sizes_of(codes: Any, count: int) -> Any:
    return np.bincount(codes + 1, minlength=count + 1)[1:]


def shared_codes(left: list[Any], right: list[Any], sort: bool = False) -> tuple[Any, Any, int]:
    """Codes for the rows of two tables that are equal where the rows are, and how many codes there are."""
    codes, firsts = jointly_grouped([joined(list(pair)) for pair in zip(left, right, strict=True)], sort)
    return codes[: len(left[0])], codes[len(left[0]) :], len(firsts)


def located(known: list[Any], sought: list[Any]) -> Any:
    """Each sought row's position among known ones, which are distinct, or -1."""
    codes = shared_codes(known, sought)[1]
    return np.where(codes < len(known[0]), codes, -1)


def among(column: Any, values: Any) -> Any:
    return located([distinct(values)], [column]) >= 0


def matches(left: Any, right: Any, count: int, keep_lone: bool) -> tuple[Any, Any]:
    """The pairs of positions that have equal codes, in the left's order. A lone left one may pair with -1."""
    sizes = sizes_of(right, count)
    partners = take(sizes, left)
    lengths = np.maximum(partners, 1) if keep_lone else partners
    lefts = np.repeat(np.arange(len(left)), lengths)
    offsets = take(take(sizes.cumsum() - sizes, left) - (lengths.cumsum() - lengths), lefts) + np.arange(len(lefts))
    return lefts, through(np.where(take(partners, lefts) > 0, offsets, -1), np.argsort(right))


def sorted_order(columns: list[Any], ascending: list[Any], missing_first: bool = False) -> Any:
    """Equal rows keep their order."""
    order = None
    for column, rises in zip(reversed(columns), reversed(ascending), strict=True):
        absent = missing(column)
        key = column if is_numeric(column) else grouped(column, sort=True)[0]
        passes = [key if rises else -key if kind_of(key) == "f" else ~key]
        for key in passes + ([~absent if missing_first else absent] if absent.any() else []):
            order = np.argsort(key) if order is None else take(order, np.argsort(take(key, order)))
    return order


def duplicated(columns: list[Any], keep: Any) -> Any:
    if keep == "last":
        return duplicated([take(column, slice(None, None, -1)) for column in columns], "first")[::-1]
    codes, firsts = jointly_grouped(columns)
    if keep is False:
        return take(sizes_of(codes, len(firsts)), codes) > 1
    if keep != "first":
        raise ValueError('keep must be either "first", "last" or False')
    return take(firsts, codes) != np.arange(len(codes))


def each_present(column: Any, function: Any, shared: bool = True) -> Any:
    """A function of each value that is not missing. With `shared`, it is called once for equal values."""
    try:
        codes, firsts = factorize(column) if shared else (None, None)
    except TypeError:  # Some value has no hash.
        codes = None
    if codes is None:
        there = ~missing(column)
        codes, firsts = np.where(there, there.cumsum() - 1, -1), positions_of(there)
    values = take(column, firsts)
    return take_or_nan(inferred(list(map(function, values.tolist() if is_numeric(values) else values))), codes)
