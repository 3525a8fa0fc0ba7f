"""Cells that stack, pair or modify other cells."""

from __future__ import annotations

from mxnet.gluon._eager import direct
from mxnet.gluon.nn.basic_layers import _Stack
from mxnet.gluon.rnn._sequences import dropout_mask, in_form, joined, reversed_steps, zeros_like
from mxnet.gluon.rnn.rnn_cell import HybridRecurrentCell, RecurrentCell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = [
    "BidirectionalCell", "DropoutCell", "HybridSequentialRNNCell", "ModifierCell", "ResidualCell",
    "SequentialRNNCell", "ZoneoutCell",
]  # fmt: skip


class _Group(RecurrentCell):
    """A cell whose states are those of its children, in order."""

    _children: dict[str, Any]

    def state_info(self, batch_size: int = 0) -> list[dict[str, Any]]:
        return [info for cell in self._children.values() for info in cell.state_info(batch_size)]

    def begin_state(self, batch_size: int = 0, func: Any = None, **kwargs: Any) -> list[Any]:
        kwargs |= {"func": func} if func else {}
        return [
            state for cell in self._children.values() for state in cell.begin_state(batch_size=batch_size, **kwargs)
        ]

    def _shares(self, states: list[Any]) -> Iterator[tuple[Any, list[Any]]]:
        """Each child with its states."""
        for cell in self._children.values():
            count = len(cell.state_info())
            yield cell, states[:count]
            states = states[count:]


class SequentialRNNCell(_Stack, _Group):
    """Cells on top of each other, added with `add`."""

    def __repr__(self) -> str:
        return super().__repr__().replace("\n  (", "\n(")

    def forward(self, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        new = []
        for cell, own in self._shares(states):
            inputs, own = cell(inputs, own)
            new += own
        return inputs, new

    def _run(self, steps: Any, states: list[Any], layout: str, valid_length: Any) -> tuple[Any, list[Any]]:
        new, length = [], len(steps)
        for cell, own in self._shares(states):
            steps, own = cell.unroll(length, steps, own, layout, None, valid_length)
            new += own
        return steps, new


class HybridSequentialRNNCell(SequentialRNNCell, HybridRecurrentCell):
    """SequentialRNNCell, for use in a HybridBlock."""


class BidirectionalCell(_Group, HybridRecurrentCell):
    """Unrolls `l_cell` forwards and `r_cell` backwards, and joins their outputs. It cannot take single steps."""

    def __init__(self, l_cell: RecurrentCell, r_cell: RecurrentCell, output_prefix: str = "bi_") -> None:
        super().__init__(prefix="")
        self.register_child(l_cell, "l_cell")
        self.register_child(r_cell, "r_cell")
        self._output_prefix = output_prefix

    def __repr__(self) -> str:
        return "{}(forward={l_cell}, backward={r_cell})".format(type(self).__name__, **self._children)

    def forward(self, *args: Any) -> Any:
        raise NotImplementedError("a BidirectionalCell needs the whole sequence; use unroll")

    def _run(self, steps: list[Any], states: list[Any], layout: str, valid_length: Any) -> tuple[Any, list[Any]]:
        (ahead, first), (back, second) = self._shares(states)
        onward, first = ahead.unroll(len(steps), steps, first, "TNC", False, valid_length)
        backwards, second = back.unroll(
            len(steps), reversed_steps(steps, valid_length), second, "TNC", False, valid_length
        )
        pairs = zip(onward, reversed_steps(backwards, valid_length), strict=True)
        return [joined(pair, 1, f"{self._output_prefix}t{at}") for at, pair in enumerate(pairs)], first + second


class DropoutCell(HybridRecurrentCell):
    """Dropout of the input. It has no states."""

    def __init__(self, rate: float, axes: tuple[int, ...] = (), prefix: str | None = None, params: Any = None) -> None:
        super().__init__(prefix, params)
        self._rate, self._axes = rate, axes

    def __repr__(self) -> str:
        return f"{type(self).__name__}(rate={self._rate}, axes={self._axes})"

    def _alias(self) -> str:
        return "dropout"

    def state_info(self, batch_size: int = 0) -> list[dict[str, Any]]:
        return []

    def hybrid_forward(self, F: Any, inputs: Any, states: Any) -> tuple[Any, Any]:
        return direct(F).Dropout(inputs, p=self._rate, axes=self._axes), states

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: Any = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Any = None,
    ) -> tuple[Any, list[Any]]:
        """A merged sequence is dropped out whole, so `axes` can share a mask over time."""
        inputs = in_form(inputs, layout, merge_outputs, length)
        if isinstance(inputs, (list, tuple)):
            return super().unroll(length, inputs, begin_state, layout, merge_outputs, valid_length)
        return self(inputs, begin_state or [])


class ModifierCell(_Group, HybridRecurrentCell):
    """The base of cells that change how `base_cell` behaves, and have its parameters and states."""

    def __init__(self, base_cell: Any) -> None:
        super().__init__(prefix=base_cell.prefix + self._alias())
        # Any cell will do, though a HybridBlock otherwise takes only its own kind.
        self.__dict__["base_cell"] = self._children["base_cell"] = base_cell

    base_cell: Any

    @property
    def params(self) -> Any:
        return self.base_cell.params

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.base_cell})"


class ZoneoutCell(ModifierCell):
    """In training, each element of the output and the states keeps its last value with the given probabilities."""

    def __init__(self, base_cell: RecurrentCell, zoneout_outputs: float = 0.0, zoneout_states: float = 0.0) -> None:
        if isinstance(base_cell, BidirectionalCell):
            raise AssertionError("a BidirectionalCell takes no single steps; apply ZoneoutCell to the cells inside it")
        super().__init__(base_cell)
        self.zoneout_outputs, self.zoneout_states = zoneout_outputs, zoneout_states
        self._last_output: Any = None

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p_out={self.zoneout_outputs}, p_state={self.zoneout_states}, {self.base_cell})"

    def _alias(self) -> str:
        return "zoneout"

    def reset(self) -> None:
        super().reset()
        self._last_output = None

    def hybrid_forward(self, F: Any, inputs: Any, states: Any) -> tuple[Any, list[Any]]:
        F = direct(F)

        def mixed(chance: float, new: Any, old: Any) -> Any:
            return F.core.select(dropout_mask(new, chance), new, old) if chance else new

        output, new_states = self.base_cell(inputs, states)
        last = zeros_like(output) if self._last_output is None else self._last_output
        self._last_output = mixed(self.zoneout_outputs, output, last)
        return self._last_output, [mixed(self.zoneout_states, *pair) for pair in zip(new_states, states, strict=True)]


class ResidualCell(ModifierCell):
    """Adds the input to the output."""

    def hybrid_forward(self, F: Any, inputs: Any, states: Any) -> tuple[Any, list[Any]]:
        output, states = self.base_cell(inputs, states)
        return output + inputs, states

    def _run(self, steps: list[Any], states: list[Any], layout: str, valid_length: Any) -> tuple[Any, list[Any]]:
        outputs, states = self.base_cell.unroll(len(steps), steps, states, layout, False, valid_length)
        return [output + step for output, step in zip(outputs, steps, strict=True)], states
