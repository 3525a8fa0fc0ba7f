"""`mxnet.npx`: what deep learning needs beyond `mxnet.np`."""

from __future__ import annotations

from _arrays.engine import NP as _NP
from _arrays.engine import Any
from _arrays.saving import parse_file as _parse_file
from _gradbook_unsupported import missing_from as _missing_from

from .._operators.registry import EXTENSION as _EXTENSION
from .._operators.registry import published as _published
from ..context import Context, cpu, cpu_pinned, current_context, gpu, num_gpus
from ..ndarray import files as _files
from ..ndarray.functions import waitall
from ..util import is_np_array, is_np_shape, reset_np, set_np
from . import random

_operators = _published(_EXTENSION)
globals().update(_operators)

__all__ = [
    *_operators,
    *("Context", "cpu", "cpu_pinned", "current_context", "gpu", "is_np_array", "is_np_shape", "load", "num_gpus"),
    *("random", "reset_np", "save", "set_np", "waitall"),
]
__getattr__ = _missing_from(__name__, {"image": "image"})


def save(file: Any, arr: Any) -> None:
    """Save an array, a list of arrays, or a dictionary of them by name."""
    _files.save(file, arr)


def load(file: Any) -> Any:
    """The list or dictionary that `save` wrote."""
    return _parse_file(file, lambda data: _files.parse(data, _NP))
