"""Which of NumPy's functions take more than the core does: complex arrays, text and objects, and tables."""

from __future__ import annotations

from _arrays.engine import ND, Any
from _arrays.host_array import ndarray
from _arrays.ufuncs import is_complex

# `linear` runs on each part of the first argument, `joining` on each part of each array in it, and `bilinear` on each
# pair of parts of two arguments. `real` looks only at the shape, and `filling` makes the real part.
COMPLEX = {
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
# The names of functions in `_objects`.
OBJECTS = {
    **dict.fromkeys("array asarray".split(), "making"),
    **{name: name for name in ("empty", "full", "ones", "zeros")},
    **dict.fromkeys("array_split copy delete expand_dims flip ravel repeat reshape roll split".split(), "moving"),
    **dict.fromkeys("squeeze take tile transpose".split(), "moving"),
    **dict.fromkeys("shape ndim size".split(), "measuring"),
    **dict.fromkeys("column_stack concatenate hstack stack vstack".split(), "joining"),
    **dict.fromkeys("argsort array_equal in1d intersect1d isin searchsorted setdiff1d sort".split(), "ordering"),
    **{"union1d": "ordering", "unique": "ordering", "append": "appending", "where": "choosing", "select": "selecting"},
}
# A Series or a DataFrame does these itself, and so skips missing values and keeps its labels.
METHODS = "all amax amin any argmax argmin around clip cumprod cumsum max mean min prod round std sum var".split()
METHODS += "array_split split squeeze transpose".split()
NAMES = {*COMPLEX, *OBJECTS, *METHODS}


def second_try(name: str, function: Any, args: Any, kwargs: dict[str, Any], refusal: TypeError) -> Any:
    if name in COMPLEX and is_complex([*args, *kwargs.values()]):
        from . import _complex

        return getattr(_complex, COMPLEX[name])(function, *args, **kwargs)
    if name in OBJECTS and str(refusal).endswith(("only of numbers", "data type not understood")):
        from . import _objects

        return getattr(_objects, OBJECTS[name])(function, *args, **kwargs)
    raise refusal


def extended(name: str, function: Any) -> Any:
    """The function, with a second try by its rule once the core has refused an argument."""
    is_method = name in METHODS

    def wider(*args: Any, **kwargs: Any) -> Any:
        if is_method and args and type(args[0]) not in (ndarray, list):
            if hasattr(type(args[0]), "_numpy_function"):
                return args[0]._numpy_function(function.__name__, *args[1:], **kwargs)
            # NumPy leaves these to an array of another library, so `mxnet.nd` gives its own kind.
            if name.startswith("arg") and getattr(args[0], "_dialect", None) == ND and len(args) <= 2:
                return getattr(args[0], name)(**{"axis": args[1] if args[1:] else None} | kwargs)
        try:
            return function(*args, **kwargs)
        except TypeError as error:
            refusal = error
        return second_try(name, function, args, kwargs, refusal)

    wider.__name__ = wider.__qualname__ = name
    wider.__doc__, wider.__wrapped__ = function.__doc__, function  # type: ignore[attr-defined]
    return wider
