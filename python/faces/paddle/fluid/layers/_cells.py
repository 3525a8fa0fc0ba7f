"""Cells that make their parameters at their first step, and `rnn`, which runs one over padded batches."""

from __future__ import annotations

from copy import copy

from _arrays.engine import Any, ops

from .. import unique_name
from .._layer import Bools, Tensor, layer
from .._values import modes
from ..layer_helper import LayerHelper
from ..param_attr import ParamAttr
from ._arithmetic import _affine
from ._ragged import like, spread
from ._recurrences import StaticRNN
from ._shapes import reverse, split, stack, transpose
from .ops import sigmoid, tanh
from .sequence_lod import sequence_mask
from .tensor import concat, fill_constant_batch_size_like, shape
from .utils import flatten, map_structure, pack_sequence_as


class RNNCell:
    """A subclass has `call(inputs, states)`, which gives the outputs and the new states, and a `state_shape`."""

    call: Any
    state_shape: Any

    def __call__(self, inputs: Any, states: Any, **kwargs: Any) -> Any:
        return self.call(inputs, states, **kwargs)

    def get_initial_states(
        self, batch_ref: Any, shape: Any = None, dtype: Any = "float32", init_value: float = 0, batch_dim_idx: int = 0
    ) -> Any:
        shape = self.state_shape if shape is None else shape
        if not isinstance(shape[0], int):
            return [self.get_initial_states(batch_ref, each, dtype, init_value, batch_dim_idx) for each in shape]
        sizes = [-1] * (shape[0] != -1) + list(shape)
        return fill_constant_batch_size_like(flatten(batch_ref)[0], sizes, dtype, init_value, batch_dim_idx)


class GRUCell(RNNCell):
    _unit = "BasicGRUUnit"

    def __init__(
        self,
        hidden_size: int,
        param_attr: Any = None,
        bias_attr: Any = None,
        gate_activation: Any = None,
        activation: Any = None,
        dtype: Any = "float32",
        name: str = "GRUCell",
    ) -> None:
        self.hidden_size, self.state_shape = hidden_size, [hidden_size]
        self._gate, self._squash = gate_activation or sigmoid, activation or tanh
        self._helper = LayerHelper(name, name=unique_name.generate(f"{name}/{self._unit}"))
        self._attrs, self._dtype = (param_attr, bias_attr), dtype
        self._weights: dict[str, list[Any]] = {}

    def _projected(self, suffix: str, inputs: Any, hidden: Any, gates: int) -> Any:
        if suffix not in self._weights:
            attrs, width = [copy(ParamAttr._to_attr(each)) for each in self._attrs], gates * self.hidden_size
            for attr in attrs:
                if attr and attr.name:
                    attr.name += suffix
            weight = self._helper.create_parameter(attrs[0], [inputs.shape[-1] + self.hidden_size, width], self._dtype)
            self._weights[suffix] = [weight, self._helper.create_parameter(attrs[1], [width], self._dtype, True)]
        return _affine(concat([inputs, hidden], 1), *self._weights[suffix], 1, None, None)

    def call(self, inputs: Any, states: Any) -> Any:
        reset, update = split(self._gate(self._projected("_gate", inputs, states, 2)), 2)
        hidden = update * states + (1 - update) * self._squash(self._projected("_candidate", inputs, reset * states, 1))
        return hidden, hidden


class LSTMCell(GRUCell):
    _unit = "BasicLSTMUnit"

    def __init__(
        self,
        hidden_size: int,
        param_attr: Any = None,
        bias_attr: Any = None,
        gate_activation: Any = None,
        activation: Any = None,
        forget_bias: float = 1.0,
        dtype: Any = "float32",
        name: str = "LSTMCell",
    ) -> None:
        super().__init__(hidden_size, param_attr, bias_attr, gate_activation, activation, dtype, name)
        self._forget_bias, self.state_shape = forget_bias, [[hidden_size], [hidden_size]]

    def call(self, inputs: Any, states: Any) -> Any:
        admit, candidate, keep, emit = split(self._projected("", inputs, states[0], 4), 4)
        cell = states[1] * self._gate(keep + self._forget_bias) + self._gate(admit) * self._squash(candidate)
        hidden = self._squash(cell) * self._gate(emit)
        return hidden, [hidden, cell]


@layer(infer=like)
def _or_else(chosen: Tensor, condition: Bools, otherwise: Tensor) -> Tensor:
    """The condition has the leading axes of the two."""
    return ops.select(spread(condition, chosen.ndim), chosen, otherwise)


def _swapped_leading(nest: Any) -> Any:
    return map_structure(lambda x: transpose(x, [1, 0, *range(2, x.ndim)]), nest)


def _unrolled(advance: Any, inputs: Any, states: Any) -> Any:
    """What `advance` gives for each step along the first axis, stacked. That is the outputs and the new states."""
    if modes.eager:
        history = []
        for step in range(len(flatten(inputs)[0])):
            history.append(advance(pack_sequence_as(inputs, [x[step] for x in flatten(inputs)]), states))
            states = history[-1][1]
        return map_structure(lambda *parts: stack(parts), *history)
    loop = StaticRNN()
    with loop.step():
        memories = map_structure(loop.memory, states)
        results = advance(map_structure(loop.step_input, inputs), map_structure(lambda x: x, memories))
        map_structure(loop.update_memory, memories, results[1])
        loop.output(*flatten(results))
    return pack_sequence_as(results, loop.outputs)


def rnn(
    cell: Any,
    inputs: Any,
    initial_states: Any = None,
    sequence_length: Any = None,
    time_major: bool = False,
    is_reverse: bool = False,
    **kwargs: Any,
) -> Any:
    """The outputs of all steps, and the last states. Past its length, a sequence keeps its state."""

    def in_order(nest: Any) -> Any:
        return map_structure(lambda x: reverse(x, 0), nest) if is_reverse else nest

    def advance(step: Any, states: Any) -> Any:
        outputs, new = cell.call(step[0], map_structure(lambda x: x, states), **kwargs)
        return outputs, map_structure(lambda a, b: _or_else(a, step[1], b), new, states) if step[1:] else new

    steps = [inputs if time_major else _swapped_leading(inputs)]
    states = cell.get_initial_states(steps[0], batch_dim_idx=1) if initial_states is None else initial_states
    if sequence_length is not None:
        steps.append(_swapped_leading(sequence_mask(sequence_length, shape(flatten(steps)[0])[0], "bool")))
    outputs, states = _unrolled(advance, in_order(steps), states)
    outputs = in_order(outputs)
    return outputs if time_major else _swapped_leading(outputs), map_structure(lambda x: x[-1], states)
