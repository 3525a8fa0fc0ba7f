"""`Series`."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import choice, missing

from . import _columns as columns
from . import _matching as matching
from ._categories import Categorical, CategoryMethods
from ._index import Index, as_index, index_of
from ._keywords import strict, strict_methods, unsupported
from ._statistics import Statistics, paired


@strict_methods
class Series(Statistics, columns.Holder):
    """One column, with a label for each row."""

    __module__ = "pandas"
    ndim = 1
    name: Any = None
    # The DataFrame and the position that this was selected from. A change goes there too, as in pandas 2.
    _origin: tuple[Any, int] | None = None

    @strict
    def __init__(self, data: Any = None, index: Any = None, dtype: Any = None, name: Any = None) -> None:
        if isinstance(data, dict):
            data = series_of(column_as(list(data.values()), dtype), Index(list(data)), None)
        if isinstance(data, Series):
            data = data if index is None else data._with_rows(as_index(index))
            column, self._index = data._column, data._index.copy()
        elif columns.is_list_like(data):
            column = column_as(data, dtype)
            self._index = as_index(index, len(column))
        else:
            self._index = as_index(index) if index is not None else as_index(None, data is not None)
            column = columns.repeated(columns.NAN if data is None and len(self) else data, len(self))
        self._data = [column if dtype is None else columns.cast(column, dtype)]
        self.name = data.name if name is None and isinstance(data, (Series, Index)) else name

    @property
    def _column(self) -> Any:
        return self._data[0]

    def _rebuilt(self, data: list[Any], index: Index | None = None) -> Series:
        return series_of(data[0], self._index if index is None else index, self.name)

    def _with(self, column: Any) -> Series:
        return series_of(column, self._index, self.name)

    def _become(self, other: Any) -> None:
        old = self._column
        super()._become(other)
        if self._origin is not None:
            table, at = self._origin
            if at < len(table._data) and table._data[at] is old and table._index.equals(self._index):
                table._data[at] = self._column

    def _row(self, position: int) -> Any:
        return self._data[0][position]

    dtype = dtypes = property(lambda self: columns.dtype_of(self._column))
    shape = property(lambda self: (len(self),))
    axes = property(lambda self: [self._index])
    T = property(lambda self: self)
    hasnans = property(lambda self: bool(self.isna().any()))
    is_monotonic_increasing = property(lambda self: not self.hasnans and self.equals(self.sort_values()))
    is_monotonic_decreasing = property(lambda self: self.iloc[::-1].is_monotonic_increasing)
    is_unique = property(lambda self: not self.duplicated().any())

    @property
    def values(self) -> Any:
        return Categorical(self) if isinstance(self._column, columns.Coded) else self.to_numpy()

    def __getattr__(self, name: str) -> Any:
        if name == "cat":
            return CategoryMethods(self)
        if name == "str":
            from ._strings import StringMethods

            return StringMethods(self)
        if not name.startswith("_") and name in self._index:
            return self.loc[name]
        raise missing("Series", name)

    def _selector(self, key: Any) -> Any:
        """Slices of integers are positions. So are other integers, unless the labels are numbers."""
        if isinstance(key, slice):
            return self.iloc if is_by_position(key) else self.loc
        first = key[0] if isinstance(key, (list, np.ndarray)) and len(key) else key
        if type(first) is bool or not isinstance(first, (int, np.integer)) or self._index._range is not None:
            return self.loc
        outer = self._index._levels[0]
        return self.iloc if isinstance(outer, list) and int not in columns.kinds_in(outer) else self.loc

    def __getitem__(self, key: Any) -> Any:
        if type(key) is str or type(key) is int and self._index._range is not None:
            found = self._index._find(key)
            if type(found) is int:
                return self._data[0][found]
        return self._selector(key)[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._selector(key)[key] = value

    def __iter__(self) -> Any:
        return iter(columns.items_of(self._column))

    def __contains__(self, label: Any) -> bool:
        return label in self._index

    def __float__(self) -> float:
        return float(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __repr__(self) -> str:
        from ._printing import series_text

        return series_text(self, True)

    def __reduce__(self) -> Any:
        return Series, (self.values, self._index, None, self.name)

    def to_string(self, *, index: bool = True) -> str:
        from ._printing import series_text

        return series_text(self, False, index)

    def keys(self) -> Index:
        return self._index

    def items(self) -> Any:
        return zip(self._index, self, strict=True)

    def item(self) -> Any:
        if len(self) != 1:
            raise ValueError("can only convert an array of size 1 to a Python scalar")
        return self.tolist()[0]

    def tolist(self) -> list[Any]:
        return list(self._column) if isinstance(self._column, list) else self._column.tolist()

    to_list = tolist

    def to_dict(self) -> dict[Any, Any]:
        return dict(self.items())

    def to_frame(self, name: Any = None) -> Any:
        from ._frame import frame_of

        label = self.name if name is None else name
        return frame_of([self._column], self._index, as_index(None if label is None else [label], 1))

    def unique(self) -> Any:
        return self._with(matching.distinct(self._column)).values

    def factorize(self, sort: bool = False) -> tuple[Any, Index]:
        codes, firsts = matching.grouped(self._column, sort)
        return codes, index_of([columns.take(self._column, firsts)], [None])

    def mode(self, dropna: bool = True) -> Series:
        counts = self.value_counts(dropna=dropna)
        return Series(counts.index[counts == counts.max()].sort_values(), name=self.name)

    def argmax(self) -> Any:
        return np.nanargmax(columns.numbers_of(self._column, "argmax"))

    def argmin(self) -> Any:
        return np.nanargmin(columns.numbers_of(self._column, "argmin"))

    def between(self, left: Any, right: Any, inclusive: str = "both") -> Series:
        choice("inclusive", inclusive, ("both", "neither", "left", "right"))
        above = self >= left if inclusive in ("both", "left") else self > left
        return above & (self <= right if inclusive in ("both", "right") else self < right)

    def corr(self, other: Series, method: str = "pearson") -> Any:
        return paired("corr", self._column, self._aligned(other), method)

    def cov(self, other: Series) -> Any:
        return paired("cov", self._column, self._aligned(other))

    def map(self, arg: Any, na_action: str | None = None) -> Series:
        skips = choice("na_action", na_action, (None, "ignore")) or isinstance(self._column, columns.Coded)
        if isinstance(arg, dict) and hasattr(arg, "__missing__"):
            arg = arg.__getitem__
        if not callable(arg):
            table = Series(arg)
            return self._with(columns.take_or_nan(table._column, table._index.get_indexer(self)))
        if skips:
            return self._with(matching.each_present(self._column, arg, shared=False))
        return self._with(columns.inferred(list(map(arg, self))) if len(self) else self._column)

    def apply(self, func: Any, args: tuple[Any, ...] = (), **kwargs: Any) -> Any:
        from ._frame import DataFrame

        if func is Series:
            return DataFrame(self.tolist(), self._index)
        if not callable(func):
            return self.agg(func)
        if isinstance(func, np.ufunc):
            return func(self, *args, **kwargs)
        result = self.map((lambda value: func(value, *args, **kwargs)) if args or kwargs else func)
        return DataFrame(result.tolist(), self._index) if len(self) and isinstance(result._row(0), Series) else result

    def explode(self, ignore_index: bool = False) -> Series:
        rows = [list(each) or [columns.NAN] if columns.is_list_like(each) else [each] for each in self]
        sources = np.repeat(np.arange(len(rows)), np.array(list(map(len, rows)), "int64"))
        return self._rebuilt([[item for row in rows for item in row]], self._index._take(sources))._renumbered(
            ignore_index
        )

    def unstack(self, level: Any = -1, fill_value: Any = None) -> Any:
        from ._frame import frame_of

        if self._index.nlevels == 1:
            raise unsupported("unstacking an index of one level")
        if not self._index.is_unique:
            raise ValueError("Index contains duplicate entries, cannot reshape")
        at = self._index._level_number(level)
        down, across = self._index._without_level(at), self._index.get_level_values(at)
        (rows, row_firsts), (places, firsts) = (matching.jointly_grouped(each._levels, True) for each in (down, across))
        sources = columns.put(
            np.full(len(firsts) * len(row_firsts), -1), places * len(row_firsts) + rows, np.arange(len(self))
        )
        cells, count = self._gathered(sources, as_index(None, len(sources)), fill_value)._column, len(row_firsts)
        data = [columns.take(cells, slice(at * count, (at + 1) * count)) for at in range(len(firsts))]
        return frame_of(data, down._take(row_firsts), across._take(firsts))


def series_of(column: Any, index: Index, name: Any) -> Series:
    series = object.__new__(Series)
    series._data, series._index, series.name = [column], index.copy(), name
    return series


def column_as(values: Any, dtype: Any) -> Any:
    """Values that are to be objects or text are not made numbers on the way."""
    is_kept = isinstance(values, (list, tuple)) and dtype in (object, str, "object", "str", "O")
    return list(values) if is_kept else columns.column_of(values)


def is_by_position(key: slice) -> bool:
    return all(end is None or isinstance(end, (int, np.integer)) for end in (key.start, key.stop))
