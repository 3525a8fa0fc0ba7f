"""Transforms of a picture (height, width, channels), or of a batch of them, in which each gets its own random draws.

A size is one side of a square, or a width and a height. `interpolation` is as in `mx.image.imresize`.
"""

from __future__ import annotations

from _arrays.engine import ops
from _gradbook_unsupported import missing_from
from mxnet._operators import layers_image as image
from mxnet.gluon._nests import is_symbol
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.nn import Sequential

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

__getattr__ = missing_from("mxnet.gluon.data.vision.transforms")


def _is_unaltered(block: Block) -> bool:
    return type(block).__module__ == __name__ and not (block._forward_hooks or block._forward_pre_hooks)


def _pair(size: Any) -> tuple[int, int]:
    return tuple(size) if isinstance(size, (tuple, list)) else (size, size)


class Compose(Sequential):
    """Applies transforms one after another."""

    def __init__(self, transforms: Iterable[Block] = (), prefix: str | None = None) -> None:
        super().__init__(prefix)
        self.add(*transforms)

    hybridize = Block.hybridize

    def _takes_batches(self) -> bool:
        return _is_unaltered(self) and all(getattr(step, "_takes_batches", bool)() for step in self)


class RandomApply(Sequential):
    """Applies `transforms`, which is one transform, with probability `p`."""

    def __init__(self, transforms: Callable[[Any], Any], p: float = 0.5) -> None:
        super().__init__()
        self.transforms, self.p = transforms, p

    def forward(self, x: Any) -> Any:
        import random

        return self.transforms(x) if random.random() < self.p else x


class _Transform(HybridBlock):
    """A function of the input and of fixed arguments."""

    _takes_batches = _is_unaltered

    def __init__(self, function: Callable[..., Any], *args: Any) -> None:
        super().__init__()
        self._function, self._args = function, args

    def hybrid_forward(self, F: Any, x: Any) -> Any:
        if is_symbol(x):
            add = F.cast if self._function is _cast else getattr(F.image, self._function.__name__)
            return type(x)(add(x, *self._args)._heads)
        return self._function(x, *self._args)


def _cast(x: Any, dtype: Any) -> Any:
    return ops.cast(x, dtype)


class Cast(_Transform):
    """Changes the dtype."""

    def __init__(self, dtype: Any = "float32") -> None:
        super().__init__(_cast, dtype)


class ToTensor(_Transform):
    """Puts the channels before the height, and turns levels from 0 to 255 into float32 from 0 to 1."""

    def __init__(self) -> None:
        super().__init__(image.to_tensor)


class Normalize(_Transform):
    """`(x - mean) / std`, with a value for all channels or for each. It goes after ToTensor."""

    def __init__(self, mean: Any = 0.0, std: Any = 1.0) -> None:
        super().__init__(image.normalize, mean, std)


class Resize(_Transform):
    """Resizes. With `keep_ratio` and one number, that is the shorter side."""

    def __init__(self, size: Any, keep_ratio: bool = False, interpolation: int = 1) -> None:
        super().__init__(image.resize, size, keep_ratio, interpolation)


class CropResize(_Transform):
    """Cuts out the part whose top left corner is at `x` and `y`, and gives it any `size`."""

    def __init__(
        self, x: int, y: int, width: int, height: int, size: Any = None, interpolation: int | None = None
    ) -> None:
        method = 1 if interpolation is None else interpolation
        super().__init__(image.framed, (x, y, width, height), _pair(size or (width, height)), method)


def _center_crop(x: Any, size: tuple[int, int], interpolation: int) -> Any:
    from mxnet.image import center_crop

    return center_crop(x, size, interpolation)[0]


class CenterCrop(_Transform):
    """Cuts out the middle. A picture that is too small is enlarged."""

    def __init__(self, size: Any, interpolation: int = 1) -> None:
        super().__init__(_center_crop, _pair(size), interpolation)


