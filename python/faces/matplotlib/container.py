"""Groups of artists that one call draws, and that have one key in a legend."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from _gradbook_unsupported import missing, missing_from

from ._data import Scene, woven
from .artist import Plotted, flattened
from .collections import PolyCollection
from .patches import Rectangle

__getattr__ = missing_from(__name__)


class Container:
    """It unpacks and indexes as the tuple of its parts."""

    def __init__(self, parts: tuple[Any, ...], label: object = None) -> None:
        self._given = parts
        self.set_label(label)

    def _parts(self) -> Any:
        return self._given

    def __iter__(self) -> Iterator[Any]:
        return iter(self._parts())

    def __len__(self) -> int:
        return len(self._parts())

    def __getitem__(self, index: Any) -> Any:
        return self._parts()[index]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object of {len(self)} artists>"

    def set_label(self, label: object) -> None:
        self._label = "" if label is None else str(label)

    def get_label(self) -> str:
        return self._label

    def get_children(self) -> list[Plotted]:
        return [artist for artist in flattened(self._parts()) if artist is not None]

    def remove(self) -> None:
        for artist in self.get_children():
            if self in artist.axes.containers:
                artist.axes.containers.remove(self)
            artist.remove()


class Bars(PolyCollection):
    """Bars, which stay one artist until someone asks for them one by one."""

    _sharp = True

    def __init__(self, bounds: list[Any], **properties: Any) -> None:
        super().__init__(**properties)
        self._bounds = left, bottom, width, height = bounds
        right, top = left + width, bottom + height
        self._set_even(4, woven(left, right, right, left), woven(bottom, bottom, top, top))
        self._rectangles: list[Rectangle] | None = None

    def _split(self) -> list[Rectangle]:
        """Put a rectangle for each bar in its place."""
        if self._rectangles is None:
            looks = [rows.tolist() or [None] for rows in (self._faces, self._edges, self._linewidth)]
            self._rectangles = []
            for number, (x, y, width, height) in enumerate(zip(*(side.tolist() for side in self._bounds), strict=True)):
                face, edge, line = (values[number % len(values)] for values in looks)
                bar = Rectangle((x, y), width, height, fc=face or "none", ec=edge, lw=line)
                bar._label = "_nolegend_" if number else self._label
                for shared in (
                    "axes",
                    "_alpha",
                    "_zorder",
                    "_hatch",
                    "_linestyle",
                    "_clip_on",
                    "_transform",
                    "_visible",
                ):
                    setattr(bar, shared, getattr(self, shared))
                bar._walls = tuple(
                    [base] if len(walls) else () for base, walls in zip((x, y, 0), self._walls, strict=True)
                )
                self._rectangles.append(bar)
            if self in (artists := self.axes._artists):
                artists[artists.index(self) : artists.index(self) + 1] = self._rectangles
        return self._rectangles


class BarContainer(Container):
    def __init__(self, bars: Bars, datavalues: Any, orientation: str, errorbar: Any, label: object) -> None:
        super().__init__((), label)
        self._bars, self.datavalues, self.orientation, self.errorbar = bars, datavalues, orientation, errorbar

    def _parts(self) -> list[Rectangle]:
        return self._bars._split()

    patches = property(_parts)

    def __len__(self) -> int:
        return len(self.datavalues)

    def _drawn(self) -> list[Plotted]:
        return [*self._bars._rectangles] if self._bars._rectangles else [self._bars]

    def set(self, **properties: Any) -> None:
        """Set properties of all the bars."""
        self.set_label(properties.pop("label", self._label))
        for artist in self._drawn():
            artist.update(properties)

    def __getattr__(self, name: str) -> Any:
        if not (name.startswith("set_") and hasattr(Bars, name)):
            raise missing(type(self).__name__, name)
        return lambda value: self.set(**{name[4:]: value})

    def _legend_keys(self) -> list[Scene] | None:
        return self._drawn()[0]._legend_keys()


class ErrorbarContainer(Container):
    """The line through the data (or None), the caps, and the bars."""

    has_xerr = has_yerr = False

    @property
    def lines(self) -> tuple[Any, ...]:
        return self._given

    def _legend_keys(self) -> list[Scene]:
        line, _, bars = self._given
        kinds = ["line"] * self.has_xerr + ["upright"] * self.has_yerr
        keys = [{kind: bar._first_paint()["edge"]} for kind, bar in zip(kinds, bars, strict=True)]
        return keys + (line._legend_keys() if line else [])


class StemContainer(Container):
    def __init__(self, parts: tuple[Any, ...], label: object) -> None:
        super().__init__(parts, label)
        self.markerline, self.stemlines, self.baseline = parts

    def _legend_keys(self) -> list[Scene]:
        return [{"upright": self.stemlines._first_paint()["edge"]}, *self.markerline._legend_keys()]
