"""Dates on an axis, as days since the start of 1970."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta
from math import ceil, floor
from typing import Any

from _gradbook_unsupported import missing_from

from ._data import floats, is_single
from .ticker import Formatter, Locator, MultipleLocator

__getattr__ = missing_from(__name__)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = timedelta(days=1)
_MONTH = 30.44
_MOST_INTERVALS = 8
# In days, from a second to half a month.
_STEPS = [count / 86400 for count in (1, 5, 10, 30, 60, 300, 600, 1800, 3600, 10800, 21600, 43200)] + [1, 2, 4, 7, 14]
_MONTH_STEPS = (1, 2, 3, 4, 6, 12, 24, 48, 60, 120, 240, 600, 1200, 6000, 24000)


def date2num(d: Any) -> Any:
    """A date or a time, or each of several, as a number. One without a time zone is taken as it reads."""
    if not is_single(d):
        return floats([date2num(each) for each in d])
    if not isinstance(d, date):
        return float("nan" if d is None else d)
    moment = d if isinstance(d, datetime) else datetime(d.year, d.month, d.day)
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / _DAY


def num2date(x: Any) -> Any:
    return _EPOCH + timedelta(milliseconds=round(float(x) * 86_400_000)) if is_single(x) else [*map(num2date, x)]


class DayLocator(MultipleLocator):
    def __init__(self, *, interval: int = 1) -> None:
        super().__init__(interval)


class HourLocator(MultipleLocator):
    def __init__(self, *, interval: int = 1) -> None:
        super().__init__(interval / 24)


class MonthLocator(Locator):
    def __init__(self, *, interval: int = 1) -> None:
        self._months = interval

    def tick_values(self, vmin: float, vmax: float) -> Any:
        low, high = ((end.year * 12 + end.month - 1) / self._months for end in num2date(sorted((vmin, vmax))))
        months = (divmod(step * self._months, 12) for step in range(floor(low), ceil(high) + 1))
        return date2num([date(year, month + 1, 1) for year, month in months if 1 <= year <= 9999])


class YearLocator(MonthLocator):
    def __init__(self, base: int = 1) -> None:
        super().__init__(interval=12 * base)


class AutoDateLocator(Locator):
    def tick_values(self, vmin: float, vmax: float) -> Any:
        least = abs(vmax - vmin) / _MOST_INTERVALS
        if least <= _STEPS[-1]:
            return MultipleLocator(next(step for step in _STEPS if step >= least)).tick_values(vmin, vmax)
        months = next((step for step in _MONTH_STEPS if step * _MONTH >= least), _MONTH_STEPS[-1])
        return MonthLocator(interval=months).tick_values(vmin, vmax)


class DateFormatter(Formatter):
    def __init__(self, fmt: str) -> None:
        self.fmt = fmt

    def __call__(self, x: float, pos: int | None = None) -> str:
        return num2date(x).strftime(self.fmt)


class AutoDateFormatter(DateFormatter):
    """Shows as much of each date as the step between ticks needs."""

    def __init__(self, locator: Locator | None = None) -> None:
        super().__init__("%Y-%m-%d")

    def format_ticks(self, values: Any) -> list[str]:
        step = abs(values[1] - values[0]) if len(values) > 1 else 1
        formats = (
            (360, "%Y"),
            (27, "%Y-%m"),
            (0.99, "%Y-%m-%d"),
            (0.04, "%m-%d %H"),
            (6e-4, "%d %H:%M"),
            (0, "%H:%M:%S"),
        )
        self.fmt = next(fmt for least, fmt in formats if step >= least)
        return super().format_ticks(values)
