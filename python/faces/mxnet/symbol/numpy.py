"""`sym.np`: the functions of `mxnet.np` that a graph can hold."""

from __future__ import annotations

from math import e, inf, nan, pi  # noqa: F401
from types import SimpleNamespace

from _arrays.engine import Any, as_tuple
from _gradbook_unsupported import choice, missing_from
from mxnet._operators import graph_numpy
from mxnet.symbol._arithmetic import combine
from mxnet.symbol._compose import compose, is_symbol
from mxnet.symbol._functions import builder, split_v2
from mxnet.symbol._numpy_symbol import _Symbol

__getattr__ = missing_from(__name__)
newaxis = None


def _node(op: str, *inputs: Any, **options: Any) -> Any:
    return _Symbol(compose(op, inputs, options))


def _binary(name: str) -> Any:
    return lambda x1, x2: combine(name, x1, x2, True)


def _joining(name: str) -> Any:
    if name in ("concatenate", "stack"):
        return lambda arrays, axis=0: _node(f"_npi_{name}", *arrays, axis=str(axis))
    return lambda arrays: _node(f"_npi_{name}", *arrays)


def _extreme(name: str) -> Any:
    def choose(x1: Any, x2: Any) -> Any:
        return _node(f"broadcast_{name}", x1, x2) if is_symbol(x1) and is_symbol(x2) else combine(name, x1, x2)

    return choose


_public = {name: builder(f"_npi_{name}", _Symbol) for name in graph_numpy.UNARY}
_public |= {name: _binary(name) for name in graph_numpy.BINARY}
_public |= {op.split("_", 2)[2]: builder(op, _Symbol) for op in graph_numpy.PLAIN}
_public |= {name: _joining(name) for name in graph_numpy.JOINING}
_public |= {name: _extreme(name) for name in ("maximum", "minimum")}
_public |= {name: builder(name, _Symbol) for name in ("expand_dims", "tile", "repeat", "swapaxes")}
_SYNONYMS = "abs:absolute fabs:absolute divide:true_divide remainder:mod round:around amax:max amin:min"
globals().update(_public, **{new: _public[old] for new, old in (pair.split(":") for pair in _SYNONYMS.split())})


def where(condition: Any, x: Any, y: Any) -> Any:
    if is_symbol(x):
        return (
            _node("_npi_where", condition, x, y)
            if is_symbol(y)
            else _node("_npi_where_rscalar", condition, x, scalar=y)
        )
    if is_symbol(y):
        return _node("_npi_where_lscalar", condition, y, scalar=x)
    return _node("_npi_where_scalar2", condition, x=x, y=y)


def clip(a: Any, a_min: float | None, a_max: float | None) -> Any:
    return _node("clip", a, a_min=-inf if a_min is None else a_min, a_max=inf if a_max is None else a_max)


def ravel(x: Any, order: str = "C") -> Any:
    return x.reshape(-1, order=order)


def take(a: Any, indices: Any, axis: int | None = None, mode: str = "raise") -> Any:
    return _node("take", ravel(a) if axis is None else a, indices, axis=axis or 0, mode=mode)


def sort(a: Any, axis: int | None = -1) -> Any:
    return _node("sort", a, axis=str(axis))


def argsort(a: Any, axis: int | None = -1) -> Any:
    return _node("argsort", a, axis=str(axis), dtype="int64")


def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[Any]:
    return list(split_v2(ary, indices_or_sections, axis).as_np_ndarray())


def tensordot(a: Any, b: Any, axes: Any = 2) -> Any:
    if isinstance(axes, int):
        return _node("_npi_tensordot_int_axes", a, b, axes=axes)
    return _node("_npi_tensordot", a, b, a_axes_summed=as_tuple(axes[0]), b_axes_summed=as_tuple(axes[1]))


def outer(a: Any, b: Any) -> Any:
    return tensordot(ravel(a), ravel(b), 0)


def einsum(subscripts: str, *operands: Any, optimize: bool = False) -> Any:
    return _node("_npi_einsum", *operands, subscripts=subscripts, optimize=int(optimize))


def pad(x: Any, pad_width: Any, mode: str = "constant", constant_values: float = 0) -> Any:
    return _node("_npi_pad", x, pad_width=pad_width, mode=mode, constant_value=constant_values)


def zeros(shape: Any, dtype: Any = None, ctx: Any = None) -> Any:
    return _node("_npi_zeros", shape=shape, dtype=dtype or "float32", ctx=ctx)


def ones(shape: Any, dtype: Any = None, ctx: Any = None) -> Any:
    return _node("_npi_ones", shape=shape, dtype=dtype or "float32", ctx=ctx)


def full(shape: Any, fill_value: float, dtype: Any = None, ctx: Any = None) -> Any:
    return _node("_full", shape=shape, value=fill_value, dtype=dtype or "float32", ctx=ctx)


def full_like(a: Any, fill_value: float, dtype: Any = None) -> Any:
    return _node("_npi_full_like", a, fill_value=fill_value, dtype=dtype)


def zeros_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 0, dtype)


def ones_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 1, dtype)


def eye(N: int, M: int | None = None, k: int = 0, dtype: Any = None) -> Any:
    return _node("_npi_eye", N=N, M=M, k=k, dtype=dtype or "float32")


def arange(start: float, stop: float | None = None, step: float = 1, dtype: Any = None, ctx: Any = None) -> Any:
    start, stop = (0, start) if stop is None else (start, stop)
    return _node("_npi_arange", start=start, stop=stop, step=step, dtype=dtype or "float32", ctx=ctx)


def _norm(x: Any, ord: None = None, axis: Any = None, keepdims: bool = False) -> Any:
    choice("ord", ord, [None])
    return _public["sqrt"]((x * x).sum(axis=axis, keepdims=keepdims))


linalg = SimpleNamespace(norm=_norm)
random = SimpleNamespace(uniform=builder("_npi_uniform", _Symbol), normal=builder("_npi_normal", _Symbol))
