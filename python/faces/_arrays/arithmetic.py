"""Element-wise functions that are more than one operator, and differences along an axis."""

from __future__ import annotations

import math

from _gradbook_unsupported import choice

from . import reductions
from .dtypes import finfo
from .engine import Any, along, as_float, axes_of, axis_of, beside, coerce, filled, flat_unless, into, ops, together
from .indexing import where
from .layout import copy, moveaxis, ravel
from .ordering import argsort, searchsorted

__all__ = """
    angle around clip conj conjugate deg2rad degrees diff divmod ediff1d fabs fix float_power frexp gradient heaviside
    i0 imag interp isneginf isposinf ldexp modf nan_to_num packbits positive rad2deg radians real round round_ sinc
    spacing trapezoid trapz unpackbits unwrap
""".split()


def clip(a: Any, a_min: Any = None, a_max: Any = None, out: Any = None, *, min: Any = None, max: Any = None) -> Any:
    result = copy(a) if a_min is a_max is min is max is None else coerce(a)
    for bound, limit in ((a_min if min is None else min, ops.maximum), (a_max if max is None else max, ops.minimum)):
        if bound is not None:
            result = limit(*together(result, bound))
    return into(out, result)


def round(a: Any, decimals: int = 0, out: Any = None) -> Any:
    a, scale = coerce(a), 10.0 ** abs(decimals)
    if decimals < 0:
        return into(out, ops.cast(coerce(ops.rint(coerce(a / scale)) * scale), a.dtype))
    return into(out, ops.rint(a) if decimals == 0 or a.dtype.kind != "f" else ops.rint(coerce(a * scale)) / scale)


def fix(x: Any, out: Any = None) -> Any:
    return into(out, ops.trunc(coerce(x)))


def fabs(x: Any, out: Any = None) -> Any:
    return into(out, abs(as_float(x)))


def positive(x: Any, out: Any = None) -> Any:
    return into(out, ops.copy(coerce(x)))


def degrees(x: Any, out: Any = None) -> Any:
    return into(out, as_float(x) * (180 / math.pi))


def radians(x: Any, out: Any = None) -> Any:
    return into(out, as_float(x) * (math.pi / 180))


def float_power(x1: Any, x2: Any, out: Any = None) -> Any:
    return into(out, ops.cast(coerce(x1), "float64") ** x2)


def ldexp(x1: Any, x2: Any, out: Any = None) -> Any:
    x = as_float(x1)
    return into(out, x * ops.exp2(beside(x, x2, x.dtype)))


def frexp(x: Any) -> tuple[Any, Any]:
    x = as_float(x)
    size = coerce(ops.cast(coerce(abs(x)), "float64"))
    power = where(ops.isfinite(size) & (size > 0), ops.floor(coerce(ops.log2(size))) + 1, 0)
    # The logarithm of a number just below a power of two may have been rounded up.
    power = coerce(power - ((size > 0) & (size < ops.exp2(coerce(power - 1)))))
    return ops.cast(coerce(x / ops.exp2(coerce(power - 1)) / 2), x.dtype), ops.cast(power, "int32")


def spacing(x: Any) -> Any:
    x = as_float(x)
    limits = finfo(x.dtype)
    power = clip(where(x == 0, limits.minexp, frexp(x)[1] - 1), limits.minexp, None) - limits.nmant
    return ldexp(where(x < 0, -1, x * 0 + 1), power)


def modf(x: Any) -> tuple[Any, Any]:
    x = as_float(x)
    return ops.copysign(where(ops.isinf(x), 0, x - ops.trunc(x)), x), ops.trunc(x)


def divmod(x1: Any, x2: Any) -> tuple[Any, Any]:
    a, b = together(x1, x2)
    return a // b, a % b


def heaviside(x1: Any, x2: Any) -> Any:
    x, middle = together(x1, x2, floats=True)
    return where(x == 0, middle, (ops.sign(x) + 1) / 2)[()]


def sinc(x: Any) -> Any:
    turn = coerce(as_float(x) * math.pi)
    return where(turn == 0, 1, ops.sin(turn) / turn)[()]


def i0(x: Any) -> Any:
    x = as_float(x)
    quarter = coerce(ops.cast(x, "float64") ** 2 / 4)
    total: Any = 1
    # The power series, whose terms have died away by 30 past the argument.
    for k in range(30 + int(min(float(reductions.nanmax(abs(x))) if x.size else 0, 800)), 0, -1):
        total = total * quarter / k**2 + 1
    return ops.cast(coerce(total), x.dtype)


def isposinf(x: Any, out: Any = None) -> Any:
    return into(out, as_float(x) == math.inf)


def isneginf(x: Any, out: Any = None) -> Any:
    return into(out, as_float(x) == -math.inf)


