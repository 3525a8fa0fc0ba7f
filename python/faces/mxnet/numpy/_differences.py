"""The functions whose parameters or results in `mxnet.np` are not NumPy's."""

from __future__ import annotations

from _arrays import assembly, indexing, layout
from _arrays.engine import NP, Any, into, ops

__all__ = ["genfromtxt", "meshgrid", "reshape", "take"]


def take(a: Any, indices: Any, axis: int | None = None, mode: str = "raise", out: Any = None) -> Any:
    return indexing.take(a, indices, axis, out, mode)


def reshape(a: Any, newshape: Any, order: str = "C", out: Any = None) -> Any:
    return into(out, layout.reshape(a, newshape, order))


def meshgrid(*xi: Any, **options: Any) -> list[Any]:
    return list(assembly.meshgrid(*xi, **options))


def genfromtxt(*args: Any, ctx: Any = None, **kwargs: Any) -> Any:
    from numpy._files import genfromtxt

    return ops.copy(genfromtxt(*args, **kwargs)._converted(NP, None, ctx))
