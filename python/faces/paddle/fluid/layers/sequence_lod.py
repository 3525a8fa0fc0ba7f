"""Layers on batches of sequences, whose rows lie one after another and are told apart by offsets."""

from __future__ import annotations

from _arrays.engine import Any, filled, ops
from _arrays.errors import BadValue
from _gradbook_unsupported import choice

from .._layer import DType, Floats, Ints, Ragged, Raggeds, Rowwise, Tensor, layer
from .._values import checked, detached, steps
from .._variable import Variable
from ..core import is_valid_lod, lengths_of, offsets_of
from ._arithmetic import _affine
from ._ragged import Sequences, chosen_sequences, levels_of, rows_at, sequences_of, spread
from .nn import _helper


def _relabelled(layer_name: str, value: Any, levels: list[list[int]]) -> tuple[Any, Any]:
    if not is_valid_lod(levels, len(value)):
        raise BadValue(f"{layer_name}: the offsets {levels} do not describe {len(value)} rows")
    return value, levels


def _level(entries: list[int]) -> list[int]:
    """A list that does not start at 0 holds lengths."""
    return offsets_of(entries) if entries[0] else entries


@layer(infer=lambda x, y, target_lod: [(x._shape, x._dtype, max(y.lod_level, 1) if y is not None else 1)])
def lod_reset(x: Tensor, y: Ragged | None = None, target_lod: Any = None) -> Ragged:
    """Takes the offsets of `y`, or else its values, or else `target_lod`."""
    if y is None:
        return _relabelled("lod_reset", x, [_level(target_lod)])
    return _relabelled("lod_reset", x, levels_of(y) or [_level(ops.reshape(y[0], -1).tolist())])


@layer(infer=lambda x, *rest: [(x._shape, x._dtype, x.lod_level + 1)])
def _lod_append(x: Ragged, values: Ints | None, level: Any) -> Ragged:
    return _relabelled("lod_append", x[0], [*(x[1] or ()), _level(level or ops.reshape(values, -1).tolist())])


def lod_append(x: Any, level: Any) -> Any:
    return _lod_append(x, level, None) if isinstance(level, Variable) else _lod_append(x, None, level)


def _greatest(sequences: Sequences, value: Any) -> Any:
    """Only the first greatest row has the gradient."""
    best = ops.argmax(sequences.padded(detached(value), float("-inf"), max(sequences.longest, 1)), 1, False)
    return ops.take_along_axis(value, best + spread(sequences.starts, value.ndim), 0)


@layer
def sequence_pool(input: Ragged, pool_type: str, is_test: bool = False, pad_value: float = 0.0) -> Ragged:
    """An empty sequence gives `pad_value`."""
    kind = choice("pool_type", pool_type.lower(), ("average", "sum", "sqrt", "max", "last", "first"))
    value, sequences = input[0], sequences_of(input, "sequence_pool")
    lengths = spread(sequences.lengths, value.ndim)
    if kind in ("first", "last"):
        pooled = ops.take(value, sequences.starts if kind == "first" else sequences.ends - 1, 0, "clip")
    elif kind == "max":
        pooled = _greatest(sequences, value)
    else:
        counts = ops.cast(ops.maximum(lengths, 1), value._dtype_name)
        pooled = sequences.sums(value) / {"sum": 1, "average": counts, "sqrt": counts**0.5}[kind]
        pooled = ops.cast(pooled, value._dtype_name)
    if 0 in lengths_of(sequences.offsets):
        pooled = ops.select(lengths > 0, pooled, filled(value, (), pad_value))
    return pooled, input[1][:-1]


def sequence_first_step(input: Any) -> Any:
    return sequence_pool(input, "first")


def sequence_last_step(input: Any) -> Any:
    return sequence_pool(input, "last")


@layer
def sequence_softmax(input: Ragged, use_cudnn: bool = False, name: str | None = None) -> Rowwise:
    value, sequences = input[0], sequences_of(input, "sequence_softmax")
    powers = ops.exp(value - sequences.for_rows(_greatest(sequences, detached(value))))
    return powers / sequences.for_rows(sequences.sums(powers))


