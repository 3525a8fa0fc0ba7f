"""The methods that work value by value: operators, conversions, and the treatment of missing values."""

from __future__ import annotations

import re

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import choice

from . import _columns as columns
from . import _matching as matching
from ._arithmetic import ARITHMETIC, COMPARISONS, LOGIC, Single, combine
from ._keywords import in_place, is_across, strict, strict_methods, unsupported
from ._labelled import Labelled
from ._selection import split_into_columns


@strict_methods
class Elementwise(Labelled):
    def _operands(self, other: Any, axis: Any = None) -> list[Any]:
        """For each column, the column or the `Single` that it meets. Labels that `other` lacks give NaN."""
        if not columns.is_list_like(other):
            return [Single(other)] * len(self._data)
        if getattr(other, "ndim", 1) == 2 and isinstance(other, Labelled):
            return other._with_columns(self._labels)._with_rows(self._index)._data
        if self.ndim == 1 or axis is not None and not is_across(axis):
            return [self._aligned(other)] * len(self._data)
        parts = split_into_columns(other)
        if parts is None:
            return list(map(Single, columns.items_of(self.dtypes._aligned(other))))
        if len(parts) not in (1, len(self._data)) or len(parts[0]) not in (1, len(self)):
            raise ValueError(f"Unable to coerce to DataFrame, shape must be {self.shape}")
        return [part if len(part) == len(self) else Single(part[0]) for part in parts] * (len(self._data) // len(parts))

    def _widened_for(self, other: Any, axis: Any, must_match: bool) -> Any:
        """With the labels of `other` too."""
        if not isinstance(other, Labelled):
            return self
        is_down = other.ndim == self.ndim or axis is not None and not is_across(axis)
        across = other._labels if other.ndim == 2 else None if is_down else other._index
        index = self._index.union(other._index) if is_down else self._index
        wide = self if across is None else self._with_columns(self._labels.union(across))
        if must_match and (index is not self._index or across is not None and not across.equals(self._labels)):
            raise ValueError(f"Can only compare identically-labeled {type(self).__name__} objects")
        return wide._with_rows(index)

    def _operate(self, name: str, other: Any, reflected: bool, axis: Any = None, fill_value: Any = None) -> Any:
        if isinstance(other, Labelled) and other.ndim > self.ndim:
            return other._operate(name, self, not reflected, axis, fill_value)
        table = self._widened_for(other, axis, name in COMPARISONS)
        data = []
        for mine, theirs in zip(table._data, table._operands(other, axis), strict=True):
            if fill_value is not None or name in LOGIC and isinstance(other, Labelled):
                mine, theirs = both_filled(mine, theirs, False if name in LOGIC else fill_value)
            data.append(combine(name, theirs, mine) if reflected else combine(name, mine, theirs))
        result = table._rebuilt(data)
        if self.ndim == 1 and isinstance(other, Labelled) and other.name != self.name:
            result.name = None
        return result

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any) -> Any:
        others = [each for each in inputs if each is not self]
        table = self._widened_for(others[0], None, False) if others else self
        data = []
        for mine, theirs in zip(table._data, table._operands(others[0] if others else None), strict=True):
            mine, theirs = columns.numbers_of(mine, ufunc.__name__), getattr(theirs, "value", theirs)
            data.append(ufunc(*(mine if each is self else theirs for each in inputs)))
        return table._rebuilt(data)

    def __neg__(self) -> Any:
        return self._mapped(
            lambda column: ~column if columns.kind_of(column) == "b" else -columns.numbers_of(column, "-")
        )

    def __invert__(self) -> Any:
        return self._mapped(lambda column: ~(column if columns.is_numeric(column) else as_mask(column, "~")))

    def abs(self) -> Any:
        return np.abs(self)

    __abs__ = abs

    def _per_column(self, setting: Any, change: Any) -> Any:
        """`change(column, setting)`, where a DataFrame's setting may be given by column."""
        if self.ndim == 1 or not isinstance(setting, (dict, Labelled)):
            return self._mapped(lambda column: change(column, setting))
        pairs = zip(self._labels, self._data, strict=True)
        return self._rebuilt(
            [change(column, setting[label]) if label in setting else column for label, column in pairs]
        )

    def round(self, decimals: Any = 0) -> Any:
        return self._per_column(
            decimals, lambda column, n: column if columns.kind_of(column) in "Ob" else column.round(n)
        )

    __round__ = round

    def astype(self, dtype: Any) -> Any:
        if self.ndim == 2 and isinstance(dtype, dict):
            self._keys(list(dtype))
        return self._per_column(dtype, columns.cast)

    def infer_objects(self) -> Any:
        return self._mapped(reinferred)

    def isna(self) -> Any:
        return self._mapped(columns.missing)

    def notna(self) -> Any:
        return ~self.isna()

    isnull, notnull = isna, notna

    def isin(self, values: Any) -> Any:
        if not columns.is_list_like(values):
            raise TypeError(f"only list-like objects can be passed to isin(), not a {type(values).__name__}")
        if self.ndim == 2 and isinstance(values, (dict, Labelled)):
            raise unsupported("DataFrame.isin with values by label")
        sought = columns.column_of(list(values) if isinstance(values, (set, frozenset)) else values)
        return self._mapped(lambda column: matching.among(column, sought))

    @in_place
    def fillna(self, value: Any = None, *, method: str | None = None) -> Any:
        if choice("method", method, (None, "ffill", "pad", "bfill", "backfill")) is not None:
            return self.ffill() if method in ("ffill", "pad") else self.bfill()
        if value is None or isinstance(value, (list, tuple)):
            raise ValueError("Must specify a fill 'value' that is a scalar, a dict, a Series or a DataFrame.")

        def fill(column: Any, other: Any) -> Any:
            absent = columns.missing(column)
            if not absent.any():
                return column
            others = self._aligned(other) if columns.is_list_like(other) else columns.repeated(other, 1)
            return reinferred(columns.replaced(column, absent, others))

        return self._per_column(value, fill)

    def combine_first(self, other: Any) -> Any:
        return self._widened_for(other, None, False).fillna(other)

    @in_place
    def ffill(self) -> Any:
        def fill(column: Any) -> Any:
            sources = np.maximum.accumulate(np.where(columns.missing(column), 0, np.arange(len(column))))
            return columns.take(column, sources)

        return self._mapped(fill)

    @in_place
    def bfill(self) -> Any:
        return self.iloc[::-1].ffill().iloc[::-1]

    @in_place
    def interpolate(self, method: str = "linear") -> Any:
        choice("method", method, ["linear"])

        def fill(column: Any) -> Any:
            known = columns.positions_of(~columns.missing(column))
            if columns.kind_of(column) != "f" or not len(known):
                return column
            return np.interp(np.arange(len(column)), known, column[known], left=np.nan).astype(column.dtype)

        return self._mapped(fill)

    @in_place
    def dropna(
        self, *, axis: Any = 0, how: str = "any", thresh: Any = None, subset: Any = None, ignore_index: bool = False
    ) -> Any:
        across = self._is_across(axis)
        if across:
            judged = self if subset is None else self.loc[columns.as_list(subset)]
            counts, whole = judged.count()._column, len(judged)
        else:
            keys = self._keys(subset)
            counts, whole = sum((~columns.missing(key) for key in keys), np.zeros(len(self), "int32")), len(keys)
        least = thresh if thresh is not None else whole if choice("how", how, ("any", "all")) == "any" else 1
        kept = columns.positions_of(counts >= least)
        if across:
            return self._take_columns(kept)._renumbered(ignore_index)
        return (self.copy() if len(kept) == len(self) else self._take(kept))._renumbered(ignore_index)

    @in_place
    def mask(self, cond: Any, other: Any = columns.NAN, *, axis: Any = None) -> Any:
        return self._masked(cond, other, axis, False)

    @in_place
    def where(self, cond: Any, other: Any = columns.NAN, *, axis: Any = None) -> Any:
        return self._masked(cond, other, axis, True)

    def _masked(self, cond: Any, other: Any, axis: Any, keeps: bool) -> Any:
        cond, other = (each(self) if callable(each) else each for each in (cond, other))
        if not columns.is_list_like(cond):
            raise ValueError("Array conditional must be same shape as self")
        masks = self._operands(cond, 0 if getattr(cond, "ndim", 2) == 1 else None)
        data = []
        for column, mask, theirs in zip(self._data, masks, self._operands(other, axis), strict=True):
            mask = columns.cast(columns.replaced(mask, columns.missing(mask), [False]), bool)
            others = columns.repeated(theirs.value, 1) if isinstance(theirs, Single) else theirs
            data.append(columns.replaced(column, ~mask if keeps else mask, others))
        return self._rebuilt(data)

    @in_place
    def clip(self, lower: Any = None, upper: Any = None, *, axis: Any = None) -> Any:
        raised = self.copy() if lower is None else self.mask(self.lt(lower, axis=axis), lower, axis=axis)
        return raised if upper is None else raised.mask(self.gt(upper, axis=axis), upper, axis=axis)

    @in_place
    def replace(self, to_replace: Any, value: Any = ..., *, regex: bool = False) -> Any:
        def change(column: Any, old: Any, new: Any) -> Any:
            olds = list(old) if isinstance(old, tuple) else columns.as_list(old)
            news = list(old.values()) if new is ... else list(new) if columns.is_list_like(new) else [new] * len(olds)
            if len(olds) != len(news):
                raise ValueError(f"Replacement lists must match in length. Expecting {len(olds)} got {len(news)}")
            return substituted(column, olds, news) if regex else exchanged(column, dict(zip(olds, news, strict=True)))

        if value is ... and not isinstance(to_replace, dict):
            raise TypeError("replace needs a value, unless to_replace is a dict")
        is_nested = value is ... and all(isinstance(each, dict) for each in to_replace.values())
        if self.ndim == 2 and isinstance(to_replace, dict) and (is_nested or value is not ...):
            if isinstance(value, dict):
                raise unsupported("replace with values by column")
            return self._per_column(to_replace, lambda column, old: change(column, old, value))
        if isinstance(value, dict):
            return self._per_column(value, lambda column, new: change(column, to_replace, new))
        return self._mapped(lambda column: change(column, to_replace, value))

    def diff(self, periods: int = 1) -> Any:
        return self - self.shift(periods)

    def pct_change(self, periods: int = 1) -> Any:
        filled = self.ffill()
        return filled / filled.shift(periods) - 1


