"""Polynomials as vectors of coefficients, with the highest power first."""

from __future__ import annotations

from .assembly import trim_zeros
from .engine import Any, as_float, beside, coerce, counting, filled, ops, together
from .layout import atleast_1d
from .products import convolve

__all__ = "poly polyadd polyder polydiv polyfit polyint polymul polysub polyval roots vander".split()


def polyval(p: Any, x: Any) -> Any:
    x = coerce(x)
    total = x * 0
    for coefficient in coerce(p):
        total = total * x + coefficient
    return total


def aligned(a1: Any, a2: Any) -> list[Any]:
    pair = together(*atleast_1d(a1, a2))
    return [ops.pad(each, (max(map(len, pair)) - len(each), 0), 0) for each in pair]


def polyadd(a1: Any, a2: Any) -> Any:
    return ops.add(*aligned(a1, a2))


def polysub(a1: Any, a2: Any) -> Any:
    return ops.subtract(*aligned(a1, a2))


def polymul(a1: Any, a2: Any) -> Any:
    return convolve(a1, a2)


def polydiv(u: Any, v: Any) -> tuple[Any, Any]:
    rest, divisor = together(*atleast_1d(u, v), floats=True)
    quotient = filled(rest, max(len(rest) - len(divisor) + 1, 1), 0)
    for at in range(len(rest) - len(divisor) + 1):
        quotient[at] = rest[at] / divisor[0]
        rest[at : at + len(divisor)] -= quotient[at] * divisor
    while len(rest) > 1 and abs(float(rest[0])) <= 1e-8:
        rest = rest[1:]
    return quotient, rest


def falling_powers(p: Any, highest: int) -> Any:
    return ops.cast(highest - counting(p, highest), p.dtype)


def polyder(p: Any, m: int = 1) -> Any:
    p = coerce(p)
    for _ in range(min(m, len(p))):
        p = p[:-1] * falling_powers(p, max(len(p) - 1, 0))
    return p


def polyint(p: Any, m: int = 1, k: Any = None) -> Any:
    p = as_float(p)
    for constant in ops.broadcast_to(coerce(0 if k is None else k), m).tolist():
        p = ops.pad(p / falling_powers(p, len(p)), (0, 1), constant)
    return p


def vander(x: Any, N: int | None = None, increasing: bool = False) -> Any:
    x = coerce(x)
    powers = ops.cast(counting(x, len(x) if N is None else N), x.dtype)
    return x[:, None] ** (powers if increasing else powers[::-1])


def polyfit(x: Any, y: Any, deg: int, rcond: float | None = None, w: Any = None) -> Any:
    from .linalg import lstsq

    x, y = together(x, y, floats=True)
    terms, targets = vander(x, deg + 1), y._reshape((len(y), -1))
    if w is not None:
        terms, targets = (each * beside(x, w, x.dtype)[:, None] for each in (terms, targets))
    # Columns of one length make the problem better conditioned.
    lengths = ops.l2_norm(terms, 0, False)
    return (lstsq(terms / lengths, targets, rcond)[0] / lengths[:, None])._reshape((deg + 1, *y.shape[1:]))


def poly(seq_of_zeros: Any) -> Any:
    from .linalg import eigvals

    zeros = as_float(seq_of_zeros)
    coefficients = filled(zeros, 1, 1)
    for zero in eigvals(zeros) if zeros.ndim == 2 else atleast_1d(zeros):
        coefficients = ops.pad(coefficients, (0, 1), 0) - ops.pad(coefficients, (1, 0), 0) * zero
    return coefficients


def roots(p: Any) -> Any:
    from .linalg import eigvals

    p = trim_zeros(as_float(p), "f")
    if len(p) < 2:
        return filled(p, 0, 0)
    companion = ops.diagonal_matrix(filled(p, len(p) - 2, 1), -1)
    companion[0] = -p[1:] / p[0]
    return eigvals(companion)
