"""Reading, resizing, cropping and augmenting pictures, whose axes are height, width and channels."""

from __future__ import annotations

from _gradbook_unsupported import missing
from mxnet.image.augmenters import *  # noqa: F403
from mxnet.image.pictures import *  # noqa: F403

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def __getattr__(name: str) -> Any:
    if name != "ImageIter":
        raise missing(__name__, name)
    from mxnet.image.iterator import ImageIter

    return ImageIter
