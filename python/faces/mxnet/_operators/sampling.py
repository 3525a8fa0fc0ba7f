"""Random samplers and their densities.

With arrays as parameters, each element has a distribution of its own, and `shape` draws come from each.
"""

from __future__ import annotations

import math

import _gradbook
from _arrays.engine import NP, Any, as_tuple, ops
from _arrays.errors import BadValue
from _arrays.sampling import Sampler
from _gradbook import Array

from .registry import operator


class EngineSampler(Sampler):
    """Its draws follow from `mx.random.seed`."""

    def __init__(self) -> None:
        self._stream = _gradbook.Stream("engine", [])


def on_host(method: str, parameters_of: Any = lambda *given: given) -> Any:
    def draw(given: list[Any], shape: tuple[int, ...], dtype: Any, ctx: Any) -> Any:
        try:
            return getattr(EngineSampler(), method)(*parameters_of(*given), size=shape)._converted(NP, dtype, ctx)
        except ValueError as error:
            raise BadValue(str(error)) from None

    return draw


def overdispersed(given: list[Any], shape: tuple[int, ...], dtype: Any, ctx: Any) -> Any:
    """A Poisson distribution whose mean is itself drawn. With no dispersion it is a plain one."""
    mean, dispersion = given
    dispersion = dispersion + 1e-12
    return on_host("negative_binomial")([1 / dispersion, 1 / (1 + mean * dispersion)], shape, dtype, ctx)


def on_device(draw: Any) -> Any:
    return lambda given, shape, dtype, ctx: draw(*given, shape, dtype, dialect=NP, ctx=ctx)


# For each distribution, the names and defaults of its parameters, and how to draw.
DISTRIBUTIONS: dict[str, tuple[dict[str, float], Any]] = {
    "uniform": ({"low": 0, "high": 1}, on_device(ops.uniform)),
    "normal": ({"loc": 0, "scale": 1}, on_device(ops.normal)),
    "exponential": ({"lam": 1}, on_host("exponential", lambda rate: [1 / rate])),
    "gamma": ({"alpha": 1, "beta": 1}, on_host("gamma")),
    "poisson": ({"lam": 1}, on_host("poisson")),
    "negative_binomial": ({"k": 1, "p": 1}, on_host("negative_binomial")),
    "generalized_negative_binomial": ({"mu": 1, "alpha": 1}, overdispersed),
}


def sample(name: str, parameters: list[Any], shape: Any, dtype: Any, ctx: Any) -> Any:
    sizes = () if shape is None else as_tuple(shape)
    arrays = [each for each in parameters if isinstance(each, Array) and each.ndim]
    if arrays:
        if len(arrays) != len(parameters) or len({each.shape for each in arrays}) != 1:
            raise BadValue(f"{name}: the parameters must all be numbers, or all be arrays of one shape")
        parameters = [each._alias(NP, False)._reshape(each.shape + (1,) * len(sizes)) for each in arrays]
        sizes, ctx = arrays[0].shape + sizes, arrays[0] if ctx is None else ctx
        dtype = dtype or (arrays[0].dtype if parameters[0].dtype.kind == "f" else None)
    return DISTRIBUTIONS[name][1](parameters, sizes, dtype or "float32", ctx)


