"""One step of the gated recurrent cells, as nodes."""

from __future__ import annotations

from _arrays.engine import Any
from mxnet.symbol._compose import node


def lstm_step(sums: Any, memory: Any) -> list[Any]:
    """The output and the new memory, from the four gates' sums."""
    admit, keep, candidate, reveal = node("split", sums, num_outputs=4)
    memory = node("sigmoid", keep) * memory + node("sigmoid", admit) * node("tanh", candidate)
    return [node("sigmoid", reveal) * node("tanh", memory), memory]


def gru_step(from_input: Any, from_state: Any, state: Any) -> Any:
    reset, update, new = node("split", from_input, num_outputs=3)
    old_reset, old_update, old_new = node("split", from_state, num_outputs=3)
    kept = node("sigmoid", update + old_update)
    return (1 - kept) * node("tanh", new + node("sigmoid", reset + old_reset) * old_new) + kept * state
