"""Single filled shapes, and arrows between two points."""

from __future__ import annotations

from collections.abc import Iterable
from math import atan2, ceil, cos, degrees, hypot, radians, sin
from typing import Any

from _gradbook_unsupported import choice, missing_from, reject

from ._data import Scene, floats, nonnegative, pack
from ._paint import CLEAR, RGBA, checked_color, to_rgba
from ._rc import rcParams
from ._style import cap_style, hatch_pattern, line_style, stroke
from .artist import Plotted, Points, length, spelled_out
from .path import Path

__getattr__ = missing_from(__name__)

_Corners = list[tuple[float, float]]

# Curves are drawn as straight pieces of at most this many degrees.
_ARC_STEP = 2


def parse_style(spec: str) -> tuple[str, dict[str, float]]:
    """The name and the options in a string such as 'round,pad=0.5'."""
    name, *options = spec.replace(" ", "").split(",")
    return name.lower(), {key: float(value) for key, _, value in (option.partition("=") for option in options)}


def _placed(origin: Any, angle: float, corners: Iterable[tuple[float, float]]) -> Points:
    """Corners that are turned by some degrees, and then moved."""
    (left, bottom), c, s = map(float, origin), cos(radians(angle)), sin(radians(angle))
    moved = [(left + x * c - y * s, bottom + x * s + y * c) for x, y in corners]
    return Points([x for x, _ in moved], [y for _, y in moved])


def _arc(width: float, height: float, start: float = 0, end: float = 360) -> _Corners:
    sweep = (end - start) % 360 or (360 if end != start else 0)
    steps = max(ceil(sweep / _ARC_STEP), 1)
    angles = (radians(start + sweep * step / steps) for step in range(steps + 1))
    return [(width / 2 * cos(angle), height / 2 * sin(angle)) for angle in angles]


class Patch(
    Plotted,
    capstyle=cap_style,
    edgecolor=checked_color,
    facecolor=checked_color,
    fill=bool,
    hatch=hatch_pattern,
    joinstyle=lambda style: choice("joinstyle", style, ("miter", "round")),
    linestyle=line_style,
    linewidth=length("linewidth"),
):
    _edgecolor: Any = None
    _hatch: str | None = None
    _fill = _closed = True
    _capstyle, _joinstyle, _linestyle = "butt", "miter", "-"
    _codes: Any = ()

    def __init__(self, **properties: Any) -> None:
        self._facecolor, self._linewidth = rcParams["patch.facecolor"], rcParams["patch.linewidth"]
        self.update(properties)

    def set_color(self, color: Any) -> None:
        self._facecolor = self._edgecolor = checked_color(color)

    def get_facecolor(self) -> RGBA:
        return to_rgba(self._facecolor, self._alpha) if self._fill else CLEAR

    def get_edgecolor(self) -> RGBA:
        default = rcParams["patch.edgecolor"] if rcParams["patch.force_edgecolor"] or not self._fill else "none"
        return to_rgba(self._edgecolor or default, self._alpha)

    def _paint(self) -> Scene:
        edge = stroke(
            self.get_edgecolor(), self._linewidth, self._linestyle, self._capstyle, self._joinstyle == "miter"
        )
        hatch = (self._hatch, to_rgba(self._edgecolor or rcParams["hatch.color"], self._alpha)) if self._hatch else None
        return {"face": self.get_facecolor(), "edge": edge, "hatch": hatch}

    def _legend_keys(self) -> list[Scene]:
        return [{"swatch": self._paint()}]

    def _outline(self) -> Points:
        return self._points

    def _reach(self, way: int) -> tuple[Any, Any] | None:
        self._points = self._outline()
        return super()._reach(way)

    def _scenes(self) -> list[Scene]:
        self._points, paint = self._outline(), self._paint()
        inks = {
            "faces": [paint["face"]],
            "edges": [paint["edge"]["color"]],
            "widths": [paint["edge"]["width"]],
            "paint": paint,
        }
        shape = {"ends": [len(self._points.columns[0])], "codes": pack(self._codes), "closed": self._closed}
        return [{"paths": {"points": self._placed(), "inks": inks, **shape}}]


