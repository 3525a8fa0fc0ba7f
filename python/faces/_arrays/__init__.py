"""NumPy's functions and methods, written once for `numpy` and `mxnet.np`.

A function's result has the dialect and the device of its first array. Anything else counts as a `numpy` array.
"""

from __future__ import annotations

import _gradbook

from . import (
    arithmetic,
    assembly,
    binning,
    comparison,
    indexing,
    layout,
    ordering,
    polynomials,
    products,
    reductions,
    scalars,
    statistics,
)
from .creation import Creator
from .dtypes import DTYPES, dtype
from .engine import NUMPY, Any
from .errors import ENGINE_ERRORS
from .host_array import ndarray
from .ufuncs import mixed_operation, ufuncs_of

_gradbook.register_basics(ENGINE_ERRORS, [each.type for each in DTYPES], lambda like: dtype(like).name, mixed_operation)
_gradbook.register_dialect(NUMPY, ndarray, DTYPES)
scalars.TRUTHS += map(scalars.bool_, (False, True))

FAMILIES = (
    *(arithmetic, assembly, binning, comparison, indexing, layout),
    *(ordering, polynomials, products, reductions, statistics),
)


def namespace(dialect: int) -> dict[str, Any]:
    """The public functions, by name."""
    creator = Creator(dialect)
    names = {name: getattr(creator, name) for name in vars(Creator) if not name.startswith("_")}
    for family in FAMILIES:
        names.update({name: getattr(family, name) for name in family.__all__})
    return names | ufuncs_of(dialect)
