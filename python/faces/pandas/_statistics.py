"""Totals, moments, ranks and summaries. Missing values are left out."""

from __future__ import annotations

import functools
import operator

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import choice

from . import _columns as columns
from . import _matching as matching
from ._columns import NAN
from ._elementwise import Elementwise
from ._index import Index, index_of
from ._keywords import is_across, strict, strict_methods


def skewness(values: Any) -> Any:
    count, centred = len(values), values - values.mean()
    spread = (centred**2).mean()
    return (
        NAN if count < 3 else spread and (count * (count - 1)) ** 0.5 / (count - 2) * (centred**3).mean() / spread**1.5
    )


def kurtosis(values: Any) -> Any:
    count, centred = len(values), values - values.mean()
    spread = (centred**2).mean()
    if count < 4 or not spread:
        return NAN if count < 4 else spread
    return (count - 1) / ((count - 2) * (count - 3)) * ((count + 1) * ((centred**4).mean() / spread**2 - 3) + 6)


def summary(name: str, column: Any, skipna: bool = True, **options: Any) -> Any:
    values = columns.present(column) if skipna else column
    if name == "count":
        return np.int64(len(values))
    if name in ("any", "all"):
        return getattr(columns.cast(values, bool), name)()
    if name not in ("sum", "prod") and not len(values):
        return NAN
    if isinstance(values, columns.Coded) and values.dtype.ordered and name in ("min", "max"):
        return values[matching.sorted_order([values], [name == "min"])[0]]
    if type(values) is list and name in ("min", "max"):
        return min(values) if name == "min" else max(values)
    if type(values) is list and name == "sum" and values:
        return "".join(values) if isinstance(values[0], str) else functools.reduce(operator.add, values)
    values = columns.numbers_of(values, name)
    if name in ("std", "var", "sem"):
        ddof = options.get("ddof", 1)
        spread = getattr(values, name.replace("sem", "std"))(ddof=ddof) if len(values) > ddof else NAN
        return spread / len(values) ** 0.5 if name == "sem" else spread
    return ({"skew": skewness, "kurt": kurtosis}.get(name) or getattr(np, name))(values)


def row_summaries(name: str, table: Any, skipna: bool, options: dict[str, Any]) -> Any:
    if name == "count":
        return table.notna().sum(axis=1)._column
    if name in ("any", "all"):
        return getattr(table.fillna(name == "all" or not skipna).to_numpy(bool), name)(1)
    kinds = set(map(columns.kind_of, table._data))
    if "O" in kinds or name in ("sem", "skew", "kurt") or table.empty:
        return columns.inferred([summary(name, row._column, skipna, **options) for _, row in table.iterrows()])
    matrix = np.stack(table._data, 1)
    if name in ("std", "var"):
        options = {"ddof": 1} | options
    return getattr(np, "nan" + name if skipna and "f" in kinds else name)(matrix, 1, **options)


def ranks(column: Any, method: str, ascending: bool) -> Any:
    codes, firsts = matching.grouped(column, sort=True)
    codes = codes if ascending else np.where(codes < 0, -1, len(firsts) - 1 - codes)
    if choice("method", method, ("average", "min", "max", "first", "dense")) == "first":
        return np.where(codes < 0, NAN, matching.inverse(np.argsort(codes)) - (codes < 0).sum() + 1)
    sizes = matching.sizes_of(codes, len(firsts))
    most = sizes.cumsum()
    least = most - sizes + 1
    table = {"average": (least + most) / 2, "min": least, "max": most, "dense": np.arange(len(sizes)) + 1}[method]
    return columns.take_or_nan(table * 1.0, codes)


def paired(name: str, a: Any, b: Any, method: str = "pearson") -> Any:
    """The covariance or the correlation, over the rows that have both values."""
    a, b = (columns.numbers_of(column, name).astype("float64") for column in (a, b))
    both = columns.positions_of(~(np.isnan(a) | np.isnan(b)))
    if len(both) < len(a):
        a, b = columns.take(a, both), columns.take(b, both)
    if choice("method", method, ("pearson", "spearman")) == "spearman":
        a, b = ranks(a, "average", True), ranks(b, "average", True)
    if len(both) < 2:
        return NAN
    a, b = a - a.mean(), b - b.mean()
    return (a * b).sum() / (len(a) - 1 if name == "cov" else np.sqrt((a * a).sum() * (b * b).sum()))


