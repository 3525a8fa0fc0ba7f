"""Small data sets that come with gradbook, so that a first notebook needs no download."""

from __future__ import annotations

import pkgutil

import _gradbook
from mxnet.gluon.data.vision.datasets import LabelledImages

__all__ = ["FASHION_CLASSES", "fashion_sample"]

FASHION_CLASSES = ("t-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "ankle boot")


def fashion_sample() -> tuple[LabelledImages, LabelledImages]:
    """The first 6,000 training and 1,000 test images of Zalando Research's Fashion-MNIST (MIT licence).

    Each item is a (28, 28, 1) uint8 image and its label, as in `gluon.data.vision.FashionMNIST`, which is the full set.
    """

    def read(name: str) -> _gradbook.Array:
        packed = pkgutil.get_data(__name__, f"fashion_sample/{name}-ubyte.gz")
        assert packed is not None, "the faces' loader gives data files"
        return _gradbook.from_idx(_gradbook.gunzip(packed))

    train, test = (
        LabelledImages(read(f"{part}-images-idx3"), read(f"{part}-labels-idx1")) for part in ("train", "t10k")
    )
    return train, test