class Rectangle(Patch, x=float, y=float, width=float, height=float, angle=float):
    def __init__(self, xy: Any, width: float, height: float, *, angle: float = 0, **properties: Any) -> None:
        self.set_bounds(*xy, width, height)
        self._angle = float(angle)
        super().__init__(**properties)

    def __repr__(self) -> str:
        return f"Rectangle(xy=({self._x:g}, {self._y:g}), width={self._width:g}, height={self._height:g})"

    def set_bounds(self, *bounds: Any) -> None:
        self._x, self._y, self._width, self._height = map(float, bounds[0] if len(bounds) == 1 else bounds)

    def get_xy(self) -> tuple[float, float]:
        return self._x, self._y

    def set_xy(self, xy: Any) -> None:
        self._x, self._y = map(float, xy)

    xy = property(get_xy, set_xy)

    def get_center(self) -> tuple[float, float]:
        x, y = self._outline().columns
        return sum(x) / 4, sum(y) / 4

    def _outline(self) -> Points:
        return _placed(self.xy, self._angle, [(0, 0), (self._width, 0), (self._width, self._height), (0, self._height)])


class Ellipse(Patch):
    _degrees = (0.0, 360.0)

    def __init__(self, xy: Any, width: float, height: float, angle: float = 0, **properties: Any) -> None:
        self.set_center(xy)
        self.width, self.height, self.angle = float(width), float(height), float(angle)
        super().__init__(**properties)

    def set_center(self, xy: Any) -> None:
        self.center = tuple(map(float, xy))

    def get_center(self) -> tuple[float, ...]:
        return self.center

    def _outline(self) -> Points:
        return _placed(self.center, self.angle, _arc(self.width, self.height, *self._degrees))


class Circle(Ellipse):
    def __init__(self, xy: Any, radius: float = 5, **properties: Any) -> None:
        super().__init__(xy, 2 * radius, 2 * radius, **properties)

    def set_radius(self, radius: float) -> None:
        self.width = self.height = 2 * float(radius)

    def get_radius(self) -> float:
        return self.width / 2

    radius = property(get_radius, set_radius)


class Arc(Ellipse):
    _fill = _closed = False

    def __init__(
        self, xy: Any, width: float, height: float, *, theta1: float = 0, theta2: float = 360, **properties: Any
    ) -> None:
        # The angles are those seen on the ellipse, and not those of the circle that it was stretched from.
        start, end = (degrees(atan2(width * sin(radians(at)), height * cos(radians(at)))) for at in (theta1, theta2))
        self._degrees = (start, end if (theta2 - theta1) % 360 else start + 360)
        super().__init__(xy, width, height, **properties)


class Wedge(Patch):
    def __init__(
        self, center: Any, r: float, theta1: float, theta2: float, *, width: float | None = None, **properties: Any
    ) -> None:
        self.center, self.r, self.theta1, self.theta2, self.width = center, r, theta1, theta2, width
        super().__init__(**properties)

    def _outline(self) -> Points:
        outer, inner = (_arc(2 * r, 2 * r, self.theta1, self.theta2) for r in (self.r, self.r - (self.width or 0)))
        return _placed(self.center, 0, outer + (inner[::-1] if self.width else [(0, 0)]))


class Polygon(Patch, closed=bool):
    def __init__(self, xy: Any, closed: bool = True, **properties: Any) -> None:
        self.set_xy(xy)
        super().__init__(closed=closed, **properties)

    def set_xy(self, xy: Any) -> None:
        self._points = Points(*Path(xy).vertices.T)

    def get_xy(self) -> Any:
        return floats(self._points.columns).T

    xy = property(get_xy, set_xy)


class RegularPolygon(Patch):
    def __init__(
        self, xy: Any, numVertices: int, *, radius: float = 5, orientation: float = 0, **properties: Any
    ) -> None:
        angles = (radians(360 * corner / numVertices) for corner in range(numVertices))
        self._points = _placed(xy, 90 + degrees(orientation), [(radius * cos(at), radius * sin(at)) for at in angles])
        super().__init__(**properties)


class PathPatch(Patch):
    _closed = False

    def __init__(self, path: Path, **properties: Any) -> None:
        self._points, self._codes = Points(*path.vertices.T), () if path.codes is None else path.codes
        super().__init__(**{"edgecolor": None if "color" in properties else "black", **spelled_out(properties)})


