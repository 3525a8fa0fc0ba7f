"""`numpy.linalg` and `mxnet.np.linalg`."""

from __future__ import annotations

import math
from collections import namedtuple
from functools import reduce

from _gradbook_unsupported import choice

from . import reductions
from .dtypes import finfo
from .engine import NUMPY, Any, as_float, axes_of, beside, coerce, filled, ops, together
from .errors import LinAlgError
from .indexing import where
from .layout import expand_dims, moveaxis, swapaxes
from .products import dot, matmul

__all__ = """
    LinAlgError cholesky cond det eig eigh eigvals eigvalsh inv lstsq matmul matrix_power matrix_rank multi_dot norm
    pinv qr slogdet solve svd svdvals tensorinv tensorsolve
""".split()

EighResult = namedtuple("EighResult", "eigenvalues eigenvectors")
EigResult = namedtuple("EigResult", "eigenvalues eigenvectors")
QRResult = namedtuple("QRResult", "Q R")
SlogdetResult = namedtuple("SlogdetResult", "sign logabsdet")
SVDResult = namedtuple("SVDResult", "U S Vh")


def transposed(a: Any) -> Any:
    return swapaxes(a, -1, -2)


def cholesky(a: Any, *, upper: bool = False) -> Any:
    return transposed(ops.cholesky(transposed(as_float(a)))) if upper else ops.cholesky(as_float(a))


def solve(a: Any, b: Any) -> Any:
    a, b = together(a, b, floats=True)
    is_vector = b.ndim == 1 if a._dialect == NUMPY else b.ndim == a.ndim - 1
    return ops.solve(a, b[..., None])[..., 0] if is_vector else ops.solve(a, b)


def inv(a: Any) -> Any:
    return ops.inverse(as_float(a))


def det(a: Any) -> Any:
    return ops.determinant(as_float(a))


def slogdet(a: Any) -> SlogdetResult:
    return SlogdetResult(*(each[()] for each in ops.slogdet(as_float(a))))


def qr(a: Any, mode: str = "reduced") -> Any:
    q, r = ops.qr(as_float(a), choice("mode", mode, ("reduced", "complete", "r")) == "complete")
    return r if mode == "r" else QRResult(q, r)


def svd(a: Any, full_matrices: bool | None = None, compute_uv: bool = True, hermitian: bool = False) -> Any:
    """The matrices are full by default in `numpy`, and reduced in `mxnet.np`. `hermitian` is only a hint."""
    a = as_float(a)
    factors = SVDResult(*ops.svd(a, compute_uv and (a._dialect == NUMPY if full_matrices is None else full_matrices)))
    return factors if compute_uv else factors.S


def svdvals(x: Any) -> Any:
    return svd(x, compute_uv=False)


def eigh(a: Any, UPLO: str = "L") -> EighResult:
    return EighResult(*ops.eigh(as_float(a if choice("UPLO", UPLO, "LU") == "L" else transposed(a))))


def eigvalsh(a: Any, UPLO: str = "L") -> Any:
    return eigh(a, UPLO).eigenvalues


def eig(a: Any) -> EigResult:
    values, values_imag, vectors, vectors_imag = ops.eig(as_float(a))
    if not reductions.any(values_imag):
        return EigResult(values, vectors)
    if values._dialect != NUMPY:
        raise LinAlgError("eig: the eigenvalues are complex, which mxnet.np cannot hold; use numpy.linalg")
    return EigResult(values + 1j * values_imag, vectors + 1j * vectors_imag)


def eigvals(a: Any) -> Any:
    return eig(a).eigenvalues


def significant(a: Any, values: Any, rcond: Any) -> Any:
    """Which singular values count as more than zero."""
    ratio = (
        max(a.shape[-2:]) * float(finfo(values.dtype).eps)
        if rcond is None
        else beside(values, rcond, values.dtype)[..., None]
    )
    return values > ratio * values[..., :1]


def pinv(a: Any, rcond: Any = None, hermitian: bool = False) -> Any:
    u, values, vh = svd(a, False, hermitian=hermitian)
    inverted = where(significant(coerce(a), values, rcond), 1 / values, 0)
    return matmul(transposed(vh) * inverted[..., None, :], transposed(u))