def bound(name: str, defaults: dict[str, Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
    """The arguments in order."""
    given = dict(zip(defaults, args, strict=False))
    for keyword in (*(kwargs.keys() - defaults.keys()), *(kwargs.keys() & given.keys()), *args[len(defaults) :]):
        raise TypeError(f"{name}() got an unexpected argument {keyword!r}")
    return list((defaults | given | kwargs).values())


def publish(name: str, defaults: dict[str, float]) -> None:
    def from_numbers(*args: Any, **kwargs: Any) -> Any:
        *parameters, shape, ctx, dtype = bound(name, defaults | dict.fromkeys(("shape", "ctx", "dtype")), args, kwargs)
        return sample(name, parameters, shape, dtype, ctx)

    def from_arrays(*args: Any, **kwargs: Any) -> Any:
        names = ("mu", "sigma") if name == "normal" else defaults
        *parameters, shape, dtype = bound(name, dict.fromkeys((*names, "shape", "dtype")), args, kwargs)
        return sample(name, parameters, shape, dtype, None)

    def like(data: Any, *args: Any, **kwargs: Any) -> Any:
        return sample(name, bound(name, defaults, args, kwargs), data.shape, data.dtype, data)

    operator(f"random_{name}", *[name] * (name in ("uniform", "normal")))(from_numbers)
    operator(f"sample_{name}")(from_arrays)
    operator(f"random.{name}_like")(like)


for name, (defaults, _) in DISTRIBUTIONS.items():
    publish(name, defaults)


@operator("random_randint")
def randint(low: int, high: int, shape: Any = None, ctx: Any = None, dtype: Any = None) -> Any:
    return ops.randint(low, high, () if shape is None else shape, dtype or "int32", ctx, dialect=NP)


@operator("shuffle", "random.shuffle")
def shuffle(data: Any) -> Any:
    return ops.take(data, ops.permutation(len(data), data, dialect=NP), 0, "clip")


@operator("sample_multinomial")
def multinomial(data: Any, shape: Any = None, get_prob: bool = False, dtype: Any = "int32") -> Any:
    """Positions drawn from each line of probabilities, and with `get_prob`, their log-probabilities."""
    sizes = () if shape is None or shape == 1 else as_tuple(shape)
    lines = data._reshape((-1, data.shape[-1]))
    cumulative = ops.cumulative(lines.detach(), "sum", 1)
    draws = ops.uniform(0.0, cumulative[:, -1:], (len(lines), math.prod(sizes)), lines.dtype)
    picks = ops.full(draws.shape, 0, "int64", data, dialect=NP)
    # A binary search of every line at once, for how many of its running totals do not exceed the draw.
    for power in reversed(range((lines.shape[1] - 1).bit_length())):
        further = picks + (1 << power)
        passes = (further < lines.shape[1]) & (ops.take_along_axis(cumulative, further - 1, 1) <= draws)
        picks = ops.select(passes, further, picks)
    results = [ops.cast(picks, dtype), *([ops.log(ops.take_along_axis(lines, picks, 1))] if get_prob else [])]
    results = [each._reshape(data.shape[:-1] + sizes) for each in results]
    return results if get_prob else results[0]


def negative_binomial_density(x: Any, k: Any, p: Any) -> Any:
    return ops.gammaln(x + k) - ops.gammaln(x + 1) - ops.gammaln(k) + k * ops.log(p) + x * ops.log1p(-p)


LOG_DENSITIES: dict[str, Any] = {
    "uniform": lambda x, low, high: x * 0 - ops.log(high - low),
    "normal": lambda x, mu, sigma: -0.5 * ((x - mu) / sigma) ** 2 - ops.log(sigma * math.sqrt(math.tau)),
    "exponential": lambda x, lam: ops.log(lam) - lam * x,
    "gamma": lambda x, alpha, beta: alpha * ops.log(beta) + (alpha - 1) * ops.log(x) - beta * x - ops.gammaln(alpha),
    "poisson": lambda x, lam: x * ops.log(lam) - lam - ops.gammaln(x + 1),
    "negative_binomial": negative_binomial_density,
    "generalized_negative_binomial": lambda x, mu, alpha: negative_binomial_density(x, 1 / alpha, 1 / (1 + mu * alpha)),
}


def publish_density(name: str) -> None:
    def density(sample: Any, *args: Any, **kwargs: Any) -> Any:
        names = ("mu", "sigma") if name == "normal" else DISTRIBUTIONS[name][0]
        *parameters, is_log = bound(name, dict.fromkeys((*names, "is_log")), args, kwargs)
        log = LOG_DENSITIES[name](
            sample, *(each._reshape(each.shape + (1,) * (sample.ndim - each.ndim)) for each in parameters)
        )
        return log if is_log else ops.exp(log)

    operator(f"random_pdf_{name}")(density)


for name in LOG_DENSITIES:
    publish_density(name)


@operator("random_pdf_dirichlet")
def dirichlet_density(sample: Any, alpha: Any, is_log: bool = False) -> Any:
    alpha = alpha._reshape(alpha.shape[:-1] + (1,) * (sample.ndim - alpha.ndim) + alpha.shape[-1:])
    log = ((alpha - 1) * ops.log(sample) - ops.gammaln(alpha)).sum(-1) + ops.gammaln(alpha.sum(-1))
    return log if is_log else ops.exp(log)
