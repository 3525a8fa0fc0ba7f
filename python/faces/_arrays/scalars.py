"""NumPy's scalar types. `float64` is a Python float, and each of the others is a 0-d array that never changes."""

from __future__ import annotations

import numbers

import _gradbook
from _gradbook import Array

from .engine import Any, coerce


class generic:
    __slots__ = ()
    __module__ = "numpy"

    def __getattr__(self, name: str) -> Any:
        """A scalar has the methods of a 0-d array."""
        if name.startswith("_"):
            raise AttributeError(f"'numpy.{type(self).__name__}' object has no attribute {name!r}")
        return getattr(_gradbook.from_nested(0, self, None, None), name)

    def astype(self, dtype: Any, **options: Any) -> Any:
        return coerce(self)._converted(0, None, None).astype(dtype, **options)[()]

    def __repr__(self) -> str:
        return f"np.{type(self).__name__}({self})"

    def __reduce__(self) -> Any:
        return type(self), (self.item(),)


class number(generic):
    __slots__ = ()


class integer(number):
    __slots__ = ()


class signedinteger(integer):
    __slots__ = ()


class unsignedinteger(integer):
    __slots__ = ()


class inexact(number):
    __slots__ = ()


class floating(inexact):
    __slots__ = ()


class complexfloating(inexact):
    """Its subclasses only name dtypes. One complex number is always Python's own."""

    def __new__(cls, value: Any = 0) -> Any:
        return complex(value)


def construct(name: str, value: Any) -> Any:
    """Calling a scalar type casts a number or an array."""
    if isinstance(value, (str, bytes)):
        value = bool(value) if name == "bool" else float(value) if name.startswith("float") else int(value)
    if isinstance(value, (int, float)):
        return _gradbook.scalar(value, name)
    converted = coerce(value)._converted(0, name, None)
    return converted if converted.ndim else converted[()]


class Boxed(Array):
    __slots__ = ()

    def __new__(cls, value: Any = 0) -> Any:
        return construct(cls.__name__, value)

    def item(self) -> Any:
        return Array._item(self)

    def __hash__(self) -> int:
        return hash(Array._item(self))

    def __str__(self) -> str:
        value = self._item()
        return _gradbook.format_float(value, self._dtype_name) if isinstance(value, float) else str(value)

    def __format__(self, spec: str) -> str:
        return format(self._item(), spec)

    def __round__(self, digits: int | None = None) -> Any:
        return round(self._item()) if digits is None else type(self)(round(self._item(), digits))

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return other // self, other % self

    def __lshift__(self, other: Any) -> Any:
        return self * 2**other

    def __rshift__(self, other: Any) -> Any:
        return self // 2**other

    # Programs tell a number from a sequence with `hasattr`, or with `Sized` and `Iterable`, which look for None.
    __len__ = __iter__ = None  # type: ignore[assignment]

    def __getattribute__(self, name: str) -> Any:
        if name == "__len__" or name == "__iter__":
            raise AttributeError(name)
        return object.__getattribute__(self, name)


def boxed(name: str, kind: type) -> Any:
    return type(
        name,
        (Boxed, kind),
        {"__slots__": (), "__module__": "numpy", "__repr__": generic.__repr__, "__reduce__": generic.__reduce__},
    )


bool_ = boxed("bool", generic)
bool_.__repr__ = lambda self: f"np.{self}_"
uint8, uint16, uint32, uint64 = (boxed(f"uint{bits}", unsignedinteger) for bits in (8, 16, 32, 64))
int8, int16, int32, int64 = (boxed(f"int{bits}", signedinteger) for bits in (8, 16, 32, 64))
float16, float32 = boxed("float16", floating), boxed("float32", floating)


class complex64(complexfloating):
    """Two float32."""


class complex128(complexfloating):
    """Two float64."""


class object_(generic):
    """It only names a dtype. An element is the object itself."""

    __module__ = "numpy"

    def __new__(cls, value: Any = None) -> Any:
        return value


class str_(generic):
    """It only names a dtype. An element is Python's own string."""

    __module__ = "numpy"

    def __new__(cls, value: Any = "") -> Any:
        return str(value)


class float64(floating, float):
    __slots__ = ()
    __module__ = "numpy"
    __hash__ = float.__hash__

    def __new__(cls, value: Any = 0.0) -> Any:
        return construct("float64", value)

    def item(self) -> float:
        return float.__mul__(self, 1.0)

    def __str__(self) -> str:
        return float.__repr__(self)

    def __format__(self, spec: str) -> str:
        return float.__format__(self, spec) if spec else str(self)

    def __round__(self, digits: Any = None) -> Any:
        return round(self.item()) if digits is None else float64(round(self.item(), digits))

    def __neg__(self) -> Any:
        return _gradbook.scalar(float.__neg__(self), "float64")

    def __pos__(self) -> Any:
        return self

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __abs__(self) -> Any:
        return _gradbook.scalar(float.__abs__(self), "float64")


def as_numpy_does(name: str) -> Any:
    """Python's float arithmetic where that gives a float. Where it would raise, the engine gives inf or NaN."""
    plain = getattr(float, name)

    def method(self: float, other: Any) -> Any:
        if isinstance(other, Array):
            return NotImplemented
        try:
            result = plain(self, other)
        except ArithmeticError:
            result = None
        if type(result) is bool:
            return TRUTHS[result]
        if type(result) is float:
            return _gradbook.scalar(result, "float64")
        is_known = isinstance(other, (int, float, list, tuple))
        return getattr(coerce(self), name)(other) if is_known else NotImplemented

    return method


for operation in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    for special in (f"__{operation}__", f"__r{operation}__"):
        setattr(float64, special, as_numpy_does(special))
for operation in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(float64, f"__{operation}__", as_numpy_does(f"__{operation}__"))

# False_ and True_, which can be made only once the engine knows these classes.
TRUTHS: list[Any] = []

numbers.Integral.register(integer)
numbers.Real.register(floating)
