"""Plots that are made of lines and markers."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from _gradbook_unsupported import choice

from .._data import floats, is_single, np, numbers, plain, together, vector, woven
from .._paint import to_rgba_array
from .._rc import rcParams, setting
from .._style import parse_format
from ..artist import Points, spelled_out
from ..collections import LineCollection, PathCollection
from ..container import ErrorbarContainer, StemContainer
from ..lines import Line2D
from ._scales import Scales

_OF_COLUMNS = ("x", "y", "s", "c", "height", "width", "bottom", "left", "weights", "xerr", "yerr", "y1", "y2", "labels")


def takes_data[F: Callable[..., Any]](method: F) -> F:
    """Let a method take `data`, a table or a dict, and the names of its columns in place of their values."""

    @wraps(method)
    def call(self: Any, *args: Any, data: Any = None, **keywords: Any) -> Any:
        if data is not None:
            names = [value for value in args if isinstance(value, str) and value in data]
            args = tuple(data[value] if isinstance(value, str) and value in data else value for value in args)
            keywords |= {
                key: data[value]
                for key, value in keywords.items()
                if key in _OF_COLUMNS and isinstance(value, str) and value in data
            }
            if names and method.__name__ in ("plot", "scatter", "hist"):
                keywords.setdefault("label", names[:2][-1])
        return method(self, *args, **keywords)

    return call  # type: ignore[return-value]


def _columns(values: Any) -> list[Any]:
    if values.ndim > 2:
        raise ValueError(f"data can have at most 2 dimensions, but has shape {values.shape}")
    return list(values.T) if values.ndim == 2 else [values.reshape(-1)]


class Curves(Scales):
    def _series(self, args: tuple[Any, ...]) -> Iterator[tuple[Any, Any, dict[str, str]]]:
        """The x, y and properties of each line in groups of `[x], y, [format]`."""
        while args:
            count = 2 if len(args) > 1 and not isinstance(args[1], str) else 1
            data, args = args[:count], args[count:]
            style: dict[str, str] = {}
            if args and isinstance(args[0], str):
                style, args = parse_format(args[0]), args[1:]
            y = self.yaxis._read(data[-1])
            length = len(y) if y.ndim else 1
            if count == 1:
                # A pandas table is plotted against its index.
                labels = getattr(data[0], "index", None)
                data = (np.arange(length) if labels is None or callable(labels) else labels, y)
            x = self.xaxis._read(data[0])
            xs, ys = _columns(x), _columns(y)
            if (len(x) if x.ndim else 1) != length:
                raise ValueError(f"x and y must have same first dimension, but have shapes {x.shape} and {y.shape}")
            if len(xs) != len(ys) and 1 not in (len(xs), len(ys)):
                raise ValueError(f"x has {len(xs)} columns but y has {len(ys)}")
            for column in range(len(xs) if len(ys) == 1 else len(ys)):
                yield xs[column % len(xs)], ys[column % len(ys)], style

    @takes_data
    def plot(self, *args: Any, **properties: Any) -> list[Line2D]:
        """Draw lines from groups of `[x], y, [format]`. Each column of 2-D data is a line."""
        series, label = list(self._series(args)), properties.pop("label", None)
        labels = plain(label) if len(series) > 1 and not is_single(label) else [label] * len(series)
        if len(labels) != len(series):
            raise ValueError(f"plot: there are {len(series)} lines but {len(labels)} labels")
        given = spelled_out(properties)
        return [
            self._plotted(self._line(x, y, {**style, **given, "label": label}))
            for (x, y, style), label in zip(series, labels, strict=True)
        ]

    def _logarithmic(self, names: str, args: tuple[Any, ...], properties: dict[str, Any]) -> list[Line2D]:
        options: dict[str, Any] = {name: properties.pop(name) for name in ("base", "nonpositive") if name in properties}
        for axis in self._chosen(names):
            axis._ruler.set_scale("log", options)
        return self.plot(*args, **properties)

    def semilogx(self, *args: Any, **properties: Any) -> list[Line2D]:
        return self._logarithmic("x", args, properties)

    def semilogy(self, *args: Any, **properties: Any) -> list[Line2D]:
        return self._logarithmic("y", args, properties)

    def loglog(self, *args: Any, **properties: Any) -> list[Line2D]:
        return self._logarithmic("both", args, properties)

    def step(self, x: Any, y: Any, *args: Any, where: str = "pre", **properties: Any) -> list[Line2D]:
        return self.plot(x, y, *args, drawstyle=f"steps-{where}", **properties)

    def axhline(self, y: Any = 0, xmin: float = 0, xmax: float = 1, **properties: Any) -> Line2D:
        """Draw a level line; `xmin` and `xmax` are fractions of the axes."""
        level = self.yaxis._read(y).item()
        return self._guide(
            Line2D([xmin, xmax], [level] * 2, transform=self.get_yaxis_transform(), **properties), 1, level
        )

    def axvline(self, x: Any = 0, ymin: float = 0, ymax: float = 1, **properties: Any) -> Line2D:
        """Draw an upright line; `ymin` and `ymax` are fractions of the axes."""
        level = self.xaxis._read(x).item()
        return self._guide(
            Line2D([level] * 2, [ymin, ymax], transform=self.get_xaxis_transform(), **properties), 0, level
        )

    def _guide(self, line: Line2D, way: int, level: float) -> Line2D:
        held = self._axis[way]._ruler.held
        return self.add_line(line) if held and min(held) <= level <= max(held) else self._plotted(line)

    def axline(self, xy1: Any, xy2: Any = None, *, slope: float | None = None, **properties: Any) -> Line2D:
        """Draw an endless line through two points, or through one with a slope."""
        if (xy2 is None) == (slope is None):
            raise TypeError("axline takes one of xy2 and slope")
        (x, y), near = map(float, xy1), 1e-6 * max(abs(float(xy1[0])), 1)
        x2, y2 = xy2 if slope is None else (x, y + near) if np.isinf(slope) else (x + near, y + near * slope)
        line = Line2D([x, x2], [y, y2], **properties)
        line._endless = True
        return self._plotted(line)

    def _segments(self, starts: Any, ends: Any, properties: dict[str, Any]) -> LineCollection:
        x0, y0, x1, y1 = together("lines", *starts, *ends)
        lines = LineCollection(**properties)
        lines._set_even(2, woven(x0, x1), woven(y0, y1))
        return self._plotted(lines)

    @takes_data
    def hlines(
        self,
        y: Any,
        xmin: Any,
        xmax: Any,
        colors: Any = None,
        linestyles: Any = None,
        label: str = "",
        **properties: Any,
    ) -> LineCollection:
        y, look = self.yaxis._read(y), {"colors": colors, "linestyles": linestyles, "label": label, **properties}
        return self._segments((self.xaxis._read(xmin), y), (self.xaxis._read(xmax), y), look)

    @takes_data
    def vlines(
        self,
        x: Any,
        ymin: Any,
        ymax: Any,
        colors: Any = None,
        linestyles: Any = None,
        label: str = "",
        **properties: Any,
    ) -> LineCollection:
        x, look = self.xaxis._read(x), {"colors": colors, "linestyles": linestyles, "label": label, **properties}
        return self._segments((x, self.yaxis._read(ymin)), (x, self.yaxis._read(ymax)), look)

    def stem(
        self,
        *args: Any,
        linefmt: str | None = None,
        markerfmt: str | None = None,
        basefmt: str | None = None,
        bottom: float = 0,
        label: object = None,
        orientation: str = "vertical",
        use_line_collection: bool = True,
    ) -> StemContainer:
        """Draw a line from a base to each of `[x], y`. `use_line_collection` is only a hint."""
        if len(args) > 1 and isinstance(args[-1], str):
            args, linefmt = args[:-1], args[-1]
        way = int(choice("orientation", orientation, ("vertical", "horizontal")) == "vertical")
        heads = self._axis[way]._read(args[-1]).reshape(-1)
        places = self._axis[1 - way]._read(args[0] if len(args) > 1 else range(len(heads))).reshape(-1)
        if len(places) != len(heads):
            raise ValueError(f"stem: there are {len(places)} places but {len(heads)} heights")
        turn, hidden = slice(None, None, 1 if way else -1), {"label": "_nolegend_"}
        stalk = {"color": "C0", **parse_format(linefmt or "-"), **hidden}
        stalk.pop("marker", None)
        stems = self._segments((places, floats(bottom))[turn], (places, heads)[turn], stalk)
        tip = {
            "color": stalk["color"],
            "linestyle": "None",
            **parse_format("o" if markerfmt is None else markerfmt or " "),
        }
        ends = [places.min(), places.max()] if len(places) else []
        tips = self._plotted(Line2D(*(places, heads)[turn]))
        tips.update(tip | hidden)
        ground = {"color": "C3", **parse_format(basefmt or "-"), **hidden}
        base = self._plotted(Line2D(*(ends, [bottom] * len(ends))[turn]))
        base.update(ground)
        self.containers.append(StemContainer((tips, stems, base), label))
        return self.containers[-1]

    @takes_data
    def errorbar(
        self,
        x: Any,
        y: Any,
        yerr: Any = None,
        xerr: Any = None,
        fmt: str = "",
        ecolor: Any = None,
        elinewidth: float | None = None,
        capsize: float | None = None,
        *,
        errorevery: int = 1,
        capthick: float | None = None,
        label: object = None,
        **properties: Any,
    ) -> ErrorbarContainer:
        """Draw points with bars. An error is one number, one for each point, or two rows: below and above."""
        points = together("errorbar", self.xaxis._read(x), self.yaxis._read(y))
        errors = [None if error is None else floats(error) for error in (xerr, yerr)]
        for error in errors:
            if error is not None and (
                error.shape not in {(*rows, *count) for rows in ((), (2,)) for count in ((1,), points[0].shape)} | {()}
                or (error < 0).any()
            ):
                raise ValueError(f"errors must not be negative, and have shape (), (N,) or (2, N), not {error.shape}")
        given = spelled_out(properties)
        line = self._line(
            points[0],
            points[1],
            {"zorder": 2.1, **parse_format("" if fmt == "none" else fmt), **given, "label": "_nolegend_"},
        )
        shared = {
            "color": line.get_color() if ecolor is None else ecolor,
            "alpha": given.get("alpha"),
            "zorder": given.get("zorder"),
            "label": "_nolegend_",
        }
        caps, bars, capsize = [], [], setting(capsize, "errorbar.capsize")
        for way, error in enumerate(errors):
            if error is not None:
                below, above = error if error.ndim == 2 else (error, error)
                ends = [
                    [(values + offset if along == way else values)[::errorevery] for along, values in enumerate(points)]
                    for offset in (-below, above)
                ]
                bars.append(
                    self._segments(ends[0], ends[1], {**shared, "linewidth": elinewidth or given.get("linewidth")})
                )
                cap = {
                    **shared,
                    "ls": "",
                    "marker": "|_"[way],
                    "ms": 2 * capsize,
                    "mew": capthick or given.get("markeredgewidth"),
                }
                caps += [self._plotted(Line2D(*end, **cap)) for end in ends if capsize]
        container = ErrorbarContainer((None if fmt == "none" else self._plotted(line), tuple(caps), tuple(bars)), label)
        container.has_xerr, container.has_yerr = (error is not None for error in errors)
        self.containers.append(container)
        return container

    @takes_data
    def scatter(
        self,
        x: Any,
        y: Any,
        s: Any = None,
        c: Any = None,
        marker: Any = None,
        cmap: Any = None,
        norm: Any = None,
        vmin: float | None = None,
        vmax: float | None = None,
        **properties: Any,
    ) -> PathCollection:
        """Draw points of area `s`. `c` is a colour, a list of them, or a number for each point."""
        xs, ys, given = self.xaxis._read(x).reshape(-1), self.yaxis._read(y).reshape(-1), spelled_out(properties)
        if len(xs) != len(ys):
            raise ValueError(f"x and y must be the same size, but have {len(xs)} and {len(ys)} values")
        areas = vector(rcParams["lines.markersize"] ** 2 if s is None else s)
        if len(areas) not in (1, len(xs)):
            raise ValueError(f"s needs 1 or {len(xs)} values, but has {len(areas)}")
        if c is not None and "color" in given:
            raise ValueError("scatter takes c or color, not both")
        values = _values_to_map(c, len(xs))
        if values is None and any(option is not None for option in (cmap, norm, vmin, vmax)):
            warnings.warn("scatter: cmap, vmin and vmax have no effect unless c has a number a point", stacklevel=3)
        if values is None and c is not None:
            given["facecolor"] = to_rgba_array(c)
            if len(given["facecolor"]) not in (0, 1, len(xs)):
                raise ValueError(f"c needs 1 or {len(xs)} colours, but has {len(given['facecolor'])}")
        elif values is None and "color" not in given and "facecolor" not in given:
            given["facecolor"] = self._next_color("fills")
        if "color" not in given:
            given.setdefault("edgecolor", rcParams["scatter.edgecolors"])
        points = PathCollection(Points(xs, ys), areas, setting(marker, "scatter.marker"), cmap=cmap, norm=norm, **given)
        if "spokes" in points._shape and "linewidth" not in given:
            points.set_linewidth(rcParams["lines.linewidth"])
        points._scale(values, vmin, vmax)
        self._mappable = points
        return self._plotted(points)


def _values_to_map(c: Any, count: int) -> Any:
    """`c` as a number for each point, or None if it names colours."""
    if c is None or isinstance(c, str) or (isinstance(c, (list, tuple)) and c and isinstance(c[0], str)):
        return None
    try:
        values = numbers(c)
    except (TypeError, ValueError):
        return None
    return values.reshape(-1) if values.size == count and values.shape not in ((1, 3), (1, 4)) else None
