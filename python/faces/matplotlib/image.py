"""Arrays shown as images, and image files."""

from __future__ import annotations

import os
from typing import Any

from _arrays.engine import ops
from _arrays.saving import write_file
from _gradbook_unsupported import choice, missing_from

from ._data import Scene, finite, np, numbers, pack
from ._paint import as_bytes
from ._rc import setting
from .artist import Plotted, Points, optional
from .cm import ScalarMappable
from .collections import opacities

__getattr__ = missing_from(__name__)

_FILTERS = "bilinear bicubic spline16 spline36 hanning hamming hermite kaiser quadric catrom gaussian mitchell lanczos"
_SMOOTH = {"auto": None, "antialiased": None, "nearest": False, "none": False, **dict.fromkeys(_FILTERS.split(), True)}


class AxesImage(
    Plotted,
    ScalarMappable,
    alpha=optional(opacities),
    interpolation=lambda name: choice("interpolation", name.lower(), _SMOOTH),
):
    _zorder = 0.0

    def __init__(self, data: Any, cmap: Any, norm: Any, origin: str | None = None, extent: Any = None) -> None:
        ScalarMappable.__init__(self, norm, cmap)
        self.set_data(data)
        self.set_interpolation(setting(None, "image.interpolation"))
        self.origin = choice("origin", setting(origin, "image.origin"), ("upper", "lower"))
        rows, columns = self.get_size()
        heights = (rows - 0.5, -0.5) if self.origin == "upper" else (-0.5, rows - 0.5)
        self.set_extent((-0.5, columns - 0.5, *heights) if extent is None else extent)

    def __repr__(self) -> str:
        return "<matplotlib.image.AxesImage of {} x {} pixels>".format(*self.get_size())

    def set_transform(self, transform: Any) -> None:
        choice("an image's coordinates", getattr(transform, "space", transform), (("data", "data"),))

    def get_size(self) -> tuple[int, int]:
        return self._array.shape[:2]

    def set_data(self, A: Any) -> None:
        """Take rows of numbers, or of RGB or RGBA values: floats up to 1, or integers up to 255."""
        values = numbers(A)
        if values.ndim < 2 or values.shape[2:] not in ((), (1,), (3,), (4,)) or not values.size:
            raise TypeError(f"Invalid shape {values.shape} for image data: it must be (H, W) or (H, W, 1, 3 or 4)")
        self._array = values[..., 0] if values.shape[2:] == (1,) else values

    set_array = set_data

    def autoscale_None(self) -> None:
        if self._array.ndim == 2:
            super().autoscale_None()

    def set_extent(self, extent: Any) -> None:
        self._extent = left, right, bottom, top = tuple(finite("extent", edge) for edge in extent)
        self._set_edges([left, right], [top, bottom] if self.origin == "upper" else [bottom, top])

    def get_extent(self) -> tuple[float, ...]:
        return self._extent

    def _set_edges(self, x: Any, y: Any) -> None:
        """The edges of every column and row, or the outer two."""
        self._edges = [pack(x), pack(y)]
        self._walls = ([float(x[0]), float(x[-1])], [float(y[0]), float(y[-1])], ())
        self._points = Points(*self._walls[:2])

    def _colors(self) -> bytes:
        values = self._array
        if values.ndim == 2:
            return self._mapped(values, self._alpha)
        known = True
        if values.dtype.kind == "f":
            known = ~np.isnan(values).any(axis=2, keepdims=True)
            values = as_bytes(np.clip(np.where(known, values, 0), 0, 1))
        elif values.dtype.name != "uint8":
            values = np.clip(values.astype("int64") * (255 if values.dtype.kind == "b" else 1), 0, 255).astype("uint8")
        alpha = values[..., 3:] if values.shape[2] == 4 else np.full((*values.shape[:2], 1), 255, "uint8")
        if self._alpha is not None or known is not True:
            alpha = (alpha * known * np.asarray(1.0 if self._alpha is None else self._alpha)[..., None]).astype("uint8")
        return np.concatenate([values[..., :3], alpha], axis=2).tobytes()

    def _scenes(self) -> list[Scene]:
        look = {"size": self.get_size()[::-1], "edges": self._edges, "smooth": _SMOOTH[self._interpolation]}
        return [{"image": {"colors": self._colors(), **look}}]


def file_format(fname: Any, format: str | None, default: str) -> str:
    """The format that is asked for, or else the one in a file's name."""
    name = getattr(fname, "name", "") if hasattr(fname, "write") else os.fsdecode(fname)
    return (format or (isinstance(name, str) and os.path.splitext(name)[1][1:]) or default).lower()


def imread(fname: Any, format: str | None = None) -> Any:
    """The pixels of a PNG file as float32 from 0 to 1, or of a JPEG file as uint8. The content decides the format."""
    if hasattr(fname, "read"):
        data = fname.read()
    else:
        with open(fname, "rb") as file:
            data = file.read()
    pixels = ops.decode_image(np.frombuffer(data, "uint8"), None)
    if pixels.shape[2] <= 2:
        pixels = pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., [0, 0, 0, 1]]
    return pixels.astype("float32") / 255 if data.startswith(b"\x89PNG") else pixels


def imsave(
    fname: Any,
    arr: Any,
    vmin: Any = None,
    vmax: Any = None,
    cmap: Any = None,
    format: str | None = None,
    origin: str | None = None,
) -> None:
    """Save an array as a PNG file, with a pixel for each value."""
    choice("format", file_format(fname, format, "png"), ("png",))
    image = AxesImage(arr, cmap, None, origin)
    image._scale(image._array, vmin, vmax)
    pixels = np.frombuffer(image._colors(), "uint8").reshape(*image.get_size(), 4)
    write_file(fname, ops.encode_png(pixels if image.origin == "upper" else pixels[::-1]).tobytes())
