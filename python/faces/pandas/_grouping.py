"""`groupby`."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any, ops
from _gradbook_tables import least_of_groups
from _gradbook_unsupported import missing

from . import _columns as columns
from . import _matching as matching
from ._columns import NAN, take, take_or_nan
from ._combining import concat, under_keys
from ._frame import DataFrame
from ._index import index_of
from ._keywords import strict, strict_methods, unsupported
from ._labelled import Labelled, generator_of
from ._series import Series, series_of
from ._statistics import function_name

SUMMARIES = "all any count first idxmax idxmin last max mean median min nunique quantile std sum var".split()
# These run as the method of each group's Series.
BY_GROUP = ("prod", "sem", "skew", "unique")
TRANSFORMS = ("cumsum", "cumprod", "cummax", "cummin", "rank", "ffill", "bfill", "pct_change")


class Groups:
    """Each row's group, or -1, and the summaries of a column over them."""

    def __init__(self, table: Any, by: Any, level: Any, sort: bool, observed: bool, dropna: bool) -> None:
        if level is not None:
            by = [table._index.get_level_values(each) for each in columns.as_list(level)]
        if by is None:
            raise TypeError("You have to supply one of 'by' and 'level'")
        is_several = isinstance(by, list) and (
            len(by) != len(table) or any(columns.is_list_like(key) or table.ndim == 2 and key in table for key in by)
        )
        keys, names, self.used = [], [], []
        for key in by if is_several else [by]:
            if callable(key) or isinstance(key, dict):
                key = table._index.map(key)
            is_label = not columns.is_list_like(key)
            keys.append(table._key_column(key) if is_label else table._aligned(key))
            names.append(key if is_label else getattr(key, "name", None))
            if table.ndim == 2 and names[-1] in table and table[names[-1]]._column is keys[-1]:
                self.used.append(names[-1])
        self.codes, firsts = matching.jointly_grouped(keys, sort, not dropna)
        self.labels, self.count = index_of([take(key, firsts) for key in keys], names), len(firsts)
        self.in_tuples = is_several and level is None and len(keys) == 1
        if not observed and any(isinstance(key, columns.Coded) for key in keys):
            if len(keys) > 1 or self.count < len(keys[0].dtype.categories):
                raise unsupported("observed=False, where a category may have no rows,")

    def members(self) -> list[Any]:
        order, ends = np.argsort(self.codes), np.bincount(self.codes + 1, minlength=1).cumsum().tolist()
        return [order[start:end] for start, end in zip(ends, ends[1:], strict=False)]

    def sizes(self, there: Any = True) -> Any:
        return matching.sizes_of(np.where(there, self.codes, -1), self.count)

    def places(self) -> Any:
        """Each row's position in its group."""
        sizes = np.bincount(self.codes + 1, minlength=1)
        return matching.inverse(np.argsort(self.codes)) - take(sizes.cumsum() - sizes, self.codes + 1)

    def totals(self, values: Any) -> Any:
        is_float = values.dtype.kind == "f"
        wide = np.where(np.isnan(values), 0, values).astype("float64") if is_float else values.astype("int64")
        return ops.put(np.zeros(self.count + 1, wide.dtype), self.codes + 1, wide, 0, True)[1:]

    def rows_of(self, name: str, column: Any) -> Any:
        """The row of each group's `first`, `last`, `min` or `max`."""
        if name in ("first", "last"):
            values = np.arange(len(column))
        else:
            is_exact = columns.kind_of(column) == "f"
            values = column if is_exact else matching.grouped(column, sort=True)[0]
        values = np.where(columns.missing(column), NAN, values)
        return least_of_groups(values if name in ("first", "min") else -values, self.codes, self.count)

    def quantiles(self, values: Any, q: float) -> Any:
        if columns.is_list_like(q) or not 0 <= q <= 1:
            raise unsupported("a quantile of groups that is not one number from 0 to 1")
        codes = np.where(np.isnan(values), -1, self.codes)
        ordered, sizes = (
            take(values * 1.0, np.lexsort([values, codes])),
            np.bincount(codes + 1, minlength=self.count + 1),
        )
        place, starts = (sizes[1:] - 1) * float(q), sizes.cumsum()[:-1]
        low, high = (take(ordered, starts + step(place).astype("int64")) for step in (np.floor, np.ceil))
        return np.where(sizes[1:] == 0, NAN, np.where(low == high, low, low + (high - low) * (place % 1)))

    def summary(self, name: str, column: Any, q: float = 0.5, ddof: int = 1) -> Any:
        there = ~columns.missing(column)
        if name == "count":
            return self.sizes(there)
        if name == "nunique":
            return self.sizes(there & ~matching.duplicated([self.codes, column], "first"))
        if name in ("first", "last", "min", "max"):
            return take_or_nan(column, self.rows_of(name, column))
        if name in ("any", "all"):
            truths = columns.cast(column, bool)
            return self.sizes(there & truths) > 0 if name == "any" else self.sizes(there & ~truths) == 0
        if name == "sum" and type(column) is list:
            return columns.inferred([Series(take(column, rows), dtype=object).sum() for rows in self.members()])
        values = columns.numbers_of(column, name)
        if name in ("median", "quantile"):
            return self.quantiles(values, q)
        result = self.totals(values) if name == "sum" else self.totals(values * 1.0) / self.sizes(there)
        if name in ("std", "var"):
            freedom = self.sizes(there) - ddof
            result = self.totals((values - take_or_nan(result, self.codes)) ** 2) / np.where(freedom > 0, freedom, NAN)
            result = np.sqrt(result) if name == "std" else result
        return result.astype(values.dtype) if values.dtype.kind == "f" else result


