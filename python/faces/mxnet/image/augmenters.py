"""Augmenters: callable objects that change one picture, most of them at random."""

from __future__ import annotations

import math
import random

from _arrays.engine import NP, ops
from mxnet._dialects import as_array
from mxnet._operators import layers_image
from mxnet.image import pictures

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.image.pictures import Size
    from mxnet.ndarray import NDArray

__all__ = [
    "Augmenter", "BrightnessJitterAug", "CastAug", "CenterCropAug", "ColorJitterAug", "ColorNormalizeAug",
    "ContrastJitterAug", "CreateAugmenter", "ForceResizeAug", "HorizontalFlipAug", "HueJitterAug", "LightingAug",
    "RandomCropAug", "RandomGrayAug", "RandomOrderAug", "RandomSizedCropAug", "ResizeAug", "SaturationJitterAug",
    "SequentialAug",
]  # fmt: skip


class Augmenter:
    """The base class. Its keywords become attributes, and are what `dumps` lists."""

    def __init__(self, **kwargs: Any) -> None:
        self._kwargs = {key: value.tolist() if hasattr(value, "tolist") else value for key, value in kwargs.items()}
        vars(self).update(kwargs)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def dumps(self) -> Any:
        """The name and arguments as JSON."""
        import json

        return json.dumps([type(self).__name__.lower(), self._kwargs])

    def __call__(self, src: NDArray) -> NDArray:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")


class SequentialAug(Augmenter):
    """Applies the augmenters `ts` in order."""

    def __init__(self, ts: list[Augmenter]) -> None:
        super().__init__()
        self.ts = ts

    def dumps(self) -> Any:
        return [type(self).__name__.lower(), [step.dumps() for step in self.ts]]

    def __call__(self, src: NDArray) -> NDArray:
        for step in self.ts:
            src = step(src)
        return src


class RandomOrderAug(SequentialAug):
    """Applies the augmenters `ts` in a random order."""

    def __call__(self, src: NDArray) -> NDArray:
        random.shuffle(self.ts)
        return super().__call__(src)


class _Sized(Augmenter):
    def __init__(self, size: Any, interp: int = 2) -> None:
        super().__init__(size=size, interp=interp)


class ResizeAug(_Sized):
    """Makes the shorter side `size`."""

    def __call__(self, src: NDArray) -> NDArray:
        return pictures.resize_short(src, self.size, self.interp)


class ForceResizeAug(_Sized):
    """Resizes to the width and height `size`."""

    def __call__(self, src: NDArray) -> NDArray:
        return pictures.imresize(src, self.size[0], self.size[1], self.interp)


class RandomCropAug(_Sized):
    """Applies `random_crop`."""

    def __call__(self, src: NDArray) -> NDArray:
        return pictures.random_crop(src, self.size, self.interp)[0]


class CenterCropAug(_Sized):
    """Applies `center_crop`."""

    def __call__(self, src: NDArray) -> NDArray:
        return pictures.center_crop(src, self.size, self.interp)[0]


class RandomSizedCropAug(Augmenter):
    """Applies `random_size_crop`."""

    def __init__(self, size: Size, area: Any, ratio: tuple[float, float], interp: int = 2) -> None:
        super().__init__(size=size, area=area, ratio=ratio, interp=interp)

    def __call__(self, src: NDArray) -> NDArray:
        return pictures.random_size_crop(src, self.size, self.area, self.ratio, self.interp)[0]


def _jittered(src: NDArray, quality: str, spread: float) -> NDArray:
    return ops.adjust_colour(src, quality, as_array(1 + random.uniform(-spread, spread), NP, "float32", src))


class BrightnessJitterAug(Augmenter):
    """Scales the brightness by a factor within `brightness` of 1."""

    def __init__(self, brightness: float) -> None:
        super().__init__(brightness=brightness)

    def __call__(self, src: NDArray) -> NDArray:
        return _jittered(src, "brightness", self.brightness)


class ContrastJitterAug(Augmenter):
    """Scales the contrast by a factor within `contrast` of 1."""

    def __init__(self, contrast: float) -> None:
        super().__init__(contrast=contrast)

    def __call__(self, src: NDArray) -> NDArray:
        return _jittered(src, "contrast", self.contrast)


class SaturationJitterAug(Augmenter):
    """Scales the saturation by a factor within `saturation` of 1."""

    def __init__(self, saturation: float) -> None:
        super().__init__(saturation=saturation)

    def __call__(self, src: NDArray) -> NDArray:
        return _jittered(src, "saturation", self.saturation)


def _mixed(src: NDArray, matrix: Any) -> NDArray:
    """Each new channel is one row of `matrix` times the old ones."""
    return ops.dense(src, as_array(matrix, src._dialect, src.dtype, src), None, False)


