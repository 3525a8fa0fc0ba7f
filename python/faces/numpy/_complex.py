"""Complex arrays, as a real and an imaginary `numpy` array. One complex number is Python's own."""

from __future__ import annotations

from _arrays import printing
from _arrays.arithmetic import round
from _arrays.dtypes import COMPLEX
from _arrays.engine import Any, coerce, filled, ops, together
from _arrays.indexing import where
from _arrays.layout import broadcast_arrays, copy
from _arrays.ufuncs import is_complex
from _gradbook_unsupported import missing


def parts(value: Any) -> tuple[Any, Any]:
    """A Python number's parts stay numbers, so that they do not widen an array."""
    if isinstance(value, (ComplexArray, complex)) or type(value) in (int, float):
        return value.real, value.imag
    if isinstance(value, (list, tuple)) and is_complex(value):
        real, imag = zip(*map(parts, value), strict=True)
        return coerce(real), coerce(imag)
    array = coerce(value)
    return array, filled(array, array.shape, 0)


def joined(real: Any, imag: Any, dtype: Any = None) -> Any:
    """It shares the elements of parts that are ready for use."""
    pair = [each if getattr(each, "ndim", 0) else copy(each) for each in (real, imag)]
    is_single = dtype == COMPLEX[0] if dtype is not None else together(real, imag, floats=True)[0].itemsize <= 4
    pair = [each.astype("float32" if is_single else "float64", copy=False) for each in pair]
    real, imag = pair if pair[0].shape == pair[1].shape else map(copy, broadcast_arrays(*pair))
    return ComplexArray(real, imag) if real.ndim else complex(real, imag)