def reinferred(column: Any) -> Any:
    """Objects that are all numbers become an array."""
    return columns.inferred(column) if type(column) is list else column


def as_mask(column: list[Any], purpose: str) -> Any:
    mask = columns.inferred(column) if column else np.zeros(0, bool)
    if columns.kind_of(mask) != "b":
        raise TypeError(f"{purpose} needs truth values with none missing")
    return mask


def both_filled(mine: Any, theirs: Any, value: Any) -> tuple[Any, Any]:
    """A value that only one side lacks is filled in."""
    fill, absent = columns.repeated(value, 1), columns.missing(mine)
    if isinstance(theirs, Single):
        return columns.replaced(mine, absent, fill), theirs
    lone = absent != columns.missing(theirs)
    return reinferred(columns.replaced(mine, lone & absent, fill)), reinferred(
        columns.replaced(theirs, lone & ~absent, fill)
    )


def exchanged(column: Any, table: dict[Any, Any]) -> Any:
    if columns.is_numeric(column):
        # In Python True equals 1, but neither replaces the other.
        table = {old: new for old, new in table.items() if isinstance(old, bool) == (columns.kind_of(column) == "b")}
    found = matching.located([columns.inferred(list(table))], [column])
    positions = columns.positions_of(found >= 0)
    if not len(positions):
        return column
    news = reinferred(columns.take(list(table.values()), columns.take(found, positions)))
    plain = list(column) if isinstance(column, columns.Coded) else column
    return reinferred(columns.put(plain, positions, news))


