"""Tensor arrays, and the rank tables that turn a batch of sequences into one tensor for each step.

In a run, an array is a list of (value, offsets) pairs. In dygraph it is a list of Variables.
"""

from __future__ import annotations

from bisect import bisect_left

from _arrays.engine import Any, ops
from _arrays.errors import BadValue

from .._layer import Count, DType, Out, Ragged, Shelf, Table, Tensor, layer
from .._values import constant, modes, numbers
from .._variable import Variable
from ..core import VarType, lengths_of, offsets_of
from ._ragged import chosen_sequences, levels_of, like, one_count, rows_at
from ._shapes import _stack
from .tensor import _concat, fill_constant

# A write far beyond the end makes the gap too.
LONGEST_ARRAY = 1 << 24


def _is_array(variable: Any) -> bool:
    return isinstance(variable, Variable) and variable.type is VarType.LOD_TENSOR_ARRAY


@layer(infer=lambda dtype: [((), dtype, 0)])
def _new_array(dtype: DType) -> Shelf:
    return []


def create_array(dtype: Any) -> Any:
    return [] if modes.eager else _new_array(dtype)


@layer(infer=like)
def _copy_array(array: Shelf, output: Out) -> Shelf:
    return list(array)


def _written(array: list[Any], at: int, item: Any) -> list[Any]:
    if not 0 <= at < LONGEST_ARRAY:
        raise BadValue(f"array_write: the index {at} is outside 0..{LONGEST_ARRAY - 1}")
    if at >= len(array):
        array += [None] * (at + 1 - len(array))
    array[at] = item
    return array


def _read(array: list[Any], at: int) -> Any:
    if not 0 <= at < len(array) or array[at] is None:
        raise BadValue(f"array_read: nothing has been written at {at} of an array of length {len(array)}")
    return array[at]


@layer(infer=like)
def _array_write(x: Ragged, i: Count, array: Shelf, out: Out) -> Shelf:
    return _written(array, i, x)


def array_write(x: Any, i: Any, array: Any = None) -> Any:
    """The array grows as needed."""
    if not isinstance(x, Variable):
        raise TypeError(f"array_write: 'x' must be a Variable, not {type(x).__name__}")
    array = create_array(x.dtype) if array is None else array
    return _written(array, int(i), x) if modes.eager else _array_write(x, i, array, array)


@layer(infer=like)
def _array_read(array: Shelf, i: Count) -> Ragged:
    return _read(array, i)


def array_read(array: Any, i: Any) -> Any:
    return _read(array, int(i)) if modes.eager else _array_read(array, i)


@layer(infer=one_count, stops=True)
def _array_length(array: Shelf) -> Tensor:
    return constant(1, len(array), "int64")


def array_length(array: Any) -> Any:
    return len(array) if modes.eager else _array_length(array)


def _joined_shapes(input: Variable, axis: int, use_stack: bool, name: Any) -> Any:
    shape = list(input._shape)
    at = axis % (len(shape) + use_stack or 1)
    shape[at : at + (not use_stack)] = [-1]
    return [(shape, input._dtype, 0), ([-1], "int32", 0)]


@layer(infer=_joined_shapes)
def _array_to_tensor(input: Shelf, axis: int, use_stack: bool, name: str | None) -> tuple[Tensor, Tensor]:
    parts = [_read(input, at)[0] for at in range(len(input))]
    sizes = numbers([part.shape[min(axis, part.ndim - 1)] for part in parts], "int32")
    return (ops.stack if use_stack else ops.concatenate)(parts, axis), sizes


def tensor_array_to_tensor(input: Any, axis: int = 1, name: str | None = None, use_stack: bool = False) -> Any:
    """The joined elements, and each one's size along the axis."""
    if not modes.eager:
        return _array_to_tensor(input, axis, use_stack, name)
    sizes = _concat([fill_constant([1], "int32", part.shape[min(axis, part.ndim - 1)]) for part in input], 0, None)
    return _stack(input, axis) if use_stack else _concat(input, axis, name), sizes


class RankTable:
    """A batch's sequences from the longest to the shortest, and the levels of offsets above them."""

    def __init__(self, lengths: list[int], upper_levels: Any = ()) -> None:
        self.order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
        self.lengths, self.upper_levels = lengths, list(upper_levels)
        self.longest = max(lengths, default=0)
        self._negated = [-lengths[at] for at in self.order]

    def alive(self, step: int) -> int:
        """How many sequences have that step."""
        return bisect_left(self._negated, -step)

    def by_step(self, backwards: bool = False) -> list[list[int]]:
        """For each step, the positions of its items among all of the sequences' items."""
        offsets = offsets_of(self.lengths)
        firsts, sign = [offsets[at + backwards] - backwards for at in self.order], -1 if backwards else 1
        return [[first + sign * step for first in firsts[: self.alive(step)]] for step in range(self.longest)]

    def restoring(self, backwards: bool = False) -> Any:
        """The positions that undo `by_step`."""
        return ops.argsort(numbers([at for step in self.by_step(backwards) for at in step]), 0, False, None)


@layer(infer=lambda x, level: [((), "int64", level + 1)])
def lod_rank_table(x: Ragged, level: int = 0) -> Table:
    levels = levels_of(x, "lod_rank_table")
    if level >= len(levels):
        raise BadValue(f"lod_rank_table: there is no level {level} among {len(levels)}")
    return RankTable(lengths_of(levels[level]), levels[:level])


@layer(infer=one_count, stops=True)
def max_sequence_len(rank_table: Table) -> Tensor:
    return constant(1, rank_table.longest, "int64")


@layer(infer=lambda x, table: [((-1, *x._shape[1:]), x._dtype, max(x.lod_level - table.lod_level, 0))])
def lod_tensor_to_array(x: Ragged, table: Table) -> Shelf:
    inner, steps = levels_of(x, "lod_tensor_to_array")[len(table.upper_levels) + 1 :], table.by_step()
    if inner:
        return [chosen_sequences(x[0], inner, step) for step in steps]
    ordered, ends = rows_at(x[0], [at for step in steps for at in step]), offsets_of(map(len, steps))
    return [(ordered[start:end], None) for start, end in zip(ends, ends[1:], strict=False)]


@layer(infer=lambda x, table: [((-1, *x._shape[1:]), x._dtype, x.lod_level + table.lod_level)])
def array_to_lod_tensor(x: Shelf, table: Table) -> Ragged:
    values, lods = zip(*(_read(x, step) for step in range(table.longest)), strict=True)
    joined, outer = ops.concatenate(values, 0), [*table.upper_levels, offsets_of(table.lengths)]
    if (
        not all(lod and lod[-1][-1] == len(value) for value, lod in zip(values, lods, strict=True))
        or len(joined) == outer[-1][-1]
    ):
        return ops.take(joined, table.restoring(), 0, "clip"), outer
    inner = [offsets_of(n for level in levels for n in lengths_of(level)) for levels in zip(*lods, strict=True)]
    value, inner = chosen_sequences(joined, inner, table.restoring().tolist())
    return value, outer + inner


@layer(infer=like)
def reorder_lod_tensor_by_rank(x: Ragged, rank_table: Table) -> Ragged:
    return chosen_sequences(x[0], levels_of(x), rank_table.order)


@layer(infer=lambda x, i, table: [((-1, *x._shape[1:]), x._dtype, x.lod_level)])
def shrink_memory(x: Ragged, i: Count, table: Table) -> Ragged:
    """The rows, or sequences, of those that have step `i`."""
    count, kept = table.alive(i), []
    for level in levels_of(x):
        kept.append(level[: count + 1])
        count = kept[-1][-1]
    return x[0][:count], kept
