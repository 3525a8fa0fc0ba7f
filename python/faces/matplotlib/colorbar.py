"""A colour bar, and finding room for one."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import Subset, choice, missing_from

from . import ticker
from ._colormaps import ListedColormap
from ._data import floats, np, vector
from ._norms import BoundaryNorm, Normalize
from .cm import ScalarMappable
from .collections import LineCollection
from .contour import ContourSet
from .gridspec import Place, SubplotSpec
from .image import AxesImage
from .patches import Polygon

__getattr__ = missing_from(__name__)

# For each side: the default pad, and where the axes and the bar sit in their room.
SIDES = {
    "right": (0.05, (1.0, 0.5), (0.0, 0.5)),
    "left": (0.1, (0.0, 0.5), (1.0, 0.5)),
    "bottom": (0.15, (0.5, 0.0), (0.5, 1.0)),
    "top": (0.05, (0.5, 1.0), (0.5, 0.0)),
}
# The length of a pointed end, as a fraction of the bar's.
_POINT = 0.05
_MOST_TICKS = 10


def take_room(parents: list[Any], side: str, fraction: float, pad: float | None, shrink: float) -> Place:
    """Shrink some axes together, and return the place that this frees along one side."""
    default_pad, anchor, own_anchor = SIDES[side]
    kept, is_far = 1 - fraction - (default_pad if pad is None else pad), side in ("right", "top")
    spans = (
        ((0 if is_far else 1 - kept, kept), (0, 1)),
        ((1 - fraction if is_far else 0, fraction), ((1 - shrink) / 2, shrink)),
    )
    rest, bar = (
        (x, y, width, height)
        for (x, width), (y, height) in (pair if side in ("left", "right") else pair[::-1] for pair in spans)
    )
    places = list({id(axes._place): axes._place for axes in parents}.values())
    specs = [place.spec for place in places]
    if len(places) == 1:
        room = places[0].part(bar)
        places[0].parts.insert(0, rest)
    elif all(spec and spec._is_plain() and spec._key()[:2] == specs[0]._key()[:2] for spec in specs):
        rows, columns = (
            range(min(span.start for span in spans), max(span.stop for span in spans))
            for spans in zip(*((spec.rowspan, spec.colspan) for spec in specs), strict=True)
        )
        whole = SubplotSpec(specs[0]._grid, rows, columns)
        room = Place(whole, bar)
        for place in places:
            place.squeezes.append((whole, rest))
    else:
        boxes = floats([axes.get_position().extents for axes in parents])
        corner, size = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0)
        union = [*corner.tolist(), *size.tolist()]
        room = Place(bounds=union).part(bar)
        for axes, box in zip(parents, boxes, strict=True):
            axes.set_position([*((box[:2] - corner) / size), *((box[2:] - box[:2]) / size)])
            axes._place.parts += [rest, union]
    for place in places:
        place.anchor = anchor
    room.anchor = own_anchor
    return room


class Colorbar(Subset):
    def __init__(
        self,
        ax: Any,
        mappable: Any = None,
        *,
        cmap: Any = None,
        norm: Any = None,
        orientation: str | None = None,
        location: str | None = None,
        extend: str | None = None,
        label: object = None,
        ticks: Any = None,
        format: Any = None,
        boundaries: Any = None,
    ) -> None:
        self.ax, self.mappable = ax, mappable or ScalarMappable(norm, cmap)
        location = location or (
            "bottom"
            if choice("orientation", orientation, (None, "vertical", "horizontal")) == "horizontal"
            else "right"
        )
        self._way = int(choice("location", location, SIDES) in ("left", "right"))
        self.orientation = "vertical" if self._way else "horizontal"
        extend = extend or getattr(self.mappable, "extend", None) or getattr(self.mappable.norm, "extend", "neither")
        self.extend = choice("extend", extend, ("neither", "min", "max", "both"))
        self._boundaries = None if boundaries is None else vector(boundaries)
        self.mappable.colorbar, self.long_axis, self.outline = self, ax._axis[self._way], ax.spines[:]
        self._drawn: list[Any] = []
        self._levels: Any = None
        self.long_axis.set_ticks_position(location)
        self.long_axis.set_label_position(location)
        ax._axis[1 - self._way].set_ticks([])
        ax.grid(False)
        ax._refresh = self._refresh
        scale, options = self.mappable.norm._scale()
        self.long_axis._ruler.set_scale(scale, options)
        self._refresh()
        if ticks is not None:
            self.set_ticks(ticks)
        if format is not None:
            self._set_format(format)
        self.set_label(label)

    def _set_format(self, format: Any) -> None:
        axis = self.long_axis
        axis.set_major_formatter(
            ticker.FormatStrFormatter(format) if isinstance(format, str) and "{" not in format else format
        )
        if (levels := self._levels) is not None:
            write = axis.get_major_formatter()
            axis.set_major_formatter(lambda at, pos: write(float(np.interp(at, np.arange(len(levels)), levels)), pos))

    def _length(self) -> float:
        """With its pointed ends, over that without them."""
        return 1 + _POINT * {"neither": 0, "both": 2}.get(self.extend, 1)

    def _bands(self) -> tuple[Any, Any, bool]:
        """The edges of the bar's cells, their colours, and whether each edge is a level that deserves a tick."""
        source, norm = self.mappable, self.mappable.norm
        if isinstance(source, ContourSet) and source.filled:
            return *source._bands(), True
        source.autoscale_None()
        edges = norm.boundaries if isinstance(norm, BoundaryNorm) and self._boundaries is None else self._boundaries
        if edges is not None:
            colors = source.to_rgba((edges[:-1] + edges[1:]) / 2)
        else:
            if not norm.scaled() or norm.vmin == norm.vmax:
                middle = norm.vmin or norm.vmax or 0
                norm = Normalize(
                    *((middle - (room := abs(middle) / 10 or 0.1), middle + room) if norm.scaled() else (0, 1))
                )
            edges, colors = norm.inverse(np.linspace(0, 1, source.cmap.N + 1)), source.cmap._rows
        under, over = source.cmap(floats([-1, 2])).tolist()
        return edges, ListedColormap(colors).with_extremes(under=under, over=over), colors is not source.cmap._rows

    def _refresh(self) -> None:
        """Draw the mappable's colours as they are now."""
        (edges, colors, is_stepped), source, turn = (
            self._bands(),
            self.mappable,
            slice(None, None, 1 if self._way else -1),
        )
        is_uneven = is_stepped and self.long_axis.get_scale() == "linear" and not np.allclose(np.diff(edges, 2), 0)
        # Uneven steps are drawn equally long, so the axis counts them.
        self._levels, edges = (edges, np.arange(float(len(edges)))) if is_uneven else (None, edges)
        if is_uneven and self.long_axis._ruler.formatters[0] is None:
            self._set_format("{x:g}")
        self.ax._artists = [artist for artist in self.ax._artists if artist not in self._drawn]
        if isinstance(source, ContourSet) and not source.filled:
            lines = [[(0, level)[turn], (1, level)[turn]] for level in source.levels.tolist()]
            self._drawn, edges, is_stepped = [LineCollection(lines, colors=source._colors())], source.levels, True
        else:
            self.solids = AxesImage(colors._rows[:, None] if self._way else colors._rows[None], None, None)
            alpha = getattr(source, "_alpha", None)
            self.solids.set(
                interpolation="nearest",
                alpha=alpha if isinstance(alpha, float) and not isinstance(source, ContourSet) else None,
            )
            self.solids._set_edges(*([0.0, 1.0], edges)[turn])
            self._drawn = [self.solids]
        for name, end, tip, color in (("min", 0, -_POINT, colors(-1)), ("max", 1, 1 + _POINT, colors(colors.N))):
            if self.extend in (name, "both"):
                look = {
                    "fc": color,
                    "ec": "k",
                    "lw": 0.8,
                    "clip_on": False,
                    "transform": self.ax.transAxes,
                    "zorder": 3,
                }
                self._drawn.append(
                    Polygon([corner[turn] for corner in ((0, end), (0.5, tip), (1, end))], closed=False, **look)
                )
                self.ax.spines[(("left", "right"), ("bottom", "top"))[self._way][end]].set_visible(False)
        for artist in self._drawn:
            self.ax.add_artist(artist)
        ruler = self.long_axis._ruler
        self.vmin, self.vmax = float(edges[0]), float(edges[-1])
        ruler.held, self.ax._axis[1 - self._way]._ruler.held = (
            (self.vmin, self.vmax)[:: -1 if ruler.inverted else 1],
            (0, 1),
        )
        if is_stepped and ruler.locators[0] is None and ruler.scale == "linear":
            stride = -(-len(edges) // _MOST_TICKS)
            self.long_axis.set_major_locator(ticker.FixedLocator(edges[int(np.abs(edges).argmin()) % stride :: stride]))

    def set_label(self, label: object, **style: Any) -> None:
        (self.ax.set_ylabel if self._way else self.ax.set_xlabel)(label, **style)

    def set_ticks(self, ticks: Any, *, labels: Any = None, **style: Any) -> None:
        if isinstance(ticks, ticker.Locator):
            self.long_axis.set_major_locator(ticks)
        else:
            places = (
                ticks if self._levels is None else np.interp(vector(ticks), self._levels, np.arange(len(self._levels)))
            )
            self.long_axis.set_ticks(places, labels, **style)

    def get_ticks(self) -> Any:
        places = self.long_axis.get_ticklocs()
        return places if self._levels is None else np.interp(places, np.arange(len(self._levels)), self._levels)

    def set_ticklabels(self, ticklabels: Any, **style: Any) -> None:
        self.long_axis.set_ticklabels(ticklabels, **style)

    def update_normal(self, mappable: Any) -> None:
        self.mappable = mappable

    def remove(self) -> None:
        self.mappable.colorbar = None
        self.ax.remove()


ColorbarBase = Colorbar
