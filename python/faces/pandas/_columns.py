"""Columns: flat `numpy` arrays of numbers, or lists of objects. None is ever changed, so tables share them."""

from __future__ import annotations

import _gradbook
import _gradbook_tables as rows
import numpy as np
from _arrays.dtypes import OBJECT
from _arrays.engine import NUMPY, Any, ops
from _arrays.objects import ObjectArray, array_of
from _gradbook import Array

from ._keywords import unsupported

NAN = float("nan")
TRUTH_TYPES = {bool, np.bool_}


class Holder:
    """A Series, an Index or a Categorical: something that stands for one column."""

    __slots__ = ()
    _column: Any


class Coded(list):
    """A column of objects that are all among the categories of its dtype."""

    def __init__(self, items: Any, dtype: Any) -> None:
        super().__init__(items)
        self.dtype = dtype


def is_list_like(value: Any) -> bool:
    if isinstance(value, Array):
        return value.ndim > 0
    return hasattr(type(value), "__iter__") and not isinstance(value, (str, bytes))


def as_list(value: Any) -> list[Any]:
    """One label or several, as a list. A tuple is one label."""
    return list(value) if is_list_like(value) and not isinstance(value, tuple) else [value]


def is_missing(value: Any) -> bool:
    return value is None or isinstance(value, (float, np.floating)) and bool(value != value)


def is_numeric(column: Any) -> bool:
    return not isinstance(column, list)


def dtype_of(column: Any) -> Any:
    return OBJECT if type(column) is list else column.dtype


def kind_of(column: Any) -> str:
    return "O" if isinstance(column, list) else column.dtype.kind


def items_of(column: Any) -> list[Any]:
    """The caller must not change the list."""
    return column if isinstance(column, list) else column.tolist()


def like(model: Any, items: list[Any]) -> list[Any]:
    return Coded(items, model.dtype) if isinstance(model, Coded) else items


def inferred(items: list[Any]) -> Any:
    """Numbers become an array, with NaN for None."""
    kinds = set(map(type, items))
    has_none = type(None) in kinds
    kinds.discard(type(None))
    if kinds and kinds <= TRUTH_TYPES and not has_none:
        return _gradbook.from_nested(NUMPY, items, None, None)
    if not kinds or kinds & TRUTH_TYPES or not all(issubclass(kind, (int, float, np.number)) for kind in kinds):
        return items
    if has_none:
        return _gradbook.from_nested(NUMPY, [NAN if item is None else item for item in items], "float64", None)
    numbers = _gradbook.from_nested(NUMPY, items, None, None)
    # A float would lose the digits of an integer beyond 64 bits.
    if kinds == {int} and numbers.dtype.kind == "f":
        return np.array(items, "uint64") if min(items) >= 0 and max(items) < 2**64 else items
    return numbers


def column_of(values: Any) -> Any:
    if isinstance(values, Holder):
        return values._column
    if getattr(values, "ndim", 1) != 1:
        raise ValueError(f"Data must be 1-dimensional, got ndarray of shape {values.shape} instead")
    if isinstance(values, Array):
        return values._converted(NUMPY, None, None)
    if isinstance(values, ObjectArray):
        return values.elements()
    if isinstance(values, range):
        return np.arange(values.start, values.stop, values.step)
    if isinstance(values, (set, frozenset)):
        raise TypeError(f"{type(values).__name__!r} type is unordered")
    return values if isinstance(values, Coded) else inferred(list(values))


def repeated(value: Any, count: int) -> Any:
    one = column_of(value.reshape(1)) if isinstance(value, Array) else inferred([value])
    return one * count if isinstance(one, list) else ops.broadcast_to(one, (count,))


def exported(column: Any) -> Any:
    """As an array that the user may change."""
    return array_of(list(column), len(column)) if isinstance(column, list) else ops.copy(column)


def missing(column: Any) -> Any:
    return rows.missing(column) if isinstance(column, list) else ops.isnan(column)


def positions_of(mask: Any) -> Any:
    return ops.nonzero(mask)[0]


def take(column: Any, positions: Any) -> Any:
    """By a slice, or by an array of positions that are in range."""
    if isinstance(column, list):
        return like(column, column[positions] if isinstance(positions, slice) else rows.gather(column, positions, NAN))
    if isinstance(positions, slice):
        return column[positions]
    return ops.take(column, positions, 0, "clip") if positions.size else column[:0]


def take_or_nan(column: Any, positions: Any) -> Any:
    """A position of -1 gives a missing value."""
    absent = positions < 0
    if isinstance(column, list) or not absent.any():
        return take(column, positions)
    if kind_of(column) == "b":
        return take(column.tolist(), positions)
    return np.where(absent, NAN, take(column, positions)) if len(column) else np.full(len(positions), NAN)


