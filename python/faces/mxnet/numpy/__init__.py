"""`mxnet.np`: NumPy's functions on MXNet's devices, with gradients. Floats are float32 unless asked otherwise."""

from __future__ import annotations

from math import e, inf, nan, pi

import _arrays
from _arrays import dtypes as _dtypes
from _arrays import scalars as _scalars
from _arrays.engine import NP as _NP
from _arrays.printing import set_printoptions
from _gradbook_unsupported import missing_from as _missing_from

from . import _differences, random
from ._array import ndarray

newaxis = None
NaN = NAN = nan
PINF, NINF, NZERO, PZERO = inf, -inf, -0.0, 0.0

_public = _arrays.namespace(_NP) | {name: getattr(_differences, name) for name in _differences.__all__}
_public |= {name: getattr(_scalars, name) for name in "bool_ float16 float32 float64 int8 int32 int64 uint8".split()}
_public |= {
    name: getattr(_dtypes, name) for name in "dtype finfo iinfo min_scalar_type promote_types result_type".split()
}
globals().update(_public, bool=bool)

__all__ = [*_public, "e", "inf", "nan", "ndarray", "newaxis", "pi", "random", "set_printoptions"]
__getattr__ = _missing_from(__name__, {"linalg": "linalg"})
