"""Layers of two operands, element by element, and products of matrices."""

from __future__ import annotations

import operator
from math import prod

from _arrays.engine import Any, is_float, ops, together

from .._layer import Floats, Numbers, Out, Rowwise, Tensor, Tensors, layer
from .._values import solid, steps


def _aligned(x: Any, y: Any, axis: int) -> tuple[Any, Any]:
    """The operand with fewer axes has its first one at `axis` of the other."""
    if x.ndim < y.ndim:
        return _aligned(y, x, axis)[::-1]
    sizes = y.shape
    while axis + len(sizes) > x.ndim and sizes[-1:] == (1,):
        sizes = sizes[:-1]
    if not 0 <= axis <= x.ndim - len(sizes):
        raise ValueError(f"shape {y.shape} does not fit shape {x.shape} at axis {axis}")
    return x, ops.reshape(y, sizes + (1,) * (x.ndim - axis - len(sizes)))


def _quotient(x: Any, y: Any) -> Any:
    """Integers truncate."""
    if isinstance(x, int) and isinstance(y, int):
        return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1) if y else 0
    x, y = together(x, y)
    return ops.divide(x, y)


def _whole_quotient(x: Any, y: Any) -> Any:
    result = _quotient(x, y)
    return ops.trunc(result) if not isinstance(result, int) and is_float(result) else result


def _remainder(x: Any, y: Any) -> Any:
    """That of integers has the sign of the dividend, and that of floats the divisor's."""
    if isinstance(x, int) and isinstance(y, int):
        return x - _quotient(x, y) * y
    x, y = together(x, y)
    return ops.remainder(x, y) if is_float(x) else ops.fmod(x, y)


def _greater(x: Any, y: Any) -> Any:
    return max(x, y) if isinstance(x, int) else ops.maximum(*together(y, x))


def _lesser(x: Any, y: Any) -> Any:
    return min(x, y) if isinstance(x, int) else ops.minimum(*together(y, x))


# Each takes arrays, or the Python integers that stand for a loop's counters.
_BINARY = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": _quotient,
    "floordiv": _whole_quotient,
    "mod": _remainder,
    "pow": operator.pow,
    "max": _greater,
    "min": _lesser,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "eq": operator.eq,
    "ne": operator.ne,
}


def _elementwise(kind: str) -> Any:
    apply = _BINARY[kind]

    def compute(x: Numbers, y: Numbers, axis: int = -1, act: str | None = None, name: str | None = None) -> Rowwise:
        return apply(x, y) if axis == -1 else apply(*_aligned(x, y, axis))

    compute.__name__ = "elementwise_" + kind
    return layer(compute, host=lambda x, y, *rest: apply(x, y))


elementwise_add, elementwise_sub, elementwise_mul, elementwise_div = map(_elementwise, ("add", "sub", "mul", "div"))
elementwise_max, elementwise_min, elementwise_pow = map(_elementwise, ("max", "min", "pow"))
elementwise_mod, elementwise_floordiv = map(_elementwise, ("mod", "floordiv"))


def _number_result(x: Any, kind: str, number: float, is_reflected: bool) -> Any:
    return _BINARY[kind](number, x) if is_reflected else _BINARY[kind](x, number)


@layer(host=_number_result)
def _with_number(x: Tensor, kind: str, number: float, is_reflected: bool) -> Rowwise:
    return _number_result(x, kind, number, is_reflected)


def _comparison(name: str, kind: str) -> Any:
    apply = _BINARY[kind]

    def compute(x: Tensor, y: Tensor, cond: Out = None) -> Rowwise:
        return apply(x, y)

    compute.__name__ = name
    return layer(compute, host=lambda x, y, cond: apply(x, y), stops=True)


less_equal, greater_than = _comparison("less_equal", "le"), _comparison("greater_than", "gt")
greater_equal, equal = _comparison("greater_equal", "ge"), _comparison("equal", "eq")
not_equal = _comparison("not_equal", "ne")


@layer(host=lambda x, y, *rest: x < y, stops=True)
def less_than(x: Tensor, y: Tensor, force_cpu: bool | None = None, cond: Out = None) -> Rowwise:
    return x < y


def elementwise_equal(x: Any, y: Any, name: str | None = None) -> Any:
    return equal(x, y)


def _logical(kind: str) -> Any:
    apply = getattr(operator, f"__{kind}__")

    def compute(x: Tensor, y: Tensor, out: Out = None, name: str | None = None) -> Rowwise:
        return apply(ops.cast(x, "bool"), ops.cast(y, "bool"))

    compute.__name__ = "logical_" + kind
    return layer(compute, host=lambda x, y, *rest: apply(bool(x), bool(y)))


logical_and, logical_or, logical_xor = map(_logical, ("and", "or", "xor"))


@layer(host=lambda x, *rest: not x)
def logical_not(x: Tensor, out: Out = None, name: str | None = None) -> Rowwise:
    return ~ops.cast(x, "bool")


