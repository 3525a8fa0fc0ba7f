"""Sums of products."""

from __future__ import annotations

import math

from _gradbook_unsupported import choice

from . import reductions
from .engine import NUMPY, Any, as_tuple, axes_of, coerce, counting, into, ops, together
from .layout import diagonal, moveaxis, ravel
from .ufuncs import ufunc

__all__ = "convolve correlate cross dot einsum inner kron matmul outer tensordot trace vdot".split()


dot, matmul = ufunc("dot", NUMPY, False), ufunc("matmul", NUMPY, False)


def vdot(a: Any, b: Any) -> Any:
    return dot(ravel(a), ravel(b))


def inner(a: Any, b: Any) -> Any:
    a, b = together(a, b)
    return tensordot(a, b, (-1, -1))[()] if a.ndim and b.ndim else a * b


def outer(a: Any, b: Any, out: Any = None) -> Any:
    return into(out, ravel(a)[:, None] * ravel(b))


def tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    a, b = together(a, b)
    if isinstance(axes, int) and axes > min(a.ndim, b.ndim):
        raise ValueError(f"tensordot: shapes {a.shape} and {b.shape} do not both have {axes} axes")
    given = (range(-axes, 0), range(axes)) if isinstance(axes, int) else map(as_tuple, axes)
    left, right = (axes_of(each, x.ndim) for each, x in zip(given, (a, b), strict=True))
    summed = [a.shape[axis] for axis in left]
    if summed != [b.shape[axis] for axis in right]:
        raise ValueError(f"tensordot: axes {left} of shape {a.shape} do not match axes {right} of shape {b.shape}")
    a, b = moveaxis(a, left, range(-len(left), 0)), moveaxis(b, right, range(len(right)))
    rows, columns, depth = a.shape[: a.ndim - len(left)], b.shape[len(right) :], math.prod(summed)
    return ops.dot(a._reshape((math.prod(rows), depth)), b._reshape((depth, math.prod(columns))))._reshape(
        rows + columns
    )


def einsum(subscripts: Any, *operands: Any, out: Any = None, optimize: Any = False) -> Any:
    """`optimize` is only a hint: the order of the products is always chosen to keep them small."""
    if not isinstance(subscripts, str):
        items = (subscripts, *operands)
        words = [
            "".join("..." if label is ... else chr(65 + label + 6 * (label > 25)) for label in labels)
            for labels in (*items[1::2], *items[len(items) // 2 * 2 :])
        ]
        operands = items[: len(items) // 2 * 2 : 2]
        subscripts = ",".join(words[: len(operands)]) + "".join("->" + word for word in words[len(operands) :])
    return into(out, ops.einsum(subscripts, together(*map(coerce, operands))))


def trace(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: Any = None, out: Any = None) -> Any:
    return reductions.sum(diagonal(a, offset, axis1, axis2), -1, dtype, out)


def kron(a: Any, b: Any) -> Any:
    a, b = together(a, b)
    pairs = list(zip((1,) * (b.ndim - a.ndim) + a.shape, (1,) * (a.ndim - b.ndim) + b.shape, strict=True))
    blocks = a._reshape([each for size, _ in pairs for each in (size, 1)]) * b._reshape(
        [each for _, size in pairs for each in (1, size)]
    )
    return coerce(blocks)._reshape([first * second for first, second in pairs])[()]


def cross(a: Any, b: Any, axis: int = -1) -> Any:
    a, b = (moveaxis(each, axis, -1) for each in together(a, b))
    if not {a.shape[-1], b.shape[-1]} <= {2, 3}:
        raise ValueError("cross: the vectors must have 2 or 3 components")
    is_flat = a.shape[-1] == b.shape[-1] == 2
    a, b = (ops.pad(each, (0,) * (2 * each.ndim - 1) + (3 - each.shape[-1],), 0) for each in (a, b))
    result = a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]
    return result[..., 2] if is_flat else moveaxis(result, -1, axis)


def correlate(a: Any, v: Any, mode: str = "valid") -> Any:
    a, v = together(coerce(a), coerce(v))
    if a.ndim > 1 or v.ndim > 1 or not a.size or not v.size:
        raise ValueError(f"correlate: needs two vectors that are not empty, not shapes {a.shape} and {v.shape}")
    if a.size < v.size:
        return ops.copy(correlate(v, a, mode)[::-1])
    widths = {"valid": (0, 0), "same": (v.size // 2, (v.size - 1) // 2), "full": (v.size - 1, v.size - 1)}
    padded = ops.pad(ravel(a), widths[choice("mode", mode, widths)], 0)
    if a.dtype.kind == "f":
        return ravel(ops.convolution(padded[None, None], ravel(v)[None, None], None, 1, 0, 1, 1))
    return ops.dot(
        ops.take(padded, counting(a, padded.size - v.size + 1)[:, None] + counting(a, v.size), 0, "clip"), ravel(v)
    )


def convolve(a: Any, v: Any, mode: str = "full") -> Any:
    longer, shorter = sorted((ravel(a), ravel(v)), key=len, reverse=True)
    return correlate(longer, shorter[::-1], mode)
