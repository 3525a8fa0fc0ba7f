"""The base classes of recurrent cells, and the plain, LSTM and GRU cells."""

from __future__ import annotations

from mxnet.gluon._eager import direct
from mxnet.gluon._nests import is_symbol
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.rnn._sequences import in_form, last_step, masked, new_states, steps_of, symbolic_zeros

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["GRUCell", "HybridRecurrentCell", "LSTMCell", "RNNCell", "RecurrentCell"]


class RecurrentCell(Block):
    """The base class. `cell(inputs, states)` gives one step's output and the new states."""

    def reset(self) -> None:
        """Forget what is kept from step to step of one sequence."""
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

    def _get_activation(self, F: Any, inputs: Any, activation: Any) -> Any:
        return direct(F).Activation(inputs, act_type=activation) if isinstance(activation, str) else activation(inputs)


class HybridRecurrentCell(RecurrentCell, HybridBlock):
    """A cell that defines `hybrid_forward(F, inputs, states, ...)`."""


class _GatedCell(HybridRecurrentCell):
    """Has `_gates` linear maps of the input and of the first state."""

    _kind: str
    _gates: int
    _state_count = 1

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

        def parameter(name: str, init: Any, *shape: int) -> Any:
            return self.params.get(name, shape=shape, init=init, allow_deferred_init=True)

        self.i2h_weight = parameter("i2h_weight", i2h_weight_initializer, rows, input_size)
        self.h2h_weight = parameter("h2h_weight", h2h_weight_initializer, rows, hidden_size)
        self.i2h_bias = parameter("i2h_bias", i2h_bias_initializer, rows)
        self.h2h_bias = parameter("h2h_bias", h2h_bias_initializer, rows)

    def _alias(self) -> str:
        return self._kind

    def state_info(self, batch_size: int = 0) -> list[dict[str, Any]]:
        return [{"shape": (batch_size, self._hidden_size), "__layout__": "NC"} for _ in range(self._state_count)]

    def hybrid_forward(
        self, F: Any, inputs: Any, states: Any, i2h_weight: Any, h2h_weight: Any, i2h_bias: Any, h2h_bias: Any
    ) -> tuple[Any, list[Any]]:
        F, rows = direct(F), self._gates * self._hidden_size
        from_input = F.FullyConnected(inputs, i2h_weight, i2h_bias, num_hidden=rows)
        new = self._step(F, from_input, F.FullyConnected(states[0], h2h_weight, h2h_bias, num_hidden=rows), states)
        return new[0], new

    def _step(self, F: Any, from_input: Any, from_state: Any, states: Any) -> list[Any]:
        raise NotImplementedError

    _activation: Any = None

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
        sums, squash, gate, width = (
            from_input + from_state,
            self._activation,
            self._recurrent_activation,
            self._hidden_size,
        )
        if (squash, gate) == ("tanh", "sigmoid"):
            return list(F.core.lstm_cell(sums, states[1]))
        parts = (
            F.split(sums, num_outputs=4)
            if is_symbol(sums)
            else [sums[:, at * width : (at + 1) * width] for at in range(4)]
        )
        admit, keep, candidate, reveal = (
            self._get_activation(F, part, function)
            for part, function in zip(parts, (gate, gate, squash, gate), strict=True)
        )
        memory = keep * states[1] + admit * candidate
        return [reveal * self._get_activation(F, memory, squash), memory]


class GRUCell(_GatedCell):
    """A gated recurrent unit, with the reset gate applied after the state's linear map."""

    _kind, _gates = "gru", 3

    def _step(self, F: Any, from_input: Any, from_state: Any, states: Any) -> list[Any]:
        return [F.core.gru_cell(from_input, from_state, states[0])]
