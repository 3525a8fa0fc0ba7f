"""The half of an axes that frames the data: its place, titles, limits, scales, ticks and legend."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any, NamedTuple

from _gradbook_unsupported import choice, reject

from ._data import nonnegative, plain
from ._rc import rcParams
from ._style import Scene, to_hex
from .artist import Artist, Plotted
from .axis import Axis, Ruler
from .legend import Legend
from .text import Text

if TYPE_CHECKING:
    from .figure import Figure

Limits = tuple[float, float]

_GRID_ZORDER = 1.5


class Cell(NamedTuple):
    """The rows and columns of a grid that an axes covers."""

    nrows: int
    ncols: int
    rows: range
    columns: range


class Spine(Artist):
    """One side of the box."""


class Frame(Artist):
    def __init__(self, figure: Figure, cell: Cell, sharex: Frame | None, sharey: Frame | None) -> None:
        self.figure = figure
        self._cell = cell
        self.xaxis: Axis = Axis(self, "x", sharex.xaxis._ruler if sharex else Ruler())
        self.yaxis: Axis = Axis(self, "y", sharey.yaxis._ruler if sharey else Ruler())
        self.spines = {side: Spine() for side in ("left", "top", "right", "bottom")}
        for side, spine in self.spines.items():
            spine.set_visible(rcParams[f"axes.spines.{side}"])
        self.set_facecolor(rcParams["axes.facecolor"])
        self._empty()

    def _empty(self) -> None:
        self.title = Text(size=rcParams["axes.titlesize"])
        self._artists: list[Plotted] = []
        self._legend: Legend | None = None
        self._aspect: float | None = None
        self._framed = True
        # Lines take their turn in the colour cycle apart from filled shapes.
        self._colors_used = {"lines": 0, "fills": 0}

    def clear(self) -> None:
        """Remove what is plotted, and reset the titles, limits, scales and ticks."""
        self._empty()
        rulers = [axis._ruler for axes in self.figure.axes if axes._artists for axis in (axes.xaxis, axes.yaxis)]
        for axis in (self.xaxis, self.yaxis):
            axis._clear()
            if axis._ruler not in rulers:
                axis._ruler.clear()

    cla = clear

    def set(self, **properties: Any) -> None:
        # A limit that is left open depends on the scale, and labels on their ticks.
        super().set(**dict(sorted(properties.items(), key=lambda item: item[0].endswith(("lim", "ticklabels")))))

    def get_figure(self) -> Figure:
        return self.figure

    def get_xaxis(self) -> Axis:
        return self.xaxis

    def get_yaxis(self) -> Axis:
        return self.yaxis

    def _axes_named(self, which: str) -> list[Axis]:
        choice("axis", which, ("both", "x", "y"))
        return [axis for axis in (self.xaxis, self.yaxis) if which in ("both", axis._name)]

    def set_facecolor(self, color: Any) -> None:
        self._face = to_hex(color)

    def set_title(self, label: object, fontdict: Any = None, loc: str | None = None, **style: Any) -> Text:
        return self.title._restyled(label, fontdict, {"ha": loc, **style})

    def set_xlabel(self, xlabel: object, fontdict: Any = None, **style: Any) -> Text:
        return self.xaxis.label._restyled(xlabel, fontdict, style)

    def set_ylabel(self, ylabel: object, fontdict: Any = None, **style: Any) -> Text:
        return self.yaxis.label._restyled(ylabel, fontdict, style)

    def get_title(self) -> str:
        return self.title.get_text()

    def get_xlabel(self) -> str:
        return self.xaxis.label.get_text()

    def get_ylabel(self) -> str:
        return self.yaxis.label.get_text()

    def set_xlim(
        self, left: Any = None, right: Any = None, *, xmin: Any = None, xmax: Any = None, **others: Any
    ) -> Limits:
        """Fix the limits. An end that is not given stays where it is now."""
        reject("set_xlim", others)
        return self.xaxis._set_limits(left if xmin is None else xmin, right if xmax is None else xmax)

    def set_ylim(
        self, bottom: Any = None, top: Any = None, *, ymin: Any = None, ymax: Any = None, **others: Any
    ) -> Limits:
        """Fix the limits. An end that is not given stays where it is now."""
        reject("set_ylim", others)
        return self.yaxis._set_limits(bottom if ymin is None else ymin, top if ymax is None else ymax)

    def get_xlim(self) -> Limits:
        return self.xaxis._limits()

    def get_ylim(self) -> Limits:
        return self.yaxis._limits()

    def invert_xaxis(self) -> None:
        self.xaxis._invert()

    def invert_yaxis(self) -> None:
        self.yaxis._invert()

    def autoscale(self, enable: bool = True, axis: str = "both", **others: Any) -> None:
        """Let the limits follow the data, or fix them where they are."""
        reject("autoscale", others)
        for each in self._axes_named(axis):
            each._autoscale(enable)

    def relim(self) -> None:
        """Never needed: limits that are not fixed are fitted to the current data whenever they are used."""

    autoscale_view = relim

    def set_xscale(self, value: str, **others: Any) -> None:
        self.xaxis._set_scale(value, others)

    def set_yscale(self, value: str, **others: Any) -> None:
        self.yaxis._set_scale(value, others)

    def get_xscale(self) -> str:
        return self.xaxis._scale()

    def get_yscale(self) -> str:
        return self.yaxis._scale()

    def set_xticks(self, ticks: Any, labels: Any = None, **style: Any) -> None:
        self.xaxis.set_ticks(ticks, labels, **style)

    def set_yticks(self, ticks: Any, labels: Any = None, **style: Any) -> None:
        self.yaxis.set_ticks(ticks, labels, **style)

    def set_xticklabels(self, labels: Any, **style: Any) -> None:
        self.xaxis.set_ticklabels(labels, **style)

    def set_yticklabels(self, labels: Any, **style: Any) -> None:
        self.yaxis.set_ticklabels(labels, **style)

    def tick_params(self, axis: str = "both", **style: Any) -> None:
        for each in self._axes_named(axis):
            each.set_tick_params(**style)

    def grid(self, visible: bool | None = None, which: str = "major", axis: str = "both", **style: Any) -> None:
        for each in self._axes_named(axis):
            each.grid(visible, which, **style)

    def set_aspect(self, aspect: float | str, adjustable: str = "box", **others: Any) -> None:
        """Shrink the box so that a unit of y is `aspect` times as long as a unit of x."""
        reject("set_aspect", others)
        choice("adjustable", adjustable, ("box",))
        if isinstance(aspect, str):
            self._aspect = 1.0 if choice("aspect", aspect, ("equal", "auto")) == "equal" else None
        else:
            self._aspect = nonnegative("aspect", aspect)

    def set_axis_off(self) -> None:
        self._framed = False

    def set_axis_on(self) -> None:
        self._framed = True

    def axis(self, option: Any = None, /, **others: Any) -> tuple[float, ...]:
        """Take 'on', 'off', 'equal', 'scaled', 'auto' or [xmin, xmax, ymin, ymax], and return the limits."""
        reject("axis", others)
        option = plain(option)
        if isinstance(option, list):
            left, right, bottom, top = option
            self.set(xlim=(left, right), ylim=(bottom, top))
        elif choice("axis", option, (None, "on", "off", True, False, "equal", "scaled", "auto")) in ("equal", "scaled"):
            self.set_aspect("equal")
        elif option == "auto":
            self.set_aspect("auto")
            self.autoscale()
        elif option is not None:
            self._framed = option in ("on", True)
        x, y = self.figure._limits(self.xaxis._ruler, self.yaxis._ruler)
        return *x, *y

    def get_legend_handles_labels(self) -> tuple[list[Plotted], list[str]]:
        handles = [artist for artist in self._keyed() if artist._label and not artist._label.startswith("_")]
        return handles, [handle._label for handle in handles]

    def _keyed(self) -> list[Plotted]:
        return [artist for artist in self._artists if artist._legend_key() is not None]

    def legend(self, *args: Any, handles: Any = None, labels: Any = None, **options: Any) -> Legend:
        """Add a legend: of the labelled artists, of `labels` for all artists, or of `handles, labels`."""
        if len(args) > 2 or (args and labels is not None) or (len(args) == 2 and handles is not None):
            raise TypeError("legend takes labels, or handles and labels, once each")
        if args:
            handles, labels = args if len(args) == 2 else (handles, args[0])
        if handles is None:
            handles = self.get_legend_handles_labels()[0] if labels is None else self._keyed()
        handles = list(handles)
        if labels is None:
            labels = [handle.get_label() for handle in handles]
            if not labels:
                warnings.warn("legend: nothing in the axes has a label", stacklevel=2)
        self._legend = Legend(handles, plain(labels), **options)
        return self._legend

    def get_legend(self) -> Legend | None:
        return self._legend

    def _scene(self, rulers: dict[Ruler, int]) -> Scene:
        nrows, ncols, rows, columns = self._cell
        artists = sorted((artist for artist in self._artists if artist._visible), key=lambda artist: artist._zorder)
        legend = self._legend
        return {
            "cell": [(columns.start, columns.stop, ncols), (rows.start, rows.stop, nrows)],
            "axis": [self.xaxis._scene(rulers), self.yaxis._scene(rulers)],
            "title": self.title._shown(),
            "face": self._face,
            "framed": self._framed,
            "spines": [spine._visible for spine in self.spines.values()],
            "aspect": self._aspect,
            "artists": [artist._scene() for artist in artists],
            "under_grid": sum(artist._zorder < _GRID_ZORDER for artist in artists),
            "legend": legend._scene if legend and legend._visible and legend._scene["entries"] else None,
        }
