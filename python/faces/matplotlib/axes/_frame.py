"""What an axes is before anything is plotted: its place, its box, its list of artists and its legend."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _gradbook_unsupported import choice
from cycler import cycler

from .._data import Scene, finite, nonnegative
from .._paint import CLEAR, RGBA
from .._rc import rcParams
from ..artist import Artist, Plotted, spelled_out
from ..axis import Axis
from ..collections import Collection
from ..container import Bars
from ..gridspec import Place, SubplotSpec
from ..image import AxesImage
from ..legend import Legend, chosen_entries, labelled
from ..lines import Line2D
from ..patches import Patch
from ..spines import Spine, Spines
from ..text import Text
from ..transforms import Bbox, Transform, bounds_of

_GRID_ZORDERS = {True: 0.5, "line": 1.5, False: 2.5}
_SPINE_ZORDER = 2.5
_TITLE_PLACES = {"center": 0.5, "left": 0.0, "right": 1.0}
_ANCHORS = {
    **{"C": (0.5, 0.5), "N": (0.5, 1), "S": (0.5, 0), "E": (1, 0.5), "W": (0, 0.5)},
    **{"NE": (1, 1), "NW": (0, 1), "SE": (1, 0), "SW": (0, 0)},
}


def layers_of(artists: list[Plotted]) -> list[tuple[float, Scene]]:
    """What the artists draw, each with its zorder, from back to front."""
    shown = sorted(
        (each for each in artists if each._visible and not isinstance(each, Legend)), key=lambda each: each._zorder
    )
    return [(each._zorder, {"artist": scene, "clipped": each._clip_on}) for each in shown for scene in each._scenes()]


class Frame(
    Artist,
    zorder=float,
    label=str,
    box_aspect=lambda ratio: None if ratio is None else max(nonnegative("box_aspect", ratio), 1e-4),
):
    name = "rectilinear"
    _names = "xy"
    _zorder = 0.0
    _label = ""
    _box_aspect: Any = None
    _frame_on = True
    # Called before it is drawn, by a colour bar that lives in it.
    _refresh: Callable[[], None] | None = None

    def __init__(self, figure: Any, place: Place, sharex: Frame | None = None, sharey: Frame | None = None) -> None:
        self.figure, self._place = figure, place
        leaders = [other._axis[way]._ruler if other else None for way, other in enumerate((sharex, sharey, None))]
        self._axis: list[Axis] = [Axis(self, name, ruler) for name, ruler in zip(self._names, leaders, strict=False)]
        self.xaxis, self.yaxis = self._axis[:2]
        self.spines = Spines({side: Spine(side) for side in ("left", "right", "bottom", "top")})
        self.patch = Patch(facecolor=rcParams["axes.facecolor"])
        self.transData, self.transAxes = (Transform((space, space), self) for space in ("data", "axes"))
        self.set_axisbelow(rcParams["axes.axisbelow"])
        self._empty()

    def _empty(self) -> None:
        self._titles: dict[str, Text] = {}
        self._title_pad = rcParams["axes.titlepad"]
        self._artists: list[Plotted] = []
        # Those added by hand since the last plot. As in matplotlib, they do not move the limits until the next.
        self._unfitted: set[Plotted] = set()
        self.containers: list[Any] = []
        self.child_axes: list[Any] = []
        self.legend_: Legend | None = None
        self._aspect: float | None = None
        self._stretches = False
        self.axison = True
        # What `plt.colorbar` is about.
        self._mappable: Any = None
        self.set_prop_cycle(None)

    def clear(self) -> None:
        """Remove what is plotted, and reset the titles, limits, scales and ticks."""
        self._empty()
        for axis in self._axis:
            axis._clear()
            if not any(member.axes._artists for member in axis._ruler.members):
                axis._ruler.clear()

    cla = clear

    def remove(self) -> None:
        self.figure.delaxes(self)

    @property
    def axes(self) -> Any:
        return self

    def get_figure(self) -> Any:
        return self.figure

    def get_xaxis_transform(self) -> Transform:
        return Transform(("data", "axes"), self)

    def get_yaxis_transform(self) -> Transform:
        return Transform(("axes", "data"), self)

    def get_subplotspec(self) -> SubplotSpec | None:
        return self._place.spec

    def get_gridspec(self) -> Any:
        return self._place.spec and self._place.spec.get_gridspec()

    def get_position(self) -> Bbox:
        return Bbox.from_bounds(*self.figure._measure()[self][0])

    def set_position(self, pos: Any) -> None:
        """Fix the left, bottom, width and height, in fractions of the figure."""
        vars(self._place).update(vars(Place(bounds=bounds_of(pos))))

    def set_anchor(self, anchor: Any) -> None:
        self._place.anchor = (
            _ANCHORS[choice("anchor", anchor, _ANCHORS)] if isinstance(anchor, str) else bounds_of([*anchor, 0, 0])[:2]
        )

    def set_aspect(self, aspect: float | str, adjustable: str | None = None, anchor: Any = None) -> None:
        """Make a unit of y `aspect` times as long as a unit of x, by shrinking the 'box' or widening the 'datalim'."""
        if isinstance(aspect, str):
            self._aspect = 1.0 if choice("aspect", aspect, ("equal", "auto")) == "equal" else None
        else:
            self._aspect = nonnegative("aspect", aspect)
        self.set(adjustable=adjustable, anchor=anchor)

    def get_aspect(self) -> float | str:
        return "auto" if self._aspect is None else self._aspect

    def set_adjustable(self, adjustable: str) -> None:
        self._stretches = choice("adjustable", adjustable, ("box", "datalim")) == "datalim"

    def set_facecolor(self, color: Any) -> None:
        self.patch.set_facecolor(color)

    def get_facecolor(self) -> RGBA:
        return self.patch.get_facecolor()

    def set_frame_on(self, b: bool) -> None:
        self._frame_on = bool(b)

    set_frameon = set_frame_on

    def set_axis_off(self) -> None:
        self.axison = False

    def set_axis_on(self) -> None:
        self.axison = True

    def set_axisbelow(self, b: bool | str) -> None:
        self._grid_zorder = _GRID_ZORDERS[choice("axisbelow", b, _GRID_ZORDERS)]

    def _title(self, loc: str) -> Text:
        if choice("loc", loc, _TITLE_PLACES) not in self._titles:
            color = None if rcParams["axes.titlecolor"] == "auto" else rcParams["axes.titlecolor"]
            font = {"fontsize": rcParams["axes.titlesize"], "fontweight": rcParams["axes.titleweight"]}
            self._titles[loc] = Text(_TITLE_PLACES[loc], 1.0, color=color, ha=loc, **font)
        return self._titles[loc]

    @property
    def title(self) -> Text:
        return self._title("center")

    def set_title(
        self, label: object, fontdict: Any = None, loc: str | None = None, pad: float | None = None, **style: Any
    ) -> Text:
        self._title_pad = self._title_pad if pad is None else finite("pad", pad)
        return self._title(loc or rcParams["axes.titlelocation"])._restyled(label, fontdict, style)

    def get_title(self, loc: str = "center") -> str:
        return self._title(loc).get_text()

    def set_prop_cycle(self, *args: Any, **columns: Any) -> None:
        """Set what new plots take their colours, and other properties, from. None gives the default."""
        cycle = rcParams["axes.prop_cycle"] if args == (None,) else cycler(*args, **columns)
        self._cycle = cycle._rows or [{}]
        # Lines take their turn apart from filled shapes.
        self._turns = {"lines": 0, "fills": 0}

    def _next_color(self, cycle: str) -> Any:
        self._turns[cycle] += 1
        return spelled_out(self._cycle[(self._turns[cycle] - 1) % len(self._cycle)]).get("color", "k")

    def _line(self, x: Any, y: Any, properties: dict[str, Any]) -> Line2D:
        """A line that takes what it lacks from the cycle."""
        given, turn = spelled_out(properties), spelled_out(self._cycle[self._turns["lines"] % len(self._cycle)])
        line = Line2D(x, y, **{**turn, **given})
        self._turns["lines"] += not turn.keys() <= given.keys()
        return line

    def add_artist[P: Plotted](self, a: P) -> P:
        if a._transform.owner not in (None, self):
            raise NotImplementedError("the transform of another axes is not supported by gradbook")
        a.axes = self
        self._artists.append(a)
        self._unfitted.add(a)
        return a

    add_collection = add_image = add_line = add_patch = add_artist

    def _plotted[P: Plotted](self, artist: P) -> P:
        """Add an artist, and let the limits follow."""
        self.add_artist(artist)
        self.autoscale_view()
        return artist

    def autoscale_view(self) -> None:
        """Fit the limits that are not fixed to all artists, with those that were added by hand."""
        self._unfitted.clear()
        for axis in self._axis:
            axis._ruler.held = None

    def relim(self) -> None:
        """Never needed: limits that are not fixed are fitted to the current data whenever they are used."""

    def _of_kind(self, kind: type) -> list[Any]:
        if kind in (Patch, Plotted):
            for bars in self._of_kind(Bars):
                bars._split()
        return [
            artist
            for artist in self._artists
            if isinstance(artist, kind) and (kind is Bars) == isinstance(artist, Bars)
        ]

    lines = property(lambda self: self._of_kind(Line2D))
    patches = property(lambda self: self._of_kind(Patch))
    collections = property(lambda self: self._of_kind(Collection))
    images = property(lambda self: self._of_kind(AxesImage))
    texts = property(lambda self: self._of_kind(Text))

    def get_lines(self) -> list[Line2D]:
        return self.lines

    def get_images(self) -> list[AxesImage]:
        return self.images

    def get_children(self) -> list[Any]:
        return [*self._of_kind(Plotted), *self.spines.values(), *self._axis, self.title, self.patch]

    def has_data(self) -> bool:
        return any(not isinstance(artist, Text) for artist in self._artists)

    def _keyed(self) -> list[Any]:
        """All that can have a key in a legend."""
        return [
            each for each in self._artists if isinstance(each, (Line2D, Patch, Collection)) and each._is_keyed
        ] + self.containers

    def get_legend_handles_labels(self) -> tuple[list[Any], list[str]]:
        return labelled(self._keyed())

    def legend(self, *args: Any, handles: Any = None, labels: Any = None, **options: Any) -> Legend:
        """Add a legend: of the labelled artists, of `labels` for all artists, or of `handles, labels`."""
        self.legend_ = Legend(self, *chosen_entries(self._keyed(), args, handles, labels), **options)
        return self.legend_

    def get_legend(self) -> Legend | None:
        return self.legend_

    def _axis_scenes(self, measured: Any) -> list[Scene]:
        framed = self.axison and self._frame_on
        sides = [[self.spines[side]._scene(framed) for side in pair] for pair in (("bottom", "top"), ("left", "right"))]
        return [
            {**axis._scene(measured and measured[axis._way]), "spines": sides[axis._way % 2]} for axis in self._axis
        ]

    def _scene(self, place: Scene, measured: Any, filled: bool) -> Scene:
        """Without `filled`, only what the layout depends on."""
        layers = layers_of(self._artists) if filled else []
        legends = [each for each in self._artists if isinstance(each, Legend) and each is not self.legend_] + [
            self.legend_
        ]
        has_face = self.axison and self._frame_on and self.patch._visible
        return {
            "place": {**place, "aspect": self._aspect, "stretches": self._stretches, "box_aspect": self._box_aspect},
            "axis": self._axis_scenes(measured),
            "titles": [
                (shown, (title._x, title._y), self._title_pad)
                for title in self._titles.values()
                if (shown := title._shown())
            ],
            "face": self.patch.get_facecolor() if has_face else CLEAR,
            "layers": [layer for _, layer in layers],
            "under": [sum(zorder < level for zorder, _ in layers) for level in (self._grid_zorder, _SPINE_ZORDER)],
            "legends": [legend._scene() for legend in legends if legend and legend._visible and legend.texts],
        }
