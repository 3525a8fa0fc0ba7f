"""`nd.contrib`: further operators, and control flow. As for any operator, a `name` matters only in a graph."""

from __future__ import annotations

from _arrays.engine import Any, ops
from _gradbook import Array
from _gradbook_unsupported import missing_from

from .._operators.registry import CLASSIC, published

globals().update(published(CLASSIC, "contrib"))
__getattr__ = missing_from(__name__)


def _stacked(steps: list[Any], length: int) -> Any:
    """Each step's nested outputs, stacked along a new first axis and padded with zeros to `length`."""
    if not steps or steps[0] is None:
        return []
    if not isinstance(steps[0], Array):
        return [_stacked(list(column), length) for column in zip(*steps, strict=True)]
    return ops.pad(ops.stack(steps, 0), [0, length - len(steps)] + [0, 0] * steps[0].ndim, 0)


def foreach(body: Any, data: Any, init_states: Any, name: str | None = None) -> tuple[Any, Any]:
    """Run `body(slice, states)` over the first axis of `data`. Give the stacked outputs and the last states."""

    def part(nested: Any, at: int) -> Any:
        return [part(each, at) for each in nested] if isinstance(nested, (list, tuple)) else nested[at]

    first, outputs, states = data, [], init_states
    while isinstance(first, (list, tuple)) and first:
        first = first[0]
    if not isinstance(first, Array):
        raise AssertionError(f"foreach: the data must be arrays, not {type(first).__name__}")
    for at in range(len(first)):
        output, states = body(part(data, at), states)
        outputs.append(output)
    return _stacked(outputs, len(outputs)), states


def while_loop(
    cond: Any, func: Any, loop_vars: Any, max_iterations: int | None = None, name: str | None = None
) -> tuple[Any, Any]:
    """Run `func(*loop_vars)` while `cond(*loop_vars)` holds. The outputs are padded to `max_iterations` rows."""
    if max_iterations is None:
        raise ValueError("while_loop: max_iterations must be given")

    def unpacked(variables: Any) -> Any:
        return [variables] if isinstance(variables, Array) else variables

    if not len(unpacked(loop_vars)):
        raise ValueError("while_loop: there must be at least one loop variable")
    outputs: list[Any] = []
    while len(outputs) < int(max_iterations) and cond(*unpacked(loop_vars)):
        output, loop_vars = func(*unpacked(loop_vars))
        outputs.append(output)
    return _stacked(outputs, int(max_iterations)), loop_vars


def cond(pred: Any, then_func: Any, else_func: Any, name: str | None = None) -> Any:
    return then_func() if pred else else_func()
