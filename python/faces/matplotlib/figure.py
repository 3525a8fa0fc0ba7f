"""A figure: its axes, its size, and turning it into SVG."""

from __future__ import annotations

import io
import json
from operator import index
from typing import Any

import _gradbook_figures
from _gradbook_unsupported import choice, missing_from, reject

from ._data import finite, nonnegative, plain
from ._frame import Cell, Limits
from ._grid import AxesGrid
from ._rc import rcParams
from ._style import CLEAR, Scene, font_size, to_hex
from .artist import Artist
from .axes import Axes
from .axis import Ruler
from .text import Text

__getattr__ = missing_from(__name__)

_POINTS_PER_INCH = 72
_FRACTIONS = {"left": 0.125, "bottom": 0.11, "right": 0.9, "top": 0.88, "wspace": 0.2, "hspace": 0.2}


class Figure(Artist):
    # The key under which pyplot holds it.
    number: int | str

    def __init__(
        self,
        figsize: Any = None,
        dpi: float | None = None,
        *,
        facecolor: Any = None,
        layout: str | None = None,
        tight_layout: bool | None = None,
        constrained_layout: bool | None = None,
        **others: Any,
    ) -> None:
        reject("figure", others)
        self.set_size_inches(rcParams["figure.figsize"] if figsize is None else figsize)
        self.dpi = nonnegative("dpi", rcParams["figure.dpi"] if dpi is None else dpi)
        self.set_facecolor(rcParams["figure.facecolor"] if facecolor is None else facecolor)
        self._spacing: Scene = {"fractions": _FRACTIONS}
        self.clear()
        if choice("layout", layout, (None, "tight", "constrained")) or tight_layout or constrained_layout:
            self.tight_layout()

    def __repr__(self) -> str:
        width, height = (side * self.dpi for side in self._inches)
        return f"<Figure size {width:g}x{height:g} with {len(self.axes)} Axes>"

    def _repr_svg_(self) -> str | None:
        return self._svg(crop=True) if self.axes or self._title.get_text() else None

    def clear(self) -> None:
        self.axes: list[Axes] = []
        self._current: Axes | None = None
        self._title = Text(size=rcParams["figure.titlesize"])

    clf = clear

    def set_size_inches(self, w: Any, h: float | None = None) -> None:
        width, height = (finite("figsize", side) for side in (plain(w) if h is None else (w, h)))
        if width <= 0 or height <= 0:
            raise ValueError(f"figsize must be positive, not {(width, height)}")
        self._inches = (width, height)

    def get_size_inches(self) -> tuple[float, float]:
        return self._inches

    def set_facecolor(self, color: Any) -> None:
        self._face = to_hex(color)

    def suptitle(self, t: object, **style: Any) -> Text:
        return self._title._restyled(t, None, style)

    def get_axes(self) -> list[Axes]:
        return list(self.axes)

    def gca(self) -> Axes:
        return self._current or self.add_subplot()

    def sca(self, axes: Axes) -> None:
        if axes not in self.axes:
            raise ValueError("the axes is not in this figure")
        self._current = axes

    def delaxes(self, axes: Axes) -> None:
        self.axes.remove(axes)
        if self._current is axes:
            self._current = self.axes[-1] if self.axes else None

    def _add(self, axes: Axes) -> Axes:
        self.axes.append(axes)
        self._current = axes
        return axes

    def add_subplot(
        self, *args: Any, sharex: Axes | None = None, sharey: Axes | None = None, **properties: Any
    ) -> Axes:
        """Add an axes at `nrows, ncols, index`, or at those as three digits. The index may be `(first, last)`."""
        if any(other is not None and other not in self.axes for other in (sharex, sharey)):
            raise NotImplementedError("sharing an axis with another figure is not supported by gradbook")
        axes = Axes(self, subplot_cell(args), sharex, sharey)
        axes.set(**properties)
        return self._add(axes)

    def subplots(
        self,
        nrows: int = 1,
        ncols: int = 1,
        *,
        sharex: bool | str = False,
        sharey: bool | str = False,
        squeeze: bool = True,
        subplot_kw: dict[str, Any] | None = None,
        **others: Any,
    ) -> Any:
        """Add a grid of axes. Only its outer axes label the ticks that they share."""
        reject("subplots", others)
        subplot_cell((nrows, ncols, 1))
        modes = [_sharing("sharex", sharex), _sharing("sharey", sharey)]
        grid: list[Axes] = []
        for number in range(nrows * ncols):
            row, column = divmod(number, ncols)
            leaders = {"none": number, "all": 0, "row": row * ncols, "col": column}
            x, y = (grid[leaders[mode]] if leaders[mode] < number else None for mode in modes)
            axes = self.add_subplot(nrows, ncols, number + 1, sharex=x, sharey=y, **(subplot_kw or {}))
            axes.xaxis._labelled &= modes[0] in ("none", "row") or row == nrows - 1
            axes.yaxis._labelled &= modes[1] in ("none", "col") or column == 0
            grid.append(axes)
        shape = tuple(side for side in (nrows, ncols) if side > 1 or not squeeze)
        return AxesGrid(grid, shape) if shape else grid[0]

    def tight_layout(self, *, pad: float = 1.08, **others: Any) -> None:
        """Leave only `pad` times the font size around and between the axes' labels."""
        reject("tight_layout", others)
        self._spacing = {"tight": nonnegative("pad", pad) * font_size("medium")}

    def subplots_adjust(self, **fractions: float | None) -> None:
        """Set left, right, bottom, top, wspace or hspace. They widen again where labels need the room."""
        reject("subplots_adjust", {name: None for name in fractions if name not in _FRACTIONS})
        given = {name: nonnegative(name, value) for name, value in fractions.items() if value is not None}
        merged = {**self._spacing.get("fractions", _FRACTIONS), **given}
        if merged["left"] >= merged["right"] or merged["bottom"] >= merged["top"]:
            raise ValueError("subplots_adjust: left must be below right, and bottom below top")
        self._spacing = {"fractions": merged}

    def savefig(
        self,
        fname: Any,
        *,
        format: str | None = None,
        bbox_inches: str | None = None,
        transparent: bool = False,
        dpi: float | str | None = None,
        **others: Any,
    ) -> None:
        """Write SVG to a path or an open file. `dpi` is only a hint, which a vector format does not need."""
        reject("savefig", others)
        is_file = hasattr(fname, "write")
        if format is None:
            name = str(getattr(fname, "name", fname))
            format = name.rpartition(".")[2] if "." in name else "png"
        if format.lower() != "svg":
            raise NotImplementedError(f"savefig: {format!r} is not supported by gradbook yet; save as .svg")
        svg = self._svg(crop=choice("bbox_inches", bbox_inches, (None, "tight")) == "tight", transparent=transparent)
        if is_file:
            fname.write(svg if isinstance(fname, io.TextIOBase) else svg.encode())
        else:
            with open(fname, "wb") as file:
                file.write(svg.encode())

    def _svg(self, crop: bool, transparent: bool = False) -> str:
        scene = self._scene([axes for axes in self.axes if axes._visible and self._visible], {}, crop)
        if transparent:
            for part in (scene, *scene["axes"]):
                part["face"] = CLEAR
        return _gradbook_figures.render_svg(json.dumps(scene))

    def _limits(self, *rulers: Ruler) -> list[Limits]:
        users = [axes for axes in self.axes if axes.xaxis._ruler in rulers or axes.yaxis._ruler in rulers]
        scene = self._scene(users, {ruler: number for number, ruler in enumerate(rulers)}, crop=False)
        return _gradbook_figures.view_limits(json.dumps(scene))[: len(rulers)]

    def _scene(self, shown: list[Axes], rulers: dict[Ruler, int], crop: bool) -> Scene:
        """Describe the given axes, numbering their rulers after those already in `rulers`."""
        return {
            "size": [side * _POINTS_PER_INCH for side in self._inches],
            "face": self._face,
            "title": self._title._shown(),
            "spacing": self._spacing,
            "crop": crop,
            "axes": [axes._scene(rulers) for axes in shown],
            "rulers": [ruler.scene() for ruler in rulers],
        }


def _sharing(name: str, mode: bool | str) -> str:
    return choice(name, mode, ("none", "all", "row", "col")) if isinstance(mode, str) else "all" if mode else "none"


def subplot_cell(args: tuple[Any, ...]) -> Cell:
    """The cell that the positional arguments of `subplot` name."""
    if len(args) == 1:
        args = tuple(map(int, str(index(args[0]))))
    if len(args) not in (0, 3):
        raise TypeError("a subplot is named by nrows, ncols and index, or by three digits")
    nrows, ncols, number = args or (1, 1, 1)
    nrows, ncols = index(nrows), index(ncols)
    first, last = map(index, number if isinstance(number, tuple) else (number, number))
    if nrows < 1 or ncols < 1 or not 1 <= first <= last <= nrows * ncols:
        raise ValueError(f"a grid of {nrows} by {ncols} has no subplot {number}")
    left, right = sorted(((first - 1) % ncols, (last - 1) % ncols))
    return Cell(nrows, ncols, range((first - 1) // ncols, (last - 1) // ncols + 1), range(left, right + 1))
