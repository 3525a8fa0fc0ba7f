"""Turns users' numbers, lists and arrays into NumPy arrays, with no Python loop over plain numbers."""

from __future__ import annotations

from collections.abc import Iterable
from math import isfinite, nan
from typing import Any

import numpy
from _gradbook import Array

# The face's functions are made at run time.
np: Any = numpy

Scene = dict[str, Any]

_DEEPEST = 32


def plain(data: Any) -> Any:
    """An array or any other collection as a list; a number or a string as itself."""
    if isinstance(data, (list, str, bytes, int, float)) or data is None:
        return data
    if hasattr(data, "tolist"):
        return data.tolist()
    if hasattr(data, "asnumpy"):
        return data.asnumpy().tolist()
    if hasattr(data, "__array__"):
        return data.__array__().tolist()
    return list(data) if isinstance(data, Iterable) else data


def _loosened(data: Any, depth: int = 0) -> Any:
    """Nested lists with NaN for None. Among numbers, a list of one number stands for that number."""
    items = plain(data)
    if isinstance(items, (str, bytes)):
        raise TypeError("expected numbers, but found text")
    if not isinstance(items, list):
        return nan if items is None else items if isinstance(items, int) else float(items)
    if depth > _DEEPEST:
        raise ValueError("the data is nested too deeply")
    items = [item if type(item) is float else _loosened(item, depth + 1) for item in items]
    lengths = {len(item) if isinstance(item, list) else None for item in items}
    if lengths == {None, 1}:
        return [item[0] if isinstance(item, list) else item for item in items]
    if len(lengths) > 1:
        raise ValueError("the rows of the data differ in length")
    return items


def numbers(data: Any, dtype: str | None = None) -> Any:
    """A copy of a number, or of nested collections of them."""
    try:
        values = np.array(data, dtype)
    except (TypeError, ValueError):
        values = None
    return values if isinstance(values, Array) else np.array(_loosened(data), dtype)


def floats(data: Any) -> Any:
    return numbers(data, "float64")


def vector(data: Any) -> Any:
    return floats(data).reshape(-1)


def is_single(value: Any) -> bool:
    """Whether it is one number or string, and not a collection."""
    return isinstance(value, (str, int, float)) or not hasattr(value, "__iter__") or getattr(value, "ndim", 1) == 0


def listed(value: Any) -> list[Any]:
    return [value] if is_single(value) else list(plain(value))


def together(function: str, *arrays: Any) -> list[Any]:
    """Flat arrays of one length, from some that have that length or 1."""
    flat = [values.reshape(-1) for values in arrays]
    lengths = {len(values) for values in flat} - {1}
    if len(lengths) > 1:
        raise ValueError(f"{function}: shape mismatch: the arguments have {sorted(lengths)} values")
    return [np.broadcast_to(values, (*lengths,)) if lengths and len(values) == 1 else values for values in flat]


def woven(*columns: Any) -> Any:
    """One value from each array in turn: the corners of shapes, from an array for each corner."""
    return np.stack(columns, axis=-1).reshape(-1)


def finite_range(values: Any) -> tuple[float, float] | None:
    """The least and the greatest finite value, if there is any."""
    if not values.size:
        return None
    usable = np.isfinite(values)
    low, high = np.where(usable, values, np.inf).min(), np.where(usable, values, -np.inf).max()
    return (float(low), float(high)) if low <= high else None


def pack(values: Any) -> Any:
    """The form in which a scene holds numbers: a list, or the bytes of float64."""
    return values.astype("float64", copy=False).tobytes() if isinstance(values, Array) else values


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
