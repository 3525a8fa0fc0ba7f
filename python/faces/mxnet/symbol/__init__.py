"""`mxnet.sym`: graphs of the operators of `nd`, which are described first and run later."""

from __future__ import annotations

from _gradbook_unsupported import missing_from as _missing_from
from mxnet.symbol import _functions
from mxnet.symbol._functions import Group, Variable, full, load, load_json, ones, var, zeros
from mxnet.symbol.symbol import Symbol

_public = _functions.builders("") | {name: getattr(_functions, name) for name in _functions.__all__}
globals().update(_public)

__all__ = ["Group", "Symbol", "Variable", "full", "load", "load_json", "ones", "var", "zeros", *_public]
_LATER = {name: name for name in "_internal contrib image linalg numpy numpy_extension op random".split()}
__getattr__ = _missing_from(__name__, _LATER | {"np": "numpy", "npx": "numpy_extension", "sparse": "op"})
