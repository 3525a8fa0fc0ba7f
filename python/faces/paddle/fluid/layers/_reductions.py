"""Layers that sum up, compare or sort along axes."""

from __future__ import annotations

from _arrays.engine import Any, ops

from .._layer import Floats, Numbers, Out, Rowwise, Tensor, layer
from .._values import detached, solid


def _reduction(name: str, operator: str, kind: str = "Numbers") -> Any:
    apply = getattr(ops, operator)

    def compute(input: Any, dim: Any = None, keep_dim: bool = False, name: str | None = None) -> Rowwise:
        return solid(apply(input, None if dim == [] else dim, keep_dim))

    compute.__name__, compute.__annotations__ = name, compute.__annotations__ | {"input": kind}
    return layer(compute)


reduce_sum, reduce_max, reduce_min, reduce_prod = (
    _reduction("reduce_" + kind, kind) for kind in ("sum", "max", "min", "prod")
)
reduce_all, reduce_any = _reduction("reduce_all", "all_true", "Bools"), _reduction("reduce_any", "any", "Bools")


@layer
def reduce_mean(input: Numbers, dim: Any = None, keep_dim: bool = False, name: str | None = None) -> Rowwise:
    """The mean of integers is truncated."""
    axes = None if dim == [] else dim
    if input._dtype_name.startswith("float"):
        return solid(ops.mean(input, axes, keep_dim))
    total = solid(ops.sum(input, axes, keep_dim))
    return ops.divide(total, input.size // max(total.size, 1))


@layer
def mean(x: Floats, name: str | None = None) -> Tensor:
    return ops.reshape(ops.mean(x, None, False), 1)


@layer
def logsumexp(x: Floats, dim: Any = None, keepdim: bool = False, out: Out = None, name: str | None = None) -> Tensor:
    peak = ops.max(detached(x), dim, True)
    total = ops.log(ops.sum(ops.exp(x - peak), dim, True)) + peak
    return total if keepdim else solid(ops.sum(total, dim, False))


@layer
def dist(x: Floats, y: Floats, p: float = 2) -> Tensor:
    gaps = abs(x - y)
    if abs(p) == float("inf"):
        return solid((ops.max if p > 0 else ops.min)(gaps, None, False))
    return solid(
        ops.sum(ops.cast(gaps != 0, x._dtype_name), None, False) if p == 0 else ops.sum(gaps**p, None, False) ** (1 / p)
    )


@layer
def trace(input: Numbers, offset: int = 0, dim1: int = 0, dim2: int = 1, out: Out = None, name: Any = None) -> Tensor:
    return solid(ops.sum(ops.diagonal(input, offset, dim1, dim2), -1, False))


@layer
def l2_normalize(x: Floats, axis: int, epsilon: float = 1e-12, name: str | None = None) -> Rowwise:
    return x / ops.sqrt(ops.sum(x * x, 0 if x.ndim == 1 else axis, True) + epsilon)


@layer
def clip_by_norm(x: Floats, max_norm: float, name: str | None = None) -> Rowwise:
    return x * (max_norm / ops.maximum(ops.l2_norm(x, None, False), max_norm))


@layer
def cos_sim(X: Floats, Y: Floats) -> Rowwise:
    rows, others = (ops.reshape(each, (len(each), -1)) for each in (X, Y))
    return ops.cosine_similarity(rows, ops.broadcast_to(others, rows.shape), 1, 0.0)[:, None]


@layer(stops=True)
def argmax(x: Numbers, axis: int = 0) -> Rowwise:
    return solid(ops.argmax(x, axis, False))


@layer(stops=True)
def argmin(x: Numbers, axis: int = 0) -> Rowwise:
    return solid(ops.argmin(x, axis, False))


@layer
def argsort(input: Numbers, axis: int = -1, descending: bool = False, name: Any = None) -> tuple[Rowwise, Rowwise]:
    """The sorted values, and their positions."""
    order = ops.argsort(input, axis, descending, None)
    return ops.take_along_axis(input, order, axis), order


@layer
def topk(input: Numbers, k: Any, name: str | None = None) -> tuple[Rowwise, Rowwise]:
    if not 0 < k <= input.shape[-1]:
        raise ValueError(f"topk: cannot take {k} of {input.shape[-1]}")
    order = ops.argsort(input, -1, True, k)
    return ops.take_along_axis(input, order, -1), order


@layer
def has_inf(x: Floats) -> Tensor:
    return solid(ops.any(ops.isinf(x), None, False))


@layer
def has_nan(x: Floats) -> Tensor:
    return solid(ops.any(ops.isnan(x), None, False))


@layer
def isfinite(x: Numbers) -> Tensor:
    """Whether all elements are."""
    return solid(ops.all_true(ops.isfinite(x), None, False))


@layer
def allclose(
    input: Floats, other: Floats, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False, name: Any = None
) -> Tensor:
    close = (input == other) | ops.isfinite(other) & (abs(input - other) <= atol + rtol * abs(other))
    return solid(ops.all_true(close | ops.isnan(input) & ops.isnan(other) if equal_nan else close, None, False))
