"""Lines and their markers."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import choice, missing_from

from ._data import Scene, np, vector
from ._paint import checked_color, to_rgba
from ._rc import rcParams
from ._style import cap_style, line_style, stroke
from .artist import Plotted, Points, length
from .markers import outline

__getattr__ = missing_from(__name__)

_DRAW_STYLES = ("default", "steps", "steps-pre", "steps-mid", "steps-post")


def stepped(where: str, x: Any, *heights: Any) -> list[Any]:
    """The corners of staircases that change height before, after or midway between their points."""
    doubled = [np.repeat(values, 2) for values in heights]
    if choice("where", where, ("pre", "post", "mid")) == "mid":
        return [np.concatenate([x[:1], np.repeat((x[:-1] + x[1:]) / 2, 2), x[-1:]]), *doubled]
    along, across = (slice(-1), slice(1, None)) if where == "pre" else (slice(1, None), slice(-1))
    return [np.repeat(x, 2)[along], *(values[across] for values in doubled)]


def _marker(marker: Any) -> Any:
    outline(marker)
    return marker


def _marker_color(color: Any) -> Any:
    return None if isinstance(color, str) and color == "auto" else checked_color(color)


def _marked(every: Any) -> Any:
    """An index of the points that get markers."""
    if isinstance(every, float):
        raise NotImplementedError("a fraction as markevery is not supported by gradbook")
    if isinstance(every, (int, tuple)):
        start, step = every if isinstance(every, tuple) else (0, every)
        return slice(start, None, step)
    return every if isinstance(every, slice) else np.array(every)


class Line2D(
    Plotted,
    color=checked_color,
    drawstyle=lambda style: choice("drawstyle", style, _DRAW_STYLES),
    fillstyle=lambda style: choice("fillstyle", style, ("full", "none")),
    linestyle=line_style,
    linewidth=length("linewidth"),
    marker=_marker,
    markeredgecolor=_marker_color,
    markeredgewidth=length("markeredgewidth"),
    markerfacecolor=_marker_color,
    markersize=length("markersize"),
    markevery=_marked,
    solid_capstyle=cap_style,
):
    _zorder = 2.0
    _color = "C0"
    _drawstyle = "default"
    _fillstyle = "full"
    _markeredgecolor = _markerfacecolor = _markevery = None
    # It goes on beyond its two points.
    _endless = False

    def __init__(self, xdata: Any, ydata: Any, **properties: Any) -> None:
        self._points = Points(vector(xdata), vector(ydata))
        self._linestyle, self._linewidth = line_style(rcParams["lines.linestyle"]), rcParams["lines.linewidth"]
        self._marker, self._markersize = rcParams["lines.marker"], rcParams["lines.markersize"]
        self._markeredgewidth, self._solid_capstyle = (
            rcParams["lines.markeredgewidth"],
            rcParams["lines.solid_capstyle"],
        )
        self.update(properties)

    def __repr__(self) -> str:
        return f"<matplotlib.lines.Line2D of {len(self.get_ydata())} points>"

    def _replace(self, way: int, data: Any) -> None:
        columns = list(self._points.columns)
        columns[way : way + 1] = [self.axes._axis[way]._read(data).reshape(-1) if self.axes else vector(data)]
        self._points = Points(*columns)

    def set_data(self, *data: Any) -> None:
        """Replace the points, given as `x, y` or as one pair."""
        x, y = data[0] if len(data) == 1 else data
        self.set_xdata(x)
        self.set_ydata(y)

    def set_xdata(self, x: Any) -> None:
        self._replace(0, x)

    def set_ydata(self, y: Any) -> None:
        self._replace(1, y)

    def set_3d_properties(self, zs: Any) -> None:
        self._replace(2, zs)

    def get_data(self) -> tuple[Any, Any]:
        return self.get_xdata(), self.get_ydata()

    def get_xdata(self) -> Any:
        return self._points.columns[0].copy()

    def get_ydata(self) -> Any:
        return self._points.columns[1].copy()

    def get_xydata(self) -> Any:
        return np.stack(self.get_data(), axis=1)

    def set_dashes(self, lengths: Any) -> None:
        self._linestyle = line_style((0, lengths))

    def _stroke(self) -> Scene | None:
        if self._linestyle == "None":
            return None
        return stroke(to_rgba(self._color, self._alpha), self._linewidth, self._linestyle, self._solid_capstyle)

    def _marker_scene(self) -> Scene | None:
        shape = outline(self._marker)
        if shape is None:
            return None
        face = "none" if self._fillstyle == "none" else self._markerfacecolor or self._color
        edge = stroke(to_rgba(self._markeredgecolor or self._color, self._alpha), self._markeredgewidth)
        return {"shape": shape, "size": self._markersize, "paint": {"face": to_rgba(face, self._alpha), "edge": edge}}

    def _legend_keys(self) -> list[Scene]:
        return [{kind: key} for kind, key in (("line", self._stroke()), ("marker", self._marker_scene())) if key]

    def _scenes(self) -> list[Scene]:
        if self._drawstyle == "default" and self._markevery is None:
            look = {"stroke": self._stroke(), "marker": self._marker_scene(), "endless": self._endless}
            return [{"line": {"points": self._placed(), **look}}]
        columns, space = self._points.columns, self._transform.space
        path = columns if self._drawstyle == "default" else stepped(self._drawstyle[6:] or "pre", *columns)
        marked = columns if self._markevery is None else [column[self._markevery] for column in columns]
        return [
            {"line": {"points": Points(*path).scene(space), "stroke": self._stroke()}},
            {"line": {"points": Points(*marked).scene(space), "marker": self._marker_scene()}},
        ]
