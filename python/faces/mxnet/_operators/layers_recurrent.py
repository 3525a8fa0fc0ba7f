"""The fused recurrent operator, and operators on batches of sequences."""

from __future__ import annotations

from _arrays.engine import ops
from _arrays.errors import BadValue
from _gradbook_unsupported import choice
from mxnet._operators.layers import dropout
from mxnet._operators.registry import operator
from mxnet.base import MXNetError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.numpy import ndarray

GATES = {"rnn_relu": 1, "rnn_tanh": 1, "gru": 3, "lstm": 4}


def _lengths(name: str, sequence_length: ndarray | None, use_sequence_length: bool) -> ndarray | None:
    if (sequence_length is None) == bool(use_sequence_length):
        raise MXNetError(f"{name}: sequence_length and use_sequence_length=True go together")
    return sequence_length


@operator("SequenceMask", npx="sequence_mask")
def sequence_mask(
    data: ndarray,
    sequence_length: ndarray | None = None,
    use_sequence_length: bool = False,
    value: float = 0,
    axis: int = 0,
) -> ndarray:
    """Puts `value` past the end of each sequence. Of the first two axes, `axis` is time and the other the batch."""
    lengths = _lengths("SequenceMask", sequence_length, use_sequence_length)
    return ops.copy(data) if lengths is None else ops.sequence_mask(data, lengths, value, axis)


def _time_first(name: str, data: ndarray, axis: int) -> ndarray:
    choice(f"{name}: axis", axis, (0, 1), BadValue)
    return ops.transpose(data, (1, 0, *range(2, data.ndim))) if axis else data


@operator("SequenceLast")
def sequence_last(
    data: ndarray, sequence_length: ndarray | None = None, use_sequence_length: bool = False, axis: int = 0
) -> ndarray:
    """The last step of each sequence."""
    lengths = _lengths("SequenceLast", sequence_length, use_sequence_length)
    return ops.sequence_last(_time_first("SequenceLast", data, axis), lengths)


@operator("SequenceReverse")
def sequence_reverse(
    data: ndarray, sequence_length: ndarray | None = None, use_sequence_length: bool = False, axis: int = 0
) -> ndarray:
    """Reverses each sequence, and leaves what is past its end."""
    lengths = _lengths("SequenceReverse", sequence_length, use_sequence_length)
    return _time_first(
        "SequenceReverse", ops.sequence_reverse(_time_first("SequenceReverse", data, axis), lengths), axis
    )


def weight_shapes(mode: str, inputs: int, hidden: int, projected: int | None) -> dict[str, tuple[int, ...]]:
    """The parameters of one direction of one layer, in the order that the core takes them."""
    rows = GATES[mode] * hidden
    shapes: dict[str, tuple[int, ...]] = {"i2h_weight": (rows, inputs), "h2h_weight": (rows, projected or hidden)}
    shapes |= {"i2h_bias": (rows,), "h2h_bias": (rows,)}
    return shapes | {"h2r_weight": (projected, hidden)} if projected else shapes


def _unpacked(flat: ndarray, shapes: list[dict[str, tuple[int, ...]]]) -> list[list[ndarray]]:
    """The vector holds every layer's matrices, and then every layer's biases."""
    pieces: list[dict[str, ndarray]] = [{} for _ in shapes]
    needed = sum(shape[0] * (shape[1] if len(shape) == 2 else 1) for layer in shapes for shape in layer.values())
    if flat.shape != (needed,):
        raise MXNetError(f"RNN: needs a vector of {needed} parameters, not shape {flat.shape}")
    start = 0
    for rank in (2, 1):
        for found, layer in zip(pieces, shapes, strict=True):
            for name, shape in layer.items():
                if len(shape) == rank:
                    end = start + shape[0] * (shape[1] if rank == 2 else 1)
                    found[name], start = flat[start:end]._reshape(shape), end
    return [[found[name] for name in layer] for found, layer in zip(pieces, shapes, strict=True)]


def stacked(
    data: ndarray,
    weights: list[list[ndarray]],
    states: list[ndarray],
    mode: str,
    directions: int,
    p: float,
    lengths: ndarray | None,
    cell_limits: tuple[float | None, float | None],
) -> list[ndarray]:
    """The outputs and last states of layers, whose `weights` and `states` go by layer and then by direction."""
    if (cell_limits[0] is None) != (cell_limits[1] is None):
        raise MXNetError("RNN: the least and the greatest cell state must be given together")
    finals = []
    for first in range(0, len(weights), directions):
        outputs = []
        for at in range(first, first + directions):
            begin = [state[at] for state in states]
            output, *final = ops.recurrent(
                data, mode.removeprefix("rnn_"), weights[at], begin, at > first, lengths, *cell_limits
            )
            outputs.append(output)
            finals.append(final)
        data = ops.concatenate(outputs, 2)
        if first + directions < len(weights):
            data = dropout(data, p)
    return [data, *(ops.stack(layers, 0) for layers in zip(*finals, strict=True))]


@operator("RNN", npx="rnn")
def rnn(
    data: ndarray,
    parameters: ndarray,
    state: ndarray,
    state_cell: ndarray | None = None,
    sequence_length: ndarray | None = None,
    *,
    state_size: int,
    num_layers: int,
    mode: str,
    bidirectional: bool = False,
    p: float = 0,
    state_outputs: bool = False,
    projection_size: int | None = None,
    lstm_state_clip_min: float | None = None,
    lstm_state_clip_max: float | None = None,
    lstm_state_clip_nan: bool = False,
    use_sequence_length: bool = False,
) -> Any:
    """Layers of `rnn_relu`, `rnn_tanh`, `gru` or `lstm` over (time, batch, features), with dropout `p` between them."""
    choice("RNN: mode", mode, GATES, BadValue)
    if lstm_state_clip_nan:
        raise NotImplementedError("RNN: lstm_state_clip_nan is not supported by gradbook")
    if mode != "lstm" and use_sequence_length and sequence_length is None:
        state_cell, sequence_length = None, state_cell
    directions, states = 1 + bool(bidirectional), [state] if state_cell is None else [state, state_cell]
    if any(len(each) != directions * num_layers for each in states):
        raise MXNetError(f"RNN: each state needs {directions * num_layers} layers, but one has shape {state.shape}")
    widths = [data.shape[-1]] * directions + [(projection_size or state_size) * directions] * (
        num_layers - 1
    ) * directions
    weights = _unpacked(parameters, [weight_shapes(mode, width, state_size, projection_size) for width in widths])
    lengths = _lengths("RNN", sequence_length, use_sequence_length)
    results = stacked(data, weights, states, mode, directions, p, lengths, (lstm_state_clip_min, lstm_state_clip_max))
    return results if state_outputs else results[0]
