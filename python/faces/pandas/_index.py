"""The labels of rows and of columns."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import Subset, choice

from . import _columns as columns
from . import _matching as matching
from ._arithmetic import ARITHMETIC, COMPARISONS, Single, combine
from ._keywords import strict_methods, unsupported


@strict_methods
class Index(columns.Holder, Subset):
    """Labels that never change. There is one column of them for each level."""

    __module__ = "pandas"
    __hash__ = None  # type: ignore[assignment]
    ndim = 1
    # Set where the labels are a range, which then takes no memory until the labels are needed.
    _range: range | None = None
    _stored: Any = None
    # Positions by label. Copies share it, and the first search fills it.
    _lookup: dict[Any, int]

    def __init__(self, data: Any = (), dtype: Any = None, name: Any = None) -> None:
        if not columns.is_list_like(data):
            raise TypeError(f"Index(...) must be called with a collection of some kind, {data!r} was passed")
        column = columns.column_of(data)
        self._stored = [column if dtype is None else columns.cast(column, dtype)]
        self.names, self._lookup = [getattr(data, "name", None) if name is None else name], {}

    @property
    def _levels(self) -> list[Any]:
        if self._stored is None:
            self._stored = [columns.column_of(self._range)]
        return self._stored

    @property
    def _column(self) -> Any:
        return self._levels[0] if len(self.names) == 1 else self.tolist()

    @property
    def name(self) -> Any:
        return self.names[0] if len(self.names) == 1 else None

    @name.setter
    def name(self, name: Any) -> None:
        self.names = [name]

    nlevels = property(lambda self: len(self.names))
    size = property(len)
    shape = property(lambda self: (len(self),))
    empty = property(lambda self: not len(self))
    dtype = property(lambda self: columns.dtype_of(self._column))
    values = property(lambda self: columns.exported(self._column))
    is_unique = property(lambda self: self._range is not None or not self.duplicated().any())

    def __len__(self) -> int:
        return len(self._stored[0] if self._range is None else self._range)

    def __iter__(self) -> Any:
        if self._range is not None:
            return iter(self._range)
        levels = list(map(columns.items_of, self._levels))
        return iter(levels[0]) if len(levels) == 1 else zip(*levels, strict=True)

    def __contains__(self, label: Any) -> bool:
        return self._find(label) is not None

    def __getitem__(self, key: Any) -> Any:
        found = self._by_position(key)
        if not isinstance(found, int):
            return self._take(found)
        if self._range is not None:
            return self._range[found]
        return self._levels[0][found] if len(self.names) == 1 else tuple(level[found] for level in self._levels)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self._column, dtype)

    def __bool__(self) -> bool:
        raise ValueError("The truth value of an Index is ambiguous. Use a.empty, a.any() or a.all().")

    def __repr__(self) -> str:
        from ._printing import index_text

        return index_text(self)

    def __reduce__(self) -> Any:
        if self._range is not None:
            return RangeIndex, (self._range.start, self._range.stop, self._range.step, self.name)
        return restore, ([self._level(at).to_series().values for at in range(self.nlevels)], self.names)

    def __getattr__(self, name: str) -> Any:
        if name in ("str", "min", "max", "argmin", "argmax", "nunique", "value_counts", "isna", "notna"):
            if name == "str":
                from ._strings import StringMethods

                return StringMethods(self)
            found = getattr(self.to_series(), name)
            return (lambda: found().values) if name in ("isna", "notna") else found
        return Subset.__getattr__(self, name)

    def _with(self, column: Any) -> Any:
        """The result of a method that works label by label."""
        return column if columns.kind_of(column) == "b" else index_of([column], [self.name])

    def _take(self, positions: Any) -> Index:
        if self._range is not None and isinstance(positions, slice):
            return counted(self._range[positions], self.name)
        return index_of([columns.take(level, positions) for level in self._levels], self.names)

    def _label_at(self, position: int) -> Any:
        label = self[position]
        return label.item() if isinstance(label, np.generic) else label

    def _find(self, label: Any) -> Any:
        """A label's position, or an array of them if it is repeated, or None."""
        if self._range is not None:
            is_whole = isinstance(label, (int, np.integer)) or isinstance(label, float) and label.is_integer()
            return self._range.index(int(label)) if is_whole and int(label) in self._range else None
        if not self._lookup:
            self._lookup.update(zip(self, range(len(self)), strict=True))
        if columns.is_missing(label) or len(self._lookup) < len(self) and label in self._lookup:
            found = columns.positions_of(matching.among(self._column, [label]))
            return None if not len(found) else found.item() if len(found) == 1 else found
        return self._lookup.get(label)

    def _by_position(self, key: Any) -> Any:
        """One position, a slice, or an array of positions, all in range."""
        count = len(self)
        if isinstance(key, slice):
            return key
        if not columns.is_list_like(key):
            if not hasattr(key, "__index__"):
                raise TypeError(f"Cannot index by location index with a non-integer key: {key!r}")
            if not -count <= key.__index__() < count:
                raise IndexError(f"position {key} is out-of-bounds for {count} labels")
            return key.__index__() % count
        positions = columns.column_of(key)
        if columns.kind_of(positions) == "b":
            if len(positions) != count:
                raise IndexError(f"Boolean index has wrong length: {len(positions)} instead of {count}")
            return columns.positions_of(positions)
        if len(positions) and columns.kind_of(positions) == "O":
            raise IndexError(".iloc requires numeric indexers")
        positions = columns.cast(positions, "int64")
        if ((positions < -count) | (positions >= count)).any():
            raise IndexError("positional indexers are out-of-bounds")
        return np.where(positions < 0, positions + count, positions)

    def _by_label(self, key: Any) -> Any:
        """As `_by_position`. A slice includes both of its ends."""
        if isinstance(key, slice):
            return self._span(key)
        if isinstance(key, tuple) or not columns.is_list_like(key):
            return self.get_loc(key)
        sought = columns.column_of(key)
        if isinstance(sought, list) and columns.kinds_in(sought) == {bool}:
            if columns.missing(sought).any():
                raise ValueError("Cannot mask with non-boolean array containing NA / NaN values")
            sought = columns.inferred(sought)
        if columns.kind_of(sought) == "b":
            labels = getattr(key, "_index", self)
            if not self.equals(labels):
                sought = columns.take(sought, labels._every_match(self._column))
            return self._by_position(sought)
        if self.nlevels > 1 and tuple not in set(map(type, columns.items_of(sought))):
            return self.get_level_values(0)._every_match(sought)
        return self._every_match(sought)

    def _every_match(self, sought: Any) -> Any:
        if self._range == range(len(self)) and columns.kind_of(sought) == "i":
            asked, found = np.arange(len(sought)), np.where(sought < len(self), sought, -1).astype("int64")
        elif len(sought) <= 64 and all(isinstance(self._find(label), int) for label in columns.items_of(sought)):
            return np.array(list(map(self._find, columns.items_of(sought))), "int64")
        else:
            asked, found = matching.matches(*matching.shared_codes([sought], [self._column]), keep_lone=True)
        absent = columns.positions_of(found < 0)
        if len(absent):
            raise KeyError(f"{columns.items_of(columns.take(sought, columns.take(asked, absent[:20])))} not in index")
        return found

    def _span(self, key: slice) -> slice:
        falls = key.step is not None and key.step < 0
        low, high = (key.stop, key.start) if falls else (key.start, key.stop)
        start = 0 if low is None else self._bound(low, False)
        stop = len(self) if high is None else self._bound(high, True)
        if not falls:
            return slice(start, stop, key.step)
        return slice(stop - 1, start - 1 if start else None, key.step) if stop else slice(0, 0)

    def _bound(self, label: Any, is_end: bool) -> int:
        found = self._find(label)
        if isinstance(found, int):
            return found + is_end
        if not combine("le", self._column[:-1], self._column[1:]).all():
            raise KeyError(label)
        return int(combine("le" if is_end else "lt", self._column, Single(label)).sum())

    def get_loc(self, key: Any) -> Any:
        found = self._find(key)
        if found is None:
            raise KeyError(key)
        return found

    def get_indexer(self, target: Any) -> Any:
        if not self.is_unique:
            raise ValueError("cannot reindex on an axis with duplicate labels")
        return matching.located([self._column], [as_index(target)._column])

    def get_level_values(self, level: Any) -> Index:
        return self._level(self._level_number(level))

    def _level(self, at: int) -> Index:
        return index_of([self._levels[at]], [self.names[at]])

    def _level_number(self, level: Any) -> int:
        if level not in self.names and not (isinstance(level, int) and -self.nlevels <= level < self.nlevels):
            raise KeyError(f"Level {level} not found")
        return self.names.index(level) if level in self.names else level % self.nlevels

    def droplevel(self, level: Any = 0) -> Index:
        if self.nlevels == 1:
            raise ValueError("Cannot remove the only level of an index")
        return self._without_level(self._level_number(level))

    def _without_level(self, at: int) -> Index:
        return index_of(self._levels[:at] + self._levels[at + 1 :], self.names[:at] + self.names[at + 1 :])

    def equals(self, other: Any) -> bool:
        if not isinstance(other, Index) or len(self) != len(other) or self.nlevels != other.nlevels:
            return False
        if self._range is not None and other._range is not None:
            return self._range == other._range
        return all(map(same_values, self._levels, other._levels))

    def tolist(self) -> list[Any]:
        return list(iter(self))

    to_list = tolist

    def to_numpy(self, dtype: Any = None) -> Any:
        return self.values if dtype is None else self.values.astype(dtype)

    def to_series(self) -> Any:
        from ._series import series_of

        return series_of(self._column, self, self.name)

    def rename(self, name: Any) -> Index:
        renamed = self.copy()
        renamed.names = [name] if self.nlevels == 1 and not isinstance(name, list) else list(name)
        if len(renamed.names) != self.nlevels:
            raise ValueError(f"Length of new names must be {self.nlevels}, got {len(renamed.names)}")
        return renamed

    set_names = rename

    def copy(self) -> Index:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def astype(self, dtype: Any) -> Index:
        return index_of([columns.cast(self._column, dtype)], [self.name])

    def map(self, mapper: Any) -> Index:
        return Index(self.to_series().map(mapper))

    def isin(self, values: Any) -> Any:
        return self.to_series().isin(values).values

    def duplicated(self, keep: Any = "first") -> Any:
        return matching.duplicated(self._levels, keep)

    def unique(self) -> Index:
        return self._take(matching.jointly_grouped(self._levels)[1])

    def sort_values(self, ascending: bool = True) -> Index:
        return self._take(matching.sorted_order(self._levels, [ascending] * self.nlevels))

    def append(self, other: Any) -> Index:
        parts = [self, *(other if isinstance(other, (list, tuple)) else [other])]
        parts = [part for part in parts if len(part)] or [self]
        if len({part.nlevels for part in parts}) > 1:
            raise unsupported("joining indexes with different numbers of levels")
        levels = [columns.joined(list(level)) for level in zip(*(part._levels for part in parts), strict=True)]
        names = zip(*(part.names for part in parts), strict=True)
        return index_of(levels, [each[0] if len(set(each)) == 1 else None for each in names])

    def union(self, other: Any, sort: bool | None = None) -> Index:
        other = as_index(other)
        if self.equals(other) and not sort:
            return self
        both = self.append(other).unique()
        return both if sort is False or sort is None and (self.empty or other.empty) else both.sort_values()

    def intersection(self, other: Any) -> Index:
        return self[self.isin(other)].unique()

    def difference(self, other: Any) -> Index:
        return self[~self.isin(other)].unique().sort_values()

    def drop(self, labels: Any, errors: str = "raise") -> Index:
        return self._take(self._all_but(labels, errors))

    def _all_but(self, labels: Any, errors: str) -> Any:
        is_whole = isinstance(labels, (columns.Holder, range, np.ndarray))
        sought = columns.column_of(labels if is_whole else columns.as_list(labels))
        if self.nlevels > 1 and tuple not in set(map(type, columns.items_of(sought))):
            return self.get_level_values(0)._all_but(labels, errors)
        absent = columns.positions_of(~matching.among(sought, self._column))
        if choice("errors", errors, ("raise", "ignore")) == "raise" and len(absent):
            raise KeyError(f"{columns.items_of(columns.take(sought, absent[:20]))} not found in axis")
        return columns.positions_of(~matching.among(self._column, sought))


