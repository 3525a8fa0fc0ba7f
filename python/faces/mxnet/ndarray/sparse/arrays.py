"""The sparse array classes.

The engine hands a call to `_dispatch`, `_dense`, `_apply_to` or `_receive_gradient` when it meets one of them.
"""

from __future__ import annotations

import math

import _gradbook
from _arrays.engine import ND, NP, Any, filled, ops
from _arrays.errors import BadValue, MXNetError
from _arrays.ordering import unique
from _gradbook import Array

from ...context import Context, context_of
from ..ndarray import FLUENT, NDArray
from .storage import Csr, Rows, Storage, converted, layout_of, on_host, summed


def _traced_as(values: Any, model: Any) -> Any:
    """`values`, whose gradient goes to `model`."""
    return _gradbook.custom([model], [values], lambda grad: [grad])[0]


class BaseSparseNDArray:
    """An array that stores only some of its elements. The others are zero."""

    writable = True
    _dialect = ND
    _counts_as_ndarray = True
    __hash__ = object.__hash__

    def __init__(self, storage: Storage) -> None:
        # `detach` shares the cell.
        self._cell: list[Any] = [storage]
        # A dense array that holds this one's place on the tape. A variable's is a constant, which takes no memory.
        self._stand_in: Any = None
        if storage.values._is_tracked:
            self._cell, self._stand_in = [storage.with_values(storage.values.detach())], storage.dense()

    @property
    def _storage(self) -> Any:
        storage = self._cell[0]
        if storage.fault:
            raise MXNetError(f"the {storage.stype} array is malformed: {storage.fault}")
        return storage

    shape = property(lambda self: self._cell[0].shape)
    ndim = property(lambda self: len(self.shape))
    size = property(lambda self: math.prod(self.shape))
    stype = property(lambda self: self._cell[0].stype)
    dtype = property(lambda self: self._cell[0].values.dtype.type)
    context = ctx = property(lambda self: context_of(self._device))
    data = property(lambda self: self._cell[0].values.copy().as_nd_ndarray(), doc="A copy of the stored values.")
    indices = property(lambda self: self._index_part(-1), doc="A copy of the stored columns, or of the stored rows.")
    T = property(lambda self: self._dense().T)
    _device = property(lambda self: self._cell[0].values._device)
    _dtype_name = property(lambda self: self._cell[0].values._dtype_name)
    _is_tracked = property(lambda self: self._stand_in is not None and self._stand_in._is_tracked)

    def _index_part(self, position: int) -> Any:
        return self._cell[0].index_parts()[position]._converted(ND, "int64", self)

    def _parts(self) -> list[Any]:
        return [self._storage.values, *(on_host(part) for part in self._storage.index_parts())]

    def check_format(self, full_check: bool = True) -> None:
        """Raise MXNetError if a position is out of range or out of order. Construction made the quick checks."""
        if full_check and self._storage.ordered() is not self._storage:
            raise MXNetError(f"the {self.stype} array is malformed: its indices must rise, without repeats")

    def _dense(self) -> Any:
        dense = self._storage.dense()
        return (_traced_as(dense, self._stand_in) if self._is_tracked else dense).as_nd_ndarray()

    def asnumpy(self) -> Any:
        """A dense `numpy` copy."""
        return self._storage.dense().asnumpy()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.asnumpy().__array__(dtype, copy)

    def asscalar(self) -> Any:
        return self._dense().asscalar()

    def wait_to_read(self) -> None:
        self._storage.values._wait()

    def tostype(self, stype: str) -> Any:
        return cast_storage(self, stype)

    def _with_values(self, dtype: Any, ctx: Any) -> Any:
        storage = self._cell[0]
        result = wrapped(storage.with_values(storage.values._converted(NP, dtype, ctx)))
        result._stand_in = self._stand_in._converted(NP, dtype, ctx) if self._is_tracked else None
        return result

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        result = self._with_values(dtype, self)
        return self if not copy and result.dtype == self.dtype else result

    def copy(self) -> Any:
        return self._with_values(None, self)

    def copyto(self, other: Any) -> Any:
        """Copy to a context, or into an array of this shape, which keeps its storage type."""
        return self._with_values(None, other) if isinstance(other, Context) else NDArray.copyto(self, other)  # type: ignore[arg-type]

    as_in_ctx = as_in_context = lambda self, context: self if context == self.context else self.copyto(context)

    def reshape(self, *shape: Any, **options: Any) -> Any:
        raise MXNetError(f"a {self.stype} array has no reshaped view; nd.reshape gives a dense copy")

    def transpose(self, *order: Any, axes: Any = None) -> Any:
        return self._dense().transpose(*order, axes=axes)

    def detach(self) -> Any:
        alias = wrapped(self._cell[0])
        alias._cell = self._cell
        return alias

    def _alias(self, dialect: int, tracked: bool) -> Any:
        """As a dense array's, though only `nd` has sparse arrays."""
        return self if tracked else self.detach()

    def _attach_grad(self, grad: Any, request: str) -> None:
        self._stand_in = ops.broadcast_to(filled(self._cell[0].values, (), 0), self.shape)
        self._stand_in._attach_grad(grad, request)

    def attach_grad(self, grad_req: str = "write", stype: str | None = None) -> None:
        """Make this a variable. By default its gradient has its own storage type."""
        from ..functions import zeros

        self._attach_grad(zeros(self.shape, self.context, self.dtype, stype or self.stype), grad_req)

    @property
    def grad(self) -> Any:
        grad = None if self._stand_in is None else self._stand_in._grad()
        return grad.as_nd_ndarray() if isinstance(grad, Array) else grad

    def _on_tape(self) -> Any:
        return self._dense() if self._stand_in is None else self._stand_in.as_nd_ndarray()

    def backward(self, out_grad: Any = None, retain_graph: bool = False, train_mode: bool = True) -> None:
        self._on_tape().backward(out_grad, retain_graph, train_mode)

    def _receive_gradient(self, terms: list[tuple[Any, Any]], adds: bool) -> None:
        """Each term is some rows and their values, or None and a whole dense gradient."""
        parts = [converted(self._storage, "row_sparse")] if adds else []
        for rows, values in terms:
            lines = values if rows is None else values._reshape((rows.size, *self.shape[1:]))
            parts.append(
                Rows.from_dense(lines) if rows is None else Rows(self.shape, lines, on_host(rows)._reshape(-1))
            )
        joined = (ops.concatenate([getattr(part, name) for part in parts], 0) for name in ("rows", "values"))
        self._cell[0] = converted(Rows.from_keys(self.shape, *summed(*joined)), self.stype)

    def __setitem__(self, key: Any, value: Any) -> None:
        if key is not Ellipsis and not (isinstance(key, slice) and key == slice(None)):
            raise ValueError(f"a {self.stype} array can only be written as a whole, with a[:] = value")
        if self._is_tracked:
            raise MXNetError("a sparse array on the tape cannot be written while recording; use autograd.pause()")
        values = self._cell[0].values
        if isinstance(value, BaseSparseNDArray) and value.shape == self.shape:
            source = converted(value._storage, self.stype)
            self._cell[0] = source.with_values(source.values._converted(NP, values.dtype, values))
        elif isinstance(value, (int, float)) and value == 0:
            self._cell[0] = layout_of(self.stype).empty(self.shape, values)
        else:
            dense = filled(values, self.shape, 0)
            dense[...] = value
            self._cell[0] = layout_of(self.stype).from_dense(dense.detach())
        if getattr(value, "_is_tracked", False):
            self._stand_in = ops.broadcast_to(value, self.shape)._converted(NP, values.dtype, values)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) and key == slice(None):
            return self
        raise MXNetError("a row_sparse array takes only the index [:]; sparse.retain chooses rows")

    def __len__(self) -> int:
        return self.shape[0]

    def __bool__(self) -> bool:
        if self.size > 1:
            raise ValueError("the truth value of an array with more than one element is ambiguous")
        return bool(self._dense())

    def __repr__(self) -> str:
        return f"\n<{type(self).__name__} {'x'.join(map(str, self.shape))} @{self.context}>"

    def __reduce__(self) -> Any:
        from . import from_parts

        return from_parts, (self.shape, self._parts())

    def _dispatch(self, operator: Any, *args: Any, **kwargs: Any) -> Any:
        from .dispatch import call

        return call(operator, args, kwargs)

    def _arithmetic(self, name: str, lhs: Any, rhs: Any) -> Any:
        from .arithmetic import broadcasting

        return broadcasting(name, lhs, rhs)

    def _apply_to(self, target: Any, name: str) -> Any:
        from .arithmetic import in_place_on_dense

        return in_place_on_dense(name, target, self)

    def __neg__(self) -> Any:
        return NDArray._functions["negative"](self)

    def __abs__(self) -> Any:
        return NDArray._functions["abs"](self)


