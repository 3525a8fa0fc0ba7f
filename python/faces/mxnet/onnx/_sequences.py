"""Recurrent layers, attention, and operators on sequences, in ONNX's."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet._operators.layers_recurrent import GATES
from mxnet.onnx._builder import Value, translates

# ONNX's operator, and the places among MXNet's gates of each of its own.
_CELLS = {"rnn_relu": ("RNN", [0]), "rnn_tanh": ("RNN", [0]), "gru": ("GRU", [1, 0, 2]), "lstm": ("LSTM", [0, 3, 1, 2])}


@translates("RNN")
def _rnn(
    x: Value,
    flat: Value,
    *given: Value,
    state_size: int,
    num_layers: int,
    mode: str,
    bidirectional: bool,
    p: float,
    state_outputs: bool,
) -> list[Value]:
    """`flat` has each layer's matrices, and then each layer's biases. Dropout between layers is only for training."""
    (op, order), directions, rows = _CELLS[mode], 1 + bool(bidirectional), GATES[mode] * state_size
    states, lengths = given[: 1 + (mode == "lstm")], [each.cast("int32") for each in given[1 + (mode == "lstm") :]]
    widths = [int(x.shape[2])] + [state_size * directions] * (num_layers - 1)
    options: dict[str, Any] = {"hidden_size": state_size, "direction": "bidirectional" if bidirectional else "forward"}
    options["linear_before_reset"] = 1 if mode == "gru" else None
    options["activations"] = ["Relu"] * directions if mode == "rnn_relu" else None
    start, bias_start, finals = 0, directions * rows * sum(width + state_size for width in widths), []

    def regated(part: Value, copies: int, *last: int) -> Value:
        gates = part.reshape([directions, copies, len(order), -1]).op("Gather", order, axis=2)
        return gates.reshape([directions, copies * rows, *last])

    for layer, width in enumerate(widths):
        end, bias_end = start + directions * rows * (width + state_size), bias_start + directions * 2 * rows
        matrices = flat.cut(0, start, end).reshape([directions, -1])
        inputs = [
            x,
            regated(matrices.cut(1, 0, rows * width), 1, width),
            regated(matrices.cut(1, rows * width, None), 1, state_size),
            regated(flat.cut(0, bias_start, bias_end), 2),
            next(iter(lengths), None),
            *(state.cut(0, layer * directions, (layer + 1) * directions) for state in states),
        ]
        y, *final = x.graph.several(op, inputs, [x.dtype] * (1 + len(states)), **options)
        x, start, bias_start = y.transpose([0, 2, 1, 3]).reshape([0, 0, -1]), end, bias_end
        finals.append(final)
    return [x, *(first.op("Concat", *rest, axis=0) for first, *rest in zip(*finals, strict=True) if state_outputs)]


@translates("SequenceMask")
def _sequence_mask(x: Value, lengths: Value | None = None, *, value: float, axis: int) -> Value:
    if lengths is None:
        return x
    limits = lengths.cast("int64").unsqueeze(*range(1, x.ndim - 1 + axis))
    return x.or_else(x.counting(x.shape[axis], x.ndim - 1 - axis).test("Less", limits), value)


@translates("SequenceReverse")
def _sequence_reverse(x: Value, lengths: Value | None = None, *, axis: int) -> Value:
    if lengths is None:
        return x.cut(axis, None, None, -1)
    return x.op("ReverseSequence", lengths.cast("int64"), time_axis=axis, batch_axis=1 - axis)


@translates("SequenceLast")
def _sequence_last(x: Value, lengths: Value | None = None, *, axis: int) -> Value:
    if lengths is None:
        return x.cut(axis, -1, None).squeeze(axis)
    items = x if axis else x.transpose([1, 0, *range(2, x.ndim)])
    return items.op("GatherND", (lengths.cast("int64") - 1).unsqueeze(1), batch_dims=1)


def _heads(x: Value, heads: int, count: int, which: int) -> Value:
    """`[batch * heads, time, width]` of one of the `count` projections that each head has side by side."""
    time, batch, _ = x.shape
    return x.reshape([time, batch * heads, count, -1]).cut(2, which, which + 1).squeeze(2).transpose([1, 0, 2])


@translates("_contrib_interleaved_matmul_selfatt_qk _contrib_interleaved_matmul_encdec_qk")
def _attention_scores(x: Value, memory: Value | None = None, *, heads: int) -> Value:
    count = 1 if memory else 3
    keys = _heads(memory, heads, 2, 0) if memory else _heads(x, heads, 3, 1)
    scale = (int(x.shape[2]) // (count * heads)) ** -0.5
    return (_heads(x, heads, count, 0) * scale).op("MatMul", keys.transpose([0, 2, 1]))


def _attended(count: int) -> Any:
    def translation(x: Value, weights: Value, *, heads: int) -> Value:
        mixed = weights.op("MatMul", _heads(x, heads, count, count - 1))
        return mixed.transpose([1, 0, 2]).reshape([weights.shape[1], x.shape[1], -1])

    return translation


translates("_contrib_interleaved_matmul_selfatt_valatt")(_attended(3))
translates("_contrib_interleaved_matmul_encdec_valatt")(_attended(2))
