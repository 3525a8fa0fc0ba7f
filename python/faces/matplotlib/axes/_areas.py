"""Plots that are made of filled shapes."""

from __future__ import annotations

from itertools import accumulate, cycle
from math import cos, radians, sin
from typing import Any

from _gradbook_unsupported import choice

from .._data import floats, is_single, listed, np, plain, together, vector
from .._paint import is_color_like
from ..artist import Points, spelled_out
from ..collections import PolyCollection
from ..container import BarContainer, Bars
from ..lines import stepped
from ..patches import Polygon, Rectangle, Wedge
from ..text import Text
from ._curves import Curves, takes_data


def walls_at(way: int, levels: Any) -> tuple[Any, ...]:
    return tuple(levels if each == way else () for each in range(3))


def _runs(shown: Any) -> list[tuple[int, int]]:
    """The start and the end of each run of true values."""
    changes = np.flatnonzero(np.diff(np.concatenate([[0], shown.astype("int8"), [0]]))).tolist()
    return list(zip(changes[::2], changes[1::2], strict=True))


def _with_crossings(curves: list[Any], shown: Any) -> list[Any]:
    """The same, with a point added wherever the curves cross between one that is shown and one that is not."""
    gap = curves[1] - curves[2]
    after = np.flatnonzero((shown[:-1] != shown[1:]) & (gap[:-1] * gap[1:] <= 0) & (gap[:-1] != gap[1:])) + 1
    share = gap[after - 1] / (gap[after - 1] - gap[after])
    curves = [
        np.insert(values, after, values[after - 1] + share * (values[after] - values[after - 1])) for values in curves
    ]
    return [*curves, np.insert(shown, after, True)]


