"""Sets of filled shapes: the points of a scatter plot, and bars."""

from __future__ import annotations

from array import array
from typing import Any

from _gradbook_unsupported import choice

from ._data import nonnegative, pack
from ._style import CLEAR, SHAPES, Scene, opacity, to_hex, to_hexes, with_alpha
from .artist import Plotted


class Collection(Plotted):
    _faces = [CLEAR]
    _edge: str | None = None
    _edge_width = 1.0

    def set_facecolor(self, colors: Any) -> None:
        self._faces = to_hexes(colors)

    def set_color(self, colors: Any) -> None:
        self.set_facecolor(colors)

    def set_edgecolor(self, color: Any) -> None:
        self._edge = None if isinstance(color, str) and color == "face" else to_hex(color)

    def set_linewidth(self, width: float) -> None:
        self._edge_width = nonnegative("linewidth", width)

    def _fills(self) -> Scene:
        return {"listed": [with_alpha(face, self._alpha) for face in self._faces]}

    def _outline(self, default: str) -> Scene:
        return {"color": with_alpha(self._edge or default, self._alpha), "width": self._edge_width}


class PathCollection(Collection):
    """What `scatter` draws."""

    def __init__(self, x: array[float], y: array[float], areas: array[float], marker: str) -> None:
        self._points = [pack(x), pack(y)]
        self._areas = areas
        self._shape = SHAPES[choice("marker", marker, [name for name, shape in SHAPES.items() if shape])]
        self._mapped: Scene | None = None

    def set_facecolor(self, colors: Any) -> None:
        super().set_facecolor(colors)
        self._mapped = None

    def _legend_key(self) -> Scene:
        face = with_alpha(self._faces[0], self._alpha)
        size = max([0.0, *self._areas[:1]]) ** 0.5
        return {"marker": {"shape": self._shape, "size": size, "face": face, "edge": self._outline(face)}}

    def _scene(self) -> Scene:
        return {
            "scatter": {
                "points": self._points,
                "shape": self._shape,
                "areas": pack(self._areas),
                "faces": {"mapped": {**self._mapped, "alpha": opacity(self._alpha)}} if self._mapped else self._fills(),
                "edge": self._edge and with_alpha(self._edge, self._alpha),
                "edge_width": self._edge_width,
            }
        }


class BarContainer(Collection):
    """What `bar`, `barh` and `hist` draw."""

    def __init__(self, sides: list[array[float]], bases: array[float], tips: array[float], horizontal: bool) -> None:
        self._geometry = {
            "sides": [pack(side) for side in sides],
            "bases": pack(bases),
            "tips": pack(tips),
            "horizontal": horizontal,
        }

    def _legend_key(self) -> Scene:
        return {"patch": with_alpha(self._faces[0], self._alpha), "stroke": self._outline(CLEAR)}

    def _scene(self) -> Scene:
        return {"bars": {**self._geometry, "faces": self._fills(), "edge": self._edge and self._outline(CLEAR)}}
