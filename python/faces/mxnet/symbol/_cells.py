"""One step of the gated recurrent cells, as nodes. The gates lie side by side along `axis`."""

from __future__ import annotations

from functools import partial

from _arrays.engine import Any
from mxnet._gates import gru_update, lstm_update
from mxnet.symbol._compose import node

_sigmoid, _tanh = partial(node, "sigmoid"), partial(node, "tanh")


def lstm_step(sums: Any, memory: Any, squash: Any = _tanh, axis: int = 1) -> list[Any]:
    return lstm_update(node("split", sums, num_outputs=4, axis=axis), memory, _sigmoid, squash)


def gru_step(from_input: Any, from_state: Any, state: Any, squash: Any = _tanh, axis: int = 1) -> Any:
    from_input, from_state = (node("split", sums, num_outputs=3, axis=axis) for sums in (from_input, from_state))
    return gru_update(from_input, from_state, state, _sigmoid, squash)


def name_states(states: list[Any], start: str) -> None:
    """Programs find a step's results among a graph's internals by these names."""
    for state, suffix in zip(states, ("out", "state"), strict=False):
        state._only_entry()[0].name = start + suffix