class RangeIndex(Index):
    __module__ = "pandas"

    def __init__(self, start: int = 0, stop: int | None = None, step: int = 1, name: Any = None) -> None:
        self._range, self.names = range(0, start, step) if stop is None else range(start, stop, step), [name]


class MultiIndex(Index):
    """Grouping by several keys makes one, and so does `set_index`."""

    __module__ = "pandas"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise unsupported("making a MultiIndex other than by set_index or groupby")


def index_of(levels: list[Any], names: list[Any]) -> Index:
    index = object.__new__(Index if len(levels) == 1 else MultiIndex)
    index._stored, index.names, index._lookup = levels, list(names), {}
    return index


def restore(levels: list[Any], names: list[Any]) -> Index:
    """Pickles name this function, so its module, name and parameters must stay."""
    return index_of(list(map(columns.column_of, levels)), names)


def counted(labels: range, name: Any = None) -> Index:
    return RangeIndex(labels.start, labels.stop, labels.step, name)


def as_index(labels: Any, count: int | None = None) -> Index:
    """None numbers `count` rows. Any other labels must be that many, if it is given."""
    if labels is None:
        return RangeIndex(count or 0)
    index = (
        labels.copy() if isinstance(labels, Index) else counted(labels) if isinstance(labels, range) else Index(labels)
    )
    if count is not None and len(index) != count:
        raise ValueError(f"Length of values ({count}) does not match length of index ({len(index)})")
    return index


def same_values(a: Any, b: Any) -> bool:
    return a is b or bool((combine("eq", a, b) | columns.missing(a) & columns.missing(b)).all())


def label_by_label(name: str, reflected: bool = False) -> Any:
    def operate(self: Index, other: Any) -> Any:
        theirs = as_index(other, len(self))._column if columns.is_list_like(other) else Single(other)
        return self._with(combine(name, theirs, self._column) if reflected else combine(name, self._column, theirs))

    return operate


for operation in (*COMPARISONS, *ARITHMETIC):
    setattr(Index, f"__{operation}__", label_by_label(operation))
for operation in ARITHMETIC:
    setattr(Index, f"__r{operation}__", label_by_label(operation, True))
