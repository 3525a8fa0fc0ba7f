"""The projected LSTM cell, variational dropout, and unrolling as one loop of a graph."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet import ndarray
from mxnet.gluon._eager import direct
from mxnet.gluon._nests import is_symbol
from mxnet.gluon.rnn._sequences import dropout_mask, merged
from mxnet.gluon.rnn.compound_cells import BidirectionalCell, ModifierCell
from mxnet.gluon.rnn.rnn_cell import HybridRecurrentCell, LSTMCell, RecurrentCell

__all__ = ["LSTMPCell", "VariationalDropoutCell"]


class LSTMPCell(LSTMCell):
    """An LSTM cell whose output is mapped to `projection_size`."""

    _kind = "lstmp"

    def __init__(
        self,
        hidden_size: int,
        projection_size: int,
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        h2r_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: Any = None,
    ) -> None:
        HybridRecurrentCell.__init__(self, prefix, params)
        self._hidden_size, self._projection_size = hidden_size, projection_size
        self._add_maps(
            (4 * hidden_size, input_size),
            (4 * hidden_size, projection_size),
            (i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer),
        )
        self.h2r_weight = self.params.get(
            "h2r_weight", shape=(projection_size, hidden_size), init=h2r_weight_initializer
        )

    def state_info(self, batch_size: int = 0) -> list[dict[str, Any]]:
        output, memory = super().state_info(batch_size)
        return [output | {"shape": (batch_size, self._projection_size)}, memory]

    def hybrid_forward(self, F: Any, inputs: Any, states: Any, *, h2r_weight: Any, **maps: Any) -> Any:  # type: ignore[override]
        hidden, memory = self._new_states(direct(F), inputs, states, **maps)
        output = direct(F).FullyConnected(hidden, h2r_weight, num_hidden=self._projection_size, no_bias=True)
        return self._given_out([output, memory])

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]} -> {self._projection_size})"


class VariationalDropoutCell(ModifierCell):
    """Dropout of the input, the first state and the output, each with one mask until `reset` or the next `unroll`."""

    def __init__(
        self, base_cell: RecurrentCell, drop_inputs: float = 0.0, drop_states: float = 0.0, drop_outputs: float = 0.0
    ) -> None:
        if drop_states and isinstance(base_cell, BidirectionalCell):
            raise AssertionError("a BidirectionalCell takes no single steps; drop the states of the cells inside it")
        super().__init__(base_cell)
        self.drop_inputs, self.drop_states, self.drop_outputs = drop_inputs, drop_states, drop_outputs
        self._masks: dict[str, Any] = {}

    def _alias(self) -> str:
        return "vardrop"

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p_out = {self.drop_outputs}, p_state = {self.drop_states})"

    def reset(self) -> None:
        super().reset()
        self._masks = {}

    def _dropped(self, role: str, value: Any) -> Any:
        chance = getattr(self, f"drop_{role}")
        if chance and role not in self._masks:
            self._masks[role] = dropout_mask(value, chance)
        return value * self._masks[role] if chance else value

    def hybrid_forward(self, F: Any, inputs: Any, states: Any) -> tuple[Any, list[Any]]:
        states = [self._dropped("states", first) for first in states[:1]] + list(states[1:])
        output, states = self.base_cell(self._dropped("inputs", inputs), states)
        return self._dropped("outputs", output), states

    def _run(self, steps: list[Any], states: list[Any], layout: str, valid_length: Any) -> tuple[Any, list[Any]]:
        if self.drop_states:
            return super()._run(steps, states, layout, valid_length)
        steps = [self._dropped("inputs", step) for step in steps]
        outputs, states = self.base_cell.unroll(len(steps), steps, states, layout, False, valid_length)
        return merged([self._dropped("outputs", output) for output in outputs], layout), states


def dynamic_unroll(
    cell: Any,
    inputs: Any,
    begin_state: Any,
    drop_inputs: float = 0,
    drop_outputs: float = 0,
    layout: str = "TNC",
    valid_length: Any = None,
) -> tuple[Any, list[Any]]:
    """As `cell.unroll`, for a sequence of any length. Each dropout has one mask for all steps."""
    from mxnet import symbol

    inputs, axis = merged(inputs, layout), layout.index("T")
    F: Any = symbol if is_symbol(inputs) else ndarray
    steps = F.Dropout(F.swapaxes(inputs, dim1=0, dim2=axis), p=drop_inputs, axes=(0,))

    def step_within(pair: list[Any], states: list[Any]) -> tuple[Any, list[Any]]:
        output, new_states = cell(pair[0], states)
        return output, [F.where(pair[1], new, old) for new, old in zip(new_states, states, strict=True)]

    def masked(sequence: Any) -> Any:
        return F.SequenceMask(sequence, sequence_length=valid_length, use_sequence_length=True)

    if valid_length is None:
        outputs, states = F.contrib.foreach(cell, steps, begin_state)
    else:
        is_within = masked(F.ones_like(F.sum(steps, axis=(0, 1), exclude=True)))
        outputs, states = F.contrib.foreach(step_within, [steps, is_within], begin_state)
        outputs = masked(outputs)
    return F.swapaxes(F.Dropout(outputs, p=drop_outputs, axes=(0,)), dim1=0, dim2=axis), states
