"""Contour lines and filled bands."""

from __future__ import annotations

from itertools import cycle
from typing import Any

import _gradbook_figures
from _gradbook_unsupported import choice, missing_from

from ._colormaps import ListedColormap
from ._data import Scene, finite_range, floats, is_single, listed, np, pack, vector
from ._norms import LogNorm
from ._paint import to_rgba, to_rgba_array
from ._rc import rcParams, setting
from ._style import line_style, stroke
from .artist import Plotted, Points
from .cm import ScalarMappable
from .path import Path
from .text import Text
from .ticker import LogLocator, MaxNLocator

__getattr__ = missing_from(__name__)

# Stands for infinity at the end of an extended band, and lies beyond any norm.
_BEYOND = 1e250
# A line gets a label only if it spans this fraction of the plot.
_SHORTEST_LABELLED = 0.12
# A label keeps away from this many of those before it.
_NEIGHBOURS = 20


def _grid(args: tuple[Any, ...], extent: Any, origin: str | None) -> list[Any]:
    """X, Y and Z, all of one shape."""
    z = floats(args[-1])
    if z.ndim != 2 or min(z.shape) < 2:
        raise TypeError(f"Input z must be 2D, and at least (2, 2), but has shape {z.shape}")
    if len(args) == 3:
        x, y = floats(args[0]), floats(args[1])
    elif choice("origin", origin, (None, "lower", "upper")):
        left, right, bottom, top = (0, z.shape[1], 0, z.shape[0]) if extent is None else extent
        x, y = (
            np.linspace(start, end, 2 * side + 1)[1::2]
            for start, end, side in ((left, right, z.shape[1]), (bottom, top, z.shape[0]))
        )
        y = y[::-1] if origin == "upper" else y
    else:
        left, right, bottom, top = (0, z.shape[1] - 1, 0, z.shape[0] - 1) if extent is None else extent
        x, y = np.linspace(left, right, z.shape[1]), np.linspace(bottom, top, z.shape[0])
    x, y = np.meshgrid(x, y) if x.ndim == y.ndim == 1 else (x, y)
    if not x.shape == y.shape == z.shape:
        raise TypeError(f"Shapes of x {x.shape}, y {y.shape} and z {z.shape} do not match")
    return [x, y, z]


def _written(level: float, fmt: Any, digits: int | None) -> str:
    if fmt is None:
        return format(level + 0.0, "g" if digits is None else f".{digits}f").replace("-", "−")
    return fmt % level if isinstance(fmt, str) else fmt[level] if isinstance(fmt, dict) else fmt(level)


