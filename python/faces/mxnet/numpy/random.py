"""`mxnet.np.random`. Draws are float32 unless asked otherwise, and follow from `mx.random.seed`."""

from __future__ import annotations

from _arrays.engine import NP, Any, as_tuple, coerce, into, ops
from _arrays.layout import broadcast_shapes
from _gradbook import Array
from _gradbook_unsupported import missing_from

from .._operators import sampling
from .._operators.sampling import EngineSampler

__getattr__ = missing_from(__name__)


def _place(ctx: Any, out: Any, *parameters: Any) -> Any:
    arrays = (each for each in (out, *parameters) if isinstance(each, Array) and each._device >= 0)
    return next(arrays, None) if ctx is None else ctx


def _on_device(draw: Any, first: Any, second: Any, size: Any, dtype: Any, ctx: Any, out: Any) -> Any:
    if size is None:
        size = broadcast_shapes(*(getattr(each, "shape", ()) for each in (first, second, out)))
    return into(out, draw(first, second, size, dtype or "float32", dialect=NP, ctx=_place(ctx, out, first, second)))


def uniform(
    low: Any = 0.0, high: Any = 1.0, size: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None
) -> Any:
    return _on_device(ops.uniform, low, high, size, dtype, ctx, out)


def normal(
    loc: Any = 0.0, scale: Any = 1.0, size: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None
) -> Any:
    return _on_device(ops.normal, loc, scale, size, dtype, ctx, out)


def rand(*size: int, **options: Any) -> Any:
    return uniform(0.0, 1.0, size, **options)


def randn(*size: int, **options: Any) -> Any:
    return normal(0.0, 1.0, size, **options)


def lognormal(
    mean: Any = 0.0, sigma: Any = 1.0, size: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None
) -> Any:
    return into(out, ops.exp(normal(mean, sigma, size, dtype, _place(ctx, out))))


def randint(
    low: int, high: int | None = None, size: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None
) -> Any:
    bounds = (0, low) if high is None else (low, high)
    return into(out, sampling.randint(*bounds, size, _place(ctx, out), dtype or "int64"))


def _standard_exponential(size: Any, ctx: Any, out: Any, *parameters: Any) -> Any:
    """The samplers below transform this, so gradients reach their parameters."""
    shape = broadcast_shapes(*(coerce(each).shape for each in parameters)) if size is None else size
    return -ops.log1p(-uniform(2.0**-25, 1.0 - 2.0**-24, shape, None, _place(ctx, out, *parameters)))


def _positive(name: str, value: Any) -> Any:
    if (coerce(value) <= 0).any():
        raise ValueError(f"{name} must be above 0")
    return value


def exponential(scale: Any = 1.0, size: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return into(out, _standard_exponential(size, ctx, out, scale) * _positive("scale", scale))


def rayleigh(scale: Any = 1.0, size: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return into(out, ops.sqrt(2 * _standard_exponential(size, ctx, out, scale)) * _positive("scale", scale))


def gumbel(loc: Any = 0.0, scale: Any = 1.0, size: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return into(out, loc - ops.log(_standard_exponential(size, ctx, out, loc, scale)) * scale)


def logistic(loc: Any = 0.0, scale: Any = 1.0, size: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return into(out, loc + ops.log(ops.expm1(_standard_exponential(size, ctx, out, loc, scale))) * scale)


def weibull(a: Any, size: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return into(out, _standard_exponential(size, ctx, out, a) ** (1 / _positive("a", a)))


def pareto(a: Any, size: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return into(out, ops.expm1(_standard_exponential(size, ctx, out, a) / _positive("a", a)))


def power(a: Any, size: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return into(out, ops.exp(-_standard_exponential(size, ctx, out, a) / _positive("a", a)))


def _from_host(method: str, parameters: tuple[Any, ...], size: Any, dtype: Any, ctx: Any, out: Any = None) -> Any:
    draws = getattr(EngineSampler(), method)(*parameters, size=size)
    return into(out, coerce(draws)._converted(NP, dtype or "float32", _place(ctx, out, *parameters)))


def gamma(shape: Any, scale: Any = 1.0, size: Any = None, dtype: Any = None, ctx: Any = None, out: Any = None) -> Any:
    return _from_host("gamma", (shape, scale), size, dtype, ctx, out)


def beta(a: Any, b: Any, size: Any = None, dtype: Any = None, ctx: Any = None) -> Any:
    return _from_host("beta", (a, b), size, dtype, ctx)


def chisquare(df: Any, size: Any = None, dtype: Any = None, ctx: Any = None) -> Any:
    return _from_host("chisquare", (df,), size, dtype, ctx)


def multinomial(n: int, pvals: Any, size: Any = None) -> Any:
    return _from_host("multinomial", (n, pvals), size, "int64", None)


def multivariate_normal(mean: Any, cov: Any, size: Any = None) -> Any:
    shape = (*as_tuple(() if size is None else size), *broadcast_shapes(mean.shape, cov.shape[:-1]))
    return mean + ops.matmul(ops.cholesky(cov), normal(size=(*shape, 1), dtype=mean.dtype, ctx=mean))[..., 0]


def choice(a: Any, size: Any = None, replace: bool = True, p: Any = None, ctx: Any = None, out: Any = None) -> Any:
    is_count = coerce(a).ndim == 0
    drawn = EngineSampler().choice(a if is_count else len(a), size, replace, p)
    positions = coerce(drawn)._converted(NP, "int64", _place(ctx, out, a, p))
    return into(
        out,
        positions if is_count else ops.take(a if isinstance(a, Array) else coerce(a), positions, 0, "clip", dialect=NP),
    )


def shuffle(x: Any) -> None:
    x[...] = sampling.shuffle(x)


def seed(seed: int) -> None:
    from ..random import seed as seed_all

    seed_all(seed)
