"""Augmenters of a picture together with its objects' boxes.

A label has a row for each object: its class, then its left, top, right and bottom as shares of the picture's sides.
"""

from __future__ import annotations

import math
import random

import numpy
from _arrays.engine import Any
from mxnet._operators.layers_image import flip_left_right
from mxnet.image import augmenters, pictures

__all__ = [
    "CreateDetAugmenter", "CreateMultiRandCropAugmenter", "DetAugmenter", "DetBorrowAug", "DetHorizontalFlipAug",
    "DetRandomCropAug", "DetRandomPadAug", "DetRandomSelectAug",
]  # fmt: skip


class DetAugmenter(augmenters.Augmenter):
    """The base class. `augmenter(picture, label)` gives a new pair."""

    def __call__(self, src: Any, label: Any) -> tuple[Any, Any]:  # type: ignore[override]
        raise NotImplementedError(f"{type(self).__name__} must define __call__")


class DetBorrowAug(DetAugmenter):
    """An augmenter of pictures that moves no box."""

    def __init__(self, augmenter: augmenters.Augmenter) -> None:
        if not isinstance(augmenter, augmenters.Augmenter):
            raise TypeError(f"DetBorrowAug needs an Augmenter, not {type(augmenter).__name__}")
        super().__init__(augmenter=augmenter)

    def dumps(self) -> Any:
        return [type(self).__name__.lower(), self.augmenter.dumps()]

    def __call__(self, src: Any, label: Any) -> tuple[Any, Any]:  # type: ignore[override]
        return self.augmenter(src), label


class DetRandomSelectAug(DetAugmenter):
    """One of `aug_list`, or with probability `skip_prob` none."""

    def __init__(self, aug_list: Any, skip_prob: float = 0) -> None:
        listed = list(aug_list) if isinstance(aug_list, (list, tuple)) else [aug_list]
        if not all(isinstance(each, DetAugmenter) for each in listed):
            raise ValueError("DetRandomSelectAug chooses among DetAugmenters")
        super().__init__(aug_list=listed, skip_prob=skip_prob if listed else 1)

    def dumps(self) -> Any:
        return [type(self).__name__.lower(), [each.dumps() for each in self.aug_list]]

    def __call__(self, src: Any, label: Any) -> tuple[Any, Any]:  # type: ignore[override]
        return (src, label) if random.random() < self.skip_prob else random.choice(self.aug_list)(src, label)


class DetHorizontalFlipAug(DetAugmenter):
    """The mirror image, with probability `p`."""

    def __init__(self, p: float) -> None:
        super().__init__(p=p)

    def __call__(self, src: Any, label: Any) -> tuple[Any, Any]:  # type: ignore[override]
        if random.random() >= self.p:
            return src, label
        rows = [
            [kind, 1 - right, top, 1 - left, bottom, *rest] for kind, left, top, right, bottom, *rest in label.tolist()
        ]
        return flip_left_right(src), numpy.array(rows, label.dtype)


def _area(row: list[float]) -> float:
    return max(row[3] - row[1], 0) * max(row[4] - row[2], 0)


def _seen_through(frame: tuple[int, ...], src: Any, rows: list[list[float]]) -> list[list[float]]:
    """The rows in the shares of a left, top, width and height in pixels, with the boxes cut to it."""
    scales = [(src.shape[1], frame[0], frame[2]), (src.shape[0], frame[1], frame[3])] * 2

    def moved(box: list[float]) -> list[float]:
        return [
            min(max((share * old - start) / new, 0), 1) for share, (old, start, new) in zip(box, scales, strict=True)
        ]

    return [[row[0], *moved(row[1:5]), *row[5:]] for row in rows]


class _Framing(DetAugmenter):
    def __init__(self, aspect_ratio_range: Any, area_range: Any, **settings: Any) -> None:
        ratios, areas = (
            each if isinstance(each, (tuple, list)) else (each, each) for each in (aspect_ratio_range, area_range)
        )
        if not (0 < ratios[0] <= ratios[1] and 0 <= areas[0] <= areas[1]):
            raise ValueError(f"{type(self).__name__} needs increasing, positive ranges, not {ratios} and {areas}")
        super().__init__(aspect_ratio_range=ratios, area_range=areas, **settings)

    def _frames(self, src: Any, is_outside: bool) -> Any:
        """Random frames of an allowed area and shape, inside the picture or around it."""
        height, width = src.shape[:2]
        for _ in range(self.max_attempts):
            ratio = random.uniform(*self.aspect_ratio_range)
            least, most = (math.sqrt(share * height * width / ratio) for share in self.area_range)
            least, most = (
                (max(least, height, width / ratio), most) if is_outside else (least, min(most, height, width / ratio))
            )
            h = round(random.uniform(least, most))
            w = round(h * ratio)
            if least <= most and (w >= width and h >= height if is_outside else 0 < w <= width and 0 < h <= height):
                yield *(random.randint(*sorted((0, spare))) for spare in (width - w, height - h)), w, h