@layer
def sequence_concat(input: Raggeds, name: str | None = None) -> Ragged:
    lengths = [lengths_of(levels_of(each, "sequence_concat")[-1]) for each in input]
    if len(set(map(len, lengths))) != 1:
        raise BadValue(f"sequence_concat: the inputs have {list(map(len, lengths))} sequences")
    count, joined = len(lengths[0]), ops.concatenate([value for value, _ in input], 0)
    order = [part * count + at for at in range(count) for part in range(len(input))]
    rows, _ = chosen_sequences(joined, [offsets_of(sum(lengths, []))], order)
    return rows, [offsets_of(map(sum, zip(*lengths, strict=True)))]


def _ragged_like(x: Variable, *rest: Any) -> Any:
    return [((-1, *x._shape[1:]), x._dtype, max(x.lod_level, 1))]


@layer(infer=_ragged_like)
def sequence_slice(input: Ragged, offset: Ints, length: Ints, name: str | None = None) -> Ragged:
    offsets = levels_of(input, "sequence_slice")[-1]
    rows: list[int] = []
    skips, lengths = ops.reshape(offset, -1).tolist(), ops.reshape(length, -1).tolist()
    for start, end, skip, count in zip(offsets[:-1], offsets[1:], skips, lengths, strict=True):
        if min(skip, count) < 0 or start + skip + count > end:
            raise BadValue(f"sequence_slice: a sequence of {end - start} has no {count} steps from {skip}")
        rows += range(start + skip, start + skip + count)
    return rows_at(input[0], rows), [offsets_of(lengths)]


def _repeated(layer_name: str, value: Any, levels: Any, counts: list[int]) -> tuple[Any, Any]:
    entries = len(levels[0]) - 1 if levels else len(value)
    if entries != len(counts):
        raise BadValue(f"{layer_name}: {entries} rows or sequences cannot take {len(counts)} counts")
    return chosen_sequences(value, levels, [at for at, count in enumerate(counts) for _ in range(count)])


@layer(infer=lambda x, *rest: [((-1, *x._shape[1:]), x._dtype, x.lod_level)])
def sequence_expand(x: Ragged, y: Ragged, ref_level: int = -1, name: str | None = None) -> Ragged:
    """Repeats each sequence of `x`, or each row, as often as the length of that sequence of `y`."""
    counts, levels = lengths_of(levels_of(y, "sequence_expand")[ref_level]), levels_of(x)
    # A decoder's state inherits two levels from the last step's beams, and is expanded by rows.
    return _repeated("sequence_expand", x[0], levels if len(levels) == 1 else [], counts)


@layer(infer=_ragged_like)
def sequence_expand_as(x: Tensor, y: Ragged, name: str | None = None) -> Ragged:
    offsets = levels_of(y, "sequence_expand_as")[-1]
    return _repeated("sequence_expand_as", x, [], lengths_of(offsets))[0], [offsets]


def _padded_shapes(x: Variable, pad_value: Any, maxlen: int | None, name: Any) -> Any:
    return [((-1, maxlen or -1, *x._shape[1:]), x._dtype, 0), ([-1], "int64", 0)]


@layer(infer=_padded_shapes)
def sequence_pad(x: Ragged, pad_value: Tensor, maxlen: int | None = None, name: Any = None) -> tuple[Tensor, Tensor]:
    """The padded batch, and the lengths."""
    sequences, width = sequences_of(x, "sequence_pad"), None if maxlen == -1 else maxlen
    if width is not None and width < sequences.longest:
        raise BadValue(f"sequence_pad: a sequence of {sequences.longest} is longer than maxlen, {maxlen}")
    return sequences.padded(x[0], detached(ops.cast(pad_value, x[0]._dtype_name)), width), sequences.lengths


@layer(infer=lambda x, *rest: [((-1, *(x._shape[2:] or (1,))), x._dtype, 1)])
def sequence_unpad(x: Tensor, length: Ints, name: str | None = None) -> Ragged:
    lengths = ops.reshape(length, -1).tolist()
    if len(lengths) != len(x) or not all(0 <= each <= x.shape[1] for each in lengths):
        raise BadValue(f"sequence_unpad: a batch of shape {x.shape} cannot have the lengths {lengths}")
    return spread(Sequences(offsets_of(lengths)).unpadded(x), 2), [offsets_of(lengths)]


