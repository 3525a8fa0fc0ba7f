"""`DataFrame`."""

from __future__ import annotations

import re
from collections import namedtuple
from operator import itemgetter

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import choice, missing

from . import _columns as columns
from ._columns import cast
from ._construction import parts_of
from ._index import Index, as_index, index_of
from ._keywords import in_place, is_across, strict, strict_methods, unsupported
from ._selection import ALL, split_into_columns
from ._series import Series, is_by_position, series_of
from ._statistics import Statistics, paired


@strict_methods
class DataFrame(Statistics):
    """Named columns, with a label for each row."""

    __module__ = "pandas"
    ndim = 2
    _labels: Index

    @strict
    def __init__(self, data: Any = None, index: Any = None, columns: Any = None, dtype: Any = None) -> None:
        parts, self._index, self._labels = parts_of(data, index, columns, dtype)
        self._data = parts if dtype is None else [cast(column, dtype) for column in parts]

    @staticmethod
    @strict
    def from_dict(data: Any, orient: str = "columns", dtype: Any = None, columns: Any = None) -> DataFrame:
        if choice("orient", orient, ("columns", "index")) == "index":
            return DataFrame(list(data.values()), list(data), columns, dtype)
        return DataFrame(data, None, columns, dtype)

    @staticmethod
    @strict
    def from_records(data: Any, *, columns: Any = None) -> DataFrame:
        return DataFrame(data, None, columns)

    def _rebuilt(self, data: list[Any], index: Index | None = None) -> DataFrame:
        return frame_of(data, self._index if index is None else index, self._labels)

    def _column_at(self, position: int) -> Series:
        series = series_of(self._data[position], self._index, self._labels._label_at(position))
        series._origin = self, position
        return series

    def _take_columns(self, positions: Any) -> DataFrame:
        data = columns.take(self._data, positions)
        return frame_of(data, self._index, self._labels._take(positions))

    def _with_columns(self, labels: Index, fill_value: Any = None) -> DataFrame:
        if self._labels.equals(labels):
            return self.copy()
        fill = columns.repeated(columns.NAN if fill_value is None else fill_value, len(self))
        data = [fill if at < 0 else self._data[at] for at in self._labels.get_indexer(labels).tolist()]
        return frame_of(data, self._index, labels)

    def _row(self, position: int) -> Series:
        row = list(map(itemgetter(position), self._data))
        if set(map(type, self._data)) == {np.ndarray}:
            row = columns.inferred(row)
        return series_of(row, self._labels, self._index._label_at(position))

    def _rows(self) -> Any:
        """Each row as a column."""
        matrix = columns.matrix_of(self._data, len(self))
        return iter(matrix if isinstance(matrix, np.ndarray) else matrix.tolist())

    def _insert(self, position: int, label: Any, column: Any) -> None:
        if label in self._labels:
            raise ValueError(f"cannot insert {label}, already exists")
        depth = self._labels.nlevels
        parts = [label] if depth == 1 else label if isinstance(label, tuple) else [label, *[""] * (depth - 1)]
        levels = zip(map(columns.items_of, self._labels._levels), parts, strict=True)
        longer = [columns.inferred([*level[:position], part, *level[position:]]) for level, part in levels]
        self._labels = index_of(longer, self._labels.names)
        self._data.insert(position, column)

    columns = property(lambda self: self._labels)
    shape = property(lambda self: (len(self), len(self._data)))
    axes = property(lambda self: [self._index, self._labels])
    values = property(lambda self: self.to_numpy())
    dtypes = property(lambda self: series_of(list(map(columns.dtype_of, self._data)), self._labels, None))
    T = property(lambda self: self.transpose())

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self._labels:
            return self[name]
        raise missing("DataFrame", name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "columns":
            self._labels = as_index(value, len(self._data))
        elif not name.startswith("_") and not hasattr(DataFrame, name) and name in self._labels:
            self[name] = value
        else:
            object.__setattr__(self, name, value)

    def _selects_rows(self, key: Any) -> bool:
        if not columns.is_list_like(key) or isinstance(key, (tuple, set, dict)):
            return False
        column = columns.column_of(key)
        return columns.kind_of(column) == "b" or isinstance(column, list) and columns.kinds_in(column) == {bool}

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return self.iloc[key] if is_by_position(key) else self.loc[key]
        if isinstance(key, DataFrame):
            return self.where(key)
        if callable(key):
            return self[key(self)]
        if self._selects_rows(key):
            return self.loc[key]
        if self._labels.nlevels > 1:
            return self.loc[:, key]
        found = self._labels._by_label(key)
        return self._column_at(found) if isinstance(found, int) else self._take_columns(found)

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(key, DataFrame):
            self._become(self.mask(key, value))
        elif isinstance(key, slice) or self._selects_rows(key):
            (self.iloc if isinstance(key, slice) and is_by_position(key) else self.loc)[key] = value
        elif isinstance(key, tuple) or not columns.is_list_like(key):
            self._set_columns([key], [value])
        else:
            labels = list(key)
            if isinstance(value, DataFrame):
                parts = [series for _, series in value.items()]
            else:
                parts = split_into_columns(value) or (
                    list(value) if columns.is_list_like(value) else [value] * len(labels)
                )
            if len(parts) != len(labels):
                raise ValueError("Columns must be same length as key")
            self._set_columns(labels, parts)

    def _set_columns(self, labels: list[Any], values: list[Any]) -> None:
        table = self
        if not len(self) and values and columns.is_list_like(values[0]) and len(values[0]):
            table = self._with_rows(Series(values[0])._index)
        new = [table._aligned(value) for value in values]
        self._become(table)
        for label, column in zip(labels, new, strict=True):
            if not isinstance(label, tuple) and self._labels.nlevels > 1:
                label = (label, *[""] * (self._labels.nlevels - 1))
            found = self._labels._find(label)
            if found is None:
                self._insert(len(self._data), label, column)
            else:
                for at in [found] if isinstance(found, int) else found.tolist():
                    self._data[at] = column

    def __delitem__(self, label: Any) -> None:
        self._labels.get_loc(label)
        self.drop(columns=[label], inplace=True)

    def __iter__(self) -> Any:
        return iter(self._labels)

    def __contains__(self, label: Any) -> bool:
        return label in self._labels

    def __matmul__(self, other: Any) -> Any:
        if isinstance(other, Statistics):
            other = other.loc[self._labels]
        product = self.to_numpy() @ np.asarray(other)
        if product.ndim == 1:
            return Series(product, self._index)
        return DataFrame(product, self._index, getattr(other, "_labels", None))

    dot = __matmul__

    def __repr__(self) -> str:
        from ._printing import frame_text

        return frame_text(self, True)

    def __reduce__(self) -> Any:
        return restore, ([series.values for _, series in self.items()], self._index, self._labels)

    def _repr_html_(self) -> str:
        from ._html import frame_html

        return frame_html(self, True)

    def to_string(self, *, index: bool = True) -> str:
        from ._printing import frame_text

        return frame_text(self, False, index)

    def to_html(self, *, index: bool = True) -> str:
        from ._html import frame_html

        return frame_html(self, False, index)

    def info(self) -> None:
        from ._printing import overview

        print(overview(self))

    def keys(self) -> Index:
        return self._labels

    def items(self) -> Any:
        return zip(self._labels, map(self._column_at, range(len(self._data))), strict=True)

    def iterrows(self) -> Any:
        labels = self._labels
        return ((label, series_of(row, labels, label)) for label, row in zip(self._index, self._rows(), strict=True))

    def itertuples(self, index: bool = True, name: str | None = "Pandas") -> Any:
        rows = zip(*[self._index][: bool(index)], *map(columns.items_of, self._data), strict=True)
        if name is None:
            return rows
        kind = namedtuple(name, [*["Index"][: bool(index)], *map(str, self._labels)], rename=True)  # type: ignore[misc]
        return map(tuple.__new__, [kind] * len(self), rows)

    def to_dict(self, orient: str = "dict") -> Any:
        if choice("orient", orient, ("dict", "list", "series", "records", "index")) in ("records", "index"):
            records = [dict(zip(self._labels, row, strict=True)) for row in self.itertuples(False, None)]
            return records if orient == "records" else dict(zip(self._index, records, strict=True))
        convert = {"dict": Series.to_dict, "list": Series.tolist, "series": Series.copy}[orient]
        return {label: convert(series) for label, series in self.items()}

    def transpose(self) -> DataFrame:
        return frame_of(list(self._rows()), self._labels, self._index)

    def stack(self) -> Series:
        if self._labels.nlevels > 1:
            raise unsupported("stacking columns with several levels of labels")
        rows, places = divmod(np.arange(self.size), max(len(self._data), 1))
        down, across = self._index._take(rows), self._labels._take(places)
        cells = columns.take(columns.joined(self._data), places * len(self) + rows)
        return series_of(cells, index_of(down._levels + across._levels, down.names + across.names), None).dropna()

    def query(self, expr: str, **options: Any) -> Any:
        from ._expressions import query

        return query(self, expr, **options)

    def eval(self, expr: str) -> Any:
        from ._expressions import eval

        return eval(self, expr)

    def insert(self, loc: int, column: Any, value: Any) -> None:
        if not 0 <= loc <= len(self._data):
            raise IndexError(f"loc must be from 0 to {len(self._data)}")
        self._insert(loc, column, self._aligned(value))

    def pop(self, item: Any) -> Series:
        series = self[item].copy()
        del self[item]
        return series

    def assign(self, **new: Any) -> DataFrame:
        table = self.copy()
        for label, value in new.items():
            table[label] = value(table) if callable(value) else value
        return table

    @in_place
    def set_index(self, keys: Any, *, drop: bool = True) -> DataFrame:
        keys = keys if isinstance(keys, list) else [keys]
        named = [key for key in keys if not columns.is_list_like(key)]
        levels = [as_index(key if columns.is_list_like(key) else self[key], len(self)) for key in keys]
        index = index_of([level._column for level in levels], [level.name for level in levels])
        return (self.drop(columns=named) if drop else self).set_axis(index)

    def select_dtypes(self, include: Any = None, exclude: Any = None) -> DataFrame:
        if include is None and exclude is None:
            raise ValueError("at least one of include or exclude must be nonempty")

        def is_among(column: Any, kinds: Any) -> bool:
            kinds = kinds if columns.is_list_like(kinds) else [] if kinds is None else [kinds]
            return any(is_of_kind(columns.dtype_of(column), kind) for kind in kinds)

        kept = [(include is None or is_among(each, include)) and not is_among(each, exclude) for each in self._data]
        return self._take_columns(columns.positions_of(np.array(kept, bool)))

    def filter(self, items: Any = None, like: str | None = None, regex: Any = None, axis: Any = 1) -> DataFrame:
        if [items is None, like is None, regex is None].count(False) != 1:
            raise TypeError("filter needs exactly one of `items`, `like` and `regex`")
        labels = self.axes[is_across(axis)]
        if items is None:
            items = [label for label in labels if re.search(regex if like is None else re.escape(like), str(label))]
        kept = [item for item in items if item in labels]
        return self.loc[ALL, kept] if is_across(axis) else self.loc[kept]

    def map(self, func: Any, na_action: str | None = None) -> DataFrame:
        return self._rebuilt([series.map(func, na_action)._column for _, series in self.items()])

    applymap = map

    def apply(
        self, func: Any, axis: Any = 0, *, result_type: str | None = None, args: tuple[Any, ...] = (), **kwargs: Any
    ) -> Any:
        if not callable(func):
            return self.agg(func, axis)
        across, expands = is_across(axis), choice("result_type", result_type, (None, "expand"))
        parts = self.iterrows() if across else self.copy().items()
        results = [func(series, *args, **kwargs) for _, series in parts]
        keys, inner = (self._index, self._labels) if across else (self._labels, self._index)
        if not results:
            return Series([], keys, float) if across else self.copy()
        is_table = isinstance(results[0], Series) or (expands or not across) and columns.is_list_like(results[0])
        if not is_table or isinstance(results[0], dict) and not expands:
            return series_of(columns.inferred(results), keys, None)
        if across:
            return DataFrame(results, keys)
        table = DataFrame(dict(enumerate(results))).set_axis(keys, axis=1)
        return table if isinstance(results[0], Series) or len(table) != len(inner) else table.set_axis(inner)

    def mode(self, *, numeric_only: bool = False, dropna: bool = True) -> DataFrame:
        return self._numeric(numeric_only).apply(Series.mode, dropna=dropna)

    def _pairwise(self, name: str, method: str) -> DataFrame:
        count = len(self._data)
        lower = [[paired(name, self._data[i], self._data[j], method) for j in range(i + 1)] for i in range(count)]
        data = [np.array([lower[max(i, j)][min(i, j)] for j in range(count)], float) for i in range(count)]
        return self._rebuilt(data, self._labels)

    def corr(self, method: str = "pearson", *, numeric_only: bool = False) -> DataFrame:
        return self._numeric(numeric_only)._pairwise("corr", method)

    def cov(self, *, numeric_only: bool = False) -> DataFrame:
        return self._numeric(numeric_only)._pairwise("cov", "pearson")

    def corrwith(self, other: Series, *, method: str = "pearson", numeric_only: bool = False) -> Series:
        return self._numeric(numeric_only).apply(Series.corr, args=(other, method))


def frame_of(data: list[Any], index: Index, labels: Index) -> DataFrame:
    table = object.__new__(DataFrame)
    vars(table).update(_data=data, _index=index.copy(), _labels=labels.copy())
    return table


def restore(arrays: list[Any], index: Index, labels: Index) -> DataFrame:
    """Pickles name this function, so its module, name and parameters must stay."""
    return frame_of(list(map(columns.column_of, arrays)), index, labels)


FAMILIES = {
    int: ("int32", "int64"),
    "int": ("int32", "int64"),
    float: ("float32", "float64"),
    "float": ("float32", "float64"),
}


def is_of_kind(dtype: Any, kind: Any) -> bool:
    if "category" in (str(dtype), str(kind)):
        return str(dtype) == str(kind)
    if kind in FAMILIES:
        return dtype.name in FAMILIES[kind]
    if kind in ("number", "integer", "floating"):
        kind = getattr(np, kind)
    return kind not in ("datetime", "datetime64", "timedelta", "string") and np.issubdtype(dtype, kind)
