"""Lines and their markers."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any

from _gradbook_unsupported import choice, missing_from

from ._data import nonnegative, pack
from ._rc import rcParams
from ._style import DASHES, SHAPES, Scene, to_hex, with_alpha
from .artist import Plotted

if TYPE_CHECKING:
    from ._frame import Frame

__getattr__ = missing_from(__name__)


class Line2D(Plotted):
    _zorder = 2.0
    _color = "#000000ff"
    _linestyle = "-"
    _marker = "None"
    _marker_face: str | None = None
    _marker_edge: str | None = None
    _marker_edge_width = 1.0
    # Whether x and y are fractions of the axes, as one is in axhline and axvline.
    _fractional = (False, False)

    def __init__(self, axes: Frame, x: array[float], y: array[float]) -> None:
        self.axes = axes
        self._x, self._y = x, y
        self.set_linewidth(rcParams["lines.linewidth"])
        self.set_markersize(rcParams["lines.markersize"])

    def __repr__(self) -> str:
        return f"<matplotlib.lines.Line2D of {len(self._y)} points>"

    def set_data(self, *data: Any) -> None:
        """Replace the points, given as `x, y` or as one pair."""
        x, y = data[0] if len(data) == 1 else data
        self._x, self._y = self.axes.xaxis._read(x).values, self.axes.yaxis._read(y).values

    def set_xdata(self, x: Any) -> None:
        self._x = self.axes.xaxis._read(x).values

    def set_ydata(self, y: Any) -> None:
        self._y = self.axes.yaxis._read(y).values

    def get_data(self) -> tuple[list[float], list[float]]:
        return self.get_xdata(), self.get_ydata()

    def get_xdata(self) -> list[float]:
        return self._x.tolist()

    def get_ydata(self) -> list[float]:
        return self._y.tolist()

    def set_color(self, color: Any) -> None:
        self._color = to_hex(color)

    def get_color(self) -> str:
        return self._color.removesuffix("ff")

    def set_linestyle(self, style: str) -> None:
        self._linestyle = choice("linestyle", style, DASHES)

    def get_linestyle(self) -> str:
        return self._linestyle

    def set_linewidth(self, width: float) -> None:
        self._width = nonnegative("linewidth", width)

    def set_marker(self, marker: str) -> None:
        self._marker = choice("marker", marker, SHAPES)

    def get_marker(self) -> str:
        return self._marker

    def set_markersize(self, size: float) -> None:
        self._marker_size = nonnegative("markersize", size)

    def set_markerfacecolor(self, color: Any) -> None:
        self._marker_face = to_hex(color)

    def set_markeredgecolor(self, color: Any) -> None:
        self._marker_edge = to_hex(color)

    def set_markeredgewidth(self, width: float) -> None:
        self._marker_edge_width = nonnegative("markeredgewidth", width)

    def _legend_key(self) -> Scene:
        key: Scene = {}
        if dash := DASHES[self._linestyle]:
            key["stroke"] = {"color": with_alpha(self._color, self._alpha), "width": self._width, "dash": dash}
        if shape := SHAPES[self._marker]:
            face = with_alpha(self._marker_face or self._color, self._alpha)
            edge = {
                "color": with_alpha(self._marker_edge or self._color, self._alpha),
                "width": self._marker_edge_width,
            }
            key["marker"] = {"shape": shape, "size": self._marker_size, "face": face, "edge": edge}
        return key

    def _scene(self) -> Scene:
        return {
            "line": {"points": [pack(self._x), pack(self._y)], "fractional": self._fractional, **self._legend_key()}
        }
