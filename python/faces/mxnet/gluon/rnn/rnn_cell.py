"""The base classes of recurrent cells, and the plain, LSTM and GRU cells."""

from __future__ import annotations

from mxnet._gates import gru_update, lstm_update
from mxnet.gluon._eager import direct
from mxnet.gluon._nests import is_symbol
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.rnn._sequences import in_form, last_step, masked, new_states, parts_of, steps_of, symbolic_zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["GRUCell", "HybridRecurrentCell", "LSTMCell", "RNNCell", "RecurrentCell"]


class RecurrentCell(Block):
    """The base class. `cell(inputs, states)` gives one step's output and the new states."""

    # Numbers the steps in a graph, for the names of their nodes.
    _counter = -1

    def reset(self) -> None:
        """Forget what is kept from step to step of one sequence."""
        self._counter = -1
        for child in self._children.values():
            if isinstance(child, RecurrentCell):
                child.reset()

    def state_info(self, batch_size: int = 0) -> list[dict[str, Any]]:
        """The `shape` and `__layout__` of each state."""
        raise NotImplementedError(f"{type(self).__name__} must define state_info")

    def begin_state(self, batch_size: int = 0, func: Callable[..., Any] | None = None, **kwargs: Any) -> list[Any]:
        """First states: zeros, or what `func(shape=..., **kwargs)` makes."""
        return new_states(self.state_info(batch_size), func, kwargs)

    def _states_for(self, first_step: Any, given: Any) -> list[Any]:
        if given is not None:
            return given
        if is_symbol(first_step):
            return [symbolic_zeros(first_step, info["shape"]) for info in self.state_info()]
        return self.begin_state(batch_size=len(first_step), ctx=first_step.context, dtype=first_step.dtype)

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: Any = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Any = None,
    ) -> tuple[Any, list[Any]]:
        """The outputs and last states for `length` steps, given as one array or a list.

        The outputs are one array with `merge_outputs`. Past its `valid_length`, a sequence gives zeros.
        """
        self.reset()
        steps = steps_of(inputs, layout, length)
        outputs, states = self._run(steps, self._states_for(steps[0], begin_state), layout, valid_length)
        return in_form(masked(outputs, layout, valid_length), layout, merge_outputs, length), states

    def _run(self, steps: list[Any], states: list[Any], layout: str, valid_length: Any) -> tuple[Any, list[Any]]:
        """The outputs, in either form, and the last states."""
        outputs, history = [], []
        for step in steps:
            output, states = self(step, states)
            outputs.append(output)
            if valid_length is not None:
                history.append(states)
        if valid_length is not None:
            states = [last_step(values, valid_length) for values in zip(*history, strict=True)]
        return outputs, states

    def _get_activation(self, F: Any, inputs: Any, activation: Any, name: str | None = None) -> Any:
        return direct(F).Activation(inputs, act_type=activation) if isinstance(activation, str) else activation(inputs)


class HybridRecurrentCell(RecurrentCell, HybridBlock):
    """A cell that defines `hybrid_forward(F, inputs, states, ...)`."""