def _scaled(x: Any, scale: float, bias: float, bias_after_scale: bool, *rest: Any) -> Any:
    if not bias:
        return x * scale
    return x * scale + bias if bias_after_scale else (x + bias) * scale


@layer(host=_scaled)
def scale(
    x: Numbers,
    scale: Any = 1.0,
    bias: float = 0.0,
    bias_after_scale: bool = True,
    act: str | None = None,
    name: str | None = None,
) -> Rowwise:
    if not is_float(x):
        # Whole factors must not take large integers through float32.
        scale, bias = (int(each) if each == int(each) else each for each in (scale, bias))
    return ops.cast(_scaled(x, scale, bias, bias_after_scale), x._dtype_name)


@layer
def sums(input: Tensors, out: Out = None) -> Rowwise:
    if len({each.shape for each in input}) != 1:
        raise ValueError(f"sums: the shapes {[each.shape for each in input]} differ")
    return sum(input[1:], ops.copy(input[0]))


def sum_(x: Any) -> Any:
    return sums(x)


@layer
def addcmul(
    input: Numbers, tensor1: Numbers, tensor2: Numbers, value: float = 1.0, out: Out = None, name: str | None = None
) -> Rowwise:
    return input + tensor1 * tensor2 * value


def _matrix(x: Any, axis: int) -> Any:
    return x if x.ndim == 2 and axis == 1 else ops.reshape(x, (prod(x.shape[:axis]), prod(x.shape[axis:])))


@layer
def mul(x: Floats, y: Floats, x_num_col_dims: int = 1, y_num_col_dims: int = 1, name: str | None = None) -> Rowwise:
    """Flattens each operand to a matrix, at that many axes."""
    product = ops.matmul(_matrix(x, x_num_col_dims), _matrix(y, y_num_col_dims))
    return ops.reshape(product, x.shape[:x_num_col_dims] + y.shape[y_num_col_dims:])


@layer
def _affine(x: Floats, weight: Floats, bias: Floats | None, axis: int, act: str | None, name: str | None) -> Rowwise:
    """The axes of `x` from `axis` on are its features."""
    if x.ndim == 2 and axis in (1, -1):
        return ops.matmul(x, weight) if bias is None else ops.matmul(x, weight) + bias
    product = ops.matmul(_matrix(x, axis), weight)
    return ops.reshape(product if bias is None else product + bias, x.shape[:axis] + weight.shape[1:])


def _swapped(x: Any) -> Any:
    return x if x.ndim < 2 else ops.transpose(x, [*range(x.ndim - 2), x.ndim - 1, x.ndim - 2])


@layer
def matmul(
    x: Floats,
    y: Floats,
    transpose_x: bool = False,
    transpose_y: bool = False,
    alpha: float = 1.0,
    name: str | None = None,
) -> Rowwise:
    if transpose_x and transpose_y and x.ndim == y.ndim == 1:
        x, y = x[None], y[:, None]
    product = solid(ops.matmul(_swapped(x) if transpose_x else x, _swapped(y) if transpose_y else y))
    return product if alpha == 1 else product * alpha


@layer
def bmm(x: Floats, y: Floats, name: str | None = None) -> Tensor:
    if x.ndim != 3 or y.ndim != 3:
        raise ValueError(f"bmm: the shapes {x.shape} and {y.shape} must have three axes")
    return ops.matmul(x, y)


@layer
def addmm(
    input: Floats, x: Floats, y: Floats, alpha: float = 1.0, beta: float = 1.0, name: str | None = None
) -> Tensor:
    return input * beta + ops.matmul(x, y) * alpha


@layer
def dot(x: Numbers, y: Numbers, name: str | None = None) -> Tensor:
    return ops.sum(x * y, -1, True)


@layer
def cross(input: Numbers, other: Numbers, dim: int | None = None) -> Tensor:
    axis = input.shape.index(3) if dim is None else dim

    def turned(x: Any, by: int) -> Any:
        return ops.take(x, steps(3) + by, axis, "wrap")

    return turned(input, 1) * turned(other, 2) - turned(input, 2) * turned(other, 1)


@layer
def kron(x: Numbers, y: Numbers, out: Out = None, name: str | None = None) -> Tensor:
    pairs = list(zip(*((1,) * (max(x.ndim, y.ndim) - each.ndim) + each.shape for each in (x, y)), strict=True))
    left = ops.reshape(x, [size for a, _ in pairs for size in (a, 1)])
    return ops.reshape(left * ops.reshape(y, [size for _, b in pairs for size in (1, b)]), [a * b for a, b in pairs])


@layer
def _bilinear(x: Floats, y: Floats, weight: Floats, bias: Floats | None, act: str | None) -> Rowwise:
    product = ops.einsum("bi,kij,bj->bk", [x, weight, y])
    return product if bias is None else product + bias
