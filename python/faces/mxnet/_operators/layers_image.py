"""`nd.image`: operators on a picture (height, width, channels), or on a batch, in which each has its own draws."""

from __future__ import annotations

from _arrays.engine import NP, NUMPY, ops
from mxnet._dialects import as_array
from mxnet._operators.registry import operator
from mxnet.base import MXNetError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from mxnet.ndarray import NDArray

# By OpenCV's numbers.
_METHODS = ("nearest", "linear", "cubic", "area", "lanczos")

# The principal components of ImageNet's colours, from the AlexNet paper's method.
EIGENVALUES = (55.46, 4.794, 1.148)
EIGENVECTORS = ((-0.5675, 0.7192, 0.4009), (-0.5808, -0.0045, -0.8140), (-0.5836, -0.6948, 0.4203))


def _published[F: Callable[..., Any]](function: F) -> F:
    return operator(f"image.{function.__name__}")(function)


def _leading(data: NDArray) -> tuple[int, ...]:
    """The batch's size, if there is one."""
    if data.ndim not in (3, 4):
        raise MXNetError(f"expected a picture of three axes or a batch of four, not shape {data.shape}")
    return data.shape[:-3]


def _beside(data: NDArray, values: Any, dtype: Any = "float32") -> NDArray:
    return as_array(values, data._dialect, dtype, data)


def _uniform(data: NDArray, low: float, high: float) -> NDArray:
    return ops.uniform(low, high, _leading(data), "float32", dialect=NP, ctx=data)


def sometimes(chance: float, changed: NDArray, data: NDArray) -> NDArray:
    """Each picture of `changed` with probability `chance`, and else that of `data`."""
    chosen = ops.less(_uniform(data, 0, 1), chance)._reshape((*_leading(data), 1, 1, 1))
    return ops.select(chosen, changed, data, dialect=data._dialect)


@_published
def to_tensor(data: NDArray) -> NDArray:
    """Puts the channels before the height, and turns levels from 0 to 255 into float32 from 0 to 1."""
    return ops.cast(ops.transpose(data, (0, 3, 1, 2) if _leading(data) else (2, 0, 1)), "float32") / 255


@_published
def normalize(data: NDArray, mean: Any = 0.0, std: Any = 1.0) -> NDArray:
    """`(data - mean) / std` for (channels, height, width), with a value for all channels or for each."""
    mean, std = (_beside(data, values, data.dtype)._reshape((-1, 1, 1)) for values in (mean, std))
    channels = data.shape[len(_leading(data))]
    if channels not in (1, 3) or not {len(mean), len(std)} <= {1, channels}:
        raise MXNetError(f"normalize: shape {data.shape} cannot take {len(mean)} means and {len(std)} deviations")
    return (data - mean) / std


def _method(interp: int, old: Sequence[int], new: Sequence[int]) -> str:
    growth = {(after > before) - (after < before) for before, after in zip(old, new, strict=True)}
    if interp == 9:
        interp = 2 if growth == {1} else 3 if growth == {-1} else 1
    elif interp == 10:
        import random

        interp = random.randrange(len(_METHODS))
    if interp not in range(len(_METHODS)):
        raise ValueError(f"the interpolation must be from 0 to 4, or 9 or 10, not {interp!r}")
    return _METHODS[interp]


def framed(data: NDArray, frames: Sequence[int], size: Sequence[int], interp: int) -> NDArray:
    """The part at a left, top, width and height, for all pictures or for each, at the width and height `size`."""
    leading, (left, top, width, height) = _leading(data), frames[:4]
    is_inside = 0 <= left < left + width <= data.shape[-2] and 0 <= top < top + height <= data.shape[-3]
    if len(frames) == 4 and is_inside and tuple(size) == (width, height):
        return ops.copy(data[..., top : top + height, left : left + width, :])
    batch = data._reshape((*(leading or (1,)), *data.shape[-3:]))
    result = ops.resize_pictures(batch, size[1], size[0], _method(interp, (width, height), size), frames)
    return result._reshape((*leading, *result.shape[1:]))


