"""Turns users' numbers, lists and arrays into float64 buffers, with no Python loop over plain numbers."""

from __future__ import annotations

from array import array
from binascii import b2a_base64
from collections.abc import Iterable
from itertools import chain
from math import isfinite, nan
from typing import Any, NamedTuple

_PLAIN = {float, int, bool}


class Table(NamedTuple):
    """Numbers in row-major order."""

    values: array[float]
    shape: tuple[int, ...]
    integral: bool

    def columns(self) -> list[array[float]]:
        if len(self.shape) > 2:
            raise ValueError(f"data can have at most 2 dimensions, but has shape {self.shape}")
        count = self.shape[1] if len(self.shape) == 2 else 1
        return [self.values[column::count] for column in range(count)]


def plain(data: Any) -> Any:
    """An array or any other collection as a list; a number or a string as itself."""
    if hasattr(data, "tolist"):
        return data.tolist()
    if hasattr(data, "asnumpy"):
        return data.asnumpy().tolist()
    return list(data) if isinstance(data, Iterable) and not isinstance(data, (str, bytes)) else data


def table(data: Any) -> Table:
    """Read a number, or nested collections of them. None stands for NaN."""
    items = [data]
    shape: tuple[int, ...] = ()
    while not (kinds := set(map(type, items))) <= _PLAIN:
        if not kinds <= {list, tuple}:
            items = [nan if item is None else plain(item) for item in items]
            kinds = set(map(type, items))
        if kinds & {str, bytes}:
            raise TypeError("expected numbers, but found text")
        if not kinds & {list, tuple}:
            break
        if not kinds <= {list, tuple} or len(set(map(len, items))) > 1:
            raise ValueError("the rows of the data differ in length")
        shape += (len(items[0]),)
        if len(shape) > 32:
            raise ValueError("the data is nested too deeply")
        items = list(chain.from_iterable(items))
    return Table(array("d", items), shape, kinds <= {int, bool})


def vector(data: Any) -> array[float]:
    return table(data).values


def broadcast(name: str, values: array[float], length: int) -> array[float]:
    """One value repeated, or as many as are needed."""
    if len(values) not in (1, length):
        raise ValueError(f"{name} needs 1 or {length} values, but has {len(values)}")
    return values if len(values) == length else values * length


def pack(values: array[float]) -> str:
    """The form in which a scene holds numbers."""
    return b2a_base64(values.tobytes(), newline=False).decode()


def finite(name: str, value: Any) -> float:
    number = float(value)
    if not isfinite(number):
        raise ValueError(f"{name} must be finite, not {number}")
    return number


def nonnegative(name: str, value: Any) -> float:
    number = finite(name, value)
    if number < 0:
        raise ValueError(f"{name} cannot be negative, but is {number}")
    return number
