"""How built-in layers are written in a graph, where they cannot use the core's operators or look at shapes."""

from __future__ import annotations

import math

from _arrays.engine import Any
from mxnet import symbol
from mxnet.gluon import nn, rnn
from mxnet.name import NameManager
from mxnet.symbol._cells import gru_step, lstm_step
from mxnet.symbol._compose import node


class Core:
    """The core's operators that layers use, in MXNet's."""

    def __getattr__(self, name: str) -> Any:
        if name in ("abs", "relu", "square"):
            return lambda data: node(name, data)
        raise NotImplementedError(f"a layer that uses {name} cannot be made a Symbol in gradbook")

    def minimum(self, data: Any, limit: float) -> Any:
        return node("_minimum_scalar", data, scalar=limit)

    def concatenate(self, parts: list[Any], axis: int) -> Any:
        return node("concat", *parts, dim=axis)

    def transpose(self, data: Any, order: Any) -> Any:
        return node("transpose", data, axes=tuple(order))

    def extend(self, data: Any, widths: Any, mode: str) -> Any:
        return node("pad", data, mode=mode, pad_width=tuple(widths))

    def log_softmax(self, data: Any, axis: int) -> Any:
        return node("log_softmax", data, axis=axis)

    def sum(self, data: Any, axis: Any, keepdims: bool) -> Any:
        return node("sum", data, axis=axis, keepdims=keepdims)

    def pick(self, data: Any, index: Any, axis: int, keepdims: bool, mode: str) -> Any:
        return node("pick", data, index, axis=axis, keepdims=keepdims, mode=mode)

    def softmax_cross_entropy(self, scores: Any, label: Any, axis: int) -> Any:
        return -self.pick(self.log_softmax(scores, axis), label, axis, True, "clip")

    def sigmoid_cross_entropy(self, scores: Any, label: Any, pos_weight: Any) -> Any:
        positive = label * node("Activation", -scores, act_type="softrelu")
        positive = positive if pos_weight is None else node("broadcast_mul", positive, pos_weight)
        return positive + (1 - label) * node("Activation", scores, act_type="softrelu")

    def binary_cross_entropy(self, chances: Any, label: Any, pos_weight: Any, tiny: float) -> Any:
        positive = label * node("log", chances + tiny)
        positive = positive if pos_weight is None else node("broadcast_mul", positive, pos_weight)
        return -(positive + (1 - label) * node("log", 1 - chances + tiny))

    def poisson_nll(self, rate: Any, target: Any, from_logits: bool, full: bool, tiny: float) -> Any:
        loss = node("exp", rate) - target * rate if from_logits else rate - target * node("log", rate + tiny)
        logs = node("log", node("_maximum_scalar", target, scalar=1))
        return loss + ((target + 0.5) * logs - target + math.log(math.tau) / 2) * (target > 1) if full else loss

    def cosine_similarity(self, first: Any, second: Any, axis: int, tiny: float) -> Any:
        lengths = node("norm", first, axis=axis) * node("norm", second, axis=axis)
        return self.sum(first * second, axis, False) / node("_maximum_scalar", lengths, scalar=tiny)

    def mean(self, data: Any, axis: Any, keepdims: bool) -> Any:
        return node("mean", data, axis=axis, keepdims=keepdims)

    def reshape(self, data: Any, shape: tuple[int, ...]) -> Any:
        return node("reshape", data, shape=shape)

    def equal(self, data: Any, value: float) -> Any:
        return node("_equal_scalar", data, scalar=value)

    def select(self, mask: Any, chosen: Any, other: Any) -> Any:
        return node("where", mask, chosen, other)

    def hinge(self, scores: Any, label: Any, margin: float) -> Any:
        return node("relu", margin - scores * label)

    def huber(self, prediction: Any, label: Any, rho: float) -> Any:
        return node("smooth_l1", prediction - label, scalar=rho**-0.5)

    def kl_divergence(self, logs: Any, label: Any, tiny: float) -> Any:
        return label * (node("log", label + tiny) - logs)

    lstm_cell, gru_cell = staticmethod(lstm_step), staticmethod(gru_step)


class Layers:
    """The F of built-in layers. A layer's one node is named `PREFIXfwd`, as in MXNet."""

    core = Core()

    def __getattr__(self, op: str) -> Any:
        def add(*args: Any, **options: Any) -> Any:
            is_first = not NameManager.current._counts
            NameManager.current._counts.setdefault("fwd", 0)
            return node(op, *args, name="fwd" if is_first else None, **options)

        return add


def _instance_norm(block: Any, F: Any, x: Any, gamma: Any, beta: Any) -> Any:
    def swapped(data: Any) -> Any:
        return data if block._axis == 1 else node("swapaxes", data, dim1=1, dim2=block._axis)

    return swapped(node("InstanceNorm", swapped(x), gamma, beta, eps=block._epsilon, name="fwd"))


def _recurrent(block: Any, F: Any, inputs: Any, states: Any = None, sequence_length: Any = None, **weights: Any) -> Any:
    def swapped(data: Any) -> Any:
        return data if block._layout == "TNC" else node("swapaxes", data, dim1=0, dim2=1)

    inputs, names = swapped(inputs), [name for layer in block._names for name in layer]
    flat = [node("reshape", weights[name], shape=(-1,)) for name in sorted(names, key=lambda name: "bias" in name)]
    begin = [states] if isinstance(states, symbol.Symbol) else states
    if states is None:
        # Zeros for each item of the batch, whose size only the input has.
        column = node("zeros_like", node("slice", inputs, begin=(0, None, 0), end=(1, None, 1)))
        begin = [node("tile", column, reps=(len(block._names), 1, each["shape"][2])) for each in block.state_info()]
    outputs, *last = node(
        "RNN",
        inputs,
        node("_rnn_param_concat", *flat, dim=0),
        *begin,
        sequence_length=sequence_length,
        use_sequence_length=sequence_length is not None,
        state_size=block._hidden_size,
        projection_size=block._projection_size,
        num_layers=block._num_layers,
        bidirectional=block._dir == 2,
        p=block._dropout,
        state_outputs=True,
        mode=block._mode,
        lstm_state_clip_min=block._cell_limits[0],
        lstm_state_clip_max=block._cell_limits[1],
    )
    return swapped(outputs) if states is None else (swapped(outputs), last)


# What takes the place of a `hybrid_forward`.
FORMS: dict[Any, Any] = {
    nn.Flatten.hybrid_forward: lambda block, F, x: node("flatten", x),
    nn.InstanceNorm.hybrid_forward: _instance_norm,
    rnn.LSTM.hybrid_forward: _recurrent,
}
