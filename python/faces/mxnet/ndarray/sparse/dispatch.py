"""What `nd`'s operators do with sparse arguments: a rule that reads only stored values, or else the dense operator.

A rule has its operator's parameters. It gives a storage, a dense array, or None to fall back.
"""

from __future__ import annotations

import math
from itertools import accumulate

from _arrays.engine import Any, as_tuple, filled, ops
from _arrays.errors import BadValue
from _arrays.indexing import resolved

from ..._operators.indexing import slices
from ..._operators.reductions import chosen
from ..._operators.registry import CLASSIC
from . import products, updates
from .arithmetic import merged, same_shape, scaled, with_fallback
from .arrays import BaseSparseNDArray, densified
from .storage import Csr, on_host

# They map zero to zero.
UNARY = """
    abs arcsin arcsinh arctan arctanh cbrt ceil degrees expm1 fix floor log1p negative radians relu rint round sign sin
    sinh sqrt square tan tanh trunc identity make_loss
"""
RULES: dict[Any, Any] = {}
# These record their own gradients, and give arrays.
WHOLE: dict[Any, Any] = {}


def rule(names: str, table: dict[Any, Any] = RULES) -> Any:
    def register(function: Any) -> Any:
        table.update({CLASSIC[name]: function for name in names.split() if name in CLASSIC})
        return function

    return register


def _mapped(data: Any, name: str, *options: Any) -> Any:
    storage = data._storage.ordered()
    return storage.with_values(CLASSIC[name](storage.values, *options))


for _name in UNARY.split():
    rule(_name)(lambda data, *, _name=_name: _mapped(data, _name))
for _name, _short in {"add": "add", "subtract": "sub", "multiply": "mul"}.items():
    rule(f"elemwise_{_short}")(lambda lhs, rhs, *, _name=_name: same_shape(_name, lhs, rhs))
rule("broadcast_mul")(lambda lhs, rhs: scaled("multiply", lhs, rhs))
rule("broadcast_div")(lambda lhs, rhs: scaled("divide", lhs, rhs))
rule("add_n")(lambda *args: merged("add", *args) if args[0].stype == "row_sparse" else None)
rule("clip")(lambda data, a_min, a_max: _mapped(data, "clip", a_min, a_max) if a_min <= 0 <= a_max else None)
rule("contrib.quadratic")(lambda data, a=0, b=0, c=0: None if c else _mapped(data, "contrib.quadratic", a, b))
rule("zeros_like", WHOLE)(lambda data: type(data)(data._storage.empty(data.shape, data._storage.values)))
rule("stop_gradient BlockGrad", WHOLE)(lambda data: data.detach().copy())
rule("dot", WHOLE)(products.dot)
rule("Embedding contrib.SparseEmbedding", WHOLE)(products.embedding)
for _name in ("cast_storage", "contrib.getnnz", "sparse.retain"):
    rule(_name, WHOLE)(CLASSIC[_name])


def _totals(storage: Any, values: Any, axes: tuple[int, ...], keepdims: bool) -> Any:
    """The sums over `axes` of an array with this pattern and these values."""
    shape = [1 if axis in axes else size for axis, size in enumerate(storage.shape) if keepdims or axis not in axes]
    if len(axes) == len(storage.shape):
        totals = ops.cast(ops.sum(values, None, False), values.dtype)
    elif isinstance(storage, Csr):
        places = storage.columns if axes == (0,) else storage.rows()
        totals = ops.put(filled(values, math.prod(shape), 0), places, values, 0, True)
    else:
        totals = ops.cast(ops.sum(values, axes, False), values.dtype)
        if 0 not in axes:
            totals = ops.put(filled(values, (storage.shape[0], *totals.shape[1:]), 0), storage.rows, totals, 0, True)
    return totals._reshape(shape or [1])


@rule("sum")
def total(data: Any, axis: Any = None, keepdims: bool = False, exclude: bool = False) -> Any:
    axes = chosen(data, axis, exclude)
    return _totals(data._storage, data._storage.values, axes, keepdims) if axes else None


@rule("mean")
def mean(data: Any, axis: Any = None, keepdims: bool = False, exclude: bool = False) -> Any:
    totals = total(data, axis, keepdims, exclude)
    return (
        None
        if totals is None
        else ops.cast(totals / math.prod(data.shape[each] for each in chosen(data, axis, exclude)), data.dtype)
    )


