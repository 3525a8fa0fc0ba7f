"""The operators that exist only for sparse arrays. They import those when first called."""

from __future__ import annotations

from _arrays.engine import NP, Any, beside
from _arrays.errors import BadValue
from _gradbook_unsupported import choice

from .registry import operator


@operator("cast_storage")
def cast_storage(data: Any, stype: str) -> Any:
    from ..ndarray.sparse import arrays

    return arrays.cast_storage(data, stype)


@operator("sparse.retain")
def retain(data: Any, indices: Any) -> Any:
    """Only these rows of a row-sparse array. All of them are then stored."""
    from ..ndarray.sparse import arrays

    if data.stype != "row_sparse" or indices.ndim != 1:
        raise BadValue(
            f"retain: needs a row_sparse array and a vector, not a {data.stype} one and shape {indices.shape}"
        )
    return arrays.retained(data, indices)


@operator("contrib.getnnz")
def getnnz(data: Any, axis: int | None = None) -> Any:
    """How many values a CSR matrix stores: in all, in each column for axis 0, or in each row for axis 1."""
    from _arrays.binning import bincount

    if data.stype != "csr":
        raise BadValue(f"getnnz: needs a csr array, not a {data.stype} one")
    stored = data._storage
    if choice("axis", axis, (None, 0, 1)) == 0:
        counts = bincount(stored.columns, minlength=data.shape[1])
    else:
        counts = stored.starts[-1:] if axis is None else stored.starts[1:] - stored.starts[:-1]
    return beside(stored.values._alias(NP, False), counts, "int64").as_nd_ndarray()
