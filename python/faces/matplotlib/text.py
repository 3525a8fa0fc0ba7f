"""Text: titles, labels, and notes placed in an axes. It is drawn as typed, never as markup."""

from __future__ import annotations

from array import array
from typing import Any

from _gradbook_unsupported import choice, missing_from

from ._data import finite, pack
from ._style import Scene, font_size, to_hex, with_alpha
from .artist import Plotted

__getattr__ = missing_from(__name__)


class Text(Plotted):
    _zorder = 3.0

    def __init__(self, text: object = "", size: float | str = "medium") -> None:
        self._style: Scene = {"size": font_size(size)}
        self.set_text(text)

    def __repr__(self) -> str:
        return f"Text({self._text!r})"

    def set_text(self, text: object) -> None:
        self._text = "" if text is None else str(text)

    def get_text(self) -> str:
        return self._text

    def set_color(self, color: Any) -> None:
        self._style["color"] = to_hex(color)

    def set_fontsize(self, size: float | str) -> None:
        self._style["size"] = font_size(size)

    def set_fontweight(self, weight: str) -> None:
        self._style["bold"] = choice("fontweight", weight, ("normal", "bold")) == "bold"

    def set_fontstyle(self, style: str) -> None:
        self._style["italic"] = choice("fontstyle", style, ("normal", "italic", "oblique")) != "normal"

    def set_rotation(self, rotation: Any) -> None:
        self._style["rotation"] = finite("rotation", {"horizontal": 0, "vertical": 90}.get(rotation, rotation))

    def set_horizontalalignment(self, align: str) -> None:
        self._style["ha"] = choice("horizontalalignment", align, ("left", "center", "right"))

    def set_verticalalignment(self, align: str) -> None:
        self._style["va"] = choice("verticalalignment", align, ("top", "center", "baseline", "bottom"))

    def _restyled(self, text: object, fontdict: dict[str, Any] | None, properties: dict[str, Any]) -> Text:
        self.set(**{**(fontdict or {}), **properties})
        self.set_text(text)
        return self

    def _styled(self) -> Scene:
        scene = {**self._style, "text": self._text}
        if self._alpha is not None:
            scene["color"] = with_alpha(scene.get("color", "#000000ff"), self._alpha)
        return scene

    def _shown(self) -> Scene | None:
        return self._styled() if self._text and self._visible else None


class Note(Text):
    """Text at a point of the data, or at fractions of the axes."""

    def __init__(self, x: array[float], y: array[float], fractional: bool) -> None:
        super().__init__()
        if len(x) != 1 or len(y) != 1:
            raise ValueError("text: x and y must be single values")
        self._place = {"at": [pack(x), pack(y)], "fractional": fractional}

    def _scene(self) -> Scene:
        return {"note": {**self._place, "text": self._styled()}}
