"""Lists the user's variables for the side panel. Its cost does not grow with their size."""

from __future__ import annotations

import math
import reprlib
import sys
from typing import Any

import _gradbook

from .names import user_names

HEAT_SIDE = 32
SUMMARY_LENGTH = 120
NOT_DATA = (type(sys), type, type(lambda: None), type(len), _gradbook.Operator, _gradbook.Elementwise)


def list_variables(request: dict[str, Any]) -> dict[str, Any]:
    # Before the heat maps, which allocate.
    memory = {name: count for name, count in _gradbook.stats().items() if name.startswith("bytes_")}
    variables = [
        describe(name, value)
        for name, value in list(user_names().items())
        if isinstance(name, str) and not name.startswith("_") and not issubclass(type(value), NOT_DATA)
    ]
    return {"variables": variables, "memory": memory}


def describe(name: str, value: Any) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": name, "type": type_name(value), "summary": summary_of(value)}
    if issubclass(type(value), _gradbook.Array):
        entry |= {"shape": value.shape, "dtype": value._dtype_name, "device": device_of(value)}
        try:
            entry |= contents_of(value)
        except Exception as error:  # One array whose computation failed must not hide the others.
            entry["summary"] = f"{type(error).__name__}: {error}"
    return entry


def type_name(value: object) -> str:
    return type(value).__name__


def device_of(array: Any) -> str:
    number, is_gpu = divmod(array._device, 2)
    return "cpu" if number < 0 else f"{'gpu' if is_gpu else 'cpu'}({number})"


def contents_of(array: Any) -> dict[str, Any]:
    """One element as the summary; more as a heat map of evenly spaced elements of the first matrix in it."""
    if array.size <= 1:
        item = array._item() if array.size else None
        return {} if item is None else {"summary": f"{item:.6g}" if isinstance(item, float) else repr(item)}
    # Without its axes of length 1, a batch of grey pictures shows the first, wherever the channel's axis is.
    *_, height, width = 1, *(length for length in array.shape if length > 1)
    detached = array._alias(array._dialect, False)
    matrix = detached._reshape((array.size // width, width))
    rows = matrix[: height : math.ceil(height / HEAT_SIDE), :: math.ceil(width / HEAT_SIDE)].tolist()
    values = [float(value) for row in rows for value in row]
    finite = [value for value in values if math.isfinite(value)] or [0.0]
    return {
        "heat": {"rows": len(rows), "columns": len(rows[0]), "values": values, "min": min(finite), "max": max(finite)}
    }


class ShortRepr(reprlib.Repr):
    """Shows arrays by their shape, since printing them would wait for the device."""

    def repr1(self, value: Any, level: int) -> str:
        if issubclass(type(value), _gradbook.Array):
            return f"{value._dtype_name}[{', '.join(map(str, value.shape))}]"
        for base in (dict, list, tuple, set, str):
            if isinstance(value, base):
                return str(getattr(self, f"repr_{base.__name__}")(value, level))
        if isinstance(value, (bytes, bytearray)):
            return repr(value[:SUMMARY_LENGTH])
        return super().repr1(value, level)

    def repr_dict(self, value: Any, level: int) -> str:
        """In the dictionary's own order. The base class sorts all of its keys."""
        import itertools

        items = itertools.islice(value.items(), self.maxdict if level > 0 else 0)
        shown = [f"{self.repr1(key, level - 1)}: {self.repr1(item, level - 1)}" for key, item in items]
        return "{" + ", ".join(shown + ["..."] * (len(value) > len(shown))) + "}"


def summary_of(value: object) -> str:
    """One short line."""
    try:
        text = ShortRepr(maxlevel=2, maxstring=SUMMARY_LENGTH, maxother=10 * SUMMARY_LENGTH).repr(value)
    except Exception:
        text = f"<{type_name(value)}>"
    text = " ".join(line.strip() for line in text.splitlines())
    return text if len(text) <= SUMMARY_LENGTH else text[: SUMMARY_LENGTH - 3] + "..."
