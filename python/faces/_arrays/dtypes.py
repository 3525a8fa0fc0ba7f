"""Data types: their objects, their limits, and how NumPy combines them."""

from __future__ import annotations

import _gradbook
from _gradbook import Array

from . import scalars
from .engine import NUMPY, Any, coerce

KNOWN: dict[Any, dtype] = {}


class dtype:
    """There is one instance for each data type."""

    __module__ = "numpy"
    type: Any
    name: str
    kind: str
    char: str
    itemsize: int
    byteorder, names, fields, shape, ndim, isnative, hasobject = "=", None, None, (), 0, True, False

    def __new__(cls, like: Any) -> dtype:
        if isinstance(like, dtype):
            return like
        if isinstance(like, str):
            like = like.lstrip("<=|")
        elif isinstance(getattr(like, "dtype", None), dtype) and not isinstance(like, Array):
            return like.dtype
        found = KNOWN.get(like) if like is None or isinstance(like, str) or callable(like) else None
        if found is None and isinstance(like, str) and like[:1] == "U" and like[1:].isdigit():
            return text_dtype(int(like[1:]))
        if found is None:
            raise TypeError(
                f"data type {like!r} is not supported by gradbook; choose from {', '.join(map(str, DTYPES))}"
            )
        return found

    def __eq__(self, other: object) -> bool:
        try:
            return self is other or self is dtype(other)
        except TypeError:
            return False

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"dtype({'O' if self.kind == 'O' else self.name!r})"

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> Any:
        return dtype, (self.name,)

    def __getattr__(self, name: str) -> Any:
        if name != "str":
            raise AttributeError(f"'numpy.dtype' object has no attribute {name!r}")
        if self.kind in "OU":
            return "|O" if self.kind == "O" else self.name
        return f"{'|' if self.itemsize == 1 else '<'}{self.kind}{self.itemsize}"


def define(scalar_type: type, kind: str, itemsize: int, char: str, *aliases: Any) -> dtype:
    new = described(scalar_type, scalar_type.__name__.rstrip("_"), kind, itemsize, char)
    KNOWN.update(dict.fromkeys((scalar_type, new.name, char, f"{kind}{itemsize}", *aliases), new))
    return new


def described(scalar_type: type, name: str, kind: str, itemsize: int, char: str) -> dtype:
    new = object.__new__(dtype)
    new.type, new.name, new.kind, new.itemsize, new.char = scalar_type, name, kind, itemsize, char
    return new


def text_dtype(width: int) -> dtype:
    """A width of 0 stands for that of the longest string."""
    return KNOWN.setdefault(f"U{width}", described(scalars.str_, f"<U{width}", "U", 4 * width, "U"))


# In the core's order.
DTYPES = [
    define(scalars.bool_, "b", 1, "?", bool, "bool_"),
    define(scalars.uint8, "u", 1, "B", "ubyte"),
    define(scalars.int8, "i", 1, "b", "byte"),
    define(scalars.uint16, "u", 2, "H", "ushort"),
    define(scalars.int16, "i", 2, "h", "short"),
    define(scalars.uint32, "u", 4, "I", "uintc"),
    define(scalars.int32, "i", 4, "i", "intc"),
    define(scalars.uint64, "u", 8, "L", "uint", "uintp", "ulong", "ulonglong", "Q"),
    define(scalars.int64, "i", 8, "l", int, "int", "int_", "intp", "long", "longlong", "q"),
    define(scalars.float16, "f", 2, "e", "half"),
    define(scalars.float32, "f", 4, "f", "single"),
    define(scalars.float64, "f", 8, "d", float, "float", "double", None),
]
# The core has no complex dtypes. `numpy._complex` keeps the two parts apart.
COMPLEX = [
    define(scalars.complex64, "c", 8, "F", "csingle"),
    define(scalars.complex128, "c", 16, "D", complex, "complex", "cdouble"),
]
# Nor has it these, which are for `objects.ObjectArray`.
OBJECT = define(scalars.object_, "O", 8, "O", object, "object_")
TEXT = text_dtype(0)
KNOWN.update(dict.fromkeys((str, scalars.str_, "str", "str_", "U"), TEXT))


