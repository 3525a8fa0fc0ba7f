"""How many operators MXNet's engine runs as one. That is only a hint, since gradbook fuses all that is waiting."""

from __future__ import annotations

from contextlib import contextmanager

from _arrays.engine import Any

_size = 0


def set_bulk_size(size: int) -> int:
    """Gives the size before."""
    global _size
    before, _size = _size, size
    return before


@contextmanager
def bulk(size: int) -> Any:
    before = set_bulk_size(size)
    try:
        yield
    finally:
        set_bulk_size(before)
