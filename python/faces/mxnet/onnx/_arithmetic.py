"""Element-wise arithmetic, reductions, products and constants, in ONNX's operators."""

from __future__ import annotations

import math

from _arrays.engine import Any, axes_of
from mxnet._operators.reductions import chosen
from mxnet.onnx._builder import Graph, Value, product, translates

_UNARY: dict[str, Any] = {
    name: (lambda x, op=op: x.cast(x.graph.dtype).op(op))
    for name, op in (
        pair.split(":")
        for pair in """
            abs:Abs absolute:Abs arccos:Acos arccosh:Acosh arcsin:Asin arcsinh:Asinh arctan:Atan arctanh:Atanh ceil:Ceil
            cos:Cos cosh:Cosh erf:Erf exp:Exp floor:Floor log:Log negative:Neg reciprocal:Reciprocal relu:Relu
            sigmoid:Sigmoid sign:Sign sin:Sin sinh:Sinh softsign:Softsign sqrt:Sqrt tan:Tan tanh:Tanh
        """.split()
    )
} | {
    "square": lambda x: x * x,
    "rsqrt": lambda x: 1 / x.op("Sqrt"),
    "cbrt": lambda x: x.op("Sign") * x.op("Abs").op("Pow", 1 / 3),
    "expm1": lambda x: x.op("Exp") - 1,
    "log1p": lambda x: (x + 1).op("Log"),
    "log2": lambda x: x.op("Log") / math.log(2),
    "log10": lambda x: x.op("Log") / math.log(10),
    "degrees": lambda x: x * (180 / math.pi),
    "radians": lambda x: x * (math.pi / 180),
    "round": lambda x: x.op("Sign") * (x.op("Abs") + 0.5).op("Floor"),
    "logical_not": lambda x: x.cast("bool").op("Not"),
    "zeros_like": lambda x: x.graph.full(x.shape, 0, x.dtype),
    "ones_like": lambda x: x.graph.full(x.shape, 1, x.dtype),
    **dict.fromkeys(("fix", "trunc"), lambda x: x.op("Sign") * x.op("Abs").op("Floor")),
}
for _name, _function in _UNARY.items():
    translates(f"{_name} _npi_{_name}")(_function)

# The result is cast to the node's dtype, which is all that these do.
translates("_copy _np_copy BlockGrad MakeLoss make_loss Cast amp_cast")(lambda x: x)


def _remainder(a: Value, b: Value) -> Value:
    return a - (a / b).op("Floor") * b if a.dtype.startswith("float") else a.op("Mod", b)


def _logical(op: str) -> Any:
    return lambda a, b: a.cast("bool").op(op, b.cast("bool"))


# By all of their names in `nd` and `np`.
_BINARY: dict[str, Any] = {
    "add plus": Value.__add__,
    "sub minus subtract": Value.__sub__,
    "mul multiply": Value.__mul__,
    "div true_divide": Value.__truediv__,
    "mod": _remainder,
    "power": lambda a, b: a.op("Pow", b),
    "maximum": lambda a, b: a.op("Max", b),
    "minimum": lambda a, b: a.op("Min", b),
    "hypot": lambda a, b: (a * a + b * b).op("Sqrt"),
    "logical_and": _logical("And"),
    "logical_or": _logical("Or"),
    "logical_xor": _logical("Xor"),
}
_COMPARISONS: dict[str, Any] = {
    "equal": lambda a, b: a.test("Equal", b),
    "not_equal": lambda a, b: a.test("Equal", b).op("Not"),
    "greater": lambda a, b: a.test("Greater", b),
    "greater_equal": lambda a, b: a.test("GreaterOrEqual", b),
    "lesser less": lambda a, b: a.test("Less", b),
    "lesser_equal less_equal": lambda a, b: a.test("LessOrEqual", b),
}


