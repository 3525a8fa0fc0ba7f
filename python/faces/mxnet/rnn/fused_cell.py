"""Layers of cells as one node, whose weights and biases are one vector."""

from __future__ import annotations

import math

from _arrays.engine import Any, ops
from _gradbook_unsupported import choice
from mxnet import initializer
from mxnet.rnn.compound_cells import BidirectionalCell, DropoutCell, SequentialRNNCell
from mxnet.rnn.rnn_cell import GATE_NAMES, BaseRNNCell, GRUCell, LSTMCell, RNNCell, steps_of
from mxnet.symbol._compose import is_symbol, node


class FusedRNNCell(BaseRNNCell):
    """`mode` is `lstm`, `gru`, `rnn_tanh` or `rnn_relu`. It gives its last states only with `get_next_state`."""

    def __init__(
        self,
        num_hidden: int,
        num_layers: int = 1,
        mode: str = "lstm",
        bidirectional: bool = False,
        dropout: float = 0.0,
        get_next_state: bool = False,
        forget_bias: float = 1.0,
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        super().__init__(f"{mode}_" if prefix is None else prefix, params)
        self._num_hidden, self._num_layers, self._mode = num_hidden, num_layers, choice("mode", mode, GATE_NAMES)
        self._directions, self._dropout, self._get_next_state = "lr"[: 1 + bidirectional], dropout, get_next_state
        first_values = initializer.FusedRNN(None, num_hidden, num_layers, mode, bidirectional, forget_bias)
        self._parameter = self.params.get("parameters", init=first_values)
        shape = (len(self._directions) * num_layers, 0, num_hidden)
        self.state_info = [{"shape": shape, "__layout__": "LNC"} for _ in range(1 + (mode == "lstm"))]

    def _pieces(self, inputs: int) -> dict[str, tuple[int, ...]]:
        """The shape of each gate's matrix or bias by its name, in their order in the vector."""
        hidden, later = self._num_hidden, self._num_hidden * len(self._directions)
        return {
            f"{self._prefix}{direction}{layer}_{side}{gate}_{kind}": (hidden, width) if kind == "weight" else (hidden,)
            for kind in ("weight", "bias")
            for layer in range(self._num_layers)
            for direction in self._directions
            for side, width in (("i2h", later if layer else inputs), ("h2h", hidden))
            for gate in GATE_NAMES[self._mode]
        }

    def unpack_weights(self, args: dict[str, Any]) -> dict[str, Any]:
        args = dict(args)
        vector, start = args.pop(self._parameter.name), 0
        fixed, with_one = (sum(map(math.prod, self._pieces(inputs).values())) for inputs in (0, 1))
        inputs, spare = divmod(vector.size - fixed, with_one - fixed)
        if spare or inputs < 1:
            raise AssertionError(f"{vector.size} numbers cannot be the parameters of {self._parameter.name}")
        for name, shape in self._pieces(inputs).items():
            args[name] = vector[start : (start := start + math.prod(shape))]._reshape(shape).copy()
        return args

    def pack_weights(self, args: dict[str, Any]) -> dict[str, Any]:
        args = dict(args)
        names = self._pieces(0)
        args[self._parameter.name] = ops.concatenate([args.pop(name)._reshape(-1) for name in names], 0)
        return args

    def __call__(self, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        raise NotImplementedError("a FusedRNNCell needs the whole sequence; use unroll")

    def unroll(
        self, length: int, inputs: Any, begin_state: Any = None, layout: str = "NTC", merge_outputs: bool | None = None
    ) -> tuple[Any, list[Any]]:
        """The outputs are one symbol, unless `merge_outputs` is False."""

        def swapped(sequence: Any) -> Any:
            return node("swapaxes", sequence, dim1=0, dim2=1) if layout.index("T") else sequence

        self.reset()
        outputs, *states = node(
            "RNN",
            swapped(inputs) if is_symbol(inputs) else node("stack", *steps_of(inputs, length, layout), axis=0),
            self._parameter,
            *(begin_state or self.begin_state()),
            state_size=self._num_hidden,
            num_layers=self._num_layers,
            bidirectional=len(self._directions) == 2,
            p=self._dropout,
            state_outputs=self._get_next_state,
            mode=self._mode,
            name=f"{self._prefix}rnn",
        )
        return steps_of(outputs, length, "TNC") if merge_outputs is False else swapped(outputs), states

    def _run(self, steps: list[Any], states: list[Any]) -> tuple[list[Any], list[Any]]:
        return self.unroll(len(steps), steps, states, "TNC", False)

    def unfuse(self) -> SequentialRNNCell:
        """Cells that compute the same, and can take single steps. Their `pack_weights` takes this one's unpacked."""

        def cell(prefix: str) -> BaseRNNCell:
            if self._mode.startswith("rnn_"):
                return RNNCell(self._num_hidden, self._mode.removeprefix("rnn_"), prefix)
            return (LSTMCell if self._mode == "lstm" else GRUCell)(self._num_hidden, prefix)

        stack = SequentialRNNCell()
        for layer in range(self._num_layers):
            if layer and self._dropout:
                stack.add(DropoutCell(self._dropout, f"{self._prefix}_dropout{layer - 1}_"))
            onward, *backward = (cell(f"{self._prefix}{direction}{layer}_") for direction in self._directions)
            joined = f"{self._prefix}bi_l{layer}_"
            stack.add(BidirectionalCell(onward, backward[0], output_prefix=joined) if backward else onward)
        return stack
