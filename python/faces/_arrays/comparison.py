"""Whether arrays are equal or close, and what kind of thing a value is."""

from __future__ import annotations

from . import reductions
from .engine import Any, coerce, ops, together
from .scalars import generic

__all__ = "allclose array_equal array_equiv isclose iscomplexobj isrealobj isscalar iterable".split()


def isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Any:
    a, b = together(a, b, floats=True)
    close = (abs(a - b) <= atol + rtol * abs(b)) & ops.isfinite(b) | (a == b)
    return close | ops.isnan(a) & ops.isnan(b) if equal_nan else close


def allclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> bool:
    return bool(reductions.all(isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    try:
        a, b = together(coerce(a1), coerce(a2))
    except (TypeError, ValueError):
        return False
    return a.shape == b.shape and bool(reductions.all((a == b) | ops.isnan(a) & ops.isnan(b) if equal_nan else a == b))


def array_equiv(a1: Any, a2: Any) -> bool:
    try:
        return bool(reductions.all(coerce(a1) == coerce(a2)))
    except (TypeError, ValueError):
        return False


def isscalar(element: Any) -> bool:
    return isinstance(element, (generic, int, float, complex, str, bytes))


def iscomplexobj(x: Any) -> bool:
    return isinstance(x, complex) or getattr(getattr(x, "dtype", None), "kind", "") == "c"


def isrealobj(x: Any) -> bool:
    return not iscomplexobj(x)


def iterable(y: Any) -> bool:
    try:
        iter(y)
    except TypeError:
        return False
    return True
