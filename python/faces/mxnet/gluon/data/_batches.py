"""Making one array of a batch's items."""

from __future__ import annotations

import _gradbook
from _arrays.engine import NUMPY, ops, together
from mxnet._dialects import as_array, current_dialect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def default_batchify_fn(data: Sequence[Any]) -> Any:
    """Stack the items along a new first axis. Tuples give a list, with one batch for each place."""
    first = data[0]
    if isinstance(first, tuple):
        return [default_batchify_fn(column) for column in zip(*data, strict=True)]
    if not isinstance(first, _gradbook.Array):
        return as_array(_gradbook.from_nested(NUMPY, data, None, None), current_dialect())
    if first._device >= 0:
        return ops.stack(data, 0, dialect=current_dialect())
    return as_array(ops.stack(together(*data), 0), current_dialect())


def rows_of(columns: Sequence[Any], indices: Sequence[int]) -> list[Any]:
    """For each column, what `default_batchify_fn` makes of these rows. An array takes one call of the engine."""
    count, dialect = len(columns[0]), current_dialect()
    least, most = min(indices), max(indices)
    if least < -count or most >= count:
        raise IndexError(f"index {most if most >= count else least} is out of range for a data set of {count} items")
    batches, positions = [], {}
    for column in columns:
        if not isinstance(column, _gradbook.Array):
            batches.append(default_batchify_fn([column[index] for index in indices]))
            continue
        # A NumPy array has no context, so its rows are taken where it is, and only they move.
        own = column._dialect if column._device < 0 else dialect
        if column._device not in positions:
            positions[column._device] = _gradbook.from_nested(own, indices, "int32", column)
        rows = ops.take(column, positions[column._device], 0, "wrap" if least < 0 else "clip", dialect=own)
        batches.append(rows if column._device >= 0 else as_array(rows, dialect))
    return batches
