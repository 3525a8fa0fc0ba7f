"""An array shown as an image."""

from typing import Any

from _gradbook_unsupported import choice, missing_from

from ._data import finite, pack, table
from ._style import Scene, norm, opacity
from .artist import Plotted

__getattr__ = missing_from(__name__)

_SMOOTH = {"auto": None, "antialiased": None, "nearest": False, "none": False, "bilinear": True}


class AxesImage(Plotted):
    _zorder = 0.0
    _smooth: bool | None = None

    def __init__(self, data: Any, colors: Scene, origin: str, extent: Any) -> None:
        self.set_data(data)
        self._norm = colors
        rows, columns, _ = self._pixels["shape"]
        upper = choice("origin", origin, ("upper", "lower")) == "upper"
        if extent is None:
            extent = (-0.5, columns - 0.5, rows - 0.5, -0.5) if upper else (-0.5, columns - 0.5, -0.5, rows - 0.5)
        left, right, bottom, top = (finite("extent", edge) for edge in extent)
        self._edges = [(left, right), (top, bottom) if upper else (bottom, top)]
        self._inverted = (left > right, bottom > top)

    def __repr__(self) -> str:
        return "<matplotlib.image.AxesImage of {} x {} pixels>".format(*self._pixels["shape"])

    def set_data(self, data: Any) -> None:
        """Take rows of numbers, or of RGB or RGBA values: floats up to 1, or integers up to 255."""
        values, shape, integral = table(data)
        if len(shape) < 2 or shape[2:] not in ((), (1,), (3,), (4,)) or not values:
            raise TypeError(f"Invalid shape {shape} for image data: it must be (H, W) or (H, W, 1, 3 or 4)")
        self._pixels: Scene = {"values": pack(values), "shape": (*shape, 1)[:3], "full": 255 if integral else 1}

    def set_cmap(self, cmap: str) -> None:
        self._norm = norm(cmap, self._norm["vmin"], self._norm["vmax"])

    def set_interpolation(self, interpolation: str) -> None:
        self._smooth = _SMOOTH[choice("interpolation", interpolation, _SMOOTH)]

    def _scene(self) -> Scene:
        look = {"norm": self._norm, "edges": self._edges, "smooth": self._smooth, "alpha": opacity(self._alpha)}
        return {"image": {**self._pixels, **look}}
