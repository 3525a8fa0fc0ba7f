"""NumPy 2, as notebooks use it, on gradbook's core. It keeps the names that NumPy 1 had too."""

from __future__ import annotations

import builtins as _builtins
from math import e, inf, nan, pi

import _arrays
from _arrays import dtypes as _dtypes
from _arrays import printing as _printing
from _arrays import scalars as _scalars
from _arrays.engine import NUMPY as _NUMPY
from _arrays.errors import AxisError
from _arrays.host_array import ndarray
from _arrays.ufuncs import ufunc
from _gradbook_unsupported import missing_from as _missing_from

from . import _conveniences, _files, _polynomial, _rules, _standard, _text_files

__version__ = "2.3.0"

euler_gamma = 0.5772156649015329
newaxis = None
Inf = Infinity = PINF = infty = inf
NaN = NAN = nan
NINF, NZERO, PZERO = -inf, -0.0, 0.0

_SCALAR_ALIASES = {
    **{"bool": "bool_", "ubyte": "uint8", "byte": "int8", "intc": "int32", "half": "float16", "single": "float32"},
    **dict.fromkeys(("int_", "intp", "long", "longlong"), "int64"),
    **{"short": "int16", "ushort": "uint16", "uintc": "uint32", "csingle": "complex64"},
    **dict.fromkeys(("uint", "uintp", "ulong", "ulonglong"), "uint64"),
    **dict.fromkeys(("cdouble", "complex_"), "complex128"),
    **dict.fromkeys(("double", "float_"), "float64"),
}
_SCALAR_NAMES = """
    bool_ complex64 complex128 complexfloating float16 float32 float64 floating generic inexact int8 int16 int32 int64
    integer number object_ signedinteger str_ uint8 uint16 uint32 uint64 unsignedinteger
"""
_DTYPE_NAMES = "can_cast dtype finfo iinfo issubdtype min_scalar_type promote_types result_type"

_public = _arrays.namespace(_NUMPY)
_public |= {
    name: getattr(_scalars, _SCALAR_ALIASES.get(name, name)) for name in (*_SCALAR_NAMES.split(), *_SCALAR_ALIASES)
}
_public |= {name: getattr(_dtypes, name) for name in _DTYPE_NAMES.split()}
for _module in (_printing, _conveniences, _files, _polynomial, _standard, _text_files):
    _public |= {name: getattr(_module, name) for name in _module.__all__}
_public |= {f"bitwise_{name}": _public[name] for name in ("invert", "left_shift", "right_shift")}
_public |= {name: _rules.extended(name, _public[name]) for name in _rules.NAMES}
_public |= {"True_": _scalars.TRUTHS[True], "False_": _scalars.TRUTHS[False]}
globals().update(
    _public,
    complex=_builtins.complex,
    int=_builtins.int,
    float=_builtins.float,
    object=_builtins.object,
    str=_builtins.str,
)

__all__ = [*_public, "AxisError", "e", "euler_gamma", "inf", "nan", "ndarray", "newaxis", "pi", "ufunc"]
__getattr__ = _missing_from(
    __name__, {name: name for name in ("exceptions", "fft", "lib", "linalg", "random", "testing", "typing")}
)
