"""Element-wise arithmetic with a sparse operand. A result is sparse where MXNet's is.

The functions that give a storage give None when the result is dense.
"""

from __future__ import annotations

import operator
from functools import reduce

import _gradbook
from _arrays.engine import ND, Any, ops
from _arrays.errors import BadValue
from _arrays.ordering import union1d
from _gradbook import Array

from .arrays import BaseSparseNDArray, densified, rows_of, wrapped
from .storage import Csr, Rows
from .updates import write_dense_rows

COMPARISONS = {
    "equal": "eq",
    "not_equal": "ne",
    "less": "lt",
    "less_equal": "le",
    "greater": "gt",
    "greater_equal": "ge",
}
# The core's names, and Python's.
INFIX = {"add": "add", "subtract": "sub", "multiply": "mul", "divide": "truediv", "remainder": "mod", "power": "pow"}


def _compute(name: str, lhs: Any, rhs: Any) -> Any:
    """By `nd`'s rules."""
    operands = (each.as_nd_ndarray() if getattr(each, "_device", -1) >= 0 else each for each in (lhs, rhs))
    return _gradbook.Elementwise(name, ND, False)(*operands)


def _on_values(name: str, lhs: Any, rhs: Any) -> Any:
    return _compute(name, lhs, rhs).as_np_ndarray()


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) or isinstance(value, Array) and value._device < 0 and not value.ndim


def with_fallback(sparse_form: Any, dense_form: Any, operands: Any) -> Any:
    """The result of `sparse_form`, unless that is None.

    The gradient of a sparse array is not zero where the array is, so only `dense_form` can record it.
    """
    result = sparse_form()
    if result is None or isinstance(result, Array):
        is_tracked = any(isinstance(each, BaseSparseNDArray) and each._is_tracked for each in operands)
        return dense_form() if result is None or is_tracked else result.as_nd_ndarray()
    result = wrapped(result)
    if any(isinstance(each, BaseSparseNDArray) and each._is_tracked for each in operands):
        result._stand_in = dense_form().as_np_ndarray()
    return result


def _with_number(name: str, lhs: Any, rhs: Any) -> Any:
    is_first = isinstance(lhs, BaseSparseNDArray)
    array, number = (lhs, rhs) if is_first else (rhs, lhs)

    def apply(compute: Any, values: Any) -> Any:
        return compute(name, values, number) if is_first else compute(name, number, values)

    if name in COMPARISONS:
        keeps_zeros = not apply(lambda name, *pair: getattr(operator, COMPARISONS[name])(*pair), 0)
    else:
        keeps_zeros = {
            "multiply": True,
            "divide": is_first,
            "add": number == 0,
            "subtract": is_first and number == 0,
        }.get(name, False)
    if not keeps_zeros:
        return None
    storage = array._storage.ordered() if name in COMPARISONS else array._storage
    return storage.with_values(apply(_on_values, storage.values))


def merged(name: str, *arrays: Any) -> Any:
    """Sparse arrays of one layout and shape, combined wherever any of them stores a value."""
    if not all(
        isinstance(each, BaseSparseNDArray) and (each.stype, each.shape) == (arrays[0].stype, arrays[0].shape)
        for each in arrays
    ):
        return None
    first = arrays[0]._storage
    keys = reduce(union1d, [each._storage.keys() for each in arrays], first.keys()[:0])
    values = reduce(lambda total, more: _on_values(name, total, more), [each._storage.at(keys) for each in arrays])
    return first.from_keys(first.shape, keys, values)


def same_shape(name: str, lhs: Any, rhs: Any) -> Any:
    if lhs.shape != rhs.shape:
        raise BadValue(f"{name}: shapes {lhs.shape} and {rhs.shape} differ; the broadcast operators allow that")
    if name == "multiply" and (isinstance(lhs, Array) or isinstance(rhs, Array)):
        storage, dense = (rhs._storage, lhs) if isinstance(lhs, Array) else (lhs._storage, rhs)
        return storage.with_values(_on_values(name, storage.values, storage.read_from(dense.as_np_ndarray())))
    return merged(name, lhs, rhs) if name in ("add", "subtract", "multiply") else None


def scaled(name: str, lhs: Any, rhs: Any) -> Any:
    """A CSR matrix multiplied or divided by a dense array that broadcasts to it."""
    if name not in ("multiply", "divide") or lhs.stype != "csr" or not isinstance(rhs, Array) or rhs.ndim > 2:
        return None
    storage: Csr = lhs._storage
    height, width = (1,) * (2 - rhs.ndim) + rhs.shape
    if height not in (1, lhs.shape[0]) or width not in (1, lhs.shape[1]):
        return None
    places = ops.cast(storage.rows(), "int64") * (width if height > 1 else 0) + storage.columns * int(width > 1)
    factors = ops.take(rhs.as_np_ndarray()._reshape(-1), places, 0, "clip")
    return storage.with_values(_on_values(name, storage.values, factors))


def _binary(name: str, lhs: Any, rhs: Any, of_arrays: Any) -> Any:
    if not all(_is_number(each) or getattr(each, "_device", -1) >= 0 for each in (lhs, rhs)):
        return NotImplemented
    form = _with_number if _is_number(lhs) or _is_number(rhs) else of_arrays
    return with_fallback(
        lambda: form(name, lhs, rhs), lambda: _compute(name, densified(lhs), densified(rhs)), (lhs, rhs)
    )


def broadcasting(name: str, lhs: Any, rhs: Any) -> Any:
    """`nd.add` and its kin."""
    return _binary(name, lhs, rhs, scaled)


def keeping_storage(name: str, lhs: Any, rhs: Any) -> Any:
    """`sparse.add` and its kin, and the infix operators of a sparse array on the left."""
    if not isinstance(lhs, BaseSparseNDArray) and not isinstance(rhs, BaseSparseNDArray):
        return _compute(name, lhs, rhs)
    return _binary(
        name, lhs, rhs, lambda name, lhs, rhs: (same_shape if lhs.shape == rhs.shape else scaled)(name, lhs, rhs)
    )


def in_place_on_dense(name: str, target: Any, operand: Any) -> Any:
    """`target += operand` and its kin. A sum touches only the stored rows."""
    storage = operand._storage
    fits = isinstance(storage, Rows) and (target.shape, target.dtype) == (operand.shape, operand.dtype)
    if name in ("add", "subtract") and fits and not target._is_tracked and not operand._is_tracked:
        storage = storage.ordered()
        write_dense_rows(target, storage.rows, _compute(name, rows_of(target, storage.rows), storage.values))
        return target
    if name not in INFIX:
        return NotImplemented
    return getattr(operator, "i" + INFIX[name])(target, operand._dense())


def _define_operators(name: str, symbol: str) -> None:
    def in_place(self: Any, other: Any) -> Any:
        result = keeping_storage(name, self, other)
        return result if result is NotImplemented else result.copyto(self)

    setattr(BaseSparseNDArray, f"__{symbol}__", lambda self, other: keeping_storage(name, self, other))
    if name in INFIX:
        setattr(BaseSparseNDArray, f"__r{symbol}__", lambda self, other: broadcasting(name, other, self))
        setattr(BaseSparseNDArray, f"__i{symbol}__", in_place)


for _name, _symbol in (INFIX | COMPARISONS).items():
    _define_operators(_name, _symbol)
