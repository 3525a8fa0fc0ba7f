"""Fields of arrows."""

from __future__ import annotations

from typing import Any

from _gradbook_unsupported import choice, missing_from

from ._data import Scene, floats, nonnegative, np, pack, together
from .artist import Points, spelled_out
from .collections import Collection

__getattr__ = missing_from(__name__)

_UNITS = ("width", "height", "inches", "dots", "x", "y", "xy")
_PIVOTS = {"tail": 0.0, "mid": 0.5, "middle": 0.5, "tip": 1.0}


class Quiver(Collection):
    def __init__(
        self,
        args: tuple[Any, ...],
        *,
        angles: str = "uv",
        scale: float | None = None,
        scale_units: str | None = None,
        units: str = "width",
        width: float | None = None,
        headwidth: float = 3,
        headlength: float = 5,
        headaxislength: float = 4.5,
        pivot: str = "tail",
        **properties: Any,
    ) -> None:
        if not 2 <= len(args) <= 5:
            raise TypeError("quiver takes [X, Y], U, V, [C]")
        arrays = [floats(values) for values in args]
        if len(arrays) < 4:
            arrays = [np.arange(float(side)) for side in np.atleast_2d(arrays[0]).shape[::-1]] + arrays
        x, y, *vectors = arrays
        if (
            x.ndim == y.ndim == 1
            and len(x) != vectors[0].size == len(x) * len(y)
            or (vectors[0].ndim == 2 and x.ndim == y.ndim == 1)
        ):
            x, y = np.meshgrid(x, y)
        x, y, *vectors = together("quiver", x, y, *vectors)
        given = spelled_out(properties)
        super().__init__(**{"facecolor": given.pop("color", "k"), "linewidth": 0, **given})
        self._points = Points(x, y)
        self.set_UVC(*vectors)
        self._shape: Scene = {
            "follows_data": choice("angles", angles, ("uv", "xy")) == "xy",
            "scale": None if scale is None else nonnegative("scale", scale),
            "length_unit": choice("scale_units", scale_units or units, _UNITS),
            "width": None if width is None else nonnegative("width", width),
            "width_unit": choice("units", units, _UNITS),
            "head": [nonnegative("the size of a head", size) for size in (headwidth, headlength, headaxislength)],
            "pivot": _PIVOTS[choice("pivot", pivot, _PIVOTS)],
        }

    def set_UVC(self, U: Any, V: Any, C: Any = None) -> None:
        _, self.U, self.V = together("quiver", self._points.columns[0], floats(U), floats(V))
        if C is not None:
            self._scale(floats(C).reshape(-1), None, None)

    def _scenes(self) -> list[Scene]:
        return [
            {
                "arrows": {
                    "points": self._placed(),
                    "u": pack(self.U),
                    "v": pack(self.V),
                    "inks": self._inks(),
                    **self._shape,
                }
            }
        ]
