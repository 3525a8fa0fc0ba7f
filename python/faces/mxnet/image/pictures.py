"""Functions of one picture. A size is a width and a height, and random choices come from Python's `random`."""

from __future__ import annotations

import math
import os
import random

import _gradbook
from _arrays.engine import NP, into, ops
from mxnet._dialects import as_array, current_dialect
from mxnet._operators.layers_image import framed, resize
from mxnet.base import MXNetError
from mxnet.context import cpu

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.ndarray import NDArray

    Size = tuple[int, int]
    # The left, top, width and height of a part.
    Frame = tuple[int, int, int, int]

__all__ = [
    "center_crop", "color_normalize", "copyMakeBorder", "fixed_crop", "imdecode", "imread", "imresize", "imrotate",
    "random_crop", "random_rotate", "random_size_crop", "resize_short", "scale_down",
]  # fmt: skip


def swap_red_and_blue(picture: Any) -> Any:
    return picture if picture.shape[2] < 3 else picture[:, :, [2, 1, 0, 3][: picture.shape[2]]]


def channels_of(flag: int) -> int | None:
    """`flag` is 1 for colour, 0 for grey, and -1 for the file's own channels."""
    return None if flag < 0 else 3 if flag else 1


def decoded(file: Any, flag: int, to_rgb: bool, source: str) -> NDArray:
    if not isinstance(file, (bytes, bytearray, memoryview, _gradbook.Array)):
        raise ValueError(f"{source}: expected the bytes of a file, not {type(file).__name__}")
    data = file.tobytes() if isinstance(file, _gradbook.Array) else file
    encoded = _gradbook.from_bytes(current_dialect(), data, "uint8", len(data), cpu())
    try:
        picture = ops.decode_image(encoded, channels_of(flag))
    except ValueError as error:
        raise MXNetError(f"{source}: {error}") from None
    return picture if to_rgb else swap_red_and_blue(picture)


def imdecode(buf: Any, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None) -> NDArray:
    """The uint8 pixels of a PNG or JPEG file's bytes: RGB, or BGR without `to_rgb`, or grey with a `flag` of 0."""
    return into(out, decoded(buf, flag, to_rgb, "imdecode"))


def file_bytes(filename: Any) -> bytes:
    try:
        with open(filename, "rb") as file:
            return file.read()
    except OSError as error:
        raise MXNetError(f"cannot read {os.fspath(filename)}: {error.strerror}") from error


def imread(filename: Any, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None) -> NDArray:
    """`imdecode` of a file."""
    return into(out, decoded(file_bytes(filename), flag, to_rgb, os.fspath(filename)))


def _size_of(src: NDArray) -> Size:
    if src.ndim not in (3, 4):
        raise ValueError(f"expected a picture of (height, width, channels), not shape {src.shape}")
    return src.shape[-2], src.shape[-3]


def imresize(src: NDArray, w: int, h: int, interp: int = 1, out: NDArray | None = None) -> NDArray:
    """Resize by `interp`: 0 nearest, 1 linear, 2 cubic, 3 area, 4 Lanczos, 9 whichever suits, or 10 any at random."""
    return into(out, resize(src, (w, h), False, interp))


def resize_short(src: NDArray, size: int, interp: int = 2) -> NDArray:
    """Resize so that the shorter side is `size`."""
    return resize(src, size, True, interp)


def scale_down(src_size: Size, size: Size) -> Size:
    """`size`, shrunk in proportion if it does not fit in `src_size`."""
    width, height = map(float, size)
    if height > src_size[1]:
        width, height = width * src_size[1] / height, src_size[1]
    if width > src_size[0]:
        width, height = src_size[0], height * src_size[0] / width
    return int(width), int(height)


def fixed_crop(src: NDArray, x0: int, y0: int, w: int, h: int, size: Size | None = None, interp: int = 2) -> NDArray:
    """The part whose top left corner is at `x0` and `y0`, at any `size`."""
    return framed(src, (x0, y0, w, h), size or (w, h), interp)


