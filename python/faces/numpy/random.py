"""Random numbers. A seed gives the draws that it gives in NumPy, for the functions that docs/arrays.md lists."""

from __future__ import annotations

import os

import _gradbook
from _arrays.engine import NUMPY, Any, coerce, ops
from _arrays.indexing import where
from _arrays.layout import moveaxis
from _arrays.sampling import Sampler, on_host, require
from _gradbook_unsupported import missing_from

WORD = 1 << 32


def words_of(seed: Any) -> list[int]:
    """The 32-bit words of each integer in the seed, low ones first."""
    if seed is None:
        return [int.from_bytes(os.urandom(4)) for _ in range(4)]
    if isinstance(seed, (list, tuple)) or getattr(seed, "ndim", 0) > 0:
        return [word for each in seed for word in words_of(each)]
    if not hasattr(seed, "__index__"):
        raise TypeError(f"a seed must be an integer or a sequence of them, not {type(seed).__name__}")
    value = seed.__index__()
    if value < 0:
        raise ValueError("a seed must not be negative")
    return [value >> shift & WORD - 1 for shift in range(0, max(value.bit_length(), 1), 32)]


class HostSampler(Sampler):
    """Adds the distributions that MXNet lacks."""

    def bytes(self, length: int) -> Any:
        return self._integers(0, WORD, -(-length // 4), "uint32", False).tobytes()[:length]

    def triangular(self, left: Any, mode: Any, right: Any, size: Any = None) -> Any:
        left, mode, right = map(on_host, (left, mode, right))
        require(
            (left <= mode) & (mode <= right) & (left < right), "triangular: needs left <= mode <= right, left < right"
        )
        unit, base = self._draw("unit", size, (), (left, mode, right)), right - left
        rising, falling = (
            left + (unit * (mode - left) * base) ** 0.5,
            right - ((1 - unit) * (right - mode) * base) ** 0.5,
        )
        return self._done(where(unit <= (mode - left) / base, rising, falling), size)

    def noncentral_chisquare(self, df: Any, nonc: Any, size: Any = None) -> Any:
        require((on_host(df) > 0) & (on_host(nonc) >= 0), "noncentral_chisquare: needs df > 0 and nonc >= 0")
        return self.chisquare(on_host(df) + 2 * self.poisson(on_host(nonc) / 2, self._shape(size, df, nonc)), size)

    def wald(self, mean: Any, scale: Any, size: Any = None) -> Any:
        mean, scale = on_host(mean), on_host(scale)
        require((mean > 0) & (scale > 0), "wald: mean and scale must be above 0")
        spread = mean * self._draw("normal", size, (), (mean, scale)) ** 2 / (2 * scale)
        small = mean / (1 + spread + (spread * (spread + 2)) ** 0.5)
        is_kept = self._draw("unit", size, (), (mean, scale)) <= mean / (mean + small)
        return self._done(where(is_kept, small, mean * mean / small), size)


class RandomState(HostSampler):
    """The Mersenne Twister that the functions of this module share."""

    def __init__(self, seed: Any = None) -> None:
        self.seed(seed)

    def seed(self, seed: Any = None) -> None:
        words = words_of(seed)
        is_one = seed is not None and not isinstance(seed, (list, tuple)) and not getattr(seed, "ndim", 0)
        if is_one and len(words) > 1:
            raise ValueError("Seed must be between 0 and 2**32 - 1")
        self._stream = _gradbook.Stream("twister" if is_one else "twister_of_words", words)

    def get_state(self) -> tuple[Any, ...]:
        key, position, spare = self._stream.twister_state()
        return "MT19937", coerce(key), position, int(spare is not None), spare or 0.0

    def set_state(self, state: tuple[Any, ...]) -> None:
        _, key, position, has_spare, spare = state
        self._stream = _gradbook.Stream("twister", [0])
        self._stream.set_twister_state(coerce(key).tolist(), position, spare if has_spare else None)

    __getstate__, __setstate__ = get_state, set_state

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def randn(self, *shape: int) -> Any:
        return self.standard_normal(shape or None)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return self._integers(low, high, size, dtype, False)

    def random_integers(self, low: Any, high: Any = None, size: Any = None) -> Any:
        return self._integers(1, low, size, int, True) if high is None else self._integers(low, high, size, int, True)

    random_sample = sample = ranf = Sampler.random


class PCG64:
    """The source of bits that `default_rng` uses."""

    def __init__(self, seed: Any = None) -> None:
        self._stream = _gradbook.Stream("pcg", words_of(seed))


class Generator(HostSampler):
    def __init__(self, bit_generator: PCG64) -> None:
        self.bit_generator, self._stream = bit_generator, bit_generator._stream

    def random(self, size: Any = None, dtype: Any = float) -> Any:
        is_single = coerce(_gradbook.scalar(0, dtype)).dtype == "float32"
        return self._done(self._draw("unit32" if is_single else "unit", size), size, dtype)

    def standard_normal(self, size: Any = None, dtype: Any = float) -> Any:
        return self._done(self._draw("normal", size), size, dtype)

    def integers(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int, endpoint: bool = False) -> Any:
        return coerce(self._integers(low, high, size, dtype, endpoint))[()]

    def permuted(self, x: Any, axis: int | None = None) -> Any:
        x = coerce(x)
        if axis is None:
            return self.permutation(x.ravel()).reshape(x.shape)
        lines = moveaxis(x, axis, -1)
        shuffled = ops.stack([self.permutation(line) for line in lines.reshape(-1, x.shape[axis])], 0)
        return moveaxis(shuffled.reshape(lines.shape), -1, axis)

    def _swaps(self, items: Any, lasts: Any) -> None:
        for last, other in zip(
            lasts, self._integers(0, on_host(lasts, "int64"), len(lasts), int, True).tolist(), strict=True
        ):
            items[last], items[other] = items[other], items[last]

    def _distinct(self, population: int, count: int) -> Any:
        """As NumPy chooses: the tail of a shuffle for a large share of a large population, else Floyd's method."""
        tail = range(population - count, population)
        if population > 10000 and count > population // 50:
            order = list(range(population))
            self._swaps(order, range(population - 1, max(population - count, 1) - 1, -1))
            return _gradbook.from_nested(NUMPY, order[tail.start :], int, None)
        chosen: dict[int, None] = {}
        for most, draw in zip(tail, self._integers(0, on_host(tail, "int64"), count, int, True).tolist(), strict=True):
            chosen[most if draw in chosen else draw] = None
        order = list(chosen)
        self._swaps(order, range(count - 1, 0, -1))
        return coerce(order)


def default_rng(seed: Any = None) -> Generator:
    return seed if isinstance(seed, Generator) else Generator(seed if isinstance(seed, PCG64) else PCG64(seed))


_shared = RandomState()
_functions = {name: getattr(_shared, name) for name in dir(RandomState) if not name.startswith("_")}
globals().update(_functions)
__all__ = [*_functions, "PCG64", "Generator", "RandomState", "default_rng"]
__getattr__ = missing_from(__name__)
