"""Sequences as one array or as a list of steps, and first states."""

from __future__ import annotations

from _arrays.engine import ops
from mxnet._dialects import current_dialect
from mxnet._operators.layers_recurrent import sequence_mask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def is_merged(sequence: Any) -> bool:
    return not isinstance(sequence, (list, tuple))


def steps_of(sequence: Any, layout: str, length: int | None = None) -> list[Any]:
    axis = layout.index("T")
    count = sequence.shape[axis] if is_merged(sequence) else len(sequence)
    if length not in (None, count):
        raise AssertionError(f"the sequence has {count} steps, not {length}")
    return [sequence[*[slice(None)] * axis, step] for step in range(count)] if is_merged(sequence) else list(sequence)


def merged(sequence: Any, layout: str) -> Any:
    return sequence if is_merged(sequence) else ops.stack(sequence, layout.index("T"))


def in_form(sequence: Any, layout: str, merge: bool | None) -> Any:
    """As one array, as a list, or for None as it is."""
    return sequence if merge is None else merged(sequence, layout) if merge else steps_of(sequence, layout)


def masked(sequence: Any, layout: str, valid_length: Any) -> Any:
    """With zeros past each length, if there are any."""
    if valid_length is None:
        return sequence
    return sequence_mask(merged(sequence, layout), valid_length, True, 0, layout.index("T"))


def new_states(info: list[dict[str, Any]], func: Callable[..., Any] | None, keywords: dict[str, Any]) -> list[Any]:
    def zeros(shape: Any, ctx: Any = None, dtype: Any = "float32") -> Any:
        return ops.full(shape, 0, dtype, ctx, dialect=current_dialect())

    described = [{key: state[key] for key in ("shape", "dtype") if key in state} for state in info]
    return [(func or zeros)(**state | keywords) for state in described]