for _name in (*FLUENT.split(), "flatten", "expand_dims", "squeeze"):
    if _name in NDArray._functions:
        setattr(BaseSparseNDArray, _name, NDArray._functions[_name])


class RowSparseNDArray(BaseSparseNDArray):
    """An array of which only the rows in `indices` are stored, in `data`."""

    def retain(self, indices: Any) -> Any:
        """Only these rows."""
        from . import retain

        return retain(self, indices)


class CSRNDArray(BaseSparseNDArray):
    """A matrix whose row `i` has the values `data[indptr[i]:indptr[i + 1]]`, in the columns that `indices` gives."""

    indptr = property(lambda self: self._index_part(0), doc="A copy of where each row starts in `data`.")

    def __getitem__(self, key: Any) -> Any:
        """A row or a run of rows, as a CSR matrix."""
        if isinstance(key, slice):
            if key.step not in (None, 1):
                raise ValueError("a slice of a csr array takes no step")
            return self if key == slice(None) else self.slice((key.start,), (key.stop,))  # type: ignore[attr-defined]
        if isinstance(key, tuple):
            raise ValueError("a csr array is indexed by rows only; nd.slice takes columns too")
        if not -len(self) <= key < len(self):
            raise IndexError(f"index {key} is out of bounds for {len(self)} rows")
        row = key.__index__() % len(self)
        return self[row : row + 1]

    def asscipy(self) -> Any:
        """A `scipy.sparse.csr_matrix`. SciPy does not come with gradbook."""
        from scipy.sparse import csr_matrix  # type: ignore[import-not-found, import-untyped, unused-ignore]

        return csr_matrix(tuple(each.asnumpy() for each in (self.data, self.indices, self.indptr)), shape=self.shape)


