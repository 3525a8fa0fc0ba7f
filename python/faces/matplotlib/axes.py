"""An axes, and the ways to plot in it."""

from __future__ import annotations

import warnings
from array import array
from operator import add, index, mul, sub
from typing import Any

import _gradbook_figures
from _gradbook_unsupported import choice, missing_from, reject

from ._data import broadcast, pack, plain, table, vector
from ._frame import Frame
from ._rc import rcParams
from ._shapes import BarContainer, Collection, PathCollection
from ._style import CLEAR, norm, parse_format, to_hexes
from .artist import Plotted, spelled_out
from .image import AxesImage
from .lines import Line2D
from .text import Note

__getattr__ = missing_from(__name__)


class Axes(Frame):
    def __repr__(self) -> str:
        return f"<Axes: title={self.get_title()!r}>" if self.get_title() else "<Axes: >"

    @property
    def axes(self) -> Axes:
        return self

    @property
    def transAxes(self) -> tuple[str, Axes]:
        """Pass it as `text`'s transform to place text by fractions of the axes."""
        return "transAxes", self

    @property
    def lines(self) -> list[Line2D]:
        return [artist for artist in self._artists if isinstance(artist, Line2D)]

    def get_lines(self) -> list[Line2D]:
        return self.lines

    def remove(self) -> None:
        self.figure.delaxes(self)

    def twinx(self) -> Axes:
        """Lay another axes over this one, with the same x and its own y on the right."""
        twin = self.figure._add(Axes(self.figure, self._cell, self, None))
        twin.set_facecolor(CLEAR)
        twin.xaxis.set_visible(False)
        twin.yaxis._opposite = True
        return twin

    def _add[P: Plotted](self, artist: P, properties: dict[str, Any]) -> P:
        artist.axes = self
        artist.set(**properties)
        self._artists.append(artist)
        return artist

    def _add_colored[P: Plotted](self, artist: P, properties: dict[str, Any]) -> P:
        """Add an artist, in the cycle's next colour unless it has its own."""
        properties = spelled_out(properties)
        if "color" in properties or "facecolor" in properties:
            return self._add(artist, properties)
        cycle = "fills" if isinstance(artist, Collection) else "lines"
        self._add(artist, {"color": f"C{self._colors_used[cycle]}", **properties})
        self._colors_used[cycle] += 1
        return artist

    def plot(self, *args: Any, **properties: Any) -> list[Line2D]:
        """Draw lines from groups of `[x], y, [format]`. Each column of 2-D data is a line."""
        series = []
        while args:
            count = 2 if len(args) > 1 and not isinstance(args[1], str) else 1
            data, args = args[:count], args[count:]
            style: dict[str, str] = {}
            if args and isinstance(args[0], str):
                style, args = parse_format(args[0]), args[1:]
            series += [(x, y, style) for x, y in self._series(data)]
        label = plain(properties.pop("label", None))
        labels = label if isinstance(label, list) and len(series) > 1 else [label] * len(series)
        if len(labels) != len(series):
            raise ValueError(f"plot: there are {len(series)} lines but {len(labels)} labels")
        return [
            self._add_colored(Line2D(self, x, y), {**style, **spelled_out(properties), "label": label})
            for (x, y, style), label in zip(series, labels, strict=True)
        ]

    def _series(self, data: tuple[Any, ...]) -> list[tuple[array[float], array[float]]]:
        y = self.yaxis._read(data[-1])
        length = y.shape[0] if y.shape else 1
        x = self.xaxis._read(data[0] if len(data) == 2 else range(length))
        xs, ys = x.columns(), y.columns()
        if (x.shape[0] if x.shape else 1) != length:
            raise ValueError(f"x and y must have same first dimension, but have shapes {x.shape} and {y.shape}")
        if len(xs) != len(ys) and 1 not in (len(xs), len(ys)):
            raise ValueError(f"x has {len(xs)} columns but y has {len(ys)}")
        return list(zip(xs * len(ys) if len(xs) == 1 else xs, ys * len(xs) if len(ys) == 1 else ys, strict=True))

    def semilogx(self, *args: Any, **properties: Any) -> list[Line2D]:
        self.set_xscale("log")
        return self.plot(*args, **properties)

    def semilogy(self, *args: Any, **properties: Any) -> list[Line2D]:
        self.set_yscale("log")
        return self.plot(*args, **properties)

    def loglog(self, *args: Any, **properties: Any) -> list[Line2D]:
        self.set_xscale("log")
        return self.semilogy(*args, **properties)

    def axhline(self, y: Any = 0, xmin: float = 0, xmax: float = 1, **properties: Any) -> Line2D:
        """Draw a level line; `xmin` and `xmax` are fractions of the axes."""
        line = Line2D(self, vector([xmin, xmax]), broadcast("y", self.yaxis._read(y).values, 2))
        line._fractional = (True, False)
        return self._add(line, {"color": "C0", **spelled_out(properties)})

    def axvline(self, x: Any = 0, ymin: float = 0, ymax: float = 1, **properties: Any) -> Line2D:
        """Draw an upright line; `ymin` and `ymax` are fractions of the axes."""
        line = Line2D(self, broadcast("x", self.xaxis._read(x).values, 2), vector([ymin, ymax]))
        line._fractional = (False, True)
        return self._add(line, {"color": "C0", **spelled_out(properties)})

    def scatter(
        self,
        x: Any,
        y: Any,
        s: Any = None,
        c: Any = None,
        marker: str | None = None,
        cmap: str | None = None,
        *,
        vmin: float | None = None,
        vmax: float | None = None,
        **properties: Any,
    ) -> PathCollection:
        """Draw points of area `s`. `c` is a colour, a list of them, or a number for each point."""
        xs, ys = self.xaxis._read(x).values, self.yaxis._read(y).values
        if len(xs) != len(ys):
            raise ValueError(f"x and y must be the same size, but have {len(xs)} and {len(ys)} values")
        areas = vector(rcParams["lines.markersize"] ** 2 if s is None else s)
        broadcast("s", areas, len(xs))
        points = PathCollection(xs, ys, areas, marker or "o")
        if c is not None and properties.get("color") is not None:
            raise ValueError("scatter takes c or color, not both")
        c = plain(c)
        if isinstance(c, list) and c and not isinstance(c[0], str) and len(values := vector(c)) == len(xs):
            points.set_facecolor("gray")  # For its key in a legend.
            points._mapped = {"values": pack(values), "norm": norm(cmap, vmin, vmax)}
            return self._add(points, properties)
        if (cmap, vmin, vmax) != (None, None, None):
            warnings.warn("scatter: cmap, vmin and vmax have no effect unless c has a number a point", stacklevel=2)
        if c is not None:
            if len(colors := to_hexes(c)) not in (1, len(xs)):
                raise ValueError(f"c needs 1 or {len(xs)} colours, but has {len(colors)}")
            properties["color"] = colors
        return self._add_colored(points, properties)

    def bar(self, x: Any, height: Any, width: Any = 0.8, bottom: Any = None, **properties: Any) -> BarContainer:
        return self._bars(False, x, height, width, bottom, **properties)

    def barh(self, y: Any, width: Any, height: Any = 0.8, left: Any = None, **properties: Any) -> BarContainer:
        return self._bars(True, y, width, height, left, **properties)

    def _bars(
        self,
        horizontal: bool,
        places: Any,
        lengths: Any,
        widths: Any,
        bases: Any,
        /,
        align: str = "center",
        tick_label: Any = None,
        **properties: Any,
    ) -> BarContainer:
        axis = self.yaxis if horizontal else self.xaxis
        given = [axis._read(places).values, vector(lengths), vector(widths), vector(0 if bases is None else bases)]
        count = next((len(values) for values in given if len(values) != 1), 1)
        places, lengths, widths, bases = (broadcast("each argument of bar", values, count) for values in given)
        shift = 0.5 if choice("align", align, ("center", "edge")) == "center" else 0.0
        low = array("d", map(sub, places, map(mul, widths, [shift] * count)))
        sides = [low, array("d", map(add, low, widths))]
        if tick_label is not None:
            axis.set_ticks(places, [tick_label] * count if isinstance(tick_label, str) else tick_label)
        return self._add_colored(
            BarContainer(sides, bases, array("d", map(add, bases, lengths)), horizontal), properties
        )

    def hist(
        self,
        x: Any,
        bins: Any = None,
        range: Any = None,
        density: bool = False,
        *,
        log: bool = False,
        **properties: Any,
    ) -> tuple[Any, list[float], Any]:
        """Draw a histogram, or several side by side, and return the heights, the bins' edges and the bars."""
        reject("hist", {name: None for name in ("align", "bottom", "width", "tick_label") if name in properties})
        samples = [sample.tobytes() for sample in _samples(x)]
        bins = plain(10 if bins is None else bins)
        if isinstance(bins, str):
            raise NotImplementedError(f"hist: bins={bins!r} is not supported by gradbook; give a count or the edges")
        if not isinstance(bins, list):
            covered = b"".join(samples) if range is None else vector(range).tobytes()
            bins = _gradbook_figures.bin_edges(covered, max(index(bins), 0))
        edges = vector(bins)
        widths = list(map(sub, edges[1:], edges))
        share = 1.0 if len(samples) == 1 else 0.8 / len(samples)
        each = {name: _per_sample(name, properties.pop(name, None), len(samples)) for name in ("color", "label")}
        heights, bars = [], []
        for number, sample in enumerate(samples):
            counts = _gradbook_figures.bin_counts(sample, edges.tobytes())
            if density and (total := sum(counts)):
                counts = [count / total / width if width else 0.0 for count, width in zip(counts, widths, strict=True)]
            offset = 0.5 + share * (number - (len(samples) - 1) / 2)
            middles = [edge + offset * width for edge, width in zip(edges, widths, strict=False)]
            own = {name: values[number] for name, values in each.items()}
            bars.append(self.bar(middles, counts, [share * width for width in widths], **own, **properties))
            heights.append(counts)
        if log:
            self.set_yscale("log")
        return (heights[0], edges.tolist(), bars[0]) if len(samples) == 1 else (heights, edges.tolist(), bars)

    def text(self, x: Any, y: Any, s: object, fontdict: Any = None, *, transform: Any = None, **style: Any) -> Note:
        if transform not in (None, self.transAxes):
            raise NotImplementedError("text: only the axes' own transAxes is supported by gradbook as a transform")
        note = Note(self.xaxis._read(x).values, self.yaxis._read(y).values, transform is not None)
        note._restyled(s, fontdict, style)
        return self._add(note, {})

    def imshow(
        self,
        X: Any,
        cmap: str | None = None,
        *,
        aspect: float | str | None = None,
        vmin: float | None = None,
        vmax: float | None = None,
        origin: str | None = None,
        extent: Any = None,
        **properties: Any,
    ) -> AxesImage:
        """Show an array of shape (H, W), (H, W, 1), (H, W, 3) or (H, W, 4)."""
        image = AxesImage(X, norm(cmap, vmin, vmax), origin or "upper", extent)
        self.set_aspect("equal" if aspect is None else aspect)
        for axis, inverted in zip((self.xaxis, self.yaxis), image._inverted, strict=True):
            axis._ruler.settings["inverted"] = inverted
        return self._add(image, properties)


def _samples(data: Any) -> list[array[float]]:
    """A histogram's data sets: the columns of an array, or the items of a list of collections."""
    if isinstance(data, (list, tuple)) and data and isinstance(first := plain(data[0]), list) and len(first) != 1:
        return [vector(sample) for sample in data]
    return table(data).columns() or [array("d")]


def _per_sample(name: str, value: Any, count: int) -> list[Any]:
    if value is None or isinstance(value, str):
        return [value] + [value if name == "color" else None] * (count - 1)
    values = to_hexes(value) if name == "color" else list(value)
    if len(values) != count:
        raise ValueError(f"hist: there are {count} data sets but {len(values)} of {name}")
    return values
