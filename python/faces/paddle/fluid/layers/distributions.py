"""Distributions, whose parameters are numbers, lists, arrays or Variables."""

from __future__ import annotations

from math import log as _log
from math import pi

import numpy as np
from _arrays.engine import Any

from .._variable import Variable
from ._random import gaussian_random, uniform_random
from ._reductions import reduce_sum
from .ops import exp, log, log_softmax
from .tensor import assign, cast, shape


def _variables(*values: Any) -> list[Any]:
    return [each if isinstance(each, Variable) else assign(np.array(each, "float32", ndmin=1)) for each in values]


def _draws(draw: Any, count: Any, model: Any, seed: int) -> Any:
    sizes = [size if size >= 0 else shape(model)[axis] for axis, size in enumerate(model.shape)]
    return draw([*count, *sizes], seed=seed)


class Uniform:
    def __init__(self, low: Any, high: Any) -> None:
        self.low, self.high = _variables(low, high)

    def sample(self, shape: Any, seed: int = 0) -> Any:
        return (_draws(uniform_random, shape, self.high - self.low, seed) + 1) / 2 * (self.high - self.low) + self.low

    def log_prob(self, value: Any) -> Any:
        return log(cast(self.low < value, value.dtype) * (value < self.high)) - self.entropy()

    def entropy(self) -> Any:
        return log(self.high - self.low)


class Normal:
    def __init__(self, loc: Any, scale: Any) -> None:
        self.loc, self.scale = _variables(loc, scale)

    def sample(self, shape: Any, seed: int = 0) -> Any:
        return _draws(gaussian_random, shape, self.loc + self.scale, seed) * self.scale + self.loc

    def log_prob(self, value: Any) -> Any:
        return -0.5 * ((value - self.loc) / self.scale) ** 2 - log(self.scale) - 0.5 * _log(2 * pi)

    def entropy(self) -> Any:
        return log(self.scale + self.loc * 0) + 0.5 * (1 + _log(2 * pi))

    def kl_divergence(self, other: Normal) -> Any:
        ratio = (self.scale / other.scale) ** 2
        return 0.5 * (ratio + ((self.loc - other.loc) / other.scale) ** 2 - 1 - log(ratio))


class Categorical:
    def __init__(self, logits: Any) -> None:
        (self.logits,) = _variables(logits)

    def _expected(self, values: Any) -> Any:
        return reduce_sum(exp(log_softmax(self.logits)) * values, -1, keep_dim=True)

    def entropy(self) -> Any:
        return -self._expected(log_softmax(self.logits))

    def kl_divergence(self, other: Categorical) -> Any:
        return self._expected(log_softmax(self.logits) - log_softmax(other.logits))