def wrapped(storage: Storage) -> Any:
    return (CSRNDArray if isinstance(storage, Csr) else RowSparseNDArray)(storage)


def densified(value: Any) -> Any:
    return value._dense() if isinstance(value, BaseSparseNDArray) else value


def cast_storage(data: Any, stype: str) -> Any:
    """A copy in the storage type `default`, `csr` or `row_sparse`."""
    is_sparse = isinstance(data, BaseSparseNDArray)
    if stype == "default":
        return data._dense() if is_sparse else data.copy()
    storage = converted(data._storage, stype) if is_sparse else layout_of(stype).from_dense(data._alias(NP, False))
    result = wrapped(storage)
    if data._is_tracked:
        result._stand_in = (data._stand_in if is_sparse else data.as_np_ndarray()).copy()
    return result


def rows_of(table: Any, rows: Any) -> Any:
    """Some rows of a dense or row-sparse array, as a dense `mxnet.np` array. Their gradient stays sparse."""
    if isinstance(table, Array):
        return ops.take(table.as_np_ndarray(), rows, 0, "clip")
    values = table._storage.at(rows)
    return _traced_as(values, ops.take(table._stand_in, rows, 0, "clip")) if table._is_tracked else values


def retained(table: Any, indices: Any) -> Any:
    """A row-sparse array that stores just these rows of a dense or row-sparse one."""
    rows = unique(on_host(indices))
    if rows.size and not 0 <= rows[0] <= rows[-1] < len(table):
        raise BadValue(f"retain: an index is outside 0 to {len(table) - 1}")
    return wrapped(Rows(table.shape, rows_of(table, rows), rows))
