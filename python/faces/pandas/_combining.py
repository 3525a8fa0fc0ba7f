"""Putting tables together: `concat`, `merge` and `join`."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import choice

from . import _columns as columns
from . import _matching as matching
from ._frame import DataFrame, frame_of
from ._index import Index, RangeIndex, index_of
from ._keywords import is_across
from ._series import Series, series_of


def shared_labels(indexes: list[Index], join: str, sort: bool) -> Index:
    labels = indexes[0]
    for other in indexes[1:]:
        if not labels.equals(other):
            labels = labels.union(other, sort=False) if join == "outer" else labels.intersection(other)
    return labels.sort_values() if sort else labels


def concat(
    objs: Any, *, axis: Any = 0, join: str = "outer", ignore_index: bool = False, keys: Any = None, sort: bool = False
) -> Any:
    if isinstance(objs, (Series, DataFrame)):
        raise TypeError(f"first argument must be an iterable of pandas objects, not a {type(objs).__name__}")
    if isinstance(objs, dict):
        keys = list(objs) if keys is None else keys
        objs = [objs[key] for key in keys]
    parts = [part for part in objs if part is not None]
    if not parts:
        raise ValueError("No objects to concatenate")
    for part in parts:
        if not isinstance(part, (Series, DataFrame)):
            raise TypeError(
                f"cannot concatenate object of type '{type(part)}'; only Series and DataFrame objs are valid"
            )
    choice("join", join, ("outer", "inner"))
    if is_across(axis):
        return side_by_side(parts, shared_labels([part._index for part in parts], join, sort), ignore_index, keys)
    index = RangeIndex(sum(map(len, parts))) if ignore_index else parts[0]._index.append([p._index for p in parts[1:]])
    if keys is not None and not ignore_index:
        index = under_keys(Index(keys), list(map(len, parts)), index)
    if all(part.ndim == 1 for part in parts):
        name = parts[0].name if all(part.name == parts[0].name for part in parts) else None
        return series_of(columns.joined([part._column for part in parts]), index, name)
    tables = [part.to_frame() if part.ndim == 1 else part for part in parts]
    labels = shared_labels([table._labels for table in tables], join, sort)
    pieces = zip(*(table._with_columns(labels)._data for table in tables), strict=True)
    return frame_of([columns.joined(list(each)) for each in pieces], index, labels)


def under_keys(keys: Index, lengths: list[int], index: Index) -> Index:
    outer = keys._take(np.repeat(np.arange(len(keys)), np.array(lengths, "int64")))
    return index_of(outer._levels + index._levels, outer.names + index.names)


def side_by_side(parts: list[Any], index: Index, ignore_index: bool, keys: Any) -> DataFrame:
    data = [column for part in parts for column in part._with_rows(index)._data]
    table, unnamed = frame_of(data, index, RangeIndex(len(data))), iter(range(len(parts)))
    if ignore_index or keys is not None and all(part.ndim == 1 for part in parts):
        return table if ignore_index else table.set_axis(keys, axis=1)
    own = [
        part._labels if part.ndim == 2 else Index([next(unnamed) if part.name is None else part.name]) for part in parts
    ]
    labels = own[0].append(own[1:])
    return table.set_axis(labels if keys is None else under_keys(Index(keys), list(map(len, own)), labels), axis=1)


def paired_rows(left: list[Any], right: list[Any], how: str, sort: bool) -> tuple[Any, Any]:
    """The positions of the result's rows on each side, with -1 where a side has none."""
    if how == "right":
        return paired_rows(right, left, "left", sort)[::-1]
    for a, b in zip(left, right, strict=True):
        for numbers, texts in ((a, b), (b, a)):
            if (
                columns.is_numeric(numbers)
                and len(numbers)
                and isinstance(texts, list)
                and columns.kinds_in(texts) == {str}
            ):
                raise ValueError(f"You are trying to merge on {numbers.dtype} and object columns")
    sort = sort or how == "outer"
    ours, theirs, count = matching.shared_codes(left, right, sort)
    lefts, rights = matching.matches(ours, theirs, count, how != "inner")
    codes = columns.take(ours, lefts)
    if how == "outer":
        lone = columns.positions_of(columns.take(matching.sizes_of(ours, count), theirs) == 0)
        lefts, rights = np.append(lefts, np.full(len(lone), -1)), np.append(rights, lone)
        codes = np.append(codes, columns.take(theirs, lone))
    order = np.argsort(codes) if sort else slice(None)
    return columns.take(lefts, order), columns.take(rights, order)


