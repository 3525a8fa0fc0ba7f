"""`nd.random`. The parameters are all numbers, or all arrays, and then `shape` draws come from each element."""

from __future__ import annotations

from _arrays.engine import Any, into
from _gradbook_unsupported import missing_from

from .._operators import sampling
from .._operators.registry import CLASSIC, published
from .functions import classic

_operators = published(CLASSIC, "random")
globals().update(_operators)
__all__ = [
    *_operators,
    *"exponential gamma generalized_negative_binomial multinomial negative_binomial".split(),
    *"normal poisson randint randn uniform".split(),
]
__getattr__ = missing_from(__name__)


def _drawn(draw: Any, shape: Any, dtype: Any, ctx: Any, out: Any, takes_arrays: bool = False) -> Any:
    if out is None:
        result = draw(shape, dtype, ctx)
        return classic(result if result.ndim else result._reshape(1))
    return into(out, draw(out.shape if shape is None and not takes_arrays else shape, dtype or out.dtype, out))


def _sample(name: str, parameters: list[Any], shape: Any, dtype: Any, ctx: Any, out: Any) -> Any:
    takes_arrays = getattr(parameters[0], "ndim", 0) > 0
    return _drawn(lambda *given: sampling.sample(name, parameters, *given), shape, dtype, ctx, out, takes_arrays)


def uniform(low: Any = 0, high: Any = 1, shape: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return _sample("uniform", [low, high], shape, dtype, ctx, out)


def normal(loc: Any = 0, scale: Any = 1, shape: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return _sample("normal", [loc, scale], shape, dtype, ctx, out)


def randn(*shape: int, loc: Any = 0, scale: Any = 1, dtype: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return normal(loc, scale, shape or None, dtype, ctx, out)


def exponential(scale: Any = 1, shape: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return _sample("exponential", [1.0 / scale], shape, dtype, ctx, out)


def gamma(alpha: Any = 1, beta: Any = 1, shape: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return _sample("gamma", [alpha, beta], shape, dtype, ctx, out)


def poisson(lam: Any = 1, shape: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return _sample("poisson", [lam], shape, dtype, ctx, out)


def negative_binomial(
    k: Any = 1, p: Any = 1, shape: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None
) -> Any:
    return _sample("negative_binomial", [k, p], shape, dtype, ctx, out)


def generalized_negative_binomial(
    mu: Any = 1, alpha: Any = 1, shape: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None
) -> Any:
    return _sample("generalized_negative_binomial", [mu, alpha], shape, dtype, ctx, out)


def randint(low: int, high: int, shape: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return _drawn(lambda shape, dtype, ctx: sampling.randint(low, high, shape, ctx, dtype), shape, dtype, ctx, out)


def multinomial(data: Any, shape: Any = None, get_prob: bool = False, out: Any = None, dtype: Any = "int32") -> Any:
    return data._functions["sample_multinomial"](data, shape, get_prob, dtype, out=out)