def without_dtype(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[list[Any], Any]:
    """The positional arguments with None for a complex dtype, and that dtype, wherever it was given."""
    found = [
        COMPLEX[each == COMPLEX[1]]
        for each in args
        if is_complex(each) and not isinstance(each, (complex, ComplexArray))
    ]
    dtype = kwargs.pop("dtype") if is_complex(kwargs.get("dtype")) else next(iter(found), None)
    if kwargs.get("out") is not None or kwargs.get("dtype") is not None or "constant_values" in kwargs:
        raise TypeError("out, constant_values and a real dtype are not supported by gradbook for complex arrays")
    return [None if found and is_complex(each) else each for each in args], dtype


def linear(function: Any, a: Any, *args: Any, **kwargs: Any) -> Any:
    rest, dtype = without_dtype(args, kwargs)
    real, imag = (function(part, *rest, **kwargs) for part in parts(a))
    return joined(real, imag, dtype)


def joining(function: Any, arrays: Any, *args: Any, **kwargs: Any) -> Any:
    return joined(*(function(each, *args, **kwargs) for each in zip(*map(parts, arrays), strict=True)))


def bilinear(function: Any, x: Any, y: Any, *args: Any, **kwargs: Any) -> Any:
    ac, ad, bc, bd = (function(first, second, *args, **kwargs) for first in parts(x) for second in parts(y))
    return joined(ac - bd, ad + bc)


def real(function: Any, a: Any, *args: Any, **kwargs: Any) -> Any:
    return function(parts(a)[0], *args, **kwargs)


def filling(function: Any, *args: Any, **kwargs: Any) -> Any:
    rest, dtype = without_dtype(args, kwargs)
    return joined(*parts(function(*rest, **kwargs)), dtype)


def closeness(function: Any, a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8) -> Any:
    return function(magnitude(operate("subtract", a, b)), 0, 0, atol + rtol * magnitude(b))


def magnitude(z: Any) -> Any:
    return ops.hypot(*together(*parts(z), floats=True))


def polar(size: Any, angle: Any) -> Any:
    return joined(size * ops.cos(coerce(angle)), size * ops.sin(coerce(angle)))


def logarithm(z: Any) -> Any:
    return joined(ops.log(coerce(magnitude(z))), ops.arctan2(*together(*parts(z)[::-1], floats=True)))


def exponential(z: Any) -> Any:
    size, angle = together(*parts(z), floats=True)
    return polar(ops.exp(size), angle)


def square_root(z: Any) -> Any:
    (a, b), size = together(*parts(z), floats=True), magnitude(z)
    larger = ((size + abs(a)) / 2) ** 0.5
    smaller = where(larger == 0, 0, abs(b) / (2 * larger))
    return joined(where(a >= 0, larger, smaller), ops.copysign(where(a >= 0, smaller, larger), b))


def quotient(x: Any, y: Any) -> Any:
    (c, d), size = parts(y), magnitude(y)
    a, b = parts(operate("multiply", x, joined(c / size, -d / size) if is_complex(y) else c / size))
    return joined(a / size, b / size, x.dtype if isinstance(x, ComplexArray) and not hasattr(y, "dtype") else None)


def power(x: Any, y: Any) -> Any:
    if isinstance(y, int) and 0 <= y <= 100:
        return (
            operate("multiply", x, power(x, y - 1))
            if y
            else joined(*(part * 0 + one for part, one in zip(parts(x), (1, 0), strict=True)))
        )
    is_zero = magnitude(x) == 0
    return joined(*(where(is_zero, 0, part) for part in parts(exponential(operate("multiply", y, logarithm(x))))))


def pairwise(combine: Any, x: Any, y: Any) -> list[Any]:
    return [combine(*pair) for pair in zip(parts(x), parts(y), strict=True)]


OPERATIONS: dict[str, Any] = {
    "add": lambda x, y: joined(*pairwise(lambda a, b: a + b, x, y)),
    "subtract": lambda x, y: joined(*pairwise(lambda a, b: a - b, x, y)),
    "multiply": lambda x, y: bilinear(lambda a, b: a * b, x, y),
    "dot": lambda x, y: bilinear(lambda a, b: ops.dot(*together(a, b)), x, y),
    "matmul": lambda x, y: bilinear(lambda a, b: a @ b, x, y),
    "equal": lambda x, y: ops.logical_and(*together(*pairwise(lambda a, b: a == b, x, y))),
    "not_equal": lambda x, y: ~operate("equal", x, y),
    "negative": lambda z: joined(*(-part for part in parts(z))),
    "square": lambda z: power(z, 2),
    "isnan": lambda z: ops.logical_or(*(ops.isnan(coerce(part)) for part in parts(z))),
    "isfinite": lambda z: ops.logical_and(*(ops.isfinite(coerce(part)) for part in parts(z))),
    "astype": lambda z, dtype: linear(copy, z, dtype=COMPLEX[dtype == COMPLEX[1]]),
    **{"divide": quotient, "power": power, "abs": magnitude, "exp": exponential, "log": logarithm, "sqrt": square_root},
}


def operate(name: str, *operands: Any) -> Any:
    if name not in OPERATIONS:
        raise TypeError(f"{name} of complex numbers is not supported by gradbook")
    return OPERATIONS[name](*operands)


LINEAR_METHODS = "copy cumsum diagonal flatten mean ravel repeat reshape squeeze sum swapaxes take trace transpose"


class ComplexArray:
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, real: Any, imag: Any) -> None:
        self.real, self.imag = real, imag
        self.shape, self.ndim, self.size, self.dtype = real.shape, real.ndim, real.size, COMPLEX[real.itemsize == 8]

    def __getattr__(self, name: str) -> Any:
        if name not in LINEAR_METHODS.split():
            raise missing("complex ndarray", name)
        return lambda *args, **kwargs: linear(
            lambda part, *rest, **options: getattr(part, name)(*rest, **options), self, *args, **kwargs
        )

    @property
    def T(self) -> Any:
        return self.transpose()

    def conjugate(self) -> Any:
        return joined(self.real.copy(), -self.imag)

    conj = conjugate

    def round(self, decimals: int = 0) -> Any:
        return linear(round, self, decimals)

    def astype(self, dtype: Any) -> Any:
        """A real dtype drops the imaginary part."""
        return operate("astype", self, dtype) if is_complex(dtype) else self.real.astype(dtype)

    def tolist(self) -> list[Any]:
        return [item if self.ndim == 1 else item.tolist() for item in self]

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError("this function is not supported by gradbook for complex arrays; use .real and .imag")

    def __len__(self) -> int:
        return len(self.real)

    def __bool__(self) -> bool:
        return bool(abs(self))

    def __iter__(self) -> Any:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, key: Any) -> Any:
        return joined(self.real[key], self.imag[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        self.real[key], self.imag[key] = map(copy, parts(value))

    def __neg__(self) -> Any:
        return operate("negative", self)

    def __abs__(self) -> Any:
        return magnitude(self)

    def __eq__(self, other: object) -> Any:
        return operate("equal", self, other)

    def __ne__(self, other: object) -> Any:
        return operate("not_equal", self, other)

    def __repr__(self) -> str:
        return printing.array_repr(self)

    def __str__(self) -> str:
        return printing.array2string(self)


def add_operator(special: str, name: str) -> None:
    def in_place(self: ComplexArray, other: Any) -> ComplexArray:
        self[...] = operate(name, self, other)
        return self

    setattr(ComplexArray, f"__{special}__", lambda self, other: operate(name, self, other))
    setattr(ComplexArray, f"__r{special}__", lambda self, other: operate(name, other, self))
    setattr(ComplexArray, f"__i{special}__", in_place)


for special, name in {
    "add": "add",
    "sub": "subtract",
    "mul": "multiply",
    "truediv": "divide",
    "pow": "power",
    "matmul": "matmul",
}.items():
    add_operator(special, name)