@strict_methods
class Statistics(Elementwise):
    def _numeric(self, only: bool) -> Any:
        return self.select_dtypes(["number", "bool"]) if only and self.ndim == 2 else self

    def _by_column(self, results: list[Any], name: Any = None) -> Any:
        """One result for each column."""
        from ._series import series_of

        return results[0] if self.ndim == 1 else series_of(columns.inferred(results), self._labels, name)

    def _summarized(self, name: str, axis: Any, skipna: bool, numeric_only: bool, **options: Any) -> Any:
        from ._series import series_of

        table = self._numeric(numeric_only)
        if self._is_across(axis):
            return series_of(row_summaries(name, table, skipna, options), self._index, None)
        if axis is None and self.ndim == 2 and name in ("any", "all", "min", "max", "mean", "median"):
            return summary(name, columns.joined(table._data), skipna)
        results = [summary(name, column, skipna, **options) for column in table._data]
        if self.ndim == 2 and name == "sum":
            results = [each.item() if isinstance(each, np.generic) else each for each in results]
        return table._by_column(results)

    def _numpy_function(self, name: str, *args: Any, **options: Any) -> Any:
        """What `numpy.NAME` gives. It has other defaults than the method has."""
        if name in ("squeeze", "transpose"):
            return self.T if name == "transpose" else self.squeeze(*args, **options)
        if name.endswith("split"):
            *sections, axis = (*args, options.pop("axis", 0)) if len(args) < 2 else args
            parts = getattr(np, name)(np.arange(self.shape[axis]), *sections, **options)
            return [self.take(part, axis) for part in parts]
        if name == "clip":
            limits = {new: options.pop(old) for old, new in (("a_min", "lower"), ("a_max", "upper")) if old in options}
            return self.clip(*args, **limits, **options)
        if name.startswith("arg") and (self.ndim == 2 or args or options):
            return getattr(np, name)(self.to_numpy(), *args, **options)
        if name in ("std", "var"):
            options = {"ddof": 0} | options
        if not args and name != "round" and not name.startswith("arg"):
            options = {"axis": None} | options
        return getattr(self, name)(*args, **options)

    def nunique(self, dropna: bool = True) -> Any:
        return self._by_column([len(matching.grouped(column, keep_missing=not dropna)[1]) for column in self._data])

    def quantile(self, q: Any = 0.5, *, numeric_only: bool = False, interpolation: str = "linear") -> Any:
        table, wanted = self._numeric(numeric_only), columns.column_of(q if columns.is_list_like(q) else [q])
        found = []
        for column in table._data:
            values = columns.present(columns.numbers_of(column, "quantile"))
            found.append(np.quantile(values, wanted, method=interpolation) if len(values) else wanted * NAN)
        if columns.is_list_like(q):
            return table._rebuilt(found, Index(wanted))
        return table._by_column([each[0] for each in found], q)

    def _label_of_extreme(self, name: str, axis: Any, numeric_only: bool) -> Any:
        from ._series import series_of

        table, find = self._numeric(numeric_only), getattr(np, "nan" + name)
        if self._is_across(axis):
            return series_of(table._labels._take(find(table.to_numpy(float), 1))._column, self._index, None)
        return table._by_column([self._index._label_at(find(columns.numbers_of(each, name))) for each in table._data])

    def idxmax(self, axis: Any = 0, numeric_only: bool = False) -> Any:
        return self._label_of_extreme("argmax", axis, numeric_only)

    def idxmin(self, axis: Any = 0, numeric_only: bool = False) -> Any:
        return self._label_of_extreme("argmin", axis, numeric_only)

    def rank(self, *, method: str = "average", ascending: bool = True, pct: bool = False) -> Any:
        ranked = self._mapped(lambda column: ranks(column, method, ascending))
        return ranked / (ranked.max() if method == "dense" else ranked.count()) if pct else ranked

    def describe(self, percentiles: Any = None, include: Any = None, exclude: Any = None) -> Any:
        from ._combining import concat

        if self.ndim == 1:
            return described(self, sorted({0.5, *((0.25, 0.75) if percentiles is None else percentiles)}))
        table = self
        if include is None and exclude is None:
            table = self if self.select_dtypes("number")._labels.empty else self.select_dtypes("number")
        elif not (isinstance(include, str) and include == "all"):
            table = self.select_dtypes(include, exclude)
        parts = [series.describe(percentiles) for _, series in table.items()]
        labels = dict.fromkeys(label for part in sorted(parts, key=len) for label in part._index)
        return concat(parts, axis=1).reindex(list(labels))

    def agg(self, func: Any, axis: Any = 0) -> Any:
        from ._combining import concat
        from ._series import Series

        if isinstance(func, str):
            return getattr(self, func)(axis=1) if self._is_across(axis) else getattr(self, func)()
        if callable(func):
            return func(self) if self.ndim == 1 else self.apply(func, axis)
        if self._is_across(axis):
            return self.T.agg(func).T
        if self.ndim == 1:
            named = func if isinstance(func, dict) else {function_name(each): each for each in func}
            return Series({label: self.agg(each) for label, each in named.items()}, name=self.name)
        wanted = func if isinstance(func, dict) else dict.fromkeys(self._labels, func)
        if not any(map(columns.is_list_like, wanted.values())):
            return Series({label: self[label].agg(each) for label, each in wanted.items()})
        return concat([self[label].agg(columns.as_list(each)) for label, each in wanted.items()], axis=1)

    aggregate = agg

    def transform(self, func: Any, axis: Any = 0) -> Any:
        result = self.agg(func, axis) if isinstance(func, str) or self.ndim == 2 else self.pipe(func)
        if getattr(result, "ndim", 0) != self.ndim or not result.index.equals(self._index):
            raise ValueError("Function did not transform")
        return result

    def rolling(self, window: int, *args: Any, **options: Any) -> Any:
        from ._windows import Rolling

        return Rolling(self, window, *args, **options)

    def value_counts(
        self,
        subset: Any = None,
        *,
        normalize: bool = False,
        sort: bool = True,
        ascending: bool = False,
        dropna: bool = True,
        bins: Any = None,
    ) -> Any:
        from ._categories import cut
        from ._series import series_of

        if bins is not None:
            binned = cut(self.rename(None), bins, include_lowest=True)
            counts = binned.value_counts(sort=sort, ascending=ascending)
            return (counts / len(self)).rename("proportion") if normalize else counts
        keys = self._keys(subset)
        names = [self.name] if self.ndim == 1 else columns.as_list(self._labels if subset is None else subset)
        codes, firsts = matching.jointly_grouped(keys, self.ndim == 2, not dropna)
        labels = index_of([columns.take(key, firsts) for key in keys], names)
        counts = series_of(matching.sizes_of(codes, len(firsts)), labels, "proportion" if normalize else "count")
        if self.ndim == 1 and isinstance(keys[0], columns.Coded):
            every = keys[0].dtype._applied(keys[0].dtype.categories._column)
            counts = counts._with_rows(index_of([every], names).union(labels, sort=False), 0)
        counts = counts.sort_values(ascending=ascending) if sort else counts
        return counts / counts.sum() if normalize else counts


