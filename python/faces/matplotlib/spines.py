"""The sides of an axes's box."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import choice, missing_from

from ._data import Scene, finite
from ._paint import checked_color, opacity, to_rgba
from ._rc import rcParams
from ._style import line_style, stroke
from .artist import Artist, length, optional

__getattr__ = missing_from(__name__)


def _position(position: Any) -> tuple[str, float]:
    named = {"center": ("axes", 0.5), "zero": ("data", 0.0)}
    kind, amount = named[choice("position", position, named)] if isinstance(position, str) else position
    return choice("position", kind, ("outward", "axes", "data")), finite("position", amount)


class Spine(
    Artist,
    alpha=optional(opacity),
    edgecolor=checked_color,
    linestyle=line_style,
    linewidth=length("linewidth"),
    position=_position,
):
    _alpha = None
    _linestyle = "-"
    _position = ("outward", 0.0)

    def __init__(self, side: str) -> None:
        self._visible = rcParams[f"axes.spines.{side}"]
        self._edgecolor, self._linewidth = rcParams["axes.edgecolor"], rcParams["axes.linewidth"]

    def set_color(self, color: Any) -> None:
        self.set_edgecolor(color)

    def _scene(self, framed: bool) -> Scene:
        line = stroke(to_rgba(self._edgecolor, self._alpha), self._linewidth, self._linestyle, "projecting")
        return {"stroke": line if framed and self._visible else None, "position": dict([self._position])}


class SpinesProxy:
    """Several spines, whose setters act on each."""

    def __init__(self, spines: list[Spine]) -> None:
        self._spines = spines

    def __getattr__(self, name: str) -> Any:
        methods = [getattr(spine, name) for spine in self._spines]

        def call_each(*args: Any, **keywords: Any) -> None:
            for method in methods:
                method(*args, **keywords)

        return call_each


class Spines(dict[str, Spine]):
    """By side: as a key, in a list of keys, or as an attribute. `[:]` gives all four."""

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return super().__getitem__(key)
        return SpinesProxy([self[side] for side in (self if isinstance(key, slice) else key)])

    def __getattr__(self, name: str) -> Spine:
        if name not in self:
            raise AttributeError(f"there is no spine {name!r}")
        return self[name]