def _random_resized_crop(x: Any, size: tuple[int, int], scale: Any, ratio: Any, interpolation: int) -> Any:
    from mxnet.image.pictures import random_frame

    frames = [random_frame(x, size, scale, ratio) for _ in range(len(x) if x.ndim == 4 else 1)]
    return image.framed(x, [number for frame in frames for number in frame], size, interpolation)


class RandomResizedCrop(_Transform):
    """Resizes a random part, whose share of the area is within `scale` and whose shape is within `ratio`."""

    def __init__(
        self, size: Any, scale: Any = (0.08, 1.0), ratio: Any = (3 / 4, 4 / 3), interpolation: int = 1
    ) -> None:
        super().__init__(_random_resized_crop, _pair(size), scale, ratio, interpolation)


def _rotate(x: Any, degrees: Any, zoom_in: bool, zoom_out: bool) -> Any:
    from mxnet.image import imrotate

    return imrotate(x, degrees, zoom_in, zoom_out)


class Rotate(_Transform):
    """Turns a float32 picture anticlockwise. It goes after ToTensor."""

    def __init__(self, rotation_degrees: Any, zoom_in: bool = False, zoom_out: bool = False) -> None:
        super().__init__(_rotate, rotation_degrees, zoom_in, zoom_out)


def _random_rotation(x: Any, limits: Any, zoom_in: bool, zoom_out: bool, chance: float) -> Any:
    from mxnet.image import random_rotate

    return image.sometimes(chance, random_rotate(x, limits, zoom_in, zoom_out), x)


class RandomRotation(_Transform):
    """With probability `rotate_with_proba`, Rotate by a random angle within `angle_limits`."""

    def __init__(
        self, angle_limits: Any, zoom_in: bool = False, zoom_out: bool = False, rotate_with_proba: float = 1.0
    ) -> None:
        if not (angle_limits[0] < angle_limits[1] and 0 <= rotate_with_proba <= 1):
            raise ValueError("RandomRotation needs increasing angle_limits, and a probability from 0 to 1")
        super().__init__(_random_rotation, angle_limits, zoom_in, zoom_out, rotate_with_proba)


class RandomFlipLeftRight(_Transform):
    """Mirrors half of the pictures."""

    def __init__(self) -> None:
        super().__init__(image.random_flip_left_right)


class RandomFlipTopBottom(_Transform):
    """Turns half of the pictures upside down."""

    def __init__(self) -> None:
        super().__init__(image.random_flip_top_bottom)


class RandomBrightness(_Transform):
    """Scales the brightness by a factor within `brightness` of 1."""

    def __init__(self, brightness: float) -> None:
        super().__init__(image.random_brightness, max(0, 1 - brightness), 1 + brightness)


class RandomContrast(_Transform):
    """Scales the contrast by a factor within `contrast` of 1."""

    def __init__(self, contrast: float) -> None:
        super().__init__(image.random_contrast, max(0, 1 - contrast), 1 + contrast)


class RandomSaturation(_Transform):
    """Scales the saturation by a factor within `saturation` of 1."""

    def __init__(self, saturation: float) -> None:
        super().__init__(image.random_saturation, max(0, 1 - saturation), 1 + saturation)


class RandomHue(_Transform):
    """Turns the hue either way, by up to the share `hue` of the colour circle."""

    def __init__(self, hue: float) -> None:
        super().__init__(image.random_hue, max(0, 1 - hue), 1 + hue)


class RandomColorJitter(_Transform):
    """Random changes of brightness, contrast, saturation and hue, in a random order."""

    def __init__(self, brightness: float = 0, contrast: float = 0, saturation: float = 0, hue: float = 0) -> None:
        super().__init__(image.random_color_jitter, brightness, contrast, saturation, hue)


class RandomLighting(_Transform):
    """AlexNet's noise along the principal components of colour, with deviation `alpha`."""

    def __init__(self, alpha: float) -> None:
        super().__init__(image.random_lighting, alpha)
