"""The core's operators, and the conversions that every array function starts and ends with."""

from __future__ import annotations

import _gradbook
from _gradbook import Array, coerce
from _gradbook import together as together
from _gradbook_unsupported import choice

from .errors import AxisError

# For annotations. Importing `typing` would double the time that `import numpy` takes.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
else:
    Any = object

NUMPY, NP, ND = 0, 1, 2


class Operators:
    """The registry's operators, as attributes."""

    def __init__(self) -> None:
        vars(self).update(_gradbook.operators())


ops: Any = Operators()


def beside(model: Array, a: Any, dtype: Any = None) -> Any:
    """`a` in the dialect and on the device of `model`."""
    a = coerce(a)
    if a._dialect == model._dialect and a._device == model._device and (dtype is None or a.dtype == dtype):
        return a
    return a._converted(model._dialect, dtype, model)


def is_float(a: Array) -> bool:
    return a._dtype_name.startswith("float")


def as_float(a: Any) -> Any:
    a = coerce(a)
    return a if a._dtype_name[0] == "f" else ops.cast(a, "float64" if a._dialect == NUMPY else "float32")


def filled(model: Array, shape: Any, value: Any, dtype: Any = None) -> Any:
    """One value, in the dialect and on the device of `model`, and by default in its dtype."""
    made = ops.full(shape, value, model._dtype_name if dtype is None else dtype, model, dialect=model._dialect)
    # `numpy` gives a scalar for a shape without axes.
    return coerce(made) if model._dialect == NUMPY else made


def counting(model: Array, count: int) -> Any:
    """The int64 numbers below `count`, beside `model`."""
    return ops.sequence(0, 1, count, "int64", model, dialect=model._dialect)


def into(out: Array | None, result: Any) -> Any:
    """The result, written to `out` if there is one."""
    if out is None:
        return result
    if out.shape != getattr(result, "shape", ()):
        raise ValueError(f"out has shape {out.shape}, but the result has shape {getattr(result, 'shape', ())}")
    out[...] = result
    return out


def viewed(view: Any) -> Any:
    """NumPy gives views where MXNet gives copies."""
    return view if not isinstance(view, Array) or view._dialect == NUMPY else ops.copy(view)


def check_order(a: Array, order: str | None) -> None:
    """Only `numpy` has other memory orders than rows."""
    if choice("order", order, ("C", "F", "A", "K", None)) not in ("C", None) and a._dialect != NUMPY:
        raise NotImplementedError(f"order={order!r} is not supported for MXNet's arrays")


def as_tuple(values: Any) -> tuple[Any, ...]:
    """A number or a sequence of them, as a tuple."""
    return (values,) if isinstance(values, (int, float)) or getattr(values, "ndim", 1) == 0 else tuple(values)


def axis_of(axis: int, ndim: int) -> int:
    if not -ndim <= axis < ndim:
        raise AxisError(f"axis {axis} is out of bounds for array of dimension {ndim}")
    return axis.__index__() % ndim


def axes_of(axes: Any, ndim: int) -> tuple[int, ...]:
    """Distinct axes, counted from 0. None is all of them."""
    resolved = tuple(range(ndim)) if axes is None else tuple(axis_of(axis, ndim) for axis in as_tuple(axes))
    if len(set(resolved)) != len(resolved):
        raise ValueError(f"an axis is repeated in {axes}")
    return resolved


def flat_unless(a: Any, axis: int | None) -> tuple[Any, int]:
    """The array and its axis, where None means the one axis of the flattened array."""
    a = coerce(a)
    return (a._reshape(-1), 0) if axis is None or a.ndim == 0 else (a, axis_of(axis, a.ndim))


def along(axis: int, key: Any) -> tuple[Any, ...]:
    """The index that applies `key` to one axis."""
    return (*[slice(None)] * axis, key)