def placed_frame(src: NDArray, size: Size, draws: Any = None) -> Frame:
    """A part of that size, or shrunk to fit: in the middle, or where `draws`, which is like `random`, puts it."""
    (width, height), (w, h) = _size_of(src), scale_down(_size_of(src), size)
    left, top = (draws.randint(0, spare) if draws else spare // 2 for spare in (width - w, height - h))
    return left, top, w, h


def center_crop(src: NDArray, size: Size, interp: int = 2) -> tuple[NDArray, Frame]:
    """The middle, enlarged if the picture is too small, and the left, top, width and height that it came from."""
    frame = placed_frame(src, size)
    return framed(src, frame, size, interp), frame


def random_crop(src: NDArray, size: Size, interp: int = 2) -> tuple[NDArray, Frame]:
    """As `center_crop`, from a random place."""
    frame = placed_frame(src, size, random)
    return framed(src, frame, size, interp), frame


def random_frame(src: NDArray, size: Size, area: Any, ratio: tuple[float, float], draws: Any = random) -> Frame:
    """A part with a random share of the area and ratio of sides, or the middle if ten draws do not fit."""
    (width, height), shares = _size_of(src), area if isinstance(area, (tuple, list)) else (area, 1.0)
    for _ in range(10):
        pixels, shape = draws.uniform(*shares) * width * height, math.exp(draws.uniform(*map(math.log, ratio)))
        w, h = round(math.sqrt(pixels * shape)), round(math.sqrt(pixels / shape))
        if 0 < w <= width and 0 < h <= height:
            return placed_frame(src, (w, h), draws)
    return placed_frame(src, size)


def random_size_crop(
    src: NDArray, size: Size, area: Any, ratio: tuple[float, float], interp: int = 2
) -> tuple[NDArray, Frame]:
    """As `random_crop`, of a part whose share of the `area` and `ratio` of sides are drawn from these ranges."""
    frame = random_frame(src, size, area, ratio)
    return framed(src, frame, size, interp), frame


def color_normalize(src: NDArray, mean: Any, std: Any = None) -> NDArray:
    """`(src - mean) / std`, where either may be None."""
    for value, step in ((mean, ops.subtract), (std, ops.divide)):
        if value is not None:
            src = step(src, as_array(value, src._dialect, src.dtype, src))
    return src


def copyMakeBorder(
    src: NDArray,
    top: int,
    bot: int,
    left: int,
    right: int,
    type: int = 0,
    value: float = 0,
    values: Any = (),
    out: Any = None,
) -> NDArray:
    """Pad by `type`: 0 with each channel's `values`, 1 the edge, 2 a mirror, 3 wrapped, 4 a mirror within the edge."""
    widths, modes = (top, bot, left, right, 0, 0), {1: "edge", 2: "symmetric", 3: "wrap", 4: "reflect"}
    if type in modes:
        return into(out, ops.extend(src, widths, modes[type]))
    if type != 0:
        raise MXNetError(f"copyMakeBorder: the type must be from 0 to 4, not {type!r}")
    # As in OpenCV, channels with no value get 0.
    fills = [*(values or [value] * src.shape[2]), *[0] * src.shape[2]]
    channels = [ops.pad(src[:, :, at : at + 1], widths, fills[at]) for at in range(src.shape[2])]
    return into(out, ops.concatenate(channels, 2))


def imrotate(src: NDArray, rotation_degrees: Any, zoom_in: bool = False, zoom_out: bool = False) -> NDArray:
    """Turn float32 (channels, height, width), or a batch with an angle for each, anticlockwise about the centre.

    `zoom_in` enlarges it until no corner is empty, and `zoom_out` shrinks it until none is cut off.
    """
    if zoom_in and zoom_out:
        raise ValueError("zoom_in and zoom_out cannot both be true")
    if src._dtype_name != "float32":
        raise TypeError(f"imrotate needs float32, not {src._dtype_name}")
    if src.ndim not in (3, 4):
        raise ValueError(f"imrotate needs (channels, height, width) or a batch of that, not shape {src.shape}")
    if src.ndim == 3 and isinstance(rotation_degrees, _gradbook.Array) and rotation_degrees.ndim:
        raise TypeError("one picture takes one number as its angle")
    batch = src._reshape((-1, *src.shape[-3:]))
    angles = as_array(rotation_degrees, NP, "float32", src)._reshape((-1, 1, 1)) * (math.pi / 180)
    if len(angles) not in (1, len(batch)):
        raise AssertionError(f"{len(batch)} pictures cannot take {len(angles)} angles")
    (height, width), sin, cos = src.shape[-2:], ops.sin(angles), ops.cos(angles)
    half_height, half_width = (max(side - 1, 1) / 2 for side in (height, width))
    down, across = (ops.sequence((1 - side) / 2, 1, side, "float32", src, dialect=NP) for side in (height, width))
    down = down._reshape((-1, 1))
    grid = ops.stack([(across * cos - down * sin) / half_width, (across * sin + down * cos) / half_height], 1)
    if zoom_in or zoom_out:
        growth = ops.maximum(abs(cos) + abs(sin) * (height / width), abs(cos) + abs(sin) * (width / height))
        grid = grid * (growth if zoom_out else 1 / growth)._reshape((-1, 1, 1, 1))
    return ops.grid_sample(batch, ops.broadcast_to(grid, (len(batch), 2, height, width)))._reshape(src.shape)


def random_rotate(
    src: NDArray, angle_limits: tuple[float, float], zoom_in: bool = False, zoom_out: bool = False
) -> NDArray:
    """`imrotate` of each picture by a uniform draw from `angle_limits`."""
    return imrotate(src, ops.uniform(*angle_limits, src.shape[:-3], "float32", dialect=NP, ctx=src), zoom_in, zoom_out)
