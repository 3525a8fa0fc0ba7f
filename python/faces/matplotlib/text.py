"""Text: titles, labels, and notes placed in an axes, with or without an arrow."""

from __future__ import annotations

from typing import Any, Self

from _gradbook_unsupported import choice, missing_from, reject

from ._data import Scene, finite, listed, nonnegative
from ._paint import CLEAR, checked_color, to_rgba
from ._rc import rcParams
from ._style import font_size
from .artist import Plotted, Points, length
from .font_manager import font_settings
from .patches import FancyArrowPatch, Patch, parse_style
from .transforms import Transform

__getattr__ = missing_from(__name__)

_LIGHT = ("ultralight", "light", "normal", "regular", "book", "medium", "roman")
_BOLD = ("semibold", "demibold", "demi", "bold", "heavy", "extra bold", "black")
_SPACES = {"data": "data", "axes fraction": "axes", "figure fraction": "figure"}
_OFFSET_UNITS = ("offset points", "offset pixels", "offset fontsize")


def _weight(weight: Any) -> Any:
    return choice("fontweight", weight, _LIGHT + _BOLD) if isinstance(weight, str) else int(weight)


def _family(names: Any) -> str:
    """The kind of font that comes nearest to the first of those named."""
    name = str(listed(names)[0]).lower()
    if "mono" in name or name.startswith(("courier", "consol")):
        return "monospace"
    return "serif" if "sans" not in name and any(part in name for part in ("serif", "times", "georgia")) else "sans"


def _sideways(align: str) -> str:
    return choice("horizontalalignment", align, ("left", "center", "right"))


class Text(
    Plotted,
    color=checked_color,
    fontfamily=listed,
    fontsize=font_size,
    fontstyle=lambda style: choice("fontstyle", style, ("normal", "italic", "oblique")),
    fontweight=_weight,
    horizontalalignment=_sideways,
    linespacing=length("linespacing"),
    multialignment=_sideways,
    parse_math=bool,
    rotation=lambda angle: finite("rotation", {"horizontal": 0, "vertical": 90}.get(angle, angle)),
    rotation_mode=lambda mode: choice("rotation_mode", mode, ("default", "anchor")),
    text=lambda text: "" if text is None else str(text),
    verticalalignment=lambda align: choice(
        "verticalalignment", align, ("top", "center", "center_baseline", "baseline", "bottom")
    ),
):
    _zorder = 3.0
    _clip_on = False
    _parse_math = True
    # These are left to the text's role until they are set.
    _rotation = _horizontalalignment = _verticalalignment = _multialignment = _linespacing = None
    _rotation_mode = "default"
    _box: Patch | None = None
    _z: tuple[float, ...] = ()

    def __init__(self, x: Any = 0, y: Any = 0, text: object = "", **properties: Any) -> None:
        self._x, self._y, self._text = x, y, "" if text is None else str(text)
        self._color, self._fontsize, self._fontfamily = (
            rcParams["text.color"],
            rcParams["font.size"],
            rcParams["font.family"],
        )
        self._fontweight, self._fontstyle = rcParams["font.weight"], rcParams["font.style"]
        if properties:
            self.update(properties)

    def __repr__(self) -> str:
        return f"Text({self._x}, {self._y}, {self._text!r})"

    def set_position(self, xy: Any) -> None:
        self._x, self._y = map(float, xy)

    def get_position(self) -> tuple[float, float]:
        return self._x, self._y

    def set_x(self, x: float) -> None:
        self._x = float(x)

    def set_y(self, y: float) -> None:
        self._y = float(y)

    def get_rotation(self) -> float:
        return (self._rotation or 0.0) % 360

    def set_bbox(self, props: dict[str, Any] | None) -> None:
        """Put a box behind the text, with a patch's properties, `pad`, and a `boxstyle`: square, round or circle."""
        if props is None:
            self._box = None
            return
        given = dict(props)
        style, pad = given.pop("boxstyle", None), given.pop("pad", None)
        name, options = parse_style(style or "square")
        choice("boxstyle", name, ("square", "round", "round4", "circle"))
        # A bare box measures its pad in points, and one with a style in ems.
        self._box_points = 0.0 if style else nonnegative("pad", 4 if pad is None else pad)
        ems = options.pop("pad", 0.3 if pad is None else float(pad)) if style else 0.0
        rounding = options.pop("rounding_size", ems) if name.startswith("round") else 0.0
        reject("boxstyle", options)
        self._box_shape = {"pad": ems, "rounding": rounding, "circle": name == "circle"}
        self._box = Patch(**{"edgecolor": None if "color" in given or "ec" in given else "black", **given})

    def set_fontproperties(self, fp: Any) -> None:
        """Take a FontProperties, a dict of its arguments, or a family's name."""
        self.update(font_settings(fp))

    def get_bbox_patch(self) -> Patch | None:
        return self._box

    def set_backgroundcolor(self, color: Any) -> None:
        self.set_bbox({"color": color})

    def _restyled(self, text: object, fontdict: dict[str, Any] | None, properties: dict[str, Any]) -> Self:
        if fontdict or properties:
            self.update({**(fontdict or {}), **properties})
        self.set_text(text)
        return self

    def _styled(self) -> Scene:
        weight = self._fontweight
        scene = {
            "text": self._text,
            "verbatim": not self._parse_math,
            "size": self._fontsize,
            "color": to_rgba(self._color, self._alpha) if self._visible else CLEAR,
            "family": "sans" if self._fontfamily == ["sans-serif"] else _family(self._fontfamily),
            "bold": weight in _BOLD if isinstance(weight, str) else weight >= 600,
            "italic": self._fontstyle != "normal",
            "rotation": self._rotation,
            "ha": self._horizontalalignment,
            "va": self._verticalalignment,
            "anchored": self._rotation_mode == "anchor",
            "lines": self._multialignment,
            "line_spacing": self._linespacing,
        }
        if self._box:
            pad = self._box_shape["pad"] + self._box_points / max(self._fontsize, 1)
            scene["backdrop"] = {**self._box_shape, "pad": pad, "paint": self._box._paint()}
        return scene

    def _shown(self) -> Scene | None:
        return self._styled() if self._text and self._visible else None

    def _placed(self) -> Scene:
        return Points(*([level] for level in (self._x, self._y, *self._z))).scene(self._transform.space)

    def _scenes(self) -> list[Scene]:
        return [{"note": {"at": self._placed(), "text": self._styled()}}]


