"""Dashes, fonts and format strings, in the form that a scene holds them."""

from typing import Any

from _gradbook_unsupported import choice

from ._data import Scene, finite, nonnegative, plain
from ._paint import RGBA, is_color_like
from ._rc import rcParams
from .markers import SHAPES

# In widths of the line. None draws no line.
_DASHES: dict[str, list[float] | None] = {
    "-": [],
    "--": [3.7, 1.6],
    "-.": [6.4, 1.6, 1, 1.6],
    ":": [1, 1.65],
    "None": None,
}
_DASH_NAMES = {
    **{"solid": "-", "dashed": "--", "dashdot": "-.", "dotted": ":"},
    **dict.fromkeys(("", " ", "none"), "None"),
}
_FONT_STEPS = {
    **{"xx-small": -3, "x-small": -2, "small": -1, "smaller": -1, "medium": 0},
    **{"large": 1, "larger": 1, "x-large": 2, "xx-large": 3},
}
_SHORTEST_PATTERN = 0.1


def line_style(style: Any) -> Any:
    """A style's short name, or its `(offset, lengths)`."""
    if isinstance(style, str):
        return choice("linestyle", _DASH_NAMES.get(style, style), _DASHES)
    offset, pattern = style
    lengths = [nonnegative("a dash", length) for length in plain(pattern) or ()]
    if len(lengths) % 2 or (lengths and sum(lengths) < _SHORTEST_PATTERN):
        raise ValueError(f"dashes need pairs of lengths that add up to {_SHORTEST_PATTERN} or more, not {lengths}")
    return (finite("the offset of dashes", offset or 0), tuple(lengths))


def stroke(color: RGBA, width: float, style: Any = "-", cap: str = "butt", sharp: bool = False) -> Scene:
    """`style` comes from `line_style`, and `cap` is for a solid line."""
    phase, dashes = (0, _DASHES[style]) if isinstance(style, str) else style
    if dashes:
        return {"color": color, "width": width, "dashes": dashes, "phase": phase, "sharp": sharp}
    return {"color": color, "width": 0 if dashes is None else width, "cap": cap, "sharp": sharp}


def cap_style(cap: str) -> str:
    return choice("capstyle", cap, ("butt", "round", "projecting"))


def hatch_pattern(pattern: str | None) -> str | None:
    for character in pattern or "":
        choice("hatch", character, "/\\|-+xXoO.*")
    return pattern


def font_size(size: Any) -> float:
    """Points, from points or from a name such as 'small'."""
    if isinstance(size, str) and not size[:1].isdigit():
        return (
            rcParams["font.size"]
            * 1.2 ** _FONT_STEPS[size if size in _FONT_STEPS else choice("size", size, _FONT_STEPS)]
        )
    return nonnegative("fontsize", size)


def parse_format(fmt: str) -> dict[str, str]:
    """The line properties that a string such as 'r--o' stands for."""
    if len(fmt) > 1 and is_color_like(fmt):
        return {"color": fmt}
    properties: dict[str, str] = {}
    rest = fmt
    while rest:
        if rest[:2] in ("--", "-."):
            name, length = "linestyle", 2
        elif rest[0] in "-:":
            name, length = "linestyle", 1
        elif rest[0] in SHAPES:
            name, length = "marker", 1
        elif rest[0] in "bgrcmykw":
            name, length = "color", 1
        elif rest[0] == "C" and rest[1:2].isdigit():
            name, length = "color", 2
        else:
            raise ValueError(f"{rest[0]!r} in the format string {fmt!r} is not supported by gradbook")
        if name in properties:
            raise ValueError(f"the format string {fmt!r} gives the {name} twice")
        properties[name], rest = rest[:length], rest[length:]
    if "marker" in properties:
        properties.setdefault("linestyle", "None")
    return properties