class Areas(Curves):
    def _filled(self, properties: dict[str, Any]) -> dict[str, Any]:
        """The properties, with the cycle's next colour unless they have their own."""
        given = spelled_out(properties)
        return given if "color" in given or "facecolor" in given else {**given, "facecolor": self._next_color("fills")}

    @takes_data
    def bar(self, x: Any, height: Any, width: Any = 0.8, bottom: Any = None, **properties: Any) -> BarContainer:
        return self._bars(1, x, height, width, bottom, **properties)

    @takes_data
    def barh(self, y: Any, width: Any, height: Any = 0.8, left: Any = None, **properties: Any) -> BarContainer:
        return self._bars(0, y, width, height, left, **properties)

    def _bars(
        self,
        way: int,
        places: Any,
        lengths: Any,
        widths: Any,
        bases: Any,
        /,
        align: str = "center",
        tick_label: Any = None,
        xerr: Any = None,
        yerr: Any = None,
        ecolor: Any = "k",
        capsize: float | None = None,
        error_kw: dict[str, Any] | None = None,
        log: bool = False,
        fill: bool = True,
        label: Any = None,
        **properties: Any,
    ) -> BarContainer:
        """`way` is the direction in which the bars are long."""
        across, turn = self._axis[1 - way], slice(None, None, 1 if way else -1)
        given = across._read(places), floats(lengths), floats(widths), floats(0 if bases is None else bases)
        places, lengths, widths, bases = together("bar", *given)
        sides = places - widths / 2 if choice("align", align, ("center", "edge")) == "center" else places
        look = spelled_out(properties)
        if "color" in look:
            look.setdefault("facecolor", look.pop("color"))
        look = self._filled(look if fill else {"edgecolor": "k", **look, "facecolor": "none"})
        each = {
            name: listed(value)
            for name, value in (("label", label), ("hatch", look.get("hatch")))
            if not is_single(value)
        }
        shared = {name: value for name, value in look.items() if name not in each}
        bars = Bars([*(sides, bases)[turn], *(widths, lengths)[turn]], **shared, label="_nolegend_")
        bars._walls = walls_at(way, bases)
        if tick_label is not None:
            across.set_ticks(places, [tick_label] * len(places) if isinstance(tick_label, str) else tick_label)
        if log:
            self._axis[way]._ruler.set_scale("log", {})
        self._plotted(bars)
        for name, values in each.items():
            for bar, value in zip(bars._split(), cycle(values)):
                bar.update({name: value})
        errors = None
        if xerr is not None or yerr is not None:
            style = {
                "fmt": "none",
                "color": "k",
                "ecolor": ecolor,
                "capsize": capsize,
                **(error_kw or {}),
                "label": "_nolegend_",
            }
            x, y = (sides + widths / 2, bases + lengths)[turn]
            errors = self.errorbar(x, y, yerr, xerr, **style)
        orientation = "vertical" if way else "horizontal"
        self.containers.append(
            BarContainer(bars, lengths, orientation, errors, "_nolegend_" if "label" in each else label)
        )
        return self.containers[-1]

    @takes_data
    def fill_between(
        self,
        x: Any,
        y1: Any,
        y2: Any = 0,
        where: Any = None,
        interpolate: bool = False,
        step: str | None = None,
        **properties: Any,
    ) -> PolyCollection:
        """Fill between two curves, over the runs of x that `where` picks."""
        return self._between(1, (x, y1, y2), where, interpolate, step, properties)

    @takes_data
    def fill_betweenx(
        self,
        y: Any,
        x1: Any,
        x2: Any = 0,
        where: Any = None,
        step: str | None = None,
        interpolate: bool = False,
        **properties: Any,
    ) -> PolyCollection:
        return self._between(0, (y, x1, x2), where, interpolate, step, properties)

    def _between(
        self,
        way: int,
        data: tuple[Any, ...],
        where: Any,
        interpolate: bool,
        step: str | None,
        properties: dict[str, Any],
    ) -> PolyCollection:
        read = [
            self._axis[direction]._read(values) for direction, values in zip((1 - way, way, way), data, strict=True)
        ]
        *curves, shown = together("fill_between", *read, floats(True if where is None else where))
        shown = (shown != 0) & np.isfinite(sum(curves))
        if interpolate:
            *curves, shown = _with_crossings(curves, shown)
        outlines = []
        for start, end in _runs(shown):
            run = [values[start:end] for values in curves]
            along, first, second = stepped(step, *run) if step else run
            outlines.append(
                (np.concatenate([along, along[::-1]]), np.concatenate([first, second[::-1]]))[:: 1 if way else -1]
            )
        area = PolyCollection(**self._filled(properties))
        if outlines:
            area._points = Points(*map(np.concatenate, zip(*outlines, strict=True)))
            area._ends = list(accumulate(len(outline[0]) for outline in outlines))
        return self._plotted(area)

    def fill(self, *args: Any, **properties: Any) -> list[Polygon]:
        """Fill polygons, from groups of `x, y, [colour]`."""
        shapes = [
            (np.stack([x, y], axis=1), {"facecolor": style.get("color"), **properties})
            for x, y, style in self._series(args)
        ]
        return [self._plotted(Polygon(corners, **self._filled(look))) for corners, look in shapes]

    def stackplot(
        self, x: Any, *args: Any, labels: Any = (), colors: Any = None, **properties: Any
    ) -> list[PolyCollection]:
        tops, base, names = np.cumsum(np.vstack([floats(layer) for layer in args]), axis=0), 0, iter(labels)
        layers = []
        for top, color in zip(tops, cycle([None] if colors is None else colors)):
            layers.append(self.fill_between(x, base, top, facecolor=color, label=next(names, None), **properties))
            layers[-1]._walls, base = walls_at(1, [0]), top
        return layers

    def stairs(
        self,
        values: Any,
        edges: Any = None,
        *,
        orientation: str = "vertical",
        baseline: Any = 0,
        fill: bool = False,
        **properties: Any,
    ) -> Polygon:
        """Draw a level for each interval between edges, as an outline or filled."""
        heights = vector(values)
        along = np.repeat(np.arange(len(heights) + 1.0) if edges is None else vector(edges), 2)[1:-1]
        if len(along) != 2 * len(heights):
            raise ValueError(f"stairs: {len(heights)} values need {len(heights) + 1} edges")
        across, bases = (
            np.repeat(heights, 2),
            None if baseline is None else np.repeat(together("stairs", heights, floats(baseline))[1], 2),
        )
        if bases is not None:
            back = slice(None, None, -1) if fill else slice(-1, None)
            along, across = (
                np.concatenate([along[:1], along, along[back]]),
                np.concatenate([bases[:1], across, bases[back]]),
            )
        way, given = (
            int(choice("orientation", orientation, ("vertical", "horizontal")) == "vertical"),
            spelled_out(properties),
        )
        color = given.pop("color") if "color" in given else self._next_color("lines")
        look = {"fill": fill, "facecolor" if fill else "edgecolor": color, **given}
        shape = Polygon(np.stack((along, across)[:: 1 if way else -1], axis=1), closed=fill, **look)
        shape._walls = walls_at(way, () if bases is None else bases)
        return self._plotted(shape)

    def broken_barh(self, xranges: Any, yrange: Any, **properties: Any) -> PolyCollection:
        """Draw a row of bars, from the start and the length of each, and the row's bottom and height."""
        left, width = floats(xranges).reshape(-1, 2).T
        return self._plotted(
            Bars(together("broken_barh", left, floats(yrange[0]), width, floats(yrange[1])), **properties)
        )

    def axhspan(self, ymin: Any, ymax: Any, xmin: float = 0, xmax: float = 1, **properties: Any) -> Rectangle:
        low, high = self.yaxis._read([ymin, ymax]).tolist()
        return self._plotted(
            Rectangle((xmin, low), xmax - xmin, high - low, transform=self.get_yaxis_transform(), **properties)
        )

    def axvspan(self, xmin: Any, xmax: Any, ymin: float = 0, ymax: float = 1, **properties: Any) -> Rectangle:
        low, high = self.xaxis._read([xmin, xmax]).tolist()
        return self._plotted(
            Rectangle((low, ymin), high - low, ymax - ymin, transform=self.get_xaxis_transform(), **properties)
        )

    @takes_data
    def pie(
        self,
        x: Any,
        explode: Any = None,
        labels: Any = None,
        colors: Any = None,
        autopct: Any = None,
        pctdistance: float = 0.6,
        shadow: bool = False,
        labeldistance: float | None = 1.1,
        startangle: float = 0,
        radius: float = 1,
        counterclock: bool = True,
        wedgeprops: dict[str, Any] | None = None,
        textprops: dict[str, Any] | None = None,
        center: Any = (0, 0),
        normalize: bool = True,
    ) -> tuple[list[Any], ...]:
        """Draw a pie, and return its wedges, their labels and, with `autopct`, their percentages."""
        sizes = vector(x)
        if not (np.isfinite(sizes).all() and (sizes >= 0).all() and sizes.sum() > 0):
            raise ValueError("pie: the sizes must be finite, not negative, and not all zero")
        shares = (sizes / sizes.sum() if normalize else sizes).tolist()
        offsets = [0] * len(shares) if explode is None else plain(explode)
        names = [""] * len(shares) if labels is None else plain(labels)
        if len(offsets) != len(shares) or len(names) != len(shares):
            raise ValueError("pie: explode and labels need an item for each size")
        faces = cycle([None] if colors is None else [colors] if is_color_like(colors) else colors)
        captions: list[Text] = []
        percentages: list[Text] = []
        wedges, start = [], float(startangle)
        for share, offset, name, face in zip(shares, offsets, names, faces, strict=False):
            end = start + 360 * share * (1 if counterclock else -1)
            across, up = cos(radians(start + end) / 2), sin(radians(start + end) / 2)
            middle, angles, start = (center[0] + offset * across, center[1] + offset * up), sorted((start, end)), end
            look = self._filled({"facecolor": face, "label": name, "clip_on": False, **(wedgeprops or {})})
            if shadow:
                shade: dict[str, Any] = {
                    "width": look.get("width"),
                    "facecolor": "0.3",
                    "alpha": 0.5,
                    "zorder": 0.9,
                    "label": "_nolegend_",
                }
                self._plotted(Wedge((middle[0] - 0.02, middle[1] - 0.02), radius, *angles, **shade))
            wedges.append(self._plotted(Wedge(middle, radius, *angles, **look)))
            percentage = autopct and (autopct % (100 * share) if isinstance(autopct, str) else autopct(100 * share))
            for texts, text, distance, ha in (
                (captions, name, labeldistance, "left" if across > 0 else "right"),
                (percentages, percentage, autopct and pctdistance, "center"),
            ):
                if distance is not None:
                    at = (middle[0] + distance * radius * across, middle[1] + distance * radius * up)
                    texts.append(self.add_artist(Text(*at, text, **{"ha": ha, "va": "center", **(textprops or {})})))
        limits = {f"{name}lim": (middle - 1.25, middle + 1.25) for name, middle in zip("xy", center, strict=True)}
        self.set(aspect="equal", frame_on=False, xticks=[], yticks=[], **limits)
        return (wedges, captions, percentages) if autopct else (wedges, captions)
