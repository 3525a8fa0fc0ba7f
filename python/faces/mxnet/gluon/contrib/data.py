"""A further sampler."""

from __future__ import annotations

from _arrays.engine import Any
from _gradbook_unsupported import missing_from
from mxnet.gluon.data.sampler import Sampler

__getattr__ = missing_from(__name__)


class IntervalSampler(Sampler):
    """Every `interval`-th index from 0, and with `rollover` then from 1, from 2 and so on."""

    def __init__(self, length: int, interval: int, rollover: bool = True) -> None:
        if not 0 < interval <= length:
            raise AssertionError(f"IntervalSampler: the interval must be from 1 to {length}, not {interval}")
        self._runs = [range(first, length, interval) for first in range(interval if rollover else 1)]

    def __iter__(self) -> Any:
        return (index for run in self._runs for index in run)

    def __len__(self) -> int:
        return sum(map(len, self._runs))
