"""What a Series and a DataFrame have in common: rows with labels, and the methods that move them."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import Subset, choice

from . import _columns as columns
from . import _matching as matching
from ._index import Index, RangeIndex, as_index, index_of, same_values
from ._keywords import in_place, is_across, strict_methods, unsupported
from ._selection import ALL, Selector


@strict_methods
class Labelled(Subset):
    __hash__ = None  # type: ignore[assignment]
    ndim: int
    _index: Index
    # The columns, of which a Series has one.
    _data: list[Any]
    __getitem__: Any
    __iter__: Any
    # Makes another of this kind with the same names, from columns and perhaps another index.
    _rebuilt: Any

    def _become(self, other: Any) -> None:
        if type(other) is not type(self):
            raise TypeError(f"the result is a {type(other).__name__}, so it cannot be made in place")
        vars(self).update(vars(other))

    def _mapped(self, function: Any) -> Any:
        return self._rebuilt([function(column) for column in self._data])

    def _take(self, positions: Any) -> Any:
        if positions is ALL:
            return self._rebuilt(list(self._data))
        return self._rebuilt([columns.take(column, positions) for column in self._data], self._index._take(positions))

    def _renumbered(self, wanted: bool) -> Any:
        return self._rebuilt(list(self._data), RangeIndex(len(self))) if wanted else self

    def _is_across(self, axis: Any) -> bool:
        if is_across(axis) and self.ndim == 1:
            raise ValueError(f"No axis named {axis} for object type Series")
        return is_across(axis)

    def _keys(self, subset: Any) -> list[Any]:
        """The columns that are named, or all of them."""
        return self._data if subset is None else [self._key_column(label) for label in columns.as_list(subset)]

    def _key_column(self, label: Any) -> Any:
        if self.ndim == 2 and label in self._labels:
            return self[label]._column
        if label is None or label not in self._index.names:
            raise KeyError(label)
        return self._index.get_level_values(label)._column

    @property
    def index(self) -> Index:
        return self._index

    @index.setter
    def index(self, labels: Any) -> None:
        self._index = as_index(labels, len(self))

    loc = at = property(lambda self: Selector(self, True))
    iloc = iat = property(lambda self: Selector(self, False))
    size = property(lambda self: len(self) * len(self._data))
    empty = property(lambda self: not self.size)

    def __len__(self) -> int:
        return len(self._index)

    def __bool__(self) -> bool:
        raise ValueError(f"The truth value of a {type(self).__name__} is ambiguous. Use a.empty, a.any() or a.all().")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.to_numpy().__array__(dtype)

    def to_numpy(self, dtype: Any = None, na_value: Any = None) -> Any:
        data = (self if na_value is None else self.fillna(na_value))._data
        if dtype is not None and np.dtype(dtype).kind in "biuf":
            data = [columns.cast(column, dtype) for column in data]
        data = [columns.inferred(list(column)) if isinstance(column, columns.Coded) else column for column in data]
        array = columns.exported(data[0]) if self.ndim == 1 else columns.matrix_of(data, len(self))
        return array if dtype is None else np.array(array, dtype, copy=None)

    def copy(self, deep: bool = True) -> Any:
        choice("deep", deep, [True])
        return self._take(ALL)

    __copy__ = copy

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def pipe(self, func: Any, *args: Any, **kwargs: Any) -> Any:
        return func(self, *args, **kwargs)

    def equals(self, other: Any) -> bool:
        if type(other) is not type(self) or not all(map(Index.equals, self.axes, other.axes)):
            return False
        pairs = zip(self._data, other._data, strict=True)
        return all(columns.dtype_of(a) == columns.dtype_of(b) and same_values(a, b) for a, b in pairs)

    def head(self, n: int = 5) -> Any:
        return self._take(slice(n))

    def tail(self, n: int = 5) -> Any:
        return self._take(slice(-n, None) if n else slice(0))

    def take(self, indices: Any, axis: Any = 0) -> Any:
        return self.iloc[:, indices] if self._is_across(axis) else self.iloc[indices]

    def squeeze(self, axis: Any = None) -> Any:
        if self.ndim == 2 and len(self._data) == 1 and (axis is None or is_across(axis)):
            return self._column_at(0).squeeze() if axis is None else self._column_at(0)
        return self._row(0) if len(self) == 1 and not self._is_across(axis) else self

    def sample(
        self,
        n: int | None = None,
        frac: float | None = None,
        replace: bool = False,
        weights: Any = None,
        random_state: Any = None,
        axis: Any = None,
        ignore_index: bool = False,
    ) -> Any:
        """A seed picks the rows that it picks in pandas."""
        if n is not None and frac is not None:
            raise ValueError("Please enter a value for `frac` OR `n`, not both")
        count = len(self._data) if self._is_across(axis) else len(self)
        if weights is not None:
            weights = self._key_column(weights) if isinstance(weights, str) else self._aligned(weights)
            weights = np.where(np.isnan(weights), 0, weights) / np.nansum(weights)
        size = round(frac * count) if frac is not None else 1 if n is None else n
        return self.take(generator_of(random_state).choice(count, size, replace, weights), axis)._renumbered(
            ignore_index
        )

    def _aligned(self, values: Any) -> Any:
        """One value, a Series or a sequence, as a column for these rows."""
        if isinstance(values, dict):
            from ._series import Series

            values = Series(values)
        if isinstance(values, Labelled):
            if len(values._data) != 1:
                raise ValueError("Cannot set a DataFrame with multiple columns to a single column")
            return values._with_rows(self._index)._data[0]
        if not columns.is_list_like(values):
            return columns.repeated(values, len(self))
        is_upright = getattr(values, "ndim", 1) == 2 and values.shape[1] == 1
        column = columns.column_of(values[:, 0] if is_upright else values)
        if len(column) != len(self):
            raise ValueError(f"Length of values ({len(column)}) does not match length of index ({len(self)})")
        return column

    def _with_rows(self, index: Index, fill_value: Any = None) -> Any:
        if self._index.equals(index):
            return self._rebuilt(list(self._data), index)
        return self._gathered(self._index.get_indexer(index), index, fill_value)

    def _gathered(self, positions: Any, index: Index, fill_value: Any = None) -> Any:
        """A position of -1 gives the fill value."""
        if fill_value is None:
            return self._rebuilt([columns.take_or_nan(column, positions) for column in self._data], index)
        fill, positions = columns.repeated(fill_value, 1), np.where(positions < 0, len(self), positions)
        padded = [columns.joined([column, columns.fitted(fill, column)]) for column in self._data]
        return self._rebuilt([columns.take(column, positions) for column in padded], index)

    def _by_axis(self, labels: Any, axis: Any, index: Any, across: Any) -> tuple[Any, Any]:
        """What is meant for the rows, and what for the columns."""
        if labels is not None and (index is not None or across is not None):
            raise ValueError("Cannot specify both 'labels' and 'index'/'columns'")
        if across is not None and self.ndim == 1:
            raise ValueError("a Series has no columns")
        return (index, across) if labels is None else (None, labels) if self._is_across(axis) else (labels, None)

    def reindex(
        self, labels: Any = None, *, index: Any = None, columns: Any = None, axis: Any = None, fill_value: Any = None
    ) -> Any:
        index, columns = self._by_axis(labels, axis, index, columns)
        result = self.copy() if columns is None else self._with_columns(named_like(columns, self._labels), fill_value)
        return result if index is None else result._with_rows(named_like(index, self._index), fill_value)

    def shift(self, periods: int = 1, fill_value: Any = None) -> Any:
        sources = np.arange(len(self)) - periods
        return self._gathered(np.where((sources < 0) | (sources >= len(self)), -1, sources), self._index, fill_value)

    @in_place
    def drop(
        self, labels: Any = None, axis: Any = 0, *, index: Any = None, columns: Any = None, errors: str = "raise"
    ) -> Any:
        index, columns = self._by_axis(labels, axis, index, columns)
        if index is None and columns is None:
            raise ValueError("Need to specify at least one of 'labels', 'index' or 'columns'")
        result = self if columns is None else self._take_columns(self._labels._all_but(columns, errors))
        return result if index is None else result._take(self._index._all_but(index, errors))

    @in_place
    def rename(self, mapper: Any = None, *, index: Any = None, columns: Any = None, axis: Any = None) -> Any:
        index, columns = self._by_axis(mapper, axis, index, columns)
        result = self.copy()
        if self.ndim == 1 and not callable(index) and not hasattr(index, "keys"):
            result.name = index
        elif index is not None:
            result._index = relabelled(self._index, index)
        if columns is not None:
            result._labels = relabelled(self._labels, columns)
        return result

    @in_place
    def rename_axis(self, mapper: Any, axis: Any = 0) -> Any:
        return self.set_axis(self.axes[self._is_across(axis)].rename(mapper), axis=axis)

    def set_axis(self, labels: Any, *, axis: Any = 0) -> Any:
        result = self.copy()
        setattr(result, "columns" if self._is_across(axis) else "index", labels)
        return result

    def add_prefix(self, prefix: str) -> Any:
        return self.rename(lambda label: f"{prefix}{label}", axis=self.ndim - 1)

    def add_suffix(self, suffix: str) -> Any:
        return self.rename(lambda label: f"{label}{suffix}", axis=self.ndim - 1)

    @in_place
    def reset_index(self, *, drop: bool = False, name: Any = None, names: Any = None) -> Any:
        """`name` is for the values of a Series, and `names` for the levels."""
        if drop:
            return self._renumbered(True)
        table = (self.to_frame(name) if self.ndim == 1 else self)._renumbered(True)
        levels = self._index.names if names is None else columns.as_list(names)
        for at, (label, level) in enumerate(zip(levels, self._index._levels, strict=True)):
            usual = "index" if len(levels) == 1 and "index" not in table else f"level_{at}"
            table._insert(at, usual if label is None else label, level)
        return table

    def _sorted(self, keys: list[Any], ascending: Any, na_position: str, ignore_index: bool) -> Any:
        directions = list(ascending) if columns.is_list_like(ascending) else [ascending] * len(keys)
        if len(directions) != len(keys):
            raise ValueError(f"Length of ascending ({len(directions)}) != length of by ({len(keys)})")
        missing_first = choice("na_position", na_position, ("first", "last")) == "first"
        order = matching.sorted_order(keys, directions, missing_first) if keys else ALL
        return self._take(order)._renumbered(ignore_index)

    @in_place
    def sort_values(
        self,
        by: Any = None,
        *,
        axis: Any = 0,
        ascending: Any = True,
        kind: str = "stable",
        na_position: str = "last",
        ignore_index: bool = False,
        key: Any = None,
    ) -> Any:
        """`kind` only chooses an algorithm. This one is stable."""
        from ._series import series_of

        choice("kind", kind, ("quicksort", "mergesort", "heapsort", "stable"))
        if self._is_across(axis):
            raise unsupported("sorting the columns by their values")
        if (by is None) != (self.ndim == 1):
            raise TypeError("sort_values needs `by` for a DataFrame, and takes none for a Series")
        keys = self._keys(by)
        if key is not None:
            named = zip(keys, columns.as_list(by), strict=True)
            keys = [columns.column_of(key(series_of(column, self._index, name))) for column, name in named]
        return self._sorted(keys, ascending, na_position, ignore_index)

    @in_place
    def sort_index(
        self, *, axis: Any = 0, ascending: Any = True, na_position: str = "last", ignore_index: bool = False
    ) -> Any:
        if self._is_across(axis):
            return self._take_columns(matching.sorted_order(self._labels._levels, [ascending]))
        return self._sorted(self._index._levels, ascending, na_position, ignore_index)

    def nlargest(self, n: int = 5, columns: Any = None) -> Any:
        return self.sort_values(columns, ascending=False).head(max(n, 0))

    def nsmallest(self, n: int = 5, columns: Any = None) -> Any:
        return self.sort_values(columns).head(max(n, 0))

    def duplicated(self, subset: Any = None, keep: Any = "first") -> Any:
        from ._series import series_of

        name = self.name if self.ndim == 1 else None
        return series_of(matching.duplicated(self._keys(subset), keep), self._index, name)

    @in_place
    def drop_duplicates(self, subset: Any = None, *, keep: Any = "first", ignore_index: bool = False) -> Any:
        return self.loc[~self.duplicated(subset, keep)]._renumbered(ignore_index)

    def groupby(
        self,
        by: Any = None,
        *,
        level: Any = None,
        as_index: bool = True,
        sort: bool = True,
        group_keys: bool = True,
        observed: bool = True,
        dropna: bool = True,
    ) -> Any:
        from ._grouping import GroupBy, Groups

        return GroupBy(self, Groups(self, by, level, sort, observed, dropna), as_index, group_keys)

    @property
    def plot(self) -> Any:
        from ._plotting import Plots

        return Plots(self)

    def hist(self, *args: Any, **options: Any) -> Any:
        from ._plotting import histograms

        return histograms(self, *args, **options)

    def to_csv(self, path_or_buf: Any = None, sep: str = ",", **options: Any) -> str | None:
        from ._writing import to_csv

        return to_csv(self.to_frame() if self.ndim == 1 else self, path_or_buf, sep, **options)


def generator_of(random_state: Any) -> Any:
    if hasattr(random_state, "choice"):
        return random_state
    return np.random if random_state is None else np.random.RandomState(random_state)


def named_like(labels: Any, model: Index) -> Index:
    return labels if isinstance(labels, Index) else as_index(labels).rename(model.name)


def relabelled(index: Index, mapper: Any) -> Index:
    change = mapper if callable(mapper) else lambda label: mapper.get(label, label)
    return index_of(
        [columns.inferred(list(map(change, columns.items_of(each)))) for each in index._levels], index.names
    )
