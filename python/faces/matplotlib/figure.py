"""A figure: its size, its spacing, its own text, and describing it all as a scene."""

from __future__ import annotations

from typing import Any

import _gradbook_figures
from _gradbook_unsupported import choice, missing_from, reject
from matplotlib_inline import backend_inline

from . import _saving
from ._data import Scene, finite, floats, nonnegative, plain
from ._paint import CLEAR, RGBA
from ._rc import rcParams, setting
from ._saving import POINTS_PER_INCH
from ._subplots import Subplots
from .artist import Plotted, spelled_out
from .axes import Axes
from .axes._frame import layers_of
from .gridspec import SPACING
from .legend import Legend, chosen_entries
from .patches import Patch
from .text import Text
from .transforms import FIGURE

__getattr__ = missing_from(__name__)

# A tenth of an inch.
_INLINE_BORDER = 7.2
_CAPTIONS: dict[str, dict[str, Any]] = {
    "top": {"x": 0.5, "y": 0.98, "va": "top"},
    "bottom": {"x": 0.5, "y": 0.01, "va": "bottom"},
    "left": {"x": 0.02, "y": 0.5, "ha": "left", "va": "center", "rotation": 90},
}


class Figure(Subplots):
    # The key under which pyplot holds it.
    number: int | str
    transFigure = FIGURE

    def __init__(
        self,
        figsize: Any = None,
        dpi: float | None = None,
        *,
        facecolor: Any = None,
        edgecolor: Any = None,
        frameon: bool = True,
        layout: str | None = None,
        tight_layout: Any = None,
        constrained_layout: bool | None = None,
        **others: Any,
    ) -> None:
        reject("figure", others)
        self.set_size_inches(setting(figsize, "figure.figsize"))
        self.set_dpi(setting(dpi, "figure.dpi"))
        self.patch = Patch(facecolor=setting(facecolor, "figure.facecolor"), edgecolor=edgecolor, visible=frameon)
        self.canvas = _saving.Canvas(self)
        self._fractions = {name: rcParams[f"figure.subplot.{name}"] for name in SPACING}
        self._tight: Scene | None = None
        self.clear()
        self.set_layout_engine(
            "constrained" if setting(constrained_layout, "figure.constrained_layout.use") else layout
        )
        if tight_layout := setting(tight_layout, "figure.autolayout"):
            self.set_tight_layout(tight_layout)

    def __repr__(self) -> str:
        width, height = (side * self.dpi for side in self._inches)
        return f"<Figure size {width:g}x{height:g} with {len(self.axes)} Axes>"

    def _inline(self, format: str) -> bytes | None:
        if format not in backend_inline.selected or not (self.axes or self._captions or self._artists):
            return None
        return _saving.encoded({**self._scene(), "crop": _INLINE_BORDER}, format)

    def _repr_svg_(self) -> str | None:
        return data.decode() if (data := self._inline("svg")) else None

    def _repr_png_(self) -> bytes | None:
        return self._inline("png")

    def _repr_jpeg_(self) -> bytes | None:
        return self._inline("jpeg")

    def clear(self) -> None:
        self.axes, self._current = [], None
        self._captions: dict[str, Text] = {}
        self._artists: list[Plotted] = []

    clf = clear

    @property
    def figure(self) -> Figure:
        return self

    def set_size_inches(self, w: Any, h: float | None = None, forward: bool = True) -> None:
        """`forward` would resize a window, and there is none."""
        width, height = (finite("figsize", side) for side in (plain(w) if h is None else (w, h)))
        if width <= 0 or height <= 0:
            raise ValueError(f"figsize must be positive, not {(width, height)}")
        self._inches = (width, height)

    def get_size_inches(self) -> Any:
        return floats(self._inches)

    def set_figwidth(self, val: float) -> None:
        self.set_size_inches(val, self._inches[1])

    def set_figheight(self, val: float) -> None:
        self.set_size_inches(self._inches[0], val)

    def get_figwidth(self) -> float:
        return self._inches[0]

    def get_figheight(self) -> float:
        return self._inches[1]

    def set_dpi(self, val: float) -> None:
        self.dpi = nonnegative("dpi", val)

    def get_dpi(self) -> float:
        return self.dpi

    def set_facecolor(self, color: Any) -> None:
        self.patch.set_facecolor(color)

    def get_facecolor(self) -> RGBA:
        return self.patch.get_facecolor()

    def _caption(self, side: str, text: object, style: dict[str, Any]) -> Text:
        font = {"fontsize": rcParams["figure.titlesize" if side == "top" else "figure.labelsize"]}
        font["fontweight"] = rcParams["figure.titleweight"] if side == "top" else None
        given = spelled_out({**style.pop("fontdict", {}), **style})
        self._captions[side] = Text(text=text, **{**spelled_out(_CAPTIONS[side] | font), **given})
        return self._captions[side]

    def suptitle(self, t: object, **style: Any) -> Text:
        return self._caption("top", t, style)

    def supxlabel(self, t: object, **style: Any) -> Text:
        return self._caption("bottom", t, style)

    def supylabel(self, t: object, **style: Any) -> Text:
        return self._caption("left", t, style)

    def get_suptitle(self) -> str:
        return self._captions["top"].get_text() if "top" in self._captions else ""

    def add_artist[P: Plotted](self, artist: P) -> P:
        """Add an artist whose coordinates are fractions of the figure."""
        if artist._transform.owner is not None:
            raise NotImplementedError("an axes's transform on a figure's artist is not supported by gradbook")
        artist.axes, artist._transform = self, FIGURE
        self._artists.append(artist)
        return artist

    def text(self, x: float, y: float, s: object, fontdict: Any = None, **style: Any) -> Text:
        return self.add_artist(Text(float(x), float(y), s, **{**(fontdict or {}), **style}))

    def legend(self, *args: Any, handles: Any = None, labels: Any = None, loc: Any = None, **options: Any) -> Legend:
        """Add one legend for the artists of all axes."""
        entries = chosen_entries([each for axes in self.axes for each in axes._keyed()], args, handles, labels)
        return self.add_artist(Legend(self, *entries, loc="upper right" if loc in (None, "best") else loc, **options))

    @property
    def legends(self) -> list[Legend]:
        return [artist for artist in self._artists if isinstance(artist, Legend)]

    def tight_layout(
        self, *, pad: float = 1.08, h_pad: float | None = None, w_pad: float | None = None, rect: Any = None
    ) -> None:
        """Leave only `pad` times the font size around and between the axes' labels, inside `rect`."""
        around, *gaps = (
            nonnegative("pad", pad if each is None else each) * rcParams["font.size"] for each in (pad, w_pad, h_pad)
        )
        left, bottom, right, top = (finite("rect", edge) for edge in ((0, 0, 1, 1) if rect is None else rect))
        self._tight = {"pad": around, "gaps": gaps, "bounds": (left, bottom, right - left, top - bottom)}

    def set_tight_layout(self, tight: Any) -> None:
        self._tight = None
        if tight:
            self.tight_layout(**(tight if isinstance(tight, dict) else {}))

    def set_layout_engine(self, layout: str | None = None) -> None:
        choice("layout", layout, (None, "none", "tight", "constrained", "compressed"))
        self.set_tight_layout(layout not in (None, "none") and {"pad": 1.08 if layout == "tight" else 0.4})

    def subplots_adjust(self, *edges: float | None, **fractions: float | None) -> None:
        """Set left, bottom, right, top, wspace or hspace. Unless they are nil, they widen where labels need it."""
        fractions |= zip(("left", "bottom", "right", "top", "wspace", "hspace"), edges, strict=False)
        reject("subplots_adjust", {name: None for name in fractions if name not in SPACING})
        merged = self._fractions | {name: finite(name, value) for name, value in fractions.items() if value is not None}
        if merged["left"] >= merged["right"] or merged["bottom"] >= merged["top"]:
            raise ValueError("subplots_adjust: left must be below right, and bottom below top")
        self._fractions, self._tight = merged, None

    def autofmt_xdate(self, bottom: float = 0.2, rotation: float = 30, ha: str = "right") -> None:
        """Slant the labels of x, and leave room for them."""
        for axes in self.axes:
            axes.xaxis._styles[0].style_labels({"rotation": rotation, "ha": ha})
        self._fractions["bottom"] = bottom

    def savefig(self, fname: Any, **options: Any) -> None:
        """Write PNG, SVG, PDF or JPEG to a path or an open file. The options are those of `_saving.save`."""
        _saving.save(self._scene(), fname, **options)

    def show(self) -> None:
        """Never needed: a notebook shows open figures at the end of the cell."""

    def _drawn_axes(self) -> list[Axes]:
        """From back to front, with each inset after the axes that holds it."""

        def with_children(axes: Axes) -> list[Axes]:
            return [axes, *(each for child in axes.child_axes for each in with_children(child))]

        return [each for axes in sorted(self.axes, key=lambda axes: axes._zorder) for each in with_children(axes)]

    def _measure(self) -> dict[Axes, Any]:
        """Where each axes ends up, with the limits and the ticks of each axis."""
        return dict(zip(self._drawn_axes(), _gradbook_figures.measure(self._scene(filled=False)), strict=False))

    def _scene(self, filled: bool = True) -> Scene:
        """Without `filled`, only what the layout depends on."""
        drawn = self._drawn_axes()
        for axes in drawn:
            if axes._refresh:
                axes._refresh()
        every_axis = [axis for axes in drawn for axis in axes._axis]
        rulers, measured = {axis._ruler for axis in every_axis}, [None] * len(drawn)
        try:
            for ruler in rulers:
                ruler.drawn = ruler.limits()
            if any(axis._needs_measuring() for axis in every_axis):
                placed = _gradbook_figures.measure(self._described(drawn, measured, False))
                return self._described(drawn, [found for _, found in placed], filled)
            return self._described(drawn, measured, filled)
        finally:
            for ruler in rulers:
                ruler.drawn = None

    def _described(self, drawn: list[Axes], measured: list[Any], filled: bool) -> Scene:
        numbers = {axes: number for number, axes in enumerate(drawn)}
        scenes = []
        for axes, found in zip(drawn, measured, strict=False):
            place = axes._place.scene(self._fractions, numbers)
            is_shown = axes._visible and self._visible
            scenes.append(axes._scene(place, found, filled) if is_shown or not filled else {"place": place})
        if self._artists:
            layers = [layer for _, layer in layers_of(self._artists)]
            scenes.append(
                {"layers": layers, "legends": [legend._scene() for legend in self.legends if legend._visible]}
            )
        captions = [
            {"text": shown, "at": text.get_position(), "side": side}
            for side, text in self._captions.items()
            if (shown := text._shown())
        ]
        return {
            "size": [side * POINTS_PER_INCH for side in self._inches],
            "dpi": self.dpi,
            "face": self.get_facecolor() if self.patch._visible else CLEAR,
            "captions": captions,
            "spacing": {"tight": self._tight} if self._tight else {"fractions": self._fractions},
            "axes": scenes,
        }
