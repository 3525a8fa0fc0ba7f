"""`dot` and `Embedding` with a sparse operand. They keep a row-sparse gradient sparse."""

from __future__ import annotations

from _arrays.engine import Any, ops
from _arrays.errors import BadValue
from _arrays.ordering import unique
from _gradbook import Array

from .arrays import cast_storage, densified, rows_of, wrapped
from .storage import Csr, Rows, on_host


def _times(matrix: Csr, dense: Any, transposed: bool) -> Any:
    return ops.csr_dot(dense, matrix.values, matrix.columns, matrix.starts, matrix.shape[1] if transposed else None)


def _compacted(matrix: Csr) -> tuple[Csr, Any]:
    """The matrix without its empty columns, and the columns that are left."""
    used, columns = unique(matrix.columns, return_inverse=True)
    return Csr((matrix.shape[0], len(used)), matrix.values, matrix.starts, columns), on_host(used)


def _csr_first(matrix: Csr, rhs: Any, transposed: bool, wants_dense: bool) -> Any:
    if transposed:
        dense = densified(rhs).as_np_ndarray()
        if wants_dense:
            return _times(matrix, dense, True).as_nd_ndarray()
        compact, used = _compacted(matrix)
        return wrapped(Rows((matrix.shape[1], rhs.shape[1]), _times(compact, dense, True), used))
    if rhs.stype == "row_sparse" or rhs._is_tracked and getattr(rhs.grad, "stype", None) == "row_sparse":
        compact, used = _compacted(matrix)
        return _times(compact, rows_of(rhs, used), False).as_nd_ndarray()
    return _times(matrix, rhs.as_np_ndarray(), False).as_nd_ndarray()


def _csr_second(dense: Any, matrix: Csr, transposed: bool, wants_dense: bool) -> Any:
    """By way of `(a @ b).T == b.T @ a.T`."""
    if transposed or wants_dense:
        product = _times(matrix, dense.T, not transposed).T.as_nd_ndarray()
        return product if wants_dense else cast_storage(product, "csr")
    compact, used = _compacted(matrix)
    block = _times(compact, dense.T, True).T
    starts = ops.sequence(0, len(used), len(dense) + 1, "int64", None, dialect=used._dialect)
    return wrapped(Csr((len(dense), matrix.shape[1]), block._reshape(-1), starts, ops.tile(used, [len(dense)])))


def dot(
    lhs: Any, rhs: Any, transpose_a: bool = False, transpose_b: bool = False, forward_stype: str | None = None
) -> Any:
    """None where only the dense form applies."""
    csr_first = lhs.stype == "csr" and not lhs._is_tracked
    if csr_first and rhs.ndim == 1 and isinstance(rhs, Array):
        column = dot(lhs, rhs.reshape(-1, 1), transpose_a, False, "default").reshape(-1)
        return column if forward_stype is None else cast_storage(column, forward_stype)
    if lhs.ndim != 2 or rhs.ndim != 2:
        return None
    inner = lhs.shape[not transpose_a], rhs.shape[bool(transpose_b)]
    if inner[0] != inner[1]:
        raise BadValue(f"dot: shapes {lhs.shape} and {rhs.shape} do not align: {inner[0]} != {inner[1]}")
    if csr_first:
        plain = transpose_b or rhs.stype == "csr"
        rhs = (densified(rhs).T if transpose_b else densified(rhs)) if plain else rhs
        result = _csr_first(lhs._storage, rhs, transpose_a, plain or forward_stype == "default")
    elif rhs.stype == "csr" and not rhs._is_tracked:
        dense, plain = densified(lhs).as_np_ndarray(), transpose_a or lhs.stype != "default"
        result = _csr_second(
            dense.T if transpose_a else dense, rhs._storage, transpose_b, plain or forward_stype == "default"
        )
    else:
        return None
    return result if forward_stype in (None, result.stype) else cast_storage(result, forward_stype)


def embedding(
    data: Any,
    weight: Any,
    input_dim: int | None = None,
    output_dim: int | None = None,
    dtype: Any = None,
    sparse_grad: bool = False,
) -> Any:
    """The storage type of the weight's own gradient decides whether it is sparse, so `sparse_grad` is only a hint."""
    if weight.stype != "row_sparse" or weight.shape != (input_dim or len(weight), output_dim or weight.shape[-1]):
        return None
    rows = rows_of(weight, on_host(densified(data)).clip(0, len(weight) - 1))
    return (rows if dtype is None else ops.cast(rows, dtype)).as_nd_ndarray()