def merge(
    left: Any,
    right: Any,
    how: str = "inner",
    on: Any = None,
    left_on: Any = None,
    right_on: Any = None,
    left_index: bool = False,
    right_index: bool = False,
    sort: bool = False,
    suffixes: Any = ("_x", "_y"),
) -> DataFrame:
    left, right = (side.to_frame() if isinstance(side, Series) else side for side in (left, right))
    if not isinstance(left, DataFrame) or not isinstance(right, DataFrame):
        raise TypeError("Can only merge Series or DataFrame objects")
    if choice("how", how, ("inner", "left", "right", "outer", "cross")) == "cross":
        keys, shared, how = [[np.zeros(len(side))] for side in (left, right)], [], "inner"
    else:
        if on is None and left_on is None and right_on is None and not left_index and not right_index:
            on = [label for label in left if label in right]
        names = [columns.as_list(on if each is None else each) for each in (left_on, right_on)]
        keys = [
            side._index._levels if by_index else side._keys(labels)
            for side, by_index, labels in zip((left, right), (left_index, right_index), names, strict=True)
        ]
        if not keys[0] or len(keys[0]) != len(keys[1]):
            raise ValueError("merge needs key columns, and as many on the left as on the right")
        is_by_columns = not left_index and not right_index
        shared = [a for a, b in zip(*names, strict=True) if a == b] if is_by_columns else []
    lefts, rights = paired_rows(keys[0], keys[1], how, sort)

    def key_column(at: int) -> Any:
        return columns.take(columns.joined([keys[0][at], keys[1][at]]), np.where(lefts < 0, rights + len(left), lefts))

    index: Index = RangeIndex(len(lefts))
    if left_index and right_index:
        index = index_of(list(map(key_column, range(len(keys[0])))), (right if how == "right" else left)._index.names)
    elif left_index or right_index:
        kept, positions = (right._index, rights) if left_index else (left._index, lefts)
        index = index_of([columns.take_or_nan(level, positions) for level in kept._levels], kept.names)
    ours, theirs = left._gathered(lefts, index), right.drop(columns=shared, errors="ignore")._gathered(rights, index)
    if left_index != right_index or shared:
        for at, label in enumerate(names[left_index]):
            if label in shared or left_index != right_index:
                (theirs if left_index else ours)[label] = series_of(key_column(at), index, None)
    return frame_of(ours._data + theirs._data, index, Index(distinguished(ours._labels, theirs._labels, suffixes)))


def distinguished(ours: Index, theirs: Index, suffixes: Any) -> list[Any]:
    clashes = [label for label in ours if label in theirs]
    if clashes and not any(suffixes):
        raise ValueError(f"columns overlap but no suffix specified: {clashes}")
    sides = zip((ours, theirs), suffixes, strict=True)
    return [f"{label}{suffix}" if suffix and label in clashes else label for side, suffix in sides for label in side]


def join(
    self: Any, other: Any, on: Any = None, how: str = "left", lsuffix: str = "", rsuffix: str = "", sort: bool = False
) -> DataFrame:
    if not isinstance(other, (list, tuple)):
        return merge(self, other, how, None, on, None, on is None, True, sort, (lsuffix, rsuffix))
    for each in other:
        self = join(self, each, on, how, lsuffix, rsuffix, sort)
    return self