@strict_methods
class GroupBy:
    def __init__(self, table: Any, groups: Groups, as_index: bool, group_keys: bool, selected: bool = False) -> None:
        self._table, self._groups, self._as_index, self._group_keys = table, groups, as_index, group_keys
        # What is summarized, which leaves out the keys unless they are asked for.
        self._values = table if selected or table.ndim == 1 else table.drop(columns=groups.used)

    def __getitem__(self, key: Any) -> GroupBy:
        return GroupBy(self._table[key], self._groups, self._as_index, self._group_keys, True)

    def __getattr__(self, name: str) -> Any:
        if name in BY_GROUP:
            return lambda **options: self.agg(lambda series: getattr(series, name)(**options))
        if name in TRANSFORMS:
            return lambda **options: self.transform(lambda series: getattr(series, name)(**options))
        if not name.startswith("_") and self._table.ndim == 2 and name in self._table:
            return self[name]
        raise missing("GroupBy", name)

    def __len__(self) -> int:
        return self._groups.count

    def __iter__(self) -> Any:
        labels = zip(self._groups.labels) if self._groups.in_tuples else self._groups.labels
        return zip(labels, map(self._table._take, self._groups.members()), strict=True)

    ngroups = property(len)
    indices = property(lambda self: dict(zip(self._groups.labels, self._groups.members(), strict=True)))
    groups = property(lambda self: {label: self._table._index._take(rows) for label, rows in self.indices.items()})

    def get_group(self, name: Any) -> Any:
        return self._table.loc[self._groups.codes == self._groups.labels.get_loc(name)]

    def _keyed(self) -> GroupBy:
        return GroupBy(self._table, self._groups, True, self._group_keys, True)

    def _finished(self, result: Any) -> Any:
        return result if self._as_index else result.reset_index()

    def _column(self, series: Series, how: Any, **options: Any) -> Any:
        """One value for each group."""
        groups, name = self._groups, summary_name(how)
        if name == "size":
            return groups.sizes()
        if name in ("idxmin", "idxmax"):
            return take_or_nan(series._index._column, groups.rows_of(name[3:], series._column))
        if name in SUMMARIES:
            return groups.summary(name, series._column, **options)
        return columns.inferred([series._take(rows).agg(how) for rows in groups.members()])

    def _summarized(self, how: Any, numeric_only: bool = False, **options: Any) -> Any:
        table = self._values._numeric(numeric_only)
        parts = [table] if table.ndim == 1 else [series for _, series in table.items()]
        return table._rebuilt([self._column(series, how, **options) for series in parts], self._groups.labels)

    def size(self) -> Any:
        name = self._table.name if self._table.ndim == 1 else None
        return self._finished(series_of(self._groups.sizes(), self._groups.labels, name if self._as_index else "size"))

    def quantile(self, q: float = 0.5, *, numeric_only: bool = False) -> Any:
        return self._finished(self._summarized("quantile", numeric_only, q=q))

    def agg(self, func: Any = None, **named: Any) -> Any:
        if func is not None and named:
            raise unsupported("agg with both a function and keywords")
        if func == "size":
            return self.size()
        if func is not None and not columns.is_list_like(func):
            return self._finished(self._summarized(func))
        if self._table.ndim == 1:
            wanted = named or {function_name(how): how for how in func}
            data = {label: self._column(self._table, how) for label, how in wanted.items()}
        elif not named and (not isinstance(func, dict) or any(map(columns.is_list_like, func.values()))):
            wanted = func if isinstance(func, dict) else dict.fromkeys(self._values, func)
            parts = {label: self[label]._keyed().agg(columns.as_list(how)) for label, how in wanted.items()}
            return self._finished(concat(parts, axis=1))
        else:
            wanted = named or {label: (label, how) for label, how in func.items()}
            data = {label: self._column(self._table[source], how) for label, (source, how) in wanted.items()}
        return self._finished(DataFrame(data, self._groups.labels))

    aggregate = agg

    def _in_row_order(self, parts: list[Any]) -> Any:
        """Results with a row for each of their group's rows."""
        sources = np.concatenate([np.zeros(0, "int64"), *self._groups.members()])
        positions = columns.put(np.full(len(self._table), -1), sources, np.arange(len(sources)))
        return concat(parts, ignore_index=True)._gathered(positions, self._table._index) if parts else self._values

    def transform(self, func: Any) -> Any:
        if summary_name(func) in (*SUMMARIES, *BY_GROUP, "size"):
            return self._summarized(func)._gathered(self._groups.codes, self._table._index)
        if isinstance(func, str):
            return getattr(self, func)()
        if self._values.ndim == 2:
            return self._values._rebuilt([self[label].transform(func)._column for label in self._values])
        parts = map(self._values._take, self._groups.members())
        return self._in_row_order([part._with(part._aligned(func(part))) for part in parts])

    def apply(self, func: Any, *args: Any, include_groups: bool = True, **kwargs: Any) -> Any:
        table, labels = self._table if include_groups else self._values, self._groups.labels
        parts = list(map(table._take, self._groups.members()))
        for part, label in zip(parts, labels, strict=True):
            vars(part)["name"] = label if part.ndim == 1 or "name" not in part else part["name"]
        results = [func(part, *args, **kwargs) for part in parts]
        name = table.name if table.ndim == 1 else None
        if not results or not isinstance(results[0], Labelled):
            return self._finished(series_of(columns.inferred(results), labels, name))
        if table.ndim == 2 and results[0].ndim == 1 and all(each._index.equals(results[0]._index) for each in results):
            return self._finished(DataFrame(results, labels))
        if self._group_keys:
            whole = concat(results)
            keys = labels if self._as_index else Series(range(len(labels)))._index
            whole.index = under_keys(keys, list(map(len, results)), whole._index)
        elif all(each._index.equals(part._index) for each, part in zip(results, parts, strict=True)):
            whole = self._in_row_order(results)
        else:
            whole = concat(results)
        return whole.rename(name) if table.ndim == 1 else whole

    def filter(self, func: Any) -> Any:
        kept = np.array([bool(func(part)) for _, part in self], "int64")
        return self._table.loc[matching.through(self._groups.codes, kept, 0) > 0]

    def ngroup(self) -> Series:
        return series_of(take_or_nan(np.arange(len(self)), self._groups.codes), self._table._index, None)

    def cumcount(self) -> Any:
        places = columns.replaced(self._groups.places(), self._groups.codes < 0, np.full(1, NAN))
        return series_of(places, self._table._index, None)

    def head(self, n: int = 5) -> Any:
        return self._table.loc[self.cumcount() < (n if n >= 0 else self._row_sizes() + n)]

    def tail(self, n: int = 5) -> Any:
        return self._table.loc[self.cumcount() >= (self._row_sizes() - n if n >= 0 else -n)]

    def _row_sizes(self) -> Any:
        return matching.through(self._groups.codes, self._groups.sizes())

    def shift(self, periods: int = 1, fill_value: Any = None) -> Any:
        order, places = np.argsort(self._groups.codes), self._groups.places() - periods
        is_inside = (places >= 0) & (places < self._row_sizes())
        sources = matching.through(np.where(is_inside, matching.inverse(order) - periods, -1), order)
        return self._values._gathered(sources, self._table._index, fill_value)

    def diff(self, periods: int = 1) -> Any:
        return self._values - self.shift(periods)

    def sample(self, n: Any = None, frac: Any = None, replace: bool = False, *, random_state: Any = None) -> Any:
        generator = generator_of(random_state)
        return concat([part.sample(n, frac, replace, random_state=generator) for _, part in self])

    def nth(self, n: int) -> Any:
        return self._table.loc[self.cumcount() == (n if n >= 0 else self._row_sizes() + n)]

    def describe(self) -> DataFrame:
        if self._table.ndim == 2:
            parts = {label: self[label]._keyed().describe() for label in self._values.describe()}
            return self._finished(concat(parts, axis=1))
        return self._finished(DataFrame([part.describe() for _, part in self], self._groups.labels))

    def value_counts(self, *, normalize: bool = False) -> Any:
        counts = [self._values._take(rows).value_counts(normalize=normalize) for rows in self._groups.members()]
        whole = concat(counts)
        return self._finished(whole.set_axis(under_keys(self._groups.labels, list(map(len, counts)), whole._index)))


def summary_name(how: Any) -> str | None:
    """pandas 2 takes NumPy's functions, and some of Python's, for its own."""
    if isinstance(how, str):
        return how
    if how is len:
        return "size"
    name = getattr(how, "__name__", None)
    return name if name in SUMMARIES and (how in (sum, min, max) or how is getattr(np, name, None)) else None


def define(name: str) -> None:
    def method(self: GroupBy, numeric_only: bool = False) -> Any:
        return self._finished(self._summarized(name, numeric_only))

    def spread(self: GroupBy, ddof: int = 1, numeric_only: bool = False) -> Any:
        return self._finished(self._summarized(name, numeric_only, ddof=ddof))

    chosen = spread if name in ("std", "var") else method
    chosen.__name__ = name
    setattr(GroupBy, name, strict(chosen))


for each in SUMMARIES:
    if each != "quantile":
        define(each)
