"""Cells that are made of other cells, and dropout as a cell."""

from __future__ import annotations

from functools import reduce

from _arrays.engine import Any
from _gradbook_unsupported import choice
from mxnet.rnn.rnn_cell import BaseRNNCell
from mxnet.symbol._compose import node


class _Compound(BaseRNNCell):
    """Its states are those of its cells, one after another."""

    def __init__(self, cells: list[Any], params: None = None) -> None:
        self._cells = cells
        super().__init__("", choice("params", params, [None]))
        for cell in cells:
            self.params._params |= cell.params._params

    def reset(self) -> None:
        super().reset()
        for cell in self._cells:
            cell.reset()

    @property
    def state_info(self) -> list[Any]:
        return [info for cell in self._cells for info in cell.state_info]

    def begin_state(self, *args: Any, **kwargs: Any) -> list[Any]:
        return [state for cell in self._cells for state in cell.begin_state(*args, **kwargs)]

    def unpack_weights(self, args: dict[str, Any]) -> dict[str, Any]:
        return reduce(lambda arrays, cell: cell.unpack_weights(arrays), self._cells, dict(args))

    def pack_weights(self, args: dict[str, Any]) -> dict[str, Any]:
        return reduce(lambda arrays, cell: cell.pack_weights(arrays), self._cells, dict(args))

    def _with_states(self, states: list[Any]) -> list[tuple[Any, list[Any]]]:
        left = iter(states)
        return [(cell, [next(left) for _ in cell.state_info]) for cell in self._cells]

    def __call__(self, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        (output,), states = self._run([inputs], states)
        return output, states


class SequentialRNNCell(_Compound):
    """Each cell's output is the next one's input."""

    def __init__(self, params: None = None) -> None:
        super().__init__([], params)

    def add(self, cell: BaseRNNCell) -> None:
        self._cells.append(cell)
        self.params._params |= cell.params._params

    def _run(self, steps: list[Any], states: list[Any]) -> tuple[list[Any], list[Any]]:
        last = []
        for cell, own in self._with_states(states):
            steps, new = cell._run(steps, own)
            last += new
        return steps, last


class ModifierCell(_Compound):
    """The base of cells that change how `base_cell` behaves. A subclass defines `__call__`."""

    def __init__(self, base_cell: BaseRNNCell) -> None:
        super().__init__([base_cell])
        self.base_cell, self.params = base_cell, base_cell.params


class ZoneoutCell(ModifierCell):
    """In training, each element of the output and the states keeps its last value with the given probabilities."""

    def __init__(self, base_cell: BaseRNNCell, zoneout_outputs: float = 0.0, zoneout_states: float = 0.0) -> None:
        super().__init__(base_cell)
        self.zoneout_outputs, self.zoneout_states = zoneout_outputs, zoneout_states

    def reset(self) -> None:
        super().reset()
        self._last_output: Any = None

    def __call__(self, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        def mixed(chance: float, new: Any, old: Any) -> Any:
            return node("where", node("Dropout", node("ones_like", new), p=chance), new, old) if chance else new

        output, new_states = self.base_cell(inputs, states)
        last = node("zeros_like", output) if self._last_output is None else self._last_output
        self._last_output = mixed(self.zoneout_outputs, output, last)
        return self._last_output, [mixed(self.zoneout_states, *pair) for pair in zip(new_states, states, strict=True)]


class ResidualCell(ModifierCell):
    """Adds the input to a cell's output."""

    __call__ = _Compound.__call__

    def _run(self, steps: list[Any], states: list[Any]) -> tuple[list[Any], list[Any]]:
        outputs, states = self.base_cell._run(steps, states)
        pairs = zip(outputs, steps, strict=True)
        return [
            node("elemwise_add", output, step, name=f"{output.name}_plus_residual") for output, step in pairs
        ], states


class BidirectionalCell(_Compound):
    """Runs one cell onward and one backward, and joins their outputs. It can only be unrolled."""

    def __init__(
        self, l_cell: BaseRNNCell, r_cell: BaseRNNCell, params: None = None, output_prefix: str = "bi_"
    ) -> None:
        super().__init__([l_cell, r_cell], params)
        self._output_prefix = output_prefix

    def __call__(self, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        raise NotImplementedError("a BidirectionalCell needs the whole sequence; use unroll")

    def _run(self, steps: list[Any], states: list[Any]) -> tuple[list[Any], list[Any]]:
        (left, left_states), (right, right_states) = self._with_states(states)
        (onward, first), (backward, second) = left._run(steps, left_states), right._run(steps[::-1], right_states)
        pairs = enumerate(zip(onward, reversed(backward), strict=True))
        return [node("concat", *pair, dim=1, name=f"{self._output_prefix}t{at}") for at, pair in pairs], [first, second]


class DropoutCell(BaseRNNCell):
    """Dropout on each step. It has no states."""

    def __init__(self, dropout: float, prefix: str = "dropout_", params: Any = None) -> None:
        super().__init__(prefix, params)
        self.dropout, self.state_info = dropout, []

    def __call__(self, inputs: Any, states: list[Any]) -> tuple[Any, list[Any]]:
        return node("Dropout", inputs, p=self.dropout) if self.dropout else inputs, states
