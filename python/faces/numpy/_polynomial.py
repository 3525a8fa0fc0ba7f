"""`poly1d`."""

from __future__ import annotations

from _arrays import polynomials
from _arrays.creation import Creator
from _arrays.engine import NUMPY, Any, coerce, ops

__all__ = ["poly1d"]


class poly1d:
    """A polynomial, from its coefficients with the highest power first, or with `r` from its roots."""

    __module__ = "numpy"

    def __init__(self, c_or_r: Any, r: bool = False) -> None:
        given = Creator(NUMPY).array(polynomials.poly(c_or_r) if r else c_or_r, ndmin=1)
        if given.ndim > 1:
            raise ValueError("Polynomial must be 1d only.")
        used = ops.nonzero(given)[0]
        self.coeffs = given[used[0] :] if len(used) else given[:1]

    c = coef = coefficients = property(lambda self: self.coeffs)
    o = order = property(len)
    r = roots = property(lambda self: polynomials.roots(self.coeffs))

    def __call__(self, val: Any) -> Any:
        return polynomials.polyval(self.coeffs, val)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.coeffs.__array__(dtype, copy)

    def __len__(self) -> int:
        return len(self.coeffs) - 1

    def __iter__(self) -> Any:
        return iter(self.coeffs)

    def __getitem__(self, power: int) -> Any:
        return self.coeffs[len(self) - power] if 0 <= power <= len(self) else self.coeffs.dtype.type(0)

    def __repr__(self) -> str:
        return "poly1d" + repr(self.coeffs).removeprefix("array")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, poly1d) and self.coeffs.tolist() == other.coeffs.tolist()

    def __neg__(self) -> poly1d:
        return poly1d(-self.coeffs)

    def __add__(self, other: Any) -> poly1d:
        return poly1d(polynomials.polyadd(self.coeffs, coerce(other)))

    def __sub__(self, other: Any) -> poly1d:
        return self + -coerce(other)

    def __rsub__(self, other: Any) -> poly1d:
        return -self + other

    def __mul__(self, other: Any) -> poly1d:
        return poly1d(polynomials.polymul(self.coeffs, poly1d(other).coeffs))

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: int) -> poly1d:
        if exponent < 0:
            raise ValueError("Power to non-negative integers only.")
        result = poly1d([1])
        for _ in range(exponent):
            result *= self
        return result

    def deriv(self, m: int = 1) -> poly1d:
        return poly1d(polynomials.polyder(self.coeffs, m) if m <= len(self) else [0])

    def integ(self, m: int = 1, k: Any = 0) -> poly1d:
        return poly1d(polynomials.polyint(self.coeffs, m, k))