def substituted(column: Any, patterns: list[Any], news: list[Any]) -> Any:
    def change(value: Any) -> Any:
        for pattern, new in zip(patterns, news, strict=True):
            if isinstance(value, str) and re.search(pattern, value):
                value = re.sub(pattern, new, value) if isinstance(new, str) else new
        return value

    return column if columns.is_numeric(column) else reinferred(matching.each_present(column, change))


def define(name: str, reflected: bool) -> None:
    def named(self: Elementwise, other: Any, axis: Any = None, fill_value: Any = None) -> Any:
        return self._operate(name, other, reflected, axis, fill_value)

    def augmented(self: Elementwise, other: Any) -> Any:
        self._become(self._operate(name, other, False)._with_rows(self._index))
        return self

    named.__name__ = ("r" if reflected else "") + name
    setattr(Elementwise, f"__{named.__name__}__", lambda self, other: self._operate(name, other, reflected))
    if name not in LOGIC:
        setattr(Elementwise, named.__name__, strict(named))
    if name not in COMPARISONS:
        setattr(Elementwise, f"__i{name}__", augmented)


for operation in (*ARITHMETIC, *LOGIC, *COMPARISONS):
    define(operation, False)
for operation in (*ARITHMETIC, *LOGIC):
    define(operation, True)
for alias, operation in {"div": "truediv", "divide": "truediv", "multiply": "mul", "subtract": "sub"}.items():
    setattr(Elementwise, alias, getattr(Elementwise, operation))