def nan_to_num(
    x: Any, copy: bool = True, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Any:
    result = x = coerce(x)
    if x.dtype.kind == "f":
        largest = float(finfo(x.dtype).max)
        result = where(isposinf(x), largest if posinf is None else posinf, where(ops.isnan(x), nan, x))
        result = where(isneginf(x), -largest if neginf is None else neginf, result)
    return ops.copy(result) if copy else into(x, result)


def real(val: Any) -> Any:
    return (val if hasattr(val, "real") else coerce(val)).real


def imag(val: Any) -> Any:
    return (val if hasattr(val, "imag") else coerce(val)).imag


def conjugate(x: Any) -> Any:
    return (x if hasattr(x, "conjugate") else coerce(x)).conjugate()


def angle(z: Any, deg: bool = False) -> Any:
    return ops.arctan2(*together(imag(z), real(z), floats=True)) * (180 / math.pi if deg else 1)


def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    a = coerce(a)
    axis = axis_of(axis, a.ndim)
    if n < 0:
        raise ValueError(f"diff: the order must not be negative, got {n}")
    edge = a.shape[:axis] + (1,) + a.shape[axis + 1 :]
    parts = together(*(each for each in (prepend, a, append) if each is not None))
    a = ops.concatenate([part if part.ndim else ops.broadcast_to(part, edge) for part in parts], axis)
    for _ in range(min(n, a.shape[axis])):
        later, earlier = a[along(axis, slice(1, None))], a[along(axis, slice(-1))]
        a = later != earlier if a.dtype == bool else later - earlier
    return a


def ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> Any:
    steps = diff(ravel(ary))
    return ops.concatenate(
        [ravel(beside(steps, each, steps.dtype)) for each in (to_begin, steps, to_end) if each is not None], 0
    )


def gradient(f: Any, *varargs: Any, axis: Any = None, edge_order: int = 1) -> Any:
    choice("edge_order", edge_order, [1])
    f = as_float(f)
    axes, slopes = axes_of(axis, f.ndim), []
    for each, spacing in zip(axes, varargs if len(varargs) > 1 else (varargs or (1.0,)) * len(axes), strict=True):
        if f.shape[each] < 2:
            raise ValueError("gradient: needs at least two points along an axis")
        rises, spacing = diff(moveaxis(f, each, -1)), beside(f, spacing, f.dtype)
        runs = diff(spacing) if spacing.ndim else ops.broadcast_to(spacing, rises.shape[-1])
        steps = rises / runs
        inner = (steps[..., :-1] * runs[1:] + steps[..., 1:] * runs[:-1]) / (runs[1:] + runs[:-1])
        slopes.append(moveaxis(ops.concatenate([steps[..., :1], inner, steps[..., -1:]], -1), -1, each))
    return slopes[0] if len(slopes) == 1 else tuple(slopes)


def trapezoid(y: Any, x: Any = None, dx: float = 1.0, axis: int = -1) -> Any:
    y = moveaxis(y, axis, -1)
    widths = dx if x is None else diff(x if coerce(x).ndim == 1 else moveaxis(x, axis, -1))
    return reductions.sum(widths * (y[..., 1:] + y[..., :-1]) / 2, -1)


def unwrap(p: Any, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi) -> Any:
    p = as_float(p)
    axis, half = axis_of(axis, p.ndim), period / 2
    steps = diff(p, axis=axis, prepend=p[along(axis, slice(1))])
    wrapped = (steps + half) % period - half
    wrapped = where((wrapped == -half) & (steps > 0), half, wrapped)
    return p + reductions.cumsum(where(abs(steps) < (half if discont is None else discont), 0, wrapped - steps), axis)


def interp(x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: float | None = None) -> Any:
    x, xp, fp = together(coerce(x), xp, fp, floats=True)
    if xp.ndim != 1 or xp.shape != fp.shape or not xp.size:
        raise ValueError(f"interp: xp and fp must be vectors of one length, not shapes {xp.shape} and {fp.shape}")
    if period is not None:
        order = argsort(xp % period)
        x, xp, fp = coerce(x % period), (xp % period)[order], ops.extend(fp[order], (1, 1), "wrap")
        xp = ops.concatenate([xp[-1:] - period, xp, xp[:1] + period], 0)
    above = coerce(searchsorted(xp, x, "right"))
    x0, y0, x1, y1 = (ops.take(line, coerce(at), 0, "clip") for at in (above - 1, above) for line in (xp, fp))
    inside = where((x1 == x0) | (x == x0), y0 + x * 0, (y1 - y0) / (x1 - x0) * (x - x0) + y0)
    return where(
        x < xp[0], fp[0] if left is None else left, where(x > xp[-1], fp[-1] if right is None else right, inside)
    )[()]


def bit_values(a: Any, bitorder: str) -> Any:
    order = -1 if choice("bitorder", bitorder, ("big", "little")) == "big" else 1
    return beside(a, [1 << bit for bit in range(8)][::order], "uint8")


def packbits(a: Any, axis: int | None = None, bitorder: str = "big") -> Any:
    a, axis = flat_unless(a, axis)
    bits = moveaxis(a != 0, axis, -1)
    bits = ops.pad(bits, (0,) * (2 * a.ndim - 1) + (-bits.shape[-1] % 8,), False)
    octets = bits._reshape(bits.shape[:-1] + (bits.shape[-1] // 8, 8))
    return moveaxis(ops.sum(octets * bit_values(a, bitorder), -1, False), -1, axis)


def unpackbits(a: Any, axis: int | None = None, count: int | None = None, bitorder: str = "big") -> Any:
    a, axis = flat_unless(a, axis)
    if a.dtype != "uint8":
        raise TypeError(f"unpackbits: needs uint8, not {a.dtype}")
    octets = moveaxis(a, axis, -1)
    bits = ((octets[..., None] & bit_values(a, bitorder)) != 0)._reshape(octets.shape[:-1] + (8 * octets.shape[-1],))
    missing = filled(bits, bits.shape[:-1] + (max((count or 0) - bits.shape[-1], 0),), False)
    return moveaxis(ops.cast(ops.concatenate([bits, missing], -1)[..., :count], "uint8"), -1, axis)


around, round_, rad2deg, deg2rad, conj, trapz = round, round, degrees, radians, conjugate, trapezoid