def _publish(name: str, compute: Any) -> None:
    def common(a: Value, b: Any) -> Value:
        """In the result's dtype, or for a truth value in the wider of the operands'."""
        other = b.dtype if isinstance(b, Value) else a.dtype if b % 1 == 0 else "float32"
        wider = max(
            a.dtype, other, key=lambda dtype: (dtype.startswith("float"), dtype != "bool", dtype[-2:] != "t8", dtype)
        )
        return a.cast(wider if a.graph.dtype == "bool" else a.graph.dtype)

    def of_arrays(a: Value, b: Value) -> Value:
        a = common(a, b)
        return compute(a, b.cast(a.dtype))

    def with_number(x: Value, *, scalar: float) -> Value:
        x = common(x, scalar)
        return compute(x, x.beside(scalar))

    def from_number(x: Value, *, scalar: float) -> Value:
        x = common(x, scalar)
        return compute(x.beside(scalar), x)

    translates(f"broadcast_{name} elemwise_{name} _{name} _npi_{name}")(of_arrays)
    translates(f"_{name}_scalar _npi_{name}_scalar")(with_number)
    translates(f"_r{name}_scalar _npi_r{name}_scalar")(from_number)


for _names, _function in (_BINARY | _COMPARISONS).items():
    for _name in _names.split():
        _publish(_name, _function)

translates("add_n")(lambda first, *rest: first.op("Sum", *rest))
translates("clip")(lambda x, *, a_min, a_max: x.op("Clip", a_min, a_max))
translates("_contrib_div_sqrt_dim")(lambda x: x / x.graph.ints(x.shape[-1:]).cast(x.dtype).op("Sqrt"))
translates("_npi_where")(lambda condition, x, y: x.cast(x.graph.dtype).or_else(condition, y.cast(x.graph.dtype)))
translates("_npi_where_lscalar")(lambda condition, x, *, scalar: x.beside(scalar).or_else(condition, x))
translates("_npi_where_rscalar")(lambda condition, x, *, scalar: x.or_else(condition, scalar))
translates("_npi_full_like")(lambda x, *, fill_value: x.graph.full(x.shape, fill_value, x.graph.dtype))


@translates("where")
def _where(condition: Value, x: Value, y: Value) -> Value:
    """A list of conditions chooses whole rows."""
    return x.or_else(condition.unsqueeze(*range(condition.ndim, x.ndim)), y)


@translates("smooth_l1")
def _smooth_l1(x: Value, *, scalar: float) -> Value:
    size, sharpness = x.op("Abs"), scalar * scalar
    return (x * x * (sharpness / 2)).or_else(size.test("Less", 1 / sharpness), size - 0.5 / sharpness)


def reduced(x: Value, op: str, axes: Any, keepdims: bool) -> Value:
    y = x.cast(x.graph.dtype).op(op, axes=list(axes), keepdims=bool(keepdims)) if axes else x
    return y.with_rank(x.ndim if keepdims else x.ndim - len(axes))


def _publish_reduction(name: str, op: str) -> None:
    translates(name)(lambda x, *, axis=None, keepdims, exclude: reduced(x, op, chosen(x, axis, exclude), keepdims))
    translates(f"_np_{name} _npi_{name}")(
        lambda x, *, axis=None, keepdims=False: reduced(x, op, axes_of(axis, x.ndim), keepdims)
    )


for _name in ("sum", "max", "min", "mean", "prod"):
    _publish_reduction(_name, f"Reduce{_name.title()}")

translates("norm")(lambda x, *, ord, axis=None, keepdims: reduced(x, f"ReduceL{ord}", chosen(x, axis), keepdims))


def _position(op: str) -> Any:
    def translation(x: Value, *, axis: int | None = None, keepdims: bool = False) -> Value:
        if axis is None:
            return x.reshape([-1]).op(op, dtype="int64", keepdims=0).reshape([1] * x.graph.rank)
        return x.op(op, dtype="int64", axis=axis, keepdims=bool(keepdims)).with_rank(x.ndim - (not keepdims))

    return translation


translates("argmax _npi_argmax")(_position("ArgMax"))
translates("argmin _npi_argmin")(_position("ArgMin"))


@translates("_np_cumsum")
def _cumsum(x: Value, *, axis: int | None = None) -> Value:
    lines = x.reshape([-1]) if axis is None else x
    return lines.cast(x.graph.dtype).op("CumSum", x.graph.constant(axis or 0, "int64"))