@_published
def crop(data: NDArray, x: int, y: int, width: int, height: int) -> NDArray:
    """The part whose top left corner is at `x` and `y`."""
    return framed(data, (x, y, width, height), (width, height), 0)


@_published
def resize(data: NDArray, size: Any, keep_ratio: bool = False, interp: int = 1) -> NDArray:
    """Resizes to a square, or to a width and a height. With `keep_ratio` and one number, that is the shorter side."""
    height, width, _ = data.shape[len(_leading(data)) :]
    sides = tuple(size) if isinstance(size, (tuple, list)) else (size,)
    if len(sides) not in (1, 2):
        raise MXNetError(f"resize: size must be one number or two, not {size!r}")
    if len(sides) == 1:
        sides = tuple(sides[0] * side // min(width, height) if keep_ratio else sides[0] for side in (width, height))
    return framed(data, (0, 0, width, height), sides, interp)


@_published
def flip_left_right(data: NDArray) -> NDArray:
    """The mirror image."""
    return data[..., ::-1, :]


@_published
def flip_top_bottom(data: NDArray) -> NDArray:
    """Upside down."""
    return data[..., ::-1, :, :]


@_published
def random_flip_left_right(data: NDArray) -> NDArray:
    """The mirror image, half of the time."""
    return sometimes(0.5, flip_left_right(data), data)


@_published
def random_flip_top_bottom(data: NDArray) -> NDArray:
    """Upside down, half of the time."""
    return sometimes(0.5, flip_top_bottom(data), data)


@_published
def random_brightness(data: NDArray, min_factor: float, max_factor: float) -> NDArray:
    """Scales the brightness by a random factor."""
    return ops.adjust_colour(data, "brightness", _uniform(data, min_factor, max_factor))


@_published
def random_contrast(data: NDArray, min_factor: float, max_factor: float) -> NDArray:
    """Scales the contrast by a random factor."""
    return ops.adjust_colour(data, "contrast", _uniform(data, min_factor, max_factor))


@_published
def random_saturation(data: NDArray, min_factor: float, max_factor: float) -> NDArray:
    """Scales the saturation by a random factor."""
    return ops.adjust_colour(data, "saturation", _uniform(data, min_factor, max_factor))


@_published
def random_hue(data: NDArray, min_factor: float, max_factor: float) -> NDArray:
    """Turns the hue by a random share of the colour circle."""
    return ops.adjust_colour(data, "hue", _uniform(data, min_factor, max_factor))


@_published
def random_color_jitter(data: NDArray, brightness: float, contrast: float, saturation: float, hue: float) -> NDArray:
    """The four random changes of colour, each within that much of none, in a random order."""
    changes = (
        (random_brightness, brightness),
        (random_contrast, contrast),
        (random_saturation, saturation),
        (random_hue, hue),
    )
    for position in ops.permutation(len(changes), None, dialect=NUMPY).tolist():
        change, spread = changes[position]
        if spread > 0:
            data = change(data, 1 - spread, 1 + spread)
    return data


def lit(data: NDArray, alpha: NDArray, eigenvalues: Any = EIGENVALUES, eigenvectors: Any = EIGENVECTORS) -> NDArray:
    """Adds `alpha` times each principal component of colour."""
    if data.shape[-1] == 1:
        return ops.copy(data)
    shift = ops.dense(alpha * _beside(data, eigenvalues), _beside(data, eigenvectors), None, False)
    return ops.shift_levels(data, shift._reshape((*alpha.shape[:-1], 1, 1, 3)))


@_published
def adjust_lighting(data: NDArray, alpha: Sequence[float]) -> NDArray:
    """Adds `alpha` times each principal component of ImageNet's colours."""
    return lit(data, _beside(data, alpha))


@_published
def random_lighting(data: NDArray, alpha_std: float = 0.05) -> NDArray:
    """`adjust_lighting` by normal draws."""
    return lit(data, ops.normal(0.0, alpha_std, (*_leading(data), 3), "float32", dialect=data._dialect, ctx=data))
