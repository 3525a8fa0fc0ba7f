"""An optimizer together with its state for each weight."""

from __future__ import annotations

from mxnet._dialects import as_array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from mxnet.ndarray import NDArray
    from mxnet.optimizer.base import Optimizer, Row


def _beside(state: Any, weight: NDArray) -> Any:
    """A loaded state, in the weight's context and kind of array."""
    if isinstance(state, tuple | list):
        return type(state)(_beside(part, weight) for part in state)
    if not hasattr(state, "_device"):
        return state
    return as_array(state, weight._dialect, ctx=weight)


class Updater:
    """Call it with an index, a gradient and a weight, or with lists of them."""

    def __init__(self, optimizer: Optimizer) -> None:
        self.optimizer = optimizer
        self.states: dict[Any, Any] = {}
        self._placed: set[Any] = set()

    def __call__(self, index: Any, grad: Any, weight: Any) -> None:
        several = isinstance(index, list | tuple)
        for key, one_grad, one_weight in zip(index, grad, weight, strict=True) if several else [(index, grad, weight)]:
            self.optimizer._set_current_context(one_weight._device >> 1)
            self.optimizer.update_multi_precision(key, one_weight, one_grad, self.state_of(key, one_weight))

    def state_of(self, index: Any, weight: NDArray) -> Any:
        """The weight's state, which is made, or moved to its context, on first use."""
        if index not in self._placed:
            if index in self.states:
                self.states[index] = _beside(self.states[index], weight)
            else:
                self.states[index] = self.optimizer.create_state_multi_precision(index, weight)
            self._placed.add(index)
        return self.states[index]

    def states_of(self, rows: list[Row]) -> list[Any]:
        states, placed = self.states, self._placed
        return [states[index] if index in placed else self.state_of(index, weight) for index, weight, _ in rows]

    def get_states(self, dump_optimizer: bool = False) -> bytes:
        """The states, and on request the optimizer too, in MXNet's pickled form."""
        from mxnet.optimizer.state_format import encode

        return encode((self.states, self.optimizer) if dump_optimizer else self.states)

    def set_states(self, states: bytes) -> None:
        """Restore what `get_states` gave."""
        from mxnet.optimizer.state_format import decode

        self.states, optimizer = decode(states)
        self.optimizer, self._placed = optimizer or self.optimizer, set()


def get_updater(optimizer: Optimizer) -> Updater:
    return Updater(optimizer)
