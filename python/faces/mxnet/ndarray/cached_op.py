"""A symbol as a function of arrays."""

from __future__ import annotations

from _arrays.engine import ND, Any
from _gradbook import Adapter

__all__ = ["CachedOp"]


class CachedOp:
    """Takes the arrays of `sym.list_inputs()` in order. `flags` only tune MXNet's use of memory."""

    def __init__(self, sym: Any, flags: Any = ()) -> None:
        from ..symbol._program import Program

        self._names, self._program = sym.list_inputs(), Program(sym._heads)

    def __call__(self, *args: Any, out: Any = None) -> Any:
        if len(args) != len(self._names):
            raise ValueError(f"CachedOp: needs the arrays {', '.join(self._names)}, but got {len(args)}")
        return Adapter(self._run, ND)(*args, out=out)

    def _run(self, *arrays: Any) -> Any:
        results = self._program.run(dict(zip(self._names, arrays, strict=True)), arrays[0].context if arrays else None)
        return results[0] if len(results) == 1 else results
