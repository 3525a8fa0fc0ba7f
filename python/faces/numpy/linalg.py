"""Linear algebra."""

from _arrays import layout, linalg, products
from _arrays.engine import Any, axes_of, coerce
from _arrays.linalg import *  # noqa: F403
from _arrays.products import cross as cross
from _arrays.products import outer as outer
from _arrays.products import tensordot as tensordot
from _gradbook_unsupported import missing_from

from ._standard import matrix_transpose as matrix_transpose
from ._standard import vecdot as vecdot

__all__ = (
    linalg.__all__ + "cross diagonal matrix_norm matrix_transpose outer tensordot trace vecdot vector_norm".split()
)


def diagonal(x: Any, /, *, offset: int = 0) -> Any:
    return layout.diagonal(x, offset, -2, -1)


def trace(x: Any, /, *, offset: int = 0, dtype: Any = None) -> Any:
    return products.trace(x, offset, -2, -1, dtype)


def matrix_norm(x: Any, /, *, keepdims: bool = False, ord: Any = "fro") -> Any:
    return linalg.norm(x, ord, (-2, -1), keepdims)


def vector_norm(x: Any, /, *, axis: Any = None, keepdims: bool = False, ord: Any = 2) -> Any:
    x = coerce(x)
    axes = axes_of(axis, x.ndim)
    lines = layout.moveaxis(x, axes, tuple(range(len(axes))))
    norms = linalg.norm(lines.reshape((-1, *lines.shape[len(axes) :])), ord, 0)
    return coerce(norms).reshape([1 if at in axes else size for at, size in enumerate(x.shape)]) if keepdims else norms


__getattr__ = missing_from(__name__)