def function_name(function: Any) -> str:
    return function if isinstance(function, str) else function.__name__


def described(series: Any, percentiles: list[float]) -> Any:
    if columns.kind_of(series._column) in "Ob":
        counts = series.value_counts()
        top, frequency = (counts.index[0], counts.iloc[0]) if len(counts) else (NAN, NAN)
        facts = {"count": series.count(), "unique": series.nunique(), "top": top, "freq": frequency}
        return type(series)(
            list(facts.values()), list(facts), None if series.dtype == "category" else object, series.name
        )
    series = series.dropna()
    facts = {"count": len(series)} | {name: getattr(series, name)() for name in ("mean", "std", "min")}
    facts |= {f"{100 * part:g}%": value for part, value in series.quantile(percentiles).items()}
    return type(series)(facts | {"max": series.max()}, dtype=float, name=series.name)


def define_summary(name: str) -> None:
    def method(self: Statistics, axis: Any = 0, skipna: bool = True, numeric_only: bool = False) -> Any:
        return self._summarized(name, axis, skipna, numeric_only)

    def spread(self: Statistics, axis: Any = 0, skipna: bool = True, ddof: int = 1, numeric_only: bool = False) -> Any:
        return self._summarized(name, axis, skipna, numeric_only, ddof=ddof)

    chosen = spread if name in ("std", "var", "sem") else method
    chosen.__name__ = name
    setattr(Statistics, name, strict(chosen))


def define_running(name: str, ufunc: Any, neutral: float) -> None:
    def running(column: Any) -> Any:
        values = columns.numbers_of(column, name)
        if columns.kind_of(values) != "f":
            return ufunc.accumulate(values)
        return np.where(np.isnan(values), NAN, ufunc.accumulate(np.where(np.isnan(values), neutral, values)))

    def method(self: Statistics, axis: Any = 0) -> Any:
        return self.T._mapped(running).T if is_across(axis) else self._mapped(running)

    method.__name__ = name
    setattr(Statistics, name, strict(method))


for each in "all any count kurt max mean median min prod sem skew std sum var".split():
    define_summary(each)
define_running("cumsum", np.add, 0)
define_running("cumprod", np.multiply, 1)
define_running("cummax", np.maximum, -np.inf)
define_running("cummin", np.minimum, np.inf)
