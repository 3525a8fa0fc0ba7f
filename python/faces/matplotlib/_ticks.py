"""How the major or the minor ticks of an axis look."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import choice, reject

from ._data import Scene, finite, nonnegative
from ._paint import to_rgba
from ._rc import rcParams
from ._style import line_style, stroke
from .artist import spelled_out
from .text import Text

SIDES = {"x": ("bottom", "top"), "y": ("left", "right"), "z": ("near", "far")}
# The shares of a tick's length that lie inside and outside.
_DIRECTIONS = {"out": (0, 1), "in": (1, 0), "inout": (0.5, 0.5)}
_OF_LABELS = {
    "labelsize": "fontsize",
    "labelcolor": "color",
    "labelrotation": "rotation",
    "rotation": "rotation",
    "labelfontfamily": "fontfamily",
}


class TickStyle:
    def __init__(self, name: str, kind: str) -> None:
        self._sides = SIDES[name]
        group, (near, far) = ("ytick", SIDES["y"]) if name == "y" else ("xtick", SIDES["x"])
        self.marked = [rcParams[f"{group}.{near}"], rcParams[f"{group}.{far}"]]
        self.labelled = [rcParams[f"{group}.label{near}"], rcParams[f"{group}.label{far}"]]
        self._length, self._width = rcParams[f"{group}.{kind}.size"], rcParams[f"{group}.{kind}.width"]
        self._pad, self._direction = rcParams[f"{group}.{kind}.pad"], rcParams[f"{group}.direction"]
        self._color, ink = rcParams[f"{group}.color"], rcParams[f"{group}.labelcolor"]
        # The first serves for labels that have no style of their own.
        self.texts = [Text(fontsize=rcParams[f"{group}.labelsize"], color=self._color if ink == "inherit" else ink)]
        self.gridded = False
        self._grid: dict[str, Any] = {
            name: rcParams[f"grid.{name}"] for name in ("color", "alpha", "linestyle", "linewidth")
        }

    def update(self, params: dict[str, Any]) -> None:
        """Take the keywords of `tick_params`."""
        given = {name: value for name, value in params.items() if value is not None}
        if "colors" in given:
            given["color"] = given["labelcolor"] = given.pop("colors")
        self.style_labels({own: given.pop(name) for name, own in _OF_LABELS.items() if name in given})
        self.style_grid({name[5:]: given.pop(name) for name in list(given) if name.startswith("grid_")})
        for side in (*SIDES["x"], *SIDES["y"]):
            for flags, name in ((self.marked, side), (self.labelled, f"label{side}")):
                # The other axis's sides are passed to both.
                if (flag := given.pop(name, None)) is not None and side in self._sides:
                    flags[self._sides.index(side)] = bool(flag) and flag != "off"
        self._length = nonnegative("length", given.pop("length", given.pop("size", self._length)))
        self._width, self._pad = (
            nonnegative("width", given.pop("width", self._width)),
            finite("pad", given.pop("pad", self._pad)),
        )
        self._direction = choice("direction", given.pop("direction", self._direction), _DIRECTIONS)
        self._color = to_rgba(given.pop("color", self._color))
        reject("tick_params", given)

    def style_labels(self, style: dict[str, Any]) -> None:
        for text in self.texts if style else ():
            text.update(style)

    def style_grid(self, style: dict[str, Any]) -> None:
        given = spelled_out(style)
        if "dashes" in given:
            given["linestyle"] = (0, given.pop("dashes"))
        reject("grid", {name: None for name in given if name not in self._grid})
        if given:
            _grid_stroke(self._grid | given)
            self._grid |= given

    def labels(self, ticks: list[tuple[float, str]], way: int) -> list[Text]:
        """A text for each tick, which can be styled by itself."""
        self.texts += [self.texts[0]._copy() for _ in range(len(ticks) - len(self.texts))]
        for text, (value, label) in zip(self.texts, ticks, strict=False):
            text.set(text=label, position=(0, value) if way == 1 else (value, 0))
        return self.texts[: len(ticks)]

    def scene(self, has_labels: bool) -> Scene:
        inside, outside = _DIRECTIONS[self._direction]
        shown = has_labels and any(text._visible for text in self.texts)
        return {
            "marked": self.marked,
            "labelled": self.labelled,
            "stroke": {"color": to_rgba(self._color), "width": self._width},
            "reach": (inside * self._length, outside * self._length),
            "pad": self._pad,
            "texts": [text._styled() for text in self.texts] if shown else (),
            "grid": _grid_stroke(self._grid) if self.gridded else None,
        }


def _grid_stroke(look: dict[str, Any]) -> Scene:
    return stroke(
        to_rgba(look["color"], look["alpha"]),
        nonnegative("linewidth", look["linewidth"]),
        line_style(look["linestyle"]),
    )
