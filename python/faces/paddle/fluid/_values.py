"""The engine's arrays as Fluid holds them, and the modes that decide what a layer does with them.

A value has at least one axis. It is never written in place, unless it is the cell of a dygraph leaf.
"""

from __future__ import annotations

import _gradbook
from _arrays.engine import NP, NUMPY, Any, ops
from _arrays.errors import BadValue

FLOATS = ("float16", "float32", "float64")
INTEGERS = ("int32", "int64")
# Below this many, reading indices costs less than two reductions.
FEW_INDICES = 2048


class Modes:
    """`tracing` is off under `no_grad` and after `Layer.eval`. While a program runs, `checks` wait for its end."""

    def __init__(self) -> None:
        self.eager = False
        self.tracing = True
        self.place: Any = None
        self.checks: list[tuple[Any, ...]] | None = None

    def trace(self, on: bool) -> bool:
        """Gives the previous mode."""
        previous, self.tracing = self.tracing, on
        if self.eager:
            _gradbook.set_recording(on)
        return previous


modes = Modes()


def constant(shape: Any, value: Any, dtype: str) -> Any:
    """Reading one never waits for recorded work."""
    return ops.full(shape, value, dtype, modes.place, dialect=NP)


def numbers(nested: Any, dtype: str = "int64") -> Any:
    return _gradbook.from_nested(NP, nested, dtype, modes.place)


def steps(count: int, dtype: str = "int64") -> Any:
    return ops.sequence(0, 1, count, dtype, modes.place, dialect=NP)


def solid(value: Any) -> Any:
    return value if value.ndim else ops.reshape(value, 1)


def from_host(data: Any, place: Any, dtype: str | None = None) -> Any:
    return solid(_gradbook.coerce(data)._converted(NP, dtype, place))


def to_host(value: Any) -> Any:
    return value._converted(NUMPY, None, None)


def detached(value: Any) -> Any:
    return value._alias(NP, False)


def leaf(value: Any) -> Any:
    """The same elements in a cell of their own, at which gradients can be asked for."""
    cell = ops.copy(value._alias(NP, False))
    # Gradients are asked for, not delivered, so the cell itself can stand in for their buffer.
    cell._attach_grad(cell, "write")
    return cell


def verify_indices(layer: str, indices: Any, limit: int, ignored: int | None) -> None:
    if indices.size > FEW_INDICES:
        kept = indices if ignored is None else ops.select(indices == ignored, 0, indices)
        found = {ops.min(kept, None, False)._item(), ops.max(kept, None, False)._item()}
    else:
        found = set(ops.reshape(indices, -1).tolist())
        found.discard(ignored)
    if found and (min(found) < 0 or max(found) >= limit):
        raise BadValue(f"{layer}: the index {min(found) if min(found) < 0 else max(found)} is outside 0..{limit - 1}")


def checked(layer: str, indices: Any, limit: int, ignored: int | None = None) -> Any:
    """The indices, which are verified now or when the running program ends. The engine would clip them."""
    if modes.checks is None:
        verify_indices(layer, indices, limit, ignored)
    else:
        modes.checks.append((layer, indices, limit, ignored))
    return indices