class iinfo:
    """The limits of an integer type."""

    def __init__(self, like: Any) -> None:
        self.dtype = dtype(getattr(like, "dtype", like) if isinstance(like, Array) else like)
        if self.dtype.kind not in "iu":
            raise ValueError(f"iinfo: {self.dtype} is not an integer type")
        self.bits = 8 * self.dtype.itemsize
        self.min = 0 if self.dtype.kind == "u" else -(1 << self.bits - 1)
        self.max = self.min + (1 << self.bits) - 1

    def __repr__(self) -> str:
        return f"iinfo(min={self.min}, max={self.max}, dtype={self.dtype})"


class finfo:
    """The limits of a floating-point type."""

    def __init__(self, like: Any) -> None:
        self.dtype = dtype(getattr(like, "dtype", like) if isinstance(like, Array) else like)
        if self.dtype.kind != "f":
            raise ValueError(f"finfo: {self.dtype} is not a floating-point type")
        self.bits, cast = 8 * self.dtype.itemsize, self.dtype.type
        self.nmant, self.precision = {16: (10, 3), 32: (23, 6), 64: (52, 15)}[self.bits]
        self.nexp = self.iexp = self.bits - self.nmant - 1
        self.maxexp = 1 << self.nexp - 1
        self.minexp = 2 - self.maxexp
        self.eps, self.epsneg = cast(2.0**-self.nmant), cast(2.0 ** -(self.nmant + 1))
        self.max = cast((2 - 2.0**-self.nmant) * 2.0 ** (self.maxexp - 1))
        self.min, self.resolution = -self.max, cast(10.0**-self.precision)
        self.tiny = self.smallest_normal = cast(2.0**self.minexp)
        self.smallest_subnormal = cast(2.0 ** (self.minexp - self.nmant))

    def __repr__(self) -> str:
        return f"finfo(resolution={self.resolution}, min={self.min}, max={self.max}, dtype={self.dtype})"


def issubdtype(first: Any, second: Any) -> bool:
    def scalar_type(like: Any) -> type:
        return like if isinstance(like, type) and issubclass(like, scalars.generic) else dtype(like).type

    return issubclass(scalar_type(first), scalar_type(second))


def result_type(*arrays_and_dtypes: Any) -> dtype:
    def sample(each: Any) -> Any:
        if isinstance(each, (int, float)):
            return each
        return _gradbook.from_nested(NUMPY, [], each.dtype if isinstance(each, Array) else each, None)

    return _gradbook.together(*map(sample, arrays_and_dtypes))[0].dtype


def promote_types(first: Any, second: Any) -> dtype:
    return result_type(dtype(first), dtype(second))


def can_cast(from_: Any, to: Any, casting: str = "safe") -> bool:
    source, target = dtype(from_.dtype if isinstance(from_, Array) else from_), dtype(to)
    rules = {
        "no": source is target,
        "equiv": source is target,
        "safe": promote_types(source, target) is target,
        "same_kind": "buifc".index(source.kind) <= "buifc".index(target.kind),
        "unsafe": True,
    }
    if casting not in rules:
        raise ValueError(f"casting must be one of {', '.join(rules)}, not {casting!r}")
    return rules[casting]


def min_scalar_type(a: Any) -> dtype:
    a = coerce(a)
    if a.ndim or a.dtype.kind == "b":
        return a.dtype
    value = a._item()
    if a.dtype.kind == "f":
        return next(each for each in DTYPES[-3:] if not float(finfo(each).max) < abs(value) < float("inf"))
    return next(each for each in DTYPES[1:-3] if iinfo(each).min <= value <= iinfo(each).max)
