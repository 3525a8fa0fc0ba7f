"""Turns a figure into the bytes of a file."""

from __future__ import annotations

import io
import os
from typing import Any

import _gradbook_data
import _gradbook_figures
from _arrays.engine import ops
from _arrays.saving import write_file
from _gradbook_unsupported import choice

from ._data import Scene, nonnegative, np
from ._paint import CLEAR, to_rgba
from ._rc import rcParams, setting
from .image import file_format

POINTS_PER_INCH = 72
FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")
_JPEG_QUALITY = 95


def pixels_of(scene: Scene) -> Any:
    """Rows of RGBA bytes."""
    return ops.decode_image(np.frombuffer(_gradbook_figures.render_png(scene), "uint8"), None)


def encoded(scene: Scene, format: str) -> bytes:
    if format == "svg":
        return _gradbook_figures.render_svg(scene).encode()
    if format == "pdf":
        return _gradbook_figures.render_pdf(scene)
    if format == "png":
        return _gradbook_figures.render_png(scene)
    pixels = pixels_of(scene)
    on_white = 255 - (255 - pixels[..., :3]) * (pixels[..., 3:] / 255.0)
    return _gradbook_data.encode_jpeg(np.rint(on_white).astype("uint8").tobytes(), on_white.shape, _JPEG_QUALITY)


def save(
    scene: Scene,
    fname: Any,
    *,
    format: str | None = None,
    dpi: float | str | None = None,
    bbox_inches: str | None = None,
    pad_inches: float | None = None,
    transparent: bool | None = None,
    facecolor: Any = None,
    edgecolor: Any = None,
) -> None:
    """`edgecolor` is that of a border with no width, as in matplotlib."""
    chosen = file_format(fname, format, rcParams["savefig.format"])
    if chosen not in FORMATS:
        raise NotImplementedError(f"savefig: {chosen!r} is not supported by gradbook; save as .png, .svg, .pdf or .jpg")
    if not hasattr(fname, "write") and format is None and not file_format(fname, None, ""):
        fname = f"{os.fsdecode(fname).rstrip('.')}.{chosen}"
    if (dpi := setting(dpi, "savefig.dpi")) != "figure":
        scene["dpi"] = nonnegative("dpi", dpi)
    if choice("bbox_inches", setting(bbox_inches, "savefig.bbox"), (None, "standard", "tight")) == "tight":
        scene["crop"] = nonnegative("pad_inches", setting(pad_inches, "savefig.pad_inches")) * POINTS_PER_INCH
    if setting(transparent, "savefig.transparent"):
        for part in (scene, *scene["axes"]):
            part["face"] = CLEAR
    if not (isinstance(face := setting(facecolor, "savefig.facecolor"), str) and face == "auto"):
        scene["face"] = to_rgba(face)
    data = encoded(scene, chosen)
    write_file(fname, data.decode() if chosen == "svg" and isinstance(fname, io.TextIOBase) else data)  # type: ignore[arg-type]


class Canvas:
    """A figure's `canvas`: its pixels, for programs that read them. Nothing needs drawing ahead of time."""

    def __init__(self, figure: Any) -> None:
        self.figure = figure

    def draw(self) -> None:
        """Never needed: a figure is drawn afresh whenever it is shown, saved or read."""

    draw_idle = flush_events = draw

    def get_width_height(self) -> tuple[int, ...]:
        return tuple(int(side * self.figure.dpi + 1e-6) for side in self.figure._inches)

    def buffer_rgba(self) -> Any:
        return pixels_of(self.figure._scene())

    def tostring_rgb(self) -> bytes:
        return self.buffer_rgba()[..., :3].tobytes()

    def print_png(self, fname: Any) -> None:
        self.figure.savefig(fname, format="png")