class DetRandomCropAug(_Framing):
    """A random part that has over `min_object_covered` of each object that it touches.

    Objects of which no more than `min_eject_coverage` is left are dropped.
    """

    def __init__(
        self,
        min_object_covered: float = 0.1,
        aspect_ratio_range: Any = (0.75, 1.33),
        area_range: Any = (0.05, 1.0),
        min_eject_coverage: float = 0.3,
        max_attempts: int = 50,
    ) -> None:
        limits = {"min_object_covered": min_object_covered, "min_eject_coverage": min_eject_coverage}
        super().__init__(aspect_ratio_range, area_range, **limits, max_attempts=max_attempts)

    def __call__(self, src: Any, label: Any) -> tuple[Any, Any]:  # type: ignore[override]
        rows = [row for row in label.tolist() if _area(row)]
        for frame in self._frames(src, False):
            share, cut = frame[2] * frame[3] / math.prod(src.shape[:2]), _seen_through(frame, src, rows)
            left = [_area(new) * share / _area(old) for old, new in zip(rows, cut, strict=True)]
            kept = [row for row, part in zip(cut, left, strict=True) if part > self.min_eject_coverage]
            if kept and all(part > self.min_object_covered for part in left if part):
                return pictures.fixed_crop(src, *frame), numpy.array(kept, label.dtype)
        return src, label


class DetRandomPadAug(_Framing):
    """The picture at a random place on a larger one of the colour `pad_val`."""

    def __init__(
        self,
        aspect_ratio_range: Any = (0.75, 1.33),
        area_range: Any = (1.0, 3.0),
        max_attempts: int = 50,
        pad_val: Any = (128, 128, 128),
    ) -> None:
        super().__init__(aspect_ratio_range, area_range, max_attempts=max_attempts, pad_val=pad_val)

    def __call__(self, src: Any, label: Any) -> tuple[Any, Any]:  # type: ignore[override]
        for x, y, w, h in self._frames(src, True):
            fills = self.pad_val if isinstance(self.pad_val, (tuple, list)) else [self.pad_val] * src.shape[2]
            padded = pictures.copyMakeBorder(src, -y, h + y - src.shape[0], -x, w + x - src.shape[1], values=fills)
            return padded, numpy.array(_seen_through((x, y, w, h), src, label.tolist()), label.dtype)
        return src, label


def CreateMultiRandCropAugmenter(
    min_object_covered: Any = 0.1,
    aspect_ratio_range: Any = (0.75, 1.33),
    area_range: Any = (0.05, 1.0),
    min_eject_coverage: Any = 0.3,
    max_attempts: Any = 50,
    skip_prob: float = 0,
) -> DetRandomSelectAug:
    """A choice among DetRandomCropAugs. A setting is one for all, or a list with one for each."""
    given = min_object_covered, aspect_ratio_range, area_range, min_eject_coverage, max_attempts
    settings = [each if isinstance(each, list) else [each] for each in given]
    count = max(map(len, settings))
    columns = [each * count if len(each) == 1 else each for each in settings]
    return DetRandomSelectAug([DetRandomCropAug(*row) for row in zip(*columns, strict=True)], skip_prob)


def CreateDetAugmenter(
    data_shape: tuple[int, int, int],
    resize: int = 0,
    rand_crop: float = 0,
    rand_pad: float = 0,
    rand_gray: float = 0,
    rand_mirror: bool = False,
    mean: Any = None,
    std: Any = None,
    brightness: float = 0,
    contrast: float = 0,
    saturation: float = 0,
    pca_noise: float = 0,
    hue: float = 0,
    inter_method: int = 2,
    min_object_covered: Any = 0.1,
    aspect_ratio_range: Any = (0.75, 1.33),
    area_range: Any = (0.05, 3.0),
    min_eject_coverage: Any = 0.3,
    max_attempts: Any = 50,
    pad_val: Any = (127, 127, 127),
) -> list[DetAugmenter]:
    """The usual augmenters. `rand_crop`, `rand_pad` and `rand_gray` are probabilities."""
    steps: list[DetAugmenter] = [DetBorrowAug(augmenters.ResizeAug(resize, inter_method))] * (resize > 0)
    if rand_crop > 0:
        crop = min_object_covered, aspect_ratio_range, area_range, min_eject_coverage, max_attempts
        steps.append(CreateMultiRandCropAugmenter(*crop, 1 - rand_crop))
    steps += [DetHorizontalFlipAug(0.5)] * bool(rand_mirror)
    if rand_pad > 0:
        pad = DetRandomPadAug(aspect_ratio_range, (1.0, area_range[1]), max_attempts, pad_val)
        steps.append(DetRandomSelectAug(pad, 1 - rand_pad))
    colours = augmenters.colour_augmenters(mean, std, brightness, contrast, saturation, hue, pca_noise, rand_gray)
    return steps + list(
        map(DetBorrowAug, [augmenters.ForceResizeAug((data_shape[2], data_shape[1]), inter_method), *colours])
    )
