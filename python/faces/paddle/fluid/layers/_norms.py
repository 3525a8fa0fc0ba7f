"""Normalization, on parameters that are given."""

from __future__ import annotations

from math import prod

from _arrays.engine import Any, filled, ops

from .._layer import Floats, Out, Rowwise, Tensor, layer
from .._values import detached
from ._windows import _channels_back, _channels_first


def _or_neutral(x: Any, size: int, scale: Any, bias: Any) -> tuple[Any, Any]:
    return filled(x, size, 1) if scale is None else scale, filled(x, size, 0) if bias is None else bias


@layer
def _batch_normalize(
    x: Floats,
    scale: Floats | None,
    bias: Floats | None,
    mean: Floats,
    variance: Floats,
    momentum: Any,
    epsilon: float,
    is_last: bool,
    use_global_stats: bool,
    is_test: bool,
    out: Out,
) -> tuple[Rowwise, Tensor, Tensor]:
    """The result, and the new running mean and variance."""
    given, axis = (x, *_or_neutral(x, len(mean), scale, bias), mean, variance), x.ndim - 1 if is_last else 1
    if is_test or use_global_stats:
        return ops.batch_norm_inference(*given, axis, epsilon), mean, variance
    return ops.batch_norm(*given, axis, epsilon, momentum)


@layer
def _layer_normalize(
    x: Floats, scale: Floats | None, bias: Floats | None, axis: int, epsilon: float, act: Any
) -> Rowwise:
    width = prod(x.shape[axis:])
    rows = ops.reshape(x, (*x.shape[:axis], width))
    return ops.reshape(ops.layer_norm(rows, *_or_neutral(x, width, scale, bias), -1, epsilon), x.shape)


@layer
def _group_normalize(
    x: Floats, scale: Floats | None, bias: Floats | None, groups: int, epsilon: float, is_last: bool, act: Any
) -> Rowwise:
    x = _channels_first(x, is_last)
    return _channels_back(ops.group_norm(x, *_or_neutral(x, x.shape[1], scale, bias), groups, epsilon), is_last)


@layer
def _spectral_normalize(weight: Floats, u: Floats, v: Floats, dim: int, power_iters: int, eps: float) -> Tensor:
    order = [dim, *(axis for axis in range(weight.ndim) if axis != dim)]
    matrix = ops.reshape(ops.transpose(weight, order), (len(u), len(v)))

    def unit(vector: Any) -> Any:
        return detached(vector / (ops.l2_norm(vector, None, False) + eps))

    for _ in range(power_iters):
        v = unit(u @ matrix)
        u = unit(matrix @ v)
    return weight / (u @ matrix @ v)


@layer
def _leak(x: Floats, alpha: Floats, mode: str) -> Rowwise:
    sizes = {"all": (1,), "channel": (-1,) + (1,) * (x.ndim - 2), "element": x.shape[1:]}[mode]
    return ops.select(x > 0, x, x * ops.reshape(alpha, sizes))