class ContourSet(Plotted, ScalarMappable):
    # In three dimensions: the height that all is drawn at (or None for each level's own), and the order of x, y, z.
    _lifted: tuple[float | None, tuple[int, ...]] | None = None

    def __init__(
        self,
        args: tuple[Any, ...],
        filled: bool,
        *,
        levels: Any = None,
        colors: Any = None,
        cmap: Any = None,
        norm: Any = None,
        vmin: float | None = None,
        vmax: float | None = None,
        linewidths: Any = None,
        linestyles: Any = None,
        extend: str = "neither",
        extent: Any = None,
        origin: str | None = None,
        locator: Any = None,
        **properties: Any,
    ) -> None:
        if not 1 <= len(args) <= 4:
            raise TypeError("a contour plot takes [X, Y], Z, [levels]")
        if colors is not None and cmap is not None:
            raise ValueError("Either colors or cmap must be None")
        args, levels = (args[:-1], args[-1]) if len(args) % 2 == 0 else (args, levels)
        x, y, z = _grid(args, extent, origin)
        self.filled, self.extend = filled, choice("extend", extend, ("neither", "min", "max", "both"))
        ScalarMappable.__init__(self, "log" if norm is None and isinstance(locator, LogLocator) else norm, cmap)
        self.zmin, self.zmax = finite_range(np.where(z > 0, z, np.nan) if isinstance(self.norm, LogNorm) else z) or (
            0.0,
            1.0,
        )
        self.levels = self._chosen_levels(levels, locator) if is_single(levels) else vector(levels)
        if not (np.diff(self.levels) > 0).all() or len(self.levels) < 1 + filled:
            raise ValueError("Contour levels must be increasing, and filled contours need at least 2")
        cuts = self.levels.tolist()
        if filled:
            # The lowest band includes its lower level.
            cuts[0] -= (cuts[0] == self.zmin) * max(abs(cuts[0]), cuts[1] - cuts[0]) * 1e-9
            cuts = [-_BEYOND] * (extend in ("min", "both")) + cuts + [_BEYOND] * (extend in ("max", "both"))
        self.layers = (floats(cuts[:-1]) + floats(cuts[1:])) / 2 if filled else self.levels
        self._listed = None if colors is None else to_rgba_array(colors).tolist() or [to_rgba("none")]
        self._scale(self.levels, vmin, vmax)
        field = {"x": pack(x), "y": pack(y), "z": pack(z), "columns": z.shape[1]}
        found = _gradbook_figures.contours(field, cuts, filled)
        self._x, self._y, self._codes, ends = (np.frombuffer(part, "float64") for part in found)
        self._ends = [0, *map(int, ends.tolist())]
        self._walls = (*(list(finite_range(values) or ()) for values in (x, y)), ())
        self._points, self._zorder = Points(*self._walls[:2]), 1.0 if filled else 2.0
        self._widths = vector(setting(linewidths, "lines.linewidth")).tolist()
        negative = rcParams["contour.negative_linestyle"] if self._listed and len(self._listed) == 1 else "-"
        styles = (
            [negative if level < -1e-15 else "-" for level in self.layers.tolist()]
            if linestyles is None
            else listed(linestyles)
        )
        self._styles = [line_style(style) for style in styles]
        self.labelTexts: list[Text] = []
        self._gaps: list[Text] = []
        self.update(properties)

    def _chosen_levels(self, count: int | None, locator: Any) -> Any:
        locator = locator or (
            LogLocator() if isinstance(self.norm, LogNorm) else MaxNLocator((count or 7) + 1, min_n_ticks=1)
        )
        values = vector(locator.tick_values(self.zmin, self.zmax)).tolist()
        below, above = sum(value < self.zmin for value in values), sum(value > self.zmax for value in values)
        start = max(below - 1, 0) + (self.extend in ("min", "both"))
        end = len(values) - max(above - 1, 0) - (self.extend in ("max", "both"))
        return floats(values[start:end] if end - start >= 3 else values)

    def _colors(self) -> list[Any]:
        """One for each line or band."""
        if self._listed:
            return [to_rgba(color, self._alpha) for color, _ in zip(cycle(self._listed), range(len(self.layers)))]
        return self.to_rgba(
            np.maximum(self.layers, 1e-300) if isinstance(self.norm, LogNorm) else self.layers, self._alpha
        ).tolist()

    def _bands(self) -> tuple[Any, ListedColormap]:
        """The levels, and the colours between and beyond them, for a colour bar."""
        colors, first = self._colors(), int(self.extend in ("min", "both"))
        inner = ListedColormap(colors[first : first + len(self.levels) - 1])
        return self.levels, inner.with_extremes(under=colors[0], over=colors[-1])

    def _parts(self) -> list[slice]:
        return [slice(start, end) for start, end in zip(self._ends, self._ends[1:], strict=False)]

    def get_paths(self) -> list[Path]:
        return [Path(np.stack([self._x[part], self._y[part]], axis=1), self._codes[part]) for part in self._parts()]

    @property
    def allsegs(self) -> list[list[Any]]:
        """For each level, the points of each of its lines."""
        return [
            np.split(path.vertices, np.flatnonzero(path.codes == Path.MOVETO)[1:].tolist()) if len(path) else []
            for path in self.get_paths()
        ]

    def clabel(
        self, levels: Any = None, *, fontsize: Any = None, inline: bool = True, fmt: Any = None, colors: Any = None
    ) -> list[Text]:
        """Write each line's level along it."""
        wanted = (self.levels if levels is None else vector(levels)).tolist()
        inks = cycle(self._colors() if colors is None else to_rgba_array(colors).tolist())
        spans = floats([(high - low) or 1 for low, high in self._walls[:2]])
        corner, labels = floats([low for low, _ in self._walls[:2]]), []
        taken: list[Any] = []
        digits = next((count for count in range(6) if np.allclose(np.round(self.levels, count), self.levels)), None)
        for level, lines, ink in zip(self.levels.tolist(), self.allsegs, inks, strict=False):
            for line in lines if level in wanted else ():
                places = (line - corner) / spans
                if np.hypot(*np.ptp(places, axis=0)) < _SHORTEST_LABELLED:
                    continue
                # The point that is farthest from the edges and from the other labels.
                room = 2 * np.minimum(places, 1 - places).min(axis=1)
                for other in taken[-_NEIGHBOURS:]:
                    room = np.minimum(room, np.hypot(*(places - other).T))
                at = int(room[:-1].argmax())
                taken.append(places[at])
                x, y = line[at].tolist()
                look = {"fontsize": fontsize, "color": ink, "ha": "center", "va": "center", "clip_on": True}
                label = _ContourLabel(x, y, _written(level, fmt, digits), **look)
                label._towards = (line[at] + line[at + 1] - line[max(at - 1, 0)]).tolist()
                labels.append(self.axes.add_artist(label))
        self._gaps += labels if inline else []
        self.labelTexts += labels
        return labels

    def _scenes(self) -> list[Scene]:
        scenes, gaps = [], [label._scenes()[0]["note"] for label in self._gaps]
        for part, level, color, width, style in zip(
            self._parts(), self.layers.tolist(), self._colors(), cycle(self._widths), cycle(self._styles)
        ):
            columns = [self._x[part], self._y[part]]
            if self._lifted:
                offset, order = self._lifted
                columns.append(np.full(len(columns[0]), level if offset is None else offset))
                columns = [columns[way] for way in order]
            edge = stroke(color, width, style)
            inks = (
                {"faces": [color], "paint": {"crisp": True}}
                if self.filled
                else {"edges": [color], "widths": [edge["width"]], "paint": {"edge": edge}}
            )
            points = Points(*columns).scene(self._transform.space)
            scenes.append(
                {
                    "paths": {
                        "points": points,
                        "ends": [len(columns[0])],
                        "codes": pack(self._codes[part]),
                        "inks": inks,
                        "gaps": gaps,
                    }
                }
            )
        return scenes


QuadContourSet = ContourSet


class _ContourLabel(Text):
    _towards: list[float]

    def _scenes(self) -> list[Scene]:
        (scene,) = super()._scenes()
        scene["note"]["towards"] = Points(self._towards[:1], self._towards[1:]).scene()
        return [scene]
