"""Element-wise functions that are one operator of the core, with the methods of NumPy's ufuncs."""

from __future__ import annotations

import _gradbook
from _gradbook import Array

from . import dtypes, reductions
from .engine import NUMPY, Any, along, axes_of, axis_of, beside, coerce, counting, into, ops, together

KEEPING_DTYPE = """
    abs add bitwise_and bitwise_or bitwise_xor ceil equal floor floor_divide fmax fmin fmod gcd greater greater_equal
    invert isfinite isinf isnan lcm left_shift less less_equal logical_and logical_not logical_or logical_xor maximum
    minimum multiply negative not_equal power reciprocal remainder right_shift sign signbit square subtract trunc
"""
GIVING_FLOATS = """
    arccos arccosh arcsin arcsinh arctan arctan2 arctanh cbrt copysign cos cosh divide exp exp2 expm1 hypot log log10
    log1p log2 logaddexp rint sin sinh sqrt tan tanh
"""
ALIASES = {
    **{"absolute": "abs", "true_divide": "divide", "mod": "remainder", "pow": "power", "bitwise_not": "invert"},
    **{"a" + name: "arc" + name for name in ("cos", "cosh", "sin", "sinh", "tan", "tan2", "tanh")},
}
FAST_REDUCTIONS: dict[str, Any] = {
    **{"add": reductions.sum, "multiply": reductions.prod, "maximum": reductions.max, "minimum": reductions.min},
    **{"logical_or": reductions.any, "logical_and": reductions.all},
}
FAST_SCANS = {"add": "sum", "multiply": "prod", "maximum": "max", "minimum": "min"}


def is_complex(value: Any) -> bool:
    """Whether it is a complex number, array or dtype, or a nested list that holds one."""
    if isinstance(value, (list, tuple)):
        return any(map(is_complex, value))
    described = getattr(value, "dtype", value)
    return (
        isinstance(value, complex)
        or (callable(described) or isinstance(described, (str, dtypes.dtype)))
        and described in dtypes.COMPLEX
    )


def complex_operation(name: str, *operands: Any) -> Any:
    from numpy._complex import operate

    return operate(name, *operands)


class ufunc(_gradbook.Elementwise):
    __slots__ = ()
    __module__ = "numpy"

    def __repr__(self) -> str:
        return f"<ufunc {self.__name__!r}>"

    def __reduce__(self) -> str:
        return self.__name__

    def _general(self, *operands: Any, out: Any = None, where: Any = True, dtype: Any = None) -> Any:
        if len(operands) == self.nin + 1 and out is None:
            *inputs, out = operands
        elif len(operands) == self.nin:
            inputs = list(operands)
        else:
            raise TypeError(f"{self.__name__}() takes {self.nin} arrays, but {len(operands)} were given")
        for each in inputs:
            if hasattr(type(each), "__array_ufunc__") and out is None and where is True and dtype is None:
                return each.__array_ufunc__(self, "__call__", *inputs)
        if any(map(is_complex, inputs)) and where is True and dtype is None:
            return into(out, complex_operation(self.__name__, *inputs))
        inputs = [each if isinstance(each, (int, float, Array)) else coerce(each) for each in inputs]
        result = self(*(inputs if dtype is None else [ops.cast(each, dtype) for each in together(*inputs)]))
        if where is not True:
            result = ops.select(beside(coerce(result), where), *together(result, 0 if out is None else out))
        return into(out, result)

    def reduce(self, array: Any, axis: Any = 0, dtype: Any = None, out: Any = None, keepdims: bool = False) -> Any:
        a = coerce(array if dtype is None else ops.cast(coerce(array), dtype))
        if self.__name__ in FAST_REDUCTIONS:
            return into(out, FAST_REDUCTIONS[self.__name__](a, axis, keepdims=keepdims))
        for each in sorted(axes_of(axis, a.ndim), reverse=True):
            a = self.accumulate(a, each)[along(each, slice(-1, None) if keepdims else -1)]
        return into(out, a)

    def accumulate(self, array: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Any:
        a = coerce(array if dtype is None else ops.cast(coerce(array), dtype))
        axis = axis_of(axis, a.ndim)
        if self.__name__ in FAST_SCANS:
            is_total = self.__name__ in ("add", "multiply")
            return into(
                out, ops.cumulative(reductions.widened(a, dtype) if is_total else a, FAST_SCANS[self.__name__], axis)
            )
        totals = [a[along(axis, slice(0, 1))]]
        for at in range(1, a.shape[axis]):
            totals.append(self(totals[-1], a[along(axis, slice(at, at + 1))]))
        return into(out, ops.concatenate(together(*totals), axis))

    def outer(self, a: Any, b: Any) -> Any:
        a, b = coerce(a), coerce(b)
        return self(a._reshape(a.shape + (1,) * b.ndim), b)

    def at(self, a: Any, indices: Any, *b: Any) -> None:
        """Apply in place, once for each time that a position is named."""
        places = coerce(counting(a, a.size)._reshape(a.shape)[indices])
        values = [ops.broadcast_to(beside(a, each, a.dtype), places.shape) for each in b]
        flat = ops.copy(a._reshape(-1))
        if self.__name__ in ("add", "subtract"):
            flat = ops.put(flat, places, values[0] if self.__name__ == "add" else -values[0], 0, True)
        else:
            for place, *operands in zip(
                *(coerce(each)._reshape(-1).tolist() for each in (places, *values)), strict=True
            ):
                flat[place] = self(flat[place], *operands)
        a[...] = flat._reshape(a.shape)


def ufuncs_of(dialect: int) -> dict[str, Any]:
    table = {name: ufunc(name, dialect, False) for name in KEEPING_DTYPE.split()}
    table |= {name: ufunc(name, dialect, True) for name in GIVING_FLOATS.split()}
    return table | {alias: table[name] for alias, name in ALIASES.items()}


def mixed_operation(name: str, a: Any, b: Any) -> Any:
    """An infix operator between an array and an object that the engine does not know."""
    array, other = (a, b) if isinstance(a, Array) else (b, a)
    if name == "multiply" and isinstance(other, (list, tuple)) and not array.ndim and array._dialect == NUMPY:
        return other * int(array)
    if other is None and name in ("equal", "not_equal") and array._dialect == NUMPY:
        return ops.full(array.shape, name == "not_equal", bool, None, dialect=NUMPY)
    return complex_operation(name, a, b) if is_complex(other) and array._dialect == NUMPY else NotImplemented
