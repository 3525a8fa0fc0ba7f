"""Names that NumPy has and `mxnet.np` lacks, most of them from the array API standard."""

from __future__ import annotations

from _arrays import assembly, dtypes, layout, ordering, reductions
from _arrays.creation import Creator
from _arrays.engine import NUMPY, Any, axis_of, coerce, filled, ops, together
from _arrays.ufuncs import is_complex

__all__ = """
    asarray_chkfinite asfortranarray astype bartlett base_repr binary_repr cumulative_prod cumulative_sum frompyfunc
    iscomplex isdtype isreal logaddexp2 mask_indices matrix_transpose matvec permute_dims real_if_close unique_all
    unique_counts unique_inverse unique_values unstack vecdot vecmat
""".split()

create = Creator(NUMPY)
LN2 = 0.6931471805599453
KINDS = {"bool": "b", "signed integer": "i", "unsigned integer": "u", "integral": "iu"}
KINDS |= {"real floating": "f", "complex floating": "c", "numeric": "iufc"}
permute_dims = layout.transpose


def asarray_chkfinite(a: Any, dtype: Any = None) -> Any:
    a = create.asarray(a, dtype)
    if not reductions.all(ops.isfinite(a)):
        raise ValueError("array must not contain infs or NaNs")
    return a


def asfortranarray(a: Any, dtype: Any = None) -> Any:
    return create.array(a, dtype, order="F", ndmin=1)


def astype(x: Any, dtype: Any, /, *, copy: bool = True) -> Any:
    return x.astype(dtype, copy=copy)


def isdtype(dtype: Any, kind: Any) -> bool:
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    return dtypes.dtype(dtype).kind in KINDS[kind] if kind in KINDS else dtypes.dtype(dtype) == dtypes.dtype(kind)


def bartlett(M: int) -> Any:
    return 1 - abs(create.linspace(-1, 1, M)) if M > 1 else create.ones(max(M, 0))


def base_repr(number: int, base: int = 2, padding: int = 0) -> str:
    if not 2 <= base <= 36:
        raise ValueError("base_repr: the base must be from 2 to 36")
    rest, digits = abs(number.__index__()), ""
    while rest:
        rest, digit = divmod(rest, base)
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[digit] + digits
    return "-" * bool(number < 0) + ("0" * padding + digits or "0")


def binary_repr(num: int, width: int | None = None) -> str:
    """With a width, a negative number is in two's complement."""
    num = num.__index__()
    if width is not None and (num.bit_length() if num >= 0 else (~num).bit_length() + 1) > width:
        raise ValueError(f"binary_repr: {num} does not fit {width} bits")
    return f"{num:b}" if width is None else f"{num % (1 << width):b}".zfill(width)


def running(function: Any, neutral: int) -> Any:
    def cumulative(x: Any, /, *, axis: int | None = None, dtype: Any = None, include_initial: bool = False) -> Any:
        x = layout.atleast_1d(x)
        if axis is None and x.ndim > 1:
            raise ValueError("an array of several axes needs `axis`")
        totals, axis = function(x, axis, dtype), axis_of(axis or 0, x.ndim)
        start = filled(totals, (*x.shape[:axis], 1, *x.shape[axis + 1 :]), neutral)
        return assembly.concatenate([start, totals], axis) if include_initial else totals

    return cumulative


cumulative_sum, cumulative_prod = running(reductions.cumsum, 0), running(reductions.cumprod, 1)


def frompyfunc(func: Any, /, nin: int, nout: int) -> Any:
    from ._conveniences import vectorize

    def universal(*operands: Any) -> Any:
        if len(operands) != nin:
            raise TypeError(f"the function takes {nin} arrays, but {len(operands)} were given")
        return vectorize(func, [object] * nout)(*operands)

    return universal


def iscomplex(x: Any) -> Any:
    from . import imag

    return (coerce(imag(x)) != 0)[()]


def isreal(x: Any) -> Any:
    return ~iscomplex(x)


def real_if_close(a: Any, tol: float = 100) -> Any:
    from . import asarray

    a = asarray(a)
    if not is_complex(a):
        return a
    return a.real if reductions.all(abs(a.imag) < (tol * dtypes.finfo(a.real).eps if tol > 1 else tol)) else a


def logaddexp2(x1: Any, x2: Any) -> Any:
    x1, x2 = together(x1, x2, floats=True)
    return ops.logaddexp(x1 * LN2, x2 * LN2) / LN2


def mask_indices(n: int, mask_func: Any, k: int = 0) -> Any:
    return ops.nonzero(mask_func(create.ones((n, n), int), k) != 0)


def matrix_transpose(x: Any, /) -> Any:
    return layout.swapaxes(x, -1, -2)


def unstack(x: Any, /, *, axis: int = 0) -> tuple[Any, ...]:
    return tuple(layout.moveaxis(x, axis, 0))


def vecdot(x1: Any, x2: Any, /, *, axis: int = -1) -> Any:
    a, b = (layout.moveaxis(each, axis, -1) for each in together(x1, x2))
    return (a[..., None, :] @ b[..., None])[..., 0, 0][()]


def matvec(x1: Any, x2: Any, /) -> Any:
    return (coerce(x1) @ coerce(x2)[..., None])[..., 0]


def vecmat(x1: Any, x2: Any, /) -> Any:
    return (coerce(x1)[..., None, :] @ coerce(x2))[..., 0, :]


def distinct_with(*fields: str) -> Any:
    def unique(x: Any, /) -> Any:
        from collections import namedtuple

        parts = ordering.unique(
            x, *(name in fields for name in ("indices", "inverse_indices", "counts")), equal_nan=False
        )
        return namedtuple("UniqueResult", ("values", *fields))(*parts)

    return unique


unique_all = distinct_with("indices", "inverse_indices", "counts")
unique_counts, unique_inverse = distinct_with("counts"), distinct_with("inverse_indices")


def unique_values(x: Any, /) -> Any:
    return ordering.unique(x, equal_nan=False)
