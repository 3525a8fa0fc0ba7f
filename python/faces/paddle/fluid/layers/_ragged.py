"""The positions that layers on sequences read and write, worked out from offsets."""

from __future__ import annotations

from _arrays.engine import Any, filled, ops
from _arrays.errors import BadValue

from .._values import numbers, steps
from ..core import lengths_of, offsets_of


def like(x: Any, *rest: Any) -> Any:
    """The shape rule of a result that is as the first argument."""
    return [(x._shape, x._dtype, x.lod_level)]


def one_count(*arguments: Any) -> Any:
    return [([1], "int64", 0)]


def levels_of(x: Any, needed_by: str | None = None) -> list[list[int]]:
    """Offsets that a value inherited count only while they still describe its rows."""
    value, lod = x
    if lod and lod[-1][-1] == len(value):
        return lod
    if needed_by:
        raise BadValue(f"{needed_by}: the input of shape {value.shape} has no sequences; feed a LoDTensor with lengths")
    return []


def rows_at(value: Any, rows: list[int]) -> Any:
    return ops.take(value, numbers(rows), 0, "clip")


def chosen_sequences(value: Any, levels: list[list[int]], chosen: list[int]) -> tuple[Any, list[list[int]]]:
    """The entries of the first level at those positions, with all that they hold. With no levels, entries are rows."""
    kept = []
    for level in levels:
        kept.append(offsets_of(level[at + 1] - level[at] for at in chosen))
        chosen = [inner for at in chosen for inner in range(level[at], level[at + 1])]
    return rows_at(value, chosen), kept


def spread(x: Any, rank: int) -> Any:
    """With more axes of size 1 at the end."""
    return ops.reshape(x, x.shape + (1,) * (rank - x.ndim))


class Sequences:
    """One level of offsets, as arrays."""

    def __init__(self, offsets: list[int]) -> None:
        self.offsets, self.count, self.longest = offsets, len(offsets) - 1, max(lengths_of(offsets), default=0)
        bounds = numbers(offsets)
        self.starts, self.ends = bounds[:-1], bounds[1:]
        self.lengths = self.ends - self.starts

    def owners(self) -> Any:
        """The sequence of each row."""
        return numbers([at for at, length in enumerate(lengths_of(self.offsets)) for _ in range(length)])

    def for_rows(self, values: Any) -> Any:
        return ops.take(values, self.owners(), 0, "clip")

    def sums(self, value: Any) -> Any:
        return ops.put(filled(value, (self.count, *value.shape[1:]), 0), self.owners(), value, 0, True)

    def padded(self, value: Any, filler: Any, width: int | None = None) -> Any:
        """`[sequences, width, ..]`."""
        along = steps(self.longest if width is None else width)
        value = value if len(value) else filled(value, (1, *value.shape[1:]), 0)
        rows = ops.take(value, self.starts[:, None] + along, 0, "clip")
        filler = filled(value, (), filler) if isinstance(filler, (int, float)) else filler
        return ops.select(spread(along < self.lengths[:, None], rows.ndim), rows, filler)

    def unpadded(self, value: Any) -> Any:
        width = value.shape[1]
        places = steps(self.offsets[-1]) + self.for_rows(steps(self.count) * width - self.starts)
        return ops.take(ops.reshape(value, (self.count * width, *value.shape[2:])), places, 0, "clip")

    def windows(self, value: Any, first: int, size: int, filler: float) -> Any:
        """`[rows, size, ..]`: for each row, those of its sequence from `first` steps after it."""
        places = steps(len(value))[:, None] + (steps(size) + first)
        inside = (places >= self.for_rows(self.starts)[:, None]) & (places < self.for_rows(self.ends)[:, None])
        rows = ops.take(value, places, 0, "clip")
        return ops.select(spread(inside, rows.ndim), rows, filled(value, (), filler))


def sequences_of(x: Any, layer: str) -> Sequences:
    return Sequences(levels_of(x, layer)[-1])


def padded_batch(x: Any, lengths: Any, layer: str) -> tuple[Any, Any]:
    """`[batch, time, ..]` and the lengths, from sequences or from a batch that is padded already."""
    if lengths is not None:
        return x[0], ops.cast(ops.reshape(lengths, -1), "int64")
    sequences = sequences_of(x, layer)
    return sequences.padded(x[0], 0), sequences.lengths


def as_lists(x: Any, lengths: Any, layer: str) -> list[list[int]]:
    """Each sequence of labels on the host."""
    if lengths is not None:
        rows = ops.reshape(x[0], (len(x[0]), -1)).tolist()
        return [row[:length] for row, length in zip(rows, ops.reshape(lengths, -1).tolist(), strict=True)]
    labels, offsets = ops.reshape(x[0], -1).tolist(), levels_of(x, layer)[-1]
    return [labels[start:end] for start, end in zip(offsets, offsets[1:], strict=False)]
