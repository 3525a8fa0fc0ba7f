"""`mxnet.nd`: MXNet's classic arrays and operators."""

from __future__ import annotations

from _gradbook_unsupported import missing_from as _missing_from

from .._operators.registry import CLASSIC as _CLASSIC
from .._operators.registry import published as _published
from . import cached_op, dlpack, files, functions, random
from .ndarray import NDArray

_public = _published(_CLASSIC) | {
    name: getattr(module, name) for module in (cached_op, dlpack, files, functions) for name in module.__all__
}
globals().update(_public)
NDArray._adopt(_public)

__all__ = [*_public, "NDArray", "random"]
__getattr__ = _missing_from(__name__, {name: name for name in ("contrib", "image", "linalg", "op", "sparse")})
