"""Reading, resizing, cropping and augmenting pictures, whose axes are height, width and channels."""

from __future__ import annotations

from _gradbook_unsupported import missing
from mxnet.image.augmenters import *  # noqa: F403
from mxnet.image.pictures import *  # noqa: F403


def __getattr__(name: str) -> object:
    home = {"ImageIter": "iterator", "ImageDetIter": "detection_iterator"}.get(
        name, "detection" * ("Det" in name or "MultiRand" in name)
    )
    if not home or not hasattr(found := __import__(f"{__name__}.{home}", fromlist=["_"]), name):
        raise missing(__name__, name)
    return getattr(found, name)