class HueJitterAug(Augmenter):
    """Turns the colours of float pixels in the YIQ plane, by up to `hue` of a half circle either way."""

    def __init__(self, hue: float) -> None:
        super().__init__(hue=hue)

    def __call__(self, src: NDArray) -> NDArray:
        angle = math.pi * random.uniform(-self.hue, self.hue)
        cos, sin = math.cos(angle), math.sin(angle)
        yiq = _mixed(src, [[0.299, 0.587, 0.114], [0.596, -0.274, -0.321], [0.211, -0.523, 0.311]])
        turned = _mixed(yiq, [[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
        return _mixed(turned, [[1, 0.956, 0.621], [1, -0.272, -0.647], [1, -1.107, 1.705]])


class ColorJitterAug(RandomOrderAug):
    """The jitters of brightness, contrast and saturation, in a random order."""

    def __init__(self, brightness: float, contrast: float, saturation: float) -> None:
        kinds = (BrightnessJitterAug, brightness), (ContrastJitterAug, contrast), (SaturationJitterAug, saturation)
        super().__init__([kind(spread) for kind, spread in kinds if spread > 0])


class LightingAug(Augmenter):
    """Adds normal noise, of deviation `alphastd`, along the given principal components of colour."""

    def __init__(self, alphastd: float, eigval: Any, eigvec: Any) -> None:
        super().__init__(alphastd=alphastd, eigval=eigval, eigvec=eigvec)

    def __call__(self, src: NDArray) -> NDArray:
        alpha = ops.normal(0.0, self.alphastd, 3, "float32", dialect=src._dialect, ctx=src)
        return layers_image.lit(src, alpha, self.eigval, self.eigvec)


class ColorNormalizeAug(Augmenter):
    """Applies `color_normalize`."""

    def __init__(self, mean: Any, std: Any) -> None:
        super().__init__(mean=mean, std=std)

    def __call__(self, src: NDArray) -> NDArray:
        return pictures.color_normalize(src, self.mean, self.std)


class RandomGrayAug(Augmenter):
    """Makes float pixels grey, with probability `p`."""

    def __init__(self, p: float) -> None:
        super().__init__(p=p)

    def __call__(self, src: NDArray) -> NDArray:
        return _mixed(src, [[0.21, 0.72, 0.07]] * 3) if random.random() < self.p else src


class HorizontalFlipAug(Augmenter):
    """Mirrors, with probability `p`."""

    def __init__(self, p: float) -> None:
        super().__init__(p=p)

    def __call__(self, src: NDArray) -> NDArray:
        return layers_image.flip_left_right(src) if random.random() < self.p else src


class CastAug(Augmenter):
    """Changes the dtype to `typ`."""

    def __init__(self, typ: Any = "float32") -> None:
        super().__init__(type=typ)
        self.typ = typ

    def __call__(self, src: NDArray) -> NDArray:
        return ops.cast(src, self.typ)


def CreateAugmenter(
    data_shape: tuple[int, int, int],
    resize: int = 0,
    rand_crop: bool = False,
    rand_resize: bool = False,
    rand_mirror: bool = False,
    mean: Any = None,
    std: Any = None,
    brightness: float = 0,
    contrast: float = 0,
    saturation: float = 0,
    hue: float = 0,
    pca_noise: float = 0,
    rand_gray: float = 0,
    inter_method: int = 2,
) -> list[Augmenter]:
    """The usual augmenters for pictures of (channels, height, width). A `mean` or `std` of True is ImageNet's."""
    size = data_shape[2], data_shape[1]
    if rand_resize and not rand_crop:
        raise AssertionError("rand_resize needs rand_crop")
    crop = (RandomCropAug if rand_crop else CenterCropAug)(size, inter_method)
    steps = [
        (resize > 0, ResizeAug(resize, inter_method)),
        (True, RandomSizedCropAug(size, 0.08, (3 / 4, 4 / 3), inter_method) if rand_resize else crop),
        (rand_mirror, HorizontalFlipAug(0.5)),
    ]
    colours = colour_augmenters(mean, std, brightness, contrast, saturation, hue, pca_noise, rand_gray)
    return [step for is_wanted, step in steps if is_wanted] + colours


def colour_augmenters(
    mean: Any,
    std: Any,
    brightness: float,
    contrast: float,
    saturation: float,
    hue: float,
    pca_noise: float,
    rand_gray: float,
) -> list[Augmenter]:
    mean, std = (123.68, 116.28, 103.53) if mean is True else mean, (58.395, 57.12, 57.375) if std is True else std
    steps = [
        (True, CastAug()),
        (brightness or contrast or saturation, ColorJitterAug(brightness, contrast, saturation)),
        (hue, HueJitterAug(hue)),
        (pca_noise > 0, LightingAug(pca_noise, layers_image.EIGENVALUES, layers_image.EIGENVECTORS)),
        (rand_gray > 0, RandomGrayAug(rand_gray)),
        (mean is not None or std is not None, ColorNormalizeAug(mean, std)),
    ]
    return [step for is_wanted, step in steps if is_wanted]
