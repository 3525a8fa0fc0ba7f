"""`rolling`: summaries of each row with those before it."""

from __future__ import annotations

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import missing

from . import _columns as columns
from ._keywords import strict, unsupported

SUMMARIES = ("max", "mean", "median", "min", "std", "sum", "var")
# How many elements of windows are held at a time.
BLOCK = 1 << 20
SCANS = {"sum": (np.add, 0), "mean": (np.add, 0), "min": (np.minimum, np.inf), "max": (np.maximum, -np.inf)}


def scanned(ufunc: Any, neutral: float, values: Any, width: int) -> Any:
    """Cut into blocks of one width, a window is the end of a block and the start of the next. So any width is quick."""
    blocks = np.pad(values, (0, width - len(values) % width), constant_values=neutral).reshape(-1, width)
    ends = ufunc.accumulate(blocks[:, ::-1], 1)[:, ::-1]
    starts = np.pad(ufunc.accumulate(blocks, 1)[:, :-1], ((0, 0), (1, 0)), constant_values=neutral)
    return ufunc(ends.ravel()[: len(values) - width + 1], starts.ravel()[width : len(values) + 1])


def one_by_one(summarize: Any, values: Any, width: int) -> Any:
    count, step, parts = len(values) - width + 1, BLOCK // width + 1, [np.zeros(0)]
    for start in range(0, count, step):
        parts.append(summarize(values[np.arange(start, min(start + step, count))[:, None] + np.arange(width)]))
        parts[-1]._wait()
    return np.concatenate(parts)


class Rolling:
    @strict
    def __init__(self, table: Any, window: int, min_periods: int | None = None, center: bool = False) -> None:
        if not isinstance(window, (int, np.integer)):
            raise unsupported("a window that is not a number of rows")
        self._table, self._least = table, window if min_periods is None else min_periods
        if window < 1 or not 0 <= self._least <= window:
            raise ValueError("window must be at least 1, and min_periods from 0 to window")
        after = (window - 1) // 2 if center else 0
        self._reach = min(window - 1 - after, len(table)), min(after, len(table))

    def _summaries(self, name: str, column: Any, **options: Any) -> Any:
        padded = np.pad(columns.numbers_of(column, name).astype(float), self._reach, constant_values=np.nan)
        width, absent = sum(self._reach) + 1, np.isnan(padded)
        counts = scanned(np.add, 0, ~absent * 1.0, width)
        if name in SCANS:
            ufunc, neutral = SCANS[name]
            summaries = scanned(ufunc, neutral, np.where(absent, neutral, padded), width)
            summaries = summaries / counts if name == "mean" else summaries
        else:
            summaries = one_by_one(lambda windows: getattr(np, "nan" + name)(windows, 1, **options), padded, width)
        return np.where(counts < max(self._least, name != "sum"), np.nan, summaries)

    def __getattr__(self, name: str) -> Any:
        if name not in SUMMARIES:
            raise missing("Rolling", name)
        if name in ("std", "var"):
            return strict(lambda ddof=1: self._table._mapped(lambda each: self._summaries(name, each, ddof=ddof)))
        return strict(lambda: self._table._mapped(lambda each: self._summaries(name, each)))