class FancyArrow(Patch):
    """An arrow whose sizes are in the units of the data."""

    def __init__(
        self,
        x: float,
        y: float,
        dx: float,
        dy: float,
        *,
        width: float = 0.001,
        length_includes_head: bool = False,
        head_width: float | None = None,
        head_length: float | None = None,
        overhang: float = 0,
        **properties: Any,
    ) -> None:
        head_width = 3 * width if head_width is None else head_width
        head = 1.5 * head_width if head_length is None else head_length
        tip = hypot(dx, dy) + (0 if length_includes_head else head)
        half = [(0.0, width / 2), (tip - head * (1 - overhang), width / 2), (tip - head, head_width / 2)]
        corners = [*half, (tip, 0), *((along, -across) for along, across in reversed(half))]
        self._points = _placed((x, y), degrees(atan2(dy, dx)), corners)
        super().__init__(**{"edgecolor": None if "color" in properties else "black", **spelled_out(properties)})


_TAILS = {"": "none", "<": "open", "<|": "filled", "|": "bar", "]": "bar"}
_HEADS = {"": "none", ">": "open", "|>": "filled", "|": "bar", "[": "bar"}
# The default length and width of the head and the width of the tail, in units of the mutation scale.
_SOLID_ARROWS = {"simple": (0.5, 0.5, 0.2), "fancy": (0.4, 0.4, 0.15)}


class FancyArrowPatch(Patch):
    """An arrow between two points, whose sizes are in points."""

    _capstyle = _joinstyle = "round"

    def __init__(
        self,
        posA: Any,
        posB: Any,
        *,
        arrowstyle: str = "simple",
        connectionstyle: str = "arc3",
        shrinkA: float = 2,
        shrinkB: float = 2,
        mutation_scale: float = 1,
        **properties: Any,
    ) -> None:
        self._points = Points(*([float(posA[way]), float(posB[way])] for way in (0, 1)))
        (style, sizes), (route, bends) = parse_style(arrowstyle), parse_style(connectionstyle)
        choice("connectionstyle", route, ("arc3",))
        tail, shaft, head = style.partition("-")
        if style not in _SOLID_ARROWS and not (shaft and tail in _TAILS and head in _HEADS):
            choice("arrowstyle", arrowstyle, ("-", "->", "<-", "<->", "-|>", "<|-", "<|-|>", "|-|", *_SOLID_ARROWS))
        defaults = _SOLID_ARROWS.get(style, (0.4, 0.2 if ">" in head or "<" in tail else 0.5, 0))
        along, across, body = (
            sizes.pop(name, default) * mutation_scale
            for name, default in zip(("head_length", "head_width", "tail_width"), defaults, strict=True)
        )
        self._shape: Scene = {
            "heads": (_TAILS.get(tail, "none"), _HEADS[head]),
            "head": (along, across if shaft else across / 2),
            "body": None if shaft else body,
            "gaps": (nonnegative("shrinkA", shrinkA), nonnegative("shrinkB", shrinkB)),
            "shrink": 0,
            "bend": bends.pop("rad", 0),
        }
        reject("arrow", sizes | bends)
        super().__init__(**{"edgecolor": None if "color" in properties else "black", **spelled_out(properties)})

    @classmethod
    def _of_note(cls, arrowprops: dict[str, Any], em: float) -> FancyArrowPatch:
        given = {"mutation_scale": em, **arrowprops}
        if "arrowstyle" in given:
            return cls((0, 0), (0, 0), **given)
        body, across, along = given.pop("width", 4), given.pop("headwidth", 12), given.pop("headlength", 12)
        shape = {"head": (along, across / 2), "body": body, "shrink": given.pop("shrink", 0), "gaps": (0, 0)}
        arrow = cls((0, 0), (0, 0), **given)
        arrow._shape |= shape
        return arrow

    def _pointer(self, target: Scene) -> Scene:
        return {**self._shape, "to": target, "paint": self._paint()}

    def _scenes(self) -> list[Scene]:
        start, end = (Points([x], [y]).scene(self._transform.space) for x, y in zip(*self._points.columns, strict=True))
        return [{"note": {"at": start, "text": {}, "pointer": self._pointer(end)}}]