@rule("norm")
def norm(data: Any, ord: int = 2, axis: Any = None, out_dtype: Any = None, keepdims: bool = False) -> Any:
    if ord not in (1, 2) or data._dtype_name not in ("float32", "float64"):
        return None
    storage = data._storage.ordered()
    totals = _totals(
        storage, abs(storage.values) if ord == 1 else ops.square(storage.values), chosen(data, axis), keepdims
    )
    return ops.cast(totals if ord == 1 else ops.sqrt(totals), out_dtype or data.dtype)


@rule("slice")
def sliced(data: Any, begin: Any, end: Any, step: Any = None) -> Any:
    keys = slices(begin, end, step)
    if data.stype != "csr" or len(keys) > 2 or any(key.step not in (None, 1) for key in keys):
        return None
    storage = data._storage
    for key, size, cut in zip(keys, data.shape, (Csr.row_range, Csr.column_range), strict=False):
        start, stop, _ = key.indices(size)
        storage = cut(storage, start, max(start, stop))
    return storage


@rule("take")
def take(a: Any, indices: Any, axis: int = 0, mode: str = "clip") -> Any:
    if a.stype != "csr" or indices.ndim != 1 or axis not in (0, -2):
        return None
    rows = on_host(densified(indices))
    return a._storage.chosen_rows(resolved(rows, rows, len(a), mode))


@rule("concat")
def concat(*data: Any, dim: int = 1, num_args: int | None = None) -> Any:
    if dim not in (0, -2) or any(each.stype != "csr" for each in data[:num_args]):
        return None
    parts = [each._storage.ordered() for each in data[:num_args]]
    if len({part.shape[1] for part in parts}) > 1:
        raise BadValue(f"concat: shapes {[part.shape for part in parts]} differ in their columns")
    offsets = accumulate((len(part.values) for part in parts), initial=0)
    starts = ops.concatenate(
        [parts[0].starts[:1], *(part.starts[1:] + offset for part, offset in zip(parts, offsets, strict=False))], 0
    )
    values, columns = (ops.concatenate([getattr(part, name) for part in parts], 0) for name in ("values", "columns"))
    return Csr((len(starts) - 1, parts[0].shape[1]), values, starts, columns)


# The names of each update's states, and how many numbers come before its `lazy_update`, if it has one.
UPDATES = {
    "sgd_update": ((), 4),
    "sgd_mom_update": (("mom",), 5),
    "adam_update": (("mean", "var"), 7),
    "ftrl_update": (("z", "n"), None),
    "sparse.adagrad_update": (("history",), None),
}


def _update(
    operator: Any, states: tuple[str, ...], flag: int | None, args: Any, kwargs: dict[str, Any], out: Any
) -> Any:
    names = ("weight", "grad", *states)
    arrays = list(args[: len(names)]) + [kwargs.pop(name) for name in names[len(args) :] if name in kwargs]
    weight, grad, state = arrays[0], arrays[1], arrays[2:]
    numbers = args[len(names) :]
    lazy = flag is None or (numbers[flag] if len(numbers) > flag else kwargs.get("lazy_update", True))
    target = weight if out is weight else weight.detach().copy()
    updates.update(lambda w, g, s: operator(w, g, *s, *numbers, **kwargs, out=w), target, grad, state, lazy)
    return target


def call(operator: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """One of `nd`'s operators, with a sparse array among its arguments or as its `out`."""
    out, function = kwargs.pop("out", None), operator.__wrapped__
    kwargs.pop("name", None)
    operands = [*args, *kwargs.values()]

    def dense_form() -> Any:
        return operator(*map(densified, args), **{name: densified(value) for name, value in kwargs.items()})

    update = next((signature for name, signature in UPDATES.items() if CLASSIC.get(name) is function), None)
    if not any(isinstance(each, BaseSparseNDArray) for each in operands):
        result = dense_form()
    elif update is not None:
        result = _update(operator, *update, args, kwargs, out)
    elif function in RULES:
        result = with_fallback(lambda: RULES[function](*args, **kwargs), dense_form, operands)
    else:
        result = WHOLE[function](*args, **kwargs) if function in WHOLE else None
        result = dense_form() if result is None else result
    if out is None or out is result:
        return result
    for each, target in zip(
        *(as_tuple(each) if isinstance(each, (list, tuple)) else [each] for each in (result, out)), strict=True
    ):
        each.copyto(target)
    return out