def _space(coordinates: Any) -> tuple[str, str]:
    if isinstance(coordinates, Transform):
        return coordinates.space
    if isinstance(coordinates, tuple):
        return _space(coordinates[0])[0], _space(coordinates[1])[1]
    return (_SPACES[choice("coordinates", coordinates, _SPACES)],) * 2


class Annotation(Text):
    """Text about a point, with an optional arrow to it."""

    def __init__(
        self,
        text: object,
        xy: Any,
        xytext: Any = None,
        xycoords: Any = "data",
        textcoords: Any = None,
        arrowprops: dict[str, Any] | None = None,
        annotation_clip: bool | None = None,
        **properties: Any,
    ) -> None:
        self.xy, self._space = tuple(map(float, xy)), _space(xycoords)
        textcoords = xycoords if textcoords is None or xytext is None else textcoords
        self._offset_unit = textcoords if textcoords in _OFFSET_UNITS else None
        self._text_space = self._space if self._offset_unit else _space(textcoords)
        self._hides = self._space == ("data", "data") if annotation_clip is None else annotation_clip
        x, y = map(float, self.xy if xytext is None else xytext)
        super().__init__(x, y, text, **properties)
        self.arrow_patch = None if arrowprops is None else FancyArrowPatch._of_note(arrowprops, self._fontsize)

    def _scenes(self) -> list[Scene]:
        point = Points([self.xy[0]], [self.xy[1]])
        at, target = Points([self._x], [self._y]).scene(self._text_space), point.scene(self._space)
        if self._offset_unit:
            unit = (1, 72 / self.figure.dpi, self._fontsize)[_OFFSET_UNITS.index(self._offset_unit)]
            at = point.scene(self._space, (self._x * unit, self._y * unit))
        pointer = self.arrow_patch and self.arrow_patch._pointer(target)
        return [
            {"note": {"at": at, "text": self._styled(), "subject": target if self._hides else None, "pointer": pointer}}
        ]
