"""Distributions that are drawn on the host, for `numpy.random` and for MXNet's rarer samplers."""

from __future__ import annotations

import math

import _gradbook

from . import reductions
from .engine import NUMPY, Any, as_tuple, coerce, counting, ops
from .layout import broadcast_shapes

PLAIN = (int, float)


def on_host(value: Any, dtype: str = "float64") -> Any:
    return coerce(value)._converted(NUMPY, dtype, None)


def population_of(values: Any) -> Any:
    """An array of numbers, or one of text or other objects."""
    try:
        return coerce(values)
    except TypeError:
        from numpy._objects import converted

        return converted(values)


def operand(value: Any) -> Any:
    """Arithmetic on Python's numbers is the cheapest."""
    return value if type(value) in PLAIN else on_host(value)


def require(condition: Any, message: str) -> None:
    if condition is not True and not reductions.all(condition):
        raise ValueError(message)


class Sampler:
    """NumPy's distributions. Without `size`, a draw has the shape of its parameters, or is a Python number."""

    _stream: _gradbook.Stream

    def _shape(self, size: Any, *parameters: Any) -> tuple[int, ...]:
        shapes = []
        for each in parameters:
            if type(each) not in PLAIN:
                shapes.append(coerce(each).shape)
        if not shapes:
            return () if size is None else (size,) if type(size) is int else as_tuple(size)
        if size is not None and broadcast_shapes(size, *shapes) != as_tuple(size):
            raise ValueError(f"parameters of shapes {shapes} do not broadcast to the size {size}")
        return broadcast_shapes(*shapes) if size is None else as_tuple(size)

    def _draw(self, name: str, size: Any, given: tuple[Any, ...] = (), used_later: tuple[Any, ...] = ()) -> Any:
        return self._stream.draw(name, list(map(on_host, given)), self._shape(size, *given, *used_later))

    def _done(self, draws: Any, size: Any, dtype: Any = None) -> Any:
        draws = coerce(draws) if dtype is None else on_host(draws, dtype)
        return draws._item() if size is None and not draws.ndim else draws

    def _plain(self, name: str, size: Any) -> Any:
        """A distribution that has no parameters."""
        return self._stream.draw(name, (), ())._item() if size is None else self._stream.draw(name, (), size)

    def random(self, size: Any = None) -> Any:
        return self._plain("unit", size)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        if size is None and type(low) in PLAIN and type(high) in PLAIN:
            return low + (high - low) * self._plain("unit", None)
        low, high = operand(low), operand(high)
        return self._done(low + (high - low) * self._draw("unit", size, (), (low, high)), size)

    def standard_normal(self, size: Any = None) -> Any:
        return self._plain("normal", size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        require(operand(scale) >= 0, "scale < 0")
        if size is None and type(loc) in PLAIN and type(scale) in PLAIN:
            return loc + scale * self._plain("normal", None)
        return self._done(operand(loc) + operand(scale) * self._draw("normal", size, (), (loc, scale)), size)

    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
        return self._done(ops.exp(coerce(Sampler.normal(self, mean, sigma, size))), size)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        require(operand(scale) >= 0, "scale < 0")
        return self._done(operand(scale) * self._draw("exponential", size, (), (scale,)), size)

    def standard_exponential(self, size: Any = None) -> Any:
        return self.exponential(1.0, size)

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        require(operand(scale) >= 0, "scale < 0")
        return self._done(operand(scale) * self._draw("gamma", size, (shape,), (scale,)), size)

    def standard_gamma(self, shape: Any, size: Any = None) -> Any:
        return self.gamma(shape, 1.0, size)

    def chisquare(self, df: Any, size: Any = None) -> Any:
        require(on_host(df) > 0, "df <= 0")
        return self.gamma(on_host(df) / 2, 2.0, size)

    def standard_t(self, df: Any, size: Any = None) -> Any:
        return self._done(
            self._draw("normal", size, (), (df,)) / ops.sqrt(coerce(self.chisquare(df, size) / on_host(df))), size
        )

    def f(self, dfnum: Any, dfden: Any, size: Any = None) -> Any:
        shape = self._shape(size, dfnum, dfden)
        return self._done(
            self.chisquare(dfnum, shape) / on_host(dfnum) / (self.chisquare(dfden, shape) / on_host(dfden)), size
        )

    def standard_cauchy(self, size: Any = None) -> Any:
        return self.standard_t(1, size)

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        return self._done(self._draw("beta", size, (a, b)), size)

    def _located(self, shape_of: Any, loc: Any, scale: Any, size: Any) -> Any:
        require(operand(scale) >= 0, "scale < 0")
        return self._done(operand(loc) + operand(scale) * shape_of(self._draw("unit", size, (), (loc, scale))), size)

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._located(
            lambda u: ops.sign(coerce(0.5 - u)) * ops.log(coerce(1 - abs(2 * u - 1))), loc, scale, size
        )

    def gumbel(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._located(lambda u: -ops.log(coerce(-ops.log(coerce(1 - u)))), loc, scale, size)

    def logistic(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._located(lambda u: ops.log(coerce(u / (1 - u))), loc, scale, size)

    def rayleigh(self, scale: Any = 1.0, size: Any = None) -> Any:
        return self._located(lambda u: (-2 * ops.log1p(coerce(-u))) ** 0.5, 0.0, scale, size)

    def _of_exponential(self, transform: Any, a: Any, size: Any) -> Any:
        require(on_host(a) > 0, "a <= 0")
        return self._done(transform(self._draw("exponential", size, (), (a,)), on_host(a)), size)

    def pareto(self, a: Any, size: Any = None) -> Any:
        return self._of_exponential(lambda e, a: ops.expm1(coerce(e / a)), a, size)

    def weibull(self, a: Any, size: Any = None) -> Any:
        return self._of_exponential(lambda e, a: e ** (1 / a), a, size)

    def power(self, a: Any, size: Any = None) -> Any:
        return self._of_exponential(lambda e, a: (-ops.expm1(coerce(-e))) ** (1 / a), a, size)

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return self._done(self._draw("poisson", size, (lam,)), size, "int64")

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return self._done(self._draw("binomial", size, (n, p)), size, "int64")

    def negative_binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        return self._done(self._draw("gamma_poisson", size, (n, (1 - on_host(p)) / on_host(p))), size, "int64")

    def geometric(self, p: Any, size: Any = None) -> Any:
        p = on_host(p)
        require((p > 0) & (p <= 1), "p must be above 0 and at most 1")
        return self._done(
            ops.floor(coerce(self._draw("exponential", size, (), (p,)) / -ops.log1p(coerce(-p)))) + 1, size, "int64"
        )

    def dirichlet(self, alpha: Any, size: Any = None) -> Any:
        shares = self.gamma(alpha, 1.0, (*as_tuple(size or ()), len(alpha)))
        return shares / reductions.sum(shares, -1, keepdims=True)

    def multinomial(self, n: int, pvals: Any, size: Any = None) -> Any:
        chances, shape = on_host(pvals).tolist(), () if size is None else as_tuple(size)
        if not chances:
            return on_host([], "int64")._reshape((*shape, 0))
        if min(chances) < 0 or not sum(chances[:-1]) <= 1 + 1e-6:
            raise ValueError("multinomial: pvals must not be negative, nor sum to more than 1")
        left, rest, counts = on_host(n, "int64")._broadcast(shape), 1.0, []
        for chance in chances[:-1]:
            counts.append(self.binomial(left, min(chance / rest, 1) if rest > 0 else 0, shape))
            left, rest = coerce(left - counts[-1]), rest - chance
        return ops.stack([*counts, left], -1)

    def multivariate_normal(self, mean: Any, cov: Any, size: Any = None) -> Any:
        mean, (_, values, axes) = on_host(mean), ops.svd(on_host(cov), False)
        draws = self._draw("normal", (*as_tuple(() if size is None else size), *mean.shape))
        return mean + ops.matmul(draws[..., None, :], ops.sqrt(values)[..., None] * axes)[..., 0, :]

    def _integers(self, low: Any, high: Any, size: Any, dtype: Any, endpoint: bool) -> Any:
        low, high = (0, low) if high is None else (low, high)
        if type(low) is int and type(high) is int and dtype in (int, "int64") and -(2**63) <= low < high < 2**63:
            return self._done(
                self._stream.integers(coerce(low), coerce(high - (not endpoint)), self._shape(size)), size
            )
        least, most = (
            on_host(low, "int64"),
            on_host(high - (not endpoint) if isinstance(high, int) else coerce(high) - (not endpoint), "int64"),
        )
        require(
            (on_host(least, dtype) == least) & (on_host(most, dtype) == most), f"randint: the bounds do not fit {dtype}"
        )
        return self._done(self._stream.integers(least, most, self._shape(size, least, most)), size, dtype)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        items = population_of(x)
        return (
            items.take(self._stream.permutation(items.shape[axis]), axis) if items.ndim else self._stream.permutation(x)
        )

    def shuffle(self, x: Any, axis: int = 0) -> None:
        if isinstance(x, _gradbook.Array) or hasattr(x, "_places"):
            x[...] = self.permutation(x, axis)
            return
        items = list(x)
        for place, source in enumerate(self._stream.permutation(len(items)).tolist()):
            x[place] = items[source]

    def _distinct(self, population: int, count: int) -> Any:
        return self._stream.permutation(population)[:count]

    def _weighted(self, chances: Any, count: int) -> Any:
        cumulative = reductions.cumsum(chances)
        return ops.searchsorted(cumulative / cumulative[-1], self._draw("unit", count), True)

    def _positions(self, population: int, count: int, replace: bool, p: Any) -> Any:
        if p is None:
            return (
                self._integers(0, population, count, "int64", False) if replace else self._distinct(population, count)
            )
        chances = on_host(p)
        if chances.shape != (population,):
            raise ValueError("choice: a and p must have the same size")
        require(
            (chances >= 0) & (abs(reductions.sum(chances) - 1) < 4e-4),
            "choice: p must not be negative, and must sum to 1",
        )
        if replace:
            return self._weighted(chances, count)
        require(reductions.count_nonzero(chances) >= count, "choice: p has fewer entries above zero than size")
        found: dict[int, None] = {}
        while len(found) < count:
            found.update(dict.fromkeys(self._weighted(chances, count - len(found)).tolist()))
            chances[list(found)] = 0
        return on_host(list(found), "int64")

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        items = population_of(a)
        is_count = items.ndim == 0
        population, shape = int(items) if is_count else len(items), self._shape(size)
        count = math.prod(shape)
        if count and population <= 0 or not replace and count > population:
            raise ValueError(
                f"choice: cannot take {count} of {population}" + ("" if replace else " without replacement")
            )
        positions = (self._positions(population, count, replace, p) if count else counting(on_host(0), 0))._reshape(
            shape
        )
        if is_count:
            return self._done(positions, size)
        return items[positions._item()] if size is None else items.take(positions, 0)
