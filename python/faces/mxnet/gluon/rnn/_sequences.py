"""Sequences as one array or as a list of steps, and first states."""

from __future__ import annotations

from _arrays.engine import along, filled, ops
from mxnet._dialects import current_dialect
from mxnet._operators.registry import CLASSIC
from mxnet.gluon._nests import is_symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def _node(*args: Any, **options: Any) -> Any:
    from mxnet.symbol._compose import node

    return node(*args, **options)


def reversed_steps(steps: list[Any], valid_length: Any) -> list[Any]:
    """Each sequence backwards, up to its length."""
    if valid_length is None:
        return steps[::-1]
    return steps_of(_by_length("SequenceReverse", merged(steps, "TNC"), valid_length), "TNC", len(steps))


def joined(parts: Any, axis: int, name: str) -> Any:
    return _node("concat", *parts, dim=axis, name=name) if is_symbol(parts[0]) else ops.concatenate(parts, axis)


def parts_of(whole: Any, count: int, axis: int) -> list[Any]:
    if is_symbol(whole):
        return list(_node("split", whole, num_outputs=count, axis=axis))
    width = whole.shape[axis] // count
    return [whole[along(axis, slice(at * width, (at + 1) * width))] for at in range(count)]


def zeros_like(model: Any) -> Any:
    return _node("zeros_like", model) if is_symbol(model) else filled(model, model.shape, 0)


def dropout_mask(model: Any, chance: float) -> Any:
    """What dropout multiplies such an array by."""
    ones = zeros_like(model) + 1
    return _node("Dropout", ones, p=chance) if is_symbol(model) else CLASSIC["Dropout"](ones, p=chance)


def last_step(steps: Any, valid_length: Any) -> Any:
    return _by_length("SequenceLast", merged(steps, "TNC"), valid_length)


def _by_length(op: str, sequence: Any, valid_length: Any, **options: Any) -> Any:
    if is_symbol(sequence):
        return _node(op, sequence, valid_length, use_sequence_length=True, **options)
    return CLASSIC[op](sequence, valid_length, True, **options)


def symbolic_zeros(first_step: Any, shape: tuple[int, ...]) -> Any:
    """A first state, with the batch size and dtype of a step that is a symbol."""
    column = _node("zeros_like", _node("slice_axis", _node("flatten", first_step), axis=1, begin=0, end=1))
    return _node("tile", _node("reshape", column, shape=(-1,) + (1,) * (len(shape) - 1)), reps=(1, *shape[1:]))


def is_merged(sequence: Any) -> bool:
    return not isinstance(sequence, (list, tuple))


def steps_of(sequence: Any, layout: str, length: int | None = None) -> list[Any]:
    axis = layout.index("T")
    if is_symbol(sequence):
        return list(_node("split", sequence, axis=axis, num_outputs=length, squeeze_axis=True))
    count = sequence.shape[axis] if is_merged(sequence) else len(sequence)
    if length not in (None, count):
        raise AssertionError(f"the sequence has {count} steps, not {length}")
    return [sequence[*[slice(None)] * axis, step] for step in range(count)] if is_merged(sequence) else list(sequence)


def merged(sequence: Any, layout: str) -> Any:
    if not is_merged(sequence) and is_symbol(sequence[0]):
        return _node("stack", *sequence, axis=layout.index("T"))
    return sequence if is_merged(sequence) else ops.stack(sequence, layout.index("T"))


def in_form(sequence: Any, layout: str, merge: bool | None, length: int | None = None) -> Any:
    """As one array, as a list, or for None as it is."""
    return sequence if merge is None else merged(sequence, layout) if merge else steps_of(sequence, layout, length)


def masked(sequence: Any, layout: str, valid_length: Any) -> Any:
    """With zeros past each length, if there are any."""
    if valid_length is None:
        return sequence
    return _by_length("SequenceMask", merged(sequence, layout), valid_length, axis=layout.index("T"))


def new_states(info: list[dict[str, Any]], func: Callable[..., Any] | None, keywords: dict[str, Any]) -> list[Any]:
    def zeros(shape: Any, ctx: Any = None, dtype: Any = "float32") -> Any:
        return ops.full(shape, 0, dtype, ctx, dialect=current_dialect())

    described = [{key: state[key] for key in ("shape", "dtype") if key in state} for state in info]
    return [(func or zeros)(**state | keywords) for state in described]
