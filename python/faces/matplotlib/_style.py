"""Colours, dashes, markers and format strings, in the form that a scene holds them."""

from typing import Any

import _gradbook_figures
from _gradbook_unsupported import choice

from ._data import finite, nonnegative, plain
from ._rc import rcParams

Scene = dict[str, Any]

CLEAR = "#00000000"
DASHES = {
    **{"--": "dashed", "-.": "dashdot", "-": "solid", ":": "dotted"},
    **{name: name for name in ("solid", "dashed", "dashdot", "dotted")},
    **dict.fromkeys(("", " ", "none", "None")),
}
SHAPES = {
    **{".": "point", "o": "circle", "s": "square", "D": "diamond", "d": "thin_diamond", "p": "pentagon"},
    **{"^": "up", "v": "down", "<": "left", ">": "right", "h": "hexagon", "*": "star"},
    **{"+": "plus", "x": "cross", "|": "upright", "_": "level"},
    **dict.fromkeys(("", " ", "none", "None")),
}
_FONT_STEPS = {"xx-small": -3, "x-small": -2, "small": -1, "medium": 0, "large": 1, "x-large": 2, "xx-large": 3}


def opacity(alpha: Any) -> float:
    value = 1.0 if alpha is None else float(alpha)
    if not 0 <= value <= 1:
        raise ValueError(f"alpha must be from 0 to 1, not {value}")
    return value


def to_hex(color: Any) -> str:
    """A name, or 3 or 4 channels from 0 to 1, as `#rrggbbaa`."""
    if isinstance(color, str):
        return _gradbook_figures.parse_color(color)
    channels = plain(color)
    if not (
        isinstance(channels, list)
        and len(channels) in (3, 4)
        and all(isinstance(channel, (int, float)) and 0 <= channel <= 1 for channel in channels)
    ):
        raise ValueError(f"{color!r} is not a colour")
    return "#" + bytes(round(channel * 255) for channel in [*channels, 1][:4]).hex()


def to_hexes(colors: Any) -> list[str]:
    """One colour, or a list of them."""
    items = plain(colors)
    if isinstance(items, list) and not any(isinstance(item, (int, float)) for item in items):
        return [to_hex(item) for item in items] or [CLEAR]
    return [to_hex(items)]


def with_alpha(color: str, alpha: float | None) -> str:
    return color if alpha is None or color == CLEAR else f"{color[:7]}{round(alpha * 255):02x}"


def norm(cmap: Any, vmin: Any, vmax: Any) -> Scene:
    """How numbers become colours."""
    name = rcParams["image.cmap"] if cmap is None else cmap
    if not isinstance(name, str):
        raise NotImplementedError("cmap: only the name of a colour map is supported by gradbook")
    _gradbook_figures.check_colormap(name)
    low = None if vmin is None else finite("vmin", vmin)
    high = None if vmax is None else finite("vmax", vmax)
    if low is not None and high is not None and low > high:
        raise ValueError(f"vmin ({low}) cannot be above vmax ({high})")
    return {"colormap": name, "vmin": low, "vmax": high}


def font_size(size: Any) -> float:
    """Points, from points or from a name such as 'small'."""
    if isinstance(size, str) and not size[:1].isdigit():
        return nonnegative("font.size", rcParams["font.size"]) * 1.2 ** _FONT_STEPS[choice("size", size, _FONT_STEPS)]
    return nonnegative("fontsize", size)


def parse_format(fmt: str) -> dict[str, str]:
    """The line properties that a string such as 'r--o' stands for."""
    if len(fmt) > 1 and (fmt[0] in "#0" or fmt.startswith("tab:") or (len(fmt) > 2 and fmt.isalpha())):
        return {"color": to_hex(fmt)}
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
