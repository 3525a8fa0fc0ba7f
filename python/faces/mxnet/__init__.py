"""MXNet 1.9's Python API, on gradbook's core."""

from __future__ import annotations

from _gradbook_unsupported import missing_from as _missing_from

from . import autograd, base, context, ndarray, numpy, numpy_extension, random, util
from .base import MXNetError
from .context import Context, cpu, cpu_pinned, current_context, gpu
from .util import is_np_array, is_np_shape, np_array, np_shape, set_np_shape, use_np, use_np_array, use_np_shape

__version__ = "1.9.1"

nd, np, npx, rnd = ndarray, numpy, numpy_extension, random
# A HybridBlock reaches these through F.
vars(nd).update(np=np, npx=npx)

__all__ = """
    Context MXNetError autograd base context cpu cpu_pinned current_context gpu is_np_array is_np_shape nd ndarray np
    np_array np_shape npx numpy numpy_extension random set_np_shape use_np use_np_array use_np_shape util
""".split()

_LATER = """
    attribute callback contrib engine executor gluon image initializer io kvstore lr_scheduler metric model module
    monitor name onnx operator optimizer profiler recordio rnn runtime symbol test_utils visualization
"""
_SHORT = {"init": "initializer", "img": "image", "kv": "kvstore", "mod": "module", "mon": "monitor", "sym": "symbol"}
_SHORT |= {"viz": "visualization"}
_find = _missing_from(__name__, {name: name for name in _LATER.split()} | _SHORT)


def __getattr__(name: str) -> object:
    return _find("attribute").AttrScope if name == "AttrScope" else _find(name)
