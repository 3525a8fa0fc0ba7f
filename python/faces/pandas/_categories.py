"""Categorical columns, and cutting numbers into intervals."""

from __future__ import annotations

import math

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import Subset, choice

from . import _columns as columns
from . import _matching as matching
from ._index import Index
from ._keywords import strict_methods


class CategoricalDtype:
    __module__ = "pandas"
    name, kind = "category", "O"

    def __init__(self, categories: Any = None, ordered: bool = False) -> None:
        self.categories: Any = None if categories is None else Index(categories).rename(None)
        self.ordered = bool(ordered)
        if self.categories is not None and not self.categories.is_unique:
            raise ValueError("Categorical categories must be unique")

    def _applied(self, column: Any) -> columns.Coded:
        """A value that is no category becomes missing."""
        if self.categories is None:
            found = columns.take(column, matching.grouped(column, sort=True)[1])
            plain = columns.inferred(list(found)) if isinstance(found, list) else found
            return CategoricalDtype(plain, self.ordered)._applied(column)
        return self._decoded(matching.located([self.categories._column], [column]))

    def _decoded(self, codes: Any) -> columns.Coded:
        return columns.Coded(columns.take(self.categories.tolist(), codes), self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, CategoricalDtype):
            return isinstance(other, str) and other == "category"
        is_open = self.categories is None or other.categories is None
        return (
            self is other or not is_open and self.ordered == other.ordered and self.categories.equals(other.categories)
        )

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> Any:
        return CategoricalDtype, (self.categories, self.ordered)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"CategoricalDtype(categories={self.categories!r}, ordered={self.ordered})"


@strict_methods
class CategoryMethods(Subset):
    """`Series.cat`."""

    def __init__(self, owner: Any) -> None:
        if not isinstance(owner._column, columns.Coded):
            raise AttributeError("Can only use .cat accessor with a 'category' dtype")
        self._owner = owner

    categories = property(lambda self: self._owner._column.dtype.categories)
    ordered = property(lambda self: self._owner._column.dtype.ordered)

    def _codes(self) -> Any:
        narrowest = next(each for each in ("int8", "int16", "int32") if len(self.categories) < np.iinfo(each).max)
        return matching.located([self.categories._column], [self._owner._column]).astype(narrowest)

    @property
    def codes(self) -> Any:
        return self._owner._with(self._codes()).rename(None)

    def set_categories(self, new_categories: Any, ordered: bool | None = None) -> Any:
        dtype = CategoricalDtype(new_categories, self.ordered if ordered is None else ordered)
        return self._owner._with(dtype._applied(self._owner._column))

    def add_categories(self, new_categories: Any) -> Any:
        return self.set_categories([*self.categories, *columns.as_list(new_categories)])

    def remove_unused_categories(self) -> Any:
        return self.set_categories(self.categories[self.categories.isin(self._owner)])

    def rename_categories(self, new_categories: Any) -> Any:
        if isinstance(new_categories, dict):
            new_categories = [new_categories.get(old, old) for old in self.categories]
        if len(new_categories) != len(self.categories):
            raise ValueError("new categories need to have the same number of items as the old categories!")
        return self._owner._with(CategoricalDtype(new_categories, self.ordered)._decoded(self._codes()))


class Categorical(CategoryMethods, columns.Holder):
    __module__ = "pandas"
    __hash__ = None  # type: ignore[assignment]
    ndim = 1

    def __init__(self, values: Any, categories: Any = None, ordered: bool | None = None) -> None:
        column = columns.column_of(values)
        is_kept = isinstance(column, columns.Coded) and categories is None and ordered is None
        self._column = column if is_kept else CategoricalDtype(categories, bool(ordered))._applied(column)

    _owner = property(lambda self: self)
    codes = property(CategoryMethods._codes)
    dtype = property(lambda self: self._column.dtype)
    shape = property(lambda self: (len(self),))

    def _with(self, column: Any) -> Categorical:
        return Categorical(column)

    def tolist(self) -> list[Any]:
        return list(self._column)

    def astype(self, dtype: Any) -> Any:
        return columns.exported(columns.cast(self._column, dtype))

    def value_counts(self) -> Any:
        return Index(self).value_counts(sort=False)

    def __len__(self) -> int:
        return len(self._column)

    def __iter__(self) -> Any:
        return iter(self._column)

    def __getitem__(self, key: Any) -> Any:
        found = Index(self)[key]
        return Categorical(found) if isinstance(found, Index) else found

    def __eq__(self, other: object) -> Any:
        return Index(self) == other

    def __ne__(self, other: object) -> Any:
        return Index(self) != other

    def __reduce__(self) -> Any:
        return Categorical, (self.tolist(), self.categories, self.ordered)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.tolist(), dtype)

    def __repr__(self) -> str:
        from ._printing import categories_text, listed

        length = f"\nLength: {len(self)}" if len(self) > 10 else ""
        return f"[{', '.join(listed(self._column, 5, 10))}]{length}\n{categories_text(self.dtype)}"


