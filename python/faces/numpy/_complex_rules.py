"""Which of NumPy's functions take complex arrays, and how each is made from its real form."""

from __future__ import annotations

from _arrays.engine import Any
from _arrays.ufuncs import is_complex

# `linear` runs on each part of the first argument, `joining` on each part of each array in it, and `bilinear` on each
# pair of parts of two arguments. `real` looks only at the shape, and `filling` makes the real part.
RULES = {
    **dict.fromkeys(
        "array asarray copy cumsum diag diagonal diff expand_dims flip mean moveaxis pad ravel".split(), "linear"
    ),
    **dict.fromkeys(
        "repeat reshape roll round around squeeze sum swapaxes take tile trace transpose zeros_like".split(), "linear"
    ),
    **dict.fromkeys("concatenate stack hstack vstack".split(), "joining"),
    **dict.fromkeys("convolve inner kron outer tensordot".split(), "bilinear"),
    **dict.fromkeys("shape ndim size".split(), "real"),
    **dict.fromkeys("zeros ones empty eye".split(), "filling"),
    **dict.fromkeys("allclose isclose".split(), "closeness"),
}


def extended(name: str, function: Any) -> Any:
    """The function, with a second try by its rule once the core has refused something complex."""

    def with_complex(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except TypeError:
            if not is_complex([*args, *kwargs.values()]):
                raise
        from . import _complex

        return getattr(_complex, RULES[name])(function, *args, **kwargs)

    with_complex.__name__ = with_complex.__qualname__ = name
    with_complex.__doc__, with_complex.__wrapped__ = function.__doc__, function  # type: ignore[attr-defined]
    return with_complex