class _GatedCell(HybridRecurrentCell):
    """Has `_gates` linear maps of the input and of the first state."""

    _kind: str
    _gates: int
    _state_count = _gate_axis = 1
    _activation: Any = "tanh"
    _recurrent_activation: Any = "sigmoid"

    def __init__(
        self,
        hidden_size: int,
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(prefix, params)
        self._hidden_size, self._input_size, rows = hidden_size, input_size, self._gates * hidden_size
        inits = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        self._add_maps((rows, input_size), (rows, hidden_size), inits)

    i2h_weight: Any

    def _add_maps(self, of_input: tuple[int, ...], of_state: tuple[int, ...], inits: tuple[Any, ...]) -> None:
        shapes = {"i2h_weight": of_input, "h2h_weight": of_state, "i2h_bias": of_input[:1], "h2h_bias": of_input[:1]}
        for (name, shape), init in zip(shapes.items(), inits, strict=True):
            setattr(self, name, self.params.get(name, shape=shape, init=init, allow_deferred_init=True))

    def _alias(self) -> str:
        return self._kind

    def state_info(self, batch_size: int = 0) -> list[dict[str, Any]]:
        return [{"shape": (batch_size, self._hidden_size), "__layout__": "NC"} for _ in range(self._state_count)]

    def hybrid_forward(
        self, F: Any, inputs: Any, states: Any, i2h_weight: Any, h2h_weight: Any, i2h_bias: Any, h2h_bias: Any
    ) -> tuple[Any, list[Any]]:
        return self._given_out(self._new_states(direct(F), inputs, states, i2h_weight, h2h_weight, i2h_bias, h2h_bias))

    def _new_states(
        self, F: Any, inputs: Any, states: Any, i2h_weight: Any, h2h_weight: Any, i2h_bias: Any, h2h_bias: Any
    ) -> list[Any]:
        from_input = self._mapped(F, "i2h", inputs, i2h_weight, i2h_bias)
        return self._step(F, from_input, self._mapped(F, "h2h", states[0], h2h_weight, h2h_bias), states)

    def _given_out(self, states: list[Any]) -> tuple[Any, list[Any]]:
        if self._counter >= 0 and is_symbol(states[0]):
            from mxnet.symbol._cells import name_states

            name_states(states, f"{self.prefix}t{self._counter}_")
        return states[0], states

    def _mapped(self, F: Any, side: str, data: Any, weight: Any, bias: Any) -> Any:
        return F.FullyConnected(data, weight, bias, num_hidden=self._gates * self._hidden_size)

    def _step(self, F: Any, from_input: Any, from_state: Any, states: Any) -> list[Any]:
        raise NotImplementedError

    def _is_plain(self) -> bool:
        """Whether the core has an operator for a step."""
        return self._activation == "tanh" and self._recurrent_activation == "sigmoid"

    def _parts(self, sums: Any) -> list[Any]:
        return parts_of(sums, self._gates, self._gate_axis)

    def _functions(self, F: Any) -> list[Any]:
        """The activation of the gates, and that of the values."""
        both = self._recurrent_activation, self._activation
        return [lambda data, activation=activation: self._get_activation(F, data, activation) for activation in both]

    def __repr__(self) -> str:
        rows, inputs = self.i2h_weight.shape
        return f"{type(self).__name__}({inputs or None} -> {rows}{f', {self._activation}' * (self._gates == 1)})"


class RNNCell(_GatedCell):
    """The new state is `activation` of a linear map of the input and the state."""

    _kind, _gates = "rnn", 1

    def __init__(self, hidden_size: int, activation: Any = "tanh", *args: Any, **kwargs: Any) -> None:
        """The arguments after `activation` are those of GRUCell."""
        super().__init__(hidden_size, *args, **kwargs)
        self._activation = activation

    def _step(self, F: Any, from_input: Any, from_state: Any, states: Any) -> list[Any]:
        return [self._get_activation(F, from_input + from_state, self._activation)]


class LSTMCell(_GatedCell):
    """Long short-term memory. The states are the output and the memory."""

    _kind, _gates, _state_count = "lstm", 4, 2

    def __init__(
        self,
        hidden_size: int,
        *args: Any,
        activation: Any = "tanh",
        recurrent_activation: Any = "sigmoid",
        **kwargs: Any,
    ) -> None:
        """The other arguments are those of GRUCell."""
        super().__init__(hidden_size, *args, **kwargs)
        self._activation, self._recurrent_activation = activation, recurrent_activation

    def _step(self, F: Any, from_input: Any, from_state: Any, states: Any) -> list[Any]:
        if self._is_plain():
            return list(F.core.lstm_cell(from_input + from_state, states[1]))
        return lstm_update(self._parts(from_input + from_state), states[1], *self._functions(F))


class GRUCell(_GatedCell):
    """A gated recurrent unit, with the reset gate applied after the state's linear map."""

    _kind, _gates = "gru", 3

    def _step(self, F: Any, from_input: Any, from_state: Any, states: Any) -> list[Any]:
        if self._is_plain():
            return [F.core.gru_cell(from_input, from_state, states[0])]
        return [gru_update(self._parts(from_input), self._parts(from_state), states[0], *self._functions(F))]