@layer(infer=lambda input, new_dim: [((-1, new_dim), input._dtype, 1)])
def sequence_reshape(input: Ragged, new_dim: int) -> Ragged:
    sizes = [offset * input[0].shape[1] for offset in levels_of(input, "sequence_reshape")[-1]]
    if any(size % new_dim for size in sizes):
        raise BadValue(f"sequence_reshape: not every sequence fills rows of {new_dim}")
    return ops.reshape(input[0], (-1, new_dim)), [[size // new_dim for size in sizes]]


@layer(infer=lambda input, *rest: [(input._shape, input._dtype, 0)])
def sequence_scatter(input: Tensor, index: Ragged, updates: Tensor, name: str | None = None) -> Tensor:
    rows, columns = sequences_of(index, "sequence_scatter").owners(), ops.reshape(index[0], -1)
    places = checked("sequence_scatter", rows, len(input)) * input.shape[1] + checked(
        "sequence_scatter", columns, input.shape[1]
    )
    return ops.reshape(ops.put(ops.reshape(input, -1), places, ops.reshape(updates, -1), 0, True), input.shape)


@layer
def sequence_enumerate(input: Ragged, win_size: int, pad_value: int = 0, name: str | None = None) -> Rowwise:
    return sequences_of(input, "sequence_enumerate").windows(ops.reshape(input[0], -1), 0, win_size, pad_value)


@layer
def sequence_reverse(x: Ragged, name: str | None = None) -> Rowwise:
    sequences = sequences_of(x, "sequence_reverse")
    return ops.take(x[0], sequences.for_rows(sequences.starts + sequences.ends - 1) - steps(len(x[0])), 0, "clip")


@layer(
    infer=lambda x, maxlen, dtype, name: [((*x._shape, maxlen if isinstance(maxlen, int) else -1), dtype, 0)],
    stops=True,
)
def sequence_mask(x: Tensor, maxlen: Any = None, dtype: DType = "int64", name: str | None = None) -> Tensor:
    width = int(ops.max(x, None, False)) if maxlen is None or maxlen < 0 else maxlen
    return ops.cast(steps(width) < x[..., None], dtype)


@layer
def _context(x: Ragged, first: int, size: int) -> Rowwise:
    return sequences_of(x, "sequence_conv").windows(x[0], first, size, 0)


def sequence_conv(
    input: Any,
    num_filters: int,
    filter_size: int = 3,
    filter_stride: int = 1,
    padding: Any = True,
    padding_start: int | None = None,
    bias_attr: Any = None,
    param_attr: Any = None,
    act: str | None = None,
    name: str | None = None,
) -> Any:
    """Sequences are always padded with zeros, and `padding_start` says where the window begins."""
    helper = _helper("sequence_conv", name, input)
    choice("filter_stride", filter_stride, [1])
    weight = helper.create_parameter(param_attr, [filter_size * input.shape[1], num_filters], input.dtype)
    bias = helper.create_parameter(bias_attr, [num_filters], input.dtype, True)
    windows = _context(input, -(filter_size // 2) if padding_start is None else padding_start, filter_size)
    return _affine(windows, weight, bias, 1, act, helper.name)


@layer
def _look_ahead(x: Ragged, weight: Floats, act: str | None) -> Rowwise:
    value = x[0]
    if value.ndim == 2:
        return ops.sum(sequences_of(x, "row_conv").windows(value, 0, len(weight), 0) * weight, 1, False)
    rows = Sequences(offsets_of([value.shape[1]] * len(value))).windows(
        ops.reshape(value, (-1, value.shape[2])), 0, len(weight), 0
    )
    return ops.reshape(ops.sum(rows * weight, 1, False), value.shape)


def row_conv(input: Any, future_context_size: int, param_attr: Any = None, act: str | None = None) -> Any:
    shape = [future_context_size + 1, input.shape[-1]]
    return _look_ahead(input, _helper("row_conv", None, input).create_parameter(param_attr, shape, input.dtype), act)
