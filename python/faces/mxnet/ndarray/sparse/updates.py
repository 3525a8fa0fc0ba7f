"""Optimizer updates from a row-sparse gradient. A lazy one changes only the rows that the gradient stores."""

from __future__ import annotations

from _arrays.engine import ND, Any, ops
from _arrays.ordering import setdiff1d

from .arrays import BaseSparseNDArray, densified, rows_of
from .storage import Rows, summed

# A scatter copies the whole array, while each row's own write is made in place, but costs about this many elements.
ELEMENTS_PER_WRITE = 1 << 13


def write_dense_rows(target: Any, rows: Any, values: Any) -> None:
    if len(rows) * ELEMENTS_PER_WRITE > target.size:
        ops.put(target, rows, values, 0, False, out=target)
        return
    for at, row in enumerate(rows.tolist()):
        target[row : row + 1] = values[at : at + 1]


def _write_rows(target: Any, rows: Any, values: Any) -> None:
    if not isinstance(target, BaseSparseNDArray):
        return write_dense_rows(target, rows, values)
    old = target._storage
    others = setdiff1d(old.rows, rows)
    joined = ops.concatenate([others, rows], 0), ops.concatenate([old.at(others), values], 0)
    target._cell[0] = Rows.from_keys(old.shape, *summed(*joined))


def update(step: Any, weight: Any, grad: Any, state: Any, lazy: bool) -> None:
    """Run `step(weight, grad, state)`, which changes dense arrays in place. The state is arrays or None, nested."""
    if grad.shape != weight.shape:
        raise ValueError(f"a gradient of shape {grad.shape} cannot update a weight of shape {weight.shape}")
    stored = grad._storage.ordered() if lazy and grad.stype == "row_sparse" and weight.stype != "csr" else None
    pairs: list[tuple[Any, Any]] = []

    def working(array: Any) -> Any:
        if isinstance(array, (tuple, list)):
            return tuple(map(working, array))
        if array is None or stored is None and array.stype == "default":
            return array
        pairs.append(
            (
                array.detach(),
                array.detach()._dense() if stored is None else rows_of(array.detach(), stored.rows)._alias(ND, False),
            )
        )
        return pairs[-1][1]

    step(working(weight), densified(grad) if stored is None else stored.values._alias(ND, False), working(state))
    for array, changed in pairs:
        if stored is None:
            array[:] = changed
        else:
            _write_rows(array, stored.rows, changed.as_np_ndarray())
