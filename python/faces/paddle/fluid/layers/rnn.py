"""LSTMs and GRUs, whose inputs have been projected to their gates already."""

from __future__ import annotations

from _arrays.engine import Any, filled, ops
from _gradbook_unsupported import choice

from .._layer import Floats, Ragged, Rowwise, Tensor, layer
from ..core import lengths_of
from ._arrays import RankTable
from ._ragged import levels_of, rows_at
from .nn import _helper, fc
from .tensor import concat

_ACTIVATIONS = {"identity": ops.copy, "sigmoid": ops.sigmoid, "tanh": ops.tanh, "relu": ops.relu}


def _functions(names: Any) -> list[Any]:
    return [_ACTIVATIONS[choice("activation", name, _ACTIVATIONS)] for name in names]


def _scan(x: Any, layer_name: str, firsts: list[Any], width: int, is_reverse: bool, advance: Any) -> list[Any]:
    """Each state at every row. A step takes only the sequences that have not ended."""
    table = RankTable(lengths_of(levels_of(x, layer_name)[-1]))
    schedule, start, history = table.by_step(is_reverse), 0, []
    inputs = rows_at(x[0], [row for rows in schedule for row in rows])
    states = [
        filled(inputs, (len(table.order), width), 0) if each is None else rows_at(each, table.order) for each in firsts
    ]
    for rows in schedule:
        states = advance(inputs[start : (start := start + len(rows))], *(state[: len(rows)] for state in states))
        history.append(states)
    order = table.restoring(is_reverse)
    return [ops.take(ops.concatenate(parts, 0), order, 0, "clip") for parts in zip(*history, strict=True)]


def _gates(x: Any, width: int) -> list[Any]:
    return [x[:, start : start + width] for start in range(0, x.shape[1], width)]


@layer
def _lstm_sequences(
    x: Ragged, weight: Floats, bias: Floats, h_0: Floats | None, c_0: Floats | None, is_reverse: bool, activations: Any
) -> tuple[Rowwise, Rowwise]:
    """The gates are the candidate, input, forget and output. After their biases come any peepholes."""
    (gate, squash, propose), width = _functions(activations), len(weight)
    peepholes = _gates(bias[:, 4 * width :], width)

    def advance(inputs: Any, hidden: Any, cell: Any) -> list[Any]:
        candidate, admit, keep, emit = _gates(inputs + hidden @ weight, width)
        if peepholes:
            admit, keep = admit + cell * peepholes[0], keep + cell * peepholes[1]
        cell = gate(keep) * cell + gate(admit) * propose(candidate)
        return [gate(emit + cell * peepholes[2] if peepholes else emit) * squash(cell), cell]

    return tuple(_scan((x[0] + bias[:, : 4 * width], x[1]), "dynamic_lstm", [h_0, c_0], width, is_reverse, advance))


def dynamic_lstm(
    input: Any,
    size: int,
    h_0: Any = None,
    c_0: Any = None,
    param_attr: Any = None,
    bias_attr: Any = None,
    use_peepholes: bool = True,
    is_reverse: bool = False,
    gate_activation: str = "sigmoid",
    cell_activation: str = "tanh",
    candidate_activation: str = "tanh",
    dtype: Any = "float32",
    name: str | None = None,
) -> Any:
    """The outputs and the cells, which are a quarter of `size` wide."""
    helper, width = _helper("lstm", name, input), size // 4
    weight = helper.create_parameter(param_attr, [width, 4 * width], dtype)
    bias = helper.create_parameter(bias_attr, [1, (7 if use_peepholes else 4) * width], dtype, True)
    return _lstm_sequences(
        input, weight, bias, h_0, c_0, is_reverse, [gate_activation, cell_activation, candidate_activation]
    )


def _gru(weight: Any, activations: Any, origin_mode: bool) -> Any:
    """A step. The weight's elements are the matrix of the update and reset gates, and then the candidate's."""
    (gate, propose), width, flat = _functions(activations), len(weight), ops.reshape(weight, -1)
    for_gates, for_candidate = (ops.reshape(part, (width, -1)) for part in (flat[: 2 * width**2], flat[2 * width**2 :]))

    def advance(inputs: Any, hidden: Any) -> tuple[Any, Any, list[Any]]:
        update, reset = _gates(gate(inputs[:, : 2 * width] + hidden @ for_gates), width)
        candidate = propose(inputs[:, 2 * width :] + (remembered := reset * hidden) @ for_candidate)
        new = candidate + update * (hidden - candidate) if origin_mode else hidden + update * (candidate - hidden)
        return new, remembered, [update, reset, candidate]

    return advance


@layer
def _gru_sequences(
    x: Ragged,
    weight: Floats,
    bias: Floats | None,
    h_0: Floats | None,
    is_reverse: bool,
    activations: Any,
    origin_mode: bool,
) -> Rowwise:
    advance, inputs = _gru(weight, activations, origin_mode), (x[0] if bias is None else x[0] + bias, x[1])
    return _scan(inputs, "dynamic_gru", [h_0], len(weight), is_reverse, lambda *step: advance(*step)[:1])[0]


@layer
def _gru_step(
    x: Floats, hidden: Floats, weight: Floats, bias: Floats | None, activations: Any, origin_mode: bool
) -> tuple[Tensor, Tensor, Tensor]:
    new, remembered, gates = _gru(weight, activations, origin_mode)(x if bias is None else x + bias, hidden)
    return new, remembered, ops.concatenate(gates, 1)


def _gru_weights(helper: Any, width: int, param_attr: Any, bias_attr: Any, dtype: Any) -> tuple[Any, Any]:
    weight = helper.create_parameter(param_attr, [width, 3 * width], dtype)
    return weight, helper.create_parameter(bias_attr, [1, 3 * width], dtype, True)


def dynamic_gru(
    input: Any,
    size: int,
    param_attr: Any = None,
    bias_attr: Any = None,
    is_reverse: bool = False,
    gate_activation: str = "sigmoid",
    candidate_activation: str = "tanh",
    h_0: Any = None,
    origin_mode: bool = False,
) -> Any:
    weights = _gru_weights(_helper("gru", None, input), size, param_attr, bias_attr, input.dtype)
    return _gru_sequences(input, *weights, h_0, is_reverse, [gate_activation, candidate_activation], origin_mode)


def gru_unit(
    input: Any,
    hidden: Any,
    size: int,
    param_attr: Any = None,
    bias_attr: Any = None,
    activation: str = "tanh",
    gate_activation: str = "sigmoid",
    origin_mode: bool = False,
) -> Any:
    """The new state, the old one after the reset gate, and the gates."""
    weights = _gru_weights(_helper("gru_unit", None, input), size // 3, param_attr, bias_attr, input.dtype)
    return _gru_step(input, hidden, *weights, [gate_activation, activation], origin_mode)


@layer
def _lstm_step(sums: Floats, cell: Floats, forget_bias: float) -> tuple[Tensor, Tensor]:
    admit, keep, emit, candidate = _gates(sums, cell.shape[1])
    return ops.lstm_cell(ops.concatenate([admit, keep + forget_bias, candidate, emit], 1), cell)


def lstm_unit(
    x_t: Any,
    hidden_t_prev: Any,
    cell_t_prev: Any,
    forget_bias: float = 0.0,
    param_attr: Any = None,
    bias_attr: Any = None,
    name: str | None = None,
) -> Any:
    sums = fc(concat([x_t, hidden_t_prev], 1), 4 * cell_t_prev.shape[1], 1, param_attr, bias_attr)
    return _lstm_step(sums, cell_t_prev, forget_bias)