def present(column: Any) -> Any:
    if kind_of(column) in "biu":
        return column
    absent = missing(column)
    return take(column, positions_of(~absent)) if absent.any() else column


def unified(columns: list[Any]) -> list[Any]:
    """The columns in one dtype. Truth values and numbers have only `object` in common."""
    kinds = set(map(kind_of, columns))
    if "O" not in kinds and (kinds == {"b"} or "b" not in kinds):
        return _gradbook.together(*columns) if columns else []
    if all(isinstance(column, Coded) and column.dtype == columns[0].dtype for column in columns):
        return columns
    return [list(column) if isinstance(column, Coded) else items_of(column) for column in columns]


def joined(columns: list[Any]) -> Any:
    """End to end. Empty ones have no say in the dtype."""
    parts = unified([column for column in columns if len(column)] or columns[:1])
    if not parts:
        return []
    if is_numeric(parts[0]):
        return ops.concatenate(parts, 0)
    items: list[Any] = []
    for part in parts:
        items += part
    return like(parts[0], items)


def fitted(values: Any, column: Any) -> Any:
    """The values in the column's dtype, if that loses nothing."""
    if isinstance(column, Coded):
        fit = column.dtype._applied(values)
        if (missing(fit) != missing(values)).any():
            raise TypeError("Cannot setitem on a Categorical with a new category, set the categories first")
        return fit
    if isinstance(column, list):
        return values
    if isinstance(values, list) and kind_of(column) != "b":
        values = inferred([NAN if value is None else value for value in values])
    if kind_of(values) in "Ob" or kind_of(column) == "b" or values.dtype is column.dtype:
        return values
    narrow = values.astype(column.dtype)
    return narrow if kind_of(column) == "f" or (narrow == values).all() else values


def put(column: Any, positions: Any, values: Any) -> Any:
    """With one value, or one for each position, written there. The dtype widens if it must."""
    if not len(positions):
        return column
    column, values = unified([column, fitted(values, column)])
    if is_numeric(column):
        return ops.put(column, positions, ops.broadcast_to(values, positions.shape), 0, False)
    if len(positions) == 1:
        changed = like(column, column.copy())
        changed[positions._item()] = values[0]
        return changed
    sources = ops.broadcast_to(np.arange(len(values)) + len(column), positions.shape)
    return take(like(column, column + values), ops.put(np.arange(len(column)), positions, sources, 0, False))


def replaced(column: Any, mask: Any, other: Any) -> Any:
    """`other` is one value or a whole column."""
    positions = positions_of(mask)
    return put(column, positions, other if len(other) != len(column) else take(other, positions))


def cast(column: Any, dtype: Any) -> Any:
    from ._categories import CategoricalDtype

    if isinstance(dtype, CategoricalDtype):
        return dtype._applied(column)
    if isinstance(dtype, str) and dtype == "category":
        return column if isinstance(column, Coded) else CategoricalDtype()._applied(column)
    if isinstance(dtype, str) and (dtype[:1].isupper() and len(dtype) > 3 or dtype in ("string", "boolean")):
        raise unsupported(f"the nullable dtype {dtype!r}")
    dtype = np.dtype(dtype)
    if dtype.kind == "U":
        return list(map(str, column if dtype_of(column) in ("float32", "float16") else items_of(column)))
    if dtype.kind == "O":
        return list(items_of(column))
    if isinstance(column, list):
        return array_of(column, len(column), dtype)
    if kind_of(column) == "f" and dtype.kind in "iu" and not np.isfinite(column).all():
        raise ValueError("Cannot convert non-finite values (NA or inf) to integer")
    return column.astype(dtype, copy=False)


def numbers_of(column: Any, purpose: str) -> Any:
    """Objects count if each is a number."""
    if is_numeric(column):
        return column
    if isinstance(column, Coded) or not all(issubclass(kind, (int, float, np.generic)) for kind in kinds_in(column)):
        raise TypeError(f"{purpose} needs numbers, not {dtype_of(column)} values; select the numeric columns")
    return array_of(column, len(column), float)


def kinds_in(column: list[Any]) -> set[type]:
    return set(map(type, present(column)))


def matrix_of(columns: list[Any], count: int) -> Any:
    """The columns side by side, in an array of two axes."""
    parts = unified(columns)
    if not parts:
        return np.zeros((count, 0))
    return ops.stack(parts, 1) if is_numeric(parts[0]) else array_of(joined(parts), (len(parts), count)).T
