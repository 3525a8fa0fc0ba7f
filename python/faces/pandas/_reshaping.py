"""Encoding columns, and turning tables between their long and wide forms."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import choice

from . import _columns as cells
from . import _matching as matching
from ._categories import Categorical
from ._combining import concat
from ._frame import DataFrame, frame_of
from ._index import Index
from ._keywords import unsupported
from ._labelled import Labelled
from ._series import Series


def get_dummies(
    data: Any,
    prefix: Any = None,
    prefix_sep: str = "_",
    dummy_na: bool = False,
    columns: Any = None,
    *,
    drop_first: bool = False,
    dtype: Any = None,
) -> DataFrame:
    def encoded(series: Series, start: Any) -> DataFrame:
        coded = Categorical(series)
        codes, labels = coded.codes.astype("int32"), coded.categories
        if dummy_na:
            codes, labels = np.where(codes < 0, len(labels), codes), labels.append(Index([cells.NAN]))
        places = range(bool(drop_first), len(labels))
        labels = (
            labels[places.start :]
            if start is None
            else Index([f"{start}{prefix_sep}{each}" for each in labels][places.start :])
        )
        return frame_of([(codes == at).astype(dtype or bool, copy=False) for at in places], series._index, labels)

    if not isinstance(data, DataFrame):
        return encoded(Series(data), prefix)
    if columns is not None and not cells.is_list_like(columns):
        raise TypeError("Input must be a list-like for parameter `columns`")
    names = list(data.select_dtypes([object, "category"]) if columns is None else columns)
    if isinstance(prefix, dict):
        prefix = [prefix[name] for name in names]
    prefixes = names if prefix is None else [prefix] * len(names) if isinstance(prefix, str) else prefix
    dummies = [encoded(data[name], start) for name, start in zip(names, prefixes, strict=True)]
    return concat([data.drop(columns=names), *dummies], axis=1)


def factorize(values: Any, sort: bool = False) -> tuple[Any, Any]:
    codes, found = Series(values).factorize(sort)
    return codes, found if isinstance(values, (Series, Index)) else found.values


def unique(values: Any) -> Any:
    return Series(values).unique()


def isna(obj: Any) -> Any:
    if isinstance(obj, Labelled):
        return obj.isna()
    if isinstance(obj, tuple) or not cells.is_list_like(obj) or isinstance(obj, (dict, set)):
        return cells.is_missing(obj)
    return (DataFrame(obj) if getattr(obj, "ndim", 1) == 2 else Series(obj)).isna().values


def notna(obj: Any) -> Any:
    absent = isna(obj)
    return not absent if isinstance(absent, bool) else ~absent


def to_numeric(arg: Any, errors: str = "raise", downcast: str | None = None) -> Any:
    choice("errors", errors, ("raise", "coerce"))

    def number(value: Any) -> Any:
        if isinstance(value, (int, float, np.generic)):
            return value
        try:
            if not isinstance(value, str) or "_" in value:
                raise ValueError
            return int(value) if value.strip().lstrip("+-").isdigit() else float(value or "nan")
        except ValueError:
            if errors == "raise":
                raise ValueError(f'Unable to parse string "{value}"') from None
        return cells.NAN

    if not cells.is_list_like(arg):
        return to_numeric([arg], errors, downcast)[0]
    column = cells.column_of(arg)
    if isinstance(column, list):
        column = matching.each_present(column, number)
        column = cells.cast(column, float) if isinstance(column, list) else column
    narrower = {None: (), "float": ["float32"], "integer": ("int8", "int16", "int32", "int64")}
    narrower |= {"signed": narrower["integer"], "unsigned": ("uint8", "uint16", "uint32", "uint64")}
    for dtype in narrower[choice("downcast", downcast, narrower)]:
        if np.allclose(column.astype(dtype), column, 0, 5e-4 if downcast == "float" else 0, downcast == "float"):
            column = column.astype(dtype)
            break
    return arg._with(column) if isinstance(arg, (Series, Index)) else column


def melt(
    frame: DataFrame, id_vars: Any = None, value_vars: Any = None, var_name: Any = None, value_name: Any = "value"
) -> DataFrame:
    kept = [] if id_vars is None else cells.as_list(id_vars)
    melted = frame.drop(columns=kept) if value_vars is None else frame[cells.as_list(value_vars)]
    table = frame[kept].take(np.tile(np.arange(len(frame)), melted.shape[1])).reset_index(drop=True)
    names = melted.columns[np.repeat(np.arange(melted.shape[1]), len(frame))]
    table[var_name or frame.columns.name or "variable"] = names
    table._insert(table.shape[1], value_name, cells.joined(melted._data))
    return table


def pivot(data: DataFrame, *, columns: Any, index: Any, values: Any) -> DataFrame:
    return widened(data.set_index([*cells.as_list(index), *cells.as_list(columns)])[values], columns, None)


def widened(long: Any, across: Any, fill_value: Any) -> DataFrame:
    if long.ndim == 2 or len(cells.as_list(across)) > 1:
        raise unsupported("a pivot of several values or by several columns")
    return long.unstack(fill_value=fill_value)


def pivot_table(
    data: DataFrame,
    values: Any = None,
    index: Any = None,
    columns: Any = None,
    aggfunc: Any = "mean",
    fill_value: Any = None,
) -> DataFrame:
    if index is None or isinstance(aggfunc, list):
        raise unsupported("pivot_table with no index or with a list of functions")
    groups = data.groupby(cells.as_list(index) + ([] if columns is None else cells.as_list(columns)))
    long = (groups if values is None else groups[values]).agg(aggfunc).dropna(how="all")
    long = long if fill_value is None else long.fillna(fill_value)
    return DataFrame(long).sort_index(axis=1) if columns is None else widened(long, columns, fill_value)


def crosstab(
    index: Any, columns: Any, *, rownames: Any = None, colnames: Any = None, normalize: Any = False
) -> DataFrame:
    pairs = DataFrame({"row_0": index, "col_0": columns})
    counts = pairs.groupby(["row_0", "col_0"]).size().unstack(fill_value=0)
    for labels, names, source in zip(counts.axes, (rownames, colnames), (index, columns), strict=True):
        labels.name = names[0] if names else getattr(source, "name", None) or labels.name
    if choice("normalize", normalize, (False, True, "all", "index", "columns")) == "index":
        return counts.div(counts.sum(axis=1), axis=0)
    return counts / (counts.sum() if normalize == "columns" else counts.sum().sum()) if normalize else counts
