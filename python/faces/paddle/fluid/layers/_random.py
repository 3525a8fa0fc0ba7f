"""Layers that draw numbers. A seed other than 0 gives the same draws at every call, and they are not Paddle's."""

from __future__ import annotations

from math import erf

import numpy as np
from _arrays.engine import NP, Any, ops
from _gradbook_unsupported import choice

from .._layer import DType, Floats, Out, Rowwise, Tensor, layer
from .._values import constant, from_host, modes, steps
from .ops import _where
from .tensor import _flagged, _sizes, _with_batch


def _uniform(shape: Any, low: float, high: float, seed: int | None, dtype: str) -> Any:
    if seed:
        return from_host(np.random.RandomState(seed % 2**32).uniform(low, high, shape), modes.place, dtype)
    return ops.uniform(constant((), low, dtype), high, shape, dtype)


def _normal(shape: Any, mean: float, std: float, seed: int, dtype: str) -> Any:
    if seed:
        return from_host(np.random.RandomState(seed % 2**32).normal(mean, std, shape), modes.place, dtype)
    return ops.normal(constant((), mean, dtype), std, shape, dtype)


@layer
def _uniform_random(shape: Any, dtype: DType, min: float, max: float, seed: int) -> Tensor:
    return _uniform(shape, min, max, seed, dtype)


def uniform_random(shape: Any, dtype: Any = "float32", min: float = -1.0, max: float = 1.0, seed: int = 0) -> Any:
    return _uniform_random(_sizes(shape, "uniform_random"), dtype, min, max, seed)


@layer
def _gaussian_random(shape: Any, mean: float, std: float, seed: int, dtype: DType, out: Out) -> Tensor:
    return _normal(shape, mean, std, seed, dtype)


def gaussian_random(shape: Any, mean: float = 0.0, std: float = 1.0, seed: int = 0, dtype: Any = "float32") -> Any:
    return _gaussian_random(_sizes(shape, "gaussian_random"), mean, std, seed, dtype, None)


def randn(
    shape: Any, out: Any = None, dtype: Any = None, device: Any = None, stop_gradient: bool = True, name: Any = None
) -> Any:
    draws = _gaussian_random(_sizes(shape, "randn"), 0.0, 1.0, 0, dtype or "float32", out)
    return _flagged(draws, device, stop_gradient)


@layer
def _truncated_normal(shape: Any, mean: float, std: float, seed: int, dtype: DType) -> Tensor:
    share = erf(2**0.5)
    return ops.erfinv(_uniform(shape, -share, share, seed, dtype)) * (2**0.5 * std) + mean


@layer
def uniform_random_batch_size_like(
    input: Tensor,
    shape: Any,
    dtype: DType = "float32",
    input_dim_idx: int = 0,
    output_dim_idx: int = 0,
    min: float = -1.0,
    max: float = 1.0,
    seed: int = 0,
) -> Tensor:
    return _uniform(_with_batch(input, None, shape, input_dim_idx, output_dim_idx), min, max, seed, dtype)


@layer
def gaussian_random_batch_size_like(
    input: Tensor,
    shape: Any,
    input_dim_idx: int = 0,
    output_dim_idx: int = 0,
    mean: float = 0.0,
    std: float = 1.0,
    seed: int = 0,
    dtype: DType = "float32",
) -> Tensor:
    return _normal(_with_batch(input, None, shape, input_dim_idx, output_dim_idx), mean, std, seed, dtype)


@layer
def _randint(low: int, high: int, shape: Any, dtype: DType, seed: int, out: Out) -> Tensor:
    if seed:
        return from_host(np.random.RandomState(seed % 2**32).randint(low, high, shape), modes.place, dtype)
    return ops.randint(low, high, shape, dtype, modes.place, dialect=NP)


def randint(
    low: int,
    high: int | None = None,
    shape: Any = None,
    out: Any = None,
    dtype: Any = None,
    device: str | None = None,
    stop_gradient: bool = False,
    seed: int = 0,
    name: str | None = None,
) -> Any:
    bounds, sizes = (0, low) if high is None else (low, high), _sizes([1] if shape is None else shape, "randint")
    return _flagged(_randint(*bounds, sizes, dtype or "int64", seed, out), device, stop_gradient)


@layer
def _randperm(n: int, dtype: DType, seed: int, out: Out) -> Tensor:
    if seed:
        return from_host(np.random.RandomState(seed % 2**32).permutation(n), modes.place, dtype)
    return ops.cast(ops.permutation(n, modes.place, dialect=NP), dtype)


def randperm(
    n: int, out: Any = None, dtype: Any = "int64", device: Any = None, stop_gradient: bool = True, seed: int = 0
) -> Any:
    return _flagged(_randperm(n, dtype, seed, out), device, stop_gradient)


def _sampled(chances: Any, draws: Any) -> Any:
    """For each draw, the first class of its row at which the running total passes it."""
    passed = ops.cast(ops.cumulative(chances, "sum", -1)[..., :-1] <= draws[..., None], "int64")
    return ops.sum(passed, -1, False)


@layer(stops=True)
def sampling_id(x: Floats, min: float = 0.0, max: float = 1.0, seed: int = 0, dtype: DType = "float32") -> Tensor:
    """One class for each row of probabilities. As in Paddle, it is int64 whatever `dtype` is."""
    return _sampled(x, _uniform(x.shape[:1], min, max, seed, x._dtype_name))


@layer
def random_crop(x: Tensor, shape: Any, seed: int | None = None) -> Tensor:
    """A window of `shape` on the last axes, at a place of its own for each item."""
    first = x.ndim - len(shape)
    for axis, size in enumerate(shape, first):
        starts = _uniform(
            x.shape[:first] + (1,) * len(shape), 0, x.shape[axis] - size + 1, seed and seed + axis, "float32"
        )
        window = ops.reshape(steps(size), [-1] + [1] * (x.ndim - 1 - axis))
        x = ops.take_along_axis(x, ops.cast(starts, "int64") + window, axis)
    return x


@layer
def _dropout(x: Floats, dropout_prob: float, is_test: bool, seed: int | None, upscales: bool, name: Any) -> Rowwise:
    kept = 1 - dropout_prob
    if is_test or dropout_prob in (0, 1):
        return ops.copy(x) if upscales and (is_test or kept) else x * kept
    dropped = _where(_uniform(x.shape, 0, 1, seed, "float32") < kept, x, 0)
    return dropped * (1 / kept) if upscales else dropped


def _dropped(x: Any, dropout_prob: float, is_test: bool, seed: Any, name: Any, implementation: str) -> Any:
    if not 0 <= dropout_prob <= 1:
        raise ValueError(f"dropout: the probability must be from 0 to 1, not {dropout_prob}")
    choice("dropout_implementation", implementation, ("downgrade_in_infer", "upscale_in_train"))
    return _dropout(x, dropout_prob, is_test, seed, implementation == "upscale_in_train", name)


def dropout(
    x: Any,
    dropout_prob: float,
    is_test: bool = False,
    seed: int | None = None,
    name: str | None = None,
    dropout_implementation: str = "downgrade_in_infer",
) -> Any:
    """In dygraph it also stops dropping under `no_grad` and after `Layer.eval`."""
    return _dropped(x, dropout_prob, is_test or modes.eager and not modes.tracing, seed, name, dropout_implementation)
