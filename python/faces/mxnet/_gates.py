"""The arithmetic of the gated recurrent cells, for arrays or symbols. `gate` and `squash` are activations."""

from __future__ import annotations

from _arrays.engine import Any


def lstm_update(parts: Any, memory: Any, gate: Any, squash: Any) -> list[Any]:
    """The output and the new memory, from the four gates' sums."""
    admit, keep, candidate, reveal = parts
    memory = gate(keep) * memory + gate(admit) * squash(candidate)
    return [gate(reveal) * squash(memory), memory]


def gru_update(from_input: Any, from_state: Any, state: Any, gate: Any, squash: Any) -> Any:
    """The new state, from three linear maps each of the input and of the state."""
    (reset, update, new), (old_reset, old_update, old_new) = from_input, from_state
    kept = gate(update + old_update)
    return (1 - kept) * squash(new + gate(reset + old_reset) * old_new) + kept * state
