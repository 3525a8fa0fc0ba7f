"""Making and writing arrays in code that serves both `nd` and `np`."""

from __future__ import annotations

import _gradbook
from _arrays.engine import ND, NP, ops
from mxnet.util import is_np_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def current_dialect() -> Any:
    """The kind of array that Gluon makes now."""
    return NP if is_np_array() else ND


def as_array(data: Any, dialect: Any, dtype: Any = None, ctx: Any = None) -> Any:
    """A copy of an array or of nested numbers, off the tape. By default it keeps its dtype and context."""
    data = data._dense() if hasattr(data, "_dense") else data
    if not isinstance(data, _gradbook.Array):
        return _gradbook.from_nested(dialect, data, dtype, ctx)
    return data._alias(NP, False)._converted(dialect, dtype, data if ctx is None and data._device >= 0 else ctx)


def overwrite(target: Any, source: Any) -> None:
    """Write to all of `target`, unseen by autograd."""
    target._alias(NP, False)[...] = source._alias(NP, False) if isinstance(source, _gradbook.Array) else source


def dtype_name(dtype: Any) -> str:
    """Such as `float32`, from any way of writing a dtype."""
    return ops.full((), 0, dtype, None, dialect=NP)._dtype_name
