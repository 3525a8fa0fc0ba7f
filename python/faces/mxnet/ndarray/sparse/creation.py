"""The constructors of sparse arrays."""

from __future__ import annotations

import _gradbook
from _arrays.engine import NP, NUMPY, Any, as_tuple, coerce, ops
from _gradbook import Array

from .arrays import BaseSparseNDArray, wrapped
from .storage import Csr, Rows, layout_of


def _sizes(shape: Any) -> tuple[int, ...]:
    sizes = tuple(size.__index__() for size in as_tuple(shape))
    if min(sizes, default=0) < 0:
        raise ValueError(f"a shape cannot have a negative size: {sizes}")
    return sizes


def _values(source: Any, dtype: Any, ctx: Any) -> Any:
    """An array keeps its dtype, and a list gives float32."""
    if isinstance(source, Array):
        return source._alias(NP, False)._converted(NP, dtype, ctx)
    return _gradbook.from_nested(NP, source, dtype or "float32", ctx)


def _positions(source: Any) -> Any:
    positions = coerce(source)
    return positions._converted(NUMPY, None if positions.dtype.kind == "i" else "int64", None)


def _extent(positions: Any) -> int:
    if not positions.size:
        raise ValueError("the shape cannot be inferred without any indices; give it")
    return int(positions.max()) + 1


def _check_shape(given: Any, own: tuple[int, ...]) -> None:
    if given is not None and _sizes(given) != own:
        raise ValueError(f"the shape {_sizes(given)} differs from the source's, {own}")


def _is_shape(source: tuple[Any, ...]) -> bool:
    return all(isinstance(each, int) or getattr(each, "shape", None) == () for each in source)


def _from_whole(stype: str, source: Any, shape: Any, ctx: Any, dtype: Any) -> Any:
    """From a shape, or a dense or sparse array."""
    if isinstance(source, tuple):
        result = zeros(stype, source, ctx, dtype)
    elif isinstance(source, BaseSparseNDArray) or hasattr(source, "tocsr"):
        result = array(source, ctx, dtype)
        if result.stype != stype:
            raise ValueError(f"a {stype} array cannot be made from a {result.stype} one; use tostype")
    else:
        result = wrapped(layout_of(stype).from_dense(_values(source, dtype, ctx)))
    _check_shape(shape, result.shape)
    return result


def csr_matrix(arg1: Any, shape: Any = None, ctx: Any = None, dtype: Any = None) -> Any:
    """A CSR matrix from `(data, indices, indptr)`, `(data, (rows, columns))`, a shape, or a dense or CSR matrix.

    The values of repeated coordinates are added.
    """
    if not isinstance(arg1, tuple) or _is_shape(arg1):
        return _from_whole("csr", arg1, shape, ctx, dtype)
    if len(arg1) == 3:
        columns, starts = _positions(arg1[1]), _positions(arg1[2])
        sizes = (starts.size - 1, _extent(columns)) if shape is None else _sizes(shape)
        return wrapped(Csr.given(sizes, _values(arg1[0], dtype, ctx), starts, columns))
    if len(arg1) != 2 or not hasattr(arg1[1], "__len__") or len(arg1[1]) != 2:
        raise ValueError("csr_matrix: a tuple must be (data, indices, indptr), (data, (rows, columns)) or a shape")
    rows, columns = map(_positions, arg1[1])
    sizes = (_extent(rows), _extent(columns)) if shape is None else _sizes(shape)
    return wrapped(Csr.from_coordinates(sizes, _values(arg1[0], dtype, ctx), rows, columns))


def row_sparse_array(arg1: Any, shape: Any = None, ctx: Any = None, dtype: Any = None) -> Any:
    """A row-sparse array from `(data, indices)`, a shape, or a dense or row-sparse array."""
    if not isinstance(arg1, tuple) or _is_shape(arg1):
        return _from_whole("row_sparse", arg1, shape, ctx, dtype)
    if len(arg1) != 2:
        raise ValueError("row_sparse_array: a tuple must be (data, indices) or a shape")
    values, rows = _values(arg1[0], dtype, ctx), _positions(arg1[1])
    return wrapped(Rows.given((_extent(rows), *values.shape[1:]) if shape is None else _sizes(shape), values, rows))


def array(source_array: Any, ctx: Any = None, dtype: Any = None) -> Any:
    """A copy of a sparse array, or of a matrix with SciPy's interface."""
    if isinstance(source_array, BaseSparseNDArray):
        return source_array.detach()._with_values(dtype, ctx)
    if not hasattr(source_array, "tocsr"):
        raise ValueError(f"sparse.array: needs a sparse array, not {type(source_array).__name__}; use tostype")
    matrix = source_array.tocsr()
    return wrapped(
        csr_matrix((matrix.data, matrix.indices, matrix.indptr), matrix.shape, ctx, dtype)._storage.ordered()
    )


def zeros(stype: str, shape: Any, ctx: Any = None, dtype: Any = None) -> Any:
    """An array that stores nothing."""
    if stype == "default":
        from ..functions import full

        return full(shape, 0, ctx, dtype)
    return wrapped(layout_of(stype).empty(_sizes(shape), ops.full((), 0, dtype or "float32", ctx, dialect=NP)))


def from_parts(shape: tuple[int, ...], parts: list[Any]) -> Any:
    """From the values and then the index arrays, as a file holds them. Pickles name this function."""
    values, *positions = parts
    layout: Any = Csr if len(positions) == 2 else Rows
    return wrapped(layout.given(shape, values._alias(NP, False), *map(_positions, positions)))
