"""The shapes of markers, each of size 1 about the origin."""

from math import cos, sin, sqrt, tau
from typing import Any

from _gradbook_unsupported import choice, missing_from

from ._data import Scene

__getattr__ = missing_from(__name__)

_Corners = list[tuple[float, float]]


def _turned(corners: _Corners, *turns: float) -> _Corners:
    """The corners, once for each fraction of a turn anticlockwise."""
    angles = [(cos(turn * tau), sin(turn * tau)) for turn in turns]
    return [(x * c - y * s, x * s + y * c) for c, s in angles for x, y in corners]


def _around(count: int, corners: _Corners, start: float = 0) -> _Corners:
    return _turned(corners, *(start + step / count for step in range(count)))


def _star(count: int, start: float = 0) -> _Corners:
    return _around(count, [(0, 0.5), *_turned([(0, 0.191)], 0.5 / count)], start)


_TOP = [(0.0, 0.5)]
_TRIANGLE = [(0, 0.5), (-0.5, -0.5), (0.5, -0.5)]
_PRONGS = [(0, -0.5), (0.4, 0.25), (-0.4, 0.25)]
_HALF_DIAGONAL = sqrt(0.5)
_POLYGONS = {
    **{name: _turned(_TRIANGLE, turn / 4) for turn, name in enumerate("^<v>")},
    **{"s": _around(4, [(0.5, 0.5)]), ",": _around(4, [(0.06, 0.06)]), "D": _around(4, [(0, _HALF_DIAGONAL)])},
    **{"p": _around(5, _TOP), "h": _around(6, _TOP), "H": _around(6, _TOP, 1 / 12), "8": _around(8, _TOP, 1 / 16)},
    "d": _around(2, [(0, _HALF_DIAGONAL), (-0.6 * _HALF_DIAGONAL, 0)]),
    "*": _star(5),
    "P": _around(4, [(1 / 6, 1 / 6), (1 / 6, 0.5), (-1 / 6, 0.5)]),
    "X": _around(4, [(0.25, 0), (0.5, 0.25), (0.25, 0.5)]),
}
_SPOKES = {
    **{"+": _around(4, _TOP), "x": _around(4, [(0.5, 0.5)]), "|": _around(2, _TOP), "_": _around(2, [(0.5, 0)])},
    **{name: _turned(_PRONGS, turn / 4) for turn, name in enumerate("1423")},
}
SHAPES: dict[str, Scene | None] = {
    **{".": {"circle": 0.25}, "o": {"circle": 0.5}},
    **{name: {"polygon": corners} for name, corners in _POLYGONS.items()},
    **{name: {"spokes": tips} for name, tips in _SPOKES.items()},
    **dict.fromkeys(("", " ", "none", "None")),
}


def outline(marker: Any) -> Scene | None:
    """The shape for a name, or for `(corners, kind[, degrees])` with a kind of 0, 1 or 2: polygon, star or asterisk."""
    if isinstance(marker, tuple) and len(marker) in (2, 3) and marker[0] in range(3, 100) and marker[1] in (0, 1, 2):
        count, kind, start = marker[0], marker[1], (*marker, 0)[2] / 360
        return {"spokes" if kind == 2 else "polygon": _star(count, start) if kind == 1 else _around(count, _TOP, start)}
    return SHAPES[marker if isinstance(marker, str) and marker in SHAPES else choice("marker", marker, SHAPES)]
