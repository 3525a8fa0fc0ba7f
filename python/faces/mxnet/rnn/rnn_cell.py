"""The plain, LSTM and GRU cells, on symbols."""

from __future__ import annotations

from _arrays.engine import Any, ops
from mxnet import symbol
from mxnet.initializer import LSTMBias
from mxnet.symbol._cells import gru_step, lstm_step, name_states
from mxnet.symbol._compose import node

GATE_NAMES = {"rnn_relu": [""], "rnn_tanh": [""], "lstm": ["_i", "_f", "_c", "_o"], "gru": ["_r", "_z", "_o"]}


def steps_of(sequence: Any, length: int, layout: str) -> list[Any]:
    if isinstance(sequence, symbol.Symbol):
        return list(node("split", sequence, axis=layout.index("T"), num_outputs=length, squeeze_axis=True))
    if len(sequence) != length:
        raise AssertionError(f"the sequence has {len(sequence)} steps, not {length}")
    return list(sequence)


class RNNParams:
    """Variables by name, which cells can share."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._params: dict[str, Any] = {}

    def get(self, name: str, **kwargs: Any) -> Any:
        """The variable, made with these keywords if it is new."""
        if self._prefix + name not in self._params:
            self._params[self._prefix + name] = symbol.var(self._prefix + name, **kwargs)
        return self._params[self._prefix + name]


class BaseRNNCell:
    """A subclass defines `state_info`, and `cell(inputs, states)`, which gives a step's output and the new states."""

    state_info: Any

    def __init__(self, prefix: str = "", params: RNNParams | None = None) -> None:
        self._prefix, self.params = prefix, params or RNNParams(prefix)
        self.reset()

    def reset(self) -> None:
        """Number steps and states from the start again, for another graph."""
        self._counter = self._init_counter = -1

    def __call__(self, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")

    @property
    def state_shape(self) -> list[tuple[int, ...]]:
        return [info["shape"] for info in self.state_info]

    def begin_state(self, func: Any = symbol.zeros, **kwargs: Any) -> list[Any]:
        """First states, from `func(name=..., shape=..., **kwargs)`. Their batch size is inferred."""
        states = []
        for info in self.state_info:
            self._init_counter += 1
            states.append(func(name=f"{self._prefix}begin_state_{self._init_counter}", **(kwargs | (info or {}))))
        return states

    def unroll(
        self, length: int, inputs: Any, begin_state: Any = None, layout: str = "NTC", merge_outputs: bool | None = None
    ) -> tuple[Any, list[Any]]:
        """The outputs and last states for a sequence, which is one symbol or a list. `merge_outputs` stacks them."""
        self.reset()
        outputs, states = self._run(steps_of(inputs, length, layout), begin_state or self.begin_state())
        return node("stack", *outputs, axis=layout.index("T")) if merge_outputs else outputs, states

    def unpack_weights(self, args: dict[str, Any]) -> dict[str, Any]:
        """The arrays by name, with this cell's cut into one for each gate."""
        return dict(args)

    def pack_weights(self, args: dict[str, Any]) -> dict[str, Any]:
        """Undoes `unpack_weights`."""
        return dict(args)

    def _get_activation(self, inputs: Any, activation: Any, **kwargs: Any) -> Any:
        if isinstance(activation, str):
            return node("Activation", inputs, act_type=activation, **kwargs)
        return activation(inputs, **kwargs)

    def _run(self, steps: list[Any], states: list[Any]) -> tuple[list[Any], list[Any]]:
        outputs = []
        for step in steps:
            output, states = self(step, states)
            outputs.append(output)
        return outputs, states


class _GatedCell(BaseRNNCell):
    """Has a linear map of the input and one of the first state for each gate."""

    _kind: str
    _gate_axis = 1
    _activation: Any = "tanh"

    def __init__(self, num_hidden: int, prefix: str, params: RNNParams | None, inits: Any = (None,) * 4) -> None:
        """`inits` are for the input's weight and bias, and then the state's."""
        BaseRNNCell.__init__(self, prefix, params)
        self._num_hidden, first_values = num_hidden, iter(inits)
        self.state_info = [{"shape": (0, num_hidden), "__layout__": "NC"} for _ in range(1 + (self._kind == "lstm"))]
        self._maps = {
            side: [self.params.get(f"{side}_{kind}", init=next(first_values)) for kind in ("weight", "bias")]
            for side in ("i2h", "h2h")
        }

    def _gate_arrays(self) -> dict[str, list[str]]:
        """The names of the gates' parts of each array."""
        return {
            f"{self._prefix}{side}_{kind}": [f"{self._prefix}{side}{gate}_{kind}" for gate in GATE_NAMES[self._kind]]
            for side in self._maps
            for kind in ("weight", "bias")
        }

    def unpack_weights(self, args: dict[str, Any]) -> dict[str, Any]:
        args, rows = dict(args), self._num_hidden
        for name, parts in self._gate_arrays().items():
            whole = args.pop(name)
            args |= {part: whole[at * rows : (at + 1) * rows].copy() for at, part in enumerate(parts)}
        return args

    def pack_weights(self, args: dict[str, Any]) -> dict[str, Any]:
        args = dict(args)
        for name, parts in self._gate_arrays().items():
            args[name] = ops.concatenate([args.pop(part) for part in parts], 0)
        return args

    def __call__(self, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        self._counter += 1
        start, rows = f"{self._prefix}t{self._counter}_", len(GATE_NAMES[self._kind]) * self._num_hidden
        from_input, from_state = (
            self._mapped(side, data, rows, start + side) for side, data in (("i2h", inputs), ("h2h", states[0]))
        )
        new = self._step(from_input, from_state, states)
        name_states(new, start)
        return new[0], new

    def _mapped(self, side: str, data: Any, rows: int, name: str) -> Any:
        return node("FullyConnected", data, *self._maps[side], num_hidden=rows, name=name)

    def _squash(self, data: Any) -> Any:
        return self._get_activation(data, self._activation)

    def _step(self, from_input: Any, from_state: Any, states: list[Any]) -> list[Any]:
        raise NotImplementedError


class RNNCell(_GatedCell):
    """The new state is `activation`, a name or a function, of a linear map of the input and the state."""

    _kind = "rnn_tanh"

    def __init__(self, num_hidden: int, activation: Any = "tanh", prefix: str = "rnn_", params: Any = None) -> None:
        super().__init__(num_hidden, prefix, params)
        self._activation = activation

    def _step(self, from_input: Any, from_state: Any, states: list[Any]) -> list[Any]:
        return [self._squash(from_input + from_state)]


class LSTMCell(_GatedCell):
    """Long short-term memory. The bias of its forget gate starts at `forget_bias`."""

    _kind = "lstm"

    def __init__(self, num_hidden: int, prefix: str = "lstm_", params: Any = None, forget_bias: float = 1.0) -> None:
        super().__init__(num_hidden, prefix, params, (None, LSTMBias(forget_bias), None, None))

    def _step(self, from_input: Any, from_state: Any, states: list[Any]) -> list[Any]:
        return lstm_step(from_input + from_state, states[1], self._squash, self._gate_axis)


class GRUCell(_GatedCell):
    """A gated recurrent unit."""

    _kind = "gru"

    def __init__(self, num_hidden: int, prefix: str = "gru_", params: Any = None) -> None:
        super().__init__(num_hidden, prefix, params)

    def _step(self, from_input: Any, from_state: Any, states: list[Any]) -> list[Any]:
        return [gru_step(from_input, from_state, states[0], self._squash, self._gate_axis)]