def _flipped(x: Value, is_flipped: bool) -> Value:
    return x.transpose([*range(x.ndim - 2), x.ndim - 1, x.ndim - 2]) if is_flipped else x


@translates("batch_dot _linalg_gemm2 _npi_matmul")
def _matmul(a: Value, b: Value, *, transpose_a: bool = False, transpose_b: bool = False, alpha: float = 1) -> Value:
    y = _flipped(a, transpose_a).op("MatMul", _flipped(b, transpose_b))
    return y if alpha == 1 else y * alpha


def _contracted(a: Value, b: Value, of_a: int, of_b: int) -> Value:
    """Summed over one axis of each."""
    rest_a, rest_b = ([axis for axis in range(x.ndim) if axis != own] for x, own in ((a, of_a), (b, of_b)))
    sizes = [a.shape[axis] for axis in rest_a], [b.shape[axis] for axis in rest_b]
    columns = b.transpose([of_b, *rest_b]).reshape([b.shape[of_b], product(sizes[1])])
    return (
        a.transpose([*rest_a, of_a]).op("MatMul", columns).reshape(sizes[0] + sizes[1]).with_rank(a.ndim + b.ndim - 2)
    )


@translates("dot")
def _dot(a: Value, b: Value, *, transpose_a: bool, transpose_b: bool) -> Value:
    return _contracted(a, b, 0 if transpose_a else a.ndim - 1, b.ndim - 1 if transpose_b else 0)


translates("_np_dot")(lambda a, b: _contracted(a, b, a.ndim - 1, max(b.ndim - 2, 0)) if a.ndim and b.ndim else a * b)
translates("_npi_einsum")(lambda first, *rest, subscripts: first.op("Einsum", *rest, equation=subscripts))

translates("_zeros _npi_zeros _zeros_without_dtype")(lambda graph, *, shape: graph.full(shape, 0, graph.dtype))
translates("_ones _npi_ones")(lambda graph, *, shape: graph.full(shape, 1, graph.dtype))
translates("_full")(lambda graph, *, shape, value: graph.full(shape, value, graph.dtype))


def _steps(beside: Value, count: int, start: float, step: float, repeat: int) -> Value:
    return (beside.counting(count) / repeat).cast("float64") * step + start


@translates("_arange _npi_arange")
def _arange(graph: Graph, *, shape: Any, start: float, stop: Any = None, step: float, repeat: int = 1) -> Value:
    is_count = stop is None or math.isnan(stop)
    return _steps(Value(graph, "", "int64"), shape[0], 0 if is_count else start, step, repeat)


@translates("_contrib_arange_like")
def _arange_like(x: Value, *, start: float, step: float, repeat: int, axis: int | None = None) -> Value:
    sizes = x.shape if axis is None else [x.shape[axis]]
    return _steps(x, product(sizes), start, step, repeat).reshape(sizes)


def _like(source: Any, shape: Any) -> Value:
    """An operator's input, or for one that has none, zeros of its shape."""
    return source.cast("float32") if isinstance(source, Value) else source.full(shape, 0, "float32")


@translates("_random_uniform _random_uniform_like")
def _uniform(source: Any, *, shape: Any = None, low: float = 0, high: float = 1) -> Value:
    return _like(source, shape).op("RandomUniformLike", low=float(low), high=float(high))


@translates("_random_normal _random_normal_like")
def _normal(source: Any, *, shape: Any = None, loc: float = 0, scale: float = 1) -> Value:
    return _like(source, shape).op("RandomNormalLike", mean=float(loc), scale=float(scale))


@translates("_sample_multinomial")
def _multinomial(x: Value, *, shape: Any = ()) -> Value:
    sizes = [shape] if isinstance(shape, int) else list(shape)
    draws = x.reshape([-1, x.shape[-1]]).op("Log").op("Multinomial", dtype="int32", sample_size=product(sizes))
    return draws.reshape([*x.shape[:-1], *sizes] or [1])
