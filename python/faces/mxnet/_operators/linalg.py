"""Products of matrices, and `nd.linalg`."""

from __future__ import annotations

import math

from _arrays.creation import Creator
from _arrays.engine import NP, Any, filled, ops
from _arrays.errors import BadValue
from _arrays.layout import moveaxis, swapaxes
from _gradbook_unsupported import choice

from .registry import operator
from .storage import cast_storage


def linalg(function: Any) -> Any:
    return operator(f"linalg.{function.__name__}", f"linalg_{function.__name__}")(function)


def turned(a: Any, transpose: bool = True) -> Any:
    return swapaxes(a, -1, -2) if transpose else a


@operator("dot")
def dot(
    lhs: Any, rhs: Any, transpose_a: bool = False, transpose_b: bool = False, forward_stype: str | None = None
) -> Any:
    """Sums over the last axis of `lhs` and the first of `rhs`. A transpose takes the axis at the other end."""
    if forward_stype not in (None, "default"):
        return cast_storage(dot(lhs, rhs, transpose_a, transpose_b), forward_stype)
    lhs = moveaxis(lhs, 0, -1) if transpose_a else lhs
    rhs = moveaxis(rhs, -1, 0) if transpose_b else rhs
    return ops.dot(lhs, rhs if rhs.ndim <= 2 else moveaxis(rhs, 0, -2))


@operator("batch_dot", npx="batch_dot")
def batch_dot(
    lhs: Any, rhs: Any, transpose_a: bool = False, transpose_b: bool = False, forward_stype: str | None = None
) -> Any:
    if forward_stype is not None:
        choice("forward_stype", forward_stype, ["default"])
    if lhs.ndim < 3 or lhs.shape[:-2] != rhs.shape[:-2]:
        raise BadValue(f"batch_dot: shapes {lhs.shape} and {rhs.shape} are not two batches of as many matrices")
    return ops.matmul(turned(lhs, transpose_a), turned(rhs, transpose_b))


@operator("khatri_rao")
def khatri_rao(*args: Any) -> Any:
    from functools import reduce

    return reduce(lambda a, b: (a[:, None] * b)._reshape((-1, b.shape[1])), args)


@linalg
def gemm2(
    A: Any, B: Any, transpose_a: bool = False, transpose_b: bool = False, alpha: float = 1, axis: int = -2
) -> Any:
    product = ops.matmul(turned(swapaxes(A, axis, -2), transpose_a), turned(swapaxes(B, axis, -2), transpose_b))
    return swapaxes(product if alpha == 1 else product * alpha, axis, -2)


@linalg
def gemm(
    A: Any,
    B: Any,
    C: Any,
    transpose_a: bool = False,
    transpose_b: bool = False,
    alpha: float = 1,
    beta: float = 1,
    axis: int = -2,
) -> Any:
    return gemm2(A, B, transpose_a, transpose_b, alpha, axis) + C * beta


@linalg
def syrk(A: Any, transpose: bool = False, alpha: float = 1) -> Any:
    return gemm2(A, A, transpose, not transpose, alpha)


@linalg
def potrf(A: Any, lower: bool = True) -> Any:
    return turned(ops.cholesky(turned(A, not lower)), not lower)


@linalg
def potri(A: Any, lower: bool = True) -> Any:
    identity = ops.eye(A.shape[-1], A.shape[-1], 0, A.dtype, A, dialect=NP)
    return syrk(ops.solve_triangular(turned(A, not lower), identity, True), True)


@linalg
def trmm(A: Any, B: Any, transpose: bool = False, rightside: bool = False, lower: bool = True, alpha: float = 1) -> Any:
    factor = turned(ops.triangle(A, 0, not lower), transpose)
    return (ops.matmul(B, factor) if rightside else ops.matmul(factor, B)) * alpha


@linalg
def trsm(A: Any, B: Any, transpose: bool = False, rightside: bool = False, lower: bool = True, alpha: float = 1) -> Any:
    flips = bool(transpose) != bool(rightside)
    return turned(ops.solve_triangular(turned(A, flips), turned(B, rightside), bool(lower) != flips), rightside) * alpha


@linalg
def sumlogdiag(A: Any) -> Any:
    return ops.log(extractdiag(A)).sum(-1)


@linalg
def extractdiag(A: Any, offset: int = 0) -> Any:
    return ops.diagonal(A, offset, -2, -1)


@linalg
def makediag(A: Any, offset: int = 0) -> Any:
    return ops.diagonal_matrix(A, offset)


def triangle_places(side: int, offset: int, lower: bool, beside: Any) -> Any:
    """A nonzero offset decides the side by itself."""
    ones = Creator(NP).ones((side, side), bool, ctx=beside)
    return ops.nonzero(ops.triangle(ones, offset, offset > 0 or offset == 0 and not lower)._reshape(-1))[0]


@linalg
def extracttrian(A: Any, offset: int = 0, lower: bool = True) -> Any:
    return ops.take(A._reshape((*A.shape[:-2], -1)), triangle_places(A.shape[-1], offset, lower, A), -1, "clip")


@linalg
def maketrian(A: Any, offset: int = 0, lower: bool = True) -> Any:
    side = math.isqrt(2 * A.shape[-1]) + abs(offset)
    flat = ops.put(filled(A, (*A.shape[:-1], side * side), 0), triangle_places(side, offset, lower, A), A, -1, False)
    return flat._reshape((*A.shape[:-1], side, side))


@linalg
def gelqf(A: Any) -> Any:
    return [turned(factor) for factor in ops.qr(turned(A), False)]


@operator("linalg.syevd")
def syevd(A: Any) -> Any:
    """The eigenvectors are rows, each with its largest entry positive."""
    values, columns = ops.eigh(A)
    rows = turned(columns)
    return rows * ops.sign(ops.take_along_axis(rows, abs(rows).argmax(-1, keepdims=True), -1)), values


@linalg
def inverse(A: Any) -> Any:
    return ops.inverse(A)


@linalg
def det(A: Any) -> Any:
    return ops.determinant(A)


@linalg
def slogdet(A: Any) -> Any:
    return ops.slogdet(A)
