"""`npx.image`: the image operators, and all of `mxnet.image`."""

from __future__ import annotations

from _arrays.engine import NP, Any
from _gradbook import Adapter

from .._operators import layers_image  # noqa: F401
from .._operators.registry import CLASSIC, published

globals().update({name: Adapter(each.__wrapped__, NP) for name, each in published(CLASSIC, "image").items()})


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    from .. import image

    return getattr(image, name)
