"""The first values of parameters."""

from __future__ import annotations

from math import prod

import numpy as np
from _arrays.engine import Any
from _gradbook_unsupported import missing_from

from . import layers
from ._values import modes

__getattr__ = missing_from(__name__)


class Initializer:
    def __call__(self, var: Any, block: Any = None) -> None:
        """Gives the variable its value: in dygraph at once, and otherwise when the block runs."""
        if modes.eager:
            layers.assign(self._values(list(var.shape), var._dtype), var)
            return
        with (block or var.block)._current():
            layers.assign(self._values(list(var.shape), var._dtype), var)

    def _values(self, shape: list[int], dtype: str) -> Any:
        raise NotImplementedError


def _fans(shape: list[int]) -> tuple[int, int]:
    """A matrix is inputs by outputs, and a filter is outputs by inputs by its window."""
    if len(shape) <= 2:
        return shape[0], shape[-1]
    return prod(shape[1:]), shape[0] * prod(shape[2:])


def _with_variance(variance: float, uniform: bool, seed: int) -> Initializer:
    limit = (3 * variance) ** 0.5
    return Uniform(-limit, limit, seed) if uniform else Normal(0.0, variance**0.5, seed)


class ConstantInitializer(Initializer):
    def __init__(self, value: float = 0.0, force_cpu: bool = False) -> None:
        self._value = value

    def _values(self, shape: list[int], dtype: str) -> Any:
        return layers.fill_constant(shape, dtype, self._value)


class UniformInitializer(Initializer):
    """`diag_num` elements, `diag_step + 1` apart, are `diag_val`."""

    def __init__(
        self,
        low: float = -1.0,
        high: float = 1.0,
        seed: int = 0,
        diag_num: int = 0,
        diag_step: int = 0,
        diag_val: float = 1.0,
    ) -> None:
        self._range, self._diagonal = (low, high, seed), (diag_num, diag_step + 1, diag_val)

    def _values(self, shape: list[int], dtype: str) -> Any:
        values, (count, step, value) = layers.uniform_random(shape, dtype, *self._range), self._diagonal
        if count:
            values = layers.reshape(values, [-1])
            values[: count * step : step] = value
            values = layers.reshape(values, shape)
        return values


class NormalInitializer(Initializer):
    def __init__(self, loc: float = 0.0, scale: float = 1.0, seed: int = 0) -> None:
        self._mean, self._deviation, self._seed = loc, scale, seed

    def _values(self, shape: list[int], dtype: str) -> Any:
        return layers.gaussian_random(shape, self._mean, self._deviation, self._seed, dtype)


class TruncatedNormalInitializer(NormalInitializer):
    """Within two deviations of the mean."""

    def _values(self, shape: list[int], dtype: str) -> Any:
        return layers._random._truncated_normal(shape, self._mean, self._deviation, self._seed, dtype)


class XavierInitializer(Initializer):
    def __init__(self, uniform: bool = True, fan_in: Any = None, fan_out: Any = None, seed: int = 0) -> None:
        self._uniform, self._fan_in, self._fan_out, self._seed = uniform, fan_in, fan_out, seed

    def _values(self, shape: list[int], dtype: str) -> Any:
        fan_in, fan_out = _fans(shape)
        variance = 2 / ((self._fan_in or fan_in) + (self._fan_out or fan_out))
        return _with_variance(variance, self._uniform, self._seed)._values(shape, dtype)


class MSRAInitializer(Initializer):
    def __init__(self, uniform: bool = True, fan_in: Any = None, seed: int = 0) -> None:
        self._uniform, self._fan_in, self._seed = uniform, fan_in, seed

    def _values(self, shape: list[int], dtype: str) -> Any:
        return _with_variance(2 / (self._fan_in or _fans(shape)[0]), self._uniform, self._seed)._values(shape, dtype)


class BilinearInitializer(Initializer):
    """Filters with which a transposed convolution interpolates."""

    def _values(self, shape: list[int], dtype: str) -> Any:
        if len(shape) != 4 or shape[2] != shape[3]:
            raise ValueError(f"Bilinear needs square filters, not shape {shape}")
        factor = (shape[3] + 1) // 2
        tent = 1 - abs(np.arange(shape[3]) / factor - (2 * factor - 1 - factor % 2) / (2 * factor))
        return layers.assign(np.broadcast_to(np.outer(tent, tent), shape).astype(dtype))


class NumpyArrayInitializer(Initializer):
    def __init__(self, value: Any) -> None:
        if not isinstance(value, np.ndarray):
            raise AssertionError(f"NumpyArrayInitializer takes an array, not {type(value).__name__}")
        self._value = value

    def _values(self, shape: list[int], dtype: str) -> Any:
        if self._value.size != prod(shape):
            raise ValueError(f"an array of shape {self._value.shape} cannot initialize a parameter of shape {shape}")
        return layers.assign(self._value.astype(dtype).reshape(shape))


Constant, Uniform, Normal = ConstantInitializer, UniformInitializer, NormalInitializer
TruncatedNormal, Xavier, MSRA = TruncatedNormalInitializer, XavierInitializer, MSRAInitializer
Bilinear = BilinearInitializer