def matrix_rank(A: Any, tol: Any = None, hermitian: bool = False) -> Any:
    a = coerce(A)
    if a.ndim < 2:
        return int(reductions.any(a))
    values = svd(a, compute_uv=False, hermitian=hermitian)
    return reductions.sum(significant(a, values, None) if tol is None else values > beside(values, tol)[..., None], -1)


def lstsq(a: Any, b: Any, rcond: Any = None) -> tuple[Any, ...]:
    a, b = together(a, b, floats=True)
    if a.ndim != 2 or b.ndim not in (1, 2) or len(a) != len(b):
        raise LinAlgError(f"lstsq: shapes {a.shape} and {b.shape} do not make a system")
    u, values, vh = svd(a, False)
    kept = significant(a, values, None if rcond in (None, "warn") or rcond < 0 else rcond)
    x, rank = dot(vh.T * where(kept, 1 / values, 0), dot(u.T, b)), reductions.sum(kept)
    is_overdetermined = rank == a.shape[1] < len(a)
    residuals = coerce(reductions.sum((dot(a, x) - b) ** 2, 0))._reshape(-1) if is_overdetermined else filled(a, 0, 0)
    return x, residuals, rank, values


def vector_norm(x: Any, order: float, axis: int) -> Any:
    if math.isinf(order):
        return (reductions.max if order > 0 else reductions.min)(abs(x), axis)
    if order == 0:
        return ops.cast(coerce(reductions.count_nonzero(x, axis)), x.dtype)
    return reductions.sum(abs(x) ** order, axis) ** (1 / order)


def matrix_norm(x: Any, order: Any) -> Any:
    choice("ord", order, ("nuc", 1, -1, 2, -2, math.inf, -math.inf))
    if order == "nuc":
        return reductions.sum(svdvals(x), -1)
    sizes = svdvals(x) if abs(order) == 2 else reductions.sum(abs(x), -2 if abs(order) == 1 else -1)
    return (reductions.max if order > 0 else reductions.min)(sizes, -1)


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = as_float(abs(x) if getattr(getattr(x, "dtype", None), "kind", "") == "c" else x)
    axes = axes_of(axis, x.ndim)
    if ord is None or (ord, len(axes)) in ((2, 1), ("fro", 2), ("f", 2)):
        return ops.l2_norm(x, axes, keepdims)
    if len(axes) not in (1, 2) or len(axes) == 1 and isinstance(ord, str):
        raise ValueError(f"norm: order {ord!r} does not apply to {len(axes)} axes")
    result = vector_norm(x, ord, axes[0]) if len(axes) == 1 else matrix_norm(moveaxis(x, axes, (-2, -1)), ord)
    return expand_dims(result, axes) if keepdims else result


def cond(x: Any, p: Any = None) -> Any:
    if p in (None, 2, -2):
        values = svdvals(x)
        return (values[..., 0] / values[..., -1]) ** (-1 if p == -2 else 1)
    return norm(x, p, (-2, -1)) * norm(inv(x), p, (-2, -1))


def matrix_power(a: Any, n: int) -> Any:
    a = inv(a) if n < 0 else coerce(a)
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise LinAlgError(f"matrix_power: needs a square matrix, not shape {a.shape}")
    result = ops.diagonal_matrix(filled(a, a.shape[:-1], 1), 0)
    for bit in bin(abs(n))[2:]:
        result = result @ result @ a if bit == "1" else result @ result
    return result


def multi_dot(arrays: Any) -> Any:
    return reduce(dot, arrays)


def tensorinv(a: Any, ind: int = 2) -> Any:
    a = coerce(a)
    return inv(a._reshape((math.prod(a.shape[:ind]), -1)))._reshape(a.shape[ind:] + a.shape[:ind])


def tensorsolve(a: Any, b: Any, axes: Any = None) -> Any:
    a, b = together(a if axes is None else moveaxis(a, axes, range(-len(axes), 0)), b, floats=True)
    return solve(a._reshape((b.size, -1)), b._reshape(-1))._reshape(a.shape[b.ndim :])