class Interval:
    __module__ = "pandas"

    def __init__(self, left: Any, right: Any, closed: str = "right") -> None:
        self.left, self.right, self.closed = left, right, choice("closed", closed, ("left", "right"))
        self.mid, self.length, self._key = (left + right) / 2, right - left, (left, right, closed)

    def __contains__(self, value: Any) -> bool:
        return self.left < value <= self.right if self.closed == "right" else self.left <= value < self.right

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Interval) and self._key == other._key

    def __lt__(self, other: Interval) -> bool:
        return self._key < other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> Any:
        return Interval, self._key

    def __str__(self) -> str:
        return f"({self.left}, {self.right}]" if self.closed == "right" else f"[{self.left}, {self.right})"

    def __repr__(self) -> str:
        return f"Interval({self.left}, {self.right}, closed={self.closed!r})"


def intervals(edges: list[Any], right: bool, precision: int, include_lowest: bool) -> list[Interval]:
    """The edges are rounded to the fewest digits, from `precision` on, that keep them apart."""

    def rounded(edge: Any, digits: int) -> Any:
        zeros = -math.floor(math.log10(abs(edge))) - 1 if 0 < abs(edge) < 1 else 0
        return np.round(edge, digits + zeros).item() if isinstance(edge, float) and math.isfinite(edge) else edge

    digits = next((d for d in range(precision, 20) if len({rounded(e, d) for e in edges}) == len(edges)), precision)
    shown = [rounded(edge, digits) for edge in edges]
    if right and include_lowest:
        shown = [shown[0] - 10**-digits, *map(float, shown[1:])]
    return [Interval(*pair, "right" if right else "left") for pair in zip(shown, shown[1:], strict=False)]


def equal_bins(values: Any, count: int, right: bool) -> Any:
    """They reach a little past the open end."""
    if count < 1 or not len(values) or not np.isfinite(values).all():
        raise ValueError("cut needs a positive number of bins, and some values, all finite")
    low, high = float(values.min()), float(values.max())
    if low == high:
        margin = 0.001 * (abs(low) or 1)
        return np.linspace(low - margin, high + margin, count + 1)
    edges = np.linspace(low, high, count + 1)
    edges[0 if right else -1] += (high - low) * (-0.001 if right else 0.001)
    return edges


def cut(
    x: Any,
    bins: Any,
    right: bool = True,
    labels: Any = None,
    retbins: bool = False,
    precision: int = 3,
    include_lowest: bool = False,
    duplicates: str = "raise",
    ordered: bool = True,
) -> Any:
    values = columns.numbers_of(columns.column_of(x), "cut")
    edges = np.array(bins) if columns.is_list_like(bins) else equal_bins(columns.present(values), bins, right)
    if (edges[1:] < edges[:-1]).any():
        raise ValueError("bins must increase monotonically.")
    if choice("duplicates", duplicates, ("raise", "drop")) == "raise" and (edges[1:] == edges[:-1]).any():
        raise ValueError(f"Bin edges must be unique: {edges!r}. You can drop duplicate edges with duplicates='drop'")
    edges = np.unique(edges)
    codes = np.searchsorted(edges, values, "left" if right else "right") - 1
    if include_lowest:
        codes = np.where(values == edges[0], 0, codes)
    codes = np.where((codes >= len(edges) - 1) | np.isnan(values), -1, codes)
    if labels is False:
        column = columns.take_or_nan(np.arange(len(edges)), codes)
    else:
        names = intervals(edges.tolist(), right, precision, include_lowest) if labels is None else list(labels)
        if len(names) != len(edges) - 1:
            raise ValueError("Bin labels must be one fewer than the number of bin edges")
        is_plain = ordered or len(set(names)) == len(names)
        column = CategoricalDtype(names if is_plain else None, ordered)._applied(columns.take(names, codes))
    result = x._with(column) if hasattr(x, "_index") else column if labels is False else Categorical(column)
    return (result, edges) if retbins else result


def qcut(
    x: Any, q: Any, labels: Any = None, retbins: bool = False, precision: int = 3, duplicates: str = "raise"
) -> Any:
    values = columns.present(columns.numbers_of(columns.column_of(x), "qcut"))
    edges = np.quantile(values, q if columns.is_list_like(q) else np.linspace(0, 1, q + 1))
    return cut(x, edges, True, labels, retbins, precision, True, duplicates)
