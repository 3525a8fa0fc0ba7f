"""Colours, in all of matplotlib's spellings."""

from __future__ import annotations

from typing import Any

import _gradbook_figures
from _gradbook import Array

from ._data import floats, np, plain
from ._rc import TABLEAU, rcParams

RGBA = tuple[float, ...]

CLEAR = (0.0, 0.0, 0.0, 0.0)
BASE_COLORS = {
    **{"b": (0, 0, 1), "g": (0, 0.5, 0), "r": (1, 0, 0), "c": (0, 0.75, 0.75)},
    **{"m": (0.75, 0, 0.75), "y": (0.75, 0.75, 0), "k": (0, 0, 0), "w": (1, 1, 1)},
}
_TABLEAU_NAMES = "blue orange green red purple brown pink gray olive cyan".split()
TABLEAU_COLORS = {f"tab:{name}": color for name, color in zip(_TABLEAU_NAMES, TABLEAU, strict=True)}

_MOST_KEPT = 1000
_named: dict[str, RGBA] = {}


def _parse(name: str) -> RGBA:
    if name in BASE_COLORS:
        return (*map(float, BASE_COLORS[name]), 1.0)
    if name.lower() == "none":
        return CLEAR
    if name.replace(".", "", 1).isdecimal() and float(name) <= 1:
        return (*[float(name)] * 3, 1.0)
    channels = _gradbook_figures.parse_color(TABLEAU_COLORS.get(name.replace("grey", "gray"), name))
    if channels is None:
        raise ValueError(f"{name!r} is not a colour")
    return tuple(channel / 255 for channel in channels)


def opacity(alpha: Any) -> float:
    value = 1.0 if alpha is None else float(alpha)
    if not 0 <= value <= 1:
        raise ValueError(f"alpha must be from 0 to 1, not {value}")
    return value


def to_rgba(c: Any, alpha: float | None = None) -> RGBA:
    """Red, green, blue and alpha, each from 0 to 1. `alpha` replaces the colour's own, unless that is 'none'."""
    if isinstance(c, str):
        color = _named.get(c)
        if color is None and c[:1] == "C" and c[1:].isdecimal():
            cycle = rcParams["axes.prop_cycle"]._rows
            color = to_rgba(cycle[int(c[1:]) % len(cycle)].get("color", "k"))
        elif color is None:
            if len(_named) > _MOST_KEPT:
                _named.clear()
            color = _named[c] = _parse(c)
    elif c is CLEAR:
        return c
    else:
        channels = plain(c)
        if isinstance(channels, list) and len(channels) in (1, 2) and not isinstance(channels[0], (int, float)):
            return to_rgba(channels[0], channels[1] if len(channels) == 2 and alpha is None else alpha)
        try:
            color = (*map(float, channels), 1.0)[:4] if len(channels) in (3, 4) else ()
        except (TypeError, ValueError):
            color = ()
        if not color or isinstance(channels[0], str) or not all(0 <= channel <= 1 for channel in color):
            raise ValueError(f"{c!r} is not a colour")
    return color if alpha is None or color is CLEAR else (*color[:3], opacity(alpha))


def is_color_like(c: Any) -> bool:
    if isinstance(c, Array) and c.size > 4:
        return False
    try:
        to_rgba(c)
    except (TypeError, ValueError):
        return False
    return True


def checked_color(color: Any) -> Any:
    """The colour as it was given, if it is one."""
    channels = to_rgba(color)
    return color if isinstance(color, (str, tuple)) else channels


def to_rgba_array(c: Any, alpha: Any = None) -> Any:
    """A row of four channels for one colour, or for each of several. 'none' gives no rows."""
    if isinstance(c, Array) and c.ndim == 2:
        rows = floats(c)
        if rows.shape[1] not in (3, 4) or (rows.size and not (rows.min() >= 0 and rows.max() <= 1)):
            raise ValueError("an array of colours needs 3 or 4 columns of values from 0 to 1")
        rows = rows if rows.shape[1] == 4 else np.concatenate([rows, np.ones((len(rows), 1))], axis=1)
    elif isinstance(c, str) or is_color_like(c):
        rows = floats([] if to_rgba(c) is CLEAR else [to_rgba(c)]).reshape(-1, 4)
    else:
        rows = floats([to_rgba(each) for each in plain(c)]).reshape(-1, 4)
    return faded(rows, alpha)


def faded(rows: Any, alpha: Any) -> Any:
    """Colours with one alpha, or with one each, in place of their own."""
    if alpha is None or not len(rows):
        return rows
    levels = floats(alpha).reshape(-1, 1)
    rows = np.broadcast_to(rows, (len(levels), 4)) if len(rows) == 1 else rows
    return np.concatenate([rows[:, :3], np.where((rows == 0).all(axis=1, keepdims=True), 0.0, levels)], axis=1)


def as_bytes(channels: Any) -> Any:
    """Channels from 0 to 1 as uint8."""
    return (channels * 255 + 0.5).astype("uint8")
